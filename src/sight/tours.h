/* The targets of an octant in the order of their directions. The target (n, m) lies n cells along
 * the longer axis and m aside. */
#ifndef SL_SIGHT_TOURS_H
#define SL_SIGHT_TOURS_H

#include "base/bits.h"
#include "base/memory.h"

enum { SL_TOUR_RADIUS = 160 };

/* The fractions y / x with x up to an extent, in rising order: the Farey sequence. */
typedef struct sl_farey {
    sightline_cell now, next;
} sl_farey;

static inline sl_farey sl_farey_first(int32_t extent)
{
    return (sl_farey){{1, 0}, {extent, 1}};
}

static inline sl_farey sl_farey_next(sl_farey ways, int32_t extent)
{
    int32_t times = (int32_t)((uint32_t)(extent + ways.now.x) / (uint32_t)ways.next.x);
    return (sl_farey){ways.next,
                      {times * ways.next.x - ways.now.x, times * ways.next.y - ways.now.y}};
}

/* The cells from one row of a folded window to the next: odd in cache lines of heights, so that a
 * column of them spreads over the cache's sets. */
static inline size_t sl_relief_stride(int32_t extent)
{
    return ((size_t)extent + 9) / 16 * 16 + 8;
}

/* Where column n starts in a list that has, of each column k from 0, the first k / 2 + 2 cells. */
static inline size_t sl_column_start(size_t n)
{
    return (n - 1) * (n - 1) / 4 + 2 * n;
}

/* One target, with all that a kernel would otherwise work out for it on every look. */
typedef struct sl_stop {
    uint16_t reach;    /* the least that has it in range */
    int16_t direction; /* -2 * m / n in 15 bits, so that half of an octant takes the whole range */
    uint8_t n;
    uint8_t previous;  /* the column of the last target in this direction, or 0 */
    uint16_t place;    /* sl_column_start(n) + m */
    uint16_t cells[4]; /* in the folded window: (m, n), (n, m), (n - m, n) and (n, n - m) */
} sl_stop;

/* The targets with 2 * m <= n, for every reach of one whole radius. */
typedef struct sl_tour {
    sl_stop *stops;
    size_t count;
} sl_tour;

/* How far to fold a window that goes at most `extent` cells any way within the grid. If that is no
 * more than SL_TOUR_RADIUS, the tour of that radius holds all its targets. */
static inline int32_t sl_folded_extent(int32_t radius, int32_t extent)
{
    return sl_min_i32(radius, extent > SL_TOUR_RADIUS ? extent : extent + extent / 8 + 1);
}

/* Builds a tour unless it has been built. `radius` is from 1 to SL_TOUR_RADIUS. */
sightline_status sl_tour_build(sl_tour *tour, int32_t radius, sl_memory *memory);

#endif
