/* Children of one node that stay unlike their siblings.
 *
 * The child farthest from the median takes with it those that are nearer to it than to the median.
 * They are an outlier if they lie well outside the scatter of the rest, most of the time. The
 * search then goes on among the rest, so that three unlike clusters are all told apart. */
#include "findings/mg-findings-private.h"

#define LEAST_CROWD 3
#define LEAST_SHARE_IN_COMMON 0.02
#define MAX_ROUNDS 4
#define N_KINDS 32 /* the node's largest; the others share the last place */
#define N_STRETCHES 10
/* In the Hellinger distance, relative to the siblings' amount: about 4 points of a share. */
#define LEAST_DISTANCE 0.04
#define LEAST_TIMES_SCATTER 4
/* It must have this share of its mean difference, in this share of the time. */
#define LASTING_DIFFERENCE 0.25
#define LASTING_TIME 0.55

typedef enum {
    PEER,
    SUSPECT,
    GONE,
} Role;

typedef struct {
    MgNodeId node;
    Role role;
    double roots[N_KINDS]; /* of its amounts per leaf */
} Child;

typedef struct {
    const MgModel *model;
    MgNodeId node;
    uint32_t n_places; /* of the roots that are in use */
    MG_VECTOR(Child) children;
    double *rates[2]; /* by role, then kind */
} Family;

