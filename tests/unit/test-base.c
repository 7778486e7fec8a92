#include "base/mg-output.h"
#include "base/mg-parallel.h"
#include "base/mg-pipeline.h"
#include "base/mg-strings.h"
#include "base/mg-text.h"
#include "base/mg-time.h"

#include <glib/gstdio.h>

static void assert_text(char *actual, const char *expected)
{
    g_assert_cmpstr(actual, ==, expected);
    g_free(actual);
}

static void test_times_are_exact(void)
{
    static const struct {
        const char *text;
        MgTimeUnit unit;
        MgTime time;
    } cases[] = {
        {"1798176023.023698501", MG_UNIT_S, 1798176023023698501},
        {"1798176023023698501", MG_UNIT_NS, 1798176023023698501},
        {"179817602302369.501", MG_UNIT_NS, 179817602302370},
        {"-798176023023698501", MG_UNIT_NS, -798176023023698501},
        {"12.345678", MG_UNIT_S, 12345678000},
        {"0.987654321", MG_UNIT_S, 987654321},
        {"1234567.5", MG_UNIT_US, 1234567500},
        {"0,25", MG_UNIT_S, 250000000},
        {"-1.5", MG_UNIT_MS, -1500000},
        {".5", MG_UNIT_US, 500},
        {"7.", MG_UNIT_NS, 7},
        {"72.7844135", MG_UNIT_MS, 72784414},
        {"72.78441349999", MG_UNIT_MS, 72784413},
        {"1.6e+15", MG_UNIT_US, 1600000000000000000},
        {"1e-9", MG_UNIT_S, 1},
        {"4e-11", MG_UNIT_S, 0},
        {"0e9999", MG_UNIT_S, 0},
        {"000000000000000000000000001", MG_UNIT_S, 1000000000},
    };
    MgTime time = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_assert_cmpint(mg_time_parse(mg_span(cases[i].text), cases[i].unit, &time), ==,
                        MG_TIME_OK);
        g_assert_cmpint(time, ==, cases[i].time);
    }
    static const char *const malformed[] = {
        "", "-", ".", "1e", "1e+", "1.2.3", "0.12345:", "0.x23456789", "nan", "0x10", "1 "};
    for (size_t i = 0; i < G_N_ELEMENTS(malformed); i++)
        g_assert_cmpint(mg_time_parse(mg_span(malformed[i]), MG_UNIT_S, &time), ==,
                        MG_TIME_MALFORMED);
    g_assert_cmpint(mg_time_parse(mg_span("9999999999999999999"), MG_UNIT_NS, &time), ==,
                    MG_TIME_OUT_OF_RANGE);
    g_assert_cmpint(mg_time_parse(mg_span("5e9"), MG_UNIT_S, &time), ==, MG_TIME_OUT_OF_RANGE);
    g_assert_cmpint(mg_time_parse(mg_span("99999999999999999999"), MG_UNIT_NS, &time), ==,
                    MG_TIME_OUT_OF_RANGE);
}

static void test_times_for_people(void)
{
    MgTime time = 0;
    g_assert_true(mg_time_parse_with_unit("1.5 ms", &time));
    g_assert_cmpint(time, ==, 1500000);
    g_assert_false(mg_time_parse_with_unit("15", &time));
    g_assert_false(mg_time_parse_with_unit("15kg", &time));
    assert_text(mg_time_format(294974000), "295 ms");
    assert_text(mg_time_format(1234567), "1.235 ms");
    assert_text(mg_time_format(-999), "−999 ns");
    assert_text(mg_time_format_range(1000000100, 1000000350, 10), "1.0000001 – 1.00000035 s");
}

static void test_strings_differ_by_any_byte(void)
{
    g_auto(MgStrings) strings = {0};
    for (int pass = 0; pass < 2; pass++) {
        MgStringId expected = 0;
        for (size_t length = 0; length <= 20; length++) {
            for (size_t odd = 0; odd <= length; odd++) {
                char text[21] = {0};
                text[odd] = 'x';
                g_assert_cmpuint(mg_strings_intern(&strings, (MgSpan){text, length}), ==, expected);
                const MgSpan kept = mg_strings_get_span(&strings, expected++);
                g_assert_cmpmem(kept.data, kept.length, text, length);
            }
        }
    }
    g_assert_cmpuint(mg_strings_find(&strings, mg_span("absent")), ==, MG_NONE);
}

