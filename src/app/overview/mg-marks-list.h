/* The user's marks, each with its note. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_MARKS_LIST (mg_marks_list_get_type())
G_DECLARE_FINAL_TYPE(MgMarksList, mg_marks_list, MG, MARKS_LIST, MgPane)

void mg_marks_list_edit_last(MgMarksList *self);
