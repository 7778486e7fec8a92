#include "draw/views/mg-gantt-views.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "draw/views/mg-overview-views.h"
#include "report/mg-describe.h"
#include "study/results/mg-inquiry-results.h"
#include "study/results/mg-look-settings.h"
#include "study/results/mg-record-results.h"
#include "trace/mg-path.h"

#include <stdlib.h>

#define MAX_PINNED_CULPRITS 8

static void row_choices_free(void *choices)
{
    mg_row_choices_clear(choices);
    g_free(choices);
}

/* The first resource of that path, or MG_NONE. */
static MgResourceId find_resource(const MgTrace *trace, const char *path)
{
    g_autoptr(GString) name = g_string_new(NULL);
    MgSpan last = mg_span(strrchr(path, '/') != NULL ? strrchr(path, '/') : path);
    mg_path_next(&last, name);
    for (MgResourceId resource = 0; resource < trace->n_resources; resource++) {
        g_autofree char *own = strcmp(mg_trace_get_resource_name(trace, resource), name->str) == 0
                                   ? mg_trace_dup_path(trace, resource)
                                   : NULL;
        if (g_strcmp0(own, path) == 0)
            return resource;
    }
    return MG_NONE;
}

static void add_rows(MgRowChoices *choices, const MgInputs *inputs, const MgSetting *setting)
{
    for (const char *const *path = mg_get_texts(inputs, setting); path != NULL && *path != NULL;
         path++) {
        const MgResourceId resource = find_resource(mg_get_trace(inputs), *path);
        if (setting == &mg_row_moves_setting)
            mg_vector_push(&choices->moves, resource);
        else if (resource == MG_NONE)
            continue;
        else if (setting == &mg_pin_row_setting)
            mg_vector_push(&choices->pins, resource);
        else if (setting == &mg_hide_row_setting || setting == &mg_tall_row_setting)
            mg_int_map_set(setting == &mg_hide_row_setting ? &choices->is_hidden
                                                           : &choices->is_tall,
                           resource, true);
        else
            mg_int_map_set(&choices->is_folded, resource, setting == &mg_fold_row_setting);
    }
}

static void *compute_row_choices(const MgInputs *inputs, GError **error)
{
    MgRowChoices *choices = MG_BOX(MgRowChoices, mg_get_count(inputs, &mg_rows_setting),
                                   mg_get_switch(inputs, &mg_unfold_setting) ? MG_FOLD_NONE
                                   : mg_get_switch(inputs, &mg_fold_setting) ? MG_FOLD_ALL
                                                                             : MG_FOLD_MANY);
    add_rows(choices, inputs, &mg_pin_row_setting);
    add_rows(choices, inputs, &mg_fold_row_setting);
    add_rows(choices, inputs, &mg_unfold_row_setting);
    add_rows(choices, inputs, &mg_hide_row_setting);
    add_rows(choices, inputs, &mg_tall_row_setting);
    add_rows(choices, inputs, &mg_row_moves_setting);
    return choices;
}

const MgResultType mg_row_choices_result = {
    "row choices",
    .reads = {{&mg_trace_result},
              {&mg_rows_setting, &mg_fold_setting, &mg_unfold_setting, &mg_pin_row_setting,
               &mg_fold_row_setting, &mg_unfold_row_setting, &mg_hide_row_setting,
               &mg_tall_row_setting, &mg_row_moves_setting}},
    .compute = compute_row_choices,
    .free = row_choices_free,
    .is_quick = true,
};

/* The selection of a cause is its culprits. They go on top, and all others below. */
static void list_rows_of_cause(MgGanttRows *rows, const MgInputs *inputs, const MgRowChoices *own)
{
    const MgModel *model = mg_get_model(inputs);
    const MgScope *scope = &mg_get_scope(inputs)->scope;
    MgRowChoices choices = *own;
    choices.folding = own->folding == MG_FOLD_MANY ? MG_FOLD_ALL : own->folding;
    memset(&choices.pins, 0, sizeof choices.pins);
    for (size_t i = 0; i < own->pins.length; i++) {
        if (!mg_scope_has(scope, own->pins.items[i]))
            mg_vector_push(&choices.pins, own->pins.items[i]);
    }
    for (uint32_t leaf = 0, count = 0; leaf < model->n_leaves && count < MAX_PINNED_CULPRITS;
         leaf++) {
        const MgResourceId resource = model->nodes[model->leaves[leaf]].resource;
        if (resource != MG_NONE && mg_scope_has(scope, resource)) {
            mg_vector_push(&choices.pins, resource);
            count++;
        }
    }
    mg_gantt_rows_list(rows, mg_get_index(inputs), model, &(MgScope){scope->from, scope->to},
                       &choices);
    g_free(choices.pins.items);
}

static MgGanttRows *list_rows(const MgInputs *inputs, const MgSearch *only)
{
    MgGanttRows *rows = g_new0(MgGanttRows, 1);
    MgRowChoices choices = *mg_get_row_choices(inputs);
    choices.only = only;
    if (mg_get_shown_cause(inputs) > 0)
        list_rows_of_cause(rows, inputs, &choices);
    else
        mg_gantt_rows_list(rows, mg_get_index(inputs), mg_get_model(inputs),
                           &mg_get_scope(inputs)->scope, &choices);
    return rows;
}

static void *compute_rows(const MgInputs *inputs, GError **error)
{
    return list_rows(inputs, NULL);
}

