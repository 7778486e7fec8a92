/* Frequent runs of calls, as few as cover the most. */
#pragma once

#include "requests/mg-sequences.h"

#define MG_MAX_PATTERN_LENGTH 24
#define MG_MAX_CALL_PATTERNS 40

typedef struct {
    uint32_t length;
    MgStringId calls[MG_MAX_PATTERN_LENGTH];
    size_t support; /* these two are counted by the rewriting */
    size_t occurrences;
} MgCallPattern;

/* Those that cover most come first. Returns how many there are. */
uint32_t mg_mine_patterns(const MgSequences *sequences,
                          MgCallPattern patterns[MG_MAX_CALL_PATTERNS]);
