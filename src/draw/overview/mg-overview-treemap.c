/* The spatial picture: a treemap, squarified as by Bruls, Huizing and van Wijk. A node that is one
 * part is one tile; any other is a frame around its children. Siblings too small to draw share a
 * hatched tile. Outliers too small to notice get a ring, whatever the level. */
#include "draw/overview/mg-overview-private.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-describe.h"

#include <math.h>
#include <stdlib.h>

/* In square pixels. */
#define SMALLEST_TILE 30.0
#define FOLDED_TILE 250.0
#define SHARES_HEIGHT 6
#define MAX_LABELS 300
#define RING_RADIUS 11
#define RING_POINTS 24

typedef struct {
    MgNodeId first;
    MgNodeId last;
    double room;
    MgRect rect;
} Tile;

typedef MG_VECTOR(Tile) Tiles;

static double get_room(const MgModel *model, MgNodeId node)
{
    return mg_model_get_edge(model, model->nodes[node].first_leaf + model->nodes[node].n_leaves) -
           mg_model_get_edge(model, model->nodes[node].first_leaf);
}

static int compare_tiles(const void *first, const void *second)
{
    const Tile *a = first;
    const Tile *b = second;
    /* Equal rooms differ in their last digits, and must keep their order. */
    if (ABS(a->room - b->room) > 1e-6 * a->room)
        return a->room > b->room ? -1 : 1;
    return a->first < b->first ? -1 : 1;
}

/* Of the worst tile in a strip of `room` along a side, whose tiles range from `most` to `least`. */
static double measure_aspect(double side, double room, double most, double least)
{
    return MAX(side * side * most / (room * room), room * room / (side * side * least));
}

static void squarify(Tile *tiles, size_t count, MgRect free)
{
    for (Tile *first = tiles; first < tiles + count;) {
        const bool is_column = free.width >= free.height;
        const double side = MAX(is_column ? free.height : free.width, 1e-9);
        double room = first->room;
        Tile *end = first + 1;
        for (; end < tiles + count &&
               measure_aspect(side, room + end->room, first->room, end->room) <=
                   measure_aspect(side, room, first->room, end[-1].room);
             end++)
            room += end->room;
        const double thickness = room / side;
        for (double along = 0; first < end; along += first++->room / thickness)
            first->rect =
                is_column ? (MgRect){free.x, free.y + along, thickness, first->room / thickness}
                          : (MgRect){free.x + along, free.y, first->room / thickness, thickness};
        free = is_column
                   ? (MgRect){free.x + thickness, free.y, free.width - thickness, free.height}
                   : (MgRect){free.x, free.y + thickness, free.width, free.height - thickness};
    }
}

/* Shares `rect` among the siblings from `first` up to the node `end`. */
static Tiles place_siblings(const MgModel *model, MgNodeId first, MgNodeId end, MgRect rect,
                            double smallest)
{
    double all = 0;
    for (MgNodeId node = first; node < end; node = model->nodes[node].end)
        all += get_room(model, node);
    Tiles tiles = {0};
    mg_vector_reserve(&tiles, 1);
    bool is_gathering = false;
    for (MgNodeId node = first; node < end; node = model->nodes[node].end) {
        const double room = MAX(get_room(model, node) / all * rect.width * rect.height, 1e-12);
        if (is_gathering && room < smallest && mg_vector_last(&tiles).room < FOLDED_TILE) {
            mg_vector_last(&tiles).last = node;
            mg_vector_last(&tiles).room += room;
        } else {
            mg_vector_push(&tiles, (Tile){node, node, room});
        }
        is_gathering = room < smallest;
    }
    qsort(tiles.items, tiles.length, sizeof(Tile), compare_tiles);
    squarify(tiles.items, tiles.length, rect);
    return tiles;
}

