/* A thread starts at its fork.
 *
 * A build tool, though, reaps its jobs in whatever order they end. Were its jobs to start in its
 * own sequence, each would seem to need all those that happened to end before it. So a job follows
 * the jobs whose end set it off, and those whose files it reads. */
#include "causes/linux/mg-linux-sources.h"

/* A tool that takes over this share of the run to start a job is part of what the job waits for. */
#define LONGEST_DISPATCH 0.05
#define MAX_REAPED_TOGETHER 16

typedef struct {
    MgCallReleases *releases;
    const MgReaping *reapings;
    size_t n_reapings;

    MgIntMap writers; /* by the digest of a file's name: the job that wrote it last */
    MgIntMap pairs;   /* of jobs that are tied already */
} JobFinder;

static bool is_build_tool(const MgCallReleases *releases, MgProcessId id)
{
    static const char *const tools[] = {"make",  "gmake", "bmake",    "ninja", "samu",
                                        "cargo", "xargs", "parallel", "go",    NULL};
    const MgSystemCalls *calls = releases->facts->calls;
    const MgCallerId thread = releases->processes->list.items[id].first_thread;
    return g_strv_contains(tools,
                           mg_system_calls_get_name(calls, calls->callers.items[thread].program));
}

static void follow(JobFinder *finder, MgProcessId job, MgProcessId earlier)
{
    const MgProcess *list = finder->releases->processes->list.items;
    if (list[earlier].end > list[job].start || job == earlier ||
        mg_int_map_get(&finder->pairs, mg_pair_key(job, earlier)) != MG_NONE)
        return;
    mg_int_map_set(&finder->pairs, mg_pair_key(job, earlier), 0);
    mg_call_releases_add(finder->releases,
                         (MgCallRelease){list[job].first_thread, MG_NONE,
                                         mg_call_releases_get_death(finder->releases, earlier),
                                         MG_WAIT_CHILD});
}

static size_t count_reapings_before(const JobFinder *finder, MgCallId call)
{
    size_t low = 0;
    for (size_t high = finder->n_reapings; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (finder->reapings[middle].call < call)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The jobs that the tool reaped since it last had to wait. False if they do not explain the start.
 */
static bool follow_last_reaped(JobFinder *finder, const MgThreadLife *life)
{
    const MgSystemCalls *calls = finder->releases->facts->calls;
    const MgProcess *list = finder->releases->processes->list.items;
    const MgCallId first_call = calls->callers.items[life->creator].first_call;
    const size_t end = count_reapings_before(finder, life->creation);
    if (end == 0 || finder->reapings[end - 1].call < first_call)
        return false;
    const MgTime last_end = list[finder->reapings[end - 1].child].end;
    if (last_end > list[life->process].start ||
        (double)(list[life->process].start - last_end) >
            LONGEST_DISPATCH * (double)calls->trace->duration)
        return false;
    for (size_t i = end; i-- > 0 && end - i <= MAX_REAPED_TOGETHER;) {
        const MgReaping *reaping = &finder->reapings[i];
        follow(finder, life->process, reaping->child);
        if (i == 0 || reaping[-1].call < first_call ||
            list[reaping->child].end > calls->list.items[reaping[-1].call].end)
            break;
    }
    return true;
}

/* A file's last name stands for it, since processes spell one path in many ways. */
static void note_file(JobFinder *finder, const MgStep *step, MgProcessId job)
{
    const char *arguments = mg_call_facts_get_arguments(finder->releases->facts, step->call);
    MgSpan rest = mg_span(arguments);
    mg_span_cut(&rest, '"');
    const MgSpan path = mg_span_cut(&rest, '"');
    if (path.length == 0 || mg_span_starts_with(path, "/dev/"))
        return;
    const char *slash = mg_span_find_last(path, "/");
    const uint64_t name =
        mg_hash_bytes(slash != NULL ? mg_span_between(slash + 1, mg_span_end(path)) : path);
    const MgProcessId writer = mg_int_map_get(&finder->writers, name);
    if (writer != MG_NONE && mg_span_contains(rest, "O_RD") && !mg_span_contains(rest, "O_TRUNC"))
        follow(finder, job, writer);
    if (!mg_span_contains(rest, "O_RDONLY"))
        mg_int_map_set(&finder->writers, name, job);
}

void mg_release_births(MgCallReleases *releases, const MgReaping *reapings, size_t n_reapings)
{
    const MgCallFacts *facts = releases->facts;
    const MgProcesses *processes = releases->processes;
    /* By process: the innermost job that it is part of, or MG_NONE. */
    g_autofree MgProcessId *jobs = g_new0(MgProcessId, processes->list.length + 1);
    JobFinder finder = {releases, reapings, n_reapings};
    for (MgProcessId id = 0; id < processes->list.length; id++) {
        const MgProcessId parent = processes->list.items[id].parent;
        jobs[id] = parent == MG_NONE                 ? MG_NONE
                   : is_build_tool(releases, parent) ? id
                                                     : jobs[parent];
    }
    for (MgCallerId id = 0; id < facts->calls->callers.length; id++) {
        const MgThreadLife *life = &processes->threads[id];
        if (life->creator == MG_NONE)
            continue;
        const bool is_job = jobs[life->process] == life->process &&
                            processes->list.items[life->process].first_thread == id;
        const MgThreadMoment fork = {life->creator, facts->calls->list.items[life->creation].start};
        if (!is_job || !follow_last_reaped(&finder, life))
            mg_call_releases_add(releases, (MgCallRelease){id, MG_NONE, fork, MG_WAIT_CHILD});
    }
    for (size_t i = 0; i < facts->steps.list.length; i++) {
        const MgStep *step = &facts->steps.list.items[i];
        if (step->action == MG_DOES_FILE && step->result >= 0 &&
            jobs[processes->threads[step->caller].process] != MG_NONE)
            note_file(&finder, step, jobs[processes->threads[step->caller].process]);
    }
    mg_int_map_clear(&finder.writers);
    mg_int_map_clear(&finder.pairs);
}
