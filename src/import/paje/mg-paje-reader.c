/* What the lines of a Pajé file mean. Types, containers and values are referred to by alias or by
 * name, and real writers repeat names, so an alias always wins. */
#include "import/mg-reader.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "import/bytes/mg-source.h"
#include "import/paje/mg-paje-lines.h"
#include "import/paje/mg-simgrid-links.h"

#include <sys/stat.h>

#define MAX_INCLUDE_DEPTH 32

static const MgRepairSort undefined_type = {
    "undefined-type", N_("A type is used before it is defined; it was made up on first use.")};
static const MgRepairSort undefined_container = {
    "undefined-container",
    N_("A container is used before it is created; it was made up on first use.")};
static const MgRepairSort circular_container = {
    "circular-container", N_("A container is created inside itself; it was left at the top.")};
static const MgRepairSort link_type_mismatch = {
    "link-type-mismatch",
    N_("A link joins containers of another type than it declares; it was kept.")};
static const MgRepairSort repeated_file = {
    "repeated-file", N_("PajeTraceFile names a file that is already read; it was read once.")};
static const MgRepairSort missing_file = {
    "missing-file", N_("PajeTraceFile names a file that is not there; it was left out.")};
static const MgRepairSort outside_file = {
    "outside-file", N_("PajeTraceFile names a file outside the archive; it was left out.")};

typedef uint32_t TypeId;

typedef struct {
    MgStringId word; /* its name among the reader's words */
    MgStringId track;
    TypeId link_ends[2]; /* the container types of the end and the start, or MG_NONE */
    bool is_simgrid_link;
} Type;

typedef struct {
    TypeId type; /* MG_NONE until it is created */
    /* Most containers use one state type, so the last lane saves a look-up. */
    TypeId last_state_type;
    MgLaneId last_lane;
    uint32_t last_sendrecv; /* the number of that state on its lane, or 0 */
} Container;

typedef struct {
    uint32_t id; /* or MG_NONE */
    bool is_alias;
} Binding;

/* What one word refers to. */
typedef struct {
    Binding type;
    Binding container;
} WordMeaning;

/* What the lines of one phrase do to a lane. It holds until the reader's epoch moves on, which
 * happens whenever a word may have changed its meaning. */
typedef struct {
    uint64_t epoch;
    MgPajeEvent event;
    MgLaneId lane;
    MgKindId kind;
} Effect;

typedef struct {
    const MgImportJob *job;
    MgBuilder *builder;
    MgTimeUnit unit;
    MgStrings words;
    MG_VECTOR(WordMeaning) meanings; /* by word */
    MG_VECTOR(Type) types;
    MG_VECTOR(Container) containers; /* by resource */
    MgIntMap kinds;                  /* by type and word */
    MgLinkMatcher *links;
    MgSimgridLinks messages;
    MgStrings files_read; /* by device and inode */
    GPtrArray *labels;    /* the names of included files, which places borrow */
    uint32_t include_depth;
    MgTextInput *input;
    MgPlace place;
    uint64_t epoch;
} PajeReader;

static bool read_file(PajeReader *reader, MgTextInput *input, GError **error);

static void repair(const PajeReader *reader, const MgRepairSort *sort)
{
    mg_builder_repair(reader->builder, sort, 1, reader->place);
}

static inline WordMeaning *get_meaning(PajeReader *reader, MgSpan text)
{
    const MgStringId word = mg_strings_intern(&reader->words, text);
    mg_vector_cover(&reader->meanings, word, (WordMeaning){{MG_NONE, false}, {MG_NONE, false}});
    return &reader->meanings.items[word];
}

static void bind(Binding *binding, uint32_t id, bool is_alias)
{
    if (is_alias || !binding->is_alias)
        *binding = (Binding){id, is_alias};
}

