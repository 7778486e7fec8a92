#include "requests/mg-part-maker.h"

/* Parts of further names share one, so that names with particulars cannot use up memory. */
#define MAX_LABELS 2000

uint32_t mg_part_maker_add(MgPartMaker *maker, MgStringId program, MgStringId name,
                           MgRequestPart part)
{
    MgRequests *requests = maker->requests;
    uint32_t label = mg_int_map_get(&maker->labels, mg_pair_key(program, name));
    if (label == MG_NONE && maker->labels.length >= MAX_LABELS) {
        name = mg_strings_intern(&requests->calls->names, mg_span("other"));
        label = mg_int_map_get(&maker->labels, mg_pair_key(program, name));
    }
    if (label == MG_NONE)
        mg_int_map_set(&maker->labels, mg_pair_key(program, name),
                       label = (uint32_t)maker->labels.length);
    const uint32_t above =
        part.parent != MG_NONE ? requests->parts.items[part.parent].kind : MG_NONE;
    part.kind = mg_int_map_get(&maker->kinds, mg_pair_key(above, label));
    if (part.kind == MG_NONE) {
        part.kind = (uint32_t)requests->part_kinds.length;
        const uint32_t depth = above != MG_NONE ? requests->part_kinds.items[above].depth + 1 : 0;
        mg_int_map_set(&maker->kinds, mg_pair_key(above, label), part.kind);
        mg_vector_push(&requests->part_kinds, (MgPartKind){above, program, name, depth});
    }
    part.after = (uint32_t)requests->parts.length + 1;
    mg_vector_push(&requests->parts, part);
    return part.after - 1;
}

void mg_part_maker_end_request(MgPartMaker *maker, uint32_t root)
{
    MgRequestPart *parts = maker->requests->parts.items;
    MgRequest *request = &mg_vector_last(&maker->requests->list);
    request->first_part = root;
    request->end_part = (uint32_t)maker->requests->parts.length;
    request->start = parts[root].start;
    request->end = parts[root].end;
    request->latency = request->end - request->start;
    for (uint32_t at = request->end_part - 1; at > root; at--)
        parts[parts[at].parent].after = MAX(parts[parts[at].parent].after, parts[at].after);
}

static int compare_starts(const void *first, const void *second, void *unused)
{
    const MgRequest *a = first;
    const MgRequest *b = second;
    return (a->start > b->start) - (a->start < b->start);
}

void mg_part_maker_finish(MgPartMaker *maker, MgTime slack)
{
    MgRequests *requests = maker->requests;
    mg_int_map_clear(&maker->labels);
    mg_int_map_clear(&maker->kinds);
    mg_vector_reserve(&requests->list, 1);
    g_qsort_with_data(requests->list.items, (int)requests->list.length, sizeof(MgRequest),
                      compare_starts, NULL);
    mg_requests_find_part_paths(requests, slack);
}

void mg_requests_tie_parts(MgRequests *requests)
{
    MgSlice *slices = requests->slices.items;
    g_autofree MgSliceId *latest = g_new0(MgSliceId, requests->calls->callers.length + 1);
    for (MgRequestId id = 0; id < requests->list.length; id++) {
        MgRequest *request = &requests->list.items[id];
        request->last_slice = request->end_slice - 1;
        for (MgSliceId at = request->first_slice; at < request->end_slice; at++) {
            MgSliceId *after = &latest[slices[at].caller];
            slices[at].request = id;
            slices[at].earlier = *after > request->first_slice ? *after - 1 : MG_NONE;
            *after = at + 1;
        }
        for (size_t i = request->first_stretch; i < request->end_stretch; i++) {
            const MgStretch *stretch = &requests->stretches.items[i];
            request->spent[stretch->spending] += stretch->end - stretch->start;
            requests->parts.items[stretch->part].on_path += stretch->end - stretch->start;
        }
    }
}
