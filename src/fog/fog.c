/* Creates the fog's parts, applies the team commands, and runs the parts in order in each step. */
#include "fog/fog.h"

#include "fog/teams/ghost_edits.h"
#include "fog/teams/mark_actors.h"

/* Sets up all that needs no allocation, so that sl_fog_destroy works after any later failure. */
static void init_parts(sl_fog *fog, const sightline_world_options *options, sl_footprints *store,
                       sl_dirty_footprints *dirty, sl_spatial_index *index)
{
    const sl_actors *actors = store->actors;
    uint32_t words = (uint32_t)sl_words_for(options->teams);
    fog->kernels = sl_fog_kernels_for(options->simd);
    fog->counters = (sl_counters){.memory = actors->memory,
                                  .coalition_count = options->teams,
                                  .group_count = sl_divide_up(options->teams, SL_GROUP_MEMBERS)};
    fog->stamper = (sl_stamper){.ctx = {store, dirty, &fog->counters, &fog->kernels}};
    fog->last = (sl_rules){.senses = options->senses,
                           .grid = actors->grid,
                           .counters = &fog->counters,
                           .footprints = store,
                           .index = index,
                           .kernels = &fog->kernels,
                           .frame = &actors->now,
                           .sharing = &fog->sharings[0]};
    for (uint32_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        fog->last.with_sight |= (uint32_t)options->senses[sense].with_sight << sense;
        if (options->senses[sense].with_sight) {
            fog->last.coarse_slack =
                sl_max_i32(fog->last.coarse_slack, (1 << options->senses[sense].coarseness) - 1);
        }
        fog->last.with_effect[options->senses[sense].effect] |= 1U << sense;
        fog->last.jams_selectively |= options->senses[sense].jams != 0;
    }
    fog->next = fog->last;
    fog->next.frame = &actors->next;
    fog->visibility = (sl_actor_visibility){
        .actors = actors, .words = words, .holds = {.memory = actors->memory, .words = words}};
    fog->actor_deltas = (sl_actor_deltas){.memory = actors->memory, .team_count = options->teams};
}

/* Sets the sharing by which a step counts footprints and evaluates actors. */
static void use_sharing(sl_fog *fog, const sl_sharing *sharing)
{
    fog->next.sharing = sharing;
    fog->stamper.ctx.store->coalition_of = sharing->coalition_of;
    fog->counters.coalitions_in_use = sharing->coalition_count;
}

sightline_status sl_fog_create(sl_fog *fog, const sightline_world_options *options,
                               sl_footprints *store, sl_dirty_footprints *dirty,
                               sl_spatial_index *index)
{
    init_parts(fog, options, store, dirty, index);
    sl_memory *memory = fog->counters.memory;
    uint32_t team_count = options->teams;
    SL_TRY(
        sl_allocate(memory, SL_MEMORY_FRAME, team_count, sizeof(sightline_deltas), &fog->deltas));
    SL_TRY(sl_ghosts_create(&fog->ghosts, memory, team_count));
    SL_TRY(sl_sharing_create(&fog->sharings[0], memory, team_count));
    SL_TRY(sl_sharing_create(&fog->sharings[1], memory, team_count));
    use_sharing(fog, fog->last.sharing);
    SL_TRY(sl_counters_ensure_sense(&fog->counters, SIGHTLINE_SENSE_SIGHT, &fog->last.grid, 0));
    return sl_cells_create(&fog->cells, &fog->next, &fog->counters);
}

void sl_fog_destroy(sl_fog *fog)
{
    sl_memory *memory = fog->counters.memory;
    sl_ghosts_destroy(&fog->ghosts);
    sl_actor_deltas_destroy(&fog->actor_deltas);
    sl_visibility_destroy(&fog->visibility);
    sl_explored_edits_destroy(&fog->explored_edits, memory);
    sl_cells_destroy(&fog->cells);
    sl_stamper_destroy(&fog->stamper);
    sl_counters_destroy(&fog->counters);
    sl_sharing_destroy(&fog->sharings[0], memory);
    sl_sharing_destroy(&fog->sharings[1], memory);
    sl_release(memory, fog->deltas);
}

