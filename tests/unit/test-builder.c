#include "config.h"
#include "import/mg-import.h"
#include "import/mg-scratch.h"
#include "support/mg-test-support.h"
#include "trace/mg-item.h"
#include "trace/mg-link-matcher.h"
#include "trace/mg-path.h"

#if MG_HAVE_OTF2
#include <otf2/otf2.h>
#endif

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

static MgLaneId get_lane(MgBuilder *builder, MgResourceId resource, const char *track)
{
    return mg_builder_get_lane(builder, MG_RECORD_STATE, resource,
                               mg_builder_intern(builder, mg_span(track)));
}

static void add_state(MgBuilder *builder, MgLaneId lane, MgTime start, MgTime end, const char *name)
{
    mg_builder_add_state(builder, lane, start, end, mg_builder_intern_kind(builder, mg_span(name)),
                         MG_NO_FIELDS);
}

/* Empty for no state. Also checks that the state is on `resource`. */
static const char *name_state(const MgTrace *trace, MgItem state, MgResourceId resource)
{
    if (state.type == MG_ITEM_NONE)
        return "";
    const MgItemFacts facts = mg_item_get_facts(trace, state);
    g_assert_cmpuint(facts.resource, ==, resource);
    return mg_strings_get(&trace->kinds, facts.kind);
}

static const char *name_sender(const MgTrace *trace, MgRow link)
{
    return name_state(trace, mg_link_get_state(trace, link, MG_LINK_SOURCE),
                      trace->links.source[link]);
}

static const char *name_receiver(const MgTrace *trace, MgRow link)
{
    return name_state(trace, mg_link_get_state(trace, link, MG_LINK_TARGET),
                      trace->links.target[link]);
}

static void test_links_know_their_states(void)
{
    static const struct {
        MgTime time;
        const char *sender;
        const char *receiver;
    } cases[] = {
        {90, "", ""},          {100, "main", "main"},
        {110, "a", "main"},    {115, "a", "a"},
        {120, "b", "a"},       {130, "main", "b"},
        {140, "main", "main"}, {150, "instant", "instant"},
        {160, "tie", "tie"},   {170, "last", "c"},
        {200, "main", "main"}, {201, "", ""},
    };
    MgBuilder *builder = mg_builder_new("links");
    const MgResourceId rank =
        mg_builder_add_resource(builder, MG_ROOT, mg_span("rank"), mg_span(""));
    /* Neither a track with fewer states, nor one that is set aside, is the main one. */
    add_state(builder, get_lane(builder, rank, "small"), 50, 300, "wrong");
    mg_builder_set_track_role(builder, mg_builder_intern(builder, mg_span("aside")),
                              MG_TRACK_ASIDE);
    for (MgTime time = 50; time < 300; time++)
        add_state(builder, get_lane(builder, rank, "aside"), time, time + 1, "wrong");
    const MgLaneId lane = get_lane(builder, rank, "calls");
    add_state(builder, lane, 100, 200, "main");
    add_state(builder, lane, 110, 120, "a");
    add_state(builder, lane, 120, 130, "b");
    add_state(builder, lane, 150, 150, "instant");
    add_state(builder, lane, 160, 160, "tie");
    add_state(builder, lane, 160, 170, "c");
    add_state(builder, lane, 170, 170, "last");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        mg_builder_add_link(builder, &(MgLink){cases[i].time, cases[i].time, rank, rank});
    mg_builder_add_link(builder, &(MgLink){115, 115, MG_ROOT, rank});
    g_autoptr(MgTrace) trace = mg_test_finish(builder);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_assert_cmpstr(name_sender(trace, i), ==, cases[i].sender);
        g_assert_cmpstr(name_receiver(trace, i), ==, cases[i].receiver);
    }
    g_assert_cmpstr(name_sender(trace, G_N_ELEMENTS(cases)), ==, "");
}

static MgRow scan_for_state(const MgRecords *states, MgResourceId resource, MgTime time)
{
    MgRow found = MG_NO_STATE;
    for (const MgLane *lane = states->lanes; lane < states->lanes + states->n_lanes; lane++) {
        for (MgRow row = lane->first_row; lane->resource == resource && row < lane->end_row; row++)
            found = states->start[row] < time && time < states->end[row] ? row : found;
    }
    return found;
}

