#include "app/overview/mg-inspector.h"

#include "app/overview/mg-what-if-box.h"
#include "app/overview/mg-why-box.h"
#include "app/widgets/mg-parts.h"
#include "app/widgets/mg-row-list.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "draw/views/mg-overview-views.h"
#include "report/mg-describe-items.h"
#include "report/mg-describe.h"
#include "report/tables/mg-stats-tables.h"
#include "trace/mg-labels.h"

#define N_KINDS 6
#define MAX_FIELDS 40
#define MAX_LINKS 4

struct _MgInspector {
    MgPane parent_instance;
    GtkStack *pages;
    GtkLabel *title;
    GtkLabel *subtitle;
    MgPane *kinds_pane; /* in sight only while there is a selection, whose statistics it wants */
    GtkLabel *basis;
    GtkGrid *kinds;
    GtkGrid *facts;
    GtkBox *links;
};

G_DEFINE_FINAL_TYPE(MgInspector, mg_inspector, MG_TYPE_PANE)

/* As in the overview and its legend: all the time of the resources, where that is what counts. */
static double get_basis(MgInspector *self, const MgStats *stats)
{
    const MgScope *scope = &mg_get_scope(mg_pane_at(self))->scope;
    if (stats->measure != MG_MEASURE_STATE)
        return stats->self;
    MgLeafRuns runs = {0};
    double n_leaves = 0;
    mg_model_find_leaves(mg_get_model(mg_pane_at(self)), scope, &runs);
    for (size_t i = 0; i < runs.length; i++)
        n_leaves += runs.items[i].end - runs.items[i].first;
    g_free(runs.items);
    return MAX(n_leaves * (double)(scope->to - scope->from), stats->self);
}

static void show_kind(MgInspector *self, int place)
{
    const MgStats *stats = mg_get_stats(mg_pane_at(self));
    const bool is_shown = stats != NULL && (size_t)place < stats->tables[MG_BY_KIND].length &&
                          stats->tables[MG_BY_KIND].items[place].self > 0;
    GtkWidget *cells[] = {gtk_grid_get_child_at(self->kinds, 0, 2 * place),
                          gtk_grid_get_child_at(self->kinds, 1, 2 * place),
                          gtk_grid_get_child_at(self->kinds, 2, 2 * place),
                          gtk_grid_get_child_at(self->kinds, 1, 2 * place + 1)};
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
        gtk_widget_set_visible(cells[i], is_shown);
    if (stats == NULL || !is_shown)
        return;
    const MgStatsRow *row = &stats->tables[MG_BY_KIND].items[place];
    g_autofree char *share =
        mg_text_format_percent(row->self / MAX(get_basis(self, stats), 1e-300));
    g_autofree char *amount = mg_value_format(mg_stat_get_value(stats, row, MG_STAT_SELF));
    g_autofree char *count = mg_value_format(mg_stat_get_value(stats, row, MG_STAT_COUNT));
    g_autofree char *median = mg_value_format(mg_stat_get_value(stats, row, MG_STAT_MEDIAN));
    g_autofree char *p99 = mg_value_format(mg_stat_get_value(stats, row, MG_STAT_P99));
    g_autofree char *figures = g_strdup_printf(_("%s × · median %s · p99 %s"), count, median, p99);
    mg_swatch_set_colour(cells[0], mg_get_palette(mg_pane_at(self))->of_trace_kind[row->id]);
    mg_label_set_from_trace(cells[1], row->name);
    mg_label_set_from_trace(cells[2], share);
    mg_label_set_from_trace(cells[3], stats->measure == MG_MEASURE_STATE ? figures : amount);
}

static void show_kinds(MgInspector *self)
{
    const MgStats *stats = mg_get_stats(mg_pane_at(self));
    gtk_label_set_text(self->basis, stats == NULL ? ""
                                    : stats->measure == MG_MEASURE_STATE
                                        ? _("Shares of all the selected resources’ time")
                                        : _("Shares of the selection’s total"));
    for (int place = 0; place < N_KINDS; place++)
        show_kind(self, place);
}

