/* What the events of a Trace Event file mean. The file's outline is in mg-json-reader.c. */
#pragma once

#include "import/mg-reader.h"
#include "import/trace-event/mg-json-record.h"

typedef struct MgJsonEvents MgJsonEvents;

MgJsonEvents *mg_json_events_new(const MgImportJob *job);
void mg_json_events_free(MgJsonEvents *events);

void mg_json_events_add(MgJsonEvents *events, const MgJsonRecord *event);
void mg_json_events_add_sample(MgJsonEvents *events, const MgJsonRecord *sample);
void mg_json_events_add_frame(MgJsonEvents *events, MgJson id, const MgJsonRecord *frame);
/* The tracer's ring buffer overwrote the first events. */
void mg_json_events_note_overwriting(MgJsonEvents *events);
/* Whether any event so far was usable. */
bool mg_json_events_has_any(const MgJsonEvents *events);
/* Adds what had to wait for the whole file: names, asynchronous slices, flows and samples. */
void mg_json_events_finish(MgJsonEvents *events);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgJsonEvents, mg_json_events_free)
