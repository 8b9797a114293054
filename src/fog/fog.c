/* Creates the fog's parts, applies the team commands, and runs the parts in order in each step. */
#include "fog/fog.h"

#include "fog/teams/mark_actors.h"

#include <string.h>

/* Sets up all that needs no allocation, so that sl_fog_destroy works after any later failure. */
static void init_parts(sl_fog *fog, const sightline_world_options *options, sl_footprints *store,
                       sl_dirty_footprints *dirty)
{
    const sl_actors *actors = store->actors;
    uint32_t team_count = options->teams;
    fog->kernels = sl_fog_kernels_for(options->simd);
    fog->counters = (sl_counters){.memory = actors->memory,
                                  .team_count = team_count,
                                  .team_groups = sl_divide_up(team_count, SL_COVERAGE_TEAMS)};
    fog->stamper = (sl_stamper){.ctx = {store, dirty, &fog->counters, &fog->kernels}};
    fog->rules = (sl_rules){.grid = actors->grid,
                            .team_count = team_count,
                            .counters = &fog->counters,
                            .footprints = store,
                            .kernels = &fog->kernels};
    memcpy(fog->rules.senses, options->senses, sizeof options->senses);
    for (uint32_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        fog->rules.with_sight |= (uint32_t)options->senses[sense].with_sight << sense;
    }
    fog->visibility =
        (sl_actor_visibility){.actors = actors,
                              .rules = &fog->rules,
                              .words = (uint32_t)sl_words_for(team_count),
                              .holds = {.slab = store->slab, .team_count = team_count}};
    fog->actor_deltas = (sl_actor_deltas){.memory = actors->memory, .team_count = team_count};
}

sightline_status sl_fog_create(sl_fog *fog, const sightline_world_options *options,
                               sl_footprints *store, sl_dirty_footprints *dirty)
{
    init_parts(fog, options, store, dirty);
    sl_memory *memory = fog->counters.memory;
    uint32_t team_count = options->teams;
    SL_TRY(
        sl_allocate(memory, SL_MEMORY_FRAME, team_count, sizeof(sightline_deltas), &fog->deltas));
    SL_TRY(sl_ghosts_create(&fog->ghosts, memory, team_count));
    SL_TRY(sl_allocate(memory, SL_MEMORY_GRIDS, team_count, sizeof(sl_shared_vision),
                       &fog->rules.sharing));
    for (uint32_t team = 0; team < team_count; team++) {
        sl_teams_add(&fog->rules.all_teams, team);
        sl_rules_share(&fog->rules, team, team, true);
    }
    SL_TRY(sl_counters_ensure_sense(&fog->counters, SIGHTLINE_SENSE_SIGHT, &fog->rules.grid, 0));
    return sl_cells_create(&fog->cells, &fog->rules, &fog->counters);
}

void sl_fog_destroy(sl_fog *fog)
{
    sl_memory *memory = fog->counters.memory;
    sl_ghosts_destroy(&fog->ghosts);
    sl_actor_deltas_destroy(&fog->actor_deltas);
    sl_visibility_destroy(&fog->visibility);
    sl_cells_destroy(&fog->cells);
    sl_stamper_destroy(&fog->stamper);
    sl_counters_destroy(&fog->counters);
    sl_release(memory, fog->rules.sharing);
    sl_release(memory, fog->deltas);
}

