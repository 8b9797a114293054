#include "support/seat.h"

#include <inttypes.h>
#include <stdlib.h>

#include "support/testing.h"

static size_t run_length(const command *commands, size_t count)
{
    const command *first = &commands[0];
    size_t length = 1;
    for (const command *next = first + 1; length < count; next++, length++) {
        bool same_units = next->options.in_cells == first->options.in_cells;
        if (next->kind != first->kind || next->fields != first->fields ||
            next->lane != first->lane || (first->kind == COMMAND_MOVE && !same_units)) {
            break;
        }
    }
    return length;
}

typedef struct batch {
    sightline_actor *actors;
    sightline_actor_options *options;
    sightline_point *points;
    sightline_cell *cells;
    size_t count;
} batch;

static sightline_status give_spawns(seat *it, const batch *run)
{
    sightline_status status =
        it->batches ? sightline_actors_spawn(it->world, run->options, run->count, run->actors)
                    : sightline_actor_spawn(it->world, run->options, run->actors);
    for (size_t i = 0; status == SIGHTLINE_OK && i < run->count; i++) {
        it->actors = room_for_one_more(it->actors, it->actor_count, sizeof *it->actors);
        it->actors[it->actor_count++] = run->actors[i];
    }
    return status;
}

static sightline_status give_moves(const seat *it, const command *first, const batch *run)
{
    sightline_world *world = it->world;
    if (first->lane != SCRIPT_NO_LANE) {
        return first->options.in_cells
                   ? sightline_lane_move_to_cells(world, first->lane, run->actors, run->cells,
                                                  run->count)
                   : sightline_lane_move(world, first->lane, run->actors, run->points, run->count);
    }
    if (first->options.in_cells) {
        return sightline_actors_move_to_cells(world, run->actors, run->cells, run->count);
    }
    return it->batches ? sightline_actors_move(world, run->actors, run->points, run->count)
                       : sightline_actor_move(world, run->actors[0], run->points[0]);
}

static sightline_status give_batch(seat *it, const command *first, const batch *run)
{
    switch (first->kind) {
    case COMMAND_SPAWN: return give_spawns(it, run);
    case COMMAND_MOVE: return give_moves(it, first, run);
    case COMMAND_SET:
        return it->batches
                   ? sightline_actors_set(it->world, run->actors, run->options, run->count,
                                          first->fields)
                   : sightline_actor_set(it->world, run->actors[0], run->options, first->fields);
    default:
        return it->batches ? sightline_actors_remove(it->world, run->actors, run->count)
                           : sightline_actor_remove(it->world, run->actors[0]);
    }
}

static sightline_status give_run(seat *it, const command *commands, size_t count)
{
    batch run = {zeroed(count, sizeof *run.actors), zeroed(count, sizeof *run.options),
                 zeroed(count, sizeof *run.points), zeroed(count, sizeof *run.cells), count};
    for (size_t i = 0; i < count; i++) {
        if (commands[i].kind != COMMAND_SPAWN) {
            run.actors[i] = it->actors[commands[i].actor];
        }
        run.options[i] = commands[i].options;
        run.points[i] = commands[i].options.position;
        run.cells[i] = commands[i].options.cell;
    }
    sightline_status status = give_batch(it, commands, &run);
    free(run.actors);
    free(run.options);
    free(run.points);
    free(run.cells);
    return status;
}

static sightline_status give_source(seat *it, const command *add)
{
    sightline_source_options options = add->source_options;
    if (add->actor != REF_NOBODY) {
        options.follow = it->actors[add->actor];
    }
    it->sources = room_for_one_more(it->sources, it->source_count, sizeof *it->sources);
    sightline_status status =
        sightline_source_add(it->world, &options, &it->sources[it->source_count]);
    it->source_count += status == SIGHTLINE_OK;
    return status;
}

static sightline_status give_edit(sightline_world *world, const command *edit)
{
    switch (edit->edit) {
    case REF_WALL: return sightline_terrain_wall(world, edit->rect, edit->value);
    case REF_CLEAR: return sightline_terrain_clear(world, edit->rect);
    case REF_HEIGHT: return sightline_terrain_height(world, edit->rect, edit->value);
    default: return sightline_terrain_brush(world, edit->rect, edit->value);
    }
}

