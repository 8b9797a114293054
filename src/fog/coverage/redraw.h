/* Drawing. A worker ORs the footprints of the viewers in one tile into a canvas of its own, whose
 * margin spares it all thought of edges and owners, and then pours that into the tiles below. */
#ifndef SL_FOG_COVERAGE_REDRAW_H
#define SL_FOG_COVERAGE_REDRAW_H

#include "fog/coverage/stamp_ctx.h"

typedef struct sl_canvas {
    sl_canvas_bits bits;
    int32_t margin;       /* in cells: whole blocks either way */
    uint32_t key;         /* the layer and the tile; 0 while the canvas is empty */
    sightline_rect drawn; /* in cells */
} sl_canvas;

/* Empties it, and makes room for footprints up to that side. */
sightline_status sl_canvas_prepare(sl_canvas *canvas, sl_memory *memory, uint32_t side);
void sl_canvas_destroy(sl_canvas *canvas, sl_memory *memory);

/* Draws those that are counted. Some may be left on the canvas. */
sightline_status sl_canvas_draw(sl_canvas *canvas, const sl_site *site, sl_claim claim,
                                const sl_footprint *footprints, size_t count);

/* Makes no tile but under a cell that was drawn. */
sightline_status sl_canvas_pour(sl_canvas *canvas, const sl_site *site, sl_claim claim);

#endif
