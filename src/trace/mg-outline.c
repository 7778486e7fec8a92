#include "trace/mg-outline.h"

#include "base/mg-i18n.h"
#include "trace/mg-builder.h"

/* Resources in preorder: the place of the parent, the name and the type. */
#define RESOURCES "a(uss)"
/* The type of record, the place of the resource, the track, its role and the number of rows. */
#define LANES "a(uusut)"
/* Those, the kinds, the repairs, and whether the root's children are sorted by name. */
#define SHARE "(" RESOURCES LANES "as@" MG_REPAIRS_TYPE "b)"

typedef struct {
    const MgTrace *trace;
    uint32_t *places; /* by resource; MG_NONE for one that is not sent */
    uint32_t count;
    GVariantBuilder resources;
} Packing;

static void pack_children(Packing *packing, MgResourceId parent)
{
    const MgTrace *trace = packing->trace;
    for (MgResourceId child = trace->resources[parent].first_child; child != MG_NONE;
         child = trace->resources[child].next_sibling) {
        if (packing->places[child] == MG_NONE)
            continue;
        packing->places[child] = ++packing->count;
        g_variant_builder_add(&packing->resources, "(uss)", packing->places[parent],
                              mg_trace_get_resource_name(trace, child),
                              mg_strings_get(&trace->strings, trace->resources[child].type));
        pack_children(packing, child);
    }
}

/* What every process knows, the leader sends whole, which fixes its order. The others send only
 * the resources that lead to their records. */
static GVariant *pack(const MgTrace *trace, bool is_leader)
{
    g_autofree uint32_t *places = g_new(uint32_t, trace->n_resources);
    memset(places, is_leader ? 0 : 0xFF, trace->n_resources * sizeof *places);
    places[MG_ROOT] = 0;
    for (const MgRecords *records = trace->records; records < trace->records + MG_N_LANE_RECORDS;
         records++) {
        for (uint32_t i = 0; i < records->n_lanes; i++) {
            for (MgResourceId at = records->lanes[i].resource; places[at] != 0;
                 at = trace->resources[at].parent)
                places[at] = 0;
        }
    }
    Packing packing = {trace, places, 0, G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(RESOURCES))};
    pack_children(&packing, MG_ROOT);

    GVariantBuilder lanes = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(LANES));
    for (MgRecordType type = 0; type < MG_N_LANE_RECORDS; type++) {
        for (uint32_t i = 0; i < trace->records[type].n_lanes; i++) {
            const MgLane *lane = &trace->records[type].lanes[i];
            g_variant_builder_add(&lanes, "(uusut)", type, places[lane->resource],
                                  mg_strings_get(&trace->strings, lane->track), lane->role,
                                  lane->end_row - lane->first_row);
        }
    }
    GVariantBuilder kinds = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_STRING_ARRAY);
    for (MgKindId kind = 0; kind < mg_strings_count(&trace->kinds); kind++)
        g_variant_builder_add(&kinds, "s", mg_strings_get(&trace->kinds, kind));
    return g_variant_new(SHARE, &packing.resources, &lanes, &kinds,
                         mg_repairs_pack(&trace->repairs), trace->has_sorted_root);
}

typedef struct {
    MgBuilder *builder;
    const MgRepairs *own_repairs;
    MG_VECTOR(MgLane) lanes[MG_N_LANE_RECORDS];
    MgIntMap rank_by_resource;
} Merging;

/* One that the leader has at the same place is about what every process reads. */
static bool is_echo(const MgRepair *repair, const MgRepairs *own)
{
    for (size_t i = 0; repair->first_place != NULL && i < own->length; i++) {
        if (strcmp(repair->sort->id, own->items[i].sort->id) == 0 &&
            g_strcmp0(repair->first_place, own->items[i].first_place) == 0)
            return true;
    }
    return false;
}

static void merge_repairs(const Merging *merging, GVariant *packed, uint32_t rank)
{
    MgRepairs repairs = mg_repairs_unpack(packed);
    for (size_t i = 0; i < repairs.length; i++) {
        const MgRepair *repair = &repairs.items[i];
        if (rank == 0 || !is_echo(repair, merging->own_repairs))
            mg_builder_repair(merging->builder, repair->sort, repair->count,
                              (MgPlace){repair->first_place});
    }
    mg_repairs_clear(&repairs);
}

