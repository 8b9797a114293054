#include "fog/coverage/stamp_worker.h"

enum { NEAR_AHEAD = 6, FAR_AHEAD = 24 };

/* A batch is looked at first and stamped after, by when its remembered words have been fetched. */
typedef struct batch {
    sl_footprint fresh[SL_BATCH];
    sl_footprint *kept[SL_BATCH];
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
        SL_PREFETCH_FOR_WRITE(bytes + at);
    }
    if (size > 0) {
        SL_PREFETCH_FOR_WRITE(bytes + size - 1);
    }
}

/* Far ahead of a look, its brief and its footprint's head; nearer, its state if it needs that. */
SL_PREFETCHER prefetch_ahead(const sl_actors *actors, const sl_footprint *footprints,
                             const uint32_t *slots, uint32_t plain)
{
    SL_PREFETCH(&actors->hot[slots[FAR_AHEAD]]);
    SL_PREFETCH_FOR_WRITE(&footprints[slots[FAR_AHEAD]]);
    SL_PREFETCH_FOR_WRITE(&footprints[slots[FAR_AHEAD]].room);
    if ((actors->hot[slots[NEAR_AHEAD]].flags & plain) == 0) {
        SL_PREFETCH(&actors->next[slots[NEAR_AHEAD]]);
    }
}

/* Fills the batch from the start of the span, as far as the eyepiece has room. */
static void look(sl_labourer *self, sl_range span, uint32_t end, uint32_t column, batch *work)
{
    const sl_footprints *store = self->site.store;
    const sl_actors *actors = store->actors;
    const uint64_t *stale = self->site.stale->slots;
    const uint32_t *slots = &self->site.stale->sorted[span.begin];
    const uint32_t plain = column == 0 ? SL_HOT_FAST_LOOK : 0;
    const size_t most = sl_min_u32(span.end - span.begin, SL_BATCH);
    const size_t readable = end - span.begin;
    sl_footprint *footprints = store->columns[column];
    sl_eyepiece *eyepiece = &self->eyepiece;
    sl_viewer viewer = {.inner_reach = SIGHTLINE_REACH_NONE, .cone = SL_FULL_CIRCLE};
    eyepiece->used = 0;
    size_t i = 0;
    for (; i < most && eyepiece->used <= SL_BATCH_WORDS; i++) {
        if (i + FAR_AHEAD < readable) {
            prefetch_ahead(actors, footprints, &slots[i], plain);
        }
        const sl_actor_hot *brief = &actors->hot[slots[i]];
        sl_footprint *kept = &footprints[slots[i]];
        work->kept[i] = kept;
        if (kept->disc == 0) {
            prefetch_words(kept);
        }
        if (!sl_bitset_has(stale, slots[i])) {
            work->fresh[i] = *kept;
        } else if (brief->flags & plain) {
            viewer.x = brief->x;
            viewer.y = brief->y;
            viewer.reach = brief->reach;
            viewer.eye = brief->eye;
            viewer.flying = (brief->flags & SL_HOT_FLYING) != 0;
            sl_eyepiece_view(eyepiece, store, SIGHTLINE_SENSE_SIGHT, sl_hot_team(brief), &viewer,
                             kept, &work->fresh[i]);
        } else {
            sl_eyepiece_look(eyepiece, store, actors->next, slots[i], column, kept,
                             &work->fresh[i]);
        }
    }
    work->count = i;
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
        SL_TRY(sl_footprints_store(store, work->kept[i], &work->fresh[i]));
    }
    return SIGHTLINE_OK;
}

sightline_status sl_labourer_stamp(sl_labourer *self, sl_range span, uint32_t end)
{
    sl_footprints *store = self->site.store;
    for (uint32_t columns = store->in_use.columns; columns != 0; columns &= columns - 1) {
        batch work;
        for (sl_range rest = span; rest.begin < rest.end; rest.begin += (uint32_t)work.count) {
            look(self, rest, end, sl_lowest_bit(columns), &work);
            SL_TRY(stamp(self, &work));
            SL_TRY(keep(store, &work));
        }
    }
    return SIGHTLINE_OK;
}
