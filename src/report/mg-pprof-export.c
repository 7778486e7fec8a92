#include "report/mg-pprof-export.h"

#include "base/mg-output.h"

#include <math.h>

enum {
    SAMPLE_TYPE = 1,
    SAMPLE,
    LOCATION = 4,
    FUNCTION,
    STRING
};
enum {
    TYPE_NAME = 1,
    TYPE_UNIT
};
enum {
    SAMPLE_LOCATIONS = 1,
    SAMPLE_VALUES
};
enum {
    ID = 1,
    FUNCTION_NAME,
    LOCATION_LINE = 4,
    LINE_FUNCTION = 1
};

/* The table of strings begins with these. The functions' names follow. */
enum {
    EMPTY,
    UNIT,
    NAME_OF_A,
    NAME_OF_B,
    OUTSIDE,
    N_FIXED_STRINGS
};

static void put_varint(GString *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        g_string_append_c(out, (char)(value | 0x80));
    g_string_append_c(out, (char)value);
}

static void put_number(GString *out, uint32_t field, uint64_t value)
{
    put_varint(out, field << 3);
    put_varint(out, value);
}

static void put_bytes(GString *out, uint32_t field, MgSpan bytes)
{
    put_varint(out, field << 3 | 2);
    put_varint(out, bytes.length);
    g_string_append_len(out, bytes.data, (gssize)bytes.length);
}

/* Empties `message`. */
static void put_message(GString *out, uint32_t field, GString *message)
{
    put_bytes(out, field, (MgSpan){message->str, message->len});
    g_string_truncate(message, 0);
}

/* A function, and its one location, have the number of their name for an id. */
static void put_function(GString *out, uint64_t id, MgSpan name)
{
    g_autoptr(GString) message = g_string_new(NULL);
    g_autoptr(GString) line = g_string_new(NULL);
    put_bytes(out, STRING, name);
    put_number(message, ID, id);
    put_number(message, FUNCTION_NAME, id);
    put_message(out, FUNCTION, message);
    put_number(line, LINE_FUNCTION, id);
    put_number(message, ID, id);
    put_message(message, LOCATION_LINE, line);
    put_message(out, LOCATION, message);
}

static void put_tables(GString *out, const MgDifference *difference)
{
    static const char *const units[] = {"count", "nanoseconds", "bytes"};
    static const char *const names[] = {"weight", "time", "space"};
    const MgExecutions *executions = difference->executions;
    const MgWeightUnit unit = mg_executions_get_unit(executions);
    const bool has_both = mg_difference_has_both(difference);
    g_autoptr(GString) type = g_string_new(NULL);
    for (int group = 0; group < MG_N_GROUPS; group++) {
        if (difference->counts[group] == 0)
            continue;
        put_number(type, TYPE_NAME, NAME_OF_A + (uint64_t)group);
        put_number(type, TYPE_UNIT, UNIT);
        put_message(out, SAMPLE_TYPE, type);
    }
    const char *const fixed[] = {"", units[unit], has_both ? "a" : names[unit],
                                 has_both ? "b" : names[unit]};
    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        put_bytes(out, STRING, mg_span(fixed[i]));
    put_function(out, OUTSIDE, mg_span("[no call]"));
    for (MgStringId name = 0; name < mg_strings_count(&executions->names); name++)
        put_function(out, N_FIXED_STRINGS + name, mg_strings_get_span(&executions->names, name));
}

static void put_sample(GString *out, const MgDifference *difference, MgPathId path)
{
    const MgCallPath *paths = difference->executions->paths.items;
    g_autoptr(GString) sample = g_string_new(NULL);
    g_autoptr(GString) list = g_string_new(NULL);
    bool has_cost = false;
    for (int group = 0; group < MG_N_GROUPS; group++) {
        const double sum =
            difference->means[group][path].means[MG_COST_SELF] * (double)difference->counts[group];
        if (difference->counts[group] > 0)
            put_varint(list, (uint64_t)llround(CLAMP(sum, 0, (double)MG_TIME_MAX)));
        has_cost |= sum >= 0.5;
    }
    if (!has_cost)
        return;
    put_message(sample, SAMPLE_VALUES, list);
    if (path == MG_ROOT_PATH)
        put_varint(list, OUTSIDE);
    for (; path != MG_ROOT_PATH; path = paths[path].parent)
        put_varint(list, N_FIXED_STRINGS + (uint64_t)paths[path].name);
    put_message(sample, SAMPLE_LOCATIONS, list);
    put_message(out, SAMPLE, sample);
}

bool mg_export_pprof(const MgDifference *difference, const char *path, GError **error)
{
    g_return_val_if_fail(difference != NULL, false);
    g_autoptr(MgOutput) output = mg_output_new_for_table(path, error);
    if (output == NULL)
        return false;
    g_autoptr(GString) bytes = g_string_new(NULL);
    put_tables(bytes, difference);
    for (MgPathId id = 0; id < difference->executions->paths.length; id++) {
        put_sample(bytes, difference, id);
        mg_output_write(output, (MgSpan){bytes->str, bytes->len});
        g_string_truncate(bytes, 0);
    }
    return mg_output_commit(output, error);
}
