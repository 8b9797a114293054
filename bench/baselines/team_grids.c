/* This baseline finds each unit's nearest enemy among those that its team sees. Each team has a
 * uniform grid whose buckets are as wide as the range, so a unit searches 3 x 3 of them. One
 * counting sort fills all the grids, and the three buckets of a row are then one run of entries. */
#include "baselines/target_finder.h"
#include "cli/bench/match_rules.h"
#include "harness/fatal.h"
#include "platform/intrinsics.h"

#include <math.h>
#include <string.h>

enum { MAX_GRID_TEAMS = 64 };

typedef struct grid_entry {
    sightline_point position;
    uint32_t unit;
} grid_entry;

typedef struct team_grids {
    const workload *load;
    /* A grid has a border of empty buckets, so that a search needs no test for the edge. */
    size_t columns, grid_size, start_count;
    uint64_t enemies[MAX_GRID_TEAMS]; /* Each team has a mask of the teams that it fights. */
    uint32_t *starts;                 /* Each bucket starts at this index of `entries`. */
    uint32_t *buckets;                /* Each unit is in this bucket of a grid. */
    uint64_t *seen_by;                /* Each unit has a mask of the enemy teams that see it. */
    grid_entry *entries;
    size_t entry_capacity;
} team_grids;

static void *open_team_grids(const workload *load)
{
    const bench_scene *scene = &load->scene;
    SL_ASSERT(scene->within > 0 && scene->world.teams <= MAX_GRID_TEAMS);
    team_grids *self = must_allocate(1, sizeof *self);
    self->load = load;
    self->columns = (size_t)(scene->terrain->width / scene->within) + 3;
    self->grid_size = self->columns * ((size_t)(scene->terrain->height / scene->within) + 3);
    self->start_count = self->grid_size * scene->world.teams + 2;
    self->starts = must_allocate(self->start_count, sizeof *self->starts);
    self->buckets = must_allocate(scene->units, sizeof *self->buckets);
    self->seen_by = must_allocate(scene->units, sizeof *self->seen_by);
    for (uint32_t team = 0; team < scene->world.teams; team++) {
        for (uint32_t other = 0; other < scene->world.teams; other++) {
            bool is_enemy = scene_alliance(scene, team) != scene_alliance(scene, other);
            self->enemies[team] |= (uint64_t)is_enemy << other;
        }
    }
    return self;
}

static void fill_grids(team_grids *self, const target_frame *frame)
{
    const bench_scene *scene = &self->load->scene;
    uint32_t *starts = self->starts;
    memset(starts, 0, self->start_count * sizeof *starts);
    for (uint32_t unit = 0; unit < scene->units; unit++) {
        sightline_point at = frame->positions[unit];
        uint32_t row = (uint32_t)(at.y / scene->within) + 1;
        self->buckets[unit] = row * (uint32_t)self->columns + (uint32_t)(at.x / scene->within) + 1;
        sightline_team_set visible;
        must_succeed(sightline_actor_known_to(frame->world, frame->actors[unit], &visible, NULL),
                     "reading who sees a unit");
        self->seen_by[unit] = visible.words[0] & self->enemies[self->load->units[unit].team];
        for (uint64_t rest = self->seen_by[unit]; rest != 0; rest &= rest - 1) {
            starts[sl_lowest_bit(rest) * self->grid_size + self->buckets[unit] + 2]++;
        }
    }
    uint32_t total = 0;
    for (size_t i = 0; i < self->start_count; i++) {
        total += starts[i];
        starts[i] = total;
    }
    self->entries = must_reserve(self->entries, &self->entry_capacity, total, sizeof(grid_entry));
    for (uint32_t unit = 0; unit < scene->units; unit++) {
        for (uint64_t rest = self->seen_by[unit]; rest != 0; rest &= rest - 1) {
            size_t bucket = sl_lowest_bit(rest) * self->grid_size + self->buckets[unit];
            self->entries[starts[bucket + 1]++] = (grid_entry){frame->positions[unit], unit};
        }
    }
}

static void find_with_grids(void *state, const target_frame *frame)
{
    team_grids *self = state;
    const bench_scene *scene = &self->load->scene;
    fill_grids(self, frame);
    double limit = nextafter(scene->within * scene->within, INFINITY);
    for (uint32_t unit = 0; unit < scene->units; unit++) {
        sightline_point at = frame->positions[unit];
        double best = limit;
        uint32_t target = NO_TARGET;
        const uint32_t *row = self->starts + self->load->units[unit].team * self->grid_size +
                              self->buckets[unit] - self->columns - 1;
        for (int rows = 0; rows < 3; rows++, row += self->columns) {
            for (uint32_t i = row[0]; i < row[3]; i++) {
                double dx = self->entries[i].position.x - at.x;
                double dy = self->entries[i].position.y - at.y;
                double distance = dx * dx + dy * dy;
                if (distance < best) {
                    best = distance;
                    target = self->entries[i].unit;
                }
            }
        }
        frame->targets[unit] = target;
    }
}

static void close_team_grids(void *state)
{
    team_grids *self = state;
    free(self->starts);
    free(self->buckets);
    free(self->seen_by);
    free(self->entries);
    free(self);
}

const target_finder FINDER_TEAM_GRIDS = {"a grid for each team", true, open_team_grids,
                                         find_with_grids, close_team_grids};
