/* This baseline sorts the units into buckets in every frame, and casts a ray for each pair in
 * range. Of a pair, the unit with the lower slot lists the other if it sees it. The deltas are the
 * differences between a unit's old and new lists. */
#include "baselines/baseline.h"
#include "baselines/ray.h"
#include "harness/fatal.h"

#include <string.h>

enum { BUCKET_SHIFT = 2 };

typedef struct partner_lists {
    uint32_t *slots;
    size_t count, capacity;
} partner_lists;

typedef struct list_span {
    uint32_t first, count;
} list_span;

typedef struct grid_pairs {
    const terrain_data *terrain;
    int32_t radius, columns, rows;
    uint32_t *starts;    /* Each bucket starts at this index of `sorted`. */
    placed_unit *sorted; /* The units are sorted by bucket. */
    uint32_t *in_range;  /* These are the indices in `sorted` of one unit's candidates. */
    uint32_t *ids;       /* This array and the next two are indexed by slot. */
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
    self->columns = (int32_t)(scene->terrain->width >> BUCKET_SHIFT) + 1;
    self->rows = (int32_t)(scene->terrain->height >> BUCKET_SHIFT) + 1;
    self->starts = must_allocate((size_t)self->columns * (size_t)self->rows + 2, sizeof(uint32_t));
    self->sorted = must_allocate(scene->units, sizeof *self->sorted);
    self->in_range = must_allocate(scene->units, sizeof *self->in_range);
    self->ids = must_allocate(scene->units, sizeof *self->ids);
    self->spans = must_allocate(scene->units, sizeof *self->spans);
    self->was_seen = must_allocate(scene->units, sizeof *self->was_seen);
    return self;
}

static int32_t bucket_of(const grid_pairs *self, sightline_cell cell)
{
    return (cell.y >> BUCKET_SHIFT) * self->columns + (cell.x >> BUCKET_SHIFT);
}

static void fill_buckets(grid_pairs *self, const placed_unit *units, size_t count)
{
    size_t entries = (size_t)self->columns * (size_t)self->rows + 2;
    memset(self->starts, 0, entries * sizeof *self->starts);
    for (size_t i = 0; i < count; i++) {
        self->starts[bucket_of(self, units[i].cell) + 2]++;
    }
    for (size_t i = 1; i < entries; i++) {
        self->starts[i] += self->starts[i - 1];
    }
    for (size_t i = 0; i < count; i++) {
        self->sorted[self->starts[bucket_of(self, units[i].cell) + 1]++] = units[i];
        self->ids[units[i].slot] = units[i].id;
    }
}

static int32_t bucket_coordinate(int32_t coordinate, int32_t bucket_count)
{
    int32_t bucket = coordinate < 0 ? 0 : coordinate >> BUCKET_SHIFT;
    return bucket < bucket_count ? bucket : bucket_count - 1;
}

static size_t find_in_range(grid_pairs *self, placed_unit a)
{
    int32_t reach = self->radius * self->radius;
    int32_t left = bucket_coordinate(a.cell.x - self->radius, self->columns);
    int32_t right = bucket_coordinate(a.cell.x + self->radius, self->columns);
    int32_t bottom = bucket_coordinate(a.cell.y + self->radius, self->rows);
    size_t count = 0;
    for (int32_t row = bucket_coordinate(a.cell.y - self->radius, self->rows); row <= bottom;
         row++) {
        uint32_t end = self->starts[row * self->columns + right + 1];
        for (uint32_t i = self->starts[row * self->columns + left]; i < end; i++) {
            const placed_unit *b = &self->sorted[i];
            int32_t dx = b->cell.x - a.cell.x;
            int32_t dy = b->cell.y - a.cell.y;
            self->in_range[count] = i;
            count += (size_t)((dx * dx + dy * dy <= reach) & (b->slot > a.slot));
        }
    }
    return count;
}

static void check_unit(grid_pairs *self, placed_unit a)
{
    list_span old = self->spans[a.slot];
    size_t candidates = find_in_range(self, a);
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
        const placed_unit *b = &self->sorted[self->in_range[i]];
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
    fill_buckets(self, frame->units, frame->count);
    for (size_t i = 0; i < frame->count; i++) {
        check_unit(self, frame->units[i]);
    }
    frame->pairs = self->changes;
    frame->pair_count = self->change_count;
}

static void close_grid_pairs(void *state)
{
    grid_pairs *self = state;
    free(self->starts);
    free(self->sorted);
    free(self->in_range);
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
