#include "report/mg-fields-json.h"

#include "report/mg-writer.h"

void mg_stack_append_json(GString *json, const MgTrace *trace, MgStackId stack)
{
    MG_VECTOR(MgKindId) functions = {0};
    for (; stack != MG_NONE; stack = trace->frames[stack].caller)
        mg_vector_push(&functions, trace->frames[stack].function);
    g_string_append_c(json, '[');
    while (functions.length > 0) {
        mg_value_append_json(
            json, MG_TEXT(mg_strings_get(&trace->kinds, functions.items[--functions.length])));
        g_string_append(json, functions.length > 0 ? ", " : "");
    }
    g_string_append_c(json, ']');
    g_free(functions.items);
}

static void append_field_value(GString *json, const MgTrace *trace, MgFieldType type,
                               MgFieldValue value)
{
    if (type == MG_FIELD_STACK)
        mg_stack_append_json(json, trace, value.stack);
    else if (type == MG_FIELD_ADDRESS)
        g_string_append_printf(json, "\"0x%" G_GINT64_MODIFIER "x\"", value.bits);
    else if (type == MG_FIELD_UNSIGNED)
        g_string_append_printf(json, "%" G_GUINT64_FORMAT, value.bits);
    else if (type == MG_FIELD_TEXT)
        mg_value_append_json(json, MG_TEXT(mg_strings_get(&trace->strings, value.text)));
    else
        mg_value_append_json(json, type == MG_FIELD_REAL ? MG_REAL(value.real)
                                                         : MG_INTEGER(value.integer));
}

void mg_fields_append_json(GString *json, const MgTrace *trace, MgFieldsId field)
{
    g_string_append_c(json, '{');
    for (bool is_last = field == MG_NO_FIELDS; !is_last; field++) {
        const MgFieldKey key = trace->field_keys[field];
        mg_value_append_json(json, MG_TEXT(mg_strings_get(&trace->strings, key.name)));
        append_field_value(g_string_append(json, ": "), trace, key.type,
                           trace->field_values[field]);
        is_last = key.is_last;
        g_string_append(json, is_last ? "" : ", ");
    }
    g_string_append_c(json, '}');
}
