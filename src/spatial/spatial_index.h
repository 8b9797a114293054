/* The one index of actors by place, for the fog, the matrix and the queries. It holds every actor
 * on the map, and every source of sight, in the bucket of 16 x 16 cells that holds its own cell.
 * Buckets are allocated a tile of 4 x 4 at a time. Each bucket and tile has a summary, by which a
 * search skips it. The order of a bucket's entries depends on the timing of threads, so no result
 * may.
 *
 * A step notes the changed slots, and then updates only their buckets. From then on the index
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

/* The sets of teams in a summary are folded into 64 bits, so with more teams they hold too many. */
typedef struct sl_spatial_summary {
    uint64_t teams; /* These teams have an entry. An entry without a team counts for team 0. */
    uint64_t targeted_by; /* These teams know of an enemy here. This is valid between steps. */
    int16_t radius;       /* No entry sees farther than this many cells. */
    int16_t extent;       /* No body reaches farther than this from its own cell. */
} sl_spatial_summary;

typedef struct sl_bucket {
    uint32_t *arrays; /* The four arrays of sl_entries follow one another in this block. */
    uint32_t count, capacity;
    sl_spatial_summary summary;
} sl_bucket;

typedef struct sl_spatial_tile {
    sl_bucket *buckets; /* These are in row-major order, or NULL if the tile has had no entry. */
    sl_spatial_summary summary;
    /* The running step sets these masks of buckets, and this list, atomically. */
    uint32_t outdated;  /* These buckets wait for sl_spatial_update. */
    uint32_t touched;   /* These buckets were updated, or wait for sl_spatial_publish. */
    uint32_t arrivals;  /* This is the first slot plus one that must be added to a bucket. */
    uint32_t oversized; /* These buckets must get smaller arrays when the jobs are done. */
} sl_spatial_tile;

typedef struct sl_spatial_index {
    const sl_actors *actors;
    sl_match_kernel *match;
    sl_slab slab; /* This holds the buckets' arrays. No job uses it. */
    sl_spatial_tile *tiles;
    uint32_t columns, rows; /* These count tiles. */
    sl_spatial_summary
        *row_summaries; /* Each row of tiles has one, which is valid between steps. */
    int32_t extent;     /* No body has ever reached farther than this from its own cell. */
    /* If this is set, entries get the flags of SL_ENTRY_CHANGED, and departed ones stay until the
     * step is published. */
    bool tracks_changes;

    /* The members below describe the step in progress. */
    uint64_t *noted;        /* This bitset holds the slots whose entry is outdated. */
    uint32_t *next_arrival; /* This links the slots of a tile's `arrivals`. */
    uint64_t
        *touched_tiles;  /* This bitset holds the tiles that have outdated or touched buckets. */
    uint32_t *tile_list; /* This lists the tiles of that bitset, as of the last update. */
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

/* Notes the changes of a page for the next update, and leaves the entries as they are. Jobs may
 * note different pages at once. */
void sl_spatial_note_page(sl_spatial_index *index, uint32_t page, const sl_page_changes *changes);

/* Has the next update set SL_ENTRY_STEPPED for an actor that has changed in some other way, unless
 * its entry is flagged already. Jobs may call this for slots of different pages at once. */
void sl_spatial_note_change(sl_spatial_index *index, uint32_t slot);

/* Updates the buckets of the noted slots, of which there are about `count`. */
sightline_status sl_spatial_update(sl_spatial_index *index, sl_dispatcher *dispatcher,
                                   size_t count);

/* Has sl_spatial_publish find `targeted_by` again for the bucket of a cell. Any job may call it. */
void sl_spatial_touch(sl_spatial_index *index, sl_cell16 cell);

/* Does the same for every bucket. No job may be running. */
void sl_spatial_touch_all(sl_spatial_index *index);

/* Returns the folded set of the teams that know of an enemy among the entries. */
typedef uint64_t sl_targeted_by(const void *context, const sl_entries *entries);

/* Ends the step's changes, and completes the summaries. It cannot fail. */
void sl_spatial_publish(sl_spatial_index *index, sl_dispatcher *dispatcher,
                        sl_targeted_by *targeted_by, const void *context);

/* Builds the index from `now` again, after a failed step. It needs no memory. sl_spatial_publish
 * must follow. */
void sl_spatial_roll_back(sl_spatial_index *index);

/* Returns a description of the first difference from `now`, or NULL if there is none. */
const char *sl_spatial_check(const sl_spatial_index *index);

/* Returns the largest whole radius within a reach, or 0 for SIGHTLINE_REACH_NONE. */
static inline int32_t sl_radius_of_reach(int32_t reach)
{
    return (int32_t)sqrt(sl_max_i32(reach, 0));
}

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
