/* What pictures and explanations all ask of a game: a frame, a team, and the actors' places. */
#ifndef CLI_SHOW_GAME_QUERIES_H
#define CLI_SHOW_GAME_QUERIES_H

#include "cli/playback/game_state.h"

/* A frame that a flag names. All zero stands for the last. */
typedef struct chosen_frame {
    bool given;
    int64_t number;
} chosen_frame;

option_parser field_frame; /* chosen_frame */

/* Whether the frame just played is the one that stands at `wanted`, or is past it. A trace skips
 * numbers, and there the last frame before stands until the next. */
bool frame_reached(const game_state *game, chosen_frame wanted);

/* For a frame that was reached, or a game that ended first: whether it truly stands at `wanted`. */
bool check_frame(const game_state *game, chosen_frame wanted, cli_error *error);

/* The team that the file calls so. Without one, the first gives SIGHTLINE_TEAM_NONE. */
uint32_t team_called(const game_state *game, const char *name);
bool find_team(const game_state *game, const char *name, uint32_t *team, cli_error *error);

/* For a terminal. */
label_text sense_name(const game_state *game, uint32_t sense);

/* The living actors in order of spawning, for `free`. NULL after a failure. */
sightline_actor *list_actors(const game_state *game, size_t *count, cli_error *error);

/* The defaults, if it is not in the last frame. */
sightline_actor_options actor_now(const game_state *game, sightline_actor actor);

bool team_set_has(const sightline_team_set *set, uint32_t team);

sightline_rect whole_grid(const game_state *game);
sightline_cell nearest_cell(sightline_rect rect, sightline_cell to);

/* Of something of that size whose own cell is on the map. */
sightline_rect covered_cells(const game_state *game, sightline_cell cell, uint32_t width,
                             uint32_t height);

/* A position in cells, held within the cell that the library gave it. */
sightline_point place_in_cell(const game_state *game, sightline_point position,
                              sightline_cell cell);

#endif
