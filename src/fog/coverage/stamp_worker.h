/* What one job does with its footprints: looks, counts or draws, and remembers. */
#ifndef SL_FOG_COVERAGE_STAMP_WORKER_H
#define SL_FOG_COVERAGE_STAMP_WORKER_H

#include "fog/coverage/count.h"
#include "fog/coverage/redraw.h"
#include "fog/method.h"
#include "footprints/builder.h"

typedef struct sl_labourer {
    alignas(SL_CACHE_LINE) sl_site site;
    sl_method method;
    sl_claim claim;
    sl_abacus abacus;
    sl_canvas canvas;
    sl_eyepiece eyepiece;
} sl_labourer;

/* Readies it to work alone, on the present demand. What it allocates suits every method. */
sightline_status sl_labourer_prepare(sl_labourer *self, const sl_site *site, sl_method method);
void sl_labourer_destroy(sl_labourer *self, sl_memory *memory);

/* Takes a span of the sorted footprints, and reads ahead as far as `end`. */
sightline_status sl_labourer_stamp(sl_labourer *self, sl_range span, uint32_t end);

/* Passes on what it still holds, before its claim changes or the round ends. */
sightline_status sl_labourer_flush(sl_labourer *self);

#endif
