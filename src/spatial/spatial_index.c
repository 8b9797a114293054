/* Creates and destroys the spatial index, and builds it again after a failed step. */
#include "spatial/buckets.h"

sightline_status sl_spatial_create(sl_spatial_index *index, const sl_actors *actors,
                                   sightline_simd simd)
{
    index->actors = actors;
    index->slab = (sl_slab){.memory = actors->memory, .tag = SL_MEMORY_GRIDS};
    index->revision = 1;
    index->match = sl_match_kernel_for(simd);
    index->columns = sl_divide_up((uint32_t)actors->grid.width, SL_TILE_SIDE);
    index->rows = sl_divide_up((uint32_t)actors->grid.height, SL_TILE_SIDE);
    SL_TRY(sl_allocate(actors->memory, SL_MEMORY_GRIDS, sl_words_for(sl_spatial_tile_count(index)),
                       sizeof(uint64_t), &index->touched_tiles));
    SL_TRY(sl_allocate(actors->memory, SL_MEMORY_GRIDS, sl_spatial_tile_count(index),
                       sizeof(uint32_t), &index->tile_list));
    SL_TRY(sl_allocate(actors->memory, SL_MEMORY_GRIDS, index->rows, sizeof(sl_enemy_cache),
                       &index->enemies_by_row));
    return sl_allocate(actors->memory, SL_MEMORY_GRIDS, sl_spatial_tile_count(index),
                       sizeof(sl_spatial_tile), &index->tiles);
}

void sl_spatial_destroy(sl_spatial_index *index)
{
    if (index->actors == NULL) {
        return;
    }
    sl_memory *memory = index->actors->memory;
    for (uint32_t i = 0; index->tiles && i < sl_spatial_tile_count(index); i++) {
        for (size_t bucket = 0; index->tiles[i].contents && bucket < SL_TILE_BUCKETS; bucket++) {
            sl_bucket_free(index, &index->tiles[i].contents->buckets[bucket]);
        }
        sl_release(memory, index->tiles[i].contents);
    }
    sl_slab_release_empty(&index->slab);
    sl_release(memory, index->tiles);
    sl_release(memory, index->enemies_by_row);
    sl_release(memory, index->touched_tiles);
    sl_release(memory, index->tile_list);
    sl_release(memory, (void *)index->cell_of_slot);
    sl_release(memory, index->next_arrival);
}

sightline_status sl_spatial_reserve(sl_spatial_index *index)
{
    const sl_actors *actors = index->actors;
    SL_TRY(sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, actors->capacity, sizeof(sl_cell16 *),
                         (void *)&index->cell_of_slot));
    return sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, actors->capacity, sizeof(uint32_t),
                         &index->next_arrival);
}

sightline_status sl_spatial_reserve_buckets(sl_spatial_index *index)
{
    for (uint32_t i = 0; i < sl_spatial_tile_count(index) * SL_TILE_BUCKETS; i++) {
        SL_TRY(sl_bucket_make_room(index, &index->tiles[i / SL_TILE_BUCKETS], i % SL_TILE_BUCKETS,
                                   SL_ENTRY_VECTOR));
    }
    return SIGHTLINE_OK;
}

void sl_spatial_roll_back(sl_spatial_index *index)
{
    const sl_actors *actors = index->actors;
    for (uint32_t i = 0; i < sl_spatial_tile_count(index); i++) {
        sl_spatial_tile *tile = &index->tiles[i];
        *tile = (sl_spatial_tile){.contents = tile->contents};
        for (size_t bucket = 0; tile->contents && bucket < SL_TILE_BUCKETS; bucket++) {
            tile->contents->buckets[bucket].count = 0;
            tile->contents->buckets[bucket].summary = (sl_spatial_summary){0};
        }
    }
    index->may_shrink = 1;
    memset(index->touched_tiles, 0, sl_allocation_size(index->touched_tiles));
    index->tile_list_count = 0;
    for (uint32_t slot = 0; slot < actors->slots; slot++) {
        if (sl_has_entry(&actors->now, slot)) {
            /* Buckets shrink only when a step is published, so there is room. */
            sl_entry restored = sl_entry_of(&actors->now, slot);
            sl_bucket_append(index, sl_spatial_tile_at(index, restored.cell), restored);
        }
    }
}
