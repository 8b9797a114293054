#include "cli/show/viewers.h"

#include "cli/show/game_queries.h"

#include <math.h>

static void print_actor(const evidence *facts, const sightline_actor_options *actor)
{
    const game_state *game = facts->game;
    printf("actor %s", label_printable(id_map_label(&game->actors, actor->id)).text);
    if (actor->team != facts->team) {
        printf(" of team %s", label_printable(game_team_label(game, actor->team)).text);
    }
}

static sightline_ground ground_at(const evidence *facts, sightline_cell cell)
{
    sightline_ground ground = {0};
    (void)sightline_terrain_get(facts->game->world, cell, &ground);
    return ground;
}

static bool same_cell(sightline_cell a, sightline_cell b)
{
    return a.x == b.x && a.y == b.y;
}

static void print_blocker(const evidence *facts, const witness *it)
{
    const game_state *game = facts->game;
    sightline_cell cell = it->line.cell;
    for (size_t i = 0; i < game->actors.count; i++) {
        sightline_actor_options each = actor_now(game, game->actors.entries[i]->actor);
        if (each.blocks && !each.passenger && each.cell.x >= 0 && each.id != it->viewer.id &&
            same_cell(cell, nearest_cell(covered_cells(game, each.cell, each.width, each.height),
                                         cell))) {
            print_actor(facts, &each);
            break;
        }
    }
    printf(" blocks the line at (%d, %d)", cell.x, cell.y);
}

static void print_wall(const evidence *facts, const witness *it)
{
    sightline_ground wall = ground_at(facts, it->line.cell);
    printf("a wall at (%d, %d)", it->line.cell.x, it->line.cell.y);
    if (wall.wall_top > 0) {
        printf(", whose top at height %d is not below the eye at %u", wall.height + wall.wall_top,
               ground_at(facts, it->viewer.cell).height + it->viewer.eye);
    }
}

static void print_obstacle(const evidence *facts, const witness *it)
{
    const sightline_world_options *rules = &facts->game->settings.world;
    sightline_cell cell = it->line.cell;
    uint32_t from = ground_at(facts, it->viewer.cell).height;
    switch (it->line.obstacle) {
    case SIGHTLINE_OBSTACLE_NONE: printf("sees (%d, %d)", it->aim.x, it->aim.y); break;
    case SIGHTLINE_OBSTACLE_CONE:
        printf("outside its cone of %u degrees, facing %u", it->viewer.cone, it->viewer.facing);
        break;
    case SIGHTLINE_OBSTACLE_BRUSH:
        printf("(%d, %d) is in brush %u, and the viewer is not", cell.x, cell.y,
               ground_at(facts, cell).brush);
        break;
    case SIGHTLINE_OBSTACLE_TOO_HIGH:
        printf("(%d, %d) is too high: %u, seen from %u with tolerance %u", cell.x, cell.y,
               ground_at(facts, cell).height, from, rules->tolerance);
        break;
    case SIGHTLINE_OBSTACLE_WALL: print_wall(facts, it); break;
    case SIGHTLINE_OBSTACLE_ACTOR: print_blocker(facts, it); break;
    default:
        printf("the ground at (%d, %d), height %u, is above the line from %u to %u", cell.x, cell.y,
               ground_at(facts, cell).height, from + it->viewer.eye,
               ground_at(facts, it->aim).height + rules->target_height);
        break;
    }
}

static void print_whereabouts(const evidence *facts, const witness *it)
{
    print_actor(facts, &it->viewer);
    printf(" at (%d, %d), %.1f cells away", it->viewer.cell.x, it->viewer.cell.y, it->distance);
}

static void print_the_rest(const evidence *facts, const witness *rest, size_t count)
{
    const witness *nearest = NULL;
    size_t out_of_range = 0;
    for (size_t i = count; i-- > 0;) {
        if (rest[i].line.obstacle == SIGHTLINE_OBSTACLE_RANGE) {
            nearest = &rest[i];
            out_of_range++;
        }
    }
    if (nearest != NULL) {
        printf("Out of range: %zu. The nearest is ", out_of_range);
        print_whereabouts(facts, nearest);
        printf(", with sight %.1f.\n", sqrt(nearest->viewer.reach));
    }
    if (count > out_of_range) {
        printf("Without sight, carried or off the map: %zu.\n", count - out_of_range);
    }
}

