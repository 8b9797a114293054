#include "wire/random_game.h"

#include <stdlib.h>

#include "support/testing.h"

match match_create(uint64_t seed, script_shape shape, sightline_allocator allocator)
{
    match it = {.script = script_create(seed, shape), .random = {~seed}};
    sightline_world_options options = it.script.rules;
    options.threads = 1;
    options.allocator = allocator;
    assert_ok(sightline_map_create(&it.script.map, &options.map));
    assert_ok(sightline_world_create(&options, &it.seat.world));
    sightline_map_release(options.map);
    options.map = NULL;
    it.seat.options = options;
    return it;
}

void match_destroy(match *it)
{
    sightline_world_destroy(it->seat.world);
    free(it->seat.actors);
    free(it->seat.sources);
    script_destroy(&it->script);
}

script_shape match_shape(uint64_t seed)
{
    rng random = {seed};
    script_shape shape = {.radius = 12, .all_rules = true};
    shape.width = 1 + rng_below(&random, 150);
    shape.height = 1 + rng_below(&random, 100);
    shape.teams = 2 + rng_below(&random, 3);
    shape.actors = 10 + rng_below(&random, 120);
    return shape;
}

void match_command(match *it)
{
    script_write(&it->script, sightline_world_frame(it->seat.world));
    size_t count = it->script.command_count;
    for (size_t next = 0; next < count;) {
        assert_ok(seat_give(&it->seat, &it->script.commands[next], count - next, &next));
    }
    script_drop(&it->script, count);
}

void match_play(match *it)
{
    match_command(it);
    assert_ok(rng_percent(&it->random, 15) ? sightline_world_refresh(it->seat.world)
                                           : sightline_world_step(it->seat.world));
}

void match_reload(match *it)
{
    size_t size = 0;
    assert_status(sightline_world_save(it->seat.world, NULL, 0, NULL, 0, &size),
                  SIGHTLINE_ERROR_BUFFER);
    void *save = zeroed(size, 1);
    assert_ok(sightline_world_save(it->seat.world, NULL, 0, save, size, &size));
    sightline_world_destroy(it->seat.world);
    assert_ok(sightline_world_load(save, size, &it->seat.options, &it->seat.world));
    free(save);
}
