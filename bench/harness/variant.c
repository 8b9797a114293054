#include "harness/variant.h"

#include "baselines/counters.h"
#include "harness/fatal.h"
#include "platform/clock.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    /* Baselines get their units sorted by bucket, since the library also orders its work by
     * position. */
    BUCKET_SHIFT = 5,
    TURNS = 10,         /* Each variant gets about this many turns in a comparison. */
    MIN_TURN_FRAMES = 3 /* Most frames of a turn should find the caches warm. */
};

static variant *variant_create(const bench_scene *scene)
{
    variant *self = must_allocate(1, sizeof *self);
    must_succeed(workload_create(&self->load, scene), "placing the units");
    return self;
}

variant *variant_engine(const bench_scene *scene, const char *name_format, ...)
{
    variant *self = variant_create(scene);
    va_list arguments;
    va_start(arguments, name_format);
    vsnprintf(self->name, sizeof self->name, name_format, arguments);
    va_end(arguments);
    must_succeed(driver_open(&self->driver, &self->load), "making the world");
    return self;
}

variant *variant_baseline(const bench_scene *scene, const baseline *method)
{
    variant *self = variant_create(scene);
    snprintf(self->name, sizeof self->name, "%s", method->name);
    self->method = method;
    self->state = method->open(scene);
    self->slots = must_allocate(scene->units, sizeof *self->slots);
    self->placed = must_allocate(scene->units, sizeof *self->placed);
    return self;
}

variant *variant_finder(const bench_scene *scene, const target_finder *finder)
{
    bench_scene without_query = *scene;
    without_query.targets = TARGETS_NONE;
    variant *self = variant_create(&without_query);
    snprintf(self->name, sizeof self->name, "%s", finder->name);
    if (finder->reads_fog) {
        must_succeed(driver_open(&self->driver, &self->load), "making the world");
    }
    self->finder = finder;
    self->state = finder->open(&self->load);
    self->positions = must_allocate(scene->units, sizeof *self->positions);
    self->targets = must_allocate(scene->units, sizeof *self->targets);
    return self;
}

/* Hashes the exact squared distance in place of the target, so that two sides may break a tie
 * differently. A target at the very limit of the range ties with none, since rounding decides. */
static void hash_target(variant *self, uint32_t unit, uint32_t target)
{
    const workload_unit *from = &self->load.units[unit];
    const workload_unit *to = &self->load.units[target];
    int64_t dx =
        (int64_t)(to->cell.x - from->cell.x) * SUBCELLS + to->subcell[0] - from->subcell[0];
    int64_t dy =
        (int64_t)(to->cell.y - from->cell.y) * SUBCELLS + to->subcell[1] - from->subcell[1];
    int64_t square = dx * dx + dy * dy;
    int64_t limit = (int64_t)(self->load.scene.within * SUBCELLS);
    if (limit == 0 || square != limit * limit) {
        self->target_hash +=
            random_mix(random_mix(self->load.frame << 32 | unit) + (uint64_t)square);
    }
}

static void hash_engine_targets(variant *self)
{
    const bench_scene *scene = &self->load.scene;
    for (uint32_t unit = 0; scene->targets != TARGETS_NONE && unit < scene->units; unit++) {
        if (self->driver.target_counts[unit] > 0) {
            hash_target(self, unit, (uint32_t)(self->driver.targets[unit].id % scene->units));
        }
    }
}

static void hash_pair(variant *self, uint64_t a, uint64_t b, bool shown)
{
    uint64_t pair = a < b ? a << 32 | b : b << 32 | a;
    self->pair_hash += random_mix(random_mix(pair) + self->load.frame * 2 + shown);
}

static void hash_sight(variant *self, uint64_t watcher, uint64_t target, bool gained)
{
    self->sight_hash +=
        random_mix(random_mix(watcher << 32 | target) + self->load.frame * 2 + gained);
    self->sight_count += self->started;
}

