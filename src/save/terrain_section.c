/* These sections of a save hold the map, and the tiles in which the world's edited terrain
 * differs from it. Both are lists of whole tiles, and a tile stores only its layers that are not
 * all zero. */
#include "base/little_endian.h"
#include "save/sections.h"

#include <string.h>

enum { SIDE = SL_TERRAIN_TILE, WALL = 0, WALL_TOP, HEIGHT, BRUSH, LAYERS };

/* A tile refers to its cells, which lie in a grid or in the bytes of a save. They are unpacked one
 * row at a time, because a whole tile would take 32 KiB of stack. */
typedef struct tile {
    int32_t x, y, width, height;  /* The size is clipped to the map. */
    const sl_layers *grid;        /* The grid is NULL for a tile of a save. */
    const uint8_t *bytes[LAYERS]; /* A layer that the save does not list is NULL. */
} tile;

/* A row has the bytes that a save has for it, and is zero beyond those. */
typedef struct tile_row {
    uint8_t bytes[2 * SIDE];
} tile_row;

/* A tile has its number and the bits of its layers before its rows. */
enum { TILE_HEAD_BYTES = 4 };

static const sl_value_layer VALUE_LAYERS[LAYERS] = {
    [WALL_TOP] = SL_VALUES_WALL_TOP, [HEIGHT] = SL_VALUES_HEIGHT, [BRUSH] = SL_VALUES_BRUSH};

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

static tile tile_at(sightline_cell size, uint32_t index)
{
    sightline_cell origin = tile_origin(size, index);
    return (tile){.x = origin.x,
                  .y = origin.y,
                  .width = sl_min_i32(SIDE, size.x - origin.x),
                  .height = sl_min_i32(SIDE, size.y - origin.y)};
}

static tile tile_of_grid(const sl_layers *grid, uint32_t index)
{
    tile found = tile_at((sightline_cell){grid->width, grid->height}, index);
    found.grid = grid;
    return found;
}

/* A save has one bit for each cell of the walls, and two bytes for each cell of other layers. */
static size_t saved_row_size(const tile *source, uint32_t layer)
{
    return layer == WALL ? ((size_t)source->width + 7) / 8 : (size_t)source->width * 2;
}

/* Returns whether a layer of the grid is allocated. One that is not is zero. */
static bool grid_has_layer(const sl_layers *grid, uint32_t layer)
{
    return layer == WALL ? grid->bits[SL_BITS_WALL] != NULL
                         : grid->values[VALUE_LAYERS[layer]] != NULL;
}

static bool has_layer(const tile *source, uint32_t layer)
{
    return source->grid ? grid_has_layer(source->grid, layer) : source->bytes[layer] != NULL;
}

static tile_row row_of(const tile *source, uint32_t layer, int32_t y)
{
    const sl_layers *grid = source->grid;
    size_t size = saved_row_size(source, layer);
    tile_row row = {{0}};
    if (!has_layer(source, layer)) {
        return row;
    }
    if (layer == WALL) {
        uint64_t walls = 0;
        for (size_t i = 0; grid == NULL && i < size; i++) {
            walls |= (uint64_t)source->bytes[WALL][(size_t)y * size + i] << 8 * i;
        }
        for (int32_t x = 0; grid && x < source->width; x += 32) {
            size_t word = sl_bit_word_index(grid, source->x + x, source->y + y);
            walls |= (uint64_t)grid->bits[SL_BITS_WALL][word] << x;
        }
        sl_write_little_endian(row.bytes, walls & sl_low_bits((uint32_t)source->width),
                               sizeof walls);
    } else if (grid) {
        const uint16_t *values =
            grid->values[VALUE_LAYERS[layer]] + sl_value_index(grid, source->x, source->y + y);
        for (size_t x = 0; x < (size_t)source->width; x++) {
            sl_write_little_endian(&row.bytes[2 * x], values[x], 2);
        }
    } else {
        memcpy(row.bytes, source->bytes[layer] + (size_t)y * size, size);
    }
    return row;
}

static uint16_t cell_of(const tile_row *row, uint32_t layer, size_t x)
{
    return (uint16_t)(layer == WALL ? row->bytes[x / 8] >> x % 8 & 1
                                    : row->bytes[2 * x] | row->bytes[2 * x + 1] << 8);
}

/* Returns whether two grids share a layer, as a world does with its map until it edits it. */
static bool share_layer(const sl_layers *a, const sl_layers *b, uint32_t layer)
{
    return a && b &&
           (layer == WALL ? a->bits[SL_BITS_WALL] == b->bits[SL_BITS_WALL]
                          : a->values[VALUE_LAYERS[layer]] == b->values[VALUE_LAYERS[layer]]);
}

