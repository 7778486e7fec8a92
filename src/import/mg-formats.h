/* Tells a file's format: one that Margay reads, one that another program converts for it, or one
 * that it can only name. */
#pragma once

#include "import/mg-reader.h"

/* The reader that the value of --format names. */
const MgReader *mg_formats_find(const char *format, GError **error);
/* The first reader that recognises the file, or NULL. */
const MgReader *mg_formats_detect(MgHead head);
/* The reader whose converter takes the file, or NULL. */
const MgReader *mg_formats_detect_recording(MgHead head);

/* Sets an error that says why the file `name` cannot be read. */
void mg_formats_refuse(const char *path, const char *name, MgHead head, GError **error);
