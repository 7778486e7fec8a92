#include "app/mg-overview-view.h"

#include "app/mg-canvas.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "draw/mg-describe.h"

#define MARGIN 12
#define TOOLTIP_REACH 24
#define TOOLTIP_KINDS 8
#define TOOLTIP_NAME_CHARACTERS 70

struct _MgOverviewView {
    AdwBin parent_instance;
    MgCanvas *canvas;
    MgQuality *quality;
    MgPartition *partition;
    MgColour *colours;
    MgOverview overview; /* as last painted */
    MgPoint pointer;
    guint notice;
};

G_DEFINE_FINAL_TYPE(MgOverviewView, mg_overview_view, ADW_TYPE_BIN)

static guint changed_signal;

static const MgOverviewCell *get_pointed_cell(const MgOverviewView *self)
{
    return mg_overview_find(&self->overview, self->pointer.x, self->pointer.y);
}

char *mg_overview_view_dup_summary(const MgOverviewView *self)
{
    const MgOverviewCell *cell = get_pointed_cell(self);
    if (cell == NULL)
        return g_strdup("");
    const MgModel *model = self->quality->model;
    g_autofree char *resources = mg_describe_resources(model, cell->area);
    g_autofree char *interval = mg_describe_interval(model, cell->area);
    g_autofree char *share = mg_text_format_percent(cell->share);
    g_autofree char *summary =
        cell->dominant.kind == MG_NONE
            ? g_strdup_printf("%s · %s · %s", resources, interval, _("Nothing recorded"))
            : g_strdup_printf("%s · %s · %s %s", resources, interval,
                              model->kinds[cell->dominant.kind].name, share);
    return mg_text_dup_shortened(summary, 300);
}

static void announce(MgOverviewView *self)
{
    const MgOverviewCell *cell = get_pointed_cell(self);
    g_autofree char *summary = mg_overview_view_dup_summary(self);
    mg_canvas_set_highlight(self->canvas, cell != NULL ? cell->rect : (MgRect){0});
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->canvas),
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, summary, -1);
    g_signal_emit(self, changed_signal, 0);
}

static gboolean announce_layout(void *data)
{
    MgOverviewView *self = data;
    self->notice = 0;
    announce(self);
    return G_SOURCE_REMOVE;
}

static void lay_out(MgDrawList *list, const MgTheme *theme, MgRect bounds, void *data)
{
    MgOverviewView *self = data;
    if (self->partition == NULL)
        return;
    mg_overview_lay_out(
        &self->overview, list, &(MgScene){self->quality, self->partition, self->colours, theme},
        (MgRect){MARGIN, MARGIN, bounds.width - 2 * MARGIN, bounds.height - MARGIN - 4});
    if (self->notice == 0)
        self->notice = g_idle_add(announce_layout, self);
}

static void point_at(MgOverviewView *self, double x, double y)
{
    const MgOverviewCell *before = get_pointed_cell(self);
    self->pointer = (MgPoint){x, y};
    if (get_pointed_cell(self) != before)
        announce(self);
}

static void point_away(MgOverviewView *self)
{
    point_at(self, -1, -1);
}

static gboolean move_by_key(MgOverviewView *self, guint key, guint code, GdkModifierType modifiers)
{
    const int across = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
    const int down = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
    if ((across == 0 && down == 0) || (modifiers & (GDK_ALT_MASK | GDK_CONTROL_MASK)) != 0)
        return GDK_EVENT_PROPAGATE;
    const MgOverviewCell *cell = get_pointed_cell(self);
    MgPoint next = {self->overview.plot.x + 0.01, self->overview.plot.y + 0.01};
    if (cell != NULL) {
        const MgRect rect = cell->rect;
        next.x = across == 0  ? self->pointer.x
                 : across > 0 ? rect.x + rect.width + 0.01
                              : rect.x - 0.01;
        next.y = down == 0  ? self->pointer.y
                 : down > 0 ? rect.y + rect.height + 0.01
                            : rect.y - 0.01;
    }
    if (mg_rect_contains(self->overview.plot, next.x, next.y))
        point_at(self, next.x, next.y);
    return GDK_EVENT_STOP;
}

static void append_escaped(GString *markup, const char *text)
{
    g_autofree char *shortened = mg_text_dup_shortened(text, TOOLTIP_NAME_CHARACTERS);
    g_autofree char *escaped = g_markup_escape_text(shortened, -1);
    g_string_append(markup, escaped);
}

