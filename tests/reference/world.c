/* The reference for "What a team knows" and "Frames and deltas" in docs/rules.md. */
#include "reference/world.h"

#include <stdlib.h>

#include "support/testing.h"

bool ref_alive(const ref_frame *frame, size_t actor)
{
    return actor < frame->scene.actor_count && frame->scene.actors[actor].alive;
}

ref_knowledge ref_knows(const ref_frame *frame, uint32_t team, size_t actor)
{
    return ref_alive(frame, actor) ? frame->teams[team].actors[actor] : (ref_knowledge){0};
}

bool ref_are_enemies(const ref_scene *scene, uint32_t team, uint32_t other)
{
    return team != SIGHTLINE_TEAM_NONE && other != SIGHTLINE_TEAM_NONE &&
           !(ref_gives_sight(scene, team, other) && ref_gives_sight(scene, other, team));
}

/* Returns whether some sense with that effect both finds the actor and covers the cell for the
 * team. */
static bool is_sensed(const ref_frame *frame, uint32_t team, sightline_effect effect,
                      const sightline_actor_options *actor, sightline_cell cell)
{
    if (team == SIGHTLINE_TEAM_NONE) {
        return false;
    }
    for (uint32_t i = 0; i < SIGHTLINE_MAX_SENSES; i++) {
        const sightline_sense *sense = &frame->scene.rules.senses[i];
        if (sense->effect == effect && (sense->finds & actor->kinds) != 0 &&
            ref_covers(frame->coverage, &frame->scene, i, team, cell)) {
            return true;
        }
    }
    return false;
}

/* A condition on one of the cells that an actor covers. */
typedef bool cell_rule(const ref_frame *frame, uint32_t team, const sightline_actor_options *actor,
                       sightline_cell cell);

/* A team watches a cell if it has reveal all, or if a see sense that finds the actor covers it. */
static bool is_watched(const ref_frame *frame, uint32_t team, const sightline_actor_options *actor,
                       sightline_cell cell)
{
    return frame->scene.teams[team].reveal_all ||
           is_sensed(frame, team, SIGHTLINE_EFFECT_SEE, actor, cell);
}

/* A team with reveal all sees every cell. Otherwise a see sense must cover the cell, and for an
 * actor with stealth a detect sense must cover it too. */
static bool is_seen_in_cell(const ref_frame *frame, uint32_t team,
                            const sightline_actor_options *actor, sightline_cell cell)
{
    return frame->scene.teams[team].reveal_all ||
           (is_sensed(frame, team, SIGHTLINE_EFFECT_SEE, actor, cell) &&
            (!actor->stealth || is_sensed(frame, team, SIGHTLINE_EFFECT_DETECT, actor, cell)));
}

/* A contact sense of the team must cover the cell, and no jam sense of the actor's own team may. */
static bool is_contact_in_cell(const ref_frame *frame, uint32_t team,
                               const sightline_actor_options *actor, sightline_cell cell)
{
    return is_sensed(frame, team, SIGHTLINE_EFFECT_CONTACT, actor, cell) &&
           !is_sensed(frame, actor->team, SIGHTLINE_EFFECT_JAM, actor, cell);
}

static bool cell_is_visible(const ref_frame *frame, uint32_t team,
                            const sightline_actor_options *actor, sightline_cell cell)
{
    (void)actor;
    return frame->teams[team].visible[ref_grid_index(&frame->scene.grid, cell)];
}

static bool in_any_cell(cell_rule *rule, const ref_frame *frame, uint32_t team,
                        const sightline_actor_options *actor)
{
    sightline_rect body = ref_body(&frame->scene, actor);
    for (int32_t y = body.y0; y <= body.y1; y++) {
        for (int32_t x = body.x0; x <= body.x1; x++) {
            if (rule(frame, team, actor, (sightline_cell){x, y})) {
                return true;
            }
        }
    }
    return false;
}

/* An actor is in sight wherever it is if it is the team's own or its team shares with the team, or
 * if it is always visible and no passenger. */
static bool is_in_sight_everywhere(const ref_frame *frame, uint32_t team,
                                   const sightline_actor_options *actor)
{
    return ref_gives_sight(&frame->scene, actor->team, team) ||
           (actor->always_visible && !actor->passenger);
}

static bool is_actor_in_sight(const ref_frame *frame, uint32_t team,
                              const sightline_actor_options *actor)
{
    return is_in_sight_everywhere(frame, team, actor) ||
           (!actor->passenger && in_any_cell(is_seen_in_cell, frame, team, actor));
}

