#include "cli/playback/plausibility.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* A heightmap with no more levels than this is made of plateaus, however small they are. */
enum { MAX_PLATEAU_LEVELS = 8 };

static bool is_flying(const game_state *game, const id_entry *actor, const actor_values *values)
{
    if (values->given & OPTION_BIT(KEY_FLYING)) {
        return values->options.flying;
    }
    sightline_actor_options options = sightline_actor_defaults();
    return actor != NULL &&
           sightline_actor_get(game->world, actor->actor, &options) == SIGHTLINE_OK &&
           options.flying;
}

void note_position(game_state *game, const id_entry *actor, sightline_point in_file,
                   const actor_values *values)
{
    position_stats *stats = &game->positions;
    if (stats->count++ == 0) {
        stats->min = stats->max = in_file;
    }
    stats->min = (sightline_point){fmin(stats->min.x, in_file.x), fmin(stats->min.y, in_file.y)};
    stats->max = (sightline_point){fmax(stats->max.x, in_file.x), fmax(stats->max.y, in_file.y)};

    const terrain_data *terrain = &game->terrain;
    sightline_point in_cells = game_point_in_cells(game, values->options.position);
    double x = in_cells.x;
    double y = in_cells.y;
    /* A unit on the edge of the map is no sign of a wrong scale, so there is a margin of a cell. */
    stats->off_map += x < -1 || y < -1 || x >= terrain->width + 1 || y >= terrain->height + 1;
    /* The walls as loaded are out of date once a scenario has edited them. */
    bool has_walls = terrain->walls != NULL && game->edit_count == 0;
    stats->in_walls += has_walls && x >= 0 && y >= 0 && x < terrain->width && y < terrain->height &&
                       terrain->walls[(size_t)y * terrain->width + (size_t)x] &&
                       !is_flying(game, actor, values);
}

bool check_positions(const game_state *game, cli_error *error)
{
    const position_stats *stats = &game->positions;
    if (2 * (stats->off_map + stats->in_walls) <= stats->count) {
        return true;
    }
    bool is_trace = game->trace != NULL;
    if (stats->in_walls > stats->off_map) {
        return error_bad_input(
            error,
            "%" PRIu64 "%% of the positions are inside walls. In a PNG every "
            "pixel that is not black is a wall, so invert one that has black "
            "walls, and give heights as --heightmap. Or check --cell-size%s",
            100 * stats->in_walls / stats->count,
            is_trace ? ", --origin and --flip-y. --allow-misplaced plays it anyway" : "");
    }
    double size = game->settings.world.cell_size;
    return error_bad_input(
        error,
        "%" PRIu64 "%% of the positions are off the map: they span x %g to %g "
        "and y %g to %g, and the map is %g x %g units. Check --cell-size%s",
        100 * stats->off_map / stats->count, stats->min.x, stats->max.x, stats->min.y, stats->max.y,
        game->terrain.width * size, game->terrain.height * size,
        is_trace ? " and --origin. --allow-misplaced plays it anyway" : " and --origin");
}

/* Returns whether there are more than MAX_PLATEAU_LEVELS different heights. */
static bool has_many_levels(const uint16_t *heights, size_t count)
{
    uint64_t seen[(UINT16_MAX + 1) / 64] = {0};
    uint32_t levels = 0;
    for (size_t i = 0; i < count && levels <= MAX_PLATEAU_LEVELS; i++) {
        uint64_t bit = UINT64_C(1) << heights[i] % 64;
        levels += !(seen[heights[i] / 64] & bit);
        seen[heights[i] / 64] |= bit;
    }
    return levels > MAX_PLATEAU_LEVELS;
}

typedef struct slope_counts {
    /* Land is the cells above the lowest level. That level is often a flat sea, which says nothing
     * about the rest. */
    uint64_t land;
    uint64_t sloped; /* This many cells of land differ from the cell to their left or above them. */
    uint64_t rise;   /* This is the sum of the greater of those two differences. */
} slope_counts;

static slope_counts count_slopes(const terrain_data *terrain)
{
    const uint16_t *heights = terrain->heights;
    size_t width = terrain->width;
    uint16_t lowest = UINT16_MAX;
    for (size_t i = 0; i < width * terrain->height; i++) {
        lowest = heights[i] < lowest ? heights[i] : lowest;
    }
    slope_counts counts = {0};
    for (size_t y = 0, i = 0; y < terrain->height; y++) {
        for (size_t x = 0; x < width; x++, i++) {
            int across = x > 0 ? abs(heights[i] - heights[i - 1]) : 0;
            int down = y > 0 ? abs(heights[i] - heights[i - width]) : 0;
            if (heights[i] > lowest) {
                counts.land++;
                counts.sloped += across + down > 0;
                counts.rise += (uint64_t)(across > down ? across : down);
            }
        }
    }
    return counts;
}

/* Over a third of the land must be sloped. That share is 15% and 16% in two maps of StarCraft II,
 * whose plateaus have ramps, and 74% to 99% in three smooth maps. */
bool check_slopes(const game_state *game, cli_error *error)
{
    const terrain_data *terrain = &game->terrain;
    uint64_t choices = OPTION_BIT(SETTING_MODEL) | OPTION_BIT(SETTING_TOLERANCE);
    if (terrain->heights == NULL || (game->settings.given & choices) != 0 ||
        !has_many_levels(terrain->heights, (size_t)terrain->width * terrain->height)) {
        return true;
    }
    slope_counts counts = count_slopes(terrain);
    if (3 * counts.sloped <= counts.land) {
        return true;
    }
    double mean_rise = ceil((double)counts.rise / (double)counts.land);
    return error_bad_input(error,
                           "%s is smooth: %" PRIu64 "%% of its ground slopes, and by default any "
                           "rise blocks sight. Give --model terrain with %s%.0f, or --tolerance "
                           "%.0f; --model levels plays it anyway",
                           game->settings.heightmap, 100 * counts.sloped / counts.land,
                           game->trace != NULL ? "--eye " : "eye=", fmin(UINT16_MAX, 4 * mean_rise),
                           fmin(UINT16_MAX, 8 * mean_rise));
}
