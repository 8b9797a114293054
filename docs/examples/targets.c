/* This example chooses targets. Each turret fires at the nearest ground enemy that it sees within
 * its weapon's range. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <sightline/sightline.h>

enum { TURRET_COUNT = 2 };

static void check(sightline_status status)
{
    if (status != SIGHTLINE_OK) {
        fprintf(stderr, "targets: %s\n", sightline_last_error());
        exit(EXIT_FAILURE);
    }
}

static sightline_actor spawn(sightline_world *world, uint64_t id, uint32_t team, uint32_t kinds,
                             sightline_point position)
{
    sightline_actor_options options = sightline_actor_defaults();
    options.id = id;
    options.team = team;
    options.kinds = kinds;
    options.position = position;
    options.sight = 12;
    sightline_actor actor;
    check(sightline_actor_spawn(world, &options, &actor));
    return actor;
}

static void fire_turrets(const sightline_world *world, const sightline_asker *turrets)
{
    /* One call finds one target for each turret, on the world's pool. Artillery that fires at
     * whatever its team has spotted would pass SIGHTLINE_EYES_TEAM. */
    sightline_target targets[TURRET_COUNT];
    size_t counts[TURRET_COUNT];
    check(sightline_actors_find_targets(world, turrets, TURRET_COUNT, SIGHTLINE_EYES_OWN, NULL,
                                        targets, 1, counts));
    for (size_t turret = 0; turret < TURRET_COUNT; turret++) {
        if (counts[turret] > 0) {
            printf("turret %zu fires at %" PRIu64 "\n", turret, targets[turret].id);
        }
    }
}

int main(void)
{
    sightline_world_options options = sightline_world_defaults(64, 64);
    sightline_world *world = NULL;
    check(sightline_world_create(&options, &world));

    sightline_asker turrets[TURRET_COUNT] = {{.range = 6, .kinds = SIGHTLINE_KIND_GROUND},
                                             {.range = 9, .kinds = SIGHTLINE_KIND_GROUND}};
    turrets[0].actor = spawn(world, 0, 0, SIGHTLINE_KIND_GROUND, (sightline_point){20, 20});
    turrets[1].actor = spawn(world, 1, 0, SIGHTLINE_KIND_GROUND, (sightline_point){20, 24});

    /* Enemy 10 is nearest to both turrets, but it is an aircraft. Enemy 11 comes next, but a wall
     * hides it from turret 1. */
    spawn(world, 10, 1, SIGHTLINE_KIND_AIR, (sightline_point){19, 22});
    spawn(world, 11, 1, SIGHTLINE_KIND_GROUND, (sightline_point){24, 20});
    spawn(world, 12, 1, SIGHTLINE_KIND_GROUND, (sightline_point){27, 24});
    check(sightline_terrain_wall(world, (sightline_rect){21, 22, 23, 22}, 0));

    check(sightline_world_step(world));
    fire_turrets(world, turrets);
    sightline_world_destroy(world);
    return EXIT_SUCCESS;
}
