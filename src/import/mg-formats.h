/* The formats that Margay reads, those that another tool converts for it, and those that it only
 * knows by sight. */
#pragma once

#include "import/mg-reader.h"

/* A binary format that its own tool prints as text. */
typedef struct {
    const char *magic;
    const MgReader *reader;
    const char *package;
    const char *command[5]; /* the file's path is appended */
} MgConverter;

const MgReader *mg_formats_find(const char *format, GError **error);
/* These three return NULL for a file that is none of theirs. */
const MgReader *mg_formats_detect(MgSpan head);
const MgConverter *mg_formats_detect_converter(MgSpan head);
/* The translated rest of a sentence, after the file's name, that names its format and converter. */
const char *mg_formats_detect_foreign(const char *path, MgSpan head);

/* Sets an error that says why the file `name` cannot be read. */
void mg_formats_refuse(const char *path, const char *name, MgSpan head, GError **error);
/* Reads `job->path` through `converter`. */
bool mg_converter_run(const MgConverter *converter, const MgImportJob *job, GError **error);
