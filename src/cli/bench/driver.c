#include "cli/bench/driver.h"

#include "platform/clock.h"
#include "platform/intrinsics.h"

#include <stdlib.h>

static sightline_status create_world(const scene *wanted, sightline_world **world)
{
    sightline_world_options options = wanted->world;
    options.actor_capacity = wanted->units;
    if (options.map) {
        return sightline_world_create(&options, world);
    }

    sightline_map_options layers = terrain_map_options(wanted->ground);
    sightline_status status = sightline_map_create(&layers, &options.map);
    if (status != SIGHTLINE_OK) {
        return status;
    }
    status = sightline_world_create(&options, world);
    sightline_map_release(options.map);
    return status;
}

static sightline_status spawn(rig *test, const workload *load, uint32_t unit)
{
    sightline_actor_options options = sightline_actor_defaults();
    options.id = unit;
    options.team = load->units[unit].team;
    options.position = workload_position(load, unit);
    options.sight = workload_sight(load, unit);
    options.eye = load->scene.eye;
    return sightline_actor_spawn(test->world, &options, &test->actors[unit]);
}

sightline_status rig_open(rig *test, const workload *load)
{
    uint32_t units = load->scene.units;
    *test = (rig){.actors = calloc(units, sizeof *test->actors),
                  .batch = calloc(units, sizeof *test->batch),
                  .positions = calloc(units, sizeof *test->positions)};
    if (!test->actors || !test->batch || !test->positions) {
        return SIGHTLINE_ERROR_MEMORY;
    }
    sightline_status status = create_world(&load->scene, &test->world);
    if (status == SIGHTLINE_OK && load->scene.has_pairs) {
        status = sightline_pairs_enable(test->world, &load->scene.pairs);
    }
    for (uint32_t unit = 0; unit < units && status == SIGHTLINE_OK; unit++) {
        status = spawn(test, load, unit);
    }
    return status;
}

void rig_gather(rig *test, const workload *load)
{
    for (uint32_t i = 0; i < load->moved_count; i++) {
        test->batch[i] = test->actors[load->moved[i]];
        test->positions[i] = workload_position(load, load->moved[i]);
    }
}

sightline_status rig_hand_in(const rig *test, const workload *load)
{
    return sightline_actors_move(test->world, test->batch, test->positions, load->moved_count);
}

sightline_status rig_fetch(const rig *test, const workload *load, frame_cost *cost)
{
    const scene *played = &load->scene;
    for (uint32_t team = 0; team < played->world.teams; team++) {
        sightline_deltas deltas;
        sightline_status status = sightline_team_deltas(test->world, team, &deltas);
        if (status != SIGHTLINE_OK) {
            return status;
        }
        cost->actors_changed += deltas.shown_count + deltas.hidden_count;
    }
    sightline_pair_deltas pairs = {0};
    sightline_status status =
        played->has_pairs ? sightline_pairs_deltas(test->world, &pairs) : SIGHTLINE_OK;
    cost->pairs_changed += pairs.shown_count + pairs.hidden_count;
    return status;
}

static sightline_status count_work(const rig *test, const workload *load, frame_cost *cost)
{
    sightline_stats stats = {0};
    sightline_status status = sightline_world_stats(test->world, &stats);
    for (int phase = 0; phase < SIGHTLINE_PHASE_COUNT; phase++) {
        cost->phase_ns[phase] += stats.phase_ns[phase];
    }
    cost->serial_ns += stats.serial_ns;
    cost->longest_jobs_ns += stats.longest_jobs_ns;
    cost->pairs_checked += stats.pairs_checked;
    cost->moves += load->moved_count;

    for (uint32_t team = 0; team < load->scene.world.teams && status == SIGHTLINE_OK; team++) {
        sightline_deltas deltas = {0};
        status = sightline_team_deltas(test->world, team, &deltas);
        for (size_t i = 0; i < deltas.cell_count; i++) {
            cost->cells_changed += sl_count_bits(deltas.cells[i].shown | deltas.cells[i].hidden);
        }
    }
    return status;
}

sightline_status rig_frame(rig *test, const workload *load, frame_cost *cost)
{
    *cost = (frame_cost){0};
    rig_gather(test, load);

    uint64_t start = sl_now_ns();
    sightline_status status = rig_hand_in(test, load);
    cost->hand_in_ns = sl_now_ns() - start;
    if (status == SIGHTLINE_OK) {
        status = sightline_world_step(test->world);
    }
    if (status == SIGHTLINE_OK) {
        status = rig_fetch(test, load, cost);
    }
    cost->ns = sl_now_ns() - start;

    return status == SIGHTLINE_OK ? count_work(test, load, cost) : status;
}

void rig_close(rig *test)
{
    sightline_world_destroy(test->world);
    free(test->actors);
    free(test->batch);
    free(test->positions);
    *test = (rig){0};
}

sightline_status rig_start(rig *test, workload *load, const scene *wanted)
{
    *test = (rig){0};
    sightline_status status = workload_create(load, wanted);
    if (status == SIGHTLINE_OK) {
        status = rig_open(test, load);
    }
    return status == SIGHTLINE_OK ? sightline_world_step(test->world) : status;
}

sightline_status rig_play(rig *test, workload *load, uint32_t frames, tally *costs)
{
    sightline_status status = SIGHTLINE_OK;
    for (uint32_t frame = 0; frame < frames && status == SIGHTLINE_OK; frame++) {
        frame_cost cost;
        workload_advance(load);
        status = rig_frame(test, load, &cost);
        if (status == SIGHTLINE_OK) {
            status = tally_add(costs, &cost);
        }
    }
    return status;
}

sightline_status rig_run(const scene *wanted, uint32_t frames, tally *costs, rig_outcome *outcome)
{
    workload load;
    rig test;
    *outcome = (rig_outcome){.options = sightline_world_defaults(0, 0)};
    sightline_status status = rig_start(&test, &load, wanted);
    if (status == SIGHTLINE_OK) {
        status = rig_play(&test, &load, frames, costs);
    }
    if (status == SIGHTLINE_OK) {
        status = sightline_world_get_options(test.world, &outcome->options);
    }
    if (status == SIGHTLINE_OK) {
        status = sightline_world_memory(test.world, &outcome->memory);
    }
    outcome->hash = sightline_world_hash(test.world);
    rig_close(&test);
    workload_destroy(&load);
    return status;
}
