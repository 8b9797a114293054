#include "fov/ray_table.h"

#include "fov/footprint.h"

/* The fractions y / x with x up to a radius, in rising order: the Farey sequence. */
typedef struct farey {
    sightline_cell now, next;
} farey;

static farey farey_next(farey ways, int32_t radius)
{
    int32_t times = (radius + ways.now.x) / ways.next.x;
    return (farey){ways.next, {times * ways.next.x - ways.now.x, times * ways.next.y - ways.now.y}};
}

static sl_twins twins_of(int32_t value)
{
    return (sl_twins){{(uint16_t)value, (uint16_t)value}};
}

static uint16_t place_of(int32_t n, int32_t m)
{
    return (uint16_t)((sl_column_start((size_t)n) + (size_t)m) * SL_HEIGHT_BYTES);
}

static sl_stop stop_at(int32_t reach, sightline_cell step, int32_t n, int32_t m)
{
    const int32_t stride = SL_TOUR_STRIDE;
    int32_t doubled = (m * 65536 + n / 2) / n;
    bool has_next = 2 * (m + 1) <= n && n * n + (m + 1) * (m + 1) <= reach;
    return (sl_stop){
        .direction = twins_of(-doubled),
        .share = twins_of(doubled % SL_SECTOR_WIDTH * 32768 / SL_SECTOR_WIDTH),
        .kept = twins_of(n == step.x ? INT16_MIN : INT16_MAX),
        .column = (uint16_t)(n * SL_COLUMN_BYTES),
        .previous = (uint16_t)(sl_max_i32(n - step.x, 1) * SL_COLUMN_BYTES),
        .place = place_of(n, m),
        .next = place_of(n, m + has_next),
        .sector = (uint8_t)(doubled / SL_SECTOR_WIDTH),
        .turns = (uint8_t)((n - 1) / SL_COLUMN_TURN),
        .cells = {(uint16_t)(n * stride + m), (uint16_t)(m * stride + n),
                  (uint16_t)(n * stride + n - m), (uint16_t)((n - m) * stride + n)},
    };
}

static sl_tour_column column_at(int32_t reach, int32_t n)
{
    int32_t share = INT32_MAX / n;
    return (sl_tour_column){
        .share = twins_of(share >> 15),
        .high = twins_of(share >> 16),
        .low = twins_of(share >> 1 & INT16_MAX),
        .place = place_of(n, 0),
        .targets = (uint16_t)(sl_min_i32(n / 2, sl_reach_radius(reach - n * n)) + 1),
    };
}

static void list_stops(int32_t radius, int32_t reach, sl_stop *stops)
{
    for (farey ways = {{1, 0}, {radius, 1}}; 2 * ways.now.y <= ways.now.x;
         ways = farey_next(ways, radius)) {
        sightline_cell step = ways.now;
        for (int32_t n = step.x, m = step.y; n * n + m * m <= reach; n += step.x, m += step.y) {
            *stops++ = stop_at(reach, step, n, m);
        }
    }
}

static sightline_status build_tour(sl_tour *tour, int32_t radius, int32_t reach, sl_memory *memory)
{
    if (tour->stops) {
        return SIGHTLINE_OK;
    }
    size_t count = 0;
    for (int32_t n = 1; n <= radius; n++) {
        count += column_at(reach, n).targets;
    }
    size_t size = count * sizeof *tour->stops + (size_t)radius * sizeof *tour->columns;
    SL_TRY(sl_allocate(memory, SL_MEMORY_TERRAIN, size, 1, &tour->stops));
    tour->columns = (sl_tour_column *)(tour->stops + count);
    tour->count = count;
    list_stops(radius, reach, tour->stops);
    for (int32_t n = 1; n <= radius; n++) {
        tour->columns[n - 1] = column_at(reach, n);
    }
    return SIGHTLINE_OK;
}

sightline_status sl_tours_build(sl_tour *tours, int32_t radius, sl_memory *memory)
{
    for (int32_t each = 1; each <= radius; each++) {
        sl_tour *pair = &tours[sl_tour_number(each, 0)];
        SL_TRY(build_tour(pair, each, each * each, memory));
        SL_TRY(build_tour(pair + 1, each, each * (each + 2), memory));
    }
    return SIGHTLINE_OK;
}
