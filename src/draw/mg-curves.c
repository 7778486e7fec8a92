#include "draw/mg-curves.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"

#include <math.h>

/* Levels are marked by dots where they lie at least this many pixels apart. */
#define DOT_SPACING 7
#define KEY_MARK_WIDTH 20
#define KEY_MARGIN 14

typedef enum {
    INFORMATION,
    COMPLEXITY,
    N_CURVES,
} Curve;

static const char *const curve_names[N_CURVES] = {N_("Information"), N_("Complexity")};

static double get_value(const MgMerit *merit, Curve curve)
{
    return CLAMP(curve == INFORMATION ? merit->information : merit->complexity, 0, 1);
}

static MgColour get_colour(const MgTheme *theme, Curve curve)
{
    return curve == INFORMATION ? theme->information : theme->complexity;
}

static MgPoint locate(MgRect plot, double detail, double value)
{
    return (MgPoint){plot.x + plot.width * (1 - detail), plot.y + plot.height * (1 - value)};
}

static void draw_dot(MgDrawList *list, MgPoint point, MgColour colour, double size)
{
    mg_draw_line(list, colour, size);
    mg_draw_point(list, point.x, point.y);
}

static void draw_curve(MgDrawList *list, const MgTheme *theme, const MgExploration *exploration,
                       MgRect plot, Curve curve)
{
    const MgCurvePoint *levels = exploration->curve.items;
    const size_t count = exploration->curve.length;
    const MgColour colour = get_colour(theme, curve);
    MgPoint drawn = {INFINITY, INFINITY};
    mg_draw_line(list, colour, 2);
    for (size_t i = 0; i < count; i++) {
        const MgPoint point = locate(plot, levels[i].detail, get_value(&levels[i].merit, curve));
        if (fabs(point.x - drawn.x) + fabs(point.y - drawn.y) >= 3 || i + 1 == count) {
            mg_draw_point(list, point.x, point.y);
            drawn = point;
        }
    }
    for (size_t i = 0;
         i + 1 < count && (levels[i + 1].detail - levels[i].detail) * plot.width >= DOT_SPACING;
         i++)
        draw_dot(list, locate(plot, levels[i].detail, get_value(&levels[i].merit, curve)), colour,
                 5);

    const MgPoint shown =
        locate(plot, exploration->detail, get_value(&exploration->partition->merit, curve));
    draw_dot(list, shown, theme->background, 13);
    draw_dot(list, shown, colour, 9);
}

/* The detail at which the curve first reaches a number of parts, which it must reach. */
static double find_parts(const MgExploration *exploration, size_t parts)
{
    const MgCurvePoint *fine = exploration->curve.items;
    while (fine->merit.n_parts < parts)
        fine++;
    if (fine == exploration->curve.items)
        return fine->detail;
    const double fewer = (double)fine[-1].merit.n_parts;
    const double share = log((double)parts / fewer) / log((double)fine->merit.n_parts / fewer);
    return fine[-1].detail + share * (fine->detail - fine[-1].detail);
}

static void draw_grid(MgDrawList *list, const MgTheme *theme, const MgExploration *exploration,
                      MgRect plot)
{
    const double line = mg_theme_get_line_height(theme);
    for (int i = 0; i <= 2; i++)
        mg_draw_box(list, (MgRect){plot.x, plot.y + plot.height * i / 2, plot.width, 1},
                    theme->grid, MG_HATCH_NONE);
    const size_t most = mg_vector_last(&exploration->curve).merit.n_parts;
    double taken = INFINITY;
    /* 1, 3, 10, 30, ... are about evenly spaced on a logarithmic axis. */
    for (size_t parts = 1, i = 0; parts <= most;
         parts = ++i % 2 == 1 ? parts * 3 : parts / 3 * 10) {
        const double x = locate(plot, find_parts(exploration, parts), 0).x;
        g_autofree char *text = mg_text_format_count(parts);
        const double width = mg_theme_guess_width(theme, text) + 14;
        if (x + width / 2 > taken)
            continue;
        taken = x - width / 2;
        mg_draw_box(list, (MgRect){x, plot.y, 1, plot.height}, theme->grid, MG_HATCH_NONE);
        mg_draw_label(list, (MgRect){taken, plot.y + plot.height + 4, width, line}, theme->dim_text,
                      MG_TEXT_CENTRE, text);
    }
}

double mg_curves_get_key_width(const MgTheme *theme)
{
    const double name = MAX(mg_theme_guess_width(theme, _(curve_names[INFORMATION])),
                            mg_theme_guess_width(theme, _(curve_names[COMPLEXITY])));
    return KEY_MARK_WIDTH + name + mg_theme_guess_width(theme, " 100.0 %") + KEY_MARGIN;
}

static void draw_key(MgDrawList *list, const MgTheme *theme, const MgMerit *merit, MgRect plot,
                     double left)
{
    const double line = mg_theme_get_line_height(theme);
    const double width = plot.x - left - KEY_MARK_WIDTH - KEY_MARGIN;
    for (Curve curve = 0; curve < N_CURVES; curve++) {
        const MgRect rect = {left + KEY_MARK_WIDTH,
                             plot.y + plot.height / 2 + ((int)curve - 1) * (line + 4), width,
                             line + 4};
        g_autofree char *percent = mg_text_format_percent(get_value(merit, curve));
        mg_draw_line(list, get_colour(theme, curve), 3);
        mg_draw_point(list, left + 2, rect.y + rect.height / 2);
        mg_draw_point(list, left + KEY_MARK_WIDTH - 8, rect.y + rect.height / 2);
        mg_draw_label(list, rect, theme->text, MG_TEXT_LEFT, _(curve_names[curve]));
        mg_draw_label(list, rect, theme->text, MG_TEXT_RIGHT | MG_TEXT_BOLD, percent);
    }
    mg_draw_label(list,
                  (MgRect){left, plot.y + plot.height + 4, width + KEY_MARK_WIDTH - line, line},
                  theme->dim_text, MG_TEXT_LEFT, _("Aggregates"));
}

void mg_curves_lay_out(MgDrawList *list, const MgTheme *theme, const MgExploration *exploration,
                       MgRect plot, double key_left)
{
    draw_grid(list, theme, exploration, plot);
    mg_draw_box(list, (MgRect){locate(plot, exploration->detail, 0).x, plot.y, 1, plot.height},
                theme->dim_text, MG_HATCH_NONE);
    draw_curve(list, theme, exploration, plot, COMPLEXITY);
    draw_curve(list, theme, exploration, plot, INFORMATION);
    draw_key(list, theme, &exploration->partition->merit, plot, key_left);
}
