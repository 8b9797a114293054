#include "fog/fog.h"

#include "fog/settle.h"

#include <string.h>

static void wire_up(sl_fog *fog, const sightline_world_options *options, sl_footprints *store,
                    sl_stale *stale)
{
    const sl_actors *actors = store->actors;
    uint32_t teams = options->teams;
    fog->counters = (sl_counters){
        .memory = actors->memory, .teams = teams, .groups = (teams - 1) / SL_GROUP_TEAMS + 1};
    fog->rules = (sl_rules){.grid = actors->grid,
                            .counters = &fog->counters,
                            .demand = &store->demand,
                            .kernels = sl_fog_kernels_for(options->simd)};
    memcpy(fog->rules.senses, options->senses, sizeof options->senses);
    fog->stamper = (sl_stamper){.site = {store, stale, &fog->counters, &fog->rules.kernels,
                                         sl_diff_kernel_for(options->simd)}};
    fog->verdicts = (sl_verdicts){.actors = actors,
                                  .rules = &fog->rules,
                                  .words = (uint32_t)sl_words_for(teams),
                                  .holds = {.slab = store->slab, .teams = teams}};
    fog->reports = (sl_reports){.verdicts = &fog->verdicts, .cells = &fog->cells};
    fog->ghosts = (sl_ghosts){.reports = &fog->reports};
}

sightline_status sl_fog_create(sl_fog *fog, const sightline_world_options *options,
                               sl_footprints *store, sl_stale *stale)
{
    wire_up(fog, options, store, stale);
    sl_memory *memory = fog->counters.memory;
    uint32_t teams = options->teams;
    SL_TRY(sl_allocate(memory, SL_MEMORY_FRAME, teams, sizeof(sightline_deltas), &fog->deltas));
    SL_TRY(sl_allocate(memory, SL_MEMORY_GRIDS, teams, sizeof(sl_haunt), &fog->ghosts.haunts));
    SL_TRY(sl_allocate(memory, SL_MEMORY_GRIDS, teams, sizeof(sl_ties), &fog->rules.ties));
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
    sl_reports_destroy(&fog->reports);
    sl_verdicts_destroy(&fog->verdicts);
    sl_cells_destroy(&fog->cells);
    sl_stamper_destroy(&fog->stamper);
    sl_counters_destroy(&fog->counters);
    sl_release(memory, fog->rules.ties);
    sl_release(memory, fog->deltas);
    sl_release(memory, fog->sectors);
}

sightline_status sl_fog_reserve_grids(sl_fog *fog)
{
    const sl_counters *counters = &fog->counters;
    const sl_field *field = &counters->fields[SIGHTLINE_SENSE_SIGHT];
    uint64_t each = sizeof(sl_tile) + sizeof(sl_digit) + sizeof(sl_chart);
    if (each * field->sectors * counters->teams > sl_memory_left(counters->memory)) {
        return SIGHTLINE_ERROR_BUDGET;
    }
    for (uint32_t team = 0; team < counters->teams; team++) {
        for (uint32_t sector = 0; sector < field->sectors; sector++) {
            sl_lot *lot = NULL;
            sl_tile *tile = NULL;
            sl_digit *digit = NULL;
            sl_lit *lit = NULL;
            sl_chart *chart = NULL;
            SL_TRY(sl_counters_need_tile(counters, field, team, sector, &lot, &tile));
            SL_TRY(sl_tile_need_digit(tile, counters->memory, 1, &digit));
            SL_TRY(sl_counters_need_lit(counters, field, team, sector, &lit));
            SL_TRY(sl_cells_need_chart(&fog->cells, team, sector, &chart));
        }
    }
    return SIGHTLINE_OK;
}

static sightline_status reveal_actor(sl_fog *fog, const sl_order *order, sl_moment moment)
{
    sl_verdicts *verdicts = &fog->verdicts;
    uint32_t slot = sl_handle_slot(order->actor.bits);
    sl_bitset_add(verdicts->suspects, slot);
    sl_slab_cache stock = sl_holds_stock(&verdicts->holds);
    sightline_status status = sl_holds_extend(&verdicts->holds, &stock, slot,
                                              sl_verdict_of(verdicts, verdicts->seen.now, slot),
                                              order->team, moment.last + order->frames + 1);
    sl_slab_cache_flush(&stock);
    return status;
}

