#include "app/mg-legend.h"

#include "app/mg-canvas.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "draw/mg-describe.h"

#define SWATCH_SIZE 14
#define NAME_CHARACTERS 300

struct _MgLegend {
    AdwBin parent_instance;
    GtkStringList *names;
    GtkWidget *hatch_key;
    GtkWidget *gap_key;
    MgModel *model;
    MgColour *colours;
};

G_DEFINE_FINAL_TYPE(MgLegend, mg_legend, ADW_TYPE_BIN)

static void lay_out_colour(MgDrawList *list, const MgTheme *theme, MgRect bounds, void *colour)
{
    mg_draw_box(list, bounds, GPOINTER_TO_UINT(colour), MG_HATCH_NONE);
}

static void lay_out_hatch(MgDrawList *list, const MgTheme *theme, MgRect bounds, void *hatch)
{
    mg_draw_box(list, bounds, mg_colour_blend(theme->grid, theme->dim_text, 0.3),
                GPOINTER_TO_UINT(hatch));
}

static void lay_out_gap(MgDrawList *list, const MgTheme *theme, MgRect bounds, void *unused)
{
    mg_draw_box(list, bounds, theme->warning, MG_HATCH_NONE);
}

/* A swatch and a label. */
static GtkWidget *row_new(void)
{
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
    gtk_box_append(GTK_BOX(row),
                   g_object_new(MG_TYPE_CANVAS, "width-request", SWATCH_SIZE, "height-request",
                                SWATCH_SIZE, "valign", GTK_ALIGN_CENTER, "overflow",
                                GTK_OVERFLOW_HIDDEN, "accessible-role",
                                GTK_ACCESSIBLE_ROLE_PRESENTATION, "css-classes",
                                (const char *[]){"swatch", NULL}, NULL));
    gtk_box_append(GTK_BOX(row), g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE,
                                              "max-width-chars", 1, NULL));
    return row;
}

static void set_up_row(MgLegend *self, GtkListItem *item)
{
    GtkWidget *row = row_new();
    gtk_label_set_ellipsize(GTK_LABEL(gtk_widget_get_last_child(row)), PANGO_ELLIPSIZE_MIDDLE);
    gtk_box_append(GTK_BOX(row),
                   g_object_new(GTK_TYPE_LABEL, "css-classes",
                                (const char *[]){"dim-label", "numeric", NULL}, NULL));
    gtk_list_item_set_activatable(item, FALSE);
    gtk_list_item_set_child(item, row);
}

static void bind_row(MgLegend *self, GtkListItem *item)
{
    const guint kind = gtk_list_item_get_position(item);
    const char *name = gtk_string_object_get_string(gtk_list_item_get_item(item));
    g_autofree char *share =
        mg_text_format_percent(self->model->kinds[kind].total / self->model->total);
    GtkWidget *row = gtk_list_item_get_child(item);
    GtkWidget *swatch = gtk_widget_get_first_child(row);
    mg_canvas_set_layout(MG_CANVAS(swatch), lay_out_colour, GUINT_TO_POINTER(self->colours[kind]));
    gtk_label_set_text(GTK_LABEL(gtk_widget_get_next_sibling(swatch)), name);
    gtk_label_set_text(GTK_LABEL(gtk_widget_get_last_child(row)), share);
    gtk_widget_set_tooltip_text(row, name);
}

void mg_legend_set_model(MgLegend *self, MgModel *model, const MgColour *colours)
{
    gtk_string_list_splice(self->names, 0, g_list_model_get_n_items(G_LIST_MODEL(self->names)),
                           NULL);
    mg_model_ref(model);
    g_clear_pointer(&self->model, mg_model_unref);
    g_free(self->colours);
    self->model = model;
    gtk_widget_set_visible(self->gap_key, model->trace->n_gaps > 0);
    self->colours = g_memdup2(colours, model->n_kinds * sizeof *colours);

    g_auto(GStrv) names = g_new0(char *, model->n_kinds + 1);
    for (uint32_t kind = 0; kind < model->n_kinds; kind++)
        names[kind] = mg_text_dup_shortened(model->kinds[kind].name, NAME_CHARACTERS);
    gtk_string_list_splice(self->names, 0, 0, (const char *const *)names);
}

void mg_legend_show_hatching(MgLegend *self, bool is_shown)
{
    gtk_widget_set_visible(self->hatch_key, is_shown);
}

static void mg_legend_finalize(GObject *object)
{
    MgLegend *self = MG_LEGEND(object);
    g_clear_pointer(&self->model, mg_model_unref);
    g_free(self->colours);
    G_OBJECT_CLASS(mg_legend_parent_class)->finalize(object);
}

static void mg_legend_class_init(MgLegendClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = mg_legend_finalize;
    gtk_widget_class_set_template_from_resource(widget_class, MG_RESOURCE_PREFIX "/legend.ui");
    gtk_widget_class_bind_template_child(widget_class, MgLegend, names);
    gtk_widget_class_bind_template_child(widget_class, MgLegend, hatch_key);
    gtk_widget_class_bind_template_child(widget_class, MgLegend, gap_key);
    gtk_widget_class_bind_template_callback(widget_class, set_up_row);
    gtk_widget_class_bind_template_callback(widget_class, bind_row);
}

static void add_key(GtkWidget *box, MgLayoutFunc lay_out, void *data, const char *text)
{
    GtkWidget *row = row_new();
    mg_canvas_set_layout(MG_CANVAS(gtk_widget_get_first_child(row)), lay_out, data);
    g_object_set(gtk_widget_get_last_child(row), "label", text, "wrap", TRUE, NULL);
    gtk_box_append(GTK_BOX(box), row);
}

static void mg_legend_init(MgLegend *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    for (MgHatch hatch = MG_HATCH_SINGLE; hatch <= MG_HATCH_CROSS; hatch++)
        add_key(self->hatch_key, lay_out_hatch, GUINT_TO_POINTER(hatch), mg_describe_hatch(hatch));
    add_key(self->gap_key, lay_out_gap, NULL, mg_describe_gaps());
}
