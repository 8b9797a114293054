/* This example chooses targets with the visibility matrix. Each turret fires at the nearest ground
 * enemy that it sees within its weapon's range. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <sightline/sightline.h>

enum { TURRET_COUNT = 2, CANDIDATES_PER_TURRET = 3, WEAPON_RANGE = 9, RESPONSE_FRAMES = 10 };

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

static void fire_turrets(const sightline_world *world, const sightline_actor *turrets)
{
    sightline_filter filter = sightline_filter_defaults();
    filter.kinds = SIGHTLINE_KIND_GROUND;
    filter.within = WEAPON_RANGE;

    /* One call answers for all turrets, on the world's pool. Artillery that fires at whatever its
     * team has spotted would pass SIGHTLINE_EYES_TEAM. */
    sightline_target candidates[TURRET_COUNT * CANDIDATES_PER_TURRET];
    size_t counts[TURRET_COUNT];
    check(sightline_actors_nearest_enemies(world, turrets, TURRET_COUNT, SIGHTLINE_EYES_OWN,
                                           &filter, candidates, CANDIDATES_PER_TURRET, counts));

    for (size_t turret = 0; turret < TURRET_COUNT; turret++) {
        for (size_t i = 0; i < counts[turret]; i++) {
            const sightline_target *target = &candidates[turret * CANDIDATES_PER_TURRET + i];
            /* A stored answer may be 9 frames old, so the turret confirms it before it fires. */
            sightline_pair pair;
            check(sightline_pair_check_now(world, turrets[turret], target->actor, 0, &pair));
            if (pair.a_sees_b) {
                printf("turret %zu fires at %" PRIu64 "\n", turret, target->id);
                break;
            }
        }
    }
}

int main(void)
{
    sightline_world_options options = sightline_world_defaults(64, 64);
    sightline_world *world = NULL;
    check(sightline_world_create(&options, &world));
    sightline_pair_options pair_options = sightline_pair_defaults();
    pair_options.response = RESPONSE_FRAMES;
    pair_options.who = SIGHTLINE_PAIR_WHO_ENEMIES;
    check(sightline_pairs_enable(world, &pair_options));

    /* Enemy 10 is nearest to both turrets, but it is an aircraft. Enemy 11 comes next, but a wall
     * hides it from turret 1. */
    sightline_actor turrets[TURRET_COUNT];
    turrets[0] = spawn(world, 0, 0, SIGHTLINE_KIND_GROUND, (sightline_point){20, 20});
    turrets[1] = spawn(world, 1, 0, SIGHTLINE_KIND_GROUND, (sightline_point){20, 24});
    spawn(world, 10, 1, SIGHTLINE_KIND_AIR, (sightline_point){19, 22});
    spawn(world, 11, 1, SIGHTLINE_KIND_GROUND, (sightline_point){24, 20});
    spawn(world, 12, 1, SIGHTLINE_KIND_GROUND, (sightline_point){27, 24});
    check(sightline_terrain_wall(world, (sightline_rect){21, 22, 23, 22}, 0));

    /* After `response` steps, the matrix has checked every pair. */
    for (int frame = 0; frame < RESPONSE_FRAMES; frame++) {
        check(sightline_world_step(world));
    }
    fire_turrets(world, turrets);
    sightline_world_destroy(world);
    return EXIT_SUCCESS;
}
