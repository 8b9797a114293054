/* This example gives the visibility matrix the game's own line of sight. Trucks drive between a
 * guard and an intruder. The world has no terrain, and asks the game about each pair in range. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <sightline/sightline.h>

enum { TRUCK_COUNT = 2, FRAME_COUNT = 40, GUARD_ID = 1, INTRUDER_ID = 2 };

typedef struct truck {
    sightline_point centre;
    double radius, speed;
} truck;

/* Returns whether the segment between the two actors passes through the truck. A real game would
 * call the raycast of its physics engine here. */
static bool blocks_line(const truck *obstacle, const sightline_pair_check *pair)
{
    double dx = pair->b.position.x - pair->a.position.x;
    double dy = pair->b.position.y - pair->a.position.y;
    double cx = obstacle->centre.x - pair->a.position.x;
    double cy = obstacle->centre.y - pair->a.position.y;
    double along = pair->distance > 0 ? (cx * dx + cy * dy) / (dx * dx + dy * dy) : 0;
    along = fmin(fmax(along, 0), 1);
    return hypot(cx - along * dx, cy - along * dy) < obstacle->radius;
}

/* Several workers call this at the same time. It only reads the trucks, so it needs no scratch
 * memory for each `worker`. */
static void line_of_sight(void *context, sightline_pair_check *checks, size_t count,
                          uint32_t worker)
{
    (void)worker;
    const truck *trucks = context;
    for (size_t i = 0; i < count; i++) {
        for (size_t t = 0; t < TRUCK_COUNT; t++) {
            if (blocks_line(&trucks[t], &checks[i])) {
                checks[i].a_sees_b = false;
                checks[i].b_sees_a = false;
            }
        }
    }
}

static void check(sightline_status status)
{
    if (status != SIGHTLINE_OK) {
        fprintf(stderr, "occluders: %s\n", sightline_last_error());
        exit(EXIT_FAILURE);
    }
}

static void spawn(sightline_world *world, uint64_t id, uint32_t team, sightline_point position)
{
    sightline_actor_options options = sightline_actor_defaults();
    options.id = id;
    options.team = team;
    options.position = position;
    options.sight = 40;
    sightline_actor actor;
    check(sightline_actor_spawn(world, &options, &actor));
}

static void print_deltas(int frame, const sightline_pair_delta *deltas, size_t count,
                         const char *change)
{
    for (size_t i = 0; i < count; i++) {
        printf("frame %d: %" PRIu64 " and %" PRIu64 " %s\n", frame, deltas[i].a_id, deltas[i].b_id,
               change);
    }
}

int main(void)
{
    truck trucks[TRUCK_COUNT] = {{{28, 22}, 2.5, 1}, {{36, 60}, 3.5, -1}};

    sightline_world_options options = sightline_world_defaults(64, 64);
    sightline_world *world = NULL;
    check(sightline_world_create(&options, &world));
    sightline_pair_options pairs = sightline_pair_defaults();
    pairs.line_of_sight = line_of_sight;
    pairs.context = trucks;
    check(sightline_pairs_enable(world, &pairs));
    spawn(world, GUARD_ID, 0, (sightline_point){20, 32});
    spawn(world, INTRUDER_ID, 1, (sightline_point){44, 32});

    for (int frame = 1; frame <= FRAME_COUNT; frame++) {
        for (size_t t = 0; t < TRUCK_COUNT; t++) {
            trucks[t].centre.y += trucks[t].speed;
        }
        check(sightline_world_step(world));
        sightline_pair_deltas deltas;
        check(sightline_pairs_deltas(world, &deltas));
        print_deltas(frame, deltas.hidden, deltas.hidden_count, "lose each other");
        print_deltas(frame, deltas.shown, deltas.shown_count, "see each other");
    }
    sightline_world_destroy(world);
    return EXIT_SUCCESS;
}
