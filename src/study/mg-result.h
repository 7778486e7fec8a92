/* A result is a value that follows from the runs, the settings and other results. Its declaration
 * says what it reads and how it is computed; the study works out from that when it is stale. Values
 * are immutable, so threads share them.
 *
 * What the user picks within a result, such as the selection or the chosen request, is a result
 * too: its function gives the default, and mg_study_provide() puts the user's pick in its place.
 * The pick lapses when what it reads changes, so it never points into a value that is gone. */
#pragma once

#include "base/mg-progress.h"
#include "study/mg-setting.h"

#define MG_MAX_READS 16

/* A run's place in the study's list, from 0. */
typedef uint32_t MgRunId;

typedef struct MgResultType MgResultType;

/* A result with the very inputs that gave it; or the error that they gave. */
typedef struct MgAnswer MgAnswer;

/* Each list ends at its first NULL. */
typedef struct {
    const MgResultType *results[MG_MAX_READS + 1];
    const MgSetting *settings[MG_MAX_READS + 1];
} MgReads;

/* Where to read settings and results: one run of a study. */
typedef struct {
    MgStudy *study;
    MgRunId run;
    /* These two are set while a result is computed, which may then read only what it declares. */
    MgAnswer *answer;
    MgProgress *progress;
} MgInputs;

#define MG_AT(study, run) (&(const MgInputs){(study), (run)})

struct MgResultType {
    const char *name;
    /* The results here are ready when `compute` runs, and if one failed, so does this one. A result
     * of all runs gets them for every run. */
    MgReads reads;
    /* Results that it needs only sometimes, or of another run. See mg_inputs_need(). */
    const MgResultType *may_read[MG_MAX_READS + 1];
    /* May run on any thread. NULL without an error is a value too, and means "none"; it is also the
     * default of a result that has no function. With an error, any value is freed. */
    void *(*compute)(const MgInputs *inputs, GError **error);
    GDestroyNotify free; /* NULL if the value needs none */
    /* If a new value equals the old, what reads it stays valid. Only for values that borrow nothing
     * from their inputs. NULL compares addresses. */
    bool (*equal)(const void *a, const void *b);
    /* Appends what the user should be told of a value, as allocated sentences. May be NULL. */
    void (*add_notes)(const MgInputs *inputs, const void *value, GPtrArray *notes);
    bool is_of_all_runs;
    bool is_quick; /* so quick that the window computes it between two frames */
    bool lingers;  /* the window shows the stale value until the next is ready */
};

/* Declares mg_NAME_result, whose value is a `Type`, and its getter mg_get_NAME(). */
#define MG_DECLARE_RESULT(name, Type)                                                              \
    extern const MgResultType mg_##name##_result;                                                  \
    static inline Type *mg_get_##name(const MgInputs *inputs)                                      \
    {                                                                                              \
        return mg_inputs_get(inputs, &mg_##name##_result);                                         \
    }

/* The same place, for another run. */
#define MG_IN_RUN(inputs, other_run)                                                               \
    (&(const MgInputs){(inputs)->study, (other_run), (inputs)->answer, (inputs)->progress})

/* Lends a result, and never waits: NULL if it is none, has failed or is not ready. */
void *mg_inputs_get(const MgInputs *inputs, const MgResultType *type);
/* Lends a result, computing it first if need be. NULL if it is none or on an error. A function that
 * gets an error from this must give up. */
void *mg_inputs_need(const MgInputs *inputs, const MgResultType *type, GError **error);

/* While a result is computed: its last value, or NULL. */
void *mg_inputs_get_earlier(const MgInputs *inputs);
/* The same, but only if nothing other than `setting` has changed since. */
void *mg_inputs_get_earlier_but_for(const MgInputs *inputs, const MgSetting *setting);

/* The typed getters of settings. One that is unset gives its fallback, or else 0 or NULL. */
bool mg_is_set(const MgInputs *inputs, const MgSetting *setting);
const char *const *mg_get_texts(const MgInputs *inputs, const MgSetting *setting);
const char *mg_get_text(const MgInputs *inputs, const MgSetting *setting);
bool mg_get_switch(const MgInputs *inputs, const MgSetting *setting);
/* Of a count; or of a word, its index. */
uint32_t mg_get_count(const MgInputs *inputs, const MgSetting *setting);
/* Of a number or a share. */
double mg_get_number(const MgInputs *inputs, const MgSetting *setting);
MgTime mg_get_time(const MgInputs *inputs, const MgSetting *setting);

uint32_t mg_count_runs(const MgInputs *inputs);
/* The files that make up the run's one timeline. */
const char *const *mg_get_paths(const MgInputs *inputs);

/* For a function that returns a small struct: a copy of `value` for g_free(). */
#define MG_BOX(Type, ...) ((Type *)g_memdup2(&(Type){__VA_ARGS__}, sizeof(Type)))
