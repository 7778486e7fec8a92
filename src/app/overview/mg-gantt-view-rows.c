/* What the user can do to a row of the Gantt chart, by its menu or by key. */
#include "app/overview/mg-gantt-view-private.h"

#include "study/mg-zooming.h"
#include "study/results/mg-look-settings.h"
#include "study/results/mg-selection-results.h"
#include "study/results/mg-trace-results.h"

#include <math.h>

#define HEIGHT_PER_KEY 1.3

static char *dup_path(MgGanttView *self, const MgGanttLine *line)
{
    return mg_trace_dup_path(mg_get_trace(mg_pane_at(self)), line->resource);
}

static void toggle(MgGanttView *self, const MgSetting *setting, const MgGanttLine *line)
{
    g_autofree char *path = dup_path(self, line);
    const char *const *listed = mg_get_texts(mg_pane_at(self), setting);
    const bool is_listed = listed != NULL && g_strv_contains(listed, path);
    MgStudy *study = mg_session_edit(mg_pane_get_session(self));
    mg_study_toggle(study, setting, path, !is_listed);
    if (setting == &mg_hide_row_setting)
        mg_study_toggle(study, &mg_pin_row_setting, path, false);
    mg_session_commit(mg_pane_get_session(self));
}

void mg_gantt_view_pin_row(MgGanttView *self, const MgGanttLine *line)
{
    toggle(self, &mg_pin_row_setting, line);
}

void mg_gantt_view_fold_row(MgGanttView *self, const MgGanttLine *line)
{
    g_autofree char *path = dup_path(self, line);
    const bool folds = line->depth != MG_FOLDED;
    MgStudy *study = mg_session_edit(mg_pane_get_session(self));
    mg_study_toggle(study, &mg_fold_row_setting, path, folds);
    mg_study_toggle(study, &mg_unfold_row_setting, path, !folds);
    mg_session_commit(mg_pane_get_session(self));
}

void mg_gantt_view_move_row(MgGanttView *self, const MgGanttLine *moved, const MgGanttLine *target)
{
    if (moved->resource == target->resource)
        return;
    g_autofree char *first = dup_path(self, moved);
    g_autofree char *second = dup_path(self, target);
    const char *const *earlier = mg_get_texts(mg_pane_at(self), &mg_row_moves_setting);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (earlier != NULL)
        g_strv_builder_addv(builder, (const char **)earlier);
    g_strv_builder_add_many(builder, first, second, NULL);
    g_auto(GStrv) moves = g_strv_builder_end(builder);
    mg_session_set(mg_pane_get_session(self), &mg_row_moves_setting, (const char *const *)moves);
}

/* That of the menu, or else of the chosen record, or else the first. */
static size_t find_aimed_line(MgGanttView *self, const MgGanttRows *rows)
{
    const MgItem item = *mg_get_item(mg_pane_at(self));
    for (size_t i = 0; i < rows->lines.length && self->aimed != MG_NONE; i++) {
        if (rows->lines.items[i].resource == self->aimed)
            return i;
    }
    const size_t line = item.type != MG_ITEM_NONE
                            ? mg_gantt_rows_find(rows, mg_get_index(mg_pane_at(self)), item)
                            : SIZE_MAX;
    return line != SIZE_MAX ? line : 0;
}

static void change_row(GtkWidget *widget, const char *action, GVariant *unused)
{
    MgGanttView *self = MG_GANTT_VIEW(widget);
    const MgGanttRows *rows = mg_pane_is_live(self) ? mg_get_shown_rows(mg_pane_at(self)) : NULL;
    if (rows == NULL || rows->lines.length == 0)
        return;
    size_t at = find_aimed_line(self, rows);
    const MgGanttLine *line = &rows->lines.items[at];
    self->aimed = MG_NONE;
    if (strcmp(action, "row.fold") == 0) {
        mg_gantt_view_fold_row(self, line);
    } else if (g_str_has_prefix(action, "row.move")) {
        while (at < rows->lines.length && rows->lines.items[at].resource == line->resource)
            at += strcmp(action, "row.move-up") == 0 ? SIZE_MAX : 1;
        if (at < rows->lines.length)
            mg_gantt_view_move_row(self, line, &rows->lines.items[at]);
    } else {
        toggle(self,
               strcmp(action, "row.pin") == 0    ? &mg_pin_row_setting
               : strcmp(action, "row.hide") == 0 ? &mg_hide_row_setting
                                                 : &mg_tall_row_setting,
               line);
    }
}

static void resize_rows(GtkWidget *widget, const char *action, GVariant *unused)
{
    MgGanttView *self = MG_GANTT_VIEW(widget);
    if (!mg_pane_is_live(self))
        return;
    const uint32_t set = mg_get_count(mg_pane_at(self), &mg_row_height_setting);
    const double now = set > 0 ? set : self->gantt.line_height;
    const double height = strcmp(action, "row.all-taller") == 0 ? ceil(now * HEIGHT_PER_KEY)
                                                                : floor(now / HEIGHT_PER_KEY);
    g_autofree char *text = g_strdup_printf(
        "%d", (int)CLAMP(height, mg_row_height_setting.least, mg_row_height_setting.most));
    mg_session_set_text(mg_pane_get_session(self), &mg_row_height_setting, text);
}

void mg_gantt_view_install_row_actions(GtkWidgetClass *klass)
{
    static const struct {
        const char *name;
        const char *keys;
        GtkWidgetActionActivateFunc activate;
    } actions[] = {
        {"row.fold", "space", change_row},
        {"row.pin", "p", change_row},
        {"row.hide", "h", change_row},
        {"row.tall", "t", change_row},
        {"row.move-up", "<Shift>Up", change_row},
        {"row.move-down", "<Shift>Down", change_row},
        {"row.all-taller", "plus|equal|KP_Add", resize_rows},
        {"row.all-shorter", "minus|KP_Subtract", resize_rows},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
        g_autoptr(GtkShortcut) shortcut =
            gtk_shortcut_new(gtk_shortcut_trigger_parse_string(actions[i].keys),
                             gtk_named_action_new(actions[i].name));
        gtk_widget_class_install_action(klass, actions[i].name, NULL, actions[i].activate);
        gtk_widget_class_add_shortcut(klass, shortcut);
    }
}

void mg_gantt_view_show_row_menu(MgGanttView *self, int n_presses, double x, double y)
{
    const MgGanttLine *line = mg_gantt_view_find_line(self, y);
    if (line == NULL)
        return;
    self->aimed = line->resource;
    if (self->popover == NULL) {
        self->popover = gtk_popover_menu_new_from_model(self->row_menu);
        gtk_popover_set_has_arrow(GTK_POPOVER(self->popover), FALSE);
        gtk_widget_set_parent(self->popover, GTK_WIDGET(self));
    }
    gtk_popover_set_pointing_to(GTK_POPOVER(self->popover), &(GdkRectangle){(int)x, (int)y, 1, 1});
    gtk_popover_popup(GTK_POPOVER(self->popover));
}
