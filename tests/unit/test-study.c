/* The study and the session, on a few results whose values are easy to work out apart. A run's one
 * path is a number: product = number × factor, parity = product % 2, total = Σ product + offset. */
#include "base/mg-error.h"
#include "report/arrange/mg-table-sort.h"
#include "report/mg-table.h"
#include "study/mg-session.h"

#include <stdatomic.h>

#define REFUSED_FACTOR 13
#define MAX_RUNS 5

static const MgSetting factor_setting = {"factor", MG_SETTING_COUNT, .fallback = "1", .most = 99};
static const MgSetting offset_setting = {"offset", MG_SETTING_COUNT, .most = 99};

static atomic_int n_products;
static atomic_int n_labels;

static void *compute_product(const MgInputs *inputs, GError **error)
{
    const uint32_t factor = mg_get_count(inputs, &factor_setting);
    n_products++;
    if (factor == REFUSED_FACTOR)
        g_set_error_literal(error, MG_ERROR, MG_ERROR_USAGE, "unlucky");
    return MG_BOX(int64_t, g_ascii_strtoll(mg_get_paths(inputs)[0], NULL, 10) * factor);
}

static const MgResultType product_result = {
    "product",
    .reads.settings = {&factor_setting},
    .compute = compute_product,
    .free = g_free,
};

static int64_t get_integer(const MgInputs *inputs, const MgResultType *type)
{
    const int64_t *value = mg_inputs_get(inputs, type);
    return value != NULL ? *value : -1;
}

static void *compute_parity(const MgInputs *inputs, GError **error)
{
    return MG_BOX(int64_t, get_integer(inputs, &product_result) % 2);
}

static bool are_equal(const void *a, const void *b)
{
    return *(const int64_t *)a == *(const int64_t *)b;
}

static const MgResultType parity_result = {
    "parity",
    .reads.results = {&product_result},
    .compute = compute_parity,
    .free = g_free,
    .equal = are_equal,
};

static void *compute_label(const MgInputs *inputs, GError **error)
{
    n_labels++;
    return g_strdup(get_integer(inputs, &parity_result) == 1 ? "odd" : "even");
}

static const MgResultType label_result = {
    "label",
    .reads.results = {&parity_result},
    .compute = compute_label,
    .free = g_free,
};

static void *compute_total(const MgInputs *inputs, GError **error)
{
    int64_t total = mg_get_count(inputs, &offset_setting);
    for (MgRunId run = 0; run < mg_count_runs(inputs); run++)
        total += get_integer(MG_IN_RUN(inputs, run), &product_result);
    return MG_BOX(int64_t, total);
}

static const MgResultType total_result = {
    "total",
    .reads = {{&product_result}, {&offset_setting}},
    .compute = compute_total,
    .free = g_free,
    .is_of_all_runs = true,
};

static const MgResultType pick_result = {"pick", .reads.results = {&product_result},
                                         .free = g_free};
static const MgReads all_reads = {{&label_result, &total_result}};

/* What a study should hold. */
typedef struct {
    int64_t numbers[MAX_RUNS];
    uint32_t n_runs;
    int64_t factor;
    int64_t offset;
} Expected;

static int64_t work_out_total(const Expected *expected)
{
    int64_t total = expected->offset;
    for (MgRunId run = 0; run < expected->n_runs; run++)
        total += expected->numbers[run] * expected->factor;
    return total;
}

static void add_run(MgStudy *study, Expected *expected, int64_t number)
{
    g_autofree char *path = g_strdup_printf("%" G_GINT64_FORMAT, number);
    mg_study_add_run(study, (const char *[]){path, NULL});
    expected->numbers[expected->n_runs++] = number;
}

static void change_at_random(MgStudy *study, Expected *expected, GRand *rand)
{
    const int32_t number = g_rand_int_range(rand, 1, REFUSED_FACTOR);
    const int32_t change = g_rand_int_range(rand, 0, 4);
    if (change == 0 && expected->n_runs < MAX_RUNS) {
        add_run(study, expected, number);
    } else if (change == 1 && expected->n_runs > 1) {
        const MgRunId run = (MgRunId)number % expected->n_runs--;
        mg_study_remove_run(study, run);
        memmove(&expected->numbers[run], &expected->numbers[run + 1],
                (expected->n_runs - run) * sizeof *expected->numbers);
    } else {
        *(change == 2 ? &expected->factor : &expected->offset) = number;
        mg_study_set_number(study, change == 2 ? &factor_setting : &offset_setting, number);
    }
}

