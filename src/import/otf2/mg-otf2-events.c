#include "import/otf2/mg-otf2-events.h"

#include "import/otf2/mg-otf2-location.h"
#include "import/otf2/mg-otf2-mpi-events.h"
#include "import/otf2/mg-otf2-thread-events.h"

static OTF2_CallbackCode on_enter(MG_OTF2_EVENT, OTF2_RegionRef region)
{
    MgOtf2Location *location = data;
    mg_otf2_enter(location, mg_otf2_understand(location, ticks),
                  mg_otf2_get_region(location->definitions, region), attributes);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_leave(MG_OTF2_EVENT, OTF2_RegionRef region)
{
    MgOtf2Location *location = data;
    mg_otf2_leave(location, mg_otf2_understand(location, ticks),
                  mg_otf2_get_region(location->definitions, region).kind, attributes);
    return OTF2_CALLBACK_SUCCESS;
}

/* Lists a context and its callers, innermost first. */
static void trace_path(MgOtf2Location *location, uint64_t context)
{
    location->path.length = 0;
    for (const MgOtf2Definition *at;
         location->path.length < MG_MAX_STATE_DEPTH &&
         (at = mg_otf2_find(location->definitions, MG_OTF2_CONTEXT, context)) != NULL;
         context = at->parent)
        mg_vector_push(&location->path, context);
}

static MgOtf2Region get_function(const MgOtf2Location *location, uint64_t context)
{
    return mg_otf2_get_region(location->definitions,
                              mg_otf2_find(location->definitions, MG_OTF2_CONTEXT, context)->name);
}

/* Makes the open states those of the path, less its `skipped` innermost contexts. `attributes` go
 * to the path's own innermost, if that begins or ends. */
static void follow_path(MgOtf2Location *location, MgTime time, size_t skipped,
                        const OTF2_AttributeList *attributes)
{
    const size_t length = location->path.length;
    const size_t wanted = length - MIN(skipped, length);
    size_t kept = 0;
    while (kept < MIN(wanted, location->open_contexts.length) &&
           location->open_contexts.items[kept] == location->path.items[length - 1 - kept])
        kept++;
    for (; location->open_contexts.length > kept; location->open_contexts.length--)
        mg_otf2_leave(location, time, MG_NONE,
                      skipped > 0 && location->open_contexts.length == length ? attributes : NULL);
    for (; kept < wanted; kept++) {
        const uint64_t context = location->path.items[length - 1 - kept];
        mg_otf2_enter(location, time, get_function(location, context),
                      kept + 1 == length ? attributes : NULL);
        mg_vector_push(&location->open_contexts, context);
    }
}

static OTF2_CallbackCode on_context_enter(MG_OTF2_EVENT, OTF2_CallingContextRef context,
                                          uint32_t distance)
{
    const MgTime time = mg_otf2_understand(data, ticks);
    trace_path(data, context);
    follow_path(data, time, 1, NULL);
    follow_path(data, time, 0, attributes);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_context_leave(MG_OTF2_EVENT, OTF2_CallingContextRef context)
{
    trace_path(data, context);
    follow_path(data, mg_otf2_understand(data, ticks), 1, attributes);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_sample(MG_OTF2_EVENT, OTF2_CallingContextRef context, uint32_t distance,
                                   OTF2_InterruptGeneratorRef generator)
{
    MgOtf2Location *location = data;
    MgBuilder *builder = location->definitions->builder;
    trace_path(location, context);
    MgStackId stack = MG_NONE;
    MgKindId function = mg_builder_intern_kind(builder, mg_span("[unknown]"));
    for (size_t i = location->path.length; i-- > 0;) {
        function = get_function(location, location->path.items[i]).kind;
        stack = mg_builder_intern_stack(builder, stack, function);
    }
    mg_otf2_add_attributes(location->definitions, attributes);
    mg_builder_add_sample(builder, location->resource, mg_otf2_understand(location, ticks),
                          function, stack, 1);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_metric(MG_OTF2_EVENT, OTF2_MetricRef metric_id, uint8_t count,
                                   const OTF2_Type *types, const OTF2_MetricValue *values)
{
    MgOtf2Location *location = data;
    mg_otf2_metrics_add(location->metrics, location->resource, mg_otf2_understand(location, ticks),
                        (MgOtf2Reading){metric_id, count, types, values});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_program_begin(MG_OTF2_EVENT, OTF2_StringRef name, uint32_t n_arguments,
                                          const OTF2_StringRef *arguments)
{
    const MgOtf2Definitions *definitions = ((MgOtf2Location *)data)->definitions;
    MgBuilder *builder = definitions->builder;
    mg_builder_add_text(builder, mg_builder_intern(builder, mg_span("program")),
                        mg_otf2_get_string(definitions, name));
    g_autoptr(GString) words = g_string_new(NULL);
    for (uint32_t i = 0; i < n_arguments; i++)
        g_string_append_printf(words, i > 0 ? " %s" : "%s",
                               mg_otf2_get_string(definitions, arguments[i]).data);
    if (n_arguments > 0)
        mg_builder_add_text(builder, mg_builder_intern(builder, mg_span("arguments")),
                            mg_span(words->str));
    return mg_otf2_add_event(data, ticks, attributes, "Program begins");
}

static OTF2_CallbackCode on_program_end(MG_OTF2_EVENT, int64_t status)
{
    MgOtf2Location *location = data;
    MgBuilder *builder = location->definitions->builder;
    if (status != OTF2_UNDEFINED_INT64)
        mg_builder_add_integer(builder, mg_builder_intern(builder, mg_span("status")), status);
    location->has_ended = true;
    return mg_otf2_add_event(data, ticks, attributes, "Program ends");
}

/* The time that the tracer takes to write its buffer is not the open region's. */
static OTF2_CallbackCode on_flush(MG_OTF2_EVENT, OTF2_TimeStamp stop)
{
    const MgOtf2Location *location = data;
    MgBuilder *builder = location->definitions->builder;
    if (stop > ticks && stop != OTF2_UNDEFINED_TIMESTAMP)
        mg_builder_add_state(builder, location->regions, mg_otf2_convert(location, ticks),
                             mg_otf2_convert(location, stop),
                             mg_builder_intern_kind(builder, mg_span("Buffer flush")),
                             MG_NO_FIELDS);
    return mg_otf2_add_event(data, ticks, attributes, "Buffer flush");
}

static OTF2_CallbackCode on_measurement(MG_OTF2_EVENT, OTF2_MeasurementMode mode)
{
    MgOtf2Location *location = data;
    if (mode == OTF2_MEASUREMENT_OFF)
        location->pause_start = MIN(location->pause_start, mg_otf2_convert(location, ticks));
    else
        mg_otf2_end_pause(location, mg_otf2_convert(location, ticks));
    return mg_otf2_add_event(data, ticks, attributes,
                             mode == OTF2_MEASUREMENT_OFF ? "Measurement off" : "Measurement on");
}

OTF2_EvtReaderCallbacks *mg_otf2_callbacks_new(void)
{
    OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New();
    OTF2_EvtReaderCallbacks_SetEnterCallback(callbacks, on_enter);
    OTF2_EvtReaderCallbacks_SetLeaveCallback(callbacks, on_leave);
    OTF2_EvtReaderCallbacks_SetCallingContextEnterCallback(callbacks, on_context_enter);
    OTF2_EvtReaderCallbacks_SetCallingContextLeaveCallback(callbacks, on_context_leave);
    OTF2_EvtReaderCallbacks_SetCallingContextSampleCallback(callbacks, on_sample);
    mg_otf2_set_mpi_callbacks(callbacks);
    OTF2_EvtReaderCallbacks_SetMetricCallback(callbacks, on_metric);
    OTF2_EvtReaderCallbacks_SetProgramBeginCallback(callbacks, on_program_begin);
    OTF2_EvtReaderCallbacks_SetProgramEndCallback(callbacks, on_program_end);
    mg_otf2_set_thread_callbacks(callbacks);
    OTF2_EvtReaderCallbacks_SetBufferFlushCallback(callbacks, on_flush);
    OTF2_EvtReaderCallbacks_SetMeasurementOnOffCallback(callbacks, on_measurement);
    return callbacks;
}
