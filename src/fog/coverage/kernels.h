/* The inner loops of the fog, once for each instruction set. */
#ifndef SL_FOG_COVERAGE_KERNELS_H
#define SL_FOG_COVERAGE_KERNELS_H

#include "fog/coverage/counters.h"

/* A short move of a small footprint. Both windows have the same side, start in the first column of
 * `blocks` or just after it, and reach at least as many columns as they have strips. */
enum { SL_SLIDE_STRIPS = 3 };

typedef struct sl_slide {
    const sl_footprint *before, *after;
    sightline_rect blocks;
    sl_tile *tiles[2][2]; /* under the corners of `blocks`, by row and column; no others are */
} sl_slide;

/* Bits in upright strips, aligned to a vector, with a spare strip and block past any footprint. */
typedef struct sl_canvas_bits {
    uint32_t *words;
    size_t stride;     /* from one strip to the next: whole blocks */
    int32_t left, top; /* the cell of the first bit */
} sl_canvas_bits;

/* One cell of a field. */
typedef struct sl_spot {
    uint32_t lit; /* the index of its tile_index's first group */
    uint16_t patch, bit;
} sl_spot;

typedef struct sl_fog_kernels {
    /* Applies changes to blocks that no other job can reach in this round. */
    sightline_status (*count)(const sl_block_delta *const *changes, size_t count,
                              sl_memory *memory);

    /* A diff kernel and `count` in one, for tiles that are the job's own. It may be NULL. */
    sightline_status (*slide)(const sl_slide *slide, sl_memory *memory);

    /* ORs footprints into the bits. */
    void (*draw)(const sl_canvas_bits *bits, const sl_footprint *footprints, size_t count);

    /* Turns the `own` part of a drawing into patches, and empties it. */
    void (*develop)(sl_drawing *drawing, uint64_t patches[SL_TILE_PATCHES]);

    /* For each of these blocks: the cells whose counter is above zero, as its four patches. */
    void (*light)(const sl_tile *tile, uint32_t blocks, uint64_t patches[SL_TILE_PATCHES]);

    /* Bit i is set if teams[i] has any of the cells. */
    uint32_t (*who)(const uint64_t teams[SL_COVERAGE_TEAMS], uint64_t cells);

    /* ORs `who` for each spot into its word of `teams`, shifted left. `lit` is that of a field,
     * from one of the first tile_index's groups on. */
    void (*who_each)(sl_coverage *const *lit, const sl_spot *spots, size_t count, uint32_t shift,
                     uint64_t *teams);
} sl_fog_kernels;

/* The loop of `who_each`, around each instruction set's own `who`. */
SL_INLINE void sl_who_each(uint32_t (*who)(const uint64_t *, uint64_t), sl_coverage *const *lit,
                           const sl_spot *spots, size_t count, uint32_t shift, uint64_t *teams)
{
    for (size_t i = 0; i < count; i++) {
        const sl_coverage *group = lit[spots[i].lit];
        if (group) {
            teams[i] |= (uint64_t)who(group->patches[spots[i].patch], sl_bit(spots[i].bit))
                        << shift;
        }
    }
}

/* NEON uses it too: it takes four rows at a time, for the compiler to vectorise. */
void sl_draw_plain(const sl_canvas_bits *bits, const sl_footprint *footprints, size_t count);

sl_fog_kernels sl_fog_kernels_plain(void);
sl_fog_kernels sl_fog_kernels_avx2(void);
sl_fog_kernels sl_fog_kernels_neon(void);

sl_fog_kernels sl_fog_kernels_for(sightline_simd simd);

/* One plane's share of adding or subtracting one. `carry` enters as the cells to change, and
 * leaves as those that carry or borrow from the next plane. Returns 0 if there are none. */
static inline uint32_t sl_ripple(uint32_t *restrict plane, uint32_t *restrict carry,
                                 const uint32_t *restrict down)
{
    uint32_t any = 0;
    for (size_t row = 0; row < SL_BLOCK_ROWS; row++) {
        uint32_t before = plane[row];
        plane[row] = before ^ carry[row];
        carry[row] &= before ^ down[row];
        any |= carry[row];
    }
    return any;
}

#endif
