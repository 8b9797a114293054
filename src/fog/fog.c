#include "fog/fog.h"

#include "fog/coverage/resolve.h"

#include <string.h>

static void wire_up(sl_fog *fog, const sightline_world_options *options, sl_footprints *store,
                    sl_dirty_footprints *stale)
{
    const sl_actors *actors = store->actors;
    uint32_t teams = options->teams;
    fog->counters = (sl_counters){
        .memory = actors->memory, .teams = teams, .groups = (teams - 1) / SL_COVERAGE_TEAMS + 1};
    fog->rules = (sl_rules){.grid = actors->grid,
                            .counters = &fog->counters,
                            .demand = &store->in_use,
                            .kernels = sl_fog_kernels_for(options->simd)};
    memcpy(fog->rules.senses, options->senses, sizeof options->senses);
    fog->stamper = (sl_stamper){.site = {store, stale, &fog->counters, &fog->rules.kernels,
                                         sl_diff_kernel_for(options->simd)}};
    fog->visibility = (sl_actor_visibility){.actors = actors,
                                            .rules = &fog->rules,
                                            .words = (uint32_t)sl_words_for(teams),
                                            .holds = {.slab = store->slab, .team_count = teams}};
    fog->actor_deltas = (sl_actor_deltas){.visibility = &fog->visibility, .cells = &fog->cells};
    fog->ghosts = (sl_ghosts){.reports = &fog->actor_deltas};
}

sightline_status sl_fog_create(sl_fog *fog, const sightline_world_options *options,
                               sl_footprints *store, sl_dirty_footprints *stale)
{
    wire_up(fog, options, store, stale);
    sl_memory *memory = fog->counters.memory;
    uint32_t teams = options->teams;
    SL_TRY(sl_allocate(memory, SL_MEMORY_FRAME, teams, sizeof(sightline_deltas), &fog->deltas));
    SL_TRY(
        sl_allocate(memory, SL_MEMORY_GRIDS, teams, sizeof(sl_team_ghosts), &fog->ghosts.by_team));
    SL_TRY(
        sl_allocate(memory, SL_MEMORY_GRIDS, teams, sizeof(sl_shared_vision), &fog->rules.sharing));
    for (uint32_t team = 0; team < teams; team++) {
        sl_teams_add(&fog->rules.everyone, team);
        sl_rules_share(&fog->rules, team, team, true);
    }
    SL_TRY(sl_counters_open(&fog->counters, SIGHTLINE_SENSE_SIGHT, &fog->rules.grid, 0));
    return sl_cells_create(&fog->cells, &fog->rules);
}

void sl_fog_destroy(sl_fog *fog)
{
    sl_memory *memory = fog->counters.memory;
    sl_ghosts_destroy(&fog->ghosts);
    sl_reports_destroy(&fog->actor_deltas);
    sl_visibility_destroy(&fog->visibility);
    sl_cells_destroy(&fog->cells);
    sl_stamper_destroy(&fog->stamper);
    sl_counters_destroy(&fog->counters);
    sl_release(memory, fog->rules.sharing);
    sl_release(memory, fog->deltas);
    sl_release(memory, fog->sectors);
}

sightline_status sl_fog_reserve_grids(sl_fog *fog)
{
    const sl_counters *counters = &fog->counters;
    const sl_sense_grid *field = &counters->senses[SIGHTLINE_SENSE_SIGHT];
    uint64_t each = sizeof(sl_tile) + sizeof(sl_plane_group) + sizeof(sl_fog_tile);
    if (each * field->tile_count * counters->teams > sl_memory_left(counters->memory)) {
        return SIGHTLINE_ERROR_BUDGET;
    }
    for (uint32_t team = 0; team < counters->teams; team++) {
        for (uint32_t tile_index = 0; tile_index < field->tile_count; tile_index++) {
            sl_tile_slot *lot = NULL;
            sl_tile *tile = NULL;
            sl_plane_group *digit = NULL;
            sl_coverage *lit = NULL;
            sl_fog_tile *fog_tile = NULL;
            SL_TRY(sl_counters_need_tile(counters, field, team, tile_index, &lot, &tile));
            SL_TRY(sl_tile_need_planes(tile, counters->memory, 1, &digit));
            SL_TRY(sl_counters_need_coverage(counters, field, team, tile_index, &lit));
            SL_TRY(sl_cells_need_tile(&fog->cells, team, tile_index, &fog_tile));
        }
    }
    return SIGHTLINE_OK;
}

static sightline_status reveal_actor(sl_fog *fog, const sl_team_command *order, sl_frame_ids moment)
{
    sl_actor_visibility *visibility = &fog->visibility;
    uint32_t slot = sl_handle_slot(order->actor.bits);
    sl_bitset_add(visibility->marked, slot);
    sl_slab_cache stock = sl_holds_stock(&visibility->holds);
    sightline_status status = sl_holds_extend(
        &visibility->holds, &stock, slot, sl_team_set_at(visibility, visibility->seen.now, slot),
        order->team, moment.last + order->frames + 1);
    sl_slab_cache_flush(&stock);
    return status;
}

