#include "report/tables/mg-record-tables.h"

#include "report/mg-fields-json.h"

static bool is_in_range(const MgTrace *trace, const MgScope *scope, MgTime start, MgTime end)
{
    return mg_scope_touches(scope, trace, MIN(start, end), MAX(start, end));
}

static uint64_t count_in_range(const MgTrace *trace, const MgTime *start, const MgTime *end,
                               MgRow n_rows, const MgScope *scope)
{
    if (scope->from <= 0 && mg_scope_get_end(scope, trace) == trace->duration)
        return n_rows;
    uint64_t count = 0;
    for (MgRow row = 0; row < n_rows; row++)
        count += is_in_range(trace, scope, start[row], end[row]);
    return count;
}

void mg_put_trace_facts(MgWriter *writer, const MgTrace *trace, const MgScope *scope)
{
    static const MgName record_names[MG_N_LANE_RECORDS] = {
        {"states", N_("States")}, {"events", N_("Events")}, {"variables", N_("Variable values")}};
    const bool is_table = mg_trace_is_table(trace);
    mg_writer_put(writer, (MgName){"format", N_("Format")}, MG_TEXT(trace->format));
    mg_writer_put(writer, (MgName){"origin_ns", is_table ? NULL : N_("Origin")},
                  MG_TIME(trace->origin));
    mg_writer_put(writer, (MgName){"duration_ns", is_table ? NULL : N_("Duration")},
                  MG_TIME(trace->duration));
    if (is_table)
        mg_writer_put(writer, (MgName){"slices", N_("Slices")}, MG_INTEGER(trace->table.n_slices));
    mg_writer_put(writer, (MgName){"records", N_("Records read")},
                  MG_INTEGER(trace->n_records_read));
    mg_writer_put(writer, (MgName){"resources", N_("Resources")}, MG_INTEGER(trace->n_resources));
    mg_writer_put(writer, (MgName){"kinds", N_("Kinds")},
                  MG_INTEGER(mg_strings_count(&trace->kinds)));
    for (int type = 0; type < MG_N_LANE_RECORDS; type++) {
        const MgRecords *records = &trace->records[type];
        mg_writer_put(writer,
                      (MgName){record_names[type].key, is_table ? NULL : record_names[type].label},
                      MG_INTEGER(count_in_range(trace, records->start, records->end,
                                                records->n_rows, scope)));
    }
    const MgLinks *links = &trace->links;
    mg_writer_put(
        writer, (MgName){"links", is_table ? NULL : N_("Links")},
        MG_INTEGER(count_in_range(trace, links->start, links->end, links->n_rows, scope)));
    mg_writer_put(writer, (MgName){"samples", trace->n_samples > 0 ? N_("Samples") : NULL},
                  MG_INTEGER(trace->n_samples));
    if (trace->sample_types != NULL) {
        g_autofree char *types = g_strjoinv(", ", trace->sample_types);
        mg_writer_put(writer, (MgName){"sample_type", N_("Sample type")},
                      MG_TEXT(trace->sample_types[trace->sample_type]));
        mg_writer_put(writer, (MgName){"sample_types", N_("Types in the file")}, MG_TEXT(types));
    }
    mg_writer_put(writer, (MgName){"gaps", trace->n_gaps > 0 ? N_("Gaps") : NULL},
                  MG_INTEGER(trace->n_gaps));
}

static size_t count_repairs(MgTable *table)
{
    return ((const MgTrace *)table->value)->repairs.length;
}

static bool fill_repair(MgTable *table, size_t row)
{
    const MgRepair *repair = &((const MgTrace *)table->value)->repairs.items[row];
    return MG_SET_CELLS(table, MG_INTEGER(repair->count), MG_TEXT(repair->sort->id),
                        mg_value_from_text(repair->first_place), MG_TEXT(_(repair->sort->message)));
}

const MgTableType mg_repairs_table = {
    .key = "warnings",
    .result = &mg_trace_result,
    .columns = {{"count", MG_VALUE_INTEGER, N_("Repairs")},
                {"id", MG_VALUE_TEXT},
                {"first_place", MG_VALUE_TEXT, N_("First at")},
                {"message", MG_VALUE_TEXT, N_("What was wrong")}},
    .prepare = count_repairs,
    .fill = fill_repair,
};

