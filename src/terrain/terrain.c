/* Applies edits to a world's terrain, keeps its coarse grids in step, and rolls edits back. */
#include "terrain/terrain.h"

#include "base/bitset.h"
#include "terrain/coarse.h"

/* A transaction's end frees a journal that one large edit has grown past this size. */
enum { MAX_RETAINED_BYTES = 4 << 20 };

sightline_status sl_terrain_create(sightline_map *map, sl_memory *memory, sl_terrain **terrain)
{
    sl_terrain *created = NULL;
    SL_TRY(sl_allocate(memory, SL_MEMORY_TERRAIN, 1, sizeof *created, &created));
    sl_map_retain(map);
    created->layers = map->layers;
    created->coarse[0] = &created->layers;
    created->map = map;
    created->memory = memory;
    created->journal =
        (sl_journal){.layers = &created->layers, .base = &map->layers, .memory = memory};
    *terrain = created;
    return SIGHTLINE_OK;
}

static void release_coarse(sl_layers *coarse, sl_memory *memory)
{
    if (coarse) {
        sl_layers_release(coarse, NULL, memory);
        sl_release(memory, coarse);
    }
}

void sl_terrain_destroy(sl_terrain *terrain)
{
    if (terrain == NULL) {
        return;
    }
    sl_memory *memory = terrain->memory;
    for (uint32_t coarseness = 1; coarseness <= SIGHTLINE_MAX_COARSENESS; coarseness++) {
        release_coarse(terrain->coarse[coarseness], memory);
    }
    sl_layers_release(&terrain->layers, &terrain->map->layers, memory);
    sl_blockers_destroy(&terrain->blockers, memory);
    sl_release(memory, terrain->edited_tiles);
    sl_release(memory, terrain->journal.runs);
    sl_release(memory, terrain->edits);
    sightline_map_release(terrain->map);
    sl_release(memory, terrain);
}

static size_t tile_index(const sl_terrain *terrain, int32_t x, int32_t y)
{
    SL_ASSERT(sl_grid_has_cell(&terrain->layers, x, y));
    size_t tiles_per_row = (size_t)(terrain->layers.width - 1) / SL_TERRAIN_TILE + 1;
    return (size_t)y / SL_TERRAIN_TILE * tiles_per_row + (size_t)x / SL_TERRAIN_TILE;
}

bool sl_terrain_tile_is_edited(const sl_terrain *terrain, int32_t x, int32_t y)
{
    return terrain->edited_tiles && terrain->edited_tiles[tile_index(terrain, x, y)];
}

static sightline_status mark_edited_tiles(sl_terrain *terrain, sightline_rect rect)
{
    size_t last = tile_index(terrain, terrain->layers.width - 1, terrain->layers.height - 1);
    SL_TRY(sl_grow_exact(terrain->memory, SL_MEMORY_TERRAIN, last + 1, 1, &terrain->edited_tiles));
    for (int32_t y = rect.y0 - rect.y0 % SL_TERRAIN_TILE; y <= rect.y1; y += SL_TERRAIN_TILE) {
        for (size_t at = tile_index(terrain, rect.x0, y); at <= tile_index(terrain, rect.x1, y);
             at++) {
            terrain->edited_tiles[at] = 1;
        }
    }
    return SIGHTLINE_OK;
}

sightline_status sl_terrain_build_coarse(sl_terrain *terrain, uint32_t coarseness)
{
    SL_ASSERT(coarseness <= SIGHTLINE_MAX_COARSENESS);
    if (terrain->coarse[coarseness]) {
        return SIGHTLINE_OK;
    }
    const sl_layers *fine = &terrain->layers;
    sl_layers *coarse = NULL;
    SL_TRY(sl_allocate(terrain->memory, SL_MEMORY_TERRAIN, 1, sizeof *coarse, &coarse));
    sightline_status status = sl_coarse_reserve(coarse, fine, coarseness, terrain->memory);
    if (status != SIGHTLINE_OK) {
        release_coarse(coarse, terrain->memory);
        return status;
    }
    /* On a blank map, only an edited tile can have a cell that is not zero. */
    bool blank = sl_map_is_blank(terrain->map);
    for (int32_t y = 0; y < fine->height; y += SL_TERRAIN_TILE) {
        for (int32_t x = 0; x < fine->width; x += SL_TERRAIN_TILE) {
            sightline_rect tile = {x, y, sl_min_i32(x + SL_TERRAIN_TILE, fine->width) - 1,
                                   sl_min_i32(y + SL_TERRAIN_TILE, fine->height) - 1};
            if (!blank || sl_terrain_tile_is_edited(terrain, x, y)) {
                sl_coarse_update(coarse, fine, coarseness, tile);
            }
        }
    }
    terrain->coarse[coarseness] = coarse;
    return SIGHTLINE_OK;
}

