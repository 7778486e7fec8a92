/* One stripe of states or events. A record wide enough is a box. The others are gathered in columns
 * a few pixels wide, each a stack of its two main kinds, as tall as the share of time they cover.
 * The oddest of them in each stretch is drawn on top, as a needle. */
#include "draw/gantt/mg-gantt-private.h"

#include <math.h>

/* In columns. A run of records a little wider than one is not worth opening. */
#define NARROWEST_BOX 0.7
#define WIDEST_RUN 2
#define LEAST_COVER 0.2
#define LEAST_STACK 4
#define NEEDLE_SPACING 24
#define MAX_NEEDLES 256
#define COLUMN_KINDS 4

typedef struct {
    double left;
    double right; /* the extent of what it holds */
    double limit;
    double total;
    uint32_t n_kinds;
    MgKindId kinds[COLUMN_KINDS];
    double amounts[COLUMN_KINDS];
} Column;

typedef struct {
    uint32_t position;
    uint8_t oddity;
} Needle;

typedef struct {
    const MgGanttPen *pen;
    const MgIndexedLane *lane;
    const MgStripe *stripe;
    MgRect band;
    bool is_overlaid;
    double pixels_per_ns;
    Column column;
    double needle_spacing;
    Needle needles[MAX_NEEDLES + 1];
} Spans;

static inline MgColour get_colour(const Spans *spans, MgKindId kind, double width)
{
    const MgGanttScene *scene = spans->pen->scene;
    if (scene->is_figure)
        spans->pen->gantt->kind_widths.items[kind] += width;
    return mg_gantt_get_colour(scene, kind);
}

static void flush_column(Spans *spans)
{
    Column *column = &spans->column;
    if (column->n_kinds == 0)
        return;
    const double width = MAX(column->right - column->left, 1);
    const double covered =
        column->total * spans->pixels_per_ns / MAX(column->right - column->left, 1e-12);
    const double height =
        spans->band.height *
        (spans->lane->type == MG_RECORD_EVENT ? 1 : CLAMP(covered, LEAST_COVER, 1));
    MgRect rect = {MIN(column->left, spans->band.x + spans->band.width - 1),
                   spans->band.y + spans->band.height,
                   spans->lane->type == MG_RECORD_EVENT ? MAX(width, 2) : width};
    const double top = rect.y - height;
    /* A tick is too short to stack. */
    if (spans->band.height < LEAST_STACK) {
        uint32_t most = 0;
        for (uint32_t i = 1; i < column->n_kinds; i++)
            most = column->amounts[i] > column->amounts[most] ? i : most;
        column->kinds[0] = column->kinds[most];
        column->amounts[0] = column->total;
        column->n_kinds = 1;
    }
    /* In the order of the kinds, so that neighbouring columns stack alike. */
    for (uint32_t i = 0; i < column->n_kinds; i++) {
        rect.height = height * column->amounts[i] / column->total;
        if (rect.height < 1 && column->n_kinds > 1)
            continue;
        rect.y -= rect.height;
        mg_draw_box(spans->pen->list, rect,
                    get_colour(spans, column->kinds[i], width * column->amounts[i] / column->total),
                    MG_HATCH_NONE);
    }
    if (rect.y - top >= 1.5) {
        mg_draw_box(spans->pen->list, (MgRect){rect.x, top, rect.width, rect.y - top},
                    mg_theme_get_mixture(spans->pen->scene->theme), MG_HATCH_NONE);
        spans->pen->gantt->keys |= 1U << MG_KEY_MIXTURE;
    }
    column->n_kinds = 0;
}

static inline void add_amount(Column *column, MgKindId kind, double amount)
{
    uint32_t at = 0;
    while (at < column->n_kinds && column->kinds[at] < kind)
        at++;
    if (at < column->n_kinds && column->kinds[at] == kind) {
        column->amounts[at] += amount;
        return;
    }
    if (column->n_kinds == COLUMN_KINDS) {
        uint32_t least = 0;
        for (uint32_t i = 1; i < COLUMN_KINDS; i++)
            least = column->amounts[i] < column->amounts[least] ? i : least;
        if (column->amounts[least] >= amount)
            return;
        for (uint32_t i = least; i + 1 < COLUMN_KINDS; i++) {
            column->kinds[i] = column->kinds[i + 1];
            column->amounts[i] = column->amounts[i + 1];
        }
        column->n_kinds--;
        at -= least < at;
    }
    for (uint32_t i = column->n_kinds++; i > at; i--) {
        column->kinds[i] = column->kinds[i - 1];
        column->amounts[i] = column->amounts[i - 1];
    }
    column->kinds[at] = kind;
    column->amounts[at] = amount;
}

static bool has_child(const Spans *spans, MgRow row)
{
    const MgRecords *states = spans->stripe->records;
    return row + 1 < spans->lane->lane->end_row && states->depth[row + 1] > states->depth[row];
}

