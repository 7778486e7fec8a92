#pragma once

#include "report/mg-table.h"

/* Among the tables that have a name; NULL if there is none such. */
const MgTableType *mg_table_find(const char *name);
