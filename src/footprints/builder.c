/* Manages the memory of a footprint builder. The hot path is inline, in the header. */
#include "footprints/builder.h"

#include <string.h>

/* src/fov needs scratch that starts as all zero, so the old contents are not copied. */
static sightline_status grow_fov_scratch(sl_memory *memory, size_t size, void **scratch)
{
    if (size > sl_allocation_size(*scratch)) {
        void *old = *scratch;
        SL_TRY(sl_allocate(memory, SL_MEMORY_FRAME, 1, size, scratch));
        sl_release(memory, old);
    }
    return SIGHTLINE_OK;
}

sightline_status sl_builder_prepare(sl_footprint_builder *builder, const sl_footprints *store)
{
    sl_memory *memory = store->actors->memory;
    size_t scratch_size = 0;
    builder->max_side = 1;
    builder->unobstructed_senses = 0;
    for (uint32_t senses = store->senses; senses != 0; senses &= senses - 1) {
        uint32_t sense = sl_lowest_bit(senses);
        const sl_fov_params *fov = &store->fov[sense];
        int32_t radius = sl_footprints_max_radius(store, sense);
        size_t size = sl_fov_scratch_bytes(fov, radius);
        scratch_size = size > scratch_size ? size : scratch_size;
        builder->max_side = sl_max_u32(builder->max_side, 2 * (uint32_t)radius + 1);
        builder->unobstructed_senses |= (uint32_t)sl_fov_is_unobstructed(fov) << sense;
    }
    memset(builder->discs, 0, sizeof builder->discs);
    SL_TRY(grow_fov_scratch(memory, scratch_size, &builder->fov_scratch));
    size_t word_count =
        SL_BUILDER_BATCH_WORDS + sl_footprint_words(builder->max_side) + SL_FOV_PADDING_WORDS;
    return sl_grow_exact(memory, SL_MEMORY_FRAME, word_count, sizeof(uint32_t), &builder->words);
}

void sl_builder_destroy(sl_footprint_builder *builder, sl_memory *memory)
{
    sl_release(memory, builder->fov_scratch);
    sl_release(memory, builder->words);
}

sl_footprint sl_builder_compute_one(sl_footprint_builder *builder, const sl_footprints *store,
                                    const sl_actor_columns *frame, uint32_t slot)
{
    sl_footprint result = {0};
    sl_builder_start_batch(builder);
    sl_builder_compute(builder, store, frame, slot, NULL, &result);
    return result;
}
