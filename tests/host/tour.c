#include "host/tour.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/testing.h"

enum { SIDE = 150, UNITS = 160, FRAMES = 2, BUFFER_SIZE = 1 << 20, TARGETS = 4 };

/* A cell is 0.1 wide, and most positions lie on a border, where rounding decides the cell. */
static sightline_point positions[FRAMES + 1][UNITS];
static const double SIGHTS[] = {0.3, 0.7, 1.2, 2.5, 4, 7, DBL_TRUE_MIN, 0};
static const sightline_point EXTREMES[] = {
    {DBL_MAX, -DBL_MAX}, {1e200, 1}, {DBL_TRUE_MIN, 0}, {-DBL_TRUE_MIN, DBL_MIN}, {0, 1e-200}};
static double not_finite[3];
static uint8_t walls[SIDE * SIDE];
static uint16_t heights[SIDE * SIDE];

typedef struct tour {
    tour_plan plan;
    tour_result result;
    sightline_pool *pool;
    sightline_map *map;
    sightline_world *world;
    sightline_view *view;
    sightline_actor units[UNITS], found[UNITS * TARGETS];
    sightline_asker askers[UNITS];
    sightline_target targets[UNITS * TARGETS];
    size_t counts[UNITS];
    uint8_t buffer[BUFFER_SIZE], recording[BUFFER_SIZE];
    size_t recorded, replayed; /* These count the bytes of the recording. */
} tour;

void tour_prepare(void)
{
    for (uint32_t frame = 0; frame <= FRAMES; frame++) {
        for (uint32_t i = 0; i < UNITS; i++) {
            positions[frame][i] = i % 50 < COUNT_OF(EXTREMES)
                                      ? EXTREMES[(i + frame) % COUNT_OF(EXTREMES)]
                                      : (sightline_point){(i * 37 + frame) % SIDE / 10.0,
                                                          (i * i + frame * 3) % SIDE / 10.0};
        }
    }
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        walls[i] = (i * 2654435761U >> 16) % 41 == 0;
        heights[i] = (uint16_t)((i % SIDE / 20 + i / SIDE / 30) % 3);
    }
    const uint64_t signalling_nan = UINT64_C(0x7FF0000000000001);
    memcpy(&not_finite[0], &signalling_nan, sizeof signalling_nan);
    not_finite[1] = NAN;
    not_finite[2] = -INFINITY;
}

static void expect(tour *self, bool as_expected, int line)
{
    if (!as_expected && self->result.failed_line == 0) {
        self->result.failed_line = line;
    }
}

#define SUCCEEDS(call) expect(self, (call) == SIGHTLINE_OK, __LINE__)
#define FAILS(call) expect(self, (call) != SIGHTLINE_OK, __LINE__)

static void digest(tour *self, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        self->result.digest = self->result.digest * 1000003 + ((const uint8_t *)bytes)[i];
    }
}

#define DIGEST(value) digest(self, &(value), sizeof(value))

static void block_some_pairs(void *context, sightline_pair_check *checks, size_t count,
                             uint32_t worker)
{
    (void)context, (void)worker;
    for (size_t i = 0; i < count; i++) {
        checks[i].a_sees_b = (checks[i].a.id + checks[i].b.id) % 3 != 0;
    }
}

static void record_distances(void *context, sightline_pair_check *checks, size_t count,
                             uint32_t worker)
{
    (void)context, (void)worker;
    for (size_t i = 0; i < count; i++) {
        memcpy(checks[i].record, &checks[i].distance, sizeof checks[i].distance);
    }
}

static bool has_callbacks(const tour *self)
{
    return self->plan.variant % 3 != 0;
}

static sightline_world_options world_options(const tour *self)
{
    static const sightline_model models[] = {SIGHTLINE_MODEL_OPEN, SIGHTLINE_MODEL_LEVELS,
                                             SIGHTLINE_MODEL_TERRAIN};
    sightline_world_options options = sightline_world_defaults(SIDE, SIDE);
    options.cell_size = 0.1;
    options.model = models[self->plan.variant % 3];
    options.simd = self->plan.variant % 2 ? SIGHTLINE_SIMD_SCALAR : SIGHTLINE_SIMD_AUTO;
    options.handle_tag = 1;
    options.lanes = 1;
    options.job_size = 4;
    options.map = self->map;
    options.pool = self->pool;
    return options;
}

