/* Samples and stack frames. A file may define a frame after its use, so both are collected first. A
 * zeroed struct, with its first member set, is ready. */
#pragma once

#include "import/trace-event/mg-json-threads.h"
#include "import/trace-event/mg-json-zeros.h"

typedef struct {
    MgKindId function; /* MG_NONE until the frame is defined */
    uint32_t parent;   /* or MG_NONE */
    MgStackId stack;
    bool is_resolved;
    bool is_root; /* stands for no function, and is left out of the stacks above it */
} MgJsonFrame;

typedef struct {
    MgTime time;
    double weight;
    uint32_t process; /* or MG_NONE */
    MgStringId tid;
    uint32_t frame; /* or MG_NONE */
    MgKindId name;  /* for a sample without a frame */
} MgJsonSample;

/* A record whose first field is to become the stack of `frame`. */
typedef struct {
    MgFieldsId fields;
    uint32_t frame;
} MgJsonStackUse;

typedef struct {
    MgJsonThreads *threads;
    MgStrings frame_ids;
    MG_VECTOR(MgJsonFrame) frames; /* by id */
    MG_VECTOR(MgJsonSample) samples;
    MG_VECTOR(MgJsonStackUse) uses;
    MG_VECTOR(uint32_t) path; /* scratch */
} MgJsonSamples;

void mg_json_samples_clear(MgJsonSamples *samples);
/* An index in `frames`, which may move. MG_NONE for an absent id. */
uint32_t mg_json_samples_find_frame(MgJsonSamples *samples, MgJson id);
/* The same for the innermost frame of a record, which gives its id or lists the whole stack. */
uint32_t mg_json_samples_find_stack(MgJsonSamples *samples, const MgJsonRecord *record,
                                    GString *buffer);
/* Once all frames are defined. MG_NONE if that one is not. */
MgStackId mg_json_samples_resolve(MgJsonSamples *samples, uint32_t id);
void mg_json_samples_finish(MgJsonSamples *samples, const MgJsonZeros *zeros);

extern const MgRepairSort mg_repair_missing_frame;
