/* The inside of a study, and what a session needs of it to compute in the background. */
#pragma once

#include "base/mg-vector.h"
#include "study/mg-study.h"

/* Runs, choices, values and answers each get the next number of one counter when they are made. So
 * equal serials mean the same thing, in any study, and a greater serial a later one. */
typedef uint64_t MgSerial;
MgSerial mg_serial_take(void);

/* These four are immutable and reference-counted. */
typedef struct {
    MgSerial serial;
    GStrv paths;
} MgRun;

/* A setting that is set. */
typedef struct {
    MgSerial serial;
    const MgSetting *setting;
    GStrv texts;
    MgSettingValue value;
} MgChoice;

/* Answers whose values are equal share one of these. */
typedef struct {
    MgSerial serial;
    const MgResultType *type;
    void *value;
    GError *error;
} MgConclusion;

struct MgAnswer {
    MgSerial serial;
    const MgResultType *type;
    MgSerial run; /* 0 for a result of all runs */
    MgConclusion *conclusion;
    MgChoice *choices[MG_MAX_READS]; /* as in the declaration; NULL where unset */
    MG_VECTOR(MgAnswer *) inputs;    /* the declared ones, then those of mg_inputs_need() */
    size_t n_declared;
    uint32_t n_runs; /* if it asked how many there are; else 0 */
    bool may_wait;   /* while it is computed: whether slow inputs may be computed for it */
    bool is_blocked; /* it needed one, and could not wait */
};

typedef enum {
    MG_MISSING,
    MG_LINGERING, /* stale, but fit to be shown */
    MG_CURRENT,
} MgFreshness;

/* The place of one result of one run. */
typedef struct {
    const MgResultType *type;
    MgSerial run;
    MgAnswer *answer; /* the last, however stale; or NULL */
    /* As of `revision`: */
    uint64_t revision;
    MgFreshness freshness;
    bool is_due; /* its inputs are ready, and are not those of its answer */
    bool is_wanted;
} MgSlot;

struct MgStudy {
    GPtrArray *runs;
    GPtrArray *choices;
    GHashTable *slots;
    uint64_t revision;  /* counts changes, so that a slot is judged once for each */
    GPtrArray *retired; /* if not NULL, replaced answers wait here to be freed */
    MgNoteFunc tell;
};

/* NULL if the setting is unset. */
MgChoice *mg_study_find_choice(const MgStudy *study, const MgSetting *setting);
void mg_choice_unref(void *choice);
/* Sets a setting without its `check`. */
void mg_study_put_text(MgStudy *study, const MgSetting *setting, const char *text);

GHashTable *mg_slots_dup(GHashTable *slots);
/* Judges the slot's freshness, and computes it if it is quick. */
MgSlot *mg_study_judge(MgStudy *study, const MgResultType *type, MgRunId run);
/* The place in the list of the run with that serial, or MG_NONE. 0 gives 0. */
MgRunId mg_study_find_run(const MgStudy *study, MgSerial run);
/* The `index`th of the results that `type` declares, over all its runs. False past the last. */
bool mg_study_find_input(const MgStudy *study, const MgResultType *type, MgRunId run, size_t index,
                         const MgResultType **input, MgRunId *input_run);
/* An answer with the present inputs, and no conclusion yet. NULL if an input is missing. */
MgAnswer *mg_study_gather(MgStudy *study, const MgResultType *type, MgRunId run);
/* Whether the settings and declared inputs of `answer` are the present ones. */
bool mg_study_agrees(MgStudy *study, const MgAnswer *answer, MgRunId run);
/* Computes one result from its inputs as they are, even if those only linger. */
void mg_study_evaluate(MgStudy *study, const MgResultType *type, MgRunId run, MgProgress *progress);
/* `answer` may be NULL. Takes the reference. */
void mg_study_store(MgStudy *study, MgSlot *slot, MgAnswer *answer);
/* Takes over the answers of `copy` that are later than `since`. Unless it `overrides`, the study
 * keeps those of its own that are. */
void mg_study_absorb(MgStudy *study, const MgStudy *copy, MgSerial since, bool overrides);
