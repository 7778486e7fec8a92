#include "report/tables/mg-series-tables.h"

#include "report/mg-describe-comparison.h"
#include "report/mg-describe-runs.h"
#include "study/results/mg-change-results.h"

#include <math.h>

static MgValue make_share(double share)
{
    return isnan(share) ? MG_NOTHING : MG_SHARE(share);
}

static void put_limit(MgWriter *writer, const MgScalingLimit *limit)
{
    static const char *const factors[MG_N_FACTORS + 1] = {"load_balance", "serialisation",
                                                          "transfer", "computation"};
    mg_writer_put(writer, (MgName){"limiting_factor"}, mg_value_from_text(factors[limit->factor]));
    mg_writer_put(writer, (MgName){"limiting_kind"}, mg_value_from_text(limit->kind));
    mg_writer_put(writer, (MgName){"limiting_resource"}, mg_value_from_text(limit->resource));
    mg_writer_put(writer, (MgName){"scales_poorly_at"},
                  limit->poor_size > 0 ? MG_INTEGER(limit->poor_size) : MG_NOTHING);
}

static void put_steps(MgWriter *writer, const MgRunSeries *series)
{
    g_autoptr(GString) json = g_string_new("[");
    for (size_t i = 0; i < series->steps.length; i++) {
        const MgSeriesStep *step = &series->steps.items[i];
        mg_json_append_object(
            g_string_append(json, i > 0 ? ", " : ""),
            (const char *[]){"index", "name", "kind", "before_ns", "after_ns", NULL},
            (MgValue[]){MG_INTEGER(step->run), MG_TEXT(series->runs[step->run].digest->name),
                        mg_value_from_text(step->kind),
                        mg_value_from_amount(step->before, series->unit),
                        mg_value_from_amount(step->after, series->unit)});
    }
    mg_writer_put(writer, (MgName){"steps"}, MG_JSON(g_string_append_c(json, ']')->str));
}

static void put_series(MgWriter *writer, const void *value)
{
    const MgRunSeries *series = value;
    g_autofree char *summary = mg_describe_series(series);
    mg_writer_put(writer, (MgName){"order"}, MG_TEXT(series->is_by_size ? "size" : "given"));
    mg_writer_put(writer, (MgName){"unit"}, MG_TEXT(mg_weight_unit_get_name(series->unit)));
    mg_writer_put(writer, (MgName){"summary", N_("Summary")}, MG_TEXT(summary));
    if (series->is_by_size)
        put_limit(writer, &series->limit);
    else
        put_steps(writer, series);
}

enum {
    DURATION_COLUMN = 2,
    SCALING_COLUMN = 4,
    FIRST_EFFICIENCY,
    STEP_COLUMN = 10
};

/* Efficiencies mean little without peers. */
static size_t count_runs(MgTable *table)
{
    const MgRunSeries *series = table->value;
    bool has_peers = false;
    for (size_t i = 0; i < series->n_runs; i++)
        has_peers |= series->runs[i].digest->efficiency.are_peers;
    for (size_t i = FIRST_EFFICIENCY; i < STEP_COLUMN && !has_peers; i++)
        table->columns[i].label = NULL;
    table->columns[series->is_by_size ? STEP_COLUMN : SCALING_COLUMN].label = NULL;
    table->columns[DURATION_COLUMN].type = mg_weight_unit_get_type(series->unit);
    return series->n_runs;
}

static bool fill_run(MgTable *table, size_t row)
{
    const MgRunSeries *series = table->value;
    const MgSeriesRun *run = &series->runs[row];
    const MgDigest *digest = run->digest;
    const bool is_known = digest->efficiency.n_actors > 0;
    const MgValue shares[] = {make_share(is_known ? digest->efficiency.parallel : NAN),
                              make_share(run->factors[MG_FACTOR_LOAD_BALANCE]),
                              make_share(run->factors[MG_FACTOR_SERIALISATION]),
                              make_share(run->factors[MG_FACTOR_TRANSFER]),
                              make_share(run->factors[MG_FACTOR_COMPUTATION]),
                              make_share(is_known ? digest->efficiency.communication : NAN)};
    GString *json = g_string_new(NULL);
    mg_json_append_object(json,
                          (const char *[]){"parallel", "load_balance", "serialisation", "transfer",
                                           "computation", "communication", NULL},
                          shares);
    return MG_SET_CELLS(
        table, mg_table_show_as(table, MG_TEXT(digest->name), g_path_get_basename(digest->name)),
        MG_INTEGER(digest->size), mg_value_from_amount(digest->duration, series->unit),
        isnan(run->speedup)
            ? MG_NOTHING
            : mg_table_show_as(table, MG_REAL(run->speedup), g_strdup_printf("%.2f", run->speedup)),
        make_share(run->scaling), shares[0], shares[1], shares[2], shares[3], shares[4],
        mg_table_show_as(table, MG_TRUTH(run->is_step), g_strdup(run->is_step ? _("yes") : "")),
        mg_table_take_json(table, json));
}

