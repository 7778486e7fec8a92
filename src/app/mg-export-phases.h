/* The picture, the table and the model of the Phases page, on their way to a file. */
#pragma once

#include "app/mg-document.h"
#include "draw/mg-figure.h"

typedef struct MgPhaseExport MgPhaseExport;

/* NULL if `subject` is not of that page. */
const char *mg_phase_export_get_extension(const char *subject);
MgPhaseExport *mg_phase_export_new(const MgDocument *document, const char *subject);
/* Slow: it works out whatever the document had not. `figure` has its size and theme. */
bool mg_phase_export_write(MgPhaseExport *export, MgFigure *figure, const char *path,
                           MgProgress *progress, GError **error);
void mg_phase_export_free(MgPhaseExport *export);
