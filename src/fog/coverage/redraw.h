/* Redraw mode replaces the cells' counters while about half of all footprints or more change in
 * every frame. Each step ORs all footprints into one plane of the tiles, and resolve.h turns that
 * plane into covered cells and empties it. A failed step is also rolled back by a redraw, because a
 * redraw allocates no bit planes for counters.
 *
 * A worker draws the footprints of the viewers in one tile on a canvas that it owns. The canvas has
 * a margin, so no footprint is clipped. The worker then flushes the canvas into the tiles. */
#ifndef SL_FOG_COVERAGE_REDRAW_H
#define SL_FOG_COVERAGE_REDRAW_H

#include "fog/coverage/stamp_ctx.h"

/* Holds the history behind the choice of mode. It starts as zero. A step is busy if so many of its
 * footprints are dirty that a redraw would be cheaper. */
typedef struct sl_redraw_strategy {
    uint32_t busy_steps;    /* This many steps in a row have been busy. */
    uint32_t backoff_steps; /* A redraw starts this many steps after the second busy step. */
} sl_redraw_strategy;

/* Chooses the mode of a step. It is called once for each step that has dirty footprints, after the
 * grids of the senses in use are allocated. */
sl_stamp_mode sl_choose_stamp_mode(sl_redraw_strategy *strategy, const sl_stamp_ctx *ctx);

typedef struct sl_canvas {
    sl_strip_bitmap bitmap;
    int32_t margin; /* The canvas extends this many cells beyond its tile, in whole blocks. */
    /* The key packs the coalition, the sense and the tile. It is 0 for an empty canvas. */
    uint32_t key;
    sightline_rect bounds; /* These cells contain everything that is drawn. */
} sl_canvas;

/* Empties the canvas, and makes room for footprints up to that side. */
sightline_status sl_canvas_prepare(sl_canvas *canvas, sl_memory *memory, uint32_t max_side);
void sl_canvas_destroy(sl_canvas *canvas, sl_memory *memory);

/* Draws the footprints that have a coalition. Some may stay on the canvas until it is flushed. */
sightline_status sl_canvas_draw(sl_canvas *canvas, const sl_stamp_ctx *ctx, sl_owned_bins owned,
                                const sl_footprint *footprints, size_t count);

/* ORs the canvas into the tiles, and empties it. It allocates a tile only under a drawn cell. */
sightline_status sl_canvas_flush(sl_canvas *canvas, const sl_stamp_ctx *ctx, sl_owned_bins owned);

#endif
