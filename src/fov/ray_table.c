/* Builds the ray tables. The directions of a disc's targets, in rising order, are a Farey
 * sequence. */
#include "fov/ray_table.h"

#include "base/integers.h"

/* These are two consecutive fractions y / x, in lowest terms, with x up to the radius. */
typedef struct farey {
    sightline_cell current, next;
} farey;

static farey farey_next(farey terms, int32_t radius)
{
    int32_t factor = (radius + terms.current.x) / terms.next.x;
    return (farey){
        terms.next,
        {factor * terms.next.x - terms.current.x, factor * terms.next.y - terms.current.y}};
}

static sl_u16x2 repeat_u16(int32_t value)
{
    return (sl_u16x2){{(uint16_t)value, (uint16_t)value}};
}

/* Returns the byte offset of a target in the kernel's array of heights. */
static uint16_t height_offset_of(int32_t n, int32_t m)
{
    SL_ASSERT((sl_column_start((size_t)n) + (size_t)m) * SL_HEIGHT_BYTES <= UINT16_MAX);
    return (uint16_t)((sl_column_start((size_t)n) + (size_t)m) * SL_HEIGHT_BYTES);
}

/* Returns the entry for (n, m). `step` is the nearest target in the same direction. */
static sl_ray_target target_at(int32_t reach, sightline_cell step, int32_t n, int32_t m)
{
    const int32_t stride = SL_RAY_TABLE_STRIDE;
    int32_t direction_q16 = (m * 65536 + n / 2) / n;
    bool has_next = 2 * (m + 1) <= n && n * n + (m + 1) * (m + 1) <= reach;
    return (sl_ray_target){
        .direction = repeat_u16(-direction_q16),
        .sector_fraction = repeat_u16(direction_q16 % SL_SECTOR_WIDTH * 32768 / SL_SECTOR_WIDTH),
        .horizon_cap = repeat_u16(n == step.x ? INT16_MIN : INT16_MAX),
        .column_offset = (uint16_t)(n * SL_COLUMN_BYTES),
        .resume_offset = (uint16_t)(sl_max_i32(n - step.x, 1) * SL_COLUMN_BYTES),
        .height_offset = height_offset_of(n, m),
        .next_height_offset = height_offset_of(n, m + has_next),
        .sector = (uint8_t)(direction_q16 / SL_SECTOR_WIDTH),
        .groups_before = (uint8_t)((n - 1) / SL_COLUMN_GROUP),
        .cells = {(uint16_t)(n * stride + m), (uint16_t)(m * stride + n),
                  (uint16_t)(n * stride + n - m), (uint16_t)((n - m) * stride + n)},
    };
}

static sl_ray_column column_at(int32_t reach, int32_t n)
{
    int32_t reciprocal = INT32_MAX / n;
    return (sl_ray_column){
        .reciprocal = repeat_u16(reciprocal >> 15),
        .reciprocal_high = repeat_u16(reciprocal >> 16),
        .reciprocal_low = repeat_u16(reciprocal >> 1 & INT16_MAX),
        .height_offset = height_offset_of(n, 0),
        .target_count = (uint16_t)(sl_min_i32(n / 2, sl_reach_radius(reach - n * n)) + 1),
    };
}

static void list_targets(int32_t radius, int32_t reach, sl_ray_target *targets)
{
    for (farey terms = {{1, 0}, {radius, 1}}; 2 * terms.current.y <= terms.current.x;
         terms = farey_next(terms, radius)) {
        sightline_cell step = terms.current;
        for (int32_t n = step.x, m = step.y; n * n + m * m <= reach; n += step.x, m += step.y) {
            *targets++ = target_at(reach, step, n, m);
        }
    }
}

sightline_status sl_ray_table_create(size_t index, sl_memory *memory, sl_ray_table **table)
{
    SL_ASSERT(index < SL_RAY_TABLE_COUNT);
    int32_t radius = (int32_t)(index / 2) + 1;
    int32_t reach = index % 2 == 0 ? radius * radius : (radius + 1) * (radius + 1) - 1;
    size_t count = 0;
    for (int32_t n = 1; n <= radius; n++) {
        count += column_at(reach, n).target_count;
    }
    sl_ray_table *created = NULL;
    size_t size =
        sizeof *created + count * sizeof(sl_ray_target) + (size_t)radius * sizeof(sl_ray_column);
    SL_TRY(sl_allocate(memory, SL_MEMORY_TERRAIN, size, 1, &created));
    created->columns = (sl_ray_column *)(created->targets + count);
    created->target_count = count;
    list_targets(radius, reach, created->targets);
    for (int32_t n = 1; n <= radius; n++) {
        created->columns[n - 1] = column_at(reach, n);
    }
    *table = created;
    return SIGHTLINE_OK;
}
