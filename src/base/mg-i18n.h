#pragma once

#include "config.h"

#include <glib/gi18n.h>

/* Takes the user's locale and binds the translations. Call it first in main(). */
void mg_i18n_init(void);
