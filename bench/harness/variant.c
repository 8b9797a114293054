#include "harness/variant.h"

#include "baselines/counters.h"
#include "harness/fatal.h"
#include "platform/clock.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    TILE_SHIFT = 5,   /* baselines get their units tile by tile, as the engine orders its own */
    TURNS = 10,       /* of each contender in a race */
    SHORTEST_TURN = 3 /* frames, so that most of them find the caches warm */
};

static contender *contender_create(const scene *played)
{
    contender *self = must_allocate(1, sizeof *self);
    must(workload_create(&self->load, played), "placing the units");
    return self;
}

contender *contender_engine(const scene *played, const char *name_format, ...)
{
    contender *self = contender_create(played);
    va_list arguments;
    va_start(arguments, name_format);
    vsnprintf(self->name, sizeof self->name, name_format, arguments);
    va_end(arguments);
    must(rig_open(&self->engine, &self->load), "making the world");
    return self;
}

contender *contender_baseline(const scene *played, const baseline *method)
{
    contender *self = contender_create(played);
    snprintf(self->name, sizeof self->name, "%s", method->name);
    self->method = method;
    self->state = method->open(played);
    self->slots = must_allocate(played->units, sizeof *self->slots);
    self->placed = must_allocate(played->units, sizeof *self->placed);
    return self;
}

static void hash_pair(contender *self, uint64_t a, uint64_t b, bool shown)
{
    uint64_t pair = a < b ? a << 32 | b : b << 32 | a;
    self->pair_hash += random_mix(random_mix(pair) + self->load.frame * 2 + shown);
}

static void hash_engine_pairs(contender *self)
{
    if (!self->load.scene.has_pairs) {
        return;
    }
    sightline_pair_deltas deltas;
    must(sightline_pairs_deltas(self->engine.world, &deltas), "reading pair deltas");
    for (size_t i = 0; i < deltas.shown_count; i++) {
        hash_pair(self, deltas.shown[i].a_id, deltas.shown[i].b_id, true);
    }
    for (size_t i = 0; i < deltas.hidden_count; i++) {
        hash_pair(self, deltas.hidden[i].a_id, deltas.hidden[i].b_id, false);
    }
}

static frame_cost play_engine(contender *self)
{
    uint64_t hook_ns = 0;
    if (self->before_step) {
        uint64_t start = sl_now_ns();
        self->before_step(self);
        hook_ns = sl_now_ns() - start;
    }
    frame_cost cost;
    must(rig_frame(&self->engine, &self->load, &cost), self->name);
    cost.ns += hook_ns;
    hash_engine_pairs(self);
    return cost;
}

/* By tile, then by team, whose counters are apart. */
static size_t place_of(const workload *load, uint32_t id)
{
    const workload_unit *unit = &load->units[id];
    size_t columns = (load->scene.ground->width >> TILE_SHIFT) + 1;
    size_t tile =
        (size_t)(unit->cell.y >> TILE_SHIFT) * columns + (size_t)(unit->cell.x >> TILE_SHIFT);
    return tile * load->scene.world.teams + unit->team;
}

