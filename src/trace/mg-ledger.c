/* The ledgers of one type of record are one array of words: where each lane's begins, and one more;
 * then for each lane its numbers of kinds and of entries, the kinds, the entries and the open rows.
 */
#include "trace/mg-ledger.h"

#include "base/mg-parallel.h"
#include "base/mg-store.h"
#include "trace/mg-item.h"

#define FEWEST_ROWS 512
#define LEAST_SPACING 64
#define ROWS_PER_WORD 8

typedef enum {
    ENTRY_ROW,
    ENTRY_TIME,
    ENTRY_OPEN_END, /* its open rows follow those of the entry before */
    ENTRY_TOTALS,
} EntryWord;

typedef MG_VECTOR(uint64_t) Words;

typedef struct {
    uint32_t *place_of_kind; /* never reset: a place counts if the kind there is that one */
    Words kinds;
    Words totals;
    Words entries;
    Words open;
    MgSweep sweep;
} LedgerScratch;

typedef struct {
    const MgTrace *trace;
    const MgRecords *records;
    MgProgress *progress;
    Words *by_lane;
    LedgerScratch *scratches[MG_MAX_THREADS];
} Writing;

static void append(Words *words, const uint64_t *items, size_t count)
{
    mg_store_reserve(words, words->length + count);
    if (count > 0)
        memcpy(words->items + words->length, items, count * sizeof *items);
    words->length += count;
}

static void list_kinds(LedgerScratch *scratch, const MgRecords *records, const MgLane *lane)
{
    for (MgRow row = lane->first_row; row < lane->end_row; row++) {
        uint32_t *place = &scratch->place_of_kind[records->kind[row]];
        if (*place < scratch->kinds.length && scratch->kinds.items[*place] == records->kind[row])
            continue;
        *place = (uint32_t)scratch->kinds.length;
        mg_vector_push(&scratch->kinds, records->kind[row]);
        mg_vector_push(&scratch->totals, 0);
    }
}

/* Returns the row of the next entry. */
static MgRow add_entry(LedgerScratch *scratch, const MgRecords *records, MgRow row)
{
    MgSweep *sweep = &scratch->sweep;
    size_t n_open = 0;
    for (size_t i = 0; i < sweep->open.length; i++) {
        if (records->end[sweep->open.items[i]] > sweep->now)
            sweep->open.items[n_open++] = sweep->open.items[i];
    }
    sweep->open.length = n_open;
    append(&scratch->open, sweep->open.items, n_open);
    append(&scratch->entries,
           (uint64_t[]){row, (uint64_t)records->start[row], scratch->open.length}, ENTRY_TOTALS);
    append(&scratch->entries, scratch->totals.items, scratch->totals.length);
    return row + LEAST_SPACING + ROWS_PER_WORD * (scratch->kinds.length + n_open);
}

static void add_entries(LedgerScratch *scratch, const MgRecords *records, const MgLane *lane)
{
    uint64_t *totals = scratch->totals.items;
    MgSweep *sweep = &scratch->sweep;
    for (MgRow row = lane->first_row, next_entry = row; row < lane->end_row; row++) {
        for (MgKindInterval stretch; mg_sweep_next(sweep, records, records->start[row], &stretch);)
            totals[scratch->place_of_kind[stretch.kind]] +=
                (uint64_t)MAX(stretch.end - stretch.start, 0);
        if (G_UNLIKELY(row == next_entry))
            next_entry = add_entry(scratch, records, row);
        if (records->depth != NULL)
            mg_vector_push(&sweep->open, row);
        else
            totals[scratch->place_of_kind[records->kind[row]]]++;
    }
}

static void write_lane(size_t index, uint32_t worker, void *data)
{
    Writing *writing = data;
    const MgLane *lane = &writing->records->lanes[index];
    if (lane->end_row - lane->first_row < FEWEST_ROWS ||
        mg_progress_is_cancelled(writing->progress))
        return;
    if (writing->scratches[worker] == NULL) {
        writing->scratches[worker] = g_new0(LedgerScratch, 1);
        writing->scratches[worker]->place_of_kind =
            g_new0(uint32_t, mg_strings_count(&writing->trace->kinds));
    }
    LedgerScratch *scratch = writing->scratches[worker];
    scratch->kinds.length = scratch->totals.length = scratch->entries.length = 0;
    scratch->open.length = scratch->sweep.open.length = 0;
    list_kinds(scratch, writing->records, lane);
    add_entries(scratch, writing->records, lane);

    const size_t n_kinds = scratch->kinds.length;
    Words *words = &writing->by_lane[index];
    mg_store_reserve(words, 2 + n_kinds + scratch->entries.length + scratch->open.length);
    append(words, (uint64_t[]){n_kinds, scratch->entries.length / (ENTRY_TOTALS + n_kinds)}, 2);
    append(words, scratch->kinds.items, n_kinds);
    append(words, scratch->entries.items, scratch->entries.length);
    append(words, scratch->open.items, scratch->open.length);
}

