#include "app/mg-stats-view.h"

#include "app/mg-parts.h"
#include "app/mg-table.h"
#include "base/mg-i18n.h"
#include "report/mg-stats-report.h"

struct _MgStatsView {
    MgPane parent_instance;
    MgTableView *table;
    GtkWidget *controls;
    GtkToggleButton *by_resource;
    MgStats *stats; /* or NULL */
    const MgStatsRow **rows;
    MgStat order;
    bool is_reversed;
};

G_DEFINE_FINAL_TYPE(MgStatsView, mg_stats_view, MG_TYPE_PANE)

static MgStatsTable get_table(const MgStatsView *self)
{
    return gtk_toggle_button_get_active(self->by_resource) ? MG_BY_RESOURCE : MG_BY_KIND;
}

static char *dup_text(void *owner, size_t row, int column)
{
    const MgStatsView *self = owner;
    return mg_value_format(mg_stat_get_value(self->stats, self->rows[row], column));
}

/* A resource's row selects it, and a kind's finds its records. */
static void activate(void *owner, size_t index)
{
    MgStatsView *self = owner;
    MgDocument *document = mg_pane_get_document(self);
    const MgStatsRow *row = self->rows[index];
    if (get_table(self) == MG_BY_RESOURCE) {
        mg_document_select_resource(document, row->id);
    } else if (document->analysis->model->kind_map.fates[row->id].group == MG_NONE) {
        g_autofree char *escaped = g_regex_escape_string(row->name, -1);
        g_autofree char *expression = g_strconcat("^", escaped, "$", NULL);
        mg_document_search(document, expression);
    }
}

static void show_rows(MgStatsView *self)
{
    const MgMeasure measure = self->stats != NULL ? self->stats->measure : MG_MEASURE_STATE;
    const MgStatsTable table = get_table(self);
    if (mg_stat_get_name(measure, table, self->order).label == NULL)
        self->order = MG_STAT_SELF;
    for (MgStat stat = 0; stat < MG_N_STATS; stat++) {
        const char *label = mg_stat_get_name(measure, table, stat).label;
        mg_table_view_set_heading(self->table, stat, label != NULL ? _(label) : NULL,
                                  stat != self->order                           ? 0
                                  : (stat == MG_STAT_NAME) != self->is_reversed ? 1
                                                                                : -1);
    }
    g_free(self->rows);
    self->rows = self->stats != NULL
                     ? mg_stats_dup_order(self->stats, table, self->order, self->is_reversed)
                     : NULL;
    mg_row_list_set_count(mg_table_view_get_rows(self->table),
                          self->stats != NULL ? self->stats->tables[table].length : 0);
}

static void sort(void *owner, int column)
{
    MgStatsView *self = owner;
    self->is_reversed = (MgStat)column == self->order && !self->is_reversed;
    self->order = column;
    show_rows(self);
}

static void copy(MgStatsView *self)
{
    if (self->stats == NULL)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(MgOutput) output = mg_output_new_for_text(text);
    g_autoptr(MgWriter) writer = mg_writer_new(output, MG_WRITE_CSV, 0);
    mg_report_stats(writer, self->stats, get_table(self), self->order, self->is_reversed);
    mg_writer_finish(writer, NULL);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)), text->str);
    mg_say(self, _("Copied the table as CSV"));
}

static void follow_sight(MgStatsView *self)
{
    mg_document_want_stats(mg_pane_get_document(self), gtk_widget_get_mapped(GTK_WIDGET(self)));
}

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    MgStatsView *self = MG_STATS_VIEW(pane);
    if ((changes & MG_CHANGE_STATS) == 0)
        return;
    g_clear_pointer(&self->stats, mg_stats_unref);
    self->stats = document->stats != NULL ? mg_stats_ref(document->stats) : NULL;
    show_rows(self);
}

static void mg_stats_view_finalize(GObject *object)
{
    MgStatsView *self = MG_STATS_VIEW(object);
    g_clear_pointer(&self->stats, mg_stats_unref);
    g_free(self->rows);
    G_OBJECT_CLASS(mg_stats_view_parent_class)->finalize(object);
}

static void mg_stats_view_class_init(MgStatsViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = mg_stats_view_finalize;
    g_type_ensure(MG_TYPE_TABLE_VIEW);
    mg_pane_class_set_up(klass, "stats-view.ui", follow);
    gtk_widget_class_bind_template_child(widget_class, MgStatsView, table);
    gtk_widget_class_bind_template_child(widget_class, MgStatsView, controls);
    gtk_widget_class_bind_template_child(widget_class, MgStatsView, by_resource);
    gtk_widget_class_bind_template_callback(widget_class, show_rows);
    gtk_widget_class_bind_template_callback(widget_class, copy);
}

static void mg_stats_view_init(MgStatsView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    static const int widths[MG_N_STATS] = {0, 60, 60, 52, 62, 62, 58, 58, 66};
    static const MgTableType type = {MG_N_STATS, widths, dup_text, activate, sort};
    self->order = MG_STAT_SELF;
    mg_table_view_set_type(self->table, &type, self, _("Statistics"));
    mg_pane_set_controls(MG_PANE(self), self->controls);
    g_signal_connect_after(self, "map", G_CALLBACK(follow_sight), NULL);
    g_signal_connect_after(self, "unmap", G_CALLBACK(follow_sight), NULL);
}
