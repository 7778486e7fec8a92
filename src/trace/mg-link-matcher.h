/* Joins the two halves of links, which traces record apart and in either order. Halves match when
 * their scope and key are equal; those that share both are matched first come, first served. */
#pragma once

#include "trace/mg-builder.h"

typedef struct MgLinkMatcher MgLinkMatcher;

typedef struct {
    bool is_start;
    MgTime time;
    MgResourceId resource;
    MgKindId kind; /* the link takes its kind and track from its start */
    MgStringId track;
    MgFieldsId fields; /* and the fields of both; the start's hold where they share a name */
    MgPlace place;
    /* Counted once for the link, if either half has it. */
    const MgRepairSort *repair;
    MgStateHint hint;
} MgLinkHalf;

MgLinkMatcher *mg_link_matcher_new(MgBuilder *builder);
void mg_link_matcher_free(MgLinkMatcher *matcher);

void mg_link_matcher_add(MgLinkMatcher *matcher, uint64_t scope, MgSpan key,
                         const MgLinkHalf *half);
/* Whether it takes the half, which must depend on the key alone. */
typedef bool (*MgLinkTaker)(void *data, MgSpan key, const MgLinkHalf *half);
/* Offers the halves that wait in `scope`, in no order, and forgets those that are taken. */
void mg_link_matcher_withdraw(MgLinkMatcher *matcher, uint64_t scope, MgLinkTaker take, void *data);
/* Counts the halves that are still alone as repairs. */
void mg_link_matcher_finish(MgLinkMatcher *matcher);

/* For readers that pair the halves themselves. */
void mg_link_join(MgBuilder *builder, const MgLinkHalf *start, const MgLinkHalf *end);
extern const MgRepairSort mg_repair_link_without_end;
extern const MgRepairSort mg_repair_link_without_start;
extern const MgRepairSort mg_repair_link_backwards;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgLinkMatcher, mg_link_matcher_free)