static TypeId add_type(PajeReader *reader, MgSpan name)
{
    const TypeId type = (TypeId)reader->types.length;
    bind(&get_meaning(reader, name)->type, type, false);
    mg_vector_push(&reader->types, (Type){mg_strings_find(&reader->words, name),
                                          mg_builder_intern(reader->builder, name),
                                          {MG_NONE, MG_NONE},
                                          mg_span_is(name, MG_SIMGRID_LINK_TYPE)});
    return type;
}

static inline TypeId find_type(PajeReader *reader, MgSpan reference)
{
    const TypeId type = get_meaning(reader, reference)->type.id;
    if (G_LIKELY(type != MG_NONE))
        return type;
    repair(reader, &undefined_type);
    return add_type(reader, reference);
}

static MgResourceId add_container(PajeReader *reader, MgSpan name)
{
    const MgResourceId resource =
        mg_builder_add_resource(reader->builder, reader->job->root, name, mg_span(""));
    mg_vector_cover(&reader->containers, resource, (Container){MG_NONE, MG_NONE, MG_NONE});
    return resource;
}

static inline MgResourceId find_container(PajeReader *reader, MgSpan reference)
{
    Binding *binding = &get_meaning(reader, reference)->container;
    if (G_UNLIKELY(binding->id == MG_NONE)) {
        repair(reader, &undefined_container);
        binding->id = add_container(reader, reference);
    }
    return binding->id;
}

/* A value needs no definition: then the word is its name. */
static inline MgKindId find_kind(PajeReader *reader, TypeId type, MgSpan reference)
{
    const MgStringId word = mg_strings_find(&reader->words, reference);
    const MgKindId kind = mg_int_map_get(&reader->kinds, mg_pair_key(type, word));
    return kind != MG_NONE ? kind : mg_builder_intern_kind(reader->builder, reference);
}

static MgKindId define_kind(PajeReader *reader, const MgPajeLine *line)
{
    const MgKindId kind = mg_builder_intern_kind(reader->builder, mg_paje_get(line, MG_PAJE_NAME));
    const MgColour colour = mg_paje_parse_colour(mg_paje_get(line, MG_PAJE_COLOUR));
    /* White is what SimGrid and StarPU write when they have no colour in mind. */
    if (colour != 0xFFFFFF)
        mg_builder_set_colour(reader->builder, kind, colour);
    return kind;
}

static void define_type(PajeReader *reader, const MgPajeLine *line)
{
    const TypeId type = add_type(reader, mg_paje_get(line, MG_PAJE_NAME));
    if (mg_paje_get(line, MG_PAJE_ALIAS).length > 0)
        bind(&get_meaning(reader, mg_paje_get(line, MG_PAJE_ALIAS))->type, type, true);
    if (line->layout->event == MG_PAJE_DEFINE_VARIABLE_TYPE)
        define_kind(reader, line);
    if (line->layout->event == MG_PAJE_DEFINE_LINK_TYPE) {
        TypeId *ends = reader->types.items[type].link_ends;
        ends[true] = get_meaning(reader, mg_paje_get(line, MG_PAJE_START_TYPE))->type.id;
        ends[false] = get_meaning(reader, mg_paje_get(line, MG_PAJE_END_TYPE))->type.id;
    }
    /* Every StarPU trace defines this type, and none says that it counts in milliseconds. */
    if (!reader->job->options->has_time_unit &&
        mg_span_is(mg_paje_get(line, MG_PAJE_NAME), "Memory Node"))
        mg_builder_suspect_milliseconds(reader->builder);
}

static void define_value(PajeReader *reader, const MgPajeLine *line)
{
    const TypeId type = find_type(reader, mg_paje_get(line, MG_PAJE_TYPE));
    const MgKindId kind = define_kind(reader, line);
    const MgSpan alias = mg_paje_get(line, MG_PAJE_ALIAS);
    if (alias.length > 0)
        mg_int_map_set(&reader->kinds, mg_pair_key(type, mg_strings_intern(&reader->words, alias)),
                       kind);
}

