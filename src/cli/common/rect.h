/* Arithmetic on rectangles of cells. */
#ifndef CLI_COMMON_RECT_H
#define CLI_COMMON_RECT_H

#include <sightline/common.h>

/* Returns the smallest rectangle that contains both. */
static inline sightline_rect rect_union(sightline_rect a, sightline_rect b)
{
    return (sightline_rect){a.x0 < b.x0 ? a.x0 : b.x0, a.y0 < b.y0 ? a.y0 : b.y0,
                            a.x1 > b.x1 ? a.x1 : b.x1, a.y1 > b.y1 ? a.y1 : b.y1};
}

#endif