/* States overlap freely and links come in any order. States have even times and links odd ones. */
static void test_links_agree_with_a_scan(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(3);
    MgBuilder *builder = mg_builder_new("random");
    for (int i = 0; i < 4; i++)
        mg_builder_add_resource(builder, MG_ROOT, mg_span("rank"), mg_span(""));
    for (int i = 0; i < 2000; i++) {
        const MgTime start = (MgTime)2 * g_rand_int_range(rand, 0, 50000);
        const MgTime length = (MgTime)2 * g_rand_int_range(rand, 0, i % 20 == 0 ? 3000 : 60);
        add_state(builder, get_lane(builder, i % 3 + 1, "calls"), start, start + length, "work");
        mg_builder_add_link(
            builder,
            &(MgLink){start + 1, (MgTime)2 * g_rand_int_range(rand, 0, 50000) + 1, i % 5, i % 4});
    }
    g_autoptr(MgTrace) trace = mg_test_finish(builder);
    const MgRecords *states = &trace->records[MG_RECORD_STATE];
    const MgLinks *links = &trace->links;
    for (MgRow row = 0; row < links->n_rows; row++) {
        g_assert_cmpuint(links->state[MG_LINK_SOURCE][row], ==,
                         scan_for_state(states, links->source[row], links->start[row]));
        g_assert_cmpuint(links->state[MG_LINK_TARGET][row], ==,
                         scan_for_state(states, links->target[row], links->end[row]));
    }
}

/* Reads the file until the trace comes from the cache, which keeps none that has just changed. */
static MgTrace *import_from_cache(const char *path)
{
    for (int i = 0; i < 500; i++, g_usleep(10000)) {
        g_autoptr(MgTrace) trace = mg_import((const char *[]){path, NULL},
                                             &(MgImportOptions){.uses_cache = true}, NULL, NULL);
        g_assert_nonnull(trace);
        if (trace->file != NULL)
            return g_steal_pointer(&trace);
    }
    g_assert_not_reached();
}

static void test_paje_order_settles_one_instant(void)
{
    static const char text[] =
        "%EventDef PajePushState 1\n% Time date\n% Type string\n% Container string\n% Value "
        "string\n%EndEventDef\n"
        "%EventDef PajePopState 2\n% Time date\n% Type string\n% Container string\n%EndEventDef\n"
        "%EventDef PajeStartLink 3\n% Time date\n% Type string\n% Container string\n% Value "
        "string\n% StartContainer string\n% Key string\n%EndEventDef\n"
        "%EventDef PajeEndLink 4\n% Time date\n% Type string\n% Container string\n% Value "
        "string\n% EndContainer string\n% Key string\n%EndEventDef\n"
        "1 0 S b recv\n1 1 S a irecv\n2 1 S a\n"
        "1 1 S a isend\n3 1 L 0 m a k1\n2 1 S a\n"
        "1 1 S a send\n3 1 L 0 m a k2\n2 2 S a\n"
        "2 3 S b\n4 3 L 0 m b k1\n"
        "1 3 S b wait\n4 3 L 0 m b k2\n2 3 S b\n1 3 S b work\n2 4 S b\n";
    g_autoptr(MgScratch) scratch = mg_scratch_new(NULL);
    g_autofree char *path = g_build_filename(scratch->path, "ties.paje", NULL);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
    g_autoptr(MgTrace) trace = import_from_cache(path);
    g_assert_cmpuint(trace->links.n_rows, ==, 2);
    g_assert_cmpstr(name_sender(trace, 0), ==, "isend");
    g_assert_cmpstr(name_receiver(trace, 0), ==, "recv");
    g_assert_cmpstr(name_sender(trace, 1), ==, "send");
    g_assert_cmpstr(name_receiver(trace, 1), ==, "wait");
}

/* The calls of the collective of the state in `row`, with a star after the root's. */
static void assert_partners(const MgTrace *trace, MgRow row, const char *expected)
{
    const MgCollective *collective = mg_state_get_collective(trace, mg_item_from_state(trace, row));
    g_autoptr(GString) names = g_string_new(NULL);
    for (uint32_t i = collective != NULL ? collective->first_call : MG_NONE; i != MG_NONE;
         i = trace->collectives.calls[i].next) {
        const MgCollectiveCall *call = &trace->collectives.calls[i];
        g_string_append_printf(
            names, "%s%s ",
            name_state(trace, mg_item_from_state(trace, call->state), call->resource),
            i == collective->root_call ? "*" : "");
    }
    g_assert_cmpstr(g_strchomp(names->str), ==, expected);
}

static MgTrace *import_paraver(const char *records)
{
    g_autoptr(MgScratch) scratch = mg_scratch_new(NULL);
    g_autofree char *path = g_build_filename(scratch->path, "run.prv", NULL);
    g_autofree char *text = g_strconcat("#Paraver ():90_ns:0:1:2(1:0,1:0)\n", records, NULL);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
    return mg_import((const char *[]){path, NULL}, &(MgImportOptions){0}, NULL, NULL);
}

