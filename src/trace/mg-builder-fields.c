/* The fields of records, and the call stacks that some of them hold. */
#include "trace/mg-builder-private.h"

#include "base/mg-store.h"
#include "base/mg-text.h"

void mg_builder_add_field(MgBuilder *builder, MgStringId name, MgFieldType type, MgFieldValue value)
{
    mg_store_push(&builder->field_keys, (MgFieldKey){name, type, false});
    mg_store_push(&builder->field_values, value);
}

MgFieldsId mg_builder_take_fields(MgBuilder *builder)
{
    const MgFieldsId first = builder->open_fields;
    if (first == builder->field_keys.length)
        return MG_NO_FIELDS;
    mg_vector_last(&builder->field_keys).is_last = true;
    builder->open_fields = builder->field_keys.length;
    return first;
}

void mg_builder_add_text(MgBuilder *builder, MgStringId name, MgSpan text)
{
    mg_builder_add_field(builder, name, MG_FIELD_TEXT,
                         (MgFieldValue){.text = mg_builder_intern(builder, text)});
}

void mg_builder_add_integer(MgBuilder *builder, MgStringId name, int64_t value)
{
    mg_builder_add_field(builder, name, MG_FIELD_INTEGER, (MgFieldValue){.integer = value});
}

void mg_builder_add_spelled(MgBuilder *builder, MgStringId name, MgSpan text)
{
    MgFieldValue value;
    const bool is_numeric =
        text.length > 0 && (g_ascii_isdigit(text.data[0]) || text.data[0] == '-');
    if (mg_text_parse_integer(text, &value.integer))
        mg_builder_add_field(builder, name, MG_FIELD_INTEGER, value);
    else if (mg_span_starts_with(text, "0x") &&
             mg_text_parse_hex(mg_span_skip(text, 2), &value.bits))
        mg_builder_add_field(builder, name, MG_FIELD_ADDRESS, value);
    else if (is_numeric && mg_span_contains(text, ".") && mg_text_parse_double(text, &value.real))
        mg_builder_add_field(builder, name, MG_FIELD_REAL, value);
    else
        mg_builder_add_text(builder, name, text);
}

static inline MgFieldsId get_next(const MgBuilder *builder, MgFieldsId field)
{
    return builder->field_keys.items[field].is_last ? MG_NO_FIELDS : field + 1;
}

static void copy_field(MgBuilder *builder, MgFieldsId field)
{
    const MgFieldKey key = builder->field_keys.items[field];
    mg_builder_add_field(builder, key.name, key.type, builder->field_values.items[field]);
}

MgFieldsId mg_builder_merge_fields(MgBuilder *builder, MgFieldsId first, MgFieldsId second)
{
    if (first == MG_NO_FIELDS || second == MG_NO_FIELDS)
        return first != MG_NO_FIELDS ? first : second;
    const uint32_t merge = builder->n_merges++;
    for (MgFieldsId at = second; at != MG_NO_FIELDS; at = get_next(builder, at))
        mg_int_map_set(&builder->merge_by_name, builder->field_keys.items[at].name, merge);
    for (MgFieldsId at = first; at != MG_NO_FIELDS; at = get_next(builder, at)) {
        if (mg_int_map_get(&builder->merge_by_name, builder->field_keys.items[at].name) != merge)
            copy_field(builder, at);
    }
    if (builder->open_fields == builder->field_keys.length)
        return second;
    for (MgFieldsId at = second; at != MG_NO_FIELDS; at = get_next(builder, at))
        copy_field(builder, at);
    return mg_builder_take_fields(builder);
}

void mg_builder_set_stack(MgBuilder *builder, MgFieldsId fields, MgStackId stack)
{
    builder->field_keys.items[fields].type = MG_FIELD_STACK;
    builder->field_values.items[fields] = (MgFieldValue){.stack = stack};
}

static MgFieldsId find_field(const MgBuilder *builder, MgFieldsId field, MgStringId name)
{
    const MgFieldKey *keys = builder->field_keys.items;
    while (field != MG_NO_FIELDS && keys[field].name != name)
        field = get_next(builder, field);
    return field;
}

bool mg_builder_find_integer(const MgBuilder *builder, MgFieldsId fields, MgStringId name,
                             int64_t *value)
{
    const MgFieldsId field = find_field(builder, fields, name);
    const MgFieldType type = builder->field_keys.items[field].type;
    if (type != MG_FIELD_INTEGER && type != MG_FIELD_UNSIGNED && type != MG_FIELD_ADDRESS)
        return false;
    *value = builder->field_values.items[field].integer;
    return true;
}

bool mg_builder_find_text(const MgBuilder *builder, MgFieldsId fields, MgStringId name,
                          MgStringId *value)
{
    const MgFieldsId field = find_field(builder, fields, name);
    if (field == MG_NO_FIELDS || builder->field_keys.items[field].type != MG_FIELD_TEXT)
        return false;
    *value = builder->field_values.items[field].text;
    return true;
}

MgStackId mg_builder_find_stack(const MgBuilder *builder, MgFieldsId fields, MgStringId name)
{
    const MgFieldsId field = find_field(builder, fields, name);
    return field != MG_NO_FIELDS && builder->field_keys.items[field].type == MG_FIELD_STACK
               ? builder->field_values.items[field].stack
               : MG_NONE;
}

MgFrame mg_builder_get_frame(const MgBuilder *builder, MgStackId stack)
{
    return builder->frames.items[stack];
}

MgStackId mg_builder_intern_stack(MgBuilder *builder, MgStackId caller, MgKindId function)
{
    const uint64_t key = mg_pair_key(caller, function);
    if (mg_int_map_get(&builder->stack_by_frame, key) == MG_NONE) {
        mg_int_map_set(&builder->stack_by_frame, key, (MgStackId)builder->frames.length);
        mg_vector_push(&builder->frames, (MgFrame){caller, function});
    }
    return mg_int_map_get(&builder->stack_by_frame, key);
}

void mg_builder_add_sample(MgBuilder *builder, MgResourceId resource, MgTime time, MgKindId kind,
                           MgStackId stack, double weight)
{
    mg_builder_add_field(builder, mg_builder_intern(builder, mg_span(MG_WEIGHT_FIELD)),
                         MG_FIELD_REAL, (MgFieldValue){.real = weight});
    if (stack != MG_NONE)
        mg_builder_add_field(builder, mg_builder_intern(builder, mg_span(MG_STACK_FIELD)),
                             MG_FIELD_STACK, (MgFieldValue){.stack = stack});
    const MgStringId track = mg_builder_intern(builder, mg_span(MG_SAMPLE_TRACK));
    mg_builder_add_event(builder, mg_builder_get_lane(builder, MG_RECORD_EVENT, resource, track),
                         time, kind, mg_builder_take_fields(builder));
    builder->trace->n_samples++;
}

void mg_builder_set_weight_unit(MgBuilder *builder, MgWeightUnit unit)
{
    builder->trace->weight_unit = unit;
}

void mg_builder_take_sample_types(MgBuilder *builder, GStrv types, uint32_t chosen)
{
    g_strfreev(builder->trace->sample_types);
    builder->trace->sample_types = types;
    builder->trace->sample_type = chosen;
}

void mg_builder_count_samples(MgBuilder *builder, uint64_t count)
{
    builder->trace->n_samples += count;
}
