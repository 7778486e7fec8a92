#include "support/mg-test-support.h"

#include "compare/mg-cutter.h"

typedef MG_VECTOR(MgTableCell) Cells;
typedef MG_VECTOR(MgResourceId) Leaves;

MgTrace *mg_test_finish(MgBuilder *builder)
{
    g_autoptr(GError) error = NULL;
    MgTrace *trace = mg_builder_finish(builder, "test", NULL, &error);
    g_assert_no_error(error);
    mg_builder_free(builder);
    return trace;
}

static MgModel *finish_table(MgBuilder *builder, Cells cells, uint32_t n_slices, uint32_t n_kinds)
{
    for (uint32_t kind = 0; kind < n_kinds; kind++) {
        g_autofree char *name = g_strdup_printf("kind-%u", kind);
        mg_builder_intern_kind(builder, mg_span(name));
    }
    mg_builder_take_table(builder, (MgModelTable){n_slices, NULL, cells.length, cells.items});
    g_autoptr(MgTrace) trace = mg_test_finish(builder);
    g_autoptr(GError) error = NULL;
    MgModel *model = mg_model_new(trace, &(MgModelOptions){0}, NULL, &error);
    g_assert_no_error(error);
    return model;
}

static MgResourceId add_numbered(MgBuilder *builder, MgResourceId parent, const char *stem,
                                 uint32_t number)
{
    g_autofree char *name = g_strdup_printf("%s-%u", stem, number);
    return mg_builder_ensure_resource(builder, parent, mg_span(name), mg_span(""));
}

static void grow_tree(MgBuilder *builder, GRand *rand, MgResourceId resource, uint32_t n_leaves,
                      Leaves *leaves)
{
    if (n_leaves == 1 && g_rand_int_range(rand, 0, 4) > 0) {
        mg_vector_push(leaves, resource);
        return;
    }
    for (uint32_t child = 0; n_leaves > 0; child++) {
        const uint32_t share =
            g_rand_boolean(rand) ? 1 : (uint32_t)g_rand_int_range(rand, 1, (int)n_leaves + 1);
        grow_tree(builder, rand, add_numbered(builder, resource, "node", child), share, leaves);
        n_leaves -= share;
    }
}

static double draw_value(GRand *rand, MgTestTexture texture, double previous)
{
    switch (texture) {
    case MG_TEST_NOISY:
        return exp(g_rand_double_range(rand, -3, 3));
    case MG_TEST_FEW_VALUES:
        return g_rand_int_range(rand, 0, 3);
    case MG_TEST_SPARSE:
        return g_rand_int_range(rand, 0, 4) == 0 ? g_rand_int_range(rand, 1, 4) * 1e6 : 0;
    default:
        return g_rand_int_range(rand, 0, 5) == 0 ? g_rand_int_range(rand, 0, 3) / 7.0 : previous;
    }
}

MgModel *mg_test_random_model(GRand *rand, uint32_t n_leaves, uint32_t n_slices, uint32_t n_kinds,
                              MgTestTexture texture)
{
    MgBuilder *builder = mg_builder_new("random");
    Leaves leaves = {0};
    grow_tree(builder, rand, MG_ROOT, n_leaves, &leaves);
    Cells cells = {0};
    double value = 0.1;
    for (uint32_t kind = 0; kind < n_kinds; kind++) {
        for (size_t i = 0; i < leaves.length * n_slices; i++) {
            value = draw_value(rand, texture, value);
            mg_vector_push(&cells,
                           (MgTableCell){leaves.items[i / n_slices], kind, i % n_slices, value});
        }
    }
    g_free(leaves.items);
    return finish_table(builder, cells, n_slices, n_kinds);
}

MgModel *mg_test_regular_model(uint32_t n_leaves, uint32_t fan_out, uint32_t n_slices,
                               uint32_t n_kinds, MgTestCellFunc get_cell)
{
    MgBuilder *builder = mg_builder_new("regular");
    Cells cells = {0};
    for (uint32_t leaf = 0; leaf < n_leaves; leaf++) {
        const MgResourceId resource = add_numbered(
            builder, add_numbered(builder, MG_ROOT, "host", leaf / fan_out), "rank", leaf);
        for (uint32_t i = 0; i < n_kinds * n_slices; i++)
            mg_vector_push(&cells, (MgTableCell){resource, i / n_slices, i % n_slices,
                                                 get_cell(leaf, i / n_slices, i % n_slices)});
    }
    return finish_table(builder, cells, n_slices, n_kinds);
}

