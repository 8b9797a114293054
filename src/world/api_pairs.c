/* The public calls that enable, configure and read the visibility matrix. */
#include "base/options.h"
#include "matrix/lookup.h"
#include "world/world.h"

static const sightline_pair_options pair_defaults = {
    .struct_size = sizeof pair_defaults, .response = 1, .rules = SIGHTLINE_PAIR_RULES_GAME};

void sightline_pair_options_init(sightline_pair_options *options, size_t struct_size)
{
    sl_options_init(options, struct_size, &pair_defaults, sizeof pair_defaults);
}

static sightline_status require_matrix(const sightline_world *world, const void *result)
{
    SL_REQUIRE(result != NULL, "the pointer for the result is NULL");
    return sl_world_require_matrix(world);
}

sightline_status sl_world_adopt_matrix(sightline_world *world, sl_matrix *matrix)
{
    sightline_status status = sl_matrix_follows_changes(matrix)
                                  ? sl_footprints_keep_previous(&world->footprints)
                                  : SIGHTLINE_OK;
    if (status != SIGHTLINE_OK) {
        sl_matrix_destroy(matrix);
        return status;
    }
    world->index.tracks_changes = sl_matrix_follows_changes(matrix);
    world->matrix = matrix;
    return SIGHTLINE_OK;
}

sightline_status sightline_pairs_enable(sightline_world *world,
                                        const sightline_pair_options *options)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    SL_TRY(sl_world_require_idle(world));
    SL_TRY(sl_options_check(options, sizeof *options, "pair"));
    SL_REQUIRE((options->record_size > 0) == (options->refresh_records != NULL),
               "record_size and refresh_records must both be set, or neither");
    if (world->matrix) {
        return SL_FAIL(SIGHTLINE_ERROR_STATE, "the matrix is on already");
    }
    if (options->range == SIGHTLINE_PAIR_RANGE_ALL &&
        world->handles.actors > SIGHTLINE_MAX_DENSE_ACTORS) {
        return SL_FAIL(SIGHTLINE_ERROR_LIMIT,
                       "the world has %u actors, and a range of all allows %d",
                       world->handles.actors, SIGHTLINE_MAX_DENSE_ACTORS);
    }
    sl_scene scene = sl_world_scene(world);
    sl_matrix *matrix = NULL;
    SL_TRY(sl_matrix_create(&world->memory, options, &scene, &matrix));
    return sl_world_adopt_matrix(world, matrix);
}

sightline_status sightline_pairs_get_options(const sightline_world *world,
                                             sightline_pair_options *options)
{
    SL_TRY(require_matrix(world, options));
    SL_TRY(sl_options_check(options, sizeof *options, "pair"));
    *options = *sl_matrix_options(world->matrix);
    return SIGHTLINE_OK;
}

sightline_status sightline_pairs_set_callbacks(sightline_world *world,
                                               sightline_pair_callback *line_of_sight,
                                               sightline_pair_callback *refresh_records,
                                               void *context)
{
    SL_TRY(sl_world_require_idle(world));
    SL_TRY(sl_world_require_matrix(world));
    return sl_matrix_set_callbacks(world->matrix, line_of_sight, refresh_records, context);
}

sightline_status sightline_pairs_set_pace(sightline_world *world, uint32_t response,
                                          uint64_t budget)
{
    SL_TRY(sl_world_require_idle(world));
    SL_TRY(sl_world_require_matrix(world));
    sightline_pair_options before = *sl_matrix_options(world->matrix);
    SL_TRY(sl_matrix_set_pace(world->matrix, response, budget));
    world->pace_changes += response != before.response || budget != before.budget;
    return SIGHTLINE_OK;
}

sightline_status sightline_pairs_stats(const sightline_world *world, sightline_pair_stats *stats)
{
    SL_TRY(require_matrix(world, stats));
    *stats = sl_matrix_stats(world->matrix);
    return SIGHTLINE_OK;
}

