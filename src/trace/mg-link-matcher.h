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
    uint32_t n_states_begun; /* as in MgLink */
} MgLinkHalf;

MgLinkMatcher *mg_link_matcher_new(MgBuilder *builder);
void mg_link_matcher_free(MgLinkMatcher *matcher);

void mg_link_matcher_add(MgLinkMatcher *matcher, uint64_t scope, MgSpan key,
                         const MgLinkHalf *half);
/* Counts the halves that are still alone as repairs. */
void mg_link_matcher_finish(MgLinkMatcher *matcher);

/* For readers that pair the halves themselves. */
extern const MgRepairSort mg_repair_link_without_end;
extern const MgRepairSort mg_repair_link_without_start;
extern const MgRepairSort mg_repair_link_backwards;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgLinkMatcher, mg_link_matcher_free)
