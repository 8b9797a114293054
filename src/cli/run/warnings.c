/* Warnings about runs that are valid but most likely not what was meant. */
#include "cli/run/observers.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    SAMPLED_ACTORS = 32,
    SAMPLED_REACH = 12, /* cells each way; near ground says enough, and bounds the cost */
    SAMPLED_FRAMES = 8
};

/* The ground that some of the first units have in range. */
typedef struct hints {
    uint32_t frames;
    uint64_t cells;  /* that are no walls */
    uint64_t hidden; /* of those, by height */
    uint64_t sloped; /* at another height than the cell before */
    uint64_t rise;   /* the sum of those differences */
} hints;

static bool has_default_eyes(const game_state *game)
{
    return game->terrain.heights != NULL && game->settings.world.tolerance == 0 &&
           game->settings.world.model == SIGHTLINE_MODEL_LEVELS;
}

static void sample_cell(hints *self, const game_state *game, sightline_actor actor,
                        sightline_cell cell)
{
    sightline_line line;
    sightline_ground here;
    sightline_ground before;
    if (sightline_terrain_get(game->world, cell, &here) != SIGHTLINE_OK || here.wall ||
        sightline_terrain_get(game->world, (sightline_cell){cell.x - 1, cell.y}, &before) !=
            SIGHTLINE_OK ||
        sightline_line_from_actor(game->world, actor, cell, &line) != SIGHTLINE_OK ||
        (line.obstacle != SIGHTLINE_OBSTACLE_NONE &&
         line.obstacle != SIGHTLINE_OBSTACLE_TOO_HIGH)) {
        return;
    }
    self->cells++;
    self->hidden += line.obstacle == SIGHTLINE_OBSTACLE_TOO_HIGH;
    self->sloped += here.height != before.height;
    self->rise += (uint64_t)abs(here.height - before.height);
}

static bool sample_actor(hints *self, const game_state *game, sightline_actor actor)
{
    sightline_actor_options options = sightline_actor_defaults();
    if (sightline_actor_get(game->world, actor, &options) != SIGHTLINE_OK || options.reach < 1 ||
        options.flying || options.cell.x < 0) {
        return false;
    }
    for (int32_t dy = -SAMPLED_REACH; dy <= SAMPLED_REACH; dy++) {
        for (int32_t dx = -SAMPLED_REACH; dx <= SAMPLED_REACH; dx++) {
            sample_cell(self, game, actor,
                        (sightline_cell){options.cell.x + dx, options.cell.y + dy});
        }
    }
    return true;
}

static bool sample_frame(void *state, const game_state *game, cli_error *error)
{
    (void)error;
    hints *self = state;
    if (!has_default_eyes(game) || !game->any_sight || self->cells > 0 ||
        self->frames++ >= SAMPLED_FRAMES) {
        return true;
    }
    size_t sampled = 0;
    for (size_t i = 0; i < game->actors.count && sampled < SAMPLED_ACTORS; i++) {
        sampled += sample_actor(self, game, game->actors.entries[i]->actor);
    }
    return true;
}

static void warn_of_smooth_ground(const hints *self, const game_state *game)
{
    if (self->cells == 0 || 3 * self->sloped <= self->cells || 3 * self->hidden <= self->cells) {
        return;
    }
    uint64_t step = (self->rise + self->cells - 1) / self->cells;
    unsigned eye = (unsigned)fmin(UINT16_MAX, 4.0 * (double)step);
    unsigned tolerance = (unsigned)fmin(UINT16_MAX, 8.0 * (double)step);
    print_warning(
        "slopes hide %" PRIu64 "%% of the ground near units: the heightmap is smooth, and "
        "in the model 'levels' any rise blocks sight. Try --model terrain with %s%u, or "
        "--tolerance %u",
        100 * self->hidden / self->cells, game->trace != NULL ? "--eye " : "eye=", eye, tolerance);
}

static void warn_of_placings(const game_state *game)
{
    const position_stats *all = &game->positions;
    if (all->count == 0 || 2 * all->off_map <= all->count) {
        return;
    }
    double size = game->settings.world.cell_size;
    print_warning("%" PRIu64 "%% of the positions are off the map: they span x %g to %g and y %g "
                  "to %g, and the map is %g x %g units. Check --cell-size%s",
                  100 * all->off_map / all->count, all->min.x, all->max.x, all->min.y, all->max.y,
                  game->terrain.width * size, game->terrain.height * size,
                  game->trace != NULL ? ", --origin and --flip-y" : "");
}

static bool warn(void *state, const game_state *game, cli_error *error)
{
    (void)error;
    if (game->unplayed_line != 0) {
        print_warning("%s:%" PRIu64 ": no step follows, so the lines from here on have no effect",
                      game->name, game->unplayed_line);
    } else if (game->steps == 0) {
        print_warning("%s has no frames", game->name);
    }
    if (game->trace != NULL && game->positions.count > 0 && !game->any_sight) {
        print_warning("no unit has any sight: add a column 'sight', or give --sight");
    }
    if (game->trace != NULL && game->trace->decimals.ambiguous) {
        print_warning("numbers such as 1.234 were read as fractions; if the point groups "
                      "thousands, give --decimal comma");
    }
    warn_of_placings(game);
    warn_of_smooth_ground(state, game);
    return true;
}

const observer warnings_observer = {
    .state_size = sizeof(hints), .frame = sample_frame, .end = warn};
