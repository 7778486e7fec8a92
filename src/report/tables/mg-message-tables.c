#include "report/tables/mg-message-tables.h"

#include "report/mg-describe-messages.h"
#include "trace/mg-labels.h"

#include <math.h>

#define BYTES_COLUMN 3

/* Nothing if `bytes` is negative. */
static MgValue show_bytes(double bytes)
{
    return bytes >= 0 ? mg_value_from_amount(bytes, MG_WEIGHT_BYTES) : (MgValue){.shown = ""};
}

static size_t count_parts(MgTable *table)
{
    const MgMatrix *matrix = table->value;
    if (matrix->traffic->n_sized == 0)
        table->columns[BYTES_COLUMN].label = NULL;
    return matrix->parts.length;
}

static bool fill_part(MgTable *table, size_t row)
{
    const MgMatrix *matrix = table->value;
    const MgModel *model = matrix->traffic->model;
    const MgTrafficBlock *part = mg_matrix_get_part(matrix, row);
    return MG_SET_CELLS(
        table, mg_table_take_text(table, mg_model_dup_path(model, part->nodes[MG_LINK_SOURCE])),
        mg_table_take_text(table, mg_model_dup_path(model, part->nodes[MG_LINK_TARGET])),
        MG_INTEGER(part->volume.count),
        show_bytes(matrix->traffic->n_sized > 0 ? part->volume.bytes : -1),
        MG_TIME(part->volume.waiting), MG_INTEGER(mg_traffic_count_pairs(matrix->traffic, part)));
}

static void put_matrix_facts(MgWriter *writer, const void *value)
{
    const MgMatrix *matrix = value;
    g_autofree char *summary = mg_describe_matrix(matrix);
    mg_writer_put(writer, (MgName){"summary", N_("In short")}, MG_TEXT(summary));
    mg_writer_put(writer, (MgName){"weigh"}, MG_TEXT(mg_weigh_setting.words[matrix->weighing]));
    mg_writer_put(writer, (MgName){"p"}, isnan(matrix->p) ? MG_NOTHING : MG_REAL(matrix->p));
    mg_writer_put(writer, (MgName){"gain"}, MG_REAL(matrix->gain));
    mg_writer_put(writer, (MgName){"loss"}, MG_REAL(matrix->loss));
    mg_writer_put(writer, (MgName){"sized"}, MG_INTEGER(matrix->traffic->n_sized));
    mg_writer_put(writer, (MgName){"left_out"}, MG_INTEGER(matrix->traffic->n_outside));
}

const MgTableType mg_matrix_table = {
    .name = "message-parts",
    .key = "parts",
    .result = &mg_matrix_result,
    .columns = {{"from", MG_VALUE_TEXT, N_("Sender")},
                {"to", MG_VALUE_TEXT, N_("Receiver")},
                {"count", MG_VALUE_INTEGER, N_("Messages")},
                {"bytes", MG_VALUE_BYTES, N_("Size")},
                {"waiting_ns", MG_VALUE_TIME, N_("Waiting")},
                {"pairs", MG_VALUE_INTEGER, N_("Pairs")}},
    .prepare = count_parts,
    .fill = fill_part,
    .put_facts = put_matrix_facts,
};

static size_t count_listed(MgTable *table)
{
    return ((const MgMessageList *)table->value)->rows.length;
}

static bool fill_listed(MgTable *table, size_t row)
{
    const MgMessageList *list = table->value;
    const MgTrace *trace = list->traffic->model->trace;
    const MgLinks *links = &trace->links;
    const MgRow link = list->rows.items[row];
    return MG_SET_CELLS(
        table, MG_TIME(links->start[link]), MG_TEXT(mg_trace_get_label(trace, links->source[link])),
        MG_TEXT(mg_trace_get_label(trace, links->target[link])),
        MG_TIME(links->end[link] - links->start[link]), show_bytes(mg_link_get_bytes(trace, link)));
}

const MgTableType mg_message_list_table = {
    .result = &mg_message_list_result,
    .columns = {{"start_ns", MG_VALUE_TIME, N_("Sent"), 68},
                {"from", MG_VALUE_TEXT, N_("Sender")},
                {"to", MG_VALUE_TEXT, N_("Receiver")},
                {"duration_ns", MG_VALUE_TIME, N_("Length"), 62},
                {"bytes", MG_VALUE_BYTES, N_("Size"), 58}},
    .prepare = count_listed,
    .fill = fill_listed,
};
