#include "save/golden_world.h"

#include "base/hash.h"
#include "base/little_endian.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 70, HEIGHT = 12 };

static sightline_world *create_world(void)
{
    uint8_t walls[HEIGHT][WIDTH] = {{0}};
    uint16_t heights[HEIGHT][WIDTH] = {{0}};
    walls[5][66] = 1;
    heights[2][68] = 40000;
    sightline_map_options ground = sightline_map_defaults(WIDTH, HEIGHT);
    ground.walls = walls[0];
    ground.heights = heights[0];
    sightline_world_options options = sightline_world_defaults(0, 0);
    assert_ok(sightline_map_create(&ground, &options.map));
    options.teams = 4;
    options.threads = 1;
    options.cell_size = 2;
    options.handle_tag = 77;
    options.tracked_contacts = true;
    options.senses[SIGHTLINE_SENSE_DETECT].model = SIGHTLINE_MODEL_OF_WORLD;
    options.senses[SIGHTLINE_SENSE_RADAR].coarseness = 2;
    options.senses[SIGHTLINE_SENSE_JAMMER].coarseness = 2;
    options.senses[SIGHTLINE_SENSE_SONAR].coarseness = 2;
    sightline_world *world = NULL;
    assert_ok(sightline_world_create(&options, &world));
    sightline_map_release(options.map);
    sightline_pair_options pairs = sightline_pair_defaults();
    pairs.response = 3;
    assert_ok(sightline_pairs_enable(world, &pairs));
    return world;
}

static sightline_actor spawn(sightline_world *world, uint64_t id, uint32_t team, double x,
                             double sight)
{
    sightline_actor_options options = sightline_actor_defaults();
    options.id = id;
    options.type = 1000 + (uint32_t)id;
    options.team = team;
    options.position = (sightline_point){x, 11};
    options.sight = sight;
    options.ghost = id == 2;
    options.blocks = id == 2;
    options.width = id == 2 ? 2 : 1;
    options.hide_delay = id == 3 ? 6 : 0;
    options.cone = id == 5 ? 90 : 360;
    sightline_actor actor;
    assert_ok(sightline_actor_spawn(world, &options, &actor));
    return actor;
}

sightline_world *golden_world_create(void)
{
    sightline_world *world = create_world();
    sightline_actor scout = spawn(world, 1, 0, 21, 12);
    sightline_actor tower = spawn(world, 2, 1, 15, 0);
    spawn(world, 3, 1, 25, 8);
    sightline_actor far = spawn(world, 4, 1, 121, 10);
    spawn(world, 5, 2, 115, 14);
    sightline_source_options radar = sightline_source_defaults();
    radar.follow = scout;
    radar.sense = SIGHTLINE_SENSE_RADAR;
    radar.radius = 60;
    assert_ok(sightline_source_add(world, &radar, NULL));
    assert_ok(sightline_terrain_wall(world, (sightline_rect){66, 7, 67, 9}, 3));
    assert_ok(sightline_terrain_brush(world, (sightline_rect){64, 0, 65, 3}, 9));
    assert_ok(sightline_terrain_clear(world, (sightline_rect){66, 5, 66, 5}));
    assert_ok(sightline_team_share(world, 0, 2, true));
    assert_ok(sightline_team_explore_all(world, 3));
    assert_ok(sightline_world_step(world));
    uint64_t id = 0;
    /* This call gives the team wire ids, so the save has some. */
    assert_ok(sightline_wire_id(world, 0, scout, &id));

    assert_ok(sightline_actor_move(world, scout, (sightline_point){61, 11}));
    assert_ok(sightline_world_step(world));

    sightline_source_options flare = sightline_source_defaults();
    flare.team = 1;
    flare.position = (sightline_point){57, 11};
    flare.radius = 10;
    flare.flying = true;
    flare.frames = 5;
    assert_ok(sightline_source_add(world, &flare, NULL));
    assert_ok(sightline_actor_reveal(world, far, 3, 4));
    assert_ok(sightline_actor_remove(world, tower));
    assert_ok(sightline_world_step(world));
    assert_ok(sightline_world_step(world));
    return world;
}

sightline_actor golden_world_actor(const sightline_world *world, uint64_t id)
{
    sightline_actor actors[64];
    size_t count = 0;
    assert_ok(sightline_world_actors(world, actors, COUNT_OF(actors), &count));
    for (size_t i = 0; i < count; i++) {
        sightline_actor_options options = sightline_actor_defaults();
        assert_ok(sightline_actor_get(world, actors[i], &options));
        if (options.id == id) {
            return actors[i];
        }
    }
    return (sightline_actor){0};
}

void golden_world_play(sightline_world *world)
{
    uint64_t frame = sightline_world_frame(world);
    assert_ok(sightline_actor_move(world, golden_world_actor(world, 1),
                                   (sightline_point){77 - 4.0 * (double)frame, 11}));
    spawn(world, 100 + frame, (uint32_t)frame % 3, 130 - 3.0 * (double)frame, 5);
    assert_ok(sightline_world_step(world));
}

save_bytes save_of(sightline_world *world)
{
    save_bytes save = {NULL, 0};
    size_t size = 0;
    assert_status(
        sightline_world_save(world, GOLDEN_ATTACHMENT, sizeof GOLDEN_ATTACHMENT, NULL, 0, &size),
        SIGHTLINE_ERROR_BUFFER);
    save.data = zeroed(size, 1);
    assert_ok(sightline_world_save(world, GOLDEN_ATTACHMENT, sizeof GOLDEN_ATTACHMENT, save.data,
                                   size, &save.size));
    assert_int_equal(save.size, size);
    return save;
}

void store_save_if_asked(save_bytes save, const char *path)
{
    if (getenv("SIGHTLINE_STORE_SAVE")) {
        FILE *file = fopen(path, "wb");
        assert_non_null(file);
        assert_int_equal(fwrite(save.data, 1, save.size, file), save.size);
        assert_int_equal(fclose(file), 0);
    }
}

save_bytes read_save(const char *path)
{
    enum { BUFFER_SIZE = 1 << 16 };
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    save_bytes save = {zeroed(BUFFER_SIZE, 1), 0};
    save.size = fread(save.data, 1, BUFFER_SIZE, file);
    assert_int_equal(fclose(file), 0);
    return save;
}

void recompute_checksum(save_bytes save)
{
    size_t body = save.size - sizeof(uint64_t);
    sl_write_little_endian(save.data + body, sl_checksum(save.data, body), sizeof(uint64_t));
}
