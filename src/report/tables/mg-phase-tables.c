#include "report/tables/mg-phase-tables.h"

#include "report/mg-describe-phases.h"

static const char *const oddity_keys[MG_N_ODDITIES] = {NULL, "rare-behaviour", "rare-resources",
                                                       "far"};

static GString *dup_traits_json(const MgTraits *traits)
{
    GString *json = g_string_new("[");
    for (uint32_t i = 0; i < traits->count; i++) {
        const MgTrait *trait = &traits->items[i];
        mg_json_append_object(g_string_append(json, i > 0 ? ", " : ""),
                              (const char *[]){"measure", "name", "amount", "usual", NULL},
                              (MgValue[]){MG_TEXT(trait->is_total                    ? "total"
                                                  : trait->signature == MG_BEHAVIOUR ? "count"
                                                                                     : "time_ns"),
                                          mg_value_from_text(g_quark_to_string(trait->name)),
                                          MG_REAL(trait->amount), MG_REAL(trait->usual)});
    }
    return g_string_append_c(json, ']');
}

void mg_put_windowing(MgWriter *writer, const MgWindowing *windowing, size_t count)
{
    mg_writer_put(writer, (MgName){"window_ns", N_("Window")}, MG_TIME(windowing->length));
    mg_writer_put(writer, (MgName){"signature", N_("Signatures of")},
                  MG_TEXT(mg_basis_names[windowing->basis]));
    mg_writer_put(writer, (MgName){"window_count", N_("Windows")}, MG_INTEGER(count));
}

static void put_phases(MgWriter *writer, const void *value)
{
    const MgPhases *phases = value;
    mg_put_windowing(writer, &phases->windowing, phases->windows->len);
    mg_writer_put(writer, (MgName){"outlier_count", N_("Outliers")},
                  MG_INTEGER(phases->n_outliers));
}

static size_t count_phases(MgTable *table)
{
    return ((const MgPhases *)table->value)->maps->n_phases;
}

static bool fill_phase(MgTable *table, size_t row)
{
    const MgPhases *phases = table->value;
    const MgPhase *phase = &phases->list[row];
    return MG_SET_CELLS(
        table, MG_INTEGER(row + 1),
        mg_table_take_text(table, mg_describe_phase(phases, (uint32_t)row)),
        MG_INTEGER(phase->n_windows), MG_SHARE((double)phase->n_windows / phases->windows->len),
        MG_INTEGER(phase->n_stretches), mg_table_take_json(table, dup_traits_json(&phase->traits)),
        mg_table_take_text(table, mg_describe_traits(&phase->traits, phases->windowing.basis, 3)));
}

const MgTableType mg_phases_table = {
    .key = "phases",
    .result = &mg_phases_result,
    .columns = {{"phase", MG_VALUE_INTEGER},
                {"name", MG_VALUE_TEXT, N_("Phase")},
                {"windows", MG_VALUE_INTEGER, N_("Windows")},
                {"share", MG_VALUE_SHARE, N_("Of all windows")},
                {"stretches", MG_VALUE_INTEGER, N_("Stretches")},
                {"traits", MG_VALUE_JSON},
                {"summary", MG_VALUE_TEXT, N_("In a window")}},
    .prepare = count_phases,
    .fill = fill_phase,
    .put_facts = put_phases,
};

static size_t count_outliers(MgTable *table)
{
    return ((const MgPhases *)table->value)->runs.length;
}

static bool fill_outlier(MgTable *table, size_t row)
{
    const MgPhases *phases = table->value;
    const MgOutlierRun *run = &phases->runs.items[row];
    const MgVerdict *verdict = &phases->verdicts[run->oddest];
    const MgTraits traits = mg_phases_find_traits(phases, run->oddest);
    return MG_SET_CELLS(table, MG_TIME(mg_phases_get_start(phases, run->first)),
                        MG_TIME(mg_phases_get_start(phases, run->end)),
                        MG_INTEGER(run->end - run->first),
                        MG_INTEGER(verdict->label - phases->maps->n_phases + 1),
                        MG_REAL(run->distance), mg_value_from_text(oddity_keys[verdict->oddity]),
                        mg_table_take_json(table, dup_traits_json(&traits)),
                        mg_table_take_text(table, mg_describe_outlier(phases, run->oddest)));
}

const MgTableType mg_outliers_table = {
    .key = "outliers",
    .result = &mg_phases_result,
    .columns = {{"start_ns", MG_VALUE_TIME, N_("Outlier at")},
                {"end_ns", MG_VALUE_TIME},
                {"windows", MG_VALUE_INTEGER, N_("Windows")},
                {"kind", MG_VALUE_INTEGER, N_("Kind")},
                {"distance", MG_VALUE_REAL},
                {"rule", MG_VALUE_TEXT},
                {"traits", MG_VALUE_JSON},
                {"reason", MG_VALUE_TEXT, N_("Reason")}},
    .prepare = count_outliers,
    .fill = fill_outlier,
};

