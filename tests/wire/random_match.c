#include "wire/random_match.h"

#include <stdlib.h>

#include "support/testing.h"

static random_match create(uint64_t seed, game_shape shape, sightline_allocator allocator,
                           uint32_t timeline)
{
    random_match match = {.random = {~seed}};
    assert_true(random_game_init(&match.generator, seed, shape));
    sightline_world_options options = match.generator.world_options;
    options.threads = 1;
    options.allocator = allocator;
    options.timeline = timeline;
    assert_ok(sightline_map_create(&match.generator.map_options, &options.map));
    assert_ok(sightline_world_create(&options, &match.runner.world));
    sightline_map_release(options.map);
    options.map = NULL;
    match.options = options;
    return match;
}

random_match match_create(uint64_t seed, game_shape shape, sightline_allocator allocator)
{
    return create(seed, shape, allocator, 0);
}

random_match match_create_on_timeline(uint64_t seed, uint32_t timeline)
{
    return create(seed, match_shape(seed), (sightline_allocator){0}, timeline);
}

void match_destroy(random_match *match)
{
    sightline_world_destroy(match->runner.world);
    game_runner_free(&match->runner);
    random_game_free(&match->generator);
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

void match_queue_commands(random_match *match)
{
    assert_true(
        random_game_generate_frame(&match->generator, sightline_world_frame(match->runner.world)));
    size_t applied = 0;
    assert_ok(game_runner_apply(&match->runner, &match->generator.commands, &applied));
    game_commands_drop(&match->generator.commands, applied);
}

void match_play(random_match *match)
{
    match_queue_commands(match);
    assert_ok(rng_percent(&match->random, 15) ? sightline_world_refresh(match->runner.world)
                                              : sightline_world_step(match->runner.world));
}

void match_reload(random_match *match)
{
    sightline_save_options options = sightline_save_defaults();
    size_t size = 0;
    assert_ok(sightline_world_save_bound(match->runner.world, &options, &size));
    void *save = zeroed(size, 1);
    assert_ok(sightline_world_save_with(match->runner.world, &options, save, size, &size));
    sightline_world_destroy(match->runner.world);
    assert_ok(sightline_world_load(save, size, &match->options, &match->runner.world));
    free(save);
}
