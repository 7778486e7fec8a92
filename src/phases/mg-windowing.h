/* What goes into the signatures. A recorded trace and a live session follow the same rules. */
#pragma once

#include "base/mg-patterns.h"
#include "phases/mg-time-window.h"

#define MG_MIN_WINDOWS 10
#define MG_MAX_WINDOWS 200000

typedef enum {
    MG_BASIS_DEFAULT, /* in options only */
    MG_BASIS_CALLS,
    MG_BASIS_STATES,
    MG_BASIS_EVENTS,
    MG_N_BASES,
} MgBasis;

/* Lists end in NULL, or are NULL. */
typedef struct {
    MgTime length; /* of a window; in options, 0 has it chosen */
    MgBasis basis;
    GStrv details;   /* patterns of the events that come and go, and so must not count */
    GStrv resources; /* these two as for mg_scope_filter() */
    GStrv hidden_resources;
} MgWindowing;

extern const char *const mg_basis_names[MG_N_BASES];

bool mg_basis_parse(const char *name, MgBasis *basis);

MgWindowing mg_windowing_copy(const MgWindowing *windowing);
void mg_windowing_clear(MgWindowing *windowing);

/* The parts of a kernel's resource signature, besides the classes of calls. */
#define MG_ON_CPU "cpu"
#define MG_WAITING_FOR_CPU "waiting"

/* The resource that a system call's time goes to. */
GQuark mg_windowing_classify_call(const char *call);
/* Whether a pattern names the event, or the system call that it enters or leaves. */
bool mg_windowing_is_detail(const MgPatterns *details, const char *event);
/* The name under which an event counts, or 0 for one that tells nothing of the program's work. */
GQuark mg_windowing_name_event(const MgPatterns *details, const char *event);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgWindowing, mg_windowing_clear)
