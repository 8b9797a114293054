/* The public calls that read actors, and list them. */
#include "base/options.h"
#include "query/result_heap.h"
#include "world/actor_options.h"

sightline_status sightline_actor_get(const sightline_world *world, sightline_actor actor,
                                     sightline_actor_options *options)
{
    uint32_t slot = 0;
    SL_TRY(sl_world_require_idle(world));
    SL_TRY(sl_options_check(options, sizeof *options));
    SL_TRY(sl_world_find_actor(world, actor, &slot));
    *options = sl_actor_options_from_state(&world->actors.now[slot], &world->actors.grid);
    return SIGHTLINE_OK;
}

static sightline_rect window_around(const sl_grid *grid, int32_t x, int32_t y, int32_t radius)
{
    return (sightline_rect){sl_max_i32(x - radius, 0), sl_max_i32(y - radius, 0),
                            sl_min_i32(x + radius, grid->width - 1),
                            sl_min_i32(y + radius, grid->height - 1)};
}

sightline_status sightline_actor_footprint(const sightline_world *world, sightline_actor actor,
                                           sightline_rect *window, uint8_t *cells, size_t capacity)
{
    uint32_t slot = 0;
    SL_TRY(sl_world_require_idle(world));
    SL_TRY(sl_require(window != NULL && (cells != NULL || capacity == 0)));
    SL_TRY(sl_world_find_actor(world, actor, &slot));
    const sl_footprint *footprint = &world->footprints.columns[0][slot];
    if (footprint->side == 0) {
        *window = (sightline_rect){0, 0, -1, -1};
        return SIGHTLINE_OK;
    }
    sightline_rect rect =
        window_around(&world->actors.grid, footprint->x, footprint->y, footprint->side / 2);
    *window = rect;
    if (cells == NULL ||
        capacity < (size_t)(rect.x1 - rect.x0 + 1) * (size_t)(rect.y1 - rect.y0 + 1)) {
        return SIGHTLINE_ERROR_BUFFER;
    }
    for (int32_t y = rect.y0; y <= rect.y1; y++) {
        for (int32_t x = rect.x0; x <= rect.x1; x++) {
            *cells++ = sl_footprint_has(footprint, x, y);
        }
    }
    return SIGHTLINE_OK;
}

static sightline_status require_list(const sightline_actor *actors, size_t capacity,
                                     const size_t *count)
{
    return sl_require(count != NULL && (actors != NULL || capacity == 0));
}

/* The living actors that have the team in `column`, or all of them if that is NULL. */
static size_t list_by_rank(const sightline_world *world, const uint64_t *column, uint32_t team,
                           sightline_actor *listed, size_t capacity)
{
    const sl_actors *actors = &world->actors;
    size_t count = 0;
    for (uint32_t rank = 0; rank < actors->spawn_index_count; rank++) {
        uint32_t slot = actors->by_spawn_index[rank];
        if (slot != SL_NO_SLOT &&
            (column ? sl_bitset_has(&column[(size_t)slot * world->fog.visibility.words], team)
                    : sl_is_actor(&actors->now[slot]))) {
            if (count < capacity) {
                listed[count] = sl_actor_handle(actors, actors->now, slot);
            }
            count++;
        }
    }
    return count;
}

sightline_status sightline_world_actors(const sightline_world *world, sightline_actor *actors,
                                        size_t capacity, size_t *count)
{
    SL_TRY(sl_world_require_idle(world));
    SL_TRY(require_list(actors, capacity, count));
    *count = list_by_rank(world, NULL, 0, actors, capacity);
    return SIGHTLINE_OK;
}

static sightline_status list_known(const sightline_world *world, uint32_t team, bool contacts,
                                   sightline_actor *actors, size_t capacity, size_t *count)
{
    SL_TRY(sl_world_require_team(world, team));
    SL_TRY(require_list(actors, capacity, count));
    const uint64_t *column =
        contacts ? world->fog.visibility.contact.now : world->fog.visibility.seen.now;
    *count = column ? list_by_rank(world, column, team, actors, capacity) : 0;
    return SIGHTLINE_OK;
}

sightline_status sightline_team_actors(const sightline_world *world, uint32_t team,
                                       sightline_actor *actors, size_t capacity, size_t *count)
{
    return list_known(world, team, false, actors, capacity, count);
}

sightline_status sightline_team_contacts(const sightline_world *world, uint32_t team,
                                         sightline_actor *actors, size_t capacity, size_t *count)
{
    return list_known(world, team, true, actors, capacity, count);
}

static sightline_status list_at_cell(const sightline_world *world, sightline_cell cell,
                                     bool viewers, sightline_actor *actors, size_t capacity,
                                     size_t *count)
{
    SL_TRY(sl_world_require_idle(world));
    SL_TRY(sl_world_require_cell(world, cell));
    SL_TRY(require_list(actors, capacity, count));
    int32_t radius =
        viewers ? sl_footprints_max_radius(&world->footprints, SIGHTLINE_SENSE_SIGHT) : 0;
    sightline_rect lists = sl_rect_coarsened(
        window_around(&world->actors.grid, cell.x, cell.y, radius), SL_BUCKET_SHIFT);
    sl_result_heap roll = {&world->actors, actors, capacity, 0};
    for (int32_t row = lists.y0; row <= lists.y1; row++) {
        for (int32_t column = lists.x0; column <= lists.x1; column++) {
            uint32_t slot = sl_spatial_first(&world->spatial_grid, (uint32_t)column, (uint32_t)row);
            for (; slot != SL_NO_SLOT; slot = sl_spatial_next(&world->spatial_grid, slot)) {
                const sl_actor_state *actor = &world->actors.now[slot];
                if (viewers ? sl_footprint_has(&world->footprints.columns[0][slot], cell.x, cell.y)
                            : actor->x == cell.x && actor->y == cell.y) {
                    sl_result_heap_add(&roll, slot);
                }
            }
        }
    }
    *count = sl_result_heap_finish(&roll);
    return SIGHTLINE_OK;
}

sightline_status sightline_cell_actors(const sightline_world *world, sightline_cell cell,
                                       sightline_actor *actors, size_t capacity, size_t *count)
{
    return list_at_cell(world, cell, false, actors, capacity, count);
}

sightline_status sightline_cell_viewers(const sightline_world *world, sightline_cell cell,
                                        sightline_actor *actors, size_t capacity, size_t *count)
{
    return list_at_cell(world, cell, true, actors, capacity, count);
}
