#include "cli/show/explain_viewers.h"

#include "cli/show/game_queries.h"

#include <math.h>
#include <stdlib.h>

uint32_t senses_finding(const explained_target *target, sightline_effect effect)
{
    uint32_t senses = 0;
    for (uint32_t i = 0; i < SIGHTLINE_MAX_SENSES; i++) {
        const sightline_sense *sense = &target->game->settings.world.senses[i];
        senses |= (uint32_t)(sense->effect == effect && (sense->finds & target->options.kinds) != 0)
                  << i;
    }
    return senses;
}

static double line_length(const sightline_viewer_line *line)
{
    return hypot(line->to.x - line->from.x, line->to.y - line->from.y);
}

static bool in_range(const sightline_viewer_line *line)
{
    return line->line.obstacle != SIGHTLINE_OBSTACLE_RANGE;
}

/* Lines that arrive come first, then the others in range, and then the rest, each by length. */
static int compare_lines(const void *first, const void *second)
{
    const sightline_viewer_line *lines[] = {first, second};
    int groups[2];
    for (size_t i = 0; i < 2; i++) {
        groups[i] = (lines[i]->line.obstacle != SIGHTLINE_OBSTACLE_NONE) + !in_range(lines[i]);
    }
    if (groups[0] != groups[1]) {
        return groups[0] - groups[1];
    }
    if (line_length(first) != line_length(second)) {
        return line_length(first) < line_length(second) ? -1 : 1;
    }
    /* The low half of a handle does not depend on the world's tag, so ties break alike each time.
     */
    uint32_t a = (uint32_t)(lines[0]->source.bits ? lines[0]->source.bits : lines[0]->actor.bits);
    uint32_t b = (uint32_t)(lines[1]->source.bits ? lines[1]->source.bits : lines[1]->actor.bits);
    return (a > b) - (a < b);
}

/* Returns the sorted lines of one sense, or NULL after a failure. The caller frees the array. */
static sightline_viewer_line *list_lines(const explained_target *target, uint32_t sense,
                                         size_t *count, cli_error *error)
{
    const sightline_world *world = target->game->world;
    (void)sightline_team_lines(world, target->team, target->handle, sense, NULL, 0, count);
    sightline_viewer_line *lines = calloc(*count + 1, sizeof *lines);
    if (lines == NULL) {
        error_out_of_memory(error);
        return NULL;
    }
    (void)sightline_team_lines(world, target->team, target->handle, sense, lines, *count, count);
    qsort(lines, *count, sizeof *lines, compare_lines);
    return lines;
}

static void print_team(const explained_target *target, uint32_t team)
{
    if (team != target->team) {
        printf(" of team %s", label_printable(game_team_label(target->game, team)).text);
    }
}

static void print_actor(const explained_target *target, sightline_actor actor)
{
    sightline_actor_options options = get_actor(target->game, actor);
    printf("actor %s", label_printable(id_map_label(&target->game->actors, options.id)).text);
    print_team(target, options.team);
}

static void print_viewer(const explained_target *target, const sightline_viewer_line *line)
{
    bool is_actors_own = line->actor.bits != 0 &&
                         get_actor(target->game, line->actor).team == line->team &&
                         (line->source.bits == 0 || line->sense != SIGHTLINE_SENSE_SIGHT);
    if (!is_actors_own) {
        printf("a source");
        print_team(target, line->team);
        printf("%s", line->actor.bits != 0 ? " on " : "");
    }
    if (line->actor.bits != 0) {
        print_actor(target, line->actor);
    }
    printf(" at (%d, %d), %.1f cells away", line->from.x, line->from.y, line_length(line));
}

/* Returns the eye, facing and cone of a line's viewer, as the options of a source. */
static sightline_source_options viewer_options(const game_state *game,
                                               const sightline_viewer_line *line)
{
    sightline_source_options viewer = sightline_source_defaults();
    if (line->source.bits != 0) {
        (void)sightline_source_get(game->world, line->source, &viewer);
        return viewer;
    }
    sightline_actor_options actor = get_actor(game, line->actor);
    viewer.eye = actor.eye;
    viewer.facing = actor.facing;
    viewer.cone = actor.cone;
    return viewer;
}

static sightline_ground ground_at(const game_state *game, sightline_cell cell)
{
    sightline_ground ground = {0};
    (void)sightline_terrain_get(game->world, cell, &ground);
    return ground;
}

/* Prints why the viewer does not see over an obstacle, unless its `top` has no limit. */
static void print_top(const game_state *game, const sightline_viewer_line *line, uint32_t top)
{
    sightline_model model = game->settings.world.senses[line->sense].model;
    model = model == SIGHTLINE_MODEL_OF_WORLD ? game->settings.world.model : model;
    if (top > 0) {
        printf(", whose top at height %u is not below the eye at %u%s",
               ground_at(game, line->line.cell).height + top,
               ground_at(game, line->from).height + viewer_options(game, line).eye,
               model == SIGHTLINE_MODEL_TERRAIN ? ", nor below the line" : "");
    }
}