static void show_selection(MgInspector *self, const MgModel *whole, const MgScope *scope)
{
    MgLeafRuns runs = {0};
    mg_model_find_leaves(whole, scope, &runs);
    g_autofree char *who = mg_describe_leaves(whole, &runs);
    g_autofree char *when = mg_describe_range(whole->trace, scope->from, scope->to);
    g_free(runs.items);
    mg_label_set_from_trace(self->title, when);
    mg_label_set_from_trace(self->subtitle, who);
}

static void add_fact(MgInspector *self, int *row, const char *name, const char *value)
{
    GtkWidget *key = mg_paragraph_new(name, "dim-label");
    GtkWidget *text = mg_paragraph_new("", "numeric");
    mg_label_set_from_trace(text, value); /* exactly, since it can be copied */
    g_object_set(key, "hexpand", FALSE, "wrap", FALSE, "width-chars", -1, "max-width-chars", 11,
                 "ellipsize", PANGO_ELLIPSIZE_END, "yalign", 0.0, "tooltip-text",
                 gtk_label_get_text(GTK_LABEL(key)), NULL);
    gtk_label_set_selectable(GTK_LABEL(text), TRUE);
    gtk_grid_attach(self->facts, key, 0, *row, 1, 1);
    gtk_grid_attach(self->facts, text, 1, (*row)++, 1, 1);
}

static void show_facts(MgInspector *self, const MgTrace *trace, MgItem item)
{
    const MgItemFacts facts = mg_item_get_facts(trace, item);
    g_autofree char *start = mg_item_format_time(facts.start);
    g_autofree char *length = mg_item_format_time(facts.end - facts.start);
    g_autoptr(GString) text = g_string_new(NULL);
    int row = 0;
    add_fact(self, &row, item.type == MG_ITEM_EVENT ? _("Time") : _("Start"), start);
    if (item.type != MG_ITEM_EVENT)
        add_fact(self, &row, _("Length"), length);
    if (item.type == MG_ITEM_VARIABLE) {
        mg_text_append_double(text, trace->records[MG_RECORD_VARIABLE].value[item.row]);
        add_fact(self, &row, _("Value"), text->str);
    } else if (*mg_strings_get(&trace->strings, facts.track) != '\0') {
        add_fact(self, &row, _("Track"), mg_strings_get(&trace->strings, facts.track));
    }
    if (item.type == MG_ITEM_STATE && trace->records[MG_RECORD_STATE].depth[item.row] > 0) {
        g_string_printf(text, "%u", trace->records[MG_RECORD_STATE].depth[item.row]);
        add_fact(self, &row, _("Depth"), text->str);
    }
    size_t n_fields = 0;
    for (MgFieldsId field = facts.fields; field != MG_NO_FIELDS;
         field = mg_fields_next(trace, field)) {
        if (++n_fields > MAX_FIELDS)
            continue;
        mg_field_append_value(g_string_truncate(text, 0), trace, field);
        add_fact(self, &row, mg_strings_get(&trace->strings, trace->field_keys[field].name),
                 text->str);
    }
    g_autofree char *more = n_fields > MAX_FIELDS ? mg_describe_more(n_fields - MAX_FIELDS) : NULL;
    if (more != NULL)
        add_fact(self, &row, "", more);
}

static void add_link(MgInspector *self, const MgTrace *trace, MgRow link, MgLinkEnd end)
{
    g_autofree char *time = mg_time_format(trace->links.end[link] - trace->links.start[link]);
    g_autofree char *text = g_strdup_printf(
        end == MG_LINK_SOURCE ? _("← From %s, in %s") : _("→ To %s, in %s"),
        mg_trace_get_label(trace, mg_link_get_resource(&trace->links, link, end)), time);
    GtkWidget *label = mg_cell_label_new(false);
    mg_label_set_from_trace(label, text);
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "child", label, "tooltip-text", _("Follow the arrow"), NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   gtk_label_get_text(GTK_LABEL(label)), -1);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "(tb)", link, end == MG_LINK_TARGET);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "win.follow-link");
    gtk_box_append(self->links, button);
}

