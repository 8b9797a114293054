#include "terrain/map.h"

#include "base/options.h"
#include "terrain/terrain.h"

#include <string.h>

static bool all_zero(const void *bytes, size_t size)
{
    const char *first = bytes;
    return first[0] == 0 && memcmp(first, first + 1, size - 1) == 0;
}

static sightline_status set_bit(sightline_map *map, sl_bit_layer layer, int32_t x, int32_t y)
{
    if (map->layers.bits[layer] == NULL) {
        SL_TRY(sl_layers_own_bits(&map->layers, NULL, layer, &map->memory));
    }
    sl_put_bit(&map->layers, layer, x, y, true);
    return SIGHTLINE_OK;
}

static sightline_status read_wall(sightline_map *map, int32_t x, int32_t y, uint16_t top)
{
    if (top > 0) {
        SL_TRY(set_bit(map, SL_BITS_LOW_WALL, x, y));
        SL_TRY(sl_layers_own_values(&map->layers, NULL, SL_VALUES_TOP, &map->memory));
        map->layers.values[SL_VALUES_TOP][sl_value_index(&map->layers, x, y)] = top;
    }
    return set_bit(map, SL_BITS_WALL, x, y);
}

static sightline_status read_walls(sightline_map *map, const sightline_map_options *options,
                                   int32_t y)
{
    size_t start = (size_t)y * options->width;
    if (options->walls == NULL || all_zero(options->walls + start, options->width)) {
        return SIGHTLINE_OK;
    }
    for (int32_t x = 0; x < map->layers.width; x++) {
        size_t cell = start + (size_t)x;
        if (options->walls[cell] > 0) {
            SL_TRY(read_wall(map, x, y, options->wall_tops ? options->wall_tops[cell] : 0));
        }
    }
    return SIGHTLINE_OK;
}

static sightline_status read_values(sightline_map *map, sl_value_layer layer, const uint16_t *given,
                                    int32_t y)
{
    sl_layers *layers = &map->layers;
    size_t width = (size_t)layers->width;
    const uint16_t *row = given ? given + (size_t)y * width : NULL;
    if (row == NULL || all_zero(row, width * sizeof *row)) {
        return SIGHTLINE_OK;
    }
    SL_TRY(sl_layers_own_values(layers, NULL, layer, &map->memory));
    memcpy(&layers->values[layer][sl_value_index(layers, 0, y)], row, width * sizeof *row);
    for (int32_t x = 0; layer == SL_VALUES_BRUSH && x < layers->width; x++) {
        if (row[x] != 0) {
            SL_TRY(set_bit(map, SL_BITS_BRUSH, x, y));
        }
    }
    return SIGHTLINE_OK;
}

static sightline_status read_cells(sightline_map *map, const sightline_map_options *options)
{
    for (int32_t y = 0; y < map->layers.height; y++) {
        SL_TRY(read_walls(map, options, y));
        SL_TRY(read_values(map, SL_VALUES_HEIGHT, options->heights, y));
        SL_TRY(read_values(map, SL_VALUES_BRUSH, options->brush, y));
    }
    return SIGHTLINE_OK;
}

static sightline_status create_empty(const sightline_map_options *options, sightline_map **map)
{
    if (options->width == 0 || options->height == 0) {
        return SIGHTLINE_ERROR_ARGUMENT;
    }
    if (options->width > SIGHTLINE_MAX_SIDE || options->height > SIGHTLINE_MAX_SIDE) {
        return SIGHTLINE_ERROR_LIMIT;
    }
    sl_memory memory = {0};
    sightline_map *made = NULL;
    SL_TRY(sl_memory_init(&memory, options->allocator, UINT64_MAX));
    SL_TRY(sl_allocate(&memory, SL_MEMORY_TERRAIN, 1, sizeof *made, &made));
    *made = (sightline_map){
        .layers = {.width = (int32_t)options->width, .height = (int32_t)options->height},
        .memory = memory,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .holds = 1,
    };
    *map = made;
    return SIGHTLINE_OK;
}

