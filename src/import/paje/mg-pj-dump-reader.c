/* The CSV that pj_dump prints. Containers go by name alone, and each one's records follow it. */
#include "import/text/mg-lines.h"

#include "base/mg-text.h"

#define MAX_CELLS 10

typedef enum {
    CONTAINER,
    STATE,
    EVENT,
    VARIABLE,
    LINK,
    N_SORTS
} Sort;

/* The last cell takes the rest of the line, since names are not quoted. */
static const struct {
    const char *name;
    size_t n_cells;
} sorts[N_SORTS] = {{"Container", 7}, {"State", 8}, {"Event", 5}, {"Variable", 7}, {"Link", 10}};

typedef struct {
    Sort sort;
    MgSpan cells[MAX_CELLS];
    MgTime start;
    MgTime end;
    double value;
} Record;

typedef struct {
    const MgImportJob *job;
    MgTextInput *input;
    MgTimeUnit unit;
    MgIntMap container_by_name;
    MgIntMap is_declared;
    uint64_t n_records;
} PjDumpReader;

static Sort split_line(MgSpan line, MgSpan *cells)
{
    cells[0] = mg_span_cut(&line, ',');
    Sort sort = 0;
    while (sort < N_SORTS && !mg_span_is(cells[0], sorts[sort].name))
        sort++;
    for (size_t i = 1; sort < N_SORTS && i < sorts[sort].n_cells; i++) {
        if (line.length == 0 &&
            (sort != LINK || i + 1 < sorts[sort].n_cells)) /* old versions print no key */
            return N_SORTS;
        /* A bare comma, as in a number with a decimal comma, is no separator. */
        const char *separator = i + 1 < sorts[sort].n_cells ? mg_span_find(line, ", ") : NULL;
        const MgSpan cell =
            mg_span_between(line.data, separator != NULL ? separator : mg_span_end(line));
        cells[i] = mg_span_trim(cell);
        line = mg_span_skip(line, cell.length + (separator != NULL));
    }
    return sort;
}

static MgResourceId find_container(PjDumpReader *reader, MgSpan name, bool declares)
{
    MgBuilder *builder = reader->job->builder;
    if (mg_span_is(name, "0"))
        return reader->job->root;
    const MgStringId id = mg_builder_intern(builder, name);
    MgResourceId resource = mg_int_map_get(&reader->container_by_name, id);
    if (resource == MG_NONE ||
        (declares && mg_int_map_get(&reader->is_declared, resource) != MG_NONE)) {
        resource = mg_builder_add_resource(builder, reader->job->root, name, mg_span(""));
        mg_int_map_set(&reader->container_by_name, id, resource);
    }
    if (declares)
        mg_int_map_set(&reader->is_declared, resource, true);
    return resource;
}

static void add_container(PjDumpReader *reader, MgResourceId parent, MgSpan type, MgSpan name)
{
    MgBuilder *builder = reader->job->builder;
    const MgResourceId resource = find_container(reader, name, true);
    if (resource == reader->job->root || resource == MG_ROOT)
        return;
    mg_builder_rename_resource(builder, resource, name, type);
    mg_builder_move_resource(builder, resource, parent);
    mg_builder_sort_children(builder, parent);
}

static bool parse_record(const void *reader, MgSpan line, void *data)
{
    const MgTimeUnit unit = ((const PjDumpReader *)reader)->unit;
    Record *record = data;
    *record = (Record){0};
    const MgSpan *cells = record->cells;
    const Sort sort = record->sort = split_line(mg_span_trim(line), record->cells);
    return sort < N_SORTS && mg_time_parse(cells[3], unit, &record->start) == MG_TIME_OK &&
           (sort == EVENT || mg_time_parse(cells[4], unit, &record->end) == MG_TIME_OK) &&
           (sort != VARIABLE || mg_text_parse_double(cells[6], &record->value));
}

/* A container's own times are printed to six digits, too few to use. */
static void add_record(PjDumpReader *reader, const Record *record)
{
    MgBuilder *builder = reader->job->builder;
    const Sort sort = record->sort;
    const MgSpan *cells = record->cells;
    const MgTime start = record->start;
    const MgTime end = record->end;
    const MgResourceId resource = find_container(reader, cells[1], false);
    const MgStringId track = mg_builder_intern(builder, cells[2]);
    if (sort == CONTAINER) {
        add_container(reader, resource, cells[2], cells[6]);
    } else if (sort == STATE) {
        mg_builder_add_state(builder,
                             mg_builder_get_lane(builder, MG_RECORD_STATE, resource, track), start,
                             end, mg_builder_intern_kind(builder, cells[7]), MG_NO_FIELDS);
    } else if (sort == EVENT) {
        mg_builder_add_event(builder,
                             mg_builder_get_lane(builder, MG_RECORD_EVENT, resource, track), start,
                             mg_builder_intern_kind(builder, cells[4]), MG_NO_FIELDS);
    } else if (sort == VARIABLE) {
        mg_builder_set_variable(builder,
                                mg_builder_get_lane(builder, MG_RECORD_VARIABLE, resource, track),
                                start, record->value);
        mg_builder_cover(builder, end);
    } else {
        const MgResourceId source = find_container(reader, cells[7], false);
        const MgResourceId target = find_container(reader, cells[8], false);
        mg_builder_add_link(builder, &(MgLink){start, end, source, target,
                                               mg_builder_intern_kind(builder, cells[6]), track,
                                               MG_NO_FIELDS});
    }
    reader->n_records++;
}

static void take_line(void *data, MgSpan line, void *record)
{
    PjDumpReader *reader = data;
    if (record != NULL)
        add_record(reader, record);
    else if (mg_span_trim(line).length > 0 && mg_span_trim(line).data[0] != '#')
        mg_lines_repair(reader->job, reader->input, &mg_repair_unknown_line);
}

static bool read_pj_dump(const MgImportJob *job, MgInput *bytes, GError **error)
{
    g_autoptr(MgTextInput) input = mg_text_input_new(bytes);
    PjDumpReader reader = {job, input,
                           job->options->has_time_unit ? job->options->time_unit : MG_UNIT_S};
    mg_lines_read(job, input, &(MgLineFormat){sizeof(Record), parse_record, take_line}, &reader);
    mg_int_map_clear(&reader.container_by_name);
    mg_int_map_clear(&reader.is_declared);
    return mg_lines_finish(job, input, reader.n_records, error);
}

static bool is_pj_dump_line(MgSpan line)
{
    MgSpan cells[MAX_CELLS];
    return split_line(line, cells) < N_SORTS;
}

static bool recognise_pj_dump(MgHead head)
{
    return mg_lines_match(head.text, is_pj_dump_line, 3);
}

const MgReader mg_pj_dump_reader = {"pj-dump", recognise_pj_dump, read_pj_dump,
                                    .allows_disorder = true};
