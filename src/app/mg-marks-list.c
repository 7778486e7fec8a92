#include "app/mg-marks-list.h"

#include "app/mg-parts.h"
#include "base/mg-i18n.h"
#include "report/mg-describe.h"

/* A mark that was removed, for as long as that can be undone. */
typedef struct {
    MgDocument *document;
    const MgTrace *trace; /* only compared */
    size_t index;
    MgMark mark;
} Removal;

struct _MgMarksList {
    MgPane parent_instance;
    GtkStack *pages;
    GtkListBox *list;
};

G_DEFINE_FINAL_TYPE(MgMarksList, mg_marks_list, MG_TYPE_PANE)

static size_t find_index(GtkWidget *part)
{
    return (size_t)gtk_list_box_row_get_index(
        GTK_LIST_BOX_ROW(gtk_widget_get_ancestor(part, GTK_TYPE_LIST_BOX_ROW)));
}

static void take_note(MgMarksList *self, GtkEditable *entry)
{
    mg_document_set_note(mg_pane_get_document(self), find_index(GTK_WIDGET(entry)),
                         gtk_editable_get_text(entry));
}

static void leave_note(MgMarksList *self)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "win.focus-overview", NULL);
}

static void undo_removal(Removal *removal)
{
    if (removal->mark.note != NULL && removal->document->analysis->trace == removal->trace) {
        mg_document_insert_mark(removal->document, removal->index, removal->mark);
        removal->mark = (MgMark){0};
    }
}

static void removal_free(void *data, GClosure *closure)
{
    Removal *removal = data;
    mg_mark_clear(&removal->mark);
    g_object_unref(removal->document);
    g_free(removal);
}

static void remove_mark(MgMarksList *self, GtkWidget *button)
{
    MgDocument *document = mg_pane_get_document(self);
    Removal *removal = g_new(Removal, 1);
    *removal = (Removal){g_object_ref(document), document->analysis->trace, find_index(button)};
    removal->mark = mg_document_steal_mark(document, removal->index);
    AdwToast *toast = mg_say(self, _("Removed the mark"));
    adw_toast_set_button_label(toast, _("_Undo"));
    g_signal_connect_data(toast, "button-clicked", G_CALLBACK(undo_removal), removal, removal_free,
                          G_CONNECT_SWAPPED);
}

static void choose(MgMarksList *self, GtkListBoxRow *row)
{
    mg_document_show_mark(mg_pane_get_document(self), (size_t)gtk_list_box_row_get_index(row));
}

static GtkWidget *row_new(MgMarksList *self, const MgDocument *document, size_t index)
{
    const MgMark *mark = &document->marks.items[index];
    g_auto(MgScope) scope = mg_named_scope_resolve(&mark->place, document->analysis->trace);
    g_autofree char *place = mg_describe_scope(document->analysis->whole, &scope);
    g_autofree char *title = g_strdup_printf("%zu.  %s", index + 1, place);
    GtkWidget *remove =
        g_object_new(GTK_TYPE_BUTTON, "icon-name", "user-trash-symbolic", "has-frame", FALSE,
                     "valign", GTK_ALIGN_CENTER, "tooltip-text", _("Remove the Mark"), NULL);
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "text", mark->note, "placeholder-text",
                                    _("Note"), "width-chars", 8, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(remove), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Remove the Mark"), -1);
    gtk_accessible_update_property(GTK_ACCESSIBLE(entry), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Note"),
                                   -1);
    g_signal_connect_swapped(remove, "clicked", G_CALLBACK(remove_mark), self);
    g_signal_connect_swapped(entry, "changed", G_CALLBACK(take_note), self);
    g_signal_connect_swapped(entry, "activate", G_CALLBACK(leave_note), self);

    GtkWidget *grid = g_object_new(GTK_TYPE_GRID, "row-spacing", 3, NULL);
    gtk_grid_attach(GTK_GRID(grid), mg_paragraph_new(title, "heading"), 0, 0, 1, 1);
    gtk_grid_attach(GTK_GRID(grid), remove, 1, 0, 1, 1);
    gtk_grid_attach(GTK_GRID(grid), entry, 0, 1, 2, 1);
    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", grid, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
    return row;
}

void mg_marks_list_edit_last(MgMarksList *self)
{
    GtkWidget *row = gtk_widget_get_last_child(GTK_WIDGET(self->list));
    if (row != NULL)
        gtk_widget_grab_focus(
            gtk_widget_get_last_child(gtk_list_box_row_get_child(GTK_LIST_BOX_ROW(row))));
}

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    MgMarksList *self = MG_MARKS_LIST(pane);
    if ((changes & MG_CHANGE_MARKS) == 0)
        return;
    mg_remove_children(GTK_WIDGET(self->list));
    for (size_t i = 0; i < document->marks.length; i++)
        gtk_list_box_append(self->list, row_new(self, document, i));
    gtk_stack_set_visible_child_name(self->pages, document->marks.length > 0 ? "list" : "none");
}

static void mg_marks_list_class_init(MgMarksListClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    mg_pane_class_set_up(klass, "marks-list.ui", follow);
    gtk_widget_class_bind_template_child(widget_class, MgMarksList, pages);
    gtk_widget_class_bind_template_child(widget_class, MgMarksList, list);
    gtk_widget_class_bind_template_callback(widget_class, choose);
}

static void mg_marks_list_init(MgMarksList *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