sightline_status sightline_pairs_deltas(const sightline_world *world, sightline_pair_deltas *deltas)
{
    SL_TRY(require_matrix(world, deltas));
    *deltas = sl_matrix_deltas(world->matrix);
    return SIGHTLINE_OK;
}

sightline_status sightline_watchers_deltas(const sightline_world *world,
                                           sightline_sight_deltas *deltas)
{
    SL_TRY(require_matrix(world, deltas));
    *deltas = sl_matrix_sight_deltas(world->matrix);
    return SIGHTLINE_OK;
}

/* Returns whether the handle is this world's, and names something that a frame has removed. */
static bool is_removed(const sl_actors *actors, sightline_actor actor)
{
    uint32_t slot = sl_handle_slot(actor.bits);
    uint32_t generation = sl_handle_generation(actor.bits);
    if (slot >= actors->slots || generation == 0 ||
        actor.bits != sl_handle(actors->tag, generation, slot)) {
        return false;
    }
    uint32_t latest = actors->now.identity[slot].generation;
    return generation < latest ||
           (generation == latest && (actors->now.hot[slot].flags & SL_ALIVE) == 0);
}

sightline_status sightline_watcher_deltas(const sightline_world *world, sightline_actor watcher,
                                          sightline_sight_deltas *deltas)
{
    SL_TRY(require_matrix(world, deltas));
    if (!is_removed(&world->actors, watcher)) {
        uint32_t slot = 0;
        SL_TRY(sl_world_find_actor(world, watcher, &slot));
    }
    *deltas = sl_matrix_watcher_deltas(world->matrix, watcher);
    return SIGHTLINE_OK;
}

static sightline_status find_pair(const sightline_world *world, sightline_actor a,
                                  sightline_actor b, const void *result, uint32_t slots[2])
{
    SL_TRY(sl_world_require_idle(world));
    SL_TRY(require_matrix(world, result));
    SL_TRY_IN(sl_world_find_actor(world, a, &slots[0]), "a");
    SL_TRY_IN(sl_world_find_actor(world, b, &slots[1]), "b");
    return SIGHTLINE_OK;
}

sightline_status sightline_pair_get(const sightline_world *world, sightline_actor a,
                                    sightline_actor b, sightline_pair *pair)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    uint32_t slots[2];
    SL_TRY(find_pair(world, a, b, pair, slots));
    sl_scene scene = sl_world_scene(world);
    *pair = sl_matrix_pair(world->matrix, &scene, slots[0], slots[1]);
    return SIGHTLINE_OK;
}

sightline_status sightline_pair_check_now(const sightline_world *world, sightline_actor a,
                                          sightline_actor b, uint32_t worker, sightline_pair *pair)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    uint32_t slots[2];
    SL_TRY(find_pair(world, a, b, pair, slots));
    SL_TRY(sl_matrix_require_callbacks(world->matrix));
    sl_scene scene = sl_world_scene(world);
    scene.host_env = &host_env;
    *pair = sl_matrix_test_pair(world->matrix, &scene, slots[0], slots[1], worker);
    return SIGHTLINE_OK;
}

sightline_status sightline_pair_visible(const sightline_world *world, sightline_actor a,
                                        sightline_actor b, bool *visible)
{
    uint32_t slots[2];
    SL_TRY(find_pair(world, a, b, visible, slots));
    sl_scene scene = sl_world_scene(world);
    *visible = sl_matrix_directions(world->matrix, &scene, slots[0], slots[1]) != 0;
    return SIGHTLINE_OK;
}

sightline_status sightline_pair_sees(const sightline_world *world, sightline_actor a,
                                     sightline_actor b, bool *sees)
{
    uint32_t slots[2];
    SL_TRY(find_pair(world, a, b, sees, slots));
    sl_scene scene = sl_world_scene(world);
    *sees = (sl_matrix_directions(world->matrix, &scene, slots[0], slots[1]) & SL_SEES) != 0;
    return SIGHTLINE_OK;
}
