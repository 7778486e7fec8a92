#include "import/ctf/mg-ctf-sender.h"

#include "base/mg-text.h"
#include "config.h"
#include "trace/mg-trace.h"

#include <errno.h>
#include <unistd.h>

#define FLUSH_BYTES ((size_t)256 << 10)
/* An array's text stops here, and ends in an ellipsis. */
#define MAX_ARRAY_TEXT 65536

/* How to read one field. The shapes of an event class are worked out once, at its first event. */
typedef enum {
    SKIPPED,
    SIGNED,
    UNSIGNED,
    ADDRESS,
    REAL,
    STRING,
    STRUCTURE,
    VARIANT,
    OTHER,
    THREAD_ID,
    PROCESS_ID,
    COMMAND, /* contexts, which go in the header */
} FieldTreatment;

typedef struct Shape Shape;
struct Shape {
    FieldTreatment reading;
    bool is_signed;
    uint32_t name;
    uint64_t n_children;
    Shape *children;
};

typedef struct {
    uint32_t name;
    Shape scopes[3]; /* common context, specific context, payload */
} Plan;

struct MgCtfSender {
    MG_VECTOR(char) pending;
    MgStrings names;
    MG_VECTOR(Plan) plans;
    MgIntMap plan_by_class;
    GString *text;
    MgCtfHeader header;
};

MgCtfSender *mg_ctf_sender_new(void)
{
    MgCtfSender *sender = g_new0(MgCtfSender, 1);
    sender->text = g_string_new(NULL);
    return sender;
}

void mg_ctf_sender_flush(MgCtfSender *sender)
{
    for (size_t at = 0; at < sender->pending.length;) {
        const ssize_t written =
            write(MG_CTF_WIRE_FD, sender->pending.items + at, sender->pending.length - at);
        if (written < 0 && errno != EINTR) /* the parent has gone */
            _exit(1);
        at += (size_t)MAX(written, 0);
    }
    sender->pending.length = 0;
}

static inline char *make_room(MgCtfSender *sender, size_t size)
{
    mg_vector_reserve(&sender->pending, sender->pending.length + size);
    sender->pending.length += size;
    return sender->pending.items + sender->pending.length - size;
}

static void append_padded(MgCtfSender *sender, MgSpan bytes, size_t padded)
{
    char *room = make_room(sender, padded);
    if (padded > 0)
        memset(room + padded - 8, 0, 8);
    memcpy(room, bytes.data, bytes.length);
}

static void append_note(MgCtfSender *sender, MgCtfSort sort, uint32_t subject, const char *first,
                        const char *second)
{
    g_autoptr(GString) text = g_string_new(first);
    g_string_append(g_string_append_c(text, '\0'), second != NULL ? second : "");
    const size_t padded = mg_ctf_pad(text->len + 1);
    const MgCtfHeader header = {(uint32_t)(sizeof header + padded), sort, subject};
    memcpy(make_room(sender, sizeof header), &header, sizeof header);
    append_padded(sender, (MgSpan){text->str, text->len}, padded);
}

void mg_ctf_send_note(MgCtfSender *sender, MgCtfSort sort, uint32_t subject, const char *first,
                      const char *second)
{
    append_note(sender, sort, subject, first, second);
    mg_ctf_sender_flush(sender);
}

void mg_ctf_send_header(MgCtfSender *sender, MgCtfHeader header)
{
    header.size = sizeof header;
    memcpy(make_room(sender, sizeof header), &header, sizeof header);
}

static uint32_t send_name(MgCtfSender *sender, const char *name)
{
    const uint32_t known = mg_strings_count(&sender->names);
    const uint32_t id = mg_strings_intern(&sender->names, mg_span(name));
    if (id == known)
        append_note(sender, MG_CTF_NAME, id, name, NULL);
    return id;
}

static bool is_hex(const bt_field_class *class)
{
    return bt_field_class_integer_get_preferred_display_base(class) ==
           BT_FIELD_CLASS_INTEGER_PREFERRED_DISPLAY_BASE_HEXADECIMAL;
}

