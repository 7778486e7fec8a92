#pragma once

#include "report/mg-table.h"

extern const MgTableType mg_why_table;
