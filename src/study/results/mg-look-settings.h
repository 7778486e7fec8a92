/* Settings that change only how a picture looks. */
#pragma once

#include "study/mg-result.h"
#include "trace/mg-trace.h"

extern const MgSetting mg_colour_setting;
extern const MgSetting mg_safe_colours_setting;
/* What the overview's colours stand for, and of which kind. */
extern const MgSetting mg_colour_by_setting;
extern const MgSetting mg_colour_kind_setting;
extern const MgSetting mg_hide_findings_setting;
extern const MgSetting mg_cost_setting;
extern const MgSetting mg_colouring_setting;
/* The rows of a Gantt chart. The last three list resources by path. */
extern const MgSetting mg_rows_setting;
extern const MgSetting mg_fold_setting;
extern const MgSetting mg_unfold_setting;
extern const MgSetting mg_pin_row_setting;
extern const MgSetting mg_fold_row_setting;
extern const MgSetting mg_unfold_row_setting;
/* These change single rows too, by path. Moves come in pairs: a row, and the one whose place it
 * took. */
extern const MgSetting mg_hide_row_setting;
extern const MgSetting mg_tall_row_setting;
extern const MgSetting mg_row_moves_setting;
extern const MgSetting mg_row_height_setting;
extern const MgSetting mg_only_matches_setting;
/* Of a figure. */
extern const MgSetting mg_paper_size_setting;
extern const MgSetting mg_font_size_setting;
extern const MgSetting mg_title_setting;
extern const MgSetting mg_no_legend_setting;
/* The SQL that the user has run, the latest last. */
extern const MgSetting mg_queries_setting;
/* The tab that was in sight when a workspace was saved. */
extern const MgSetting mg_details_tab_setting;
extern const MgSetting mg_details_were_tall_setting;

/* The words of mg_colour_by_setting. */
typedef enum {
    MG_COLOUR_BY_KIND,
    MG_COLOUR_BY_WAITING,
    MG_COLOUR_BY_SHARE,
    MG_COLOUR_BY_DIFFERENCE,
} MgColourBy;

/* The words of mg_colouring_setting. */
typedef enum {
    MG_COLOUR_BY_RATIO,
    MG_COLOUR_BY_DEVIATIONS,
} MgColouring;

/* Reads "85x60", in millimetres. */
bool mg_paper_size_parse(const char *text, double *width, double *height);
/* Reads "KIND=#RRGGBB". */
bool mg_colour_choice_parse(const char *text, MgSpan *kind, MgColour *colour);
/* In place of any colour that the kind was given before. */
void mg_study_set_colour(MgStudy *study, const char *kind, MgColour colour);
