#include "report/tables/mg-model-tables.h"

void mg_put_model_facts(MgWriter *writer, const void *value)
{
    const MgModel *model = value;
    mg_writer_put(writer, (MgName){"measure", N_("Measure")},
                  MG_TEXT(mg_measure_get_name(model->measure)));
    mg_writer_put(writer, (MgName){"leaves", N_("Resources")},
                  MG_INTEGER(model->nodes[0].n_leaves));
    mg_writer_put(writer, (MgName){"slices", N_("Slices")}, MG_INTEGER(model->n_slices));
    if (model->step_length > 0)
        mg_writer_put(writer, (MgName){"step_ns", N_("A step takes about")},
                      MG_TIME(model->step_length));
    mg_writer_put(writer, (MgName){"origin_ns"}, MG_TIME(model->trace->origin));
    mg_writer_put(writer, (MgName){"from_ns"}, MG_TIME(model->bounds[0]));
    mg_writer_put(writer, (MgName){"to_ns"}, MG_TIME(model->bounds[model->n_slices]));
}

static void put_quality(MgWriter *writer, const MgQuality *quality)
{
    mg_writer_put(writer, (MgName){"mode", N_("Mode")}, MG_TEXT(mg_mode_get_name(quality->mode)));
    mg_put_model_facts(writer, quality->model);
    const bool is_by_count = quality->complexity == MG_COMPLEXITY_COUNT;
    mg_writer_put(writer, (MgName){"complexity", is_by_count ? N_("Complexity") : NULL},
                  MG_TEXT(mg_complexity_setting.words[quality->complexity]));
    mg_writer_put(writer, (MgName){"raw", quality->is_raw ? N_("In bits") : NULL},
                  MG_TRUTH(quality->is_raw));
    mg_writer_put(writer, (MgName){"wanted_slices"}, MG_INTEGER(quality->model->n_wanted_slices));
    mg_writer_put(writer, (MgName){"merged_levels"}, MG_INTEGER(quality->n_merged_levels));
}

static bool is_slice_empty(const MgModel *model, uint32_t slice)
{
    const MgNode *root = &model->nodes[0];
    for (uint32_t i = 0; i < root->n_series; i++) {
        if (mg_model_get_values(model, root->first_series + i)[slice] > 0)
            return false;
    }
    return true;
}

/* Each leaf has a row for each of its series and slices, and one more before and after those. */
typedef struct {
    size_t *first_rows; /* by leaf, and one more */
    uint32_t leaf;      /* the last that was read */
    char *path;         /* its own */
} CellCursor;

static size_t count_cells(MgTable *table)
{
    const MgModel *model = table->value;
    size_t *first_rows = g_new0(size_t, model->n_leaves + 1);
    for (uint32_t leaf = 0; leaf < model->n_leaves; leaf++)
        first_rows[leaf + 1] = first_rows[leaf] + 2 +
                               (size_t)model->nodes[model->leaves[leaf]].n_series * model->n_slices;
    table->state = MG_BOX(CellCursor, first_rows);
    return first_rows[model->n_leaves];
}

static void cell_cursor_free(void *data)
{
    CellCursor *cursor = data;
    g_free(cursor->first_rows);
    g_free(cursor->path);
    g_free(cursor);
}

static void seek_leaf(CellCursor *cursor, const MgModel *model, size_t row)
{
    const uint32_t before = cursor->leaf;
    while (row < cursor->first_rows[cursor->leaf])
        cursor->leaf--;
    while (row >= cursor->first_rows[cursor->leaf + 1])
        cursor->leaf++;
    if (cursor->path != NULL && cursor->leaf == before)
        return;
    g_free(cursor->path);
    cursor->path = mg_model_dup_path(model, model->leaves[cursor->leaf]);
}

/* Zeros are left out, except those that keep an empty leaf or an empty end in the table. */
static bool fill_cell(MgTable *table, size_t row)
{
    const MgModel *model = table->value;
    CellCursor *cursor = table->state;
    seek_leaf(cursor, model, row);
    const MgNode *node = &model->nodes[model->leaves[cursor->leaf]];
    const size_t at = row - cursor->first_rows[cursor->leaf];
    if (at > 0 && row + 1 < cursor->first_rows[cursor->leaf + 1]) {
        const double value = mg_model_get_values(model, node->first_series)[at - 1];
        const size_t series = node->first_series + (at - 1) / model->n_slices;
        return value > 0 && MG_SET_CELLS(table, MG_TEXT(cursor->path),
                                         MG_TEXT(model->kinds[model->series_kinds[series]].name),
                                         MG_INTEGER((at - 1) % model->n_slices), MG_REAL(value));
    }
    const uint32_t slice = at == 0 ? 0 : model->n_slices - 1;
    const bool keeps_end =
        cursor->leaf == 0 && (at == 0 || slice > 0) && is_slice_empty(model, slice);
    return (keeps_end || (at == 0 && node->n_series == 0)) &&
           MG_SET_CELLS(table, MG_TEXT(cursor->path),
                        MG_TEXT(model->n_kinds > 0 ? model->kinds[0].name : ""), MG_INTEGER(slice),
                        MG_REAL(0));
}

const MgTableType mg_model_table = {
    .name = "model",
    .key = "cells",
    .result = &mg_model_result,
    .columns = {{"resource", MG_VALUE_TEXT},
                {"kind", MG_VALUE_TEXT},
                {"slice", MG_VALUE_INTEGER},
                {"value", MG_VALUE_REAL}},
    .prepare = count_cells,
    .fill = fill_cell,
    .put_facts = mg_put_model_facts,
    .free_state = cell_cursor_free,
};

