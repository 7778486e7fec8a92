#include "base/mg-progress.h"

#include "base/mg-i18n.h"

#include <stdatomic.h>

struct MgProgress {
    const char *_Atomic stage;
    _Atomic double fraction;
    atomic_bool cancelled;
};

MgProgress *mg_progress_new(void)
{
    MgProgress *progress = g_new0(MgProgress, 1);
    mg_progress_begin(progress, "");
    return progress;
}

void mg_progress_free(MgProgress *progress)
{
    g_free(progress);
}

void mg_progress_begin(MgProgress *progress, const char *stage)
{
    if (progress == NULL)
        return;
    progress->stage = stage;
    progress->fraction = -1;
}

void mg_progress_set(MgProgress *progress, double fraction)
{
    if (progress != NULL)
        progress->fraction = CLAMP(fraction, 0, 1);
}

const char *mg_progress_get_stage(const MgProgress *progress)
{
    return progress->stage;
}

double mg_progress_get_fraction(const MgProgress *progress)
{
    return progress->fraction;
}

void mg_progress_cancel(MgProgress *progress)
{
    progress->cancelled = true;
}

bool mg_progress_is_cancelled(const MgProgress *progress)
{
    return progress != NULL && progress->cancelled;
}

bool mg_progress_check(const MgProgress *progress, GError **error)
{
    return !mg_progress_is_cancelled(progress) ||
           mg_fail(error, MG_ERROR_CANCELLED, _("The work was cancelled."));
}
