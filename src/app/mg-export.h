/* A picture or a table of the document, on its way to a file. */
#pragma once

#include "app/mg-document.h"

typedef struct MgExport MgExport;

/* ".png" for a picture and ".csv" for a table, or NULL if `subject` names neither. */
const char *mg_export_get_extension(const char *subject);

/* Quick: it takes what it needs of the document as it stands. */
MgExport *mg_export_new(const MgDocument *document, const char *subject, const char *path);
/* Slow, and safe on any thread. */
bool mg_export_write(void *export, MgProgress *progress, GError **error);
const char *mg_export_get_path(const MgExport *export);
void mg_export_free(void *export);
