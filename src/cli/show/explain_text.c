#include "cli/show/explain_text.h"

#include "cli/show/game_queries.h"
#include "platform/assert.h"
#include "platform/intrinsics.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static label_text first_sense_name(const target_facts *facts, uint32_t senses)
{
    SL_ASSERT(senses != 0);
    return sense_name(facts->game, sl_lowest_bit(senses));
}

static uint32_t covering_with(const target_facts *facts, sightline_effect effect)
{
    return facts->covering_senses & senses_with_effect(facts->game, effect);
}

static void print_target(const target_facts *facts)
{
    const game_state *game = facts->game;
    const sightline_actor_options *target = &facts->target;
    label_text name = label_printable(id_map_label(&game->actors, target->id));
    printf("Actor %s is of team %s, ", name.text,
           label_printable(game_team_label(game, target->team)).text);
    sightline_ground ground = {0};
    if (sightline_terrain_get(game->world, target->cell, &ground) != SIGHTLINE_OK) {
        printf("off the map at x=%g y=%g.\n", target->position.x, target->position.y);
        return;
    }
    printf("at (%d, %d), height %u", target->cell.x, target->cell.y, ground.height);
    if (target->width > 1 || target->height > 1) {
        printf(", and covers (%d, %d) to (%d, %d)", facts->occupied.x0, facts->occupied.y0,
               facts->occupied.x1, facts->occupied.y1);
    }
    printf(".\n");
}

/* `has_viewer` says that one of the team's actors has a clear line to the target. */
static void print_why_in_sight(const target_facts *facts, bool has_viewer)
{
    uint32_t seeing = covering_with(facts, SIGHTLINE_EFFECT_SEE);
    if (facts->own) {
        printf("A team always sees its own actors.\n");
    } else if (facts->shared) {
        printf("Its team shares its sight with this one, which shows it wherever it is.\n");
    } else if (facts->target.always_visible) {
        printf("It is always visible.\n");
    } else if (facts->spectator) {
        printf("The whole map is revealed to the team.\n");
    } else if (!(seeing & SIGHT_BIT)) {
        printf("The sense %s finds it.\n", first_sense_name(facts, seeing).text);
    } else if (has_viewer) {
        printf("It is in the footprint of an actor whose sight the team has.\n");
    } else {
        printf("It is in the footprint of a reveal, or of another source of sight.\n");
    }
}

static void print_why_out_of_sight(const target_facts *facts)
{
    const sightline_actor_options *target = &facts->target;
    if (target->passenger) {
        printf("It is a passenger, and passengers are not seen.\n");
    } else if (target->cell.x < 0) {
        printf("Nothing off the map is seen.\n");
    } else if (covering_with(facts, SIGHTLINE_EFFECT_SEE) != 0) {
        printf("It has stealth, and %s.\n", covering_with(facts, SIGHTLINE_EFFECT_DETECT) != 0
                                                ? "no cell of it is both seen and detected"
                                                : "no detector reaches it");
    } else if (!(facts->applicable_senses & SIGHT_BIT)) {
        printf("Sight does not find actors of its kinds, wherever they are.\n");
    } else {
        printf("No sight that the team has reaches it.%s\n",
               target->stealth ? " It has stealth, so a detector must reach it too." : "");
    }
}

/* Says why a target that is out of sight is still visible. */
static void print_why_still_visible(const target_facts *facts, const target_history *history)
{
    if (history->was_in_sight &&
        sightline_world_frame(facts->game->world) <= history->delayed_until) {
        printf("But its hide delay keeps it visible: it was last in sight in frame %" PRId64 ".\n",
               history->last_in_sight);
    } else {
        printf("But it was revealed to the team, or to one that shares with it, for a time.\n");
    }
}

