#include "cli/bench/plan.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SIDE = 1024, DEFAULT_FRAMES = 100, MAX_ITEM_BYTES = 64 };

/* Finds the dash between the two ends of a range. A dash that starts the text or follows the
 * letter of an exponent is a minus sign. */
static const char *find_dash(const char *text)
{
    for (const char *at = text; *at != '\0'; at++) {
        if (*at == '-' && at > text && at[-1] != 'e' && at[-1] != 'E') {
            return at;
        }
    }
    return NULL;
}

static bool option_parse_sight(const option_spec *self, const char *text, void *member,
                               cli_error *error)
{
    sight_range *range = member;
    const char *dash = find_dash(text);
    char least[MAX_ITEM_BYTES];
    snprintf(least, sizeof least, "%.*s", (int)(dash ? (size_t)(dash - text) : strlen(text)), text);
    return option_parse_distance(self, least, &range->least, error) &&
           option_parse_distance(self, dash ? dash + 1 : text, &range->most, error) &&
           (range->least <= range->most ||
            error_bad_input(error, "'%s' must name its lesser end first", text));
}

static const option_spec axis_options[AXIS_COUNT] = {
    {"units", "N", "the number of units (default 10000)", option_parse_integer,
     OPTION_MEMBER(bench_scene, units), 1, SIGHTLINE_MAX_ACTORS},
    {"teams", "N", "the number of teams (default 2; armies and match: 8)", option_parse_integer,
     OPTION_MEMBER(bench_scene, world.teams), 1, SIGHTLINE_MAX_TEAMS},
    {"sight", "R|LEAST-MOST", "whole ends give whole radii (default 12; armies and match: 6-20)",
     option_parse_sight, OPTION_MEMBER(bench_scene, sight), 0, 0},
    {"moving", "PERCENT", "the units that change cell each frame (default 100)", option_parse_real,
     OPTION_MEMBER(bench_scene, moving), 0, 100},
    {"layout", "scattered|battle", "over the whole map, or two to a cell in its middle",
     option_parse_choice, OPTION_MEMBER(bench_scene, layout), 0, 0},
    {"threads", "N", "the stepping thread included", option_parse_integer,
     OPTION_MEMBER(bench_scene, world.threads), 1, SIGHTLINE_MAX_THREADS},
    {"job-size", "N", "footprints of radius 12 in one job", option_parse_integer,
     OPTION_MEMBER(bench_scene, world.job_size), 1, UINT16_MAX}};

static const option_spec single_options[] = {
    {"workload", "wander|armies|match", "what the units do (default wander)", option_parse_choice,
     OPTION_MEMBER(bench_plan, workload), 0, 0},
    {"targets", "none|own|team", "find each unit's nearest enemy, by these eyes",
     option_parse_choice, OPTION_MEMBER(bench_plan, targets), 0, 0},
    {"within", "R", "the farthest that a target may be (default: no limit)", option_parse_positive,
     OPTION_MEMBER(bench_plan, within), 0, 0},
    {"eye", "N", "each unit's height above its ground (default 1)", option_parse_integer,
     OPTION_MEMBER(bench_plan, eye), 0, UINT16_MAX},
    {"tile", "N", "repeat the map N x N times (default 1)", option_parse_integer,
     OPTION_MEMBER(bench_plan, tile), 1, SIGHTLINE_MAX_SIDE},
    {"frames", "N", "the frames to time, after the first (default 100)", option_parse_integer,
     OPTION_MEMBER(bench_plan, frames), 1, MAX_FRAMES},
    {"seed", "N", "the seed of the places and moves (default 1)", option_parse_integer,
     OPTION_MEMBER(bench_plan, seed), 0, INT64_MAX},
    {0}};

flag_group plan_list_flags(bench_plan *self, uint64_t axes)
{
    for (size_t axis = 0; axis < AXIS_COUNT; axis++) {
        self->list_options[axis] = axis_options[axis];
        self->list_options[axis].parse = option_parse_text;
        self->list_options[axis].offset = axis * sizeof *self->lists;
    }
    return (flag_group){"One value, or several with commas between", self->list_options,
                        self->lists, NULL, ~axes};
}

void plan_init(bench_plan *self, flag_group groups[PLAN_GROUPS])
{
    bench_scene defaults = scene_defaults(NULL);
    *self = (bench_plan){.world = settings_defaults(),
                         .eye = defaults.eye,
                         .tile = 1,
                         .frames = DEFAULT_FRAMES,
                         .seed = defaults.seed};
    groups[0] = plan_list_flags(self, UINT64_MAX);
    groups[1] = settings_flags(&self->world);
    groups[1].omitted = OPTION_BIT(SETTING_TEAMS) | OPTION_BIT(SETTING_THREADS) |
                        OPTION_BIT(SETTING_JOB_SIZE) | OPTION_BIT(SETTING_ORIGIN) |
                        OPTION_BIT(SETTING_ENCODING);
    groups[2] = (flag_group){"The run", single_options, self, NULL, 0};
}

