/* Implements the sample game. A unit's cell depends only on the seed, the unit and the frame. */
#include "world/sample_game.h"

#include "support/random.h"

sightline_world_options sample_game_options(uint32_t threads)
{
    sightline_world_options options = sightline_world_defaults(SAMPLE_GAME_SIDE, SAMPLE_GAME_SIDE);
    options.threads = threads;
    options.job_size = 2;
    return options;
}

void sample_game_record_status(sample_game *game, sightline_status status)
{
    if (game->status == SIGHTLINE_OK) {
        game->status = status;
    }
}

sightline_cell sample_game_cell(const sample_game *game, uint32_t unit, uint64_t frame)
{
    static const sightline_cell path[SAMPLE_GAME_PERIOD] = {{0, 0}, {1, 0}, {2, 0}, {2, 1},
                                                            {2, 2}, {1, 2}, {0, 2}, {0, 1}};
    rng random = {(uint64_t)game->seed * SAMPLE_GAME_UNITS + unit};
    sightline_cell cell = path[(frame + unit) % SAMPLE_GAME_PERIOD];
    cell.x += rng_between(&random, 0, SAMPLE_GAME_SIDE - 3);
    cell.y += rng_between(&random, 0, SAMPLE_GAME_SIDE - 3);
    return cell;
}

void sample_game_start(sample_game *game, sightline_world_options options, uint32_t seed)
{
    *game = (sample_game){.seed = seed};
    sample_game_record_status(game, sightline_world_create(&options, &game->world));
    for (int32_t x = 10; x < SAMPLE_GAME_SIDE; x += 20) {
        sample_game_record_status(
            game, sightline_terrain_wall(game->world, (sightline_rect){x, 20, x, 70}, 0));
    }
    for (uint32_t i = 0; i < SAMPLE_GAME_UNITS; i++) {
        sightline_actor_options unit = sightline_actor_defaults();
        unit.id = i;
        unit.team = i % 2;
        unit.in_cells = true;
        unit.cell = sample_game_cell(game, i, 0);
        unit.reach = (int32_t)(i % 40);
        sample_game_record_status(game, sightline_actor_spawn(game->world, &unit, &game->units[i]));
    }
}

void sample_game_move(sample_game *game)
{
    sightline_cell cells[SAMPLE_GAME_UNITS];
    for (uint32_t i = 0; i < SAMPLE_GAME_UNITS; i++) {
        cells[i] = sample_game_cell(game, i, sightline_world_frame(game->world) + 1);
    }
    sample_game_record_status(
        game, sightline_actors_move_to_cells(game->world, game->units, cells, SAMPLE_GAME_UNITS));
}

void sample_game_play(sample_game *game, uint32_t frames)
{
    for (uint32_t i = 0; i < frames; i++) {
        sample_game_move(game);
        sample_game_record_status(game, sightline_world_step(game->world));
    }
}

uint64_t sample_game_end(sample_game *game)
{
    sample_game_record_status(game, sightline_world_check(game->world, NULL));
    uint64_t hash = sightline_world_hash(game->world);
    sightline_world_destroy(game->world);
    return game->status == SIGHTLINE_OK ? hash : 0;
}

uint64_t sample_game_hash(uint32_t seed, uint32_t frames)
{
    sample_game game;
    sample_game_start(&game, sample_game_options(1), seed);
    sample_game_play(&game, frames);
    return sample_game_end(&game);
}
