/* Tests that a wrong call returns a status and changes nothing. */
#include <math.h>

#include "world/helpers.h"

#define assert_bad_argument(call) assert_status(call, SIGHTLINE_ERROR_ARGUMENT)

static const sightline_cell a_cell = {1, 1};
static const sightline_point a_point = {1, 1};
static const sightline_rect a_rect = {1, 1, 2, 2};

/* Creates a world at frame 1, in which team 0 has the only actor. */
static sightline_world *small_world(sightline_actor *actor)
{
    sightline_world_options options = sightline_world_defaults(4, 3);
    options.lanes = 1;
    options.threads = 2;
    sightline_world *world = create_world(options);
    sightline_pair_options pairs = sightline_pair_defaults();
    assert_ok(sightline_pairs_enable(world, &pairs));
    *actor = spawn(world, unit(0, 0, 0, 4));
    step(world);
    return world;
}

static void assert_nothing_queued_and_destroy(sightline_world *world)
{
    step(world);
    assert_no_deltas(world, 0);
    assert_no_deltas(world, 1);
    assert_fog(world, 0, "ooo. oo.. o...");
    assert_int_equal(stats_of(world).actors, 1);
    sightline_world_destroy(world);
}

static void assert_batches_of_changes(sightline_world *world, sightline_actor actor,
                                      sightline_status status)
{
    sightline_actor_options options = target(1, 3, 2);
    assert_status(sightline_actors_move(world, &actor, &a_point, 1), status);
    assert_status(sightline_actors_move_to_cells(world, &actor, &a_cell, 1), status);
    assert_status(sightline_actors_set(world, &actor, &options, 1, SIGHTLINE_SET_TEAM), status);
    assert_status(sightline_lane_move(world, 0, &actor, &a_point, 1), status);
    assert_status(sightline_lane_move_to_cells(world, 0, &actor, &a_cell, 1), status);
}

static void assert_actor_commands(sightline_world *world, sightline_actor actor,
                                  sightline_status status)
{
    sightline_actor_options options = target(1, 3, 2);
    assert_status(sightline_actor_move(world, actor, a_point), status);
    assert_status(sightline_actor_set(world, actor, &options, SIGHTLINE_SET_TEAM), status);
    assert_status(sightline_actor_reveal(world, actor, 1, 1), status);
    assert_status(sightline_actor_override(world, actor, 1, SIGHTLINE_OVERRIDE_SHOW), status);
    assert_status(sightline_actor_remove(world, actor), status);
    assert_status(sightline_actors_remove(world, &actor, 1), status);
    if (actor.bits != 0) {
        sightline_source_options source = attached_source(SIGHTLINE_SENSE_SIGHT, actor, FAR);
        assert_status(sightline_source_add(world, &source, NULL), status);
    }
}

static void assert_actor_frame_calls(const sightline_world *world, sightline_actor actor,
                                     sightline_status status)
{
    bool answer = false;
    sightline_team_set teams;
    sightline_actor_options options = sightline_actor_defaults();
    assert_status(sightline_actor_get(world, actor, &options), status);
    assert_status(sightline_team_sees_actor(world, 0, actor, &answer), status);
    assert_status(sightline_actor_known_to(world, actor, &teams, NULL), status);
}

static void assert_actor_queries(const sightline_world *world, sightline_actor actor,
                                 sightline_status status)
{
    sightline_rect window;
    uint8_t cells[12];
    sightline_line line;
    bool answer = false;
    assert_status(sightline_actor_footprint(world, actor, &window, cells, sizeof cells), status);
    assert_status(sightline_line_from_actor(world, actor, a_cell, &line), status);
    assert_status(sightline_pair_sees(world, actor, actor, &answer), status);
    assert_status(sightline_pair_visible(world, actor, actor, &answer), status);
    sightline_target nearest;
    size_t count = 0;
    sightline_explanation why;
    assert_status(sightline_team_explain(world, 0, actor, &why), status);
    assert_status(sightline_team_lines(world, 0, actor, 0, NULL, 0, &count), status);
    sightline_eyes eyes = SIGHTLINE_EYES_TEAM;
    sightline_asker asker = {actor, 1, 0};
    assert_status(sightline_actor_nearest_enemies(world, actor, eyes, NULL, &nearest, 1, &count),
                  status);
    assert_status(
        sightline_actors_nearest_enemies(world, &actor, 1, eyes, NULL, &nearest, 1, &count),
        status);
    assert_status(sightline_actors_find_targets(world, &asker, 1, eyes, NULL, &nearest, 1, &count),
                  status);
}