/* Opens a cell all the way down to a leaf: `wanted`, or if that is MG_NONE, the one at `point`. */
static Tile open_cell(const MgModel *model, const MgOverviewCell *cell, MgNodeId wanted,
                      MgPoint point)
{
    Tile tile = {.rect = cell->rect};
    for (MgNodeId first = cell->area.node, end = cell->area.end;;) {
        /* A crowd is gathered first, which saves sorting it. */
        const bool is_roomy = tile.rect.width * tile.rect.height > 2 * FOLDED_TILE;
        const Tiles tiles =
            place_siblings(model, first, end, tile.rect, is_roomy ? SMALLEST_TILE : 0);
        for (const Tile *next = tiles.items; next < tiles.items + tiles.length; next++) {
            if (next == tiles.items ||
                (wanted != MG_NONE ? next->first <= wanted && wanted < model->nodes[next->last].end
                                   : mg_rect_contains(next->rect, point.x, point.y)))
                tile = *next;
        }
        g_free(tiles.items);
        if (tile.first == tile.last && mg_model_is_leaf(model, tile.first))
            return tile;
        first = tile.first + (tile.first == tile.last);
        end = model->nodes[tile.last].end;
    }
}

uint32_t mg_treemap_find_leaf(const MgModel *model, const MgOverviewCell *cell, MgPoint point)
{
    return model->nodes[open_cell(model, cell, MG_NONE, point).first].first_leaf;
}

typedef struct {
    MgOverview *overview;
    MgDrawList *list;
    const MgScene *scene;
    const MgModel *model;
    MgMix mix;
} Treemap;

static void place_tile(Treemap *treemap, const Tile *tile);

static void open_node(Treemap *treemap, MgNodeId node, MgRect rect)
{
    const MgModel *model = treemap->model;
    const MgTheme *theme = treemap->scene->theme;
    const double line = mg_theme_get_line_height(theme) + 2;
    if (node > 0 && rect.width > 4 * line && rect.height > 3 * line) {
        const MgRect heading = {rect.x, rect.y, rect.width - 3, line};
        mg_draw_box(treemap->list, heading, theme->grid, MG_HATCH_NONE);
        mg_draw_label(treemap->list, (MgRect){rect.x + 5, rect.y, rect.width - 10, line},
                      theme->text, MG_TEXT_BOLD, mg_model_get_node_label(model, node));
        mg_vector_push(&treemap->overview->headings,
                       (MgHeading){heading, node, model->nodes[node].end});
        rect = (MgRect){rect.x, rect.y + line + 1, rect.width, rect.height - line - 1};
    }
    if (node > 0 && MIN(rect.width, rect.height) > line)
        rect = (MgRect){rect.x, rect.y, rect.width - 2, rect.height - 2};
    while (mg_model_has_one_child(model, node))
        node++;
    const Tiles tiles =
        place_siblings(model, node + 1, model->nodes[node].end, rect, SMALLEST_TILE);
    for (size_t i = 0; i < tiles.length; i++)
        place_tile(treemap, &tiles.items[i]);
    g_free(tiles.items);
}

static void place_tile(Treemap *treemap, const Tile *tile)
{
    const MgModel *model = treemap->model;
    const bool is_one = tile->first == tile->last;
    const bool is_part =
        is_one && mg_partition_seek(treemap->scene->partition, tile->first, 0)->node == tile->first;
    if (is_one && !is_part && tile->room >= SMALLEST_TILE) {
        open_node(treemap, tile->first, tile->rect);
        return;
    }
    const MgArea area = {tile->first, model->nodes[tile->last].end, 0, model->n_slices - 1};
    mg_mix_fill(&treemap->mix, model, area);
    mg_overview_add_cell(treemap->overview, treemap->scene, tile->rect, area,
                         is_part ? MG_HATCH_NONE : MG_HATCH_SINGLE, &treemap->mix);
}

