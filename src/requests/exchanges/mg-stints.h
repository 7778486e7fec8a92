/* Whom each thread of a server was working for, from one turn to the next. Private to the folder.
 */
#pragma once

#include "requests/exchanges/mg-exchanges.h"

typedef struct {
    MgTime start;
    MgTime end;
    MgExchangeId owner; /* a served exchange, or MG_NONE */
    bool is_poll;
} MgStint;

/* Of one thread: in order, and without gaps. */
typedef struct {
    MG_VECTOR(MgStint) list;
    bool polls;
} MgStints;

/* By caller. The calls must have their parents. */
MgStints *mg_stints_new(const MgExchanges *exchanges);
void mg_stints_free(MgStints *threads, const MgExchanges *exchanges);
/* The first that ends after `time`, or their number. */
size_t mg_stints_find(const MgStints *stints, MgTime time);