static double measure_distance(const Family *family, const double *a, const double *b)
{
    double sum = 0;
    for (uint32_t i = 0; i < family->n_places; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sqrt(sum);
}

static void list_children(Family *family)
{
    const MgModel *model = family->model;
    const MgNode *parent = &model->nodes[family->node];
    g_auto(MgIntMap) places = {0};
    for (uint32_t i = 0; i < parent->n_series; i++)
        mg_int_map_set(&places, model->series_kinds[parent->first_series + i], MIN(i, N_KINDS - 1));
    for (MgNodeId id = family->node + 1; id < parent->end; id = model->nodes[id].end) {
        const MgNode *node = &model->nodes[id];
        Child child = {id, PEER};
        for (size_t series = node->first_series; series < node->first_series + node->n_series;
             series++)
            child.roots[mg_int_map_get(&places, model->series_kinds[series])] +=
                mg_model_get_prefixes(model, series)[model->n_slices] / node->n_leaves;
        for (uint32_t i = 0; i < family->n_places; i++)
            child.roots[i] = sqrt(child.roots[i]);
        mg_vector_push(&family->children, child);
    }
}

/* Fills the role's rates, and returns its number of leaves. */
static double average(const Family *family, Role role, uint32_t first_slice, uint32_t end_slice)
{
    const MgModel *model = family->model;
    double *rates = memset(family->rates[role], 0, model->n_kinds * sizeof(double));
    double n_leaves = 0;
    for (size_t at = 0; at < family->children.length; at++) {
        const MgNode *node = &model->nodes[family->children.items[at].node];
        if (family->children.items[at].role != role)
            continue;
        n_leaves += node->n_leaves;
        for (size_t series = node->first_series; series < node->first_series + node->n_series;
             series++)
            rates[model->series_kinds[series]] += mg_model_get_prefixes(model, series)[end_slice] -
                                                  mg_model_get_prefixes(model, series)[first_slice];
    }
    for (uint32_t kind = 0; kind < model->n_kinds && n_leaves > 0; kind++)
        rates[kind] /= n_leaves * (end_slice - first_slice);
    return n_leaves;
}

/* Marks the suspects. False if no child is far enough from the rest. */
static bool pick_suspects(Family *family)
{
    Child *const children = family->children.items;
    const size_t count = family->children.length;
    g_autofree double *values = g_new(double, count);
    double centre[N_KINDS] = {0};
    size_t n_peers = 0;
    for (uint32_t i = 0; i < family->n_places; i++) {
        n_peers = 0;
        for (size_t at = 0; at < count; at++) {
            if (children[at].role == PEER)
                values[n_peers++] = children[at].roots[i];
        }
        centre[i] = mg_select_median(values, n_peers);
    }
    /* Of two, neither is the middle: the larger sets the standard. */
    const MgNode *nodes = family->model->nodes;
    const Child *largest = NULL;
    for (const Child *child = children; child < children + count && n_peers == 2; child++) {
        if (child->role == PEER &&
            (largest == NULL || nodes[child->node].n_leaves > nodes[largest->node].n_leaves))
            largest = child;
    }
    if (largest != NULL)
        memcpy(centre, largest->roots, sizeof centre);

    const Child *farthest = NULL;
    double distance = 0;
    for (const Child *child = children; child < children + count && n_peers > 1; child++) {
        if (child->role == PEER && measure_distance(family, child->roots, centre) > distance) {
            distance = measure_distance(family, child->roots, centre);
            farthest = child;
        }
    }
    if (farthest == NULL)
        return false;
    n_peers = 0;
    for (Child *child = children; child < children + count; child++) {
        if (child->role != PEER)
            continue;
        const double from_centre = measure_distance(family, child->roots, centre);
        if (measure_distance(family, child->roots, farthest->roots) < from_centre)
            child->role = SUSPECT;
        else
            values[n_peers++] = from_centre;
    }
    return n_peers > 0 &&
           distance > LEAST_DISTANCE * measure_distance(family, centre, (double[N_KINDS]){0}) &&
           (n_peers < 3 || distance > LEAST_TIMES_SCATTER * mg_select_median(values, n_peers));
}

static bool lasts(const Family *family, const double *difference)
{
    const MgModel *model = family->model;
    const uint32_t n_stretches = MIN(model->n_slices, N_STRETCHES);
    double square = 0;
    for (uint32_t kind = 0; kind < model->n_kinds; kind++)
        square += difference[kind] * difference[kind];
    uint32_t n_lasting = 0;
    for (uint32_t i = 0; i < n_stretches; i++) {
        for (Role role = PEER; role <= SUSPECT; role++)
            average(family, role, i * model->n_slices / n_stretches,
                    (i + 1) * model->n_slices / n_stretches);
        double along = 0;
        for (uint32_t kind = 0; kind < model->n_kinds; kind++)
            along += (family->rates[SUSPECT][kind] - family->rates[PEER][kind]) * difference[kind];
        n_lasting += along > LASTING_DIFFERENCE * square;
    }
    return n_lasting >= LASTING_TIME * n_stretches;
}

/* Like an episode's, it keeps the other axis in full: here, the slices. */
static double measure_loss(const Family *family)
{
    double loss = 0;
    for (uint32_t slice = 0; slice < family->model->n_slices; slice++) {
        const double n_peers = average(family, PEER, slice, slice + 1);
        const double n_suspects = average(family, SUSPECT, slice, slice + 1);
        for (uint32_t kind = 0; kind < family->model->n_kinds; kind++) {
            const double ours = family->rates[SUSPECT][kind] * n_suspects;
            const double theirs = family->rates[PEER][kind] * n_peers;
            loss += mg_get_concentration(ours, n_suspects) + mg_get_concentration(theirs, n_peers) -
                    mg_get_concentration(ours + theirs, n_suspects + n_peers);
        }
    }
    return loss;
}

static void judge_suspects(const Family *family, MgCandidates *found)
{
    const MgModel *model = family->model;
    const double loss = measure_loss(family);
    const double n_peers = average(family, PEER, 0, model->n_slices);
    const double n_suspects = average(family, SUSPECT, 0, model->n_slices);
    /* The odd ones are the fewer. */
    const Role odd = n_suspects > n_peers ? PEER : SUSPECT;
    g_autofree double *difference = g_new0(double, model->n_kinds + 1);
    for (uint32_t kind = 0; kind < model->n_kinds; kind++)
        difference[kind] = family->rates[SUSPECT][kind] - family->rates[PEER][kind];
    MgFinding finding = {
        MG_FINDING_OUTLIER,
        loss / model->total,
        .last_slice = model->n_slices - 1,
        .shift = mg_shift_choose(family->rates[odd], family->rates[odd == PEER ? SUSPECT : PEER],
                                 model->n_kinds),
        .others = {MG_NONE},
        .node = family->node,
        .unusual = {0, model->n_slices},
        .usual = {0, model->n_slices},
    };
    if (finding.score * mg_get_outlier_boost(model) < MG_LEAST_SCORE ||
        finding.shift.kind == MG_NONE || !lasts(family, difference))
        return;
    /* Among a few, one that does what the others never do merely has another job. */
    if (MAX(n_peers, n_suspects) < LEAST_CROWD &&
        MIN(finding.shift.rate, finding.shift.usual) <
            LEAST_SHARE_IN_COMMON * MAX(finding.shift.rate, finding.shift.usual))
        return;
    for (size_t at = 0; at < family->children.length; at++) {
        const Child *child = &family->children.items[at];
        const MgNode *node = &model->nodes[child->node];
        if (child->role != GONE)
            mg_leaf_runs_add(child->role == odd ? &finding.leaves : &finding.peers,
                             node->first_leaf, node->first_leaf + node->n_leaves);
    }
    mg_vector_push(found, finding);
}

void mg_find_outliers(const MgModel *model, MgNodeId node, MgCandidates *found)
{
    g_autofree double *rates = g_new(double, 2 * (size_t)model->n_kinds + 1);
    Family family = {model, node, MIN(model->nodes[node].n_series, N_KINDS),
                     .rates = {rates, rates + model->n_kinds}};
    list_children(&family);
    for (int round = 0; round < MAX_ROUNDS && family.children.length > 1 && pick_suspects(&family);
         round++) {
        judge_suspects(&family, found);
        for (size_t at = 0; at < family.children.length; at++) {
            if (family.children.items[at].role == SUSPECT)
                family.children.items[at].role = GONE;
        }
    }
    g_free(family.children.items);
}
