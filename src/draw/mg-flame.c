#include "draw/mg-flame.h"

#include "base/mg-i18n.h"
#include "report/mg-describe-comparison.h"

#include <math.h>

/* The colours of change are a diverging pair that people with colour blindness can tell apart. */
#define SLOWER 0xD6402B
#define FASTER 0x2878C8
#define NEW 0x9141AC
#define GONE 0x63BFB0
#define PLAIN_WARM 0xF0A04B
#define PLAIN_COOL 0xF2D16B

/* Trace Compass's neutral band; and TraceCompare's, with where it reaches full colour. */
#define NEUTRAL_SHARE 0.05
#define NEUTRAL_DEVIATIONS 1
#define FULL_DEVIATIONS 3
#define FAINTEST 0.2

#define LEAST_WIDTH 0.5
/* Of the graph's width: the keys skip frames that are narrower. */
#define LEAST_STEP 0.001
#define LEAST_ROW 3
#define MAX_LABELS 400

/* `strength` is from -1, much faster, to 1; 0 is no change to speak of. */
static MgColour tint(const MgTheme *theme, double strength)
{
    return strength == 0 ? theme->grid
                         : mg_colour_blend(theme->grid, strength > 0 ? SLOWER : FASTER,
                                           FAINTEST + (1 - FAINTEST) * MIN(fabs(strength), 1));
}

/* Full at twice and at half. */
static double weigh_ratio(double a, double b)
{
    return fabs(b - a) <= NEUTRAL_SHARE * a ? 0 : a <= 0 ? 1 : b <= 0 ? -1 : log2(b / a);
}

static double weigh_deviations(double change, double deviation)
{
    if (change == 0 || fabs(change) < NEUTRAL_DEVIATIONS * deviation)
        return 0;
    return copysign(deviation > 0 ? 1e-9 + (fabs(change) / deviation - NEUTRAL_DEVIATIONS) /
                                               (FULL_DEVIATIONS - NEUTRAL_DEVIATIONS)
                                  : 1,
                    change);
}

/* A single timed execution has no deviation. */
static bool uses_deviations(const MgFlameScene *scene)
{
    return scene->colouring == MG_COLOUR_BY_DEVIATIONS &&
           !isnan(scene->difference->means[MG_GROUP_A][MG_ROOT_PATH].deviations[scene->cost]);
}

static bool is_gone(const MgDifference *difference, MgPathId path)
{
    return mg_difference_has_both(difference) && !difference->means[MG_GROUP_B][path].is_present;
}

/* Within one run, a path that one group lacks is worth seeing however rare it is. */
static bool is_noise(const MgFlameScene *scene, MgPathId path)
{
    const MgDifference *difference = scene->difference;
    const bool is_in_both = difference->means[MG_GROUP_A][path].is_present ==
                            difference->means[MG_GROUP_B][path].is_present;
    return mg_difference_has_both(difference) && (is_in_both || difference->noise.is_by_run) &&
           mg_difference_judge(difference, path, scene->cost) == MG_WITHIN_NOISE;
}

MgColour mg_flame_get_colour(const MgFlameScene *scene, MgPathId path)
{
    const MgDifference *difference = scene->difference;
    const MgPathMean *a = &difference->means[MG_GROUP_A][path];
    const MgPathMean *b = &difference->means[MG_GROUP_B][path];
    if (!mg_difference_has_both(difference)) {
        const uint64_t hash =
            mg_hash_bytes(mg_span(mg_executions_get_name(difference->executions, path))) >> 8;
        return path == MG_ROOT_PATH
                   ? scene->theme->grid
                   : mg_colour_blend(PLAIN_WARM, PLAIN_COOL, (double)(hash % 16) / 15);
    }
    if (is_noise(scene, path))
        return scene->theme->grid;
    if (a->is_present != b->is_present)
        return b->is_present ? NEW : GONE;
    return tint(scene->theme, uses_deviations(scene)
                                  ? weigh_deviations(b->means[scene->cost] - a->means[scene->cost],
                                                     a->deviations[scene->cost])
                                  : weigh_ratio(a->means[scene->cost], b->means[scene->cost]));
}

