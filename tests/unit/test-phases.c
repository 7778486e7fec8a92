#include "import/ctf/mg-ctf-pipe.h"
#include "import/mg-import.h"
#include "import/mg-scratch.h"
#include "phases/mg-follower.h"
#include "phases/mg-policy.h"
#include "phases/mg-signatures.h"
#include "support/mg-test-support.h"

#define MS ((MgTime)1000 * 1000)

static double find_loss(const MgLstm *lstm, MgLstmState state, const MgSymbol *symbols,
                        size_t n_steps, double *gradient)
{
    g_autofree double *unused = g_new0(double, lstm->n_weights);
    return mg_lstm_find_gradient(lstm, &state, symbols, n_steps,
                                 gradient != NULL ? gradient : unused);
}

/* Every weight, against central differences. */
static void test_gradient(void)
{
    enum {
        N_STEPS = 7,
        N_LABELS = 5,
        N_PHASES = 3
    };
    const MgSymbol symbols[N_STEPS + MG_HORIZON] = {{0}, {3}, {4, true}, {1}, {2},
                                                    {2}, {0}, {1},       {3}, {0}};
    g_auto(MgLstm) lstm = {0};
    mg_lstm_init(&lstm, N_LABELS, N_PHASES);
    mg_lstm_randomise(&lstm, 7);
    lstm.outlier_weight = 3.5;
    MgLstmState state = {0};
    mg_lstm_read(&lstm, &state, symbols[1]);
    g_autofree double *gradient = g_new0(double, lstm.n_weights);
    find_loss(&lstm, state, symbols, N_STEPS, gradient);
    for (size_t i = 0; i < lstm.n_weights; i++) {
        const double step = 1e-5;
        const double weight = lstm.weights[i];
        lstm.weights[i] = weight + step;
        const double above = find_loss(&lstm, state, symbols, N_STEPS, NULL);
        lstm.weights[i] = weight - step;
        const double below = find_loss(&lstm, state, symbols, N_STEPS, NULL);
        lstm.weights[i] = weight;
        g_assert_cmpfloat(gradient[i], !=, 0);
        mg_assert_near(gradient[i], (above - below) / (2 * step), 1e-7);
    }
}

