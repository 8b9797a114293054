/* The one index of actors by place, for the fog, the matrix and the queries. It holds every actor
 * on the map, and every source of sight, in the bucket of 16 x 16 cells that holds its own cell.
 * Buckets are allocated a tile of 4 x 4 at a time. Each bucket and tile has a summary, by which a
 * search skips it. The order of a bucket's entries depends on the timing of threads, so no result
 * may.
 *
 * A step updates only the entries of the slots that changed. From then on the index
 * describes `next`. The world owns the index, which nobody else may read during a step. */
#ifndef SL_SPATIAL_SPATIAL_INDEX_H
#define SL_SPATIAL_SPATIAL_INDEX_H

#include "actors/change_summary.h"
#include "base/slab.h"
#include "jobs/parallel_for.h"
#include "spatial/entries.h"

enum { SL_TILE_SHIFT = 6, SL_TILE_SIDE = 1 << SL_TILE_SHIFT };
enum { SL_BUCKET_SHIFT = 4, SL_BUCKET_SIDE = 1 << SL_BUCKET_SHIFT };
enum { SL_TILE_BUCKETS = 16, SL_BUCKETS_ACROSS = SL_TILE_SIDE / SL_BUCKET_SIDE };

/* A summary bounds the entries of a bucket or a tile. */
typedef struct sl_spatial_summary {
    /* These teams have an entry. The set is folded (sl_teams_folded), and an entry without a team
     * counts for team 0. */
    uint64_t teams;
    int16_t radius; /* No entry sees farther than this many cells. */
    int16_t extent; /* No body extends more than this many cells from its own cell. */
    bool has_watchers;
} sl_spatial_summary;

typedef struct sl_bucket {
    uint32_t *arrays; /* The four arrays of sl_entries follow one another in this block. */
    uint32_t count, capacity;
    sl_spatial_summary summary;
} sl_bucket;

/* Each set describes one bucket, tile or row of tiles: the teams that have an enemy there, those
 * that see one there, and those that have one there as a contact. Team t is bit t % 32. */
typedef struct sl_enemy_summary {
    uint32_t present, seen, sensed;
} sl_enemy_summary;

/* Steps do not keep the summaries of enemies. Queries compute and cache them, atomically, when they
 * need them (query/enemy_cache.h). A cache is valid if its `revision` is the index's. */
typedef struct sl_enemy_cache {
    uint64_t revision;
    sl_enemy_summary summary;
} sl_enemy_cache;

typedef struct sl_tile_contents {
    sl_bucket buckets[SL_TILE_BUCKETS]; /* These are in row-major order. */
    sl_enemy_cache enemies;
    sl_enemy_summary enemies_by_bucket[SL_TILE_BUCKETS]; /* These are valid with `enemies`. */
} sl_tile_contents;

typedef struct sl_spatial_tile {
    sl_tile_contents *contents; /* This is NULL if the tile has had no entry. */
    sl_spatial_summary summary;
    /* The members below describe the running step. Each mask has a bit for each bucket. Jobs that
     * do not own the tile change them atomically. */
    uint32_t touched;   /* These buckets have a flagged entry. */
    uint32_t vacated;   /* These buckets lose an entry. */
    uint32_t arrivals;  /* This is the head of the list of slots to add: a slot plus one, or 0. */
    uint32_t oversized; /* These buckets must get smaller arrays when the jobs are done. */
} sl_spatial_tile;

typedef struct sl_spatial_index {
    const sl_actors *actors;
    sl_match_kernel *match;
    sl_slab slab; /* This holds the buckets' arrays. No job uses it. */
    sl_spatial_tile *tiles;
    uint32_t columns, rows;         /* These count tiles. */
    sl_enemy_cache *enemies_by_row; /* Each row of tiles has one. */
    uint64_t revision;              /* This rises whenever the index is published. */
    /* No body extends more than this many cells from its own cell, in this frame or the last. */
    int32_t extent;
    /* If this is set, entries get the flags of SL_ENTRY_CHANGED, and departed ones stay until the
     * step is published. */
    bool tracks_changes;
    sl_cell16 **cell_of_slot; /* A slot that has an entry has its cell at this address. */

    /* The members below describe the step in progress. */
    uint32_t may_shrink;    /* This atomic flag says that `extent` may now be too large. */
    uint32_t *next_arrival; /* This links the slots of a tile's `arrivals`. */
    /* This bitset holds the tiles in which an entry changed. A move of one cell within a bucket
     * counts only if the index tracks changes, or some actor has SL_RAY_TARGET. */
    uint64_t *touched_tiles;
    uint32_t *tile_list; /* sl_spatial_list_touched_tiles lists that bitset here. */
    uint32_t tile_list_count;
} sl_spatial_index;

