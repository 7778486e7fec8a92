/* A stretch of time, reduced to two signatures: how often things happened, and where time went. */
#pragma once

#include "base/mg-int-map.h"
#include "base/mg-time.h"
#include "base/mg-vector.h"

typedef enum {
    MG_BEHAVIOUR, /* counts */
    MG_RESOURCES, /* nanoseconds */
    MG_N_SIGNATURES,
} MgSignature;

/* Names are quarks, since a model meets them again in other traces. */
typedef struct {
    MgSignature signature;
    GQuark name;
    int64_t amount;
} MgNamedAmount;

/* Immutable and reference-counted. */
typedef struct {
    MgTime start;
    uint64_t n_events;
    uint64_t n_detail_events; /* among them */
    bool dies_down;           /* little of what it counts lies near its end */
    size_t n_amounts;
    MgNamedAmount amounts[];
} MgTimeWindow;

MgTimeWindow *mg_time_window_new(MgTime start, const MgNamedAmount *amounts, size_t n_amounts);
MgTimeWindow *mg_time_window_ref(MgTimeWindow *window);
void mg_time_window_unref(MgTimeWindow *window);

/* Windows in order, which it owns. */
typedef GPtrArray MgTimeWindows;

MgTimeWindows *mg_time_windows_new(void);
MgTimeWindows *mg_time_windows_dup_range(const MgTimeWindows *windows, size_t first, size_t end);

static inline MgTimeWindow *mg_time_windows_get(const MgTimeWindows *windows, size_t index)
{
    return windows->pdata[index];
}

typedef struct {
    MG_VECTOR(MgNamedAmount) amounts;
    uint64_t n_events;
    uint64_t n_detail_events;
    uint64_t n_counted;
    uint64_t n_late; /* among them */
} MgOpenWindow;

/* Adds up consecutive windows, in any order. What falls outside them is dropped. */
typedef struct {
    MgTime from;
    MgTime length;
    size_t count;
    MgOpenWindow *windows;
    MgIntMap places; /* by window, signature and name: where its amount is */
} MgWindowSums;

MgWindowSums mg_window_sums_new(MgTime from, MgTime length, size_t count);
void mg_window_sums_clear(MgWindowSums *sums);

void mg_window_sums_add_event(MgWindowSums *sums, MgTime time, bool is_detail);
/* These two ignore a name of 0. */
void mg_window_sums_count(MgWindowSums *sums, MgTime time, GQuark name);
void mg_window_sums_add_time(MgWindowSums *sums, MgTime start, MgTime end, GQuark name);
MgTimeWindow *mg_window_sums_close(const MgWindowSums *sums, size_t index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgTimeWindow, mg_time_window_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgTimeWindows, g_ptr_array_unref)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgWindowSums, mg_window_sums_clear)