/* Points in a square: a map that has organised itself puts like ones on neighbouring units. */
static void test_map_keeps_neighbours(void)
{
    enum {
        COUNT = 800
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    static double coordinates[COUNT][2];
    const double *rows[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        coordinates[i][0] = g_rand_double(random);
        coordinates[i][1] = g_rand_double(random);
        rows[i] = coordinates[i];
    }
    MgSom map;
    mg_som_train(&map, (MgPoints){rows, COUNT, 2}, random, NULL);
    double sum = 0;
    for (uint32_t unit = map.side; unit < mg_som_count_units(&map); unit++)
        sum += sqrt(mg_square_distance(mg_som_get_unit(&map, unit),
                                       mg_som_get_unit(&map, unit - map.side), 2));
    /* Units in no order would be 0.52 apart. */
    g_assert_cmpfloat(sum / (mg_som_count_units(&map) - map.side), <, 1.5 / map.side);
    mg_som_clear(&map);
}

static void keep_window(MgTimeWindow *window, void *windows)
{
    g_ptr_array_add(windows, mg_time_window_ref(window));
}

static MgTimeWindows *follow_folder(const char *folder, const MgWindowing *windowing)
{
    MgTimeWindows *windows = mg_time_windows_new();
    g_autoptr(MgScratch) scratch = mg_scratch_new(NULL);
    g_autoptr(MgFollower) follower = mg_follower_new(windowing, keep_window, windows);
    g_auto(MgCtfPipe) pipe = {0};
    g_assert_true(mg_ctf_pipe_open(
        &pipe, (const char *[]){MG_CTF_CHILD_OPTION, scratch->path, folder, NULL}, NULL));
    while (!pipe.is_broken) {
        mg_ctf_pipe_wait(&pipe, 1000);
        for (const MgCtfHeader *message; (message = mg_ctf_pipe_take(&pipe)) != NULL;)
            mg_follower_take(follower, message);
    }
    return windows;
}

static int64_t find_amount(const MgTimeWindow *window, const MgNamedAmount *like)
{
    for (size_t i = 0; i < window->n_amounts; i++) {
        if (window->amounts[i].name == like->name &&
            window->amounts[i].signature == like->signature)
            return window->amounts[i].amount;
    }
    return 0;
}

static void assert_within(const MgTimeWindow *a, const MgTimeWindow *b, MgTime slack)
{
    for (const MgNamedAmount *each = a->amounts; each < a->amounts + a->n_amounts; each++) {
        const int64_t difference = llabs(each->amount - find_amount(b, each));
        g_test_message("%s at %" G_GINT64_FORMAT, g_quark_to_string(each->name), a->start);
        g_assert_cmpint(difference, <=, each->signature == MG_RESOURCES ? slack : 0);
    }
}

/* A model is trained on a recorded trace and used on a stream, so both must give the same windows.
 * The first windows are left out: a trace also has what was under way when it began. */
static void test_stream_agrees_with_trace(const void *basis)
{
    g_autoptr(MgScratch) scratch = mg_scratch_new(NULL);
    const char *sample =
        g_test_get_filename(G_TEST_DIST, "../data/samples/web-3tier-smp.tar.xz", NULL);
    g_autoptr(GSubprocess) tar = g_subprocess_new(0, NULL, "tar", "-xf", sample, "--no-same-owner",
                                                  "-C", scratch->path, NULL);
    g_assert_true(g_subprocess_wait_check(tar, NULL, NULL));
    g_autofree char *folder = g_build_filename(scratch->path, "web-3tier-smp", "kernel", NULL);
    g_autoptr(MgTrace) trace =
        mg_import((const char *[]){folder, NULL}, &(MgImportOptions){0}, NULL, NULL);
    g_auto(MgWindowing) windowing = {100 * MS, GPOINTER_TO_UINT(basis),
                                     g_strsplit("syscall_entry_openat irq_*", " ", -1)};
    g_autoptr(MgTimeWindows) recorded =
        mg_trace_cut_windows(trace, 0, 0, 30, &windowing, NULL, NULL);
    g_autoptr(MgTimeWindows) streamed = follow_folder(folder, &windowing);
    g_assert_cmpuint(streamed->len, ==, recorded->len);
    for (size_t i = 2; i < recorded->len; i++) {
        /* Only a trace can tell when a call ended that has no exit, such as rt_sigreturn. */
        const MgTime slack = windowing.basis == MG_BASIS_CALLS ? 5 * MS : 0;
        assert_within(mg_time_windows_get(recorded, i), mg_time_windows_get(streamed, i), slack);
        assert_within(mg_time_windows_get(streamed, i), mg_time_windows_get(recorded, i), slack);
    }
}

static MgTimeWindow *make_window(const char *name)
{
    return mg_time_window_new(0, &(MgNamedAmount){MG_BEHAVIOUR, g_quark_from_string(name), 50}, 1);
}

/* The stream goes on under the old model while the new one is learned. */
static void test_learning_aside(void)
{
    g_autoptr(MgTimeWindows) windows = mg_time_windows_new();
    for (int i = 0; i < 100; i++)
        g_ptr_array_add(windows, make_window("old"));
    g_autoptr(MgPhaseModel) model =
        mg_phase_model_train(&(MgWindowing){MS, MG_BASIS_EVENTS}, MG_USUAL_PHASE_OPTIONS, windows,
                             NULL, NULL, NULL, NULL);
    g_autoptr(MgPolicy) policy =
        mg_policy_new(model, (MgThresholds){MG_MIN_SPAN, 0.05, 0.1}, true, NULL);
    g_autoptr(MgTimeWindow) strange = make_window("new");
    size_t count = 1;
    for (MgDecision decision; (decision = mg_policy_take(policy, strange)).lesson != MG_RECLUSTERED;
         count++) {
        g_assert_cmpint(decision.verdict.oddity, ==, MG_RARE_BEHAVIOUR);
        g_usleep(count > MG_MIN_SPAN ? 10000 : 0);
    }
    g_assert_cmpuint(count, >, MG_MIN_SPAN);
    g_assert_cmpint(mg_policy_take(policy, strange).verdict.oddity, ==, MG_ORDINARY);
}

int main(int argc, char **argv)
{
    mg_import_serve_if_child(argc, argv);
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/phases/gradient", test_gradient);
    g_test_add_func("/phases/map-keeps-neighbours", test_map_keeps_neighbours);
    g_test_add_data_func("/phases/stream-of-calls", GUINT_TO_POINTER(MG_BASIS_CALLS),
                         test_stream_agrees_with_trace);
    g_test_add_data_func("/phases/stream-of-events", GUINT_TO_POINTER(MG_BASIS_EVENTS),
                         test_stream_agrees_with_trace);
    g_test_add_func("/phases/learning-aside", test_learning_aside);
    return g_test_run();
}
