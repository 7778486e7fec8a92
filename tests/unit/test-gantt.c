#include "draw/gantt/mg-gantt.h"
#include "draw/mg-palette.h"
#include "support/mg-test-support.h"

typedef struct {
    MgIndex *index;
    MgModel *model;
    MgPalette *palette;
    MgRowChoices choices;
    MgGanttRows rows;
    MgGanttScene scene;
    MgGantt gantt;
    MgDrawList list;
} Chart;

static void chart_clear(Chart *chart)
{
    mg_index_free(chart->index);
    mg_model_unref(chart->model);
    mg_palette_free(chart->palette);
    mg_row_choices_clear(&chart->choices);
    mg_gantt_rows_clear(&chart->rows);
    mg_gantt_clear(&chart->gantt);
    mg_draw_list_clear(&chart->list);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Chart, chart_clear)

/* Takes the trace. */
static Chart chart_new(MgTrace *trace)
{
    Chart chart = {mg_index_new(trace, NULL, NULL),
                   mg_model_new(trace, &(MgModelOptions){0}, NULL, NULL)};
    chart.palette = mg_palette_new(chart.model, chart.model, (MgPaletteOptions){0});
    mg_trace_unref(trace);
    return chart;
}

static void lay_out(Chart *chart, MgTime from, MgTime to)
{
    mg_gantt_rows_list(&chart->rows, chart->index, chart->model, &(MgScope){from, to},
                       &chart->choices);
    chart->scene = (MgGanttScene){chart->index,
                                  chart->model,
                                  &chart->rows,
                                  chart->palette->of_trace_kind,
                                  &mg_light_theme,
                                  from,
                                  to};
    mg_draw_list_reset(&chart->list);
    mg_gantt_lay_out(&chart->gantt, &chart->list, &chart->scene, (MgRect){0, 0, 800, 400});
}

static void test_boxes_follow_the_pixels_not_the_states(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(31);
    for (uint64_t n_states = 20000; n_states <= 320000; n_states *= 4) {
        g_auto(Chart) chart = chart_new(mg_test_busy_trace(rand, n_states, 8, 1));
        lay_out(&chart, 0, chart.index->trace->duration);
        g_assert_cmpuint(chart.list.boxes.length, >, (size_t)8 * 200);
        g_assert_cmpuint(chart.list.boxes.length, <, (size_t)8 * 1500);
        g_assert_cmpuint(chart.gantt.n_undrawn_links, >=, n_states / 17);
    }
}

static void test_pointing_finds_the_state_drawn_there(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(32);
    g_auto(Chart) chart = chart_new(mg_test_busy_trace(rand, 900, 3, 3));
    const MgRecords *states = &chart.index->trace->records[MG_RECORD_STATE];
    lay_out(&chart, 40000, 60000);
    chart.gantt.targets.length = 0;
    int n_checked = 0;
    for (uint32_t lane = 0; lane < states->n_lanes; lane++) {
        for (MgRow row = states->lanes[lane].first_row; row < states->lanes[lane].end_row; row++) {
            const MgItem item = mg_item_in_lane(MG_RECORD_STATE, lane, row);
            const MgRect rect = mg_gantt_locate(&chart.gantt, &chart.scene, item);
            if (rect.width < 8)
                continue;
            const MgPoint middle = {rect.x + rect.width / 2, rect.y + rect.height / 2};
            g_assert_true(mg_item_equal(mg_gantt_pick(&chart.gantt, &chart.scene, middle), item));
            const MgBox *top = chart.list.boxes.items + chart.list.boxes.length - 1;
            while (!(top->left <= middle.x && middle.x < top->right && top->top <= middle.y &&
                     middle.y < top->bottom))
                top--;
            g_assert_cmphex(top->colour, ==, chart.palette->of_trace_kind[states->kind[row]]);
            n_checked++;
        }
    }
    g_assert_cmpint(n_checked, >, 50);
}

