#include "phases/mg-signatures.h"

#include "aggregate/mg-sources.h"
#include "base/mg-i18n.h"
#include "derive/mg-calls.h"
#include "derive/mg-system-calls.h"

#define USUAL_LENGTH ((MgTime)100 * 1000 * 1000)
/* The usual length is kept if it gives a number of windows between these. */
#define FEW_WINDOWS 100
#define MANY_WINDOWS 20000

/* What a record of one kind adds to; each may be 0. */
typedef struct {
    GQuark counted;
    GQuark innermost; /* its time, less that of the states inside it */
    GQuark spanned;   /* its time, up to one window's length, so that idle waits fade */
    bool is_detail;
} SignatureKind;

typedef struct {
    const MgTrace *trace;
    const MgWindowing *windowing;
    const MgPatterns *details;
    MgProgress *progress;
    SignatureKind *meanings; /* by kind */
    MgWindowSums sums;
} WindowCutter;

static bool has_calls(const MgTrace *trace)
{
    return mg_trace_find_call_source(trace) >= MG_CALLS_FROM_STRACE || mg_kernel_was_traced(trace);
}

static bool has_telling_events(const MgTrace *trace, const MgPatterns *details)
{
    const MgRecords *events = &trace->records[MG_RECORD_EVENT];
    g_autofree bool *is_silent = g_new0(bool, mg_strings_count(&trace->kinds) + 1);
    for (MgRow row = 0; row < events->n_rows; row++) {
        const MgKindId kind = events->kind[row];
        if (!is_silent[kind] &&
            mg_windowing_name_event(details, mg_strings_get(&trace->kinds, kind)) != 0)
            return true;
        is_silent[kind] = true;
    }
    return false;
}

/* A CTF trace's events come before its states, because a live session has only those. */
static bool settle_basis(const MgTrace *trace, const MgPatterns *details, MgBasis *basis,
                         GError **error)
{
    const bool has[MG_N_BASES] = {false, has_calls(trace),
                                  trace->records[MG_RECORD_STATE].n_rows > 0,
                                  has_telling_events(trace, details)};
    if (*basis != MG_BASIS_DEFAULT)
        return has[*basis] || mg_fail(error, MG_ERROR_INPUT,
                                      _("%s has no %s to make signatures of. Choose another "
                                        "--signature, or a model made from a trace like this."),
                                      trace->name, mg_basis_names[*basis]);
    const bool prefers_events = has[MG_BASIS_EVENTS] && strcmp(trace->format, "ctf") == 0;
    *basis = has[MG_BASIS_CALLS]                       ? MG_BASIS_CALLS
             : has[MG_BASIS_STATES] && !prefers_events ? MG_BASIS_STATES
                                                       : MG_BASIS_EVENTS;
    return has[*basis] ||
           mg_fail(error, MG_ERROR_INPUT,
                   _("%s has no calls, states or events to find phases in. Record some."),
                   trace->name);
}

/* The usual length, or the nearest in the series 1, 2, 5, 10 that gives a useful number. */
static MgTime choose_length(MgTime duration)
{
    static const MgTime mantissas[] = {1, 2, 5};
    MgTime chosen = 1;
    for (MgTime power = 1; power <= duration / 100; power *= 10) {
        for (size_t i = 0; i < G_N_ELEMENTS(mantissas); i++) {
            const MgTime length = mantissas[i] * power;
            if (duration / length >= FEW_WINDOWS &&
                (length <= USUAL_LENGTH || duration / chosen > MANY_WINDOWS))
                chosen = length;
        }
    }
    return chosen;
}

static SignatureKind read_kernel_state(const char *name, bool knows_cpu)
{
    const GQuark cpu = knows_cpu ? g_quark_from_static_string(MG_ON_CPU) : 0;
    if (strcmp(name, MG_KIND_BLOCKED) == 0)
        return (SignatureKind){0};
    if (strcmp(name, MG_KIND_RUNNABLE) == 0)
        return (SignatureKind){.innermost =
                                   knows_cpu ? g_quark_from_static_string(MG_WAITING_FOR_CPU) : 0};
    if (strcmp(name, MG_KIND_RUNNING) == 0 || mg_kernel_is_off_cpu(name))
        return (SignatureKind){.innermost = cpu};
    return (SignatureKind){g_quark_from_string(name), cpu, mg_windowing_classify_call(name)};
}