static void create(tour *self)
{
    sightline_pool_options pool = sightline_pool_defaults();
    pool.job_system = self->plan.job_system;
    SUCCEEDS(sightline_pool_create(&pool, &self->pool));
    SUCCEEDS(sightline_pool_set_threads(self->pool, self->plan.threads));
    SUCCEEDS(sightline_pool_set_profiler(self->pool, NULL));
    sightline_map_options map = sightline_map_defaults(SIDE, SIDE);
    map.walls = walls;
    map.heights = heights;
    SUCCEEDS(sightline_map_create(&map, &self->map));
    sightline_world_options world = world_options(self);
    /* This many actors need blocks that are large enough for huge pages. */
    world.actor_capacity = self->plan.variant == 0 ? 40000 : 0;
    SUCCEEDS(sightline_world_create(&world, &self->world));
    sightline_view_options view = sightline_view_defaults(SIDE, SIDE, 0);
    SUCCEEDS(sightline_view_create(&view, &self->view));

    sightline_pair_options pairs = sightline_pair_defaults();
    pairs.range =
        self->plan.variant / 2 == 1 ? SIGHTLINE_PAIR_RANGE_ALL : SIGHTLINE_PAIR_RANGE_SIGHT;
    if (has_callbacks(self)) {
        pairs.line_of_sight = block_some_pairs;
        pairs.refresh_records = record_distances;
        pairs.record_size = sizeof(double);
    }
    SUCCEEDS(sightline_pairs_enable(self->world, &pairs));
}

static void spawn(tour *self)
{
    for (uint32_t i = 0; i < UNITS; i++) {
        sightline_actor_options unit = sightline_actor_defaults();
        unit.id = i;
        unit.team = i % 2;
        unit.position = positions[0][i];
        unit.sight = SIGHTS[i / 2 % COUNT_OF(SIGHTS)];
        unit.inner_sight = SIGHTS[0];
        unit.cone = i % 5 == 0 ? 100 : unit.cone;
        unit.width = i % 7 == 0 ? 3 : 1;
        unit.blocks = i % 11 == 0;
        unit.stealth = i % 13 == 0;
        unit.ghost = i % 3 == 0;
        unit.watcher = i % 4 == 0;
        SUCCEEDS(sightline_actor_spawn(self->world, &unit, &self->units[i]));
    }
    sightline_source_options radar = sightline_source_defaults();
    radar.team = 0;
    radar.sense = SIGHTLINE_SENSE_RADAR;
    radar.position = positions[0][9];
    radar.radius = 3.3;
    SUCCEEDS(sightline_source_add(self->world, &radar, NULL));
}

static void make_bad_calls(tour *self, double bad)
{
    sightline_world *world = self->world;
    sightline_point point = {bad, 1};
    sightline_actor_options unit = sightline_actor_defaults();
    unit.position = point;
    unit.sight = bad;
    sightline_filter filter = sightline_filter_defaults();
    filter.within = bad;
    sightline_world_options options = world_options(self);
    options.cell_size = bad;
    sightline_world *created = NULL;
    sightline_line line;
    size_t count = 0;
    FAILS(sightline_actor_move(world, self->units[9], point));
    FAILS(sightline_lane_move(world, 0, self->units, &point, 1));
    FAILS(sightline_actor_spawn(world, &unit, self->found));
    FAILS(sightline_actor_set(world, self->units[9], &unit, SIGHTLINE_SET_SIGHT));
    FAILS(sightline_line_between(world, point, 1, point, &line));
    FAILS(sightline_teams_ally(world, (uint32_t[]){0, SIGHTLINE_MAX_TEAMS}, 2, true));
    FAILS(sightline_team_actors_in_disc(world, 0, point, 1, NULL, NULL, 0, &count));
    FAILS(sightline_team_actors_in_disc(world, 0, EXTREMES[1], bad, NULL, NULL, 0, &count));
    FAILS(sightline_actor_sees(world, self->units[9], &filter, NULL, 0, &count));
    FAILS(sightline_actors_find_targets(world, &(sightline_asker){self->units[9], bad, 0}, 1,
                                        SIGHTLINE_EYES_TEAM, NULL, self->targets, 1, &count));
    FAILS(sightline_world_create(&options, &created));
    unit.sight = DBL_MAX;
    FAILS(sightline_actor_set(world, self->units[9], &unit, SIGHTLINE_SET_SIGHT));
}

