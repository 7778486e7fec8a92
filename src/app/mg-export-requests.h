/* The pictures and tables of the Requests page, on their way to a file. */
#pragma once

#include "app/mg-document.h"
#include "draw/mg-figure.h"

typedef struct MgRequestExport MgRequestExport;

/* ".png" or ".csv", or NULL if `subject` is not of that page. */
const char *mg_request_export_get_extension(const char *subject);
MgRequestExport *mg_request_export_new(const MgDocument *document, const char *subject);
/* Slow: it finds the requests if the document had not. `figure` has its size and theme. */
bool mg_request_export_write(MgRequestExport *export, MgFigure *figure, const char *path,
                             MgProgress *progress, GError **error);
void mg_request_export_free(MgRequestExport *export);
