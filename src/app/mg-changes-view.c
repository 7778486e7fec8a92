#include "app/mg-changes-view.h"

#include "app/mg-parts.h"
#include "app/mg-runs-summary.h"
#include "app/mg-table.h"
#include "base/mg-i18n.h"
#include "report/mg-describe-comparison.h"

typedef enum {
    NAME,
    IN_A,
    IN_B,
    CHANGE,
    RATIO,
    DETAIL,
    N_COLUMNS,
} Column;

struct _MgChangesView {
    MgPane parent_instance;
    MgTableView *table;
    GtkWidget *controls;
    GtkToggleButton *by_resource;
    GtkLabel *message;
    MgRunChanges *changes; /* or NULL */
    MgJobQueue queue;
};

G_DEFINE_FINAL_TYPE(MgChangesView, mg_changes_view, MG_TYPE_PANE)

static MgStatsTable get_table(const MgChangesView *self)
{
    return gtk_toggle_button_get_active(self->by_resource) ? MG_BY_RESOURCE : MG_BY_KIND;
}

static char *dup_text(void *owner, size_t index, int column)
{
    const MgChangesView *self = owner;
    const MgRunChange *row = &self->changes->tables[get_table(self)].items[index];
    const bool is_time = mg_measure_is_of_states(self->changes->measure);
    if (column == NAME)
        return g_strdup(row->names[row->names[0] == NULL]);
    if (column == IN_A || column == IN_B)
        return row->names[column - IN_A] != NULL
                   ? mg_describe_amount(row->amounts[column - IN_A], is_time)
                   : g_strdup("–");
    if (column == DETAIL && get_table(self) == MG_BY_KIND) {
        g_autofree char *a = mg_describe_amount(row->totals[0], is_time);
        g_autofree char *b = mg_describe_amount(row->totals[1], is_time);
        return g_strdup_printf("%s → %s", a, b);
    }
    if (column == RATIO)
        return mg_describe_ratio(row->amounts[0], row->amounts[1]);
    g_autofree char *change = mg_describe_signed_amount(
        column == CHANGE ? row->amounts[1] - row->amounts[0] : row->kind_change, is_time);
    return column == CHANGE    ? g_steal_pointer(&change)
           : row->kind != NULL ? g_strdup_printf("%s  %s", row->kind, change)
                               : g_strdup("");
}

/* A resource's row selects it in both runs, and a kind's finds its records. */
static void activate(void *owner, size_t index)
{
    MgChangesView *self = owner;
    MgDocument *document = mg_pane_get_document(self);
    const MgRunChange *row = &self->changes->tables[get_table(self)].items[index];
    const int run = row->names[0] == NULL;
    if (get_table(self) == MG_BY_RESOURCE) {
        mg_document_select_resource(run == 0 ? document : document->link.partner,
                                    row->resources[run]);
        return;
    }
    g_autofree char *first = g_regex_escape_string(row->names[run], -1);
    g_autofree char *second = g_regex_escape_string(row->names[row->names[1] != NULL], -1);
    g_autofree char *expression = strcmp(first, second) == 0
                                      ? g_strconcat("^", first, "$", NULL)
                                      : g_strconcat("^(", first, "|", second, ")$", NULL);
    mg_document_search(document, expression);
}

static void show_rows(MgChangesView *self)
{
    const bool is_kinds = get_table(self) == MG_BY_KIND;
    const char *const headings[N_COLUMNS] = {is_kinds ? _("Kind, as a mean over the resources")
                                                      : _("Resource"),
                                             _("In A"),
                                             _("In B"),
                                             _("Change"),
                                             _("Relative"),
                                             is_kinds ? _("Over all of them") : _("Most in")};
    for (Column column = 0; column < N_COLUMNS; column++)
        mg_table_view_set_heading(self->table, column, headings[column], 0);
    mg_row_list_set_count(mg_table_view_get_rows(self->table),
                          self->changes != NULL ? self->changes->tables[get_table(self)].length
                                                : 0);
}

static void show_changes(MgChangesView *self, MgRunChanges *changes, const char *message)
{
    g_clear_pointer(&self->changes, mg_run_changes_free);
    self->changes = changes;
    mg_label_set_from_trace(self->message, message);
    show_rows(self);
}

static void take_changes(void *owner, void *data, const GError *error)
{
    show_changes(owner, g_steal_pointer(&((MgRunsSummary *)data)->changes),
                 error != NULL ? error->message : "");
    mg_runs_summary_free(data);
}

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    static const MgJobType type = {mg_runs_summary_complete, mg_runs_summary_free, NULL,
                                   take_changes};
    MgChangesView *self = MG_CHANGES_VIEW(pane);
    const MgDocument *partner = mg_document_get_partner(document);
    if ((changes & (MG_CHANGE_MODEL | MG_CHANGE_PARTNER)) != 0) {
        mg_job_queue_drop(&self->queue);
        show_changes(self, NULL, "");
    }
    if (partner != NULL &&
        (changes & (MG_CHANGE_SCOPE | MG_CHANGE_PARTNER | MG_CHANGE_PARTNER_SCOPE)) != 0)
        mg_job_queue_push(&self->queue, &type, mg_runs_summary_new(document), self);
}

static void mg_changes_view_dispose(GObject *object)
{
    mg_job_queue_drop(&MG_CHANGES_VIEW(object)->queue);
    G_OBJECT_CLASS(mg_changes_view_parent_class)->dispose(object);
}

static void mg_changes_view_finalize(GObject *object)
{
    MgChangesView *self = MG_CHANGES_VIEW(object);
    g_clear_pointer(&self->changes, mg_run_changes_free);
    G_OBJECT_CLASS(mg_changes_view_parent_class)->finalize(object);
}

static void mg_changes_view_class_init(MgChangesViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = mg_changes_view_finalize;
    G_OBJECT_CLASS(klass)->dispose = mg_changes_view_dispose;
    g_type_ensure(MG_TYPE_TABLE_VIEW);
    mg_pane_class_set_up(klass, "changes-view.ui", follow);
    gtk_widget_class_bind_template_child(widget_class, MgChangesView, table);
    gtk_widget_class_bind_template_child(widget_class, MgChangesView, controls);
    gtk_widget_class_bind_template_child(widget_class, MgChangesView, by_resource);
    gtk_widget_class_bind_template_child(widget_class, MgChangesView, message);
    gtk_widget_class_bind_template_callback(widget_class, show_rows);
}

static void mg_changes_view_init(MgChangesView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    static const int widths[N_COLUMNS] = {0, 70, 70, 78, 62, 0};
    static const MgTableType type = {N_COLUMNS, widths, dup_text, activate};
    mg_table_view_set_type(self->table, &type, self, _("Changes"));
    mg_pane_set_controls(MG_PANE(self), self->controls);
}