/* Of the arrivals the last, which may have ended a wait; of the departures the first. */
static void add_links(MgInspector *self, const MgIndex *index, MgItem item, MgLinkEnd far)
{
    const MgItemFacts facts = mg_item_get_facts(index->trace, item);
    const MgLinkRun run =
        item.type == MG_ITEM_LINK
            ? (MgLinkRun){&item.row, 1}
            : mg_index_find_links(index, !far, facts.resource, facts.start, facts.end);
    for (size_t i = 0, count = 0; i < run.count && count < MAX_LINKS; i++) {
        const MgRow link = run.rows[far == MG_LINK_SOURCE ? run.count - 1 - i : i];
        if (!mg_link_belongs_to(index->trace, link, !far, item))
            continue;
        add_link(self, index->trace, link, far);
        count++;
    }
}

static void show_item(MgInspector *self, const MgIndex *index, MgItem item)
{
    const MgTrace *trace = index->trace;
    const MgItemFacts facts = mg_item_get_facts(trace, item);
    g_autofree char *path = mg_trace_dup_path(trace, facts.resource);
    mg_label_set_from_trace(self->title, mg_strings_get(&trace->kinds, facts.kind));
    mg_label_set_from_trace(self->subtitle, path);
    mg_remove_children(GTK_WIDGET(self->facts));
    mg_remove_children(GTK_WIDGET(self->links));
    show_facts(self, trace, item);
    for (MgLinkEnd far = 0; far < MG_N_LINK_ENDS; far++)
        add_links(self, index, item, far);
}

static void follow_selection(MgInspector *self)
{
    const MgInputs *inputs = mg_pane_at(self);
    const MgPortion *selected = mg_get_scope(inputs);
    const bool has_item = mg_get_item(inputs)->type != MG_ITEM_NONE;
    if (!has_item && selected->is_chosen)
        show_selection(self, mg_get_whole(inputs), &selected->scope);
    gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(self->title)),
                           has_item || selected->is_chosen);
    gtk_stack_set_visible_child_name(self->pages, has_item              ? "item"
                                                  : selected->is_chosen ? "selection"
                                                                        : "none");
}

static void follow_item(MgInspector *self)
{
    if (mg_get_item(mg_pane_at(self))->type != MG_ITEM_NONE)
        show_item(self, mg_get_index(mg_pane_at(self)), *mg_get_item(mg_pane_at(self)));
}

static void mg_inspector_class_init(MgInspectorClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(follow_item, &mg_item_result),
        MG_FOLLOW(follow_selection, &mg_item_result, &mg_scope_result, &mg_whole_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_WHAT_IF_BOX);
    g_type_ensure(MG_TYPE_WHY_BOX);
    mg_pane_class_set_up(klass, "inspector.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgInspector, pages);
    gtk_widget_class_bind_template_child(widget_class, MgInspector, title);
    gtk_widget_class_bind_template_child(widget_class, MgInspector, subtitle);
    gtk_widget_class_bind_template_child(widget_class, MgInspector, kinds_pane);
    gtk_widget_class_bind_template_child(widget_class, MgInspector, kinds);
    gtk_widget_class_bind_template_child(widget_class, MgInspector, basis);
    gtk_widget_class_bind_template_child(widget_class, MgInspector, facts);
    gtk_widget_class_bind_template_child(widget_class, MgInspector, links);
}

static void mg_inspector_init(MgInspector *self)
{
    static const MgReads kinds = {{&mg_stats_result, &mg_palette_result}};
    gtk_widget_init_template(GTK_WIDGET(self));
    mg_pane_follow(self->kinds_pane, &kinds, (MgFollowFunc)show_kinds, self);
    for (int row = 0; row < 2 * N_KINDS; row += 2) {
        GtkWidget *figures = mg_cell_label_new(false);
        gtk_widget_set_css_classes(figures, (const char *[]){"dim-label", "figures", NULL});
        gtk_grid_attach(self->kinds, mg_swatch_new(), 0, row, 1, 1);
        gtk_grid_attach(self->kinds, mg_cell_label_new(false), 1, row, 1, 1);
        gtk_grid_attach(self->kinds,
                        g_object_new(GTK_TYPE_LABEL, "xalign", 1.0, "css-classes",
                                     (const char *[]){"numeric", NULL}, NULL),
                        2, row, 1, 1);
        gtk_grid_attach(self->kinds, figures, 1, row + 1, 2, 1);
    }
}
