#include "app/widgets/mg-canvas.h"

#include "base/mg-text.h"
#include "draw/mg-paint.h"

#include <math.h>

/* Labels are a little smaller than the desktop's text. */
#define FONT_SCALE 0.82
#define DESCRIPTION_CHARACTERS 1000

struct _MgCanvas {
    GtkWidget parent_instance;
    MgLayoutFunc lay_out;
    void *data;
    MgDrawList list;
    MgTheme theme;
    char *font_family;
    GdkTexture *texture; /* NULL when out of date */
    MgOverlayFunc overlay;
    GtkSnapshot *snapshot; /* while the overlay is drawn */
    guint notice;
};

G_DEFINE_FINAL_TYPE(MgCanvas, mg_canvas, GTK_TYPE_WIDGET)

static guint painted_signal;

const MgTheme *mg_canvas_get_theme(MgCanvas *self)
{
    AdwStyleManager *style = adw_style_manager_get_default();
    self->theme = adw_style_manager_get_dark(style) ? mg_dark_theme : mg_light_theme;
    if (adw_style_manager_get_high_contrast(style))
        mg_theme_raise_contrast(&self->theme);
    const PangoFontDescription *font =
        pango_context_get_font_description(gtk_widget_get_pango_context(GTK_WIDGET(self)));
    const double size = pango_units_to_double(pango_font_description_get_size(font));
    const double pixels = pango_font_description_get_size_is_absolute(font) ? size : size * 96 / 72;
    g_free(self->font_family);
    self->theme.font_family = self->font_family = g_strdup(pango_font_description_get_family(font));
    self->theme.font_size = MAX(self->theme.font_size, round(FONT_SCALE * pixels));
    return &self->theme;
}

static GdkTexture *paint_texture(MgCanvas *self, int width, int height, int scale)
{
    const MgTheme *theme = mg_canvas_get_theme(self);
    mg_draw_list_reset(&self->list);
    self->lay_out(&self->list, theme, (MgRect){0, 0, width, height}, self->data);

    const int stride = cairo_format_stride_for_width(CAIRO_FORMAT_ARGB32, width * scale);
    const size_t size = (size_t)stride * (size_t)height * (size_t)scale;
    unsigned char *pixels = g_malloc(size);
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        pixels, CAIRO_FORMAT_ARGB32, width * scale, height * scale, stride);
    cairo_surface_set_device_scale(surface, scale, scale);
    mg_paint(surface, &self->list, theme);
    cairo_surface_destroy(surface);
    g_autoptr(GBytes) bytes = g_bytes_new_take(pixels, size);
    return gdk_memory_texture_new(width * scale, height * scale, GDK_MEMORY_DEFAULT, bytes,
                                  (size_t)stride);
}

static void append_border(const MgCanvas *self, MgRect rect, float reach, float width, MgColour ink,
                          float alpha)
{
    GdkRGBA colour = mg_colour_to_rgba(ink);
    colour.alpha = alpha;
    const graphene_rect_t bounds =
        GRAPHENE_RECT_INIT((float)round(rect.x) - reach, (float)round(rect.y) - reach,
                           (float)MAX(round(rect.width) - 1, 0) + 2 * reach,
                           (float)MAX(round(rect.height) - 1, 0) + 2 * reach);
    GskRoundedRect outline;
    gsk_rounded_rect_init_from_rect(&outline, &bounds, reach);
    gtk_snapshot_append_border(self->snapshot, &outline, (float[]){width, width, width, width},
                               (GdkRGBA[]){colour, colour, colour, colour});
}

void mg_canvas_outline(MgCanvas *self, MgRect rect, MgHighlight style)
{
    if (rect.width <= 0)
        return;
    if (style == MG_HIGHLIGHT_CHOSEN)
        append_border(self, rect, 4, 5, self->theme.background, 1);
    append_border(self, rect, style == MG_HIGHLIGHT_CHOSEN ? 3 : 2,
                  style == MG_HIGHLIGHT_CHOSEN ? 3 : 2, self->theme.text,
                  style == MG_HIGHLIGHT_CHOSEN ? 1 : 0.55F);
}

static gboolean tell_painted(void *data)
{
    MgCanvas *self = data;
    self->notice = 0;
    g_signal_emit(self, painted_signal, 0);
    return G_SOURCE_REMOVE;
}

static void mg_canvas_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    MgCanvas *self = MG_CANVAS(widget);
    const int width = gtk_widget_get_width(widget);
    const int height = gtk_widget_get_height(widget);
    const int scale = gtk_widget_get_scale_factor(widget);
    if (self->lay_out == NULL || width <= 0 || height <= 0)
        return;
    if (self->texture != NULL && (gdk_texture_get_width(self->texture) != width * scale ||
                                  gdk_texture_get_height(self->texture) != height * scale))
        g_clear_object(&self->texture);
    if (self->texture == NULL && self->notice == 0 &&
        g_signal_has_handler_pending(self, painted_signal, 0, FALSE))
        self->notice = g_idle_add(tell_painted, self);
    if (self->texture == NULL)
        self->texture = paint_texture(self, width, height, scale);
    gtk_snapshot_append_texture(snapshot, self->texture,
                                &GRAPHENE_RECT_INIT(0, 0, (float)width, (float)height));
    self->snapshot = snapshot;
    if (self->overlay != NULL)
        self->overlay(self, self->data);
    self->snapshot = NULL;
}

static void mg_canvas_system_setting_changed(GtkWidget *widget, GtkSystemSetting setting)
{
    GTK_WIDGET_CLASS(mg_canvas_parent_class)->system_setting_changed(widget, setting);
    mg_canvas_invalidate(MG_CANVAS(widget));
}

void mg_canvas_set_layout(MgCanvas *self, MgLayoutFunc lay_out, void *data)
{
    self->lay_out = lay_out;
    self->data = data;
    mg_canvas_invalidate(self);
}

void mg_canvas_invalidate(MgCanvas *self)
{
    g_clear_object(&self->texture);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void mg_canvas_describe(MgCanvas *self, const char *text)
{
    g_autofree char *printable = mg_text_dup_shortened(text, DESCRIPTION_CHARACTERS);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   printable, -1);
}

void mg_canvas_set_overlay(MgCanvas *self, MgOverlayFunc overlay)
{
    self->overlay = overlay;
}

static void mg_canvas_unmap(GtkWidget *widget)
{
    g_clear_handle_id(&MG_CANVAS(widget)->notice, g_source_remove);
    GTK_WIDGET_CLASS(mg_canvas_parent_class)->unmap(widget);
}

static void mg_canvas_finalize(GObject *object)
{
    MgCanvas *self = MG_CANVAS(object);
    g_clear_object(&self->texture);
    mg_draw_list_clear(&self->list);
    g_free(self->font_family);
    G_OBJECT_CLASS(mg_canvas_parent_class)->finalize(object);
}

static void mg_canvas_class_init(MgCanvasClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = mg_canvas_finalize;
    painted_signal = g_signal_new("painted", MG_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 0);
    widget_class->unmap = mg_canvas_unmap;
    widget_class->snapshot = mg_canvas_snapshot;
    widget_class->system_setting_changed = mg_canvas_system_setting_changed;
    gtk_widget_class_set_css_name(widget_class, "canvas");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void mg_canvas_init(MgCanvas *self)
{
    g_signal_connect_object(adw_style_manager_get_default(), "notify",
                            G_CALLBACK(mg_canvas_invalidate), self, G_CONNECT_SWAPPED);
}
