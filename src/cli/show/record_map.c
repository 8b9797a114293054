#include "cli/show/record_map.h"

#include "cli/common/rect.h"
#include "cli/playback/team_counts.h"
#include "cli/show/game_queries.h"

#include <stdlib.h>

/* A cell is its red, green and blue, these flags, and its height with the low byte first. */
enum { CELL_BYTES = 6, CELL_WALL = 1, CELL_LOW_WALL = 2, CELL_BRUSH = 4 };

void recorded_ground_follow(recorded_ground *self, const game_state *game)
{
    if (game->frame_edited) {
        self->edits = self->edited ? rect_union(self->edits, game->edited_area) : game->edited_area;
        self->edited = true;
    }
    for (uint32_t team = 0; team < game->teams; team++) {
        sightline_deltas deltas = {0};
        (void)sightline_team_deltas(game->world, team, &deltas);
        self->teams[team].stale |= deltas.cell_count > 0 || deltas.explored_all ||
                                   deltas.explored_forgotten || deltas.ghosts_added_count > 0 ||
                                   deltas.ghosts_dropped_count > 0;
    }
}

/* Returns whether their heights are all within the span of the colours. */
static bool describe_cells(recorded_ground *self, sightline_rect rect)
{
    const relief *land = &self->relief;
    bool in_span = true;
    for (int32_t y = rect.y0; y <= rect.y1; y++) {
        size_t first = (size_t)y * (size_t)(land->grid.x1 + 1) + (size_t)rect.x0;
        uint8_t *cell = self->fresh_cells + first * CELL_BYTES;
        for (int32_t x = rect.x0; x <= rect.x1; x++) {
            sightline_ground ground = relief_ground(land, x, y);
            colour shade = relief_colour(land, x, y);
            uint8_t wall = ground.wall_top > 0 ? CELL_LOW_WALL : CELL_WALL;
            *cell++ = shade.red;
            *cell++ = shade.green;
            *cell++ = shade.blue;
            *cell++ = (uint8_t)((ground.wall ? wall : 0) | (ground.brush != 0 ? CELL_BRUSH : 0));
            *cell++ = (uint8_t)ground.height;
            *cell++ = (uint8_t)(ground.height >> 8);
            in_span &= ground.height >= land->low && ground.height <= land->high;
        }
    }
    return in_span;
}

static void describe_all(recorded_ground *self, const game_state *game)
{
    self->relief = relief_survey(game);
    describe_cells(self, self->relief.grid);
}

/* An edit also changes the shading beside it. The first hill on flat ground changes all colours;
 * later ones that pass the span just take its last colour, or each would record the map anew. */
static void describe_edits(recorded_ground *self, const game_state *game)
{
    const sightline_rect *edits = &self->edits;
    sightline_cell first =
        nearest_cell(self->relief.grid, (sightline_cell){edits->x0 - 1, edits->y0 - 1});
    sightline_cell last =
        nearest_cell(self->relief.grid, (sightline_cell){edits->x1 + 1, edits->y1 + 1});
    if (!describe_cells(self, (sightline_rect){first.x, first.y, last.x, last.y}) &&
        self->relief.low == self->relief.high) {
        describe_all(self, game);
    }
}

void record_terrain(recorded_ground *self, const game_state *game, tape *entry)
{
    size_t size = (size_t)game->terrain.width * game->terrain.height * CELL_BYTES;
    if (self->cells == NULL) {
        self->cells = calloc(2, size);
        if (self->cells == NULL) {
            entry->fault = TAPE_NO_MEMORY;
            return;
        }
        self->fresh_cells = self->cells + size;
        describe_all(self, game);
        for (uint32_t team = 0; team < game->teams; team++) {
            self->teams[team].stale = true;
        }
    } else if (self->edited) {
        describe_edits(self, game);
    } else {
        size = 0;
    }
    tape_changes(entry, self->cells, self->fresh_cells, size);
    self->edited = false;
}

static void describe_ghosts(const game_state *game, uint32_t team, tape *to)
{
    const sightline_ghost *ghosts = NULL;
    size_t count = 0;
    (void)sightline_team_ghosts(game->world, team, &ghosts, &count);
    tape_number(to, count);
    for (const sightline_ghost *ghost = ghosts; count-- > 0; ghost++) {
        tape_text(to, label_format(id_map_label(&game->actors, ghost->id)).text);
        tape_number(to, ghost->team);
        tape_place(to, game, ghost->position, ghost->cell, (extent){ghost->width, ghost->height});
    }
}

static void record_team(recorded_ground *self, const game_state *game, uint32_t team, tape *entry)
{
    recorded_team *kept = &self->teams[team];
    size_t size = bitmap_bytes(game);
    if (kept->visible == NULL) {
        kept->visible = calloc(2, size);
    }
    if (self->fresh_bits == NULL) {
        self->fresh_bits = malloc(size);
    }
    if (kept->visible == NULL || self->fresh_bits == NULL) {
        entry->fault = TAPE_NO_MEMORY;
        return;
    }
    tape_number(entry, team + 1);
    (void)sightline_team_visible_cells(game->world, team, self->fresh_bits, size);
    tape_changes(entry, kept->visible, self->fresh_bits, size);
    (void)sightline_team_explored_cells(game->world, team, self->fresh_bits, size);
    tape_changes(entry, kept->visible + size, self->fresh_bits, size);

    describe_ghosts(game, team, &self->scratch);
    bool haunted = tape_update(&kept->ghosts, &self->scratch);
    tape_number(entry, haunted);
    if (haunted) {
        tape_append(entry, &kept->ghosts);
    }
}

void record_teams(recorded_ground *self, const game_state *game, tape *entry)
{
    for (uint32_t team = 0; team < game->teams; team++) {
        if (self->teams[team].stale) {
            record_team(self, game, team, entry);
        }
        self->teams[team].stale = false;
    }
    tape_number(entry, 0);
}

void recorded_ground_free(recorded_ground *self)
{
    for (size_t team = 0; team < SIGHTLINE_MAX_TEAMS; team++) {
        free(self->teams[team].visible);
        free(self->teams[team].ghosts.bytes);
    }
    free(self->cells);
    free(self->fresh_bits);
    free(self->scratch.bytes);
}
