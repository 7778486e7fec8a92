/* What every reader feeds. Records may come in any order, with times on the file's own clock; the
 * builder sorts each lane, nests its states, counts what it had to repair and yields a trace.
 * One thread feeds a builder. */
#pragma once

#include "base/mg-progress.h"
#include "trace/mg-state-finder.h"

#define MG_MAX_RESOURCES 10000000
#define MG_MAX_RESOURCE_DEPTH 256
#define MG_MAX_STATE_DEPTH 60000

typedef struct MgBuilder MgBuilder;
typedef uint32_t MgLaneId;

typedef struct {
    MgTime start;
    MgTime end;
    MgResourceId source;
    MgResourceId target;
    MgKindId kind;
    MgStringId track;
    MgFieldsId fields;
    MgStateHint hints[MG_N_LINK_ENDS]; /* optional */
} MgLink;

/* One resource's call of a collective operation. The n-th calls of one operation on one
 * communicator, by each of its members, make one collective. */
typedef struct {
    uint64_t communicator; /* any number that tells it from all others, in every input */
    MgKindId operation;
    MgResourceId member;   /* the process, if its threads take turns to call; else `resource` */
    MgResourceId resource; /* the one that called */
    bool is_root;
    MgTime end;
    MgStateHint hint;
} MgCollectiveRecord;

/* `name` is the file's, for people. */
MgBuilder *mg_builder_new(const char *name);
void mg_builder_free(MgBuilder *builder);
/* False once a limit has been passed. Readers ask now and then, so as to give up early. */
bool mg_builder_check(const MgBuilder *builder, GError **error);
/* Call it once, and then only free the builder.  */
MgTrace *mg_builder_finish(MgBuilder *builder, const char *format, MgProgress *progress,
                           GError **error);

void mg_builder_repair(MgBuilder *builder, const MgRepairSort *sort, uint64_t count, MgPlace place);
/* Empties `repairs`, which another thread has counted. */
void mg_builder_take_repairs(MgBuilder *builder, MgRepairs *repairs);
void mg_builder_count_records(MgBuilder *builder, uint64_t count);
/* Call it on looking for a traced program's binary. */
void mg_builder_note_binaries(MgBuilder *builder);
/* For the input that follows: what to add to its times, and whether its format lets records come in
 * any order, so that sorting them is no repair. */
void mg_builder_begin_input(MgBuilder *builder, MgTime offset, bool allows_disorder);
/* For an input that shares no lane with others, once it is read. What it leaves open ends with its
 * own last record, and `base` is added to all its times, unless that takes them out of range: then
 * the result is false. */
bool mg_builder_end_input(MgBuilder *builder, MgTime base);
/* The trace will go to the cache, so large columns are best written there in the first place. */
void mg_builder_expect_cache(MgBuilder *builder);
void mg_builder_suspect_milliseconds(MgBuilder *builder);
void mg_builder_set_weight_unit(MgBuilder *builder, MgWeightUnit unit);
void mg_builder_take_sample_types(MgBuilder *builder, GStrv types, uint32_t chosen);
/* For a record that stands for `count` more samples than one. */
void mg_builder_count_samples(MgBuilder *builder, uint64_t count);
/* Makes the trace span `time`, for what has a time but leaves no record. */
void mg_builder_cover(MgBuilder *builder, MgTime time);

/* So far. With no time yet, `first` is after `last`. */
void mg_builder_get_span(const MgBuilder *builder, MgTime *first, MgTime *last);
/* The same for the current input, on its own clock. */
void mg_builder_get_input_span(const MgBuilder *builder, MgTime *first, MgTime *last);

/* Names may be in any encoding: they are kept as UTF-8. */
MgStringId mg_builder_intern(MgBuilder *builder, MgSpan text);
MgKindId mg_builder_intern_kind(MgBuilder *builder, MgSpan name);
/* These two are valid until the next name is interned. */
const char *mg_builder_get_string(const MgBuilder *builder, MgStringId id);
const char *mg_builder_get_kind_name(const MgBuilder *builder, MgKindId kind);
MgStackId mg_builder_intern_stack(MgBuilder *builder, MgStackId caller, MgKindId function);
void mg_builder_set_track_role(MgBuilder *builder, MgStringId track, MgTrackRole role);
/* The first colour given to a kind holds. */
void mg_builder_set_colour(MgBuilder *builder, MgKindId kind, MgColour colour);

MgResourceId mg_builder_add_resource(MgBuilder *builder, MgResourceId parent, MgSpan name,
                                     MgSpan type);
/* The resource that this function made before for the same parent and name, or a new one. */
MgResourceId mg_builder_ensure_resource(MgBuilder *builder, MgResourceId parent, MgSpan name,
                                        MgSpan type);
void mg_builder_rename_resource(MgBuilder *builder, MgResourceId resource, MgSpan name,
                                MgSpan type);
