#include "wire/corridor.h"

#include "support/testing.h"

sightline_world_options corridor_options(void)
{
    sightline_world_options options = sightline_world_defaults(CORRIDOR_LENGTH, 1);
    options.threads = 1;
    return options;
}

corridor corridor_create(sightline_world_options options)
{
    corridor scene;
    assert_ok(sightline_world_create(&options, &scene.world));
    sightline_actor_options scout = sightline_actor_defaults();
    scout.sight = 5;
    assert_ok(sightline_actor_spawn(scene.world, &scout, &scene.scout));
    assert_ok(sightline_world_step(scene.world));
    assert_int_equal(id_of(scene, scene.scout), 1);
    return scene;
}

static sightline_actor spawn(corridor scene, double x, uint64_t id, bool ghost)
{
    sightline_actor_options options = sightline_actor_defaults();
    options.id = id;
    options.type = 100 + (uint32_t)id;
    options.team = 1;
    options.position.x = x;
    options.ghost = ghost;
    sightline_actor actor;
    assert_ok(sightline_actor_spawn(scene.world, &options, &actor));
    return actor;
}

sightline_actor spawn_building(corridor scene, double x, uint64_t id)
{
    return spawn(scene, x, id, true);
}

sightline_actor spawn_unit(corridor scene, double x, uint64_t id)
{
    return spawn(scene, x, id, false);
}

void move_and_step(corridor scene, sightline_actor actor, double x)
{
    assert_ok(sightline_actor_move(scene.world, actor, (sightline_point){x, 0}));
    assert_ok(sightline_world_step(scene.world));
}

void walk_to(corridor scene, double x)
{
    move_and_step(scene, scene.scout, x);
}

uint64_t id_of(corridor scene, sightline_actor actor)
{
    uint64_t id = 0;
    sightline_status status = sightline_wire_id(scene.world, 0, actor, &id);
    assert_status(status, id == 0 ? SIGHTLINE_ERROR_HANDLE : SIGHTLINE_OK);
    return id;
}

uint64_t actor_of(corridor scene, uint64_t id)
{
    sightline_actor actor;
    sightline_status status = sightline_wire_actor(scene.world, 0, id, &actor, &(bool){false});
    assert_status(status, actor.bits == 0 ? SIGHTLINE_ERROR_HANDLE : SIGHTLINE_OK);
    return actor.bits;
}