static void scratch_free(LedgerScratch *scratch)
{
    g_free(scratch->place_of_kind);
    g_free(scratch->kinds.items);
    g_free(scratch->totals.items);
    mg_store_free(scratch->entries.items);
    mg_store_free(scratch->open.items);
    g_free(scratch->sweep.open.items);
    g_free(scratch);
}

static void write_lanes(const MgTrace *trace, MgRecords *records, MgProgress *progress)
{
    g_autofree Words *by_lane = g_new0(Words, records->n_lanes + 1);
    Writing writing = {trace, records, progress, by_lane};
    mg_parallel_for(records->n_lanes, write_lane, &writing);
    for (size_t i = 0; i < MG_MAX_THREADS; i++)
        g_clear_pointer(&writing.scratches[i], scratch_free);

    size_t length = records->n_lanes + 1;
    for (uint32_t lane = 0; lane < records->n_lanes; lane++)
        length += by_lane[lane].length;
    Words all = {mg_store_alloc(length, sizeof(uint64_t)), records->n_lanes + 1, length};
    for (uint32_t lane = 0; lane <= records->n_lanes; lane++) {
        all.items[lane] = all.length;
        append(&all, by_lane[lane].items, by_lane[lane].length);
        g_clear_pointer(&by_lane[lane].items, mg_store_free);
    }
    records->ledgers = all.items;
    records->n_ledger_words = all.length;
}

void mg_ledger_write(MgTrace *trace, MgProgress *progress)
{
    write_lanes(trace, &trace->records[MG_RECORD_STATE], progress);
    write_lanes(trace, &trace->records[MG_RECORD_EVENT], progress);
}

MgLedger mg_ledger_get(const MgRecords *records, const MgLane *lane)
{
    const size_t index = (size_t)(lane - records->lanes);
    if (records->ledgers == NULL || records->ledgers[index] == records->ledgers[index + 1])
        return (MgLedger){0};
    const uint64_t *words = records->ledgers + records->ledgers[index];
    MgLedger ledger = {words[0], words[1], words + 2, words + 2 + words[0]};
    ledger.open = ledger.entries + ledger.n_entries * (ENTRY_TOTALS + ledger.n_kinds);
    return ledger;
}

static const uint64_t *get_words(const MgLedger *ledger, size_t index)
{
    return ledger->entries + index * (ENTRY_TOTALS + ledger->n_kinds);
}

MgLedgerEntry mg_ledger_get_entry(const MgLedger *ledger, size_t index)
{
    const uint64_t *words = get_words(ledger, index);
    const uint64_t first_open = index > 0 ? get_words(ledger, index - 1)[ENTRY_OPEN_END] : 0;
    return (MgLedgerEntry){words[ENTRY_ROW], (MgTime)words[ENTRY_TIME], words + ENTRY_TOTALS,
                           ledger->open + first_open, words[ENTRY_OPEN_END] - first_open};
}

size_t mg_ledger_find(const MgLedger *ledger, MgTime time)
{
    size_t low = 0;
    for (size_t count = ledger->n_entries; count > 1; count -= count / 2)
        low += (MgTime)get_words(ledger, low + count / 2)[ENTRY_TIME] < time ? count / 2 : 0;
    return low;
}

MgRowWalk mg_row_walk_begin(const MgRecords *records, const MgLane *lane, MgTime from, MgTime to)
{
    MgRowWalk walk = {NULL, 0, lane->first_row, mg_lane_find_row(records, lane, to + 1)};
    const MgLedger ledger = mg_ledger_get(records, lane);
    if (records->depth == NULL) {
        /* These never overlap, so only the last one before the range can reach into it. */
        walk.row = MAX(mg_lane_find_row(records, lane, from), lane->first_row + 1) - 1;
    } else if (ledger.n_entries > 0) {
        const MgLedgerEntry entry = mg_ledger_get_entry(&ledger, mg_ledger_find(&ledger, from));
        walk = (MgRowWalk){entry.open, entry.n_open, entry.row, walk.end_row};
    }
    return walk;
}
