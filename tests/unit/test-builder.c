#include "support/mg-test-support.h"
#include "trace/mg-link-matcher.h"
#include "trace/mg-path.h"

static void test_shuffled_steps_give_the_same_states(void)
{
    enum {
        N_STATES = 3000
    };
    g_autoptr(GRand) rand = g_rand_new_with_seed(10);
    MgBuilder *builder = mg_builder_new("shuffled");
    const MgLaneId lane = mg_builder_get_lane(builder, MG_RECORD_STATE, MG_ROOT, 0);
    const MgKindId kind = mg_builder_intern_kind(builder, mg_span("work"));
    /* State i lasts from 100 + i to 100 + 2 N - 1 - i. The multiplier is prime to 2 N. */
    const int64_t offset = g_rand_int_range(rand, 0, N_STATES);
    for (int64_t i = 0; i < 2 * (int64_t)N_STATES; i++) {
        const MgTime time = (i * 1237 + offset) % (2 * (int64_t)N_STATES);
        if (time < N_STATES)
            mg_builder_push_state(builder, lane, 100 + time, kind, MG_NO_FIELDS);
        else
            mg_builder_pop_state(builder, lane, 100 + time);
    }
    g_autoptr(MgTrace) trace = mg_test_finish(builder);
    const MgRecords *states = &trace->records[MG_RECORD_STATE];
    g_assert_cmpint(trace->origin, ==, 100);
    g_assert_cmpuint(states->n_rows, ==, N_STATES);
    for (int row = 0; row < N_STATES; row++) {
        g_assert_cmpint(states->start[row], ==, row);
        g_assert_cmpint(states->end[row], ==, 2 * N_STATES - 1 - row);
        g_assert_cmpint(states->depth[row], ==, row);
    }
    g_assert_cmpuint(trace->repairs.length, ==, 1);
    g_assert_cmpstr(trace->repairs.items[0].sort->id, ==, "unsorted");
}

static void test_sibling_names_become_distinct(void)
{
    static const char *const names[] = {"a", "a #2", "a", "", "b/c"};
    static const char *const paths[] = {"/a", "/a #2", "/a #3", "/#1", "/b%2Fc"};
    MgBuilder *builder = mg_builder_new("names");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        mg_builder_add_resource(builder, MG_ROOT, mg_span(names[i]), mg_span(""));
    g_autoptr(MgTrace) trace = mg_test_finish(builder);
    for (MgResourceId i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = mg_trace_dup_path(trace, i + 1);
        g_assert_cmpstr(path, ==, paths[i]);
    }
    g_assert_cmpuint(trace->repairs.items[0].count, ==, 2);
}

static void test_any_name_survives_a_path(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(11);
    g_autoptr(GString) read = g_string_new(NULL);
    for (int round = 0; round < 5000; round++) {
        char name[7] = {0};
        for (size_t i = 0; i + 1 < sizeof name; i++)
            name[i] = "/%25F"[g_rand_int_range(rand, 0, 5)];
        g_autoptr(GString) path = g_string_new(NULL);
        mg_path_append(path, name);
        MgSpan rest = mg_span(path->str);
        g_assert_true(mg_path_next(&rest, read));
        g_assert_cmpstr(read->str, ==, name);
        g_assert_false(mg_path_next(&rest, read));
    }
}

static void test_links_with_one_key_match_in_order(void)
{
    static const struct {
        bool is_start;
        MgTime time;
    } halves[] = {{true, 0},   {true, 1},   {true, 2},  {false, 10}, {false, 11},
                  {false, 12}, {false, 23}, {true, 13}, {true, 30}};
    MgBuilder *builder = mg_builder_new("links");
    g_autoptr(MgLinkMatcher) matcher = mg_link_matcher_new(builder);
    for (size_t i = 0; i < G_N_ELEMENTS(halves); i++)
        mg_link_matcher_add(matcher, 0, mg_span("key"),
                            &(MgLinkHalf){halves[i].is_start, halves[i].time});
    mg_link_matcher_finish(matcher);
    g_autoptr(MgTrace) trace = mg_test_finish(builder);
    g_assert_cmpuint(trace->links.n_rows, ==, 4);
    for (MgRow row = 0; row < 4; row++)
        g_assert_cmpint(trace->links.end[row] - trace->links.start[row], ==, 10);
    g_assert_cmpstr(trace->repairs.items[0].sort->id, ==, "link-without-end");
}

static void test_limits_are_errors(void)
{
    for (int of_states = 0; of_states <= 1; of_states++) {
        g_autoptr(MgBuilder) builder = mg_builder_new("deep");
        const MgLaneId lane = mg_builder_get_lane(builder, MG_RECORD_STATE, MG_ROOT, 0);
        for (int depth = 0; of_states && depth <= MG_MAX_STATE_DEPTH; depth++)
            mg_builder_push_state(builder, lane, depth, 0, MG_NO_FIELDS);
        for (MgResourceId parent = 0; !of_states && parent <= MG_MAX_RESOURCE_DEPTH; parent++)
            mg_builder_add_resource(builder, parent, mg_span("child"), mg_span(""));
        g_autoptr(GError) error = NULL;
        g_assert_null(mg_builder_finish(builder, "test", NULL, &error));
        g_assert_error(error, MG_ERROR, MG_ERROR_LIMIT);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/builder/shuffled-steps-give-the-same-states",
                    test_shuffled_steps_give_the_same_states);
    g_test_add_func("/builder/sibling-names-become-distinct", test_sibling_names_become_distinct);
    g_test_add_func("/builder/any-name-survives-a-path", test_any_name_survives_a_path);
    g_test_add_func("/builder/links-with-one-key-match-in-order",
                    test_links_with_one_key_match_in_order);
    g_test_add_func("/builder/limits-are-errors", test_limits_are_errors);
    return g_test_run();
}