/* Returns a bit for each layer in which two tiles at the same place differ. */
static uint32_t differing_layers(const tile *a, const tile *b)
{
    uint32_t layers = 0;
    for (uint32_t layer = 0; layer < LAYERS; layer++) {
        bool may_differ =
            (has_layer(a, layer) || has_layer(b, layer)) && !share_layer(a->grid, b->grid, layer);
        for (int32_t y = 0; may_differ && y < a->height && (layers >> layer & 1) == 0; y++) {
            tile_row first = row_of(a, layer, y);
            tile_row second = row_of(b, layer, y);
            layers |= (uint32_t)(memcmp(&first, &second, sizeof first) != 0) << layer;
        }
    }
    return layers;
}

/* Returns a bit for each layer that is not all zero. */
static uint32_t layers_in_use(const tile *source)
{
    static const tile blank;
    return differing_layers(source, &blank);
}

static void write_tile(sl_writer *out, const tile *source, uint32_t index, uint32_t layers)
{
    sl_put_number(out, index + 1);
    sl_put_number(out, layers);
    for (; layers != 0; layers &= layers - 1) {
        uint32_t layer = sl_lowest_bit(layers);
        for (int32_t y = 0; y < source->height; y++) {
            tile_row row = row_of(source, layer, y);
            sl_put_bytes(out, row.bytes, saved_row_size(source, layer));
        }
    }
}

/* Returns the most bytes that a list of `count` tiles of the grid can take. */
static uint64_t tiles_bound(const sl_layers *grid, uint64_t count)
{
    tile largest = tile_of_grid(grid, 0);
    uint64_t bytes = TILE_HEAD_BYTES;
    for (uint32_t layer = 0; layer < LAYERS; layer++) {
        bytes += has_layer(&largest, layer)
                     ? (size_t)largest.height * saved_row_size(&largest, layer)
                     : 0;
    }
    return count * bytes + 1;
}

/* Reads the next tile of a list. Its index must be at least `*next`, which then advances past
 * it. Returns false at the end of the list, or if the reader has failed. */
static bool read_tile(sl_reader *in, sightline_cell size, uint32_t *next, tile *found)
{
    uint32_t number = sl_read_u32(in, tile_count(size));
    if (number == 0 || !sl_reader_require(in, number > *next)) {
        return false;
    }
    *next = number;
    *found = tile_at(size, number - 1);
    for (uint32_t rest = sl_read_u32(in, (1U << LAYERS) - 1); rest != 0; rest &= rest - 1) {
        uint32_t layer = sl_lowest_bit(rest);
        found->bytes[layer] =
            sl_read_bytes(in, (size_t)found->height * saved_row_size(found, layer));
    }
    return !in->failed;
}

uint64_t sl_map_bound(const sightline_map *map, bool omitted)
{
    return 1 +
           (omitted ? sizeof map->checksum : tiles_bound(&map->layers, tile_count(map_size(map))));
}

