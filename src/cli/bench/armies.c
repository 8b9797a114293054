#include "cli/bench/armies.h"

#include "cli/bench/paths.h"
#include "cli/common/random.h"

#include <stdlib.h>

/* Lengths are in subcells, unless their names say cells. A speed is a length for each frame. */
enum {
    MIN_GROUP = 10, /* A base or a formation has MIN_GROUP to MAX_GROUP actors. */
    MAX_GROUP = 60,
    BUILDING_SPACING_CELLS = 4,
    MAX_BASE_RINGS = 8,
    FORMATION_SPACING = SUBCELLS * 13 / 10,
    MIN_SPEED = SUBCELLS * 5 / 100,
    MAX_SPEED = SUBCELLS * 30 / 100,
    DIAGONAL_LENGTH = SUBCELLS * 1414 / 1000,
    GOALS = 32, /* Formations share goals, because each goal costs a search of the whole map. */
    FULL_SPREAD = 8,
    PLACEMENT_TRIES = 4096
};

/* A formation's centre walks its path to the goal, then back to the start, and so on. */
typedef struct formation {
    sightline_cell cell; /* The centre is on its way from this cell to the next. */
    int32_t progress;    /* It has come this far from the middle of `cell`. */
    int32_t speed;
    uint32_t goal;
    uint8_t *path; /* The path has one heading for each step. */
    uint32_t path_length;
    uint32_t step; /* Steps from `path_length` to twice that are the way back. */
    uint32_t first_member, member_count;
} formation;

typedef struct formation_member {
    uint32_t unit;
    int16_t x, y; /* This is the member's place, relative to the centre. */
    /* The member stands spread / FULL_SPREAD of the way from the centre to its place. It closes in
     * where a wall is in the way. */
    uint8_t spread;
} formation_member;

struct armies {
    formation *formations;
    uint32_t formation_count;
    formation_member *members;
    uint32_t member_count;
};

/* A placement holds what is needed only while the actors are being placed. */
typedef struct placement {
    workload *load;
    path_finder finder;
    uint32_t *order; /* The actors are placed in this random order. */
    uint32_t placed;
    sightline_cell goals[GOALS];
} placement;

static uint32_t random_between(workload *load, uint32_t least, uint32_t most)
{
    return least + random_below(&load->random, most - least + 1);
}

static bool is_free(const terrain_data *terrain, sightline_cell cell)
{
    return (uint32_t)cell.x < terrain->width && (uint32_t)cell.y < terrain->height &&
           !terrain->walls[terrain_index(terrain, cell)];
}

/* The teams' parts divide the map into rows and columns. Eight teams have two rows of four. */
static uint32_t part_of(const bench_scene *scene, sightline_cell cell)
{
    uint32_t teams = scene->world.teams;
    uint32_t rows = 1;
    for (uint32_t divisor = 2; divisor * divisor <= teams; divisor++) {
        rows = teams % divisor == 0 ? divisor : rows;
    }
    uint32_t columns = teams / rows;
    return (uint32_t)cell.y * rows / scene->terrain->height * columns +
           (uint32_t)cell.x * columns / scene->terrain->width;
}

static sightline_cell random_cell(placement *self)
{
    return path_finder_cell(&self->finder,
                            random_below(&self->load->random, self->finder.mainland_count));
}

/* Returns a cell of the mainland that is inside the team's part, or outside it. If the map has
 * hardly any such cell, any other serves. */
static sightline_cell random_start(placement *self, uint32_t team, bool inside)
{
    sightline_cell cell = random_cell(self);
    for (int i = 0; i < PLACEMENT_TRIES && (part_of(&self->load->scene, cell) == team) != inside;
         i++) {
        cell = random_cell(self);
    }
    return cell;
}

/* Returns the size of the next base or formation. The last ones take all that are `left`. */
static uint32_t group_size(workload *load, uint32_t left)
{
    if (left <= MAX_GROUP) {
        return left;
    }
    uint32_t most = left - MIN_GROUP < MAX_GROUP ? left - MIN_GROUP : MAX_GROUP;
    return random_between(load, MIN_GROUP, most);
}

