/* Classifies 32 bytes at a time into a mask with one bit a byte, the first byte lowest. All 32 must
 * be readable, whatever the length of the text. */
#pragma once

#include <stdint.h>

#define MG_SCAN_BYTES 32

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

/* Spaces and control characters. */
static inline uint64_t mg_scan_blanks(const char *bytes)
{
    const __m128i space = _mm_set1_epi8(' ');
    return mg_scan_join(_mm_cmpeq_epi8(_mm_max_epu8(mg_scan_load(bytes), space), space),
                        _mm_cmpeq_epi8(_mm_max_epu8(mg_scan_load(bytes + 16), space), space));
}

#else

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
        mask |= (uint64_t)((uint8_t)bytes[i] <= ' ') << i;
    return mask;
}

#endif