sightline_status sl_fog_reserve_grids(sl_fog *fog)
{
    const sl_counters *counters = &fog->counters;
    const sl_sense_grid *sight = &counters->senses[SIGHTLINE_SENSE_SIGHT];
    uint64_t tile_size = sizeof(sl_tile) + sizeof(sl_plane_group) + sizeof(sl_fog_tile);
    if (tile_size * sight->tile_count * counters->team_count > sl_memory_left(counters->memory)) {
        return sl_memory_refuse(counters->memory, "reserve_grids");
    }
    for (uint32_t team = 0; team < counters->team_count; team++) {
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

/* A reveal reaches the teams that its team shares with once all the step's commands are applied. */
static sightline_status apply_reveals(sl_fog *fog, const sl_merge_inputs *inputs)
{
    sl_actor_visibility *visibility = &fog->visibility;
    sl_slab_cache cache = sl_holds_cache(&visibility->holds);
    sightline_status status = SIGHTLINE_OK;
    for (size_t i = 0; i < inputs->command_count && status == SIGHTLINE_OK; i++) {
        const sl_team_command *command = &inputs->commands[i];
        if (command->kind == SL_TEAM_COMMAND_REVEAL_ACTOR) {
            uint32_t slot = sl_handle_slot(command->actor.bits);
            sl_bitset_add(visibility->marked, slot);
            status = sl_holds_extend(&visibility->holds, &cache, slot,
                                     sl_team_set_at(visibility, visibility->seen.now, slot),
                                     fog->rules.sharing[command->team].gives_to, SL_HOLD_REVEAL,
                                     inputs->frames.last + command->frames + 1);
        }
    }
    sl_slab_cache_flush(&cache);
    return status;
}

/* Turns the command's sharing or spectating on or off, and returns the old setting. It does nothing
 * for the other kinds of command. */
static bool set_sharing(sl_rules *rules, const sl_team_command *command, bool on)
{
    bool was_on = false;
    if (command->kind == SL_TEAM_COMMAND_SHARE) {
        SL_ASSERT(command->giver != command->team);
        was_on = sl_teams_has(&rules->sharing[command->giver].gives_to, command->team);
        sl_rules_share(rules, command->giver, command->team, on);
    } else if (command->kind == SL_TEAM_COMMAND_REVEAL_ALL) {
        was_on = sl_teams_has(&rules->spectators, command->team);
        sl_teams_set(&rules->spectators, command->team, on);
    }
    return was_on;
}

/* Applies any command but a reveal. */
static void apply_team_command(sl_fog *fog, sl_team_command *command, sl_teams *sharing_changed)
{
    SL_ASSERT(command->team < fog->rules.team_count);
    if (command->kind == SL_TEAM_COMMAND_EXPLORE || command->kind == SL_TEAM_COMMAND_FORGET) {
        fog->cells.by_team[command->team].explored_reset =
            command->kind == SL_TEAM_COMMAND_EXPLORE ? SL_EXPLORED_ALL : SL_EXPLORED_FORGET;
        sl_teams_add(&fog->teams_to_reset, command->team);
    }
    command->was_on = set_sharing(&fog->rules, command, command->on);
    if (command->was_on != command->on) {
        sl_teams_add(sharing_changed, command->team);
    }
}

/* Returns whether evaluating all actors is cheaper than searching for those in changed cells. The
 * search around one changed actor costs as much as evaluating several actors. */
static bool should_evaluate_all(const sl_fog *fog, uint32_t changed_actors, uint32_t slot_count)
{
    enum { BATCHED_ACTORS_PER_SEARCH = 16, ACTORS_PER_SEARCH = 3 };
    uint64_t per_search =
        sl_rules_allow_batches(&fog->rules)
            ? sl_max_u32(BATCHED_ACTORS_PER_SEARCH / fog->counters.team_groups, ACTORS_PER_SEARCH)
            : ACTORS_PER_SEARCH;
    return changed_actors * per_search > slot_count;
}

typedef struct merge_ctx {
    sl_fog *fog;
    sl_teams sharing_changed; /* These teams may see any cell differently. */
    bool all_marked;          /* Every actor is marked, so there is no need to search. */
    sl_mark_ctx mark;
} merge_ctx;

/* Passes the changes in one tile's coverage on to the actors that stand there, and to the cells. */
static sightline_status on_tile_resolved(void *context, const sl_coverage_changes *changes)
{
    const merge_ctx *ctx = context;
    sl_fog *fog = ctx->fog;
    if (!ctx->all_marked && changes->patches != 0) {
        sl_mark_actors(&ctx->mark, &fog->counters.senses[changes->sense],
                       &fog->rules.senses[changes->sense], changes);
    }
    return changes->sense == SIGHTLINE_SENSE_SIGHT
               ? sl_cells_record(&fog->cells, changes, ctx->sharing_changed)
               : SIGHTLINE_OK;
}

static sightline_status merge_cells(merge_ctx *ctx, sl_dispatcher *dispatcher,
                                    bool *coverage_changed)
{
    sl_fog *fog = ctx->fog;
    if (sl_teams_any(ctx->sharing_changed)) {
        sl_sense_grid_mark_all(&fog->counters.senses[SIGHTLINE_SENSE_SIGHT]);
    }
    sl_resolve_ctx resolve = {.counters = &fog->counters,
                              .kernels = &fog->kernels,
                              .redrawn = fog->stamper.stamped && fog->counters.redraw_mode,
                              .list_cells = !ctx->all_marked,
                              .on_tile = on_tile_resolved,
                              .context = ctx};
    SL_TRY(sl_coverage_resolve(&resolve, dispatcher, coverage_changed));
    return sl_cells_plan(&fog->cells);
}

static sightline_status merge_actors(sl_fog *fog, sl_dispatcher *dispatcher, sl_frame_ids frames,
                                     uint64_t expected_count, bool coverage_changed)
{
    SL_TRY(sl_visibility_evaluate(&fog->visibility, dispatcher, frames, expected_count));
    SL_TRY(sl_actor_deltas_plan(&fog->actor_deltas, dispatcher, &fog->visibility));
    return sl_ghosts_plan(&fog->ghosts, &fog->actor_deltas, coverage_changed);
}

sightline_status sl_fog_merge(sl_fog *fog, sl_dispatcher *dispatcher, const sl_merge_inputs *inputs)
{
    SL_ASSERT(fog->commands_applied == 0);
    sl_actor_visibility *visibility = &fog->visibility;
    const sl_actors *actors = visibility->actors;
    merge_ctx ctx = {
        .fog = fog,
        .sharing_changed = inputs->rules_changed ? fog->rules.all_teams : (sl_teams){{0}},
        .mark = {visibility->marked, actors, inputs->spatial_grid, inputs->large_spatial_grid}};
    for (; fog->commands_applied < inputs->command_count; fog->commands_applied++) {
        apply_team_command(fog, &inputs->commands[fog->commands_applied], &ctx.sharing_changed);
    }
    SL_TRY(apply_reveals(fog, inputs));
    bool sharing_changed = sl_teams_any(ctx.sharing_changed);
    ctx.all_marked =
        sharing_changed || should_evaluate_all(fog, inputs->marked_count, actors->slots);
    if (ctx.all_marked) {
        sl_visibility_mark_all(visibility);
    }
    bool coverage_changed = false;
    if (sharing_changed || fog->stamper.stamped) {
        SL_TRY(merge_cells(&ctx, dispatcher, &coverage_changed));
    }
    coverage_changed |= sharing_changed;
    uint32_t hold_count = visibility->holds.count;
    if (!coverage_changed && hold_count == 0 && inputs->marked_count == 0 &&
        inputs->command_count == 0) {
        return SIGHTLINE_OK;
    }
    const sl_dirty_footprints *dirty = fog->stamper.ctx.dirty;
    return merge_actors(fog, dispatcher, inputs->frames,
                        ctx.all_marked ? actors->slots
                                       : hold_count + inputs->marked_count + dirty->cost.count / 2,
                        coverage_changed);
}

void sl_fog_publish(sl_fog *fog, sl_dispatcher *dispatcher, sl_frame_ids frames)
{
    for (uint32_t team = 0; sl_teams_pop(&fog->teams_with_deltas, &team);) {
        fog->deltas[team] = (sightline_deltas){0};
    }
    fog->teams_with_deltas = sl_teams_or(fog->cells.changed_teams, fog->teams_to_reset);
    /* The actor deltas read the old cells, and the ghosts read all the deltas. */
    sl_actor_deltas_publish(&fog->actor_deltas, dispatcher, &fog->visibility, &fog->cells,
                            fog->deltas, &fog->teams_with_deltas);
    sl_cells_publish(&fog->cells, dispatcher, fog->deltas);
    for (uint32_t team = 0; sl_teams_pop(&fog->teams_to_reset, &team);) {
        sl_cells_reset_explored(&fog->cells, team, &fog->deltas[team]);
    }
    sl_ghosts_publish(&fog->ghosts, dispatcher, &fog->visibility, fog->deltas,
                      &fog->teams_with_deltas, frames.last);
    fog->commands_applied = 0;
    fog->stamper.stamped = false;
}

void sl_fog_roll_back(sl_fog *fog, sl_dispatcher *dispatcher, const sl_team_command *commands)
{
    while (fog->commands_applied > 0) {
        const sl_team_command *command = &commands[--fog->commands_applied];
        set_sharing(&fog->rules, command, command->was_on);
    }
    fog->teams_to_reset = (sl_teams){{0}};
    if (fog->stamper.stamped) {
        sl_stamper_roll_back(&fog->stamper, dispatcher);
        sl_coverage_roll_back(&fog->counters, &fog->kernels);
        fog->stamper.stamped = false;
    }
    sl_cells_roll_back(&fog->cells);
    sl_visibility_roll_back(&fog->visibility);
    sl_actor_deltas_roll_back(&fog->actor_deltas);
    sl_ghosts_roll_back(&fog->ghosts);
}
