/* The self-check. It recomputes each part of the fog from the part before it, the slow way, and
 * compares: footprints, counters, coverage, visible cells, actors, and hashes. */
#include "fog/fog.h"

#include <string.h>

enum { TILE_CELLS = SL_TILE_SIDE * SL_TILE_SIDE };

typedef struct check_ctx {
    const sl_counters *counters;
    const sl_footprints *store;
    sl_footprint_builder builder;
    uint32_t *
        *counts; /* These are one coalition's expected counters, by tile index. NULL means 0. */
    const char *fault;
} check_ctx;

static bool footprints_equal(const sl_footprint *a, const sl_footprint *b)
{
    return a->side == b->side &&
           (a->side == 0 ||
            (a->x == b->x && a->y == b->y && a->counters_id == b->counters_id &&
             memcmp(a->words, b->words, sl_footprint_words(a->side) * sizeof(uint32_t)) == 0));
}

static void check_footprints(check_ctx *ctx)
{
    const sl_footprints *store = ctx->store;
    for (uint32_t slot = 0; slot < store->actors->slots; slot++) {
        sl_footprint computed =
            sl_builder_compute_one(&ctx->builder, store, &store->actors->now, slot);
        if (!footprints_equal(&computed, &store->by_slot[slot])) {
            ctx->fault = "a stored footprint is not what its viewer sees";
        }
    }
}

static sightline_status count_footprint(check_ctx *ctx, const sl_sense_grid *grid,
                                        const sl_footprint *footprint)
{
    for (uint32_t i = 0; i < sl_footprint_words(footprint->side); i++) {
        int32_t y = sl_footprint_top(footprint) + (int32_t)(i % footprint->side);
        int32_t left = sl_footprint_left(footprint) + (int32_t)(i / footprint->side * 32);
        for (uint32_t bits = footprint->words[i]; bits != 0; bits &= bits - 1) {
            int32_t x = left + (int32_t)sl_lowest_bit(bits);
            uint32_t **counts = &ctx->counts[sl_cell_tile_index(grid, x, y)];
            if (*counts == NULL) {
                SL_TRY(sl_allocate(ctx->counters->memory, SL_MEMORY_FRAME, TILE_CELLS,
                                   sizeof(uint32_t), counts));
            }
            (*counts)[y % SL_TILE_SIDE * SL_TILE_SIDE + x % SL_TILE_SIDE]++;
        }
    }
    return SIGHTLINE_OK;
}

static void check_tile(check_ctx *ctx, const sl_sense_grid *grid, uint32_t coalition,
                       uint32_t tile_index)
{
    const sl_tile *tile = sl_find_tile(grid, coalition, tile_index);
    const uint32_t *counts = ctx->counts[tile_index];
    for (int32_t cell = 0; (tile || counts) && cell < TILE_CELLS; cell++) {
        int32_t x = cell % SL_TILE_SIDE;
        int32_t y = cell / SL_TILE_SIDE;
        uint32_t count = counts ? counts[cell] : 0;
        uint64_t covered =
            sl_covered_cells(ctx->counters, grid, coalition, tile_index, sl_cell_patch(x, y));
        if ((ctx->counters->redraw_mode ? 0 : count) != (tile ? sl_tile_counter(tile, x, y) : 0)) {
            ctx->fault = "a counter is not the number of footprints that hold its cell";
        } else if ((count > 0) != ((covered & sl_bit(sl_cell_bit(x, y))) != 0)) {
            ctx->fault = "a cell is covered with no footprint, or uncovered with one";
        }
    }
}

static sightline_status check_coalition_counters(check_ctx *ctx, uint32_t sense, uint32_t coalition)
{
    const sl_footprints *store = ctx->store;
    const sl_sense_grid *grid = &ctx->counters->senses[sense];
    sightline_status status = SIGHTLINE_OK;
    for (uint32_t slot = 0; status == SIGHTLINE_OK && slot < store->actors->slots; slot++) {
        if (store->by_slot[slot].counters_id == sl_counters_id(coalition, sense)) {
            status = count_footprint(ctx, grid, &store->by_slot[slot]);
        }
    }
    for (uint32_t tile_index = 0; tile_index < grid->tile_count; tile_index++) {
        if (status == SIGHTLINE_OK) {
            check_tile(ctx, grid, coalition, tile_index);
        }
        sl_release(ctx->counters->memory, ctx->counts[tile_index]);
        ctx->counts[tile_index] = NULL;
    }
    return status;
}

