#include "draw/mg-paint.h"
#include "draw/mg-palette.h"
#include "draw/overview/mg-overview.h"
#include "study/results/mg-aggregate-results.h"
#include "support/mg-test-support.h"

typedef struct {
    MgDrawList list;
    MgOverview overview;
} Picture;

static void picture_clear(Picture *picture)
{
    mg_draw_list_clear(&picture->list);
    mg_overview_clear(&picture->overview);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Picture, picture_clear)

static MgColour *dup_colours(const MgModel *model, bool honours_trace)
{
    g_autoptr(MgPalette) palette =
        mg_palette_new(model, model, (MgPaletteOptions){.ignores_trace = !honours_trace});
    return g_steal_pointer(&palette->of_model_kind);
}

static void lay_out(Picture *picture, MgModel *model, MgMode mode, double p)
{
    g_autoptr(MgSolver) solver = mg_test_solver_new(model, (MgQualityOptions){mode});
    g_autoptr(MgPartition) partition = mg_solver_solve(solver, p, NULL);
    g_autofree MgColour *colours = dup_colours(model, true);
    const MgOutliers outliers = mg_quality_find_outliers(mg_solver_get_quality(solver), NULL);
    mg_overview_lay_out(&picture->overview, &picture->list,
                        &(MgScene){mg_solver_get_quality(solver), partition, colours,
                                   &mg_light_theme, .outliers = &outliers},
                        (MgRect){0, 0, 600, 300});
}

static void test_cells_tile_the_plot(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(13);
    for (uint32_t round = 0; round < 36; round++) {
        g_autoptr(MgModel) model =
            mg_test_random_model(rand, 1 + round * round, 12, 2, round % MG_TEST_N_TEXTURES);
        g_auto(Picture) picture = {0};
        lay_out(&picture, model, round % 3, g_rand_double_range(rand, 0, 0.6));
        const MgRect plot = picture.overview.plot;
        double covered = 0;
        for (size_t i = 0; i < picture.overview.cells.length; i++) {
            const MgOverviewCell *cell = &picture.overview.cells.items[i];
            covered += cell->rect.width * cell->rect.height;
            g_assert_true(mg_overview_find(&picture.overview, cell->rect.x + cell->rect.width / 2,
                                           cell->rect.y + cell->rect.height / 2) == cell);
        }
        /* A treemap's frames take some room. */
        mg_assert_near(covered, plot.width * plot.height,
                       round % 3 == MG_MODE_SPACE ? 0.6 * plot.width * plot.height : 1e-6);
    }
}

/* In the first half, ranks differ but keep still; in the second, each changes at its own time. */
static double get_unlike_ranks(uint32_t leaf, uint32_t kind, uint32_t slice)
{
    const bool is_flipped = slice >= 10 && slice != 10 + leaf % 4;
    return (slice < 10 ? 1 : 3) * (kind == (leaf + is_flipped) % 2 ? 9 : 1);
}

static double get_ones(uint32_t leaf, uint32_t kind, uint32_t slice)
{
    return 1;
}

static void test_thin_rows_never_pass_for_homogeneous(void)
{
    g_autoptr(MgModel) model = mg_test_regular_model(400, 8, 20, 2, get_unlike_ranks);
    g_auto(Picture) picture = {0};
    lay_out(&picture, model, MG_MODE_SPACETIME, 0);
    const MgRect plot = picture.overview.plot;
    for (int y = 0; y < plot.height; y++) {
        const MgOverviewCell *early =
            mg_overview_find(&picture.overview, plot.x + 0.2 * plot.width, y);
        g_assert_cmpint(early->hatch, ==, MG_HATCH_SINGLE);
        g_assert_cmpfloat(early->rect.height, >=, 3);
        g_assert_cmpint(mg_overview_find(&picture.overview, plot.x + 0.58 * plot.width, y)->hatch,
                        ==, MG_HATCH_CROSS);
    }

    g_autoptr(MgModel) alike = mg_test_regular_model(400, 8, 20, 2, get_ones);
    lay_out(&picture, alike, MG_MODE_SPACETIME, 0);
    g_assert_cmpuint(picture.overview.cells.length, ==, 1);
    g_assert_cmpint(picture.overview.cells.items[0].hatch, ==, MG_HATCH_NONE);
}

static double get_one_odd_rank(uint32_t leaf, uint32_t kind, uint32_t slice)
{
    return (leaf == 21) == (kind == 0) ? 9 : 1;
}

static void test_treemap_opens_only_what_is_odd(void)
{
    g_autoptr(MgModel) model = mg_test_regular_model(64, 4, 5, 2, get_one_odd_rank);
    g_auto(Picture) picture = {0};
    lay_out(&picture, model, MG_MODE_SPACE, 0.1);
    g_assert_cmpuint(picture.overview.cells.length, ==, 15 + 4);
    for (size_t i = 0; i < picture.overview.cells.length; i++) {
        const MgOverviewCell *cell = &picture.overview.cells.items[i];
        const MgLeafRun leaves = mg_area_get_leaves(model, cell->area);
        g_assert_cmpuint(leaves.end - leaves.first, ==, leaves.first / 4 == 21 / 4 ? 1 : 4);
        g_assert_cmpfloat(
            MAX(cell->rect.width / cell->rect.height, cell->rect.height / cell->rect.width), <, 3);
        if (leaves.end - leaves.first == 4)
            mg_assert_near(cell->rect.width * cell->rect.height, 600 * 300 / 16.0, 1e-6);
        const uint32_t pointed = mg_overview_get_leaf(
            &picture.overview, model, (MgPoint){cell->rect.x + 1, cell->rect.y + 1});
        g_assert_true(pointed >= leaves.first && pointed < leaves.end);
    }
}

