#include "import/ctf/mg-ctf-metadata.h"

#include <stdint.h>

#define PACKET_MAGIC 0x75D11D57U
#define CONTENT_BITS_AT 24
#define PACKET_BITS_AT 28
#define MAJOR_VERSION_AT 35
#define HEADER_BYTES 37
#define SIGNATURE "/* CTF 1.8"
#define RECORD_SEPARATOR "\x1E"

static MgMetadataState unpack(MgSpan bytes, bool is_swapped, GString *text, size_t *damage)
{
    for (*damage = 0; *damage < bytes.length;) {
        const MgSpan packet = mg_span_skip(bytes, *damage);
        if (packet.length < HEADER_BYTES ||
            mg_span_read_word(packet, 0, is_swapped) != PACKET_MAGIC)
            return MG_METADATA_DAMAGED;
        if (packet.data[MAJOR_VERSION_AT] == 2)
            return MG_METADATA_VERSION_2;
        const size_t content = mg_span_read_word(packet, CONTENT_BITS_AT, is_swapped) / 8;
        const size_t size = mg_span_read_word(packet, PACKET_BITS_AT, is_swapped) / 8;
        if (content < HEADER_BYTES || content > size || content > packet.length)
            return MG_METADATA_DAMAGED;
        g_string_append_len(text, packet.data + HEADER_BYTES, (gssize)(content - HEADER_BYTES));
        *damage += size;
    }
    return *damage == bytes.length ? MG_METADATA_SOUND : MG_METADATA_NEEDS_REWRITING;
}

MgMetadataState mg_ctf_check_metadata(MgSpan bytes, GString *text, size_t *damage)
{
    MgMetadataState state = MG_METADATA_SOUND;
    *damage = 0;
    const bool is_swapped = bytes.length >= 4 && mg_span_read_word(bytes, 0, true) == PACKET_MAGIC;
    if (is_swapped || (bytes.length >= 4 && mg_span_read_word(bytes, 0, false) == PACKET_MAGIC)) {
        state = unpack(bytes, is_swapped, text, damage);
    } else {
        MgSpan plain = bytes;
        mg_span_take(&plain, "\uFEFF");
        plain = mg_span_trim(plain);
        if (mg_span_starts_with(plain, RECORD_SEPARATOR) || mg_span_starts_with(plain, "{"))
            return MG_METADATA_VERSION_2;
        if (plain.length == 0)
            return MG_METADATA_DAMAGED;
        g_string_append_len(text, plain.data, (gssize)plain.length);
        state = !mg_span_starts_with(plain, "/* CTF ") ? MG_METADATA_UNSIGNED
                : plain.data != bytes.data             ? MG_METADATA_NEEDS_REWRITING
                                                       : state;
    }
    if (!g_str_has_prefix(text->str, SIGNATURE))
        g_string_prepend(text, SIGNATURE " */\n");
    g_string_append_c(text, '\n');
    return state;
}