sightline_status sightline_map_create(const sightline_map_options *options, sightline_map **map)
{
    if (map == NULL) {
        return SIGHTLINE_ERROR_ARGUMENT;
    }
    *map = NULL;
    SL_TRY(sl_options_check(options, sizeof *options));
    sightline_map *made = NULL;
    SL_TRY(create_empty(options, &made));
    sightline_status status = read_cells(made, options);
    if (status != SIGHTLINE_OK) {
        sightline_map_release(made);
        return status;
    }
    *map = made;
    return SIGHTLINE_OK;
}

void sl_map_hold(sightline_map *map)
{
    pthread_mutex_lock(&map->lock);
    map->holds++;
    pthread_mutex_unlock(&map->lock);
}

static sightline_status build_shadows(sightline_map *map, sl_shadow_table table)
{
    sl_shadows *own = &map->shadows;
    if (table == SL_TABLE_NEAR && own->near == NULL) {
        SL_TRY(sl_allocate(&map->memory, SL_MEMORY_TERRAIN, 1, sizeof *own->near, &own->near));
        sl_near_shadows_fill(own->near);
    }
    if (table == SL_TABLE_FAR && own->far == NULL) {
        SL_TRY(sl_allocate(&map->memory, SL_MEMORY_TERRAIN, 1, sizeof *own->far, &own->far));
        sl_far_shadows_fill(own->far);
    }
    if (table == SL_TABLE_BANDS && own->bands == NULL) {
        SL_TRY(sl_allocate(&map->memory, SL_MEMORY_TERRAIN, 1, sizeof *own->bands, &own->bands));
        sl_band_shadows_fill(own->bands);
    }
    return SIGHTLINE_OK;
}

sightline_status sl_map_shadows(sightline_map *map, sl_shadow_table table, sl_shadows *shadows)
{
    pthread_mutex_lock(&map->lock);
    sightline_status status = build_shadows(map, table);
    *shadows = map->shadows;
    pthread_mutex_unlock(&map->lock);
    return status;
}

sightline_status sl_map_tours(sightline_map *map, int32_t radius)
{
    sightline_status status = SIGHTLINE_OK;
    pthread_mutex_lock(&map->lock);
    if (map->tours == NULL) {
        status =
            sl_allocate(&map->memory, SL_MEMORY_TERRAIN, SL_TOURS, sizeof *map->tours, &map->tours);
    }
    if (status == SIGHTLINE_OK) {
        status = sl_tours_build(map->tours, radius, &map->memory);
    }
    pthread_mutex_unlock(&map->lock);
    return status;
}

void sightline_map_release(sightline_map *map)
{
    if (map == NULL) {
        return;
    }
    pthread_mutex_lock(&map->lock);
    bool last = --map->holds == 0;
    pthread_mutex_unlock(&map->lock);
    if (last) {
        pthread_mutex_destroy(&map->lock);
        sl_layers_release(&map->layers, NULL, &map->memory);
        sl_release(&map->memory, map->shadows.near);
        sl_release(&map->memory, map->shadows.far);
        sl_release(&map->memory, map->shadows.bands);
        for (size_t number = 0; map->tours && number < SL_TOURS; number++) {
            sl_release(&map->memory, map->tours[number].stops);
        }
        sl_release(&map->memory, map->tours);
        sl_release(&map->memory, map);
    }
}

uint32_t sl_map_width(const sightline_map *map)
{
    return (uint32_t)map->layers.width;
}

uint32_t sl_map_height(const sightline_map *map)
{
    return (uint32_t)map->layers.height;
}

bool sl_map_is_blank(const sightline_map *map)
{
    const sl_layers *layers = &map->layers;
    return !layers->bits[SL_BITS_WALL] && !layers->values[SL_VALUES_HEIGHT] &&
           !layers->values[SL_VALUES_BRUSH];
}
