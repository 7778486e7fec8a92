/* A call tree as a pprof profile. Each path is a sample, of its self cost over all the executions.
 * Two groups are two types of sample. */
#pragma once

#include "compare/mg-difference.h"

/* A name that ends in .gz is compressed, as pprof's own files are. */
bool mg_export_pprof(const MgDifference *difference, const char *path, GError **error);
