#include "world/sample_game.h"

#include "support/random.h"

sightline_world_options sample_game_options(uint32_t threads)
{
    sightline_world_options options = sightline_world_defaults(SAMPLE_GAME_SIDE, SAMPLE_GAME_SIDE);
    options.threads = threads;
    options.job_size = 2;
    return options;
}

void sample_game_note(sample_game *it, sightline_status status)
{
    if (it->status == SIGHTLINE_OK) {
        it->status = status;
    }
}

sightline_cell sample_game_cell(const sample_game *it, uint32_t unit, uint64_t frame)
{
    static const sightline_cell lap[SAMPLE_GAME_LAP] = {{0, 0}, {1, 0}, {2, 0}, {2, 1},
                                                        {2, 2}, {1, 2}, {0, 2}, {0, 1}};
    rng random = {(uint64_t)it->seed * SAMPLE_GAME_UNITS + unit};
    sightline_cell cell = lap[(frame + unit) % SAMPLE_GAME_LAP];
    cell.x += rng_between(&random, 0, SAMPLE_GAME_SIDE - 3);
    cell.y += rng_between(&random, 0, SAMPLE_GAME_SIDE - 3);
    return cell;
}

void sample_game_start(sample_game *it, sightline_world_options options, uint32_t seed)
{
    *it = (sample_game){.seed = seed};
    sample_game_note(it, sightline_world_create(&options, &it->world));
    for (int32_t x = 10; x < SAMPLE_GAME_SIDE; x += 20) {
        sample_game_note(it, sightline_terrain_wall(it->world, (sightline_rect){x, 20, x, 70}, 0));
    }
    for (uint32_t i = 0; i < SAMPLE_GAME_UNITS; i++) {
        sightline_actor_options unit = sightline_actor_defaults();
        unit.id = i;
        unit.team = i % 2;
        unit.in_cells = true;
        unit.cell = sample_game_cell(it, i, 0);
        unit.reach = (int32_t)(i % 40);
        sample_game_note(it, sightline_actor_spawn(it->world, &unit, &it->units[i]));
    }
}

void sample_game_move(sample_game *it)
{
    sightline_cell cells[SAMPLE_GAME_UNITS];
    for (uint32_t i = 0; i < SAMPLE_GAME_UNITS; i++) {
        cells[i] = sample_game_cell(it, i, sightline_world_frame(it->world) + 1);
    }
    sample_game_note(
        it, sightline_actors_move_to_cells(it->world, it->units, cells, SAMPLE_GAME_UNITS));
}

void sample_game_play(sample_game *it, uint32_t frames)
{
    for (uint32_t i = 0; i < frames; i++) {
        sample_game_move(it);
        sample_game_note(it, sightline_world_step(it->world));
    }
}

uint64_t sample_game_end(sample_game *it)
{
    sample_game_note(it, sightline_world_check(it->world, NULL));
    uint64_t hash = sightline_world_hash(it->world);
    sightline_world_destroy(it->world);
    return it->status == SIGHTLINE_OK ? hash : 0;
}

uint64_t sample_game_hash(uint32_t seed, uint32_t frames)
{
    sample_game it;
    sample_game_start(&it, sample_game_options(1), seed);
    sample_game_play(&it, frames);
    return sample_game_end(&it);
}