static const char *check_team_cells(const sl_cell_visibility *cells, uint32_t team)
{
    for (uint32_t tile_index = 0; tile_index < cells->sight->tile_count; tile_index++) {
        const sl_fog_tile *tile = sl_cells_find_tile(cells, team, tile_index);
        bool may_see = sl_teams_has(&cells->rules->sharing->spectators, team);
        sl_teams givers = cells->rules->sharing->by_team[team].coalitions;
        for (uint32_t giver = 0; sl_teams_pop(&givers, &giver);) {
            may_see |= sl_find_tile(cells->sight, giver, tile_index) != NULL;
        }
        for (uint32_t i = 0; (tile || may_see) && i < SL_TILE_PATCHES; i++) {
            sl_fog_patch patch = tile ? tile->patches[i] : (sl_fog_patch){0, 0};
            if (patch.visible != sl_cells_expected(cells, team, tile_index, i)) {
                return "a team's visible cells are not those that the teams sharing with it cover";
            }
            if (!cells->by_team[team].all_explored && (patch.visible & ~patch.explored) != 0) {
                return "a visible cell is not explored";
            }
        }
    }
    return NULL;
}

/* Returns the teams for which a sense with that effect, which finds the actor, covers one cell. */
static sl_teams finding_in_cell(const sl_rules *rules, const sl_actor_state *actor,
                                sightline_effect effect, int32_t x, int32_t y)
{
    sl_teams teams = {{0}};
    for (uint32_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        if (rules->senses[sense].effect == effect &&
            (rules->senses[sense].finds & actor->kinds) != 0) {
            teams =
                sl_teams_or(teams, sl_rules_covering(rules, sense, (sightline_rect){x, y, x, y}));
        }
    }
    return teams;
}

/* Returns the teams for which a contact sense that is not jammed there finds the actor in one cell.
 */
static sl_teams sensing_in_cell(const sl_rules *rules, const sl_actor_state *actor, int32_t x,
                                int32_t y)
{
    sl_teams by_sense[SIGHTLINE_MAX_SENSES];
    uint32_t working = rules->with_effect[SIGHTLINE_EFFECT_CONTACT];
    for (uint32_t i = 0; i < SIGHTLINE_MAX_SENSES; i++) {
        const sightline_sense *sense = &rules->senses[i];
        bool matters =
            (sense->finds & actor->kinds) != 0 && sense->effect >= SIGHTLINE_EFFECT_CONTACT;
        by_sense[i] =
            matters ? sl_rules_covering(rules, i, (sightline_rect){x, y, x, y}) : (sl_teams){{0}};
        if (sense->effect == SIGHTLINE_EFFECT_JAM && actor->team != SIGHTLINE_TEAM_NONE &&
            sl_teams_has(&by_sense[i], actor->team)) {
            working &= ~sl_senses_jammed_by(sense);
        }
    }
    sl_teams teams = {{0}};
    for (; working != 0; working &= working - 1) {
        teams = sl_teams_or(teams, by_sense[sl_lowest_bit(working)]);
    }
    return teams;
}

/* This is the reference version of sl_rules_evaluate. It goes through the body cell by cell. */
static sl_knowledge evaluate_plainly(const sl_rules *rules, uint32_t slot)
{
    sl_actor_state actor = sl_actor_at(rules->frame, slot);
    sl_knowledge known = {sl_rules_always_seen_by(rules, &rules->frame->hot[slot]), {{0}}};
    if (actor.x < 0 || (actor.flags & SL_PASSENGER) != 0) {
        return known;
    }
    known.in_sight = sl_teams_or(known.in_sight, rules->sharing->spectators);
    sightline_rect body = sl_body_rect(&actor, &rules->grid);
    for (int32_t y = body.y0; y <= body.y1; y++) {
        for (int32_t x = body.x0; x <= body.x1; x++) {
            sl_teams seeing = finding_in_cell(rules, &actor, SIGHTLINE_EFFECT_SEE, x, y);
            if (actor.flags & SL_STEALTH) {
                seeing = sl_teams_and(
                    seeing, finding_in_cell(rules, &actor, SIGHTLINE_EFFECT_DETECT, x, y));
            }
            known.in_sight = sl_teams_or(known.in_sight, seeing);
            known.sensed = sl_teams_or(known.sensed, sensing_in_cell(rules, &actor, x, y));
        }
    }
    return known;
}