static void assert_cell_queries(const sightline_world *world, sightline_cell cell,
                                sightline_status status)
{
    size_t count = 0;
    sightline_ground ground;
    bool answer = false;
    assert_status(sightline_cell_actors(world, cell, NULL, 0, &count), status);
    assert_status(sightline_cell_viewers(world, cell, NULL, 0, &count), status);
    assert_status(sightline_terrain_get(world, cell, &ground), status);
    assert_status(sightline_sense_covers(world, 0, 0, cell, &answer), status);
}

static void assert_team_frame_calls(const sightline_world *world, uint32_t team,
                                    sightline_status status)
{
    sightline_deltas deltas;
    sightline_fog fog;
    uint8_t bits[3];
    const sightline_ghost *ghosts = NULL;
    size_t count = 0;
    assert_status(sightline_team_deltas(world, team, &deltas), status);
    assert_status(sightline_team_fog(world, team, a_cell, &fog), status);
    assert_status(sightline_team_visible_cells(world, team, bits, sizeof bits), status);
    assert_status(sightline_team_explored_cells(world, team, bits, sizeof bits), status);
    assert_status(sightline_team_actors(world, team, NULL, 0, &count), status);
    assert_status(sightline_team_contacts(world, team, NULL, 0, &count), status);
    assert_status(sightline_team_ghosts(world, team, &ghosts, &count), status);
}

static void assert_team_commands_are_bad(sightline_world *world, uint32_t team)
{
    assert_bad_argument(sightline_team_share(world, team, 1, true));
    assert_bad_argument(sightline_team_share(world, 0, team, true));
    assert_bad_argument(sightline_team_reveal_all(world, team, true));
    assert_bad_argument(sightline_team_explore_all(world, team));
    assert_bad_argument(sightline_team_forget(world, team));
    assert_bad_argument(sightline_team_explore(world, team, a_rect, NULL, 0, true));
    assert_bad_argument(sightline_team_drop_ghosts(world, team, a_rect));
    assert_bad_argument(sightline_team_give_map(world, team, 1));
    assert_bad_argument(sightline_team_give_map(world, 0, team));
}

static void assert_edits_are_bad(sightline_world *world, sightline_rect rect)
{
    assert_bad_argument(sightline_terrain_wall(world, rect, 0));
    assert_bad_argument(sightline_terrain_clear(world, rect));
    assert_bad_argument(sightline_terrain_height(world, rect, 9));
    assert_bad_argument(sightline_terrain_brush(world, rect, 1));
    assert_bad_argument(sightline_team_explore(world, 1, rect, NULL, 0, true));
    assert_bad_argument(sightline_team_drop_ghosts(world, 1, rect));
}

/* Makes the [owner] calls, and the queries that name neither an actor nor a cell. */
static void assert_calls_between_steps(sightline_world *world, sightline_status status)
{
    sightline_pair_options pairs = sightline_pair_defaults();
    sightline_line line;
    size_t count = 0;
    assert_status(sightline_world_step(world), status);
    assert_status(sightline_world_begin(world), status);
    assert_status(sightline_world_refresh(world), status);
    assert_status(sightline_world_check(world, NULL), status);
    assert_status(sightline_world_set_threads(world, 1), status);
    assert_status(sightline_world_set_budget(world, 1), status);
    assert_status(sightline_world_discard(world), status);
    assert_status(sightline_pairs_enable(world, &pairs), status);
    assert_status(sightline_pairs_set_pace(world, 2, 0), status);
    assert_status(sightline_world_actors(world, NULL, 0, &count), status);
    assert_status(sightline_line_between(world, a_point, 1, a_point, &line), status);
}

