#include "trace/mg-bundle.h"

#include "base/mg-parallel.h"
#include "base/mg-strings.h"

#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>

#define ALIGNMENT 64
#define BLOCK_BYTES ((size_t)4 << 20)
#define N_LANES 8
#define MULTIPLIER UINT64_C(0x9E3779B97F4A7C15)

/* The file begins with these, then the head, then each array. */
typedef struct {
    uint64_t of_arrays;
    uint64_t of_head;
} Checksums;

void mg_sections_add_bytes(MgSections *sections, void **data, size_t size)
{
    if (*data != NULL)
        mg_vector_push(sections, (MgSection){data, size});
}

static void sections_clear(MgSections *sections)
{
    g_free(sections->items);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgSections, sections_clear)

static size_t pad(size_t size)
{
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

/* Several sums at once, since one is as slow as its multiplications. */
static uint64_t hash_block(MgSpan block, uint64_t seed)
{
    uint64_t lanes[N_LANES + 2] = {0};
    for (; block.length >= N_LANES * sizeof *lanes;
         block = mg_span_skip(block, N_LANES * sizeof *lanes)) {
        for (size_t lane = 0; lane < N_LANES; lane++) {
            uint64_t word;
            memcpy(&word, block.data + lane * sizeof word, sizeof word);
            lanes[lane] = (lanes[lane] ^ word) * MULTIPLIER;
            lanes[lane] ^= lanes[lane] >> 32;
        }
    }
    lanes[N_LANES] = mg_hash_bytes(block);
    lanes[N_LANES + 1] = seed;
    return mg_hash_bytes((MgSpan){(const char *)lanes, sizeof lanes});
}

typedef struct {
    MG_VECTOR(MgSpan) blocks;
    MgProgress *progress;
    atomic_uint_fast64_t sum;
} Hashing;

static void add_block(size_t index, uint32_t worker, void *data)
{
    Hashing *hashing = data;
    if (!mg_progress_is_cancelled(hashing->progress))
        hashing->sum += hash_block(hashing->blocks.items[index], index);
    mg_progress_set(hashing->progress, (double)index / (double)hashing->blocks.length);
}

static uint64_t hash_sections(const MgSections *sections, MgProgress *progress)
{
    Hashing hashing = {.progress = progress};
    for (size_t i = 0; i < sections->length; i++) {
        const MgSection *section = &sections->items[i];
        for (size_t at = 0; at < section->size; at += BLOCK_BYTES)
            mg_vector_push(&hashing.blocks, (MgSpan){(const char *)*section->data + at,
                                                     MIN(section->size - at, BLOCK_BYTES)});
    }
    mg_parallel_for(hashing.blocks.length, add_block, &hashing);
    g_free(hashing.blocks.items);
    return hashing.sum;
}

static uint64_t hash_head(MgBundle bundle, uint64_t checksum_of_arrays)
{
    return hash_block((MgSpan){bundle.head, bundle.head_size}, checksum_of_arrays);
}

uint64_t mg_bundle_measure(MgBundle bundle)
{
    g_auto(MgSections) sections = {0};
    bundle.list(bundle.head, &sections);
    uint64_t size = pad(sizeof(Checksums) + bundle.head_size);
    for (size_t i = 0; i < sections.length; i++)
        size += pad(sections.items[i].size);
    return size;
}

static bool write_at(int fd, MgSpan bytes, uint64_t offset, uint64_t total, MgProgress *progress)
{
    while (bytes.length > 0 && !mg_progress_is_cancelled(progress)) {
        const ssize_t written =
            pwrite(fd, bytes.data, MIN(bytes.length, BLOCK_BYTES), (off_t)offset);
        if (written <= 0 && errno != EINTR)
            break;
        bytes = mg_span_skip(bytes, (size_t)MAX(written, 0));
        offset += (uint64_t)MAX(written, 0);
        mg_progress_set(progress, (double)offset / (double)total);
    }
    return bytes.length == 0;
}

bool mg_bundle_write(MgBundle bundle, int fd, MgProgress *progress)
{
    g_auto(MgSections) sections = {0};
    bundle.list(bundle.head, &sections);
    const uint64_t total = mg_bundle_measure(bundle);
    Checksums sums = {hash_sections(&sections, progress)};
    sums.of_head = hash_head(bundle, sums.of_arrays);
    bool is_written =
        write_at(fd, (MgSpan){(const char *)&sums, sizeof sums}, 0, total, progress) &&
        write_at(fd, (MgSpan){bundle.head, bundle.head_size}, sizeof sums, total, progress);
    uint64_t offset = pad(sizeof sums + bundle.head_size);
    for (size_t i = 0; i < sections.length && is_written; i++) {
        const MgSection *section = &sections.items[i];
        is_written = write_at(fd, (MgSpan){*section->data, section->size}, offset, total, progress);
        offset += pad(section->size);
    }
    return is_written && ftruncate(fd, (off_t)total) == 0;
}

GMappedFile *mg_bundle_map(MgBundle bundle, int fd, MgProgress *progress)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, NULL);
    Checksums sums;
    if (file == NULL || g_mapped_file_get_length(file) < sizeof sums + bundle.head_size)
        return NULL;
    char *bytes = g_mapped_file_get_contents(file);
    memcpy(&sums, bytes, sizeof sums);
    memcpy(bundle.head, bytes + sizeof sums, bundle.head_size);
    if (sums.of_head != hash_head(bundle, sums.of_arrays) ||
        mg_bundle_measure(bundle) != g_mapped_file_get_length(file))
        return NULL;

    g_auto(MgSections) sections = {0};
    bundle.list(bundle.head, &sections);
    bytes += pad(sizeof sums + bundle.head_size);
    for (size_t i = 0; i < sections.length; i++) {
        *sections.items[i].data = bytes;
        bytes += pad(sections.items[i].size);
    }
    return hash_sections(&sections, progress) == sums.of_arrays ? g_steal_pointer(&file) : NULL;
}
