#include "import/trace-event/mg-json-samples.h"

#include "base/mg-i18n.h"

const MgRepairSort mg_repair_missing_frame = {
    "missing-frame",
    N_("A sample refers to a stack frame that the file lacks; its stack stops there.")};

void mg_json_samples_clear(MgJsonSamples *samples)
{
    mg_strings_clear(&samples->frame_ids);
    g_free(samples->frames.items);
    g_free(samples->samples.items);
    g_free(samples->uses.items);
    g_free(samples->path.items);
}

uint32_t mg_json_samples_find_frame(MgJsonSamples *samples, MgJson id)
{
    if (id.type == MG_JSON_ABSENT || mg_span_is(id.text, "null"))
        return MG_NONE;
    const uint32_t frame = mg_strings_intern(&samples->frame_ids, id.text);
    mg_vector_cover(&samples->frames, frame, (MgJsonFrame){MG_NONE, MG_NONE, MG_NONE});
    return frame;
}

uint32_t mg_json_samples_find_stack(MgJsonSamples *samples, const MgJsonRecord *record,
                                    GString *buffer)
{
    const MgJson list = mg_json_record_get(record, MG_KEY_STACK);
    if (list.type != MG_JSON_ARRAY)
        return mg_json_samples_find_frame(samples, mg_json_record_get(record, MG_KEY_SF));
    uint32_t frame = MG_NONE;
    MgJson name;
    for (MgJsonCursor cursor = mg_json_enter(list); mg_json_next_item(&cursor, &name);) {
        /* No id in the file begins with a NUL. */
        const uint32_t id[] = {
            0, frame,
            mg_builder_intern_kind(samples->threads->builder, mg_json_get_text(name, buffer))};
        frame = mg_json_samples_find_frame(samples,
                                           (MgJson){MG_JSON_STRING, {(const char *)id, sizeof id}});
        samples->frames.items[frame] = (MgJsonFrame){id[2], id[1], MG_NONE};
    }
    return frame;
}

/* A frame is marked on the way up, so a circle of parents ends like a missing one. */
MgStackId mg_json_samples_resolve(MgJsonSamples *samples, uint32_t id)
{
    MgBuilder *builder = samples->threads->builder;
    MgJsonFrame *frames = samples->frames.items;
    for (; id != MG_NONE && !frames[id].is_resolved && frames[id].function != MG_NONE;
         id = frames[id].parent) {
        frames[id].is_resolved = true;
        mg_vector_push(&samples->path, id);
    }
    MgStackId stack = id != MG_NONE ? frames[id].stack : MG_NONE;
    mg_builder_repair(builder, &mg_repair_missing_frame, id != MG_NONE && stack == MG_NONE,
                      MG_NOWHERE);
    for (; samples->path.length > 0; samples->path.length--) {
        const MgStackId caller = stack != MG_NONE && !frames[id].is_root ? stack : MG_NONE;
        id = mg_vector_last(&samples->path);
        stack = frames[id].stack = mg_builder_intern_stack(builder, caller, frames[id].function);
    }
    return stack;
}

void mg_json_samples_finish(MgJsonSamples *samples, const MgJsonZeros *zeros)
{
    MgJsonThreads *threads = samples->threads;
    for (size_t i = 0; i < samples->uses.length; i++) {
        const MgStackId stack = mg_json_samples_resolve(samples, samples->uses.items[i].frame);
        if (stack != MG_NONE)
            mg_builder_set_stack(threads->builder, samples->uses.items[i].fields, stack);
    }
    for (size_t i = 0; i < samples->samples.length; i++) {
        const MgJsonSample *sample = &samples->samples.items[i];
        if (sample->time == 0 && mg_json_zeros_is_untimed(zeros, false)) {
            mg_builder_repair(threads->builder, &mg_repair_untimed, 1, MG_NOWHERE);
            continue;
        }
        const MgStackId stack = mg_json_samples_resolve(samples, sample->frame);
        const MgResourceId resource = mg_json_threads_get_resource(
            threads, mg_json_threads_find(threads, sample->process, sample->tid));
        mg_builder_add_sample(threads->builder, resource, sample->time,
                              stack != MG_NONE ? samples->frames.items[sample->frame].function
                                               : sample->name,
                              stack, sample->weight);
    }
}
