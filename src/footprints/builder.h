/* Computes footprints for one worker. The builder owns the scratch memory that src/fov needs, and a
 * buffer that holds the bits of a batch of footprints until they are stored. One thread uses a
 * builder at a time, and a zeroed builder is ready for sl_builder_prepare. */
#ifndef SL_FOOTPRINTS_BUILDER_H
#define SL_FOOTPRINTS_BUILDER_H

#include "footprints/store.h"

enum { SL_CACHED_DISCS = 32, SL_BUILDER_BATCH_WORDS = 1024 };

/* Points at the bits of some stored footprint that is a whole disc. */
typedef struct sl_cached_disc {
    int32_t disc; /* This has the meaning of sl_footprint's `disc`. */
    uint32_t *words;
} sl_cached_disc;

typedef struct sl_footprint_builder {
    void *fov_scratch;
    uint32_t *words;
    size_t words_used;
    uint32_t max_side;            /* No footprint of a sense in use is wider than this. */
    uint32_t unobstructed_senses; /* Bit s is set if the terrain can hide nothing from sense s. */
    /* Whole discs of equal reach have equal bits, so the builder returns one copy for all of them,
     * which stays in the processor's cache. The table is indexed by radius, and lasts for one step.
     * The bits do not change in that time, because a step stores each footprint only once. */
    sl_cached_disc discs[SL_CACHED_DISCS];
} sl_footprint_builder;

/* Sizes the builder for the present terrain and senses in use. sl_footprints_prepare must have been
 * called for them. */
sightline_status sl_builder_prepare(sl_footprint_builder *builder, const sl_footprints *store);
void sl_builder_destroy(sl_footprint_builder *builder, sl_memory *memory);

/* Starts a batch. The bits of the footprints that were computed before become invalid. */
static inline void sl_builder_start_batch(sl_footprint_builder *builder)
{
    builder->words_used = 0;
}

/* Returns whether the batch has room for one more footprint of any size. */
static inline bool sl_builder_has_room(const sl_footprint_builder *builder)
{
    return builder->words_used <= SL_BUILDER_BATCH_WORDS;
}

/* Returns whether the viewer sees every cell within `radius`: no terrain, no cone and no edge of
 * the grid cuts its disc. */
SL_INLINE bool sl_sees_whole_disc(const sl_footprint_builder *builder, const sl_footprints *store,
                                  uint32_t sense, const sl_viewer *viewer, int32_t radius)
{
    if (((builder->unobstructed_senses >> sense & 1) | viewer->flying) == 0) {
        return false;
    }
    const sl_grid *grid = &store->actors->grid;
    uint32_t coarseness = store->fov[sense].coarseness;
    return viewer->cone >= SL_FULL_CIRCLE && viewer->x >= radius && viewer->y >= radius &&
           (viewer->x + radius) << coarseness < grid->width &&
           (viewer->y + radius) << coarseness < grid->height;
}

/* Adds to the batch the footprint that a slot should have in a frame. If `stored`, which may be
 * NULL, is the same whole disc, the result reuses stored bits. */
SL_INLINE void sl_builder_compute(sl_footprint_builder *builder, const sl_footprints *store,
                                  const sl_actor_columns *frame, uint32_t slot,
                                  const sl_footprint *stored, sl_footprint *result)
{
    SL_ASSERT(sl_builder_has_room(builder));
    if (SL_UNLIKELY(!sl_slot_has_footprint(frame, slot))) {
        *result = (sl_footprint){0};
        return;
    }
    uint32_t sense = sl_slot_sense(frame, slot);
    sl_viewer viewer =
        sl_viewer_of(frame, slot, &store->actors->grid, store->fov[sense].coarseness);
    /* The radius seldom changes, and checking it is faster than a square root. */
    int32_t radius = stored ? stored->side / 2 : 0;
    if (SL_UNLIKELY((uint32_t)(viewer.reach - radius * radius) > 2 * (uint32_t)radius)) {
        radius = sl_reach_radius(viewer.reach);
    }
    result->x = (int16_t)viewer.x;
    result->y = (int16_t)viewer.y;
    result->side = (uint16_t)(2 * radius + 1);
    result->counters_id =
        sl_counters_id(sl_footprints_coalition(store, frame->hot[slot].team), sense);
    result->disc =
        sl_sees_whole_disc(builder, store, sense, &viewer, radius) ? viewer.reach + 1 : 0;
    SL_ASSERT(result->side <= builder->max_side);
    if (result->disc != 0 && stored && stored->disc == result->disc) {
        sl_cached_disc *cached = &builder->discs[(uint32_t)radius % SL_CACHED_DISCS];
        if (cached->disc != stored->disc) {
            *cached = (sl_cached_disc){stored->disc, stored->words};
        }
        result->words = cached->words;
        return;
    }
    result->words = &builder->words[builder->words_used];
    builder->words_used += sl_footprint_words(result->side);
    sl_fov_compute(&store->fov[sense], &viewer, builder->fov_scratch, result->words);
}

/* Computes one footprint as a batch of its own, and reuses no stored bits. */
sl_footprint sl_builder_compute_one(sl_footprint_builder *builder, const sl_footprints *store,
                                    const sl_actor_columns *frame, uint32_t slot);

#endif
