#include "trace/mg-link-matcher.h"

#include "base/mg-i18n.h"

const MgRepairSort mg_repair_link_without_end = {"link-without-end",
                                                 N_("A link never arrives; it was left out.")};
const MgRepairSort mg_repair_link_without_start = {
    "link-without-start", N_("A link arrives that never left; it was left out.")};
const MgRepairSort mg_repair_link_backwards = {
    "link-backwards", N_("A link arrives before it leaves, as when clocks differ; it was kept.")};

/* The halves that wait under one key, all starts or all ends, form a queue. The table holds its
 * head, which alone knows the tail. */
typedef struct Waiting Waiting;
struct Waiting {
    guint hash;
    uint64_t scope;
    MgSpan key;
    MgLinkHalf half;
    Waiting *next;
    Waiting *tail;
    char key_bytes[];
};

struct MgLinkMatcher {
    MgBuilder *builder;
    GHashTable *heads;
};

static guint hash_waiting(const void *waiting)
{
    return ((const Waiting *)waiting)->hash;
}

static gboolean have_same_key(const void *first, const void *second)
{
    const Waiting *a = first;
    const Waiting *b = second;
    return a->scope == b->scope && a->key.length == b->key.length &&
           memcmp(a->key.data, b->key.data, a->key.length) == 0;
}

static void queue_free(void *head)
{
    for (Waiting *waiting = head, *next; waiting != NULL; waiting = next) {
        next = waiting->next;
        g_free(waiting);
    }
}

MgLinkMatcher *mg_link_matcher_new(MgBuilder *builder)
{
    MgLinkMatcher *matcher = g_new(MgLinkMatcher, 1);
    *matcher = (MgLinkMatcher){
        builder, g_hash_table_new_full(hash_waiting, have_same_key, queue_free, NULL)};
    return matcher;
}

void mg_link_matcher_free(MgLinkMatcher *matcher)
{
    g_hash_table_unref(matcher->heads);
    g_free(matcher);
}

void mg_link_join(MgBuilder *builder, const MgLinkHalf *start, const MgLinkHalf *end)
{
    const MgFieldsId fields = mg_builder_merge_fields(builder, end->fields, start->fields);
    mg_builder_add_link(builder, &(MgLink){start->time,
                                           end->time,
                                           start->resource,
                                           end->resource,
                                           start->kind,
                                           start->track,
                                           fields,
                                           {start->hint, end->hint}});
    const MgLinkHalf *faulty = start->repair != NULL ? start : end;
    if (faulty->repair != NULL)
        mg_builder_repair(builder, faulty->repair, 1, faulty->place);
    if (end->time < start->time)
        mg_builder_repair(builder, &mg_repair_link_backwards, 1, end->place);
}

void mg_link_matcher_add(MgLinkMatcher *matcher, uint64_t scope, MgSpan key, const MgLinkHalf *half)
{
    const guint hash = (guint)(mg_hash_bytes(key) + 31 * (scope ^ scope >> 29));
    const Waiting wanted = {.hash = hash, .scope = scope, .key = key};
    /* A queue that is found is nearly always emptied, so one probe both finds and removes it. */
    void *found = NULL;
    g_hash_table_steal_extended(matcher->heads, &wanted, &found, NULL);
    Waiting *head = found;
    if (head != NULL && head->half.is_start != half->is_start) {
        mg_link_join(matcher->builder, half->is_start ? half : &head->half,
                     half->is_start ? &head->half : half);
        if (head->next != NULL) {
            head->next->tail = head->tail;
            g_hash_table_add(matcher->heads, head->next);
        }
        g_free(head);
        return;
    }

    mg_builder_cover(matcher->builder, half->time);
    Waiting *waiting = g_malloc(sizeof(Waiting) + key.length);
    *waiting = (Waiting){hash, scope, {waiting->key_bytes, key.length}, *half, NULL, waiting};
    memcpy(waiting->key_bytes, key.data, key.length);
    if (head != NULL) {
        head->tail->next = waiting;
        head->tail = waiting;
    }
    g_hash_table_add(matcher->heads, head != NULL ? head : waiting);
}

void mg_link_matcher_withdraw(MgLinkMatcher *matcher, uint64_t scope, MgLinkTaker take, void *data)
{
    GHashTableIter iter;
    void *found = NULL;
    g_hash_table_iter_init(&iter, matcher->heads);
    while (g_hash_table_iter_next(&iter, &found, NULL)) {
        const Waiting *head = found;
        if (head->scope != scope || !take(data, head->key, &head->half))
            continue;
        for (const Waiting *waiting = head->next; waiting != NULL; waiting = waiting->next)
            take(data, waiting->key, &waiting->half);
        g_hash_table_iter_remove(&iter);
    }
}

void mg_link_matcher_finish(MgLinkMatcher *matcher)
{
    uint64_t counts[2] = {0};
    MgPlace first[2] = {{0}};
    GHashTableIter iter;
    void *head = NULL;
    g_hash_table_iter_init(&iter, matcher->heads);
    while (g_hash_table_iter_next(&iter, &head, NULL)) {
        for (const Waiting *waiting = head; waiting != NULL; waiting = waiting->next) {
            const MgLinkHalf *half = &waiting->half;
            if (counts[half->is_start]++ == 0 || half->place.line < first[half->is_start].line)
                first[half->is_start] = half->place;
        }
    }
    mg_builder_repair(matcher->builder, &mg_repair_link_without_end, counts[true], first[true]);
    mg_builder_repair(matcher->builder, &mg_repair_link_without_start, counts[false], first[false]);
}
