/* Reads a vector of consecutive rows of the window at once, with one row in each element. */
#ifndef SL_FOV_KERNELS_WINDOW_ROWS_H
#define SL_FOV_KERNELS_WINDOW_ROWS_H

#include "fov/window.h"
#include "platform/simd.h"

/* Returns sl_plane_row for the rows from `dy` southward. The plane must not be empty. */
SL_INLINE sl_vec_u32 sl_plane_rows(sl_plane plane, int32_t dx, int32_t dy)
{
    const uint32_t *word = sl_plane_word(plane, dx, dy);
    uint32_t shift = (uint32_t)(plane.shift + dx) % 32;
    /* The second shift is done in two steps, because a shift by 32 is undefined. */
    return sl_vec_load(word) >> shift | sl_vec_load(word + plane.stride) << 1 << (31 - shift);
}

SL_INLINE sl_vec_u32 sl_plane_rows_or_zero(sl_plane plane, int32_t dx, int32_t dy)
{
    return plane.origin ? sl_plane_rows(plane, dx, dy) : (sl_vec_u32){0};
}

/* Returns the greatest dx within the reach in each of the rows `dy`, or -1 if there is none. */
SL_INLINE sl_vec_i32 sl_disc_half_widths(int32_t reach, sl_vec_i32 dy)
{
    sl_vec_i32 squares = reach - dy * dy;
    return sl_vec_isqrt(sl_vec_max(squares, sl_vec_broadcast(0))) | (squares >> 31);
}

#endif
