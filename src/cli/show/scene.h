/* What pictures and explanations all ask of a game: a frame, a team, and the actors' places. */
#ifndef CLI_SHOW_SCENE_H
#define CLI_SHOW_SCENE_H

#include "cli/run/player.h"

/* A frame that a flag names. All zero stands for the last. */
typedef struct chosen_frame {
    bool given;
    int64_t number;
} chosen_frame;

field_parser field_frame; /* chosen_frame */

/* Whether the frame just played is the one that stands at `wanted`, or is past it. A trace skips
 * numbers, and there the last frame before stands until the next. */
bool frame_reached(const player *game, chosen_frame wanted);

/* For a frame that was reached, or a game that ended first: whether it truly stands at `wanted`. */
bool check_frame(const player *game, chosen_frame wanted, problem *why);

/* The team that the file calls so. Without one, the first gives SIGHTLINE_TEAM_NONE. */
uint32_t team_called(const player *game, const char *name);
bool find_team(const player *game, const char *name, uint32_t *team, problem *why);

/* For a terminal. */
label_text sense_name(const player *game, uint32_t sense);

/* The living actors in order of spawning, for `free`. NULL after a failure. */
sightline_actor *list_actors(const player *game, size_t *count, problem *why);

/* The defaults, if it is not in the last frame. */
sightline_actor_options actor_now(const player *game, sightline_actor actor);

bool team_set_has(const sightline_team_set *set, uint32_t team);

sightline_rect whole_grid(const player *game);
sightline_cell nearest_cell(sightline_rect rect, sightline_cell to);

/* Of something of that size whose own cell is on the map. */
sightline_rect covered_cells(const player *game, sightline_cell cell, uint32_t width,
                             uint32_t height);

/* A position in cells, held within the cell that the library gave it. */
sightline_point place_in_cell(const player *game, sightline_point position, sightline_cell cell);

#endif