const MgTableType mg_series_table = {
    .name = "runs",
    .key = "runs",
    .result = &mg_series_result,
    .columns = {{"name", MG_VALUE_TEXT, N_("Run")},
                {"resources", MG_VALUE_INTEGER, N_("Resources"), 72},
                {"duration_ns", MG_VALUE_TIME, N_("Duration"), 76},
                {"speedup", MG_VALUE_REAL, N_("Speed-up"), 70},
                {"scaling", MG_VALUE_SHARE, N_("Of ideal"), 66,
                 N_("The speed-up as a share of the ideal one")},
                {"parallel", MG_VALUE_SHARE, N_("Parallel"), 66},
                {"load_balance", MG_VALUE_SHARE, N_("Load balance"), 92},
                {"serialisation", MG_VALUE_SHARE, N_("Serialisation"), 88},
                {"transfer", MG_VALUE_SHARE, N_("Transfer"), 66},
                {"computation", MG_VALUE_SHARE, N_("Computation"), 90,
                 N_("The work of the first run over that of this one")},
                {"step", MG_VALUE_TRUTH, N_("Changed"), 66},
                {"efficiency", MG_VALUE_JSON}},
    .prepare = count_runs,
    .fill = fill_run,
    .put_facts = put_series,
};

static size_t count_shifts(MgTable *table)
{
    return ((const MgTimeShift *)table->value)->resources.length;
}

static bool fill_shift(MgTable *table, size_t index)
{
    const MgTimeShift *shift = table->value;
    const MgResourceShift *row = &shift->resources.items[index];
    table->cells[0] = MG_TEXT(row->path);
    for (MgTimeUse use = 0; use < MG_N_USES; use++) {
        const double change = row->times[1][use] - row->times[0][use];
        table->cells[1 + use] =
            row->is_in_both ? mg_table_show_as(table, mg_value_from_amount(change, MG_WEIGHT_TIME),
                                               mg_describe_signed_amount(change, MG_WEIGHT_TIME))
                            : MG_NOTHING;
    }
    table->cells[1 + MG_N_USES] = MG_TRUTH(index < shift->n_culprits);
    return true;
}

static void put_shift(MgWriter *writer, const void *value)
{
    static const char *const uses[MG_USE_DELAY] = {"work", "waiting", "transfer"};
    const MgTimeShift *shift = value;
    g_autofree char *summary = mg_describe_time_shift(shift);
    mg_writer_put(writer, (MgName){"summary", N_("Summary")}, MG_TEXT(summary));
    mg_writer_put(writer, (MgName){"mostly"}, MG_TEXT(uses[shift->use]));
    for (MgTimeUse use = 0; use < MG_USE_DELAY; use++) {
        g_autofree char *key = g_strconcat(uses[use], "_change_ns", NULL);
        mg_writer_put(
            writer, (MgName){key},
            mg_value_from_amount(shift->means[1][use] - shift->means[0][use], MG_WEIGHT_TIME));
    }
}

/* After the first, its columns follow MgTimeUse. */
const MgTableType mg_time_shift_table = {
    .key = "uses",
    .result = &mg_time_shift_result,
    .columns = {{"resource", MG_VALUE_TEXT, N_("Resource")},
                {"work_ns", MG_VALUE_TIME, N_("Work"), 78},
                {"waiting_ns", MG_VALUE_TIME, N_("Waiting"), 78},
                {"transfer_ns", MG_VALUE_TIME, N_("Transfer"), 78},
                {"caused_ns", MG_VALUE_TIME, N_("Waiting caused"), 100,
                 N_("The change in how long others wait for its work, summed over them")},
                {"stands_out", MG_VALUE_TRUTH}},
    .prepare = count_shifts,
    .fill = fill_shift,
    .put_facts = put_shift,
};
