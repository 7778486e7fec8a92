#include "draw/mg-view-list.h"

#include "draw/views/mg-flame-views.h"
#include "draw/views/mg-gantt-views.h"
#include "draw/views/mg-message-views.h"
#include "draw/views/mg-overview-views.h"
#include "draw/views/mg-phase-views.h"
#include "draw/views/mg-request-views.h"
#include "draw/views/mg-series-views.h"

const MgViewType *const mg_views[] = {
    &mg_overview_view, &mg_curves_view,          &mg_treemap_view,  &mg_gantt_view,
    &mg_flame_view,    &mg_selection_flame_view, &mg_requests_view, &mg_waterfall_view,
    &mg_phases_view,   &mg_messages_view,        &mg_series_view,   NULL,
};

const MgViewType *mg_view_find(const char *name)
{
    g_return_val_if_fail(name != NULL, NULL);
    const MgViewType *const *view = mg_views;
    while (*view != NULL && strcmp((*view)->name, name) != 0)
        view++;
    return *view;
}
