/* This baseline sorts the units into a uniform grid in every frame. Each watcher searches the grid,
 * casts a ray to each unit in range, and sorts the ids of those that it sees. Its deltas are the
 * differences between its old and new lists. */
#include "base/key_sort.h"
#include "baselines/baseline.h"
#include "baselines/ray.h"
#include "baselines/unit_grid.h"
#include "harness/fatal.h"

typedef struct id_list {
    uint32_t *ids;
    size_t count, capacity;
} id_list;

typedef struct grid_watchers {
    const terrain_data *terrain;
    unit_grid grid;
    id_list seen[BASELINE_WATCHERS]; /* Each watcher has the ids that it saw, in ascending order. */
    uint64_t *words;                 /* sl_sort_words sorts one watcher's new ids here. */
    pair_change *changes;
    size_t change_count, change_capacity;
} grid_watchers;

static void *open_grid_watchers(const bench_scene *scene)
{
    grid_watchers *self = must_allocate(1, sizeof *self);
    self->terrain = scene->terrain;
    self->grid = unit_grid_create(scene);
    self->words = must_allocate(2 * (size_t)scene->units, sizeof *self->words);
    return self;
}

/* Leaves the ids that the watcher sees as the sorted keys of `words`, and returns their number. */
static size_t look(grid_watchers *self, placed_unit watcher)
{
    size_t candidates = unit_grid_search(&self->grid, watcher.cell, BASELINE_WATCHER_SIGHT, 0);
    size_t count = 0;
    for (size_t i = 0; i < candidates; i++) {
        const placed_unit *target = &self->grid.sorted[self->grid.in_range[i]];
        self->words[count] = sl_sort_word(target->id, 0);
        count +=
            target->id != watcher.id && ray_is_clear(self->terrain, watcher.cell, target->cell);
    }
    sl_sort_words(self->words, count, NULL, NULL);
    return count;
}

static void update_watcher(grid_watchers *self, placed_unit watcher)
{
    id_list *old = &self->seen[watcher.id];
    size_t count = look(self, watcher);
    self->changes = must_reserve(self->changes, &self->change_capacity,
                                 self->change_count + count + old->count, sizeof(pair_change));
    for (size_t i = 0, j = 0; i < old->count || j < count;) {
        uint32_t saw = i < old->count ? old->ids[i] : UINT32_MAX;
        uint32_t sees = j < count ? sl_word_key(self->words[j]) : UINT32_MAX;
        if (saw != sees) {
            self->changes[self->change_count++] =
                (pair_change){watcher.id, sees < saw ? sees : saw, sees < saw};
        }
        i += saw <= sees;
        j += sees <= saw;
    }
    old->ids = must_reserve(old->ids, &old->capacity, count, sizeof *old->ids);
    for (old->count = 0; old->count < count; old->count++) {
        old->ids[old->count] = sl_word_key(self->words[old->count]);
    }
}

static void play_grid_watchers(void *state, baseline_frame *frame)
{
    grid_watchers *self = state;
    self->change_count = 0;
    unit_grid_fill(&self->grid, frame->units, frame->count);
    for (size_t i = 0; i < frame->count; i++) {
        if (frame->units[i].id < BASELINE_WATCHERS) {
            update_watcher(self, frame->units[i]);
        }
    }
    frame->sight = self->changes;
    frame->sight_count = self->change_count;
}

static void close_grid_watchers(void *state)
{
    grid_watchers *self = state;
    for (size_t i = 0; i < BASELINE_WATCHERS; i++) {
        free(self->seen[i].ids);
    }
    unit_grid_destroy(&self->grid);
    free(self->words);
    free(self->changes);
    free(self);
}

const baseline BASELINE_GRID_WATCHERS = {"grid, rays and sorted lists",
                                         true,
                                         open_grid_watchers,
                                         play_grid_watchers,
                                         NULL,
                                         close_grid_watchers};
