#include "cli/show/explain_facts.h"

#include "cli/show/game_queries.h"
#include "platform/assert.h"
#include "platform/intrinsics.h"

#include <math.h>
#include <stdlib.h>

uint32_t senses_with_effect(const game_state *game, sightline_effect effect)
{
    uint32_t senses = 0;
    for (uint32_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        senses |= (uint32_t)(game->settings.world.senses[sense].effect == effect) << sense;
    }
    return senses;
}

bool gets_sight_from(const target_facts *facts, uint32_t other)
{
    return game_gives_sight(facts->game, other, facts->team);
}

/* The obstacles after NONE, up to and including RANGE, mean that the viewer cannot reach the cell
 * at all. */
bool viewer_in_range(const viewer_line *viewer)
{
    sightline_obstacle obstacle = viewer->line.obstacle;
    return obstacle == SIGHTLINE_OBSTACLE_NONE || obstacle > SIGHTLINE_OBSTACLE_RANGE;
}

static sightline_line line_to(const target_facts *facts, sightline_actor viewer,
                              sightline_cell cell)
{
    sightline_line line = {SIGHTLINE_OBSTACLE_OFF_MAP, cell};
    (void)sightline_line_from_actor(facts->game->world, viewer, cell, &line);
    return line;
}

/* Returns those of `senses` with which the team covers the cell. */
static uint32_t senses_covering(const target_facts *facts, uint32_t senses, uint32_t team,
                                sightline_cell cell)
{
    uint32_t found = 0;
    for (uint32_t rest = senses; rest != 0; rest &= rest - 1) {
        uint32_t sense = sl_lowest_bit(rest);
        bool covered = false;
        (void)sightline_sense_covers(facts->game->world, sense, team, cell, &covered);
        found |= (uint32_t)covered << sense;
    }
    return found;
}

/* Adds what is true of one cell of the target to the facts. */
static void examine_cell(target_facts *facts, sightline_cell cell)
{
    uint32_t jammers = senses_with_effect(facts->game, SIGHTLINE_EFFECT_JAM);
    uint32_t on_cell =
        senses_covering(facts, facts->applicable_senses & ~jammers, facts->team, cell);
    facts->covering_senses |= on_cell;
    facts->jamming_senses |=
        senses_covering(facts, facts->applicable_senses & jammers, facts->target.team, cell);
    facts->seen_and_detected |=
        (on_cell & senses_with_effect(facts->game, SIGHTLINE_EFFECT_SEE)) != 0 &&
        (on_cell & senses_with_effect(facts->game, SIGHTLINE_EFFECT_DETECT)) != 0;
}

target_facts gather_target_facts(const game_state *game, uint32_t team, sightline_actor target)
{
    SL_ASSERT(team < game->teams);
    target_facts facts = {
        .game = game, .team = team, .handle = target, .target = get_actor(game, target)};
    sightline_team_set visible = {0};
    sightline_team_set contact = {0};
    (void)sightline_actor_known_to(game->world, target, &visible, &contact);
    facts.visible = team_set_has(&visible, team);
    facts.contact = team_set_has(&contact, team);
    facts.own = facts.target.team == team;
    facts.shared = !facts.own && gets_sight_from(&facts, facts.target.team);
    facts.spectator = game->sees_all[team];
    for (uint32_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        bool finds = (game->settings.world.senses[sense].finds & facts.target.kinds) != 0;
        facts.applicable_senses |= (uint32_t)finds << sense;
    }
    if (facts.target.cell.x < 0) {
        return facts;
    }
    facts.occupied =
        occupied_cells(game, facts.target.cell, facts.target.width, facts.target.height);
    for (int32_t y = facts.occupied.y0; y <= facts.occupied.y1; y++) {
        for (int32_t x = facts.occupied.x0; x <= facts.occupied.x1; x++) {
            examine_cell(&facts, (sightline_cell){x, y});
        }
    }
    return facts;
}

bool target_in_sight(const target_facts *facts)
{
    const sightline_actor_options *target = &facts->target;
    bool sensed =
        target->stealth
            ? facts->seen_and_detected
            : (facts->covering_senses & senses_with_effect(facts->game, SIGHTLINE_EFFECT_SEE)) != 0;
    bool on_map = target->cell.x >= 0;
    return facts->own || facts->shared ||
           (!target->passenger &&
            (target->always_visible || (on_map && (facts->spectator || sensed))));
}

static void set_line(const target_facts *facts, sightline_actor viewer, sightline_cell cell,
                     viewer_line *result)
{
    result->target_cell = cell;
    result->line = line_to(facts, viewer, cell);
    result->distance = hypot(cell.x - result->viewer.cell.x, cell.y - result->viewer.cell.y);
}

/* Chooses the line to the nearest cell of the target, unless that line is blocked and the viewer
 * sees another cell of the target. */
static void find_best_line(const target_facts *facts, sightline_actor viewer, viewer_line *result)
{
    set_line(facts, viewer, nearest_cell(facts->occupied, result->viewer.cell), result);
    if (result->line.obstacle == SIGHTLINE_OBSTACLE_NONE || !viewer_in_range(result)) {
        return;
    }
    for (int32_t y = facts->occupied.y0; y <= facts->occupied.y1; y++) {
        for (int32_t x = facts->occupied.x0; x <= facts->occupied.x1; x++) {
            if (line_to(facts, viewer, (sightline_cell){x, y}).obstacle ==
                SIGHTLINE_OBSTACLE_NONE) {
                set_line(facts, viewer, (sightline_cell){x, y}, result);
                return;
            }
        }
    }
}

static int sort_group(const viewer_line *viewer)
{
    return (viewer->line.obstacle != SIGHTLINE_OBSTACLE_NONE) + !viewer_in_range(viewer);
}

static int compare_viewer_lines(const void *first, const void *second)
{
    const viewer_line *a = first;
    const viewer_line *b = second;
    if (sort_group(a) != sort_group(b)) {
        return sort_group(a) - sort_group(b);
    }
    if (a->distance != b->distance) {
        return a->distance < b->distance ? -1 : 1;
    }
    return (a->spawn_index > b->spawn_index) - (a->spawn_index < b->spawn_index);
}

viewer_line *list_viewer_lines(const target_facts *facts, size_t *count, cli_error *error)
{
    SL_ASSERT(facts->target.cell.x >= 0);
    size_t actor_count = 0;
    sightline_actor *actors = list_actors(facts->game, &actor_count, error);
    viewer_line *viewers = actors != NULL ? calloc(actor_count + 1, sizeof *viewers) : NULL;
    if (viewers == NULL) {
        free(actors);
        error_out_of_memory(error);
        return NULL;
    }
    *count = 0;
    for (size_t i = 0; i < actor_count; i++) {
        viewer_line result = {.viewer = get_actor(facts->game, actors[i]), .spawn_index = i};
        if (actors[i].bits != facts->handle.bits && gets_sight_from(facts, result.viewer.team)) {
            find_best_line(facts, actors[i], &result);
            viewers[(*count)++] = result;
        }
    }
    free(actors);
    qsort(viewers, *count, sizeof *viewers, compare_viewer_lines);
    return viewers;
}
