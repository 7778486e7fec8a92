/* The pictures of aggregates. */
#pragma once

#include "draw/mg-palette.h"
#include "draw/mg-view.h"
#include "draw/overview/mg-overview.h"
#include "study/results/mg-aggregate-results.h"
#include "study/results/mg-selection-results.h"

MG_DECLARE_RESULT(palette, MgPalette)       /* of the zoom's model */
MG_DECLARE_RESULT(whole_palette, MgPalette) /* of the whole run's */
MG_DECLARE_RESULT(tint, MgTint) /* of the zoom's model; none while colours are by kind */
/* For a figure: the selected finding, or else what was given up to fit in memory; or none. */
MG_DECLARE_RESULT(caption, char)

extern const MgViewType mg_overview_view;
extern const MgViewType mg_treemap_view;
extern const MgViewType mg_curves_view;

/* What one of the first two shows, without a theme. Its quality is NULL if that is not ready. It
 * waits for neither the tint nor the findings, which it has once they are known. */
MgScene mg_view_get_scene(const MgViewType *view, const MgInputs *inputs);