static void label_frame(MgDrawList *list, const MgFlameScene *scene, MgFlameFrame frame,
                        MgColour ink)
{
    const MgDifference *difference = scene->difference;
    const char *name = frame.path != MG_ROOT_PATH
                           ? mg_executions_get_name(difference->executions, frame.path)
                           : _("All");
    const char *former = mg_executions_get_former_name(difference->executions, name);
    g_autofree char *renamed =
        former != NULL ? g_strdup_printf(_("%s (was %s)"), name, former) : NULL;
    name = renamed != NULL ? renamed : name;
    g_autofree char *figure =
        mg_difference_has_both(difference)
            ? mg_describe_change(difference, frame.path, scene->cost)
            : mg_describe_amount(mg_difference_get_only(difference, frame.path)->means[scene->cost],
                                 mg_executions_get_unit(difference->executions));
    MgRect room = {frame.rect.x + 4, frame.rect.y, frame.rect.width - 7, frame.rect.height};
    const double name_width = mg_theme_guess_width(scene->theme, name) + 6;
    mg_draw_label(list, room, ink, MG_TEXT_LOSES_END, name);
    if (name_width + 1.15 * mg_theme_guess_width(scene->theme, figure) <= room.width)
        mg_draw_label(list,
                      (MgRect){room.x + name_width, room.y, room.width - name_width, room.height},
                      ink, is_noise(scene, frame.path) ? MG_TEXT_LEFT : MG_TEXT_BOLD, figure);
}

static void draw_frame(MgDrawList *list, const MgFlameScene *scene, MgFlameFrame frame)
{
    const MgTheme *theme = scene->theme;
    const MgCallPath *paths = scene->difference->executions->paths.items;
    const bool is_hit =
        scene->hits != NULL && frame.path != MG_ROOT_PATH && scene->hits[paths[frame.path].name];
    const bool is_faded =
        scene->hits != NULL ? !is_hit : paths[frame.path].depth < paths[scene->zoom].depth;
    const MgColour colour = mg_colour_blend(mg_flame_get_colour(scene, frame.path),
                                            theme->background, is_faded ? 0.65 : 0);
    MgRect rect = frame.rect;
    rect.width -= rect.width >= 3;
    rect.height -= rect.height > LEAST_ROW;
    mg_draw_box(list, rect, colour, MG_HATCH_NONE);
    /* Stripes under the whole label would make it hard to read. */
    if (is_gone(scene->difference, frame.path))
        mg_draw_box(list,
                    (MgRect){rect.x, rect.y + 0.8 * rect.height, rect.width, 0.2 * rect.height},
                    colour, MG_HATCH_CROSS);
    if (is_hit)
        mg_draw_box(list, (MgRect){rect.x, rect.y + rect.height - 3, rect.width, 3}, theme->hit,
                    MG_HATCH_NONE);
    if (rect.width >= 2.5 * theme->font_size && rect.height >= theme->font_size &&
        (scene->is_figure || list->labels.length < MAX_LABELS))
        label_frame(list, scene, (MgFlameFrame){rect, frame.path},
                    is_faded ? theme->dim_text : mg_colour_get_ink(colour));
}

static const char *get_legend_title(const MgFlameScene *scene)
{
    if (!mg_difference_has_both(scene->difference))
        return _("A frame’s width is its mean per execution, callees included.");
    if (uses_deviations(scene))
        return scene->cost == MG_COST_SELF
                   ? _("Self time of B against A, in standard deviations of A")
                   : _("Total time of B against A, in standard deviations of A");
    return scene->cost == MG_COST_SELF ? _("Self time of B against A; noise is grey")
                                       : _("Total time of B against A; noise is grey");
}

static void draw_legend(MgDrawList *list, const MgFlameScene *scene, MgRect room)
{
    static const struct {
        const char *by_ratio;
        double ratio;
        const char *by_deviations;
        double deviations;
    } steps[] = {{N_("−50 %"), 0.5, "−3σ", -3},
                 {N_("−20 %"), 0.8, "−1σ", -1},
                 {N_("±5 %"), 1, "0", 0},
                 {N_("+25 %"), 1.25, "+1σ", 1},
                 {"×2", 2, "+3σ", 3}};
    const size_t n_steps = G_N_ELEMENTS(steps);
    const MgTheme *theme = scene->theme;
    const double width =
        MIN(floor((room.width - 8) / (double)(n_steps + 2)), 4.4 * theme->font_size);
    double x = room.x;
    for (size_t i = 0; i < n_steps + 2 && mg_difference_has_both(scene->difference); i++) {
        const bool is_step = i < n_steps;
        const MgColour colour =
            !is_step ? (i == n_steps ? NEW : GONE)
                     : tint(theme, uses_deviations(scene) ? weigh_deviations(steps[i].deviations, 1)
                                                          : weigh_ratio(1, steps[i].ratio));
        const MgRect rect = {x, room.y, width - 1, room.height};
        mg_draw_box(list, rect, colour, MG_HATCH_NONE);
        mg_draw_label(list, rect, mg_colour_get_ink(colour), MG_TEXT_CENTRE,
                      !is_step                 ? (i == n_steps ? _("new") : _("gone"))
                      : uses_deviations(scene) ? steps[i].by_deviations
                                               : _(steps[i].by_ratio));
        x += width + (i + 1 == n_steps || i == n_steps + 1 ? 8 : 0);
    }
    if (room.x + room.width - x > 8 * theme->font_size)
        mg_draw_label(list, (MgRect){x, room.y, room.x + room.width - x, room.height},
                      theme->dim_text, MG_TEXT_LEFT, get_legend_title(scene));
}