static SignatureKind *dup_meanings(const MgTrace *trace, MgBasis basis, const MgPatterns *details)
{
    const bool knows_cpu = mg_kernel_saw_switches(trace);
    SignatureKind *meanings = g_new0(SignatureKind, mg_strings_count(&trace->kinds) + 1);
    for (MgKindId kind = 0; kind < mg_strings_count(&trace->kinds); kind++) {
        const char *name = mg_strings_get(&trace->kinds, kind);
        const GQuark own = mg_windowing_name_event(details, name);
        SignatureKind *meaning = &meanings[kind];
        *meaning = basis == MG_BASIS_CALLS    ? read_kernel_state(name, knows_cpu)
                   : basis == MG_BASIS_STATES ? (SignatureKind){own, own}
                                              : (SignatureKind){own, .spanned = own};
        g_autofree char *entry = g_strconcat("syscall_entry_", name, NULL);
        meaning->is_detail = mg_windowing_is_detail(details, name) ||
                             (basis == MG_BASIS_CALLS && mg_patterns_match(details, entry));
        if (meaning->is_detail)
            meaning->counted = meaning->spanned = 0;
    }
    return meanings;
}

static void add_states(WindowCutter *cutter, const MgLane *lane)
{
    const MgRecords *states = &cutter->trace->records[MG_RECORD_STATE];
    MG_VECTOR(MgRow) open = {0};
    MgTime done = 0; /* the innermost states are added up to here */
    for (MgRow row = lane->first_row; row <= lane->end_row; row++) {
        const bool is_past = row == lane->end_row;
        const MgTime start = is_past ? MG_TIME_MAX : states->start[row];
        for (; open.length > 0; open.length--) {
            const MgRow outer = mg_vector_last(&open);
            const MgTime until = MIN(states->end[outer], start);
            mg_window_sums_add_time(&cutter->sums, done, until,
                                    cutter->meanings[states->kind[outer]].innermost);
            done = MAX(done, until);
            if (!is_past && states->depth[outer] < states->depth[row])
                break;
        }
        if (is_past)
            break;
        const SignatureKind *meaning = &cutter->meanings[states->kind[row]];
        mg_window_sums_count(&cutter->sums, start, meaning->counted);
        mg_window_sums_add_time(&cutter->sums, start,
                                MIN(states->end[row], start + cutter->sums.length),
                                meaning->spanned);
        mg_vector_push(&open, row);
        done = start;
    }
    g_free(open.items);
}

/* An event's time runs until the next one in its thread. */
static void add_events(WindowCutter *cutter, const MgLane *lane)
{
    const MgRecords *events = &cutter->trace->records[MG_RECORD_EVENT];
    MgTime next = INT64_MAX;
    for (MgRow row = lane->end_row; row-- > lane->first_row;) {
        const SignatureKind *meaning = &cutter->meanings[events->kind[row]];
        const MgTime time = events->start[row];
        if (meaning->counted == 0)
            continue;
        mg_window_sums_count(&cutter->sums, time, meaning->counted);
        mg_window_sums_add_time(&cutter->sums, time, MIN(next, time + cutter->sums.length),
                                meaning->spanned);
        next = time;
    }
}

/* False if the resources that are chosen have nothing. */
static bool add_signatures(WindowCutter *cutter)
{
    const MgTrace *trace = cutter->trace;
    const MgWindowing *windowing = cutter->windowing;
    const bool is_of_events = windowing->basis == MG_BASIS_EVENTS;
    const bool is_kernel = windowing->basis == MG_BASIS_CALLS && mg_kernel_was_traced(trace);
    const MgModelOptions options = {.track = is_kernel                            ? MG_KERNEL_TRACK
                                             : windowing->basis == MG_BASIS_CALLS ? MG_STRACE_TRACK
                                                                                  : NULL,
                                    .resources = (const char *const *)windowing->resources,
                                    .hidden_resources =
                                        (const char *const *)windowing->hidden_resources};
    g_auto(MgSources) sources = {0};
    mg_sources_init(&sources, trace, is_of_events ? MG_MEASURE_EVENTS : MG_MEASURE_STATE, &options);
    const MgRecords *records = &trace->records[is_of_events ? MG_RECORD_EVENT : MG_RECORD_STATE];
    const size_t count = sources.starts[trace->n_resources];
    for (size_t i = 0; i < count && !mg_progress_is_cancelled(cutter->progress); i++) {
        (is_of_events ? add_events : add_states)(cutter, &records->lanes[sources.items[i]]);
        mg_progress_set(cutter->progress, (double)i / (double)count);
    }
    return count > 0;
}

