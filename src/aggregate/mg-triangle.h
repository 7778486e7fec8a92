/* The layout of a table with one number for each run of slices (first, last).
 *
 * Slices sit in slots, after enough unused ones to make their count a multiple of 8. The table is
 * a sequence of panels. Panel p covers the 8 last slots from 8p on, with one row of 8 numbers for
 * each first slot up to 8p + 7. Panels are independent in the recurrence and one fits the L1 cache.
 * Entries that are no run, because they start in the padding or after their end, hold -infinity. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define MG_PANEL_WIDTH 8
/* Rows are processed in blocks of this many. */
#define MG_BLOCK_HEIGHT 4

typedef struct {
    uint32_t padding; /* slot = slice + padding */
    uint32_t n_slots;
    uint32_t n_panels;
    uint32_t first_row; /* a whole block of padding is not stored */
    size_t size;        /* in numbers */
} MgTriangle;

static inline uint32_t mg_panel_end(uint32_t panel)
{
    return (panel + 1) * MG_PANEL_WIDTH;
}

/* Where `panel` keeps `row`, which is at least first_row. */
static inline size_t mg_triangle_row(const MgTriangle *triangle, uint32_t panel, uint32_t row)
{
    const size_t rows_before = (size_t)panel * (mg_panel_end(panel) / 2 - triangle->first_row);
    return (rows_before + row - triangle->first_row) * MG_PANEL_WIDTH;
}

static inline size_t mg_triangle_index(const MgTriangle *triangle, uint32_t first_slot,
                                       uint32_t last_slot)
{
    return mg_triangle_row(triangle, last_slot / MG_PANEL_WIDTH, first_slot) +
           last_slot % MG_PANEL_WIDTH;
}

static inline MgTriangle mg_triangle_for(uint32_t n_slices)
{
    MgTriangle triangle = {.n_panels = (n_slices + MG_PANEL_WIDTH - 1) / MG_PANEL_WIDTH};
    triangle.n_slots = triangle.n_panels * MG_PANEL_WIDTH;
    triangle.padding = triangle.n_slots - n_slices;
    triangle.first_row = triangle.padding - triangle.padding % MG_BLOCK_HEIGHT;
    triangle.size = mg_triangle_row(&triangle, triangle.n_panels, triangle.first_row);
    return triangle;
}
