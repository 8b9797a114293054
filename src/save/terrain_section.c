/* These sections of a save hold the map, and the tiles in which the world's edited terrain
 * differs from it. Both are lists of whole tiles, and a tile stores only its layers that are not
 * all zero. */
#include "save/sections.h"

#include <string.h>

enum { SIDE = SL_TERRAIN_TILE, WALL = 0, WALL_TOP, HEIGHT, BRUSH, LAYERS };

/* This struct is one tile in unpacked form. Its size is clipped to the map, and the cells beyond
 * that are zero. */
typedef struct tile_cells {
    int32_t x, y, width, height;
    uint16_t cells[LAYERS][SIDE][SIDE];
} tile_cells;

static uint32_t tiles_along(uint32_t cells)
{
    return (cells + SIDE - 1) / SIDE;
}

static uint32_t tile_count(sightline_cell size)
{
    return tiles_along((uint32_t)size.x) * tiles_along((uint32_t)size.y);
}

static sightline_cell map_size(const sightline_map *map)
{
    return (sightline_cell){(int32_t)sl_map_width(map), (int32_t)sl_map_height(map)};
}

static sightline_cell tile_origin(sightline_cell size, uint32_t index)
{
    SL_ASSERT(index < tile_count(size));
    uint32_t columns = tiles_along((uint32_t)size.x);
    return (sightline_cell){(int32_t)(index % columns * SIDE), (int32_t)(index / columns * SIDE)};
}

static void clear_tile(tile_cells *tile, sightline_cell size, uint32_t index)
{
    memset(tile, 0, sizeof *tile);
    tile->x = tile_origin(size, index).x;
    tile->y = tile_origin(size, index).y;
    tile->width = sl_min_i32(SIDE, size.x - tile->x);
    tile->height = sl_min_i32(SIDE, size.y - tile->y);
}

/* Copies a tile from `terrain`, or from the map if `terrain` is NULL. Returns a bit for each
 * layer that is not all zero. */
static uint32_t fill_tile(tile_cells *tile, const sightline_map *map, const sl_terrain *terrain,
                          uint32_t index)
{
    clear_tile(tile, map_size(map), index);
    uint32_t layers = 0;
    for (int32_t y = 0; y < tile->height; y++) {
        for (int32_t x = 0; x < tile->width; x++) {
            sightline_ground ground = terrain ? sl_terrain_ground(terrain, tile->x + x, tile->y + y)
                                              : sl_map_ground(map, tile->x + x, tile->y + y);
            uint16_t values[LAYERS] = {ground.wall, ground.wall ? ground.wall_top : 0,
                                       ground.height, ground.brush};
            for (uint32_t layer = 0; layer < LAYERS; layer++) {
                tile->cells[layer][y][x] = values[layer];
                layers |= (uint32_t)(values[layer] != 0) << layer;
            }
        }
    }
    return layers;
}

/* Writes walls as one bit for each cell, and the other layers as two bytes for each cell. */
static void write_tile(sl_writer *out, const tile_cells *tile, uint32_t index, uint32_t layers)
{
    sl_put_number(out, index + 1);
    sl_put_number(out, layers);
    for (; layers != 0; layers &= layers - 1) {
        uint32_t layer = sl_lowest_bit(layers);
        for (int32_t y = 0; y < tile->height; y++) {
            uint64_t walls = 0;
            for (int32_t x = 0; x < tile->width; x++) {
                if (layer == WALL) {
                    walls |= (uint64_t)tile->cells[WALL][y][x] << x;
                } else {
                    sl_put_word(out, tile->cells[layer][y][x], sizeof(uint16_t));
                }
            }
            sl_put_word(out, walls, layer == WALL ? ((size_t)tile->width + 7) / 8 : 0);
        }
    }
}

/* Reads the next tile of a list. Its index must be at least `*next`, which then advances past
 * it. Returns false at the end of the list, or if the reader has failed. */
