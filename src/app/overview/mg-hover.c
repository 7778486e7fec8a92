#include "app/overview/mg-hover.h"

static bool are_texts_equal(const void *a, const void *b)
{
    return strcmp(a, b) == 0;
}

const MgResultType mg_pointed_result = {"pointed", .free = g_free, .equal = are_texts_equal,
                                        .is_of_all_runs = true};
const MgResultType mg_overview_keys_result = {"keys of the overview"};
const MgResultType mg_detail_keys_result = {"keys of the details"};

void mg_pane_set_pointed(void *pane, const char *text)
{
    mg_pane_provide(pane, &mg_pointed_result, g_strdup(text));
}

MgKeys mg_get_keys(const MgInputs *inputs)
{
    MgKeys keys = 0;
    for (MgRunId run = 0; run < mg_count_runs(inputs); run++)
        keys |= GPOINTER_TO_UINT(mg_inputs_get(MG_IN_RUN(inputs, run), &mg_overview_keys_result)) |
                GPOINTER_TO_UINT(mg_inputs_get(MG_IN_RUN(inputs, run), &mg_detail_keys_result));
    return keys;
}

const MgResultType mg_names_width_result = {"width of the names"};

void mg_pane_set_names_width(void *pane, double width)
{
    mg_pane_provide(pane, &mg_names_width_result, GUINT_TO_POINTER((guint)(MAX(width, 0) + 0.5)));
}

double mg_get_names_width(const MgInputs *inputs)
{
    return GPOINTER_TO_UINT(mg_inputs_get(inputs, &mg_names_width_result));
}
