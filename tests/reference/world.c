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

/* Whether a sense with that effect both finds the actor and covers the cell for the team. */
static bool sensed(const ref_frame *frame, uint32_t team, sightline_effect effect,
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

typedef bool cell_rule(const ref_frame *frame, uint32_t team, const sightline_actor_options *actor,
                       sightline_cell cell);

static bool seen_in(const ref_frame *frame, uint32_t team, const sightline_actor_options *actor,
                    sightline_cell cell)
{
    return frame->scene.teams[team].reveal_all ||
           (sensed(frame, team, SIGHTLINE_EFFECT_SEE, actor, cell) &&
            (!actor->stealth || sensed(frame, team, SIGHTLINE_EFFECT_DETECT, actor, cell)));
}

static bool contact_in(const ref_frame *frame, uint32_t team, const sightline_actor_options *actor,
                       sightline_cell cell)
{
    return sensed(frame, team, SIGHTLINE_EFFECT_CONTACT, actor, cell) &&
           !sensed(frame, actor->team, SIGHTLINE_EFFECT_JAM, actor, cell);
}

static bool fog_lifted_in(const ref_frame *frame, uint32_t team,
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

static bool in_sight_anywhere(const ref_frame *frame, uint32_t team,
                              const sightline_actor_options *actor)
{
    return ref_gives_sight(&frame->scene, actor->team, team) ||
           (actor->always_visible && !actor->passenger);
}

static bool in_sight(const ref_frame *frame, uint32_t team, const sightline_actor_options *actor)
{
    return in_sight_anywhere(frame, team, actor) ||
           (!actor->passenger && in_any_cell(seen_in, frame, team, actor));
}

static uint64_t later(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static uint64_t held_until(const ref_world *world, uint32_t team, size_t actor, bool is_in_sight)
{
    const ref_scene *scene = &world->now.scene;
    ref_knowledge knew = ref_knows(&world->before, team, actor);
    uint64_t until = knew.held_until;
    uint32_t delay = scene->actors[actor].is.hide_delay;
    if (knew.in_sight && !is_in_sight && delay > 0) {
        until = later(until, world->before.scene.frame + delay + 1);
    }
    for (size_t i = 0; i < scene->reveal_count; i++) {
        if (scene->reveals[i].actor == actor && scene->reveals[i].team == team) {
            until = later(until, scene->reveals[i].last_frame + 1);
        }
    }
    return until;
}

static ref_knowledge know(const ref_world *world, uint32_t team, size_t actor)
{
    const ref_frame *now = &world->now;
    const sightline_actor_options *is = &now->scene.actors[actor].is;
    ref_knowledge knows = {.in_sight = in_sight(now, team, is)};
    if (ref_alive(now, actor)) {
        knows.held_until = is->passenger ? 0 : held_until(world, team, actor, knows.in_sight);
        knows.visible = knows.in_sight || now->scene.frame < knows.held_until;
        knows.contact = !knows.visible && !is->passenger && in_any_cell(contact_in, now, team, is);
    }
    return knows;
}

sightline_reason ref_reason(const ref_world *world, uint32_t team, size_t actor)
{
    const ref_frame *now = &world->now;
    const ref_knowledge *knows = &now->teams[team].actors[actor];
    if (!knows->visible) {
        bool seen_to_go = !ref_alive(now, actor) && knows->in_sight;
        return seen_to_go ? SIGHTLINE_REASON_REMOVED : SIGHTLINE_REASON_LEFT;
    }
    const sightline_actor_options *is = &now->scene.actors[actor].is;
    bool plain = !is->passenger && !is->stealth &&
                 (now->scene.rules.senses[SIGHTLINE_SENSE_SIGHT].finds & is->kinds) != 0;
    bool watched = in_sight_anywhere(now, team, is) ||
                   (plain && in_any_cell(fog_lifted_in, &world->before, team, is));
    bool seen_to_come = !ref_alive(&world->before, actor) && watched;
    return seen_to_come ? SIGHTLINE_REASON_SPAWNED : SIGHTLINE_REASON_ENTERED;
}

static void lift_fog(ref_world *world, uint32_t team)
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

static void keep_ghosts(ref_world *world, uint32_t team)
{
    const ref_frame *before = &world->before;
    ref_frame *now = &world->now;
    ref_team *it = &now->teams[team];
    for (size_t i = 0; i < before->teams[team].ghosts.count; i++) {
        ref_ghost ghost = before->teams[team].ghosts.items[i];
        bool dropped = ref_knows(now, team, ghost.actor).visible ||
                       in_any_cell(fog_lifted_in, now, team, &ghost.was);
        append_ghost(dropped ? &it->ghosts_dropped : &it->ghosts, ghost);
    }
    for (size_t actor = 0; actor < before->scene.actor_count; actor++) {
        const sightline_actor_options *was = &before->scene.actors[actor].is;
        bool lost = ref_knows(before, team, actor).visible && !ref_knows(now, team, actor).visible;
        if (lost && was->ghost && ref_grid_has(&now->scene.grid, was->cell) &&
            !in_any_cell(fog_lifted_in, now, team, was)) {
            ref_ghost ghost = {actor, before->scene.frame, *was};
            append_ghost(&it->ghosts, ghost);
            append_ghost(&it->ghosts_added, ghost);
        }
    }
}

/* A frame in which the teams know nothing yet. */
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
        ref_team *it = &frame->teams[team];
        free(it->visible);
        free(it->explored);
        free(it->actors);
        free(it->ghosts.items);
        free(it->ghosts_added.items);
        free(it->ghosts_dropped.items);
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
        lift_fog(world, team);
        for (size_t actor = 0; actor < world->scene.actor_count; actor++) {
            world->now.teams[team].actors[actor] = know(world, team, actor);
        }
        keep_ghosts(world, team);
        world->scene.teams[team].exploring = REF_KEEP_EXPLORED;
    }
    world->scene.reveal_count = 0;
}

void ref_step(ref_world *world)
{
    world->scene.frame++;
    ref_refresh(world);
}