static void draw_tile(Treemap *treemap, const MgOverviewCell *cell)
{
    const MgModel *model = treemap->model;
    const MgTheme *theme = treemap->scene->theme;
    const double line = mg_theme_get_line_height(theme);
    const MgColour colour = mg_overview_get_colour(treemap->overview, treemap->scene, cell);
    const MgRect rect = cell->rect;
    mg_draw_part(treemap->list, theme, rect, colour, cell->hatch, true);
    if (cell->hatch != MG_HATCH_NONE || rect.width < 2.5 * line || rect.height < line + 2)
        return;
    if (rect.height >= line + 3 * SHARES_HEIGHT && cell->dominant.kind != MG_NONE &&
        treemap->scene->tint == NULL)
        mg_overview_draw_shares(treemap->list, treemap->scene, cell, &treemap->mix,
                                (MgRect){rect.x + 5, rect.y + rect.height - SHARES_HEIGHT - 5,
                                         rect.width - 10, SHARES_HEIGHT});
    if (treemap->list->labels.length >= MAX_LABELS)
        return;

    const MgColour ink = mg_colour_get_ink(colour);
    g_autofree char *name = cell->area.node > 0
                                ? mg_describe_siblings(model, cell->area.node, cell->area.node)
                                : mg_describe_resources(model, cell->area);
    g_autofree char *count = mg_text_format_count(model->nodes[cell->area.node].n_leaves);
    g_autofree char *title = model->nodes[cell->area.node].n_leaves > 1 && rect.width > 7 * line
                                 ? g_strdup_printf("%s  ×%s", name, count)
                                 : g_strdup(name);
    /* Where a name does not fit, the number at its end says most. */
    const char *number = name + strlen(name);
    while (number > name && g_ascii_isdigit(number[-1]))
        number--;
    const bool is_cramped = *number != '\0' && mg_theme_guess_width(theme, name) > rect.width - 6;
    mg_draw_label(treemap->list, (MgRect){rect.x + 4, rect.y + 2, rect.width - 6, line}, ink,
                  MG_TEXT_LEFT, is_cramped ? number : title);
    if (rect.height > 3 * line + SHARES_HEIGHT)
        mg_overview_label_cell(treemap->list, treemap->scene, cell,
                               (MgRect){rect.x, rect.y + line, rect.width, rect.height - 2 * line},
                               colour);
}

/* Where a leaf would be if the cell that holds it were opened all the way. */
static MgRect locate_leaf(const MgOverview *overview, const MgModel *model, MgNodeId node)
{
    const MgOverviewCell *cell = overview->cells.items;
    const MgOverviewCell *last = &mg_vector_last(&overview->cells);
    while (cell < last && !(cell->area.node <= node && node < cell->area.end))
        cell++;
    return open_cell(model, cell, node, (MgPoint){0}).rect;
}

MgRect mg_treemap_locate_leaves(const MgOverview *overview, const MgModel *model, MgLeafRun run)
{
    MgRect around = locate_leaf(overview, model, model->leaves[run.first]);
    MgNodeId node = model->leaves[run.first];
    while (node > 0 && model->nodes[model->nodes[node].parent].first_leaf == run.first &&
           model->nodes[model->nodes[node].parent].n_leaves <= run.end - run.first)
        node = model->nodes[node].parent;
    for (size_t i = 0; i < overview->cells.length; i++) {
        const MgOverviewCell *cell = &overview->cells.items[i];
        if (cell->area.node < node || cell->area.end > model->nodes[node].end)
            continue;
        const MgPoint far = {MAX(around.x + around.width, cell->rect.x + cell->rect.width),
                             MAX(around.y + around.height, cell->rect.y + cell->rect.height)};
        around.x = MIN(around.x, cell->rect.x);
        around.y = MIN(around.y, cell->rect.y);
        around.width = far.x - around.x;
        around.height = far.y - around.y;
    }
    return around;
}

static bool covers_text(const MgDrawList *list, MgRect rect)
{
    for (size_t i = 0; i < list->labels.length; i++) {
        const MgRect text = list->labels.items[i].rect;
        if (text.x < rect.x + rect.width && rect.x < text.x + text.width &&
            text.y < rect.y + rect.height && rect.y < text.y + text.height)
            return true;
    }
    return false;
}