/* A member's name is its path, with dots; a variant's options take the variant's name. */
static Shape make_shape(MgCtfSender *sender, const bt_field_class *class, const char *name)
{
    if (class == NULL)
        return (Shape){SKIPPED};
    const bt_field_class_type type = bt_field_class_get_type(class);
    Shape shape = {OTHER, bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER),
                   send_name(sender, name)};
    if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_INTEGER)) {
        shape.reading = shape.is_signed ? SIGNED : is_hex(class) ? ADDRESS : UNSIGNED;
    } else if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_REAL)) {
        shape.reading = REAL;
    } else if (type == BT_FIELD_CLASS_TYPE_STRING) {
        shape.reading = STRING;
    } else if (type == BT_FIELD_CLASS_TYPE_STRUCTURE) {
        shape.reading = STRUCTURE;
        shape.n_children = bt_field_class_structure_get_member_count(class);
    } else if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_VARIANT)) {
        shape.reading = VARIANT;
        shape.n_children = bt_field_class_variant_get_option_count(class);
    }
    shape.children = g_new0(Shape, shape.n_children);
    for (uint64_t i = 0; i < shape.n_children && shape.reading == VARIANT; i++)
        shape.children[i] =
            make_shape(sender,
                       bt_field_class_variant_option_borrow_field_class_const(
                           bt_field_class_variant_borrow_option_by_index_const(class, i)),
                       name);
    for (uint64_t i = 0; i < shape.n_children && shape.reading == STRUCTURE; i++) {
        const bt_field_class_structure_member *member =
            bt_field_class_structure_borrow_member_by_index_const(class, i);
        const char *own_name = bt_field_class_structure_member_get_name(member);
        g_autofree char *path = g_strconcat(name, *name != '\0' ? "." : "", own_name, NULL);
        /* LTTng writes each sequence's length beside it. */
        if (own_name[0] != '_' || !g_str_has_suffix(own_name, "_length"))
            shape.children[i] = make_shape(
                sender, bt_field_class_structure_member_borrow_field_class_const(member), path);
    }
    return shape;
}

/* Turns the first member of `scope` that has one of `names` into a part of the header. */
static void promote(const MgCtfSender *sender, const Shape *scope, FieldTreatment reading,
                    const char *const *names)
{
    for (; *names != NULL; names++) {
        for (Shape *member = scope->children; member < scope->children + scope->n_children;
             member++) {
            const bool fits = reading == COMMAND
                                  ? member->reading == STRING
                                  : member->reading >= SIGNED && member->reading <= ADDRESS;
            if (fits && strcmp(mg_strings_get(&sender->names, member->name), *names) == 0) {
                member->reading = reading;
                return;
            }
        }
    }
}

static const Plan *get_plan(MgCtfSender *sender, const bt_event_class *class)
{
    uint32_t index = mg_int_map_get(&sender->plan_by_class, (uintptr_t) class);
    if (G_LIKELY(index != MG_NONE))
        return &sender->plans.items[index];
    const char *name = bt_event_class_get_name(class);
    const Plan plan = {
        send_name(sender, name != NULL ? name : "(unnamed)"),
        {make_shape(sender,
                    bt_stream_class_borrow_event_common_context_field_class_const(
                        bt_event_class_borrow_stream_class_const(class)),
                    ""),
         make_shape(sender, bt_event_class_borrow_specific_context_field_class_const(class), ""),
         make_shape(sender, bt_event_class_borrow_payload_field_class_const(class), "")}};
    if (plan.scopes[0].n_children > 0) {
        promote(sender, &plan.scopes[0], THREAD_ID, (const char *[]){"tid", "vtid", NULL});
        promote(sender, &plan.scopes[0], PROCESS_ID, (const char *[]){"pid", "vpid", NULL});
        promote(sender, &plan.scopes[0], COMMAND, (const char *[]){"procname", NULL});
    }
    if (plan.scopes[2].n_children > 0) {
        promote(sender, &plan.scopes[2], THREAD_ID, (const char *[]){"perf_tid", NULL});
        promote(sender, &plan.scopes[2], PROCESS_ID, (const char *[]){"perf_pid", NULL});
    }
    bt_event_class_get_ref(class); /* or its address could come to mean another */
    mg_int_map_set(&sender->plan_by_class, (uintptr_t) class, (uint32_t)sender->plans.length);
    mg_vector_push(&sender->plans, plan);
    return &mg_vector_last(&sender->plans);
}

