/* Compares the spatial index with the actors of the last frame. */
#include "spatial/buckets.h"

static const char *check_bucket(const sl_spatial_index *index, const sl_spatial_tile *tile,
                                uint32_t b)
{
    const sl_actors *actors = index->actors;
    sl_entries entries = sl_bucket_entries(&tile->contents->buckets[b]);
    for (uint32_t i = 0; i < entries.count; i++) {
        sl_entry stored = sl_entry_at(&entries, i);
        if (stored.slot >= actors->slots || !sl_has_entry(&actors->now, stored.slot)) {
            return "an actor is listed where it does not stand";
        }
        sl_entry expected = sl_entry_of(&actors->now, stored.slot);
        if (memcmp(&stored, &expected, sizeof stored) != 0 ||
            sl_spatial_tile_at(index, stored.cell) != tile ||
            sl_bucket_number_at(stored.cell) != b ||
            index->cell_of_slot[stored.slot] != &entries.cells[i]) {
            return "an actor is listed where it does not stand, or with other values than it has";
        }
    }
    sl_spatial_summary summary = sl_summary_of(&entries);
    const sl_spatial_summary *kept = &tile->contents->buckets[b].summary;
    return summary.teams == kept->teams && summary.radius == kept->radius &&
                   summary.extent == kept->extent && summary.has_watchers == kept->has_watchers
               ? NULL
               : "a bucket's summary is not that of its actors";
}

const char *sl_spatial_check(const sl_spatial_index *index)
{
    size_t unlisted = 0;
    for (uint32_t slot = 0; slot < index->actors->slots; slot++) {
        unlisted += sl_has_entry(&index->actors->now, slot);
    }
    for (const sl_spatial_tile *tile = index->tiles;
         tile < index->tiles + sl_spatial_tile_count(index); tile++) {
        for (uint32_t b = 0; tile->contents && b < SL_TILE_BUCKETS; b++) {
            const char *fault =
                tile->contents->buckets[b].arrays ? check_bucket(index, tile, b) : NULL;
            if (fault) {
                return fault;
            }
            unlisted -= tile->contents->buckets[b].count;
        }
    }
    return unlisted == 0 ? NULL : "an actor is not listed where it stands";
}