static void create_container(PajeReader *reader, const MgPajeLine *line, MgTime time)
{
    const MgSpan name = mg_paje_get(line, MG_PAJE_NAME);
    const MgSpan alias = mg_paje_get(line, MG_PAJE_ALIAS);
    const MgSpan reference = alias.length > 0 ? alias : name;
    const TypeId type = find_type(reader, mg_paje_get(line, MG_PAJE_TYPE));
    const MgResourceId parent = find_container(reader, mg_paje_get(line, MG_PAJE_CONTAINER));

    /* In an unsorted file, records may already have made the container up. */
    MgResourceId resource = get_meaning(reader, reference)->container.id;
    if (resource == MG_NONE || reader->containers.items[resource].type != MG_NONE)
        resource = add_container(reader, name);
    if (resource == MG_ROOT) /* past the limit */
        return;
    reader->containers.items[resource].type = type;
    mg_builder_rename_resource(reader->builder, resource, name,
                               mg_strings_get_span(&reader->words, reader->types.items[type].word));
    if (!mg_builder_move_resource(reader->builder, resource, parent))
        repair(reader, &circular_container);
    mg_builder_cover(reader->builder, time);
    bind(&get_meaning(reader, name)->container, resource, false);
    bind(&get_meaning(reader, reference)->container, resource, alias.length > 0);
}

static inline MgFieldsId take_extras(PajeReader *reader, const MgPajeLine *line)
{
    if (G_LIKELY(line->layout->extras.length == 0))
        return MG_NO_FIELDS;
    for (size_t i = 0; i < line->layout->extras.length; i++) {
        const MgPajeExtra *extra = &line->layout->extras.items[i];
        const MgSpan text = mg_paje_get_word(line, extra->position);
        const MgStringId name = mg_builder_intern(reader->builder, mg_span(extra->name));
        MgFieldValue value;
        /* A double is exact only up to 15 digits; longer numbers stay text. */
        if (extra->is_numeric && text.length <= 15 && mg_text_parse_double(text, &value.real)) {
            mg_builder_add_field(reader->builder, name, MG_FIELD_REAL, value);
        } else if (text.length > 0 && !(extra->is_numeric && mg_span_is(text, "NA"))) {
            value.text = mg_builder_intern(reader->builder, text);
            mg_builder_add_field(reader->builder, name, MG_FIELD_TEXT, value);
        }
    }
    return mg_builder_take_fields(reader->builder);
}

static inline MgLaneId find_state_lane(PajeReader *reader, const MgPajeLine *line, TypeId type)
{
    MgBuilder *builder = reader->builder;
    const MgResourceId resource = find_container(reader, mg_paje_get(line, MG_PAJE_CONTAINER));
    Container *container = &reader->containers.items[resource];
    if (container->last_state_type != type) {
        container->last_state_type = type;
        container->last_lane = mg_builder_get_lane(builder, MG_RECORD_STATE, resource,
                                                   reader->types.items[type].track);
    }
    return container->last_lane;
}

static MgLaneId find_lane(PajeReader *reader, const MgPajeLine *line, MgRecordType record,
                          TypeId type)
{
    const MgResourceId resource = find_container(reader, mg_paje_get(line, MG_PAJE_CONTAINER));
    return mg_builder_get_lane(reader->builder, record, resource, reader->types.items[type].track);
}

static inline void take_effect(MgBuilder *builder, const Effect *effect, MgTime time,
                               MgFieldsId fields)
{
    if (effect->event == MG_PAJE_PUSH_STATE)
        mg_builder_push_state(builder, effect->lane, time, effect->kind, fields);
    else if (effect->event == MG_PAJE_POP_STATE && fields == MG_NO_FIELDS)
        mg_builder_pop_state(builder, effect->lane, time);
    else if (effect->event == MG_PAJE_POP_STATE)
        mg_builder_end_state(builder, effect->lane, time, MG_NONE, fields);
    else if (effect->event == MG_PAJE_SET_STATE)
        mg_builder_set_state(builder, effect->lane, time, effect->kind, fields);
    else if (effect->event == MG_PAJE_NEW_EVENT)
        mg_builder_add_event(builder, effect->lane, time, effect->kind, fields);
    else
        mg_builder_reset_states(builder, effect->lane, time);
}