static double get_real(const bt_field *field)
{
    return bt_field_get_class_type(field) == BT_FIELD_CLASS_TYPE_SINGLE_PRECISION_REAL
               ? bt_field_real_single_precision_get_value(field)
               : bt_field_real_double_precision_get_value(field);
}

static void append_digits(GString *text, uint64_t value, unsigned base)
{
    char digits[20];
    size_t at = sizeof digits;
    do
        digits[--at] = "0123456789abcdef"[base == 16 ? value % 16 : value % 10];
    while ((value = base == 16 ? value / 16 : value / 10) > 0);
    g_string_append_len(text, digits + at, (gssize)(sizeof digits - at));
}

/* Arrays, and whatever lies in them, are kept as text: "[127, 0, 0, 1]". */
static void append_text(GString *text, const bt_field *field)
{
    const bt_field_class_type type = field != NULL ? bt_field_get_class_type(field) : 0;
    const bool is_array = bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_ARRAY);
    if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER)) {
        const bool wants_hex = is_hex(bt_field_borrow_class_const(field));
        append_digits(wants_hex ? g_string_append(text, "0x") : text,
                      bt_field_integer_unsigned_get_value(field), wants_hex ? 16 : 10);
    } else if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER)) {
        g_string_append_printf(text, "%" G_GINT64_FORMAT, bt_field_integer_signed_get_value(field));
    } else if (is_array || type == BT_FIELD_CLASS_TYPE_STRUCTURE) {
        const uint64_t count =
            is_array
                ? bt_field_array_get_length(field)
                : bt_field_class_structure_get_member_count(bt_field_borrow_class_const(field));
        g_string_append_c(text, '[');
        uint64_t i = 0;
        for (; i < count && text->len < MAX_ARRAY_TEXT; i++)
            append_text(i > 0 ? g_string_append_len(text, ", ", 2) : text,
                        is_array ? bt_field_array_borrow_element_field_by_index_const(field, i)
                                 : bt_field_structure_borrow_member_field_by_index_const(field, i));
        g_string_append(text, i < count ? "…]" : "]");
    } else if (type == BT_FIELD_CLASS_TYPE_STRING) {
        g_string_append(text, bt_field_string_get_value(field));
    } else if (type == BT_FIELD_CLASS_TYPE_BOOL) {
        g_string_append(text, bt_field_bool_get_value(field) ? "true" : "false");
    } else if (type == BT_FIELD_CLASS_TYPE_BIT_ARRAY) {
        append_digits(g_string_append(text, "0x"), bt_field_bit_array_get_value_as_integer(field),
                      16);
    } else if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_REAL)) {
        mg_text_append_double(text, get_real(field));
    } else if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_VARIANT)) {
        append_text(text, bt_field_variant_borrow_selected_option_field_const(field));
    } else if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_OPTION)) {
        append_text(text, bt_field_option_borrow_field_const(field));
#if MG_HAVE_CTF2
    } else if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_BLOB)) {
        g_string_append_c(text, '[');
        for (uint64_t i = 0; i < bt_field_blob_get_length(field) && text->len < MAX_ARRAY_TEXT; i++)
            append_digits(g_string_append(text, i > 0 ? ", 0x" : "0x"),
                          bt_field_blob_get_data_const(field)[i], 16);
        g_string_append_c(text, ']');
#endif
    }
}

static inline void send_number(MgCtfSender *sender, uint32_t name, MgFieldType type,
                               MgFieldValue value)
{
    char *room = make_room(sender, sizeof(MgCtfField) + sizeof value);
    memcpy(room, &(MgCtfField){name, type, 0}, sizeof(MgCtfField));
    memcpy(room + sizeof(MgCtfField), &value, sizeof value);
}

static void send_text(MgCtfSender *sender, uint32_t name, MgSpan text)
{
    text.length = MIN(text.length, MG_CTF_MAX_MESSAGE / 16);
    memcpy(make_room(sender, sizeof(MgCtfField)),
           &(MgCtfField){name, MG_FIELD_TEXT, (uint32_t)text.length}, sizeof(MgCtfField));
    append_padded(sender, text, mg_ctf_pad(text.length));
}

