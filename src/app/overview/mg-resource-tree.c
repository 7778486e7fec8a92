#include "app/overview/mg-resource-tree.h"

#include "aggregate/mg-sources.h"
#include "app/widgets/mg-parts.h"
#include "app/widgets/mg-row-list.h"
#include "base/mg-patterns.h"
#include "study/mg-selecting.h"
#include "study/mg-zooming.h"
#include "study/results/mg-selection-results.h"
#include "trace/mg-labels.h"

#define INDENT 12
#define MAX_INDENT 72
/* At first, a level is open if it has no more rows than this. */
#define FEW_ROWS 10

typedef enum {
    ARROW,
    CHECK,
    NAME,
} TreeCell;

typedef enum {
    HAS_RECORDS = 1 << 0,  /* of the measure, on it or below it */
    HAS_CHILDREN = 1 << 1, /* that have some */
    IS_OPEN = 1 << 2,
    IS_SHOWN = 1 << 3,
} Flag;

typedef struct {
    MgResourceId resource;
    int depth;
} TreeRow;

struct _MgResourceTree {
    MgPane parent_instance;
    GtkEditable *filter;
    MgRowList *list;
    uint8_t *flags; /* by resource */
    MG_VECTOR(TreeRow) rows;
};

G_DEFINE_FINAL_TYPE(MgResourceTree, mg_resource_tree, MG_TYPE_PANE)

static const MgTrace *get_trace(MgResourceTree *self)
{
    return mg_get_trace(mg_pane_at(self));
}

static void create_row(void *owner, GtkBox *row)
{
    gtk_box_append(row, gtk_image_new());
    gtk_box_append(row, mg_tick_new());
    gtk_box_append(row, mg_cell_label_new(false));
}

static void fill_row(void *owner, GtkWidget *row, size_t index)
{
    MgResourceTree *self = owner;
    if (!mg_pane_is_live(self))
        return;
    const TreeRow *listed = &self->rows.items[index];
    const uint8_t flags = self->flags[listed->resource];
    const char *name = mg_trace_get_label(get_trace(self), listed->resource);
    const bool can_open =
        (flags & HAS_CHILDREN) != 0 && *gtk_editable_get_text(self->filter) == '\0';
    g_object_set(mg_row_get_cell(row, ARROW), "margin-start",
                 MIN(listed->depth * INDENT, MAX_INDENT), "icon-name",
                 !can_open                ? NULL
                 : (flags & IS_OPEN) != 0 ? "pan-down-symbolic"
                                          : "pan-end-symbolic",
                 NULL);
    mg_tick_set(mg_row_get_cell(row, CHECK), (flags & IS_SHOWN) != 0, name);
    mg_label_set_from_trace(mg_row_get_cell(row, NAME), name);
}

static void list_children(MgResourceTree *self, MgResourceId parent, int depth, const char *wanted)
{
    const MgTrace *trace = get_trace(self);
    for (MgResourceId child = trace->resources[parent].first_child; child != MG_NONE;
         child = trace->resources[child].next_sibling) {
        if ((self->flags[child] & HAS_RECORDS) == 0)
            continue;
        const bool is_listed = mg_name_is_listed(mg_trace_get_label(trace, child), wanted);
        if (is_listed)
            mg_vector_push(&self->rows, (TreeRow){child, depth});
        if (*wanted != '\0' ? !is_listed : (self->flags[child] & IS_OPEN) != 0)
            list_children(self, child, depth + is_listed, wanted);
    }
}

static void list_rows(MgResourceTree *self)
{
    if (!mg_pane_is_live(self))
        return;
    self->rows.length = 0;
    list_children(self, MG_ROOT, 0, gtk_editable_get_text(self->filter));
    mg_row_list_set_count(self->list, self->rows.length);
}

static void flag_upwards(const MgTrace *trace, uint8_t *flags, MgResourceId resource, Flag flag)
{
    for (; resource != MG_NONE && (flags[resource] & flag) == 0;
         resource = trace->resources[resource].parent)
        flags[resource] |= flag;
}

static void show_below(const MgTrace *trace, uint8_t *flags, MgResourceId resource, bool is_shown)
{
    flags[resource] = is_shown ? flags[resource] | IS_SHOWN : flags[resource] & ~IS_SHOWN;
    for (MgResourceId child = trace->resources[resource].first_child; child != MG_NONE;
         child = trace->resources[child].next_sibling)
        show_below(trace, flags, child, is_shown);
}

/* Whatever patterns hid resources before, the result names each hidden subtree. */
static void apply_flags(MgResourceTree *self)
{
    const MgTrace *trace = get_trace(self);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    self->flags[MG_ROOT] |= IS_SHOWN;
    for (MgResourceId resource = 1; resource < trace->n_resources; resource++) {
        if ((self->flags[resource] & IS_SHOWN) != 0 ||
            (self->flags[trace->resources[resource].parent] & IS_SHOWN) == 0)
            continue;
        g_autofree char *path = mg_trace_dup_path(trace, resource);
        g_autofree char *literal = mg_pattern_dup_literal(path);
        g_strv_builder_add(builder, literal);
    }
    g_auto(GStrv) hidden = g_strv_builder_end(builder);
    mg_study_set(mg_session_edit(mg_pane_get_session(self)), &mg_resource_setting, NULL, NULL);
    mg_session_set(mg_pane_get_session(self), &mg_hide_resource_setting,
                   (const char *const *)hidden);
}

