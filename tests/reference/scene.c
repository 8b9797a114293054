/* The commands of the reference, and "From world units to cells" of docs/rules.md. */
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
    copy.orders = copy_of(scene->orders, scene->order_count, sizeof(ref_order));
    return copy;
}

void ref_scene_destroy(ref_scene *scene)
{
    free(scene->grid.cells);
    free(scene->teams);
    free(scene->actors);
    free(scene->sources);
    free(scene->orders);
}

/* A cell one step outside the grid moves onto the edge. A cell farther out is off the map. */
static sightline_cell snap_to_grid(const ref_grid *grid, double x, double y)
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
    return snap_to_grid(&scene->grid, floor((position.x - scene->rules.origin.x) / size),
                        floor((position.y - scene->rules.origin.y) / size));
}

int32_t ref_reach_of(const ref_scene *scene, double radius)
{
    double cells = radius / scene->rules.cell_size;
    /* `volatile` makes the compiler round the product, and not fuse it with the addition. */
    volatile double square = cells * cells;
    return radius > 0 ? (int32_t)floor(square + 0.001) : SIGHTLINE_REACH_NONE;
}

/* If the command gives a cell, the position is the centre of that cell before it moves onto the
 * edge. */
static void set_geometry(const ref_scene *scene, sightline_actor_options *stored,
                         const sightline_actor_options *given, uint32_t fields)
{
    double size = scene->rules.cell_size;
    if ((fields & SIGHTLINE_SET_POSITION) && given->in_cells) {
        stored->position = (sightline_point){scene->rules.origin.x + (given->cell.x + 0.5) * size,
                                             scene->rules.origin.y + (given->cell.y + 0.5) * size};
        stored->cell = snap_to_grid(&scene->grid, given->cell.x, given->cell.y);
    } else if (fields & SIGHTLINE_SET_POSITION) {
        stored->position = given->position;
        stored->cell = ref_cell_of(scene, given->position);
    }
    if (fields & SIGHTLINE_SET_SIGHT) {
        stored->reach = given->in_cells ? given->reach : ref_reach_of(scene, given->sight);
    }
    if (fields & SIGHTLINE_SET_INNER_SIGHT) {
        stored->inner_reach =
            given->in_cells ? given->inner_reach : ref_reach_of(scene, given->inner_sight);
    }
}

static void set_numbers(sightline_actor_options *stored, const sightline_actor_options *given,
                        uint32_t fields)
{
    stored->team = (fields & SIGHTLINE_SET_TEAM ? given : stored)->team;
    stored->eye = (fields & SIGHTLINE_SET_EYE ? given : stored)->eye;
    stored->facing = (fields & SIGHTLINE_SET_FACING ? given : stored)->facing;
    stored->cone = (fields & SIGHTLINE_SET_CONE ? given : stored)->cone;
    stored->width = (fields & SIGHTLINE_SET_SIZE ? given : stored)->width;
    stored->height = (fields & SIGHTLINE_SET_SIZE ? given : stored)->height;
    stored->kinds = (fields & SIGHTLINE_SET_KINDS ? given : stored)->kinds;
    stored->block_top = (fields & SIGHTLINE_SET_BLOCK_TOP ? given : stored)->block_top;
    stored->type = (fields & SIGHTLINE_SET_TYPE ? given : stored)->type;
    stored->hide_delay = (fields & SIGHTLINE_SET_HIDE_DELAY ? given : stored)->hide_delay;
}

static void set_flags(sightline_actor_options *stored, const sightline_actor_options *given,
                      uint32_t fields)
{
    stored->flying = (fields & SIGHTLINE_SET_FLYING ? given : stored)->flying;
    stored->stealth = (fields & SIGHTLINE_SET_STEALTH ? given : stored)->stealth;
    stored->blocks = (fields & SIGHTLINE_SET_BLOCKS ? given : stored)->blocks;
    stored->ghost = (fields & SIGHTLINE_SET_GHOST ? given : stored)->ghost;
    stored->always_visible =
        (fields & SIGHTLINE_SET_ALWAYS_VISIBLE ? given : stored)->always_visible;
    stored->watcher = (fields & SIGHTLINE_SET_WATCHER ? given : stored)->watcher;
    stored->passenger = (fields & SIGHTLINE_SET_PASSENGER ? given : stored)->passenger;
}

