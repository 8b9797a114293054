/* The reference for "What a team knows" and "Frames and deltas" in docs/rules.md. */
#include "reference/world.h"

#include <stdlib.h>
#include <string.h>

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

/* Returns whether a jam sense of the actor's own team stops that contact sense in the cell. */
static bool is_jammed(const ref_frame *frame, uint32_t contact_sense,
                      const sightline_actor_options *actor, sightline_cell cell)
{
    for (uint32_t i = 0; actor->team != SIGHTLINE_TEAM_NONE && i < SIGHTLINE_MAX_SENSES; i++) {
        const sightline_sense *sense = &frame->scene.rules.senses[i];
        if (sense->effect == SIGHTLINE_EFFECT_JAM && (sense->finds & actor->kinds) != 0 &&
            (sense->jams == 0 || (sense->jams >> contact_sense & 1) != 0) &&
            ref_covers(frame->coverage, &frame->scene, i, actor->team, cell)) {
            return true;
        }
    }
    return false;
}

/* A contact sense of the team must find the actor and cover the cell, and not be jammed there. */
static bool is_contact_in_cell(const ref_frame *frame, uint32_t team,
                               const sightline_actor_options *actor, sightline_cell cell)
{
    for (uint32_t i = 0; i < SIGHTLINE_MAX_SENSES; i++) {
        const sightline_sense *sense = &frame->scene.rules.senses[i];
        if (sense->effect == SIGHTLINE_EFFECT_CONTACT && (sense->finds & actor->kinds) != 0 &&
            ref_covers(frame->coverage, &frame->scene, i, team, cell) &&
            !is_jammed(frame, i, actor, cell)) {
            return true;
        }
    }
    return false;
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

/* Applies the frame's reveals and overrides to what the team knew of the actor. A reveal also
 * reaches the teams with which its team shares. `auto` ends a reveal, and `hide` ends every hold.
 */
static ref_knowledge after_orders(const ref_world *world, uint32_t team, size_t actor)
{
    const ref_scene *scene = &world->now.scene;
    ref_knowledge known = ref_knows(&world->before, team, actor);
    for (const ref_order *order = scene->orders; order < scene->orders + scene->order_count;
         order++) {
        if (order->type == REF_ORDER_REVEAL && order->actor == actor &&
            ref_gives_sight(scene, order->team, team)) {
            known.revealed_until = later(known.revealed_until, order->last_frame + 1);
        } else if (order->type == REF_ORDER_OVERRIDE && order->actor == actor &&
                   order->team == team) {
            known.override = order->override;
            known.revealed_until =
                order->override == SIGHTLINE_OVERRIDE_SHOW ? known.revealed_until : 0;
            known.delayed_until =
                order->override == SIGHTLINE_OVERRIDE_HIDE ? 0 : known.delayed_until;
        }
    }
    return known;
}

/* An override comes first. Otherwise an actor is visible while it is in sight or held. The hide
 * delay starts when it goes out of sight, and ends when it vanishes. Being a passenger ends every
 * hold. Only an actor that is not visible, and is no passenger, can be a contact. A removed actor
 * got away unless it would be visible had it lived, or the last frame's coverage would have it in
 * sight. */
static ref_knowledge compute_knowledge(const ref_world *world, uint32_t team, size_t actor)
{
    const ref_frame *now = &world->now;
    const sightline_actor_options *options = &now->scene.actors[actor].options;
    ref_knowledge earlier = after_orders(world, team, actor);
    ref_knowledge known = {.override = earlier.override};
    if (known.override == SIGHTLINE_OVERRIDE_HIDE) {
        return known;
    }
    known.in_sight = is_actor_in_sight(now, team, options);
    if (!options->passenger) {
        bool starts = earlier.in_sight && !known.in_sight && options->hide_delay > 0;
        uint64_t new_end = starts ? world->before.scene.frame + options->hide_delay + 1 : 0;
        known.revealed_until = earlier.revealed_until;
        known.delayed_until = vanishes(world, actor) ? 0 : later(earlier.delayed_until, new_end);
    }
    known.visible = known.override == SIGHTLINE_OVERRIDE_SHOW || known.in_sight ||
                    now->scene.frame < later(known.revealed_until, known.delayed_until);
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

static bool rect_has(sightline_rect rect, int32_t x, int32_t y)
{
    return x >= rect.x0 && x <= rect.x1 && y >= rect.y0 && y <= rect.y1;
}

static void apply_to_explored(const ref_world *world, const ref_order *order, ref_team *state)
{
    const ref_grid *grid = &world->now.scene.grid;
    size_t cells = ref_grid_size(grid);
    if (order->type == REF_ORDER_RESET_EXPLORED) {
        memset(state->explored, order->on, cells);
        memset(state->explored_without_edits, order->on, cells);
        state->explored_all = order->on;
        state->explored_forgotten = !order->on;
    }
    for (size_t i = 0; order->type == REF_ORDER_GIVE_MAP && i < cells; i++) {
        state->explored[i] |= world->before.teams[order->giver].explored[i];
    }
    for (int32_t y = order->rect.y0; order->type == REF_ORDER_EXPLORE && y <= order->rect.y1; y++) {
        for (int32_t x = order->rect.x0; x <= order->rect.x1; x++) {
            state->explored[ref_grid_index(grid, (sightline_cell){x, y})] = order->on;
        }
    }
}

/* A cell is visible while sense 0 covers it. It is explored as the orders say, or if it is visible.
 */
static void compute_visible_cells(ref_world *world, uint32_t team)
{
    const ref_scene *scene = &world->now.scene;
    const bool *covered = world->now.coverage->cells[team][SIGHTLINE_SENSE_SIGHT];
    ref_team *now = &world->now.teams[team];
    size_t cells = ref_grid_size(&scene->grid);
    memcpy(now->explored, world->before.teams[team].explored, cells);
    memcpy(now->explored_without_edits, now->explored, cells);
    for (size_t i = 0; i < scene->order_count; i++) {
        if (scene->orders[i].team == team) {
            apply_to_explored(world, &scene->orders[i], now);
        }
    }
    for (size_t i = 0; i < cells; i++) {
        now->visible[i] = scene->teams[team].reveal_all || (covered != NULL && covered[i]);
        now->explored[i] |= now->visible[i];
        now->explored_without_edits[i] |= now->visible[i];
    }
}

static void append_ghost(ref_ghosts *ghosts, ref_ghost ghost)
{
    ghosts->items = room_for_one_more(ghosts->items, ghosts->count, sizeof ghost);
    ghosts->items[ghosts->count++] = ghost;
}

/* A ghost is dropped when its actor is visible again, or one of its cells is watched. */
static bool is_dropped(const ref_frame *now, uint32_t team, const ref_ghost *ghost)
{
    return ref_knows(now, team, ghost->actor).visible ||
           in_any_cell(is_watched, now, team, &ghost->options);
}

/* A team gains no ghost of an actor that was its own, or that is reported to it as removed. */
static bool may_gain_ghost(const ref_world *world, uint32_t team, size_t actor)
{
    bool was_own =
        ref_alive(&world->before, actor) && world->before.scene.actors[actor].options.team == team;
    bool is_removed = ref_knows(&world->before, team, actor).visible &&
                      world->now.teams[team].actors[actor].death_watched;
    return !was_own && !is_removed;
}

static size_t find_ghost(const ref_ghosts *ghosts, size_t actor)
{
    size_t at = 0;
    while (at < ghosts->count && ghosts->items[at].actor != actor) {
        at++;
    }
    return at;
}

static void remove_ghost(ref_ghosts *ghosts, size_t at)
{
    memmove(&ghosts->items[at], &ghosts->items[at + 1], (--ghosts->count - at) * sizeof(ref_ghost));
}

/* Appends a ghost, and removes any other of the same actor. */
static void replace_ghost(ref_ghosts *ghosts, ref_ghost ghost)
{
    size_t at = find_ghost(ghosts, ghost.actor);
    if (at < ghosts->count) {
        remove_ghost(ghosts, at);
    }
    append_ghost(ghosts, ghost);
}

static bool has_cell_in(const ref_scene *scene, const ref_ghost *ghost, sightline_rect rect)
{
    sightline_rect body = ref_body(scene, &ghost->options);
    bool any = false;
    for (int32_t y = body.y0; y <= body.y1; y++) {
        for (int32_t x = body.x0; x <= body.x1; x++) {
            any |= rect_has(rect, x, y);
        }
    }
    return any;
}

static void apply_to_ghosts(const ref_world *world, const ref_order *order, ref_ghosts *ghosts)
{
    for (size_t i = ghosts->count; order->type == REF_ORDER_DROP_GHOSTS && i-- > 0;) {
        if (has_cell_in(&world->now.scene, &ghosts->items[i], order->rect)) {
            remove_ghost(ghosts, i);
        }
    }
    const ref_ghosts *given = &world->before.teams[order->giver].ghosts;
    for (size_t i = 0; order->type == REF_ORDER_GIVE_MAP && i < given->count; i++) {
        ref_ghost ghost = given->items[i];
        size_t at = find_ghost(ghosts, ghost.actor);
        if (ghost.options.team != order->team && may_gain_ghost(world, order->team, ghost.actor) &&
            !is_dropped(&world->now, order->team, &ghost) &&
            (at == ghosts->count || ghosts->items[at].frame < ghost.frame)) {
            replace_ghost(ghosts, ghost);
        }
    }
}

/* Returns whether the list has a ghost of the same actor, frame and cell. */
static bool has_sighting(const ref_ghosts *ghosts, const ref_ghost *ghost)
{
    size_t at = find_ghost(ghosts, ghost->actor);
    return at < ghosts->count && ghosts->items[at].frame == ghost->frame &&
           ghosts->items[at].options.cell.x == ghost->options.cell.x &&
           ghosts->items[at].options.cell.y == ghost->options.cell.y;
}

/* The orders come first. A ghost is then added when an actor with `ghost` leaves, unless one of the
 * cells that it covered is watched. The deltas are the net change. */
static void update_ghosts(ref_world *world, uint32_t team)
{
    const ref_frame *before = &world->before;
    ref_frame *now = &world->now;
    const ref_ghosts *old = &before->teams[team].ghosts;
    ref_ghosts ghosts = {0};
    for (size_t i = 0; i < old->count; i++) {
        append_ghost(&ghosts, old->items[i]);
    }
    for (size_t i = 0; i < now->scene.order_count; i++) {
        if (now->scene.orders[i].team == team) {
            apply_to_ghosts(world, &now->scene.orders[i], &ghosts);
        }
    }
    for (size_t actor = 0; actor < before->scene.actor_count; actor++) {
        ref_ghost ghost = {actor, before->scene.frame, before->scene.actors[actor].options};
        if (ref_knows(before, team, actor).visible && ghost.options.ghost &&
            ref_grid_has(&now->scene.grid, ghost.options.cell) &&
            may_gain_ghost(world, team, actor) && !is_dropped(now, team, &ghost)) {
            replace_ghost(&ghosts, ghost);
        }
    }
    ref_team *state = &now->teams[team];
    for (size_t i = 0; i < old->count; i++) {
        bool stays =
            has_sighting(&ghosts, &old->items[i]) && !is_dropped(now, team, &old->items[i]);
        append_ghost(stays ? &state->ghosts : &state->ghosts_dropped, old->items[i]);
    }
    for (size_t i = 0; i < ghosts.count; i++) {
        if (!has_sighting(old, &ghosts.items[i])) {
            append_ghost(&state->ghosts, ghosts.items[i]);
            append_ghost(&state->ghosts_added, ghosts.items[i]);
        }
    }
    free(ghosts.items);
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
        frame.teams[team].explored_without_edits =
            zeroed(ref_grid_size(&scene->grid), sizeof(bool));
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
        free(state->explored_without_edits);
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
    }
    world->scene.order_count = 0;
}

/* A step is a refresh that also advances the frame number, on which all timers depend. */
void ref_step(ref_world *world)
{
    world->scene.frame++;
    ref_refresh(world);
}
