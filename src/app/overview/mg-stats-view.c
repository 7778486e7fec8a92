#include "app/overview/mg-stats-view.h"

#include "app/widgets/mg-parts.h"
#include "app/widgets/mg-table-view.h"
#include "base/mg-i18n.h"
#include "report/tables/mg-stats-tables.h"
#include "study/mg-selecting.h"

struct _MgStatsView {
    MgPane parent_instance;
    MgTableView *table;
    GtkWidget *controls;
    GtkToggleButton *by_resource;
};

G_DEFINE_FINAL_TYPE(MgStatsView, mg_stats_view, MG_TYPE_PANE)

static MgStatsTable get_table(const MgStatsView *self)
{
    return gtk_toggle_button_get_active(self->by_resource) ? MG_BY_RESOURCE : MG_BY_KIND;
}

/* A resource's row selects it, and a kind's finds its records. */
static void activate(void *owner, const MgTable *table, size_t index)
{
    MgStatsView *self = owner;
    const MgStatsRow *row = &((const MgStats *)table->value)->tables[get_table(self)].items[index];
    if (get_table(self) == MG_BY_RESOURCE) {
        mg_select_resource(mg_pane_get_session(self), mg_pane_get_run(self), row->id);
    } else if (mg_get_model(mg_pane_at(self))->kind_map.fates[row->id].group == MG_NONE) {
        g_autofree char *escaped = g_regex_escape_string(row->name, -1);
        g_autofree char *expression = g_strconcat("^", escaped, "$", NULL);
        mg_session_amend(mg_pane_get_session(self), &mg_match_setting, expression);
    }
}

static void show_rows(MgStatsView *self)
{
    mg_table_view_switch(self->table, get_table(self) == MG_BY_KIND ? &mg_kind_stats_table
                                                                    : &mg_resource_stats_table);
}

static void copy(MgStatsView *self)
{
    mg_table_view_copy(self->table);
}

static void mg_stats_view_class_init(MgStatsViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_TABLE_VIEW);
    mg_pane_class_set_up(klass, "stats-view.ui", NULL);
    gtk_widget_class_bind_template_child(widget_class, MgStatsView, table);
    gtk_widget_class_bind_template_child(widget_class, MgStatsView, controls);
    gtk_widget_class_bind_template_child(widget_class, MgStatsView, by_resource);
    gtk_widget_class_bind_template_callback(widget_class, show_rows);
    gtk_widget_class_bind_template_callback(widget_class, copy);
}

static void mg_stats_view_init(MgStatsView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    mg_table_view_set_up(self->table, &mg_kind_stats_table, _("Statistics"),
                         (MgTableHandlers){self, activate});
    mg_table_view_show_order(self->table, MG_STAT_SELF, false);
    mg_pane_set_controls(self, self->controls);
}
