#include "study/results/mg-function-results.h"

#include "base/mg-i18n.h"

const MgSetting mg_around_setting = {"around", MG_SETTING_TEXT, N_("NAME"),
                                     N_("Also list the callers and callees of this function")};

static void *compute_functions(const MgInputs *inputs, GError **error)
{
    return mg_functions_new(mg_get_groups(inputs), MG_EVERY_FUNCTION, NULL);
}

const MgResultType mg_functions_result = {
    "functions",
    .reads.results = {&mg_groups_result},
    .compute = compute_functions,
    .free = (GDestroyNotify)mg_functions_free,
    .is_of_all_runs = true,
    .lingers = true,
};

const char *mg_get_chosen_function(const MgInputs *inputs)
{
    const MgFunctions *functions = mg_get_functions(inputs);
    const char *name = mg_get_text(inputs, &mg_around_setting);
    if (functions == NULL || functions->ranking.length == 0)
        return NULL;
    const MgStrings *names = &functions->executions->names;
    return name != NULL && mg_strings_find(names, mg_span(name)) != MG_NONE
               ? name
               : mg_strings_get(names, functions->ranking.items[0]);
}

static void *compute_callers(const MgInputs *inputs, GError **error)
{
    return mg_functions_new(mg_get_groups(inputs), MG_CALLERS, mg_get_chosen_function(inputs));
}

static void *compute_callees(const MgInputs *inputs, GError **error)
{
    return mg_functions_new(mg_get_groups(inputs), MG_CALLEES, mg_get_chosen_function(inputs));
}

const MgResultType mg_callers_result = {
    "callers",
    .reads = {{&mg_groups_result, &mg_functions_result}, {&mg_around_setting}},
    .compute = compute_callers,
    .free = (GDestroyNotify)mg_functions_free,
    .is_of_all_runs = true,
    .lingers = true,
};

const MgResultType mg_callees_result = {
    "callees",
    .reads = {{&mg_groups_result, &mg_functions_result}, {&mg_around_setting}},
    .compute = compute_callees,
    .free = (GDestroyNotify)mg_functions_free,
    .is_of_all_runs = true,
    .lingers = true,
};