sightline_status sl_fog_reserve_grids(sl_fog *fog)
{
    const sl_counters *counters = &fog->counters;
    const sl_sense_grid *sight = &counters->senses[SIGHTLINE_SENSE_SIGHT];
    uint64_t tile_size = sizeof(sl_tile) + sizeof(sl_plane_group) + sizeof(sl_fog_tile);
    if (tile_size * sight->tile_count * counters->coalition_count >
        sl_memory_left(counters->memory)) {
        return sl_memory_refuse(counters->memory, "reserve_grids");
    }
    /* Without sharing, each team is the coalition of its own number. */
    for (uint32_t team = 0; team < counters->coalition_count; team++) {
        for (uint32_t tile_index = 0; tile_index < sight->tile_count; tile_index++) {
            sl_tile_slot *slot = NULL;
            sl_tile *tile = NULL;
            sl_plane_group *planes = NULL;
            sl_coverage *coverage = NULL;
            sl_fog_tile *fog_tile = NULL;
            SL_TRY(sl_counters_ensure_tile(counters, sight, team, tile_index, &slot, &tile));
            SL_TRY(sl_tile_ensure_planes(tile, counters->memory, 1, &planes));
            SL_TRY(sl_counters_ensure_coverage(counters, sight, team, tile_index, &coverage));
            SL_TRY(sl_cells_ensure_tile(&fog->cells, team, tile_index, &fog_tile));
        }
    }
    return SIGHTLINE_OK;
}

/* Applies what must be known before the step computes anything. `sharing` is a copy of the last
 * frame's. */
static void start_team_command(sl_fog *fog, const sl_team_command *command, sl_sharing *sharing)
{
    SL_ASSERT(command->team < sharing->team_count);
    switch (command->kind) {
    case SL_TEAM_COMMAND_SHARE:
        SL_ASSERT(command->giver != command->team);
        sl_teams_set(&sharing->by_team[command->giver].gives_to, command->team, command->on);
        break;
    case SL_TEAM_COMMAND_REVEAL_ALL:
        sl_teams_set(&sharing->spectators, command->team, command->on);
        break;
    case SL_TEAM_COMMAND_EXPLORE_ALL:
    case SL_TEAM_COMMAND_FORGET:
        fog->cells.by_team[command->team].explored_reset =
            command->kind == SL_TEAM_COMMAND_FORGET ? SL_EXPLORED_FORGET : SL_EXPLORED_ALL;
        sl_teams_add(&fog->cells.teams_to_reset, command->team);
        break;
    case SL_TEAM_COMMAND_EXPLORE:
    case SL_TEAM_COMMAND_GIVE_MAP: sl_teams_add(&fog->cells.teams_to_edit, command->team); break;
    default: break;
    }
}

sightline_status sl_fog_start(sl_fog *fog, const sl_team_command *commands, size_t count)
{
    SL_ASSERT(!sl_fog_sharing_changed(fog));
    fog->renumbered = (sl_teams){{0}};
    if (count > 0) {
        sl_sharing *spare = &fog->sharings[fog->last.sharing == &fog->sharings[0]];
        sl_sharing_copy(spare, fog->last.sharing);
        for (size_t i = 0; i < count; i++) {
            start_team_command(fog, &commands[i], spare);
        }
        if (!sl_sharing_equal(spare, fog->last.sharing)) {
            fog->renumbered = sl_sharing_regroup(spare, fog->last.sharing);
            use_sharing(fog, spare);
        }
    }
    if (!sl_fog_sharing_changed(fog) && !fog->cells.may_merge &&
        !sl_teams_any(sl_teams_or(fog->cells.teams_to_reset, fog->cells.teams_to_edit))) {
        return SIGHTLINE_OK;
    }
    sightline_status status = sl_cells_choose_leaders(&fog->cells);
    if (status != SIGHTLINE_OK) {
        use_sharing(fog, fog->last.sharing);
        sl_cells_roll_back(&fog->cells);
    }
    return status;
}