static inline void change_lane(PajeReader *reader, const MgPajeLine *line, Effect *effect)
{
    const MgPajeEvent event = line->layout->event;
    const TypeId type = find_type(reader, mg_paje_get(line, MG_PAJE_TYPE));
    const bool has_value = event != MG_PAJE_POP_STATE && event != MG_PAJE_RESET_STATE;
    effect->epoch = line->stands_for_phrase && line->layout->extras.length == 0 ? reader->epoch : 0;
    effect->event = event;
    effect->lane = event == MG_PAJE_NEW_EVENT ? find_lane(reader, line, MG_RECORD_EVENT, type)
                                              : find_state_lane(reader, line, type);
    effect->kind = has_value ? find_kind(reader, type, mg_paje_get(line, MG_PAJE_VALUE)) : 0;
    take_effect(reader->builder, effect, line->time,
                event != MG_PAJE_RESET_STATE ? take_extras(reader, line) : MG_NO_FIELDS);
    if (event == MG_PAJE_PUSH_STATE &&
        mg_simgrid_is_sendrecv(mg_builder_get_kind_name(reader->builder, effect->kind))) {
        const MgResourceId resource = find_container(reader, mg_paje_get(line, MG_PAJE_CONTAINER));
        reader->containers.items[resource].last_sendrecv =
            mg_builder_count_states(reader->builder, effect->lane);
        effect->epoch = 0;
    }
}

static void change_variable(PajeReader *reader, const MgPajeLine *line, MgTime time)
{
    double value = 0;
    if (!mg_text_parse_double(mg_paje_get(line, MG_PAJE_VALUE), &value)) {
        repair(reader, &mg_repair_bad_value);
        return;
    }
    const TypeId type = find_type(reader, mg_paje_get(line, MG_PAJE_TYPE));
    const MgLaneId lane = find_lane(reader, line, MG_RECORD_VARIABLE, type);
    if (line->layout->event == MG_PAJE_SET_VARIABLE)
        mg_builder_set_variable(reader->builder, lane, time, value);
    else
        mg_builder_add_to_variable(reader->builder, lane, time,
                                   line->layout->event == MG_PAJE_ADD_VARIABLE ? value : -value);
}

static void add_link_half(PajeReader *reader, const MgPajeLine *line, MgTime time)
{
    const bool is_start = line->layout->event == MG_PAJE_START_LINK;
    const TypeId type = find_type(reader, mg_paje_get(line, MG_PAJE_TYPE));
    const MgResourceId scope = find_container(reader, mg_paje_get(line, MG_PAJE_CONTAINER));
    MgLinkHalf half = {
        .is_start = is_start, .time = time, .track = reader->types.items[type].track};
    half.resource = find_container(
        reader, mg_paje_get(line, is_start ? MG_PAJE_START_CONTAINER : MG_PAJE_END_CONTAINER));
    half.kind = is_start ? find_kind(reader, type, mg_paje_get(line, MG_PAJE_VALUE)) : 0;
    half.fields = take_extras(reader, line);
    half.place = reader->place;

    const TypeId declared = reader->types.items[type].link_ends[is_start];
    const Container *container = &reader->containers.items[half.resource];
    if (declared != MG_NONE && container->type != MG_NONE && declared != container->type)
        half.repair = &link_type_mismatch;
    if (container->last_state_type != MG_NONE)
        half.hint = mg_builder_count_states(reader->builder, container->last_lane);
    const MgSpan key = mg_paje_get(line, MG_PAJE_KEY);
    const bool is_in_sendrecv = half.hint > 0 && half.hint == container->last_sendrecv;
    if (!reader->types.items[type].is_simgrid_link ||
        !mg_simgrid_links_take(&reader->messages, mg_pair_key(half.track, scope), key, &half,
                               is_in_sendrecv))
        mg_link_matcher_add(reader->links, mg_pair_key(half.track, scope), key, &half);
}

