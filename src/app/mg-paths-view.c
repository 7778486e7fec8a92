#include "app/mg-paths-view.h"

#include "app/mg-table.h"
#include "base/mg-i18n.h"
#include "report/mg-describe-comparison.h"

#define SHOWN_CHARACTERS 34

typedef enum {
    FUNCTION,
    IN_A,
    IN_B,
    CHANGE,
    RATIO,
    CERTAINTY,
    CALLERS,
    N_COLUMNS,
} Column;

struct _MgPathsView {
    MgPane parent_instance;
    MgTableView *table;
};

G_DEFINE_FINAL_TYPE(MgPathsView, mg_paths_view, MG_TYPE_PANE)

static const MgDifference *get_difference(MgPathsView *self)
{
    return mg_pane_is_live(self)
               ? mg_pane_get_document(self)->comparing.flames[MG_FLAME_OF_GROUPS].difference
               : NULL;
}

/* The nearest first. */
static char *describe_callers(const MgExecutions *executions, MgPathId path)
{
    GString *text = g_string_new(NULL);
    while ((path = executions->paths.items[path].parent) != MG_ROOT_PATH) {
        const char *name = mg_executions_get_name(executions, path);
        const bool is_cut = text->len > 0 && text->len + strlen(name) > SHOWN_CHARACTERS;
        g_string_append_printf(text, "%s%s", text->len > 0 ? " ‹ " : "", is_cut ? "…" : name);
        if (is_cut)
            break;
    }
    return g_string_free(text, FALSE);
}

static char *dup_text(void *owner, size_t row, int column)
{
    const MgDifference *difference = get_difference(owner);
    if (difference == NULL || row >= difference->ranking.length)
        return g_strdup("");
    const MgPathId path = difference->ranking.items[row];
    const bool is_time = mg_executions_are_in_time(difference->executions);
    const MgPathMean *mean = column == IN_B ? &difference->means[MG_GROUP_B][path]
                                            : mg_difference_get_only(difference, path);
    switch (column) {
    case FUNCTION:
        return g_strdup(mg_executions_get_name(difference->executions, path));
    case CHANGE:
        return mg_describe_signed_amount(mg_difference_get_change(difference, path, MG_COST_SELF),
                                         is_time);
    case RATIO:
        return mg_describe_change(difference, path, MG_COST_SELF);
    case CERTAINTY: {
        const MgCertainty certainty = mg_difference_judge(difference, path, MG_COST_SELF);
        return g_strdup(certainty == MG_BEYOND_NOISE   ? _("beyond")
                        : certainty == MG_WITHIN_NOISE ? _("within")
                                                       : _("unknown"));
    }
    case CALLERS:
        return describe_callers(difference->executions, path);
    default:
        return mean->is_present ? mg_describe_amount(mean->means[MG_COST_SELF], is_time)
                                : g_strdup("–");
    }
}

static void activate(void *owner, size_t row)
{
    mg_document_choose_path(mg_pane_get_document(owner), MG_FLAME_OF_GROUPS,
                            get_difference(owner)->ranking.items[row]);
}

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    MgPathsView *self = MG_PATHS_VIEW(pane);
    const MgDifference *difference = get_difference(self);
    if ((changes & MG_CHANGE_FLAME << MG_FLAME_OF_GROUPS) == 0)
        return;
    const bool has_both = difference == NULL || mg_difference_has_both(difference);
    const char *const headings[N_COLUMNS] = {
        _("Function"),
        has_both ? _("Self in A") : _("Self"),
        _("Self in B"),
        _("Change"),
        _("Relative"),
        _("Noise"),
        document->analysis->choices->compare.inverts ? _("Leads to") : _("Called by")};
    for (Column column = 0; column < N_COLUMNS; column++)
        mg_table_view_set_heading(
            self->table, column,
            has_both || column <= IN_A || column == CALLERS ? headings[column] : NULL, 0);
    mg_row_list_set_count(mg_table_view_get_rows(self->table),
                          difference != NULL ? difference->ranking.length : 0);
}

static void mg_paths_view_class_init(MgPathsViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_TABLE_VIEW);
    mg_pane_class_set_up(klass, "paths-view.ui", follow);
    gtk_widget_class_bind_template_child(widget_class, MgPathsView, table);
}

static void mg_paths_view_init(MgPathsView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    static const int widths[N_COLUMNS] = {0, 66, 66, 74, 60, 60, 0};
    static const MgTableType type = {N_COLUMNS, widths, dup_text, activate};
    mg_table_view_set_type(self->table, &type, self, _("Paths"));
    mg_table_view_explain(self->table, CERTAINTY,
                          _("Whether the change is larger than chance would make it"));
}