/* False if a resource has records in an earlier share too. */
static bool merge_lanes(Merging *merging, GVariantIter *lanes, const MgResourceId *resources,
                        uint32_t rank)
{
    uint32_t type = 0;
    uint32_t place = 0;
    const char *track = NULL;
    uint32_t role = 0;
    guint64 n_rows = 0;
    while (g_variant_iter_next(lanes, "(uu&sut)", &type, &place, &track, &role, &n_rows)) {
        if (mg_int_map_get(&merging->rank_by_resource, resources[place]) < rank)
            return false;
        mg_int_map_set(&merging->rank_by_resource, resources[place], rank);
        const MgRow first =
            merging->lanes[type].length > 0 ? mg_vector_last(&merging->lanes[type]).end_row : 0;
        mg_vector_push(&merging->lanes[type],
                       (MgLane){resources[place],
                                mg_builder_intern(merging->builder, mg_span(track)), role, first,
                                first + n_rows});
    }
    return true;
}

static bool merge_share(Merging *merging, GVariant *share, uint32_t rank)
{
    g_autoptr(GVariantIter) resources = NULL;
    g_autoptr(GVariantIter) lanes = NULL;
    g_autoptr(GVariantIter) kinds = NULL;
    g_autoptr(GVariant) repairs = NULL;
    gboolean is_sorted = FALSE;
    g_variant_get(share, SHARE, &resources, &lanes, &kinds, &repairs, &is_sorted);
    g_autofree MgResourceId *ids = g_new0(MgResourceId, g_variant_iter_n_children(resources) + 1);
    uint32_t parent = 0;
    const char *name = NULL;
    const char *type = NULL;
    for (uint32_t place = 1; g_variant_iter_next(resources, "(u&s&s)", &parent, &name, &type);
         place++)
        ids[place] =
            mg_builder_ensure_resource(merging->builder, ids[parent], mg_span(name), mg_span(type));
    if (is_sorted)
        mg_builder_sort_children(merging->builder, MG_ROOT);
    while (g_variant_iter_next(kinds, "&s", &name))
        mg_builder_intern_kind(merging->builder, mg_span(name));
    merge_repairs(merging, repairs, rank);
    return merge_lanes(merging, lanes, ids, rank);
}

static bool merge(MgOutline *outline, const GPtrArray *shares, GError **error)
{
    const MgTrace *own = outline->share;
    g_autoptr(MgBuilder) builder = mg_builder_new(own->name);
    Merging merging = {builder, &own->repairs};
    bool is_sound = true;
    for (MgRecordType type = 0; type < MG_N_LANE_RECORDS; type++)
        outline->first_lanes[type] = g_new0(uint32_t, shares->len);
    for (uint32_t rank = 0; rank < shares->len && is_sound; rank++) {
        for (MgRecordType type = 0; type < MG_N_LANE_RECORDS; type++)
            outline->first_lanes[type][rank] = (uint32_t)merging.lanes[type].length;
        is_sound = merge_share(&merging, shares->pdata[rank], rank);
    }
    mg_builder_cover(builder, own->origin);
    mg_builder_cover(builder, own->origin + own->duration);
    if (is_sound)
        outline->whole = mg_builder_finish(builder, own->format, NULL, error);
    for (MgRecordType type = 0; type < MG_N_LANE_RECORDS && outline->whole != NULL; type++) {
        MgRecords *records = &outline->whole->records[type];
        records->n_lanes = (uint32_t)merging.lanes[type].length;
        records->n_rows = records->n_lanes > 0 ? mg_vector_last(&merging.lanes[type]).end_row : 0;
        g_free(records->lanes);
        records->lanes = g_steal_pointer(&merging.lanes[type].items);
    }
    for (MgRecordType type = 0; type < MG_N_LANE_RECORDS; type++)
        g_free(merging.lanes[type].items);
    mg_int_map_clear(&merging.rank_by_resource);
    if (!is_sound)
        return mg_fail(error, MG_ERROR_INPUT,
                       _("%s cannot be shared out, since two of its inputs hold records of one "
                         "resource. Run it on one rank."),
                       own->name);
    return outline->whole != NULL;
}

bool mg_outline_gather(MgOutline *outline, const MgTeam *team, GError **error)
{
    g_autoptr(GPtrArray) shares = team->gather(team, pack(outline->share, team->rank == 0), error);
    if (shares == NULL || team->rank > 0)
        return shares != NULL;
    if (!mg_trace_is_table(outline->share))
        return merge(outline, shares, error);
    outline->whole = mg_trace_ref(outline->share);
    return true;
}

void mg_outline_clear(MgOutline *outline)
{
    g_clear_pointer(&outline->share, mg_trace_unref);
    g_clear_pointer(&outline->whole, mg_trace_unref);
    for (MgRecordType type = 0; type < MG_N_LANE_RECORDS; type++)
        g_clear_pointer(&outline->first_lanes[type], g_free);
}
