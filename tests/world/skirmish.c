#include "world/skirmish.h"

#include "support/random.h"

sightline_world_options skirmish_options(uint32_t threads)
{
    sightline_world_options options = sightline_world_defaults(SKIRMISH_SIDE, SKIRMISH_SIDE);
    options.threads = threads;
    options.job_size = 2;
    return options;
}

void skirmish_note(skirmish *it, sightline_status status)
{
    if (it->status == SIGHTLINE_OK) {
        it->status = status;
    }
}

sightline_cell skirmish_cell(const skirmish *it, uint32_t unit, uint64_t frame)
{
    static const sightline_cell lap[SKIRMISH_LAP] = {{0, 0}, {1, 0}, {2, 0}, {2, 1},
                                                     {2, 2}, {1, 2}, {0, 2}, {0, 1}};
    rng random = {(uint64_t)it->seed * SKIRMISH_UNITS + unit};
    sightline_cell cell = lap[(frame + unit) % SKIRMISH_LAP];
    cell.x += rng_between(&random, 0, SKIRMISH_SIDE - 3);
    cell.y += rng_between(&random, 0, SKIRMISH_SIDE - 3);
    return cell;
}

void skirmish_start(skirmish *it, sightline_world_options options, uint32_t seed)
{
    *it = (skirmish){.seed = seed};
    skirmish_note(it, sightline_world_create(&options, &it->world));
    for (int32_t x = 10; x < SKIRMISH_SIDE; x += 20) {
        skirmish_note(it, sightline_terrain_wall(it->world, (sightline_rect){x, 20, x, 70}, 0));
    }
    for (uint32_t i = 0; i < SKIRMISH_UNITS; i++) {
        sightline_actor_options unit = sightline_actor_defaults();
        unit.id = i;
        unit.team = i % 2;
        unit.in_cells = true;
        unit.cell = skirmish_cell(it, i, 0);
        unit.reach = (int32_t)(i % 40);
        skirmish_note(it, sightline_actor_spawn(it->world, &unit, &it->units[i]));
    }
}

void skirmish_move(skirmish *it)
{
    sightline_cell cells[SKIRMISH_UNITS];
    for (uint32_t i = 0; i < SKIRMISH_UNITS; i++) {
        cells[i] = skirmish_cell(it, i, sightline_world_frame(it->world) + 1);
    }
    skirmish_note(it, sightline_actors_move_to_cells(it->world, it->units, cells, SKIRMISH_UNITS));
}

void skirmish_play(skirmish *it, uint32_t frames)
{
    for (uint32_t i = 0; i < frames; i++) {
        skirmish_move(it);
        skirmish_note(it, sightline_world_step(it->world));
    }
}

uint64_t skirmish_end(skirmish *it)
{
    skirmish_note(it, sightline_world_check(it->world, NULL));
    uint64_t hash = sightline_world_hash(it->world);
    sightline_world_destroy(it->world);
    return it->status == SIGHTLINE_OK ? hash : 0;
}

uint64_t skirmish_hash(uint32_t seed, uint32_t frames)
{
    skirmish it;
    skirmish_start(&it, skirmish_options(1), seed);
    skirmish_play(&it, frames);
    return skirmish_end(&it);
}
