#include "phases/mg-time-window.h"

/* A window dies down if its last fifth has less than a twelfth of its count. */
#define LATE_PART 5
#define DYING_PART 12

MgTimeWindow *mg_time_window_new(MgTime start, const MgNamedAmount *amounts, size_t n_amounts)
{
    MgTimeWindow *window = g_atomic_rc_box_alloc0(sizeof *window + n_amounts * sizeof *amounts);
    window->start = start;
    window->n_amounts = n_amounts;
    for (size_t i = 0; i < n_amounts; i++)
        window->amounts[i] = amounts[i];
    return window;
}

MgTimeWindow *mg_time_window_ref(MgTimeWindow *window)
{
    return g_atomic_rc_box_acquire(window);
}

void mg_time_window_unref(MgTimeWindow *window)
{
    g_atomic_rc_box_release(window);
}

MgTimeWindows *mg_time_windows_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)mg_time_window_unref);
}

MgTimeWindows *mg_time_windows_dup_range(const MgTimeWindows *windows, size_t first, size_t end)
{
    MgTimeWindows *copy = mg_time_windows_new();
    for (size_t i = first; i < end; i++)
        g_ptr_array_add(copy, mg_time_window_ref(mg_time_windows_get(windows, i)));
    return copy;
}

MgWindowSums mg_window_sums_new(MgTime from, MgTime length, size_t count)
{
    return (MgWindowSums){from, length, count, g_new0(MgOpenWindow, count)};
}

void mg_window_sums_clear(MgWindowSums *sums)
{
    for (size_t i = 0; i < sums->count; i++)
        g_free(sums->windows[i].amounts.items);
    g_free(sums->windows);
    mg_int_map_clear(&sums->places);
    *sums = (MgWindowSums){0};
}

/* The count if there is none. */
static size_t find_window(const MgWindowSums *sums, MgTime time)
{
    return time >= sums->from ? MIN((size_t)((time - sums->from) / sums->length), sums->count)
                              : sums->count;
}

static void add(MgWindowSums *sums, size_t index, MgNamedAmount amount)
{
    MgOpenWindow *window = &sums->windows[index];
    const uint64_t key = mg_pair_key((uint32_t)index * 2 + amount.signature, amount.name);
    const uint32_t place = mg_int_map_get(&sums->places, key);
    if (place != MG_NONE) {
        int64_t *sum = &window->amounts.items[place].amount;
        *sum += MIN(amount.amount, INT64_MAX - *sum);
        return;
    }
    mg_int_map_set(&sums->places, key, (uint32_t)window->amounts.length);
    mg_vector_push(&window->amounts, amount);
}

void mg_window_sums_add_event(MgWindowSums *sums, MgTime time, bool is_detail)
{
    const size_t index = find_window(sums, time);
    if (index < sums->count) {
        sums->windows[index].n_events++;
        sums->windows[index].n_detail_events += is_detail;
    }
}

void mg_window_sums_count(MgWindowSums *sums, MgTime time, GQuark name)
{
    const size_t index = name != 0 ? find_window(sums, time) : sums->count;
    if (index == sums->count)
        return;
    add(sums, index, (MgNamedAmount){MG_BEHAVIOUR, name, 1});
    const MgTime left = sums->from + (MgTime)(index + 1) * sums->length - time;
    sums->windows[index].n_counted++;
    sums->windows[index].n_late += left <= sums->length / LATE_PART;
}

void mg_window_sums_add_time(MgWindowSums *sums, MgTime start, MgTime end, GQuark name)
{
    start = MAX(start, sums->from);
    for (size_t index = name != 0 ? find_window(sums, start) : sums->count;
         index < sums->count && start < end; index++) {
        const MgTime until = MIN(end, sums->from + (MgTime)(index + 1) * sums->length);
        add(sums, index, (MgNamedAmount){MG_RESOURCES, name, until - start});
        start = until;
    }
}

MgTimeWindow *mg_window_sums_close(const MgWindowSums *sums, size_t index)
{
    const MgOpenWindow *open = &sums->windows[index];
    MgTimeWindow *window = mg_time_window_new(sums->from + (MgTime)index * sums->length,
                                              open->amounts.items, open->amounts.length);
    window->dies_down = open->n_late * DYING_PART < open->n_counted;
    window->n_events = open->n_events;
    window->n_detail_events = open->n_detail_events;
    return window;
}
