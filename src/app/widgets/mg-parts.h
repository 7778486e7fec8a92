/* Small pieces that several panes use. */
#pragma once

#include "app/widgets/mg-canvas.h"
#include "base/mg-progress.h"
#include "base/mg-text.h"

/* Appends text from a trace, shortened and escaped. */
void mg_markup_append(GString *markup, const char *text);
/* Starts a line with a square of colour. */
void mg_markup_append_swatch(GString *markup, MgColour colour);
void mg_tooltip_show(GtkTooltip *tooltip, const char *markup, MgPoint point);

/* A check box that only shows a state: its row takes the input. */
GtkWidget *mg_tick_new(void);
void mg_tick_set(GtkWidget *tick, bool is_ticked, const char *name);

/* NULL brings the bar to rest: one that pulses wakes the window for every frame, even unseen. */
void mg_progress_bar_show(GtkProgressBar *bar, const MgProgress *progress);

GtkWidget *mg_swatch_new(void);
void mg_swatch_set_colour(GtkWidget *swatch, MgColour colour);

/* Shortened and printable. Unchanged text costs no layout. */
void mg_label_set_from_trace(void *label, const char *text);
/* A label that wraps to the room it is given. */
GtkWidget *mg_paragraph_new(const char *text, const char *css_class);
/* Shows a toast in the window of `widget`, and lends it. */
AdwToast *mg_say(void *widget, const char *text);
/* Moves the focus to its first control, if it is in sight and does not hold it. */
void mg_focus_within(void *widget);
void mg_remove_children(GtkWidget *box);
/* Whether the pointer has moved too far for a click. */
bool mg_is_drag(double across, double down);
/* Whether `name` holds `wanted`, ignoring case; or matches it, if that is a pattern. */
bool mg_name_is_listed(const char *name, const char *wanted);
