/* The colour and the label of a cell, and the scale that explains them. */
#include "draw/overview/mg-overview-private.h"

#include "base/mg-text.h"
#include "report/mg-describe.h"

#include <math.h>

/* Text is the dearest thing to paint, and a picture full of it is no overview. */
#define MAX_LABELS 160
/* A cell with less of its time in states than this looks pale enough to need explaining. */
#define PALE_FILL 0.8
/* Where all are mostly idle, a colour is full at this many times the usual share of time in states;
 * but never at less than the second, unless the resources are too many for so few cores. */
#define FULL_FILL_PER_MEAN 2.5
#define LEAST_FULL_FILL 0.15
#define FEW_CORES 2.0

/* A round number at or above every cell's. Small differences are not blown up, and runs that are
 * side by side have one scale. */
static double choose_top(const MgOverview *overview, const MgScene *scene)
{
    static const double tops[] = {0.1, 0.2, 0.3, 0.5, 0.75};
    double most = scene->frame.to > scene->frame.from ? 1 : 0;
    for (size_t i = 0; i < overview->cells.length; i++) {
        if (overview->cells.items[i].total > 0)
            most = MAX(most, fabs(overview->cells.items[i].value));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(tops); i++) {
        if (most <= tops[i])
            return tops[i];
    }
    return 1;
}

/* Set by the cells that hold most, not by one extreme: where no kind dominates, or a few cells are
 * very dense, the whole picture would fade. */
void mg_overview_choose_shading(MgOverview *overview, const MgScene *scene)
{
    const bool shows_fill = scene->tint == NULL && mg_model_is_of_time(scene->quality->model);
    double total = 0;
    double used_basis = 0;
    MgShading mean = {0};
    for (const MgOverviewCell *cell = overview->cells.items;
         cell < overview->cells.items + overview->cells.length; cell++) {
        total += cell->total;
        mean.share += cell->dominant.amount;
        used_basis += cell->total > 0 ? cell->basis : 0;
        mean.density += cell->total * cell->density;
        if (shows_fill && cell->total < PALE_FILL * cell->basis && overview->mode != MG_MODE_TIME)
            overview->keys |= 1U << MG_KEY_NO_STATE;
    }
    overview->full =
        total > 0 ? (MgShading){CLAMP(1.6 * mean.share / total, 0.35, 1), mean.density / total}
                  : (MgShading){1, 1};
    const double least_fill = MIN(LEAST_FULL_FILL, FEW_CORES / scene->quality->model->n_leaves);
    overview->full.fill =
        total > 0 ? CLAMP(FULL_FILL_PER_MEAN * total / used_basis, least_fill, 1) : 1;
    overview->full.value = scene->tint != NULL ? choose_top(overview, scene) : 1;
}

/* Fainter too where little happens. Time has a natural whole; other amounts are held against the
 * rest of the picture. */
MgColour mg_overview_get_colour(const MgOverview *overview, const MgScene *scene,
                                const MgOverviewCell *cell)
{
    const MgShading full = overview->full;
    if (cell->dominant.kind == MG_NONE &&
        (scene->tint == NULL || scene->tint->by != MG_COLOUR_BY_WAITING || cell->value == 0))
        return scene->theme->panel;
    if (scene->tint != NULL)
        return mg_ramp_get_colour(mg_tint_get_ramp(scene->tint), scene->theme,
                                  cell->value / full.value);
    const double share = MIN(cell->dominant.amount / cell->total / full.share, 1);
    const double root = sqrt(MIN(cell->total / cell->basis / full.fill, 1));
    const double fullness = mg_model_is_of_time(scene->quality->model)
                                ? 0.12 + 0.88 * root * sqrt(root)
                                : 0.4 + 0.6 * sqrt(MIN(cell->density / full.density, 1));
    return mg_colour_blend(scene->theme->panel, scene->colours[cell->dominant.kind],
                           (0.18 + 0.82 * share * sqrt(share)) * fullness);
}

