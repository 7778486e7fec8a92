/* A loaded trace: immutable, reference-counted, and safe to read from any thread.
 *
 * Records are rows in columns. A lane is a run of rows that belong to one resource and one track,
 * sorted by start. All times count from the trace's origin. */
#pragma once

#include "base/mg-strings.h"
#include "base/mg-time.h"
#include "trace/mg-repairs.h"

typedef uint32_t MgResourceId;
typedef uint32_t MgKindId;
typedef uint32_t MgStackId;
typedef uint64_t MgRow;
/* The first row of a record's fields. */
typedef uint64_t MgFieldsId;
/* 0xRRGGBB, or MG_NONE. */
typedef uint32_t MgColour;

/* Every MgKindId fits in this many bits. */
#define MG_KIND_BITS 24
#define MG_ROOT ((MgResourceId)0)
#define MG_NO_STATE UINT64_MAX
#define MG_NO_FIELDS ((MgFieldsId)0)

typedef struct {
    MgStringId name;     /* unique among its siblings */
    MgStringId type;     /* "host", "thread": the trace's own word, perhaps empty */
    MgResourceId parent; /* these three are MG_NONE where there is none */
    MgResourceId first_child;
    MgResourceId next_sibling;
} MgResource;

typedef enum {
    MG_RECORD_STATE,
    MG_RECORD_EVENT,
    MG_RECORD_VARIABLE,
    MG_N_LANE_RECORDS,
} MgRecordType;

/* How readily a model takes a track, when the user names none. */
typedef enum {
    MG_TRACK_USUAL,
    MG_TRACK_FALLBACK, /* on resources that have no usual one */
    MG_TRACK_ASIDE,    /* only if the trace has nothing else: it shows the same time again */
} MgTrackRole;

typedef struct {
    MgResourceId resource;
    MgStringId track;
    MgTrackRole role;
    MgRow first_row;
    MgRow end_row;
} MgLane;

/* The columns of one type of record. Those that the type does not use are NULL. */
typedef struct {
    uint32_t n_lanes;
    MgLane *lanes;
    MgRow n_rows;
    MgTime *start;
    MgTime *end; /* the same column as `start` for events */
    MgKindId *kind;
    uint16_t *depth;    /* states; an outer state precedes those inside it */
    double *value;      /* variables */
    MgFieldsId *fields; /* NULL when no row has any */
    size_t n_ledger_words;
    uint64_t *ledgers; /* states and events; see mg-ledger.h */
} MgRecords;

typedef enum {
    MG_LINK_SOURCE,
    MG_LINK_TARGET,
    MG_N_LINK_ENDS,
} MgLinkEnd;

typedef struct {
    MgRow n_rows;
    MgTime *start;
    MgTime *end;
    MgResourceId *source;
    MgResourceId *target;
    MgKindId *kind;
    MgStringId *track;
    MgFieldsId *fields;
    /* By end: the row of the state that sent or received the link, or MG_NO_STATE. */
    MgRow *state[MG_N_LINK_ENDS];
} MgLinks;

/* One resource's part in a collective. */
typedef struct {
    MgRow state; /* the row of the call, or MG_NO_STATE */
    MgResourceId resource;
    uint32_t collective;
    uint32_t next; /* the next call of the same collective, or MG_NONE */
    bool is_root;
} MgCollectiveCall;

/* An operation that several resources perform together, such as one MPI_Allreduce. */
typedef struct {
    MgKindId operation;
    uint32_t n_calls;
    uint32_t first_call;
    uint32_t root_call; /* MG_NONE if it has no root, or the trace lacks that call */
} MgCollective;

typedef struct {
    uint32_t count;
    MgCollective *items;
    uint32_t n_calls;
    MgCollectiveCall *calls; /* sorted by state */
} MgCollectives;

typedef enum {
    MG_FIELD_TEXT,
    MG_FIELD_INTEGER,
    MG_FIELD_UNSIGNED, /* too large for the above */
    MG_FIELD_ADDRESS,
    MG_FIELD_REAL,
    MG_FIELD_STACK,
} MgFieldType;

#define MG_STRING_BITS 28

typedef struct {
    uint32_t name : MG_STRING_BITS;
    uint32_t type : 3;
    uint32_t is_last : 1; /* of its record */
} MgFieldKey;

typedef union {
    MgStringId text;
    int64_t integer;
    uint64_t bits; /* unsigned, or an address */
    double real;
    MgStackId stack;
} MgFieldValue;