/* Prints what the team still knows of a hidden target: a contact, the last sighting, and ghosts. */
static void print_what_is_known(const target_facts *facts, const target_history *history)
{
    uint32_t sensing = covering_with(facts, SIGHTLINE_EFFECT_CONTACT);
    if (facts->contact) {
        printf("It is a contact: the team senses that something is there.\n");
    } else if (sensing != 0 && facts->jamming_senses != 0 && !facts->target.passenger) {
        printf("It is no contact: its team's %s hides it from %s.\n",
               first_sense_name(facts, facts->jamming_senses).text,
               first_sense_name(facts, sensing).text);
    }
    if (history->delay_ended_by != NULL) {
        printf("Its hide delay does not hold it, because it %s in frame %" PRId64 ".\n",
               history->delay_ended_by, history->delay_ended);
    }
    if (history->was_visible) {
        printf("The team last saw it in frame %" PRId64 ".\n", history->last_visible);
    }
    print_ghosts(facts->game, facts->team, id_map_label(&facts->game->actors, facts->target.id));
}

void print_ghosts(const game_state *game, uint32_t team, label id)
{
    const sightline_ghost *ghosts = NULL;
    size_t count = 0;
    (void)sightline_team_ghosts(game->world, team, &ghosts, &count);
    for (size_t i = 0; i < count; i++) {
        if (label_compare(id_map_label(&game->actors, ghosts[i].id), id) == 0) {
            printf("The team keeps a ghost of it at (%d, %d).\n", ghosts[i].cell.x,
                   ghosts[i].cell.y);
        }
    }
}

static void print_actor(const target_facts *facts, const sightline_actor_options *actor)
{
    const game_state *game = facts->game;
    printf("actor %s", label_printable(id_map_label(&game->actors, actor->id)).text);
    if (actor->team != facts->team) {
        printf(" of team %s", label_printable(game_team_label(game, actor->team)).text);
    }
}

static sightline_ground ground_at(const target_facts *facts, sightline_cell cell)
{
    sightline_ground ground = {0};
    (void)sightline_terrain_get(facts->game->world, cell, &ground);
    return ground;
}

static bool same_cell(sightline_cell a, sightline_cell b)
{
    return a.x == b.x && a.y == b.y;
}

/* Finds and names the actor that occupies the cell that blocks the line. */
static void print_blocker(const target_facts *facts, const viewer_line *entry)
{
    const game_state *game = facts->game;
    sightline_cell cell = entry->line.cell;
    for (size_t i = 0; i < game->actors.count; i++) {
        sightline_actor_options actor = get_actor(game, game->actors.entries[i]->actor);
        bool opaque = actor.blocks && !actor.passenger && !actor.stealth &&
                      (actor.kinds & game->settings.world.senses[SIGHTLINE_SENSE_SIGHT].finds) != 0;
        if (opaque && actor.cell.x >= 0 && actor.id != entry->viewer.id &&
            same_cell(
                cell,
                nearest_cell(occupied_cells(game, actor.cell, actor.width, actor.height), cell))) {
            print_actor(facts, &actor);
            break;
        }
    }
    printf(" blocks the line at (%d, %d)", cell.x, cell.y);
}

static void print_wall(const target_facts *facts, const viewer_line *entry)
{
    sightline_ground wall = ground_at(facts, entry->line.cell);
    printf("a wall at (%d, %d)", entry->line.cell.x, entry->line.cell.y);
    if (wall.wall_top > 0) {
        printf(", whose top at height %d is not below the eye at %u", wall.height + wall.wall_top,
               ground_at(facts, entry->viewer.cell).height + entry->viewer.eye);
        if (facts->game->settings.world.model == SIGHTLINE_MODEL_TERRAIN) {
            printf(", nor below the line");
        }
    }
}

