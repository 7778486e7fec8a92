#include "app/mg-search-bar.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"

struct _MgSearchBar {
    MgPane parent_instance;
    GtkSearchBar *bar;
    GtkEditable *entry;
    GtkLabel *count;
    bool should_step; /* Enter came before the hits */
    bool is_filling;  /* the entry is emptied on the way, which is no search */
};

G_DEFINE_FINAL_TYPE(MgSearchBar, mg_search_bar, MG_TYPE_PANE)

static void take_expression(MgSearchBar *self)
{
    if (mg_pane_is_live(self) && !self->is_filling)
        mg_document_search(mg_pane_get_document(self), gtk_editable_get_text(self->entry));
}

static void step_on(MgSearchBar *self)
{
    MgDocument *document = mg_pane_get_document(self);
    take_expression(self);
    self->should_step = document->expression != NULL && document->search == NULL;
    gtk_widget_activate_action(GTK_WIDGET(self), "win.next-hit", NULL);
}

static void follow_bar(MgSearchBar *self)
{
    if (gtk_search_bar_get_search_mode(self->bar) || !mg_pane_is_live(self))
        return;
    mg_document_search(mg_pane_get_document(self), NULL);
    gtk_widget_activate_action(GTK_WIDGET(self), "win.focus-overview", NULL);
}

static void close_bar(MgSearchBar *self)
{
    gtk_search_bar_set_search_mode(self->bar, FALSE);
}

void mg_search_bar_open(MgSearchBar *self)
{
    gtk_search_bar_set_search_mode(self->bar, TRUE);
    gtk_widget_grab_focus(GTK_WIDGET(self->entry));
    gtk_editable_select_region(self->entry, 0, -1);
}

static char *describe_hits(const MgDocument *document)
{
    const MgSearch *search = document->search;
    const MgItem item = document->item;
    if (search == NULL)
        return g_strdup(document->search_failure != NULL ? _("Not a regular expression")
                        : document->expression != NULL   ? _("Searching…")
                                                         : "");
    g_autofree char *count = mg_text_format_count(search->n_hits);
    if (item.type == MG_ITEM_NONE || item.type == MG_ITEM_LINK ||
        !mg_search_has(search, item.type - MG_ITEM_STATE, item.row))
        return g_strdup_printf(ngettext("%s hit", "%s hits", search->n_hits), count);
    g_autofree char *number = mg_text_format_count(mg_search_count_before(search, item) + 1);
    return g_strdup_printf(_("%s of %s"), number, count);
}

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    MgSearchBar *self = MG_SEARCH_BAR(pane);
    if ((changes & (MG_CHANGE_SEARCH | MG_CHANGE_ITEM)) == 0)
        return;
    /* While the user types, the entry is ahead of the document. */
    const bool is_typed =
        (gtk_widget_get_state_flags(GTK_WIDGET(self->entry)) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0 &&
        gtk_search_bar_get_search_mode(self->bar);
    if (document->expression != NULL && !is_typed &&
        strcmp(document->expression, gtk_editable_get_text(self->entry)) != 0) {
        self->is_filling = true;
        gtk_search_bar_set_search_mode(self->bar, TRUE);
        gtk_editable_set_text(self->entry, document->expression);
        self->is_filling = false;
    }
    g_autofree char *text = describe_hits(document);
    gtk_label_set_text(self->count, text);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->count), document->search_failure);
    if (document->search_failure != NULL)
        gtk_widget_add_css_class(GTK_WIDGET(self->entry), "error");
    else
        gtk_widget_remove_css_class(GTK_WIDGET(self->entry), "error");
    if (self->should_step && document->search != NULL)
        step_on(self);
}

static void mg_search_bar_class_init(MgSearchBarClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    mg_pane_class_set_up(klass, "search-bar.ui", follow);
    gtk_widget_class_bind_template_child(widget_class, MgSearchBar, bar);
    gtk_widget_class_bind_template_child(widget_class, MgSearchBar, entry);
    gtk_widget_class_bind_template_child(widget_class, MgSearchBar, count);
    gtk_widget_class_bind_template_callback(widget_class, take_expression);
    gtk_widget_class_bind_template_callback(widget_class, step_on);
    gtk_widget_class_bind_template_callback(widget_class, follow_bar);
    gtk_widget_class_bind_template_callback(widget_class, close_bar);
}

static void mg_search_bar_init(MgSearchBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_search_bar_connect_entry(self->bar, self->entry);
}
