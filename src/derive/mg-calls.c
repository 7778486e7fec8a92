#include "derive/mg-calls.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "derive/mg-estimates.h"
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

const MgRepairSort mg_repair_missing_program = {
    "missing-program", N_("No binary has the name of a process with user stacks, so no calls were "
                          "estimated. Give the program’s folder with --symbols.")};
const MgRepairSort mg_repair_movable_program = {
    "position-independent",
    N_("A binary is position-independent and the trace does not say where it lay, so its calls "
       "were not estimated. Record lttng_ust_statedump:* in the same session.")};

#define NAMELESS (MG_NONE - 1)

/* A file, as one or more processes mapped it. */
typedef struct {
    MgBinary *binary;          /* NULL if it was not found */
    const MgRepairSort *fault; /* why not, until that has been counted */
    MgIntMap functions;        /* kinds by offset */
    MgIntMap frames;           /* the same for stacks, or NAMELESS */
} LoadedBinary;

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
} CallStep;

typedef struct {
    CallStep step; /* without an address */
    MgStringId command;
    MgStringId addresses;
} Stack;

struct MgCalls {
    MgBuilder *builder;
    GStrv folders;
    MG_VECTOR(CallStep) steps;
    MG_VECTOR(Stack) stacks;
    MgIntMap image_by_command;
    bool has_program;      /* of any of them */
    MgIntMap image_by_pid; /* for threads with names of their own */
    MG_VECTOR(Mapping) mappings;
    MgIntMap last_mapping; /* by pid */
    MG_VECTOR(LoadedBinary) images;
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
        mg_int_map_clear(&calls->images.items[i].frames);
    }
    g_free(calls->images.items);
    g_free(calls->mappings.items);
    g_free(calls->steps.items);
    g_free(calls->stacks.items);
    mg_int_map_clear(&calls->image_by_command);
    mg_int_map_clear(&calls->image_by_pid);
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
    mg_vector_push(&calls->steps,
                   (CallStep){event->time, address, thread, get_pid(event), is_entry});
}