/* Places up to `size` buildings on a lattice, in growing rings around a random cell. */
static void place_base(placement *self, uint32_t team, uint32_t size)
{
    const bench_scene *scene = &self->load->scene;
    sightline_cell centre = random_start(self, team, true);
    uint32_t end = self->placed + size;
    for (int32_t ring = 0; ring <= MAX_BASE_RINGS; ring++) {
        for (int32_t y = -ring; y <= ring; y++) {
            for (int32_t x = -ring; x <= ring && self->placed < end; x++) {
                sightline_cell cell = {centre.x + x * BUILDING_SPACING_CELLS,
                                       centre.y + y * BUILDING_SPACING_CELLS};
                if ((abs(x) == ring || abs(y) == ring) && is_free(scene->terrain, cell) &&
                    part_of(scene, cell) == part_of(scene, centre)) {
                    self->load->units[self->order[self->placed++]] =
                        (workload_unit){.cell = cell,
                                        .subcell = {SUBCELLS / 2, SUBCELLS / 2},
                                        .team = (uint16_t)team,
                                        .traits = TRAIT_BUILDING};
                }
            }
        }
    }
}

/* Returns a random goal that is at least half as far from `start` as the farthest one. */
static uint32_t choose_far_goal(placement *self, sightline_cell start)
{
    int64_t squares[GOALS];
    int64_t farthest = 0;
    for (uint32_t goal = 0; goal < GOALS; goal++) {
        int64_t dx = self->goals[goal].x - start.x;
        int64_t dy = self->goals[goal].y - start.y;
        squares[goal] = dx * dx + dy * dy;
        farthest = squares[goal] > farthest ? squares[goal] : farthest;
    }
    uint32_t goal = 0;
    do {
        goal = random_below(&self->load->random, GOALS);
    } while (4 * squares[goal] < farthest);
    return goal;
}

static void place_formation(placement *self, uint32_t team, bool at_home, uint32_t size)
{
    workload *load = self->load;
    armies *all = load->armies;
    formation *group = &all->formations[all->formation_count++];
    *group = (formation){.first_member = all->member_count, .member_count = size};
    group->cell = random_start(self, team, at_home);
    group->goal = choose_far_goal(self, group->cell);
    group->speed = (int32_t)random_between(load, MIN_SPEED, MAX_SPEED);
    group->progress = (int32_t)random_below(&load->random, SUBCELLS);

    int32_t columns = 1;
    while (columns * columns < (int32_t)size) {
        columns++;
    }
    int32_t rows = ((int32_t)size + columns - 1) / columns;
    for (int32_t i = 0; i < (int32_t)size; i++) {
        uint32_t unit = self->order[self->placed++];
        load->units[unit].team = (uint16_t)team;
        all->members[all->member_count++] = (formation_member){
            unit, (int16_t)((2 * (i % columns) - columns + 1) * FORMATION_SPACING / 2),
            (int16_t)((2 * (i / columns) - rows + 1) * FORMATION_SPACING / 2), FULL_SPREAD};
    }
}

static sightline_status find_paths(placement *self)
{
    const armies *all = self->load->armies;
    for (uint32_t goal = 0; goal < GOALS; goal++) {
        bool has_searched = false;
        for (uint32_t i = 0; i < all->formation_count; i++) {
            formation *group = &all->formations[i];
            if (group->goal != goal) {
                continue;
            }
            if (!has_searched) {
                path_finder_set_goal(&self->finder, self->goals[goal]);
                has_searched = true;
            }
            group->path_length = path_finder_trace(&self->finder, group->cell, NULL);
            group->path = malloc(group->path_length + 1);
            if (!group->path) {
                return SIGHTLINE_ERROR_MEMORY;
            }
            path_finder_trace(&self->finder, group->cell, group->path);
        }
    }
    return SIGHTLINE_OK;
}

static uint32_t heading_of(const formation *group)
{
    return group->step < group->path_length
               ? group->path[group->step]
               : group->path[2 * group->path_length - 1 - group->step] + HEADINGS / 2U;
}

static int32_t step_length(const formation *group)
{
    return heading_of(group) % 2 ? DIAGONAL_LENGTH : SUBCELLS;
}

