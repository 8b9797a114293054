/* The map, and the tiles in which a world's terrain differs from it. */
#include "save/sections.h"

#include <string.h>

enum { SIDE = SL_TERRAIN_TILE, WALL = 0, TOP, HEIGHT, BRUSH, LAYERS };

typedef struct tile {
    int32_t x, y, width, height;
    uint16_t cells[LAYERS][SIDE][SIDE];
} tile;

static uint32_t tiles_along(uint32_t cells)
{
    return (cells + SIDE - 1) / SIDE;
}

static uint32_t tile_count(sightline_cell size)
{
    return tiles_along((uint32_t)size.x) * tiles_along((uint32_t)size.y);
}

static sightline_cell size_of(const sightline_map *map)
{
    return (sightline_cell){(int32_t)sl_map_width(map), (int32_t)sl_map_height(map)};
}

static sightline_cell corner_of(sightline_cell size, uint32_t index)
{
    uint32_t columns = tiles_along((uint32_t)size.x);
    return (sightline_cell){(int32_t)(index % columns * SIDE), (int32_t)(index / columns * SIDE)};
}

static void start_tile(tile *self, sightline_cell size, uint32_t index)
{
    memset(self, 0, sizeof *self);
    self->x = corner_of(size, index).x;
    self->y = corner_of(size, index).y;
    self->width = sl_min_i32(SIDE, size.x - self->x);
    self->height = sl_min_i32(SIDE, size.y - self->y);
}

/* From the world's terrain or, if that is NULL, from the map. Returns the layers that hold any. */
static uint32_t fill_tile(tile *self, const sightline_map *map, const sl_terrain *terrain,
                          uint32_t index)
{
    start_tile(self, size_of(map), index);
    uint32_t layers = 0;
    for (int32_t y = 0; y < self->height; y++) {
        for (int32_t x = 0; x < self->width; x++) {
            sightline_ground ground = terrain ? sl_terrain_ground(terrain, self->x + x, self->y + y)
                                              : sl_map_ground(map, self->x + x, self->y + y);
            uint16_t values[LAYERS] = {ground.wall, ground.wall ? ground.wall_top : 0,
                                       ground.height, ground.brush};
            for (uint32_t layer = 0; layer < LAYERS; layer++) {
                self->cells[layer][y][x] = values[layer];
                layers |= (uint32_t)(values[layer] != 0) << layer;
            }
        }
    }
    return layers;
}

static void put_tile(sl_scribe *out, const tile *self, uint32_t index, uint32_t layers)
{
    sl_put_number(out, index + 1);
    sl_put_number(out, layers);
    for (; layers != 0; layers &= layers - 1) {
        uint32_t layer = sl_lowest_bit(layers);
        for (int32_t y = 0; y < self->height; y++) {
            uint64_t walls = 0;
            for (int32_t x = 0; x < self->width; x++) {
                if (layer == WALL) {
                    walls |= (uint64_t)self->cells[WALL][y][x] << x;
                } else {
                    sl_put_word(out, self->cells[layer][y][x], sizeof(uint16_t));
                }
            }
            sl_put_word(out, walls, layer == WALL ? ((size_t)self->width + 7) / 8 : 0);
        }
    }
}

/* Reads the next tile of a list, whose tiles ascend from `*next`, and moves that past it. Returns
 * false at the end of the list. */
static bool get_tile(sl_reading *in, sightline_cell size, uint32_t *next, tile *self,
                     uint32_t *layers)
{
    uint32_t number = sl_get_u32(in, tile_count(size));
    if (number == 0 || !sl_get_assured(in, number > *next)) {
        return false;
    }
    *next = number;
    start_tile(self, size, number - 1);
    *layers = sl_get_u32(in, (1U << LAYERS) - 1);
    for (uint32_t rest = *layers; rest != 0; rest &= rest - 1) {
        uint32_t layer = sl_lowest_bit(rest);
        for (int32_t y = 0; y < self->height; y++) {
            uint64_t walls = sl_get_word(in, layer == WALL ? ((size_t)self->width + 7) / 8 : 0);
            for (int32_t x = 0; x < self->width; x++) {
                self->cells[layer][y][x] =
                    (uint16_t)(layer == WALL ? walls >> x & 1 : sl_get_word(in, sizeof(uint16_t)));
            }
        }
    }
    return !in->damaged;
}

void sl_save_map(sl_scribe *out, const sightline_map *map)
{
    tile held;
    for (uint32_t index = 0; !sl_map_is_blank(map) && index < tile_count(size_of(map)); index++) {
        uint32_t layers = fill_tile(&held, map, NULL, index);
        if (layers != 0) {
            put_tile(out, &held, index, layers);
        }
    }
    sl_put_number(out, 0);
}