/* A reveal reaches the teams that its team shares with once all the step's commands are applied. */
static sightline_status request_hold(sl_fog *fog, const sl_team_command *command,
                                     uint64_t last_frame)
{
    sl_holds *holds = &fog->visibility.holds;
    uint32_t slot = sl_handle_slot(command->actor.bits);
    sl_bitset_add(fog->visibility.marked, slot);
    if (command->kind == SL_TEAM_COMMAND_OVERRIDE) {
        return sl_holds_request_override(holds, slot, command->team, command->override);
    }
    return sl_holds_request(holds, slot, fog->next.sharing->by_team[command->team].gives_to,
                            SL_HOLD_REVEAL, last_frame + command->frames + 1);
}

static sightline_status request_holds(sl_fog *fog, const sl_merge_inputs *inputs)
{
    for (size_t i = 0; i < inputs->command_count; i++) {
        const sl_team_command *command = &inputs->commands[i];
        if (command->kind == SL_TEAM_COMMAND_REVEAL_ACTOR ||
            command->kind == SL_TEAM_COMMAND_OVERRIDE) {
            SL_TRY(request_hold(fog, command, inputs->frames.last));
        }
    }
    return SIGHTLINE_OK;
}

typedef struct merge_ctx {
    sl_fog *fog;
    bool sharing_changed; /* Any team may see any cell differently. */
    bool all_marked;      /* Every actor is marked, so there is no need to search. */
} merge_ctx;

/* Passes the changes in one tile's coverage on to the actors that stand there, and to the cells. */
static sightline_status on_tile_resolved(void *context, const sl_coverage_changes *changes)
{
    const merge_ctx *ctx = context;
    sl_fog *fog = ctx->fog;
    if (!ctx->all_marked && changes->patches != 0) {
        sl_mark_actors(&fog->next, changes, fog->visibility.marked);
    }
    return changes->sense == SIGHTLINE_SENSE_SIGHT
               ? sl_cells_record(&fog->cells, changes, ctx->sharing_changed)
               : SIGHTLINE_OK;
}

static sightline_status merge_cells(merge_ctx *ctx, sl_dispatcher *dispatcher)
{
    sl_fog *fog = ctx->fog;
    if (ctx->sharing_changed) {
        sl_sense_grid_mark_all(&fog->counters.senses[SIGHTLINE_SENSE_SIGHT]);
    }
    sl_resolve_ctx resolve = {.counters = &fog->counters,
                              .kernels = &fog->kernels,
                              .redrawn = fog->stamper.stamped && fog->counters.redraw_mode,
                              .list_cells = !ctx->all_marked,
                              .on_tile = on_tile_resolved,
                              .context = ctx};
    SL_TRY(sl_coverage_resolve(&resolve, dispatcher));
    return sl_cells_plan(&fog->cells);
}

/* Finding the actors in changed cells costs about as much as evaluating half of all actors. */
static bool should_evaluate_all(const sl_fog *fog, uint32_t changed_actors)
{
    return 2 * changed_actors > fog->visibility.actors->slots;
}

/* Returns whether the terrain matters to any sense that goes with sight. */
static bool rays_cross_terrain(const sl_rules *rules)
{
    bool any = false;
    for (uint32_t senses = rules->with_sight; senses != 0; senses &= senses - 1) {
        any |= rules->footprints->fov[sl_lowest_bit(senses)].model != SIGHTLINE_MODEL_RANGE;
    }
    return any;
}

static sl_evaluation plan_evaluation(const merge_ctx *ctx, const sl_merge_inputs *inputs)
{
    const sl_fog *fog = ctx->fog;
    const sl_actors *actors = fog->visibility.actors;
    sl_evaluation evaluation = {&fog->next, inputs->frames, SL_MARK_NO_RAY_TARGETS, actors->slots};
    if (ctx->all_marked) {
        return evaluation;
    }
    evaluation.expected =
        fog->visibility.holds.count + inputs->marked_count + fog->stamper.ctx.dirty->cost.count / 2;
    bool lines_changed = inputs->terrain_changed && rays_cross_terrain(&fog->next);
    if (actors->ray_target_count > 0 && (lines_changed || fog->stamper.stamped)) {
        evaluation.ray_marks = lines_changed ? SL_MARK_ALL_RAY_TARGETS : SL_MARK_NEAR_CHANGES;
        evaluation.expected += actors->ray_target_count;
    }
    return evaluation;
}

