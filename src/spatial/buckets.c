/* Appends to the buckets of the spatial index, summarizes them, and resizes their arrays. */
#include "spatial/buckets.h"

_Static_assert((SL_ENTRY_VECTOR - SL_MIN_BUCKET) * sizeof(uint32_t) <= SL_SLAB_PADDING,
               "the smallest bucket can be read in whole vectors");

sl_spatial_summary sl_summary_of(const sl_entries *entries)
{
    uint64_t teams = 0;
    int32_t reach = 0;
    int32_t side = 0;
    uint32_t flags = 0;
    for (uint32_t i = 0; i < entries->count; i++) {
        uint32_t traits = entries->traits[i];
        teams |= sl_bit(traits);
        flags |= traits;
        reach = sl_max_i32(reach, entries->reaches[i]);
        side = sl_max_i32(side, sl_max_i32(sl_entry_width(traits), sl_entry_height(traits)));
    }
    return (sl_spatial_summary){teams, (int16_t)sl_reach_radius(reach), (int16_t)(side / 2),
                                (flags & SL_ENTRY_WATCHER) != 0};
}

void sl_bucket_append(const sl_spatial_index *index, sl_spatial_tile *tile, sl_entry value)
{
    SL_ASSERT(sl_bucket_has_room(tile, sl_bucket_number_at(value.cell)));
    sl_bucket *bucket = &tile->contents->buckets[sl_bucket_number_at(value.cell)];
    sl_entries entries = sl_bucket_entries(bucket);
    sl_put_entry(index, &entries, bucket->count++, value);
    tile->touched |= value.traits & SL_ENTRY_CHANGED ? 1U << sl_bucket_number_at(value.cell) : 0;
    sl_spatial_summary added =
        sl_summary_of(&(sl_entries){NULL, &value.traits, &value.reach, NULL, 1});
    sl_summary_add(&bucket->summary, &added);
    sl_summary_add(&tile->summary, &added);
}

void sl_bucket_free(sl_spatial_index *index, const sl_bucket *bucket)
{
    if (bucket->arrays) {
        sl_slab_free(&index->slab, bucket->arrays, bucket->capacity * sizeof(sl_entry));
    }
}

/* Moves a bucket's entries to a block of another capacity. */
static sightline_status resize(sl_spatial_index *index, sl_bucket *bucket, uint32_t capacity)
{
    uint32_t multiple = capacity <= SL_MIN_BUCKET ? SL_MIN_BUCKET : SL_ENTRY_VECTOR;
    capacity = sl_divide_up(capacity, multiple) * multiple;
    SL_ASSERT(capacity >= bucket->count);
    uint32_t *arrays = NULL;
    SL_TRY(sl_slab_allocate(&index->slab, capacity * sizeof(sl_entry), &arrays));
    sl_bucket old = *bucket;
    bucket->arrays = arrays;
    bucket->capacity = capacity;
    for (uint32_t i = 0; i < old.count; i++) {
        const sl_entries from = sl_bucket_entries(&old);
        const sl_entries to = sl_bucket_entries(bucket);
        sl_put_entry(index, &to, i, sl_entry_at(&from, i));
    }
    sl_bucket_free(index, &old);
    return SIGHTLINE_OK;
}

sightline_status sl_bucket_make_room(sl_spatial_index *index, sl_spatial_tile *tile,
                                     uint32_t bucket, uint32_t extra)
{
    if (tile->contents == NULL) {
        SL_TRY(sl_allocate(index->actors->memory, SL_MEMORY_GRIDS, 1, sizeof(sl_tile_contents),
                           &tile->contents));
    }
    uint32_t count = tile->contents->buckets[bucket].count;
    return sl_bucket_has_room(tile, bucket)
               ? SIGHTLINE_OK
               : resize(index, &tile->contents->buckets[bucket], count + count / 2 + extra);
}

void sl_shrink_buckets(sl_spatial_index *index, sl_spatial_tile *tile)
{
    for (; tile->oversized != 0; tile->oversized &= tile->oversized - 1) {
        /* If there is no memory for a smaller block, the bucket keeps the one that it has. */
        sl_bucket *bucket = &tile->contents->buckets[sl_lowest_bit(tile->oversized)];
        if (bucket->count < bucket->capacity / 4) {
            (void)resize(index, bucket, 2 * bucket->count + 1);
        }
    }
}
