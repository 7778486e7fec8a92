#include "import/paje/mg-simgrid-links.h"

#include "base/mg-i18n.h"
#include "base/mg-store.h"
#include "base/mg-text.h"

/* SMPI's MPI_ANY_TAG. Its collectives have other negative tags. */
#define ANY_TAG (-444)
#define NO_HALF SIZE_MAX

static const MgRepairSort paired_by_order = {
    "link-by-order", N_("SimGrid gave the two ends of a message different keys; they were paired "
                        "by ranks, tag and order.")};

/* What a receive leaves open, as bits. */
enum {
    FROM_ANY = 1,
    OF_ANY_TAG = 2,
    N_PATTERNS = 4
};

typedef struct {
    size_t head;
    size_t tail;
} Queue;

/* The starts, queued by what the receives of one pattern can tell of them. */
typedef struct {
    MgStrings channels;
    MG_VECTOR(Queue) queues; /* by channel */
    size_t *next;            /* by half; NULL if no receive has this pattern */
} Starts;

void mg_simgrid_links_clear(MgSimgridLinks *links)
{
    mg_store_free(links->halves.items);
}

bool mg_simgrid_is_sendrecv(const char *state)
{
    const size_t length = strlen(state);
    return length >= 8 && g_ascii_strcasecmp(state + length - 8, "sendrecv") == 0;
}

static inline bool has_minus(MgSpan key)
{
    bool is_found = false;
    for (size_t i = 0; i < key.length; i++)
        is_found |= key.data[i] == '-';
    return is_found;
}

static bool parse_key(MgSpan key, MgSimgridHalf *half)
{
    int32_t *const numbers[] = {&half->from, &half->to, &half->tag};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        int64_t number = 0;
        if (!mg_text_parse_integer(mg_span_cut(&key, '_'), &number) || number <= INT32_MIN ||
            number > INT32_MAX - (i < 2))
            return false;
        *numbers[i] = (int32_t)number;
    }
    return mg_text_parse_integer(key, &half->serial);
}

static int get_pattern(const MgSimgridHalf *end)
{
    return (end->from < 0 ? FROM_ANY : 0) | (end->tag == ANY_TAG ? OF_ANY_TAG : 0);
}

static bool take_waiting(void *data, MgSpan key, const MgLinkHalf *half)
{
    MgSimgridLinks *links = data;
    MgSimgridHalf taken = {*half};
    if (!parse_key(key, &taken))
        return false;
    mg_store_push(&links->halves, taken);
    return true;
}

static int compare_places(const void *first, const void *second, void *unused)
{
    const uint64_t a = ((const MgSimgridHalf *)first)->half.place.line;
    const uint64_t b = ((const MgSimgridHalf *)second)->half.place.line;
    return (a > b) - (a < b);
}

bool mg_simgrid_links_take(MgSimgridLinks *links, uint64_t scope, MgSpan key,
                           const MgLinkHalf *half, bool is_in_sendrecv)
{
    const bool has_begun = links->halves.length > 0;
    if (has_begun ? scope != links->scope : !is_in_sendrecv && (half->is_start || !has_minus(key)))
        return false;
    MgSimgridHalf taken = {*half, .is_in_sendrecv = is_in_sendrecv};
    if (!parse_key(key, &taken) || (!has_begun && !is_in_sendrecv && get_pattern(&taken) == 0))
        return false;
    if (!has_begun) {
        links->scope = scope;
        mg_link_matcher_withdraw(links->matcher, scope, take_waiting, links);
        g_qsort_with_data(links->halves.items, (int)links->halves.length, sizeof taken,
                          compare_places, NULL);
    }
    mg_store_push(&links->halves, taken);
    return true;
}

static Queue *find_queue(Starts *starts, const MgSimgridHalf *half, int pattern, bool shifts)
{
    const int shift = shifts && half->is_in_sendrecv;
    const int32_t key[] = {
        (pattern & FROM_ANY) != 0 ? 0 : half->from + shift * !half->half.is_start,
        half->to + shift * half->half.is_start, (pattern & OF_ANY_TAG) != 0 ? 0 : half->tag};
    const uint32_t channel =
        mg_strings_intern(&starts->channels, (MgSpan){(const char *)key, sizeof key});
    mg_vector_cover(&starts->queues, channel, (Queue){NO_HALF, NO_HALF});
    return &starts->queues.items[channel];
}

static void queue_starts(const MgSimgridLinks *links, Starts *starts, int pattern, bool shifts)
{
    starts->next = g_new(size_t, links->halves.length);
    for (size_t i = 0; i < links->halves.length; i++) {
        if (!links->halves.items[i].half.is_start)
            continue;
        Queue *queue = find_queue(starts, &links->halves.items[i], pattern, shifts);
        *(queue->head == NO_HALF ? &queue->head : &starts->next[queue->tail]) = i;
        queue->tail = i;
        starts->next[i] = NO_HALF;
    }
}

/* Each end takes the first free start that fits it. If `shifts`, a Sendrecv names its peer by rank.
 * Returns each half's partner, or NO_HALF, and counts the pairs that join two resources. */
static size_t *dup_partners(const MgSimgridLinks *links, bool shifts, size_t *n_pairs)
{
    const MgSimgridHalf *halves = links->halves.items;
    size_t *partners = g_new(size_t, links->halves.length);
    memset(partners, 0xFF, links->halves.length * sizeof *partners);
    Starts by_pattern[N_PATTERNS] = {0};
    for (size_t i = 0; i < links->halves.length; i++) {
        if (halves[i].half.is_start)
            continue;
        const int pattern = get_pattern(&halves[i]);
        Starts *starts = &by_pattern[pattern];
        if (starts->next == NULL)
            queue_starts(links, starts, pattern, shifts);
        Queue *queue = find_queue(starts, &halves[i], pattern, shifts);
        while (queue->head != NO_HALF && partners[queue->head] != NO_HALF)
            queue->head = starts->next[queue->head];
        if (queue->head == NO_HALF)
            continue;
        partners[i] = queue->head;
        partners[queue->head] = i;
        *n_pairs += halves[i].half.resource != halves[queue->head].half.resource;
    }
    for (Starts *starts = by_pattern; starts < by_pattern + N_PATTERNS; starts++) {
        mg_strings_clear(&starts->channels);
        g_free(starts->queues.items);
        g_free(starts->next);
    }
    return partners;
}

/* Not every version has the fault of Sendrecv, so the reading that pairs more is taken. */
void mg_simgrid_links_finish(MgSimgridLinks *links, MgBuilder *builder)
{
    if (links->halves.length == 0)
        return;
    size_t n_as_written = 0;
    size_t n_shifted = 0;
    g_autofree size_t *as_written = dup_partners(links, false, &n_as_written);
    g_autofree size_t *shifted = dup_partners(links, true, &n_shifted);
    const size_t *partners = n_shifted >= n_as_written && n_shifted > 0 ? shifted : as_written;
    for (size_t i = 0; i < links->halves.length; i++) {
        const MgSimgridHalf *own = &links->halves.items[i];
        if (partners[i] == NO_HALF) {
            mg_builder_cover(builder, own->half.time);
            mg_builder_repair(builder,
                              own->half.is_start ? &mg_repair_link_without_end
                                                 : &mg_repair_link_without_start,
                              1, own->half.place);
        } else if (!own->half.is_start) {
            const MgSimgridHalf *start = &links->halves.items[partners[i]];
            mg_link_join(builder, &start->half, &own->half);
            mg_builder_repair(builder, &paired_by_order, start->serial != own->serial,
                              own->half.place);
        }
    }
}
