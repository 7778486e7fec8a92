#pragma once

#include "study/mg-setting.h"

/* The settings that the window has actions for and that a workspace keeps. It ends in NULL. */
extern const MgSetting *const mg_stored_settings[];