/* 200,000 states of 100 ns, but for one of a rare kind and one forty times as long. */
static void test_short_outliers_stay_visible(void)
{
    MgBuilder *builder = mg_builder_new("needles");
    const MgResourceId resource =
        mg_builder_add_resource(builder, MG_ROOT, mg_span("r"), mg_span(""));
    const MgLaneId lane = mg_builder_get_lane(builder, MG_RECORD_STATE, resource, 0);
    const MgKindId kinds[] = {mg_builder_intern_kind(builder, mg_span("a")),
                              mg_builder_intern_kind(builder, mg_span("b")),
                              mg_builder_intern_kind(builder, mg_span("rare"))};
    MgTime now = 0;
    for (int i = 0; i < 200000; i++) {
        mg_builder_push_state(builder, lane, now, kinds[i == 50001 ? 2 : i % 2], MG_NO_FIELDS);
        mg_builder_pop_state(builder, lane, now += i == 150000 ? 4000 : 100);
    }
    g_auto(Chart) chart = chart_new(mg_test_finish(builder));
    lay_out(&chart, 0, now);
    g_assert_cmpuint(chart.gantt.targets.length, ==, 2);
    for (size_t i = 0; i < 2; i++) {
        const MgPoint tip = chart.gantt.targets.items[i].from;
        g_assert_cmpuint(
            mg_gantt_pick(&chart.gantt, &chart.scene, (MgPoint){tip.x + 1, tip.y + 4}).row, ==,
            i == 0 ? 50001 : 150000);
    }
}

static char *dup_row_names(const Chart *chart)
{
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < chart->rows.lines.length; i++)
        g_string_append_printf(
            names, "%s ",
            mg_trace_get_resource_name(chart->index->trace, chart->rows.lines.items[i].resource));
    return g_string_free(names, FALSE);
}

static void test_rows_sort_pin_and_fold(void)
{
    static const char *const names[] = {"w10", "w2", "w1"};
    MgBuilder *builder = mg_builder_new("rows");
    const MgKindId kind = mg_builder_intern_kind(builder, mg_span("a"));
    for (int i = 0; i < 3; i++) {
        const MgLaneId lane = mg_builder_get_lane(
            builder, MG_RECORD_STATE,
            mg_builder_add_resource(builder, MG_ROOT, mg_span(names[i]), mg_span("")), 0);
        for (int depth = 0; depth <= (i + 1) % 3; depth++)
            mg_builder_add_state(builder, lane, depth, 100 - depth, kind, MG_NO_FIELDS);
    }
    g_auto(Chart) chart = chart_new(mg_test_finish(builder));
    static const char *const expected[] = {"w10 w2 w1 ", "w1 w2 w10 ", "w2 w10 w1 ",
                                           "w1 w2 w10 w10 "};
    for (int step = 0; step < 4; step++) {
        chart.choices.folding = MG_FOLD_ALL;
        chart.choices.order = MIN(step, MG_ORDER_ACTIVITY);
        if (step == 3) {
            mg_vector_push(&chart.choices.pins, 3);
            mg_int_map_set(&chart.choices.is_folded, 1, false);
        }
        lay_out(&chart, 0, 100);
        g_autofree char *found = dup_row_names(&chart);
        g_assert_cmpstr(found, ==, expected[step]);
    }
}

static void test_only_counters_that_move_go_under_their_host(void)
{
    MgBuilder *builder = mg_builder_new("hosts");
    const MgKindId kind = mg_builder_intern_kind(builder, mg_span("work"));
    const char *const hosts[] = {"moving", "still", "last"};
    for (size_t i = 0; i < G_N_ELEMENTS(hosts); i++) {
        const MgResourceId host =
            mg_builder_add_resource(builder, MG_ROOT, mg_span(hosts[i]), mg_span(""));
        const MgResourceId rank =
            mg_builder_add_resource(builder, host, mg_span("rank"), mg_span(""));
        const MgLaneId states = mg_builder_get_lane(builder, MG_RECORD_STATE, rank, 0);
        mg_builder_push_state(builder, states, 0, kind, MG_NO_FIELDS);
        mg_builder_pop_state(builder, states, 100);
        const MgLaneId counter = mg_builder_get_lane(builder, MG_RECORD_VARIABLE, host, 0);
        mg_builder_set_variable(builder, counter, 0, 1);
        if (i == 0)
            mg_builder_set_variable(builder, counter, 50, 2);
    }
    g_auto(Chart) chart = chart_new(mg_test_finish(builder));
    lay_out(&chart, 0, 100);
    g_assert_cmpuint(chart.rows.lines.length, ==, 4);
    g_assert_cmpstr(
        mg_trace_get_resource_name(chart.index->trace, chart.rows.lines.items[1].resource), ==,
        "moving");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/gantt/boxes-follow-the-pixels-not-the-states",
                    test_boxes_follow_the_pixels_not_the_states);
    g_test_add_func("/gantt/pointing-finds-the-state-drawn-there",
                    test_pointing_finds_the_state_drawn_there);
    g_test_add_func("/gantt/short-outliers-stay-visible", test_short_outliers_stay_visible);
    g_test_add_func("/gantt/rows-sort-pin-and-fold", test_rows_sort_pin_and_fold);
    g_test_add_func("/gantt/only-counters-that-move-go-under-their-host",
                    test_only_counters_that_move_go_under_their_host);
    return g_test_run();
}