void mg_calls_add_stack(MgCalls *calls, MgResourceId thread, const MgTaskEvent *event,
                        MgStringId addresses)
{
    mg_vector_push(&calls->stacks,
                   (Stack){{event->time, 0, thread, get_pid(event)}, event->command, addresses});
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
static Mapping *find_mapping(const MgCalls *calls, const CallStep *step)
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

/* Stacks pass through system libraries, which are seldom at hand and are not missed. */
static LoadedBinary *get_image(MgCalls *calls, Mapping *mapping, bool is_for_stack)
{
    const char *path = mg_builder_get_string(calls->builder, mapping->path);
    const uint64_t key = mg_pair_key(mapping->path, mapping->build_id);
    if (mapping->image == MG_NONE)
        mapping->image = mg_int_map_get(&calls->image_by_file, key);
    if (mapping->image == MG_NONE) {
        g_autoptr(GString) id =
            mapping->build_id != MG_NONE
                ? parse_bytes(mg_span(mg_builder_get_string(calls->builder, mapping->build_id)))
                : g_string_new(NULL);
        bool found_other = false;
        mg_builder_note_binaries(calls->builder);
        MgBinary *binary = mg_binary_find(path, (MgSpan){id->str, id->len},
                                          (const char *const *)calls->folders, &found_other);

        mapping->image = (uint32_t)calls->images.length;
        mg_int_map_set(&calls->image_by_file, key, mapping->image);
        mg_vector_push(&calls->images, (LoadedBinary){binary, binary != NULL ? NULL
                                                              : found_other  ? &wrong_binary
                                                                             : &missing_binary});
    }
    LoadedBinary *image = &calls->images.items[mapping->image];
    if (image->fault != NULL && !(is_for_stack && strstr(path, ".so") != NULL))
        mg_builder_repair(calls->builder, g_steal_pointer(&image->fault), 1, (MgPlace){path, 0});
    return image;
}

static MgKindId name_function(MgCalls *calls, const CallStep *step)
{
    Mapping *mapping = find_mapping(calls, step);
    LoadedBinary *image = mapping != NULL ? get_image(calls, mapping, false) : NULL;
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

/* Without mappings, only a binary with fixed addresses can name them. */
static LoadedBinary *find_program(MgCalls *calls, const Stack *stack)
{
    uint32_t index = stack->command != MG_NONE
                         ? mg_int_map_get(&calls->image_by_command, stack->command)
                         : MG_NONE;
    const uint32_t of_process = mg_int_map_get(&calls->image_by_pid, stack->step.pid);
    if (index == MG_NONE && stack->command != MG_NONE) {
        g_autofree char *name = g_strdup(mg_builder_get_string(calls->builder, stack->command));
        g_autofree char *path = g_strconcat("/", name, NULL);
        mg_builder_note_binaries(calls->builder);
        MgBinary *binary =
            mg_binary_find(path, mg_span(""), (const char *const *)calls->folders, &(bool){false});
        const bool is_movable = binary != NULL && mg_binary_get_fixed_base(binary) == 0;
        calls->has_program |= binary != NULL;
        if (is_movable) {
            mg_builder_repair(calls->builder, &mg_repair_movable_program, 1, (MgPlace){name, 0});
            g_clear_pointer(&binary, mg_binary_free);
        }
        index = (uint32_t)calls->images.length;
        mg_int_map_set(&calls->image_by_command, stack->command, index);
        mg_vector_push(&calls->images, (LoadedBinary){binary});
    }
    if (index >= calls->images.length || calls->images.items[index].binary == NULL)
        return of_process < calls->images.length ? &calls->images.items[of_process] : NULL;
    mg_int_map_set(&calls->image_by_pid, stack->step.pid, index);
    return &calls->images.items[index];
}

/* MG_NONE for a frame that nothing names, which may be garbage. */
static MgKindId name_frame(MgCalls *calls, const Stack *stack, uint64_t address)
{
    CallStep step = stack->step;
    step.address = address;
    Mapping *mapping = find_mapping(calls, &step);
    const bool has_mappings = mg_int_map_get(&calls->last_mapping, step.pid) != MG_NONE;
    LoadedBinary *image = mapping != NULL ? get_image(calls, mapping, true)
                          : has_mappings  ? NULL
                                          : find_program(calls, stack);
    if (image == NULL || image->binary == NULL)
        return MG_NONE;
    const uint64_t offset =
        address - (mapping != NULL ? mapping->base : mg_binary_get_fixed_base(image->binary));
    if (mg_int_map_get(&image->frames, offset) == MG_NONE) {
        g_autofree char *name = mg_binary_dup_function(image->binary, offset);
        mg_int_map_set(&image->frames, offset,
                       name != NULL ? mg_builder_intern_kind(calls->builder, mg_span(name))
                                    : NAMELESS);
    }
    return mg_int_map_get(&image->frames, offset) != NAMELESS
               ? mg_int_map_get(&image->frames, offset)
               : MG_NONE;
}

static void estimate_calls(MgCalls *calls)
{
    g_autoptr(MgEstimates) estimates = mg_estimates_new(calls->builder);
    MG_VECTOR(MgKindId) functions = {0};
    for (size_t i = 0; i < calls->stacks.length; i++) {
        const Stack *stack = &calls->stacks.items[i];
        g_autofree char *copy = g_strdup(mg_builder_get_string(calls->builder, stack->addresses));
        functions.length = 0;
        size_t n_frames = 0;
        for (const char *next = copy; (next = strstr(next, "0x")) != NULL; next += 2) {
            /* A return address may be the first of the next function. */
            const MgKindId function =
                name_frame(calls, stack, g_ascii_strtoull(next, NULL, 16) - (n_frames++ > 0));
            if (function != MG_NONE)
                mg_vector_push(&functions, function);
        }
        /* A lone frame is where the unwinder gave up. */
        mg_estimates_add(estimates, stack->step.thread, stack->step.time, functions.items,
                         n_frames > 1 ? functions.length : 0);
    }
    g_free(functions.items);
    /* A kernel trace has the stacks of every process, and few of those are of interest. */
    mg_builder_repair(
        calls->builder, &mg_repair_missing_program,
        calls->stacks.length > 0 && !calls->has_program && calls->mappings.length == 0, MG_NOWHERE);
}

void mg_calls_finish(MgCalls *calls)
{
    estimate_calls(calls);
    MgBuilder *builder = calls->builder;
    const MgStringId track = mg_builder_intern(builder, mg_span(MG_FUNCTION_TRACK));
    for (size_t i = 0; i < calls->steps.length; i++) {
        const CallStep *step = &calls->steps.items[i];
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
