/* The targets of an octant in the order of their directions. The target (n, m) lies n cells along
 * the longer axis and m aside. */
#ifndef SL_FOV_RAY_TABLE_H
#define SL_FOV_RAY_TABLE_H

#include "base/bitset.h"
#include "base/memory.h"

/* Past this radius, bounds on the horizon are faster than a walk along each line. */
enum { SL_TOUR_RADIUS = 72, SL_TOURS = 2 * SL_TOUR_RADIUS };

/* What the kernel keeps for each column, and for each height. */
enum { SL_COLUMN_BYTES = 224, SL_HEIGHT_BYTES = 32 };

/* It takes this many columns at a turn. A sector of directions is in the units of a stop's, and too
 * narrow for two cells of one column. */
enum { SL_COLUMN_TURN = 4, SL_SECTOR_WIDTH = 65536 / SL_TOUR_RADIUS - 2 };

/* The cells from one row of a folded window to the next: odd in cache lines of heights, so that a
 * column of them spreads over the cache's sets. It is the same for all tours, which lets a kernel
 * reach cells at fixed offsets. */
enum { SL_TOUR_STRIDE = SL_TOUR_RADIUS + 16 };

static inline size_t sl_relief_stride(int32_t extent)
{
    return extent <= SL_TOUR_RADIUS ? SL_TOUR_STRIDE : ((size_t)extent + 9) / 16 * 16 + 8;
}

/* Where column n starts in a list that has, of each column k from 0, the first k / 2 + 2 cells. */
static inline size_t sl_column_start(size_t n)
{
    return (n - 1) * (n - 1) / 4 + 2 * n;
}

/* A value of 16 bits twice, which a vector loads into all its lanes at no further cost. */
typedef struct sl_twins {
    _Alignas(uint32_t) uint16_t values[2];
} sl_twins;

/* One target, with all that a kernel would otherwise work out for it on every look. */
typedef struct sl_stop {
    sl_twins direction; /* -2 * m / n in 15 bits, so that half of an octant takes the whole range */
    sl_twins kept;      /* caps the horizon of the stop before: INT16_MIN in a new direction */
    sl_twins share;     /* how far it is through its sector, in 15 bits */
    uint16_t column;    /* n, in bytes */
    uint16_t previous;  /* likewise the first column that this horizon lacks */
    uint16_t place;     /* sl_column_start(n) + m, in bytes */
    uint16_t next;      /* the place of the next target of its column, or else its own */
    uint8_t sector;
    uint8_t turns;     /* the whole ones before it */
    uint16_t cells[4]; /* in the folded window: (m, n), (n, m), (n - m, n) and (n, n - m) */
} sl_stop;

/* The same for column n. */
typedef struct sl_tour_column {
    sl_twins share;     /* 1 / n in 16 bits */
    sl_twins high, low; /* 1 / n in 30 bits: 15 in each */
    uint16_t place;     /* of its first target */
    uint16_t targets;
} sl_tour_column;

/* The targets with 2 * m <= n. Those on the axis come first, one for each column. */
typedef struct sl_tour {
    sl_stop *stops;
    sl_tour_column *columns; /* from column 1, in the block of the stops */
    size_t count;
} sl_tour;

/* Each whole radius from 1 has two tours: one for its own reach, and one for all greater ones. */
static inline size_t sl_tour_number(int32_t radius, int32_t reach)
{
    return 2 * (size_t)(radius - 1) + (reach > radius * radius);
}

/* How far to fold a window that goes at most `extent` cells any way within the grid. If that is no
 * more than SL_TOUR_RADIUS, the tour of that radius holds all its targets. */
static inline int32_t sl_folded_extent(int32_t radius, int32_t extent)
{
    return sl_min_i32(radius, extent > SL_TOUR_RADIUS ? extent : extent + extent / 8 + 1);
}

/* Builds those that are missing, up to a radius of at most SL_TOUR_RADIUS. */
sightline_status sl_tours_build(sl_tour *tours, int32_t radius, sl_memory *memory);

#endif
