/* Checks a world's options, and creates and destroys the world. */
#include "world/world.h"
#include "base/hash.h"
#include "base/options.h"
#include "platform/clock.h"

enum { DEFAULT_JOB_SIZE = 64, MAX_JOB_SIZE = 1 << 20 };

static sightline_world_options default_options(void)
{
    const uint32_t surface = SIGHTLINE_KIND_GROUND | SIGHTLINE_KIND_AIR;
    const sightline_model of_world = SIGHTLINE_MODEL_OF_WORLD;
    const sightline_model range = SIGHTLINE_MODEL_RANGE;
    return (sightline_world_options){
        .struct_size = sizeof(sightline_world_options),
        .teams = 2,
        .cell_size = 1,
        .model = SIGHTLINE_MODEL_LEVELS,
        .memory_budget = UINT64_C(4) << 30,
        .senses = {
            {.effect = SIGHTLINE_EFFECT_SEE,
             .model = of_world,
             .finds = ~SIGHTLINE_KIND_UNDERWATER},
            {.effect = SIGHTLINE_EFFECT_DETECT, .model = range, .finds = SIGHTLINE_KIND_ALL},
            {.effect = SIGHTLINE_EFFECT_CONTACT, .model = range, .finds = surface},
            {.effect = SIGHTLINE_EFFECT_JAM, .model = range, .finds = surface},
            {.effect = SIGHTLINE_EFFECT_SEE,
             .model = range,
             .finds = SIGHTLINE_KIND_AIR,
             .with_sight = true},
            {.effect = SIGHTLINE_EFFECT_CONTACT,
             .model = range,
             .finds = SIGHTLINE_KIND_UNDERWATER},
            {.effect = SIGHTLINE_EFFECT_SEE, .model = of_world},
            {.effect = SIGHTLINE_EFFECT_SEE, .model = of_world},
        }};
}

void sightline_world_options_init(sightline_world_options *options, size_t struct_size)
{
    sightline_world_options defaults = default_options();
    sl_options_init(options, struct_size, &defaults, sizeof defaults);
}

static sightline_status check_sense(const sightline_sense *sense, size_t index)
{
    SL_TRY(sl_check_range("effect", sense->effect, 0, SIGHTLINE_EFFECT_JAM));
    SL_TRY(sl_check_range("model", sense->model, 0, SIGHTLINE_MODEL_OF_WORLD));
    SL_TRY(sl_check_limit("coarseness", sense->coarseness, 0, SIGHTLINE_MAX_COARSENESS));
    SL_TRY(sl_check_range("target_height", sense->target_height, 0, UINT16_MAX));
    SL_REQUIRE(sense->has_target_height || sense->target_height == 0,
               "target_height is set, but has_target_height is not");
    SL_TRY(sl_check_range("jams", sense->jams, 0, (1 << SIGHTLINE_MAX_SENSES) - 1));
    SL_REQUIRE(index != SIGHTLINE_SENSE_SIGHT ||
                   (sense->effect == SIGHTLINE_EFFECT_SEE &&
                    sense->model == SIGHTLINE_MODEL_OF_WORLD && sense->coarseness == 0 &&
                    !sense->with_sight && !sense->has_target_height),
               "only `finds` may be changed in the sense of sight");
    return SIGHTLINE_OK;
}

sightline_status sl_world_check_saved_options(const sightline_world_options *options)
{
    SL_TRY(sl_check_limit("width", options->width, 1, SIGHTLINE_MAX_SIDE));
    SL_TRY(sl_check_limit("height", options->height, 1, SIGHTLINE_MAX_SIDE));
    SL_TRY(sl_check_limit("teams", options->teams, 1, SIGHTLINE_MAX_TEAMS));
    SL_REQUIRE(sl_is_finite(options->cell_size) && options->cell_size > 0,
               "cell_size must be finite and above 0");
    SL_REQUIRE(sl_point_is_finite(options->origin) &&
                   fmax(fabs(options->origin.x), fabs(options->origin.y)) * 0x1p-36 <=
                       options->cell_size,
               "origin must be finite, and at most 2^36 cells from (0, 0)");
    SL_TRY(sl_check_range("model", options->model, 0, SIGHTLINE_MODEL_RANGE));
    SL_TRY(sl_check_range("tolerance", options->tolerance, 0, UINT16_MAX));
    SL_TRY(sl_check_range("target_height", options->target_height, 0, UINT16_MAX));
    SL_TRY(sl_check_range("handle_tag", options->handle_tag, 0, UINT16_MAX));
    for (size_t i = 0; i < SIGHTLINE_MAX_SENSES; i++) {
        SL_TRY_IN(check_sense(&options->senses[i], i), "senses[%zu]", i);
    }
    return SIGHTLINE_OK;
}

