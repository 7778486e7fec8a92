#include "derive/channels/mg-steps.h"

#include "base/mg-patterns.h"
#include "trace/mg-item.h"

#include <stdlib.h>

/* For each name, the triggers that pick it. */
typedef struct {
    size_t *firsts;
    MG_VECTOR(uint16_t) triggers;
} Index;

typedef struct {
    MgSteps *steps;
    const MgTrace *trace;
    const MgTrigger *triggers;
    MgTime slack;
    bool *owns;            /* by trigger, for the thread under way */
    MgStringId *first_key; /* by trigger */
    MgStringId arguments_field;
    MgStringId kernel_result_field;
    MgStringId strace_result_field;
    GString *scratch;
} Finder;

static bool match_any(const GPtrArray *patterns, const char *name)
{
    for (guint i = 0; i < patterns->len; i++) {
        if (mg_pattern_matches(patterns->pdata[i], name))
            return true;
    }
    return false;
}

/* With `calls`, it is for records other than system calls: descriptors play no part, and a function
 * that shares a call's name is not that call. */
static Index index_names(const MgRules *rules, const MgStrings *names, const MgSystemCalls *calls)
{
    const uint32_t count = mg_strings_count(names);
    Index index = {g_new0(size_t, count + 1)};
    mg_vector_reserve(&index.triggers, 1);
    for (MgStringId name = 0; name < count; name++) {
        const char *text = mg_strings_get(names, name);
        for (size_t i = 0; i < rules->triggers.length; i++) {
            const MgTrigger *trigger = &rules->triggers.items[i];
            if ((calls == NULL || trigger->action >= MG_DOES_CAUSE) &&
                match_any(trigger->events, text) &&
                (calls == NULL || mg_strings_find(&calls->names, mg_span(text)) == MG_NONE ||
                 calls->classes[mg_strings_find(&calls->names, mg_span(text))] == MG_CLASS_OTHER))
                mg_vector_push(&index.triggers, (uint16_t)i);
        }
        index.firsts[name + 1] = index.triggers.length;
    }
    return index;
}

static void index_clear(Index *index)
{
    g_free(index->firsts);
    g_free(index->triggers.items);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Index, index_clear)

static MgFieldsId find_field(const Finder *finder, const MgSystemCall *record, const char *name)
{
    const MgStringId id = mg_trace_find_string(finder->trace, name);
    const MgFieldsId field = mg_fields_find(finder->trace, record->fields, id);
    return field != MG_NO_FIELDS ? field : mg_fields_find(finder->trace, record->exit_fields, id);
}

static const char *spell_field(const Finder *finder, MgFieldsId field)
{
    g_string_truncate(finder->scratch, 0);
    mg_field_append_value(finder->scratch, finder->trace, field);
    return finder->scratch->str;
}

static bool holds(const Finder *finder, const MgCondition *condition, const MgSystemCall *record)
{
    const MgFieldsId field = find_field(finder, record, condition->field);
    int64_t value = 0;
    if (field == MG_NO_FIELDS)
        return false;
    if (mg_fields_find_integer(finder->trace, field, finder->trace->field_keys[field].name,
                               &value)) {
        for (size_t i = 0; i < condition->numbers.length; i++) {
            if (((uint64_t)value & condition->mask) == (uint64_t)condition->numbers.items[i])
                return true;
        }
    }
    return condition->patterns->len > 0 &&
           match_any(condition->patterns, spell_field(finder, field));
}

static bool holds_any(const Finder *finder, const GArray *conditions, const MgSystemCall *record)
{
    bool all_hold = false;
    for (guint i = 0; i < conditions->len; i++) {
        const MgCondition *condition = &g_array_index(conditions, MgCondition, i);
        const bool is_first = i == 0 || condition->alternative != condition[-1].alternative;
        if (is_first && all_hold)
            break;
        all_hold = (is_first || all_hold) && holds(finder, condition, record);
    }
    return all_hold;
}

const char *mg_strace_find_argument(const char *arguments, uint32_t position)
{
    for (; position > 0 && arguments != NULL; position--) {
        arguments = strstr(arguments, ", ");
        arguments += arguments != NULL ? 2 : 0;
    }
    return arguments;
}

static int32_t read_descriptor(const Finder *finder, uint16_t trigger, const MgSystemCall *call)
{
    const GPtrArray *keys = finder->triggers[trigger].keys;
    int64_t value = MG_NO_DESCRIPTOR;
    if (finder->steps->calls->source == MG_CALLS_FROM_STRACE) {
        const char *text = mg_strace_find_argument(
            mg_fields_find_text(finder->trace, call->fields, finder->arguments_field),
            finder->triggers[trigger].argument);
        value = text != NULL && g_ascii_isdigit(*text) ? strtoll(text, NULL, 10) : value;
    } else {
        mg_fields_find_integer(finder->trace, call->fields, finder->first_key[trigger], &value);
        for (guint i = 1; i < keys->len && value == MG_NO_DESCRIPTOR; i++)
            mg_fields_find_integer(finder->trace, call->fields,
                                   mg_trace_find_string(finder->trace, keys->pdata[i]), &value);
    }
    return value >= 0 && value < MG_MAX_DESCRIPTOR ? (int32_t)value : MG_NO_DESCRIPTOR;
}