static void queue_commands(tour *self, uint32_t frame)
{
    sightline_world *world = self->world;
    sightline_actor_options unit = sightline_actor_defaults();
    unit.sight = SIGHTS[frame];
    sightline_rect rect = {(int32_t)frame * 30, 60, (int32_t)frame * 30 + 9, 66};
    SUCCEEDS(sightline_actors_move(world, self->units, positions[frame], UNITS));
    SUCCEEDS(sightline_actors_move_to_cells(world, &self->units[8], &(sightline_cell){7, 3}, 1));
    SUCCEEDS(sightline_actor_set(world, self->units[7], &unit, SIGHTLINE_SET_SIGHT));
    SUCCEEDS(sightline_actor_reveal(world, self->units[1], 0, 1));
    SUCCEEDS(sightline_actor_override(world, self->units[3], 0, (sightline_override)(frame % 3)));
    SUCCEEDS(sightline_team_explore(world, 0, rect, NULL, 0, true));
    SUCCEEDS(sightline_team_drop_ghosts(world, 0, rect));
    SUCCEEDS(sightline_team_give_map(world, 0, 1));
    SUCCEEDS(sightline_terrain_wall(world, rect, frame));
    SUCCEEDS(sightline_terrain_height(world, rect, 2));
    SUCCEEDS(sightline_terrain_brush(world, (sightline_rect){5, 5, 9, 9}, frame));
}

static void ask_about_unit(tour *self, uint32_t i)
{
    const sightline_world *world = self->world;
    sightline_actor unit = self->units[i];
    sightline_actor_options options = sightline_actor_defaults();
    SUCCEEDS(sightline_actor_get(world, unit, &options));
    DIGEST(options.sight);
    DIGEST(options.position);
    DIGEST(options.cell);
    sightline_pair pair = {0};
    SUCCEEDS(sightline_pair_get(world, unit, self->units[i + 1], &pair));
    DIGEST(pair.distance);
    digest(self, pair.record, pair.record ? sizeof(double) : 0);
    SUCCEEDS(sightline_pair_check_now(world, unit, self->units[i + 1], 0, &pair));
    DIGEST(pair.distance);
    sightline_sight_deltas sight = {0};
    SUCCEEDS(sightline_watcher_deltas(world, unit, &sight));
    DIGEST(sight.gained_count);
    DIGEST(sight.lost_count);
    sightline_line line = {0};
    SUCCEEDS(sightline_line_between(world, options.position, 1, positions[0][i + 1], &line));
    DIGEST(line.cell);
    SUCCEEDS(sightline_line_from_actor(world, unit, (sightline_cell){70, 70}, &line));
    sightline_explanation why = {0};
    SUCCEEDS(sightline_team_explain(world, 0, unit, &why));
    DIGEST(why.rule);
    DIGEST(why.nearest.line.cell);
    sightline_rect window;
    SUCCEEDS(sightline_actor_footprint(world, unit, &window, self->buffer, BUFFER_SIZE));

    sightline_filter near = sightline_filter_defaults();
    near.within = 1.3;
    size_t counts[4] = {0};
    SUCCEEDS(sightline_actor_sees(world, unit, &near, self->found, UNITS, &counts[0]));
    SUCCEEDS(sightline_actor_seen_by(world, unit, &near, self->found, UNITS, &counts[1]));
    SUCCEEDS(sightline_team_actors_in_disc(world, 0, options.position, i % 2 ? 0.5 : DBL_MAX, NULL,
                                           self->found, UNITS, &counts[2]));
    SUCCEEDS(sightline_actor_nearest_enemies(world, unit, SIGHTLINE_EYES_TEAM, NULL, self->targets,
                                             TARGETS, &counts[3]));
    DIGEST(counts);
}

