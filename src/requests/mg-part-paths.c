/* The critical path of a tree of parts. From a part's end it goes to the child that ended last, and
 * on from that child's start; what no child covers is the part's own. One request cannot tell a
 * child that was awaited from one that happened to end in time, but all of its kind can: a kind
 * that often outlives its parent is never awaited, and one that often runs across the start of
 * another is not what that other waits for. */
#include "requests/mg-part-maker.h"

#include <stdlib.h>

#define OFTEN 0.1
#define MOSTLY 0.5
#define MIN_CASES 3
/* A part may end this share of its length late, through the difference between two clocks. */
#define LATENESS 20
#define MAX_SIBLINGS_COMPARED 16

typedef struct {
    uint32_t count;
    uint32_t n_outliving;
} KindTally;

typedef struct {
    MgTime end;
    uint32_t part;
} Ending;

typedef struct {
    MgTime from;
    MgTime to;
} PathWindow;

typedef struct {
    MgRequests *requests;
    MgRequestPart *parts;
    MgTime slack;
    KindTally *tallies;
    MgIntMap crossings; /* how often one kind runs across the start of another */
    MG_VECTOR(Ending) children;
    PathWindow *windows; /* by part: its piece of the path, with its children's */
} PathFinder;

static bool ends_by(const PathFinder *finder, const MgRequestPart *part, MgTime time)
{
    return part->end - time <= MAX(finder->slack, (part->end - part->start) / LATENESS);
}

static void tally_children(PathFinder *finder, uint32_t parent)
{
    const MgRequestPart *parts = finder->parts;
    for (uint32_t at = parent + 1; at < parts[parent].after; at = parts[at].after) {
        const MgRequestPart *child = &parts[at];
        finder->tallies[child->kind].count++;
        finder->tallies[child->kind].n_outliving +=
            !parts[parent].has_failed && !ends_by(finder, child, parts[parent].end);
        uint32_t next = child->after;
        for (int i = 0; i < MAX_SIBLINGS_COMPARED && next < parts[parent].after &&
                        !ends_by(finder, child, parts[next].start);
             i++, next = parts[next].after) {
            const uint64_t key = mg_pair_key(child->kind, parts[next].kind);
            const uint32_t count = mg_int_map_get(&finder->crossings, key);
            mg_int_map_set(&finder->crossings, key, count != MG_NONE ? count + 1 : 1);
        }
    }
}

/* A server may outlive a client that gave up on it, and is awaited for all that. */
static bool is_never_awaited(const PathFinder *finder, const MgRequestPart *part)
{
    const KindTally *tally = &finder->tallies[part->kind];
    return tally->n_outliving >= MIN_CASES &&
           tally->n_outliving >=
               (finder->parts[part->parent].is_call ? MOSTLY : OFTEN) * tally->count;
}

static bool may_precede(const PathFinder *finder, const MgRequestPart *part,
                        const MgRequestPart *next)
{
    const uint32_t count =
        next != NULL && next->kind != part->kind
            ? mg_int_map_get(&finder->crossings, mg_pair_key(part->kind, next->kind))
            : MG_NONE;
    return count == MG_NONE || count < MIN_CASES ||
           count <
               OFTEN * MAX(finder->tallies[part->kind].count, finder->tallies[next->kind].count);
}

static int compare_endings(const void *first, const void *second)
{
    const Ending *a = first;
    const Ending *b = second;
    return a->end != b->end ? (a->end < b->end ? -1 : 1)
                            : (a->part > b->part) - (a->part < b->part);
}

