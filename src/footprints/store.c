/* Manages the columns and the buffers of the stored footprints. */
#include "footprints/store.h"

static size_t buffer_size_for(uint32_t side)
{
    return sl_footprint_words(side) * sizeof(uint32_t);
}

size_t sl_footprint_growth(const sl_footprint *stored, int32_t radius)
{
    size_t size = buffer_size_for(2 * (uint32_t)radius + 1);
    return size > stored->room ? sl_slab_round(size) : 0;
}

static void free_buffer(sl_footprints *store, const sl_footprint *footprint)
{
    if (footprint->words) {
        sl_slab_free(store->slab, footprint->words, footprint->room);
    }
}

void sl_footprints_clear_slot(sl_footprints *store, uint32_t slot, uint32_t column_mask)
{
    for (uint32_t columns = column_mask; columns != 0; columns &= columns - 1) {
        sl_footprint *column = store->columns[sl_lowest_bit(columns)];
        /* A failed step may have left a column too short, or not allocated. */
        if (slot < sl_allocation_size(column) / sizeof *column) {
            free_buffer(store, &column[slot]);
            column[slot] = (sl_footprint){0};
        }
    }
}

void sl_footprints_destroy(sl_footprints *store)
{
    for (uint32_t slot = 0; slot < store->actors->slots; slot++) {
        sl_footprints_clear_slot(store, slot, store->in_use.columns);
    }
    for (uint32_t column = 0; column < SIGHTLINE_MAX_SENSES; column++) {
        sl_release(store->actors->memory, store->columns[column]);
    }
}

sightline_status sl_footprints_reserve(sl_footprints *store)
{
    for (uint32_t columns = store->in_use.columns; columns != 0; columns &= columns - 1) {
        SL_TRY(sl_grow_exact(store->actors->memory, SL_MEMORY_ACTORS, store->actors->capacity,
                             sizeof(sl_footprint), &store->columns[sl_lowest_bit(columns)]));
    }
    return SIGHTLINE_OK;
}

int32_t sl_footprints_max_radius(const sl_footprints *store, uint32_t sense)
{
    int32_t reach = store->in_use.reach[sense];
    if (store->in_use.columns >> sense & 1) {
        /* A sense with a column of its own also has the reaches of sight. */
        reach = sl_max_i32(reach, store->in_use.reach[0]);
    }
    return sl_reach_radius(sl_coarse_reach(reach, store->fov[sense].coarseness));
}

void sl_footprints_shrink_max_reach(sl_footprints *store, int32_t reach_lost)
{
    int32_t *longest = &store->in_use.reach[SIGHTLINE_SENSE_SIGHT];
    if (reach_lost == 0 || reach_lost < *longest) {
        return;
    }
    /* Many viewers usually have the longest reach, so this search usually ends early. */
    *longest = 0;
    for (uint32_t slot = 0; slot < store->actors->slots && *longest < reach_lost; slot++) {
        const sl_actor_state *state = &store->actors->now[slot];
        if (sl_has_footprint(state) && state->sense == SIGHTLINE_SENSE_SIGHT) {
            *longest = sl_max_i32(*longest, state->reach);
        }
    }
}

sightline_status sl_footprints_prepare(const sl_footprints *store)
{
    for (uint32_t senses = store->in_use.senses; senses != 0; senses &= senses - 1) {
        uint32_t sense = sl_lowest_bit(senses);
        SL_TRY(sl_fov_prepare(&store->fov[sense], sl_footprints_max_radius(store, sense)));
    }
    return SIGHTLINE_OK;
}

sightline_status sl_footprints_grow_buffer(sl_footprints *store, sl_footprint *stored,
                                           uint32_t side)
{
    size_t size = sl_slab_round(buffer_size_for(side));
    SL_ASSERT(size > stored->room);
    uint32_t *buffer = NULL;
    SL_TRY(sl_slab_allocate(store->slab, size, &buffer));
    free_buffer(store, stored);
    stored->words = buffer;
    stored->room = (uint32_t)size;
    return SIGHTLINE_OK;
}