static void test_paraver_messages_know_their_calls(void)
{
    /* The first arrives as a wait ends, and the second before its receive begins. */
    g_autoptr(MgTrace) trace =
        import_paraver("1:0:1:1:1:0:90:1\n1:0:1:2:1:0:90:1\n"
                       "2:0:1:1:1:10:50000001:3\n2:0:1:1:1:10:50000001:0\n"
                       "2:0:1:1:1:10:50000001:1\n2:0:1:1:1:20:50000001:0\n"
                       "2:0:1:1:1:25:50000001:3\n2:0:1:1:1:25:50000001:0\n"
                       "2:0:1:2:1:5:50000001:5\n2:0:1:2:1:30:50000001:0\n"
                       "2:0:1:2:1:30:50000001:2\n2:0:1:2:1:40:50000001:0\n"
                       "3:0:1:1:1:10:20:0:1:2:1:30:30:8:0\n3:0:1:1:1:25:25:0:1:2:1:30:27:8:0\n");
    g_assert_cmpstr(name_sender(trace, 0), ==, "MPI_Send");
    g_assert_cmpstr(name_receiver(trace, 0), ==, "MPI_Wait");
    g_assert_cmpstr(name_sender(trace, 1), ==, "MPI_Isend");
    g_assert_cmpstr(name_receiver(trace, 1), ==, "MPI_Recv");
}

static void test_paraver_collectives_survive_a_cut(void)
{
    /* The cut fell inside the first task's barrier, and before the second's. */
    g_autoptr(MgTrace) trace =
        import_paraver("2:0:1:1:1:12:50000002:0\n"
                       "2:0:1:2:1:10:50000002:8:50100004:1\n2:0:1:2:1:12:50000002:0\n"
                       "2:0:1:1:1:20:50000002:8:50100004:1\n2:0:1:1:1:32:50000002:0\n"
                       "2:0:1:2:1:30:50000002:8:50100004:1\n2:0:1:2:1:32:50000002:0\n"
                       "2:0:1:1:1:40:50000002:7:50100004:1\n2:0:1:1:1:52:50000002:0\n"
                       "2:0:1:2:1:50:50100004:1:50100003:1\n2:0:1:2:1:50:50000002:7\n"
                       "2:0:1:2:1:51:50000002:0\n");
    assert_partners(trace, 0, "MPI_Barrier MPI_Barrier");
    assert_partners(trace, 1, "MPI_Bcast MPI_Bcast*");
    assert_partners(trace, 2, "");
}

static void test_collective_calls_know_each_other(void)
{
    /* Resources 1 and 2 are threads of member 1, which call in turn. */
    static const struct {
        const char *name;
        MgCollectiveRecord record;
        const char *partners;
    } cases[] = {
        {"a", {7, 0, 1, 1, false, 130}, "a e*"}, {"b", {7, 0, 1, 2, true, 110}, "b* d"},
        {"c", {7, 1, 3, 3, false, 105}, "c"},    {"d", {7, 0, 3, 3, false, 140}, "b* d"},
        {"e", {7, 0, 3, 3, true, 150}, "a e*"},  {"f", {8, 0, 4, 4, false, 110}, "f"},
    };
    MgBuilder *builder = mg_builder_new("collectives");
    for (int i = 0; i < 4; i++)
        mg_builder_add_resource(builder, MG_ROOT, mg_span("thread"), mg_span(""));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const MgCollectiveRecord *record = &cases[i].record;
        add_state(builder, get_lane(builder, record->resource, "calls"), record->end - 5,
                  record->end, cases[i].name);
        mg_builder_add_collective_call(builder, record);
    }
    add_state(builder, get_lane(builder, 4, "calls"), 110, 120, "work");
    g_autoptr(MgTrace) trace = mg_test_finish(builder);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_partners(trace, i, cases[i].partners);
    assert_partners(trace, G_N_ELEMENTS(cases), "");
}

#if MG_HAVE_OTF2
/* As otf2-print shows, 6 ranks share a broadcast from rank 0, a barrier and 10 reductions, and each
 * half of them has 10 reductions of its own. */