static bool has_room_for_label(const MgDrawList *list, const MgTheme *theme, MgRect rect)
{
    const double line = mg_theme_get_line_height(theme);
    return rect.height >= line + 2 && rect.width >= 4 * line && list->labels.length < MAX_LABELS;
}

static bool write_label(MgDrawList *list, const MgTheme *theme, MgRect rect, MgColour colour,
                        const char *name, const char *number)
{
    const double line = mg_theme_get_line_height(theme);
    g_autofree char *both = g_strconcat(name, "  ", number, NULL);
    const MgColour ink = mg_colour_blend(colour, mg_colour_get_ink(colour), 0.85);
    const double room = rect.width - 8;
    const double middle = rect.y + rect.height / 2;
    if (mg_theme_guess_width(theme, name) > room && room <= 12 * line)
        return false;
    if (rect.height >= 2 * line + 8) {
        mg_draw_label(list, (MgRect){rect.x + 4, middle - line, room, line}, ink, MG_TEXT_CENTRE,
                      name);
        mg_draw_label(list, (MgRect){rect.x + 4, middle, room, line}, ink, MG_TEXT_CENTRE, number);
    } else {
        mg_draw_label(list, (MgRect){rect.x + 4, rect.y, room, rect.height}, ink, MG_TEXT_CENTRE,
                      mg_theme_guess_width(theme, both) <= room ? both : name);
    }
    return true;
}

bool mg_overview_label(MgDrawList *list, const MgTheme *theme, MgRect rect, MgColour colour,
                       const char *name, double share)
{
    if (!has_room_for_label(list, theme, rect))
        return false;
    g_autofree char *percent = mg_text_format_percent(share);
    return write_label(list, theme, rect, colour, name, percent);
}

bool mg_overview_label_cell(MgDrawList *list, const MgScene *scene, const MgOverviewCell *cell,
                            MgRect rect, MgColour colour)
{
    if (cell->dominant.kind == MG_NONE || !has_room_for_label(list, scene->theme, rect))
        return false;
    if (scene->tint == NULL)
        return mg_overview_label(list, scene->theme, rect, colour,
                                 scene->quality->model->kinds[cell->dominant.kind].name,
                                 cell->dominant.amount / cell->basis);
    g_autofree char *number = mg_tint_format(scene->tint, cell->value);
    return write_label(list, scene->theme, rect, colour, mg_tint_get_subject(scene->tint), number);
}

void mg_overview_draw_shares(MgDrawList *list, const MgScene *scene, const MgOverviewCell *cell,
                             MgMix *mix, MgRect bar)
{
    mg_mix_fill(mix, scene->quality->model, cell->area);
    mg_draw_box(list, (MgRect){bar.x - 1, bar.y - 1, bar.width + 2, bar.height + 2},
                scene->theme->background, MG_HATCH_NONE);
    double slivers = 0;
    for (size_t i = 0; i < mix->amounts.length; i++) {
        const MgAmount amount = mix->amounts.items[i];
        const double width = bar.width * amount.amount / cell->basis;
        if (width < 0.5) {
            slivers += width;
            continue;
        }
        mg_draw_box(list, (MgRect){bar.x, bar.y, width, bar.height}, scene->colours[amount.kind],
                    MG_HATCH_NONE);
        bar.x += width;
    }
    if (slivers >= 0.5)
        mg_draw_box(list, (MgRect){bar.x, bar.y, slivers, bar.height},
                    mg_theme_get_mixture(scene->theme), MG_HATCH_NONE);
}

void mg_overview_draw_scale(const MgOverview *overview, MgDrawList *list, const MgScene *scene,
                            MgRect room)
{
    const MgRamp ramp = mg_tint_get_ramp(scene->tint);
    const double top = overview->full.value;
    g_autofree char *title = mg_tint_dup_title(scene->tint);
    g_autofree char *least = mg_tint_format(scene->tint, ramp == MG_RAMP_SIGNED ? -top : 0);
    g_autofree char *most = mg_tint_format(scene->tint, top);
    mg_ramp_draw(list, ramp, scene->theme, (MgRampWords){title, least, most}, room);
}
