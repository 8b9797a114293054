/* The actors that can be in a pair, sorted by place, so that those near a cell are a few runs.
 *
 * They are sorted by tier, which goes by radius, then by band of rows, then by x. A search spreads
 * over each tier only as far as that tier's actors see, so a few watchtowers cost the rest little.
 * Each band has room to grow, so that a step touches only those in which something changes. The
 * order within a run depends on slots and on earlier steps, so no answer may. Only the frame in
 * which a crowd is refused for its memory can. */
#ifndef SL_MATRIX_SPARSE_SPOTS_H
#define SL_MATRIX_SPARSE_SPOTS_H

#include "fov/footprint.h"
#include "matrix/arena.h"
#include "matrix/peers.h"
#include "matrix/sparse/kernels.h"

enum { SL_TIERS = 5, SL_LONGEST_STEP = 2 /* cells along either axis */ };

typedef struct sl_tier {
    uint32_t first_band, band_shift;
    int32_t reach;  /* the greatest; below 0 if nobody in it sees */
    int32_t radius; /* of that reach, or -1 */
    int32_t bulge;  /* the farthest that a body counts beyond its own cell */
    bool used;
} sl_tier;

/* One actor's place in each of the columns. */
typedef struct sl_pair_spot {
    uint32_t cell;
    int32_t reach;
    uint32_t seat, who, peerage;
} sl_pair_spot;

/* An actor that comes to a band, leaves it, or changes within it. */
typedef struct sl_move {
    sl_pair_spot spot; /* its cell is SL_NO_CELL if it leaves */
    uint32_t from;     /* SL_NO_CELL if it comes */
    uint32_t stepped;  /* its last cell if that is near and its range is the same, or SL_NO_CELL */
} sl_move;

/* Bin b holds the x from left + (b << shift) on, and begins at spot bins[begin + b]. */
typedef struct sl_band {
    uint32_t begin, count;
    uint32_t room; /* more than `count`, unless both are 0 */
    int16_t left, right;
    uint32_t shift;
} sl_band;

typedef struct sl_spots {
    sl_spot_columns columns;
    uint32_t *friends_end; /* with WHO_ENEMIES: where each spot's run of one team ends */
    uint32_t *bins;
    uint32_t count, capacity;
    uint64_t taken; /* of the capacity, by bands; ck_pr. It passes that when one finds no room */
    sl_tier tiers[SL_TIERS];
    sl_band *bands;
    uint32_t band_count;
    int32_t height;
    bool enemies, bodies;    /* WHO_ENEMIES, and RULES_GAME */
    bool low_walls;          /* the terrain had any, when the peerages were found */
    sl_pair_kernels kernels; /* set by each walk */

    /* Of the step, unless the watch has too many changes: theirs, by band. */
    const sl_move *moves;
    uint32_t move_count;
} sl_spots;

/* Whom to look for: all that may be in range of a viewer, whose body counts `bulge` cells beyond
 * its own. If any body bulges, some others are found too. */
typedef struct sl_probe {
    sl_sieve sieve; /* the search spoils its `reach` and `peerage`, and sets `left` and `wide` */
    int32_t bulge;  /* 0, as must be that of all bodies, if the viewer has `stepped` */
    const sl_footprint *footprint; /* if not NULL, most peers are answered from it */
} sl_probe;

/* A catch that grows out of the purse. Each array has room for all that is caught, and slack. Start
 * it as {purse}. */
typedef struct sl_found {
    sl_purse *purse;
    sl_catch caught;
    uint32_t room;
    uint32_t lens_side;
    uint32_t lens[2 * SL_LENS_ROWS]; /* the viewer's row is at SL_LENS_MARGIN */
} sl_found;

static inline bool sl_has_spot(const sl_spots *spots, const sl_stance *stance)
{
    return stance->flags != 0 && !(spots->enemies && stance->team == SIGHTLINE_TEAM_NONE);
}

static inline int32_t sl_bulge_of(const sl_spots *spots, const sl_stance *stance)
{
    return spots->bodies ? sl_max_i32(stance->width, stance->height) / 2 : 0;
}

static inline sl_pair_spot sl_spot_at(const sl_spot_columns *columns, uint32_t index)
{
    return (sl_pair_spot){columns->cells[index], columns->reaches[index], columns->seats[index],
                          columns->who[index], columns->peerages[index]};
}

/* Its peerage is yet to be grounded. Where size and stealth count, who has either has no peers. */
static inline sl_pair_spot sl_spot_from(const sl_spots *spots, const sl_fov_params *fov,
                                        const sl_stance *stance, uint32_t seat, uint32_t slot)
{
    bool special =
        spots->bodies && (stance->width * stance->height > 1 || (stance->flags & SL_STEALTH));
    return (sl_pair_spot){sl_pack_cell(stance->x, stance->y), stance->reach, seat,
                          (uint32_t)(uint8_t)stance->team << 24 | slot,
                          special ? SL_PEERLESS : sl_own_peerage(fov, stance)};
}

static inline void sl_spot_ground(sl_pair_spot *spot, const sl_layers *layers)
{
    spot->peerage =
        sl_peerage_at(layers, spot->peerage, sl_cell_x(spot->cell), sl_cell_y(spot->cell));
}

struct sl_walk;

void sl_spots_destroy(sl_spots *spots, sl_memory *memory);

/* Brings the spots up to the watch's stances. Every step must, or they are sorted afresh. */
sightline_status sl_spots_update(const struct sl_walk *walk);

/* Gives each spot of the band the seat numbers[seat]. */
void sl_spots_renumber(sl_spots *spots, uint32_t band, const uint32_t *numbers);

/* Makes each array of the catch hold this many. They keep their contents. */
sightline_status sl_found_reserve(sl_found *found, uint32_t needed);

sightline_status sl_spots_find(const sl_spots *spots, sl_probe *probe, sl_found *found);

#endif
