#include "app/requests/mg-request-pictures.h"

#include "app/widgets/mg-parts.h"
#include "draw/views/mg-request-views.h"
#include "report/mg-describe-requests.h"
#include "study/results/mg-selection-results.h"

void mg_pane_pick_requests(void *pane, MgRequestPick pick)
{
    const MgRequestQuery *query = mg_get_request_query(mg_pane_at(pane));
    if (query != NULL)
        mg_pane_provide(pane, &mg_request_query_result,
                        MG_BOX(MgRequestQuery, pick, query->order, query->is_reversed));
}

void mg_pane_choose_request(void *pane, MgRequestId request)
{
    const MgListedRequests *listed = mg_get_listed_requests(mg_pane_at(pane));
    if (listed == NULL || request >= listed->list->requests->list.length)
        return;
    mg_session_freeze(mg_pane_get_session(pane));
    if (!mg_request_list_picks(listed->list, &listed->query->pick, request))
        mg_pane_pick_requests(pane, MG_PICK_ALL);
    mg_pane_provide(pane, &mg_chosen_request_result,
                    MG_BOX(MgChosenRequest, listed->list->requests, request));
    mg_session_thaw(mg_pane_get_session(pane));
}

static void outline_dots(MgViewPane *pane, MgCanvas *canvas)
{
    const MgScatter *scatter = mg_view_pane_get_layout(pane);
    const MgPortion *selected = mg_get_scope(mg_pane_at(pane));
    const MgRequestPick *pick = &mg_get_request_query(mg_pane_at(pane))->pick;
    const MgChosenRequest *chosen = mg_get_chosen_request(mg_pane_at(pane));
    if (selected->is_chosen) {
        const MgRect range =
            mg_time_scale_locate(scatter->scale, selected->scope.from, selected->scope.to);
        mg_canvas_outline(canvas,
                          (MgRect){range.x, scatter->plot.y, range.width, scatter->plot.height},
                          MG_HIGHLIGHT_POINTED);
    }
    if (pick->has_ranges) {
        const MgPoint low = mg_scatter_locate(scatter, pick->starts[0], pick->latencies[0]);
        const MgPoint high = mg_scatter_locate(scatter, pick->starts[1], pick->latencies[1]);
        mg_canvas_outline(canvas, (MgRect){low.x, high.y, high.x - low.x, low.y - high.y},
                          MG_HIGHLIGHT_POINTED);
    }
    if (chosen == NULL || chosen->id == MG_NONE)
        return;
    const MgRequest *request = &chosen->requests->list.items[chosen->id];
    const MgPoint dot = mg_scatter_locate(scatter, request->start, request->latency);
    mg_canvas_outline(canvas, (MgRect){dot.x - 5, dot.y - 5, 11, 11}, MG_HIGHLIGHT_CHOSEN);
}

static void drag_box(MgViewPane *pane, MgPoint from, MgPoint to)
{
    MgRequestPick pick = mg_get_request_query(mg_pane_at(pane))->pick;
    mg_scatter_choose(mg_view_pane_get_layout(pane), from, to, &pick);
    mg_pane_pick_requests(pane, pick);
}

/* A click beside the dots takes the box away. */
static void click_dot(MgViewPane *pane, uint32_t request)
{
    const MgRequestPick *pick = &mg_get_request_query(mg_pane_at(pane))->pick;
    if (request != MG_NONE)
        mg_pane_choose_request(pane, request);
    else if (pick->has_ranges)
        mg_pane_pick_requests(pane, (MgRequestPick){pick->cluster, pick->pattern_cluster});
}

static void explain_dot(MgViewPane *pane, uint32_t id, MgPoint point, GString *markup)
{
    if (id == MG_NONE)
        return;
    const MgRequests *requests = mg_get_requests(mg_pane_at(pane));
    const MgRequest *request = &requests->list.items[id];
    g_autofree char *latency = mg_time_format(request->latency);
    g_autofree char *reason = mg_describe_reason(requests, id);
    g_string_printf(markup, _("<b>Request %u</b> · %s · score %.1f"), id + 1, latency,
                    request->score);
    mg_markup_append_swatch(markup, mg_cluster_get_colour(request->cluster));
    mg_markup_append(markup, requests->clusters[request->cluster].name);
    if (*reason != '\0')
        mg_markup_append(g_string_append_c(markup, '\n'), reason);
}

const MgViewBehaviour mg_scatter_behaviour = {
    &mg_requests_view,
    N_("Latency over time"),
    {.left = 6, .right = 8, .top = 6, .bottom = 2},
    "crosshair",
    .click = click_dot,
    .drag = drag_box,
    .explain = explain_dot,
    .outline = outline_dots,
    .outline_reads.results = {&mg_chosen_request_result, &mg_scope_result},
};

static void explain_stretch(MgViewPane *pane, uint32_t hit, MgPoint point, GString *markup)
{
    const MgRequests *requests = mg_get_requests(mg_pane_at(pane));
    MgStretch stretch;
    bool is_on_path = false;
    if (!mg_waterfall_find(mg_view_pane_get_layout(pane), requests, point, &stretch, &is_on_path))
        return;
    g_autofree char *doing = mg_describe_stretch(requests, &stretch);
    g_autofree char *time = mg_time_format(stretch.end - stretch.start);
    mg_markup_append(g_string_append(markup, "<b>"), doing);
    g_string_append_printf(markup, "</b>\n%s · ", time);
    mg_markup_append(markup, is_on_path ? _("on the critical path") : _("off the critical path"));
}

const MgViewBehaviour mg_waterfall_behaviour = {
    &mg_waterfall_view,
    N_("Waterfall"),
    {.left = 12, .right = 12, .top = 4, .bottom = 2},
    .explain = explain_stretch,
};
