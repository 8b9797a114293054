/* Small questions about a game that the pictures and `explain` both ask: which frame and team a
 * flag means, and where the actors are. */
#ifndef CLI_SHOW_GAME_QUERIES_H
#define CLI_SHOW_GAME_QUERIES_H

#include "cli/playback/game_state.h"

/* This is the value of a flag that names a frame. All zero means the last frame. */
typedef struct frame_option {
    bool given;
    int64_t number;
} frame_option;

option_parser option_parse_frame; /* This parses a frame_option. */

/* Returns whether playback should stop for the wanted frame. A trace may skip frame numbers, and a
 * skipped number means the last frame before it. */
bool frame_reached(const game_state *game, frame_option wanted);

/* Fails if the wanted frame is before the game's first or after its last. Call it once
 * frame_reached is true, or once the game has ended. */
bool check_frame(const game_state *game, frame_option wanted, cli_error *error);

/* These find a team by its label in the file. If there is no such team, team_by_name returns
 * SIGHTLINE_TEAM_NONE, and find_team fails with a message that lists the teams. */
uint32_t team_by_name(const game_state *game, const char *name);
bool find_team(const game_state *game, const char *name, uint32_t *team, cli_error *error);

/* Returns the name of a sense, safe to print on a terminal. */
label_text sense_name(const game_state *game, uint32_t sense);

bool team_set_has(const sightline_team_set *set, uint32_t team);

sightline_rect whole_grid(const game_state *game);

/* Returns the cell of `rect` that is nearest to `cell`. */
sightline_cell nearest_cell(sightline_rect rect, sightline_cell cell);

/* Returns the cells that an actor or a ghost of that size occupies, clipped to the grid. */
sightline_rect occupied_cells(const game_state *game, sightline_cell cell, uint32_t width,
                              uint32_t height);

/* Converts a position from world units to cells, and keeps it inside the cell that the library gave
 * it. */
sightline_point drawing_position(const game_state *game, sightline_point position,
                                 sightline_cell cell);

#endif