static void test_an_outliers_name_covers_no_other_text(void)
{
    g_autoptr(MgModel) model = mg_test_regular_model(120000, 10, 1, 2, get_one_odd_rank);
    g_auto(Picture) picture = {0};
    lay_out(&picture, model, MG_MODE_SPACE, 1);
    const MgLabel *tag = &mg_vector_last(&picture.list.labels);
    g_assert_true(g_str_has_prefix(picture.list.text->str + tag->offset, "Outlier: "));
    g_assert_cmpuint(picture.list.labels.length, >, 1);
    for (const MgLabel *other = picture.list.labels.items; other < tag; other++)
        g_assert_true(other->rect.y + other->rect.height <= tag->rect.y ||
                      other->rect.y >= tag->rect.y + tag->rect.height);
}

static double get_few_busy_ranks(uint32_t leaf, uint32_t kind, uint32_t slice)
{
    return leaf % 500 == 7 ? 1000 + leaf : 1;
}

static void test_busy_rows_stay_visible_in_a_crowd(void)
{
    g_autoptr(MgModel) model = mg_test_regular_model(2000, 2000, 4, 1, get_few_busy_ranks);
    g_auto(Picture) picture = {0};
    lay_out(&picture, model, MG_MODE_SPACETIME, 0);
    int n_tall = 0;
    for (size_t i = 0; i < picture.overview.cells.length; i++) {
        const MgOverviewCell *cell = &picture.overview.cells.items[i];
        n_tall += cell->hatch == MG_HATCH_NONE && cell->rect.height > 12 &&
                  mg_area_get_leaves(model, cell->area).first % 500 == 7;
    }
    g_assert_cmpint(n_tall, ==, 4);
    g_assert_true((picture.overview.keys >> MG_KEY_UNEVEN_ROOM & 1) != 0);
}

static cairo_surface_t *image_new(int scale)
{
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 600 * scale, 300 * scale);
    cairo_surface_set_device_scale(image, scale, scale);
    return image;
}

static void test_pixels_agree_with_paths(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(14);
    g_autoptr(MgModel) model = mg_test_random_model(rand, 20, 30, 3, MG_TEST_NOISY);
    g_auto(Picture) picture = {0};
    lay_out(&picture, model, MG_MODE_SPACETIME, 0.3);
    picture.list.labels.length = 0;
    cairo_surface_t *recording = cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA, NULL);
    mg_paint(recording, &picture.list, &mg_light_theme);
    for (int scale = 1; scale <= 2; scale++) {
        cairo_surface_t *written = image_new(scale);
        cairo_surface_t *filled = image_new(scale);
        mg_paint(written, &picture.list, &mg_light_theme);
        cairo_t *cr = cairo_create(filled);
        cairo_set_source_surface(cr, recording, 0, 0);
        cairo_paint(cr);
        cairo_destroy(cr);
        const size_t size = (size_t)cairo_image_surface_get_stride(filled) * 300 * (size_t)scale;
        g_assert_cmpmem(cairo_image_surface_get_data(written), size,
                        cairo_image_surface_get_data(filled), size);
        cairo_surface_destroy(written);
        cairo_surface_destroy(filled);
    }
    cairo_surface_destroy(recording);
}

static void test_colours_follow_names_and_differ(void)
{
    g_autoptr(MgModel) few = mg_test_regular_model(1, 1, 1, 1, get_ones);
    g_autoptr(MgModel) many = mg_test_regular_model(1, 1, 1, 19, get_ones);
    for (int from_trace = 0; from_trace <= 1; from_trace++) {
        const uint32_t n_distinct = from_trace ? 7 : many->n_kinds;
        for (uint32_t kind = 0; kind < many->n_kinds; kind++)
            few->kinds[0].colour = many->kinds[kind].colour = 0x3B7DB8;
        g_autofree MgColour *first = dup_colours(few, from_trace);
        g_autofree MgColour *second = dup_colours(many, from_trace);
        g_assert_cmphex(first[0], ==, second[0]);
        g_assert_true((first[0] == 0x3B7DB8) == from_trace);
        for (uint32_t i = 0; i < n_distinct * n_distinct; i++)
            g_assert_true(i / n_distinct == i % n_distinct ||
                          second[i / n_distinct] != second[i % n_distinct]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/draw/cells-tile-the-plot", test_cells_tile_the_plot);
    g_test_add_func("/draw/thin-rows-never-pass-for-homogeneous",
                    test_thin_rows_never_pass_for_homogeneous);
    g_test_add_func("/draw/pixels-agree-with-paths", test_pixels_agree_with_paths);
    g_test_add_func("/draw/colours-follow-names-and-differ", test_colours_follow_names_and_differ);
    g_test_add_func("/draw/treemap-opens-only-what-is-odd", test_treemap_opens_only_what_is_odd);
    g_test_add_func("/draw/outlier-name", test_an_outliers_name_covers_no_other_text);
    g_test_add_func("/draw/busy-rows-stay-visible-in-a-crowd",
                    test_busy_rows_stay_visible_in_a_crowd);
    return g_test_run();
}
