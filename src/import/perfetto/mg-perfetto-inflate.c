#include "import/perfetto/mg-perfetto-inflate.h"

#include "import/bytes/mg-decoder.h"

#define ZLIB_CONST
#include <zlib.h>

#define STEP_BYTES ((size_t)64 << 10)

static bool decode(MgDecoder *decoder, MgSpan data, size_t most, MgInflated *out)
{
    for (size_t size = 1; size > 0 || data.length > 0; out->length += size) {
        size = STEP_BYTES;
        mg_vector_reserve(out, out->length + size);
        if (out->length > most || !mg_decoder_run(decoder, &data, out->items + out->length, &size))
            return false;
    }
    return mg_decoder_is_complete(decoder);
}

bool mg_perfetto_inflate(MgSpan data, size_t most, MgInflated *out)
{
    out->length = 0;
    MgDecoder *decoder = mg_decoder_new(data);
    if (decoder != NULL) {
        const bool is_whole = decode(decoder, data, most, out);
        mg_decoder_free(decoder);
        return is_whole;
    }
    z_stream stream = {.next_in = (const Bytef *)data.data, .avail_in = (uInt)data.length};
    int status = inflateInit(&stream);
    while (status == Z_OK && out->length <= most) {
        mg_vector_reserve(out, out->length + STEP_BYTES);
        stream.next_out = (Bytef *)out->items + out->length;
        stream.avail_out = STEP_BYTES;
        status = inflate(&stream, Z_NO_FLUSH);
        out->length += STEP_BYTES - stream.avail_out;
    }
    inflateEnd(&stream);
    return status == Z_STREAM_END;
}
