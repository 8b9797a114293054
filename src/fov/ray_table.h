/* Precomputed targets for the 16-bit viewshed kernel, kernels/viewshed_i16_avx2.h.
 *
 * A target (n, m) is the cell n steps along an octant's major axis and m along its minor axis. Its
 * column is n, and its direction is m / n. A table lists the targets of one disc that have
 * 2 * m <= n, sorted by direction and then by distance. The map owns the tables.
 *
 * "Q15" means a fixed-point number with 15 fraction bits, and likewise for other counts. */
#ifndef SL_FOV_RAY_TABLE_H
#define SL_FOV_RAY_TABLE_H

#include "base/bitset.h"
#include "base/memory.h"

/* Tables exist up to this radius. Beyond it, the floating-point viewshed kernel is faster. */
enum { SL_RAY_TABLE_RADIUS = 72, SL_RAY_TABLE_COUNT = 2 * SL_RAY_TABLE_RADIUS };

/* These are the sizes of the kernel's state for one column, and of one vector of heights. */
enum { SL_COLUMN_BYTES = 224, SL_HEIGHT_BYTES = 32 };

/* The kernel handles columns in groups of SL_COLUMN_GROUP. SL_SECTOR_WIDTH is in units of 1 / 65536
 * of direction, and is so small that no sector holds two cells of one column. */
enum { SL_COLUMN_GROUP = 4, SL_SECTOR_WIDTH = 65536 / SL_RAY_TABLE_RADIUS - 2 };

/* This is the number of cells from one row of a folded window to the next. It is the same for all
 * tables, so the kernel finds cells at fixed offsets. A row of heights takes an odd number of cache
 * lines, so that a column spreads over the cache's sets. */
enum { SL_RAY_TABLE_STRIDE = SL_RAY_TABLE_RADIUS + 16 };

/* Returns the stride for a folded window of any extent, again an odd number of cache lines. */
static inline size_t sl_folded_stride(int32_t extent)
{
    return extent <= SL_RAY_TABLE_RADIUS ? SL_RAY_TABLE_STRIDE : ((size_t)extent + 9) / 16 * 16 + 8;
}

/* Returns where column n starts in a list that holds the first k / 2 + 2 cells of each column k,
 * from column 0 on. */
static inline size_t sl_column_start(size_t n)
{
    return (n - 1) * (n - 1) / 4 + 2 * n;
}

/* This holds a 16-bit value twice, because AVX2 broadcasts 32 bits from memory as part of the
 * load. */
typedef struct sl_u16x2 {
    _Alignas(uint32_t) uint16_t values[2];
} sl_u16x2;

/* A target holds everything that the kernel would otherwise compute again for each viewer. */
typedef struct sl_ray_target {
    /* This is -2 * m / n in Q15, so that half of an octant uses the whole negative range. */
    sl_u16x2 direction;
    /* This caps the horizon of the previous target. It is INT16_MIN where a new direction starts,
     * and INT16_MAX where the direction is the same. */
    sl_u16x2 horizon_cap;
    sl_u16x2 sector_fraction; /* This is the direction's position within its sector, in Q15. */
    uint16_t column_offset;   /* This is n * SL_COLUMN_BYTES. */
    /* This is the same for the first column that the capped horizon lacks. */
    uint16_t resume_offset;
    uint16_t height_offset; /* This is (sl_column_start(n) + m) * SL_HEIGHT_BYTES. */
    /* This is the same for (n, m + 1), if the table has it, or (n, m). */
    uint16_t next_height_offset;
    uint8_t sector;
    uint8_t groups_before; /* This counts the whole groups of columns before column n. */
    /* These index the folded cells (x, y) = (m, n), (n, m), (n - m, n) and (n, n - m). */
    uint16_t cells[4];
} sl_ray_target;

typedef struct sl_ray_column {
    sl_u16x2 reciprocal;                      /* This is 1 / n in Q16. */
    sl_u16x2 reciprocal_high, reciprocal_low; /* These hold 15 bits each of 1 / n in Q30. */
    uint16_t height_offset;                   /* This is the offset of the column's first target. */
    uint16_t target_count;
} sl_ray_column;

typedef struct sl_ray_table {
    sl_ray_column *columns; /* Entry 0 is column 1. The array follows the targets in this block. */
    size_t target_count;
    /* The targets with m = 0 come first, one for each column. */
    _Alignas(SL_CACHE_LINE) sl_ray_target targets[];
} sl_ray_table;

/* Each whole radius has two tables: one for the reach radius^2, and one for any greater reach. */
static inline size_t sl_ray_table_index(int32_t radius, int32_t reach)
{
    SL_ASSERT(radius >= 1);
    return 2 * (size_t)(radius - 1) + (reach > radius * radius);
}

/* Returns the last row and column to fold, for a window that extends at most `extent` cells from
 * the viewer inside the grid. If the result is at most SL_RAY_TABLE_RADIUS, the table of that
 * radius has all the targets that the window needs. Half of an octant reaches sqrt(5) / 2 times as
 * far as its axis, which is why an eighth is added. */
static inline int32_t sl_folded_extent(int32_t radius, int32_t extent)
{
    return sl_min_i32(radius, extent > SL_RAY_TABLE_RADIUS ? extent : extent + extent / 8 + 1);
}

/* Allocates and fills the table with that sl_ray_table_index. The caller releases it. */
sightline_status sl_ray_table_create(size_t index, sl_memory *memory, sl_ray_table **table);

#endif