/* All that the tracer wrote, of any resource. A kernel's states only repeat its events. */
static void count_records(WindowCutter *cutter, MgRecordType type)
{
    const MgTrace *trace = cutter->trace;
    const MgRecords *records = &trace->records[type];
    const bool is_kernel = mg_kernel_was_traced(trace);
    const bool is_all_detail = mg_patterns_is_empty(cutter->details);
    for (const MgLane *lane = records->lanes; lane < records->lanes + records->n_lanes; lane++) {
        const bool has_functions = lane->track == mg_trace_find_string(trace, MG_FUNCTION_TRACK);
        const bool is_detail =
            is_all_detail ||
            (has_functions && mg_patterns_match(cutter->details, MG_FUNCTION_ENTRY));
        if (type == MG_RECORD_STATE && is_kernel && !has_functions)
            continue;
        for (MgRow row = lane->first_row; row < lane->end_row; row++)
            mg_window_sums_add_event(&cutter->sums, records->start[row],
                                     is_detail || cutter->meanings[records->kind[row]].is_detail);
    }
}

static bool check_count(const MgTrace *trace, MgTime duration, MgTime length, size_t least,
                        GError **error)
{
    g_autofree char *range = mg_time_format(duration);
    g_autofree char *window = mg_time_format(length);
    if (duration / length > MG_MAX_WINDOWS)
        return mg_fail(error, MG_ERROR_LIMIT,
                       _("%s: %s holds more than %d windows of %s. Choose a longer window or a "
                         "shorter range."),
                       trace->name, range, MG_MAX_WINDOWS, window);
    return (size_t)(duration / length) >= least ||
           mg_fail(error, MG_ERROR_INPUT,
                   _("%s: %s holds too few windows of %s; this takes %zu. Choose a shorter window "
                     "or a longer range."),
                   trace->name, range, window, least);
}

MgTimeWindows *mg_trace_cut_windows(const MgTrace *trace, MgTime from, MgTime to, size_t least,
                                    MgWindowing *windowing, MgProgress *progress, GError **error)
{
    if (mg_trace_is_table(trace)) {
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                    _("%s has no clock, so it has no phases. Open a trace with times."),
                    trace->name);
        return NULL;
    }
    const MgTime duration = MAX(mg_scope_get_end(&(MgScope){from, to}, trace) - from, 0);
    g_autoptr(MgPatterns) details = mg_patterns_new((const char *const *)windowing->details);
    windowing->length = windowing->length > 0 ? windowing->length : choose_length(duration);
    if (!settle_basis(trace, details, &windowing->basis, error) ||
        !check_count(trace, duration, windowing->length, least, error))
        return NULL;

    mg_progress_begin(progress, _("Cutting the trace into windows"));
    g_autofree SignatureKind *meanings = dup_meanings(trace, windowing->basis, details);
    WindowCutter cutter = {
        trace,    windowing,
        details,  progress,
        meanings, mg_window_sums_new(from, windowing->length, duration / windowing->length)};
    const bool has_any = add_signatures(&cutter);
    count_records(&cutter, MG_RECORD_EVENT);
    count_records(&cutter, MG_RECORD_STATE);
    g_autoptr(MgTimeWindows) windows = mg_time_windows_new();
    for (size_t i = 0; i < cutter.sums.count; i++)
        g_ptr_array_add(windows, mg_window_sums_close(&cutter.sums, i));
    mg_window_sums_clear(&cutter.sums);
    if (!has_any)
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                    _("%s has no %s in the resources that are chosen. Choose others."), trace->name,
                    mg_basis_names[windowing->basis]);
    return has_any && mg_progress_check(progress, error) ? g_steal_pointer(&windows) : NULL;
}