static void test_text_stays_text(void)
{
    assert_text(mg_text_dup_utf8((MgSpan){"caf\xE9 \x80\0", 7}), "café €\uFFFD");
    assert_text(mg_text_dup_utf8(mg_span("déjà \xC3\xA9t\xC3")), "déjà ét\uFFFD");
    assert_text(mg_text_dup_printable("a\033[2J\n\302\233é\342\200\250"),
                "a\\x1b[2J\\x0a\\x9bé\\u2028");
    assert_text(mg_text_dup_shortened("ééé", 2), "éé…");
    g_assert_true(mg_text_is_formula(mg_span("=1+1")));
    g_assert_true(mg_text_is_formula(mg_span("@SUM(A1)")));
    g_assert_false(mg_text_is_formula(mg_span("-[View draw]")));
}

static void test_numbers_for_people(void)
{
    assert_text(mg_text_format_count(1234567), "1,234,567");
    assert_text(mg_text_format_percent(0.99996), "99.9 %");
    assert_text(mg_text_format_percent(1), "100 %");
    assert_text(mg_text_format_percent(1e-6), "< 0.1 %");
    g_assert_cmpint(mg_text_compare_naturally("rank-2", "rank-10"), <, 0);
    g_assert_cmpint(mg_text_compare_naturally("rank-10b", "rank-10a"), >, 0);
}

static void count_visit(size_t index, uint32_t worker, void *visits)
{
    g_assert_cmpuint(worker, <, mg_parallel_get_threads());
    ((int *)visits)[index]++;
}

static void test_parallel_loop_visits_each_once(void)
{
    int visits[500] = {0};
    mg_parallel_set_threads(5);
    for (size_t count = 0; count <= G_N_ELEMENTS(visits); count++)
        mg_parallel_for(count, count_visit, visits);
    for (size_t i = 0; i < G_N_ELEMENTS(visits); i++)
        g_assert_cmpint(visits[i], ==, G_N_ELEMENTS(visits) - i);
}

static bool take_count(size_t slot, void *data)
{
    int *batches = data;
    batches[slot] = batches[MG_PIPELINE_SLOTS]++;
    return batches[slot] < 1000;
}

static void negate(size_t slot, void *batches)
{
    g_thread_yield();
    ((int *)batches)[slot] *= -1;
}

static void test_pipeline_keeps_order(void)
{
    for (uint32_t threads = 1; threads <= 16; threads *= 2) {
        mg_parallel_set_threads(threads);
        int batches[MG_PIPELINE_SLOTS + 1] = {0};
        MgPipeline *pipeline = mg_pipeline_new((MgStages){take_count, negate}, batches);
        int expected = 0;
        for (size_t slot = 0; mg_pipeline_next(pipeline, &slot); expected++) {
            g_thread_yield();
            g_assert_cmpint(batches[slot], ==, -expected);
        }
        g_assert_cmpint(expected, ==, 1000);
        mg_pipeline_free(pipeline);
    }
}

static void test_output_is_all_or_nothing(void)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "out", NULL);
    g_assert_true(g_file_set_contents(path, "old", -1, NULL));
    for (int commits = 0; commits <= 1; commits++) {
        MgOutput *output = mg_output_new(path, NULL);
        g_assert_true(mg_output_write(output, mg_span("new")));
        g_assert_true(!commits || mg_output_commit(output, NULL));
        mg_output_free(output);
        char *contents = NULL;
        g_assert_true(g_file_get_contents(path, &contents, NULL, NULL));
        assert_text(contents, commits ? "new" : "old");
    }
    g_assert_cmpint(g_unlink(path), ==, 0);
    g_assert_cmpint(g_rmdir(folder), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/base/times-are-exact", test_times_are_exact);
    g_test_add_func("/base/times-for-people", test_times_for_people);
    g_test_add_func("/base/strings-differ-by-any-byte", test_strings_differ_by_any_byte);
    g_test_add_func("/base/text-stays-text", test_text_stays_text);
    g_test_add_func("/base/numbers-for-people", test_numbers_for_people);
    g_test_add_func("/base/parallel-loop-visits-each-once", test_parallel_loop_visits_each_once);
    g_test_add_func("/base/pipeline-keeps-order", test_pipeline_keeps_order);
    g_test_add_func("/base/output-is-all-or-nothing", test_output_is_all_or_nothing);
    return g_test_run();
}