static void assert_world_frame_calls(const sightline_world *world, sightline_status status)
{
    sightline_world_options options = sightline_world_defaults(0, 0);
    sightline_stats stats;
    sightline_memory memory;
    sightline_pair_deltas deltas;
    assert_status(sightline_world_get_options(world, &options), status);
    assert_status(sightline_world_stats(world, &stats), status);
    assert_status(sightline_world_memory(world, &memory), status);
    assert_status(sightline_pairs_deltas(world, &deltas), status);
}

static void a_null_world_is_a_bad_argument(void **state)
{
    (void)state;
    sightline_actor actor = {1};
    sightline_actor_options options = sightline_actor_defaults();
    assert_actor_commands(NULL, actor, SIGHTLINE_ERROR_ARGUMENT);
    assert_batches_of_changes(NULL, actor, SIGHTLINE_ERROR_ARGUMENT);
    assert_actor_frame_calls(NULL, actor, SIGHTLINE_ERROR_ARGUMENT);
    assert_actor_queries(NULL, actor, SIGHTLINE_ERROR_ARGUMENT);
    assert_cell_queries(NULL, a_cell, SIGHTLINE_ERROR_ARGUMENT);
    assert_team_frame_calls(NULL, 0, SIGHTLINE_ERROR_ARGUMENT);
    assert_world_frame_calls(NULL, SIGHTLINE_ERROR_ARGUMENT);
    assert_calls_between_steps(NULL, SIGHTLINE_ERROR_ARGUMENT);
    assert_team_commands_are_bad(NULL, 0);
    assert_edits_are_bad(NULL, a_rect);
    assert_bad_argument(sightline_actor_spawn(NULL, &options, &actor));
    assert_bad_argument(sightline_actors_spawn(NULL, &options, 1, &actor));
    assert_bad_argument(sightline_source_remove(NULL, (sightline_source){1}));
    assert_bad_argument(sightline_world_end(NULL));
    assert_int_equal(sightline_world_frame(NULL), 0);
    assert_int_equal(sightline_world_hash(NULL), 0);
    sightline_world_destroy(NULL);
    sightline_map_release(NULL);
}

static void commands_refuse_null_input(void **state)
{
    (void)state;
    sightline_actor actor;
    sightline_world *world = small_world(&actor);
    sightline_actor_options options = target(1, 3, 2);
    assert_bad_argument(sightline_actor_spawn(world, NULL, &(sightline_actor){0}));
    assert_bad_argument(sightline_actor_spawn(world, &options, NULL));
    assert_bad_argument(sightline_actors_spawn(world, NULL, 1, &(sightline_actor){0}));
    assert_bad_argument(sightline_actors_spawn(world, &options, 1, NULL));
    assert_bad_argument(sightline_actor_set(world, actor, NULL, SIGHTLINE_SET_TEAM));
    assert_bad_argument(sightline_actors_set(world, NULL, &options, 1, SIGHTLINE_SET_TEAM));
    assert_bad_argument(sightline_actors_set(world, &actor, NULL, 1, SIGHTLINE_SET_TEAM));
    assert_bad_argument(sightline_actors_move(world, NULL, &a_point, 1));
    assert_bad_argument(sightline_actors_move(world, &actor, NULL, 1));
    assert_bad_argument(sightline_actors_move_to_cells(world, NULL, &a_cell, 1));
    assert_bad_argument(sightline_actors_move_to_cells(world, &actor, NULL, 1));
    assert_bad_argument(sightline_lane_move(world, 0, NULL, &a_point, 1));
    assert_bad_argument(sightline_lane_move(world, 0, &actor, NULL, 1));
    assert_bad_argument(sightline_lane_move_to_cells(world, 0, NULL, &a_cell, 1));
    assert_bad_argument(sightline_lane_move_to_cells(world, 0, &actor, NULL, 1));
    assert_bad_argument(sightline_actors_remove(world, NULL, 1));
    assert_bad_argument(sightline_source_add(world, NULL, NULL));
    assert_nothing_queued_and_destroy(world);
}

