#include "aggregate/mg-stats.h"
#include "base/mg-select.h"
#include "support/mg-test-support.h"
#include "trace/mg-listing.h"

#include <stdlib.h>

typedef struct {
    const MgStripe *stripe;
    MgTime grain;
    double total;
    MgTime first;
    MgTime last;
} Visit;

static void check_summary(const MgSummary *summary, void *data)
{
    Visit *visit = data;
    g_assert_true(summary->is_single || summary->end - summary->start <= visit->grain);
    g_assert_cmpint(summary->start, >=, visit->last);
    visit->first = MIN(visit->first, summary->start);
    visit->last = summary->end;
    visit->total += summary->total;
}

static void test_a_walk_meets_every_record_in_range_once(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(21);
    for (uint32_t round = 0; round < 60; round++) {
        g_autoptr(MgTrace) trace = mg_test_busy_trace(rand, 1 + round * round, 1, 1 + round % 4);
        g_autoptr(MgIndex) index = mg_index_new(trace, NULL, NULL);
        const MgRecords *states = &trace->records[MG_RECORD_STATE];
        const MgTime from = g_rand_int_range(rand, 0, (int)trace->duration + 1);
        const MgTime to = g_rand_int_range(rand, (int)from, (int)trace->duration + 1);
        for (uint32_t depth = 0; depth < index->lanes[0].n_stripes; depth++) {
            Visit visit = {&index->lanes[0].stripes[depth], round % 3 == 0 ? -1 : (to - from) / 7,
                           .first = INT64_MAX};
            mg_stripe_walk(visit.stripe, from, to, visit.grain, check_summary, &visit);
            double least = 0;
            double most = 0;
            for (MgRow row = 0; row < states->n_rows; row++) {
                const double length = states->depth[row] == depth
                                          ? (double)MAX(states->end[row] - states->start[row], 1)
                                          : 0;
                least += states->end[row] >= from && states->start[row] <= to ? length : 0;
                most += states->start[row] >= visit.first && states->end[row] <= visit.last ? length
                                                                                            : 0;
            }
            g_assert_cmpfloat(visit.total, >=, least * (1 - 1e-5));
            g_assert_cmpfloat(visit.total, <=, (visit.grain < 0 ? least : most) * (1 + 1e-5));
        }
    }
}

static int compare_items(const void *a, const void *b, void *trace)
{
    return mg_item_compare(trace, *(const MgItem *)a, *(const MgItem *)b);
}

/* By looking at every record. */
static GArray *list_plainly(MgTrace *trace, const MgScope *scope, const char *name)
{
    GArray *items = g_array_new(FALSE, FALSE, sizeof(MgItem));
    for (int type = 0; type < MG_N_LANE_RECORDS; type++) {
        const MgRecords *records = &trace->records[type];
        for (uint32_t lane = 0; lane < records->n_lanes; lane++) {
            for (MgRow row = records->lanes[lane].first_row; row < records->lanes[lane].end_row;
                 row++) {
                const MgItem item = mg_item_in_lane(type, lane, row);
                if (mg_scope_has(scope, records->lanes[lane].resource) &&
                    mg_scope_touches(scope, trace, records->start[row], records->end[row]) &&
                    (name == NULL ||
                     strcmp(name, mg_strings_get(&trace->kinds, records->kind[row])) == 0))
                    g_array_append_val(items, item);
            }
        }
    }
    for (MgRow row = 0; row < trace->links.n_rows && name == NULL; row++) {
        const MgItem item = {MG_ITEM_LINK, 0, row};
        if (mg_scope_has(scope, trace->links.source[row]) &&
            mg_scope_touches(scope, trace, trace->links.start[row], trace->links.start[row]))
            g_array_append_val(items, item);
    }
    g_array_sort_with_data(items, compare_items, trace);
    return items;
}

static void test_listing_is_every_record_in_order(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(22);
    for (uint32_t round = 0; round < 30; round++) {
        g_autoptr(MgTrace) trace = mg_test_busy_trace(rand, 600, 5, 3);
        g_autoptr(MgIndex) index = mg_index_new(trace, NULL, NULL);
        g_autoptr(MgSearch) search =
            round % 2 == 1 ? mg_search_new(trace, "^WAIT$|^wait$", NULL, NULL) : NULL;
        g_auto(MgScope) scope = {g_rand_int_range(rand, 0, (int)trace->duration / 2),
                                 round % 5 == 0 ? 0 : trace->duration * 2 / 3};
        mg_scope_filter(&scope, trace, NULL, (const char *[]){"r[13]", NULL});
        g_autoptr(GArray) expected = list_plainly(trace, &scope, search != NULL ? "wait" : NULL);
        const size_t limit = round % 3 == 0 ? 7 : SIZE_MAX;
        MgListing listing;
        mg_listing_init(&listing, index, &scope, search, limit, NULL);
        g_assert_cmpuint(listing.items.length, ==, MIN(expected->len, limit));
        g_assert_true(listing.is_cut_short == (expected->len > limit));
        for (size_t i = 0; i < listing.items.length; i++)
            g_assert_true(
                mg_item_equal(listing.items.items[i], g_array_index(expected, MgItem, i)));
        g_free(listing.items.items);
    }
}

static void test_search_steps_through_every_hit_both_ways(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(23);
    g_autoptr(MgTrace) trace = mg_test_busy_trace(rand, 3000, 4, 3);
    g_autoptr(MgSearch) search = mg_search_new(trace, "rea+d", NULL, NULL);
    g_autoptr(GArray) hits = list_plainly(trace, &(MgScope){0}, "read");
    g_assert_cmpuint(hits->len, >, 100);
    g_assert_cmpuint(search->n_hits, ==, hits->len);
    MgItem item = {0};
    for (guint i = 0; i <= hits->len; i++) {
        const MgItem next = mg_search_step(search, item, 1);
        g_assert_true(mg_item_equal(next, g_array_index(hits, MgItem, i % hits->len)));
        g_assert_cmpuint(mg_search_count_before(search, next), ==, i % hits->len);
        g_assert_true(i == 0 || mg_item_equal(mg_search_step(search, next, -1), item));
        item = next;
    }
}

static int compare_times(const void *a, const void *b)
{
    return (*(const MgTime *)a > *(const MgTime *)b) - (*(const MgTime *)a < *(const MgTime *)b);
}

static void test_quantiles_agree_with_sorting(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(24);
    for (size_t count = 1; count < 300; count++) {
        MgTime values[300];
        MgTime sorted[300];
        for (size_t i = 0; i < count; i++)
            sorted[i] = values[i] = g_rand_int_range(rand, 0, count % 2 == 0 ? 4 : 1000);
        qsort(sorted, count, sizeof *sorted, compare_times);
        for (uint32_t percent = 1; percent <= 100; percent += 7)
            g_assert_cmpint(mg_select_quantile(values, count, percent), ==,
                            sorted[(size_t)ceil((double)(count * percent) / 100) - 1]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/index/a-walk-meets-every-record-in-range-once",
                    test_a_walk_meets_every_record_in_range_once);
    g_test_add_func("/index/listing-is-every-record-in-order",
                    test_listing_is_every_record_in_order);
    g_test_add_func("/index/search-steps-through-every-hit-both-ways",
                    test_search_steps_through_every_hit_both_ways);
    g_test_add_func("/index/quantiles-agree-with-sorting", test_quantiles_agree_with_sorting);
    return g_test_run();
}
