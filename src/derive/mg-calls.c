#include "derive/mg-calls.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "derive/mg-symbols.h"

static const MgRepairSort missing_binary = {
    "missing-binary", N_("A traced binary was not found, so its functions are named by address. "
                         "Put it beside the trace, or give its folder with --symbols.")};
static const MgRepairSort wrong_binary = {
    "wrong-build-id", N_("A binary is not the build that was traced, so it was not used and its "
                         "functions are named by address. Give the right one with --symbols.")};
static const MgRepairSort unmapped_address = {
    "unmapped-address", N_("A function lies in no binary that the trace lists, so it is named by "
                           "address. Record lttng_ust_statedump:* and the vpid context too.")};

/* A file, as one or more processes mapped it. */
typedef struct {
    MgBinary *binary;   /* NULL if it was not found */
    MgIntMap functions; /* kinds by offset */
} Image;

typedef struct {
    MgTime time;
    uint64_t base;
    uint64_t size;
    MgStringId path;
    MgStringId build_id; /* as the event's field has it, or MG_NONE */
    uint32_t image;      /* MG_NONE until needed */
    uint32_t earlier;    /* the process's previous mapping, or MG_NONE */
} Mapping;

typedef struct {
    MgTime time;
    uint64_t address;
    MgResourceId thread;
    uint32_t pid : 31;
    uint32_t is_entry : 1;
} Step;

struct MgCalls {
    MgBuilder *builder;
    GStrv folders;
    MG_VECTOR(Step) steps;
    MG_VECTOR(Mapping) mappings;
    MgIntMap last_mapping; /* by pid */
    MG_VECTOR(Image) images;
    MgIntMap image_by_file;
    MgIntMap unmapped; /* kinds by address */
};

MgCalls *mg_calls_new(MgBuilder *builder, const char *const *folders)
{
    MgCalls *calls = g_new(MgCalls, 1);
    *calls = (MgCalls){builder, g_strdupv((char **)folders)};
    return calls;
}

void mg_calls_free(MgCalls *calls)
{
    for (size_t i = 0; i < calls->images.length; i++) {
        g_clear_pointer(&calls->images.items[i].binary, mg_binary_free);
        mg_int_map_clear(&calls->images.items[i].functions);
    }
    g_free(calls->images.items);
    g_free(calls->mappings.items);
    g_free(calls->steps.items);
    mg_int_map_clear(&calls->last_mapping);
    mg_int_map_clear(&calls->image_by_file);
    mg_int_map_clear(&calls->unmapped);
    g_strfreev(calls->folders);
    g_free(calls);
}

bool mg_calls_is_step(MgSpan event_name, bool *is_entry)
{
    *is_entry = mg_span_ends_with(event_name, ":func_entry");
    return mg_span_starts_with(event_name, "lttng_ust_cyg_profile") &&
           (*is_entry || mg_span_ends_with(event_name, ":func_exit"));
}

static uint32_t get_pid(const MgTaskEvent *event)
{
    return (uint32_t)CLAMP(event->pid, 0, INT32_MAX);
}

void mg_calls_add_step(MgCalls *calls, MgResourceId thread, const MgTaskEvent *event, bool is_entry,
                       uint64_t address)
{
    mg_vector_push(&calls->steps, (Step){event->time, address, thread, get_pid(event), is_entry});
}

bool mg_calls_is_mapping(MgSpan name)
{
    return (mg_span_take(&name, "lttng_ust_statedump:") || mg_span_take(&name, "lttng_ust_lib:") ||
            mg_span_take(&name, "lttng_ust_dl:")) &&
           (mg_span_is(name, "bin_info") || mg_span_is(name, "load") ||
            mg_span_is(name, "dlopen") || mg_span_is(name, "dlmopen") ||
            mg_span_is(name, "build_id"));
}

void mg_calls_add_mapping(MgCalls *calls, const MgTaskEvent *event)
{
    MgBuilder *builder = calls->builder;
    int64_t base = 0;
    int64_t size = 0;
    Mapping mapping = {event->time, .build_id = MG_NONE, .image = MG_NONE,
                       .earlier = mg_int_map_get(&calls->last_mapping, get_pid(event))};
    mg_builder_find_integer(builder, event->fields, mg_builder_intern(builder, mg_span("baddr")),
                            &base);
    mg_builder_find_integer(builder, event->fields, mg_builder_intern(builder, mg_span("memsz")),
                            &size);
    mapping.base = (uint64_t)base;
    mapping.size = (uint64_t)size;
    if (mg_builder_find_text(builder, event->fields, mg_builder_intern(builder, mg_span("path")),
                             &mapping.path)) {
        mg_int_map_set(&calls->last_mapping, get_pid(event), (uint32_t)calls->mappings.length);
        mg_vector_push(&calls->mappings, mapping);
        return;
    }
    uint32_t at = mapping.earlier;
    while (at != MG_NONE && calls->mappings.items[at].base != mapping.base)
        at = calls->mappings.items[at].earlier;
    if (at != MG_NONE)
        mg_builder_find_text(builder, event->fields,
                             mg_builder_intern(builder, mg_span("build_id")),
                             &calls->mappings.items[at].build_id);
}