void sl_save_map(sl_writer *out, const sightline_map *map, bool omitted)
{
    omitted &= !sl_map_is_blank(map);
    sl_put_number(out, omitted);
    if (omitted) {
        sl_put_word(out, map->checksum, sizeof map->checksum);
        return;
    }
    for (uint32_t index = 0; !sl_map_is_blank(map) && index < tile_count(map_size(map)); index++) {
        tile from_map = tile_of_grid(&map->layers, index);
        uint32_t layers = layers_in_use(&from_map);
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
    tile saved;
    uint32_t next = 0;
    bool same = true;
    for (bool more = true; more && same;) {
        uint32_t unlisted = next;
        more = read_tile(in, map_size(map), &next, &saved);
        SL_TRY(sl_reader_status(in));
        uint32_t end = more ? next - 1 : tile_count(map_size(map));
        for (; same && !sl_map_is_blank(map) && unlisted < end; unlisted++) {
            tile from_map = tile_of_grid(&map->layers, unlisted);
            same = layers_in_use(&from_map) == 0;
        }
        if (more && same) {
            tile from_map = tile_of_grid(&map->layers, next - 1);
            same = differing_layers(&saved, &from_map) == 0;
        }
    }
    SL_REQUIRE(same, "options->map has other terrain than the saved map");
    return SIGHTLINE_OK;
}

/* Copies one layer of a tile into an array of the whole map, which has `width` cells in a row. */
static void copy_to_array(const tile *source, uint32_t layer, size_t width, void *array)
{
    for (int32_t y = 0; y < source->height; y++) {
        tile_row row = row_of(source, layer, y);
        size_t start = (size_t)(source->y + y) * width + (size_t)source->x;
        for (size_t x = 0; x < (size_t)source->width; x++) {
            if (layer == WALL) {
                ((uint8_t *)array)[start + x] = (uint8_t)cell_of(&row, layer, x);
            } else {
                ((uint16_t *)array)[start + x] = cell_of(&row, layer, x);
            }
        }
    }
}

/* Reads the saved map into one array for each layer. A layer that no tile has stays NULL. */
static sightline_status read_arrays(sl_reader *in, sightline_cell size, sl_memory *memory,
                                    void *arrays[LAYERS])
{
    tile saved;
    for (uint32_t next = 0; read_tile(in, size, &next, &saved);) {
        for (uint32_t layer = 0; layer < LAYERS; layer++) {
            if (saved.bytes[layer]) {
                SL_TRY(sl_grow_exact(memory, SL_MEMORY_TERRAIN, (size_t)size.x * (size_t)size.y,
                                     layer == WALL ? sizeof(uint8_t) : sizeof(uint16_t),
                                     &arrays[layer]));
                copy_to_array(&saved, layer, (size_t)size.x, arrays[layer]);
            }
        }
    }
    return sl_reader_status(in);
}

sightline_status sl_load_map(sl_reader *in, uint32_t format, const sightline_world_options *options,
                             sightline_map **created)
{
    sightline_cell size = {(int32_t)options->width, (int32_t)options->height};
    bool omitted = format > 1 && sl_read_u32(in, 1) != 0;
    uint64_t checksum = sl_read_word(in, omitted ? sizeof checksum : 0);
    SL_TRY(sl_reader_status(in));
    if (options->map) {
        SL_REQUIRE(map_size(options->map).x == size.x && map_size(options->map).y == size.y,
                   "options->map is not %d x %d, as the saved map is", size.x, size.y);
        SL_REQUIRE(!omitted || options->map->checksum == checksum,
                   "options->map has other terrain than the map that the save names");
        return omitted ? SIGHTLINE_OK : compare_map(in, options->map);
    }
    SL_REQUIRE(!omitted, "the save omits its map of %d x %d, so options->map must be set", size.x,
               size.y);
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

uint64_t sl_edits_bound(const sightline_world *world)
{
    sightline_cell size = map_size(world->options.map);
    uint64_t count = 0;
    for (uint32_t index = 0; index < tile_count(size); index++) {
        sightline_cell corner = tile_origin(size, index);
        count += sl_terrain_tile_is_edited(world->terrain, corner.x, corner.y);
    }
    return tiles_bound(&world->terrain->layers, count);
}

void sl_save_edits(sl_writer *out, const sightline_world *world)
{
    const sightline_map *map = world->options.map;
    for (uint32_t index = 0; index < tile_count(map_size(map)); index++) {
        sightline_cell corner = tile_origin(map_size(map), index);
        if (sl_terrain_tile_is_edited(world->terrain, corner.x, corner.y)) {
            tile edited = tile_of_grid(&world->terrain->layers, index);
            tile base = tile_of_grid(&map->layers, index);
            if (differing_layers(&edited, &base) != 0) {
                write_tile(out, &edited, index, layers_in_use(&edited));
            }
        }
    }
    sl_put_number(out, 0);
}

/* Fills `edits` with those that give each cell of a row its value in a layer. WALL stands for both
 * the wall and its top. */
static void edits_for_row(const tile *source, uint32_t layer, int32_t y, sl_edit edits[SIDE])
{
    SL_ASSERT(layer != WALL_TOP && y < source->height);
    tile_row row = row_of(source, layer, y);
    uint32_t value_layer = layer == WALL ? WALL_TOP : layer;
    tile_row values = row_of(source, value_layer, y);
    sl_edit_kind kind = layer == WALL     ? SL_EDIT_WALL
                        : layer == HEIGHT ? SL_EDIT_HEIGHT
                                          : SL_EDIT_BRUSH;
    for (int32_t x = 0; x < source->width; x++) {
        sightline_rect cell = {source->x + x, source->y + y, source->x + x, source->y + y};
        edits[x] = layer == WALL && cell_of(&row, WALL, (size_t)x) == 0
                       ? (sl_edit){cell, SL_EDIT_CLEAR, 0}
                       : (sl_edit){cell, kind, cell_of(&values, value_layer, (size_t)x)};
    }
}

static bool same_effect(sl_edit a, sl_edit b)
{
    return a.kind == b.kind && a.value == b.value;
}

/* Edits the cells in which `saved` differs from `base`, with one edit for each run of equal
 * cells in a row. */
static sightline_status edit_layer(sl_terrain *terrain, const tile *saved, const tile *base,
                                   uint32_t layer)
{
    for (int32_t y = 0; y < saved->height; y++) {
        sl_edit wanted[SIDE];
        sl_edit present[SIDE];
        edits_for_row(saved, layer, y, wanted);
        edits_for_row(base, layer, y, present);
        for (int32_t x = 0; x < saved->width; x++) {
            sl_edit edit = wanted[x];
            if (same_effect(edit, present[x])) {
                continue;
            }
            for (; x + 1 < saved->width && same_effect(edit, wanted[x + 1]); x++) {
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
    tile saved;
    for (uint32_t next = 0; read_tile(in, map_size(map), &next, &saved);) {
        /* A listed tile must differ from the map. This also limits the work that a short damaged
         * save can cause. */
        tile base = tile_of_grid(&map->layers, next - 1);
        sl_reader_require(in, differing_layers(&saved, &base) != 0);
        SL_TRY(edit_layer(world->terrain, &saved, &base, WALL));
        SL_TRY(edit_layer(world->terrain, &saved, &base, HEIGHT));
        SL_TRY(edit_layer(world->terrain, &saved, &base, BRUSH));
    }
    return sl_reader_status(in);
}