static bool read_tile(sl_reader *in, sightline_cell size, uint32_t *next, tile_cells *tile,
                      uint32_t *layers)
{
    uint32_t number = sl_read_u32(in, tile_count(size));
    if (number == 0 || !sl_reader_require(in, number > *next)) {
        return false;
    }
    *next = number;
    clear_tile(tile, size, number - 1);
    *layers = sl_read_u32(in, (1U << LAYERS) - 1);
    for (uint32_t rest = *layers; rest != 0; rest &= rest - 1) {
        uint32_t layer = sl_lowest_bit(rest);
        for (int32_t y = 0; y < tile->height; y++) {
            uint64_t walls = sl_read_word(in, layer == WALL ? ((size_t)tile->width + 7) / 8 : 0);
            for (int32_t x = 0; x < tile->width; x++) {
                tile->cells[layer][y][x] =
                    (uint16_t)(layer == WALL ? walls >> x & 1 : sl_read_word(in, sizeof(uint16_t)));
            }
        }
    }
    return !in->failed;
}

void sl_save_map(sl_writer *out, const sightline_map *map)
{
    tile_cells from_map;
    for (uint32_t index = 0; !sl_map_is_blank(map) && index < tile_count(map_size(map)); index++) {
        uint32_t layers = fill_tile(&from_map, map, NULL, index);
        if (layers != 0) {
            write_tile(out, &from_map, index, layers);
        }
    }
    sl_put_number(out, 0);
}

/* Returns SIGHTLINE_ERROR_ARGUMENT unless the map equals the saved one. A tile that the save
 * does not list must be blank in the map. */
static sightline_status compare_map(sl_reader *in, const sightline_map *map)
{
    tile_cells saved;
    tile_cells from_map;
    uint32_t next = 0;
    uint32_t layers = 0;
    bool same = true;
    for (bool more = true; more && same;) {
        uint32_t unlisted = next;
        more = read_tile(in, map_size(map), &next, &saved, &layers);
        SL_TRY(sl_reader_status(in));
        uint32_t end = more ? next - 1 : tile_count(map_size(map));
        for (; same && !sl_map_is_blank(map) && unlisted < end; unlisted++) {
            same = fill_tile(&from_map, map, NULL, unlisted) == 0;
        }
        if (more && same) {
            fill_tile(&from_map, map, NULL, next - 1);
            same = memcmp(saved.cells, from_map.cells, sizeof from_map.cells) == 0;
        }
    }
    return sl_require(same);
}

/* Reads the saved map into one array for each layer. A layer that no tile has stays NULL. */
static sightline_status read_arrays(sl_reader *in, sightline_cell size, sl_memory *memory,
                                    void *arrays[LAYERS])
{
    tile_cells saved;
    uint32_t layers = 0;
    for (uint32_t next = 0; read_tile(in, size, &next, &saved, &layers);) {
        for (; layers != 0; layers &= layers - 1) {
            uint32_t layer = sl_lowest_bit(layers);
            SL_TRY(sl_grow_exact(memory, SL_MEMORY_TERRAIN, (size_t)size.x * (size_t)size.y,
                                 layer == WALL ? sizeof(uint8_t) : sizeof(uint16_t),
                                 &arrays[layer]));
            for (int32_t i = 0; i < saved.width * saved.height; i++) {
                uint16_t value = saved.cells[layer][i / saved.width][i % saved.width];
                int32_t at = (saved.y + i / saved.width) * size.x + saved.x + i % saved.width;
                if (layer == WALL) {
                    ((uint8_t *)arrays[layer])[at] = (uint8_t)value;
                } else {
                    ((uint16_t *)arrays[layer])[at] = value;
                }
            }
        }
    }
    return sl_reader_status(in);
}