static sightline_status give_one(seat *it, const command *one)
{
    sightline_world *world = it->world;
    switch (one->kind) {
    case COMMAND_REVEAL:
        return sightline_actor_reveal(world, it->actors[one->actor], one->team, one->value);
    case COMMAND_ADD_SOURCE: return give_source(it, one);
    case COMMAND_REMOVE_SOURCE: return sightline_source_remove(world, it->sources[one->source]);
    case COMMAND_EDIT: return give_edit(world, one);
    case COMMAND_SHARE:
        return sightline_team_share(world, one->team, one->other_team, one->value == 1);
    case COMMAND_REVEAL_ALL: return sightline_team_reveal_all(world, one->team, one->value == 1);
    case COMMAND_EXPLORE_ALL: return sightline_team_explore_all(world, one->team);
    case COMMAND_FORGET: return sightline_team_forget(world, one->team);
    default: return give_run(it, one, 1);
    }
}

sightline_status seat_give(seat *it, const command *commands, size_t count, size_t *given)
{
    bool has_batch_call = commands->kind <= COMMAND_REMOVE;
    size_t length = it->batches && has_batch_call ? run_length(commands, count) : 1;
    sightline_status status = length > 1 ? give_run(it, commands, length) : give_one(it, commands);
    *given += status == SIGHTLINE_OK ? length : 0;
    return status;
}

static void reference_give_one(ref_scene *scene, const command *one)
{
    ref_switches *team = &scene->teams[one->team];
    switch (one->kind) {
    case COMMAND_SPAWN: ref_spawn(scene, &one->options); break;
    case COMMAND_MOVE:
    case COMMAND_SET: ref_set(scene, one->actor, &one->options, one->fields); break;
    case COMMAND_REMOVE: ref_remove(scene, one->actor); break;
    case COMMAND_REVEAL: ref_reveal_actor(scene, one->actor, one->team, one->value); break;
    case COMMAND_ADD_SOURCE: ref_add_source(scene, &one->source_options, one->actor); break;
    case COMMAND_REMOVE_SOURCE: ref_remove_source(scene, one->source); break;
    case COMMAND_EDIT: ref_edit_terrain(scene, one->edit, one->rect, one->value); break;
    case COMMAND_SHARE: team->shares_with[one->other_team] = one->value == 1; break;
    case COMMAND_REVEAL_ALL: team->reveal_all = one->value == 1; break;
    case COMMAND_EXPLORE_ALL: team->exploring = REF_EXPLORE_ALL; break;
    case COMMAND_FORGET: team->exploring = REF_FORGET; break;
    }
}

void reference_give(ref_scene *scene, const command *commands, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (commands[i].lane == SCRIPT_NO_LANE) {
            reference_give_one(scene, &commands[i]);
        }
    }
    for (uint32_t lane = 0; lane < SCRIPT_LANES; lane++) {
        for (size_t i = 0; i < count; i++) {
            if (commands[i].lane == lane && scene->actors[commands[i].actor].alive) {
                reference_give_one(scene, &commands[i]);
            }
        }
    }
}

void expect_equal_at(const comparison *at, uint64_t actual, uint64_t expected, const char *what,
                     const char *file, int line)
{
    if (actual == expected) {
        return;
    }
    print_error("%s is %#" PRIx64 ", not %#" PRIx64 "\n"
                "  SIGHTLINE_SEED=%" PRIu64 ", frame %" PRIu64 ", %u threads, instruction set %d\n"
                "  last looked at: team %u, actor %zu, cell (%d, %d)\n",
                what, actual, expected, at->seed, at->reference->now.scene.frame,
                at->seat->options.threads, (int)at->seat->options.simd, at->team, at->actor,
                at->cell.x, at->cell.y);
    _fail(file, line);
}

void expect_list(const comparison *at, const sightline_actor *actors, size_t count,
                 const bool *listed)
{
    size_t expected = 0;
    for (size_t actor = 0; actor < at->reference->now.scene.actor_count; actor++) {
        if (listed[actor] && expected++ < count) {
            expect_equal(at, actors[expected - 1].bits, at->seat->actors[actor].bits);
        }
    }
    expect_equal(at, count, expected);
}
