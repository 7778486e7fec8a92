#include "app/widgets/mg-parts.h"

#include "base/mg-patterns.h"
#include "base/mg-text.h"

#define TOOLTIP_REACH 24
#define TOOLTIP_CHARACTERS 70
#define LABEL_CHARACTERS 600
/* GTK measures a paragraph at its least width, which is slow if that is one letter. */
#define PARAGRAPH_CHARACTERS 16
#define SWATCH_SIZE 14
#define DRAG_THRESHOLD 4

void mg_markup_append(GString *markup, const char *text)
{
    g_autofree char *shortened = mg_text_dup_shortened(text, TOOLTIP_CHARACTERS);
    g_autofree char *escaped = mg_markup_dup(shortened);
    g_string_append(markup, escaped);
}

void mg_markup_append_swatch(GString *markup, MgColour colour)
{
    g_string_append_printf(markup, "%s<span foreground=\"#%06x\">■</span> ",
                           markup->len > 0 ? "\n" : "", colour);
}

void mg_tooltip_show(GtkTooltip *tooltip, const char *markup, MgPoint point)
{
    gtk_tooltip_set_markup(tooltip, markup);
    /* Without an area, the tooltip would sit by the middle of the whole picture. */
    gtk_tooltip_set_tip_area(tooltip, &(GdkRectangle){(int)point.x - TOOLTIP_REACH,
                                                      (int)point.y - TOOLTIP_REACH,
                                                      2 * TOOLTIP_REACH, 2 * TOOLTIP_REACH});
}

GtkWidget *mg_tick_new(void)
{
    return g_object_new(GTK_TYPE_CHECK_BUTTON, "can-target", FALSE, "can-focus", FALSE, "valign",
                        GTK_ALIGN_CENTER, NULL);
}

void mg_tick_set(GtkWidget *tick, bool is_ticked, const char *name)
{
    g_autofree char *printable = mg_text_dup_shortened(name, TOOLTIP_CHARACTERS);
    gtk_check_button_set_active(GTK_CHECK_BUTTON(tick), is_ticked);
    gtk_accessible_update_property(GTK_ACCESSIBLE(tick), GTK_ACCESSIBLE_PROPERTY_LABEL, printable,
                                   -1);
}

static void lay_out_colour(MgDrawList *list, const MgTheme *theme, MgRect bounds, void *colour)
{
    mg_draw_box(list, bounds, GPOINTER_TO_UINT(colour), MG_HATCH_NONE);
}

GtkWidget *mg_swatch_new(void)
{
    return g_object_new(MG_TYPE_CANVAS, "width-request", SWATCH_SIZE, "height-request", SWATCH_SIZE,
                        "valign", GTK_ALIGN_CENTER, "overflow", GTK_OVERFLOW_HIDDEN,
                        "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, "css-classes",
                        (const char *[]){"swatch", NULL}, NULL);
}

void mg_swatch_set_colour(GtkWidget *swatch, MgColour colour)
{
    mg_canvas_set_layout(MG_CANVAS(swatch), lay_out_colour, GUINT_TO_POINTER(colour));
}

void mg_label_set_from_trace(void *label, const char *text)
{
    g_autofree char *printable = mg_text_dup_shortened(text, LABEL_CHARACTERS);
    if (strcmp(printable, gtk_label_get_text(label)) != 0)
        gtk_label_set_text(label, printable);
}

GtkWidget *mg_paragraph_new(const char *text, const char *css_class)
{
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "wrap", TRUE, "wrap-mode",
                     PANGO_WRAP_WORD_CHAR, "width-chars", PARAGRAPH_CHARACTERS, "max-width-chars",
                     PARAGRAPH_CHARACTERS, NULL);
    /* A number stays with its unit. */
    g_autoptr(GString) joined = g_string_new(text);
    for (size_t at = 1; at < joined->len; at++) {
        const char *next = joined->str + at + 1;
        if (joined->str[at] == ' ' && g_ascii_isdigit(joined->str[at - 1]) &&
            strcspn(next, " ,.") <= strlen("µs") &&
            (*next == '%' || memchr(next, 's', strcspn(next, " ,.")) != NULL))
            g_string_insert(g_string_erase(joined, (gssize)at, 1), (gssize)at, "\u00A0");
    }
    mg_label_set_from_trace(label, joined->str);
    gtk_widget_add_css_class(label, css_class);
    return label;
}

AdwToast *mg_say(void *widget, const char *text)
{
    g_autofree char *markup = mg_markup_dup(text);
    AdwToast *toast = adw_toast_new(markup);
    adw_toast_overlay_add_toast(
        ADW_TOAST_OVERLAY(gtk_widget_get_ancestor(widget, ADW_TYPE_TOAST_OVERLAY)), toast);
    return toast;
}

void mg_remove_children(GtkWidget *box)
{
    for (GtkWidget *child; (child = gtk_widget_get_first_child(box)) != NULL;) {
        if (GTK_IS_LIST_BOX(box))
            gtk_list_box_remove(GTK_LIST_BOX(box), child);
        else if (GTK_IS_GRID(box))
            gtk_grid_remove(GTK_GRID(box), child);
        else
            gtk_box_remove(GTK_BOX(box), child);
    }
}

bool mg_is_drag(double across, double down)
{
    return ABS(across) + ABS(down) > DRAG_THRESHOLD;
}

bool mg_name_is_listed(const char *name, const char *wanted)
{
    return strcasestr(name, wanted) != NULL || mg_pattern_matches(wanted, name);
}

void mg_focus_within(void *widget)
{
    if (!gtk_widget_get_mapped(widget))
        return;
    GtkWidget *focus = gtk_root_get_focus(gtk_widget_get_root(widget));
    if (focus == NULL || !gtk_widget_get_mapped(focus) || !gtk_widget_is_ancestor(focus, widget))
        gtk_widget_child_focus(widget, GTK_DIR_TAB_FORWARD);
}

void mg_progress_bar_show(GtkProgressBar *bar, const MgProgress *progress)
{
    const double fraction = progress != NULL ? mg_progress_get_fraction(progress) : 0;
    gtk_progress_bar_set_text(bar, progress != NULL ? mg_progress_get_stage(progress) : "");
    if (fraction >= 0)
        gtk_progress_bar_set_fraction(bar, fraction);
    else
        gtk_progress_bar_pulse(bar);
}
