#include "draw/views/mg-request-views.h"

#include "base/mg-error.h"
#include "base/mg-i18n.h"
#include "report/mg-describe-requests.h"

static void lay_out_dots(void *layout, MgDrawList *list, const MgInputs *inputs,
                         const MgTheme *theme, MgRect bounds)
{
    const MgListedRequests *listed = mg_get_listed_requests(inputs);
    *(MgScatter *)layout =
        mg_scatter_lay_out(list, theme, listed->list, &listed->query->pick, bounds);
}

static uint32_t find_dot(const void *layout, const MgInputs *inputs, MgPoint point)
{
    return mg_scatter_find(layout, mg_get_requests(inputs), point);
}

static char *describe_dots(const MgInputs *inputs)
{
    return mg_describe_requests(mg_get_requests(inputs));
}

static bool draw_dots(MgFigure *figure, const MgInputs *inputs, GError **error)
{
    const MgRequests *requests = mg_get_requests(inputs);
    g_autofree char *summary = mg_describe_requests(requests);
    MgRect room = mg_figure_draw_heading(
        figure, (MgFigureHeading){requests->calls->trace->name, _("anomalous requests are ringed"),
                                  summary});
    room.height -= mg_figure_get_legend_height(figure);
    lay_out_dots(&(MgScatter){0}, &figure->list, inputs, figure->theme, room);
    MgLegendEntry entries[MG_MAX_CLUSTERS];
    size_t count = 0;
    for (uint32_t i = 1; i <= requests->n_clusters; i++) {
        const uint32_t id = i % requests->n_clusters;
        if (requests->clusters[id].count > 0)
            entries[count++] =
                (MgLegendEntry){requests->clusters[id].name, mg_cluster_get_colour(id)};
    }
    mg_figure_draw_legend(figure, entries, count, 0, room.y + room.height);
    return true;
}

/* A figure reads the chosen request for its errors: that there is none, or none by that number. */
const MgViewType mg_requests_view = {
    "requests",
    .reads = {{&mg_listed_requests_result}},
    .figure_reads = {{&mg_chosen_request_result}},
    .draw_figure = draw_dots,
    .layout_size = sizeof(MgScatter),
    .lay_out = lay_out_dots,
    .find = find_dot,
    .describe = describe_dots,
};

static void lay_out_waterfall(void *layout, MgDrawList *list, const MgInputs *inputs,
                              const MgTheme *theme, MgRect bounds)
{
    const MgChosenRequest *chosen = mg_get_chosen_request(inputs);
    if (chosen->id != MG_NONE)
        *(MgWaterfall *)layout =
            mg_waterfall_lay_out(list, theme, chosen->requests, chosen->id, bounds);
}

static char *describe_waterfall(const MgInputs *inputs)
{
    const MgChosenRequest *chosen = mg_get_chosen_request(inputs);
    if (chosen->id == MG_NONE)
        return g_strdup(_("No request is listed."));
    g_autofree char *reason = mg_describe_reason(chosen->requests, chosen->id);
    return *reason == '\0'
               ? g_strdup_printf(_("Request %u is as usual for its cluster."), chosen->id + 1)
               : g_strdup_printf(_("Request %u: %s"), chosen->id + 1, reason);
}

static bool draw_waterfall(MgFigure *figure, const MgInputs *inputs, GError **error)
{
    const MgChosenRequest *chosen = mg_get_chosen_request(inputs);
    const MgRequests *requests = chosen->requests;
    const MgRequestId id = chosen->id != MG_NONE ? chosen->id : requests->ranking[0];
    g_autofree char *reason = mg_describe_reason(requests, id);
    const MgRect room = mg_figure_draw_heading(
        figure, (MgFigureHeading){requests->calls->trace->name,
                                  requests->clusters[requests->list.items[id].cluster].name,
                                  _("the critical path is in full colour"),
                                  *reason != '\0' ? reason : NULL});
    const MgWaterfall waterfall =
        mg_waterfall_lay_out(&figure->list, figure->theme, requests, id, room);
    if (figure->may_shrink)
        figure->height = (int)waterfall.bottom + MG_FIGURE_MARGIN / 2;
    return true;
}

const MgViewType mg_waterfall_view = {
    "waterfall",
    .reads = {{&mg_chosen_request_result}},
    .draw_figure = draw_waterfall,
    .layout_size = sizeof(MgWaterfall),
    .lay_out = lay_out_waterfall,
    .describe = describe_waterfall,
};
