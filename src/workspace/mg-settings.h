/* Private to the folder. */
#pragma once

#include "workspace/mg-choices.h"

/* Makes the options say what the texts do. */
bool mg_settings_parse(MgChoices *choices, GError **error);