sightline_status sl_load_map(sl_reader *in, const sightline_world_options *options,
                             sightline_map **created)
{
    sightline_cell size = {(int32_t)options->width, (int32_t)options->height};
    if (options->map) {
        SL_TRY(
            sl_require(map_size(options->map).x == size.x && map_size(options->map).y == size.y));
        return compare_map(in, options->map);
    }
    sl_memory memory;
    void *arrays[LAYERS] = {NULL};
    SL_TRY(sl_memory_init(&memory, options->allocator, options->memory_budget));
    sightline_status status = read_arrays(in, size, &memory, arrays);
    if (status == SIGHTLINE_OK) {
        sightline_map_options map = sightline_map_defaults(options->width, options->height);
        map.walls = arrays[WALL];
        map.wall_tops = arrays[WALL_TOP];
        map.heights = arrays[HEIGHT];
        map.brush = arrays[BRUSH];
        map.allocator = options->allocator;
        status = sightline_map_create(&map, created);
    }
    for (size_t layer = 0; layer < LAYERS; layer++) {
        sl_release(&memory, arrays[layer]);
    }
    return status;
}

void sl_save_edits(sl_writer *out, const sightline_world *world)
{
    const sightline_map *map = world->options.map;
    tile_cells edited;
    tile_cells base;
    for (uint32_t index = 0; index < tile_count(map_size(map)); index++) {
        sightline_cell corner = tile_origin(map_size(map), index);
        if (sl_terrain_tile_is_edited(world->terrain, corner.x, corner.y)) {
            uint32_t layers = fill_tile(&edited, map, world->terrain, index);
            fill_tile(&base, map, NULL, index);
            if (memcmp(edited.cells, base.cells, sizeof base.cells) != 0) {
                write_tile(out, &edited, index, layers);
            }
        }
    }
    sl_put_number(out, 0);
}

/* Returns the edit that gives one cell its value in a layer. WALL stands for both the wall and
 * its top. */
static sl_edit edit_for(const tile_cells *tile, uint32_t layer, int32_t x, int32_t y)
{
    SL_ASSERT(layer != WALL_TOP && x < tile->width && y < tile->height);
    sightline_rect cell = {tile->x + x, tile->y + y, tile->x + x, tile->y + y};
    if (layer == WALL) {
        return tile->cells[WALL][y][x] ? (sl_edit){cell, SL_EDIT_WALL, tile->cells[WALL_TOP][y][x]}
                                       : (sl_edit){cell, SL_EDIT_CLEAR, 0};
    }
    return (sl_edit){cell, layer == HEIGHT ? SL_EDIT_HEIGHT : SL_EDIT_BRUSH,
                     tile->cells[layer][y][x]};
}

static bool same_effect(sl_edit a, sl_edit b)
{
    return a.kind == b.kind && a.value == b.value;
}

/* Edits the cells in which `saved` differs from `base`, with one edit for each run of equal
 * cells in a row. */
static sightline_status edit_layer(sl_terrain *terrain, const tile_cells *saved,
                                   const tile_cells *base, uint32_t layer)
{
    for (int32_t y = 0; y < saved->height; y++) {
        for (int32_t x = 0; x < saved->width; x++) {
            sl_edit edit = edit_for(saved, layer, x, y);
            if (same_effect(edit, edit_for(base, layer, x, y))) {
                continue;
            }
            for (; x + 1 < saved->width && same_effect(edit, edit_for(saved, layer, x + 1, y));
                 x++) {
                edit.rect.x1++;
            }
            bool changed = false;
            SL_TRY(sl_terrain_edit(terrain, &edit, &changed));
            sl_terrain_commit(terrain);
        }
    }
    return SIGHTLINE_OK;
}

sightline_status sl_load_edits(sl_reader *in, sightline_world *world)
{
    const sightline_map *map = world->options.map;
    tile_cells saved;
    tile_cells base;
    uint32_t layers = 0;
    for (uint32_t next = 0; read_tile(in, map_size(map), &next, &saved, &layers);) {
        /* A listed tile must differ from the map. This also limits the work that a short damaged
         * save can cause. */
        fill_tile(&base, map, NULL, next - 1);
        sl_reader_require(in, memcmp(saved.cells, base.cells, sizeof base.cells) != 0);
        SL_TRY(edit_layer(world->terrain, &saved, &base, WALL));
        SL_TRY(edit_layer(world->terrain, &saved, &base, HEIGHT));
        SL_TRY(edit_layer(world->terrain, &saved, &base, BRUSH));
    }
    return sl_reader_status(in);
}
