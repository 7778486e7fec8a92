#include "support/mg-test-support.h"
#include "trace/mg-ledger.h"

enum {
    N_KINDS = 3,
    DURATION = 200
};

static double get_cell(const MgModel *model, MgNodeId node, const char *kind, uint32_t slice)
{
    const MgNode *holder = &model->nodes[node];
    for (size_t series = holder->first_series; series < holder->first_series + holder->n_series;
         series++) {
        if (strcmp(model->kinds[model->series_kinds[series]].name, kind) == 0)
            return mg_model_get_values(model, series)[slice];
    }
    return 0;
}

static MgLaneId add_lane(MgBuilder *builder, MgRecordType type, MgResourceId resource,
                         const char *track)
{
    return mg_builder_get_lane(builder, type, resource, mg_builder_intern(builder, mg_span(track)));
}

static void add_state(MgBuilder *builder, MgLaneId lane, const char *kind, MgTime start, MgTime end)
{
    mg_builder_push_state(builder, lane, start, mg_builder_intern_kind(builder, mg_span(kind)),
                          MG_NO_FIELDS);
    mg_builder_pop_state(builder, lane, end);
}

/* Pushes and pops at random, and notes the innermost kind of each nanosecond, or 0. */
static MgTrace *walk_stack(GRand *rand, char *innermost)
{
    MgBuilder *builder = mg_builder_new("walk");
    const MgLaneId lane = add_lane(builder, MG_RECORD_STATE, MG_ROOT, "");
    char stack[8] = {0};
    size_t depth = 0;
    for (MgTime time = 0; time < DURATION; time++) {
        while (g_rand_int_range(rand, 0, 4) == 0) {
            if (depth > 0 && (depth + 1 == sizeof stack || g_rand_boolean(rand))) {
                mg_builder_pop_state(builder, lane, time);
                depth--;
                continue;
            }
            stack[++depth] = (char)('a' + g_rand_int_range(rand, 0, N_KINDS));
            mg_builder_push_state(builder, lane, time,
                                  mg_builder_intern_kind(builder, (MgSpan){&stack[depth], 1}),
                                  MG_NO_FIELDS);
        }
        innermost[time] = stack[depth];
    }
    mg_builder_cover(builder, 0);
    mg_builder_cover(builder, DURATION);
    return mg_test_finish(builder);
}

static void test_state_time_equals_a_count_of_nanoseconds(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(12);
    for (int round = 0; round < 300; round++) {
        char innermost[DURATION];
        g_autoptr(MgTrace) trace = walk_stack(rand, innermost);
        const MgModelOptions options = {.n_slices = (uint32_t)g_rand_int_range(rand, 1, 40),
                                        .scope.from = round % 50,
                                        .scope.to = DURATION - round % 7};
        g_autoptr(MgModel) model = mg_model_new(trace, &options, NULL, NULL);
        for (uint32_t slice = 0; slice < options.n_slices; slice++) {
            const MgTime start = options.scope.from +
                                 (options.scope.to - options.scope.from) * slice / options.n_slices;
            const MgTime end = options.scope.from + (options.scope.to - options.scope.from) *
                                                        (slice + 1) / options.n_slices;
            for (char kind[] = "a"; kind[0] < 'a' + N_KINDS; kind[0]++) {
                int expected = 0;
                for (MgTime time = start; time < end; time++)
                    expected += innermost[time] == kind[0];
                g_assert_cmpfloat(get_cell(model, 0, kind, slice), ==, expected);
            }
        }
    }
}

static void assert_same_cells(const MgModel *a, const MgModel *b)
{
    g_assert_cmpuint(a->n_nodes, ==, b->n_nodes);
    g_assert_cmpuint(a->n_kinds, ==, b->n_kinds);
    for (MgNodeId node = 0; node < a->n_nodes; node++) {
        for (const MgModelKind *kind = a->kinds; kind < a->kinds + a->n_kinds; kind++) {
            for (uint32_t slice = 0; slice < a->n_slices; slice++)
                g_assert_cmpfloat(get_cell(a, node, kind->name, slice), ==,
                                  get_cell(b, node, kind->name, slice));
        }
    }
}

/* States that overlap without nesting, with many at one instant and some very long. */
static MgTrace *make_tangle(GRand *rand)
{
    MgBuilder *builder = mg_builder_new("tangle");
    for (int i = 0; i < 5000; i++) {
        const MgTime start = g_rand_int_range(rand, 0, 3000);
        const MgKindId kind = mg_builder_intern_kind(builder, (MgSpan){"abc" + i % 3, 1});
        mg_builder_add_state(builder, add_lane(builder, MG_RECORD_STATE, MG_ROOT, ""), start,
                             start + g_rand_int_range(rand, 0, i % 500 == 0 ? 900 : 4), kind,
                             MG_NO_FIELDS);
        mg_builder_add_event(builder, add_lane(builder, MG_RECORD_EVENT, MG_ROOT, ""), start, kind,
                             MG_NO_FIELDS);
    }
    return mg_test_finish(builder);
}

static void test_ledger_equals_a_scan(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(13);
    for (int round = 0; round < 120; round++) {
        g_autoptr(MgTrace) trace =
            round % 2 == 0 ? make_tangle(rand) : mg_test_busy_trace(rand, 20000, 2, 1 + round % 5);
        const MgTime from =
            round % 4 < 2 ? 0 : (MgTime)(g_rand_double(rand) * (double)trace->duration / 2);
        const MgModelOptions options = {MG_MEASURE_STATE + round % 3,
                                        (uint32_t)g_rand_int_range(rand, 1, 30),
                                        {from, round % 5 == 0 ? 0 : from + trace->duration / 3},
                                        .n_depths = round % 7 == 0 ? 2 : 0};
        MgRecords *records = &trace->records[mg_measure_get_record_type(options.measure)];
        g_assert_cmpuint(mg_ledger_get(records, records->lanes).n_entries, >, 4);
        g_autoptr(MgModel) leapt = mg_model_new(trace, &options, NULL, NULL);
        uint64_t *ledgers = g_steal_pointer(&records->ledgers);
        g_autoptr(MgModel) scanned = mg_model_new(trace, &options, NULL, NULL);
        records->ledgers = ledgers;
        assert_same_cells(leapt, scanned);
    }
}

