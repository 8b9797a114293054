/* Creates a map from the user's arrays, and counts its references. */
#include "terrain/map.h"

#include "base/bitset.h"
#include "base/hash.h"
#include "base/options.h"

#include <string.h>

static bool all_zero(const void *bytes, size_t size)
{
    const char *first = bytes;
    return first[0] == 0 && memcmp(first, first + 1, size - 1) == 0;
}

static sightline_status set_bit(sightline_map *map, sl_bit_layer layer, int32_t x, int32_t y)
{
    if (map->layers.bits[layer] == NULL) {
        SL_TRY(sl_layers_make_bits_writable(&map->layers, NULL, layer, &map->memory));
    }
    sl_set_bit_at(&map->layers, layer, x, y, true);
    return SIGHTLINE_OK;
}

static sightline_status import_wall(sightline_map *map, int32_t x, int32_t y, uint16_t top)
{
    if (top > 0) {
        SL_TRY(set_bit(map, SL_BITS_LOW_WALL, x, y));
        SL_TRY(
            sl_layers_make_values_writable(&map->layers, NULL, SL_VALUES_WALL_TOP, &map->memory));
        map->layers.values[SL_VALUES_WALL_TOP][sl_value_index(&map->layers, x, y)] = top;
    }
    return set_bit(map, SL_BITS_WALL, x, y);
}

static sightline_status import_wall_row(sightline_map *map, const sightline_map_options *options,
                                        int32_t y)
{
    size_t start = (size_t)y * options->width;
    if (options->walls == NULL || all_zero(options->walls + start, options->width)) {
        return SIGHTLINE_OK;
    }
    for (int32_t x = 0; x < map->layers.width; x++) {
        size_t cell = start + (size_t)x;
        if (options->walls[cell] > 0) {
            SL_TRY(import_wall(map, x, y, options->wall_tops ? options->wall_tops[cell] : 0));
        }
    }
    return SIGHTLINE_OK;
}

static sightline_status import_value_row(sightline_map *map, sl_value_layer layer,
                                         const uint16_t *source, int32_t y)
{
    sl_layers *layers = &map->layers;
    size_t width = (size_t)layers->width;
    const uint16_t *row = source ? source + (size_t)y * width : NULL;
    if (row == NULL || all_zero(row, width * sizeof *row)) {
        return SIGHTLINE_OK;
    }
    SL_TRY(sl_layers_make_values_writable(layers, NULL, layer, &map->memory));
    memcpy(&layers->values[layer][sl_value_index(layers, 0, y)], row, width * sizeof *row);
    for (int32_t x = 0; layer == SL_VALUES_BRUSH && x < layers->width; x++) {
        if (row[x] != 0) {
            SL_TRY(set_bit(map, SL_BITS_BRUSH, x, y));
        }
    }
    return SIGHTLINE_OK;
}

/* Copies the user's arrays. A layer is allocated only when a cell of it is not zero. */
static sightline_status import_cells(sightline_map *map, const sightline_map_options *options)
{
    for (int32_t y = 0; y < map->layers.height; y++) {
        SL_TRY(import_wall_row(map, options, y));
        SL_TRY(import_value_row(map, SL_VALUES_HEIGHT, options->heights, y));
        SL_TRY(import_value_row(map, SL_VALUES_BRUSH, options->brush, y));
    }
    return SIGHTLINE_OK;
}

/* A word of zeros adds nothing, so the checksum is the same whether or not a layer is allocated. */
static uint64_t checksum_term(uint64_t word, uint64_t layer, int32_t x, int32_t y)
{
    return word == 0 ? 0 : sl_mix(word, layer << 32 | (uint64_t)y << 16 | (uint64_t)x);
}

static uint64_t checksum_row(const sl_layers *layers, int32_t y)
{
    uint64_t sum = 0;
    const uint32_t *walls = layers->bits[SL_BITS_WALL];
    for (int32_t x = 0; walls && x < layers->width; x += 32) {
        sum += checksum_term(walls[sl_bit_word_index(layers, x, y)], 0, x, y);
    }
    for (uint32_t layer = 0; layer < SL_VALUES_COUNT; layer++) {
        const uint16_t *values = layers->values[layer];
        for (int32_t x = 0; values && x < layers->width; x += 4) {
            const uint16_t *four = &values[sl_value_index(layers, x, y)];
            uint64_t word = four[0] | (uint64_t)four[1] << 16 | (uint64_t)four[2] << 32 |
                            (uint64_t)four[3] << 48;
            word &= sl_low_bits(16 * (uint32_t)sl_min_i32(layers->width - x, 4));
            sum += checksum_term(word, layer + 1, x, y);
        }
    }
    return sum;
}

static sightline_status create_empty(const sightline_map_options *options, sightline_map **map)
{
    SL_TRY(sl_check_limit("width", options->width, 1, SIGHTLINE_MAX_SIDE));
    SL_TRY(sl_check_limit("height", options->height, 1, SIGHTLINE_MAX_SIDE));
    sl_memory memory = {0};
    sightline_map *created = NULL;
    SL_TRY(sl_memory_init(&memory, options->allocator, UINT64_MAX));
    SL_TRY(sl_allocate(&memory, SL_MEMORY_TERRAIN, 1, sizeof *created, &created));
    *created = (sightline_map){
        .layers = {.width = (int32_t)options->width, .height = (int32_t)options->height},
        .memory = memory,
        .references = 1,
    };
    sl_mutex_init(&created->lock);
    *map = created;
    return SIGHTLINE_OK;
}

sightline_status sightline_map_create(const sightline_map_options *options, sightline_map **map)
{
    SL_REQUIRE_POINTER(map);
    *map = NULL;
    SL_TRY(sl_options_check(options, sizeof *options, "map"));
    sightline_map *created = NULL;
    SL_TRY(create_empty(options, &created));
    sightline_status status = import_cells(created, options);
    if (status != SIGHTLINE_OK) {
        sightline_map_release(created);
        return status;
    }
    for (int32_t y = 0; y < created->layers.height; y++) {
        created->checksum += checksum_row(&created->layers, y);
    }
    *map = created;
    return SIGHTLINE_OK;
}

void sl_map_retain(sightline_map *map)
{
    sl_mutex_lock(&map->lock);
    SL_ASSERT(map->references > 0);
    map->references++;
    sl_mutex_unlock(&map->lock);
}

static void release_tables(const sl_fov_tables *tables, sl_memory *memory)
{
    sl_release(memory, tables->r16);
    sl_release(memory, tables->r32_masks);
    sl_release(memory, tables->r32_nibbles);
    for (size_t index = 0; index < tables->ray_table_count; index++) {
        sl_release(memory, tables->ray_tables[index]);
    }
    sl_release(memory, tables->ray_tables);
}

void sightline_map_release(sightline_map *map)
{
    if (map == NULL) {
        return;
    }
    sl_mutex_lock(&map->lock);
    bool last = --map->references == 0;
    sl_mutex_unlock(&map->lock);
    if (last) {
        sl_mutex_destroy(&map->lock);
        sl_layers_release(&map->layers, NULL, &map->memory);
        release_tables(&map->tables, &map->memory);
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
