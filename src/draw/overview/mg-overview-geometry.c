/* From points of the picture to the model, and back. */
#include "draw/overview/mg-overview-private.h"

#include "draw/mg-axis.h"

const MgOverviewCell *mg_overview_find(const MgOverview *overview, double x, double y)
{
    for (size_t i = 0; i < overview->cells.length; i++) {
        if (mg_rect_contains(overview->cells.items[i].rect, x, y))
            return &overview->cells.items[i];
    }
    return NULL;
}

const MgHeading *mg_overview_find_heading(const MgOverview *overview, double x, double y)
{
    for (size_t i = 0; i < overview->headings.length; i++) {
        if (mg_rect_contains(overview->headings.items[i].rect, x, y))
            return &overview->headings.items[i];
    }
    return NULL;
}

uint32_t mg_overview_get_leaf(const MgOverview *overview, const MgModel *model, MgPoint point)
{
    if (overview->mode == MG_MODE_SPACE) {
        const MgOverviewCell *cell = mg_overview_find(overview, point.x, point.y);
        return cell != NULL ? mg_treemap_find_leaf(model, cell, point) : 0;
    }
    const double share = (point.y - overview->plot.y) / overview->plot.height;
    uint32_t low = 0;
    for (uint32_t high = model->n_leaves - 1; low < high;) {
        const uint32_t middle = low + (high - low + 1) / 2;
        if (mg_model_get_edge(model, middle) <= share)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static MgTimeScale get_scale(const MgOverview *overview, const MgModel *model)
{
    return (MgTimeScale){overview->plot.x, overview->plot.width, model->bounds[0],
                         model->bounds[model->n_slices]};
}

MgTime mg_overview_get_time(const MgOverview *overview, const MgModel *model, double x)
{
    return overview->mode == MG_MODE_SPACE ? model->bounds[0]
                                           : mg_time_scale_get_time(get_scale(overview, model), x);
}

static MgScope make_treemap_scope(const MgOverview *overview, const MgModel *model, MgPoint a,
                                  MgPoint b)
{
    MgLeafRuns runs = {0};
    for (size_t i = 0; i < overview->cells.length; i++) {
        const MgRect rect = overview->cells.items[i].rect;
        if (rect.x <= MAX(a.x, b.x) && rect.x + rect.width > MIN(a.x, b.x) &&
            rect.y <= MAX(a.y, b.y) && rect.y + rect.height > MIN(a.y, b.y))
            mg_vector_push(&runs, mg_area_get_leaves(model, overview->cells.items[i].area));
    }
    const MgLeafRun all = {0, model->n_leaves};
    const MgScope scope = mg_model_make_scope(model, runs.length > 0 ? runs.items : &all,
                                              MAX(runs.length, 1), 0, model->n_slices - 1);
    g_free(runs.items);
    return scope;
}

MgScope mg_overview_make_scope(const MgOverview *overview, const MgModel *model, MgPoint a,
                               MgPoint b)
{
    if (overview->mode == MG_MODE_SPACE)
        return make_treemap_scope(overview, model, a, b);
    /* A drag along the time axis takes every resource, and one down the hierarchy all the time. */
    const bool takes_all = overview->mode == MG_MODE_TIME || a.y < overview->plot.y ||
                           a.y >= overview->plot.y + overview->plot.height;
    const uint32_t first = mg_overview_get_leaf(overview, model, a);
    const uint32_t second = mg_overview_get_leaf(overview, model, b);
    const MgLeafRun run = takes_all ? (MgLeafRun){0, model->n_leaves}
                                    : (MgLeafRun){MIN(first, second), MAX(first, second) + 1};
    MgScope scope = mg_model_make_scope(model, &run, 1, 0, model->n_slices - 1);
    if (MAX(a.x, b.x) >= overview->plot.x)
        mg_time_scale_choose_range(get_scale(overview, model), a.x, b.x, &scope);
    return scope;
}

static void locate_in_treemap(const MgOverview *overview, const MgModel *model,
                              const MgScope *scope, MgRects *rects)
{
    for (size_t i = 0; i < overview->cells.length; i++) {
        const MgLeafRun run = mg_area_get_leaves(model, overview->cells.items[i].area);
        uint32_t leaf = run.first;
        while (leaf < run.end && !mg_scope_has(scope, model->nodes[model->leaves[leaf]].resource))
            leaf++;
        if (leaf < run.end)
            mg_vector_push(rects, overview->cells.items[i].rect);
    }
    /* All of them would outline nothing in particular. */
    if (rects->length == overview->cells.length)
        rects->length = 0;
}

void mg_overview_locate_leaves(const MgOverview *overview, const MgModel *model,
                               const MgLeafRuns *runs, MgInterval span, MgRects *rects)
{
    MgRect strip = mg_time_scale_locate(get_scale(overview, model), span.from, span.to);
    for (size_t i = 0; i < runs->length && strip.width > 0; i++) {
        const double top = overview->plot.y +
                           overview->plot.height * mg_model_get_edge(model, runs->items[i].first);
        const double bottom =
            overview->plot.y + overview->plot.height * mg_model_get_edge(model, runs->items[i].end);
        /* Runs that the eye cannot part share an outline. */
        if (rects->length > 0 && top - strip.y - strip.height < 4)
            rects->length--;
        else
            strip.y = top;
        strip.height = MAX(bottom - strip.y, 1);
        mg_vector_push(rects, strip);
    }
}

void mg_overview_locate(const MgOverview *overview, const MgModel *model, const MgScope *scope,
                        MgRects *rects)
{
    rects->length = 0;
    if (overview->mode == MG_MODE_SPACE) {
        locate_in_treemap(overview, model, scope, rects);
        return;
    }
    MgLeafRuns runs = {0};
    mg_model_find_leaves(model, overview->mode == MG_MODE_TIME ? &(MgScope){0} : scope, &runs);
    mg_overview_locate_leaves(overview, model, &runs,
                              (MgInterval){scope->from, mg_scope_get_end(scope, model->trace)},
                              rects);
    g_free(runs.items);
}