static void print_obstacle(const target_facts *facts, const viewer_line *entry)
{
    const sightline_world_options *rules = &facts->game->settings.world;
    sightline_cell cell = entry->line.cell;
    uint32_t from = ground_at(facts, entry->viewer.cell).height;
    switch (entry->line.obstacle) {
    case SIGHTLINE_OBSTACLE_NONE:
        printf("sees (%d, %d)", entry->target_cell.x, entry->target_cell.y);
        break;
    case SIGHTLINE_OBSTACLE_CONE:
        printf("outside its cone of %u degrees, facing %u", entry->viewer.cone,
               entry->viewer.facing);
        break;
    case SIGHTLINE_OBSTACLE_BRUSH:
        printf("(%d, %d) is in brush %u, and the viewer is not", cell.x, cell.y,
               ground_at(facts, cell).brush);
        break;
    case SIGHTLINE_OBSTACLE_TOO_HIGH:
        printf("(%d, %d) is too high: %u, seen from %u with tolerance %u", cell.x, cell.y,
               ground_at(facts, cell).height, from, rules->tolerance);
        break;
    case SIGHTLINE_OBSTACLE_WALL: print_wall(facts, entry); break;
    case SIGHTLINE_OBSTACLE_ACTOR: print_blocker(facts, entry); break;
    default:
        printf("the ground at (%d, %d), height %u, is above the line from %u to %u", cell.x, cell.y,
               ground_at(facts, cell).height, from + entry->viewer.eye,
               ground_at(facts, entry->target_cell).height + rules->target_height);
        break;
    }
}

static void print_viewer_position(const target_facts *facts, const viewer_line *entry)
{
    print_actor(facts, &entry->viewer);
    printf(" at (%d, %d), %.1f cells away", entry->viewer.cell.x, entry->viewer.cell.y,
           entry->distance);
}

static void print_out_of_range(const target_facts *facts, const viewer_line *rest, size_t count)
{
    const viewer_line *nearest = NULL;
    size_t out_of_range = 0;
    for (size_t i = count; i-- > 0;) {
        if (rest[i].line.obstacle == SIGHTLINE_OBSTACLE_RANGE) {
            nearest = &rest[i];
            out_of_range++;
        }
    }
    if (nearest != NULL) {
        printf("Out of range: %zu. The nearest is ", out_of_range);
        print_viewer_position(facts, nearest);
        printf(", with sight %.1f.\n", sqrt(nearest->viewer.reach));
    }
    if (count > out_of_range) {
        printf("Without sight, carried or off the map: %zu.\n", count - out_of_range);
    }
}

/* Prints each viewer in range with what stops it, and then sums up the others. */
static void print_viewers(const target_facts *facts, const viewer_line *viewers, size_t count)
{
    size_t in_range = 0;
    while (in_range < count && viewer_in_range(&viewers[in_range])) {
        in_range++;
    }
    printf("\nIn range: %zu%s\n", in_range, in_range > 0 ? "" : ".");
    for (size_t i = 0; i < in_range; i++) {
        printf("  ");
        print_viewer_position(facts, &viewers[i]);
        printf(": ");
        print_obstacle(facts, &viewers[i]);
        printf("\n");
    }
    print_out_of_range(facts, viewers + in_range, count - in_range);
}

/* Finds the actor that provides a sense: among the actors whose senses the team has, the one whose
 * radius comes closest to reaching the target. Returns that radius in cells, or 0 if no actor has
 * the sense. */
static double find_provider(const target_facts *facts, uint32_t sense, viewer_line *best)
{
    const game_state *game = facts->game;
    double best_radius = 0;
    for (size_t i = 0; i < game->actors.count; i++) {
        const id_entry *entry = game->actors.entries[i];
        if (entry->attached == NULL || entry->attached->radii[sense] == 0) {
            continue;
        }
        viewer_line candidate = {.viewer = get_actor(game, entry->actor)};
        candidate.target_cell = nearest_cell(facts->occupied, candidate.viewer.cell);
        candidate.distance = hypot(candidate.target_cell.x - candidate.viewer.cell.x,
                                   candidate.target_cell.y - candidate.viewer.cell.y);
        double radius = entry->attached->radii[sense] / game->settings.world.cell_size;
        if (gets_sight_from(facts, candidate.viewer.team) && candidate.viewer.cell.x >= 0 &&
            !candidate.viewer.passenger &&
            (best_radius == 0 || candidate.distance - radius < best->distance - best_radius)) {
            *best = candidate;
            best_radius = radius;
        }
    }
    return best_radius;
}

