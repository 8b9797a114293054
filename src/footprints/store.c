/* Sizes the buffers of the stored footprints. */
#include "footprints/store.h"

static size_t bytes_of_side(uint32_t side)
{
    return sl_footprint_words(side) * sizeof(uint32_t);
}

static size_t buffer_size(const sl_footprints *store, uint32_t sense, int32_t reach)
{
    int32_t radius = sl_reach_radius(sl_coarse_reach(reach, store->fov[sense].coarseness));
    return sl_slab_round(bytes_of_side(2 * (uint32_t)radius + 1));
}

size_t sl_footprints_bytes_for(const sl_footprints *store, uint32_t sense, int32_t reach)
{
    return reach < 0 ? 0 : buffer_size(store, sense, reach) * (store->keeps_previous ? 2 : 1);
}

size_t sl_footprints_scratch_bytes(const sl_footprints *store, uint32_t sense, int32_t radius)
{
    /* A worker's bitmaps and block deltas take about as much as this many footprints. */
    enum { FOOTPRINTS = 8 };
    return sl_fov_scratch_bytes(&store->fov[sense], radius) +
           FOOTPRINTS * bytes_of_side(2 * (uint32_t)radius + 1);
}

static size_t size_needed(const sl_footprints *store, const sl_actor_columns *frame, uint32_t slot)
{
    sl_actor_state state = sl_actor_at(frame, slot);
    return sl_has_footprint(&state) ? buffer_size(store, state.sense, state.reach) : 0;
}

/* Moves a footprint to a buffer of that size. A footprint that does not fit becomes empty. */
static sightline_status resize(sl_footprints *store, sl_footprint *footprint, size_t size)
{
    sl_footprint moved = {.room = (uint32_t)size};
    if (size > 0) {
        SL_TRY(sl_slab_allocate(&store->slab, size, &moved.words));
    }
    if (size > 0 && footprint->side > 0 && bytes_of_side(footprint->side) <= size) {
        sl_footprint_assign(&moved, footprint);
    }
    if (footprint->words) {
        sl_slab_free(&store->slab, footprint->words, footprint->room);
    }
    *footprint = moved;
    return SIGHTLINE_OK;
}

static void destroy_array(sl_footprints *store, sl_footprint **footprints)
{
    for (size_t slot = 0; slot < sl_allocation_size(*footprints) / sizeof **footprints; slot++) {
        (void)resize(store, &(*footprints)[slot], 0);
    }
    sl_release(store->slab.memory, *footprints);
    *footprints = NULL;
    sl_slab_release_empty(&store->slab);
}

void sl_footprints_destroy(sl_footprints *store)
{
    destroy_array(store, &store->by_slot);
    destroy_array(store, &store->previous);
    sl_release(store->slab.memory, store->resized);
}

sightline_status sl_footprints_reserve(sl_footprints *store)
{
    sl_memory *memory = store->slab.memory;
    uint32_t capacity = store->actors->capacity;
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_ACTORS, sl_slot_words(capacity), sizeof(uint64_t),
                         &store->resized));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_ACTORS, store->keeps_previous ? capacity : 0,
                         sizeof(sl_footprint), &store->previous));
    return sl_grow_exact(memory, SL_MEMORY_ACTORS, capacity, sizeof(sl_footprint), &store->by_slot);
}

sightline_status sl_footprints_keep_previous(sl_footprints *store)
{
    store->keeps_previous = true;
    sightline_status status = sl_footprints_reserve(store);
    for (uint32_t slot = 0; status == SIGHTLINE_OK && slot < store->actors->slots; slot++) {
        status = resize(store, &store->previous[slot], store->by_slot[slot].room);
    }
    if (status != SIGHTLINE_OK) {
        store->keeps_previous = false;
        destroy_array(store, &store->previous);
    }
    return status;
}

sightline_status sl_footprints_prepare(const sl_footprints *store)
{
    for (uint32_t senses = store->senses; senses != 0; senses &= senses - 1) {
        uint32_t sense = sl_lowest_bit(senses);
        SL_TRY(sl_fov_prepare(&store->fov[sense], sl_footprints_max_radius(store, sense)));
    }
    return SIGHTLINE_OK;
}

/* Returns the set of senses that have a footprint. Sight is always in it. */
static uint32_t senses_used(const sl_sense_usage *usage)
{
    uint32_t senses = 1U << SIGHTLINE_SENSE_SIGHT;
    for (uint32_t i = 0; i < SIGHTLINE_MAX_SENSES; i++) {
        senses |= (uint32_t)(usage->footprints[i] > 0) << i;
    }
    return senses;
}

void sl_footprints_add_usage(sl_footprints *store, const sl_sense_usage *change)
{
    sl_sense_usage_add(&store->usage, change);
    store->senses |= senses_used(&store->usage);
    store->widest = sl_footprints_max_radius(store, SIGHTLINE_SENSE_SIGHT);
}

static sightline_status grow_slot(sl_footprints *store, uint32_t slot)
{
    size_t size = size_needed(store, &store->actors->next, slot);
    if (size > store->by_slot[slot].room) {
        SL_TRY(resize(store, &store->by_slot[slot], size));
    }
    return store->keeps_previous && size > store->previous[slot].room
               ? resize(store, &store->previous[slot], size)
               : SIGHTLINE_OK;
}

sightline_status sl_footprints_grow(sl_footprints *store, const uint32_t *order, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        SL_TRY(sl_bitset_has(store->resized, order[i]) ? grow_slot(store, order[i]) : SIGHTLINE_OK);
    }
    sl_scan scan = sl_scan_all(store->resized, store->actors->slots);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        SL_TRY(grow_slot(store, slot));
    }
    return SIGHTLINE_OK;
}

/* Many viewers usually have the longest reach, so this search usually ends early. */
static int32_t longest_reach_of_sight(const sl_actors *actors, int32_t limit)
{
    int32_t longest = 0;
    for (uint32_t slot = 0; slot < actors->slots && longest < limit; slot++) {
        sl_actor_state state = sl_actor_at(&actors->now, slot);
        if (state.reach > longest && sl_has_footprint(&state) &&
            state.sense == SIGHTLINE_SENSE_SIGHT) {
            longest = state.reach;
        }
    }
    return longest;
}

void sl_footprints_settle(sl_footprints *store, int32_t reach_lost)
{
    const sl_actors *actors = store->actors;
    sl_scan scan = sl_scan_all(store->resized, actors->slots);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        /* If there is no memory for a smaller buffer, a footprint keeps the one that it has. */
        size_t size = size_needed(store, &actors->now, slot);
        if (size < store->by_slot[slot].room) {
            (void)resize(store, &store->by_slot[slot], size);
        }
        if (store->keeps_previous && size < store->previous[slot].room) {
            (void)resize(store, &store->previous[slot], size);
        }
        sl_bitset_remove(store->resized, slot);
    }
    sl_slab_trim(&store->slab);

    int32_t *reach = store->usage.reach;
    if (reach_lost > 0 && reach_lost >= reach[SIGHTLINE_SENSE_SIGHT]) {
        reach[SIGHTLINE_SENSE_SIGHT] = longest_reach_of_sight(actors, reach_lost);
    }
    store->senses = senses_used(&store->usage);
    for (size_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        reach[sense] = store->usage.footprints[sense] > 0 ? reach[sense] : 0;
    }
    store->widest = sl_footprints_max_radius(store, SIGHTLINE_SENSE_SIGHT);
}
