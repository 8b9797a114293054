#include "cli/show/record_map.h"

#include "cli/common/rect.h"
#include "cli/playback/team_counts.h"
#include "cli/show/game_queries.h"
#include "platform/assert.h"

#include <stdlib.h>

/* A cell is encoded as its red, green and blue, a byte of these flags, and its height as two
 * little-endian bytes. */
enum { CELL_BYTES = 6, CELL_WALL = 1, CELL_LOW_WALL = 2, CELL_BRUSH = 4 };

void map_recorder_note_changes(map_recorder *recorder, const game_state *game)
{
    if (game->frame_edited) {
        recorder->edited_area = recorder->edited
                                    ? rect_union(recorder->edited_area, game->edited_area)
                                    : game->edited_area;
        recorder->edited = true;
    }
    for (uint32_t team = 0; team < game->teams; team++) {
        sightline_deltas deltas = {0};
        (void)sightline_team_deltas(game->world, team, &deltas);
        recorder->teams[team].changed |= deltas.cell_count > 0 || deltas.explored_count > 0 ||
                                         deltas.explored_all || deltas.explored_forgotten ||
                                         deltas.ghosts_added_count > 0 ||
                                         deltas.ghosts_dropped_count > 0;
    }
}

/* Encodes a rectangle into `current_cells`. Returns whether all its heights are within the range
 * that the shading was measured for. */
static bool encode_cells(map_recorder *recorder, sightline_rect rect)
{
    SL_ASSERT(rect.x0 >= 0 && rect.x1 <= recorder->shading.grid.x1);
    SL_ASSERT(rect.y0 >= 0 && rect.y1 <= recorder->shading.grid.y1);
    const hillshade *shading = &recorder->shading;
    bool in_range = true;
    for (int32_t y = rect.y0; y <= rect.y1; y++) {
        size_t first = (size_t)y * (size_t)(shading->grid.x1 + 1) + (size_t)rect.x0;
        uint8_t *cell = recorder->current_cells + first * CELL_BYTES;
        for (int32_t x = rect.x0; x <= rect.x1; x++) {
            sightline_ground ground = hillshade_ground(shading, x, y);
            colour shade = hillshade_colour(shading, x, y);
            uint8_t wall = ground.wall_top > 0 ? CELL_LOW_WALL : CELL_WALL;
            *cell++ = shade.red;
            *cell++ = shade.green;
            *cell++ = shade.blue;
            *cell++ = (uint8_t)((ground.wall ? wall : 0) | (ground.brush != 0 ? CELL_BRUSH : 0));
            *cell++ = (uint8_t)ground.height;
            *cell++ = (uint8_t)(ground.height >> 8);
            in_range &= ground.height >= shading->low && ground.height <= shading->high;
        }
    }
    return in_range;
}

static void encode_whole_map(map_recorder *recorder, const game_state *game)
{
    recorder->shading = hillshade_measure(game);
    encode_cells(recorder, recorder->shading.grid);
}

/* Encodes the edited area with a margin of one cell, whose shading also changes. If an edit gives a
 * flat map its first slope, the range of heights is measured again and the whole map is encoded.
 * Later heights outside the measured range take the nearest colour, because measuring again would
 * record the whole map for each such edit. */
static void encode_edited_area(map_recorder *recorder, const game_state *game)
{
    const sightline_rect *edited_area = &recorder->edited_area;
    sightline_cell first = nearest_cell(recorder->shading.grid,
                                        (sightline_cell){edited_area->x0 - 1, edited_area->y0 - 1});
    sightline_cell last = nearest_cell(recorder->shading.grid,
                                       (sightline_cell){edited_area->x1 + 1, edited_area->y1 + 1});
    if (!encode_cells(recorder, (sightline_rect){first.x, first.y, last.x, last.y}) &&
        recorder->shading.low == recorder->shading.high) {
        encode_whole_map(recorder, game);
    }
}

void record_terrain(map_recorder *recorder, const game_state *game, byte_buffer *entry)
{
    size_t size = (size_t)game->terrain.width * game->terrain.height * CELL_BYTES;
    if (recorder->recorded_cells == NULL) {
        recorder->recorded_cells = calloc(2, size);
        if (recorder->recorded_cells == NULL) {
            entry->error = BUFFER_NO_MEMORY;
            return;
        }
        recorder->current_cells = recorder->recorded_cells + size;
        encode_whole_map(recorder, game);
        for (uint32_t team = 0; team < game->teams; team++) {
            recorder->teams[team].changed = true;
        }
    } else if (recorder->edited) {
        encode_edited_area(recorder, game);
    } else {
        /* Nothing changed, so the diff below compares no bytes and writes an empty list. */
        size = 0;
    }
    buffer_put_diff(entry, recorder->recorded_cells, recorder->current_cells, size);
    recorder->edited = false;
}

static void encode_ghosts(const game_state *game, uint32_t team, byte_buffer *out)
{
    const sightline_ghost *ghosts = NULL;
    size_t count = 0;
    (void)sightline_team_ghosts(game->world, team, &ghosts, &count);
    buffer_put_number(out, count);
    for (const sightline_ghost *ghost = ghosts; count-- > 0; ghost++) {
        buffer_put_text(out, label_format(id_map_label(&game->actors, ghost->id)).text);
        buffer_put_number(out, ghost->team);
        buffer_put_position(out, game, ghost->position, ghost->cell,
                            (extent){ghost->width, ghost->height});
    }
}

static void record_team(map_recorder *recorder, const game_state *game, uint32_t team,
                        byte_buffer *entry)
{
    recorded_team *recorded = &recorder->teams[team];
    size_t size = bitmap_bytes(game);
    if (recorded->bitmaps == NULL) {
        recorded->bitmaps = calloc(2, size);
    }
    if (recorder->current_bits == NULL) {
        recorder->current_bits = malloc(size);
    }
    if (recorded->bitmaps == NULL || recorder->current_bits == NULL) {
        entry->error = BUFFER_NO_MEMORY;
        return;
    }
    buffer_put_number(entry, team + 1);
    (void)sightline_team_visible_cells(game->world, team, recorder->current_bits, size);
    buffer_put_diff(entry, recorded->bitmaps, recorder->current_bits, size);
    (void)sightline_team_explored_cells(game->world, team, recorder->current_bits, size);
    buffer_put_diff(entry, recorded->bitmaps + size, recorder->current_bits, size);

    encode_ghosts(game, team, &recorder->scratch);
    bool ghosts_changed = buffer_update(&recorded->ghosts, &recorder->scratch);
    buffer_put_number(entry, ghosts_changed);
    if (ghosts_changed) {
        buffer_append(entry, &recorded->ghosts);
    }
}

/* Each changed team's record starts with its number plus one, and a zero ends the list. */
void record_teams(map_recorder *recorder, const game_state *game, byte_buffer *entry)
{
    for (uint32_t team = 0; team < game->teams; team++) {
        if (recorder->teams[team].changed) {
            record_team(recorder, game, team, entry);
        }
        recorder->teams[team].changed = false;
    }
    buffer_put_number(entry, 0);
}

void map_recorder_free(map_recorder *recorder)
{
    for (size_t team = 0; team < SIGHTLINE_MAX_TEAMS; team++) {
        free(recorder->teams[team].bitmaps);
        free(recorder->teams[team].ghosts.bytes);
    }
    free(recorder->recorded_cells);
    free(recorder->current_bits);
    free(recorder->scratch.bytes);
}
