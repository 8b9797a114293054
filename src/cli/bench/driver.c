#include "cli/bench/driver.h"

#include "cli/bench/match_rules.h"
#include "platform/clock.h"
#include "platform/intrinsics.h"

#include <stdlib.h>

static sightline_status create_world(const bench_scene *scene, sightline_world **world)
{
    sightline_world_options options = scene->world;
    options.actor_capacity = scene->units;
    if (scene->workload == WORKLOAD_MATCH) {
        match_define_senses(&options);
    }
    if (options.map) {
        return sightline_world_create(&options, world);
    }

    sightline_map_options layers = terrain_map_options(scene->terrain);
    sightline_status status = sightline_map_create(&layers, &options.map);
    if (status != SIGHTLINE_OK) {
        return status;
    }
    status = sightline_world_create(&options, world);
    sightline_map_release(options.map);
    return status;
}

static sightline_status spawn(bench_driver *driver, const workload *load, uint32_t unit)
{
    sightline_actor_options options = sightline_actor_defaults();
    options.id = workload_id(load, unit);
    options.team = load->units[unit].team;
    options.position = workload_position(load, unit);
    options.sight = workload_sight(load, unit);
    options.eye = load->scene.eye;
    uint32_t traits = load->scene.workload == WORKLOAD_MATCH ? load->units[unit].traits : 0;
    match_apply_traits(traits, &options);
    sightline_status status = sightline_actor_spawn(driver->world, &options, &driver->actors[unit]);
    return status == SIGHTLINE_OK ? match_add_sources(driver->world, driver->actors[unit], traits,
                                                      load->scene.world.cell_size)
                                  : status;
}

sightline_status driver_open(bench_driver *driver, const workload *load)
{
    uint32_t units = load->scene.units;
    *driver = (bench_driver){.actors = calloc(units, sizeof *driver->actors),
                             .batch = calloc(units, sizeof *driver->batch),
                             .positions = calloc(units, sizeof *driver->positions),
                             .targets = calloc(units, sizeof *driver->targets),
                             .target_counts = calloc(units, sizeof *driver->target_counts)};
    if (!driver->actors || !driver->batch || !driver->positions || !driver->targets ||
        !driver->target_counts) {
        return SIGHTLINE_ERROR_MEMORY;
    }
    sightline_status status = create_world(&load->scene, &driver->world);
    if (status == SIGHTLINE_OK && load->scene.has_pairs) {
        status = sightline_pairs_enable(driver->world, &load->scene.pairs);
    }
    if (status == SIGHTLINE_OK) {
        status = match_form_alliances(driver->world, &load->scene);
    }
    for (uint32_t unit = 0; unit < units && status == SIGHTLINE_OK; unit++) {
        status = spawn(driver, load, unit);
    }
    return status;
}

/* The host of the armies hands in every position in every frame, changed or not. */
static bool submits_every_position(const workload *load)
{
    return load->scene.workload != WORKLOAD_WANDER;
}

static uint32_t batch_size(const workload *load)
{
    return submits_every_position(load) ? load->scene.units : load->moved_count;
}

void driver_prepare_moves(bench_driver *driver, const workload *load)
{
    if (submits_every_position(load)) {
        for (uint32_t unit = 0; unit < load->scene.units; unit++) {
            driver->positions[unit] = workload_position(load, unit);
        }
        return;
    }
    for (uint32_t i = 0; i < load->moved_count; i++) {
        driver->batch[i] = driver->actors[load->moved[i]];
        driver->positions[i] = workload_position(load, load->moved[i]);
    }
}

sightline_status driver_submit_moves(bench_driver *driver, const workload *load)
{
    for (uint32_t i = 0; i < load->replaced_count; i++) {
        uint32_t unit = load->replaced[i];
        sightline_status status = sightline_actor_remove(driver->world, driver->actors[unit]);
        if (status == SIGHTLINE_OK) {
            status = spawn(driver, load, unit);
        }
        if (status != SIGHTLINE_OK) {
            return status;
        }
    }
    const sightline_actor *actors = submits_every_position(load) ? driver->actors : driver->batch;
    return sightline_actors_move(driver->world, actors, driver->positions, batch_size(load));
}

static sightline_status find_targets(bench_driver *driver, const workload *load)
{
    const bench_scene *scene = &load->scene;
    sightline_filter filter = sightline_filter_defaults();
    filter.within = scene->within;
    sightline_eyes eyes = scene->targets == TARGETS_OWN ? SIGHTLINE_EYES_OWN : SIGHTLINE_EYES_TEAM;
    return sightline_actors_nearest_enemies(driver->world, driver->actors, scene->units, eyes,
                                            &filter, driver->targets, 1, driver->target_counts);
}

