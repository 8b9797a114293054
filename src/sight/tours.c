#include "sight/tours.h"

static sl_stop stop_at(int32_t radius, sightline_cell step, int32_t n, int32_t m)
{
    int32_t stride = (int32_t)sl_relief_stride(radius);
    int32_t doubled = (m * 65536 + n / 2) / n;
    return (sl_stop){
        .reach = (uint16_t)(n * n + m * m),
        .direction = (int16_t)-doubled,
        .n = (uint8_t)n,
        .previous = (uint8_t)(n - step.x),
        .place = (uint16_t)(sl_column_start((size_t)n) + (size_t)m),
        .cells = {(uint16_t)(n * stride + m), (uint16_t)(m * stride + n),
                  (uint16_t)(n * stride + n - m), (uint16_t)((n - m) * stride + n)},
    };
}

/* Returns how many stops there are, and writes them unless `stops` is NULL. */
static size_t list_stops(int32_t radius, sl_stop *stops)
{
    int32_t reach = radius * (radius + 2);
    size_t count = 0;
    for (sl_farey ways = sl_farey_first(radius); 2 * ways.now.y <= ways.now.x;
         ways = sl_farey_next(ways, radius)) {
        sightline_cell step = ways.now;
        for (int32_t n = step.x, m = step.y; n * n + m * m <= reach; n += step.x, m += step.y) {
            if (stops) {
                stops[count] = stop_at(radius, step, n, m);
            }
            count++;
        }
    }
    return count;
}

sightline_status sl_tour_build(sl_tour *tour, int32_t radius, sl_memory *memory)
{
    if (tour->stops == NULL) {
        SL_TRY(sl_allocate(memory, SL_ACCOUNT_TERRAIN, list_stops(radius, NULL),
                           sizeof *tour->stops, &tour->stops));
        tour->count = list_stops(radius, tour->stops);
    }
    return SIGHTLINE_OK;
}
