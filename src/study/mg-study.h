/* The runs that are open, the user's settings, and the results that follow from both. The window,
 * the command line and every export read one of these, so they cannot disagree. It knows no
 * analysis by name: see mg-result.h.
 *
 * One thread uses a study at a time. To compute on another, hand it a copy, which shares all the
 * values, and take the new results back with mg_study_absorb(). */
#pragma once

#include "study/mg-result.h"

MgStudy *mg_study_new(void);
MgStudy *mg_study_dup(const MgStudy *study);
void mg_study_free(MgStudy *study);

/* `paths` end in NULL, and are read as one timeline. */
void mg_study_add_run(MgStudy *study, const char *const *paths);
void mg_study_remove_run(MgStudy *study, MgRunId run);
/* Removes the runs from `n_kept` on. */
void mg_study_keep_runs(MgStudy *study, uint32_t n_kept);
uint32_t mg_study_count_runs(const MgStudy *study);
/* Whether any run has `path` among its files. */
bool mg_study_has_path(MgStudy *study, const char *path);
/* False if writing `path` would replace a file that a setting names. If `path` is a setting's own
 * text, as mg_get_text() lends it, that setting does not count. */
bool mg_study_check_settings_spared(const MgStudy *study, const char *path, GError **error);

/* `texts` end in NULL; none, or NULL, restores the default. On an error nothing changes. */
bool mg_study_set(MgStudy *study, const MgSetting *setting, const char *const *texts,
                  GError **error);
/* The same for one text; an empty one is none. */
bool mg_study_set_text(MgStudy *study, const MgSetting *setting, const char *text, GError **error);
void mg_study_set_switch(MgStudy *study, const MgSetting *setting, bool is_on);
void mg_study_set_number(MgStudy *study, const MgSetting *setting, double number);
/* Adds `text` to the end of a list, or takes it out. */
void mg_study_toggle(MgStudy *study, const MgSetting *setting, const char *text, bool is_listed);
/* Replaces all the runs and settings by those of `source`. */
void mg_study_copy_choices(MgStudy *study, const MgStudy *source);

/* Computes what is missing of the results in `reads`, on this thread. */
bool mg_study_compute(MgStudy *study, const MgReads *reads, MgRunId run, MgProgress *progress,
                      GError **error);
/* Takes `value` as the result for the present inputs, which must be ready. */
void mg_study_provide(MgStudy *study, const MgResultType *type, MgRunId run, void *value);
/* Why the result is missing, or NULL if it has not failed. */
const GError *mg_study_get_failure(MgStudy *study, const MgResultType *type, MgRunId run);

/* `tell` hears the notes of each result that this study computes from now on. */
typedef void (*MgNoteFunc)(const MgInputs *inputs, const char *note);
void mg_study_listen(MgStudy *study, MgNoteFunc tell);

/* The answer behind mg_inputs_get(), or NULL. A reference keeps its value and all that it borrows
 * alive. */
MgAnswer *mg_study_ref_answer(MgStudy *study, const MgResultType *type, MgRunId run);
void *mg_answer_get_value(const MgAnswer *answer);
void mg_answer_unref(MgAnswer *answer);

/* Adds to `settings` those that `reads` depend on, directly or not, unless it has them. It does not
 * look at what `ignored` lists. */
void mg_reads_list_settings(const MgReads *reads, const MgReads *ignored, GPtrArray *settings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgStudy, mg_study_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgAnswer, mg_answer_unref)