static void hash_engine_pairs(variant *self)
{
    if (!self->load.scene.has_pairs) {
        return;
    }
    sightline_pair_deltas deltas;
    must_succeed(sightline_pairs_deltas(self->driver.world, &deltas), "reading pair deltas");
    for (size_t i = 0; i < deltas.shown_count; i++) {
        hash_pair(self, deltas.shown[i].a_id, deltas.shown[i].b_id, true);
    }
    for (size_t i = 0; i < deltas.hidden_count; i++) {
        hash_pair(self, deltas.hidden[i].a_id, deltas.hidden[i].b_id, false);
    }
    sightline_sight_deltas sight;
    must_succeed(sightline_watchers_deltas(self->driver.world, &sight), "reading sight deltas");
    for (size_t i = 0; i < sight.gained_count; i++) {
        hash_sight(self, sight.gained[i].watcher_id, sight.gained[i].target_id, true);
    }
    for (size_t i = 0; i < sight.lost_count; i++) {
        hash_sight(self, sight.lost[i].watcher_id, sight.lost[i].target_id, false);
    }
}

static frame_cost play_engine(variant *self)
{
    uint64_t hook_ns = 0;
    if (self->before_step) {
        uint64_t start = sl_now_ns();
        self->before_step(self);
        hook_ns = sl_now_ns() - start;
    }
    frame_cost cost;
    must_succeed(driver_frame(&self->driver, &self->load, &cost), self->name);
    cost.ns += hook_ns;
    hash_engine_pairs(self);
    hash_engine_targets(self);
    return cost;
}

/* Units are ordered by bucket and then by team, since each team has its own counters. */
static size_t sort_key(const workload *load, uint32_t id)
{
    const workload_unit *unit = &load->units[id];
    size_t columns = (load->scene.terrain->width >> BUCKET_SHIFT) + 1;
    size_t bucket =
        (size_t)(unit->cell.y >> BUCKET_SHIFT) * columns + (size_t)(unit->cell.x >> BUCKET_SHIFT);
    return bucket * load->scene.world.teams + unit->team;
}

/* Fills `placed` by a counting sort, and returns the count. This is not part of the baseline's
 * time. */