static void show_resource(MgResourceTree *self, MgResourceId resource, bool is_shown)
{
    const MgTrace *trace = get_trace(self);
    show_below(trace, self->flags, resource, is_shown);
    if (is_shown)
        flag_upwards(trace, self->flags, trace->resources[resource].parent, IS_SHOWN);
}

static void select_resource(MgResourceTree *self, MgResourceId resource)
{
    g_autofree char *path = mg_trace_dup_path(get_trace(self), resource);
    g_autofree char *literal = mg_pattern_dup_literal(path);
    g_auto(MgScope) scope = {mg_get_scope(mg_pane_at(self))->scope.from,
                             mg_get_scope(mg_pane_at(self))->scope.to};
    mg_scope_filter(&scope, get_trace(self), (const char *[]){literal, NULL}, NULL);
    mg_select(mg_pane_get_session(self), mg_pane_get_run(self), &scope);
}

static void activate_row(void *owner, size_t index, int cell, guint key)
{
    MgResourceTree *self = owner;
    const MgResourceId resource = self->rows.items[index].resource;
    uint8_t *flags = &self->flags[resource];
    if (cell == CHECK || key == GDK_KEY_space) {
        show_resource(self, resource, (*flags & IS_SHOWN) == 0);
        apply_flags(self);
    } else if (cell == NAME || key == GDK_KEY_Return) {
        select_resource(self, resource);
    } else if (cell == ARROW || (key == GDK_KEY_Right) == ((*flags & IS_OPEN) == 0)) {
        *flags ^= IS_OPEN;
        list_rows(self);
    }
}

static void change_listed(GtkWidget *widget, const char *action, GVariant *unused)
{
    MgResourceTree *self = MG_RESOURCE_TREE(widget);
    const bool hides = g_str_has_suffix(action, "hide");
    if (!hides)
        show_below(get_trace(self), self->flags, MG_ROOT, g_str_has_suffix(action, "show-all"));
    for (size_t i = 0; i < self->rows.length; i++)
        show_resource(self, self->rows.items[i].resource, !hides);
    apply_flags(self);
}

static void find_flags(MgResourceTree *self)
{
    const MgTrace *trace = mg_get_trace(mg_pane_at(self));
    const MgModelOptions *wanted =
        mg_get_shape(MG_AT(mg_session_get_wanted(mg_pane_get_session(self)), 0));
    g_auto(MgSources) sources = {0};
    g_auto(MgScope) shown = {0};
    mg_sources_init(&sources, trace, mg_get_model(mg_pane_at(self))->measure,
                    &(MgModelOptions){.track = mg_get_shape(mg_pane_at(self))->track});
    mg_scope_filter(&shown, trace, wanted->resources, wanted->hidden_resources);
    for (MgResourceId resource = 0; resource < trace->n_resources; resource++)
        self->flags[resource] &= IS_OPEN;
    for (MgResourceId resource = 0; resource < trace->n_resources; resource++) {
        if (mg_scope_has(&shown, resource))
            flag_upwards(trace, self->flags, resource, IS_SHOWN);
        if (!mg_sources_has(&sources, resource))
            continue;
        flag_upwards(trace, self->flags, resource, HAS_RECORDS);
        flag_upwards(trace, self->flags, trace->resources[resource].parent, HAS_CHILDREN);
    }
}

static void open_first_levels(MgResourceTree *self)
{
    for (size_t before = 0; self->rows.length > before && self->rows.length <= FEW_ROWS;) {
        before = self->rows.length;
        for (size_t i = 0; i < before; i++)
            self->flags[self->rows.items[i].resource] |= IS_OPEN;
        list_rows(self);
    }
}

static void follow_shape(MgResourceTree *self)
{
    find_flags(self);
    list_rows(self);
}

static void follow_trace(MgResourceTree *self)
{
    g_free(self->flags);
    self->flags = g_new0(uint8_t, get_trace(self)->n_resources);
    follow_shape(self);
    open_first_levels(self);
}

static void mg_resource_tree_finalize(GObject *object)
{
    MgResourceTree *self = MG_RESOURCE_TREE(object);
    g_free(self->flags);
    g_free(self->rows.items);
    G_OBJECT_CLASS(mg_resource_tree_parent_class)->finalize(object);
}

static void mg_resource_tree_class_init(MgResourceTreeClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(follow_trace, &mg_trace_result),
        {(MgFollowFunc)follow_shape,
         {{&mg_shape_result}, {&mg_resource_setting, &mg_hide_resource_setting}}},
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = mg_resource_tree_finalize;
    gtk_widget_class_install_action(widget_class, "resources.show-all", NULL, change_listed);
    gtk_widget_class_install_action(widget_class, "resources.keep-only", NULL, change_listed);
    gtk_widget_class_install_action(widget_class, "resources.hide", NULL, change_listed);
    g_type_ensure(MG_TYPE_ROW_LIST);
    mg_pane_class_set_up(klass, "resource-tree.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgResourceTree, filter);
    gtk_widget_class_bind_template_child(widget_class, MgResourceTree, list);
    gtk_widget_class_bind_template_callback(widget_class, list_rows);
}

static void mg_resource_tree_init(MgResourceTree *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    static const MgRowType type = {create_row, fill_row, activate_row};
    mg_row_list_set_type(self->list, &type, self);
}