static uint64_t later(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* An actor vanishes when it gains stealth, leaves or enters the map, or changes cell by more than 4
 * along an axis. */
static bool vanishes(const ref_world *world, size_t actor)
{
    if (!ref_alive(&world->before, actor)) {
        return false;
    }
    const ref_grid *grid = &world->now.scene.grid;
    const sightline_actor_options *before = &world->before.scene.actors[actor].options;
    const sightline_actor_options *now = &world->now.scene.actors[actor].options;
    return (now->stealth && !before->stealth) ||
           ref_grid_has(grid, now->cell) != ref_grid_has(grid, before->cell) ||
           abs(now->cell.x - before->cell.x) > 4 || abs(now->cell.y - before->cell.y) > 4;
}

/* The hide delay starts when the actor goes out of sight. It ends when the actor vanishes. */
static uint64_t end_of_hide_delay(const ref_world *world, uint32_t team, size_t actor,
                                  bool is_in_sight)
{
    ref_knowledge previous = ref_knows(&world->before, team, actor);
    uint32_t delay = world->now.scene.actors[actor].options.hide_delay;
    bool starts = previous.in_sight && !is_in_sight && delay > 0;
    return vanishes(world, actor)
               ? 0
               : later(previous.delayed_until, starts ? world->before.scene.frame + delay + 1 : 0);
}

/* A reveal holds the actor for its team, and for those with which that team shares. */
static uint64_t end_of_reveals(const ref_world *world, uint32_t team, size_t actor)
{
    const ref_scene *scene = &world->now.scene;
    uint64_t until = ref_knows(&world->before, team, actor).revealed_until;
    for (size_t i = 0; i < scene->reveal_count; i++) {
        const ref_reveal *reveal = &scene->reveals[i];
        if (reveal->actor == actor && ref_gives_sight(scene, reveal->team, team)) {
            until = later(until, reveal->last_frame + 1);
        }
    }
    return until;
}

/* An actor is visible while it is in sight or held. Being a passenger ends every hold. Only an
 * actor that is not visible, and is no passenger, can be a contact. A removed actor got away unless
 * it would be visible had it lived, or the last frame's coverage would have it in sight. */
static ref_knowledge compute_knowledge(const ref_world *world, uint32_t team, size_t actor)
{
    const ref_frame *now = &world->now;
    const sightline_actor_options *options = &now->scene.actors[actor].options;
    ref_knowledge known = {.in_sight = is_actor_in_sight(now, team, options)};
    if (!options->passenger) {
        known.revealed_until = end_of_reveals(world, team, actor);
        known.delayed_until = end_of_hide_delay(world, team, actor, known.in_sight);
    }
    known.visible =
        known.in_sight || now->scene.frame < later(known.revealed_until, known.delayed_until);
    if (!ref_alive(now, actor)) {
        return (ref_knowledge){.death_watched = known.visible ||
                                                is_actor_in_sight(&world->before, team, options)};
    }
    known.contact = !known.visible && !options->passenger &&
                    in_any_cell(is_contact_in_cell, now, team, options);
    return known;
}

/* A reason tells a team no more than it could have watched. */
sightline_reason ref_reason(const ref_world *world, uint32_t team, size_t actor)
{
    const ref_frame *now = &world->now;
    const ref_knowledge *knowledge = &now->teams[team].actors[actor];
    if (!knowledge->visible) {
        return knowledge->death_watched ? SIGHTLINE_REASON_REMOVED : SIGHTLINE_REASON_LEFT;
    }
    const sightline_actor_options *options = &now->scene.actors[actor].options;
    bool is_found_by_sight_alone =
        !options->passenger && !options->stealth &&
        (now->scene.rules.senses[SIGHTLINE_SENSE_SIGHT].finds & options->kinds) != 0;
    bool place_was_watched =
        is_in_sight_everywhere(now, team, options) ||
        (is_found_by_sight_alone && in_any_cell(cell_is_visible, &world->before, team, options));
    bool spawn_was_seen = !ref_alive(&world->before, actor) && place_was_watched;
    return spawn_was_seen ? SIGHTLINE_REASON_SPAWNED : SIGHTLINE_REASON_ENTERED;
}

/* A cell is visible while sense 0 covers it, and is explored once it has been visible. */
static void compute_visible_cells(ref_world *world, uint32_t team)
{
    const ref_scene *scene = &world->now.scene;
    const ref_switches *switches = &scene->teams[team];
    const bool *covered = world->now.coverage->cells[team][SIGHTLINE_SENSE_SIGHT];
    const bool *was_explored = world->before.teams[team].explored;
    ref_team *now = &world->now.teams[team];
    size_t cells = ref_grid_size(&scene->grid);
    for (size_t i = 0; i < cells; i++) {
        now->visible[i] = switches->reveal_all || (covered != NULL && covered[i]);
        now->explored[i] = now->visible[i] || switches->exploring == REF_EXPLORE_ALL ||
                           (was_explored[i] && switches->exploring != REF_FORGET);
    }
}

static void append_ghost(ref_ghosts *ghosts, ref_ghost ghost)
{
    ghosts->items = room_for_one_more(ghosts->items, ghosts->count, sizeof ghost);
    ghosts->items[ghosts->count++] = ghost;
}

/* A ghost is dropped when its actor is visible again, or one of its cells is watched. A ghost is
 * added when an actor with `ghost` leaves, unless it was the team's own or one of the cells that it
 * covered is watched. */
static void update_ghosts(ref_world *world, uint32_t team)
{
    const ref_frame *before = &world->before;
    ref_frame *now = &world->now;
    ref_team *state = &now->teams[team];
    for (size_t i = 0; i < before->teams[team].ghosts.count; i++) {
        ref_ghost ghost = before->teams[team].ghosts.items[i];
        bool dropped = ref_knows(now, team, ghost.actor).visible ||
                       in_any_cell(is_watched, now, team, &ghost.options);
        append_ghost(dropped ? &state->ghosts_dropped : &state->ghosts, ghost);
    }
    for (size_t actor = 0; actor < before->scene.actor_count; actor++) {
        const sightline_actor_options *last_seen = &before->scene.actors[actor].options;
        bool was_hidden =
            ref_knows(before, team, actor).visible && !ref_knows(now, team, actor).visible;
        if (was_hidden && last_seen->ghost && ref_grid_has(&now->scene.grid, last_seen->cell) &&
            !state->actors[actor].death_watched && last_seen->team != team &&
            !in_any_cell(is_watched, now, team, last_seen)) {
            ref_ghost ghost = {actor, before->scene.frame, *last_seen};
            append_ghost(&state->ghosts, ghost);
            append_ghost(&state->ghosts_added, ghost);
        }
    }
}

/* Returns a frame whose coverage is computed, but in which the teams know nothing yet. */
static ref_frame frame_create(const ref_scene *scene)
{
    ref_frame frame = {.scene = ref_scene_copy(scene)};
    frame.coverage = ref_coverage_create(&frame.scene);
    frame.teams = zeroed(scene->rules.teams, sizeof *frame.teams);
    for (uint32_t team = 0; team < scene->rules.teams; team++) {
        frame.teams[team].visible = zeroed(ref_grid_size(&scene->grid), sizeof(bool));
        frame.teams[team].explored = zeroed(ref_grid_size(&scene->grid), sizeof(bool));
        frame.teams[team].actors = zeroed(scene->actor_count, sizeof(ref_knowledge));
    }
    return frame;
}

static void frame_destroy(ref_frame *frame)
{
    for (uint32_t team = 0; team < frame->scene.rules.teams; team++) {
        ref_team *state = &frame->teams[team];
        free(state->visible);
        free(state->explored);
        free(state->actors);
        free(state->ghosts.items);
        free(state->ghosts_added.items);
        free(state->ghosts_dropped.items);
    }
    free(frame->teams);
    ref_coverage_destroy(frame->coverage, &frame->scene);
    ref_scene_destroy(&frame->scene);
}

ref_world *ref_world_create(const sightline_world_options *rules, const sightline_map_options *map)
{
    ref_world *world = zeroed(1, sizeof *world);
    world->scene = ref_scene_create(rules, map);
    world->before = frame_create(&world->scene);
    world->now = frame_create(&world->scene);
    return world;
}

void ref_world_destroy(ref_world *world)
{
    frame_destroy(&world->before);
    frame_destroy(&world->now);
    ref_scene_destroy(&world->scene);
    free(world);
}

void ref_refresh(ref_world *world)
{
    frame_destroy(&world->before);
    world->before = world->now;
    world->now = frame_create(&world->scene);
    for (uint32_t team = 0; team < world->scene.rules.teams; team++) {
        compute_visible_cells(world, team);
        for (size_t actor = 0; actor < world->scene.actor_count; actor++) {
            world->now.teams[team].actors[actor] = compute_knowledge(world, team, actor);
        }
        update_ghosts(world, team);
        world->scene.teams[team].exploring = REF_KEEP_EXPLORED;
    }
    world->scene.reveal_count = 0;
}

/* A step is a refresh that also advances the frame number, on which all timers depend. */
void ref_step(ref_world *world)
{
    world->scene.frame++;
    ref_refresh(world);
}
