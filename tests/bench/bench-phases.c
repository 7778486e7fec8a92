/* Times the loading of a trace, the finding of its phases, training on it, and then the policy's
 * work on each window, in microseconds. */
#include "base/mg-select.h"
#include "import/mg-import.h"
#include "phases/mg-phases.h"
#include "phases/mg-policy.h"

#include <stdio.h>

static void time_windows(MgPhaseModel *model, const MgTimeWindows *windows)
{
    g_autoptr(MgPolicy) policy = mg_policy_new(model, MG_USUAL_THRESHOLDS, true, NULL);
    g_autofree MgTime *times = g_new(MgTime, windows->len);
    const int64_t start = g_get_monotonic_time();
    for (size_t i = 0; i < windows->len; i++) {
        const int64_t before = g_get_monotonic_time();
        mg_policy_take(policy, mg_time_windows_get(windows, i));
        times[i] = g_get_monotonic_time() - before;
    }
    printf("window %.3f\n", (double)(g_get_monotonic_time() - start) / windows->len);
    printf("slow_window %" G_GINT64_FORMAT "\n", mg_select_quantile(times, windows->len, 99));
}

int main(int argc, char **argv)
{
    mg_import_serve_if_child(argc, argv);
    g_autoptr(GError) error = NULL;
    g_autoptr(GTimer) timer = g_timer_new();
    g_autoptr(MgTrace) trace = mg_import((const char *[]){argc > 1 ? argv[1] : "-", NULL},
                                         &(MgImportOptions){0}, NULL, &error);
    printf("load %.3f\n", 1000 * g_timer_elapsed(timer, NULL));
    g_timer_start(timer);
    g_autoptr(MgPhases) phases = trace != NULL ? mg_phases_new(trace, 0, 0, &(MgWindowing){0},
                                                               MG_USUAL_PHASE_OPTIONS, NULL, &error)
                                               : NULL;
    if (phases == NULL) {
        g_printerr("%s\n", error->message);
        return 1;
    }
    printf("phases %.3f\n", 1000 * g_timer_elapsed(timer, NULL));
    /* The timer runs on, so that training is charged for cutting the windows. */
    g_autoptr(MgPhaseModel) model = mg_phase_model_train(
        &phases->windowing, phases->options, phases->windows, &(MgScores){0}, NULL, NULL, NULL);
    printf("train %.3f\n", 1000 * g_timer_elapsed(timer, NULL));
    time_windows(model, phases->windows);
    return 0;
}