/* Turns a share or a spectator on or off, and returns what it was. */
static bool switch_to(sl_rules *rules, const sl_team_command *order, bool on)
{
    bool was_on = false;
    if (order->kind == SL_TEAM_COMMAND_SHARE) {
        was_on = sl_teams_has(&rules->sharing[order->giver].gives_to, order->team);
        sl_rules_share(rules, order->giver, order->team, on);
    } else if (order->kind == SL_TEAM_COMMAND_SPECTATE) {
        was_on = sl_teams_has(&rules->spectators, order->team);
        sl_teams_set(&rules->spectators, order->team, on);
    }
    return was_on;
}

static sightline_status obey(sl_fog *fog, sl_team_command *order, sl_frame_ids moment,
                             sl_teams *retied)
{
    if (order->kind == SL_TEAM_COMMAND_REVEAL_ACTOR) {
        return reveal_actor(fog, order, moment);
    }
    if (order->kind == SL_TEAM_COMMAND_EXPLORE || order->kind == SL_TEAM_COMMAND_FORGET) {
        fog->cells.by_team[order->team].exploring =
            order->kind == SL_TEAM_COMMAND_EXPLORE ? SL_EXPLORING_ALL : SL_EXPLORING_FORGET;
        sl_teams_add(&fog->exploring, order->team);
        return SIGHTLINE_OK;
    }
    order->was_on = switch_to(&fog->rules, order, order->on);
    if (order->was_on != order->on) {
        sl_teams_add(retied, order->team);
    }
    return SIGHTLINE_OK;
}

/* Searching for the actors that stand where a footprint changed costs as much as judging some
 * others in passing. */
static bool is_worth_judging_all(const sl_fog *fog, uint32_t altered)
{
    enum { QUICK_VERDICTS_FOR_A_SEARCH = 16, VERDICTS_FOR_A_SEARCH = 3 };
    uint64_t saved =
        sl_rules_are_plain(&fog->rules)
            ? sl_max_u32(QUICK_VERDICTS_FOR_A_SEARCH / fog->counters.groups, VERDICTS_FOR_A_SEARCH)
            : VERDICTS_FOR_A_SEARCH;
    return altered * saved > fog->visibility.actors->slots;
}

sightline_status sl_fog_merge(sl_fog *fog, sl_dispatcher *dispatcher,
                              const sl_merge_inputs *merging)
{
    sl_actor_visibility *visibility = &fog->visibility;
    const sl_actors *actors = visibility->actors;
    sl_settling settling = {
        .counters = &fog->counters,
        .rules = &fog->rules,
        .cells = &fog->cells,
        .redrawn = fog->stamper.began && fog->counters.redraw_mode,
        .hunt = {visibility->marked, actors, merging->spatial_grid, merging->large_spatial_grid}};
    for (; fog->orders_obeyed < merging->command_count; fog->orders_obeyed++) {
        SL_TRY(
            obey(fog, &merging->commands[fog->orders_obeyed], merging->frames, &settling.retied));
    }
    bool retied = sl_teams_any(settling.retied);
    bool everyone = retied || is_worth_judging_all(fog, merging->marked_count);
    if (everyone) {
        sl_visibility_mark_all(visibility);
        settling.hunt.marked = NULL;
    }
    bool stirred = false;
    if (retied || fog->stamper.began) {
        SL_TRY(sl_settle(&settling, dispatcher, &fog->sectors, &stirred));
        SL_TRY(sl_cells_plan(&fog->cells));
    }
    uint32_t held = visibility->holds.count;
    fog->actor_deltas.jobs = 0;
    if (retied || stirred || held > 0 || merging->marked_count > 0 || merging->command_count > 0) {
        uint64_t expected =
            everyone ? actors->slots
                     : held + merging->marked_count + fog->stamper.site.stale->cost.count / 2;
        SL_TRY(sl_visibility_evaluate(visibility, dispatcher, merging->frames, expected));
        SL_TRY(sl_reports_plan(&fog->actor_deltas, dispatcher));
        SL_TRY(sl_ghosts_plan(&fog->ghosts));
    }
    return SIGHTLINE_OK;
}

void sl_fog_publish(sl_fog *fog, sl_dispatcher *dispatcher, sl_frame_ids moment)
{
    for (uint32_t team = 0; sl_teams_pop(&fog->reported, &team);) {
        fog->deltas[team] = (sightline_deltas){0};
    }
    fog->reported = sl_teams_or(fog->cells.changed, fog->exploring);
    sl_reports_publish(&fog->actor_deltas, dispatcher, fog->deltas, &fog->reported);
    sl_cells_publish(&fog->cells, dispatcher, fog->deltas);
    for (uint32_t team = 0; sl_teams_pop(&fog->exploring, &team);) {
        sl_cells_explore(&fog->cells, team, &fog->deltas[team]);
    }
    sl_ghosts_publish(&fog->ghosts, dispatcher, fog->deltas, moment.last);
    fog->orders_obeyed = 0;
    fog->stamper.began = false;
}

void sl_fog_roll_back(sl_fog *fog, sl_dispatcher *dispatcher, const sl_team_command *orders)
{
    while (fog->orders_obeyed > 0) {
        const sl_team_command *order = &orders[--fog->orders_obeyed];
        switch_to(&fog->rules, order, order->was_on);
    }
    fog->exploring = (sl_teams){{0}};
    if (fog->stamper.began) {
        sl_stamper_restore(&fog->stamper, dispatcher);
        sl_settle_quietly(&fog->counters, &fog->rules.kernels);
        fog->stamper.began = false;
    }
    sl_cells_abandon(&fog->cells);
    sl_visibility_roll_back(&fog->visibility);
    fog->ghosts.total = 0;
}