sightline_status driver_fetch_deltas(const bench_driver *driver, const workload *load,
                                     frame_cost *cost)
{
    const bench_scene *scene = &load->scene;
    for (uint32_t team = 0; team < scene->world.teams; team++) {
        sightline_deltas deltas;
        sightline_status status = sightline_team_deltas(driver->world, team, &deltas);
        if (status != SIGHTLINE_OK) {
            return status;
        }
        cost->actors_changed += deltas.shown_count + deltas.hidden_count;
    }
    sightline_pair_deltas pairs = {0};
    sightline_status status =
        scene->has_pairs ? sightline_pairs_deltas(driver->world, &pairs) : SIGHTLINE_OK;
    cost->pairs_changed += pairs.shown_count + pairs.hidden_count;
    return status;
}

/* Adds the step's statistics and its changed cells to `cost`. This runs outside the timed
 * part. */
static sightline_status count_work(const bench_driver *driver, const workload *load,
                                   frame_cost *cost)
{
    sightline_stats stats = {0};
    sightline_status status = sightline_world_stats(driver->world, &stats);
    for (int phase = 0; phase < SIGHTLINE_PHASE_COUNT; phase++) {
        cost->phase_ns[phase] += stats.phase_ns[phase];
    }
    cost->serial_ns += stats.serial_ns;
    cost->pairs_checked += stats.pairs_checked;
    cost->moves += load->moved_count;
    for (uint32_t unit = 0; load->scene.targets != TARGETS_NONE && unit < load->scene.units;
         unit++) {
        cost->targets_found += driver->target_counts[unit];
    }

    for (uint32_t team = 0; team < load->scene.world.teams && status == SIGHTLINE_OK; team++) {
        sightline_deltas deltas = {0};
        status = sightline_team_deltas(driver->world, team, &deltas);
        for (size_t i = 0; i < deltas.cell_count; i++) {
            cost->cells_changed += sl_count_bits(deltas.cells[i].shown | deltas.cells[i].hidden);
        }
    }
    return status;
}

sightline_status driver_tick(bench_driver *driver, const workload *load, frame_cost *cost)
{
    *cost = (frame_cost){0};
    uint64_t start = sl_now_ns();
    sightline_status status = driver_submit_moves(driver, load);
    cost->submit_ns = sl_now_ns() - start;
    if (status == SIGHTLINE_OK) {
        status = sightline_world_step(driver->world);
    }
    if (status == SIGHTLINE_OK) {
        status = driver_fetch_deltas(driver, load, cost);
    }
    cost->ns = sl_now_ns() - start;
    if (status == SIGHTLINE_OK && load->scene.targets != TARGETS_NONE) {
        status = find_targets(driver, load);
        cost->targets_ns = sl_now_ns() - start - cost->ns;
        cost->ns += cost->targets_ns;
    }
    return status;
}

sightline_status driver_frame(bench_driver *driver, const workload *load, frame_cost *cost)
{
    driver_prepare_moves(driver, load);
    sightline_status status = driver_tick(driver, load, cost);
    return status == SIGHTLINE_OK ? count_work(driver, load, cost) : status;
}

void driver_close(bench_driver *driver)
{
    sightline_world_destroy(driver->world);
    free(driver->actors);
    free(driver->batch);
    free(driver->positions);
    free(driver->targets);
    free(driver->target_counts);
    *driver = (bench_driver){0};
}

sightline_status driver_start(bench_driver *driver, workload *load, const bench_scene *scene)
{
    *driver = (bench_driver){0};
    sightline_status status = workload_create(load, scene);
    if (status == SIGHTLINE_OK) {
        status = driver_open(driver, load);
    }
    return status == SIGHTLINE_OK ? sightline_world_step(driver->world) : status;
}

sightline_status driver_play(bench_driver *driver, workload *load, uint32_t frames,
                             frame_stats *stats)
{
    sightline_status status = SIGHTLINE_OK;
    for (uint32_t frame = 0; frame < frames && status == SIGHTLINE_OK; frame++) {
        frame_cost cost;
        workload_advance(load);
        status = driver_frame(driver, load, &cost);
        if (status == SIGHTLINE_OK) {
            status = frame_stats_add(stats, &cost);
        }
    }
    return status;
}

sightline_status driver_run(const bench_scene *scene, uint32_t frames, frame_stats *stats,
                            driver_outcome *outcome)
{
    workload load;
    bench_driver driver;
    *outcome = (driver_outcome){.options = sightline_world_defaults(0, 0)};
    sightline_status status = driver_start(&driver, &load, scene);
    if (status == SIGHTLINE_OK) {
        status = driver_play(&driver, &load, frames, stats);
    }
    if (status == SIGHTLINE_OK) {
        status = sightline_world_get_options(driver.world, &outcome->options);
    }
    if (status == SIGHTLINE_OK) {
        status = sightline_world_memory(driver.world, &outcome->memory);
    }
    outcome->hash = sightline_world_hash(driver.world);
    driver_close(&driver);
    workload_destroy(&load);
    return status;
}
