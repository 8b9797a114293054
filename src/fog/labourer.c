#include "fog/labourer.h"

/* A batch is looked at first and stamped after, by when its remembered words have been fetched. */
enum { BATCH = 16 };

typedef struct batch {
    sl_footprint fresh[BATCH];
    sl_footprint *kept[BATCH];
    size_t count;
} batch;

sightline_status sl_labourer_prepare(sl_labourer *self, const sl_site *site, sl_method method)
{
    sl_memory *memory = site->counters->memory;
    self->site = *site;
    self->method = method;
    self->claim = (sl_claim){0, site->stale->bins.count};
    self->abacus.mailbox = NULL;
    SL_TRY(sl_eyepiece_prepare(&self->eyepiece, site->store));
    SL_TRY(sl_abacus_prepare(&self->abacus, memory, self->eyepiece.widest_side));
    return sl_canvas_prepare(&self->canvas, memory, self->eyepiece.widest_side);
}

void sl_labourer_destroy(sl_labourer *self, sl_memory *memory)
{
    sl_eyepiece_destroy(&self->eyepiece, memory);
    sl_abacus_destroy(&self->abacus, memory);
    sl_canvas_destroy(&self->canvas, memory);
}

sightline_status sl_labourer_flush(sl_labourer *self)
{
    return self->method == SL_DRAW_ALL ? sl_canvas_pour(&self->canvas, &self->site, self->claim)
                                       : sl_abacus_flush(&self->abacus, &self->site, self->claim);
}

SL_PREFETCHER prefetch_words(const sl_footprint *footprint)
{
    enum { MOST_BYTES = 16 * SL_CACHE_LINE };
    const char *bytes = (const char *)footprint->words;
    size_t size = sl_min_u32(footprint->room, MOST_BYTES);
    for (size_t at = 0; at < size; at += SL_CACHE_LINE) {
        __builtin_prefetch(bytes + at, 1);
    }
    if (size > 0) {
        __builtin_prefetch(bytes + size - 1, 1);
    }
}

/* Fills the batch from the start of the span. */
static void look(sl_labourer *self, sl_span span, uint32_t end, uint32_t column, batch *work)
{
    const sl_footprints *store = self->site.store;
    const sl_state *states = store->actors->next;
    const uint32_t *sorted = self->site.stale->sorted;
    const uint64_t *stale = self->site.stale->slots;
    sl_footprint *footprints = store->columns[column];
    uint32_t last = sl_min_u32(span.end, span.begin + BATCH);
    size_t count = 0;
    self->eyepiece.used = 0;
    for (uint32_t at = span.begin; at < last && self->eyepiece.used <= SL_BATCH_WORDS; at++) {
        if (at + BATCH < end) {
            uint32_t ahead = sorted[at + BATCH];
            __builtin_prefetch(&states[ahead]);
            __builtin_prefetch(&footprints[ahead], 1);
            __builtin_prefetch(&footprints[ahead].room, 1);
        }
        sl_footprint *kept = &footprints[sorted[at]];
        sl_footprint *fresh = &work->fresh[count];
        work->kept[count++] = kept;
        if (kept->disc == 0) {
            prefetch_words(kept);
        }
        if (sl_bitset_has(stale, sorted[at])) {
            sl_eyepiece_look(&self->eyepiece, store, states, sorted[at], column, kept, fresh);
        } else {
            *fresh = *kept;
        }
    }
    work->count = count;
}

static sightline_status stamp(sl_labourer *self, const batch *work)
{
    if (self->method == SL_DRAW_ALL) {
        return sl_canvas_draw(&self->canvas, &self->site, self->claim, work->fresh, work->count);
    }
    return sl_abacus_count(&self->abacus, &self->site, self->claim,
                           self->method == SL_COUNT_CHANGES ? work->kept : NULL, work->fresh,
                           work->count);
}

static sightline_status keep(sl_footprints *store, const batch *work)
{
    for (size_t i = 0; i < work->count; i++) {
        SL_TRY(sl_footprints_keep(store, work->kept[i], &work->fresh[i]));
    }
    return SIGHTLINE_OK;
}

sightline_status sl_labourer_stamp(sl_labourer *self, sl_span span, uint32_t end)
{
    sl_footprints *store = self->site.store;
    for (uint32_t columns = store->demand.columns; columns != 0; columns &= columns - 1) {
        batch work;
        for (sl_span rest = span; rest.begin < rest.end; rest.begin += (uint32_t)work.count) {
            look(self, rest, end, sl_lowest_bit(columns), &work);
            SL_TRY(stamp(self, &work));
            SL_TRY(keep(store, &work));
        }
    }
    return SIGHTLINE_OK;
}