/* The table has a row for each of the trace's states, events, values of variables, links, gaps and
 * cells, in that order, and lacks those that are not in the set. */
typedef struct {
    const MgTrace *trace;
    const MgScope *scope;
    char **paths; /* by resource, made on first use */
    GString *fields;
    MgStringId weight;
    uint32_t lanes[MG_N_LANE_RECORDS]; /* of each type, the last that was read */
} Dump;

static MgValue get_path(const Dump *dump, MgResourceId resource)
{
    if (dump->paths[resource] == NULL)
        dump->paths[resource] = mg_trace_dup_path(dump->trace, resource);
    return MG_TEXT(dump->paths[resource]);
}

static MgValue get_fields(const Dump *dump, const MgFieldsId *column, MgRow row)
{
    if (column == NULL || column[row] == MG_NO_FIELDS)
        return MG_NOTHING;
    mg_fields_append_json(g_string_truncate(dump->fields, 0), dump->trace, column[row]);
    return MG_JSON(dump->fields->str);
}

/* A variable's value, or a sample's weight. */
static MgValue get_value(const Dump *dump, const MgRecords *records, const MgLane *lane, MgRow row)
{
    const MgTrace *trace = dump->trace;
    if (records->value != NULL)
        return MG_REAL(records->value[row]);
    if (records->fields == NULL ||
        !g_str_has_prefix(mg_strings_get(&trace->strings, lane->track), MG_SAMPLE_TRACK))
        return MG_NOTHING;
    for (MgFieldsId field = records->fields[row];; field++) {
        if (trace->field_keys[field].name == dump->weight &&
            trace->field_keys[field].type == MG_FIELD_REAL)
            return MG_REAL(trace->field_values[field].real);
        if (trace->field_keys[field].is_last)
            return MG_NOTHING;
    }
}

static size_t count_records(MgTable *table)
{
    const MgRecordSet *set = table->value;
    const MgTrace *trace = set->trace;
    table->state =
        MG_BOX(Dump, trace, &set->scope, g_new0(char *, trace->n_resources), g_string_new(NULL),
               mg_strings_find(&trace->strings, mg_span(MG_WEIGHT_FIELD)));
    size_t count = 0;
    for (MgRecordType type = 0; type < MG_N_LANE_RECORDS; type++)
        count += trace->records[type].n_rows;
    /* A search finds only what lies in lanes. */
    return set->search != NULL ? count
                               : count + trace->links.n_rows + trace->n_gaps +
                                     (mg_trace_is_profile(trace) ? 0 : trace->table.n_cells);
}

static void dump_free(void *data)
{
    Dump *dump = data;
    for (MgResourceId resource = 0; resource < dump->trace->n_resources; resource++)
        g_free(dump->paths[resource]);
    g_free(dump->paths);
    g_string_free(dump->fields, TRUE);
    g_free(dump);
}

static bool fill_from_lane(MgTable *table, MgRecordType type, MgRow row)
{
    static const char *const names[MG_N_LANE_RECORDS] = {"state", "event", "variable"};
    Dump *dump = table->state;
    const MgSearch *search = ((const MgRecordSet *)table->value)->search;
    const MgTrace *trace = dump->trace;
    const MgRecords *records = &trace->records[type];
    while (row < records->lanes[dump->lanes[type]].first_row)
        dump->lanes[type]--;
    while (row >= records->lanes[dump->lanes[type]].end_row)
        dump->lanes[type]++;
    const MgLane *lane = &records->lanes[dump->lanes[type]];
    return mg_scope_has(dump->scope, lane->resource) &&
           is_in_range(trace, dump->scope, records->start[row], records->end[row]) &&
           (search == NULL || mg_search_has(search, type, row)) &&
           MG_SET_CELLS(table, MG_TEXT(names[type]), get_path(dump, lane->resource),
                        MG_TEXT(mg_strings_get(&trace->kinds, records->kind[row])),
                        MG_TIME(records->start[row]), MG_TIME(records->end[row]),
                        records->depth != NULL ? MG_INTEGER(records->depth[row]) : MG_NOTHING,
                        get_value(dump, records, lane, row),
                        MG_TEXT(mg_strings_get(&trace->strings, lane->track)), MG_NOTHING,
                        get_fields(dump, records->fields, row));
}

