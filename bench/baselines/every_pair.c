/* Each unordered pair gets one ray a frame, with no limit of range. */
#include "baselines/baseline.h"
#include "baselines/ray.h"
#include "harness/fatal.h"

typedef struct every_pair {
    const terrain_data *ground;
    placed_unit *units; /* by slot */
    bool *visible;      /* the triangle, row by row */
    pair_change *changes;
} every_pair;

static void *open_every_pair(const scene *played)
{
    size_t pairs = (size_t)played->units * (played->units - 1) / 2;
    every_pair *self = must_allocate(1, sizeof *self);
    self->ground = played->ground;
    self->units = must_allocate(played->units, sizeof *self->units);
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
            bool visible = ray_is_clear(self->ground, a->cell, b->cell);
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
