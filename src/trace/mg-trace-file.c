#include "trace/mg-trace-file.h"

#include "base/mg-parallel.h"

#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>

#define ALIGNMENT 64
#define BLOCK_BYTES ((size_t)4 << 20)
#define N_LANES 4
#define MULTIPLIER UINT64_C(0x9E3779B97F4A7C15)
/* The format's name, and each repair's id, message, count and place. */
#define NOTES_TYPE "(aya(ayaytmay))"

typedef struct {
    MgTrace trace; /* its pointers tell only which columns there are */
    char *notes;
    uint64_t notes_size;
    uint64_t body_checksum;
    uint64_t checksum; /* of all the above */
} Header;

typedef struct {
    void **data;
    size_t size;
} Section;

typedef MG_VECTOR(Section) Sections;

#define ADD(sections, pointer, count)                                                              \
    add_section(sections, (void **)&(pointer), (count) * sizeof *(pointer))

static void add_section(Sections *sections, void **data, size_t size)
{
    if (*data != NULL)
        mg_vector_push(sections, (Section){data, size});
}

static void add_strings(Sections *sections, MgStrings *strings)
{
    ADD(sections, strings->text.items, strings->text.length);
    ADD(sections, strings->ends.items, strings->ends.length);
    ADD(sections, strings->slots, strings->capacity);
}

/* The end of an event is its start, and is not stored again. */
static void add_records(Sections *sections, MgRecords *records, bool has_ends)
{
    ADD(sections, records->lanes, records->n_lanes);
    ADD(sections, records->start, records->n_rows);
    if (has_ends)
        ADD(sections, records->end, records->n_rows);
    ADD(sections, records->kind, records->n_rows);
    ADD(sections, records->depth, records->n_rows);
    ADD(sections, records->value, records->n_rows);
    ADD(sections, records->fields, records->n_rows);
}

/* Every pointer that the header holds, in the order of the file. */
static Sections list_sections(Header *header)
{
    MgTrace *trace = &header->trace;
    MgLinks *links = &trace->links;
    Sections sections = {0};
    ADD(&sections, header->notes, header->notes_size);
    add_strings(&sections, &trace->strings);
    add_strings(&sections, &trace->kinds);
    ADD(&sections, trace->kind_colours, mg_strings_count(&trace->kinds));
    ADD(&sections, trace->resources, trace->n_resources);
    for (MgRecordType type = 0; type < MG_N_LANE_RECORDS; type++)
        add_records(&sections, &trace->records[type], type != MG_RECORD_EVENT);
    ADD(&sections, links->start, links->n_rows);
    ADD(&sections, links->end, links->n_rows);
    ADD(&sections, links->source, links->n_rows);
    ADD(&sections, links->target, links->n_rows);
    ADD(&sections, links->kind, links->n_rows);
    ADD(&sections, links->track, links->n_rows);
    ADD(&sections, links->fields, links->n_rows);
    ADD(&sections, trace->field_keys, trace->n_fields);
    ADD(&sections, trace->field_values, trace->n_fields);
    ADD(&sections, trace->frames, trace->n_frames);
    ADD(&sections, trace->gaps, trace->n_gaps);
    return sections;
}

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

static uint64_t hash_sections(const Sections *sections, MgProgress *progress)
{
    Hashing hashing = {.progress = progress};
    for (size_t i = 0; i < sections->length; i++) {
        const Section *section = &sections->items[i];
        for (size_t at = 0; at < section->size; at += BLOCK_BYTES)
            mg_vector_push(&hashing.blocks, (MgSpan){(const char *)*section->data + at,
                                                     MIN(section->size - at, BLOCK_BYTES)});
    }
    mg_parallel_for(hashing.blocks.length, add_block, &hashing);
    g_free(hashing.blocks.items);
    return hashing.sum;
}

static uint64_t hash_header(const Header *header)
{
    return hash_block((MgSpan){(const char *)header, offsetof(Header, checksum)}, sizeof *header);
}