static void *compute_rows_with_hits(const MgInputs *inputs, GError **error)
{
    return mg_get_switch(inputs, &mg_only_matches_setting) && mg_get_search(inputs) != NULL
               ? list_rows(inputs, mg_get_search(inputs))
               : NULL;
}

static void rows_free(void *rows)
{
    mg_gantt_rows_clear(rows);
    g_free(rows);
}

const MgResultType mg_gantt_rows_result = {
    "Gantt rows",
    .reads.results = {&mg_index_result, &mg_model_result, &mg_scope_result, &mg_row_choices_result,
                      &mg_shown_cause_result},
    .compute = compute_rows,
    .free = rows_free,
    .is_quick = true,
};

const MgResultType mg_rows_with_hits_result = {
    "Gantt rows with hits",
    .reads = {{&mg_index_result, &mg_model_result, &mg_scope_result, &mg_row_choices_result,
               &mg_shown_cause_result, &mg_search_result},
              {&mg_only_matches_setting}},
    .compute = compute_rows_with_hits,
    .free = rows_free,
    .is_quick = true,
};

MgGanttScene mg_get_gantt_scene(const MgInputs *inputs)
{
    const MgRange *frame = mg_get_scope_frame(inputs);
    return (MgGanttScene){mg_get_index(inputs),
                          mg_get_model(inputs),
                          mg_get_shown_rows(inputs),
                          mg_get_palette(inputs)->of_trace_kind,
                          NULL,
                          frame->from,
                          frame->to,
                          mg_get_aggregates(inputs)->partition,
                          mg_get_search(inputs),
                          *mg_get_item(inputs),
                          mg_get_shown_path(inputs),
                          mg_get_effects(inputs),
                          .line_height = mg_get_count(inputs, &mg_row_height_setting)};
}

static int compare_entries(const void *first, const void *second)
{
    const MgLegendEntry *a = first;
    const MgLegendEntry *b = second;
    return a->weight != b->weight ? (a->weight > b->weight ? -1 : 1) : strcmp(a->name, b->name);
}

static void draw_gantt_legend(MgFigure *figure, const MgGantt *gantt, const MgGanttScene *scene,
                              double top)
{
    const MgKindMap *map = &scene->model->kind_map;
    const uint32_t n_kinds = mg_strings_count(&map->trace->kinds);
    g_autofree MgLegendEntry *entries = g_new0(MgLegendEntry, n_kinds + 1);
    for (MgKindId kind = 0; kind < n_kinds; kind++)
        entries[map->fates[kind].key].weight += gantt->kind_widths.items[kind];
    size_t count = 0;
    for (MgKindId key = 0; key < n_kinds; key++) {
        if (entries[key].weight > 0)
            entries[count++] =
                (MgLegendEntry){mg_kind_map_get_name(map, key), mg_gantt_get_colour(scene, key),
                                entries[key].weight};
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    mg_figure_draw_legend(figure, entries, count, gantt->keys, top);
}

/* What the chart leaves out, and what its lines are. */
static char *describe_gantt(const MgGantt *gantt, const MgGanttScene *scene, double p)
{
    GString *text = g_string_new(NULL);
    g_autofree char *n_shown = mg_text_format_count(gantt->slots.length);
    g_autofree char *n_lines = mg_text_format_count(scene->rows->lines.length);
    g_autofree char *n_links = mg_text_format_count(gantt->n_undrawn_links);
    if (gantt->slots.length < scene->rows->lines.length)
        g_string_append_printf(text, _("the first %s of %s lines · "), n_shown, n_lines);
    if (gantt->n_undrawn_links > 0)
        g_string_append_printf(text, _("%s arrows, too many to draw · "), n_links);
    if (scene->path != NULL)
        g_string_append(text, _("with the critical path"));
    else
        g_string_append_printf(text, _("lines cut the aggregates at p = %g"), p);
    return g_string_free(text, FALSE);
}

static bool draw_gantt(MgFigure *figure, const MgInputs *inputs, GError **error)
{
    MgGanttScene scene = mg_get_gantt_scene(inputs);
    scene.theme = figure->theme;
    scene.is_figure = true;
    g_autofree char *range = mg_describe_range(scene.model->trace, scene.from, scene.to);
    MgFigureHeading heading = {scene.model->trace->name, range, "", mg_get_caption(inputs)};

    /* The heading tells what the chart had room for, so it is drawn once for its height alone. */
    MgRect room = mg_figure_draw_heading(figure, heading);
    mg_draw_list_reset(&figure->list);
    room.height -= mg_figure_get_legend_height(figure);
    g_auto(MgGantt) gantt = {0};
    mg_gantt_lay_out(&gantt, &figure->list, &scene, room);
    g_autofree char *remark = describe_gantt(&gantt, &scene, scene.partition->p);
    heading.remark = remark;
    mg_figure_draw_heading(figure, heading);
    draw_gantt_legend(figure, &gantt, &scene,
                      gantt.bottom + mg_time_axis_get_height(figure->theme));
    return true;
}

const MgViewType mg_gantt_view = {
    "gantt",
    .reads = {{&mg_gantt_rows_result, &mg_palette_result, &mg_aggregates_result,
               &mg_scope_frame_result, &mg_search_result, &mg_item_result, &mg_shown_path_result,
               &mg_effects_result, &mg_rows_with_hits_result},
              {&mg_row_height_setting}},
    .figure_reads = {{&mg_caption_result}},
    .runs = MG_OF_EACH_RUN,
    .draw_figure = draw_gantt,
};
