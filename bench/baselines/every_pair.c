/* This baseline casts one ray for each unordered pair in every frame, with no limit on range. */
#include "baselines/baseline.h"
#include "baselines/ray.h"
#include "harness/fatal.h"

typedef struct every_pair {
    const terrain_data *terrain;
    placed_unit *units; /* The units are indexed by slot. */
    bool *visible;      /* This is the lower triangle of the matrix, row by row. */
    pair_change *changes;
} every_pair;

static void *open_every_pair(const bench_scene *scene)
{
    size_t pairs = (size_t)scene->units * (scene->units - 1) / 2;
    every_pair *self = must_allocate(1, sizeof *self);
    self->terrain = scene->terrain;
    self->units = must_allocate(scene->units, sizeof *self->units);
    self->visible = must_allocate(pairs, sizeof *self->visible);
    self->changes = must_allocate(pairs, sizeof *self->changes);
    return self;
}

static void play_every_pair(void *state, baseline_frame *frame)
{
    every_pair *self = state;
    for (size_t i = 0; i < frame->count; i++) {
        self->units[frame->units[i].slot] = frame->units[i];
    }
    bool *stored = self->visible;
    frame->pairs = self->changes;
    for (const placed_unit *a = self->units; a < self->units + frame->count; a++) {
        for (const placed_unit *b = self->units; b < a; b++, stored++) {
            bool visible = ray_is_clear(self->terrain, a->cell, b->cell);
            if (visible != *stored) {
                self->changes[frame->pair_count++] = (pair_change){a->id, b->id, visible};
            }
            *stored = visible;
        }
    }
}

static void close_every_pair(void *state)
{
    every_pair *self = state;
    free(self->units);
    free(self->visible);
    free(self->changes);
    free(self);
}

const baseline BASELINE_EVERY_PAIR = {"a ray for every pair", true, open_every_pair,
                                      play_every_pair,        NULL, close_every_pair};
