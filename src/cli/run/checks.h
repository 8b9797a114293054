/* What an order must satisfy in this world, said in the file's words rather than as a status. */
#ifndef CLI_RUN_CHECKS_H
#define CLI_RUN_CHECKS_H

#include "cli/run/player.h"

/* NULL, with a problem, if the id is not alive. */
member *find_actor(const player *game, label id, problem *why);

bool check_team(const player *game, uint32_t team, problem *why);
bool check_radius(const player *game, const char *key, double radius, problem *why);
bool check_rect(const player *game, sightline_rect rect, problem *why);
bool check_room_for_actor(const player *game, problem *why);

#endif
