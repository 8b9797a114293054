#include "wire/random_game.h"

#include <stdlib.h>

#include "support/testing.h"

match match_create(uint64_t seed, game_shape shape, sightline_allocator allocator)
{
    match it = {.random = {~seed}};
    assert_true(random_game_init(&it.script, seed, shape));
    sightline_world_options options = it.script.world_options;
    options.threads = 1;
    options.allocator = allocator;
    assert_ok(sightline_map_create(&it.script.map_options, &options.map));
    assert_ok(sightline_world_create(&options, &it.runner.world));
    sightline_map_release(options.map);
    options.map = NULL;
    it.options = options;
    return it;
}

void match_destroy(match *it)
{
    sightline_world_destroy(it->runner.world);
    game_runner_free(&it->runner);
    random_game_free(&it->script);
}

game_shape match_shape(uint64_t seed)
{
    rng random = {seed};
    game_shape shape = {.radius = 12, .rules = GAME_RULES_ALL};
    shape.width = 1 + rng_below(&random, 150);
    shape.height = 1 + rng_below(&random, 100);
    shape.teams = 2 + rng_below(&random, 3);
    shape.actors = 10 + rng_below(&random, 120);
    return shape;
}

void match_command(match *it)
{
    assert_true(random_game_generate_frame(&it->script, sightline_world_frame(it->runner.world)));
    size_t applied = 0;
    assert_ok(game_runner_apply(&it->runner, &it->script.commands, &applied));
    game_commands_drop(&it->script.commands, applied);
}

void match_play(match *it)
{
    match_command(it);
    assert_ok(rng_percent(&it->random, 15) ? sightline_world_refresh(it->runner.world)
                                           : sightline_world_step(it->runner.world));
}

void match_reload(match *it)
{
    size_t size = 0;
    assert_status(sightline_world_save(it->runner.world, NULL, 0, NULL, 0, &size),
                  SIGHTLINE_ERROR_BUFFER);
    void *save = zeroed(size, 1);
    assert_ok(sightline_world_save(it->runner.world, NULL, 0, save, size, &size));
    sightline_world_destroy(it->runner.world);
    assert_ok(sightline_world_load(save, size, &it->options, &it->runner.world));
    free(save);
}