/* Their x and width; and every frame's, even those scrolled out of view. */
static void list_frames(MgFlame *flame, const MgFlameScene *scene, MgRect bounds)
{
    const MgDifference *difference = scene->difference;
    const MgPathPlace zoom =
        difference->places[difference->places[scene->zoom].width > 0 ? scene->zoom : MG_ROOT_PATH];
    const double scale = bounds.width / zoom.width;
    for (MgPathId path = 0; path < difference->executions->paths.length; path++) {
        const MgPathPlace place = difference->places[path];
        const double left = MAX((place.offset - zoom.offset) * scale, 0);
        const double right = MIN((place.offset + place.width - zoom.offset) * scale, bounds.width);
        if (right - left < LEAST_WIDTH)
            continue;
        mg_vector_push(&flame->frames, (MgFlameFrame){{bounds.x + left, 0, right - left}, path});
        flame->n_rows = MAX(flame->n_rows, difference->executions->paths.items[path].depth + 1);
    }
}

void mg_flame_lay_out(MgFlame *flame, MgDrawList *list, const MgFlameScene *scene, MgRect bounds)
{
    const double line = mg_theme_get_line_height(scene->theme);
    const double height = MAX(bounds.height - line - 10, line);
    flame->frames.length = 0;
    flame->n_rows = 1;
    list_frames(flame, scene, bounds);
    const double row =
        CLAMP(floor(height / flame->n_rows), scene->is_figure ? LEAST_ROW : line + 2, line + 12);
    flame->n_rows_shown = MAX((uint32_t)(height / row), 1);
    for (MgFlameFrame *frame = flame->frames.items;
         frame < flame->frames.items + flame->frames.length; frame++) {
        const uint32_t rank =
            scene->difference->executions->paths.items[frame->path].depth - scene->first_row;
        if (rank >= flame->n_rows_shown)
            continue;
        frame->rect.y = bounds.y + rank * row;
        frame->rect.height = row;
        draw_frame(list, scene, *frame);
    }
    const double top =
        bounds.y + 8 + (scene->is_figure ? MIN(flame->n_rows, flame->n_rows_shown) * row : height);
    draw_legend(list, scene, (MgRect){bounds.x, top, bounds.width, line + 2});
    flame->bottom = top + line + 2;
}

void mg_flame_clear(MgFlame *flame)
{
    g_free(flame->frames.items);
    *flame = (MgFlame){0};
}

const MgFlameFrame *mg_flame_find(const MgFlame *flame, MgPoint point)
{
    for (size_t i = 0; i < flame->frames.length; i++) {
        if (mg_rect_contains(flame->frames.items[i].rect, point.x, point.y))
            return &flame->frames.items[i];
    }
    return NULL;
}

const MgFlameFrame *mg_flame_locate(const MgFlame *flame, MgPathId path)
{
    for (size_t i = 0; i < flame->frames.length; i++) {
        if (flame->frames.items[i].path == path)
            return &flame->frames.items[i];
    }
    return NULL;
}

MgPathId mg_flame_step(const MgDifference *difference, MgPathId zoom, MgPathId path, int across,
                       int down)
{
    const MgCallPath *paths = difference->executions->paths.items;
    const MgPathPlace *places = difference->places;
    MgPathId best = down < 0 ? paths[path].parent : MG_NONE;
    double least = INFINITY;
    for (MgPathId other = 1; other < difference->executions->paths.length && down >= 0; other++) {
        const double shown = MIN(places[other].offset + places[other].width,
                                 places[zoom].offset + places[zoom].width) -
                             MAX(places[other].offset, places[zoom].offset);
        const double distance =
            down > 0 ? -shown : across * (places[other].offset - places[path].offset);
        const bool is_neighbour = down > 0
                                      ? paths[other].parent == path
                                      : paths[other].depth == paths[path].depth && distance > 0;
        if (is_neighbour && shown > LEAST_STEP * places[zoom].width && distance < least) {
            best = other;
            least = distance;
        }
    }
    return best;
}

bool *mg_flame_dup_hits(const MgExecutions *executions, const GRegex *regex)
{
    bool *hits = g_new0(bool, mg_strings_count(&executions->names));
    for (MgStringId name = 1; name < mg_strings_count(&executions->names); name++)
        hits[name] = g_regex_match(regex, mg_strings_get(&executions->names, name), 0, NULL);
    return hits;
}
