/* Tests that a refusal says why, and that a batch is not refused for an actor that has just died.
 */
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "world/helpers.h"

static void assert_error_has(const char *part)
{
    if (strstr(sightline_last_error(), part) == NULL) {
        fail_msg("\"%s\" is not in \"%s\"", part, sightline_last_error());
    }
}

#define assert_refused(call, status, part) \
    do {                                   \
        assert_status(call, status);       \
        assert_error_has(part);            \
    } while (0)

static sightline_actor_options options_of(const sightline_world *world, sightline_actor actor)
{
    sightline_actor_options options = sightline_actor_defaults();
    assert_ok(sightline_actor_get(world, actor, &options));
    return options;
}

/* The largest batch is queued by several threads. */
enum { ARMY = 20000 };

typedef struct army {
    sightline_world *world;
    sightline_actor actors[ARMY];
    sightline_point positions[ARMY];
    sightline_cell cells[ARMY];
} army;

static int create_army(void **state)
{
    army *units = *state = zeroed(1, sizeof *units);
    sightline_world_options options = sightline_world_defaults(20, 20);
    options.threads = 2;
    options.lanes = 1;
    units->world = create_world(options);
    for (size_t i = 0; i < ARMY; i++) {
        units->actors[i] = spawn(units->world, target(0, 1, 1));
        units->positions[i] = (sightline_point){5, 5};
        units->cells[i] = (sightline_cell){7, 7};
    }
    step(units->world);
    return 0;
}

static int destroy_army(void **state)
{
    sightline_world_destroy(((army *)*state)->world);
    free(*state);
    return 0;
}

static void batches_of_moves_and_sets_skip_an_actor_that_was_just_removed(void **state)
{
    army *units = *state;
    sightline_world *world = units->world;
    const sightline_actor *actors = units->actors;
    assert_ok(sightline_actor_remove(world, actors[1]));
    units->positions[1].x = NAN;
    assert_ok(sightline_actors_move(world, actors, units->positions, ARMY));
    assert_ok(sightline_actors_move_to_cells(world, actors, units->cells, 3));
    assert_ok(sightline_lane_move(world, 0, actors, units->positions, 2));
    sightline_actor_options flying[3] = {target(0, 0, 0), {0}, target(0, 0, 0)};
    flying[0].flying = flying[2].flying = true;
    assert_ok(sightline_actors_set(world, actors, flying, 3, SIGHTLINE_SET_FLYING));
    assert_status(sightline_actor_move(world, actors[1], units->positions[0]),
                  SIGHTLINE_ERROR_HANDLE);
    step(world);
    assert_int_equal(stats_of(world).actors, ARMY - 1);
    assert_int_equal(options_of(world, actors[0]).cell.x, 5);
    assert_int_equal(options_of(world, actors[2]).cell.x, 7);
    assert_int_equal(options_of(world, actors[ARMY - 1]).cell.x, 5);
    assert_true(options_of(world, actors[2]).flying);
    assert_refused(sightline_actors_move(world, actors, units->positions, 3),
                   SIGHTLINE_ERROR_HANDLE,
                   "actors[1]: the handle names something that was removed");
}

static void a_bad_entry_is_named_by_index_field_and_cause(void **state)
{
    army *units = *state;
    sightline_world *world = units->world;
    units->positions[ARMY - 2].y = INFINITY;
    units->positions[9000].y = NAN;
    assert_refused(sightline_actors_move(world, units->actors, units->positions, ARMY),
                   SIGHTLINE_ERROR_ARGUMENT, "positions[9000] is not finite");
    sightline_actor_options options[3] = {target(0, 0, 0), target(0, 0, 0), target(0, 0, 0)};
    sightline_actor spawned[3];
    options[2].cone = 0;
    assert_refused(sightline_actors_spawn(world, options, 3, spawned), SIGHTLINE_ERROR_ARGUMENT,
                   "options[2]: cone is 0, but must be 1 to 360");
    options[1].team = 2;
    assert_refused(sightline_actors_set(world, units->actors, options, 3, SIGHTLINE_SET_TEAM),
                   SIGHTLINE_ERROR_ARGUMENT, "options[1]: team is 2, but must be 0 to 1");
    units->actors[2] = units->actors[0];
    assert_refused(sightline_actors_remove(world, units->actors, 3), SIGHTLINE_ERROR_HANDLE,
                   "actors[2]");
    units->actors[1].bits = 0;
    sightline_target targets[3];
    size_t counts[3];
    assert_refused(sightline_actors_nearest_enemies(world, units->actors, 3, SIGHTLINE_EYES_TEAM,
                                                    NULL, targets, 1, counts),
                   SIGHTLINE_ERROR_HANDLE, "askers[1]: the handle is null");
}

