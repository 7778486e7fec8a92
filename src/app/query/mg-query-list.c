#include "app/query/mg-query-list.h"

#include "app/widgets/mg-parts.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "study/mg-zooming.h"
#include "study/results/mg-look-settings.h"

#define SHOWN_CHARACTERS 200

static const struct {
    const char *title;
    const char *sql;
} examples[] = {
    {N_("The tables and their columns"), "SELECT * FROM tables"},
    {N_("Time by name"),
     "SELECT name, count(*) AS calls, sum(self_ns) AS self_ns, max(duration_ns) AS "
     "longest_ns\nFROM states GROUP BY name ORDER BY 3 DESC"},
    {N_("The longest states"), "SELECT resource, name, start_ns, duration_ns, fields\nFROM states "
                               "ORDER BY duration_ns DESC LIMIT 100"},
    {N_("Events by name"),
     "SELECT name, count(*) AS events FROM events GROUP BY name ORDER BY 2 DESC"},
    {N_("The slowest messages"), "SELECT resource, target, start_ns, duration_ns\nFROM links ORDER "
                                 "BY duration_ns DESC LIMIT 100"},
    {N_("Odd requests"),
     "SELECT id, name, start_ns, end_ns, culprit FROM requests WHERE anomalous"},
};

struct _MgQueryList {
    MgPane parent_instance;
    GtkWidget *kept_heading;
    GtkListBox *kept;
    GtkListBox *examples;
};

G_DEFINE_FINAL_TYPE(MgQueryList, mg_query_list, MG_TYPE_PANE)

void mg_keep_query(MgSession *session, const char *sql)
{
    g_return_if_fail(session != NULL && sql != NULL);
    const char *const *kept =
        mg_get_texts(MG_AT(mg_session_get_wanted(session), 0), &mg_queries_setting);
    bool is_known = kept != NULL && g_strv_contains(kept, sql);
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++)
        is_known |= strcmp(sql, examples[i].sql) == 0;
    if (is_known)
        return;
    mg_study_toggle(mg_session_edit(session), &mg_queries_setting, sql, true);
    mg_session_commit(session);
}

static GtkWidget *row_new(GtkWidget *child, const char *sql)
{
    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", child, NULL);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(row), "s", sql);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(row), "win.query");
    return row;
}

static void forget(MgQueryList *self, GtkWidget *button)
{
    GtkActionable *row = GTK_ACTIONABLE(gtk_widget_get_ancestor(button, GTK_TYPE_LIST_BOX_ROW));
    MgSession *session = mg_pane_get_session(self);
    mg_study_toggle(mg_session_edit(session), &mg_queries_setting,
                    g_variant_get_string(gtk_actionable_get_action_target_value(row), NULL), false);
    mg_session_commit(session);
}

static GtkWidget *kept_row_new(MgQueryList *self, const char *sql)
{
    g_autofree char *line = g_strdelimit(g_strdup(sql), "\n\t", ' ');
    g_autofree char *shortened = mg_text_dup_shortened(line, SHOWN_CHARACTERS);
    GtkWidget *label = mg_paragraph_new(shortened, "monospace");
    g_object_set(label, "lines", 3, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic", "has-frame", FALSE,
                     "valign", GTK_ALIGN_START, "tooltip-text", _("Forget the Query"), NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Forget the Query"), -1);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(forget), self);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4);
    gtk_box_append(GTK_BOX(box), label);
    gtk_box_append(GTK_BOX(box), button);
    return row_new(box, sql);
}

static void list_kept(MgQueryList *self)
{
    const char *const *kept = mg_get_texts(mg_pane_at(self), &mg_queries_setting);
    mg_remove_children(GTK_WIDGET(self->kept));
    gtk_widget_set_visible(self->kept_heading, kept != NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->kept), kept != NULL);
    for (const char *const *sql = kept; sql != NULL && *sql != NULL; sql++)
        gtk_list_box_prepend(self->kept, kept_row_new(self, *sql));
}

static void mg_query_list_class_init(MgQueryListClass *klass)
{
    static const MgPaneFollower followers[] = {
        {(MgFollowFunc)list_kept, {.settings = {&mg_queries_setting}}},
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    mg_pane_class_set_up(klass, "query-list.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgQueryList, kept_heading);
    gtk_widget_class_bind_template_child(widget_class, MgQueryList, kept);
    gtk_widget_class_bind_template_child(widget_class, MgQueryList, examples);
}

static void mg_query_list_init(MgQueryList *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++)
        gtk_list_box_append(self->examples, row_new(mg_paragraph_new(_(examples[i].title), "body"),
                                                    examples[i].sql));
}
