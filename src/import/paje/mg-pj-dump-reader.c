/* The CSV that pj_dump prints. Containers go by name alone, and each one's records follow it. */
#include "import/text/mg-lines.h"

#include "base/mg-i18n.h"
#include "import/paje/mg-paje-lines.h"
#include "import/paje/mg-pj-dump-line.h"

#define MAX_LINK_CELLS 16

static const MgRepairSort ambiguous_link = {
    "ambiguous-link",
    N_("A link names a container whose name repeats; it may join the wrong one.")};

typedef struct {
    MgResourceId resource; /* the latest of that name */
    uint32_t n_declared;
    uint64_t n_links;
} Namesakes;

typedef struct {
    MgTime start;
    MgTime end;
    MgStringId track;
    const char *tail;
} WaitingLink;

/* A state of no length, which the next may turn out to repeat. */
typedef struct {
    MgLaneId lane; /* MG_NONE if there is none */
    MgTime time;
    MgKindId kind;
} WaitingState;

typedef struct {
    const MgImportJob *job;
    MgTextInput *input;
    MgTimeUnit unit;
    WaitingState instant;
    GStringChunk *tails;
    MG_VECTOR(WaitingLink) links;
    MgStrings names;
    MG_VECTOR(Namesakes) containers; /* by name */
    uint64_t n_records;
} PjDumpReader;

static bool is_declared(const PjDumpReader *reader, MgSpan name)
{
    const MgStringId id = mg_strings_find(&reader->names, name);
    return id != MG_NONE && reader->containers.items[id].n_declared > 0;
}

static Namesakes *find_container(PjDumpReader *reader, MgSpan name, bool declares)
{
    const MgStringId id = mg_strings_intern(&reader->names, name);
    mg_vector_cover(&reader->containers, id, (Namesakes){MG_NONE});
    Namesakes *container = &reader->containers.items[id];
    if (mg_span_is(name, "0"))
        container->resource = reader->job->root;
    else if (container->resource == MG_NONE || (declares && container->n_declared > 0))
        container->resource =
            mg_builder_add_resource(reader->job->builder, reader->job->root, name, mg_span(""));
    container->n_declared += declares;
    return container;
}

/* Takes the longest name of a container from `head`, and leaves the type. */
static MgSpan cut_container(const PjDumpReader *reader, MgSpan *head)
{
    const char *start = head->data;
    MgSpan name = mg_pj_cut_cell(head);
    for (MgSpan rest = *head;;) {
        const MgSpan longer = mg_span_between(start, mg_span_end(mg_pj_cut_cell(&rest)));
        if (rest.length == 0)
            return name;
        if (is_declared(reader, longer)) {
            name = longer;
            *head = rest;
        }
    }
}

static void add_container(PjDumpReader *reader, MgResourceId parent, MgSpan type, MgSpan name)
{
    MgBuilder *builder = reader->job->builder;
    const MgResourceId resource = find_container(reader, name, true)->resource;
    if (resource == reader->job->root || resource == MG_ROOT)
        return;
    mg_builder_rename_resource(builder, resource, name, type);
    mg_builder_move_resource(builder, resource, parent);
    mg_builder_sort_children(builder, parent);
    if (!reader->job->options->has_time_unit && mg_span_is(type, "Memory Node"))
        mg_builder_suspect_milliseconds(builder);
}

/* pj_dump does not print their names. */
static MgFieldsId take_fields(MgBuilder *builder, MgSpan cells)
{
    for (size_t number = 1; cells.length > 0; number++) {
        char name[32];
        g_snprintf(name, sizeof name, "field_%zu", number);
        mg_builder_add_spelled(builder, mg_builder_intern(builder, mg_span(name)),
                               mg_pj_cut_cell(&cells));
    }
    return mg_builder_take_fields(builder);
}

static void add_instant(PjDumpReader *reader)
{
    const WaitingState state = reader->instant;
    if (state.lane != MG_NONE)
        mg_builder_add_state(reader->job->builder, state.lane, state.time, state.time, state.kind,
                             MG_NO_FIELDS);
    reader->instant.lane = MG_NONE;
}

/* StarPU's twins (see mg_builder_set_state()) are known by their fields, or else by its types. */
static void add_state(PjDumpReader *reader, MgLaneId lane, MgSpan type, const MgPjLine *line)
{
    MgBuilder *builder = reader->job->builder;
    MgSpan rest = line->tail;
    const MgKindId kind = mg_builder_intern_kind(builder, mg_pj_cut_name(&rest));
    const MgFieldsId fields = take_fields(builder, rest);
    if (reader->instant.lane == lane && reader->instant.time == line->start &&
        reader->instant.kind == kind &&
        (fields != MG_NO_FIELDS || mg_span_is(type, "Worker State") ||
         mg_span_starts_with(type, "InCtx")))
        reader->instant.lane = MG_NONE;
    add_instant(reader);
    if (line->start == line->end && fields == MG_NO_FIELDS)
        reader->instant = (WaitingState){lane, line->start, kind};
    else
        mg_builder_add_state(builder, lane, line->start, line->end, kind, fields);
}

/* The tail of a link: its name, its two containers, its key and any fields. */
typedef struct {
    MgSpan cells[MAX_LINK_CELLS];
    size_t n_cells;
    size_t source; /* the first cell of each */
    size_t target;
    size_t key;
} LinkTail;

static MgSpan join_cells(const LinkTail *tail, size_t first, size_t end)
{
    return mg_span_between(tail->cells[first].data, mg_span_end(tail->cells[end - 1]));
}

