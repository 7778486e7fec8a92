#include "report/tables/mg-function-tables.h"

#include "report/mg-describe-comparison.h"
#include "report/mg-describe-runs.h"

#include <math.h>

/* With one group, people see only its times. */
static size_t count_functions(MgTable *table)
{
    const MgFunctions *functions = table->value;
    for (size_t i = 0; i < table->n_columns; i++) {
        MgColumn *column = &table->columns[i];
        if (column->type == MG_VALUE_TIME)
            column->type = mg_weight_unit_get_type(mg_executions_get_unit(functions->executions));
        if (functions->has_both || column->label == NULL || i == 0)
            continue;
        column->label = strcmp(column->key, "a_self_ns") == 0 ? N_("Self")
                        : strcmp(column->key, "a_ns") == 0    ? N_("Total")
                                                              : NULL;
    }
    return functions->ranking.length;
}

typedef struct {
    MgValue a;
    MgValue b;
    MgValue change;
    MgValue margin;
    MgValue low;
    MgValue high;
    MgValue is_significant;
    MgValue verdict;
} CostCells;

static CostCells make_cells(MgTable *table, MgMeanPair pair, MgCost cost)
{
    const MgFunctions *functions = table->value;
    const MgWeightUnit unit = mg_executions_get_unit(functions->executions);
    const bool shows_b = table->is_for_people && functions->noise.n_units[MG_GROUP_A] == 0;
    MgValue means[MG_N_GROUPS];
    for (MgGroup group = 0; group < MG_N_GROUPS; group++) {
        const double mean = pair.sides[shows_b ? MG_GROUP_B : group]->means[cost];
        means[group] = mg_table_show_as(table, mg_value_from_amount(mean, unit),
                                        mg_describe_amount(mean, unit));
    }
    CostCells cells = {means[MG_GROUP_A], means[MG_GROUP_B]};
    if (!functions->has_both)
        return cells;
    const double change = mg_mean_pair_get_change(pair, cost);
    const double margin = mg_noise_get_margin(&functions->noise, pair, cost);
    const MgCertainty certainty = mg_noise_judge(&functions->noise, pair, cost);
    cells.change = mg_table_show_as(table, mg_value_from_amount(change, unit),
                                    mg_describe_signed_amount(change, unit));
    cells.verdict = MG_TEXT(mg_describe_verdict(&functions->noise, pair, cost));
    if (cost == mg_functions_get_cost(functions))
        table->is_faint = certainty == MG_WITHIN_NOISE;
    if (isnan(margin))
        return cells;
    g_autofree char *width = mg_describe_amount(margin, unit);
    cells.margin =
        mg_table_show_as(table, mg_value_from_amount(margin, unit), g_strconcat("± ", width, NULL));
    cells.low = mg_value_from_amount(change - margin, unit);
    cells.high = mg_value_from_amount(change + margin, unit);
    cells.is_significant = MG_TRUTH(certainty == MG_BEYOND_NOISE);
    return cells;
}

static MgValue make_name(MgTable *table, MgStringId name)
{
    const MgFunctions *functions = table->value;
    return mg_table_show_as(table, MG_TEXT(mg_strings_get(&functions->executions->names, name)),
                            mg_describe_function(functions, name));
}

static bool fill_function(MgTable *table, size_t row)
{
    const MgFunctions *functions = table->value;
    const MgStringId name = functions->ranking.items[row];
    const MgMeanPair pair = mg_functions_get_pair(functions, name);
    const CostCells self = make_cells(table, pair, MG_COST_SELF);
    const CostCells total = make_cells(table, pair, MG_COST_TOTAL);
    const MgValue text = make_name(table, name);
    return MG_SET_CELLS(
        table, text, self.a, self.b, self.change, self.margin, self.low, self.high,
        self.is_significant, self.verdict, total.a, total.b, total.low, total.high,
        total.is_significant, MG_REAL(pair.sides[MG_GROUP_A]->n_calls),
        MG_REAL(pair.sides[MG_GROUP_B]->n_calls),
        mg_value_from_text(mg_executions_get_former_name(functions->executions, text.text)));
}

#define MARGIN_TIP N_("A change smaller than this is within the noise")

const MgTableType mg_functions_table = {
    .name = "functions",
    .key = "functions",
    .result = &mg_functions_result,
    .columns = {{"name", MG_VALUE_TEXT, N_("Function")},
                {"a_self_ns", MG_VALUE_TIME, N_("Self in A"), 64},
                {"b_self_ns", MG_VALUE_TIME, N_("Self in B"), 64},
                {"change_ns", MG_VALUE_TIME, N_("Change"), 72},
                {"margin_ns", MG_VALUE_TIME, N_("Noise"), 74, MARGIN_TIP},
                {"low_ns", MG_VALUE_TIME},
                {"high_ns", MG_VALUE_TIME},
                {"significant", MG_VALUE_TRUTH},
                {"verdict", MG_VALUE_TEXT, N_("Verdict"), 92},
                {"a_ns", MG_VALUE_TIME, N_("Total in A"), 66},
                {"b_ns", MG_VALUE_TIME, N_("Total in B"), 66},
                {"total_low_ns", MG_VALUE_TIME},
                {"total_high_ns", MG_VALUE_TIME},
                {"total_significant", MG_VALUE_TRUTH},
                {"a_calls", MG_VALUE_REAL},
                {"b_calls", MG_VALUE_REAL},
                {"renamed_from", MG_VALUE_TEXT}},
    .prepare = count_functions,
    .fill = fill_function,
};

static bool fill_neighbour(MgTable *table, size_t row)
{
    const MgFunctions *functions = table->value;
    const MgStringId name = functions->ranking.items[row];
    const CostCells total =
        make_cells(table, mg_functions_get_pair(functions, name), MG_COST_TOTAL);
    return MG_SET_CELLS(table, make_name(table, name), total.a, total.b, total.change, total.margin,
                        total.is_significant, total.verdict);
}

#define NEIGHBOUR_TABLE(list, heading)                                                             \
    {                                                                                              \
        .key = #list, .result = &mg_##list##_result,                                               \
        .columns = {{"name", MG_VALUE_TEXT, heading},                                              \
                    {"a_ns", MG_VALUE_TIME, N_("In A"), 64},                                       \
                    {"b_ns", MG_VALUE_TIME, N_("In B"), 64},                                       \
                    {"change_ns", MG_VALUE_TIME, N_("Change"), 72},                                \
                    {"margin_ns", MG_VALUE_TIME, N_("Noise"), 74, MARGIN_TIP},                     \
                    {"significant", MG_VALUE_TRUTH},                                               \
                    {"verdict", MG_VALUE_TEXT, N_("Verdict"), 92}},                                \
        .prepare = count_functions, .fill = fill_neighbour,                                        \
    }

const MgTableType mg_callers_table = NEIGHBOUR_TABLE(callers, N_("Called by"));
const MgTableType mg_callees_table = NEIGHBOUR_TABLE(callees, N_("Calls to"));
