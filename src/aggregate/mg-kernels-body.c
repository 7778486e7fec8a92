/* Written with the compiler's vector types, which map to SSE2, AVX2 or NEON, or else to scalars. */
#include "aggregate/mg-kernels.h"

#include <math.h>
#include <string.h>

#ifdef __SSE2__
#include <immintrin.h>
#endif

#ifdef MG_KERNELS_AVX2
#define LANES 4
#define VARIANT mg_kernels_avx2
#define VARIANT_NAME "avx2"
#else
#define LANES 2
#define VARIANT mg_kernels_portable
#define VARIANT_NAME "portable"
#endif

#define WIDTH ((size_t)MG_PANEL_WIDTH)
#define UNROLLED _Pragma("GCC unroll 8")

typedef double Vector __attribute__((vector_size(LANES * sizeof(double))));
typedef uint64_t Bits __attribute__((vector_size(LANES * sizeof(double))));

static inline Vector load(const double *from)
{
    Vector vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

static inline void store(double *to, Vector vector)
{
    memcpy(to, &vector, sizeof vector);
}

static inline Vector larger(Vector a, Vector b)
{
#if defined(MG_KERNELS_AVX2)
    return _mm256_max_pd(a, b);
#elif defined(__SSE2__)
    return _mm_max_pd(a, b);
#else
    const Bits a_wins = (Bits)(a > b);
    return (Vector)(((Bits)a & a_wins) | ((Bits)b & ~a_wins));
#endif
}

static inline bool is_any(Bits mask)
{
#if defined(MG_KERNELS_AVX2)
    return _mm256_movemask_pd((Vector)mask) != 0;
#else
    return (mask[0] | mask[1]) != 0;
#endif
}

/* Splits x into 2^e m with m in [√½, √2), then sums log2 m = (2 / ln 2)(s + s³/3 + s⁵/5 + ...),
 * where s = (m - 1) / (m + 1). Ten terms reach the precision of a double. */
static inline Vector logarithm(Vector x)
{
    const uint64_t root_of_half = UINT64_C(0x3FE6A09E667F3BCD);
    const uint64_t one = UINT64_C(0x3FF0000000000000);
    const uint64_t two_to_52 = UINT64_C(0x4330000000000000);
    const uint64_t fraction_mask = (UINT64_C(1) << 52) - 1;
    const Bits shifted = (Bits)x + (one - root_of_half);
    const Vector exponent = (Vector)(shifted >> 52 | two_to_52) - (0x1p52 + 1023);
    const Vector m = (Vector)((shifted & fraction_mask) + root_of_half);

    const double c = 2.8853900817779268; /* 2 / ln 2 */
    const Vector s = (m - 1.0) / (m + 1.0);
    const Vector s2 = s * s;
    const Vector s4 = s2 * s2;
    const Vector s8 = s4 * s4;
    const Vector low = (c + c / 3 * s2) + s4 * (c / 5 + c / 7 * s2);
    const Vector middle = (c / 9 + c / 11 * s2) + s4 * (c / 13 + c / 15 * s2);
    const Vector high = c / 17 + c / 19 * s2;
    return exponent + s * (low + s8 * (middle + s8 * high));
}

static void log2_all(double *numbers, size_t count)
{
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        store(numbers + i, logarithm(load(numbers + i)));
    for (; i < count; i++)
        numbers[i] = logarithm((Vector){numbers[i]})[0];
}

/* Kahan's summation: thousands of equal terms would otherwise all round the same way. */
static void add_entropy(double *restrict sums, double *restrict errors,
                        const double *restrict starts, const double *restrict ends, uint32_t n_rows)
{
    for (size_t row = 0; row < n_rows; row++) {
        UNROLLED
        for (size_t column = 0; column < WIDTH; column += LANES) {
            const size_t at = row * WIDTH + column;
            const Vector amount = larger(load(ends + column) - starts[row], (Vector){0});
            const Vector term = amount * logarithm(amount) - load(errors + at);
            const Vector before = load(sums + at);
            const Vector after = before + term;
            store(errors + at, (after - before) - term);
            store(sums + at, after);
        }
    }
}

/* Keeping whole the runs from slot `row` to the slots from `column` on, which lie at `at`. */
static inline Vector score_whole(const MgScoring *scoring, size_t at, size_t row, size_t column)
{
    const Vector mass = load(scoring->mass + column + 1) - scoring->mass[row];
    const Vector cost = mass * (load(scoring->length_cost + at) + scoring->size_cost);
    return (load(scoring->entropy + at) - cost + scoring->rounder) -
           (scoring->rounder + scoring->penalty);
}

static void score(const MgTriangle *triangle, const MgScoring *shared, uint32_t panel,
                  double *restrict uncut)
{
    const MgScoring scoring = *shared;
    const size_t top = mg_triangle_row(triangle, panel, triangle->first_row);
    size_t at = mg_triangle_row(triangle, panel, scoring.reach[panel]);
    if (scoring.children != NULL)
        memcpy(uncut + top, scoring.children + top, (at - top) * sizeof(double));
    for (size_t row = scoring.reach[panel]; row < mg_panel_end(panel); row++) {
        UNROLLED
        for (size_t lane = 0; lane < WIDTH; lane += LANES, at += LANES) {
            const Vector whole = score_whole(&scoring, at, row, panel * WIDTH + lane);
            store(uncut + at,
                  scoring.children != NULL ? larger(whole, load(scoring.children + at)) : whole);
        }
    }
}

static uint16_t find_reach(const MgTriangle *triangle, const MgScoring *scoring, uint32_t panel,
                           const double *best, double slack)
{
    const uint32_t column = mg_panel_end(panel) - LANES;
    const uint32_t first =
        scoring->reach[panel] > triangle->padding ? scoring->reach[panel] : triangle->padding;
    for (uint32_t row = mg_panel_end(panel); row-- > first;) {
        const Vector whole =
            score_whole(scoring, mg_triangle_index(triangle, row, column), row, column);
        if (best[row * WIDTH + WIDTH - 1] - whole[LANES - 1] > 2 * scoring->penalty + slack)
            return (uint16_t)((row + 1) - (row + 1) % MG_BLOCK_HEIGHT);
    }
    return scoring->reach[panel];
}

/* By slot, the best score from there to the end of the run: of all ways, and of those that begin
 * with a whole piece. The vectors hold the best so far of those that begin whole, and split. */
typedef struct {
    double *any;
    double *whole;
    double *whole_vectors;
    double *split_vectors;
} Rests;

static inline double get_largest(Vector vector)
{
    double largest = vector[0];
    for (int lane = 1; lane < LANES; lane++)
        largest = vector[lane] > largest ? vector[lane] : largest;
    return largest;
}

/* Tries, as first pieces from `row`, the runs that end in the panel from `column` on. */
static inline void try_row(const MgScoring *scoring, Rests rests, size_t at, size_t row,
                           size_t column)
{
    if (row >= scoring->reach[column / WIDTH]) {
        Vector whole = load(rests.whole_vectors + row * LANES);
        UNROLLED
        for (size_t lane = 0; lane < WIDTH; lane += LANES)
            whole = larger(whole, score_whole(scoring, at + lane, row, column + lane) +
                                      load(rests.any + column + lane + 1));
        store(rests.whole_vectors + row * LANES, whole);
    }
    if (scoring->children == NULL)
        return;
    Vector split = load(rests.split_vectors + row * LANES);
    UNROLLED
    for (size_t lane = 0; lane < WIDTH; lane += LANES)
        split = larger(split,
                       load(scoring->children + at + lane) + load(rests.whole + column + lane + 1));
    store(rests.split_vectors + row * LANES, split);
}

static inline void find_rests(const MgTriangle *triangle, const MgScoring *scoring, size_t first,
                              size_t last, Rests rests)
{
    for (size_t slot = first - first % WIDTH; slot <= last - last % WIDTH + WIDTH; slot++) {
        rests.any[slot] = rests.whole[slot] = slot == last + 1 ? 0 : -INFINITY;
        store(rests.whole_vectors + slot * LANES, (Vector){0} - INFINITY);
        store(rests.split_vectors + slot * LANES, (Vector){0} - INFINITY);
    }
    for (size_t row = last + 1; row > first;) {
        const size_t column = (row - 1) - (row - 1) % WIDTH;
        const size_t top = mg_triangle_row(triangle, (uint32_t)(column / WIDTH), (uint32_t)first);
        while (row > first && row > column) {
            row--;
            try_row(scoring, rests, top + (row - first) * WIDTH, row, column);
            rests.whole[row] = get_largest(load(rests.whole_vectors + row * LANES));
            rests.any[row] = get_largest(larger(load(rests.whole_vectors + row * LANES),
                                                load(rests.split_vectors + row * LANES)));
        }
        const size_t reach = scoring->children == NULL ? scoring->reach[column / WIDTH] : 0;
        for (size_t above = first > reach ? first : reach; above < row; above++)
            try_row(scoring, rests, top + (above - first) * WIDTH, above, column);
    }
}

/* Sums of scores are exact, so the piece that gave the best one is found by equality. In slots. */
static inline MgPiece find_piece(const MgTriangle *triangle, const MgScoring *scoring, Rests rests,
                                 uint32_t first, uint32_t last, bool may_split)
{
    const double wanted = may_split ? rests.any[first] : rests.whole[first];
    for (uint32_t panel = last / WIDTH;; panel--) {
        const bool is_in_reach = first >= scoring->reach[panel];
        const size_t top = mg_triangle_row(triangle, panel, first);
        if (!is_in_reach && !may_split)
            continue;
        UNROLLED
        for (size_t end = WIDTH; end > 0; end -= LANES) {
            const size_t offset = end - LANES;
            const size_t column = panel * WIDTH + offset;
            const Vector nothing = (Vector){0} - INFINITY;
            const Vector whole =
                is_in_reach ? score_whole(scoring, top + offset, first, column) : nothing;
            const Vector split = may_split ? load(scoring->children + top + offset) : nothing;
            const Vector after_split = split + load(rests.whole + column + 1);
            const Vector best = larger(whole + load(rests.any + column + 1), after_split);
            for (uint32_t lane = is_any((Bits)(best == wanted)) ? LANES : 0; lane-- > 0;) {
                const bool is_split = after_split[lane] == wanted;
                if (best[lane] == wanted)
                    return (MgPiece){(uint16_t)first, (uint16_t)(column + lane), is_split,
                                     is_split ? split[lane] : whole[lane]};
            }
        }
    }
}

static uint32_t choose(const MgTriangle *triangle, const MgScoring *shared, uint32_t first_slice,
                       uint32_t last_slice, double *restrict scratch, MgPiece *pieces)
{
    const MgScoring scoring = *shared;
    const size_t length = triangle->n_slots + 1;
    const Rests rests = {scratch, scratch + length, scratch + 2 * length,
                         scratch + (2 + LANES) * length};
    const uint32_t last = last_slice + triangle->padding;
    find_rests(triangle, &scoring, first_slice + triangle->padding, last, rests);
    uint32_t count = 0;
    for (uint32_t first = first_slice + triangle->padding; first <= last; count++) {
        const bool may_split =
            scoring.children != NULL && (count == 0 || !pieces[count - 1].is_split);
        pieces[count] = find_piece(triangle, &scoring, rests, first, last, may_split);
        first = pieces[count].last + 1U;
        pieces[count].first -= (uint16_t)triangle->padding;
        pieces[count].last -= (uint16_t)triangle->padding;
    }
    return count;
}

/* Where an entry is no run, the chord is not a number, and the comparison then keeps -infinity. */
static void bound(const MgChord *shared, double *restrict bounds, size_t count)
{
    const MgChord chord = *shared;
    for (size_t i = 0; i < count; i += LANES) {
        const Vector below = load(chord.below + i);
        const Vector between = below + (load(chord.above + i) - below) * chord.share;
        const Vector raised = ((between + chord.rounder) - chord.rounder) + chord.slack;
        store(bounds + i, -larger(-raised, -below));
    }
}

/* Four rows by two vectors of results, which stay in registers. */
typedef struct {
    Vector cells[MG_BLOCK_HEIGHT][2];
} RegisterBlock;

/* Tries, for each row of the block, one first piece followed by the best way to cut the rest. */
static inline void try_piece(RegisterBlock *block, const double *pieces, const double *rest)
{
    const Vector left = load(rest);
    const Vector right = load(rest + LANES);
    UNROLLED
    for (size_t row = 0; row < MG_BLOCK_HEIGHT; row++) {
        block->cells[row][0] = larger(block->cells[row][0], left + pieces[row * WIDTH]);
        block->cells[row][1] = larger(block->cells[row][1], right + pieces[row * WIDTH]);
    }
}

/* Tries the first pieces that end in the columns from `begin` up to `end` of one panel. */
static inline void try_pieces(RegisterBlock *block, const double *pieces, const double *rests,
                              size_t begin, size_t end)
{
    UNROLLED
    for (size_t k = end; k-- > begin;)
        try_piece(block, pieces + k, rests + (k + 1) * WIDTH);
}

/* The block of rows from `top` on, in the panel that is being cut. */
typedef struct {
    uint32_t panel;
    uint32_t top;
    bool is_scored;
    const uint16_t *live_panels;
    uint32_t n_live;
} BlockPlace;

/* best(i, j) = max over k of uncut(i, k) + best(k + 1, j), for the block's rows. The rows below are
 * done; taking the farthest first gives the nearest time to be stored. Returns whether any of these
 * runs is best left uncut. */
__attribute__((always_inline)) static inline bool cut_block(const MgTriangle *triangle,
                                                            const double *restrict uncut,
                                                            BlockPlace place, size_t column,
                                                            double *restrict best)
{
    const uint32_t top = place.top;
    const uint32_t own_panel = top / WIDTH;
    const double *last = uncut + mg_triangle_row(triangle, place.panel, top);
    RegisterBlock block;
    UNROLLED
    for (size_t row = 0; row < MG_BLOCK_HEIGHT; row++) {
        UNROLLED
        for (size_t half = 0; half < 2; half++)
            block.cells[row][half] = place.is_scored
                                         ? load(last + row * WIDTH + column + half * LANES)
                                         : (Vector){0} - INFINITY;
    }

    const double *rests = best + column;
    if (place.is_scored && own_panel < place.panel)
        try_pieces(&block, last, rests + place.panel * WIDTH * WIDTH, 0, WIDTH - 1);
    for (uint32_t i = place.n_live; i-- > 0;)
        try_pieces(&block, uncut + mg_triangle_row(triangle, place.live_panels[i], top),
                   rests + place.live_panels[i] * WIDTH * WIDTH, 0, WIDTH);
    const double *pieces = uncut + mg_triangle_row(triangle, own_panel, top);
    rests += own_panel * WIDTH * WIDTH;
    if (own_panel < place.panel)
        try_pieces(&block, pieces, rests, WIDTH - 1, WIDTH);
    if (top % WIDTH == 0)
        try_pieces(&block, pieces, rests, MG_BLOCK_HEIGHT - 1, WIDTH - 1);

    /* What is left are the first pieces that end inside the block. */
    pieces += top % WIDTH;
    UNROLLED
    for (size_t done = MG_BLOCK_HEIGHT; done-- > 0;) {
        store(best + (top + done) * WIDTH + column, block.cells[done][0]);
        store(best + (top + done) * WIDTH + column + LANES, block.cells[done][1]);
        UNROLLED
        for (size_t row = 0; row < done; row++) {
            const double piece = pieces[row * WIDTH + done - 1];
            block.cells[row][0] = larger(block.cells[row][0], block.cells[done][0] + piece);
            block.cells[row][1] = larger(block.cells[row][1], block.cells[done][1] + piece);
        }
    }
    if (!place.is_scored)
        return false;

    Bits is_uncut = {0};
    UNROLLED
    for (size_t row = 0; row < MG_BLOCK_HEIGHT; row++)
        is_uncut |= (Bits)(load(last + row * WIDTH + column) >= block.cells[row][0]) |
                    (Bits)(load(last + row * WIDTH + column + LANES) >= block.cells[row][1]);
    return is_any(is_uncut);
}

static uint16_t cut(const MgTriangle *triangle, const double *uncut, uint32_t panel,
                    uint32_t first_scored, MgLivePieces live, double *best)
{
    const MgTriangle layout = *triangle;
    uint32_t first_live = mg_panel_end(panel) - MG_BLOCK_HEIGHT;
    for (uint32_t top = mg_panel_end(panel); top > layout.first_row;) {
        top -= MG_BLOCK_HEIGHT;
        uint16_t *count = &live.counts[top / MG_BLOCK_HEIGHT];
        uint16_t *panels = live.panels + (size_t)top / MG_BLOCK_HEIGHT * layout.n_panels;
        const BlockPlace place = {panel, top, top >= first_scored, panels, *count};
        bool is_live = false;
        for (size_t column = 0; column < WIDTH; column += (size_t)2 * LANES)
            is_live |= cut_block(&layout, uncut, place, column, best);
        panels[*count] = (uint16_t)panel;
        *count += is_live && top / WIDTH < panel;
        first_live = is_live ? top : first_live;
    }
    return (uint16_t)first_live;
}

static void add(double *restrict sums, const double *restrict terms, size_t count)
{
    UNROLLED
    for (size_t i = 0; i < count; i += LANES)
        store(sums + i, load(sums + i) + load(terms + i));
}

const MgKernels VARIANT = {VARIANT_NAME, log2_all, add_entropy, score, cut,
                           find_reach,   choose,   bound,       add};