/* Prints what blocks the provider's line, if the sense uses the world's model and so is blocked as
 * sight is. */
static void print_sense_obstacle(const target_facts *facts, uint32_t sense, viewer_line provider)
{
    const sightline_world_options *rules = &facts->game->settings.world;
    sightline_point target_centre = {(provider.target_cell.x + 0.5) * rules->cell_size,
                                     (provider.target_cell.y + 0.5) * rules->cell_size};
    if (rules->senses[sense].model == SIGHTLINE_MODEL_OF_WORLD &&
        rules->senses[sense].coarseness == 0 && !provider.viewer.flying &&
        !provider.viewer.blocks &&
        sightline_line_between(facts->game->world, provider.viewer.position, provider.viewer.eye,
                               target_centre, &provider.line) == SIGHTLINE_OK &&
        provider.line.obstacle != SIGHTLINE_OBSTACLE_NONE) {
        printf(": ");
        print_obstacle(facts, &provider);
    }
}

static void print_sense(const target_facts *facts, uint32_t sense)
{
    bool covers = facts->covering_senses >> sense & 1;
    viewer_line provider = {0};
    double radius = find_provider(facts, sense, &provider);
    if (!covers && radius == 0) {
        return;
    }
    printf("Sense %s: %s", sense_name(facts->game, sense).text,
           covers ? "reaches it" : "does not reach it");
    if (radius > 0) {
        printf("; ");
        print_viewer_position(facts, &provider);
        printf(", has radius %.1f", radius);
    }
    if (!covers && provider.distance <= radius) {
        print_sense_obstacle(facts, sense, provider);
    }
    printf(".\n");
}

/* Says of each relevant sense other than sight whether it reaches the target. */
static void print_other_senses(const target_facts *facts)
{
    const game_state *game = facts->game;
    uint32_t irrelevant =
        senses_with_effect(game, SIGHTLINE_EFFECT_JAM) |
        (facts->target.stealth ? 0 : senses_with_effect(game, SIGHTLINE_EFFECT_DETECT));
    for (uint32_t sense = 1; sense < SIGHTLINE_MAX_SENSES; sense++) {
        if ((facts->applicable_senses & ~irrelevant) >> sense & 1) {
            print_sense(facts, sense);
        }
    }
}

bool print_explanation(const target_facts *facts, const target_history *history, cli_error *error)
{
    const game_state *game = facts->game;
    bool has_viewer_lines = facts->target.cell.x >= 0 && !facts->target.passenger && !facts->own;
    size_t count = 0;
    viewer_line *viewers = has_viewer_lines ? list_viewer_lines(facts, &count, error) : NULL;
    if (has_viewer_lines && viewers == NULL) {
        return false;
    }
    printf("Frame %" PRId64 ": team %s %s actor %s.\n", game->frame,
           label_printable(game_team_label(game, facts->team)).text,
           facts->visible ? "sees" : "does not see",
           label_printable(id_map_label(&game->actors, facts->target.id)).text);
    print_target(facts);

    if (target_in_sight(facts)) {
        print_why_in_sight(facts, count > 0 && viewers[0].line.obstacle == SIGHTLINE_OBSTACLE_NONE);
    } else {
        print_why_out_of_sight(facts);
        if (facts->visible) {
            print_why_still_visible(facts, history);
        } else {
            print_what_is_known(facts, history);
        }
    }
    if (has_viewer_lines) {
        print_viewers(facts, viewers, count);
        print_other_senses(facts);
    }
    free(viewers);
    return true;
}