static size_t count_items(const char *list)
{
    size_t count = 1;
    for (; list && *list != '\0'; list++) {
        count += *list == ',';
    }
    return count;
}

static bool parse_list_item(const option_spec *axis, const char *list, size_t index,
                            bench_scene *scene, cli_error *error)
{
    for (; index > 0; index--) {
        list += strcspn(list, ",") + 1;
    }
    list += strspn(list, " ");
    char item[MAX_ITEM_BYTES];
    int length = snprintf(item, sizeof item, "%.*s", (int)strcspn(list, ","), list);
    if (length >= (int)sizeof item) {
        return error_bad_input(error, "--%s: '%s...' is too long", axis->name, item);
    }
    return option_set(axis, item, scene, error) || error_add_context(error, "--%s", axis->name);
}

static bool check_limits(const bench_scene *scene, cli_error *error)
{
    double radius = scene->sight.most / scene->world.cell_size;
    if (floor(radius * radius + 0.001) > SIGHTLINE_MAX_RADIUS * SIGHTLINE_MAX_RADIUS) {
        return error_bad_input(error, "--sight: a radius of %g cells is past the limit of %d",
                               radius, SIGHTLINE_MAX_RADIUS);
    }
    if (scene->pairs.range == SIGHTLINE_PAIR_RANGE_ALL &&
        scene->units > SIGHTLINE_MAX_DENSE_ACTORS) {
        return error_bad_input(error, "--units: %u is past the limit of %d for --pair-range all",
                               scene->units, SIGHTLINE_MAX_DENSE_ACTORS);
    }
    return true;
}

/* Makes the scene with this index, whose digits in a mixed radix choose one item from each
 * list. */
static bool make_scene(const bench_plan *self, size_t index, bench_scene *scene, cli_error *error)
{
    *scene = scene_of_workload(&self->terrain, self->workload);
    uint32_t default_teams = scene->world.teams;
    scene->targets = self->targets;
    scene->within = self->within;
    scene->eye = self->eye;
    scene->seed = self->seed;
    scene->world = self->world.world;
    scene->world.teams = default_teams;
    scene->has_pairs = settings_want_pairs(&self->world);
    scene->pairs = self->world.pairs;
    for (int axis = AXIS_COUNT - 1; axis >= 0; axis--) {
        const char *list = self->lists[axis];
        size_t items = count_items(list);
        if (list && !parse_list_item(&axis_options[axis], list, index % items, scene, error)) {
            return false;
        }
        index /= items;
    }
    return check_limits(scene, error);
}

/* Refuses the flags that would have no effect. */
static bool check_flags_apply(const bench_plan *self, cli_error *error)
{
    if (self->workload != WORKLOAD_WANDER &&
        (self->lists[AXIS_MOVING] || self->lists[AXIS_LAYOUT])) {
        return error_bad_input(error, "--%s: only --workload wander takes it",
                               self->lists[AXIS_MOVING] ? "moving" : "layout");
    }
    if (self->within > 0 && self->targets == TARGETS_NONE) {
        return error_bad_input(error, "--within: it needs --targets own or --targets team");
    }
    return true;
}

bool plan_expand(bench_plan *self, cli_error *error)
{
    if (!check_flags_apply(self, error)) {
        return false;
    }
    size_t count = 1;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        count *= count_items(self->lists[axis]);
        if (count > MAX_SCENES) {
            return error_bad_input(error, "the lists make more than the limit of %d combinations",
                                   MAX_SCENES);
        }
    }
    self->scenes = calloc(count, sizeof *self->scenes);
    if (!self->scenes) {
        return error_out_of_memory(error);
    }
    self->scene_count = count;
    for (size_t i = 0; i < count; i++) {
        if (!make_scene(self, i, &self->scenes[i], error)) {
            return false;
        }
    }
    return true;
}

bool plan_load_terrain(bench_plan *self, cli_error *error)
{
    bool is_default = !(self->world.given & TERRAIN_SETTINGS);
    if (is_default) {
        self->world.grid = (extent){DEFAULT_SIDE, DEFAULT_SIDE};
    }
    if (!terrain_load_tiled(&self->terrain, &self->world, self->tile, error)) {
        return false;
    }
    if (is_default && self->workload != WORKLOAD_WANDER) {
        terrain_add_islands(&self->terrain);
    }
    return true;
}

void plan_free(bench_plan *self)
{
    terrain_free(&self->terrain);
    free(self->scenes);
}
