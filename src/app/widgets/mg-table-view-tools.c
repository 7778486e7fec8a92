/* The bar that filters, groups, copies and exports a table. */
#include "app/widgets/mg-table-view-private.h"

#include "app/widgets/mg-chooser.h"
#include "app/widgets/mg-parts.h"
#include "base/mg-text.h"
#include "study/results/mg-trace-results.h"

#define MAX_COPIED_ROWS 10000
#define ITEM_CHARACTERS 30

MgTableOrder *mg_table_order_new(MgTableView *self)
{
    const MgInputs *inputs = mg_pane_at(self);
    return MG_BOX(MgTableOrder, self->type,
                  mg_study_ref_answer(inputs->study, self->type->result, inputs->run),
                  mg_arrangement_copy(&self->arrangement));
}

bool mg_table_order_fulfil(void *data, MgProgress *progress, GError **error)
{
    MgTableOrder *order = data;
    order->result = mg_table_new_arranged(order->type, mg_answer_get_value(order->answer),
                                          &order->arrangement, progress);
    if (order->path == NULL)
        return true;
    g_autoptr(MgOutput) output = mg_output_new_for_table(order->path, error);
    if (output == NULL)
        return false;
    g_autoptr(MgWriter) writer = mg_writer_new(output, MG_WRITE_CSV, 0);
    mg_writer_heed(writer, progress);
    mg_table_write(order->result, writer);
    return mg_progress_check(progress, error) && mg_writer_finish(writer, error);
}

void mg_table_order_free(void *data)
{
    MgTableOrder *order = data;
    g_clear_pointer(&order->result, mg_table_free);
    mg_answer_unref(order->answer);
    mg_arrangement_clear(&order->arrangement);
    g_free(order->path);
    g_free(order);
}

void mg_table_view_copy(MgTableView *self)
{
    g_return_if_fail(MG_IS_TABLE_VIEW(self));
    MgTable *table = mg_table_view_get_shown(self);
    if (table == NULL)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(MgOutput) output = mg_output_new_for_text(text);
    g_autoptr(MgWriter) writer = mg_writer_new(output, MG_WRITE_CSV, 0);
    const size_t n_rows = table->n_rows;
    table->n_rows = MIN(n_rows, MAX_COPIED_ROWS);
    mg_table_write(table, writer);
    table->n_rows = n_rows;
    mg_writer_finish(writer, NULL);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)), text->str);
    g_autofree char *count = mg_text_format_count(MAX_COPIED_ROWS);
    g_autofree char *cut =
        g_strdup_printf(_("Copied the first %s rows as CSV. Export takes all."), count);
    mg_say(self, n_rows > MAX_COPIED_ROWS ? cut : _("Copied the table as CSV"));
}

static void report_export(void *owner, void *order, const GError *error)
{
    MgTableView *self = owner;
    g_autofree char *name = g_filename_display_basename(((MgTableOrder *)order)->path);
    g_autofree char *text = g_strdup_printf(_("Saved %s"), name);
    self->exporting = NULL;
    mg_table_order_free(order);
    mg_table_view_update_tools(self);
    if (error != NULL)
        mg_session_set_notice(mg_pane_get_session(self), error->message);
    else
        mg_say(self, text);
}

static void export_to(void *widget, const GSList *files)
{
    static const MgJobType type = {mg_table_order_fulfil, mg_table_order_free, NULL, report_export};
    MgTableView *self = widget;
    const char *path = mg_files_get_path(files);
    g_autoptr(GError) error = NULL;
    if (path == NULL || self->table == NULL)
        return;
    if (!mg_study_check_spares(mg_pane_at(self)->study, path, &error)) {
        mg_session_set_notice(mg_pane_get_session(self), error->message);
        return;
    }
    MgTableOrder *order = mg_table_order_new(self);
    order->path = g_strdup(path);
    self->exporting = mg_job_start(&type, order, self);
    mg_table_view_update_tools(self);
}