/* Turns a share or a spectator on or off, and returns what it was. */
static bool switch_to(sl_rules *rules, const sl_order *order, bool on)
{
    bool was_on = false;
    if (order->kind == SL_ORDER_SHARE) {
        was_on = sl_teams_has(&rules->ties[order->giver].gives, order->team);
        sl_rules_share(rules, order->giver, order->team, on);
    } else if (order->kind == SL_ORDER_SPECTATE) {
        was_on = sl_teams_has(&rules->spectators, order->team);
        sl_teams_set(&rules->spectators, order->team, on);
    }
    return was_on;
}

static sightline_status obey(sl_fog *fog, sl_order *order, sl_moment moment, sl_teams *retied)
{
    if (order->kind == SL_ORDER_REVEAL_ACTOR) {
        return reveal_actor(fog, order, moment);
    }
    if (order->kind == SL_ORDER_EXPLORE || order->kind == SL_ORDER_FORGET) {
        fog->cells.atlases[order->team].exploring =
            order->kind == SL_ORDER_EXPLORE ? SL_EXPLORING_ALL : SL_EXPLORING_FORGET;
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
    return altered * saved > fog->verdicts.actors->slots;
}

sightline_status sl_fog_merge(sl_fog *fog, sl_dispatcher *dispatcher, const sl_merging *merging)
{
    sl_verdicts *verdicts = &fog->verdicts;
    const sl_actors *actors = verdicts->actors;
    sl_settling settling = {
        .counters = &fog->counters,
        .rules = &fog->rules,
        .cells = &fog->cells,
        .redrawn = fog->stamper.began && fog->counters.drawn,
        .hunt = {verdicts->suspects, actors, merging->places, merging->large_places}};
    for (; fog->orders_obeyed < merging->order_count; fog->orders_obeyed++) {
        SL_TRY(obey(fog, &merging->orders[fog->orders_obeyed], merging->moment, &settling.retied));
    }
    bool retied = sl_teams_any(settling.retied);
    bool everyone = retied || is_worth_judging_all(fog, merging->altered);
    if (everyone) {
        sl_verdicts_suspect_all(verdicts);
        settling.hunt.suspects = NULL;
    }
    bool stirred = false;
    if (retied || fog->stamper.began) {
        SL_TRY(sl_settle(&settling, dispatcher, &fog->sectors, &stirred));
        SL_TRY(sl_cells_plan(&fog->cells));
    }
    uint32_t held = verdicts->holds.count;
    fog->reports.jobs = 0;
    if (retied || stirred || held > 0 || merging->altered > 0 || merging->order_count > 0) {
        uint64_t expected = everyone
                                ? actors->slots
                                : held + merging->altered + fog->stamper.site.stale->load.count / 2;
        SL_TRY(sl_verdicts_judge(verdicts, dispatcher, merging->moment, expected));
        SL_TRY(sl_reports_plan(&fog->reports, dispatcher));
        SL_TRY(sl_ghosts_plan(&fog->ghosts));
    }
    return SIGHTLINE_OK;
}

void sl_fog_publish(sl_fog *fog, sl_dispatcher *dispatcher, sl_moment moment)
{
    for (uint32_t team = 0; sl_teams_pop(&fog->reported, &team);) {
        fog->deltas[team] = (sightline_deltas){0};
    }
    fog->reported = sl_teams_or(fog->cells.changed, fog->exploring);
    sl_reports_publish(&fog->reports, dispatcher, fog->deltas, &fog->reported);
    sl_cells_publish(&fog->cells, dispatcher, fog->deltas);
    for (uint32_t team = 0; sl_teams_pop(&fog->exploring, &team);) {
        sl_cells_explore(&fog->cells, team, &fog->deltas[team]);
    }
    sl_ghosts_publish(&fog->ghosts, dispatcher, fog->deltas, moment.last);
    fog->orders_obeyed = 0;
    fog->stamper.began = false;
}

void sl_fog_abandon(sl_fog *fog, sl_dispatcher *dispatcher, const sl_order *orders)
{
    while (fog->orders_obeyed > 0) {
        const sl_order *order = &orders[--fog->orders_obeyed];
        switch_to(&fog->rules, order, order->was_on);
    }
    fog->exploring = (sl_teams){{0}};
    if (fog->stamper.began) {
        sl_stamper_restore(&fog->stamper, dispatcher);
        sl_settle_quietly(&fog->counters, &fog->rules.kernels);
        fog->stamper.began = false;
    }
    sl_cells_abandon(&fog->cells);
    sl_verdicts_abandon(&fog->verdicts);
    fog->ghosts.total = 0;
}