static sightline_status check_options(const sightline_world_options *options)
{
    SL_TRY(sl_world_check_saved_options(options));
    SL_TRY(sl_check_range("job_size", options->job_size, 0, MAX_JOB_SIZE));
    SL_TRY(sl_check_range("simd", options->simd, 0, SIGHTLINE_SIMD_NEON));
    SL_TRY(sl_check_limit("threads", options->threads, 0, SIGHTLINE_MAX_THREADS));
    SL_TRY(sl_check_limit("lanes", options->lanes, 0, SIGHTLINE_MAX_LANES));
    SL_TRY(sl_check_limit("actor_capacity", options->actor_capacity, 0,
                          SIGHTLINE_MAX_ACTORS + SIGHTLINE_MAX_SOURCES));
    return sightline_simd_available(options->simd)
               ? SIGHTLINE_OK
               : SL_FAIL(SIGHTLINE_ERROR_UNSUPPORTED,
                         "simd names an instruction set that this processor or build lacks");
}

/* The clock is mixed in because a new world often gets the address of the previous one. */
uint64_t sl_world_draw_number(const sightline_world *world)
{
    return sl_mix((uintptr_t)world, sl_now_ns());
}

static void resolve_automatic_options(sightline_world *world)
{
    sightline_world_options *options = &world->options;
    if (options->simd == SIGHTLINE_SIMD_AUTO) {
        options->simd = sightline_simd_available(SIGHTLINE_SIMD_AVX2)   ? SIGHTLINE_SIMD_AVX2
                        : sightline_simd_available(SIGHTLINE_SIMD_NEON) ? SIGHTLINE_SIMD_NEON
                                                                        : SIGHTLINE_SIMD_SCALAR;
    }
    if (options->job_size == 0) {
        options->job_size = DEFAULT_JOB_SIZE;
    }
    if (options->handle_tag == 0) {
        options->handle_tag = (uint32_t)(sl_world_draw_number(world) % UINT16_MAX) + 1;
    }
}

static sightline_status create_terrain(sightline_world *world)
{
    sightline_world_options *options = &world->options;
    if (options->map) {
        return sl_terrain_create(options->map, &world->memory, &world->terrain);
    }
    sightline_map_options blank = sightline_map_defaults(options->width, options->height);
    blank.allocator = options->allocator;
    SL_TRY(sightline_map_create(&blank, &options->map));
    sightline_status status = sl_terrain_create(options->map, &world->memory, &world->terrain);
    sightline_map_release(options->map);
    return status;
}

static sightline_status create_dispatcher(sightline_world *world)
{
    const sightline_world_options *options = &world->options;
    if (options->pool == NULL) {
        sightline_pool_options pool_options = sightline_pool_defaults();
        pool_options.threads = options->threads;
        pool_options.allocator = options->allocator;
        SL_TRY(sightline_pool_create(&pool_options, &world->own_pool));
    }
    world->dispatcher = (sl_dispatcher){.pool = options->pool ? options->pool : world->own_pool,
                                        .time_jobs = options->time_jobs};
    return SIGHTLINE_OK;
}

void sl_world_set_format_1_rules(sightline_world *world, bool on)
{
    for (size_t i = 0; i < SIGHTLINE_MAX_SENSES; i++) {
        world->footprints.fov[i].format_1_rules = on;
    }
}

static sightline_status set_up_senses(sightline_world *world)
{
    const sightline_world_options *options = &world->options;
    for (size_t i = 0; i < SIGHTLINE_MAX_SENSES; i++) {
        const sightline_sense *sense = &options->senses[i];
        world->footprints.fov[i] = (sl_fov_params){
            .terrain = world->terrain,
            .model = sense->model == SIGHTLINE_MODEL_OF_WORLD ? options->model : sense->model,
            .simd = options->simd,
            .coarseness = sense->coarseness,
            .tolerance = (uint16_t)options->tolerance,
            .target_height = (uint16_t)(sense->has_target_height ? sense->target_height
                                                                 : options->target_height),
            .min_wall_top = (uint16_t)sense->target_height};
        world->wants_contacts |= sense->with_sight && sense->effect == SIGHTLINE_EFFECT_CONTACT;
        /* Rays answer for such a sense, and they need its grid. */
        if (sense->with_sight && sense->model != SIGHTLINE_MODEL_RANGE) {
            SL_TRY(sl_terrain_build_coarse(world->terrain, sense->coarseness));
        }
    }
    return SIGHTLINE_OK;
}

