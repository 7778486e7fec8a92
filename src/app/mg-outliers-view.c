#include "app/mg-outliers-view.h"

#include "app/mg-table.h"
#include "base/mg-i18n.h"
#include "report/mg-describe-phases.h"

struct _MgOutliersView {
    MgPane parent_instance;
    MgTableView *table;
};

G_DEFINE_FINAL_TYPE(MgOutliersView, mg_outliers_view, MG_TYPE_PANE)

typedef enum {
    START,
    LENGTH,
    KIND,
    REASON,
    N_COLUMNS,
} Column;

static const MgOutlierRun *get_run(void *owner, size_t row)
{
    const MgPhases *phases = mg_pane_get_phases(owner);
    return phases != NULL && row < phases->runs.length ? &phases->runs.items[row] : NULL;
}

static char *dup_text(void *owner, size_t row, int column)
{
    const MgPhases *phases = mg_pane_get_phases(owner);
    const MgOutlierRun *run = get_run(owner, row);
    if (run == NULL)
        return g_strdup("");
    const MgTime start = mg_phases_get_start(phases, run->first);
    const MgTime end = mg_phases_get_start(phases, phases->windows->len);
    switch (column) {
    case START:
        return mg_time_format_in(start, mg_time_choose_unit(end), phases->windowing.length);
    case LENGTH:
        return mg_time_format(mg_phases_get_start(phases, run->end) - start);
    case KIND:
        return g_strdup_printf("%u",
                               phases->verdicts[run->first].label - phases->maps->n_phases + 1);
    default:
        return mg_describe_outlier(phases, run->oddest);
    }
}

static void activate(void *owner, size_t row)
{
    if (get_run(owner, row) != NULL)
        mg_document_select_stretch(mg_pane_get_document(owner), get_run(owner, row)->first);
}

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    MgRowList *rows = mg_table_view_get_rows(MG_OUTLIERS_VIEW(pane)->table);
    const MgPhases *phases = document->phasing.phases;
    const size_t count = phases != NULL ? phases->runs.length : 0;
    if ((changes & MG_CHANGE_PHASES) != 0)
        mg_row_list_set_count(rows, count);
    if ((changes & MG_CHANGE_SCOPE) == 0)
        return;
    size_t current = MG_NO_ROW;
    for (size_t row = 0; row < count && document->has_selection; row++) {
        if (mg_phases_get_start(phases, phases->runs.items[row].first) == document->scope.from)
            current = row;
    }
    mg_row_list_set_current(rows, current);
}

static void mg_outliers_view_class_init(MgOutliersViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_TABLE_VIEW);
    mg_pane_class_set_up(klass, "outliers-view.ui", follow);
    gtk_widget_class_bind_template_child(widget_class, MgOutliersView, table);
}

static void mg_outliers_view_init(MgOutliersView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    static const char *const titles[N_COLUMNS] = {N_("Start"), N_("Length"), N_("Kind"),
                                                  N_("In its oddest window")};
    static const int widths[N_COLUMNS] = {72, 64, 72, 0};
    static const MgTableType type = {N_COLUMNS, widths, dup_text, activate};
    mg_table_view_set_type(self->table, &type, self, _("Outliers"));
    for (int column = 0; column < N_COLUMNS; column++)
        mg_table_view_set_heading(self->table, column, _(titles[column]), 0);
    mg_table_view_explain(
        self->table, KIND,
        _("Outliers that differ from their phases in the same way share a number"));
}