static sightline_status compare_map(sl_reading *in, const sightline_map *map)
{
    tile saved;
    tile held;
    uint32_t next = 0;
    uint32_t layers = 0;
    bool same = true;
    for (bool more = true; more && same;) {
        uint32_t unlisted = next;
        more = get_tile(in, size_of(map), &next, &saved, &layers);
        SL_TRY(sl_get_status(in));
        uint32_t end = more ? next - 1 : tile_count(size_of(map));
        for (; same && !sl_map_is_blank(map) && unlisted < end; unlisted++) {
            same = fill_tile(&held, map, NULL, unlisted) == 0;
        }
        if (more && same) {
            fill_tile(&held, map, NULL, next - 1);
            same = memcmp(saved.cells, held.cells, sizeof held.cells) == 0;
        }
    }
    return sl_require(same);
}

/* Each array is made when a tile first has something for it. */
static sightline_status read_arrays(sl_reading *in, sightline_cell size, sl_memory *memory,
                                    void *arrays[LAYERS])
{
    tile saved;
    uint32_t layers = 0;
    for (uint32_t next = 0; get_tile(in, size, &next, &saved, &layers);) {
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
    return sl_get_status(in);
}

sightline_status sl_load_map(sl_reading *in, const sightline_world_options *options,
                             sightline_map **made)
{
    sightline_cell size = {(int32_t)options->width, (int32_t)options->height};
    if (options->map) {
        SL_TRY(sl_require(size_of(options->map).x == size.x && size_of(options->map).y == size.y));
        return compare_map(in, options->map);
    }
    sl_memory memory;
    void *arrays[LAYERS] = {NULL};
    SL_TRY(sl_memory_init(&memory, options->allocator, options->memory_budget));
    sightline_status status = read_arrays(in, size, &memory, arrays);
    if (status == SIGHTLINE_OK) {
        sightline_map_options map = sightline_map_defaults(options->width, options->height);
        map.walls = arrays[WALL];
        map.wall_tops = arrays[TOP];
        map.heights = arrays[HEIGHT];
        map.brush = arrays[BRUSH];
        map.allocator = options->allocator;
        status = sightline_map_create(&map, made);
    }
    for (size_t layer = 0; layer < LAYERS; layer++) {
        sl_release(&memory, arrays[layer]);
    }
    return status;
}

void sl_save_edits(sl_scribe *out, const sightline_world *world)
{
    const sightline_map *map = world->options.map;
    tile edited;
    tile base;
    for (uint32_t index = 0; index < tile_count(size_of(map)); index++) {
        sightline_cell corner = corner_of(size_of(map), index);
        if (sl_terrain_tile_is_edited(world->terrain, corner.x, corner.y)) {
            uint32_t layers = fill_tile(&edited, map, world->terrain, index);
            fill_tile(&base, map, NULL, index);
            if (memcmp(edited.cells, base.cells, sizeof base.cells) != 0) {
                put_tile(out, &edited, index, layers);
            }
        }
    }
    sl_put_number(out, 0);
}

/* The edit that gives a cell its value in a layer; WALL stands for the wall and its top. */
static sl_edit edit_for(const tile *self, uint32_t layer, int32_t x, int32_t y)
{
    sightline_rect cell = {self->x + x, self->y + y, self->x + x, self->y + y};
    if (layer == WALL) {
        return self->cells[WALL][y][x] ? (sl_edit){cell, SL_EDIT_WALL, self->cells[TOP][y][x]}
                                       : (sl_edit){cell, SL_EDIT_CLEAR, 0};
    }
    return (sl_edit){cell, layer == HEIGHT ? SL_EDIT_HEIGHT : SL_EDIT_BRUSH,
                     self->cells[layer][y][x]};
}

static bool same_effect(sl_edit a, sl_edit b)
{
    return a.kind == b.kind && a.value == b.value;
}

static sightline_status edit_layer(sl_terrain *terrain, const tile *saved, const tile *base,
                                   uint32_t layer)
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

sightline_status sl_load_edits(sl_reading *in, sightline_world *world)
{
    const sightline_map *map = world->options.map;
    tile saved;
    tile base;
    uint32_t layers = 0;
    for (uint32_t next = 0; get_tile(in, size_of(map), &next, &saved, &layers);) {
        /* A tile is listed for differing, which also keeps the work in step with the bytes. */
        fill_tile(&base, map, NULL, next - 1);
        sl_get_assured(in, memcmp(saved.cells, base.cells, sizeof base.cells) != 0);
        SL_TRY(edit_layer(world->terrain, &saved, &base, WALL));
        SL_TRY(edit_layer(world->terrain, &saved, &base, HEIGHT));
        SL_TRY(edit_layer(world->terrain, &saved, &base, BRUSH));
    }
    return sl_get_status(in);
}
