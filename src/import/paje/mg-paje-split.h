/* Splits a block of a Pajé file into lines of words. It needs no header, so any thread can do it.
 *
 * Most lines repeat an earlier one but for their second word, the time. Such lines share a phrase,
 * which is split once, and whose meaning the reader need look up only once. */
#pragma once

#include "import/paje/mg-paje-header.h"

/* The event's id, its fields, and one more to notice a surplus. */
#define MG_PAJE_MAX_WORDS (MG_PAJE_MAX_FIELDS + 2)
#define MG_PAJE_KEY_WORDS 5
#define MG_PAJE_PHRASE_SLOTS 16384

/* A word's place in its line's text. */
typedef struct {
    uint32_t offset;
    uint32_t length;
} MgPajeWord;

typedef struct {
    uint64_t key[MG_PAJE_KEY_WORDS]; /* the text without the time, where that is short */
    uint32_t offset;                 /* in the block: of the first line that has the phrase */
    uint32_t first_word;
    uint16_t n_words;
    bool has_time; /* its second word is one */
    bool has_open_quote;
} MgPajePhrase;

typedef struct {
    MgTime time;
    uint32_t offset; /* in the block, past any indent */
    uint32_t phrase;
} MgPajeEntry;

/* A zeroed batch is empty. */
typedef struct {
    MgTextBlock block;
    MG_VECTOR(MgPajeEntry) entries; /* one a line */
    MG_VECTOR(MgPajePhrase) phrases;
    MG_VECTOR(MgPajeWord) words;
    uint16_t *phrase_by_hash; /* never reset: an entry counts if that phrase has the key */
} MgPajeBatch;

void mg_paje_batch_split(MgPajeBatch *batch, MgTimeUnit unit);
void mg_paje_batch_clear(MgPajeBatch *batch);

/* Returns the number of words. `text` is a line of a block, or the end of one. */
uint16_t mg_paje_split_words(MgSpan text, MgPajeWord *words, bool *has_open_quote);
