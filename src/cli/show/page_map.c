#include "cli/show/page_map.h"

#include "cli/common/rect.h"
#include "cli/playback/team_counts.h"
#include "cli/show/game_queries.h"
#include "platform/assert.h"

#include <stdlib.h>

/* A cell is encoded as its red, green and blue, a byte of these flags, and then its height and its
 * wall's top, each as two little-endian bytes. */
enum { CELL_BYTES = 8, CELL_WALL = 1, CELL_BRUSH = 2 };

void map_encoder_note_changes(map_encoder *encoder, const game_state *game)
{
    if (game->frame_edited) {
        encoder->edited_area = encoder->edited ? rect_union(encoder->edited_area, game->edited_area)
                                               : game->edited_area;
        encoder->edited = true;
    }
    for (uint32_t team = 0; team < game->teams; team++) {
        sightline_deltas deltas = {0};
        (void)sightline_team_deltas(game->world, team, &deltas);
        encoder->teams[team].changed |= deltas.cell_count > 0 || deltas.explored_count > 0 ||
                                        deltas.explored_all || deltas.explored_forgotten ||
                                        deltas.ghosts_added_count > 0 ||
                                        deltas.ghosts_dropped_count > 0;
    }
}

/* Encodes a rectangle into `current_cells`. Returns whether all its heights are within the range
 * that the shading was measured for. */
static bool encode_cells(map_encoder *encoder, sightline_rect rect)
{
    SL_ASSERT(rect.x0 >= 0 && rect.x1 <= encoder->shading.grid.x1);
    SL_ASSERT(rect.y0 >= 0 && rect.y1 <= encoder->shading.grid.y1);
    const hillshade *shading = &encoder->shading;
    bool in_range = true;
    for (int32_t y = rect.y0; y <= rect.y1; y++) {
        size_t first = (size_t)y * (size_t)(shading->grid.x1 + 1) + (size_t)rect.x0;
        uint8_t *cell = encoder->current_cells + first * CELL_BYTES;
        for (int32_t x = rect.x0; x <= rect.x1; x++) {
            sightline_ground ground = hillshade_ground(shading, x, y);
            colour shade = hillshade_colour(shading, x, y);
            *cell++ = shade.red;
            *cell++ = shade.green;
            *cell++ = shade.blue;
            *cell++ =
                (uint8_t)((ground.wall ? CELL_WALL : 0) | (ground.brush != 0 ? CELL_BRUSH : 0));
            *cell++ = (uint8_t)ground.height;
            *cell++ = (uint8_t)(ground.height >> 8);
            *cell++ = (uint8_t)ground.wall_top;
            *cell++ = (uint8_t)(ground.wall_top >> 8);
            in_range &= ground.height >= shading->low && ground.height <= shading->high;
        }
    }
    return in_range;
}

static void encode_whole_map(map_encoder *encoder, const game_state *game)
{
    encoder->shading = hillshade_measure(game);
    encode_cells(encoder, encoder->shading.grid);
}

/* Encodes the edited area with a margin of one cell, whose shading also changes. If an edit gives a
 * flat map its first slope, the range of heights is measured again and the whole map is encoded.
 * Later heights outside the measured range take the nearest colour, because measuring again would
 * write the whole map for each such edit. */
static void encode_edited_area(map_encoder *encoder, const game_state *game)
{
    const sightline_rect *edited_area = &encoder->edited_area;
    sightline_cell first = nearest_cell(encoder->shading.grid,
                                        (sightline_cell){edited_area->x0 - 1, edited_area->y0 - 1});
    sightline_cell last = nearest_cell(encoder->shading.grid,
                                       (sightline_cell){edited_area->x1 + 1, edited_area->y1 + 1});
    if (!encode_cells(encoder, (sightline_rect){first.x, first.y, last.x, last.y}) &&
        encoder->shading.low == encoder->shading.high) {
        encode_whole_map(encoder, game);
    }
}

void encode_terrain(map_encoder *encoder, const game_state *game, byte_buffer *entry)
{
    size_t size = (size_t)game->terrain.width * game->terrain.height * CELL_BYTES;
    if (encoder->previous_cells == NULL) {
        encoder->previous_cells = calloc(2, size);
        if (encoder->previous_cells == NULL) {
            entry->error = BUFFER_NO_MEMORY;
            return;
        }
        encoder->current_cells = encoder->previous_cells + size;
        encode_whole_map(encoder, game);
        for (uint32_t team = 0; team < game->teams; team++) {
            encoder->teams[team].changed = true;
        }
    } else if (encoder->edited) {
        encode_edited_area(encoder, game);
    } else {
        /* Nothing changed, so the diff below compares no bytes and writes an empty list. */
        size = 0;
    }
    buffer_put_diff(entry, encoder->previous_cells, encoder->current_cells, size);
    encoder->edited = false;
}

/* A ghost's actor has no serial yet if it was removed before the page's first frame. */
static void encode_ghosts(const game_state *game, serial_table *serials, uint32_t team,
                          byte_buffer *out)
{
    const sightline_ghost *ghosts = NULL;
    size_t count = 0;
    (void)sightline_team_ghosts(game->world, team, &ghosts, &count);
    buffer_put_number(out, count);
    for (const sightline_ghost *ghost = ghosts; count-- > 0; ghost++) {
        label name = id_map_label(&game->actors, ghost->id);
        buffer_put_number(out, serial_add(serials, ghost->actor, name, ghost->team));
        buffer_put_number(out, ghost->frame);
        buffer_put_number(out, ghost->team);
        buffer_put_position(out, game, ghost->position, ghost->cell,
                            (extent){ghost->width, ghost->height});
    }
}

static void encode_team(map_encoder *encoder, const game_state *game, serial_table *serials,
                        uint32_t team, byte_buffer *entry)
{
    page_team *previous = &encoder->teams[team];
    size_t size = bitmap_bytes(game);
    if (previous->bitmaps == NULL) {
        previous->bitmaps = calloc(2, size);
    }
    if (encoder->current_bits == NULL) {
        encoder->current_bits = malloc(size);
    }
    if (previous->bitmaps == NULL || encoder->current_bits == NULL) {
        entry->error = BUFFER_NO_MEMORY;
        return;
    }
    buffer_put_number(entry, team + 1);
    (void)sightline_team_visible_cells(game->world, team, encoder->current_bits, size);
    buffer_put_diff(entry, previous->bitmaps, encoder->current_bits, size);
    (void)sightline_team_explored_cells(game->world, team, encoder->current_bits, size);
    buffer_put_diff(entry, previous->bitmaps + size, encoder->current_bits, size);

    encode_ghosts(game, serials, team, &encoder->scratch);
    buffer_put_if_changed(entry, &previous->ghosts, &encoder->scratch);
}

/* Each changed team's record starts with its number plus one, and a zero ends the list. */
void encode_teams(map_encoder *encoder, const game_state *game, serial_table *serials,
                  byte_buffer *entry)
{
    for (uint32_t team = 0; team < game->teams; team++) {
        if (encoder->teams[team].changed) {
            encode_team(encoder, game, serials, team, entry);
        }
        encoder->teams[team].changed = false;
    }
    buffer_put_number(entry, 0);
}

void map_encoder_free(map_encoder *encoder)
{
    for (size_t team = 0; team < SIGHTLINE_MAX_TEAMS; team++) {
        free(encoder->teams[team].bitmaps);
        free(encoder->teams[team].ghosts.bytes);
    }
    free(encoder->previous_cells);
    free(encoder->current_bits);
    free(encoder->scratch.bytes);
}