void print_viewers(const evidence *facts, const witness *all, size_t count)
{
    size_t in_range = 0;
    while (in_range < count && witness_in_range(&all[in_range])) {
        in_range++;
    }
    printf("\nIn range: %zu%s\n", in_range, in_range > 0 ? "" : ".");
    for (size_t i = 0; i < in_range; i++) {
        printf("  ");
        print_whereabouts(facts, &all[i]);
        printf(": ");
        print_obstacle(facts, &all[i]);
        printf("\n");
    }
    print_the_rest(facts, all + in_range, count - in_range);
}

/* Of those that serve the team, the one that comes closest to having the target within its radius.
 * Returns that radius in cells, or 0 if there is none. */
static double find_carrier(const evidence *facts, uint32_t sense, witness *best)
{
    const game_state *game = facts->game;
    double best_radius = 0;
    for (size_t i = 0; i < game->actors.count; i++) {
        const id_entry *each = game->actors.entries[i];
        if (each->attached == NULL || each->attached->radii[sense] == 0) {
            continue;
        }
        witness it = {.viewer = actor_now(game, each->actor)};
        it.aim = nearest_cell(facts->covered, it.viewer.cell);
        it.distance = hypot(it.aim.x - it.viewer.cell.x, it.aim.y - it.viewer.cell.y);
        double radius = each->attached->radii[sense] / game->settings.world.cell_size;
        if (serves_team(facts, it.viewer.team) && it.viewer.cell.x >= 0 && !it.viewer.passenger &&
            (best_radius == 0 || it.distance - radius < best->distance - best_radius)) {
            *best = it;
            best_radius = radius;
        }
    }
    return best_radius;
}

/* A sense that follows the world's rules is stopped by what would stop sight. */
static void print_what_stops(const evidence *facts, uint32_t sense, witness carrier)
{
    const sightline_world_options *rules = &facts->game->settings.world;
    sightline_point aim = {(carrier.aim.x + 0.5) * rules->cell_size,
                           (carrier.aim.y + 0.5) * rules->cell_size};
    if (rules->senses[sense].model == SIGHTLINE_MODEL_OF_WORLD &&
        rules->senses[sense].coarseness == 0 && !carrier.viewer.flying && !carrier.viewer.blocks &&
        sightline_line_between(facts->game->world, carrier.viewer.position, carrier.viewer.eye, aim,
                               &carrier.line) == SIGHTLINE_OK &&
        carrier.line.obstacle != SIGHTLINE_OBSTACLE_NONE) {
        printf(": ");
        print_obstacle(facts, &carrier);
    }
}

static void print_sense(const evidence *facts, uint32_t sense)
{
    bool covers = facts->covering >> sense & 1;
    witness carrier = {0};
    double radius = find_carrier(facts, sense, &carrier);
    if (!covers && radius == 0) {
        return;
    }
    printf("Sense %s: %s", sense_name(facts->game, sense).text,
           covers ? "reaches it" : "does not reach it");
    if (radius > 0) {
        printf("; ");
        print_whereabouts(facts, &carrier);
        printf(", has radius %.1f", radius);
    }
    if (!covers && carrier.distance <= radius) {
        print_what_stops(facts, sense, carrier);
    }
    printf(".\n");
}

void print_other_senses(const evidence *facts)
{
    const game_state *game = facts->game;
    uint32_t useless = senses_with(game, SIGHTLINE_EFFECT_JAM) |
                       (facts->target.stealth ? 0 : senses_with(game, SIGHTLINE_EFFECT_DETECT));
    for (uint32_t sense = 1; sense < SIGHTLINE_MAX_SENSES; sense++) {
        if ((facts->finding & ~useless) >> sense & 1) {
            print_sense(facts, sense);
        }
    }
}