static MgStudy *study_new(Expected *expected)
{
    MgStudy *study = mg_study_new();
    *expected = (Expected){.factor = 1};
    add_run(study, expected, 3);
    return study;
}

static void test_results_follow_any_changes(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    Expected expected;
    g_autoptr(MgStudy) study = study_new(&expected);
    for (int round = 0; round < 2000; round++) {
        change_at_random(study, &expected, rand);
        const int64_t known = get_integer(MG_AT(study, 0), &total_result);
        g_assert_true(known == -1 || known == work_out_total(&expected));
        if (g_rand_boolean(rand))
            continue;
        const MgRunId run = (MgRunId)g_rand_int_range(rand, 0, (int32_t)expected.n_runs);
        g_assert_true(mg_study_compute(study, &all_reads, run, NULL, NULL));
        g_assert_cmpint(get_integer(MG_AT(study, 0), &total_result), ==, work_out_total(&expected));
        g_assert_cmpstr(mg_inputs_get(MG_AT(study, run), &label_result), ==,
                        expected.numbers[run] * expected.factor % 2 == 1 ? "odd" : "even");
    }
}

static void assert_work(MgStudy *study, int products, int labels)
{
    n_products = n_labels = 0;
    g_assert_true(mg_study_compute(study, &all_reads, 0, NULL, NULL));
    g_assert_cmpint(n_products, ==, products);
    g_assert_cmpint(n_labels, ==, labels);
}

static void test_only_what_is_stale_is_computed(void)
{
    Expected expected;
    g_autoptr(MgStudy) study = study_new(&expected);
    assert_work(study, 1, 1);
    assert_work(study, 0, 0);
    mg_study_set_number(study, &offset_setting, 7);
    assert_work(study, 0, 0);
    add_run(study, &expected, 4);
    assert_work(study, 1, 0);
    mg_study_set_number(study, &factor_setting, 5); /* the parity stays */
    assert_work(study, 2, 0);
    mg_study_set_number(study, &factor_setting, 5);
    assert_work(study, 0, 0);
    g_autoptr(MgStudy) copy = mg_study_dup(study);
    assert_work(copy, 0, 0);
    mg_study_set_number(copy, &factor_setting, 2);
    assert_work(copy, 2, 1);
    assert_work(study, 0, 0);
}

static void test_errors_reach_what_reads_them(void)
{
    Expected expected;
    g_autoptr(MgStudy) study = study_new(&expected);
    g_autoptr(GError) error = NULL;
    g_assert_false(mg_study_set_text(study, &factor_setting, "100", &error));
    g_assert_nonnull(strstr(error->message, "--factor"));
    g_assert_cmpuint(mg_get_count(MG_AT(study, 0), &factor_setting), ==, 1);
    mg_study_set_number(study, &factor_setting, REFUSED_FACTOR);
    g_assert_false(mg_study_compute(study, &all_reads, 0, NULL, NULL));
    g_assert_cmpstr(mg_study_get_failure(study, &label_result, 0)->message, ==, "unlucky");
    g_assert_null(mg_inputs_get(MG_AT(study, 0), &product_result));
    mg_study_set_text(study, &factor_setting, "", NULL);
    assert_work(study, 1, 1);
}

static void test_a_pick_lapses_with_its_inputs(void)
{
    Expected expected;
    g_autoptr(MgStudy) study = study_new(&expected);
    assert_work(study, 1, 1);
    mg_study_provide(study, &pick_result, 0, MG_BOX(int64_t, 42));
    mg_study_set_number(study, &offset_setting, 1);
    g_assert_cmpint(get_integer(MG_AT(study, 0), &pick_result), ==, 42);
    mg_study_set_number(study, &factor_setting, 2);
    assert_work(study, 1, 1);
    g_assert_null(mg_inputs_get(MG_AT(study, 0), &pick_result));
}

static bool open_as_is(MgStudy *study, MgProgress *progress, GError **error)
{
    return true;
}

