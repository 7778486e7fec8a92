#include "import/profiles/mg-profile.h"

#include "base/mg-i18n.h"
#include "base/mg-store.h"
#include "import/text/mg-text-input.h"

#define MAX_WEIGHT 1e200

static const MgRepairSort bad_weight = {
    "bad-weight", N_("A sample’s weight is negative, or no number; it was skipped.")};
const MgRepairSort mg_repair_other_unit = {
    "other-unit", N_("A profile is in another sort of unit than the first; it was left out.")};

void mg_profile_clear(MgProfile *profile)
{
    mg_store_free(profile->content.items);
    g_free(profile->cells.items);
    if (profile->buffer != NULL)
        g_string_free(profile->buffer, TRUE);
}

/* Room for a scan follows the content. */
static MgSpan append(MgProfile *profile, MgSpan bytes)
{
    mg_store_reserve(&profile->content, profile->content.length + bytes.length + 1 + MG_SCAN_BYTES);
    memcpy(profile->content.items + profile->content.length, bytes.data, bytes.length);
    profile->content.length += bytes.length;
    memset(profile->content.items + profile->content.length, 0, 1 + MG_SCAN_BYTES);
    return (MgSpan){profile->content.items, profile->content.length};
}

bool mg_profile_load_bytes(MgProfile *profile, MgInput *input, MgSpan *bytes, GError **error)
{
    do {
        *bytes = append(profile, mg_input_get_head(input));
        mg_input_consume(input, mg_input_get_head(input).length);
    } while (mg_input_fetch(input));
    return mg_input_finish(input, (MgPlace){profile->job->label}, error);
}

bool mg_profile_load_json(MgProfile *profile, MgInput *bytes, const char *const *keys,
                          MgJson *values, GError **error)
{
    g_autoptr(MgTextInput) input = mg_text_input_new(bytes);
    MgSpan text;
    do {
        text = append(profile, mg_text_input_get_head(input));
        mg_text_input_consume(input, mg_text_input_get_head(input).length);
    } while (mg_text_input_fetch(input));
    if (!mg_text_input_finish(input, error))
        return false;
    MgJsonCursor cursor = {text.data, mg_span_end(text)};
    return mg_json_read_members(&cursor, keys, values) ||
           mg_fail(error, MG_ERROR_INPUT,
                   _("%s is malformed or cut short at byte %zu. Copy the file again, or have the "
                     "profiler write it anew."),
                   profile->job->name, (size_t)(cursor.at - text.data) + 1);
}

MgSpan mg_profile_get_text(MgProfile *profile, MgJson value)
{
    if (profile->buffer == NULL)
        profile->buffer = g_string_new(NULL);
    return mg_json_get_text(value, profile->buffer);
}

void mg_profile_repair(const MgProfile *profile, const MgRepairSort *sort, uint64_t count)
{
    mg_builder_repair(profile->job->builder, sort, count, (MgPlace){profile->job->label});
}

void mg_profile_add_sample(MgProfile *profile, MgResourceId resource, MgTime time, MgStackId stack,
                           double weight)
{
    MgBuilder *builder = profile->job->builder;
    profile->n_records++;
    if (!(weight >= 0 && weight <= MAX_WEIGHT)) {
        mg_builder_take_fields(builder);
        mg_profile_repair(profile, &bad_weight, 1);
        return;
    }
    const MgKindId function = stack != MG_NONE
                                  ? mg_builder_get_frame(builder, stack).function
                                  : mg_builder_intern_kind(builder, mg_span("[unknown]"));
    mg_builder_add_sample(builder, resource, profile->has_no_times ? 0 : time, function, stack,
                          weight);
    if (profile->has_no_times)
        mg_vector_push(&profile->cells, (MgTableCell){resource, function, 0, weight});
}

bool mg_profile_finish(MgProfile *profile, MgTime base, GError **error)
{
    const MgImportJob *job = profile->job;
    if (profile->n_records == 0)
        return mg_job_fail_empty(job, error);
    mg_builder_count_records(job->builder, profile->n_records);
    if (!profile->has_no_times) {
        mg_builder_end_input(job->builder, base);
    } else if (mg_job_check_alone(job, error)) {
        mg_builder_take_table(job->builder, (MgModelTable){1, NULL, profile->cells.length,
                                                           g_steal_pointer(&profile->cells.items)});
    } else {
        return false;
    }
    return mg_builder_check(job->builder, error) && mg_progress_check(job->progress, error);
}

bool mg_profile_has_key(MgHead head, const char *key)
{
    if (!mg_span_starts_with(mg_span_trim(head.text), "{"))
        return false;
    g_autofree char *quoted = g_strdup_printf("\"%s\"", key);
    /* What follows either of these is a list of trace events, which may mention anything. */
    MgSpan text = head.text;
    for (int i = 0; i < 2; i++) {
        const char *events = mg_span_find(text, i == 0 ? "\"ph\"" : "\"traceEvents\"");
        text = events != NULL ? mg_span_between(text.data, events) : text;
    }
    return mg_span_contains(text, quoted);
}