static const char *check_actor(const sl_fog *fog, uint32_t slot, uint64_t frame)
{
    const sl_actor_visibility *visibility = &fog->visibility;
    sl_knowledge known = {{{0}}, {{0}}};
    if (sl_slot_is_actor(fog->last.frame, slot)) {
        known = evaluate_plainly(&fog->last, slot);
    }
    sl_teams visible = known.in_sight;
    for (uint32_t team = 0; visibility->holds.count > 0 && team < fog->cells.team_count; team++) {
        if (sl_holds_end(&visibility->holds, slot, team, SL_HOLD_REVEAL) > frame ||
            sl_holds_end(&visibility->holds, slot, team, SL_HOLD_HIDE_DELAY) > frame ||
            sl_holds_end(&visibility->holds, slot, team, SL_HOLD_SHOW) > frame) {
            sl_teams_add(&visible, team);
        }
        if (sl_holds_end(&visibility->holds, slot, team, SL_HOLD_HIDE) > frame) {
            sl_teams_set(&visible, team, false);
            sl_teams_set(&known.sensed, team, false);
        }
    }
    if (!sl_teams_equal(visible, sl_team_set_at(visibility, visibility->seen.now, slot))) {
        return "the teams that see an actor are not those that the senses give";
    }
    if (!sl_teams_equal(sl_teams_minus(known.sensed, visible),
                        sl_team_set_at(visibility, visibility->contact.now, slot))) {
        return "an actor's contacts are not those that the senses give";
    }
    return NULL;
}

static const char *check_results(const sl_fog *fog, uint64_t frame)
{
    const char *fault = NULL;
    uint64_t cells = 0;
    uint64_t actors = 0;
    uint64_t ghosts = 0;
    for (uint32_t team = 0; !fault && team < fog->cells.team_count; team++) {
        fault = check_team_cells(&fog->cells, team);
        cells += sl_cells_hash_team(&fog->cells, team);
        const sl_team_ghosts *team_ghosts = &fog->ghosts.by_team[team];
        for (size_t i = 0; i < team_ghosts->count; i++) {
            ghosts += sl_ghost_hash(team, (const sightline_ghost *)team_ghosts->ghosts.items + i);
        }
    }
    for (uint32_t slot = 0; !fault && slot < fog->visibility.actors->slots; slot++) {
        fault = check_actor(fog, slot, frame);
        actors += sl_actor_visibility_hash(&fog->visibility, slot);
    }
    if (!fault && (cells != fog->cells.hash || actors != fog->actor_deltas.hash ||
                   ghosts != fog->ghosts.hash)) {
        fault = "the running hash is not that of the fog";
    }
    return fault;
}

static sightline_status run_checks(check_ctx *ctx, const sl_fog *fog, uint64_t frame)
{
    const sl_counters *counters = ctx->counters;
    SL_TRY(sl_footprints_prepare(ctx->store));
    SL_TRY(sl_builder_prepare(&ctx->builder, ctx->store));
    SL_TRY(sl_allocate(counters->memory, SL_MEMORY_FRAME, counters->senses[0].tile_count,
                       sizeof(uint32_t *), &ctx->counts));
    check_footprints(ctx);
    for (uint32_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        for (uint32_t coalition = 0; !ctx->fault && counters->senses[sense].by_coalition &&
                                     coalition < counters->coalition_count;
             coalition++) {
            SL_TRY(check_coalition_counters(ctx, sense, coalition));
        }
    }
    if (ctx->fault == NULL) {
        ctx->fault = check_results(fog, frame);
    }
    return SIGHTLINE_OK;
}

sightline_status sl_fog_check(sl_fog *fog, uint64_t frame, const char **fault)
{
    SL_ASSERT(!fog->stamper.stamped);
    check_ctx ctx = {.counters = &fog->counters, .store = fog->stamper.ctx.store};
    sightline_status status = run_checks(&ctx, fog, frame);
    sl_builder_destroy(&ctx.builder, fog->counters.memory);
    sl_release(fog->counters.memory, ctx.counts);
    *fault = ctx.fault;
    return status;
}