static sightline_status reserve_coarse_grids(sl_terrain *terrain)
{
    for (uint32_t coarseness = 1; coarseness <= SIGHTLINE_MAX_COARSENESS; coarseness++) {
        if (terrain->coarse[coarseness]) {
            SL_TRY(sl_coarse_reserve(terrain->coarse[coarseness], &terrain->layers, coarseness,
                                     terrain->memory));
        }
    }
    return SIGHTLINE_OK;
}

static void update_coarse_grids(sl_terrain *terrain, sightline_rect rect)
{
    for (uint32_t coarseness = 1; coarseness <= SIGHTLINE_MAX_COARSENESS; coarseness++) {
        if (terrain->coarse[coarseness]) {
            sl_coarse_update(terrain->coarse[coarseness], &terrain->layers, coarseness, rect);
        }
    }
}

static sightline_status write_cells(sl_journal *journal, const sl_edit *edit)
{
    if (edit->kind == SL_EDIT_HEIGHT) {
        return sl_journal_fill_values(journal, SL_VALUES_HEIGHT, edit->rect, edit->value);
    }
    if (edit->kind == SL_EDIT_BRUSH) {
        SL_TRY(sl_journal_fill_values(journal, SL_VALUES_BRUSH, edit->rect, edit->value));
        return sl_journal_fill_bits(journal, SL_BITS_BRUSH, edit->rect, edit->value != 0);
    }
    bool wall = edit->kind == SL_EDIT_WALL;
    uint16_t top = wall ? edit->value : 0;
    SL_TRY(sl_journal_fill_values(journal, SL_VALUES_WALL_TOP, edit->rect, top));
    SL_TRY(sl_journal_fill_bits(journal, SL_BITS_LOW_WALL, edit->rect, top != 0));
    return sl_journal_fill_bits(journal, SL_BITS_WALL, edit->rect, wall);
}

/* Applies an edit of walls, heights or brush. The edit is listed before any cell is written, so
 * that a roll back after a failure also repairs the coarse grids. */
static sightline_status edit_ground(sl_terrain *terrain, const sl_edit *edit, bool *changed)
{
    size_t runs_before = terrain->journal.count;
    terrain->edits[terrain->edit_count++] = *edit;
    SL_TRY(write_cells(&terrain->journal, edit));
    if (terrain->journal.count == runs_before) {
        terrain->edit_count--;
        return SIGHTLINE_OK;
    }
    *changed = true;
    SL_TRY(mark_edited_tiles(terrain, edit->rect));
    SL_TRY(reserve_coarse_grids(terrain));
    update_coarse_grids(terrain, edit->rect);
    return SIGHTLINE_OK;
}

sightline_status sl_terrain_edit(sl_terrain *terrain, const sl_edit *edit, bool *changed)
{
    SL_ASSERT(sl_grid_has_rect(&terrain->layers, edit->rect));
    *changed = false;
    SL_TRY(sl_grow(terrain->memory, SL_MEMORY_TERRAIN, terrain->edit_count + 1, sizeof *edit,
                   &terrain->edits));
    if (edit->kind == SL_EDIT_BLOCK) {
        SL_TRY(sl_blockers_reserve(&terrain->blockers, &terrain->layers, edit->rect, edit->value,
                                   terrain->memory));
        *changed = sl_blockers_add(&terrain->blockers, &terrain->layers, edit->rect, edit->value);
    } else if (edit->kind == SL_EDIT_UNBLOCK) {
        *changed =
            sl_blockers_remove(&terrain->blockers, &terrain->layers, edit->rect, edit->value);
    } else {
        return edit_ground(terrain, edit, changed);
    }
    terrain->edits[terrain->edit_count++] = *edit;
    return SIGHTLINE_OK;
}