static bool fill_listed_outlier(MgTable *table, size_t row)
{
    const MgPhases *phases = table->value;
    const MgOutlierRun *run = &phases->runs.items[row];
    const MgTime start = mg_phases_get_start(phases, run->first);
    const MgTimeUnit unit = mg_time_choose_unit(mg_phases_get_start(phases, phases->windows->len));
    return MG_SET_CELLS(table,
                        mg_table_show_as(table, MG_TIME(start),
                                         mg_time_format_in(start, unit, phases->windowing.length)),
                        MG_TIME(mg_phases_get_start(phases, run->end) - start),
                        MG_INTEGER(phases->verdicts[run->first].label - phases->maps->n_phases + 1),
                        mg_table_take_text(table, mg_describe_outlier(phases, run->oddest)));
}

const MgTableType mg_outlier_list_table = {
    .result = &mg_phases_result,
    .columns = {{"start_ns", MG_VALUE_TIME, N_("Start"), 72},
                {"duration_ns", MG_VALUE_TIME, N_("Length"), 64},
                {"kind", MG_VALUE_INTEGER, N_("Kind"), 72,
                 N_("Outliers that differ from their phases in the same way share a number")},
                {"reason", MG_VALUE_TEXT, N_("In its oddest window")}},
    .prepare = count_outliers,
    .fill = fill_listed_outlier,
};

static size_t count_units(MgTable *table)
{
    const MgPhases *phases = table->value;
    table->state = mg_phases_dup_unit_uses(phases);
    return mg_som_count_units(&phases->maps->first);
}

static bool fill_unit(MgTable *table, size_t unit)
{
    const uint32_t side = ((const MgPhases *)table->value)->maps->first.side;
    const MgUnitUse *use = (const MgUnitUse *)table->state + unit;
    return MG_SET_CELLS(table, MG_INTEGER(unit % side), MG_INTEGER(unit / side),
                        MG_INTEGER(use->n_windows), MG_INTEGER(use->n_outliers),
                        use->phase != MG_NONE ? MG_INTEGER(use->phase + 1) : MG_NOTHING);
}

const MgTableType mg_phase_map_table = {
    .key = "map",
    .result = &mg_phases_result,
    .columns = {{"column", MG_VALUE_INTEGER},
                {"row", MG_VALUE_INTEGER},
                {"windows", MG_VALUE_INTEGER},
                {"outliers", MG_VALUE_INTEGER},
                {"phase", MG_VALUE_INTEGER}},
    .prepare = count_units,
    .fill = fill_unit,
    .free_state = g_free,
};

/* An object with a member for each name. */
static GString *dup_signature(const MgTimeWindow *window, MgSignature signature)
{
    GString *json = g_string_new("{");
    for (size_t i = 0; i < window->n_amounts; i++) {
        const MgNamedAmount *each = &window->amounts[i];
        if (each->signature != signature)
            continue;
        mg_value_append_json(g_string_append(json, json->len > 1 ? ", " : ""),
                             MG_TEXT(g_quark_to_string(each->name)));
        mg_value_append_json(g_string_append(json, ": "), MG_INTEGER(each->amount));
    }
    return g_string_append_c(json, '}');
}

static size_t count_windows(MgTable *table)
{
    return ((const MgPhases *)table->value)->windows->len;
}

static bool fill_window(MgTable *table, size_t row)
{
    const MgPhases *phases = table->value;
    const MgTimeWindow *window = mg_time_windows_get(phases->windows, row);
    const MgVerdict *verdict = &phases->verdicts[row];
    return MG_SET_CELLS(table, MG_TIME(window->start), MG_INTEGER(verdict->phase + 1),
                        MG_TRUTH(verdict->oddity != MG_ORDINARY),
                        mg_value_from_text(oddity_keys[verdict->oddity]),
                        mg_table_take_json(table, dup_signature(window, MG_BEHAVIOUR)),
                        mg_table_take_json(table, dup_signature(window, MG_RESOURCES)));
}

const MgTableType mg_phase_windows_table = {
    .name = "phase-windows",
    .key = "windows",
    .result = &mg_phases_result,
    .columns = {{"start_ns", MG_VALUE_TIME, N_("Window at")},
                {"phase", MG_VALUE_INTEGER, N_("Phase")},
                {"outlier", MG_VALUE_TRUTH, N_("Outlier")},
                {"rule", MG_VALUE_TEXT, N_("Rule")},
                {"counts", MG_VALUE_JSON},
                {"times_ns", MG_VALUE_JSON}},
    .prepare = count_windows,
    .fill = fill_window,
};
