/* What a slow job and its watcher share: how far the job is, and whether it should stop. Any
 * thread may call any function, and a job that nobody watches passes NULL. */
#pragma once

#include "base/mg-error.h"

typedef struct MgProgress MgProgress;

MgProgress *mg_progress_new(void);
void mg_progress_free(MgProgress *progress);

/* `stage` is a translated string that outlives the job. The fraction restarts as unknown. */
void mg_progress_begin(MgProgress *progress, const char *stage);
void mg_progress_set(MgProgress *progress, double fraction);
const char *mg_progress_get_stage(const MgProgress *progress);
/* In [0, 1], or negative while unknown. */
double mg_progress_get_fraction(const MgProgress *progress);

void mg_progress_cancel(MgProgress *progress);
bool mg_progress_is_cancelled(const MgProgress *progress);
/* False, with MG_ERROR_CANCELLED, once the job should stop. */
bool mg_progress_check(const MgProgress *progress, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgProgress, mg_progress_free)