/* NULL if `path` is a file that has not been read before; else the repair that skips it. */
static const MgRepairSort *claim_file(PajeReader *reader, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return &missing_file;
    const uint64_t identity[] = {status.st_dev, status.st_ino};
    const uint32_t known = mg_strings_count(&reader->files_read);
    const MgSpan key = {(const char *)identity, sizeof identity};
    return mg_strings_intern(&reader->files_read, key) < known ? &repeated_file : NULL;
}

static bool include_file(PajeReader *reader, MgSpan filename, GError **error)
{
    g_autofree char *name = g_strndup(filename.data, filename.length);
    g_autofree char *folder =
        g_path_get_dirname(mg_input_get_path(mg_text_input_get_bytes(reader->input)));
    g_autofree char *path =
        g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folder, name, NULL);
    const MgRepairSort *obstacle =
        mg_reach_admit(&reader->job->reach, path) ? claim_file(reader, path) : &outside_file;
    if (obstacle != NULL) {
        repair(reader, obstacle);
        return true;
    }
    if (reader->include_depth > MAX_INCLUDE_DEPTH)
        return mg_text_input_fail(reader->input, reader->place.line, error,
                                  _("files include each other more than %d deep, which is Margay’s "
                                    "limit. Include them all from one file."),
                                  MAX_INCLUDE_DEPTH);
    g_autofree char *shown = mg_source_dup_name(reader->job->reach.fence != NULL ? name : path);
    g_autoptr(MgInput) bytes =
        mg_input_open(path, shown, reader->builder, reader->job->progress, error);
    g_autoptr(MgTextInput) input = bytes != NULL ? mg_text_input_new(bytes) : NULL;
    return input != NULL && read_file(reader, input, error);
}

static void apply_definition(PajeReader *reader, const MgPajeLine *line, GError **error)
{
    const MgPajeEvent event = line->layout->event;
    if (event == MG_PAJE_CREATE_CONTAINER)
        create_container(reader, line, line->time);
    else if (event == MG_PAJE_DEFINE_ENTITY_VALUE)
        define_value(reader, line);
    else if (event == MG_PAJE_TRACE_FILE)
        include_file(reader, mg_paje_get(line, MG_PAJE_FILENAME), error);
    else
        define_type(reader, line);
    reader->epoch++;
}

static inline bool keeps_extras(MgPajeEvent event)
{
    return event > MG_PAJE_SUB_VARIABLE || event == MG_PAJE_SET_STATE ||
           event == MG_PAJE_PUSH_STATE || event == MG_PAJE_POP_STATE || event == MG_PAJE_NEW_EVENT;
}

static inline void apply_line(PajeReader *reader, const MgPajeLine *line, Effect *effect,
                              GError **error)
{
    const MgPajeEvent event = line->layout->event;
    reader->place.line = line->number;
    if (line->layout->extras.length > 0 && event >= MG_PAJE_CREATE_CONTAINER &&
        !keeps_extras(event))
        repair(reader, &mg_repair_unread_fields);
    if (event <= MG_PAJE_CREATE_CONTAINER)
        apply_definition(reader, line, error);
    else if (event == MG_PAJE_DESTROY_CONTAINER)
        mg_builder_end_resource(
            reader->builder, find_container(reader, mg_paje_get(line, MG_PAJE_NAME)), line->time);
    else if (event <= MG_PAJE_NEW_EVENT)
        change_lane(reader, line, effect);
    else if (event <= MG_PAJE_SUB_VARIABLE)
        change_variable(reader, line, line->time);
    else
        add_link_half(reader, line, line->time);
}