void ref_set(ref_scene *scene, size_t actor, const sightline_actor_options *options,
             uint32_t fields)
{
    sightline_actor_options *stored = &scene->actors[actor].options;
    set_geometry(scene, stored, options, fields);
    set_numbers(stored, options, fields);
    set_flags(stored, options, fields);
}

size_t ref_spawn(ref_scene *scene, const sightline_actor_options *options)
{
    size_t actor = scene->actor_count++;
    scene->actors = room_for_one_more(scene->actors, actor, sizeof *scene->actors);
    scene->actors[actor] = (ref_actor){.options = {.id = options->id}, .alive = true};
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

void ref_give_order(ref_scene *scene, ref_order order)
{
    scene->orders = room_for_one_more(scene->orders, scene->order_count, sizeof order);
    scene->orders[scene->order_count++] = order;
}

void ref_reveal_actor(ref_scene *scene, size_t actor, uint32_t team, uint32_t frames)
{
    ref_give_order(scene, (ref_order){REF_ORDER_REVEAL, team, .actor = actor,
                                      .last_frame = scene->frame + frames});
}

void ref_ally(ref_scene *scene, const uint32_t *teams, size_t count, bool on)
{
    for (size_t from = 0; from < count; from++) {
        for (size_t to = 0; to < count; to++) {
            scene->teams[teams[from]].shares_with[teams[to]] = on;
        }
    }
}

static sightline_source_options in_cells(const ref_scene *scene, sightline_source_options options)
{
    if (options.in_cells) {
        options.cell = snap_to_grid(&scene->grid, options.cell.x, options.cell.y);
    } else {
        options.cell = ref_cell_of(scene, options.position);
        options.reach = ref_reach_of(scene, options.radius);
        options.inner_reach = ref_reach_of(scene, options.inner_radius);
    }
    return options;
}

void ref_set_source(ref_scene *scene, size_t source, const sightline_source_options *options,
                    uint32_t fields)
{
    sightline_source_options *stored = &scene->sources[source].options;
    sightline_source_options converted = in_cells(scene, *options);
    const sightline_source_options *given = &converted;
    stored->team = (fields & SIGHTLINE_SET_TEAM ? given : stored)->team;
    stored->cell = (fields & SIGHTLINE_SET_POSITION ? given : stored)->cell;
    stored->reach = (fields & SIGHTLINE_SET_SIGHT ? given : stored)->reach;
    stored->inner_reach = (fields & SIGHTLINE_SET_INNER_SIGHT ? given : stored)->inner_reach;
    stored->eye = (fields & SIGHTLINE_SET_EYE ? given : stored)->eye;
    stored->own_eye |= (fields & SIGHTLINE_SET_EYE) != 0;
    stored->facing = (fields & SIGHTLINE_SET_FACING ? given : stored)->facing;
    stored->cone = (fields & SIGHTLINE_SET_CONE ? given : stored)->cone;
}

size_t ref_add_source(ref_scene *scene, const sightline_source_options *options, size_t parent)
{
    sightline_source_options stored = in_cells(scene, *options);
    size_t source = scene->source_count++;
    scene->sources = room_for_one_more(scene->sources, source, sizeof *scene->sources);
    scene->sources[source] = (ref_source){
        stored, parent, stored.frames > 0 ? scene->frame + stored.frames : REF_FOREVER, false};
    return source;
}

void ref_remove_source(ref_scene *scene, size_t source)
{
    scene->sources[source].removed = true;
}

/* A source lasts until it is removed, its frames have passed, or the actor that it follows is
 * removed. */
bool ref_source_alive(const ref_scene *scene, size_t source)
{
    const ref_source *entry = &scene->sources[source];
    return !entry->removed && scene->frame <= entry->last_frame &&
           (entry->parent == REF_NO_ACTOR || scene->actors[entry->parent].alive);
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
    return ref_grid_clip(&scene->grid, (sightline_rect){x, y, x + width - 1, y + height - 1});
}