/* A target has padding, and a batch may overwrite the entries after an asker's results. */
static void digest_targets(tour *self)
{
    DIGEST(self->counts);
    for (size_t i = 0; i < UNITS * TARGETS; i++) {
        if (i % TARGETS < self->counts[i / TARGETS]) {
            DIGEST(self->targets[i].id);
            DIGEST(self->targets[i].distance);
            DIGEST(self->targets[i].contact);
        }
    }
}

static void ask_for_targets(tour *self)
{
    SUCCEEDS(sightline_actors_nearest_enemies(self->world, self->units, UNITS, SIGHTLINE_EYES_OWN,
                                              NULL, self->targets, TARGETS, self->counts));
    digest_targets(self);
    static const double ranges[] = {0, DBL_TRUE_MIN, 0.3, 1.3, 5, DBL_MAX, INFINITY};
    for (size_t i = 0; i < UNITS; i++) {
        self->askers[i] = (sightline_asker){self->units[i], ranges[i % COUNT_OF(ranges)], 0};
    }
    sightline_filter filter = sightline_filter_defaults();
    filter.to_edge = filter.contacts = true;
    SUCCEEDS(sightline_actors_find_targets(self->world, self->askers, UNITS, SIGHTLINE_EYES_TEAM,
                                           &filter, self->targets, TARGETS, self->counts));
    digest_targets(self);
}

static void ask_about_world(tour *self)
{
    sightline_world *world = self->world;
    sightline_filter near = sightline_filter_defaults();
    near.within = 1.3;
    SUCCEEDS(
        sightline_actors_see(world, self->units, UNITS, &near, self->found, TARGETS, self->counts));
    DIGEST(self->counts);
    ask_for_targets(self);
    sightline_sight_deltas sight = {0};
    SUCCEEDS(sightline_watchers_deltas(world, &sight));
    digest(self, sight.gained, sight.gained_count * sizeof *sight.gained);
    digest(self, sight.lost, sight.lost_count * sizeof *sight.lost);
    sightline_cell cell = {70, 70};
    size_t counts[6] = {0};
    const sightline_ghost *ghosts = NULL;
    SUCCEEDS(sightline_cell_viewers(world, cell, self->found, UNITS, &counts[0]));
    SUCCEEDS(sightline_cell_actors(world, cell, self->found, UNITS, &counts[1]));
    SUCCEEDS(sightline_team_actors(world, 0, self->found, UNITS, &counts[2]));
    SUCCEEDS(sightline_team_contacts(world, 0, self->found, UNITS, &counts[3]));
    SUCCEEDS(sightline_team_ghosts(world, 0, &ghosts, &counts[4]));
    SUCCEEDS(sightline_team_actors_in_rect(world, 0, (sightline_rect){0, 0, 99, 99}, NULL,
                                           self->found, UNITS, &counts[5]));
    DIGEST(counts);
    SUCCEEDS(sightline_team_visible_cells(world, 0, self->buffer, BUFFER_SIZE));
    SUCCEEDS(sightline_team_explored_cells(world, 0, self->buffer, BUFFER_SIZE));
    uint64_t hash = sightline_world_hash(world);
    DIGEST(hash);
}

static void send_packets(tour *self)
{
    size_t size = 0;
    SUCCEEDS(sightline_wire_encode(self->world, 0, self->buffer, BUFFER_SIZE, &size));
    digest(self, self->buffer, size);
    SUCCEEDS(sightline_view_apply(self->view, self->buffer, size));
    SUCCEEDS(sightline_wire_get(self->world, 0, &(sightline_wire_state){0}));
    SUCCEEDS(sightline_wire_snapshot(self->world, 1, self->buffer, BUFFER_SIZE, &size));
    digest(self, self->buffer, size);
    SUCCEEDS(sightline_view_texture(self->view, (sightline_rect){0, 0, SIDE - 1, SIDE - 1},
                                    (const uint8_t[]){0, 1, 2}, self->buffer, SIDE, BUFFER_SIZE));
}

