#include "app/overview/mg-marks-list.h"

#include "app/widgets/mg-parts.h"
#include "base/mg-i18n.h"
#include "report/mg-describe.h"
#include "study/mg-marks.h"
#include "study/mg-selecting.h"
#include "study/results/mg-shape-results.h"

/* A mark that was removed, for as long as that can be undone. */
typedef struct {
    MgSession *session;
    const MgTrace *trace; /* only compared */
    size_t index;
    MgMark mark;
} Removal;

struct _MgMarksList {
    MgPane parent_instance;
    GtkStack *pages;
    GtkListBox *list;
    MgMarks *listed; /* or NULL */
};

G_DEFINE_FINAL_TYPE(MgMarksList, mg_marks_list, MG_TYPE_PANE)

static size_t find_index(GtkWidget *part)
{
    return (size_t)gtk_list_box_row_get_index(
        GTK_LIST_BOX_ROW(gtk_widget_get_ancestor(part, GTK_TYPE_LIST_BOX_ROW)));
}

static void take_note(MgMarksList *self, GtkEditable *entry)
{
    mg_marks_set_note(mg_pane_get_session(self), find_index(GTK_WIDGET(entry)),
                      gtk_editable_get_text(entry));
}

static void leave_note(MgMarksList *self)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "win.focus-overview", NULL);
}

static void undo_removal(Removal *removal)
{
    if (removal->mark.note != NULL &&
        mg_get_trace(MG_AT(mg_session_get_shown(removal->session), 0)) == removal->trace) {
        mg_marks_insert(removal->session, removal->index, &removal->mark);
        mg_mark_clear(&removal->mark);
    }
}

static void removal_free(void *data, GClosure *closure)
{
    Removal *removal = data;
    mg_mark_clear(&removal->mark);
    mg_session_unref(removal->session);
    g_free(removal);
}

static void remove_mark(MgMarksList *self, GtkWidget *button)
{
    const size_t index = find_index(button);
    Removal *removal =
        MG_BOX(Removal, mg_session_ref(mg_pane_get_session(self)), mg_get_trace(mg_pane_at(self)),
               index, mg_mark_copy(&mg_get_marks(mg_pane_at(self))->list.items[index]));
    mg_marks_remove(removal->session, index);
    AdwToast *toast = mg_say(self, _("Removed the mark"));
    adw_toast_set_button_label(toast, _("_Undo"));
    g_signal_connect_data(toast, "button-clicked", G_CALLBACK(undo_removal), removal, removal_free,
                          G_CONNECT_SWAPPED);
}

static void choose(MgMarksList *self, GtkListBoxRow *row)
{
    const MgMark *mark = &self->listed->list.items[gtk_list_box_row_get_index(row)];
    g_auto(MgScope) scope = mg_named_scope_resolve(mark->place, mg_get_trace(mg_pane_at(self)));
    mg_select_and_show(mg_pane_get_session(self), 0, &scope);
}

static GtkWidget *row_new(MgMarksList *self, size_t index)
{
    const MgMark *mark = &self->listed->list.items[index];
    g_auto(MgScope) scope = mg_named_scope_resolve(mark->place, mg_get_trace(mg_pane_at(self)));
    g_autofree char *place = mg_describe_scope(mg_get_whole(mg_pane_at(self)), &scope);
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

static void list_marks(MgMarksList *self)
{
    g_clear_pointer(&self->listed, mg_marks_free);
    self->listed = mg_marks_dup(mg_get_marks(mg_pane_at(self)));
    mg_remove_children(GTK_WIDGET(self->list));
    for (size_t i = 0; i < self->listed->list.length; i++)
        gtk_list_box_append(self->list, row_new(self, i));
    gtk_stack_set_visible_child_name(self->pages, self->listed->list.length > 0 ? "list" : "none");
}

/* A note that is being typed must keep its entry. */
static void follow_marks(MgMarksList *self)
{
    const MgMarks *marks = mg_get_marks(mg_pane_at(self));
    bool is_same = marks->list.length == self->listed->list.length;
    for (size_t i = 0; is_same && i < marks->list.length; i++)
        is_same = marks->list.items[i].place == self->listed->list.items[i].place;
    if (!is_same)
        list_marks(self);
}

static void mg_marks_list_finalize(GObject *object)
{
    g_clear_pointer(&MG_MARKS_LIST(object)->listed, mg_marks_free);
    G_OBJECT_CLASS(mg_marks_list_parent_class)->finalize(object);
}

static void mg_marks_list_class_init(MgMarksListClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(list_marks, &mg_trace_result),
        MG_FOLLOW(follow_marks, &mg_marks_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = mg_marks_list_finalize;
    mg_pane_class_set_up(klass, "marks-list.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgMarksList, pages);
    gtk_widget_class_bind_template_child(widget_class, MgMarksList, list);
    gtk_widget_class_bind_template_callback(widget_class, choose);
}

static void mg_marks_list_init(MgMarksList *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