MgSolver *mg_test_solver_new(MgModel *model, MgQualityOptions options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(MgQuality) quality = mg_quality_new(model, options, NULL, &error);
    g_assert_no_error(error);
    return mg_solver_new(quality);
}

void mg_test_assert_same_parts(const MgPartition *a, const MgPartition *b)
{
    g_assert_cmpmem(a->parts, a->merit.n_parts * sizeof(MgPart), b->parts,
                    b->merit.n_parts * sizeof(MgPart));
}

MgTrace *mg_test_busy_trace(GRand *rand, uint64_t n_states, uint32_t n_resources, uint32_t n_depths)
{
    static const char *const names[] = {"compute", "send", "receive", "wait", "read", "write"};
    MgBuilder *builder = mg_builder_new("busy");
    const MgStringId track = mg_builder_intern(builder, mg_span("work"));
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        mg_builder_intern_kind(builder, mg_span(names[i]));
    for (uint32_t i = 0; i < n_resources; i++) {
        g_autofree char *name = g_strdup_printf("r%u", i);
        mg_builder_add_resource(builder, MG_ROOT, mg_span(name), mg_span(""));
    }
    for (MgResourceId resource = 1; resource <= n_resources; resource++) {
        const MgLaneId states = mg_builder_get_lane(builder, MG_RECORD_STATE, resource, track);
        const MgLaneId events = mg_builder_get_lane(builder, MG_RECORD_EVENT, resource, track);
        MgTime now = 0;
        uint32_t depth = 0;
        for (uint64_t count = 0; count < n_states / n_resources || depth > 0;) {
            const uint32_t dice = g_rand_int(rand);
            if (depth == n_depths || count == n_states / n_resources ||
                (depth > 0 && dice % 2 == 0)) {
                now += (MgTime)(dice >> 8) % 1000 * (dice >> 20 & 3);
                mg_builder_pop_state(builder, states, now);
                depth--;
                continue;
            }
            const MgKindId kind = MIN((dice >> 4) % 6, (dice >> 12) % 6);
            now += dice >> 28 == 0 ? 200 : 0;
            mg_builder_push_state(builder, states, now, kind, MG_NO_FIELDS);
            if (count % 8 == 0)
                mg_builder_add_event(builder, events, now, kind, MG_NO_FIELDS);
            if (count % 16 == 0)
                mg_builder_add_link(builder,
                                    &(MgLink){now, now + dice % 3000, resource,
                                              1 + (dice >> 16) % n_resources, kind, track});
            depth++;
            count++;
        }
    }
    return mg_test_finish(builder);
}

static void add_call(MgBuilder *builder, MgLaneId lane, GRand *rand, MgTime *now, MgKindId kind,
                     uint32_t depth)
{
    mg_builder_push_state(builder, lane, *now, kind, MG_NO_FIELDS);
    *now += (MgTime)(100 / g_rand_double_range(rand, 0.001, 1));
    for (uint32_t i = 0, n_callees = depth < 3 ? (uint32_t)g_rand_int_range(rand, 1, 5) : 0;
         i < n_callees; i++) {
        char name[16];
        g_snprintf(name, sizeof name, "call_%u_%d", depth, g_rand_int_range(rand, 0, 12));
        add_call(builder, lane, rand, now, mg_builder_intern_kind(builder, mg_span(name)),
                 depth + 1);
    }
    mg_builder_pop_state(builder, lane, *now);
}

MgExecutions *mg_test_requests(GRand *rand, uint32_t count)
{
    MgBuilder *builder = mg_builder_new("requests");
    for (uint32_t thread = 0; thread < 4; thread++) {
        const MgResourceId resource =
            mg_builder_add_resource(builder, MG_ROOT, mg_span("worker"), mg_span(""));
        const MgLaneId lane = mg_builder_get_lane(builder, MG_RECORD_STATE, resource,
                                                  mg_builder_intern(builder, mg_span("Calls")));
        MgTime now = 0;
        for (uint32_t i = thread; i < count; i += 4)
            add_call(builder, lane, rand, &now, mg_builder_intern_kind(builder, mg_span("request")),
                     0);
    }
    g_autoptr(MgTrace) trace = mg_test_finish(builder);
    return mg_executions_new(&(MgTracePart){trace}, 1,
                             &(MgDefinition){MG_EXECUTION_FUNCTION, "request"}, NULL, NULL);
}