/* What a pane would show. */
typedef struct {
    MgSession *session;
    int64_t total;
} Onlooker;

static void look(void *data)
{
    Onlooker *onlooker = data;
    MgStudy *study = mg_session_get_shown(onlooker->session);
    int64_t total = mg_get_count(MG_AT(study, 0), &offset_setting);
    for (MgRunId run = 0; run < mg_study_count_runs(study); run++) {
        g_assert_cmpint(get_integer(MG_AT(study, run), &product_result), >, 0);
        total += get_integer(MG_AT(study, run), &product_result);
    }
    onlooker->total =
        mg_study_count_runs(study) > 0 ? get_integer(MG_AT(study, 0), &total_result) : -1;
    g_assert_true(onlooker->total == -1 || onlooker->total == total);
}

static void wait_for_total(const Onlooker *onlooker)
{
    const MgSession *session = onlooker->session;
    while (onlooker->total == -1 || mg_session_get_wanted(session) != mg_session_get_shown(session))
        g_main_context_iteration(NULL, true);
}

static void test_watchers_never_see_a_mixture(void)
{
    static const MgResultType reading_result = {"reading"};
    static const MgSessionType type = {{{&reading_result, &product_result}}, open_as_is};
    static const MgReads reads = {{&total_result}};
    g_autoptr(GRand) rand = g_rand_new_with_seed(2);
    g_autoptr(MgSession) session = mg_session_new(&type);
    Onlooker onlooker = {session};
    mg_watch_resume(mg_session_watch(session, &reads, look, &onlooker, NULL), 0);
    Expected expected;
    mg_session_open(session, study_new(&expected));
    wait_for_total(&onlooker);
    for (int round = 0; round < 300; round++) {
        for (int32_t n_changes = g_rand_int_range(rand, 1, 5); n_changes > 0; n_changes--) {
            change_at_random(mg_session_edit(session), &expected, rand);
            mg_session_commit(session);
            g_main_context_iteration(NULL, false);
        }
        wait_for_total(&onlooker);
        g_assert_cmpint(onlooker.total, ==, work_out_total(&expected));
    }

    for (int is_cancelled = 0; is_cancelled < 2; is_cancelled++) {
        mg_study_set_number(mg_session_edit(session), &factor_setting,
                            REFUSED_FACTOR + is_cancelled);
        mg_session_commit(session);
        if (is_cancelled)
            mg_session_cancel(session);
        wait_for_total(&onlooker);
        g_assert_cmpint(onlooker.total, ==, work_out_total(&expected));
    }
}

static size_t count_digits(MgTable *table)
{
    return strlen(table->value);
}

static bool fill_digit(MgTable *table, size_t row)
{
    const char *digits = table->value;
    return MG_SET_CELLS(table, MG_INTEGER((int64_t)row), MG_INTEGER(digits[row] - '0'));
}

static void test_tables_sort_by_any_column(void)
{
    static const MgTableType type = {
        .columns = {{"place", MG_VALUE_INTEGER}, {"digit", MG_VALUE_INTEGER}},
        .prepare = count_digits,
        .fill = fill_digit,
    };
    g_autoptr(MgTable) table = mg_table_new(&type, "31452", false);
    static const size_t falling[] = {3, 2, 0, 4, 1};
    for (int is_reversed = 0; is_reversed < 2; is_reversed++) {
        mg_table_sort(table, 1, is_reversed, NULL);
        for (size_t i = 0; i < G_N_ELEMENTS(falling); i++)
            g_assert_cmpuint(mg_table_get_row(table, is_reversed ? 4 - i : i), ==, falling[i]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/study/results-follow-any-changes", test_results_follow_any_changes);
    g_test_add_func("/study/only-what-is-stale-is-computed", test_only_what_is_stale_is_computed);
    g_test_add_func("/study/errors-reach-what-reads-them", test_errors_reach_what_reads_them);
    g_test_add_func("/study/a-pick-lapses-with-its-inputs", test_a_pick_lapses_with_its_inputs);
    g_test_add_func("/session/watchers-never-see-a-mixture", test_watchers_never_see_a_mixture);
    g_test_add_func("/table/sorts-by-any-column", test_tables_sort_by_any_column);
    return g_test_run();
}
