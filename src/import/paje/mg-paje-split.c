#include "import/paje/mg-paje-split.h"

#define SHORT_LINE 64

/* A closing quote is one that a blank follows, so a name may hold quotes of its own. */
static const char *find_closing_quote(const char *at, const char *end)
{
    while ((at = memchr(at, '"', (size_t)(end - at))) != NULL && !mg_is_blank(at[1]))
        at++;
    return at != NULL ? at : end;
}

/* The inner loop needs no bounds check, because a line ending follows `text`. */
uint16_t mg_paje_split_words(MgSpan text, MgPajeWord *words, bool *has_open_quote)
{
    const char *end = text.data + text.length;
    uint16_t count = 0;
    for (const char *at = text.data; at < end && count < MG_PAJE_MAX_WORDS; at++) {
        if (mg_is_blank(*at))
            continue;
        const char *start = at;
        if (*at == '"') {
            at = find_closing_quote(++start, end);
            *has_open_quote |= at == end;
        } else {
            while (!mg_is_blank(*at))
                at++;
        }
        words[count++] = (MgPajeWord){(uint32_t)(start - text.data), (uint32_t)(at - start)};
    }
    return count;
}

/* For the short lines without quotes that make up nearly all of a trace, the words' edges are read
 * off a mask of the blanks, with no branch per byte. */
static inline uint16_t split_quickly(MgSpan text, MgPajeWord *words, bool *has_open_quote)
{
    if (G_UNLIKELY(text.length >= SHORT_LINE))
        return mg_paje_split_words(text, words, has_open_quote);
    uint64_t blanks = 0;
    uint64_t quotes = 0;
    for (size_t at = 0; at < text.length; at += MG_SCAN_BYTES) {
        blanks |= mg_scan_blanks(text.data + at) << at;
        quotes |= mg_scan_for(text.data + at, '"') << at;
    }
    const uint64_t inside = (UINT64_C(1) << text.length) - 1;
    if (G_UNLIKELY((quotes & inside) != 0))
        return mg_paje_split_words(text, words, has_open_quote);

    const uint64_t letters = ~blanks & inside;
    uint64_t starts = letters & ~(letters << 1);
    uint64_t ends = ~letters & letters << 1;
    uint16_t count = 0;
    for (; starts != 0; starts &= starts - 1, ends &= ends - 1)
        words[count++] =
            (MgPajeWord){__builtin_ctzll(starts), __builtin_ctzll(ends) - __builtin_ctzll(starts)};
    return count;
}

/* Copies `n_words` of 8 bytes, up to a scan's worth, with zeros past the end of `text`. */
static inline void copy_padded(uint64_t *words, size_t n_words, MgSpan text)
{
    static const uint64_t masks[2 * MG_SCAN_BYTES / 8] = {UINT64_MAX, UINT64_MAX, UINT64_MAX,
                                                          UINT64_MAX};
    for (size_t i = 0; i < n_words; i++) {
        uint64_t word;
        uint64_t mask;
        memcpy(&word, text.data + 8 * i, sizeof word);
        memcpy(&mask, (const char *)masks + MG_SCAN_BYTES - text.length + 8 * i, sizeof mask);
        words[i] = word & mask;
    }
}

/* Makes the key that finds a line's phrase. False unless the line is a short id, a time, and a
 * short rest. */
static inline bool make_key(MgSpan text, MgTimeUnit unit, uint64_t *key, MgTime *time)
{
    const uint64_t blanks = mg_scan_blanks(text.data) | UINT64_C(3) << MG_SCAN_BYTES;
    const size_t id_end = (size_t)__builtin_ctzll(blanks);
    const size_t time_end = (size_t)__builtin_ctzll(blanks & (blanks - 1));
    if (id_end > MG_SHORT_STRING || time_end >= MIN(text.length, MG_SCAN_BYTES) ||
        text.length - time_end - 1 > MG_SCAN_BYTES || text.data[0] == '"' ||
        mg_time_parse((MgSpan){text.data + id_end + 1, time_end - id_end - 1}, unit, time) !=
            MG_TIME_OK)
        return false;
    const MgSpan rest = mg_span_skip(text, time_end + 1);
    copy_padded(key, 1, (MgSpan){text.data, id_end});
    key[0] = GUINT64_FROM_LE(key[0]) | (uint64_t)rest.length << 56;
    copy_padded(key + 1, MG_PAJE_KEY_WORDS - 1, rest);
    return true;
}

