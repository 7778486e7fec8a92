#include "report/mg-describe-opening.h"

#include "base/mg-i18n.h"

#include <math.h>

const char *mg_measure_get_label(MgMeasure measure)
{
    static const char *const labels[] = {
        [MG_MEASURE_STATE] = N_("Time in states"),
        [MG_MEASURE_MEAN_STATE] = N_("Mean state length"),
        [MG_MEASURE_EVENTS] = N_("Event counts"),
        [MG_MEASURE_VARIABLE] = N_("Variables"),
        [MG_MEASURE_WAITING] = N_("Who waits"),
        [MG_MEASURE_DELAY] = N_("Who delays"),
        [MG_MEASURE_TABLE] = N_("The table’s amounts"),
    };
    g_return_val_if_fail(measure > MG_MEASURE_DEFAULT && measure <= MG_MEASURE_TABLE, NULL);
    return _(labels[measure]);
}

char *mg_describe_choices(const MgQuality *quality, bool is_level_automatic)
{
    g_return_val_if_fail(quality != NULL, NULL);
    const MgModel *model = quality->model;
    const double slice =
        (double)(model->bounds[model->n_slices] - model->bounds[0]) / model->n_slices;
    const unsigned long n_steps =
        model->step_length > 0 ? (unsigned long)round(slice / (double)model->step_length) : 0;
    g_autofree char *step =
        mg_time_format_in(model->step_length, mg_time_choose_unit(model->step_length),
                          MAX(model->step_length / 30, 1));
    g_autofree char *slices =
        n_steps > 0
            ? g_strdup_printf(ngettext("%u slices, each about %lu step of %s",
                                       "%u slices, each about %lu steps of %s", n_steps),
                              model->n_slices, n_steps, step)
            : g_strdup_printf(ngettext("%u slice", "%u slices", model->n_slices), model->n_slices);
    return g_strjoin(" · ", mg_measure_get_label(model->measure), slices,
                     quality->complexity == MG_COMPLEXITY_COUNT ? _("complexity by count")
                                                                : _("complexity by entropy"),
                     is_level_automatic ? _("automatic level") : NULL, NULL);
}