static int64_t read_result(const Finder *finder, const MgSystemCall *call)
{
    const MgTrace *trace = finder->trace;
    int64_t value = -1;
    if (finder->steps->calls->source == MG_CALLS_OF_LIBRARIES)
        return MG_UNKNOWN_RESULT;
    if (mg_fields_find_integer(trace, call->exit_fields, finder->kernel_result_field, &value) ||
        mg_fields_find_integer(trace, call->exit_fields, finder->strace_result_field, &value))
        return value;
    const char *text = mg_fields_find_text(trace, call->exit_fields, finder->strace_result_field);
    if (text != NULL && strstr(text, "EINPROGRESS") != NULL)
        return -MG_IN_PROGRESS;
    return text != NULL && g_ascii_isdigit(*text) ? strtoll(text, NULL, 10) : -1;
}

/* False if a field is missing. */
static bool digest_keys(const Finder *finder, const MgTrigger *trigger, const MgSystemCall *record,
                        int64_t *digest)
{
    uint64_t sum = trigger->rule;
    for (guint i = 0; i < trigger->keys->len; i++) {
        const MgFieldsId field = find_field(finder, record, trigger->keys->pdata[i]);
        if (field == MG_NO_FIELDS)
            return false;
        uint64_t value = 0;
        if (!mg_fields_find_integer(finder->trace, field, finder->trace->field_keys[field].name,
                                    (int64_t *)&value))
            value = mg_hash_bytes(mg_span(spell_field(finder, field)));
        sum = (sum + 1) * UINT64_C(0x9E3779B97F4A7C15) + value;
    }
    *digest = (int64_t)sum;
    return true;
}

static bool counts_from_start(MgAction action)
{
    return action == MG_DOES_CONNECT || action == MG_DOES_CLOSE || action == MG_DOES_SEND ||
           action == MG_DOES_SPAWN || action == MG_DOES_WAKE || action == MG_DOES_CAUSE ||
           action == MG_DOES_BEGIN || mg_action_is_pause(action);
}

/* The thread does nothing more until `next`. */
static void add_steps(Finder *finder, const Index *index, MgStep step, const MgSystemCall *record,
                      MgTime next)
{
    uint32_t done = 0;
    for (size_t i = index->firsts[record->name]; i < index->firsts[record->name + 1]; i++) {
        step.trigger = index->triggers.items[i];
        const MgTrigger *trigger = &finder->triggers[step.trigger];
        const MgAction action = trigger->action;
        const bool is_by_fields = action == MG_DOES_CAUSE || action == MG_DOES_EFFECT;
        const uint32_t bit = is_by_fields ? 0 : action <= MG_DOES_CLOSE ? 1 : 1U << action;
        if ((done & bit) != 0 || !finder->owns[step.trigger] ||
            (trigger->where->len > 0 && !holds_any(finder, trigger->where, record)) ||
            holds_any(finder, trigger->unless, record) ||
            (is_by_fields && !digest_keys(finder, trigger, record, &step.result)))
            continue;
        done |= bit;
        step.action = (uint8_t)action;
        step.result = is_by_fields ? step.result : read_result(finder, record);
        step.descriptor = action <= MG_DOES_RECEIVE ? read_descriptor(finder, step.trigger, record)
                                                    : MG_NO_DESCRIPTOR;
        finder->steps->has_descriptors |= step.descriptor != MG_NO_DESCRIPTOR;
        /* A function that takes a piece of work does so as it begins. */
        const bool is_early =
            counts_from_start(action) || (action == MG_DOES_EFFECT && step.call == MG_NONE);
        step.start = record->start;
        step.end = is_early && step.call == MG_NONE ? record->start : record->end;
        step.time = is_early ? step.start : MAX(step.end, MIN(step.end + finder->slack, next));
        step.fields = record->fields;
        mg_vector_push(&finder->steps->list, step);
    }
}

static void choose_owner(Finder *finder, const MgCaller *caller)
{
    const MgSteps *steps = finder->steps;
    for (size_t i = 0; i < steps->rules->triggers.length; i++) {
        const GPtrArray *owners = finder->triggers[i].owners;
        finder->owns[i] =
            owners->len == 0 ||
            match_any(owners, mg_system_calls_get_name(steps->calls, caller->program)) ||
            match_any(owners, mg_trace_get_resource_name(finder->trace, caller->resource));
    }
}

