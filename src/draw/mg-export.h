/* Writes any view or table of a study to a file, by its name. */
#pragma once

#include "study/mg-study.h"

/* The usual one, with its dot; NULL if `subject` names nothing. */
const char *mg_export_get_extension(const char *subject);
/* Slow. `run` is for a subject that is of one run. */
bool mg_export(MgStudy *study, MgRunId run, const char *subject, const char *path,
               MgProgress *progress, GError **error);
