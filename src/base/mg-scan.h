/* Classifies 32 bytes at a time into a mask with one bit a byte, the first byte lowest. All 32 must
 * be readable, whatever the length of the text. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define MG_SCAN_BYTES 32

/* What separates words: white space, and the control characters below it, such as NUL. */
static inline bool mg_is_blank(char c)
{
    return (uint8_t)c <= '\r' || c == ' ';
}

#ifdef __SSE2__
#include <emmintrin.h>

static inline __m128i mg_scan_load(const char *bytes)
{
    return _mm_loadu_si128((const __m128i *)(const void *)bytes);
}

static inline uint64_t mg_scan_join(__m128i low, __m128i high)
{
    return (uint64_t)_mm_movemask_epi8(low) | (uint64_t)_mm_movemask_epi8(high) << 16;
}

static inline uint64_t mg_scan_for(const char *bytes, char wanted)
{
    const __m128i all = _mm_set1_epi8(wanted);
    return mg_scan_join(_mm_cmpeq_epi8(mg_scan_load(bytes), all),
                        _mm_cmpeq_epi8(mg_scan_load(bytes + 16), all));
}

static inline __m128i mg_scan_match_blanks(__m128i bytes)
{
    const __m128i last_control = _mm_set1_epi8('\r');
    return _mm_or_si128(_mm_cmpeq_epi8(_mm_max_epu8(bytes, last_control), last_control),
                        _mm_cmpeq_epi8(bytes, _mm_set1_epi8(' ')));
}

static inline uint64_t mg_scan_blanks(const char *bytes)
{
    return mg_scan_join(mg_scan_match_blanks(mg_scan_load(bytes)),
                        mg_scan_match_blanks(mg_scan_load(bytes + 16)));
}

/* The place of the first quote, backslash or line feed; the last place if there is none. */
static inline int mg_scan_find_string_stop(const char *bytes)
{
    for (int half = 0;; half += 16) {
        const __m128i text = mg_scan_load(bytes + half);
        const int stops =
            _mm_movemask_epi8(_mm_or_si128(_mm_or_si128(_mm_cmpeq_epi8(text, _mm_set1_epi8('"')),
                                                        _mm_cmpeq_epi8(text, _mm_set1_epi8('\\'))),
                                           _mm_cmpeq_epi8(text, _mm_set1_epi8('\n'))));
        if (stops != 0 || half > 0)
            return half + __builtin_ctz((unsigned)stops | 1U << 15);
    }
}

static inline __m128i mg_scan_match_decimal(__m128i bytes)
{
    const __m128i digits = _mm_sub_epi8(bytes, _mm_set1_epi8('0'));
    return _mm_or_si128(_mm_cmpeq_epi8(_mm_min_epu8(digits, _mm_set1_epi8(9)), digits),
                        _mm_cmpeq_epi8(bytes, _mm_set1_epi8('.')));
}

/* How many digits and points come first. */
static inline int mg_scan_measure_decimal(const char *bytes)
{
    return __builtin_ctzll(~mg_scan_join(mg_scan_match_decimal(mg_scan_load(bytes)),
                                         mg_scan_match_decimal(mg_scan_load(bytes + 16))));
}

#else

static inline int mg_scan_find_string_stop(const char *bytes)
{
    int at = 0;
    while (at < MG_SCAN_BYTES - 1 && bytes[at] != '"' && bytes[at] != '\\' && bytes[at] != '\n')
        at++;
    return at;
}

static inline int mg_scan_measure_decimal(const char *bytes)
{
    int at = 0;
    while (at < MG_SCAN_BYTES && ((bytes[at] >= '0' && bytes[at] <= '9') || bytes[at] == '.'))
        at++;
    return at;
}

static inline uint64_t mg_scan_for(const char *bytes, char wanted)
{
    uint64_t mask = 0;
    for (int i = 0; i < MG_SCAN_BYTES; i++)
        mask |= (uint64_t)(bytes[i] == wanted) << i;
    return mask;
}

static inline uint64_t mg_scan_blanks(const char *bytes)
{
    uint64_t mask = 0;
    for (int i = 0; i < MG_SCAN_BYTES; i++)
        mask |= (uint64_t)mg_is_blank(bytes[i]) << i;
    return mask;
}

#endif
