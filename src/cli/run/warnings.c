/* Warns about runs that are valid, but are probably not what the user meant. */
#include "cli/run/observers.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    SAMPLED_ACTORS = 32,
    /* The sample reaches this many cells from an actor, which bounds its cost. */
    SAMPLED_RADIUS = 12,
    SAMPLED_FRAMES = 8
};

/* This is a sample of the ground around the first few actors. It detects a smooth heightmap that is
 * played with the model `levels`, in which every small rise blocks sight. */
typedef struct slope_sample {
    uint32_t frames;
    /* This counts the sampled cells that are visible or are hidden only by height. */
    uint64_t cells;
    uint64_t hidden; /* Height hides this many of them. */
    uint64_t sloped; /* This many differ in height from the cell to their left. */
    uint64_t rise;   /* This is the sum of those differences. */
} slope_sample;

static bool any_rise_blocks_sight(const game_state *game)
{
    return game->terrain.heights != NULL && game->settings.world.tolerance == 0 &&
           game->settings.world.model == SIGHTLINE_MODEL_LEVELS;
}

static void sample_cell(slope_sample *self, const game_state *game, sightline_actor actor,
                        sightline_cell cell)
{
    sightline_line line;
    sightline_ground here;
    sightline_ground left;
    if (sightline_terrain_get(game->world, cell, &here) != SIGHTLINE_OK || here.wall ||
        sightline_terrain_get(game->world, (sightline_cell){cell.x - 1, cell.y}, &left) !=
            SIGHTLINE_OK ||
        sightline_line_from_actor(game->world, actor, cell, &line) != SIGHTLINE_OK ||
        (line.obstacle != SIGHTLINE_OBSTACLE_NONE &&
         line.obstacle != SIGHTLINE_OBSTACLE_TOO_HIGH)) {
        return;
    }
    self->cells++;
    self->hidden += line.obstacle == SIGHTLINE_OBSTACLE_TOO_HIGH;
    self->sloped += here.height != left.height;
    self->rise += (uint64_t)abs(here.height - left.height);
}

/* Returns false, and samples nothing, unless the actor has sight and stands on the map. */
static bool sample_actor(slope_sample *self, const game_state *game, sightline_actor actor)
{
    sightline_actor_options options = sightline_actor_defaults();
    if (sightline_actor_get(game->world, actor, &options) != SIGHTLINE_OK || options.reach < 1 ||
        options.flying || options.cell.x < 0) {
        return false;
    }
    for (int32_t dy = -SAMPLED_RADIUS; dy <= SAMPLED_RADIUS; dy++) {
        for (int32_t dx = -SAMPLED_RADIUS; dx <= SAMPLED_RADIUS; dx++) {
            sample_cell(self, game, actor,
                        (sightline_cell){options.cell.x + dx, options.cell.y + dy});
        }
    }
    return true;
}

static bool sample_frame(void *state, const game_state *game, cli_error *error)
{
    (void)error;
    slope_sample *self = state;
    if (!any_rise_blocks_sight(game) || !game->any_sight || self->cells > 0 ||
        self->frames++ >= SAMPLED_FRAMES) {
        return true;
    }
    size_t sampled = 0;
    for (size_t i = 0; i < game->actors.count && sampled < SAMPLED_ACTORS; i++) {
        sampled += sample_actor(self, game, game->actors.entries[i]->actor);
    }
    return true;
}

/* Warns if more than a third of the sample is sloped and more than a third is hidden. */
static void warn_of_smooth_ground(const slope_sample *self, const game_state *game)
{
    if (self->cells == 0 || 3 * self->sloped <= self->cells || 3 * self->hidden <= self->cells) {
        return;
    }
    uint64_t mean_rise = (self->rise + self->cells - 1) / self->cells;
    unsigned eye = (unsigned)fmin(UINT16_MAX, 4.0 * (double)mean_rise);
    unsigned tolerance = (unsigned)fmin(UINT16_MAX, 8.0 * (double)mean_rise);
    print_warning(
        "slopes hide %" PRIu64 "%% of the ground near units: the heightmap is smooth, and "
        "in the model 'levels' any rise blocks sight. Try --model terrain with %s%u, or "
        "--tolerance %u",
        100 * self->hidden / self->cells, game->trace != NULL ? "--eye " : "eye=", eye, tolerance);
}

static void warn_of_off_map_positions(const game_state *game)
{
    const position_stats *stats = &game->positions;
    if (stats->count == 0 || 2 * stats->off_map <= stats->count) {
        return;
    }
    double size = game->settings.world.cell_size;
    print_warning("%" PRIu64 "%% of the positions are off the map: they span x %g to %g and y %g "
                  "to %g, and the map is %g x %g units. Check --cell-size%s",
                  100 * stats->off_map / stats->count, stats->min.x, stats->max.x, stats->min.y,
                  stats->max.y, game->terrain.width * size, game->terrain.height * size,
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
    warn_of_off_map_positions(game);
    warn_of_smooth_ground(state, game);
    return true;
}

const observer warnings_observer = {
    .state_size = sizeof(slope_sample), .frame = sample_frame, .end = warn};