static void the_usual_first_mistakes_are_explained(void **state)
{
    (void)state;
    sightline_world *world = flat_world(20, 20);
    sightline_source_options source = sightline_source_defaults();
    source.position = (sightline_point){3, 3};
    source.radius = 5;
    assert_refused(sightline_source_add(world, &source, NULL), SIGHTLINE_ERROR_ARGUMENT,
                   "a source that stands still must name its team");
    source.team = 0;
    source.radius = 2000;
    assert_refused(sightline_source_add(world, &source, NULL), SIGHTLINE_ERROR_LIMIT,
                   "radius is 2000 cells, and the limit is 1024");
    sightline_actor actor;
    assert_refused(sightline_actor_spawn(world, &(sightline_actor_options){.sight = 5}, &actor),
                   SIGHTLINE_ERROR_ARGUMENT, "start from sightline_actor_defaults()");
    spawn(world, target(0, 1, 1));
    size_t size = 0;
    assert_refused(sightline_world_save(world, NULL, 0, NULL, 0, &size), SIGHTLINE_ERROR_STATE,
                   "commands are queued");
    sightline_world_destroy(world);
}

static void a_place_and_sight_in_the_wrong_units_are_refused(void **state)
{
    (void)state;
    sightline_world *world = flat_world(20, 20);
    sightline_actor actor;
    sightline_actor_options options = unit(0, 4, 4, 25);
    options.in_cells = false;
    assert_status(sightline_actor_spawn(world, &options, &actor), SIGHTLINE_ERROR_ARGUMENT);
    assert_error_has("in_cells is not");
    sightline_source_options source = fixed_source(0, 0, (sightline_cell){4, 4}, 25);
    source.in_cells = false;
    assert_status(sightline_source_add(world, &source, NULL), SIGHTLINE_ERROR_ARGUMENT);
    options = sightline_actor_defaults();
    options.position = (sightline_point){4, 4};
    options.sight = 5;
    options.in_cells = true;
    assert_refused(sightline_actor_spawn(world, &options, &actor), SIGHTLINE_ERROR_ARGUMENT,
                   "in_cells says to read cell and reach");
    source = sightline_source_defaults();
    source.team = 0;
    source.radius = 5;
    source.in_cells = true;
    assert_refused(sightline_source_add(world, &source, NULL), SIGHTLINE_ERROR_ARGUMENT,
                   "position or radius is set, but in_cells says");

    /* A change is refused only for the fields that it sets. */
    actor = spawn(world, unit(0, 4, 4, 25));
    assert_refused(sightline_actor_set(world, actor, &options, SIGHTLINE_SET_POSITION),
                   SIGHTLINE_ERROR_ARGUMENT, "in_cells says to read cell and reach");
    assert_refused(sightline_actor_set(world, actor, &options, SIGHTLINE_SET_SIGHT),
                   SIGHTLINE_ERROR_ARGUMENT, "in_cells says to read cell and reach");
    assert_ok(sightline_actor_set(world, actor, &options, SIGHTLINE_SET_EYE));
    sightline_world_destroy(world);
}

static void options_that_were_read_back_can_be_set_in_either_unit(void **state)
{
    (void)state;
    const uint32_t fields = SIGHTLINE_SET_POSITION | SIGHTLINE_SET_SIGHT;
    sightline_world *world = flat_world(20, 20);
    /* The second actor has a position, while its cell and reach are those of the defaults. */
    const sightline_actor_options originals[] = {unit(0, 4, 4, 26), target(0, 0, 0)};
    for (size_t i = 0; i < 2 * COUNT_OF(originals); i++) {
        sightline_actor actor = spawn(world, originals[i / 2]);
        step(world);
        sightline_actor_options options = options_of(world, actor);
        assert_true(options.has_both_units);
        options.in_cells = i % 2;
        assert_ok(sightline_actor_set(world, actor, &options, fields));
        step(world);
        assert_int_equal(options_of(world, actor).cell.x, originals[i / 2].cell.x);
        assert_int_equal(options_of(world, actor).reach, originals[i / 2].reach);

        /* The cell and the reach that were read back do not make these values a mistake. */
        options.in_cells = false;
        options.position = (sightline_point){0, 0};
        options.sight = 0;
        assert_ok(sightline_actor_set(world, actor, &options, fields));
        step(world);
        assert_int_equal(options_of(world, actor).cell.x, 0);
        assert_int_equal(options_of(world, actor).reach, SIGHTLINE_REACH_NONE);
    }
    sightline_world_destroy(world);
}