static GVariant *notes_new(const MgTrace *trace)
{
    GVariantBuilder repairs;
    g_variant_builder_init(&repairs, G_VARIANT_TYPE("a(ayaytmay)"));
    for (size_t i = 0; i < trace->repairs.length; i++) {
        const MgRepair *repair = &trace->repairs.items[i];
        g_variant_builder_add(
            &repairs, "(^ay^aytm@ay)", repair->sort->id, repair->sort->message, repair->count,
            repair->first_place != NULL ? g_variant_new_bytestring(repair->first_place) : NULL);
    }
    return g_variant_ref_sink(g_variant_new("(^aya(ayaytmay))", trace->format, &repairs));
}

static void read_notes(MgTrace *trace, const Header *header)
{
    g_autoptr(GVariant) notes = g_variant_ref_sink(g_variant_new_from_data(
        G_VARIANT_TYPE(NOTES_TYPE), header->notes, header->notes_size, FALSE, NULL, NULL));
    g_autoptr(GVariantIter) repairs = NULL;
    const char *id = NULL;
    const char *message = NULL;
    guint64 count = 0;
    GVariant *place = NULL;
    g_variant_get(notes, "(^&aya(ayaytmay))", &id, &repairs);
    trace->format = g_intern_string(id);
    trace->repairs = (MgRepairs){0};
    while (g_variant_iter_next(repairs, "(^&ay^&aytm@ay)", &id, &message, &count, &place)) {
        mg_vector_push(&trace->repairs,
                       (MgRepair){mg_repair_sort_intern(id, message), count,
                                  place != NULL ? g_variant_dup_bytestring(place, NULL) : NULL});
        g_clear_pointer(&place, g_variant_unref);
    }
}

static void header_init(Header *header, const MgTrace *trace, GVariant *notes)
{
    memset(header, 0, sizeof *header);
    memcpy(&header->trace, trace, sizeof *trace);
    header->notes = (char *)g_variant_get_data(notes);
    header->notes_size = g_variant_get_size(notes);
}

static uint64_t measure(const Sections *sections)
{
    uint64_t size = pad(sizeof(Header));
    for (size_t i = 0; i < sections->length; i++)
        size += pad(sections->items[i].size);
    return size;
}

uint64_t mg_trace_file_measure(const MgTrace *trace)
{
    g_autoptr(GVariant) notes = notes_new(trace);
    Header header;
    header_init(&header, trace, notes);
    const Sections sections = list_sections(&header);
    const uint64_t size = measure(&sections);
    g_free(sections.items);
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

bool mg_trace_file_write(const MgTrace *trace, int fd, MgProgress *progress)
{
    g_autoptr(GVariant) notes = notes_new(trace);
    Header header;
    header_init(&header, trace, notes);
    const Sections sections = list_sections(&header);
    const uint64_t total = measure(&sections);
    header.body_checksum = hash_sections(&sections, NULL);
    header.checksum = hash_header(&header);
    bool is_written =
        write_at(fd, (MgSpan){(const char *)&header, sizeof header}, 0, total, progress);
    uint64_t offset = pad(sizeof header);
    for (size_t i = 0; i < sections.length && is_written; i++) {
        const Section *section = &sections.items[i];
        is_written = write_at(fd, (MgSpan){*section->data, section->size}, offset, total, progress);
        offset += pad(section->size);
    }
    g_free(sections.items);
    return is_written && ftruncate(fd, (off_t)total) == 0;
}

MgTrace *mg_trace_file_map(int fd, MgProgress *progress)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, NULL);
    Header header;
    if (file == NULL || g_mapped_file_get_length(file) < sizeof header)
        return NULL;
    memcpy(&header, g_mapped_file_get_contents(file), sizeof header);
    if (header.checksum != hash_header(&header))
        return NULL;
    const Sections sections = list_sections(&header);
    bool is_whole = measure(&sections) == g_mapped_file_get_length(file);
    char *next = g_mapped_file_get_contents(file) + pad(sizeof header);
    for (size_t i = 0; i < sections.length && is_whole; i++) {
        *sections.items[i].data = next;
        next += pad(sections.items[i].size);
    }
    is_whole = is_whole && hash_sections(&sections, progress) == header.body_checksum;
    g_free(sections.items);
    if (!is_whole)
        return NULL;
    MgTrace *trace = g_atomic_rc_box_dup(sizeof *trace, &header.trace);
    trace->name = NULL;
    trace->records[MG_RECORD_EVENT].end = trace->records[MG_RECORD_EVENT].start;
    read_notes(trace, &header);
    trace->file = g_steal_pointer(&file);
    return trace;
}