/* Level with its ring, or a little lower or higher where other text would show through it. */
static MgRect settle_tag(const Treemap *treemap, MgRect tag, double middle)
{
    static const double shifts[] = {0,  0.5, -0.5, 1,
                                    -1, 1.5, 0}; /* in heights; the last is a fallback */
    const MgRect plot = treemap->overview->plot;
    for (size_t i = 0; i < G_N_ELEMENTS(shifts) && (i == 0 || covers_text(treemap->list, tag)); i++)
        tag.y = CLAMP(middle + (shifts[i] - 0.5) * tag.height, plot.y,
                      plot.y + plot.height - tag.height);
    return tag;
}

static void draw_ring(Treemap *treemap, MgArea outlier, bool is_named)
{
    const MgModel *model = treemap->model;
    const MgTheme *theme = treemap->scene->theme;
    const MgRect plot = treemap->overview->plot;
    const MgLeafRun leaves = mg_area_get_leaves(model, outlier);
    const double share =
        mg_model_get_edge(model, leaves.end) - mg_model_get_edge(model, leaves.first);
    if (share * plot.width * plot.height > FOLDED_TILE)
        return;
    const MgRect rect =
        locate_leaf(treemap->overview, model, model->leaves[(leaves.first + leaves.end) / 2]);
    const MgPoint centre = {rect.x + rect.width / 2, rect.y + rect.height / 2};
    for (int stroke = 0; stroke < 2; stroke++) {
        mg_draw_line(treemap->list, stroke == 0 ? theme->background : theme->text,
                     stroke == 0 ? 5 : 2);
        for (int i = 0; i <= RING_POINTS; i++)
            mg_draw_point(treemap->list, centre.x + RING_RADIUS * cos(2 * G_PI * i / RING_POINTS),
                          centre.y + RING_RADIUS * sin(2 * G_PI * i / RING_POINTS));
    }
    mg_mix_fill(&treemap->mix, model, outlier);
    const uint32_t kind = treemap->mix.dominant.kind;
    mg_draw_line(treemap->list, kind != MG_NONE ? treemap->scene->colours[kind] : theme->background,
                 RING_RADIUS);
    mg_draw_point(treemap->list, centre.x, centre.y);
    if (!is_named)
        return;
    g_autofree char *who = mg_describe_resources(model, outlier);
    /* TRANSLATORS: the names of resources that are unlike their siblings. */
    g_autofree char *name = g_strdup_printf(_("Outlier: %s"), who);
    MgRect tag = {centre.x + RING_RADIUS + 4, 0,
                  MIN(mg_theme_guess_width(theme, name) + 12, plot.width / 2.5),
                  mg_theme_get_line_height(theme) + 4};
    tag.x =
        tag.x + tag.width <= plot.x + plot.width ? tag.x : centre.x - RING_RADIUS - 4 - tag.width;
    tag = settle_tag(treemap, tag, centre.y);
    mg_draw_box(treemap->list, tag, theme->text, MG_HATCH_NONE);
    mg_draw_label(treemap->list, tag, theme->background, MG_TEXT_CENTRE, name);
}

void mg_overview_lay_out_treemap(MgOverview *overview, MgDrawList *list, const MgScene *scene)
{
    Treemap treemap = {overview, list, scene, scene->quality->model};
    place_tile(&treemap,
               &(Tile){0, 0, overview->plot.width * overview->plot.height, overview->plot});
    mg_overview_choose_shading(overview, scene);
    for (size_t i = 0; i < overview->cells.length; i++)
        draw_tile(&treemap, &overview->cells.items[i]);
    for (size_t i = 0; scene->outliers != NULL && i < scene->outliers->count; i++)
        draw_ring(&treemap, scene->outliers->areas[i], i == 0);
    mg_mix_clear(&treemap.mix);
}
