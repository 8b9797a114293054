/* This baseline sorts the units into buckets in every frame, and casts a ray for each pair in
 * range. Of a pair, the unit with the lower slot lists the other if it sees it. The deltas are the
 * differences between a unit's old and new lists. */
#include "baselines/baseline.h"
#include "baselines/ray.h"
#include "baselines/unit_grid.h"
#include "harness/fatal.h"

typedef struct partner_lists {
    uint32_t *slots;
    size_t count, capacity;
} partner_lists;

typedef struct list_span {
    uint32_t first, count;
} list_span;

typedef struct grid_pairs {
    const terrain_data *terrain;
    int32_t radius;
    unit_grid grid;
    uint32_t *ids; /* This array and the next two are indexed by slot. */
    list_span *spans;
    bool *was_seen; /* Every flag is false again when check_unit returns. */
    partner_lists old, current;
    pair_change *changes;
    size_t change_count, change_capacity;
} grid_pairs;

static void *open_grid_pairs(const bench_scene *scene)
{
    grid_pairs *self = must_allocate(1, sizeof *self);
    self->terrain = scene->terrain;
    self->radius = baseline_radius(scene);
    self->grid = unit_grid_create(scene);
    self->ids = must_allocate(scene->units, sizeof *self->ids);
    self->spans = must_allocate(scene->units, sizeof *self->spans);
    self->was_seen = must_allocate(scene->units, sizeof *self->was_seen);
    return self;
}

static void check_unit(grid_pairs *self, placed_unit a)
{
    list_span old = self->spans[a.slot];
    size_t candidates = unit_grid_search(&self->grid, a.cell, self->radius, a.slot + 1);
    partner_lists *current = &self->current;
    current->slots = must_reserve(current->slots, &current->capacity, current->count + candidates,
                                  sizeof *current->slots);
    self->changes = must_reserve(self->changes, &self->change_capacity,
                                 self->change_count + candidates + old.count, sizeof(pair_change));
    pair_change *change = self->changes + self->change_count;
    size_t first = current->count;

    for (uint32_t i = 0; i < old.count; i++) {
        self->was_seen[self->old.slots[old.first + i]] = true;
    }
    for (size_t i = 0; i < candidates; i++) {
        const placed_unit *b = &self->grid.sorted[self->grid.in_range[i]];
        if (!ray_is_clear(self->terrain, a.cell, b->cell)) {
            continue;
        }
        current->slots[current->count++] = b->slot;
        *change = (pair_change){a.id, b->id, true};
        change += !self->was_seen[b->slot];
        self->was_seen[b->slot] = false;
    }
    for (uint32_t i = 0; i < old.count; i++) {
        uint32_t slot = self->old.slots[old.first + i];
        *change = (pair_change){a.id, self->ids[slot], false};
        change += self->was_seen[slot];
        self->was_seen[slot] = false;
    }
    self->spans[a.slot] = (list_span){(uint32_t)first, (uint32_t)(current->count - first)};
    self->change_count = (size_t)(change - self->changes);
}

static void play_grid_pairs(void *state, baseline_frame *frame)
{
    grid_pairs *self = state;
    partner_lists spare = self->old;
    self->old = self->current;
    self->current = spare;
    self->current.count = 0;
    self->change_count = 0;
    unit_grid_fill(&self->grid, frame->units, frame->count);
    for (size_t i = 0; i < frame->count; i++) {
        self->ids[frame->units[i].slot] = frame->units[i].id;
    }
    for (size_t i = 0; i < frame->count; i++) {
        check_unit(self, frame->units[i]);
    }
    frame->pairs = self->changes;
    frame->pair_count = self->change_count;
}

static void close_grid_pairs(void *state)
{
    grid_pairs *self = state;
    unit_grid_destroy(&self->grid);
    free(self->ids);
    free(self->spans);
    free(self->was_seen);
    free(self->old.slots);
    free(self->current.slots);
    free(self->changes);
    free(self);
}

const baseline BASELINE_GRID_PAIRS = {"grid and rays", true, open_grid_pairs,
                                      play_grid_pairs, NULL, close_grid_pairs};
