#include "phases/mg-follower.h"

#include "base/mg-strings.h"
#include "base/mg-text.h"
#include "derive/mg-kernel.h"
#include "derive/mg-vocabulary.h"

/* Of prev_state: none of these bits means that the thread was preempted. */
#define SLEEP_BITS 0xFF
/* After a longer silence, windows go on from the next event. */
#define MAX_EMPTY_WINDOWS 10000

typedef struct {
    MgKernelEvent sort;
    GQuark counted;
    GQuark spanned;
    bool is_numbered; /* the entry of a call that the tracer has no name for */
} FollowedKind;

/* Time that is still running up. It has no name while there is none. */
typedef struct {
    GQuark name;
    MgTime start;
    MgTime limit;
} Spell;

typedef struct {
    bool is_chosen;
    char command[sizeof((MgCtfHeader){0}.command)]; /* as its own events last gave it */
    Spell call;                                     /* or the time since its last event */
    Spell cpu;                                      /* on one, or waiting for one */
} FollowedThread;

struct MgFollower {
    const MgWindowing *windowing;
    MgPatterns *details;
    MgPatterns *wanted;
    MgPatterns *hidden;
    MgWindowFunc func;
    void *data;
    MgStrings names;
    MG_VECTOR(FollowedKind) meanings; /* by name */
    GHashTable *threads;              /* by id; for events of no thread, by -1 - CPU */
    MG_VECTOR(int64_t) current;       /* by CPU: a thread's id, or -1 */
    bool knows_cpu;
    MgTime origin;
    MgTime now;
    MgWindowSums sums; /* of the open window; empty before the first event */
};

