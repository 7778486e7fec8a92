#include "aggregate/mg-team-model.h"

#include "aggregate/mg-model-private.h"

/* The measure, the slices' bounds, each rank's first lane, and a byte for each lane that counts. */
#define PLAN "(u@ax@au@ay)"
/* Of each series: a lane of its resource, its kind, whether it is of negative values, the values.
 */
#define SERIES "a(usbad)"

static GVariant *pack_array(const char *type, const void *items, size_t count, size_t item_size)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE(type), items, count, item_size);
}

/* The array lasts as long as `tuple`. */
static const void *get_array(GVariant *tuple, size_t index, size_t item_size, size_t *count)
{
    g_autoptr(GVariant) array = g_variant_get_child_value(tuple, index);
    return g_variant_get_fixed_array(array, count, item_size);
}

/* With a model that has no slices, it tells the others that there is nothing to cut. */
static GVariant *pack_plan(const MgModel *model, const uint32_t *first_lanes, size_t n_ranks,
                           const uint8_t *counts, size_t n_lanes)
{
    return g_variant_new(PLAN, model->measure,
                         pack_array("x", model->bounds,
                                    model->n_slices > 0 ? model->n_slices + 1 : 0, sizeof(MgTime)),
                         pack_array("u", first_lanes, n_ranks, sizeof *first_lanes),
                         pack_array("y", counts, n_lanes, 1));
}

static GVariant *pack_no_plan(void)
{
    return pack_plan(&(MgModel){0}, NULL, 0, NULL, 0);
}

static GVariant *pack_series(const MgModel *model, const MgSources *sources,
                             const MgSeriesSet *sets, uint32_t first_lane)
{
    const MgStrings *kinds = &model->trace->kinds;
    GVariantBuilder series = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(SERIES));
    for (MgResourceId resource = 0; resource < model->trace->n_resources; resource++) {
        const MgSeriesSet *set = &sets[resource];
        for (size_t i = 0; i < set->keys.length; i++)
            g_variant_builder_add(
                &series, "(usb@ad)",
                first_lane + (uint32_t)sources->items[sources->starts[resource]],
                mg_strings_get(kinds, set->keys.items[i] % mg_strings_count(kinds)),
                set->keys.items[i] >= mg_strings_count(kinds),
                pack_array("d", set->values.items + i * model->n_slices, model->n_slices,
                           sizeof(double)));
    }
    return g_variant_builder_end(&series);
}

/* Cuts this process's lanes as the plan says, and hands the series in. */
static GPtrArray *do_share(const MgTeam *team, MgTrace *share, GVariant *plan,
                           const MgModelOptions *options, MgProgress *progress, GError **error)
{
    MgModel model = {share, .n_depths = mg_model_options_get_depths(options)};
    size_t count = 0;
    g_variant_get_child(plan, 0, "u", &model.measure);
    model.bounds = (MgTime *)get_array(plan, 1, sizeof(MgTime), &count);
    model.n_slices = (uint32_t)count - 1;
    const uint32_t first_lane =
        ((const uint32_t *)get_array(plan, 2, sizeof(uint32_t), &count))[team->rank];
    const uint8_t *counts = get_array(plan, 3, 1, &count);

    const MgRecords *records = &share->records[mg_measure_get_record_type(model.measure)];
    g_autofree MgResourceId *owners = g_new(MgResourceId, records->n_lanes + 1);
    for (uint32_t i = 0; i < records->n_lanes; i++)
        owners[i] = counts[first_lane + i] ? records->lanes[i].resource : MG_NONE;
    g_auto(MgSources) sources = {0};
    mg_sources_sort(&sources, owners, records->n_lanes, share->n_resources);
    mg_kind_map_init(&model.kind_map, share, NULL, options->groups, options->kinds,
                     options->hidden_kinds);
    MgSeriesSet *sets = mg_series_slice(&model, &sources, NULL, progress, error);
    GVariant *series = sets != NULL ? pack_series(&model, &sources, sets, first_lane) : NULL;
    mg_series_free(&model, sets);
    mg_kind_map_clear(&model.kind_map);
    return series != NULL ? team->gather(team, series, error) : NULL;
}

bool mg_team_model_help(const MgTeam *team, MgTrace *share, const MgModelOptions *options,
                        MgProgress *progress, GError **error)
{
    g_autoptr(GVariant) plan = team->broadcast(team, pack_no_plan(), error);
    size_t n_bounds = 0;
    if (plan == NULL || get_array(plan, 1, sizeof(MgTime), &n_bounds) == NULL)
        return plan != NULL;
    g_autoptr(GPtrArray) none = do_share(team, share, plan, options, progress, error);
    return none != NULL;
}

static void take_series(const MgModel *model, GVariant *series, MgSeriesSet *sets)
{
    const MgTrace *trace = model->trace;
    const MgLane *lanes = trace->records[mg_measure_get_record_type(model->measure)].lanes;
    for (size_t i = 0; i < g_variant_n_children(series); i++) {
        g_autoptr(GVariant) one = g_variant_get_child_value(series, i);
        uint32_t lane = 0;
        const char *name = NULL;
        gboolean is_negative = FALSE;
        g_variant_get(one, "(u&sb@ad)", &lane, &name, &is_negative, NULL);
        MgSeriesSet *set = &sets[lanes[lane].resource];
        mg_vector_push(&set->keys,
                       model->kind_map.fates[mg_strings_find(&trace->kinds, mg_span(name))].key +
                           (is_negative ? mg_strings_count(&trace->kinds) : 0));
        size_t count = 0;
        const double *values = get_array(one, 3, sizeof(double), &count);
        for (size_t slice = 0; slice < count; slice++)
            mg_vector_push(&set->values, values[slice]);
    }
}

typedef struct {
    const MgTeam *team;
    const MgOutline *outline;
    const MgModelOptions *options;
} Leader;

static MgSeriesSet *slice_together(const MgModel *model, const MgSources *sources, const void *data,
                                   MgProgress *progress, GError **error)
{
    const Leader *leader = data;
    const MgTeam *team = leader->team;
    const MgRecordType type = mg_measure_get_record_type(model->measure);
    const uint32_t n_lanes = model->trace->records[type].n_lanes;
    g_autofree uint8_t *counts = g_new0(uint8_t, n_lanes);
    for (size_t i = 0; i < sources->starts[model->trace->n_resources]; i++)
        counts[sources->items[i]] = true;
    g_autoptr(GVariant) plan = team->broadcast(
        team, pack_plan(model, leader->outline->first_lanes[type], team->size, counts, n_lanes),
        error);
    g_autoptr(GPtrArray) shares = plan != NULL ? do_share(team, leader->outline->share, plan,
                                                          leader->options, progress, error)
                                               : NULL;
    if (shares == NULL)
        return NULL;
    MgSeriesSet *sets = g_new0(MgSeriesSet, model->trace->n_resources);
    for (guint rank = 0; rank < shares->len; rank++)
        take_series(model, shares->pdata[rank], sets);
    return sets;
}

MgModel *mg_team_model_lead(const MgTeam *team, const MgOutline *outline,
                            const MgModelOptions *options, MgProgress *progress, GError **error)
{
    if (mg_trace_is_table(outline->whole)) {
        g_autoptr(GVariant) plan = team->broadcast(team, pack_no_plan(), error);
        return plan != NULL ? mg_model_new(outline->whole, options, progress, error) : NULL;
    }
    const Leader leader = {team, outline, options};
    return mg_model_new_with(outline->whole, options, (MgSeriesMaker){slice_together, &leader},
                             progress, error);
}