MgResourceId mg_builder_get_parent(const MgBuilder *builder, MgResourceId resource);
/* False, and nothing changes, if `parent` lies below `resource`. */
bool mg_builder_move_resource(MgBuilder *builder, MgResourceId resource, MgResourceId parent);
/* Orders its children by name, where the order in which the trace names them means nothing. */
void mg_builder_sort_children(MgBuilder *builder, MgResourceId resource);
/* What is still open on the resource, or below it, ends at `time`. */
void mg_builder_end_resource(MgBuilder *builder, MgResourceId resource, MgTime time);

/* Add a record's fields one by one, then take their id. */
void mg_builder_add_field(MgBuilder *builder, MgStringId name, MgFieldType type,
                          MgFieldValue value);
void mg_builder_add_text(MgBuilder *builder, MgStringId name, MgSpan text);
void mg_builder_add_integer(MgBuilder *builder, MgStringId name, int64_t value);
/* As the number that `text` spells, in decimal or after 0x, or else as text. */
void mg_builder_add_spelled(MgBuilder *builder, MgStringId name, MgSpan text);
MgFieldsId mg_builder_take_fields(MgBuilder *builder);
/* The fields of both; `second` holds where they share a name. None may be waiting to be taken. */
MgFieldsId mg_builder_merge_fields(MgBuilder *builder, MgFieldsId first, MgFieldsId second);
/* Makes the first of `fields` a stack, for formats that define their frames last. */
void mg_builder_set_stack(MgBuilder *builder, MgFieldsId fields, MgStackId stack);
/* These leave `value` alone, and return false, if there is no such field of that type. */
bool mg_builder_find_integer(const MgBuilder *builder, MgFieldsId fields, MgStringId name,
                             int64_t *value);
bool mg_builder_find_text(const MgBuilder *builder, MgFieldsId fields, MgStringId name,
                          MgStringId *value);
/* MG_NONE if there is no such field. */
MgStackId mg_builder_find_stack(const MgBuilder *builder, MgFieldsId fields, MgStringId name);
MgFrame mg_builder_get_frame(const MgBuilder *builder, MgStackId stack);

MgLaneId mg_builder_get_lane(MgBuilder *builder, MgRecordType type, MgResourceId resource,
                             MgStringId track);
void mg_builder_push_state(MgBuilder *builder, MgLaneId lane, MgTime time, MgKindId kind,
                           MgFieldsId fields);
void mg_builder_pop_state(MgBuilder *builder, MgLaneId lane, MgTime time);
/* Ends the latest open state of `kind`, or of any for MG_NONE, and no other. `fields` are merged
 * with its own. */
void mg_builder_end_state(MgBuilder *builder, MgLaneId lane, MgTime time, MgKindId kind,
                          MgFieldsId fields);
/* Ends the latest open state of `kind`, and all those inside it. */
void mg_builder_unwind_state(MgBuilder *builder, MgLaneId lane, MgTime time, MgKindId kind);
/* A state whose end is known. It may overlap others without nesting. */
void mg_builder_add_state(MgBuilder *builder, MgLaneId lane, MgTime start, MgTime end,
                          MgKindId kind, MgFieldsId fields);
/* Ends every open state of the lane. */
void mg_builder_reset_states(MgBuilder *builder, MgLaneId lane, MgTime time);
/* Ends every open state, and begins one that lasts until further notice. A state that is set twice
 * at one instant, first without fields and then with them, is one state: StarPU writes its tasks
 * so. */
void mg_builder_set_state(MgBuilder *builder, MgLaneId lane, MgTime time, MgKindId kind,
                          MgFieldsId fields);
void mg_builder_add_event(MgBuilder *builder, MgLaneId lane, MgTime time, MgKindId kind,
                          MgFieldsId fields);
/* Takes the fields added so far too. `stack` may be MG_NONE. */
void mg_builder_add_sample(MgBuilder *builder, MgResourceId resource, MgTime time, MgKindId kind,
                           MgStackId stack, double weight);
/* Counts the loss as a repair too. A gap does not widen the trace. */
void mg_builder_add_gap(MgBuilder *builder, MgGap gap);
/* A variable's lane holds one variable, named by the lane's track. It starts from 0. */
void mg_builder_set_variable(MgBuilder *builder, MgLaneId lane, MgTime time, double value);
void mg_builder_add_to_variable(MgBuilder *builder, MgLaneId lane, MgTime time, double change);

/* The lane was not observed after `time`, so what is open ends there. The last call holds. */
void mg_builder_stop_lane(MgBuilder *builder, MgLaneId lane, MgTime time);

/* The states that have begun on `lane` so far. It tells apart the states of one instant, when the
 * builder looks for the state at a link's end or of a collective call (mg-state-finder.h). */
uint32_t mg_builder_count_states(const MgBuilder *builder, MgLaneId lane);
void mg_builder_add_link(MgBuilder *builder, const MgLink *link);
/* Adds no state: the call's own is the one that ends at, or holds, the record's end. */
void mg_builder_add_collective_call(MgBuilder *builder, const MgCollectiveRecord *record);

/* Takes the table's memory. */
void mg_builder_take_table(MgBuilder *builder, MgModelTable table);

/* For readers that pair beginnings and ends themselves. */
extern const MgRepairSort mg_repair_stray_end;
extern const MgRepairSort mg_repair_unfinished;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgBuilder, mg_builder_free)