MgFollower *mg_follower_new(const MgWindowing *windowing, MgWindowFunc func, void *data)
{
    MgFollower *follower = g_new(MgFollower, 1);
    *follower = (MgFollower){windowing,
                             mg_patterns_new((const char *const *)windowing->details),
                             mg_patterns_new((const char *const *)windowing->resources),
                             mg_patterns_new((const char *const *)windowing->hidden_resources),
                             func,
                             data,
                             .threads = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return follower;
}

void mg_follower_free(MgFollower *follower)
{
    mg_patterns_free(follower->details);
    mg_patterns_free(follower->wanted);
    mg_patterns_free(follower->hidden);
    mg_strings_clear(&follower->names);
    g_free(follower->meanings.items);
    g_hash_table_unref(follower->threads);
    g_free(follower->current.items);
    mg_window_sums_clear(&follower->sums);
    g_free(follower);
}

MgTime mg_follower_get_origin(const MgFollower *follower)
{
    return follower->origin;
}

static FollowedKind make_call(const MgFollower *follower, const char *call)
{
    return mg_patterns_match(follower->details, call)
               ? (FollowedKind){MG_KERNEL_CALL_ENTRY}
               : (FollowedKind){MG_KERNEL_CALL_ENTRY, g_quark_from_string(call),
                                mg_windowing_classify_call(call)};
}

static void add_name(MgFollower *follower, const char *name)
{
    MgSpan call = {0};
    FollowedKind meaning = {0};
    if (follower->windowing->basis == MG_BASIS_EVENTS)
        meaning.counted = meaning.spanned = mg_windowing_name_event(follower->details, name);
    else
        meaning.sort = mg_kernel_classify(mg_span(name), &call);
    if (meaning.sort == MG_KERNEL_CALL_ENTRY)
        meaning = call.length > 0 ? make_call(follower, call.data)
                                  : (FollowedKind){meaning.sort, .is_numbered = true};
    if (mg_windowing_is_detail(follower->details, name))
        meaning = (FollowedKind){MG_KERNEL_OTHER};
    if (mg_strings_intern(&follower->names, mg_span(name)) == follower->meanings.length)
        mg_vector_push(&follower->meanings, meaning);
}

static bool names_command(const MgPatterns *patterns, MgSpan command, int64_t id)
{
    g_autofree char *name =
        g_strdup_printf("%.*s (%" G_GINT64_FORMAT ")", (int)command.length, command.data, id);
    g_autofree char *path = g_strdup_printf("/%s/%s", g_get_host_name(), name);
    return mg_patterns_match(patterns, name) || mg_patterns_match(patterns, path);
}

/* The session is on this machine, so /proc has the names that a recorded trace would give. */
static bool names_task(const MgPatterns *patterns, int64_t id)
{
    g_autofree char *path = g_strdup_printf("/proc/%" G_GINT64_FORMAT "/status", id);
    g_autofree char *status = NULL;
    if (!g_file_get_contents(path, &status, NULL, NULL))
        return false;
    const char *group = strstr(status, "\nTgid:\t");
    const int64_t pid = group != NULL ? g_ascii_strtoll(group + strlen("\nTgid:\t"), NULL, 10) : id;
    const char *command = status + strcspn(status, "\t") + 1;
    return names_command(patterns, (MgSpan){command, strcspn(command, "\n")}, id) ||
           (pid != id && names_task(patterns, pid));
}

/* By the name in its events too, since a short-lived thread is gone before they arrive. */
static bool names_thread(const MgPatterns *patterns, const FollowedThread *thread, int64_t id)
{
    return !mg_patterns_is_empty(patterns) &&
           ((*thread->command != '\0' && names_command(patterns, mg_span(thread->command), id)) ||
            names_task(patterns, id));
}

static void choose(const MgFollower *follower, FollowedThread *thread, int64_t id)
{
    thread->is_chosen =
        (mg_patterns_is_empty(follower->wanted) || names_thread(follower->wanted, thread, id)) &&
        !names_thread(follower->hidden, thread, id);
}

static FollowedThread *get_thread(const MgFollower *follower, int64_t id)
{
    FollowedThread *thread = g_hash_table_lookup(follower->threads, GINT_TO_POINTER((int)id));
    if (thread == NULL) {
        thread = g_new0(FollowedThread, 1);
        choose(follower, thread, id);
        g_hash_table_insert(follower->threads, GINT_TO_POINTER((int)id), thread);
    }
    return thread;
}

static FollowedThread *get_author(const MgFollower *follower, const MgCtfHeader *event, int64_t id)
{
    FollowedThread *thread = get_thread(follower, id);
    if (strcmp(thread->command, event->command) != 0) {
        g_strlcpy(thread->command, event->command, sizeof thread->command);
        choose(follower, thread, id);
    }
    return thread;
}

static void add_up(MgFollower *follower, const FollowedThread *thread, Spell *spell)
{
    if (thread->is_chosen && (spell == &thread->call || follower->knows_cpu))
        mg_window_sums_add_time(&follower->sums, spell->start, MIN(follower->now, spell->limit),
                                spell->name);
    spell->start = follower->now;
    spell->name = follower->now < spell->limit ? spell->name : 0;
}

static void set_call(MgFollower *follower, FollowedThread *thread, const FollowedKind *meaning)
{
    add_up(follower, thread, &thread->call);
    thread->call = (Spell){meaning->spanned, follower->now, follower->now + follower->sums.length};
    if (thread->is_chosen)
        mg_window_sums_count(&follower->sums, follower->now, meaning->counted);
}

/* `activity` is NULL for a thread that sleeps. */
static void set_activity(MgFollower *follower, int64_t tid, const char *activity)
{
    if (tid <= 0)
        return;
    FollowedThread *thread = get_thread(follower, tid);
    add_up(follower, thread, &thread->cpu);
    thread->cpu = (Spell){g_quark_from_static_string(activity), follower->now, INT64_MAX};
}

/* A thread with nothing running up is forgotten, so that memory follows the active ones. */
static gboolean settle_thread(void *id, void *data, void *follower)
{
    FollowedThread *thread = data;
    add_up(follower, thread, &thread->call);
    add_up(follower, thread, &thread->cpu);
    return thread->call.name == 0 && thread->cpu.name == 0;
}

void mg_follower_resume(MgFollower *follower)
{
    g_hash_table_foreach_remove(follower->threads, settle_thread, follower);
    g_hash_table_remove_all(follower->threads);
    mg_strings_clear(&follower->names);
    follower->meanings.length = follower->current.length = 0;
}

static void advance(MgFollower *follower, MgTime time)
{
    const MgTime length = follower->windowing->length;
    while (time - follower->sums.from >= length) {
        follower->now = follower->sums.from + length;
        g_hash_table_foreach_remove(follower->threads, settle_thread, follower);
        g_autoptr(MgTimeWindow) window = mg_window_sums_close(&follower->sums, 0);
        const MgTime n_empty = (time - follower->now) / length;
        mg_window_sums_clear(&follower->sums);
        follower->sums = mg_window_sums_new(
            follower->now + (n_empty > MAX_EMPTY_WINDOWS ? n_empty * length : 0), length, 1);
        follower->func(window, follower->data);
    }
    follower->now = MAX(follower->now, time);
}

/* -1 if the event has no such number. */
static int64_t find_field(const MgFollower *follower, const MgCtfHeader *event, const char *name)
{
    const MgStringId wanted = mg_strings_find(&follower->names, mg_span(name));
    const char *end = (const char *)event + event->size;
    for (const char *at = (const char *)(event + 1);
         at + sizeof(MgCtfField) + sizeof(int64_t) <= end;) {
        MgCtfField field;
        int64_t value = 0;
        memcpy(&field, at, sizeof field);
        memcpy(&value, at + sizeof field, sizeof value);
        if (field.name == wanted && field.type != MG_FIELD_TEXT)
            return value;
        at +=
            sizeof field + (field.type == MG_FIELD_TEXT ? mg_ctf_pad(field.length) : sizeof value);
    }
    return -1;
}

static FollowedKind name_by_number(const MgFollower *follower, const MgCtfHeader *event)
{
    g_autofree char *call = mg_kernel_dup_call_name(find_field(follower, event, "id"));
    return make_call(follower, call);
}

static void take_kernel_event(MgFollower *follower, const MgCtfHeader *event,
                              const FollowedKind *meaning)
{
    const size_t cpu = (size_t)CLAMP(event->cpu, 0, MG_MAX_CPUS);
    mg_vector_cover(&follower->current, cpu, -1);
    const int64_t tid = event->tid >= 0 ? event->tid : follower->current.items[cpu];
    if (meaning->sort == MG_KERNEL_SWITCH) {
        const bool is_preempted = (find_field(follower, event, "prev_state") & SLEEP_BITS) == 0;
        follower->knows_cpu = true;
        follower->current.items[cpu] = find_field(follower, event, "next_tid");
        set_activity(follower, find_field(follower, event, "prev_tid"),
                     is_preempted ? MG_WAITING_FOR_CPU : NULL);
        set_activity(follower, follower->current.items[cpu], MG_ON_CPU);
    } else if (meaning->sort == MG_KERNEL_WAKE) {
        const int64_t woken = find_field(follower, event, "tid");
        if (woken > 0 && get_thread(follower, woken)->cpu.name == 0)
            set_activity(follower, woken, MG_WAITING_FOR_CPU);
    } else if (tid > 0 && meaning->sort == MG_KERNEL_EXEC) {
        choose(follower, get_author(follower, event, tid), tid);
    } else if (tid > 0 &&
               (meaning->sort == MG_KERNEL_CALL_ENTRY || meaning->sort == MG_KERNEL_CALL_EXIT ||
                meaning->sort == MG_KERNEL_EXIT)) {
        const FollowedKind named =
            meaning->is_numbered ? name_by_number(follower, event) : *meaning;
        set_call(follower, get_author(follower, event, tid), &named);
    }
}

void mg_follower_take(MgFollower *follower, const MgCtfHeader *message)
{
    const bool is_event =
        message->sort == MG_CTF_EVENT && message->subject < follower->meanings.length;
    if (message->sort == MG_CTF_NAME)
        add_name(follower, (const char *)(message + 1));
    if ((!is_event && message->sort != MG_CTF_TICK) || message->time == MG_CTF_NO_TIME)
        return;
    if (is_event && follower->sums.count == 0) {
        follower->origin = message->time;
        follower->sums = mg_window_sums_new(0, follower->windowing->length, 1);
    }
    if (follower->sums.count > 0)
        advance(follower, message->time - follower->origin);
    if (!is_event)
        return;
    const FollowedKind *meaning = &follower->meanings.items[message->subject];
    const int64_t id = message->tid > 0   ? message->tid
                       : message->pid > 0 ? message->pid
                                          : -2 - message->cpu;
    if (follower->windowing->basis == MG_BASIS_CALLS)
        take_kernel_event(follower, message, meaning);
    else if (meaning->counted != 0)
        set_call(follower, get_author(follower, message, id), meaning);
}