sightline_status sl_fog_merge(sl_fog *fog, sl_dispatcher *dispatcher, const sl_merge_inputs *inputs)
{
    sl_actor_visibility *visibility = &fog->visibility;
    merge_ctx ctx = {fog, inputs->rules_changed || sl_fog_sharing_changed(fog), false};
    SL_TRY(request_holds(fog, inputs));
    ctx.all_marked = ctx.sharing_changed || should_evaluate_all(fog, inputs->marked_count);
    if (ctx.all_marked) {
        sl_visibility_mark_all(visibility);
    }
    if (ctx.sharing_changed || fog->stamper.stamped) {
        SL_TRY(merge_cells(&ctx, dispatcher));
    }
    bool views_changed = ctx.sharing_changed || fog->stamper.stamped || inputs->terrain_changed;
    bool hold_ends =
        visibility->holds.count > 0 && visibility->holds.earliest_end <= inputs->frames.frame;
    if (!views_changed && !hold_ends && inputs->marked_count == 0 && inputs->command_count == 0) {
        return SIGHTLINE_OK;
    }
    fog->evaluated = true;
    sl_evaluation evaluation = plan_evaluation(&ctx, inputs);
    SL_TRY(sl_visibility_evaluate(visibility, dispatcher, &evaluation));
    SL_TRY(sl_actor_deltas_plan(&fog->actor_deltas, dispatcher, visibility));
    sl_team_commands commands = {inputs->commands, inputs->command_count};
    SL_TRY(sl_explored_edits_plan(&fog->explored_edits, &fog->cells, commands));
    SL_TRY(sl_ghost_edits_plan(&fog->ghosts, visibility, &fog->next, commands));
    return sl_ghosts_plan(&fog->ghosts, &fog->actor_deltas, views_changed);
}

void sl_fog_publish(sl_fog *fog, sl_dispatcher *dispatcher, sl_frame_ids frames)
{
    for (uint32_t team = 0; sl_teams_pop(&fog->teams_with_deltas, &team);) {
        fog->deltas[team] = (sightline_deltas){0};
    }
    /* The actor deltas read the old cells, and the ghosts read all the deltas. */
    sl_actor_deltas_publish(&fog->actor_deltas, dispatcher, &fog->visibility, &fog->cells,
                            fog->deltas, &fog->teams_with_deltas);
    sl_cells_publish(&fog->cells, dispatcher, fog->deltas, &fog->teams_with_deltas);
    sl_explored_edits_publish(&fog->explored_edits, &fog->cells, fog->deltas,
                              &fog->teams_with_deltas);
    sl_ghosts_publish(&fog->ghosts, dispatcher, &fog->visibility, &fog->next, fog->deltas,
                      &fog->teams_with_deltas, frames.last);
    if (fog->evaluated) {
        sl_holds_finish(&fog->visibility.holds, true);
    }
    if (sl_fog_sharing_changed(fog)) {
        fog->last.sharing = fog->next.sharing;
        fog->cells.may_merge = true;
    }
    fog->evaluated = fog->stamper.stamped = false;
}

void sl_fog_roll_back(sl_fog *fog, sl_dispatcher *dispatcher)
{
    use_sharing(fog, fog->last.sharing);
    if (fog->stamper.stamped) {
        sl_stamper_roll_back(&fog->stamper, dispatcher);
        sl_coverage_roll_back(&fog->counters, &fog->kernels);
    }
    fog->evaluated = fog->stamper.stamped = false;
    sl_cells_roll_back(&fog->cells);
    sl_explored_edits_roll_back(&fog->explored_edits, fog->counters.memory);
    sl_visibility_roll_back(&fog->visibility);
    sl_actor_deltas_roll_back(&fog->actor_deltas);
    sl_ghosts_roll_back(&fog->ghosts);
}