/* A call stack is its innermost frame. Equal stacks have equal ids. */
typedef struct {
    MgStackId caller; /* or MG_NONE */
    MgKindId function;
} MgFrame;

/* A sample is an event on this track, named after its innermost function, with these fields.
 * Those of a further event, whose weights are of another unit, are on "Samples of EVENT". */
#define MG_SAMPLE_TRACK "Samples"
#define MG_WEIGHT_FIELD "weight"
#define MG_STACK_FIELD "stack"
/* Of a state: the time that its thread's own clock gave it. */
#define MG_CPU_FIELD "cpu_ns"

/* What the weights of samples measure. */
typedef enum {
    MG_WEIGHT_COUNT, /* samples, cycles, objects, or what the file does not tell */
    MG_WEIGHT_TIME,  /* nanoseconds */
    MG_WEIGHT_BYTES,
} MgWeightUnit;

/* A stretch in which the tracer lost events. */
typedef struct {
    MgTime start;
    MgTime end;
    MgResourceId resource; /* the CPU or stream */
    uint64_t count;        /* 0 if unknown */
} MgGap;

typedef struct {
    MgResourceId resource;
    MgKindId kind;
    uint32_t slice;
    double value;
} MgTableCell;

/* The most slices in a model, whether it is read from a table or cut from a trace. */
#define MG_MAX_SLICES 10000

/* A model table: data that arrives already cut into slices, and has no clock. */
typedef struct {
    uint32_t n_slices; /* 0 in a trace of records */
    GStrv labels;      /* one per slice, or NULL where slices are just numbered */
    size_t n_cells;
    MgTableCell *cells;
} MgModelTable;

typedef struct {
    char *name; /* the file's, for people */
    const char *format;
    MgTime origin; /* on the file's own clock */
    MgTime duration;
    uint64_t n_records_read;
    MgRepairs repairs;
    /* Set when the writer is known to count in another unit than the one that was assumed. */
    bool may_be_milliseconds;
    bool needs_binaries; /* were looked for, so it depends on more than its own files */
    GStrv included;      /* the paths of the files that its inputs named, or NULL */
    GMappedFile *file;   /* that the strings and columns lie in, or NULL where it owns them */
    char *cache_key;     /* NULL unless the cache has a copy */

    MgStrings strings;
    MgStrings kinds;
    MgColour *kind_colours;
    uint32_t n_resources;
    MgResource *resources;
    GHashTable *labels;   /* see mg-labels.h, which makes them on first use */
    bool has_sorted_root; /* its children go by name, not by their order in the inputs */

    MgRecords records[MG_N_LANE_RECORDS];
    MgLinks links;
    MgCollectives collectives;
    size_t n_fields;
    MgFieldKey *field_keys;
    MgFieldValue *field_values;
    size_t n_frames;
    MgFrame *frames;
    uint64_t n_samples;
    MgWeightUnit weight_unit;
    GStrv sample_types;   /* that the file offers, or NULL; only a profile without times has any */
    uint32_t sample_type; /* the one that was read */
    size_t n_gaps;
    MgGap *gaps;
    /* A profile without times has its samples at 0, and their sums here, in one slice. */
    MgModelTable table;
} MgTrace;

MgTrace *mg_trace_ref(MgTrace *trace);
void mg_trace_unref(MgTrace *trace);

static inline bool mg_trace_is_table(const MgTrace *trace)
{
    return trace->table.n_slices > 0;
}

static inline const char *mg_trace_get_resource_name(const MgTrace *trace, MgResourceId resource)
{
    return mg_strings_get(&trace->strings, trace->resources[resource].name);
}

/* MG_NONE if nothing in the trace has that name. */
static inline MgStringId mg_trace_find_string(const MgTrace *trace, const char *text)
{
    return mg_strings_find(&trace->strings, mg_span(text));
}

static inline bool mg_trace_is_profile(const MgTrace *trace)
{
    return mg_trace_is_table(trace) && trace->n_samples > 0;
}

/* "/alpha/alpha-3/rank-12"; the root is "/". */
char *mg_trace_dup_path(const MgTrace *trace, MgResourceId resource);

/* The gaps by start, each made to end no earlier than those before it. */
MgGap *mg_trace_dup_merged_gaps(const MgTrace *trace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgTrace, mg_trace_unref)