static void apply_lines(PajeReader *reader, MgPajeLines *lines, GError **error)
{
    MG_VECTOR(Effect) effects = {0}; /* by phrase */
    for (const MgPajeBatch *batch;
         *error == NULL && (batch = mg_paje_lines_next(lines, error)) != NULL;) {
        mg_vector_cover(&effects, batch->phrases.length, (Effect){0});
        reader->epoch++;
        const MgPajeEntry *end = batch->entries.items + batch->entries.length;
        for (const MgPajeEntry *entry = batch->entries.items; entry < end && *error == NULL;
             entry++) {
            Effect *effect = &effects.items[entry->phrase];
            MgPajeLine line;
            if (effect->epoch == reader->epoch)
                take_effect(reader->builder, effect, entry->time, MG_NO_FIELDS);
            else if (mg_paje_lines_read(lines, entry, &line, error))
                apply_line(reader, &line, effect, error);
            else
                reader->epoch++;
        }
    }
    g_free(effects.items);
}

/* Each file has a header of its own; types and containers are shared. */
static bool read_file(PajeReader *reader, MgTextInput *input, GError **error)
{
    MgTextInput *outer_input = reader->input;
    const MgPlace outer_place = reader->place;
    char *label = g_strdup(outer_input != NULL ? mg_input_get_name(mg_text_input_get_bytes(input))
                                               : reader->job->label);
    g_ptr_array_add(reader->labels, label);
    reader->input = input;
    reader->place.file = label;
    reader->include_depth++;

    g_autoptr(MgPajeLines) lines = mg_paje_lines_new(input, reader->builder, reader->unit, label);
    GError *failure = NULL;
    apply_lines(reader, lines, &failure);

    reader->include_depth--;
    reader->input = outer_input;
    reader->place = outer_place;
    if (failure != NULL)
        g_propagate_error(error, failure);
    return failure == NULL;
}

static void reader_clear(PajeReader *reader)
{
    mg_strings_clear(&reader->words);
    g_free(reader->meanings.items);
    g_free(reader->types.items);
    g_free(reader->containers.items);
    mg_int_map_clear(&reader->kinds);
    mg_link_matcher_free(reader->links);
    mg_simgrid_links_clear(&reader->messages);
    mg_strings_clear(&reader->files_read);
    g_ptr_array_unref(reader->labels);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PajeReader, reader_clear)

static bool read_paje(const MgImportJob *job, MgInput *bytes, GError **error)
{
    g_autoptr(MgTextInput) input = mg_text_input_new(bytes);
    g_auto(PajeReader) reader = {
        .job = job,
        .builder = job->builder,
        .unit = job->options->has_time_unit ? job->options->time_unit : MG_UNIT_S,
        .links = mg_link_matcher_new(job->builder),
        .labels = g_ptr_array_new_with_free_func(g_free),
    };
    reader.messages.matcher = reader.links;
    /* The root container and its type are both called 0, or / by older writers. */
    const TypeId root_type = add_type(&reader, mg_span("0"));
    mg_vector_cover(&reader.containers, job->root, (Container){root_type, MG_NONE, MG_NONE});
    *get_meaning(&reader, mg_span("0")) = (WordMeaning){{root_type, true}, {job->root, true}};
    *get_meaning(&reader, mg_span("/")) = (WordMeaning){{root_type, false}, {job->root, false}};
    claim_file(&reader, mg_input_get_path(bytes));

    if (!read_file(&reader, input, error))
        return false;
    mg_simgrid_links_finish(&reader.messages, job->builder);
    mg_link_matcher_finish(reader.links);
    mg_builder_end_input(job->builder, 0);
    return true;
}

static bool recognise_paje(MgHead head)
{
    for (const char *at = head.text.data; at < head.text.data + head.text.length; at++) {
        const bool starts_line = at == head.text.data || g_ascii_isspace(at[-1]);
        if (*at == '%' && starts_line &&
            mg_span_starts_with(
                mg_span_trim(mg_span_between(at + 1, head.text.data + head.text.length)),
                "EventDef"))
            return true;
    }
    return false;
}

const MgReader mg_paje_reader = {"paje", recognise_paje, read_paje};