static void draw_state(const Spans *spans, const MgSummary *state, double left, double right)
{
    const MgGanttPen *pen = spans->pen;
    const MgTheme *theme = pen->scene->theme;
    const MgColour colour = get_colour(spans, state->kinds[0], right - left);
    const MgRect rect = {left, spans->band.y, right - left, spans->band.height};
    mg_draw_box(pen->list, rect, colour, MG_HATCH_NONE);
    /* A seam, or a row of like states would pass for one. */
    if (rect.width >= 6)
        mg_draw_box(pen->list, (MgRect){right - 1, rect.y, 1, rect.height},
                    mg_colour_blend(colour, theme->background, 0.6), MG_HATCH_NONE);
    if (rect.width < 3 * theme->font_size || rect.height < theme->font_size ||
        pen->list->labels.length >= pen->max_labels ||
        (spans->is_overlaid && has_child(spans, mg_stripe_get_row(spans->stripe, state->oddest))))
        return;
    const char *name = mg_strings_get(&pen->scene->index->trace->kinds, state->kinds[0]);
    if (rect.width > 7 * theme->font_size || mg_theme_guess_width(theme, name) <= rect.width - 5)
        mg_draw_label(pen->list, (MgRect){left + 3, rect.y, rect.width - 5, rect.height},
                      mg_colour_get_ink(colour), MG_TEXT_LEFT, name);
}

static void add_summary(const MgSummary *summary, void *data)
{
    Spans *spans = data;
    const MgTime from = spans->pen->scene->from;
    const double x = spans->band.x;
    const double left = x + MAX((double)(summary->start - from) * spans->pixels_per_ns, 0);
    const double right =
        x + MIN((double)(summary->end - from) * spans->pixels_per_ns, spans->band.width);
    const double column_width = spans->pen->column_width;
    Column *column = &spans->column;
    if (summary->is_single && right - left >= NARROWEST_BOX * column_width) {
        /* The column comes last, or the box might cover its only pixel. */
        draw_state(spans, summary, left, right);
        flush_column(spans);
        return;
    }
    /* A long record that only reaches into view must not fill a column. */
    if (summary->is_single && summary->total * spans->pixels_per_ns > 2 * column_width &&
        summary->end > summary->start + 1)
        return;
    if (column->n_kinds == 0 || left >= column->limit) {
        flush_column(spans);
        *column = (Column){left, right, x + (floor((left - x) / column_width) + 1) * column_width};
    }
    column->right = MAX(column->right, right);
    column->total += summary->total;
    for (int i = 0; i < 2 && summary->kinds[i] != MG_NONE; i++)
        add_amount(column, summary->kinds[i], summary->amounts[i]);
    Needle *needle =
        &spans->needles[(size_t)(MIN(left - x, spans->band.width) / spans->needle_spacing)];
    if (summary->oddity > needle->oddity)
        *needle = (Needle){summary->oddest, summary->oddity};
}

static void draw_needles(const Spans *spans)
{
    const MgGanttPen *pen = spans->pen;
    const MgRecords *records = spans->stripe->records;
    for (const Needle *needle = spans->needles; needle <= spans->needles + MAX_NEEDLES; needle++) {
        if (needle->oddity == 0)
            continue;
        const MgRow row = mg_stripe_get_row(spans->stripe, needle->position);
        const double x = CLAMP(mg_time_scale_get_x(pen->gantt->scale, records->start[row]),
                               spans->band.x + 2, spans->band.x + spans->band.width - 3);
        mg_draw_needle(pen->list, pen->scene->theme, get_colour(spans, records->kind[row], 3), x,
                       spans->band.y, spans->band.height);
        mg_vector_push(&pen->gantt->targets,
                       (MgGanttTarget){mg_item_in_lane(spans->lane->type, spans->lane->number, row),
                                       {x, spans->band.y + 2},
                                       {x, spans->band.y + spans->band.height - 3}});
        pen->gantt->keys |= 1U << MG_KEY_NEEDLES;
    }
}

void mg_gantt_draw_spans(const MgGanttPen *pen, const MgIndexedLane *lane, uint32_t depth,
                         MgRect band, bool is_overlaid)
{
    const MgGanttScene *scene = pen->scene;
    Spans spans = {pen,
                   lane,
                   &lane->stripes[depth],
                   band,
                   is_overlaid,
                   band.width / (double)MAX(scene->to - scene->from, 1),
                   .needle_spacing = MAX(NEEDLE_SPACING, band.width / MAX_NEEDLES)};
    mg_stripe_walk(spans.stripe, scene->from, scene->to,
                   (MgTime)(WIDEST_RUN * pen->column_width / spans.pixels_per_ns), add_summary,
                   &spans);
    flush_column(&spans);
    if (band.height >= 8)
        draw_needles(&spans);
}