static void an_empty_batch_needs_no_arrays(void **state)
{
    (void)state;
    sightline_actor actor;
    sightline_world *world = small_world(&actor);
    assert_ok(sightline_actors_spawn(world, NULL, 0, NULL));
    assert_ok(sightline_actors_set(world, NULL, NULL, 0, SIGHTLINE_SET_TEAM));
    assert_ok(sightline_actors_move(world, NULL, NULL, 0));
    assert_ok(sightline_actors_move_to_cells(world, NULL, NULL, 0));
    assert_ok(sightline_lane_move(world, 0, NULL, NULL, 0));
    assert_ok(sightline_actors_remove(world, NULL, 0));
    assert_ok(
        sightline_actors_find_targets(world, NULL, 0, SIGHTLINE_EYES_OWN, NULL, NULL, 1, NULL));
    assert_nothing_queued_and_destroy(world);
}

static void queries_refuse_null_output(void **state)
{
    (void)state;
    sightline_actor actor;
    sightline_world *world = small_world(&actor);
    size_t count = 0;
    const sightline_ghost *ghosts = NULL;
    assert_bad_argument(sightline_world_get_options(world, NULL));
    assert_bad_argument(sightline_world_stats(world, NULL));
    assert_bad_argument(sightline_world_memory(world, NULL));
    assert_bad_argument(sightline_world_actors(world, NULL, 0, NULL));
    assert_bad_argument(sightline_world_actors(world, NULL, 1, &count));
    assert_bad_argument(sightline_actor_get(world, actor, NULL));
    assert_bad_argument(sightline_actor_footprint(world, actor, NULL, NULL, 0));
    assert_bad_argument(sightline_actor_footprint(world, actor, &(sightline_rect){0}, NULL, 99));
    assert_bad_argument(sightline_cell_actors(world, a_cell, NULL, 0, NULL));
    assert_bad_argument(sightline_cell_actors(world, a_cell, NULL, 1, &count));
    assert_bad_argument(sightline_cell_viewers(world, a_cell, NULL, 0, NULL));
    assert_bad_argument(sightline_cell_viewers(world, a_cell, NULL, 1, &count));
    assert_bad_argument(sightline_team_deltas(world, 0, NULL));
    assert_bad_argument(sightline_team_fog(world, 0, a_cell, NULL));
    assert_bad_argument(sightline_team_visible_cells(world, 0, NULL, 99));
    assert_bad_argument(sightline_team_explored_cells(world, 0, NULL, 99));
    assert_bad_argument(sightline_team_sees_actor(world, 0, actor, NULL));
    assert_bad_argument(sightline_team_actors(world, 0, NULL, 0, NULL));
    assert_bad_argument(sightline_team_actors(world, 0, NULL, 1, &count));
    assert_bad_argument(sightline_team_contacts(world, 0, NULL, 0, NULL));
    assert_bad_argument(sightline_team_ghosts(world, 0, NULL, &count));
    assert_bad_argument(sightline_team_ghosts(world, 0, &ghosts, NULL));
    assert_bad_argument(sightline_sense_covers(world, 0, 0, a_cell, NULL));
    assert_bad_argument(sightline_terrain_get(world, a_cell, NULL));
    assert_bad_argument(sightline_line_between(world, a_point, 1, a_point, NULL));
    assert_bad_argument(sightline_line_from_actor(world, actor, a_cell, NULL));
    assert_bad_argument(sightline_pairs_deltas(world, NULL));
    assert_bad_argument(sightline_pair_sees(world, actor, actor, NULL));
    assert_bad_argument(sightline_pair_visible(world, actor, actor, NULL));
    assert_nothing_queued_and_destroy(world);
}