sl_layer_set sl_terrain_own_layers(const sl_terrain *terrain)
{
    const sl_layers *base = &terrain->map->layers;
    sl_layer_set own = 0;
    for (uint32_t i = 0; i < SL_BITS_COUNT; i++) {
        own |= (uint32_t)(terrain->layers.bits[i] != base->bits[i]) << i;
    }
    for (uint32_t i = 0; i < SL_VALUES_COUNT; i++) {
        own |= (uint32_t)(terrain->layers.values[i] != base->values[i]) << (SL_BITS_COUNT + i);
    }
    return own;
}

uint64_t sl_terrain_edit_bytes(sl_layers layers, const sl_edit *edit, bool has_coarse_grids,
                               sl_layer_set *own)
{
    sl_journal journal = {.layers = &layers, .dry_run = true};
    (void)write_cells(&journal, edit);
    sl_layer_set copied = journal.changed_layers & ~*own;
    *own |= copied;
    uint64_t copies = sl_count_bits(copied % (1U << SL_BITS_COUNT)) * sl_bit_layer_bytes(&layers) +
                      sl_count_bits(copied >> SL_BITS_COUNT) * sl_value_layer_bytes(&layers);
    /* The edit can add two runs to each row, which a later edit of the same step must record. */
    uint64_t rows = (uint64_t)(edit->rect.y1 - edit->rect.y0) + 1;
    /* Each coarse grid has at most a quarter of the cells of the one before. */
    return copies + (has_coarse_grids ? copies / 3 : 0) +
           sl_journal_bytes_for(journal.count + 2 * rows);
}

void sl_terrain_trim(sl_terrain *terrain)
{
    SL_ASSERT(terrain->edit_count == 0);
    sl_journal_clear(&terrain->journal, 0);
    sl_release(terrain->memory, terrain->edits);
    terrain->edits = NULL;
    sl_blockers_trim(&terrain->blockers, &terrain->layers, terrain->memory);
}

void sl_terrain_commit(sl_terrain *terrain)
{
    sl_journal_clear(&terrain->journal, MAX_RETAINED_BYTES);
    terrain->edit_count = 0;
}

/* The journal restores walls, heights and brush. Blockers are restored by the opposite edits, in
 * reverse order, and the coarse grids are computed again from the restored cells. */
void sl_terrain_roll_back(sl_terrain *terrain)
{
    sl_journal_roll_back(&terrain->journal);
    while (terrain->edit_count > 0) {
        const sl_edit *edit = &terrain->edits[--terrain->edit_count];
        if (edit->kind == SL_EDIT_BLOCK) {
            sl_blockers_remove(&terrain->blockers, &terrain->layers, edit->rect, edit->value);
        } else if (edit->kind == SL_EDIT_UNBLOCK) {
            sl_blockers_add(&terrain->blockers, &terrain->layers, edit->rect, edit->value);
        } else {
            update_coarse_grids(terrain, edit->rect);
        }
    }
    sl_journal_clear(&terrain->journal, MAX_RETAINED_BYTES);
}

static sightline_ground ground_at(const sl_layers *layers, int32_t x, int32_t y)
{
    SL_ASSERT(sl_grid_has_cell(layers, x, y));
    return (sightline_ground){
        .height = sl_value_at(layers, SL_VALUES_HEIGHT, x, y),
        .wall_top = sl_value_at(layers, SL_VALUES_WALL_TOP, x, y),
        .brush = sl_value_at(layers, SL_VALUES_BRUSH, x, y),
        .wall = sl_bit_at(layers, SL_BITS_WALL, x, y),
        .blocked = sl_bit_at(layers, SL_BITS_BLOCKED, x, y),
    };
}

sightline_ground sl_terrain_ground(const sl_terrain *terrain, int32_t x, int32_t y)
{
    return ground_at(&terrain->layers, x, y);
}

sightline_ground sl_map_ground(const sightline_map *map, int32_t x, int32_t y)
{
    return ground_at(&map->layers, x, y);
}
