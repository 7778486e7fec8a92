#include "app/overview/mg-messages-pane.h"

#include "app/widgets/mg-parts.h"
#include "app/widgets/mg-table-view.h"
#include "app/widgets/mg-view-pane.h"
#include "base/mg-text.h"
#include "draw/views/mg-message-views.h"
#include "report/mg-describe-messages.h"
#include "report/tables/mg-message-tables.h"
#include "study/mg-selecting.h"
#include "study/mg-zooming.h"

struct _MgMessagesPane {
    MgPane parent_instance;
    MgViewPane *matrix;
    GtkLabel *heading;
    MgTableView *list;
    GtkWidget *controls;
    GtkDropDown *weighing;
};

G_DEFINE_FINAL_TYPE(MgMessagesPane, mg_messages_pane, MG_TYPE_PANE)

static void choose_part(MgViewPane *pane, uint32_t part)
{
    const MgMatrix *matrix = mg_get_matrix(mg_pane_at(pane));
    mg_pane_provide(pane, &mg_chosen_block_result,
                    GUINT_TO_POINTER(part < matrix->parts.length ? matrix->parts.items[part] : 0));
}

/* Through the parts from the heaviest down, and then back to all messages. */
static void choose_next_part(MgMessagesPane *self)
{
    const MgMatrix *matrix = mg_pane_get(self->matrix, &mg_matrix_result);
    if (matrix == NULL)
        return;
    uint32_t next = (uint32_t)matrix->parts.length;
    while (next > 0 && matrix->parts.items[next - 1] != mg_get_chosen_block(mg_pane_at(self)))
        next--;
    choose_part(self->matrix, next);
}

static void explain_part(MgViewPane *pane, uint32_t part, MgPoint point, GString *markup)
{
    if (part == MG_NONE)
        return;
    const MgMatrix *matrix = mg_get_matrix(mg_pane_at(pane));
    const MgTrafficBlock *block = mg_matrix_get_part(matrix, part);
    g_autofree char *ends = mg_describe_block(matrix->traffic, block);
    g_autofree char *volume = mg_describe_volume(matrix->traffic, block->volume);
    mg_markup_append(g_string_append(markup, "<b>"), ends);
    mg_markup_append(g_string_append(markup, "</b>\n"), volume);
}

static void outline_block(MgViewPane *pane, MgCanvas *canvas)
{
    const MgTraffic *traffic = mg_get_matrix(mg_pane_at(pane))->traffic;
    const uint32_t block = mg_get_chosen_block(mg_pane_at(pane));
    if (block > 0 && block < traffic->blocks.length)
        mg_canvas_outline(canvas,
                          mg_matrix_locate(traffic->model, &traffic->blocks.items[block],
                                           *(const MgRect *)mg_view_pane_get_layout(pane)),
                          MG_HIGHLIGHT_CHOSEN);
}

static const MgViewBehaviour matrix_behaviour = {
    &mg_messages_view,
    N_("Matrix of messages"),
    {.left = 12, .right = 8, .top = 4, .bottom = 2},
    .click = choose_part,
    .explain = explain_part,
    .outline = outline_block,
    .outline_reads.results = {&mg_chosen_block_result},
};

static void choose_message(void *owner, const MgTable *table, size_t row)
{
    const MgMessageList *list = table->value;
    mg_select_item(mg_pane_get_session(owner), mg_pane_get_run(owner),
                   (MgItem){MG_ITEM_LINK, .row = list->rows.items[row]});
}

static void show_heading(void *owner, const MgTable *table)
{
    MgMessagesPane *self = owner;
    const MgMessageList *list = table != NULL ? table->value : NULL;
    if (list == NULL || list->block >= list->traffic->blocks.length) {
        gtk_label_set_text(self->heading, "");
        return;
    }
    const MgTrafficBlock *block = &list->traffic->blocks.items[list->block];
    g_autofree char *ends = mg_describe_block(list->traffic, block);
    g_autofree char *volume = mg_describe_volume(list->traffic, block->volume);
    g_autofree char *text =
        g_strjoin(" · ", ends, volume,
                  block->volume.count > list->rows.length ? _("the first are listed") : NULL, NULL);
    g_autofree char *printable = mg_text_dup_printable(text);
    gtk_label_set_text(self->heading, printable);
}

static void request_weighing(MgMessagesPane *self)
{
    const guint chosen = gtk_drop_down_get_selected(self->weighing);
    if (mg_pane_is_live(self) && chosen != mg_get_count(mg_pane_at(self), &mg_weigh_setting))
        mg_session_set(mg_pane_get_session(self), &mg_weigh_setting,
                       (const char *[]){mg_weigh_setting.words[chosen], NULL});
}

static void show_weighing(MgMessagesPane *self)
{
    gtk_drop_down_set_selected(self->weighing, mg_get_count(mg_pane_at(self), &mg_weigh_setting));
}

static void mg_messages_pane_class_init(MgMessagesPaneClass *klass)
{
    static const MgPaneFollower followers[] = {
        {(MgFollowFunc)show_weighing, {.settings = {&mg_weigh_setting}}},
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_TABLE_VIEW);
    g_type_ensure(MG_TYPE_VIEW_PANE);
    mg_pane_class_set_up(klass, "messages-pane.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgMessagesPane, matrix);
    gtk_widget_class_bind_template_child(widget_class, MgMessagesPane, heading);
    gtk_widget_class_bind_template_child(widget_class, MgMessagesPane, list);
    gtk_widget_class_bind_template_child(widget_class, MgMessagesPane, controls);
    gtk_widget_class_bind_template_child(widget_class, MgMessagesPane, weighing);
    gtk_widget_class_bind_template_callback(widget_class, choose_next_part);
    gtk_widget_class_bind_template_callback(widget_class, request_weighing);
}

static void mg_messages_pane_init(MgMessagesPane *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    mg_view_pane_set_up(self->matrix, &matrix_behaviour);
    mg_table_view_set_up(self->list, &mg_message_list_table, _("Messages"),
                         (MgTableHandlers){self, choose_message, .filled = show_heading});
    mg_pane_set_controls(self, self->controls);
}
