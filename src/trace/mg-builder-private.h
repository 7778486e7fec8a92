/* The builder's insides, shared by the files that collect records and that settle them. */
#pragma once

#include "trace/mg-builder.h"
#include "trace/mg-packed-steps.h"

#define MG_NEVER INT64_MAX

/* A variable's steps need a flag beside their 64 bits of value. */
typedef struct {
    MgLaneStep step;
    bool is_relative;
} MgVariableStep;

typedef struct {
    MgLaneStep step;
    MgTime end;
} MgWholeState;

/* Runs of lanes share an arena, which is freed once they are settled: the rows of later lanes then
 * reuse its pages. The number of lanes is not known ahead, so each doubling gets 8 more arenas. */
#define MG_N_ARENAS ((size_t)8 * 30)

static inline uint32_t mg_choose_arena(MgLaneId lane)
{
    const uint32_t shift = g_bit_storage(lane | 8) - 4;
    return 8 * shift + (lane >> shift);
}

typedef struct {
    MgStepList steps; /* a variable's are not packed, but MgVariableSteps in its chunks */
    MgChunkList whole_states;
    MgTime base; /* still to be added to its times, and to the next */
    MgTime stop; /* or MG_NEVER */
    bool allows_disorder;
    uint32_t arena;
    MgRow n_rows; /* the most that its steps can yield */
    MgRecordType type;
    MgResourceId resource;
    MgStringId track;
} MgOpenLane;

/* What the builder held when the current input began. */
typedef struct {
    MgTime first_time;
    MgTime last_time;
    size_t n_lanes;
    size_t n_links;
    size_t n_gaps;
} MgEarlierInputs;

struct MgBuilder {
    MgTrace *trace; /* holds what needs no settling: strings, kinds, repairs */
    GError *failure;
    MgTime offset;
    bool allows_disorder;
    bool is_for_cache;
    MgTime first_time; /* of the current input; of all of them once they are settled */
    MgTime last_time;
    MgEarlierInputs earlier;

    MgStrings foreign_names;    /* the names that were not UTF-8 */
    GPtrArray *converted_names; /* the same names as UTF-8 */
    MG_VECTOR(MgColour) colours;
    MG_VECTOR(MgResource) resources;
    MG_VECTOR(MgTime) resource_ends; /* or MG_NEVER */
    MgIntMap resource_by_name;
    MgIntMap sorted_parents;

    MgArena arenas[MG_N_ARENAS];
    MG_VECTOR(MgOpenLane) lanes;
    MgIntMap lane_by_track[MG_N_LANE_RECORDS];
    bool has_fields[MG_N_LANE_RECORDS];
    MgIntMap track_roles;
    MG_VECTOR(MgLink) links;
    MG_VECTOR(MgCollectiveRecord) collective_records;
    MG_VECTOR(MgGap) gaps;
    MG_VECTOR(MgFrame) frames;
    MgIntMap stack_by_frame;

    MG_VECTOR(MgFieldKey) field_keys;
    MG_VECTOR(MgFieldValue) field_values;
    MgFieldsId open_fields;
    MgIntMap merge_by_name; /* the last merge whose second fields had that name */
    uint32_t n_merges;
};

/* Makes the builder fail, because the trace has more than `limit` of `what` (translated). */
void mg_builder_exceed(MgBuilder *builder, const char *what, uint64_t limit);

/* Links the resources into a tree with distinct sibling names, and hands them to the trace. */
void mg_builder_settle_resources(MgBuilder *builder);
/* Turns each lane's steps into the trace's rows. */
void mg_builder_settle_lanes(MgBuilder *builder, MgProgress *progress);

/* Moves the links into the trace's columns. Their states wait for mg_builder_attach_links(). */
void mg_builder_settle_links(MgBuilder *builder);
/* These two need settled lanes. */
void mg_builder_attach_links(MgBuilder *builder);
void mg_builder_settle_collectives(MgBuilder *builder);

/* Sorts a lane's states by start, outer ones first, and works their depths out afresh. */
void mg_nest_states(MgRecords *states, const MgLane *lane);