static inline size_t hash_key(const uint64_t *key)
{
    return mg_hash_integer(key[0] * 0x2545F491 + key[1] + key[2] * 0x85EBCA6B +
                           key[3] * 0xC2B2AE35 + key[4] * 0x27D4EB2F) %
           MG_PAJE_PHRASE_SLOTS;
}

static inline bool has_key(const MgPajePhrase *phrase, const uint64_t *key)
{
    uint64_t difference = 0;
    for (size_t i = 0; i < MG_PAJE_KEY_WORDS; i++)
        difference |= phrase->key[i] ^ key[i];
    return difference == 0;
}

/* `key` is NULL for a line that has none. */
static uint32_t add_phrase(MgPajeBatch *batch, MgSpan text, const uint64_t *key, MgTimeUnit unit,
                           MgPajeEntry *entry)
{
    mg_vector_reserve(&batch->words, batch->words.length + MG_PAJE_MAX_WORDS);
    mg_vector_reserve(&batch->phrases, batch->phrases.length + 1);
    MgPajeWord *words = batch->words.items + batch->words.length;
    MgPajePhrase *phrase = &batch->phrases.items[batch->phrases.length];
    *phrase = (MgPajePhrase){{0}, entry->offset, (uint32_t)batch->words.length, 0, true};
    phrase->n_words = split_quickly(text, words, &phrase->has_open_quote);
    batch->words.length += phrase->n_words;
    if (key != NULL)
        memcpy(phrase->key, key, sizeof phrase->key);
    else
        phrase->has_time = phrase->n_words > 1 &&
                           mg_time_parse((MgSpan){text.data + words[1].offset, words[1].length},
                                         unit, &entry->time) == MG_TIME_OK;
    return (uint32_t)batch->phrases.length++;
}

static inline void add_line(MgPajeBatch *batch, MgSpan text, MgTimeUnit unit)
{
    while (G_UNLIKELY(text.length > 0 && mg_is_blank(text.data[0])))
        text = mg_span_skip(text, 1);
    mg_vector_reserve(&batch->entries, batch->entries.length + 1);
    MgPajeEntry *entry = &batch->entries.items[batch->entries.length++];
    entry->offset = (uint32_t)(text.data - batch->block.text.items);
    uint64_t key[MG_PAJE_KEY_WORDS];
    if (!make_key(text, unit, key, &entry->time)) {
        entry->phrase = add_phrase(batch, text, NULL, unit, entry);
        return;
    }
    uint16_t *known = &batch->phrase_by_hash[hash_key(key)];
    entry->phrase = *known;
    if (*known < batch->phrases.length && has_key(&batch->phrases.items[*known], key))
        return;
    entry->phrase = add_phrase(batch, text, key, unit, entry);
    *known = (uint16_t)entry->phrase;
}

void mg_paje_batch_split(MgPajeBatch *shared, MgTimeUnit unit)
{
    MgPajeBatch batch = *shared; /* a copy: its neighbours belong to other threads */
    if (batch.phrase_by_hash == NULL)
        batch.phrase_by_hash = g_new0(uint16_t, MG_PAJE_PHRASE_SLOTS);
    batch.entries.length = batch.phrases.length = batch.words.length = 0;
    for (MgSpan rest = mg_text_block_get(&batch.block); rest.length > 0;)
        add_line(&batch, mg_text_block_cut_line(&rest), unit);
    *shared = batch;
}

void mg_paje_batch_clear(MgPajeBatch *batch)
{
    g_free(batch->block.text.items);
    g_free(batch->entries.items);
    g_free(batch->phrases.items);
    g_free(batch->words.items);
    g_free(batch->phrase_by_hash);
}
