#include "app/overview/mg-search-bar.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "study/mg-selecting.h"
#include "study/results/mg-record-results.h"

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
        mg_session_amend(mg_pane_get_session(self), &mg_match_setting,
                         gtk_editable_get_text(self->entry));
}

static void step_on(MgSearchBar *self)
{
    take_expression(self);
    const MgInputs *inputs = mg_pane_at(self);
    self->should_step = mg_is_set(inputs, &mg_match_setting) && mg_get_search(inputs) == NULL;
    mg_select_hit(mg_pane_get_session(self), 1);
}

static void follow_bar(MgSearchBar *self)
{
    if (gtk_search_bar_get_search_mode(self->bar) || !mg_pane_is_live(self))
        return;
    mg_session_amend(mg_pane_get_session(self), &mg_match_setting, NULL);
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

static char *describe_hits(const MgInputs *inputs, const GError *failure)
{
    const MgSearch *search = mg_get_search(inputs);
    const MgItem item = *mg_get_item(inputs);
    if (search == NULL)
        return g_strdup(failure != NULL                        ? _("Not a regular expression")
                        : mg_is_set(inputs, &mg_match_setting) ? _("Searching…")
                                                               : "");
    g_autofree char *count = mg_text_format_count(search->n_hits);
    if (item.type == MG_ITEM_NONE || item.type == MG_ITEM_LINK ||
        !mg_search_has(search, item.type - MG_ITEM_STATE, item.row))
        return g_strdup_printf(ngettext("%s hit", "%s hits", search->n_hits), count);
    g_autofree char *number = mg_text_format_count(mg_search_count_before(search, item) + 1);
    return g_strdup_printf(_("%s of %s"), number, count);
}

static void show_search(MgSearchBar *self)
{
    const MgInputs *inputs = mg_pane_at(self);
    const char *expression = mg_get_text(inputs, &mg_match_setting);
    const GError *failure = mg_study_get_failure(inputs->study, &mg_search_result, inputs->run);
    /* While the user types, the entry is ahead of the study. */
    const bool is_typed =
        (gtk_widget_get_state_flags(GTK_WIDGET(self->entry)) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0 &&
        gtk_search_bar_get_search_mode(self->bar);
    if (expression != NULL && !is_typed &&
        strcmp(expression, gtk_editable_get_text(self->entry)) != 0) {
        self->is_filling = true;
        gtk_search_bar_set_search_mode(self->bar, TRUE);
        gtk_editable_set_text(self->entry, expression);
        self->is_filling = false;
    }
    g_autofree char *text = describe_hits(inputs, failure);
    gtk_label_set_text(self->count, text);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->count), failure != NULL ? failure->message : NULL);
    if (failure != NULL)
        gtk_widget_add_css_class(GTK_WIDGET(self->entry), "error");
    else
        gtk_widget_remove_css_class(GTK_WIDGET(self->entry), "error");
    if (self->should_step && mg_get_search(inputs) != NULL)
        step_on(self);
}

static void mg_search_bar_class_init(MgSearchBarClass *klass)
{
    static const MgPaneFollower followers[] = {
        {(MgFollowFunc)show_search, {{&mg_search_result, &mg_item_result}, {&mg_match_setting}}},
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    mg_pane_class_set_up(klass, "search-bar.ui", followers);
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