static void null_stale_foreign_and_made_up_handles_are_refused(void **state)
{
    (void)state;
    sightline_actor actor;
    sightline_world *world = small_world(&actor);
    sightline_actor foreign;
    sightline_world *other = small_world(&foreign);
    sightline_source_options idle = attached_source(SIGHTLINE_SENSE_DETECT, actor, 0);
    sightline_source source = add_source(world, idle);
    sightline_actor stale = spawn(world, target(SIGHTLINE_TEAM_NONE, 3, 2));
    step(world);
    assert_ok(sightline_actor_remove(world, stale));
    step(world);
    sightline_actor successor = spawn(world, target(SIGHTLINE_TEAM_NONE, 3, 2));
    step(world);

    const sightline_actor handles[] = {{0}, stale, foreign, {source.bits}, {UINT64_MAX}};
    for (size_t i = 0; i < COUNT_OF(handles); i++) {
        assert_actor_commands(world, handles[i], SIGHTLINE_ERROR_HANDLE);
        assert_batches_of_changes(world, handles[i], SIGHTLINE_ERROR_HANDLE);
        assert_actor_frame_calls(world, handles[i], SIGHTLINE_ERROR_HANDLE);
        assert_actor_queries(world, handles[i], SIGHTLINE_ERROR_HANDLE);
    }
    assert_actor_commands(world, (sightline_actor){actor.bits + 100000}, SIGHTLINE_ERROR_HANDLE);
    assert_batches_of_changes(world, (sightline_actor){actor.bits + 100000},
                              SIGHTLINE_ERROR_HANDLE);
    assert_status(sightline_source_remove(world, (sightline_source){0}), SIGHTLINE_ERROR_HANDLE);
    assert_status(sightline_source_remove(world, (sightline_source){actor.bits}),
                  SIGHTLINE_ERROR_HANDLE);
    assert_status(sightline_source_remove(other, source), SIGHTLINE_ERROR_HANDLE);
    assert_ok(sightline_source_remove(world, source));
    assert_status(sightline_source_remove(world, source), SIGHTLINE_ERROR_HANDLE);
    assert_ok(sightline_actor_remove(world, successor));
    assert_nothing_queued_and_destroy(world);
    assert_nothing_queued_and_destroy(other);
}

static void a_new_actor_answers_no_query_and_a_removed_one_takes_no_command(void **state)
{
    (void)state;
    sightline_actor actor;
    sightline_world *world = small_world(&actor);
    sightline_actor added = spawn(world, target(SIGHTLINE_TEAM_NONE, 3, 2));
    assert_actor_frame_calls(world, added, SIGHTLINE_ERROR_PENDING);
    assert_actor_queries(world, added, SIGHTLINE_ERROR_PENDING);
    step(world);
    assert_ok(sightline_actor_remove(world, added));
    assert_actor_commands(world, added, SIGHTLINE_ERROR_HANDLE);
    assert_batches_of_changes(world, added, SIGHTLINE_OK);
    assert_actor_frame_calls(world, added, SIGHTLINE_OK);
    assert_actor_queries(world, added, SIGHTLINE_OK);
    assert_nothing_queued_and_destroy(world);
}

static void a_batch_with_one_bad_entry_queues_nothing(void **state)
{
    (void)state;
    sightline_actor actor;
    sightline_world *world = small_world(&actor);
    const sightline_actor with_null[] = {actor, {0}};
    const sightline_actor twice[] = {actor, actor};
    const sightline_point points[] = {a_point, a_point};
    const sightline_point with_nan[] = {a_point, {NAN, 0}};
    const sightline_cell cells[] = {a_cell, a_cell};
    const sightline_actor_options options[] = {target(1, 0, 0), target(2, 0, 0)};
    sightline_actor spawned[2];
    assert_status(sightline_actors_move(world, with_null, points, 2), SIGHTLINE_ERROR_HANDLE);
    assert_status(sightline_lane_move(world, 0, with_null, points, 2), SIGHTLINE_ERROR_HANDLE);
    assert_status(sightline_actors_move_to_cells(world, with_null, cells, 2),
                  SIGHTLINE_ERROR_HANDLE);
    assert_status(sightline_actors_remove(world, with_null, 2), SIGHTLINE_ERROR_HANDLE);
    assert_status(sightline_actors_remove(world, twice, 2), SIGHTLINE_ERROR_HANDLE);
    assert_bad_argument(sightline_actors_move(world, twice, with_nan, 2));
    assert_bad_argument(sightline_lane_move(world, 0, twice, with_nan, 2));
    assert_bad_argument(sightline_actors_set(world, twice, options, 2, SIGHTLINE_SET_TEAM));
    assert_bad_argument(sightline_actors_spawn(world, options, 2, spawned));
    assert_nothing_queued_and_destroy(world);
}

