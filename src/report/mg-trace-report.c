#include "report/mg-trace-report.h"

#include "base/mg-i18n.h"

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

static void report_repairs(MgWriter *writer, const MgRepairs *repairs)
{
    static const MgName columns[] = {{"count", N_("Repairs")},
                                     {"id", NULL},
                                     {"first_place", N_("First at")},
                                     {"message", N_("What was wrong")}};
    mg_writer_begin_table(writer, "warnings", columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < repairs->length; i++) {
        const MgRepair *repair = &repairs->items[i];
        mg_writer_add_row(
            writer,
            (MgValue[]){MG_INTEGER(repair->count), MG_TEXT(repair->sort->id),
                        repair->first_place != NULL ? MG_TEXT(repair->first_place) : MG_NOTHING,
                        MG_TEXT(_(repair->sort->message))});
    }
    mg_writer_end_table(writer);
}

void mg_report_info(MgWriter *writer, const MgTrace *trace, const MgScope *scope)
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
    mg_writer_put(writer, (MgName){"gaps", trace->n_gaps > 0 ? N_("Gaps") : NULL},
                  MG_INTEGER(trace->n_gaps));
    report_repairs(writer, &trace->repairs);
}

typedef struct {
    MgWriter *writer;
    const MgTrace *trace;
    const MgScope *scope;
    const MgSearch *search;
    char **paths; /* by resource, made on first use */
    GString *fields;
    MgStringId sample_track;
    MgStringId weight;
} Dump;

static MgValue get_path(const Dump *dump, MgResourceId resource)
{
    if (dump->paths[resource] == NULL)
        dump->paths[resource] = mg_trace_dup_path(dump->trace, resource);
    return MG_TEXT(dump->paths[resource]);
}

/* Outermost function first. */
static void append_stack(GString *json, const MgTrace *trace, MgStackId stack)
{
    MG_VECTOR(MgKindId) functions = {0};
    for (; stack != MG_NONE; stack = trace->frames[stack].caller)
        mg_vector_push(&functions, trace->frames[stack].function);
    g_string_append_c(json, '[');
    while (functions.length > 0) {
        mg_value_append_json(
            json, MG_TEXT(mg_strings_get(&trace->kinds, functions.items[--functions.length])));
        g_string_append(json, functions.length > 0 ? ", " : "");
    }
    g_string_append_c(json, ']');
    g_free(functions.items);
}

static void append_field_value(GString *json, const MgTrace *trace, MgFieldType type,
                               MgFieldValue value)
{
    if (type == MG_FIELD_STACK)
        append_stack(json, trace, value.stack);
    else if (type == MG_FIELD_ADDRESS)
        g_string_append_printf(json, "\"0x%" G_GINT64_MODIFIER "x\"", value.bits);
    else if (type == MG_FIELD_UNSIGNED)
        g_string_append_printf(json, "%" G_GUINT64_FORMAT, value.bits);
    else if (type == MG_FIELD_TEXT)
        mg_value_append_json(json, MG_TEXT(mg_strings_get(&trace->strings, value.text)));
    else
        mg_value_append_json(json, type == MG_FIELD_REAL ? MG_REAL(value.real)
                                                         : MG_INTEGER(value.integer));
}

static MgValue get_fields(const Dump *dump, const MgFieldsId *column, MgRow row)
{
    const MgTrace *trace = dump->trace;
    if (column == NULL || column[row] == MG_NO_FIELDS)
        return MG_NOTHING;
    g_string_assign(dump->fields, "{");
    for (MgFieldsId field = column[row];; field++) {
        const MgFieldKey key = trace->field_keys[field];
        mg_value_append_json(dump->fields, MG_TEXT(mg_strings_get(&trace->strings, key.name)));
        append_field_value(g_string_append(dump->fields, ": "), trace, key.type,
                           trace->field_values[field]);
        g_string_append(dump->fields, key.is_last ? "}" : ", ");
        if (key.is_last)
            return MG_JSON(dump->fields->str);
    }
}

/* A variable's value, or a sample's weight. */
static MgValue get_value(const Dump *dump, const MgRecords *records, const MgLane *lane, MgRow row)
{
    const MgTrace *trace = dump->trace;
    if (records->value != NULL)
        return MG_REAL(records->value[row]);
    if (lane->track != dump->sample_track || records->fields == NULL)
        return MG_NOTHING;
    for (MgFieldsId field = records->fields[row];; field++) {
        if (trace->field_keys[field].name == dump->weight &&
            trace->field_keys[field].type == MG_FIELD_REAL)
            return MG_REAL(trace->field_values[field].real);
        if (trace->field_keys[field].is_last)
            return MG_NOTHING;
    }
}

