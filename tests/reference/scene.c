#include "reference/scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/testing.h"

ref_scene ref_scene_create(const sightline_world_options *rules, const sightline_map_options *map)
{
    sightline_map_options flat = sightline_map_defaults(rules->width, rules->height);
    map = map != NULL ? map : &flat;
    ref_grid grid = {(int32_t)map->width, (int32_t)map->height, rules->tolerance,
                     rules->target_height, NULL};
    grid.cells = zeroed(ref_grid_size(&grid), sizeof *grid.cells);
    for (size_t i = 0; i < ref_grid_size(&grid); i++) {
        ref_ground *ground = &grid.cells[i];
        ground->wall = map->walls != NULL && map->walls[i] > 0;
        ground->wall_top = map->wall_tops != NULL ? map->wall_tops[i] : 0;
        ground->height = map->heights != NULL ? map->heights[i] : 0;
        ground->brush = map->brush != NULL ? map->brush[i] : 0;
    }
    return (ref_scene){
        .rules = *rules, .grid = grid, .teams = zeroed(rules->teams, sizeof(ref_switches))};
}

static void *copy_of(const void *items, size_t count, size_t size)
{
    void *copy = zeroed(count, size);
    return count > 0 ? memcpy(copy, items, count * size) : copy;
}

ref_scene ref_scene_copy(const ref_scene *scene)
{
    ref_scene copy = *scene;
    copy.grid.cells = copy_of(scene->grid.cells, ref_grid_size(&scene->grid), sizeof(ref_ground));
    copy.teams = copy_of(scene->teams, scene->rules.teams, sizeof(ref_switches));
    copy.actors = copy_of(scene->actors, scene->actor_count, sizeof(ref_actor));
    copy.sources = copy_of(scene->sources, scene->source_count, sizeof(ref_source));
    copy.reveals = copy_of(scene->reveals, scene->reveal_count, sizeof(ref_reveal));
    return copy;
}

void ref_scene_destroy(ref_scene *scene)
{
    free(scene->grid.cells);
    free(scene->teams);
    free(scene->actors);
    free(scene->sources);
    free(scene->reveals);
}

static sightline_cell onto_grid(const ref_grid *grid, double x, double y)
{
    if (x < -1 || y < -1 || x > grid->width || y > grid->height) {
        return (sightline_cell){-1, -1};
    }
    return (sightline_cell){(int32_t)fmin(fmax(x, 0), grid->width - 1),
                            (int32_t)fmin(fmax(y, 0), grid->height - 1)};
}

sightline_cell ref_cell_of(const ref_scene *scene, sightline_point position)
{
    double size = scene->rules.cell_size;
    return onto_grid(&scene->grid, floor(position.x / size), floor(position.y / size));
}

int32_t ref_reach_of(const ref_scene *scene, double radius)
{
    double cells = radius / scene->rules.cell_size;
    volatile double square = cells * cells; /* rounded before the sum, never fused with it */
    return radius > 0 ? (int32_t)floor(square + 0.001) : SIGHTLINE_REACH_NONE;
}

static void set_geometry(const ref_scene *scene, sightline_actor_options *is,
                         const sightline_actor_options *to, uint32_t fields)
{
    double size = scene->rules.cell_size;
    if ((fields & SIGHTLINE_SET_POSITION) && to->in_cells) {
        is->position = (sightline_point){(to->cell.x + 0.5) * size, (to->cell.y + 0.5) * size};
        is->cell = onto_grid(&scene->grid, to->cell.x, to->cell.y);
    } else if (fields & SIGHTLINE_SET_POSITION) {
        is->position = to->position;
        is->cell = ref_cell_of(scene, to->position);
    }
    if (fields & SIGHTLINE_SET_SIGHT) {
        is->reach = to->in_cells ? to->reach : ref_reach_of(scene, to->sight);
    }
    if (fields & SIGHTLINE_SET_INNER_SIGHT) {
        is->inner_reach = to->in_cells ? to->inner_reach : ref_reach_of(scene, to->inner_sight);
    }
}

static void set_numbers(sightline_actor_options *is, const sightline_actor_options *to,
                        uint32_t fields)
{
    is->team = (fields & SIGHTLINE_SET_TEAM ? to : is)->team;
    is->eye = (fields & SIGHTLINE_SET_EYE ? to : is)->eye;
    is->facing = (fields & SIGHTLINE_SET_FACING ? to : is)->facing;
    is->cone = (fields & SIGHTLINE_SET_CONE ? to : is)->cone;
    is->width = (fields & SIGHTLINE_SET_SIZE ? to : is)->width;
    is->height = (fields & SIGHTLINE_SET_SIZE ? to : is)->height;
    is->kinds = (fields & SIGHTLINE_SET_KINDS ? to : is)->kinds;
    is->hide_delay = (fields & SIGHTLINE_SET_HIDE_DELAY ? to : is)->hide_delay;
}

