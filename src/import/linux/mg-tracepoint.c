#include "import/linux/mg-tracepoint.h"

#include "base/mg-text.h"

static MgStringId intern(MgBuilder *builder, const char *name)
{
    return mg_builder_intern(builder, mg_span(name));
}

bool mg_tracepoint_parse_cpu(MgSpan word, int64_t *cpu)
{
    return mg_span_take(&word, "[") && mg_span_ends_with(word, "]") &&
           mg_text_parse_integer((MgSpan){word.data, word.length - 1}, cpu);
}

bool mg_tracepoint_parse_time(MgSpan word, MgTime *time)
{
    return mg_span_ends_with(word, ":") &&
           (mg_span_contains(word, ".") || mg_span_contains(word, ",")) &&
           mg_time_parse((MgSpan){word.data, word.length - 1}, MG_UNIT_S, time) == MG_TIME_OK;
}

MgSpan mg_tracepoint_cut_last_word(MgSpan *text)
{
    *text = mg_span_trim(*text);
    const char *end = mg_span_end(*text);
    while (text->length > 0 && !g_ascii_isspace(text->data[text->length - 1]))
        text->length--;
    const MgSpan word = mg_span_between(mg_span_end(*text), end);
    *text = mg_span_trim(*text);
    return word;
}

/* The length of the name in "name=", if `text` starts with one. */
static size_t measure_key(MgSpan text)
{
    size_t length = 0;
    while (length < text.length && (g_ascii_isalnum(text.data[length]) || text.data[length] == '_'))
        length++;
    return length < text.length && text.data[length] == '=' ? length : 0;
}

/* ftrace's option "fields" prints each number twice: "0x385b (14427)". */
static MgSpan pick_decimal(MgSpan value)
{
    MgSpan rest = value;
    int64_t number = 0;
    if (!mg_span_starts_with(value, "0x") || !mg_span_ends_with(value, ")"))
        return value;
    mg_span_cut(&rest, ' ');
    if (!mg_span_take(&rest, "("))
        return value;
    rest.length--;
    return mg_text_parse_integer(rest, &number) ? rest : value;
}

/* "comm=Web Content pid=12": a value runs up to the next key. */
static void add_pairs(MgBuilder *builder, MgSpan text)
{
    for (size_t length; (length = measure_key(text)) > 0;) {
        const MgSpan key = {text.data, length};
        text = mg_span_skip(text, length + 1);
        MgSpan value = {text.data, 0};
        while (value.length < text.length &&
               !(text.data[value.length] == ' ' &&
                 measure_key(mg_span_skip(text, value.length + 1)) > 0))
            value.length++;
        text = mg_span_trim(mg_span_skip(text, value.length));
        value.length -= mg_span_ends_with(value, " ==>") ? strlen(" ==>") : 0;
        if (mg_span_is(key, "vec") && mg_span_contains(value, " [action=")) {
            mg_builder_add_spelled(builder, intern(builder, "vec"), mg_span_cut(&value, ' '));
            mg_span_cut(&value, '=');
            mg_builder_add_text(builder, intern(builder, "action"), mg_span_cut(&value, ']'));
            continue;
        }
        if (mg_span_ends_with(key, "comm"))
            mg_builder_add_text(builder, mg_builder_intern(builder, key), value);
        else
            mg_builder_add_spelled(builder, mg_builder_intern(builder, key), pick_decimal(value));
    }
}

/* The short form that trace-cmd and newer perf print: "name:232 [120]". */
static bool add_task(MgBuilder *builder, MgSpan text, const char *comm_field, const char *pid_field)
{
    const char *priority = mg_span_find_last(text, " [");
    const MgSpan task = mg_span_between(text.data, priority != NULL ? priority : mg_span_end(text));
    const char *colon = mg_span_find_last(task, ":");
    int64_t pid = 0;
    if (colon == NULL ||
        !mg_text_parse_integer(mg_span_between(colon + 1, mg_span_end(task)), &pid))
        return false;
    mg_builder_add_text(builder, intern(builder, comm_field), mg_span_between(task.data, colon));
    mg_builder_add_integer(builder, intern(builder, pid_field), pid);
    return true;
}

static bool add_short_switch(MgBuilder *builder, MgSpan body)
{
    const char *arrow = mg_span_find(body, " ==> ");
    if (arrow == NULL)
        return false;
    MgSpan before = mg_span_between(body.data, arrow);
    mg_builder_add_text(builder, intern(builder, "prev_state"),
                        mg_tracepoint_cut_last_word(&before));
    return add_task(builder, before, "prev_comm", "prev_pid") &&
           add_task(builder, mg_span_between(arrow + strlen(" ==> "), mg_span_end(body)),
                    "next_comm", "next_pid");
}

void mg_tracepoint_add_fields(MgBuilder *builder, MgSpan event, MgSpan body)
{
    body = mg_span_trim(body);
    if (measure_key(body) > 0) {
        add_pairs(builder, body);
    } else if (mg_span_take(&body, "NR ")) {
        mg_builder_add_spelled(builder, intern(builder, "id"), mg_span_cut_word(&body));
        mg_builder_add_spelled(builder, intern(builder, mg_span_take(&body, "= ") ? "ret" : "args"),
                               body);
    } else if (body.length > 0 &&
               !(mg_span_ends_with(event, "sched_switch") && add_short_switch(builder, body)) &&
               !(mg_span_contains(event, "sched_wak") && add_task(builder, body, "comm", "pid"))) {
        mg_builder_add_text(builder, intern(builder, "text"), body);
    }
}