static size_t sort_units(variant *self, bool every_unit)
{
    const workload *load = &self->load;
    const terrain_data *terrain = load->scene.terrain;
    uint32_t count = every_unit ? load->scene.units : load->moved_count;
    size_t keys = (size_t)((terrain->width >> BUCKET_SHIFT) + 1) *
                  ((terrain->height >> BUCKET_SHIFT) + 1) * load->scene.world.teams;
    uint32_t *starts = must_allocate(keys + 1, sizeof *starts);
    for (uint32_t i = 0; i < count; i++) {
        starts[sort_key(load, every_unit ? i : load->moved[i]) + 1]++;
    }
    for (size_t key = 1; key < keys; key++) {
        starts[key] += starts[key - 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t id = every_unit ? i : load->moved[i];
        uint32_t index = starts[sort_key(load, id)]++;
        if (!self->started) {
            self->slots[id] = index;
        }
        self->placed[index] =
            (placed_unit){load->units[id].cell, self->slots[id], id, load->units[id].team};
    }
    free(starts);
    return count;
}

static frame_cost play_baseline(variant *self)
{
    baseline_frame frame = {.units = self->placed};
    frame.count = sort_units(self, self->method->every_unit || !self->started);
    uint64_t start = sl_now_ns();
    self->method->play(self->state, &frame);
    frame_cost cost = {.ns = sl_now_ns() - start, .moves = self->load.moved_count};
    for (size_t i = 0; i < frame.pair_count; i++) {
        hash_pair(self, frame.pairs[i].a, frame.pairs[i].b, frame.pairs[i].shown);
    }
    for (size_t i = 0; i < frame.sight_count; i++) {
        hash_sight(self, frame.sight[i].a, frame.sight[i].b, frame.sight[i].shown);
    }
    return cost;
}

static frame_cost play_finder(variant *self)
{
    const workload *load = &self->load;
    if (self->finder->reads_fog) {
        play_engine(self);
    }
    for (uint32_t unit = 0; unit < load->scene.units; unit++) {
        self->positions[unit] = workload_position(load, unit);
    }
    target_frame frame = {self->positions, self->driver.world, self->driver.actors, self->targets};
    uint64_t start = sl_now_ns();
    self->finder->find(self->state, &frame);
    uint64_t ns = sl_now_ns() - start;
    for (uint32_t unit = 0; unit < load->scene.units; unit++) {
        if (self->targets[unit] != NO_TARGET) {
            hash_target(self, unit, self->targets[unit]);
        }
    }
    return (frame_cost){.ns = ns, .targets_ns = ns, .moves = load->moved_count};
}

static frame_cost play_frame(variant *self)
{
    if (self->finder) {
        return play_finder(self);
    }
    return self->method ? play_baseline(self) : play_engine(self);
}

void variant_start(variant *self)
{
    if (!self->started) {
        play_frame(self);
    }
    self->started = true;
}

void variant_warm(variant *self, uint32_t frames)
{
    variant_start(self);
    for (uint32_t frame = 0; frame < frames; frame++) {
        workload_advance(&self->load);
        play_frame(self);
    }
}

double variant_play(variant *self)
{
    variant_start(self);
    workload_advance(&self->load);
    frame_cost cost = play_frame(self);
    must_succeed(frame_stats_add(&self->stats, &cost), "keeping frame times");
    return (double)cost.ns;
}

typedef struct turn {
    variant *player;
    uint32_t frames;
} turn;

static void *play_turn(void *argument)
{
    const turn *own_turn = argument;
    for (uint32_t frame = 0; frame < own_turn->frames; frame++) {
        variant_play(own_turn->player);
    }
    return NULL;
}

static void take_turn(variant *self, uint32_t frames)
{
    turn partner_turn = {self->partner, frames};
    pthread_t thread;
    if (partner_turn.player && pthread_create(&thread, NULL, play_turn, &partner_turn) != 0) {
        fatal("could not start a thread");
    }
    play_turn(&(turn){self, frames});
    if (partner_turn.player) {
        pthread_join(thread, NULL);
    }
}

void variants_play_interleaved(variant *const *all, size_t count, uint32_t frames)
{
    for (size_t i = 0; i < count; i++) {
        variant_start(all[i]);
        if (all[i]->partner) {
            variant_start(all[i]->partner);
        }
    }
    uint32_t each = frames / TURNS > MIN_TURN_FRAMES ? frames / TURNS : MIN_TURN_FRAMES;
    for (uint32_t first = 0; first < frames; first += each) {
        for (size_t i = 0; i < count; i++) {
            take_turn(all[i], each < frames - first ? each : frames - first);
        }
    }
}

double variant_frame_ns(variant *self)
{
    return frame_stats_median(&self->stats);
}

double variant_move_ns(variant *self)
{
    return variant_frame_ns(self) * ratio_or_zero(self->stats.frames, self->stats.sum.moves);
}

double variant_ratio(variant *numerator, variant *denominator)
{
    return variant_frame_ns(numerator) / variant_frame_ns(denominator);
}

uint64_t variant_hash(const variant *self)
{
    if (self->finder) {
        return self->target_hash;
    }
    if (!self->method) {
        return sightline_world_hash(self->driver.world);
    }
    return self->method->fog_hash ? variant_fog_hash(self) : self->pair_hash + self->sight_hash;
}

uint64_t variant_fog_hash(const variant *self)
{
    if (self->method) {
        return self->method->fog_hash(self->state);
    }
    const terrain_data *terrain = self->load.scene.terrain;
    size_t row_bytes = (terrain->width + 7) / 8;
    size_t size = row_bytes * terrain->height;
    uint8_t *bits = must_allocate(size, 1);
    uint64_t hash = 0;
    for (uint32_t team = 0; team < self->load.scene.world.teams; team++) {
        must_succeed(sightline_team_visible_cells(self->driver.world, team, bits, size),
                     "reading fog");
        for (uint32_t y = 0; y < terrain->height; y++) {
            for (uint32_t x = 0; x < terrain->width; x++) {
                if (bits[y * row_bytes + x / 8] >> (x % 8) & 1) {
                    hash += fog_hash_term(team, (int32_t)x, (int32_t)y);
                }
            }
        }
    }
    free(bits);
    return hash;
}

sightline_memory variant_memory(const variant *engine)
{
    sightline_memory memory;
    must_succeed(sightline_world_memory(engine->driver.world, &memory), "reading memory use");
    return memory;
}

void variants_destroy(variant *const *all, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        variant *self = all[i];
        if (self->method) {
            self->method->close(self->state);
        }
        if (self->finder) {
            self->finder->close(self->state);
        }
        driver_close(&self->driver);
        workload_destroy(&self->load);
        frame_stats_destroy(&self->stats);
        free(self->slots);
        free(self->placed);
        free(self->positions);
        free(self->targets);
        free(self);
    }
}