static void test_otf2_collectives(void)
{
    g_autoptr(MgTrace) trace = import_from_cache(
        g_test_get_filename(G_TEST_DIST, "data", "otf2", "eztrace-stencil-6.tar.xz", NULL));
    const MgCollectives *collectives = &trace->collectives;
    uint32_t by_size[7] = {0};
    for (const MgCollective *each = collectives->items;
         each < collectives->items + collectives->count; each++) {
        g_autofree char *name =
            g_strconcat("MPI_", mg_strings_get(&trace->kinds, each->operation), NULL);
        for (uint32_t i = each->first_call; i != MG_NONE; i = collectives->calls[i].next) {
            const MgCollectiveCall *call = &collectives->calls[i];
            g_assert_cmpstr(
                name_state(trace, mg_item_from_state(trace, call->state), call->resource), ==,
                name);
            g_assert_cmpint(
                i == each->root_call, ==,
                strcmp(name, "MPI_Bcast") == 0 &&
                    strcmp(mg_trace_get_resource_name(trace, call->resource), "P#0T#0") == 0);
        }
        by_size[MIN(each->n_calls, 6)]++;
    }
    g_assert_cmpmem(by_size, sizeof by_size, ((uint32_t[]){0, 0, 0, 20, 0, 0, 12}), sizeof by_size);
}

static OTF2_FlushType always_flush(void *data, OTF2_FileType type, OTF2_LocationRef location,
                                   void *caller, bool is_final)
{
    return OTF2_FLUSH;
}

static void test_otf2_self_communicator_joins_nobody(void)
{
    static const OTF2_FlushCallbacks flushing = {always_flush, NULL};
    g_autoptr(MgScratch) scratch = mg_scratch_new(NULL);
    OTF2_Archive *archive = OTF2_Archive_Open(scratch->path, "self", OTF2_FILEMODE_WRITE, 1 << 20,
                                              1 << 20, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    OTF2_Archive_SetFlushCallbacks(archive, &flushing, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(archive);
    OTF2_Archive_OpenEvtFiles(archive);
    OTF2_GlobalDefWriter *writer = OTF2_Archive_GetGlobalDefWriter(archive);
    for (uint32_t rank = 0; rank < 2; rank++) {
        OTF2_GlobalDefWriter_WriteLocationGroup(writer, rank, 0, OTF2_LOCATION_GROUP_TYPE_PROCESS,
                                                0, OTF2_UNDEFINED_LOCATION_GROUP);
        OTF2_GlobalDefWriter_WriteLocation(writer, rank, 0, OTF2_LOCATION_TYPE_CPU_THREAD, 1, rank);
        OTF2_EvtWriter_MpiCollectiveEnd(OTF2_Archive_GetEvtWriter(archive, rank), NULL, 5,
                                        OTF2_COLLECTIVE_OP_BARRIER, 0, OTF2_UNDEFINED_UINT32, 0, 0);
    }
    OTF2_GlobalDefWriter_WriteGroup(writer, 0, 0, OTF2_GROUP_TYPE_COMM_SELF, OTF2_PARADIGM_MPI,
                                    OTF2_GROUP_FLAG_NONE, 0, NULL);
    OTF2_GlobalDefWriter_WriteComm(writer, 0, 0, 0, OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
    g_assert_cmpint(OTF2_Archive_Close(archive), ==, OTF2_SUCCESS);
    g_autoptr(MgTrace) trace = import_from_cache(scratch->path);
    g_assert_cmpuint(trace->collectives.count, ==, 2);
}
#endif

int main(int argc, char **argv)
{
    g_autoptr(MgScratch) cache = mg_scratch_new(NULL);
    g_setenv("XDG_CACHE_HOME", cache->path, TRUE);
    g_setenv("MARGAY_CACHE_AFTER_MS", "0", TRUE);
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/builder/shuffled-steps-give-the-same-states",
                    test_shuffled_steps_give_the_same_states);
    g_test_add_func("/builder/sibling-names-become-distinct", test_sibling_names_become_distinct);
    g_test_add_func("/builder/any-name-survives-a-path", test_any_name_survives_a_path);
    g_test_add_func("/builder/links-with-one-key-match-in-order",
                    test_links_with_one_key_match_in_order);
    g_test_add_func("/builder/limits-are-errors", test_limits_are_errors);
    g_test_add_func("/builder/links-know-their-states", test_links_know_their_states);
    g_test_add_func("/builder/links-agree-with-a-scan", test_links_agree_with_a_scan);
    g_test_add_func("/builder/paje-order-settles-one-instant", test_paje_order_settles_one_instant);
    g_test_add_func("/builder/collective-calls-know-each-other",
                    test_collective_calls_know_each_other);
    g_test_add_func("/builder/paraver-messages-know-their-calls",
                    test_paraver_messages_know_their_calls);
    g_test_add_func("/builder/paraver-collectives-survive-a-cut",
                    test_paraver_collectives_survive_a_cut);
#if MG_HAVE_OTF2
    g_test_add_func("/builder/otf2-collectives", test_otf2_collectives);
    g_test_add_func("/builder/otf2-self-communicator-joins-nobody",
                    test_otf2_self_communicator_joins_nobody);
#endif
    return g_test_run();
}
