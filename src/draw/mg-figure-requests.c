#include "draw/mg-figure-parts.h"

#include "base/mg-i18n.h"
#include "draw/mg-scatter.h"
#include "draw/mg-waterfall.h"
#include "report/mg-describe-requests.h"

void mg_figure_draw_requests(MgFigure *figure, const MgRequestList *list, const MgRequestPick *pick)
{
    const MgRequests *requests = list->requests;
    g_autofree char *summary = mg_describe_requests(requests);
    MgRect room = mg_figure_draw_heading(figure, requests->calls->trace->name,
                                         _("anomalous requests are ringed"), summary);
    room.height -= mg_figure_get_legend_height(figure);
    mg_scatter_lay_out(&figure->list, figure->theme, list, pick, room);
    MgLegendEntry entries[MG_MAX_CLUSTERS];
    size_t count = 0;
    for (uint32_t i = 1; i <= requests->n_clusters; i++) {
        const uint32_t id = i % requests->n_clusters;
        if (requests->clusters[id].count > 0)
            entries[count++] =
                (MgLegendEntry){requests->clusters[id].name, mg_cluster_get_colour(id)};
    }
    mg_figure_draw_legend(figure, entries, count, 0, room.y + room.height);
}

void mg_figure_draw_waterfall(MgFigure *figure, const MgRequests *requests, MgRequestId id)
{
    g_autofree char *reason = mg_describe_reason(requests, id);
    figure->caption = *reason != '\0' ? reason : NULL;
    const MgRect room =
        mg_figure_draw_heading(figure, requests->calls->trace->name,
                               requests->clusters[requests->list.items[id].cluster].name,
                               _("the critical path is in full colour"));
    figure->caption = NULL;
    const MgWaterfall waterfall =
        mg_waterfall_lay_out(&figure->list, figure->theme, requests, id, room);
    if (figure->may_shrink)
        figure->height = (int)waterfall.bottom + MG_FIGURE_MARGIN / 2;
}
