#include "aggregate/mg-hit-map.h"

static void mark_lane(bool *band, const MgModel *model, const MgSearch *search, MgRecordType type,
                      const MgLane *lane)
{
    const MgRecords *records = &model->trace->records[type];
    const MgScope range = {model->bounds[0], model->bounds[model->n_slices]};
    const MgRow end = mg_lane_find_row(records, lane, range.to + 1);
    for (MgRow row = mg_search_find(search, type, lane->first_row, end); row < end;) {
        MgRow next = row + 1;
        if (mg_scope_touches(&range, model->trace, records->start[row], records->end[row])) {
            const uint32_t slice = mg_model_find_slice(model, records->start[row]);
            band[slice] = true;
            next = MAX(next, mg_lane_find_row(records, lane, model->bounds[slice + 1]));
        }
        row = mg_search_find(search, type, next, end);
    }
}

MgHitMap *mg_hit_map_new(const MgModel *model, const MgSearch *search)
{
    MgHitMap *map = g_malloc0(sizeof *map + (size_t)MG_HIT_BANDS * model->n_slices * sizeof(bool));
    map->n_slices = model->n_slices;
    for (int type = 0; type < MG_N_LANE_RECORDS; type++) {
        const MgRecords *records = &model->trace->records[type];
        for (const MgLane *lane = records->lanes; lane < records->lanes + records->n_lanes;
             lane++) {
            if (model->leaf_of_resource[lane->resource] == MG_NONE)
                continue;
            const uint32_t leaf = model->nodes[model->leaf_of_resource[lane->resource]].first_leaf;
            const double middle =
                (mg_model_get_edge(model, leaf) + mg_model_get_edge(model, leaf + 1)) / 2;
            const size_t band = (size_t)MIN(middle * MG_HIT_BANDS, MG_HIT_BANDS - 1);
            mark_lane(map->cells + band * model->n_slices, model, search, type, lane);
        }
    }
    return map;
}