/* Loads one copy onto the shared map and pool, and one with a map and a pool of its own. */
static void save_and_load(tour *self)
{
    size_t size = 0;
    sightline_save_options defaults = sightline_save_defaults();
    SUCCEEDS(sightline_world_save_bound(self->world, &defaults, &size));
    SUCCEEDS(sightline_world_save(self->world, NULL, 0, self->buffer, BUFFER_SIZE, &size));
    digest(self, self->buffer, size < BUFFER_SIZE ? size : 0);
    sightline_world *worlds[3] = {self->world};
    sightline_world_options options = world_options(self);
    SUCCEEDS(sightline_world_load(self->buffer, size, &options, &worlds[1]));
    SUCCEEDS(sightline_world_load(self->buffer, size, NULL, &worlds[2]));
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        if (has_callbacks(self)) {
            SUCCEEDS(
                sightline_pairs_set_callbacks(worlds[i], block_some_pairs, record_distances, NULL));
        }
        SUCCEEDS(sightline_actors_move(worlds[i], self->units, positions[0], UNITS / 2));
        SUCCEEDS(sightline_actor_remove(worlds[i], self->units[UNITS - 1]));
    }
    SUCCEEDS(sightline_worlds_step(self->pool, worlds, COUNT_OF(worlds), NULL));
    SUCCEEDS(sightline_world_check(worlds[1], NULL));
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        uint64_t hash = sightline_world_hash(worlds[i]);
        DIGEST(hash);
        sightline_world_destroy(i > 0 ? worlds[i] : NULL);
    }
}

static bool write_recording(void *context, const void *bytes, size_t size)
{
    tour *self = context;
    if (size > BUFFER_SIZE - self->recorded) {
        return false;
    }
    memcpy(self->recording + self->recorded, bytes, size);
    self->recorded += size;
    return true;
}

static size_t read_recording(void *context, void *buffer, size_t capacity)
{
    tour *self = context;
    size_t left = self->recorded - self->replayed;
    size_t size = left < capacity ? left : capacity;
    memcpy(buffer, self->recording + self->replayed, size);
    self->replayed += size;
    return size;
}

static void replay_recording(tour *self)
{
    SUCCEEDS(sightline_recording_status(self->world));
    SUCCEEDS(sightline_recording_stop(self->world, NULL, 0));
    digest(self, self->recording, self->recorded);
    sightline_world_options options = world_options(self);
    sightline_replay *replay = NULL;
    sightline_replay_frame frame;
    SUCCEEDS(sightline_replay_open(read_recording, self, &options, &replay));
    SUCCEEDS(sightline_replay_read(replay, &frame));
    /* The recording has the first refresh, the frames, and the step after the save. */
    for (uint32_t i = 0; i < FRAMES + 2; i++) {
        SUCCEEDS(sightline_replay_read(replay, &frame));
        SUCCEEDS(sightline_replay_step(replay));
    }
    sightline_team_set shares_with = {0};
    SUCCEEDS(sightline_team_sharing(sightline_replay_world(replay), 0, &shares_with, NULL));
    DIGEST(shares_with);
    sightline_replay_close(replay);
}

tour_result tour_play(tour_plan plan)
{
    tour *self = zeroed(1, sizeof *self);
    self->plan = plan;
    create(self);
    spawn(self);
    sightline_recording_options recording = sightline_recording_defaults(write_recording, self);
    SUCCEEDS(sightline_recording_start(self->world, &recording));
    SUCCEEDS(sightline_world_refresh(self->world));
    for (size_t i = 0; i < COUNT_OF(not_finite); i++) {
        make_bad_calls(self, not_finite[i]);
    }
    for (uint32_t frame = 1; frame <= FRAMES; frame++) {
        queue_commands(self, frame);
        if (frame % 2) {
            SUCCEEDS(sightline_world_step(self->world));
        } else {
            SUCCEEDS(sightline_world_begin(self->world));
            SUCCEEDS(sightline_world_end(self->world));
        }
        for (uint32_t i = 0; i < 40; i++) {
            ask_about_unit(self, i);
        }
        ask_about_world(self);
        send_packets(self);
    }
    save_and_load(self);
    replay_recording(self);
    sightline_view_destroy(self->view);
    sightline_world_destroy(self->world);
    sightline_map_release(self->map);
    sightline_pool_destroy(self->pool);
    tour_result result = self->result;
    free(self);
    return result;
}
