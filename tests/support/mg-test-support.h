#pragma once

#include "aggregate/mg-solver.h"
#include "compare/mg-executions.h"
#include "trace/mg-builder.h"

#include <math.h>

#define mg_assert_near(actual, expected, tolerance)                                                \
    g_assert_cmpfloat_with_epsilon((double)(actual), (double)(expected), (tolerance))

typedef enum {
    MG_TEST_NOISY,      /* any amounts, over several orders of magnitude */
    MG_TEST_FEW_VALUES, /* 0, 1 and 2, so that ties abound */
    MG_TEST_SPARSE,     /* mostly zeros */
    MG_TEST_BLOCKS,     /* runs of one awkward value */
    MG_TEST_N_TEXTURES,
} MgTestTexture;

/* A model over a random tree: unbalanced, with chains of only children. */
MgModel *mg_test_random_model(GRand *rand, uint32_t n_leaves, uint32_t n_slices, uint32_t n_kinds,
                              MgTestTexture texture);

typedef double (*MgTestCellFunc)(uint32_t leaf, uint32_t kind, uint32_t slice);
/* A model whose leaves come in groups of `fan_out` under the root. */
MgModel *mg_test_regular_model(uint32_t n_leaves, uint32_t fan_out, uint32_t n_slices,
                               uint32_t n_kinds, MgTestCellFunc get_cell);

/* Resources "r0", "r1", ... that share `n_states` of six kinds and random lengths, nested up to
 * `n_depths` deep. There is an event for every 8 states, and a link for every 16. */
MgTrace *mg_test_busy_trace(GRand *rand, uint64_t n_states, uint32_t n_resources,
                            uint32_t n_depths);

/* Frees the builder. */
MgTrace *mg_test_finish(MgBuilder *builder);
MgSolver *mg_test_solver_new(MgModel *model, MgQualityOptions options);
void mg_test_assert_same_parts(const MgPartition *a, const MgPartition *b);

/* Calls of "request" on four threads, each with a random tree of about 25 calls below it. */
MgExecutions *mg_test_requests(GRand *rand, uint32_t count);