static void a_refused_search_for_targets_writes_nothing(void **state)
{
    (void)state;
    sightline_actor actor;
    sightline_world *world = small_world(&actor);
    const sightline_eyes eyes = SIGHTLINE_EYES_OWN;
    sightline_asker askers[] = {{actor, 1, 0}, {actor, 1, 0}};
    sightline_target targets[2] = {{.id = 7}, {.id = 7}};
    size_t counts[2] = {7, 7};
    assert_bad_argument(
        sightline_actors_find_targets(world, NULL, 2, eyes, NULL, targets, 1, counts));
    assert_bad_argument(
        sightline_actors_find_targets(world, askers, 2, eyes, NULL, NULL, 1, counts));
    assert_bad_argument(
        sightline_actors_find_targets(world, askers, 2, eyes, NULL, targets, 1, NULL));
    assert_bad_argument(
        sightline_actors_find_targets(world, askers, 2, eyes + 2, NULL, targets, 1, counts));
    assert_bad_argument(
        sightline_actors_find_targets(world, askers, 2, eyes, NULL, targets, SIZE_MAX, counts));
    const double bad_ranges[] = {-1, -INFINITY, NAN};
    for (size_t i = 0; i < COUNT_OF(bad_ranges); i++) {
        sightline_filter filter = sightline_filter_defaults();
        filter.within = askers[1].range = bad_ranges[i];
        assert_bad_argument(
            sightline_actors_find_targets(world, askers, 1, eyes, &filter, targets, 1, counts));
        assert_bad_argument(
            sightline_actors_find_targets(world, askers, 2, eyes, NULL, targets, 1, counts));
    }
    askers[1] = (sightline_asker){{0}, 1, 0};
    assert_status(sightline_actors_find_targets(world, askers, 2, eyes, NULL, targets, 1, counts),
                  SIGHTLINE_ERROR_HANDLE);
    assert_true(counts[0] == 7 && counts[1] == 7 && targets[0].id == 7 && targets[1].id == 7);

    /* A search for no targets needs no array for them. */
    assert_ok(sightline_actors_find_targets(world, askers, 1, eyes, NULL, NULL, 0, counts));
    assert_int_equal(counts[0], 0);
    assert_nothing_queued_and_destroy(world);
}

static void teams_cells_and_rectangles_out_of_range_are_refused(void **state)
{
    (void)state;
    static const uint32_t teams[] = {2, SIGHTLINE_TEAM_NONE, 0x10000, UINT32_MAX};
    static const sightline_cell cells[] = {
        {-1, 0}, {0, -1}, {4, 0}, {0, 3}, {INT32_MIN, INT32_MAX}};
    sightline_actor actor;
    sightline_world *world = small_world(&actor);
    bool answer = false;
    for (size_t i = 0; i < COUNT_OF(teams); i++) {
        assert_team_frame_calls(world, teams[i], SIGHTLINE_ERROR_ARGUMENT);
        assert_team_commands_are_bad(world, teams[i]);
        assert_bad_argument(sightline_actor_reveal(world, actor, teams[i], 1));
        assert_bad_argument(sightline_team_sees_actor(world, teams[i], actor, &answer));
        assert_bad_argument(sightline_sense_covers(world, 0, teams[i], a_cell, &answer));
    }
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        assert_cell_queries(world, cells[i], SIGHTLINE_ERROR_ARGUMENT);
        assert_bad_argument(sightline_team_fog(world, 0, cells[i], &(sightline_fog){0}));
        assert_edits_are_bad(world, (sightline_rect){0, 0, cells[i].x, cells[i].y});
        assert_edits_are_bad(world, (sightline_rect){cells[i].x, cells[i].y, 3, 2});
    }
    assert_edits_are_bad(world, (sightline_rect){2, 0, 1, 0});
    assert_bad_argument(sightline_terrain_wall(world, a_rect, 65536));
    assert_bad_argument(sightline_terrain_height(world, a_rect, 65536));
    assert_bad_argument(sightline_terrain_brush(world, a_rect, 65536));
    assert_bad_argument(sightline_sense_covers(world, SIGHTLINE_MAX_SENSES, 0, a_cell, &answer));
    assert_bad_argument(sightline_lane_move(world, 1, &actor, &a_point, 1));
    assert_nothing_queued_and_destroy(world);
}