/* During an export, the same button stops it. */
static void ask_to_export(MgTableView *self)
{
    if (self->exporting != NULL) {
        g_clear_pointer(&self->exporting, mg_job_drop);
        mg_table_view_update_tools(self);
        return;
    }
    GtkFileChooser *chooser =
        mg_chooser_new(self, _("Export as CSV"), GTK_FILE_CHOOSER_ACTION_SAVE, export_to);
    if (chooser == NULL)
        return;
    g_autofree char *name =
        g_strconcat(self->type->key != NULL ? self->type->key : "table", ".csv", NULL);
    gtk_file_chooser_set_current_name(chooser, name);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

static void take_filter(MgTableView *self)
{
    const char *text = gtk_editable_get_text(self->filter);
    if (mg_text_replace(&self->arrangement.filter, *text != '\0' ? text : NULL))
        mg_table_view_rearrange(self);
}

static void take_group(MgTableView *self)
{
    const guint at = gtk_drop_down_get_selected(self->groups);
    if (self->is_following || at == GTK_INVALID_LIST_POSITION ||
        !mg_text_replace(&self->arrangement.group, at > 0 ? self->group_names[at - 1] : NULL))
        return;
    g_clear_pointer(&self->arrangement.order, g_free);
    mg_table_view_rearrange(self);
}

static void add_group(GStrvBuilder *names, GtkStringList *items, const char *name,
                      const char *title)
{
    g_autofree char *shortened = mg_text_dup_shortened(title, ITEM_CHARACTERS);
    g_strv_builder_add(names, name);
    gtk_string_list_take(items, g_strdup_printf(_("By %s"), shortened));
}

static void list_groups(MgTableView *self)
{
    const MgTable *table = self->table;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autoptr(GtkStringList) items = gtk_string_list_new((const char *[]){_("Not grouped"), NULL});
    for (const MgColumn *column = table->columns; column < table->columns + table->n_columns;
         column++) {
        if (column->label != NULL && column->type != MG_VALUE_TIME &&
            column->type != MG_VALUE_SHARE)
            add_group(builder, items, column->key, _(column->label));
    }
    g_auto(GStrv) fields =
        table->type->list_fields != NULL ? table->type->list_fields(table) : NULL;
    for (char **field = fields; field != NULL && *field != NULL; field++)
        add_group(builder, items, *field, *field);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    const char *group = self->arrangement.group;
    /* What the rows are grouped by stays on offer, even where none of them has it. */
    if (group != NULL && !g_strv_contains((const char *const *)names, group)) {
        g_strv_builder_addv(builder, (const char **)names);
        add_group(builder, items, group, group);
        g_strfreev(names);
        names = g_strv_builder_end(builder);
    }
    guint at = 0;
    while (group != NULL && strcmp(names[at++], group) != 0)
        continue;
    self->is_following = true;
    if (self->group_names == NULL ||
        !g_strv_equal((const char *const *)names, (const char *const *)self->group_names)) {
        g_strfreev(self->group_names);
        self->group_names = g_steal_pointer(&names);
        gtk_drop_down_set_model(self->groups, G_LIST_MODEL(items));
    }
    gtk_drop_down_set_selected(self->groups, at);
    self->is_following = false;
}

static char *describe_rows(const MgTableView *self)
{
    if (self->exporting != NULL || self->arranging != NULL)
        return g_strdup(self->exporting != NULL ? _("Exporting… Click again to stop.")
                                                : _("Arranging the rows…"));
    if (self->arranged == NULL ||
        (self->arrangement.filter == NULL && self->arrangement.group == NULL))
        return g_strdup("");
    const size_t count = self->arranged->n_rows;
    g_autofree char *shown = mg_text_format_count(count);
    g_autofree char *all = mg_text_format_count(self->table->n_rows);
    return self->arrangement.group != NULL
               ? g_strdup_printf(ngettext("%s group", "%s groups", count), shown)
               : g_strdup_printf(_("%s of %s"), shown, all);
}

void mg_table_view_update_tools(MgTableView *self)
{
    if (self->arranging != NULL)
        gtk_toggle_button_set_active(self->tools_button, TRUE);
    if (!gtk_toggle_button_get_active(self->tools_button))
        return;
    const char *filter = self->arrangement.filter != NULL ? self->arrangement.filter : "";
    const bool is_typed =
        (gtk_widget_get_state_flags(GTK_WIDGET(self->filter)) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;
    if (!is_typed && strcmp(filter, gtk_editable_get_text(self->filter)) != 0) {
        g_signal_handlers_block_by_func(self->filter, take_filter, self);
        gtk_editable_set_text(self->filter, filter);
        g_signal_handlers_unblock_by_func(self->filter, take_filter, self);
    }
    g_autofree char *note = describe_rows(self);
    mg_label_set_from_trace(self->note, note);
    if (self->table != NULL)
        list_groups(self);
}

static void make_tools(MgTableView *self)
{
    g_autoptr(GtkBuilder) builder =
        gtk_builder_new_from_resource(MG_RESOURCE_PREFIX "/table-tools.ui");
    self->tools = GTK_WIDGET(gtk_builder_get_object(builder, "tools"));
    self->filter = GTK_EDITABLE(gtk_builder_get_object(builder, "filter"));
    self->groups = GTK_DROP_DOWN(gtk_builder_get_object(builder, "groups"));
    self->note = GTK_LABEL(gtk_builder_get_object(builder, "note"));
    g_signal_connect_swapped(self->filter, "search-changed", G_CALLBACK(take_filter), self);
    g_signal_connect_swapped(self->groups, "notify::selected", G_CALLBACK(take_group), self);
    g_signal_connect_swapped(gtk_builder_get_object(builder, "copy"), "clicked",
                             G_CALLBACK(mg_table_view_copy), self);
    g_signal_connect_swapped(gtk_builder_get_object(builder, "export"), "clicked",
                             G_CALLBACK(ask_to_export), self);
    gtk_box_prepend(self->box, self->tools);
}

/* No filter goes on out of sight. */
void mg_table_view_show_tools(MgTableView *self)
{
    const bool is_shown = gtk_toggle_button_get_active(self->tools_button);
    if (self->tools == NULL)
        make_tools(self);
    gtk_widget_set_visible(self->tools, is_shown);
    if (is_shown) {
        mg_table_view_update_tools(self);
        if (gtk_widget_has_focus(GTK_WIDGET(self->tools_button)))
            gtk_widget_grab_focus(GTK_WIDGET(self->filter));
        return;
    }
    mg_arrangement_clear(&self->arrangement);
    mg_table_view_rearrange(self);
}