static void test_other_measures(void)
{
    MgBuilder *builder = mg_builder_new("measures");
    const MgLaneId states = add_lane(builder, MG_RECORD_STATE, MG_ROOT, "");
    add_state(builder, states, "work", 0, 2);
    add_state(builder, states, "work", 4, 13);
    const MgKindId tick = mg_builder_intern_kind(builder, mg_span("tick"));
    for (MgTime time = 0; time <= 20; time += 5)
        mg_builder_add_event(builder, add_lane(builder, MG_RECORD_EVENT, MG_ROOT, ""), time, tick,
                             MG_NO_FIELDS);
    const MgLaneId load = add_lane(builder, MG_RECORD_VARIABLE, MG_ROOT, "load");
    mg_builder_set_variable(builder, load, 5, 8);
    mg_builder_add_to_variable(builder, load, 15, -10);
    g_autoptr(MgTrace) trace = mg_test_finish(builder);

    static const struct {
        MgMeasure measure;
        const char *kind;
        double values[2];
    } cases[] = {{MG_MEASURE_MEAN_STATE, "work", {4, 3}},
                 {MG_MEASURE_EVENTS, "tick", {2, 3}},
                 {MG_MEASURE_VARIABLE, "load", {4, 4}},
                 {MG_MEASURE_VARIABLE, "load (negative)", {0, 1}}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(MgModel) model =
            mg_model_new(trace, &(MgModelOptions){cases[i].measure, 2}, NULL, NULL);
        for (uint32_t slice = 0; slice < 2; slice++)
            g_assert_cmpfloat(get_cell(model, 0, cases[i].kind, slice), ==, cases[i].values[slice]);
    }
}

static void test_hierarchy_and_tracks(void)
{
    MgBuilder *builder = mg_builder_new("tree");
    const MgResourceId host =
        mg_builder_add_resource(builder, MG_ROOT, mg_span("host"), mg_span(""));
    mg_builder_add_resource(builder, host, mg_span("silent"), mg_span(""));
    const MgResourceId thread =
        mg_builder_add_resource(builder, host, mg_span("thread"), mg_span(""));
    add_state(builder, add_lane(builder, MG_RECORD_STATE, host, "power"), "on", 0, 10);
    add_state(builder, add_lane(builder, MG_RECORD_STATE, thread, "context"), "task", 0, 10);
    add_state(builder, add_lane(builder, MG_RECORD_STATE, thread, "calls"), "read", 0, 4);
    add_state(builder, add_lane(builder, MG_RECORD_STATE, thread, "calls"), "read", 5, 10);
    g_autoptr(MgTrace) trace = mg_test_finish(builder);

    static const char *const paths[] = {"/", "/host", "/host/(self)", "/host/thread"};
    g_autoptr(MgModel) model = mg_model_new(trace, &(MgModelOptions){.n_slices = 1}, NULL, NULL);
    g_assert_cmpuint(model->n_nodes, ==, G_N_ELEMENTS(paths));
    for (MgNodeId node = 0; node < G_N_ELEMENTS(paths); node++) {
        g_autofree char *path = mg_model_dup_path(model, node);
        g_assert_cmpstr(path, ==, paths[node]);
    }
    g_assert_cmpfloat(model->total, ==, 10 + 9);
    g_assert_cmpfloat(get_cell(model, 2, "on", 0), ==, 10);

    g_autoptr(MgModel) other =
        mg_model_new(trace, &(MgModelOptions){.n_slices = 1, .track = "context"}, NULL, NULL);
    g_assert_cmpuint(other->nodes[0].n_leaves, ==, 1);
    g_assert_cmpfloat(get_cell(other, 0, "task", 0), ==, 10);
}

static void test_many_resources_get_fewer_slices(void)
{
    MgBuilder *builder = mg_builder_new("many");
    for (int i = 0; i < 20000; i++) {
        g_autofree char *name = g_strdup_printf("%d", i);
        const MgResourceId resource =
            mg_builder_add_resource(builder, MG_ROOT, mg_span(name), mg_span(""));
        add_state(builder, add_lane(builder, MG_RECORD_STATE, resource, ""), name, 0, 1000);
    }
    g_autoptr(MgTrace) trace = mg_test_finish(builder);
    g_autoptr(MgModel) model = mg_model_new(trace, &(MgModelOptions){0}, NULL, NULL);
    g_assert_cmpuint(model->n_slices, ==, 40);
    g_assert_cmpuint(model->n_kinds, ==, 20000);
    g_assert_cmpuint(model->nodes[1].n_series, ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/model/state-time-equals-a-count-of-nanoseconds",
                    test_state_time_equals_a_count_of_nanoseconds);
    g_test_add_func("/model/other-measures", test_other_measures);
    g_test_add_func("/model/hierarchy-and-tracks", test_hierarchy_and_tracks);
    g_test_add_func("/model/many-resources-get-fewer-slices", test_many_resources_get_fewer_slices);
    g_test_add_func("/model/ledger-equals-a-scan", test_ledger_equals_a_scan);
    return g_test_run();
}
