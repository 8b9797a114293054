/* Random values that suit a game: places, heights, teams, and the options of actors and sources.
 * Only the generator's own files use this header.
 *
 * C does not define the order in which arguments and initializers are evaluated. A seed must give
 * the same game with every compiler, so no call or initializer may draw two random numbers. */
#ifndef CLI_RANDOM_GAME_VALUES_H
#define CLI_RANDOM_GAME_VALUES_H

#include "cli/common/array.h"
#include "cli/common/random.h"
#include "cli/random_game/random_game.h"

/* Returns a number from 0 to bound - 1, or 0 if `bound` is 0. */
static inline uint32_t draw_below(random_game *game, uint32_t bound)
{
    return random_below(&game->random, bound);
}

/* Returns a number from `low` to `high`, both included. */
static inline int32_t draw_between(random_game *game, int32_t low, int32_t high)
{
    return low + (int32_t)draw_below(game, (uint32_t)(high - low) + 1);
}

static inline bool chance(random_game *game, uint32_t percent)
{
    return draw_below(game, 100) < percent;
}

#define DRAW_FROM(game, choices) ((choices)[draw_below(game, COUNT_OF(choices))])

uint32_t random_height(random_game *game);
uint32_t random_team(random_game *game);
uint32_t random_kinds(random_game *game);

/* Returns a rectangle that lies within the grid. */
sightline_rect random_rect(random_game *game);

/* Returns a cell in the crowd, if the game has one. Otherwise the cell is sometimes off the map. */
sightline_cell random_cell(random_game *game);

/* Returns a position in the cell. It is often on the cell's edge, where rounding matters. */
sightline_point random_point_in(random_game *game, sightline_cell cell);

/* Draws the matrix's response, and a budget that is usually 0. */
void random_pace(random_game *game, uint32_t *response, uint64_t *budget);

/* Decides how common each actor rule is in this game. */
void choose_actor_rules(random_game *game);

/* Returns a set of SIGHTLINE_SET_ bits that is not empty, and holds only rules in use. */
uint32_t random_actor_fields(random_game *game);

/* Returns options with a random team and sight. Each rule is as common as the game has decided,
 * but a rule whose SIGHTLINE_SET_ bit is in `forced_fields` always applies. */
sightline_actor_options random_actor_options(random_game *game, sightline_cell cell,
                                             uint32_t forced_fields);

sightline_source_options random_source_options(random_game *game);

#endif