static void a_handle_of_the_wrong_kind_is_explained(void **state)
{
    army *units = *state;
    sightline_world *world = units->world;
    sightline_actor source = {add_source(world, attached_source(0, units->actors[0], 4)).bits};
    step(world);
    const char *cause = "the handle names a source, not an actor";
    sightline_actor_options options = sightline_actor_defaults();
    assert_refused(sightline_actor_get(world, source, &options), SIGHTLINE_ERROR_HANDLE, cause);
    assert_refused(sightline_actor_remove(world, source), SIGHTLINE_ERROR_HANDLE, cause);
    units->actors[7] = source;
    assert_refused(sightline_actors_move(world, units->actors, units->positions, ARMY),
                   SIGHTLINE_ERROR_HANDLE, "actors[7]: the handle names a source");
    assert_refused(sightline_source_remove(world, (sightline_source){units->actors[0].bits}),
                   SIGHTLINE_ERROR_HANDLE, "the handle names an actor, not a source");
}

static void a_missing_world_and_a_bad_team_of_a_share_are_named(void **state)
{
    (void)state;
    sightline_world *worlds[] = {flat_world(8, 8), NULL};
    sightline_pool_options options = sightline_pool_defaults();
    sightline_pool *pool = NULL;
    assert_ok(sightline_pool_create(&options, &pool));
    assert_refused(sightline_worlds_step(pool, worlds, 2, NULL), SIGHTLINE_ERROR_ARGUMENT,
                   "worlds[1] is NULL");
    assert_refused(sightline_team_share(worlds[0], 2, 1, true), SIGHTLINE_ERROR_ARGUMENT,
                   "from is 2, but must be 0 to 1");
    assert_refused(sightline_team_share(worlds[0], 1, 3, true), SIGHTLINE_ERROR_ARGUMENT,
                   "to is 3, but must be 0 to 1");
    sightline_world_destroy(worlds[0]);
    sightline_pool_destroy(pool);
}

static void a_failed_creation_load_or_step_is_explained(void **state)
{
    (void)state;
    sightline_world *world = NULL;
    sightline_world_options options = sightline_world_defaults(900, 900);
    options.senses[3].coarseness = 7;
    assert_refused(sightline_world_create(&options, &world), SIGHTLINE_ERROR_LIMIT,
                   "senses[3]: coarseness is 7, but must be 0 to 6");
    static const char text[] = "These bytes are something else.";
    assert_refused(sightline_world_load(text, sizeof text, NULL, &world), SIGHTLINE_ERROR_DAMAGED,
                   "not a save");

    /* The step fails on a worker, and the text reaches the thread that ends it. */
    options.senses[3].coarseness = 0;
    options.threads = 3;
    world = create_world(options);
    spawn(world, unit(0, 450, 450, 400 * 400));
    assert_ok(sightline_world_set_budget(world, memory_of(world).total + 50000));
    assert_ok(sightline_world_begin(world));
    assert_refused(sightline_world_end(world), SIGHTLINE_ERROR_BUDGET,
                   "the step would pass the memory budget of");
    sightline_world_destroy(world);
}

static void *ask_for_a_wrong_team(void *world)
{
    sightline_deltas deltas;
    return sightline_team_deltas(world, 9, &deltas) == SIGHTLINE_OK
               ? NULL
               : strdup(sightline_last_error());
}

static void each_thread_has_its_own_last_error(void **state)
{
    (void)state;
    sightline_world *world = flat_world(20, 20);
    assert_status(sightline_team_forget(world, 5), SIGHTLINE_ERROR_ARGUMENT);
    pthread_t thread;
    void *text = NULL;
    assert_int_equal(pthread_create(&thread, NULL, ask_for_a_wrong_team, world), 0);
    assert_int_equal(pthread_join(thread, &text), 0);
    assert_string_equal(text, "team is 9, but must be 0 to 1");
    assert_error_has("team is 5");
    free(text);
    sightline_world_destroy(world);
}

#define with_army(test) cmocka_unit_test_setup_teardown(test, create_army, destroy_army)

int main(void)
{
    const struct CMUnitTest tests[] = {
        with_army(batches_of_moves_and_sets_skip_an_actor_that_was_just_removed),
        with_army(a_bad_entry_is_named_by_index_field_and_cause),
        cmocka_unit_test(the_usual_first_mistakes_are_explained),
        cmocka_unit_test(a_place_and_sight_in_the_wrong_units_are_refused),
        cmocka_unit_test(options_that_were_read_back_can_be_set_in_either_unit),
        with_army(a_handle_of_the_wrong_kind_is_explained),
        cmocka_unit_test(a_missing_world_and_a_bad_team_of_a_share_are_named),
        cmocka_unit_test(a_failed_creation_load_or_step_is_explained),
        cmocka_unit_test(each_thread_has_its_own_last_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
