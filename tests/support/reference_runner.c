/* Turns the commands of a random game into changes of the reference's scene. */
#include "support/reference_runner.h"

static void apply_move(ref_scene *scene, const game_command *command)
{
    sightline_actor_options place = {.position = command->move.position,
                                     .cell = command->move.cell,
                                     .in_cells = command->move.in_cells};
    ref_set(scene, command->actor, &place, SIGHTLINE_SET_POSITION);
}

static void apply_edit(ref_scene *scene, ref_edit edit, const game_command *command)
{
    ref_edit_terrain(scene, edit, command->edit.rect, command->edit.value);
}

/* A bitmap becomes one order for each of its cells. */
static void apply_explore(ref_scene *scene, const game_command *command)
{
    sightline_rect rect = command->area.rect;
    ref_order order = {REF_ORDER_EXPLORE, command->area.team, .rect = rect, .on = command->area.on};
    if (command->area.pattern == 0) {
        ref_give_order(scene, order);
        return;
    }
    for (int32_t y = rect.y0; y <= rect.y1; y++) {
        for (int32_t x = rect.x0; x <= rect.x1; x++) {
            order.rect = (sightline_rect){x, y, x, y};
            if (game_area_has(command, x, y)) {
                ref_give_order(scene, order);
            }
        }
    }
}

static void apply_command(ref_scene *scene, sightline_pair_options *pair_options,
                          const game_command *command)
{
    size_t actor = command->actor == GAME_NO_ACTOR ? REF_NO_ACTOR : command->actor;
    switch (command->type) {
    case GAME_SPAWN: ref_spawn(scene, &command->set.options); break;
    case GAME_MOVE: apply_move(scene, command); break;
    case GAME_SET: ref_set(scene, actor, &command->set.options, command->set.fields); break;
    case GAME_REMOVE: ref_remove(scene, actor); break;
    case GAME_REVEAL_ACTOR:
        ref_reveal_actor(scene, actor, command->reveal.team, command->reveal.frames);
        break;
    case GAME_ADD_SOURCE: ref_add_source(scene, &command->add_source.options, actor); break;
    case GAME_REMOVE_SOURCE: ref_remove_source(scene, command->remove_source.index); break;
    case GAME_WALL: apply_edit(scene, REF_WALL, command); break;
    case GAME_CLEAR: apply_edit(scene, REF_CLEAR, command); break;
    case GAME_HEIGHT: apply_edit(scene, REF_HEIGHT, command); break;
    case GAME_BRUSH: apply_edit(scene, REF_BRUSH, command); break;
    case GAME_SHARE:
        scene->teams[command->team.index].shares_with[command->team.receiver] = command->team.on;
        break;
    case GAME_ALLY:
        ref_ally(scene, command->ally.teams, GAME_ALLIANCE_TEAMS, command->ally.on);
        break;
    case GAME_REVEAL_ALL: scene->teams[command->team.index].reveal_all = command->team.on; break;
    case GAME_EXPLORE_ALL:
    case GAME_FORGET:
        ref_give_order(scene, (ref_order){REF_ORDER_RESET_EXPLORED, command->team.index,
                                          .on = command->type == GAME_EXPLORE_ALL});
        break;
    case GAME_GIVE_MAP:
        ref_give_order(scene, (ref_order){REF_ORDER_GIVE_MAP, command->team.receiver,
                                          .giver = command->team.index});
        break;
    case GAME_EXPLORE: apply_explore(scene, command); break;
    case GAME_DROP_GHOSTS:
        ref_give_order(scene, (ref_order){REF_ORDER_DROP_GHOSTS, command->area.team,
                                          .rect = command->area.rect});
        break;
    case GAME_OVERRIDE:
        ref_give_order(scene, (ref_order){REF_ORDER_OVERRIDE, command->override.team,
                                          .actor = actor, .override = command->override.value});
        break;
    case GAME_SET_SOURCE:
        ref_set_source(scene, command->set_source.index, &command->set_source.options,
                       command->set_source.fields);
        break;
    case GAME_SET_PACE:
        pair_options->response = command->pace.response;
        pair_options->budget = command->pace.budget;
        break;
    }
}

/* The moves in lanes come last, lane by lane, and the move of a removed actor is dropped. */
void reference_apply(ref_scene *scene, sightline_pair_options *pair_options,
                     const game_command *commands, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!game_command_uses_lane(&commands[i])) {
            apply_command(scene, pair_options, &commands[i]);
        }
    }
    for (uint32_t lane = 0; lane < GAME_LANES; lane++) {
        for (size_t i = 0; i < count; i++) {
            const game_command *command = &commands[i];
            if (command->type == GAME_MOVE && command->move.lane == lane &&
                scene->actors[command->actor].alive) {
                apply_move(scene, command);
            }
        }
    }
}
