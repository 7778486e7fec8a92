/* The oddities that a reader survived, each named and counted. */
#pragma once

#include "base/mg-vector.h"

#include <stdbool.h>
#include <stdint.h>

/* Readers define these as static constants. */
typedef struct {
    const char *id;      /* stable, for scripts */
    const char *message; /* what was wrong and what was done; translated when shown */
} MgRepairSort;

/* A line of a file. `file` is NULL for the trace's own, and `line` is 0 where there is none. */
typedef struct {
    const char *file;
    uint64_t line;
    bool counts_bytes; /* then `line` is a byte, from 1 */
} MgPlace;

#define MG_NOWHERE ((MgPlace){0})

typedef struct {
    const MgRepairSort *sort;
    uint64_t count;
    char *first_place; /* for people, or NULL */
} MgRepair;

typedef MG_VECTOR(MgRepair) MgRepairs;

/* For a sort whose message is made as the file is read. It lasts. */
const MgRepairSort *mg_repair_sort_intern(const char *id, const char *message);

/* Each repair's id, message, count and place. */
#define MG_REPAIRS_TYPE "a(ayaytmay)"

/* Floating. */
GVariant *mg_repairs_pack(const MgRepairs *repairs);
/* Their sorts last, but are not the readers' own constants: compare ids. */
MgRepairs mg_repairs_unpack(GVariant *packed);

void mg_repairs_clear(MgRepairs *repairs);
void mg_repairs_add(MgRepairs *repairs, const MgRepairSort *sort, uint64_t count, MgPlace place);
/* Forgets a sort, which a later repair has made good. */
void mg_repairs_remove(MgRepairs *repairs, const MgRepairSort *sort);
/* Moves all of `others` into `repairs`. */
void mg_repairs_merge(MgRepairs *repairs, MgRepairs *others);

/* "12 times, first at line 811". */
char *mg_repair_dup_extent(const MgRepair *repair);
