/* The storage of the spatial index's buckets. Only the files of this folder use it. */
#ifndef SL_SPATIAL_BUCKETS_H
#define SL_SPATIAL_BUCKETS_H

#include "spatial/spatial_index.h"

/* Every capacity is a multiple of SL_MIN_BUCKET. A bucket of up to SL_MAX_KEPT_BUCKET never
 * shrinks. */
enum { SL_MIN_BUCKET = 4, SL_MAX_KEPT_BUCKET = 32 };

static inline bool sl_has_entry(const sl_actor_columns *frame, uint32_t slot)
{
    uint16_t flags = frame->hot[slot].flags;
    return (flags & SL_ALIVE) != 0 && frame->cell[slot].x >= 0 &&
           ((flags & SL_SOURCE) == 0 || frame->cold[slot].sense == SIGHTLINE_SENSE_SIGHT);
}

static inline sl_entry sl_entry_of(const sl_actor_columns *frame, uint32_t slot)
{
    const sl_hot_fields *hot = &frame->hot[slot];
    SL_ASSERT(hot->width > 0 || !sl_has_entry(frame, slot));
    uint32_t traits =
        (hot->team == SIGHTLINE_TEAM_NONE ? SL_ENTRY_NO_TEAM : hot->team) |
        (hot->flags & SL_SOURCE ? SL_ENTRY_SOURCE : 0U) |
        (hot->flags & SL_PASSENGER ? SL_ENTRY_PASSENGER : 0U) |
        (hot->flags & SL_WATCHER ? SL_ENTRY_WATCHER : 0U) |
        (hot->flags & (SL_STEALTH | SL_SIGHT_MISSES | SL_RAY_TARGET) ? SL_ENTRY_SPECIAL : 0U) |
        (uint32_t)hot->width << 16 | (uint32_t)hot->height << 24;
    return (sl_entry){frame->cell[slot], traits,
                      hot->flags & SL_PASSENGER ? SIGHTLINE_REACH_NONE : hot->reach, slot};
}

/* Writes entry `i` of a bucket, and points `cell_of_slot` at it unless it has departed. */
static inline void sl_put_entry(const sl_spatial_index *index, const sl_entries *entries,
                                uint32_t i, sl_entry value)
{
    entries->cells[i] = value.cell;
    entries->traits[i] = value.traits;
    entries->reaches[i] = value.reach;
    entries->slots[i] = value.slot;
    if ((value.traits & SL_ENTRY_DEPARTED) == 0) {
        index->cell_of_slot[value.slot] = &entries->cells[i];
    }
}

static inline sl_spatial_tile *sl_spatial_tile_at(const sl_spatial_index *index, sl_cell16 cell)
{
    return sl_spatial_tile_of(index, cell.x >> SL_BUCKET_SHIFT, cell.y >> SL_BUCKET_SHIFT);
}

/* Returns the number, within its tile, of the bucket that holds a cell. */
static inline uint32_t sl_bucket_number_at(sl_cell16 cell)
{
    return sl_bucket_in_tile(cell.x >> SL_BUCKET_SHIFT, cell.y >> SL_BUCKET_SHIFT);
}

static inline bool sl_bucket_has_room(const sl_spatial_tile *tile, uint32_t bucket)
{
    return tile->contents &&
           tile->contents->buckets[bucket].count < tile->contents->buckets[bucket].capacity;
}

static inline void sl_summary_add(sl_spatial_summary *summary, const sl_spatial_summary *part)
{
    summary->teams |= part->teams;
    summary->radius = (int16_t)sl_max_i32(summary->radius, part->radius);
    summary->extent = (int16_t)sl_max_i32(summary->extent, part->extent);
    summary->has_watchers |= part->has_watchers;
}

sl_spatial_summary sl_summary_of(const sl_entries *entries);

/* Adds an entry to its bucket, which must have room. Only one job at a time may write a tile. */
void sl_bucket_append(const sl_spatial_index *index, sl_spatial_tile *tile, sl_entry value);

/* The next three functions use the slab, so no job may call them. */

/* If the bucket is full, this grows it by half plus `extra` entries. */
sightline_status sl_bucket_make_room(sl_spatial_index *index, sl_spatial_tile *tile,
                                     uint32_t bucket, uint32_t extra);

/* Gives smaller arrays to the tile's `oversized` buckets. */
void sl_shrink_buckets(sl_spatial_index *index, sl_spatial_tile *tile);

void sl_bucket_free(sl_spatial_index *index, const sl_bucket *bucket);

#endif
