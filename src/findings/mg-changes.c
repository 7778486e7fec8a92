#include "findings/mg-changes.h"

#include <stdbool.h>
#include <string.h>

/* A transition takes at most this share of the slices, and is shorter than the phases around it. */
#define LONGEST_TRANSITION 0.2
#define MINOR_CHANGE 0.1

void mg_changes_add(MgChanges *changes, MgChange change)
{
    size_t at = changes->list.length;
    mg_vector_push(&changes->list, change);
    for (; at > 0 && changes->list.items[at - 1].first_slice > change.first_slice; at--)
        changes->list.items[at] = changes->list.items[at - 1];
    changes->list.items[at] = change;
}

uint32_t mg_changes_find_phase_start(const MgChanges *changes, size_t at, double loss)
{
    while (at > 0 && changes->list.items[at - 1].loss < MINOR_CHANGE * loss)
        at--;
    return at > 0 ? changes->list.items[at - 1].last_slice : 0;
}

uint32_t mg_changes_find_phase_end(const MgChanges *changes, size_t at, double loss)
{
    while (at < changes->list.length && changes->list.items[at].loss < MINOR_CHANGE * loss)
        at++;
    return at < changes->list.length ? changes->list.items[at].first_slice + 1 : changes->n_slices;
}

/* Makes one of the shortest run of changes that is a transition. False if there is none. */
static bool join_changes(MgChanges *changes)
{
    MgChange *list = changes->list.items;
    size_t best_first = 0;
    size_t best_last = 0;
    double shortest = LONGEST_TRANSITION * changes->n_slices + 1;
    for (size_t first = 0; first < changes->list.length; first++) {
        for (size_t last = first + 1; last < changes->list.length &&
                                      list[last].first_slice - list[first].first_slice < shortest;
             last++) {
            const double loss = MAX(list[first].loss, list[last].loss);
            const uint32_t length = list[last].first_slice - list[first].first_slice;
            if (MIN(list[first].loss, list[last].loss) >= MINOR_CHANGE * loss &&
                length <= list[first].first_slice + 1 -
                              mg_changes_find_phase_start(changes, first, loss) &&
                length <=
                    mg_changes_find_phase_end(changes, last + 1, loss) - list[last].last_slice) {
                shortest = length;
                best_first = first;
                best_last = last;
            }
        }
    }
    if (best_last == 0)
        return false;
    for (size_t at = best_first + 1; at <= best_last; at++)
        list[best_first].loss += list[at].loss;
    list[best_first].last_slice = list[best_last].last_slice;
    memmove(list + best_first + 1, list + best_last + 1,
            (changes->list.length - best_last - 1) * sizeof *list);
    changes->list.length -= best_last - best_first;
    return true;
}

void mg_changes_join_transitions(MgChanges *changes)
{
    while (join_changes(changes))
        continue;
}