static void find_in_calls(Finder *finder)
{
    const MgSystemCalls *calls = finder->steps->calls;
    g_auto(Index) index = index_names(finder->steps->rules, &calls->names, NULL);
    for (MgCallerId id = 0; id < calls->callers.length; id++) {
        const MgCaller *caller = &calls->callers.items[id];
        choose_owner(finder, caller);
        for (MgCallId call = caller->first_call; call < caller->end_call; call++) {
            const MgSystemCall *record = &calls->list.items[call];
            add_steps(finder, &index, (MgStep){.caller = id, call, .target = MG_NONE}, record,
                      call + 1 < caller->end_call ? record[1].start : MG_TIME_MAX);
        }
    }
}

/* Whether the state at `row` is one of the caller's calls, which have had their turn. */
static bool is_call(const MgSystemCalls *calls, const MgCaller *caller, const MgSystemCall *state)
{
    const MgCallId call = mg_caller_find_call(calls, caller, state->end - 1);
    return call < caller->end_call && calls->list.items[call].start == state->start &&
           calls->list.items[call].end == state->end;
}

static void find_in_records(Finder *finder)
{
    const MgSystemCalls *calls = finder->steps->calls;
    g_auto(Index) index = index_names(finder->steps->rules, &finder->trace->kinds, calls);
    for (MgRecordType type = 0; type <= MG_RECORD_EVENT && index.triggers.length > 0; type++) {
        const MgRecords *records = &finder->trace->records[type];
        for (uint32_t i = 0; i < records->n_lanes; i++) {
            const MgLane *lane = &records->lanes[i];
            const MgCallerId id = calls->by_resource[lane->resource];
            const MgCaller *caller = &calls->callers.items[id];
            choose_owner(finder, caller);
            for (MgRow row = lane->first_row; row < lane->end_row; row++) {
                const MgSystemCall record = {records->start[row] + caller->offset,
                                             records->end[row] + caller->offset, records->kind[row],
                                             mg_records_get_fields(records, row)};
                if (index.firsts[record.name] < index.firsts[record.name + 1] &&
                    (type == MG_RECORD_EVENT || !is_call(calls, caller, &record)))
                    add_steps(finder, &index, (MgStep){.caller = id, MG_NONE, .target = MG_NONE},
                              &record, record.end);
            }
        }
    }
}

typedef struct {
    MgTime time;
    size_t step;
} Place;

/* A stable radix sort, so that a thread's steps of one moment keep their order. */
static void sort_steps(MgSteps *steps)
{
    enum {
        BITS = 11,
        N_BUCKETS = 1 << BITS
    };
    const size_t count = steps->list.length;
    g_autofree Place *places = g_new(Place, count + 1);
    g_autofree Place *spare = g_new0(Place, count + 1);
    MgTime least = INT64_MAX;
    MgTime most = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        places[i] = (Place){steps->list.items[i].time, i};
        least = MIN(least, places[i].time);
        most = MAX(most, places[i].time);
    }
    for (int shift = 0; count > 0 && shift < 64 && ((uint64_t)most - least) >> shift != 0;
         shift += BITS) {
        size_t starts[N_BUCKETS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(((uint64_t)places[i].time - least) >> shift) % N_BUCKETS + 1]++;
        for (size_t bucket = 0; bucket < N_BUCKETS; bucket++)
            starts[bucket + 1] += starts[bucket];
        for (size_t i = 0; i < count; i++)
            spare[starts[(((uint64_t)places[i].time - least) >> shift) % N_BUCKETS]++] = places[i];
        Place *sorted = spare;
        spare = places;
        places = sorted;
    }
    MgStep *ordered = g_new(MgStep, count + 1);
    for (size_t i = 0; i < count; i++)
        ordered[i] = steps->list.items[places[i].step];
    g_free(steps->list.items);
    steps->list.items = ordered;
    steps->list.capacity = count + 1;
}

void mg_steps_init(MgSteps *steps, const MgSystemCalls *calls, const MgRules *rules, MgTime slack)
{
    const MgTrace *trace = calls->trace;
    *steps = (MgSteps){calls, rules};
    g_autofree bool *owns = g_new0(bool, rules->triggers.length + 1);
    g_autofree MgStringId *first_keys = g_new0(MgStringId, rules->triggers.length + 1);
    for (size_t i = 0; i < rules->triggers.length; i++) {
        const GPtrArray *keys = rules->triggers.items[i].keys;
        first_keys[i] = keys->len > 0 ? mg_trace_find_string(trace, keys->pdata[0]) : MG_NONE;
    }
    g_autoptr(GString) scratch = g_string_new(NULL);
    Finder finder = {steps,
                     trace,
                     rules->triggers.items,
                     slack,
                     owns,
                     first_keys,
                     mg_trace_find_string(trace, "args"),
                     mg_trace_find_string(trace, "ret"),
                     mg_trace_find_string(trace, "result"),
                     scratch};
    find_in_calls(&finder);
    find_in_records(&finder);
    sort_steps(steps);
}

void mg_steps_clear(MgSteps *steps)
{
    g_free(steps->list.items);
}
