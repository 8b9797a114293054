/* A program for Microsoft's ABI that calls the DLLs, which MinGW has built. It has no C runtime, so
 * it starts at `start`, and tells by its exit code what has failed. It covers what the two ABIs
 * could disagree on: structs as arguments and in arrays, doubles, bools, enums and callbacks. */
#include <sightline/sightline.h>

enum { PASSED_WITH_AVX2 = 100, PASSED_WITHOUT_AVX2 = 101 };

/* Microsoft's linker wants this name from any program that uses floating point. */
int _fltused; /* NOLINT(bugprone-reserved-identifier) */

static sightline_world *world;
static sightline_view *view;
static sightline_actor actors[2];

static void run_at_once(void *context, void (*task)(void *argument), void *argument)
{
    *(bool *)context = true;
    task(argument);
}

static bool create(sightline_pool *pool)
{
    sightline_world_options options = sightline_world_defaults(64, 64);
    options.pool = pool;
    options.model = SIGHTLINE_MODEL_LEVELS;
    sightline_view_options view_options = sightline_view_defaults(64, 64, 0);
    sightline_actor_options units[2] = {sightline_actor_defaults(), sightline_actor_defaults()};
    units[0].sight = 8.5;
    units[1].team = 1;
    units[1].type = 77;
    units[1].position = (sightline_point){20.5, 3.5};
    return sightline_world_create(&options, &world) == SIGHTLINE_OK &&
           sightline_view_create(&view_options, &view) == SIGHTLINE_OK &&
           sightline_actors_spawn(world, units, 2, actors) == SIGHTLINE_OK;
}

/* Returns whether the client sees the guard, as `expected`, once the scout stands at x. */
static bool sees_guard_from(double x, bool expected)
{
    static uint8_t packet[4096];
    size_t size = 0;
    sightline_view_state state;
    if (sightline_actor_move(world, actors[0], (sightline_point){x, 3.5}) != SIGHTLINE_OK ||
        sightline_world_begin(world) != SIGHTLINE_OK ||
        sightline_world_end(world) != SIGHTLINE_OK ||
        sightline_wire_encode(world, 0, packet, sizeof packet, &size) != SIGHTLINE_OK ||
        sightline_view_apply(view, packet, size) != SIGHTLINE_OK ||
        sightline_view_get(view, &state) != SIGHTLINE_OK) {
        return false;
    }
    bool seen = false;
    for (size_t i = 0; i < state.known.actor_count; i++) {
        seen |= state.known.actors[i].type == 77;
    }
    return seen == expected;
}

static bool plays(sightline_pool_options options)
{
    sightline_pool *pool = NULL;
    options.threads = 2;
    bool right = sightline_pool_create(&options, &pool) == SIGHTLINE_OK && create(pool) &&
                 sees_guard_from(2.5, false) && sees_guard_from(15.5, true) &&
                 sightline_terrain_wall(world, (sightline_rect){18, 0, 18, 9}, 0) == SIGHTLINE_OK &&
                 sees_guard_from(15.5, false) &&
                 sightline_view_apply(view, "?", 1) == SIGHTLINE_ERROR_DAMAGED;
    sightline_view_destroy(view);
    sightline_world_destroy(world);
    sightline_pool_destroy(pool);
    return right;
}

static bool last_error_is(const char *expected)
{
    const char *text = sightline_last_error();
    while (*text != '\0' && *text == *expected) {
        text++;
        expected++;
    }
    return *text == *expected;
}

int start(void);
int start(void)
{
    bool submitted = false;
    sightline_pool_options hosted = sightline_pool_defaults();
    hosted.job_system = (sightline_job_system){run_at_once, &submitted};
    if (!plays(sightline_pool_defaults())) {
        return 1;
    }
    if (!plays(hosted) || !submitted) {
        return 2;
    }
    if (!last_error_is("a packet of 1 bytes is too short")) {
        return 3;
    }
    return sightline_simd_available(SIGHTLINE_SIMD_AVX2) ? PASSED_WITH_AVX2 : PASSED_WITHOUT_AVX2;
}
