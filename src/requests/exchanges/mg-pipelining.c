#include "requests/exchanges/mg-pipelining.h"

#include "requests/exchanges/mg-payloads.h"

/* In bytes, of an answer to a command that was never seen answered. */
#define DEFAULT_SIZE 16

size_t mg_answer_shapes_cut(MgAnswerShapes *shapes, MgStringId command, MgSpan *rest, bool is_sure)
{
    const uint32_t usual = mg_int_map_get(&shapes->sizes, command);
    const MgSpan answer = *rest;
    const size_t size = mg_payload_cut_resp(rest);
    const char *line_end = answer.length > 0 ? memchr(answer.data, '\n', answer.length) : NULL;
    const bool is_cut_list = rest->length == 0 && line_end != NULL && *answer.data == '*';
    if (line_end == NULL || (is_cut_list && usual != MG_NONE && size < usual / 2))
        return usual != MG_NONE ? usual : DEFAULT_SIZE;
    if (is_sure && *answer.data != '-') {
        mg_int_map_set(&shapes->types, command, (uint8_t)*answer.data);
        mg_int_map_set(&shapes->sizes, command, (uint32_t)MIN(size, G_MAXINT32));
    }
    return size;
}

static bool agrees(const MgAnswerShapes *shapes, MgSpan rest, const MgStringId *commands,
                   size_t count)
{
    for (size_t i = 0; i < count && rest.length > 0; i++) {
        const uint32_t type = mg_int_map_get(&shapes->types, commands[i]);
        if (type != MG_NONE && *rest.data != '-' && type != (uint8_t)*rest.data)
            return false;
        mg_payload_cut_resp(&rest);
    }
    return rest.length == 0 || count > MG_MAX_SLIP;
}

size_t mg_answer_shapes_align(const MgAnswerShapes *shapes, MgSpan payload,
                              const MgStringId *commands, size_t count, size_t expected)
{
    for (size_t slip = 0; slip <= MG_MAX_SLIP; slip++) {
        const size_t later = expected + slip;
        if (later < count && agrees(shapes, payload, commands + later, count - later))
            return later;
        const size_t earlier = expected - slip;
        if (slip <= expected && agrees(shapes, payload, commands + earlier, count - earlier))
            return earlier;
    }
    return expected;
}

void mg_answer_shapes_clear(MgAnswerShapes *shapes)
{
    mg_int_map_clear(&shapes->types);
    mg_int_map_clear(&shapes->sizes);
}
