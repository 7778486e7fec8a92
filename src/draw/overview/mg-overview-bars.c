/* The temporal picture: one stacked bar per part, as tall as its mean amount per slice. */
#include "draw/overview/mg-overview-private.h"

#include "base/mg-i18n.h"
#include "draw/mg-axis.h"

static void draw_axis(const MgOverview *overview, MgDrawList *list, const MgScene *scene,
                      double width, double top)
{
    const MgModel *model = scene->quality->model;
    const double slice_length =
        (double)MAX(model->bounds[model->n_slices] - model->bounds[0], 1) / model->n_slices;
    const char *const titles[] = {
        [MG_MEASURE_STATE] = _("Share of the resources’ time"),
        [MG_MEASURE_MEAN_STATE] = _("Mean state length in ns, summed over resources"),
        [MG_MEASURE_EVENTS] = _("Events per slice"),
        [MG_MEASURE_VARIABLE] = _("Mean value, summed over resources"),
        [MG_MEASURE_WAITING] = _("Share of the resources’ time"),
        [MG_MEASURE_DELAY] = _("Waiting caused per slice, in ns"),
        [MG_MEASURE_TABLE] = _("Amount per slice"),
    };
    const MgWeightUnit unit = model->trace->weight_unit;
    if (mg_trace_is_profile(model->trace) && unit != MG_WEIGHT_COUNT) {
        mg_amount_axis_draw(list, scene->theme, overview->plot, width, top / 1e6, false,
                            unit == MG_WEIGHT_TIME ? _("Time, in ms") : _("Memory, in MB"));
        return;
    }
    const bool is_share = mg_measure_is_time_share(model->measure);
    mg_amount_axis_draw(list, scene->theme, overview->plot, width,
                        is_share ? top / slice_length / model->nodes[0].n_leaves : top, is_share,
                        titles[model->measure]);
}

/* The root's amounts come in the order of the kinds, so every bar stacks them alike. */
static void draw_bar(MgDrawList *list, const MgScene *scene, const MgOverviewCell *cell,
                     const MgMix *mix, double pixels_per_amount)
{
    const MgModel *model = scene->quality->model;
    const MgRect strip = cell->rect;
    double bottom = strip.y + strip.height;
    double slivers = 0;
    for (size_t i = 0; i < mix->amounts.length; i++) {
        const MgAmount amount = mix->amounts.items[i];
        const double height = amount.amount * pixels_per_amount;
        if (height < 1) {
            slivers += height;
            continue;
        }
        const MgRect rect = {strip.x, bottom - height, strip.width, height};
        mg_draw_part(list, scene->theme, rect, scene->colours[amount.kind], MG_HATCH_NONE, true);
        mg_overview_label(list, scene->theme, rect, scene->colours[amount.kind],
                          model->kinds[amount.kind].name, amount.amount / cell->basis);
        bottom -= height;
    }
    if (slivers >= 1)
        mg_draw_box(list, (MgRect){strip.x, bottom - slivers, strip.width, slivers},
                    scene->theme->dim_text, MG_HATCH_NONE);
}

static void draw_tinted_bars(const MgOverview *overview, MgDrawList *list, const MgScene *scene,
                             double top)
{
    for (size_t i = 0; i < overview->cells.length; i++) {
        const MgOverviewCell *cell = &overview->cells.items[i];
        const MgColour colour = mg_overview_get_colour(overview, scene, cell);
        MgRect bar = cell->rect;
        bar.height *= cell->total / top / (cell->area.last_slice - cell->area.first_slice + 1);
        bar.y += cell->rect.height - bar.height;
        mg_draw_part(list, scene->theme, bar, colour, MG_HATCH_NONE, true);
        mg_overview_label_cell(list, scene, cell, bar, colour);
    }
}

void mg_overview_lay_out_bars(MgOverview *overview, MgDrawList *list, const MgScene *scene)
{
    const MgModel *model = scene->quality->model;
    const double axis_width = MAX(mg_theme_get_line_height(scene->theme) +
                                      mg_theme_guess_width(scene->theme, "0.00e+00") + 8,
                                  scene->least_axis_width);
    overview->plot.x += axis_width;
    overview->plot.width -= axis_width;
    g_auto(MgMix) mix = {0};
    /* A fixed top keeps the axis still while the slider moves. */
    const double top = mg_model_find_fullest_slice(model, &mix);
    draw_axis(overview, list, scene, axis_width, top);
    mg_overview_enter_frame(overview, scene);

    for (size_t i = 0; i < scene->partition->merit.n_parts; i++) {
        const MgArea area = mg_part_get_area(model, scene->partition->parts[i]);
        const MgRect strip = mg_overview_get_strip(overview, model, area);
        const uint32_t n_slices = area.last_slice - area.first_slice + 1;
        mg_mix_fill(&mix, model, area);
        mg_overview_add_cell(overview, scene, strip, area, MG_HATCH_NONE, &mix);
        if (scene->tint == NULL)
            draw_bar(list, scene, &mg_vector_last(&overview->cells), &mix,
                     strip.height / top / n_slices);
    }
    mg_overview_choose_shading(overview, scene);
    if (scene->tint != NULL)
        draw_tinted_bars(overview, list, scene, top);
}
