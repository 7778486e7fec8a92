/* What the parts of the Perfetto reader share: the packet at hand, and the state that its writer's
 * earlier packets have built up. */
#pragma once

#include "import/mg-reader.h"
#include "import/perfetto/mg-perfetto-clocks.h"
#include "import/protobuf/mg-protobuf.h"

/* The tables of InternedData that are kept, by their field numbers. */
typedef enum {
    MG_INTERNED_CATEGORY = 1,
    MG_INTERNED_EVENT_NAME = 2, /* an MgKindId; those without a note are MgStringIds */
    MG_INTERNED_ARGUMENT_NAME = 3,
    MG_INTERNED_SOURCE_LOCATION = 4,
    MG_INTERNED_FUNCTION = 5,
    MG_INTERNED_FRAME = 6, /* an MgKindId */
    MG_INTERNED_STACK = 7, /* an MgStackId */
    MG_INTERNED_MAPPING_PATH = 17,
    MG_INTERNED_MAPPING = 19,
    MG_INTERNED_LOG_MESSAGE = 20,
    MG_INTERNED_KERNEL_SYMBOL = 26,
    MG_INTERNED_ARGUMENT_VALUE = 29,
} MgInternedTable;

typedef MG_VECTOR(uint64_t) MgPerfettoIds;

/* The packets of one writer. */
typedef struct {
    uint32_t id;
    bool is_intact;      /* nothing was lost since its state was last cleared */
    uint32_t generation; /* rises when it is */
    MgTime last_time;
    MgIntMap interned;

    uint32_t clock; /* these four are the defaults of its packets */
    uint64_t track;
    MgPerfettoIds counters;
    MgPerfettoIds real_counters;

    MgThreadId thread;     /* old writers name theirs, or MG_NONE */
    uint64_t microseconds; /* and count from their last event */
} MgPerfettoSequence;

typedef struct {
    const MgImportJob *job;
    MgBuilder *builder;
    MgTasks *tasks;
    MgPerfettoClocks clocks;
    MgIntMap threads; /* by process and thread */
    GString *buffer;
    MgStrings unread_names;
    MG_VECTOR(uint64_t) unread_counts;
    uint64_t n_records;

    MgPlace place;
    MgPerfettoSequence *sequence;
    bool has_time;
    MgTime time;
} MgPerfettoPacket;

void mg_perfetto_sequence_clear(MgPerfettoSequence *sequence);
/* Forgets what was interned, and the defaults. */
void mg_perfetto_sequence_restart(MgPerfettoSequence *sequence);
void mg_perfetto_set_defaults(MgPerfettoSequence *sequence, MgSpan defaults);
/* Appends the numbers in one field of a list. */
void mg_perfetto_ids_append(MgPerfettoIds *ids, MgProtoField field, MgProtoWire wire);

void mg_perfetto_intern(MgPerfettoPacket *packet, MgSpan data);
/* MG_NONE if the writer has interned no such thing, which the second counts as a repair. */
uint32_t mg_perfetto_find_interned(const MgPerfettoPacket *packet, MgInternedTable table,
                                   uint64_t id);
uint32_t mg_perfetto_look_up(MgPerfettoPacket *packet, MgInternedTable table, uint64_t id);

void mg_perfetto_repair(const MgPerfettoPacket *packet, const MgRepairSort *sort);
/* Counts a repair unless the packet has a usable time. */
bool mg_perfetto_check_time(const MgPerfettoPacket *packet);
/* `name` is Perfetto's own for what is not read. */
void mg_perfetto_count_unread(MgPerfettoPacket *packet, const char *name);
void mg_perfetto_report_unread(const MgPerfettoPacket *packet);

/* Sandboxed processes number their threads alike, so a thread is known by both ids. */
MgThreadId mg_perfetto_find_thread(MgPerfettoPacket *packet, int64_t pid, int64_t tid);
void mg_perfetto_set_variable(const MgPerfettoPacket *packet, MgResourceId resource,
                              const char *name, MgTime time, double value);

static inline MgStringId mg_perfetto_name(const MgPerfettoPacket *packet, const char *name)
{
    return mg_builder_intern(packet->builder, mg_span(name));
}