static sl_kinds_found kinds_found_by(const sightline_sense *senses)
{
    sl_kinds_found found = {.by_sight = senses[SIGHTLINE_SENSE_SIGHT].finds};
    for (size_t i = 0; i < SIGHTLINE_MAX_SENSES; i++) {
        uint32_t kinds = senses[i].with_sight ? senses[i].finds : 0;
        found.with_sight |= senses[i].effect == SIGHTLINE_EFFECT_DETECT ? 0 : kinds;
        found.with_sight_if_stealthy |= kinds;
    }
    return found;
}

/* Creates the parts of a zeroed world. If this fails, sightline_world_destroy cleans up. */
static sightline_status create_parts(sightline_world *world)
{
    const sightline_world_options *options = &world->options;
    sl_memory *memory = &world->memory;
    uint16_t tag = (uint16_t)options->handle_tag;
    sl_grid grid = {(int32_t)options->width, (int32_t)options->height, options->cell_size,
                    options->origin};
    world->handles = (sl_handle_pool){.memory = memory, .tag = tag};
    world->actors = (sl_actors){
        .memory = memory, .grid = grid, .kinds_found = kinds_found_by(options->senses), .tag = tag};
    world->footprints = (sl_footprints){.actors = &world->actors,
                                        .slab = {.memory = memory},
                                        .senses = 1U << SIGHTLINE_SENSE_SIGHT};

    SL_TRY(sl_fog_create(&world->fog, options, &world->footprints, &world->dirty_footprints,
                         &world->index));
    SL_TRY(sl_spatial_create(&world->index, &world->actors, options->simd));
    SL_TRY(create_terrain(world));
    SL_TRY(set_up_senses(world));
    SL_TRY(sl_queue_create(&world->queue, memory, options->lanes + 1));
    SL_TRY(sl_handles_reserve(&world->handles, options->actor_capacity));
    SL_TRY(sl_world_reserve(world, options->actor_capacity));
    if (options->reserve_grids) {
        SL_TRY(sl_fog_reserve_grids(&world->fog));
        SL_TRY(sl_spatial_reserve_buckets(&world->index));
    }
    sl_world_rehash(world);
    return create_dispatcher(world);
}

sightline_status sightline_world_create(const sightline_world_options *options,
                                        sightline_world **world)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    SL_REQUIRE_POINTER(world);
    *world = NULL;
    SL_TRY(sl_options_check(options, sizeof *options, "world"));
    sightline_world_options resolved = *options;
    if (resolved.map) {
        resolved.width = sl_map_width(resolved.map);
        resolved.height = sl_map_height(resolved.map);
    }
    SL_TRY(check_options(&resolved));

    sl_memory memory;
    sightline_world *created = NULL;
    SL_TRY(sl_memory_init(&memory, resolved.allocator, resolved.memory_budget));
    SL_TRY(sl_allocate(&memory, SL_MEMORY_FRAME, 1, sizeof *created, &created));
    created->memory = memory;
    created->options = resolved;
    created->timeline = resolved.timeline;
    resolve_automatic_options(created);
    sightline_status status = create_parts(created);
    if (status != SIGHTLINE_OK) {
        sightline_world_destroy(created);
        return status;
    }
    *world = created;
    return SIGHTLINE_OK;
}

void sightline_world_destroy(sightline_world *world)
{
    if (world == NULL || sl_world_activity(world) == SL_STEPPING) {
        return;
    }
    if (sl_world_activity(world) == SL_BEGUN) {
        /* The game may have closed its recording already, so this last step is not written. */
        world->being_destroyed = true;
        (void)sightline_world_end(world);
    }
    if (world->step_hook) {
        world->step_hook->destroy(world->step_hook);
    }
    sl_memory *memory = &world->memory;
    sightline_pool_destroy(world->own_pool);
    if (world->matrix) {
        sl_matrix_destroy(world->matrix);
    }
    for (uint32_t team = 0; world->team_hooks && team < world->options.teams; team++) {
        if (world->team_hooks[team]) {
            world->team_hooks[team]->destroy(world->team_hooks[team], memory);
        }
    }
    sl_release(memory, world->team_hooks);
    sl_fog_destroy(&world->fog);
    sl_dirty_destroy(&world->dirty_footprints, memory);
    sl_footprints_destroy(&world->footprints);
    sl_spatial_destroy(&world->index);
    sl_actors_destroy(&world->actors);
    sl_queue_destroy(&world->queue);
    sl_handles_destroy(&world->handles);
    if (world->terrain) {
        sl_terrain_destroy(world->terrain);
    }
    void *allocations[] = {world->pending_spawns.items,
                           world->queued.edits.items,
                           world->queued.team_commands.items,
                           world->taken.edits.items,
                           world->taken.team_commands.items,
                           world->applied_edits.items,
                           world->worker_summaries,
                           world->page_history,
                           world};
    for (size_t i = 0; i < sizeof allocations / sizeof allocations[0]; i++) {
        sl_release(memory, allocations[i]);
    }
}