/* Lists those that may have been awaited, by end, and measures the time that none covers. */
static void list_children(PathFinder *finder, uint32_t id)
{
    MgRequestPart *parent = &finder->parts[id];
    MgTime covered = parent->start;
    bool is_sorted = true;
    finder->children.length = 0;
    for (uint32_t at = id + 1; at < parent->after; at = finder->parts[at].after) {
        MgRequestPart *child = &finder->parts[at];
        const bool is_cut_off =
            (parent->is_call || parent->has_failed) && child->start < parent->end;
        child->is_detached |= parent->is_detached || is_never_awaited(finder, child) ||
                              (!is_cut_off && !ends_by(finder, child, parent->end));
        if (child->is_detached && !parent->is_detached)
            continue;
        parent->own += CLAMP(child->start, covered, parent->end) - covered;
        covered = CLAMP(child->end, covered, parent->end);
        is_sorted &=
            finder->children.length == 0 || mg_vector_last(&finder->children).end <= child->end;
        mg_vector_push(&finder->children, (Ending){MIN(child->end, parent->end), at});
    }
    parent->own += parent->end - covered;
    if (!is_sorted)
        qsort(finder->children.items, finder->children.length, sizeof(Ending), compare_endings);
}

static void add_own(const PathFinder *finder, uint32_t id, MgTime from, MgTime to)
{
    const MgRequestPart *part = &finder->parts[id];
    if (from < to)
        mg_vector_push(&finder->requests->stretches,
                       (MgStretch){from, to, part->caller, MG_NONE, MG_NONE,
                                   part->is_call ? MG_SPENT_BLOCKED : MG_SPENT_COMPUTING, id});
}

/* With rounded starts, a brief child may seem to end inside the one before it. Brings such a child
 * to the end of the list. */
static void prefer_later_start(const PathFinder *finder, size_t count)
{
    Ending *children = finder->children.items;
    const Ending last = children[count - 1];
    for (size_t i = count - 1; i-- > 0 && count - i < MAX_SIBLINGS_COMPARED &&
                               children[i].end >= last.end - finder->slack;) {
        const MgRequestPart *other = &finder->parts[children[i].part];
        if (other->start > finder->parts[last.part].start &&
            other->start >= last.end - finder->slack) {
            children[count - 1] = children[i];
            children[i] = last;
            return;
        }
    }
}

static void walk_children(const PathFinder *finder, uint32_t id)
{
    const PathWindow window = finder->windows[id];
    const MgRequestPart *next = NULL;
    MgTime now = window.to;
    for (size_t count = finder->children.length; count > 0; count--) {
        prefer_later_start(finder, count);
        const uint32_t at = finder->children.items[count - 1].part;
        MgRequestPart *child = &finder->parts[at];
        if (next != NULL && (child->start > next->start || !ends_by(finder, child, next->start) ||
                             !may_precede(finder, child, next)))
            continue;
        const MgTime end = CLAMP(child->end, window.from, now);
        add_own(finder, id, end, now);
        now = CLAMP(child->start, window.from, end);
        finder->windows[at] = (PathWindow){now, end};
        child->is_on_path = true;
        next = child;
    }
    add_own(finder, id, window.from, now);
}

static int compare_stretches(const void *first, const void *second)
{
    const MgStretch *a = first;
    const MgStretch *b = second;
    return (a->start > b->start) - (a->start < b->start);
}

void mg_requests_find_part_paths(MgRequests *requests, MgTime slack)
{
    g_autofree KindTally *tallies = g_new0(KindTally, requests->part_kinds.length + 1);
    g_autofree PathWindow *windows = g_new0(PathWindow, requests->parts.length + 1);
    PathFinder finder = {requests, requests->parts.items, slack, tallies, .windows = windows};
    mg_vector_reserve(&finder.children, 1);
    mg_vector_reserve(&requests->stretches, requests->parts.length + 1);
    for (uint32_t id = 0; id < requests->parts.length; id++)
        tally_children(&finder, id);
    for (MgRequest *request = requests->list.items;
         request < requests->list.items + requests->list.length; request++) {
        request->first_stretch = requests->stretches.length;
        windows[request->first_part] = (PathWindow){request->start, request->end};
        finder.parts[request->first_part].is_on_path = true;
        for (uint32_t id = request->first_part; id < request->end_part; id++) {
            list_children(&finder, id);
            if (finder.parts[id].is_on_path)
                walk_children(&finder, id);
        }
        request->end_stretch = requests->stretches.length;
        qsort(requests->stretches.items + request->first_stretch,
              request->end_stretch - request->first_stretch, sizeof(MgStretch), compare_stretches);
    }
    mg_int_map_clear(&finder.crossings);
    g_free(finder.children.items);
}
