/* Written with the compiler's vector types, which map to SSE2, AVX2 or NEON, or else to scalars. */
#include "aggregate/mg-kernels.h"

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

static inline void score_panel(MgScoring scoring, size_t at, uint32_t first_row, uint32_t panel,
                               double *restrict uncut)
{
    const double *ends = scoring.mass + panel * WIDTH + 1;
    const double unrounder = scoring.rounder + scoring.penalty;
    for (size_t row = first_row; row < mg_panel_end(panel); row++, at += WIDTH) {
        UNROLLED
        for (size_t column = 0; column < WIDTH; column += LANES) {
            const Vector mass = load(ends + column) - scoring.mass[row];
            const Vector cost =
                mass * (load(scoring.length_cost + at + column) + scoring.size_cost);
            Vector best =
                (load(scoring.entropy + at + column) - cost + scoring.rounder) - unrounder;
            if (scoring.children != NULL)
                best = larger(best, load(scoring.children + at + column));
            store(uncut + at + column, best);
        }
    }
}

static void score(const MgTriangle *triangle, const MgScoring *scoring, uint32_t first_slot,
                  uint32_t last_slot, double *uncut)
{
    const uint32_t first_row = first_slot - first_slot % MG_BLOCK_HEIGHT;
    for (uint32_t panel = first_slot / WIDTH; panel <= last_slot / WIDTH; panel++)
        score_panel(*scoring, mg_triangle_row(triangle, panel, first_row), first_row, panel, uncut);
}

/* Four rows by two vectors of results, which stay in registers. */
typedef struct {
    Vector cells[MG_BLOCK_HEIGHT][2];
} Block;

/* Tries, for each row of the block, one first piece followed by the best way to cut the rest. */
static inline void try_piece(Block *block, const double *pieces, const double *rest)
{
    const Vector left = load(rest);
    const Vector right = load(rest + LANES);
    UNROLLED
    for (size_t row = 0; row < MG_BLOCK_HEIGHT; row++) {
        block->cells[row][0] = larger(block->cells[row][0], left + pieces[row * WIDTH]);
        block->cells[row][1] = larger(block->cells[row][1], right + pieces[row * WIDTH]);
    }
}

/* best(i, j) = max over k of uncut(i, k) + best(k + 1, j), for rows `top` to top + 3. The rows
 * below are done; taking the farthest first gives the nearest time to be stored. */
__attribute__((always_inline)) static inline void cut_block(const MgTriangle *triangle,
                                                            const double *restrict uncut,
                                                            uint32_t panel, uint32_t top,
                                                            size_t column, double *restrict best)
{
    const double *whole = uncut + mg_triangle_row(triangle, panel, top) + column;
    Block block;
    UNROLLED
    for (size_t row = 0; row < MG_BLOCK_HEIGHT; row++) {
        block.cells[row][0] = load(whole + row * WIDTH);
        block.cells[row][1] = load(whole + row * WIDTH + LANES);
    }

    const uint32_t own_panel = top / WIDTH;
    const double *pieces = NULL;
    for (uint32_t piece_panel = panel + 1; piece_panel-- > own_panel;) {
        pieces = uncut + mg_triangle_row(triangle, piece_panel, top);
        const double *rest = best + (piece_panel * WIDTH + 1) * WIDTH + column;
        const size_t end = piece_panel == panel ? WIDTH - 1 : WIDTH;
        const size_t begin = piece_panel == own_panel ? top % WIDTH + MG_BLOCK_HEIGHT - 1 : 0;
        if (begin == 0 && end == WIDTH) {
            UNROLLED
            for (size_t k = WIDTH; k-- > 0;)
                try_piece(&block, pieces + k, rest + k * WIDTH);
        } else {
            for (size_t k = end; k-- > begin;)
                try_piece(&block, pieces + k, rest + k * WIDTH);
        }
    }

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
}

static void cut(const MgTriangle *triangle, const double *uncut, uint32_t panel,
                uint32_t first_slot, double *best)
{
    const MgTriangle layout = *triangle;
    for (uint32_t bottom = mg_panel_end(panel); bottom > first_slot; bottom -= MG_BLOCK_HEIGHT) {
        for (size_t column = 0; column < WIDTH; column += (size_t)2 * LANES)
            cut_block(&layout, uncut, panel, bottom - MG_BLOCK_HEIGHT, column, best);
    }
}

static void add(double *restrict sums, const double *restrict terms, size_t count)
{
    UNROLLED
    for (size_t i = 0; i < count; i += LANES)
        store(sums + i, load(sums + i) + load(terms + i));
}

const MgKernels VARIANT = {VARIANT_NAME, log2_all, add_entropy, score, cut, add};
