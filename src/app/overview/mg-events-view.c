#include "app/overview/mg-events-view.h"

#include "app/widgets/mg-table-view.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/tables/mg-record-list.h"
#include "study/mg-selecting.h"

struct _MgEventsView {
    MgPane parent_instance;
    MgTableView *table;
    GtkLabel *controls;
};

G_DEFINE_FINAL_TYPE(MgEventsView, mg_events_view, MG_TYPE_PANE)

static void activate(void *owner, const MgTable *table, size_t row)
{
    mg_select_item(mg_pane_get_session(owner), mg_pane_get_run(owner),
                   ((const MgRecordList *)table->value)->listing.items.items[row]);
}

/* The selection, and so the list, stays as it is. */
static void open_row(void *owner, const MgTable *table, size_t row)
{
    activate(owner, table, row);
    gtk_widget_activate_action(owner, "win.tab", "s", "gantt");
}

static void show_current(MgEventsView *self)
{
    const MgRecordList *list = mg_pane_get(self, &mg_record_list_result);
    const MgTable *table = mg_table_view_get_table(self->table);
    if (list == NULL || table == NULL || table->value != list)
        return;
    const MgItem item = *mg_get_item(mg_pane_at(self));
    mg_table_view_set_current(self->table, mg_listing_find(&list->listing, list->trace, item));
}

static void show_count(void *owner, const MgTable *table)
{
    MgEventsView *self = owner;
    const MgRecordList *list = table != NULL ? table->value : &(MgRecordList){0};
    const size_t length = list->listing.items.length;
    g_autofree char *count = mg_text_format_count(length);
    g_autofree char *note =
        g_strdup_printf(list->listing.is_cut_short ? _("The first %s")
                        : list->is_of_hits         ? ngettext("%s hit", "%s hits", length)
                                                   : ngettext("%s record", "%s records", length),
                        count);
    gtk_label_set_text(self->controls, table != NULL ? note : "");
    show_current(self);
}

static void mg_events_view_class_init(MgEventsViewClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(show_current, &mg_item_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_TABLE_VIEW);
    mg_pane_class_set_up(klass, "events-view.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgEventsView, table);
    gtk_widget_class_bind_template_child(widget_class, MgEventsView, controls);
}

static void mg_events_view_init(MgEventsView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    mg_table_view_set_up(self->table, &mg_record_list_table, _("Records"),
                         (MgTableHandlers){self, activate, .filled = show_count, .open = open_row,
                                           .shows_tools = true});
    mg_pane_set_controls(self, GTK_WIDGET(self->controls));
}