static size_t order_by_place(contender *self, bool every_unit)
{
    const workload *load = &self->load;
    const terrain_data *ground = load->scene.ground;
    uint32_t count = every_unit ? load->scene.units : load->moved_count;
    size_t places = (size_t)((ground->width >> TILE_SHIFT) + 1) *
                    ((ground->height >> TILE_SHIFT) + 1) * load->scene.world.teams;
    uint32_t *starts = must_allocate(places + 1, sizeof *starts);
    for (uint32_t i = 0; i < count; i++) {
        starts[place_of(load, every_unit ? i : load->moved[i]) + 1]++;
    }
    for (size_t place = 1; place < places; place++) {
        starts[place] += starts[place - 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t id = every_unit ? i : load->moved[i];
        uint32_t rank = starts[place_of(load, id)]++;
        if (!self->started) {
            self->slots[id] = rank;
        }
        self->placed[rank] =
            (placed_unit){load->units[id].cell, self->slots[id], id, load->units[id].team};
    }
    free(starts);
    return count;
}

static frame_cost play_baseline(contender *self)
{
    baseline_frame frame = {.units = self->placed};
    frame.count = order_by_place(self, self->method->every_unit || !self->started);
    uint64_t start = sl_now_ns();
    self->method->play(self->state, &frame);
    frame_cost cost = {.ns = sl_now_ns() - start, .moves = self->load.moved_count};
    for (size_t i = 0; i < frame.pair_count; i++) {
        hash_pair(self, frame.pairs[i].a, frame.pairs[i].b, frame.pairs[i].shown);
    }
    return cost;
}

static frame_cost play_frame(contender *self)
{
    return self->method ? play_baseline(self) : play_engine(self);
}

void contender_start(contender *self)
{
    if (!self->started) {
        play_frame(self);
    }
    self->started = true;
}

void contender_warm(contender *self, uint32_t frames)
{
    contender_start(self);
    for (uint32_t frame = 0; frame < frames; frame++) {
        workload_advance(&self->load);
        play_frame(self);
    }
}

void contender_play(contender *self)
{
    contender_start(self);
    workload_advance(&self->load);
    frame_cost cost = play_frame(self);
    must(tally_add(&self->costs, &cost), "keeping frame times");
}

typedef struct turn {
    contender *player;
    uint32_t frames;
} turn;

static void *play_turn(void *argument)
{
    const turn *taken = argument;
    for (uint32_t frame = 0; frame < taken->frames; frame++) {
        contender_play(taken->player);
    }
    return NULL;
}

static void take_turn(contender *self, uint32_t frames)
{
    turn beside = {self->partner, frames};
    pthread_t thread;
    if (beside.player && pthread_create(&thread, NULL, play_turn, &beside) != 0) {
        give_up("could not start a thread");
    }
    play_turn(&(turn){self, frames});
    if (beside.player) {
        pthread_join(thread, NULL);
    }
}

void contenders_race(contender *const *all, size_t count, uint32_t frames)
{
    for (size_t i = 0; i < count; i++) {
        contender_start(all[i]);
        if (all[i]->partner) {
            contender_start(all[i]->partner);
        }
    }
    uint32_t each = frames / TURNS > SHORTEST_TURN ? frames / TURNS : SHORTEST_TURN;
    for (uint32_t first = 0; first < frames; first += each) {
        for (size_t i = 0; i < count; i++) {
            take_turn(all[i], each < frames - first ? each : frames - first);
        }
    }
}

double contender_frame_ns(contender *self)
{
    return tally_median(&self->costs);
}

double contender_move_ns(contender *self)
{
    return contender_frame_ns(self) * tally_ratio(self->costs.frames, self->costs.sum.moves);
}

double contender_ratio(contender *over, contender *under)
{
    return contender_frame_ns(over) / contender_frame_ns(under);
}

uint64_t contender_hash(const contender *self)
{
    if (!self->method) {
        return sightline_world_hash(self->engine.world);
    }
    return self->method->fog_hash ? contender_fog_hash(self) : self->pair_hash;
}

uint64_t contender_fog_hash(const contender *self)
{
    if (self->method) {
        return self->method->fog_hash(self->state);
    }
    const terrain_data *ground = self->load.scene.ground;
    size_t row_bytes = (ground->width + 7) / 8;
    size_t size = row_bytes * ground->height;
    uint8_t *bits = must_allocate(size, 1);
    uint64_t hash = 0;
    for (uint32_t team = 0; team < self->load.scene.world.teams; team++) {
        must(sightline_team_visible_cells(self->engine.world, team, bits, size), "reading fog");
        for (uint32_t y = 0; y < ground->height; y++) {
            for (uint32_t x = 0; x < ground->width; x++) {
                if (bits[y * row_bytes + x / 8] >> (x % 8) & 1) {
                    hash += fog_hash_term(team, (int32_t)x, (int32_t)y);
                }
            }
        }
    }
    free(bits);
    return hash;
}

sightline_memory contender_memory(const contender *engine)
{
    sightline_memory memory;
    must(sightline_world_memory(engine->engine.world, &memory), "reading memory use");
    return memory;
}

void contenders_destroy(contender *const *all, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        contender *self = all[i];
        if (self->method) {
            self->method->close(self->state);
        }
        rig_close(&self->engine);
        workload_destroy(&self->load);
        tally_destroy(&self->costs);
        free(self->slots);
        free(self->placed);
        free(self);
    }
}
