/* The actors that can be in a pair, sorted by place, so that those near a cell are a few runs.
 *
 * They are sorted by tier, which goes by radius, then by band of rows, then by x. A search spreads
 * over each tier only as far as that tier's actors see, so a few watchtowers cost the rest little.
 * The order within a run depends on slots, so no result may. */
#ifndef SL_MATRIX_SPARSE_SPOTS_H
#define SL_MATRIX_SPARSE_SPOTS_H

#include "matrix/arena.h"
#include "matrix/sparse/kernels.h"
#include "matrix/watch.h"
#include "sight/footprint.h"

enum { SL_TIERS = 5 };

typedef struct sl_tier {
    uint32_t first_band, band_shift;
    int32_t reach;  /* the greatest; below 0 if nobody in it sees */
    int32_t radius; /* of that reach, or -1 */
    int32_t bulge;  /* the farthest that a body counts beyond its own cell */
    bool used;
} sl_tier;

/* Bin b holds the x from left + (b << shift) on, and begins at spot bins[first_bin + b]. */
typedef struct sl_band {
    uint32_t begin, end;
    uint32_t first_bin;
    int16_t left, right;
    uint32_t shift;
} sl_band;

typedef struct sl_spots {
    sl_spot_columns columns;
    uint32_t *friends_end; /* with WHO_ENEMIES: where each spot's run of one team ends */
    uint32_t count;
    sl_tier tiers[SL_TIERS];
    sl_band *bands;
    uint32_t band_count;
    uint32_t *bins;
    int32_t height;
    bool enemies, bodies; /* WHO_ENEMIES, and RULES_GAME */
    bool current;
    sl_pair_kernels kernels; /* set by each walk */
} sl_spots;

/* Whom to look for: all that may be in range of a viewer, whose body counts `bulge` cells beyond
 * its own. If any body bulges, some others are found too. */
typedef struct sl_probe {
    uint32_t cell;
    int32_t reach, bulge;
    uint32_t first_seat, end_seat, friends; /* as in a sieve */
    bool juniors;                           /* likewise */
    const sl_footprint *footprint;          /* if not NULL, most peers are answered from it */
    uint32_t peerage;
} sl_probe;

/* A lens is a footprint of one strip, with empty rows above and below, so that any band of eight
 * rows that a search of the short-sighted tiers comes to is one vector of it. */
enum { SL_LENS_MARGIN = 24, SL_LENS_ROWS = 2 * SL_LENS_MARGIN + 8 };

/* A catch that grows out of the purse. Each array has room for all three, and slack. Start it as
 * {purse}. */
typedef struct sl_found {
    sl_purse *purse;
    sl_catch caught;
    uint32_t room;
    uint32_t lens_side;
    uint32_t lens[SL_LENS_ROWS]; /* the viewer's row is at SL_LENS_MARGIN */
} sl_found;

static inline bool sl_has_spot(const sl_spots *spots, const sl_stance *stance)
{
    return stance->flags != 0 && !(spots->enemies && stance->team == SIGHTLINE_TEAM_NONE);
}

static inline int32_t sl_bulge_of(const sl_spots *spots, const sl_stance *stance)
{
    return spots->bodies ? sl_max_i32(stance->width, stance->height) / 2 : 0;
}

static inline sl_probe sl_probe_of(const sl_spots *spots, const sl_stance *stance,
                                   uint32_t first_seat, uint32_t end_seat)
{
    return (sl_probe){.cell = sl_pack_cell(stance->x, stance->y),
                      .reach = stance->reach,
                      .bulge = sl_bulge_of(spots, stance),
                      .first_seat = first_seat,
                      .end_seat = end_seat,
                      .friends = spots->enemies ? stance->team : SL_ANY_TEAM};
}

struct sl_walk;

void sl_spots_destroy(sl_spots *spots, sl_memory *memory);

/* Sorts the watch's stances, unless that is done. */
sightline_status sl_spots_update(const struct sl_walk *walk);

sightline_status sl_spots_find(const sl_spots *spots, const sl_probe *probe, sl_found *found);

#endif