static void print_obstacle(const explained_target *target, const sightline_viewer_line *line)
{
    const game_state *game = target->game;
    const sightline_world_options *rules = &game->settings.world;
    const sightline_sense *sense = &rules->senses[line->sense];
    sightline_source_options viewer = viewer_options(game, line);
    sightline_cell cell = line->line.cell;
    sightline_ground ground = ground_at(game, cell);
    uint32_t from = ground_at(game, line->from).height;
    sightline_obstacle obstacle = line->line.obstacle;
    if (sense->coarseness > 0 && obstacle > SIGHTLINE_OBSTACLE_CONE) {
        printf("the terrain of the %u x %u cells at (%d, %d) stops it", 1U << sense->coarseness,
               1U << sense->coarseness, cell.x, cell.y);
        return;
    }
    switch (obstacle) {
    case SIGHTLINE_OBSTACLE_NONE: printf("sees (%d, %d)", line->to.x, line->to.y); break;
    case SIGHTLINE_OBSTACLE_CONE:
        printf("outside its cone of %u degrees, facing %u", viewer.cone, viewer.facing);
        break;
    case SIGHTLINE_OBSTACLE_BRUSH:
        printf("(%d, %d) is in brush %u, and the viewer is not", cell.x, cell.y, ground.brush);
        break;
    case SIGHTLINE_OBSTACLE_TOO_HIGH:
        printf("(%d, %d) is too high: %u, seen from %u with tolerance %u", cell.x, cell.y,
               ground.height, from, rules->tolerance);
        break;
    case SIGHTLINE_OBSTACLE_WALL:
        printf("a wall at (%d, %d)", cell.x, cell.y);
        print_top(game, line, ground.wall_top);
        break;
    case SIGHTLINE_OBSTACLE_ACTOR:
        print_actor(target, line->blocker);
        printf(" blocks the line at (%d, %d)", cell.x, cell.y);
        print_top(game, line, get_actor(game, line->blocker).block_top);
        break;
    default:
        printf("the ground at (%d, %d), height %u, is above the line from %u to %u", cell.x, cell.y,
               ground.height, from + viewer.eye,
               ground_at(game, line->to).height +
                   (sense->has_target_height ? sense->target_height : rules->target_height));
        break;
    }
}

/* Prints each viewer of sight in range with what stops it, and then sums up the others. */
static void print_sight(const explained_target *target, const sightline_viewer_line *lines,
                        size_t count)
{
    size_t near = 0;
    while (near < count && in_range(&lines[near])) {
        near++;
    }
    printf("\nIn range: %zu%s\n", near, near > 0 ? "" : ".");
    for (size_t i = 0; i < near; i++) {
        printf("  ");
        print_viewer(target, &lines[i]);
        printf(": ");
        print_obstacle(target, &lines[i]);
        printf("\n");
    }
    if (near < count) {
        printf("Out of range: %zu. The nearest is ", count - near);
        print_viewer(target, &lines[near]);
        printf(", with sight %.1f.\n", sqrt(lines[near].reach));
    }
}

/* Prints how many of the actors whose sight the team has are missing from its lines of sight. */
static bool print_blind(const explained_target *target, const sightline_viewer_line *lines,
                        size_t line_count, cli_error *error)
{
    size_t count = 0;
    sightline_actor *actors = list_actors(target->game, &count, error);
    if (actors == NULL) {
        return false;
    }
    size_t blind = 0;
    for (size_t i = 0; i < count; i++) {
        blind +=
            actors[i].bits != target->handle.bits &&
            game_gives_sight(target->game, get_actor(target->game, actors[i]).team, target->team);
    }
    for (size_t i = 0; i < line_count; i++) {
        blind -= lines[i].source.bits == 0;
    }
    if (blind > 0) {
        printf("Without sight, carried or off the map: %zu.\n", blind);
    }
    free(actors);
    return true;
}

static void print_sense(const explained_target *target, const sightline_viewer_line *nearest)
{
    bool reaches = nearest->line.obstacle == SIGHTLINE_OBSTACLE_NONE;
    printf("Sense %s: %s; ", sense_name(target->game, nearest->sense).text,
           reaches ? "reaches it" : "does not reach it");
    print_viewer(target, nearest);
    printf(", has radius %.1f", sqrt(nearest->reach));
    if (!reaches && in_range(nearest)) {
        printf(": ");
        print_obstacle(target, nearest);
    }
    printf(".\n");
}

bool print_viewers(const explained_target *target, cli_error *error)
{
    uint32_t senses =
        1U << SIGHTLINE_SENSE_SIGHT | senses_finding(target, SIGHTLINE_EFFECT_SEE) |
        senses_finding(target, SIGHTLINE_EFFECT_CONTACT) |
        (target->options.stealth ? senses_finding(target, SIGHTLINE_EFFECT_DETECT) : 0);
    bool printed = true;
    for (uint32_t sense = 0; printed && sense < SIGHTLINE_MAX_SENSES; sense++) {
        if ((senses >> sense & 1) == 0) {
            continue;
        }
        size_t count = 0;
        sightline_viewer_line *lines = list_lines(target, sense, &count, error);
        printed = lines != NULL;
        if (printed && sense == SIGHTLINE_SENSE_SIGHT) {
            print_sight(target, lines, count);
            printed = print_blind(target, lines, count, error);
        } else if (printed && count > 0) {
            print_sense(target, &lines[0]);
        }
        free(lines);
    }
    return printed;
}
