#pragma once

#include "draw/mg-view.h"

/* The views that have a name. It ends in NULL. */
extern const MgViewType *const mg_views[];

/* NULL if there is none such. */
const MgViewType *mg_view_find(const char *name);
