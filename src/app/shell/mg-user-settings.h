/* What lasts from one run of the program to the next: the preferences, and the state of a window.
 */
#pragma once

#include "study/mg-study.h"

#include <adwaita.h>

/* Lent. The keys are in data/org.margay.Margay.gschema.xml. */
GSettings *mg_user_settings_get(void);
/* From now on the program is as light or dark as they say. */
void mg_user_settings_follow_style(void);
/* Until the program ends, traces open with the defaults of the command line. */
void mg_user_settings_open_plainly(void);
/* For a trace that is about to be opened. */
void mg_user_settings_apply(MgStudy *study);
