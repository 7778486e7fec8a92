#include "trace/mg-bundle.h"

#include "base/mg-parallel.h"
#include "base/mg-store.h"
#include "base/mg-strings.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

#define ALIGNMENT 64
#define BLOCK_BYTES ((size_t)4 << 20)
#define N_LANES 8
#define MULTIPLIER UINT64_C(0x9E3779B97F4A7C15)

#define MAX_SECTIONS 64

/* The file begins with this, then the head. */
typedef struct {
    uint64_t checksum; /* of the rest of this, and of the head */
    uint64_t checksum_of_arrays;
    uint64_t size;
    uint64_t offsets[MAX_SECTIONS];
} Contents;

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

static uint64_t hash_head(MgBundle bundle, const Contents *contents)
{
    const MgSpan rest =
        mg_span_skip((MgSpan){(const char *)contents, sizeof *contents}, sizeof contents->checksum);
    return hash_block((MgSpan){bundle.head, bundle.head_size}, hash_block(rest, 0));
}

static bool is_same_file(int a, int b)
{
    struct stat first;
    struct stat second;
    return fstat(a, &first) == 0 && fstat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

int mg_bundle_find_file(MgBundle bundle)
{
    g_auto(MgSections) sections = {0};
    bundle.list(bundle.head, &sections);
    int fd = -1;
    for (size_t i = 0, largest = 0; i < sections.length; i++) {
        const MgStorePlace place = mg_store_locate(*sections.items[i].data);
        if (place.fd >= 0 && sections.items[i].size > largest) {
            largest = sections.items[i].size;
            fd = place.fd;
        }
    }
    return fd;
}

/* Arrays that already lie in the file stay there, and the others follow its end. Returns where. */
static uint64_t lay_out(MgBundle bundle, const MgSections *sections, int fd, Contents *contents)
{
    g_assert(sections->length <= MAX_SECTIONS &&
             sizeof *contents + bundle.head_size <= MG_STORE_LEAD_BYTES);
    struct stat status = {0};
    if (fd >= 0)
        fstat(fd, &status);
    const uint64_t start = MAX((uint64_t)status.st_size, pad(sizeof *contents + bundle.head_size));
    contents->size = start;
    for (size_t i = 0; i < sections->length; i++) {
        const MgStorePlace place = mg_store_locate(*sections->items[i].data);
        const bool is_there = fd >= 0 && place.fd >= 0 && is_same_file(fd, place.fd);
        contents->offsets[i] = is_there ? place.offset : contents->size;
        contents->size += is_there ? 0 : pad(sections->items[i].size);
    }
    return start;
}

uint64_t mg_bundle_measure(MgBundle bundle)
{
    g_auto(MgSections) sections = {0};
    bundle.list(bundle.head, &sections);
    Contents contents = {0};
    lay_out(bundle, &sections, mg_bundle_find_file(bundle), &contents);
    return contents.size;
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
    Contents contents = {.checksum_of_arrays = hash_sections(&sections, progress)};
    const uint64_t start = lay_out(bundle, &sections, fd, &contents);
    contents.checksum = hash_head(bundle, &contents);
    bool is_written = write_at(fd, (MgSpan){(const char *)&contents, sizeof contents}, 0,
                               contents.size, progress) &&
                      write_at(fd, (MgSpan){bundle.head, bundle.head_size}, sizeof contents,
                               contents.size, progress);
    for (size_t i = 0; i < sections.length && is_written; i++) {
        const MgSpan bytes = {*sections.items[i].data, sections.items[i].size};
        is_written = contents.offsets[i] < start ||
                     write_at(fd, bytes, contents.offsets[i], contents.size, progress);
    }
    return is_written && ftruncate(fd, (off_t)contents.size) == 0;
}

GMappedFile *mg_bundle_map(MgBundle bundle, int fd, MgProgress *progress)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, NULL);
    Contents contents;
    if (file == NULL || g_mapped_file_get_length(file) < sizeof contents + bundle.head_size)
        return NULL;
    char *bytes = g_mapped_file_get_contents(file);
    memcpy(&contents, bytes, sizeof contents);
    memcpy(bundle.head, bytes + sizeof contents, bundle.head_size);
    if (contents.checksum != hash_head(bundle, &contents) ||
        contents.size != g_mapped_file_get_length(file))
        return NULL;

    g_auto(MgSections) sections = {0};
    bundle.list(bundle.head, &sections);
    for (size_t i = 0; i < sections.length; i++)
        *sections.items[i].data = bytes + contents.offsets[i];
    return hash_sections(&sections, progress) == contents.checksum_of_arrays
               ? g_steal_pointer(&file)
               : NULL;
}