/* `index` must be zero, and can be destroyed whatever the result. */
sightline_status sl_spatial_create(sl_spatial_index *index, const sl_actors *actors,
                                   sightline_simd simd);
void sl_spatial_destroy(sl_spatial_index *index);

/* Grows the arrays to the actors' capacity. */
sightline_status sl_spatial_reserve(sl_spatial_index *index);

/* Allocates every bucket, with room for a few actors. */
sightline_status sl_spatial_reserve_buckets(sl_spatial_index *index);

/* Starts the update for the changes of a page. Jobs may call this for different pages at once. */
void sl_spatial_apply_page(sl_spatial_index *index, uint32_t page, const sl_page_changes *changes);

/* Completes the update after all pages. `count` estimates the changed slots, to size the jobs. */
sightline_status sl_spatial_update(sl_spatial_index *index, sl_dispatcher *dispatcher,
                                   size_t count);

/* After the update, sets SL_ENTRY_STEPPED for an actor that has changed in some other way, unless
 * its entry is flagged already. Jobs may call this for different slots at once. */
void sl_spatial_flag_change(sl_spatial_index *index, uint32_t slot);

/* Fills `tile_list` with the tiles of `touched_tiles`. */
void sl_spatial_list_touched_tiles(sl_spatial_index *index);

/* Removes the departed entries, clears the step's flags and shrinks buckets. It cannot fail. */
void sl_spatial_publish(sl_spatial_index *index, sl_dispatcher *dispatcher);

/* Builds the index from `now` again, after a failed step. It needs no memory. */
void sl_spatial_roll_back(sl_spatial_index *index);

/* Returns a description of the first difference from `now`, or NULL if there is none. */
const char *sl_spatial_check(const sl_spatial_index *index);

static inline uint32_t sl_spatial_tile_count(const sl_spatial_index *index)
{
    return index->columns * index->rows;
}

/* Folds a set of teams into one word, in which team t is bit t % 64. With more than 64 teams, two
 * folded sets can intersect although the sets do not, so a test of them is conservative. */
static inline uint64_t sl_teams_folded(sl_teams teams)
{
    return teams.words[0] | teams.words[1] | teams.words[2] | teams.words[3];
}

static inline sl_entries sl_bucket_entries(const sl_bucket *bucket)
{
    uint32_t *arrays = bucket->arrays;
    size_t stride = bucket->capacity;
    SL_ASSERT(arrays != NULL);
    return (sl_entries){(sl_cell16 *)arrays, arrays + stride, (int32_t *)(arrays + 2 * stride),
                        arrays + 3 * stride, bucket->count};
}

/* These two take the column and row of a bucket on the whole map. */
static inline sl_spatial_tile *sl_spatial_tile_of(const sl_spatial_index *index, int32_t column,
                                                  int32_t row)
{
    SL_ASSERT((uint32_t)column / SL_BUCKETS_ACROSS < index->columns &&
              (uint32_t)row / SL_BUCKETS_ACROSS < index->rows);
    return &index->tiles[(uint32_t)row / SL_BUCKETS_ACROSS * index->columns +
                         (uint32_t)column / SL_BUCKETS_ACROSS];
}

static inline uint32_t sl_bucket_in_tile(int32_t column, int32_t row)
{
    return (uint32_t)row % SL_BUCKETS_ACROSS * SL_BUCKETS_ACROSS +
           (uint32_t)column % SL_BUCKETS_ACROSS;
}

#endif