static bool fill_link(MgTable *table, const Dump *dump, MgRow row)
{
    const MgTrace *trace = dump->trace;
    const MgLinks *links = &trace->links;
    return is_in_range(trace, dump->scope, links->start[row], links->end[row]) &&
           (mg_scope_has(dump->scope, links->source[row]) ||
            mg_scope_has(dump->scope, links->target[row])) &&
           MG_SET_CELLS(table, MG_TEXT("link"), get_path(dump, links->source[row]),
                        MG_TEXT(mg_strings_get(&trace->kinds, links->kind[row])),
                        MG_TIME(links->start[row]), MG_TIME(links->end[row]), MG_NOTHING,
                        MG_NOTHING, MG_TEXT(mg_strings_get(&trace->strings, links->track[row])),
                        get_path(dump, links->target[row]), get_fields(dump, links->fields, row));
}

static bool fill_gap(MgTable *table, const Dump *dump, const MgGap *gap)
{
    return is_in_range(dump->trace, dump->scope, gap->start, gap->end) &&
           MG_SET_CELLS(table, MG_TEXT("gap"), get_path(dump, gap->resource),
                        MG_TEXT("Lost events"), MG_TIME(gap->start), MG_TIME(gap->end), MG_NOTHING,
                        gap->count > 0 ? MG_REAL((double)gap->count) : MG_NOTHING, MG_NOTHING,
                        MG_NOTHING, MG_NOTHING);
}

/* A cell of a model table reads as a variable that holds for its slice. */
static bool fill_cell(MgTable *table, const Dump *dump, const MgTableCell *cell)
{
    return is_in_range(dump->trace, dump->scope, cell->slice, cell->slice + 1) &&
           mg_scope_has(dump->scope, cell->resource) &&
           MG_SET_CELLS(table, MG_TEXT("variable"), get_path(dump, cell->resource),
                        MG_TEXT(mg_strings_get(&dump->trace->kinds, cell->kind)),
                        MG_TIME(cell->slice), MG_TIME(cell->slice + 1), MG_NOTHING,
                        MG_REAL(cell->value), MG_NOTHING, MG_NOTHING, MG_NOTHING);
}

static bool fill_record(MgTable *table, size_t row)
{
    const Dump *dump = table->state;
    const MgTrace *trace = dump->trace;
    for (MgRecordType type = 0; type < MG_N_LANE_RECORDS; type++) {
        if (row < trace->records[type].n_rows)
            return fill_from_lane(table, type, row);
        row -= trace->records[type].n_rows;
    }
    if (row < trace->links.n_rows)
        return fill_link(table, dump, row);
    row -= trace->links.n_rows;
    return row < trace->n_gaps ? fill_gap(table, dump, &trace->gaps[row])
                               : fill_cell(table, dump, &trace->table.cells[row - trace->n_gaps]);
}

static void put_origin(MgWriter *writer, const void *set)
{
    mg_writer_put(writer, (MgName){"origin_ns"},
                  MG_TIME(((const MgRecordSet *)set)->trace->origin));
}

const MgTableType mg_records_table = {
    .name = "records",
    .key = "records",
    .result = &mg_record_set_result,
    .columns = {{"record", MG_VALUE_TEXT},
                {"resource", MG_VALUE_TEXT},
                {"name", MG_VALUE_TEXT},
                {"start_ns", MG_VALUE_TIME},
                {"end_ns", MG_VALUE_TIME},
                {"depth", MG_VALUE_INTEGER},
                {"value", MG_VALUE_REAL},
                {"track", MG_VALUE_TEXT},
                {"target", MG_VALUE_TEXT},
                {"fields", MG_VALUE_JSON}},
    .prepare = count_records,
    .fill = fill_record,
    .put_facts = put_origin,
    .free_state = dump_free,
};