/* Moves the formation's centre along its path, and returns its position in subcells. */
static sightline_cell march(formation *group, int32_t distance)
{
    sightline_cell step = {0, 0};
    int32_t along = 0;
    if (group->path_length > 0) {
        group->progress += distance;
        if (group->progress >= step_length(group)) {
            group->progress -= step_length(group);
            step = heading_step(heading_of(group));
            group->cell = (sightline_cell){group->cell.x + step.x, group->cell.y + step.y};
            group->step = (group->step + 1) % (2 * group->path_length);
        }
        step = heading_step(heading_of(group));
        along = group->progress * SUBCELLS / step_length(group);
    }
    return (sightline_cell){group->cell.x * SUBCELLS + SUBCELLS / 2 + step.x * along,
                            group->cell.y * SUBCELLS + SUBCELLS / 2 + step.y * along};
}

/* Puts the member as near to its place as the walls allow. It spreads out by one step a frame, so
 * that it does not jump. The loop ends because the centre is always on a free cell. */
static void follow_centre(workload *load, formation_member *member, sightline_cell centre)
{
    workload_unit *unit = &load->units[member->unit];
    for (int32_t spread = member->spread + (member->spread < FULL_SPREAD);; spread--) {
        int32_t x = centre.x + member->x * spread / FULL_SPREAD;
        int32_t y = centre.y + member->y * spread / FULL_SPREAD;
        sightline_cell cell = {x / SUBCELLS, y / SUBCELLS};
        if (x >= 0 && y >= 0 && is_free(load->scene.terrain, cell)) {
            if (cell.x != unit->cell.x || cell.y != unit->cell.y) {
                load->moved[load->moved_count++] = member->unit;
            }
            unit->cell = cell;
            unit->subcell[0] = (uint16_t)(x % SUBCELLS);
            unit->subcell[1] = (uint16_t)(y % SUBCELLS);
            member->spread = (uint8_t)spread;
            return;
        }
    }
}

void armies_advance(workload *load)
{
    const armies *all = load->armies;
    for (uint32_t i = 0; i < all->formation_count; i++) {
        formation *group = &all->formations[i];
        sightline_cell centre = march(group, group->speed);
        for (uint32_t member = 0; member < group->member_count; member++) {
            follow_centre(load, &all->members[group->first_member + member], centre);
        }
    }
}

static sightline_status place_all(placement *self)
{
    workload *load = self->load;
    uint32_t count = load->scene.units;
    uint32_t teams = load->scene.world.teams;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = random_below(&load->random, i + 1);
        self->order[i] = self->order[other];
        self->order[other] = i;
    }
    for (uint32_t goal = 0; goal < GOALS; goal++) {
        self->goals[goal] = random_cell(self);
    }
    uint32_t buildings = count / 3;
    for (uint32_t base = 0; self->placed < buildings; base++) {
        place_base(self, base % teams, group_size(load, buildings - self->placed));
    }
    /* Each team's formations start inside and outside its part by turns. */
    for (uint32_t i = 0; self->placed < count; i++) {
        bool at_home = (i / teams + i % teams) % 2 == 0;
        place_formation(self, i % teams, at_home, group_size(load, count - self->placed));
    }
    sightline_status status = find_paths(self);
    if (status == SIGHTLINE_OK) {
        armies_advance(load);
        load->moved_count = 0;
    }
    return status;
}

sightline_status armies_place(workload *load)
{
    uint32_t count = load->scene.units;
    load->armies = calloc(1, sizeof *load->armies);
    if (!load->armies) {
        return SIGHTLINE_ERROR_MEMORY;
    }
    load->armies->formations = calloc(count / MIN_GROUP + 1, sizeof(formation));
    load->armies->members = calloc(count, sizeof(formation_member));
    placement self = {.load = load, .order = calloc(count, sizeof *self.order)};
    sightline_status status = load->armies->formations && load->armies->members && self.order
                                  ? path_finder_create(&self.finder, load->scene.terrain)
                                  : SIGHTLINE_ERROR_MEMORY;
    if (status == SIGHTLINE_OK) {
        status = self.finder.mainland_count > 0 ? place_all(&self) : SIGHTLINE_ERROR_ARGUMENT;
    }
    path_finder_destroy(&self.finder);
    free(self.order);
    return status;
}

void armies_destroy(armies *self)
{
    if (!self) {
        return;
    }
    for (uint32_t i = 0; i < self->formation_count; i++) {
        free(self->formations[i].path);
    }
    free(self->formations);
    free(self->members);
    free(self);
}