/* The latest mapping of the address up to the step, or else the first after it. */
static Mapping *find_mapping(const MgCalls *calls, const Step *step)
{
    Mapping *found = NULL;
    for (uint32_t at = mg_int_map_get(&calls->last_mapping, step->pid); at != MG_NONE;
         at = calls->mappings.items[at].earlier) {
        Mapping *mapping = &calls->mappings.items[at];
        if (step->address - mapping->base >= mapping->size)
            continue;
        found = mapping;
        if (mapping->time <= step->time)
            break;
    }
    return found;
}

/* From an array as fields show it: "[0x65, 0x35]". */
static GString *parse_bytes(MgSpan text)
{
    GString *bytes = g_string_new(NULL);
    mg_span_take(&text, "[");
    text.length -= mg_span_ends_with(text, "]");
    while (text.length > 0) {
        MgSpan item = mg_span_trim(mg_span_cut(&text, ','));
        int64_t decimal = 0;
        uint64_t value = 0;
        if (mg_span_take(&item, "0x") ? mg_text_parse_hex(item, &value)
                                      : mg_text_parse_integer(item, &decimal))
            g_string_append_c(bytes, (char)(value | (uint64_t)decimal));
    }
    return bytes;
}

static Image *get_image(MgCalls *calls, Mapping *mapping)
{
    const uint64_t key = mg_pair_key(mapping->path, mapping->build_id);
    if (mapping->image == MG_NONE)
        mapping->image = mg_int_map_get(&calls->image_by_file, key);
    if (mapping->image == MG_NONE) {
        const char *path = mg_builder_get_string(calls->builder, mapping->path);
        g_autoptr(GString) id =
            mapping->build_id != MG_NONE
                ? parse_bytes(mg_span(mg_builder_get_string(calls->builder, mapping->build_id)))
                : g_string_new(NULL);
        bool found_other = false;
        MgBinary *binary = mg_binary_find(path, (MgSpan){id->str, id->len},
                                          (const char *const *)calls->folders, &found_other);
        if (binary == NULL)
            mg_builder_repair(calls->builder, found_other ? &wrong_binary : &missing_binary, 1,
                              (MgPlace){path, 0});
        mapping->image = (uint32_t)calls->images.length;
        mg_int_map_set(&calls->image_by_file, key, mapping->image);
        mg_vector_push(&calls->images, (Image){binary});
    }
    return &calls->images.items[mapping->image];
}

static MgKindId name_function(MgCalls *calls, const Step *step)
{
    Mapping *mapping = find_mapping(calls, step);
    Image *image = mapping != NULL ? get_image(calls, mapping) : NULL;
    MgIntMap *known = image != NULL ? &image->functions : &calls->unmapped;
    const uint64_t offset = step->address - (mapping != NULL ? mapping->base : 0);
    if (mg_int_map_get(known, offset) != MG_NONE)
        return mg_int_map_get(known, offset);

    g_autofree char *name = image != NULL && image->binary != NULL
                                ? mg_binary_dup_function(image->binary, offset)
                                : NULL;
    if (name == NULL) {
        g_autofree char *file =
            mapping != NULL
                ? g_path_get_basename(mg_builder_get_string(calls->builder, mapping->path))
                : NULL;
        name = g_strdup_printf("%s%s0x%" G_GINT64_MODIFIER "x", file != NULL ? file : "",
                               file != NULL ? "+" : "", offset);
    }
    mg_builder_repair(calls->builder, &unmapped_address, mapping == NULL, MG_NOWHERE);
    const MgKindId kind = mg_builder_intern_kind(calls->builder, mg_span(name));
    mg_int_map_set(known, offset, kind);
    return kind;
}

void mg_calls_finish(MgCalls *calls)
{
    MgBuilder *builder = calls->builder;
    const MgStringId track = mg_builder_intern(builder, mg_span("Functions"));
    for (size_t i = 0; i < calls->steps.length; i++) {
        const Step *step = &calls->steps.items[i];
        const MgLaneId lane = mg_builder_get_lane(builder, MG_RECORD_STATE, step->thread, track);
        if (step->is_entry)
            mg_builder_push_state(builder, lane, step->time, name_function(calls, step),
                                  MG_NO_FIELDS);
        else if (step->address != 0) /* a longjmp or an exception leaves several at once */
            mg_builder_unwind_state(builder, lane, step->time, name_function(calls, step));
        else
            mg_builder_pop_state(builder, lane, step->time);
    }
}
