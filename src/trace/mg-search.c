#include "trace/mg-search.h"

#include "base/mg-i18n.h"
#include "base/mg-patterns.h"

#define ROWS_PER_CHECK 4096

typedef enum {
    UNTRIED,
    MISSES,
    MATCHES,
} Verdict;

/* Names and values repeat, so each is tried once. */
typedef struct {
    const MgTrace *trace;
    GRegex *regex;
    bool reads_pairs;
    uint8_t *kinds;
    uint8_t *strings;
    GString *pair;
} Matcher;

static bool matches_string(const Matcher *matcher, const MgStrings *strings, uint8_t *verdicts,
                           MgStringId id)
{
    if (verdicts[id] == UNTRIED)
        verdicts[id] =
            g_regex_match(matcher->regex, mg_strings_get(strings, id), 0, NULL) ? MATCHES : MISSES;
    return verdicts[id] == MATCHES;
}

static bool matches_kind(const Matcher *matcher, MgKindId kind)
{
    return matches_string(matcher, &matcher->trace->kinds, matcher->kinds, kind);
}

static bool matches_field(const Matcher *matcher, MgFieldsId field)
{
    const MgTrace *trace = matcher->trace;
    const MgFieldKey key = trace->field_keys[field];
    const MgFieldValue value = trace->field_values[field];
    if (matcher->reads_pairs) {
        g_string_assign(matcher->pair, mg_strings_get(&trace->strings, key.name));
        mg_field_append_value(g_string_append_c(matcher->pair, '='), trace, field);
        return g_regex_match(matcher->regex, matcher->pair->str, 0, NULL);
    }
    for (MgStackId stack = value.stack; key.type == MG_FIELD_STACK && stack != MG_NONE;
         stack = trace->frames[stack].caller) {
        if (matches_kind(matcher, trace->frames[stack].function))
            return true;
    }
    return key.type == MG_FIELD_TEXT &&
           matches_string(matcher, &trace->strings, matcher->strings, value.text);
}

static bool matches_row(const Matcher *matcher, const MgRecords *records, MgRow row)
{
    bool matches = matches_kind(matcher, records->kind[row]);
    for (MgFieldsId field = records->fields != NULL ? records->fields[row] : MG_NO_FIELDS;
         !matches && field != MG_NO_FIELDS; field = mg_fields_next(matcher->trace, field))
        matches = matches_field(matcher, field);
    return matches;
}

static bool has_capital(const char *expression)
{
    for (const char *c = expression; *c != '\0'; c++) {
        if (g_ascii_isupper(*c) && (c == expression || c[-1] != '\\'))
            return true;
    }
    return false;
}

MgSearch *mg_search_new_empty(MgTrace *trace)
{
    MgSearch *search = g_new0(MgSearch, 1);
    search->trace = mg_trace_ref(trace);
    for (int type = 0; type < MG_N_LANE_RECORDS; type++)
        search->bits[type] = g_new0(uint64_t, trace->records[type].n_rows / 64 + 1);
    return search;
}

void mg_search_add(MgSearch *search, MgItem item)
{
    if (item.type == MG_ITEM_NONE || item.type == MG_ITEM_LINK)
        return;
    search->n_hits += !mg_search_has(search, item.type - MG_ITEM_STATE, item.row);
    search->bits[item.type - MG_ITEM_STATE][item.row / 64] |= UINT64_C(1) << item.row % 64;
}

MgSearch *mg_search_new(MgTrace *trace, const char *expression, MgProgress *progress,
                        GError **error)
{
    mg_progress_begin(progress, _("Searching"));
    g_autoptr(GRegex) regex =
        mg_regex_new(expression, has_capital(expression) ? 0 : G_REGEX_CASELESS, error);
    if (regex == NULL)
        return NULL;
    g_autofree uint8_t *kinds = g_new0(uint8_t, mg_strings_count(&trace->kinds) + 1);
    g_autofree uint8_t *strings = g_new0(uint8_t, mg_strings_count(&trace->strings) + 1);
    g_autoptr(GString) pair = g_string_new(NULL);
    const Matcher matcher = {trace, regex, strchr(expression, '=') != NULL, kinds, strings, pair};

    g_autoptr(MgSearch) search = mg_search_new_empty(trace);
    for (int type = 0; type < MG_N_LANE_RECORDS; type++) {
        const MgRecords *records = &trace->records[type];
        for (MgRow row = 0; row < records->n_rows; row++) {
            if (row % ROWS_PER_CHECK == 0 && !mg_progress_check(progress, error))
                return NULL;
            const uint64_t is_hit = matches_row(&matcher, records, row);
            search->bits[type][row / 64] |= is_hit << row % 64;
            search->n_hits += is_hit;
        }
    }
    return g_steal_pointer(&search);
}

