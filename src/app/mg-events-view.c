#include "app/mg-events-view.h"

#include "app/mg-table.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-item-report.h"
#include "trace/mg-listing.h"

#define MAX_LISTED 100000

typedef enum {
    START,
    LENGTH,
    RESOURCE,
    NAME,
    FIELDS,
    N_COLUMNS,
} Column;

typedef struct {
    MgIndex *index;
    MgScope scope;
    MgSearch *search;
    MgListing listing;
} Listing;

struct _MgEventsView {
    MgPane parent_instance;
    MgTableView *table;
    GtkLabel *controls;
    Listing *shown; /* or NULL */
    MgJobQueue queue;
};

G_DEFINE_FINAL_TYPE(MgEventsView, mg_events_view, MG_TYPE_PANE)

static void listing_free(void *data)
{
    Listing *listing = data;
    mg_index_unref(listing->index);
    mg_scope_clear(&listing->scope);
    g_clear_pointer(&listing->search, mg_search_unref);
    g_free(listing->listing.items.items);
    g_free(listing);
}

static char *dup_text(void *owner, size_t row, int column)
{
    const Listing *shown = ((MgEventsView *)owner)->shown;
    const MgTrace *trace = shown->index->trace;
    const MgItem item = shown->listing.items.items[row];
    const MgItemFacts facts = mg_item_get_facts(trace, item);
    switch (column) {
    case START:
        return mg_item_format_time(facts.start);
    case LENGTH:
        return item.type != MG_ITEM_EVENT ? mg_time_format(facts.end - facts.start) : g_strdup("");
    case RESOURCE:
        return g_strdup(mg_trace_get_resource_name(trace, facts.resource));
    case NAME:
        return g_strdup(mg_strings_get(&trace->kinds, facts.kind));
    default:
        return mg_item_dup_fields(trace, item);
    }
}

static void activate(void *owner, size_t row)
{
    mg_document_pick(mg_pane_get_document(owner),
                     ((MgEventsView *)owner)->shown->listing.items.items[row]);
}

static void show_current(MgEventsView *self)
{
    const MgItem item = mg_pane_get_document(self)->item;
    size_t row = 0;
    while (self->shown != NULL && row < self->shown->listing.items.length &&
           !mg_item_equal(self->shown->listing.items.items[row], item))
        row++;
    mg_row_list_set_current(mg_table_view_get_rows(self->table), row);
}

static void show(MgEventsView *self, Listing *listing)
{
    g_clear_pointer(&self->shown, listing_free);
    self->shown = listing;
    const size_t length = listing != NULL ? listing->listing.items.length : 0;
    g_autofree char *count = mg_text_format_count(length);
    g_autofree char *note = g_strdup_printf(
        listing != NULL && listing->listing.is_cut_short ? _("The first %s")
        : listing != NULL && listing->search != NULL     ? ngettext("%s hit", "%s hits", length)
                                                     : ngettext("%s record", "%s records", length),
        count);
    gtk_label_set_text(self->controls, listing != NULL ? note : "");
    mg_row_list_set_count(mg_table_view_get_rows(self->table), length);
    show_current(self);
}

static bool list(void *data, MgProgress *progress, GError **error)
{
    Listing *listing = data;
    mg_listing_init(&listing->listing, listing->index, &listing->scope, listing->search,
                    MAX_LISTED);
    return true;
}

static void take_listing(void *owner, void *listing, const GError *error)
{
    show(owner, listing);
}

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    static const MgJobType type = {list, listing_free, NULL, take_listing};
    MgEventsView *self = MG_EVENTS_VIEW(pane);
    if ((changes & MG_CHANGE_TRACE) != 0) {
        mg_job_queue_drop(&self->queue);
        show(self, NULL);
    }
    if ((changes & MG_CHANGE_ITEM) != 0)
        show_current(self);
    if ((changes & (MG_CHANGE_SCOPE | MG_CHANGE_SEARCH)) == 0)
        return;
    Listing *listing = g_new0(Listing, 1);
    listing->index = mg_index_ref(document->analysis->index);
    listing->search = document->search != NULL ? mg_search_ref(document->search) : NULL;
    mg_scope_assign(&listing->scope, &document->scope);
    mg_job_queue_push(&self->queue, &type, listing, self);
}

static void mg_events_view_dispose(GObject *object)
{
    mg_job_queue_drop(&MG_EVENTS_VIEW(object)->queue);
    G_OBJECT_CLASS(mg_events_view_parent_class)->dispose(object);
    g_clear_pointer(&MG_EVENTS_VIEW(object)->shown, listing_free);
}

static void mg_events_view_class_init(MgEventsViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = mg_events_view_dispose;
    g_type_ensure(MG_TYPE_TABLE_VIEW);
    mg_pane_class_set_up(klass, "events-view.ui", follow);
    gtk_widget_class_bind_template_child(widget_class, MgEventsView, table);
    gtk_widget_class_bind_template_child(widget_class, MgEventsView, controls);
}

static void mg_events_view_init(MgEventsView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    static const int widths[N_COLUMNS] = {[START] = 112, [LENGTH] = 68};
    static const char *const titles[N_COLUMNS] = {N_("Start"), N_("Length"), N_("Resource"),
                                                  N_("Name"), N_("Fields")};
    static const MgTableType type = {N_COLUMNS, widths, dup_text, activate};
    mg_table_view_set_type(self->table, &type, self, _("Records"));
    for (int column = 0; column < N_COLUMNS; column++)
        mg_table_view_set_heading(self->table, column, _(titles[column]), 0);
    mg_pane_set_controls(MG_PANE(self), GTK_WIDGET(self->controls));
}