static void dump_lanes(const Dump *dump, MgRecordType type)
{
    static const char *const names[MG_N_LANE_RECORDS] = {"state", "event", "variable"};
    const MgTrace *trace = dump->trace;
    const MgRecords *records = &trace->records[type];
    for (uint32_t i = 0; i < records->n_lanes; i++) {
        const MgLane *lane = &records->lanes[i];
        for (MgRow row = lane->first_row;
             row < lane->end_row && mg_scope_has(dump->scope, lane->resource); row++) {
            if (!is_in_range(trace, dump->scope, records->start[row], records->end[row]) ||
                (dump->search != NULL && !mg_search_has(dump->search, type, row)))
                continue;
            const MgValue values[] = {MG_TEXT(names[type]),
                                      get_path(dump, lane->resource),
                                      MG_TEXT(mg_strings_get(&trace->kinds, records->kind[row])),
                                      MG_TIME(records->start[row]),
                                      MG_TIME(records->end[row]),
                                      records->depth != NULL ? MG_INTEGER(records->depth[row])
                                                             : MG_NOTHING,
                                      get_value(dump, records, lane, row),
                                      MG_TEXT(mg_strings_get(&trace->strings, lane->track)),
                                      MG_NOTHING,
                                      get_fields(dump, records->fields, row)};
            if (!mg_writer_add_row(dump->writer, values))
                return;
        }
    }
}

static void dump_links(const Dump *dump)
{
    const MgTrace *trace = dump->trace;
    const MgLinks *links = &trace->links;
    for (MgRow row = 0; row < links->n_rows; row++) {
        if (!is_in_range(trace, dump->scope, links->start[row], links->end[row]) ||
            !(mg_scope_has(dump->scope, links->source[row]) ||
              mg_scope_has(dump->scope, links->target[row])))
            continue;
        const MgValue values[] = {MG_TEXT("link"),
                                  get_path(dump, links->source[row]),
                                  MG_TEXT(mg_strings_get(&trace->kinds, links->kind[row])),
                                  MG_TIME(links->start[row]),
                                  MG_TIME(links->end[row]),
                                  MG_NOTHING,
                                  MG_NOTHING,
                                  MG_TEXT(mg_strings_get(&trace->strings, links->track[row])),
                                  get_path(dump, links->target[row]),
                                  get_fields(dump, links->fields, row)};
        if (!mg_writer_add_row(dump->writer, values))
            return;
    }
}

static void dump_gaps(const Dump *dump)
{
    for (size_t i = 0; i < dump->trace->n_gaps; i++) {
        const MgGap *gap = &dump->trace->gaps[i];
        if (is_in_range(dump->trace, dump->scope, gap->start, gap->end))
            mg_writer_add_row(dump->writer,
                              (MgValue[]){MG_TEXT("gap"), get_path(dump, gap->resource),
                                          MG_TEXT("Lost events"), MG_TIME(gap->start),
                                          MG_TIME(gap->end), MG_NOTHING,
                                          gap->count > 0 ? MG_INTEGER(gap->count) : MG_NOTHING,
                                          MG_NOTHING, MG_NOTHING, MG_NOTHING});
    }
}

/* A cell of a model table reads as a variable that holds for its slice. */
static void dump_cells(const Dump *dump)
{
    const MgTrace *trace = dump->trace;
    for (size_t i = 0; i < trace->table.n_cells; i++) {
        const MgTableCell *cell = &trace->table.cells[i];
        if (!is_in_range(trace, dump->scope, cell->slice, cell->slice + 1) ||
            !mg_scope_has(dump->scope, cell->resource))
            continue;
        const MgValue values[] = {MG_TEXT("variable"),
                                  get_path(dump, cell->resource),
                                  MG_TEXT(mg_strings_get(&trace->kinds, cell->kind)),
                                  MG_TIME(cell->slice),
                                  MG_TIME(cell->slice + 1),
                                  MG_NOTHING,
                                  MG_REAL(cell->value),
                                  MG_NOTHING,
                                  MG_NOTHING,
                                  MG_NOTHING};
        if (!mg_writer_add_row(dump->writer, values))
            return;
    }
}

void mg_report_records(MgWriter *writer, const MgTrace *trace, const MgScope *scope,
                       const MgSearch *search)
{
    static const MgName columns[] = {{"record"}, {"resource"}, {"name"},  {"start_ns"}, {"end_ns"},
                                     {"depth"},  {"value"},    {"track"}, {"target"},   {"fields"}};
    g_autofree char **paths = g_new0(char *, trace->n_resources);
    g_autoptr(GString) fields = g_string_new(NULL);
    const Dump dump = {writer,
                       trace,
                       scope,
                       search,
                       paths,
                       fields,
                       mg_strings_find(&trace->strings, mg_span(MG_SAMPLE_TRACK)),
                       mg_strings_find(&trace->strings, mg_span(MG_WEIGHT_FIELD))};
    mg_writer_put(writer, (MgName){"origin_ns"}, MG_TIME(trace->origin));
    mg_writer_begin_table(writer, "records", columns, G_N_ELEMENTS(columns));
    for (int type = 0; type < MG_N_LANE_RECORDS; type++)
        dump_lanes(&dump, type);
    if (search == NULL) {
        dump_links(&dump);
        dump_gaps(&dump);
    }
    if (search == NULL && !mg_trace_is_profile(trace))
        dump_cells(&dump);
    mg_writer_end_table(writer);
    for (MgResourceId resource = 0; resource < trace->n_resources; resource++)
        g_free(paths[resource]);
}
