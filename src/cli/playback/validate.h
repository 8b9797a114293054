/* What an order must satisfy in this world, said in the file's words rather than as a status. */
#ifndef CLI_PLAYBACK_VALIDATE_H
#define CLI_PLAYBACK_VALIDATE_H

#include "cli/playback/playback.h"

/* NULL, with a problem, if the id is not alive. */
member *find_actor(const game_state *game, label id, problem *why);

bool check_team(const game_state *game, uint32_t team, problem *why);
bool check_radius(const game_state *game, const char *key, double radius, problem *why);
bool check_rect(const game_state *game, sightline_rect rect, problem *why);
bool check_room_for_actor(const game_state *game, problem *why);

#endif
