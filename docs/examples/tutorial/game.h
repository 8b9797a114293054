/* A scout walks east, past a guard who stands behind a wall. */
#include "common.h"

enum { SCOUT, GUARD, FIRST_ID = 100, FRAME_COUNT = 8 };

static sightline_actor actors[UNIT_COUNT];
static sightline_point positions[UNIT_COUNT] = {{0, 4}, {16, 10}};

static sightline_world *start_game(void)
{
    sightline_world_options options = sightline_world_defaults(MAP_SIZE, MAP_SIZE);
    sightline_world *world;
    check(sightline_world_create(&options, &world));
    check(sightline_terrain_wall(world, (sightline_rect){8, 7, 16, 7}, 0));
    for (int i = 0; i < UNIT_COUNT; i++) {
        sightline_actor_options unit = sightline_actor_defaults();
        unit.id = FIRST_ID + (uint64_t)i;
        unit.team = i == SCOUT ? PLAYER_TEAM : 1;
        unit.position = positions[i];
        unit.sight = 10;
        check(sightline_actor_spawn(world, &unit, &actors[i]));
    }
    return world;
}

static void tick_game(sightline_world *world)
{
    positions[SCOUT].x += 3.5;
    check(sightline_actors_move(world, actors, positions, UNIT_COUNT));
    check(sightline_world_step(world));
}