static bool find_ends(const PjDumpReader *reader, LinkTail *tail, size_t key)
{
    for (size_t target = 2; target < key; target++) {
        for (size_t source = 1;
             source < target && is_declared(reader, join_cells(tail, target, key)); source++) {
            if (is_declared(reader, join_cells(tail, source, target))) {
                tail->source = source;
                tail->target = target;
                tail->key = key;
                return true;
            }
        }
    }
    return false;
}

static MgResourceId find_end(PjDumpReader *reader, MgSpan name)
{
    Namesakes *container = find_container(reader, name, false);
    container->n_links++;
    return container->resource;
}

static void add_link(PjDumpReader *reader, const WaitingLink *link, MgSpan text)
{
    MgBuilder *builder = reader->job->builder;
    LinkTail tail = {.source = 1, .target = 2, .key = 3};
    MgSpan rest = text;
    while (rest.length > 0 && tail.n_cells < MAX_LINK_CELLS)
        tail.cells[tail.n_cells++] = mg_pj_cut_cell(&rest);
    /* Most often the key is the last cell. */
    bool is_found = tail.n_cells <= 4 || find_ends(reader, &tail, tail.n_cells - 1);
    for (size_t key = 3; !is_found && key <= tail.n_cells; key++)
        is_found = find_ends(reader, &tail, key);
    if (tail.key + 1 < tail.n_cells)
        rest = mg_span_between(tail.cells[tail.key + 1].data, mg_span_end(text));
    const MgResourceId source = find_end(reader, join_cells(&tail, tail.source, tail.target));
    const MgResourceId target = find_end(reader, join_cells(&tail, tail.target, tail.key));
    const MgKindId kind = mg_builder_intern_kind(builder, join_cells(&tail, 0, tail.source));
    mg_builder_add_link(builder, &(MgLink){link->start, link->end, source, target, kind,
                                           link->track, take_fields(builder, rest)});
}

/* A link comes before its containers, and with more than four cells only their names can split it.
 */
static void take_link(PjDumpReader *reader, MgStringId track, const MgPjLine *line)
{
    WaitingLink link = {line->start, line->end, track};
    MgSpan rest = line->tail;
    for (int i = 0; i < 4; i++)
        mg_pj_cut_cell(&rest);
    if (rest.length == 0) {
        add_link(reader, &link, line->tail);
        return;
    }
    link.tail =
        g_string_chunk_insert_len(reader->tails, line->tail.data, (gssize)line->tail.length);
    mg_vector_push(&reader->links, link);
}

static bool parse_line(const void *reader, MgSpan text, void *line)
{
    return mg_pj_line_parse(text, ((const PjDumpReader *)reader)->unit, line);
}

/* A container's own times are printed to six digits, too few to use. */
static void add_record(PjDumpReader *reader, const MgPjLine *line)
{
    MgBuilder *builder = reader->job->builder;
    MgSpan type = line->head;
    const MgResourceId resource =
        find_container(reader, cut_container(reader, &type), false)->resource;
    const MgStringId track = mg_builder_intern(builder, type);
    if (line->sort == MG_PJ_CONTAINER) {
        add_container(reader, resource, type, line->tail);
    } else if (line->sort == MG_PJ_STATE) {
        add_state(reader, mg_builder_get_lane(builder, MG_RECORD_STATE, resource, track), type,
                  line);
    } else if (line->sort == MG_PJ_EVENT) {
        MgSpan rest = line->tail;
        const MgKindId kind = mg_builder_intern_kind(builder, mg_pj_cut_name(&rest));
        mg_builder_add_event(builder,
                             mg_builder_get_lane(builder, MG_RECORD_EVENT, resource, track),
                             line->start, kind, take_fields(builder, rest));
    } else if (line->sort == MG_PJ_VARIABLE) {
        const MgLaneId lane = mg_builder_get_lane(builder, MG_RECORD_VARIABLE, resource, track);
        mg_builder_set_variable(builder, lane, line->start, line->value);
        mg_builder_stop_lane(builder, lane, line->end);
        if (line->tail.length > 0)
            mg_lines_repair(reader->job, reader->input, &mg_repair_unread_fields);
    } else {
        take_link(reader, track, line);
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

static void finish(PjDumpReader *reader)
{
    add_instant(reader);
    for (size_t i = 0; i < reader->links.length; i++)
        add_link(reader, &reader->links.items[i], mg_span(reader->links.items[i].tail));
    for (MgStringId name = 0; name < reader->containers.length; name++) {
        const Namesakes *container = &reader->containers.items[name];
        mg_builder_repair(reader->job->builder, &ambiguous_link,
                          container->n_declared > 1 ? container->n_links : 0,
                          (MgPlace){mg_strings_get(&reader->names, name)});
    }
    g_string_chunk_free(reader->tails);
    g_free(reader->links.items);
    mg_strings_clear(&reader->names);
    g_free(reader->containers.items);
}

static bool read_pj_dump(const MgImportJob *job, MgInput *bytes, GError **error)
{
    g_autoptr(MgTextInput) input = mg_text_input_new(bytes);
    PjDumpReader reader = {job,
                           input,
                           job->options->has_time_unit ? job->options->time_unit : MG_UNIT_S,
                           {MG_NONE},
                           g_string_chunk_new(4096)};
    mg_lines_read(job, input, &(MgLineFormat){sizeof(MgPjLine), parse_line, take_line}, &reader);
    finish(&reader);
    return mg_lines_finish(job, input, reader.n_records, error);
}

static bool is_pj_dump_line(MgSpan text)
{
    MgPjLine line;
    return mg_pj_line_parse(text, MG_UNIT_NS, &line);
}

static bool recognise_pj_dump(MgHead head)
{
    return mg_lines_match(head.text, is_pj_dump_line, 3);
}

const MgReader mg_pj_dump_reader = {"pj-dump", recognise_pj_dump, read_pj_dump,
                                    .allows_disorder = true};