static void append_shares(GString *markup, const MgOverviewView *self, const MgMix *mix)
{
    for (size_t i = 0; i < MIN(mix->amounts.length, TOOLTIP_KINDS); i++) {
        const MgAmount amount = mix->amounts.items[i];
        g_autofree char *share = mg_text_format_percent(mg_mix_get_share(mix, amount));
        g_string_append_printf(markup, "\n<span foreground=\"#%06x\">■</span> ",
                               self->colours[amount.kind]);
        append_escaped(markup, self->quality->model->kinds[amount.kind].name);
        g_string_append(markup, "  <b>");
        append_escaped(markup, share);
        g_string_append(markup, "</b>");
    }
    if (mix->amounts.length > TOOLTIP_KINDS) {
        g_autofree char *more = mg_describe_more(mix->amounts.length - TOOLTIP_KINDS);
        append_escaped(g_string_append_c(markup, '\n'), more);
    }
    if (mix->amounts.length == 0)
        append_escaped(g_string_append_c(markup, '\n'), _("Nothing recorded"));
}

static gboolean show_tooltip(MgOverviewView *self, int x, int y, gboolean by_keyboard,
                             GtkTooltip *tooltip)
{
    const MgOverviewCell *cell =
        by_keyboard ? get_pointed_cell(self) : mg_overview_find(&self->overview, x, y);
    if (cell == NULL)
        return FALSE;
    const MgModel *model = self->quality->model;
    g_auto(MgMix) mix = {0};
    mg_mix_fill(&mix, model, cell->area);
    mg_mix_sort(&mix);
    g_autofree char *resources = mg_describe_resources(model, cell->area);
    g_autofree char *interval = mg_describe_interval(model, cell->area);
    g_autofree char *count = mg_text_format_count(mix.n_leaves);
    g_autofree char *extent = g_strdup_printf(
        ngettext("%s resource · %s", "%s resources · %s", mix.n_leaves), count, interval);

    g_autoptr(GString) markup = g_string_new("<b>");
    append_escaped(markup, resources);
    append_escaped(g_string_append(markup, "</b>\n"), extent);
    if (cell->hatch != MG_HATCH_NONE)
        append_escaped(g_string_append_c(markup, '\n'), mg_describe_hatch(cell->hatch));
    append_shares(markup, self, &mix);
    gtk_tooltip_set_markup(tooltip, markup->str);
    /* Without an area, the tooltip would sit by the middle of the whole picture. */
    const MgPoint anchor = by_keyboard ? self->pointer : (MgPoint){x, y};
    gtk_tooltip_set_tip_area(tooltip, &(GdkRectangle){(int)anchor.x - TOOLTIP_REACH,
                                                      (int)anchor.y - TOOLTIP_REACH,
                                                      2 * TOOLTIP_REACH, 2 * TOOLTIP_REACH});
    return TRUE;
}

void mg_overview_view_set_model(MgOverviewView *self, MgQuality *quality, const MgColour *colours)
{
    mg_quality_ref(quality);
    g_clear_pointer(&self->quality, mg_quality_unref);
    g_clear_pointer(&self->partition, mg_partition_unref);
    g_free(self->colours);
    self->quality = quality;
    self->colours = g_memdup2(colours, quality->model->n_kinds * sizeof *colours);
    self->overview.cells.length = 0;
    mg_canvas_invalidate(self->canvas);
}

void mg_overview_view_set_partition(MgOverviewView *self, MgPartition *partition)
{
    if (partition == self->partition)
        return;
    g_clear_pointer(&self->partition, mg_partition_unref);
    self->partition = mg_partition_ref(partition);
    mg_canvas_invalidate(self->canvas);
}

bool mg_overview_view_uses_hatch(const MgOverviewView *self, MgHatch hatch)
{
    return self->overview.uses_hatch[hatch];
}

static void mg_overview_view_dispose(GObject *object)
{
    MgOverviewView *self = MG_OVERVIEW_VIEW(object);
    g_clear_handle_id(&self->notice, g_source_remove);
    mg_overview_clear(&self->overview);
    g_clear_pointer(&self->partition, mg_partition_unref);
    g_clear_pointer(&self->quality, mg_quality_unref);
    g_clear_pointer(&self->colours, g_free);
    G_OBJECT_CLASS(mg_overview_view_parent_class)->dispose(object);
}

static void mg_overview_view_class_init(MgOverviewViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = mg_overview_view_dispose;
    changed_signal = g_signal_new("changed", MG_TYPE_OVERVIEW_VIEW, G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);
    g_type_ensure(MG_TYPE_CANVAS);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                MG_RESOURCE_PREFIX "/overview-view.ui");
    gtk_widget_class_bind_template_child(widget_class, MgOverviewView, canvas);
    gtk_widget_class_bind_template_callback(widget_class, point_at);
    gtk_widget_class_bind_template_callback(widget_class, point_away);
    gtk_widget_class_bind_template_callback(widget_class, move_by_key);
    gtk_widget_class_bind_template_callback(widget_class, show_tooltip);
}

static void mg_overview_view_init(MgOverviewView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->pointer = (MgPoint){-1, -1};
    mg_canvas_set_layout(self->canvas, lay_out, self);
}
