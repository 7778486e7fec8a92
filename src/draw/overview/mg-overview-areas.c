/* The spatiotemporal picture. A part has the colour of its dominant kind, the stronger the larger
 * that kind's share. Rows too thin to draw are folded into a band that shows their sum, hatched so
 * that a shortage of pixels never passes for homogeneity. */
#include "draw/overview/mg-overview-private.h"

#include <math.h>

#define THIN_ROW 3.0
/* A band must be tall enough for its hatching to be read. */
#define BAND_HEIGHT 6.0
#define PAIRED_AXIS_EMS 9
#define MAX_AXIS_SHARE 0.3
#define SHARES_WIDTH 120
#define SHARES_HEIGHT 5

/* How many of a band's leaves begin and end a part at one slice. */
typedef struct {
    uint32_t n_beginning;
    uint32_t n_ending;
    uint32_t n_parts; /* that begin here */
} Cut;

typedef struct {
    MgOverview *overview;
    const MgScene *scene;
    const MgModel *model;
    MgRows rows;
    const MgPart *next; /* parts are in the order of the walk */
    const MgPart *end;
    Cut *cuts;
    MgMix mix;
} Walk;

static void add_cell(Walk *walk, const MgRowGroup *group, uint32_t first_slice, uint32_t last_slice,
                     MgHatch hatch)
{
    const MgArea area = {group->first, group->end, first_slice, last_slice};
    MgRect rect = mg_overview_get_strip(walk->overview, walk->model, area);
    rect.y = group->top;
    rect.height = group->height;
    mg_mix_fill(&walk->mix, walk->model, area);
    /* Where nothing was recorded, the hidden rows are all alike, however they are cut. */
    if (walk->mix.total == 0 && hatch != MG_HATCH_NONE && walk->overview->cells.length > 0) {
        MgOverviewCell *before = &mg_vector_last(&walk->overview->cells);
        if (before->dominant.kind == MG_NONE && before->area.node == area.node &&
            before->area.last_slice + 1 == first_slice) {
            before->area.last_slice = last_slice;
            before->rect.width += rect.width;
            return;
        }
    }
    mg_overview_add_cell(walk->overview, walk->scene, rect, area, hatch, &walk->mix);
}

/* The band is cut wherever any of its hidden parts is. */
static void fold(Walk *walk, const MgRowGroup *group)
{
    const uint32_t n_slices = walk->model->n_slices;
    if (walk->next == walk->end || walk->next->node >= group->end)
        return;
    Cut *cuts = memset(walk->cuts, 0, n_slices * sizeof(Cut));
    for (; walk->next < walk->end && walk->next->node < group->end; walk->next++) {
        const uint32_t n_leaves = walk->model->nodes[walk->next->node].n_leaves;
        cuts[walk->next->first_slice].n_beginning += n_leaves;
        cuts[walk->next->first_slice].n_parts++;
        cuts[walk->next->last_slice].n_ending += n_leaves;
    }
    for (uint32_t first = 0; first < n_slices; first++) {
        if (cuts[first].n_beginning == 0)
            continue;
        uint32_t last = first;
        while (cuts[last].n_ending == 0)
            last++;
        const bool shares_cuts =
            cuts[first].n_beginning == group->n_leaves && cuts[last].n_ending == group->n_leaves;
        add_cell(walk, group, first, last,
                 !shares_cuts              ? MG_HATCH_CROSS
                 : cuts[first].n_parts > 1 ? MG_HATCH_SINGLE
                                           : MG_HATCH_NONE);
    }
}

static void visit(Walk *walk, const MgRowGroup *group)
{
    if (group->first != group->last || group->height < THIN_ROW) {
        fold(walk, group);
        return;
    }
    for (; walk->next < walk->end && walk->next->node == group->first; walk->next++)
        add_cell(walk, group, walk->next->first_slice, walk->next->last_slice, MG_HATCH_NONE);
    for (MgNodeId child = group->first + 1;
         child < group->end && walk->next < walk->end && walk->next->node < group->end;) {
        const MgRowGroup children = mg_rows_get_group(&walk->rows, child, THIN_ROW, BAND_HEIGHT);
        visit(walk, &children);
        child = children.end;
    }
}

static void draw_cell(Walk *walk, MgDrawList *list, const MgOverviewCell *cell)
{
    const MgScene *scene = walk->scene;
    const MgRect rect = cell->rect;
    const MgColour colour = mg_overview_get_colour(walk->overview, scene, cell);
    /* No line is drawn where only some of the hidden rows are cut. */
    const bool goes_on = cell->hatch == MG_HATCH_CROSS &&
                         cell < &mg_vector_last(&walk->overview->cells) &&
                         cell[1].hatch == MG_HATCH_CROSS && cell[1].area.node == cell->area.node &&
                         cell[1].area.first_slice == cell->area.last_slice + 1;
    mg_draw_part(list, scene->theme, rect, colour, cell->hatch, !goes_on);
    if (cell->hatch != MG_HATCH_NONE || !mg_overview_label_cell(list, scene, cell, rect, colour))
        return;
    const double line = mg_theme_get_line_height(scene->theme);
    const double width = MIN(SHARES_WIDTH, rect.width - line);
    if (scene->tint == NULL && rect.height >= 4 * line)
        mg_overview_draw_shares(list, scene, cell, &walk->mix,
                                (MgRect){rect.x + (rect.width - width) / 2,
                                         rect.y + rect.height / 2 + line + 3, width,
                                         SHARES_HEIGHT});
}

void mg_overview_lay_out_areas(MgOverview *overview, MgDrawList *list, const MgScene *scene)
{
    const MgModel *model = scene->quality->model;
    MgRect *plot = &overview->plot;
    g_autofree Cut *cuts = g_new(Cut, model->n_slices);
    Walk walk = {overview,
                 scene,
                 model,
                 {model, plot->y, plot->height},
                 scene->partition->parts,
                 scene->partition->parts + scene->partition->merit.n_parts,
                 cuts};
    /* Beside another run the axes are equally wide, or the two scales would differ. */
    const bool is_paired = scene->frame.to > scene->frame.from;
    const double room = MIN(plot->width * MAX_AXIS_SHARE,
                            is_paired ? PAIRED_AXIS_EMS * scene->theme->font_size : plot->width);
    const double axis_width =
        mg_rows_draw_axis(&walk.rows, list, scene->theme, plot->x, floor(room),
                          floor(is_paired ? room : MIN(scene->least_axis_width, room)),
                          &overview->headings) +
        2;
    plot->x += axis_width;
    plot->width = MAX(plot->width - axis_width, 1);
    mg_overview_enter_frame(overview, scene);

    const MgRowGroup everything = mg_rows_get_group(&walk.rows, 0, 0, 0);
    visit(&walk, &everything);
    mg_overview_choose_shading(overview, scene);
    for (size_t i = 0; i < overview->cells.length; i++)
        draw_cell(&walk, list, &overview->cells.items[i]);
    mg_mix_clear(&walk.mix);
}
