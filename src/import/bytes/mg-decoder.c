#include "import/bytes/mg-decoder.h"

#define ZLIB_CONST
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define GZIP_WINDOW_BITS (16 + MAX_WBITS)
#define ZSTD_LONG_WINDOW_BITS 31

typedef enum {
    GZIP,
    XZ,
    ZSTD,
} Codec;

struct MgDecoder {
    Codec codec;
    bool is_complete;
    bool lacks_memory;
    z_stream gzip;
    lzma_stream xz;
    ZSTD_DStream *zstd;
};

static bool has_magic(MgSpan head, const char *magic, size_t length)
{
    return head.length >= length && memcmp(head.data, magic, length) == 0;
}

MgDecoder *mg_decoder_new(MgSpan head)
{
    g_autofree MgDecoder *decoder = g_new0(MgDecoder, 1);
    bool ready = false;
    if (has_magic(head, "\x1F\x8B", 2)) {
        decoder->codec = GZIP;
        ready = inflateInit2(&decoder->gzip, GZIP_WINDOW_BITS) == Z_OK;
    } else if (has_magic(head, "\3757zXZ\0", 6)) {
        decoder->codec = XZ;
        ready = lzma_stream_decoder(&decoder->xz, UINT64_MAX, LZMA_CONCATENATED) == LZMA_OK;
    } else if (has_magic(head, "\x28\xB5\x2F\xFD", 4) || has_magic(head, "\x50\x2A\x4D\x18", 4)) {
        decoder->codec = ZSTD;
        decoder->zstd = ZSTD_createDStream();
        ready = decoder->zstd != NULL;
        if (ready)
            ZSTD_DCtx_setParameter(decoder->zstd, ZSTD_d_windowLogMax, ZSTD_LONG_WINDOW_BITS);
    }
    return ready ? g_steal_pointer(&decoder) : NULL;
}

void mg_decoder_free(MgDecoder *decoder)
{
    g_return_if_fail(decoder != NULL);
    if (decoder->codec == GZIP)
        inflateEnd(&decoder->gzip);
    else if (decoder->codec == XZ)
        lzma_end(&decoder->xz);
    else
        ZSTD_freeDStream(decoder->zstd);
    g_free(decoder);
}

const char *mg_decoder_get_name(const MgDecoder *decoder)
{
    static const char *const names[] = {[GZIP] = "gzip", [XZ] = "xz", [ZSTD] = "zstd"};
    return names[decoder->codec];
}

bool mg_decoder_is_complete(const MgDecoder *decoder)
{
    return decoder->is_complete;
}

bool mg_decoder_lacks_memory(const MgDecoder *decoder)
{
    return decoder->lacks_memory;
}

static bool run_gzip(MgDecoder *decoder, MgSpan *input, char *out, size_t *size)
{
    z_stream *stream = &decoder->gzip;
    if (decoder->is_complete) {
        /* Tape and tar tools pad the file with zeros. */
        while (input->length > 0 && input->data[0] == '\0')
            *input = mg_span_skip(*input, 1);
        if (input->length == 0) {
            *size = 0;
            return true;
        }
        inflateReset(stream);
    }
    stream->next_in = (const Bytef *)input->data;
    stream->avail_in = (uInt)input->length;
    stream->next_out = (Bytef *)out;
    stream->avail_out = (uInt)*size;
    const int status = inflate(stream, Z_NO_FLUSH);
    *input = mg_span_skip(*input, input->length - stream->avail_in);
    *size -= stream->avail_out;
    decoder->is_complete = status == Z_STREAM_END;
    decoder->lacks_memory = status == Z_MEM_ERROR;
    return status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR;
}

static bool run_xz(MgDecoder *decoder, MgSpan *input, char *out, size_t *size)
{
    lzma_stream *stream = &decoder->xz;
    stream->next_in = (const uint8_t *)input->data;
    stream->avail_in = input->length;
    stream->next_out = (uint8_t *)out;
    stream->avail_out = *size;
    const lzma_ret status = lzma_code(stream, input->length > 0 ? LZMA_RUN : LZMA_FINISH);
    *input = mg_span_skip(*input, input->length - stream->avail_in);
    *size -= stream->avail_out;
    decoder->is_complete = status == LZMA_STREAM_END;
    decoder->lacks_memory = status == LZMA_MEM_ERROR;
    return status == LZMA_OK || status == LZMA_STREAM_END || status == LZMA_BUF_ERROR;
}

static bool run_zstd(MgDecoder *decoder, MgSpan *input, char *out, size_t *size)
{
    ZSTD_inBuffer from = {input->data, input->length, 0};
    ZSTD_outBuffer to = {out, *size, 0};
    const size_t status = ZSTD_decompressStream(decoder->zstd, &to, &from);
    *input = mg_span_skip(*input, from.pos);
    *size = to.pos;
    if (from.pos > 0 || to.pos > 0)
        decoder->is_complete = status == 0;
    decoder->lacks_memory = ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation;
    return !ZSTD_isError(status);
}

bool mg_decoder_run(MgDecoder *decoder, MgSpan *input, char *out, size_t *size)
{
    if (decoder->codec == GZIP)
        return run_gzip(decoder, input, out, size);
    if (decoder->codec == XZ)
        return run_xz(decoder, input, out, size);
    return run_zstd(decoder, input, out, size);
}