void mg_search_free(MgSearch *search)
{
    for (int type = 0; type < MG_N_LANE_RECORDS; type++)
        g_free(search->bits[type]);
    mg_trace_unref(search->trace);
    g_free(search);
}

MgRow mg_search_find(const MgSearch *search, MgRecordType type, MgRow row, MgRow end)
{
    for (; row < end; row = (row / 64 + 1) * 64) {
        const uint64_t word = search->bits[type][row / 64] >> row % 64;
        if (word != 0)
            return MIN(row + (MgRow)__builtin_ctzll(word), end);
    }
    return end;
}

/* The last hit before `end`, or `end` if there is none from `first` on. */
static MgRow find_last(const MgSearch *search, MgRecordType type, MgRow first, MgRow end)
{
    for (MgRow past = end; past > first; past = (past - 1) / 64 * 64) {
        const uint64_t word = search->bits[type][(past - 1) / 64] << (63 - (past - 1) % 64);
        if (word != 0) {
            const MgRow row = past - 1 - (MgRow)__builtin_clzll(word);
            return row >= first ? row : end;
        }
    }
    return end;
}

/* The first row of a lane that does not come before `item`. */
static MgRow find_place(const MgTrace *trace, MgRecordType type, uint32_t number, MgItem item)
{
    const MgLane *lane = &trace->records[type].lanes[number];
    MgRow low = lane->first_row;
    for (MgRow high = lane->end_row; low < high;) {
        const MgRow middle = low + (high - low) / 2;
        if (mg_item_compare(trace, mg_item_in_lane(type, number, middle), item) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static MgItem step_in_lane(const MgSearch *search, MgRecordType type, uint32_t number, MgItem item,
                           int direction)
{
    const MgLane *lane = &search->trace->records[type].lanes[number];
    MgRow place = item.type != MG_ITEM_NONE ? find_place(search->trace, type, number, item)
                  : direction > 0           ? lane->first_row
                                            : lane->end_row;
    place += direction > 0 && mg_item_equal(item, mg_item_in_lane(type, number, place));
    const MgRow row = direction > 0 ? mg_search_find(search, type, place, lane->end_row)
                                    : find_last(search, type, lane->first_row, place);
    return row != (direction > 0 ? lane->end_row : place) ? mg_item_in_lane(type, number, row)
                                                          : (MgItem){0};
}

MgItem mg_search_step(const MgSearch *search, MgItem item, int direction)
{
    MgItem best = {0};
    for (int type = 0; type < MG_N_LANE_RECORDS; type++) {
        for (uint32_t lane = 0; lane < search->trace->records[type].n_lanes; lane++) {
            const MgItem hit = step_in_lane(search, type, lane, item, direction);
            if (hit.type != MG_ITEM_NONE &&
                (best.type == MG_ITEM_NONE ||
                 direction * mg_item_compare(search->trace, hit, best) < 0))
                best = hit;
        }
    }
    return best.type == MG_ITEM_NONE && item.type != MG_ITEM_NONE
               ? mg_search_step(search, (MgItem){0}, direction)
               : best;
}

uint64_t mg_search_count_before(const MgSearch *search, MgItem item)
{
    uint64_t count = 0;
    for (int type = 0; type < MG_N_LANE_RECORDS; type++) {
        const MgRecords *records = &search->trace->records[type];
        for (uint32_t lane = 0; lane < records->n_lanes; lane++) {
            const MgRow end = find_place(search->trace, type, lane, item);
            for (MgRow row = records->lanes[lane].first_row; row < end; row = (row / 64 + 1) * 64) {
                const uint64_t word = search->bits[type][row / 64] >> row % 64;
                count += (uint64_t)__builtin_popcountll(
                    end - row < 64 ? word & ((UINT64_C(1) << (end - row)) - 1) : word);
            }
        }
    }
    return count;
}
