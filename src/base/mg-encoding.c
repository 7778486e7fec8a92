#include "base/mg-encoding.h"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

/* Out of 100. ICU gives up to 15 to an encoding that the bytes merely do not contradict. */
#define LEAST_CONFIDENCE 25
#define MAX_SAMPLE_BYTES 65536
#define PIVOT_UNITS 1024

struct MgTranscoder {
    UConverter *from;
    UConverter *to;
    UChar pivot[PIVOT_UNITS]; /* ICU's own buffer between the two converters */
    UChar *pivot_start;
    UChar *pivot_end;
};

const char *mg_encoding_detect(MgSpan bytes)
{
    UErrorCode status = U_ZERO_ERROR;
    UCharsetDetector *detector = ucsdet_open(&status);
    ucsdet_setText(detector, bytes.data, (int32_t)MIN(bytes.length, MAX_SAMPLE_BYTES), &status);
    int32_t count = 0;
    const UCharsetMatch **matches = ucsdet_detectAll(detector, &count, &status);
    const char *encoding = NULL;
    /* The best match comes first. ICU tells other encodings apart by the letters of natural
     * languages, which traces are not written in. */
    for (int32_t i = 0; i < count && encoding == NULL; i++) {
        const char *name = ucsdet_getName(matches[i], &status);
        if (g_str_has_prefix(name, "UTF-") &&
            ucsdet_getConfidence(matches[i], &status) >= LEAST_CONFIDENCE)
            encoding = g_intern_string(name);
    }
    ucsdet_close(detector);
    return encoding;
}

MgTranscoder *mg_transcoder_new(const char *encoding)
{
    g_return_val_if_fail(encoding != NULL, NULL);
    UErrorCode status = U_ZERO_ERROR;
    MgTranscoder *transcoder = g_new(MgTranscoder, 1);
    transcoder->from = ucnv_open(encoding, &status);
    transcoder->to = ucnv_open("UTF-8", &status);
    transcoder->pivot_start = transcoder->pivot_end = transcoder->pivot;
    if (U_FAILURE(status))
        g_error("ICU cannot convert from %s: %s", encoding, u_errorName(status));
    return transcoder;
}

void mg_transcoder_free(MgTranscoder *transcoder)
{
    g_return_if_fail(transcoder != NULL);
    ucnv_close(transcoder->from);
    ucnv_close(transcoder->to);
    g_free(transcoder);
}

size_t mg_transcoder_convert(MgTranscoder *transcoder, MgSpan piece, bool is_last, char *out)
{
    g_return_val_if_fail(transcoder != NULL && out != NULL, 0);
    UErrorCode status = U_ZERO_ERROR;
    char *end = out;
    ucnv_convertEx(transcoder->to, transcoder->from, &end, out + MG_TRANSCODED_BYTES(piece.length),
                   &piece.data, mg_span_end(piece), transcoder->pivot, &transcoder->pivot_start,
                   &transcoder->pivot_end, transcoder->pivot + PIVOT_UNITS, false, is_last,
                   &status);
    return (size_t)(end - out);
}
