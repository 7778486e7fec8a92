/* A view draws results. One declaration serves the window's pane, with its hit test and its
 * accessible description; and, once it is in mg-view-list.c, `render --view` and the export. */
#pragma once

#include "draw/mg-figure.h"
#include "study/mg-study.h"

typedef enum {
    MG_OF_ONE_RUN,
    MG_OF_EACH_RUN, /* a figure of several runs has them side by side */
    MG_OF_ALL_RUNS,
} MgViewRuns;

typedef struct {
    const char *name;
    /* All that the functions below read. In the window only the first result is sure to be ready.
     */
    MgReads reads;
    MgReads figure_reads; /* what only a figure reads besides */
    MgViewRuns runs;
    int figure_height; /* of an export, or 0 for the usual */

    /* Fills the list of a figure whose other members are set. May be NULL if it has no name. */
    bool (*draw_figure)(MgFigure *figure, const MgInputs *inputs, GError **error);
    /* For a view that can be written as text too, to a file with that extension. */
    const char *text_extension;
    bool (*write_text)(const MgInputs *inputs, const char *path, GError **error);

    /* The rest is for MgViewPane; a view whose pane scrolls or animates may leave it out. `layout`
     * is `layout_size` bytes, zeroed at first, in which it keeps where it put things. */
    size_t layout_size;
    void (*lay_out)(void *layout, MgDrawList *list, const MgInputs *inputs, const MgTheme *theme,
                    MgRect bounds);
    /* What is at a point, as an index that means something to the view; or MG_NONE. */
    uint32_t (*find)(const void *layout, const MgInputs *inputs, MgPoint point);
    /* The picture in words. */
    char *(*describe)(const MgInputs *inputs);
} MgViewType;

/* Computes what the view reads, and draws it in `figure`. `run` is for a view of one run. Side by
 * side, the runs share the figure's width. */
bool mg_view_draw(const MgViewType *view, MgStudy *study, MgRunId run, MgFigure *figure,
                  MgProgress *progress, GError **error);
/* The same with the study's settings for figures, and saved; or else the view's text. */
bool mg_view_save(const MgViewType *view, MgStudy *study, MgRunId run, MgFigure *figure,
                  const char *path, MgProgress *progress, GError **error);
/* Whether `path` asks for the view's text. */
bool mg_view_writes_text(const MgViewType *view, const char *path);