static inline int64_t get_integer(const Shape *shape, const bt_field *field)
{
    return shape->is_signed ? bt_field_integer_signed_get_value(field)
                            : (int64_t)bt_field_integer_unsigned_get_value(field);
}

static void send_field(MgCtfSender *sender, const Shape *shape, const bt_field *field)
{
    MgFieldValue value;
    switch (shape->reading) {
    case SKIPPED:
        break;
    case SIGNED:
    case UNSIGNED:
    case ADDRESS:
        value.integer = get_integer(shape, field);
        send_number(sender, shape->name,
                    shape->reading == ADDRESS                ? MG_FIELD_ADDRESS
                    : shape->is_signed || value.integer >= 0 ? MG_FIELD_INTEGER
                                                             : MG_FIELD_UNSIGNED,
                    value);
        break;
    case REAL:
        send_number(sender, shape->name, MG_FIELD_REAL, (MgFieldValue){.real = get_real(field)});
        break;
    case STRING:
        send_text(sender, shape->name, mg_span(bt_field_string_get_value(field)));
        break;
    case STRUCTURE:
        for (uint64_t i = 0; i < shape->n_children; i++)
            send_field(sender, &shape->children[i],
                       bt_field_structure_borrow_member_field_by_index_const(field, i));
        break;
    case VARIANT:
        send_field(sender, &shape->children[bt_field_variant_get_selected_option_index(field)],
                   bt_field_variant_borrow_selected_option_field_const(field));
        break;
    case OTHER:
        append_text(g_string_truncate(sender->text, 0), field);
        if (strcmp(sender->text->str, "[]") != 0)
            send_text(sender, shape->name, (MgSpan){sender->text->str, sender->text->len});
        break;
    case THREAD_ID:
        sender->header.tid = get_integer(shape, field);
        break;
    case PROCESS_ID:
        sender->header.pid = get_integer(shape, field);
        break;
    case COMMAND:
        g_strlcpy(sender->header.command, bt_field_string_get_value(field),
                  sizeof sender->header.command);
        break;
    }
}

void mg_ctf_send_event(MgCtfSender *sender, MgCtfHeader header, const bt_event *event)
{
    const Plan *plan = get_plan(sender, bt_event_borrow_class_const(event));
    const size_t start = sender->pending.length;
    make_room(sender, sizeof header);
    sender->header = header;
    send_field(sender, &plan->scopes[0], bt_event_borrow_common_context_field_const(event));
    send_field(sender, &plan->scopes[1], bt_event_borrow_specific_context_field_const(event));
    send_field(sender, &plan->scopes[2], bt_event_borrow_payload_field_const(event));
    sender->header.sort = MG_CTF_EVENT;
    sender->header.subject = plan->name;
    sender->header.size = (uint32_t)(sender->pending.length - start);
    memcpy(sender->pending.items + start, &sender->header, sizeof header);
    if (sender->pending.length >= FLUSH_BYTES)
        mg_ctf_sender_flush(sender);
}

int64_t mg_ctf_get_time(const bt_clock_snapshot *snapshot)
{
    int64_t time = 0;
    if (bt_clock_snapshot_get_ns_from_origin(snapshot, &time) ==
            BT_CLOCK_SNAPSHOT_GET_NS_FROM_ORIGIN_STATUS_OK &&
        time >= -MG_TIME_MAX && time <= MG_TIME_MAX)
        return time;
    bt_current_thread_clear_error();
    return MG_CTF_NO_TIME;
}

int64_t mg_ctf_get_cpu(const bt_packet *packet)
{
    const bt_field *context = bt_packet_borrow_context_field_const(packet);
    const bt_field *cpu =
        context != NULL ? bt_field_structure_borrow_member_field_by_name_const(context, "cpu_id")
                        : NULL;
    return cpu != NULL && bt_field_class_type_is(bt_field_get_class_type(cpu),
                                                 BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER)
               ? (int64_t)bt_field_integer_unsigned_get_value(cpu)
               : -1;
}