static void a_short_buffer_is_not_written_past(void **state)
{
    (void)state;
    sightline_actor actor;
    sightline_world *world = small_world(&actor);
    uint8_t bytes[8];
    sightline_rect window;
    assert_status(sightline_team_visible_cells(world, 0, bytes, 2), SIGHTLINE_ERROR_BUFFER);
    assert_status(sightline_team_explored_cells(world, 0, bytes, 2), SIGHTLINE_ERROR_BUFFER);
    assert_status(sightline_actor_footprint(world, actor, &window, bytes, 8),
                  SIGHTLINE_ERROR_BUFFER);
    spawn(world, unit(0, 0, 0, 4));
    step(world);
    sightline_actor list[2] = {{0}, {0}};
    size_t count = 0;
    assert_ok(sightline_cell_viewers(world, a_cell, list, 1, &count));
    assert_int_equal(count, 2);
    assert_int_equal(list[0].bits, actor.bits);
    assert_int_equal(list[1].bits, 0);
    sightline_world_destroy(world);
}

static void during_a_step_only_commands_and_the_last_frame_are_served(void **state)
{
    (void)state;
    sightline_actor actor;
    sightline_world *world = small_world(&actor);
    assert_status(sightline_world_end(world), SIGHTLINE_ERROR_STATE);
    assert_ok(sightline_world_begin(world));
    assert_calls_between_steps(world, SIGHTLINE_ERROR_BUSY);
    assert_actor_queries(world, actor, SIGHTLINE_ERROR_BUSY);
    assert_cell_queries(world, a_cell, SIGHTLINE_ERROR_BUSY);
    assert_actor_frame_calls(world, actor, SIGHTLINE_OK);
    assert_team_frame_calls(world, 0, SIGHTLINE_OK);
    assert_world_frame_calls(world, SIGHTLINE_OK);
    assert_ok(sightline_world_end(world));
    assert_status(sightline_world_end(world), SIGHTLINE_ERROR_STATE);
    assert_int_equal(sightline_world_frame(world), 2);

    move_to(world, actor, 2, 2);
    assert_ok(sightline_world_begin(world));
    sightline_world_destroy(world);
}

static void stepping_many_worlds_refuses_a_bad_list(void **state)
{
    (void)state;
    sightline_actor actor;
    sightline_world *world = small_world(&actor);
    sightline_pool_options options = sightline_pool_defaults();
    sightline_pool *pool = NULL;
    assert_ok(sightline_pool_create(&options, &pool));
    assert_ok(sightline_worlds_step(pool, NULL, 0, NULL));
    assert_bad_argument(sightline_worlds_step(NULL, &world, 1, NULL));
    assert_bad_argument(sightline_worlds_step(pool, NULL, 1, NULL));
    assert_bad_argument(sightline_worlds_step(pool, (sightline_world *[]){NULL}, 1, NULL));
    assert_bad_argument(sightline_worlds_step(pool, (sightline_world *[]){world, world}, 2, NULL));
    assert_int_equal(sightline_world_frame(world), 1);
    assert_ok(sightline_world_begin(world));
    assert_status(sightline_worlds_step(pool, &world, 1, NULL), SIGHTLINE_ERROR_BUSY);
    assert_ok(sightline_world_end(world));
    assert_nothing_queued_and_destroy(world);
    sightline_pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_null_world_is_a_bad_argument),
        cmocka_unit_test(commands_refuse_null_input),
        cmocka_unit_test(an_empty_batch_needs_no_arrays),
        cmocka_unit_test(queries_refuse_null_output),
        cmocka_unit_test(null_stale_foreign_and_made_up_handles_are_refused),
        cmocka_unit_test(a_new_actor_answers_no_query_and_a_removed_one_takes_no_command),
        cmocka_unit_test(a_batch_with_one_bad_entry_queues_nothing),
        cmocka_unit_test(a_refused_search_for_targets_writes_nothing),
        cmocka_unit_test(teams_cells_and_rectangles_out_of_range_are_refused),
        cmocka_unit_test(a_short_buffer_is_not_written_past),
        cmocka_unit_test(during_a_step_only_commands_and_the_last_frame_are_served),
        cmocka_unit_test(stepping_many_worlds_refuses_a_bad_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