static GString *dup_shares(const MgModel *model, MgMix *mix)
{
    mg_mix_sort(mix);
    GString *json = g_string_new("{");
    for (size_t i = 0; i < mix->amounts.length; i++) {
        g_string_append(json, i > 0 ? ", " : "");
        mg_value_append_json(json, MG_TEXT(model->kinds[mix->amounts.items[i].kind].name));
        g_string_append(json, ": ");
        mg_value_append_json(json, MG_SHARE(mg_mix_get_share(mix, mix->amounts.items[i])));
    }
    return g_string_append_c(json, '}');
}

static void put_aggregates(MgWriter *writer, const void *value)
{
    const MgAggregates *aggregates = value;
    const MgMerit *merit = &aggregates->partition->merit;
    put_quality(writer, aggregates->quality);
    mg_writer_put(writer, (MgName){"p", N_("p")}, MG_REAL(aggregates->partition->p));
    mg_writer_put(writer, (MgName){"part_count", N_("Aggregates")}, MG_INTEGER(merit->n_parts));
    mg_writer_put(writer, (MgName){"gain", N_("Gain")}, MG_REAL(merit->gain));
    mg_writer_put(writer, (MgName){"loss", N_("Loss")}, MG_REAL(merit->loss));
    mg_writer_put(writer, (MgName){"information", N_("Information kept")},
                  MG_SHARE(merit->information));
}

static size_t count_aggregates(MgTable *table)
{
    const MgAggregates *aggregates = table->value;
    /* A model table has no clock. */
    for (size_t i = 0; i < table->n_columns && mg_trace_is_table(aggregates->quality->model->trace);
         i++)
        table->columns[i].label =
            table->columns[i].type != MG_VALUE_TIME ? table->columns[i].label : NULL;
    table->state = g_new0(MgMix, 1);
    return aggregates->partition->merit.n_parts;
}

static void mix_free(void *mix)
{
    mg_mix_clear(mix);
    g_free(mix);
}

static bool fill_aggregate(MgTable *table, size_t row)
{
    const MgAggregates *aggregates = table->value;
    const MgModel *model = aggregates->quality->model;
    const MgPart part = aggregates->partition->parts[row];
    MgMix *mix = table->state;
    mg_mix_fill(mix, model, mg_part_get_area(model, part));
    const bool has_shares = table->columns[table->n_columns - 1].key != NULL;
    return MG_SET_CELLS(
        table, mg_table_take_text(table, mg_model_dup_path(model, part.node)),
        MG_INTEGER(mix->n_leaves), MG_INTEGER(part.first_slice), MG_INTEGER(part.last_slice),
        MG_TIME(model->bounds[part.first_slice]), MG_TIME(model->bounds[part.last_slice + 1]),
        mix->total > 0 ? MG_TEXT(model->kinds[mix->dominant.kind].name) : MG_NOTHING,
        MG_SHARE(mg_mix_get_share(mix, mix->dominant)),
        mg_table_take_json(table, has_shares ? dup_shares(model, mix) : NULL));
}

const MgTableType mg_aggregates_table = {
    .name = "aggregates",
    .key = "parts",
    .result = &mg_aggregates_result,
    .columns = {{"resource", MG_VALUE_TEXT, N_("Resource")},
                {"leaves", MG_VALUE_INTEGER},
                {"first_slice", MG_VALUE_INTEGER, N_("First slice")},
                {"last_slice", MG_VALUE_INTEGER, N_("Last slice")},
                {"start_ns", MG_VALUE_TIME, N_("Start")},
                {"end_ns", MG_VALUE_TIME, N_("End")},
                {"dominant", MG_VALUE_TEXT, N_("Mostly")},
                {"share", MG_VALUE_SHARE, N_("Of the aggregate")},
                {"shares", MG_VALUE_JSON, N_("All shares")}},
    .prepare = count_aggregates,
    .fill = fill_aggregate,
    .put_facts = put_aggregates,
    .free_state = mix_free,
};

static void put_levels(MgWriter *writer, const void *value)
{
    const MgLevelList *list = value;
    put_quality(writer, list->levels->quality);
    mg_writer_put(writer, (MgName){"complete", N_("Down to p = 0")},
                  MG_TRUTH(list->count >= list->levels->list.length));
}

static size_t count_levels(MgTable *table)
{
    const MgLevelList *list = table->value;
    return MIN(list->count, list->levels->list.length);
}

static bool fill_level(MgTable *table, size_t row)
{
    const MgLevel *level = &((const MgLevelList *)table->value)->levels->list.items[row];
    return MG_SET_CELLS(table, MG_REAL(level->p_from), MG_REAL(level->p_to),
                        MG_INTEGER(level->merit.n_parts), MG_REAL(level->merit.gain),
                        MG_REAL(level->merit.loss), MG_SHARE(level->merit.information));
}

const MgTableType mg_levels_table = {
    .key = "levels",
    .result = &mg_level_list_result,
    .columns = {{"p_from", MG_VALUE_REAL, N_("From p")},
                {"p_to", MG_VALUE_REAL, N_("To p")},
                {"parts", MG_VALUE_INTEGER, N_("Aggregates")},
                {"gain", MG_VALUE_REAL, N_("Gain")},
                {"loss", MG_VALUE_REAL, N_("Loss")},
                {"information", MG_VALUE_SHARE, N_("Information kept")}},
    .prepare = count_levels,
    .fill = fill_level,
    .put_facts = put_levels,
};