static void set_flags(sightline_actor_options *is, const sightline_actor_options *to,
                      uint32_t fields)
{
    is->flying = (fields & SIGHTLINE_SET_FLYING ? to : is)->flying;
    is->stealth = (fields & SIGHTLINE_SET_STEALTH ? to : is)->stealth;
    is->blocks = (fields & SIGHTLINE_SET_BLOCKS ? to : is)->blocks;
    is->ghost = (fields & SIGHTLINE_SET_GHOST ? to : is)->ghost;
    is->always_visible = (fields & SIGHTLINE_SET_ALWAYS_VISIBLE ? to : is)->always_visible;
    is->passenger = (fields & SIGHTLINE_SET_PASSENGER ? to : is)->passenger;
}

void ref_set(ref_scene *scene, size_t actor, const sightline_actor_options *options,
             uint32_t fields)
{
    sightline_actor_options *is = &scene->actors[actor].is;
    set_geometry(scene, is, options, fields);
    set_numbers(is, options, fields);
    set_flags(is, options, fields);
}

size_t ref_spawn(ref_scene *scene, const sightline_actor_options *options)
{
    size_t actor = scene->actor_count++;
    scene->actors = room_for_one_more(scene->actors, actor, sizeof *scene->actors);
    scene->actors[actor] = (ref_actor){.is = {.id = options->id}, .alive = true};
    ref_set(scene, actor, options, UINT32_MAX);
    return actor;
}

void ref_move(ref_scene *scene, size_t actor, sightline_point position)
{
    ref_set(scene, actor, &(sightline_actor_options){.position = position}, SIGHTLINE_SET_POSITION);
}

void ref_remove(ref_scene *scene, size_t actor)
{
    scene->actors[actor].alive = false;
}

void ref_reveal_actor(ref_scene *scene, size_t actor, uint32_t team, uint32_t frames)
{
    size_t reveal = scene->reveal_count++;
    scene->reveals = room_for_one_more(scene->reveals, reveal, sizeof *scene->reveals);
    scene->reveals[reveal] = (ref_reveal){actor, team, scene->frame + frames};
}

size_t ref_add_source(ref_scene *scene, const sightline_source_options *options, size_t leader)
{
    sightline_source_options is = *options;
    if (is.in_cells) {
        is.cell = onto_grid(&scene->grid, is.cell.x, is.cell.y);
    } else {
        is.cell = ref_cell_of(scene, is.position);
        is.reach = ref_reach_of(scene, is.radius);
        is.inner_reach = ref_reach_of(scene, is.inner_radius);
    }
    size_t source = scene->source_count++;
    scene->sources = room_for_one_more(scene->sources, source, sizeof *scene->sources);
    scene->sources[source] =
        (ref_source){is, leader, is.frames > 0 ? scene->frame + is.frames : REF_FOREVER, false};
    return source;
}

void ref_remove_source(ref_scene *scene, size_t source)
{
    scene->sources[source].removed = true;
}

bool ref_source_alive(const ref_scene *scene, size_t source)
{
    const ref_source *it = &scene->sources[source];
    return !it->removed && scene->frame <= it->last_frame &&
           (it->leader == REF_NO_ACTOR || scene->actors[it->leader].alive);
}

static void edit_ground(ref_ground *ground, ref_edit edit, uint16_t value)
{
    switch (edit) {
    case REF_WALL:
    case REF_CLEAR:
        ground->wall = edit == REF_WALL;
        ground->wall_top = edit == REF_WALL ? value : 0;
        break;
    case REF_HEIGHT: ground->height = value; break;
    case REF_BRUSH: ground->brush = value; break;
    }
}

void ref_edit_terrain(ref_scene *scene, ref_edit edit, sightline_rect rect, uint32_t value)
{
    for (int32_t y = rect.y0; y <= rect.y1; y++) {
        for (int32_t x = rect.x0; x <= rect.x1; x++) {
            edit_ground(ref_grid_at(&scene->grid, (sightline_cell){x, y}), edit, (uint16_t)value);
        }
    }
}

sightline_rect ref_body(const ref_scene *scene, const sightline_actor_options *actor)
{
    if (!ref_grid_has(&scene->grid, actor->cell)) {
        return REF_NO_CELLS;
    }
    int32_t width = (int32_t)actor->width;
    int32_t height = (int32_t)actor->height;
    int32_t x = actor->cell.x - width / 2;
    int32_t y = actor->cell.y - height / 2;
    return ref_grid_cut(&scene->grid, (sightline_rect){x, y, x + width - 1, y + height - 1});
}
