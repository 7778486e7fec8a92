#include "import/ctf/mg-ctf-cut-stream.h"

#include "base/mg-vector.h"
#include "config.h"

#include <fcntl.h>
#include <unistd.h>

/* A packet's size is among its first bytes, as a number of bits. */
#define HEADER_BYTES_SEARCHED 160
#define MAX_PACKET_BYTES ((uint64_t)1 << 30)
#define MAX_SIZES_TRIED 24

typedef MG_VECTOR(uint64_t) Sizes;

/* The lengths that the file would have, were any number at `start` the size of its packets. */
static void guess_sizes(MgSpan bytes, size_t start, Sizes *sizes)
{
    for (size_t at = start; at + 4 <= MIN(bytes.length, start + HEADER_BYTES_SEARCHED); at++) {
        const uint32_t readings[] = {mg_span_read_word(bytes, at, false),
                                     mg_span_read_word(bytes, at, true)};
        for (size_t i = 0; i < G_N_ELEMENTS(readings); i++) {
            const uint64_t packet = readings[i] / 8;
            if (readings[i] % 8 == 0 && packet > at - start && packet <= MAX_PACKET_BYTES)
                mg_vector_push(sizes,
                               start + (bytes.length - start + packet - 1) / packet * packet);
        }
    }
}

/* Tracers like round sizes, and a small one is likelier than a large. */
static int compare_sizes(const void *first, const void *second)
{
    const uint64_t a = *(const uint64_t *)first;
    const uint64_t b = *(const uint64_t *)second;
    return (a % 4096 == 0) != (b % 4096 == 0) ? (a % 4096 == 0 ? -1 : 1) : (a > b) - (a < b);
}

static bool write_word(const char *path, size_t at, uint32_t word)
{
    const int fd = open(path, O_WRONLY | O_CLOEXEC);
    return fd >= 0 && (pwrite(fd, &word, sizeof word, (off_t)at) == sizeof word) & (close(fd) == 0);
}

/* Makes the packet at `start` say that its content ends at the cut. That number stands beside the
 * packet's size, which is at `size_at`, and may equal it. */
static bool shorten_content(const MgCutStream *cut, size_t start, size_t size_at, bool is_swapped)
{
    static const int distances[] = {8, -8, 4, -4, 0};
    const uint32_t kept_bits = (uint32_t)(cut->bytes.length - start) * 8;
    for (size_t i = 0; i < G_N_ELEMENTS(distances); i++) {
        const size_t at = size_at + (size_t)distances[i];
        if (at < start || at > cut->bytes.length - 4)
            continue;
        const uint32_t bits = mg_span_read_word(cut->bytes, at, is_swapped);
        if (bits <= kept_bits || bits > mg_span_read_word(cut->bytes, size_at, is_swapped))
            continue;
        if (write_word(cut->copy, at, is_swapped ? GUINT32_SWAP_LE_BE(kept_bits) : kept_bits) &&
            cut->is_accepted(cut->data))
            return true;
        write_word(cut->copy, at, mg_span_read_word(cut->bytes, at, false));
    }
    return false;
}

static bool mark_end(const MgCutStream *cut, size_t start, uint64_t padded_length)
{
    for (size_t at = start; at + 4 <= MIN(cut->bytes.length, start + HEADER_BYTES_SEARCHED); at++) {
        for (int is_swapped = 0; is_swapped < 2; is_swapped++) {
            if (mg_span_read_word(cut->bytes, at, is_swapped) == (padded_length - start) * 8 &&
                shorten_content(cut, start, at, is_swapped))
                return true;
        }
    }
    return false;
}

bool mg_cut_stream_mend(MgCutStream *cut)
{
    g_return_val_if_fail(cut != NULL, false);
    const MgSpan bytes = cut->bytes;
    size_t last_packet = bytes.length >= 4 ? bytes.length - 4 : 0;
    while (last_packet > 0 && memcmp(bytes.data + last_packet, bytes.data, 4) != 0)
        last_packet--;
    Sizes sizes = {0};
    mg_vector_reserve(&sizes, 1);
    guess_sizes(bytes, last_packet, &sizes);
    if (last_packet > 0)
        guess_sizes(bytes, 0, &sizes);
    qsort(sizes.items, sizes.length, sizeof(uint64_t), compare_sizes);
    bool is_found = false;
    for (size_t i = 0, n_tried = 0; i < sizes.length && n_tried < MAX_SIZES_TRIED && !is_found;
         i++) {
        if (i > 0 && sizes.items[i] == sizes.items[i - 1])
            continue;
        n_tried++;
        is_found = truncate(cut->copy, (off_t)sizes.items[i]) == 0 && cut->is_accepted(cut->data);
        /* babeltrace 2.0 would complete the last event from the padding. */
        cut->ends_by_itself =
            MG_HAVE_CTF2 && is_found && mark_end(cut, last_packet, sizes.items[i]);
    }
    g_free(sizes.items);
    /* If no guessed size is accepted, drop the last packets: the cut may be in a header, or the
     * damage earlier. */
    for (size_t at = last_packet, n_tried = 0; at > 0 && n_tried < MAX_SIZES_TRIED && !is_found;
         at--) {
        if (memcmp(bytes.data + at, bytes.data, 4) != 0)
            continue;
        n_tried++;
        is_found = truncate(cut->copy, (off_t)at) == 0 && cut->is_accepted(cut->data);
    }
    return is_found;
}
