/* Writes a server's recording to standard output, for recording.test.js. The command cannot make
 * such a recording: it has no names, its ids repeat and use all 64 bits, it starts in the middle of
 * the match, and from frame 4 the game's own raycast decides the pairs. */
#include <sightline/sightline.h>

#include <stdio.h>
#include <stdlib.h>

static void check(sightline_status status)
{
    if (status != SIGHTLINE_OK) {
        (void)fprintf(stderr, "record-server: %s\n", sightline_last_error());
        exit(EXIT_FAILURE);
    }
}

static bool write_to_stream(void *stream, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size;
}

static void block_every_ray(void *context, sightline_pair_check *checks, size_t count,
                            uint32_t worker)
{
    (void)context;
    (void)worker;
    for (size_t i = 0; i < count; i++) {
        checks[i].a_sees_b = checks[i].b_sees_a = false;
    }
}

/* Every actor leaves a ghost, and has a kind of the game's own beside GROUND. */
static sightline_actor spawn(sightline_world *world, uint64_t id, uint32_t team,
                             sightline_point position)
{
    sightline_actor_options options = sightline_actor_defaults();
    options.id = id;
    options.team = team;
    options.position = position;
    options.sight = 8;
    options.ghost = true;
    options.kinds |= 1U << 20;
    sightline_actor actor;
    check(sightline_actor_spawn(world, &options, &actor));
    return actor;
}

int main(void)
{
    sightline_world_options options = sightline_world_defaults(40, 20);
    options.teams = 3;
    sightline_world *world = NULL;
    check(sightline_world_create(&options, &world));

    /* Before the recording starts, team 0 loses sight of actor 9, which is then removed. */
    sightline_actor scout = spawn(world, UINT64_MAX, 0, (sightline_point){30, 5});
    sightline_actor tower = spawn(world, 9, 1, (sightline_point){34, 5});
    spawn(world, 7, 1, (sightline_point){11, 5});
    spawn(world, 7, 2, (sightline_point){5, 10});
    check(sightline_world_step(world));
    check(sightline_actor_move(world, scout, (sightline_point){5, 5}));
    check(sightline_world_step(world));
    check(sightline_actor_remove(world, tower));
    check(sightline_world_step(world));

    sightline_recording_options recording = sightline_recording_defaults(write_to_stream, stdout);
    check(sightline_recording_start(world, &recording));
    sightline_pair_options pairs = sightline_pair_defaults();
    pairs.line_of_sight = block_every_ray;
    check(sightline_pairs_enable(world, &pairs));
    check(sightline_world_step(world));
    check(sightline_terrain_wall(world, (sightline_rect){8, 0, 8, 19}, 0));
    check(sightline_world_step(world));
    check(sightline_recording_stop(world, NULL, 0));
    sightline_world_destroy(world);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
