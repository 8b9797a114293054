#include "footprints/builder.h"

#include <string.h>

/* Unlike sl_grow_exact, it starts again from zero. */
static sightline_status renew_scratch(sl_memory *memory, size_t size, void **scratch)
{
    if (size > sl_allocation_size(*scratch)) {
        void *old = *scratch;
        SL_TRY(sl_allocate(memory, SL_MEMORY_FRAME, 1, size, scratch));
        sl_release(memory, old);
    }
    return SIGHTLINE_OK;
}

sightline_status sl_eyepiece_prepare(sl_eyepiece *eyepiece, const sl_footprints *store)
{
    sl_memory *memory = store->actors->memory;
    size_t scratch = 0;
    eyepiece->widest_side = 1;
    eyepiece->unobstructed = 0;
    for (uint32_t senses = store->in_use.senses; senses != 0; senses &= senses - 1) {
        uint32_t sense = sl_lowest_bit(senses);
        int32_t radius = sl_footprints_max_radius(store, sense);
        size_t size = sl_fov_scratch_bytes(&store->fov[sense], radius);
        scratch = size > scratch ? size : scratch;
        eyepiece->widest_side = sl_max_u32(eyepiece->widest_side, 2 * (uint32_t)radius + 1);
        eyepiece->unobstructed |= (uint32_t)sl_fov_is_unobstructed(&store->fov[sense]) << sense;
    }
    memset(eyepiece->known, 0, sizeof eyepiece->known);
    SL_TRY(renew_scratch(memory, scratch, &eyepiece->scratch));
    return sl_grow_exact(memory, SL_MEMORY_FRAME,
                         SL_BATCH_WORDS + sl_footprint_words(eyepiece->widest_side) +
                             SL_FOV_PADDING_WORDS,
                         sizeof(uint32_t), &eyepiece->words);
}

void sl_eyepiece_destroy(sl_eyepiece *eyepiece, sl_memory *memory)
{
    sl_release(memory, eyepiece->scratch);
    sl_release(memory, eyepiece->words);
}

void sl_eyepiece_look(sl_eyepiece *eyepiece, const sl_footprints *store,
                      const sl_actor_state *states, uint32_t slot, uint32_t column,
                      const sl_footprint *kept, sl_footprint *fresh)
{
    const sl_actor_state *state = &states[slot];
    if (!sl_has_footprint(state) || (column != 0 && state->sense != SIGHTLINE_SENSE_SIGHT)) {
        *fresh = (sl_footprint){0};
        return;
    }
    uint32_t sense = column != 0 ? column : state->sense;
    sl_viewer viewer;
    sl_viewer_fill(&viewer, states, slot, &store->actors->grid, store->fov[sense].coarseness);
    sl_eyepiece_view(eyepiece, store, sense, state->team, &viewer, kept, fresh);
}

sl_footprint sl_eyepiece_look_once(sl_eyepiece *eyepiece, const sl_footprints *store,
                                   const sl_actor_state *states, uint32_t slot, uint32_t column)
{
    sl_footprint fresh = {0};
    eyepiece->used = 0;
    sl_eyepiece_look(eyepiece, store, states, slot, column, NULL, &fresh);
    return fresh;
}
