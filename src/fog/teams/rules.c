/* The rules that turn coverage into knowledge of an actor. docs/rules.md states them for users. */
#include "fog/teams/rules.h"

#include <string.h>

enum { GROUPS_PER_WORD = 64 / SL_COVERAGE_TEAMS };

static bool has_others(sl_teams teams, uint32_t team)
{
    sl_teams_set(&teams, team, false);
    return sl_teams_any(teams);
}

void sl_rules_share(sl_rules *rules, uint32_t from, uint32_t to, bool on)
{
    SL_ASSERT(from < rules->team_count && to < rules->team_count);
    sl_teams_set(&rules->sharing[from].gives_to, to, on);
    sl_teams_set(&rules->sharing[to].takes_from, from, on);
    sl_teams_set(&rules->givers, from, has_others(rules->sharing[from].gives_to, from));
    sl_teams_set(&rules->takers, to, has_others(rules->sharing[to].takes_from, to));
}

/* Returns the teams whose own footprints cover any of these cells of the sense's grid. */
static sl_teams own_coverage(const sl_rules *rules, const sl_sense_grid *grid, sightline_rect cells)
{
    const uint32_t group_count = rules->counters->team_groups;
    sl_teams teams = {{0}};
    for (int32_t y = cells.y0 & ~7; y <= cells.y1; y += 8) {
        for (int32_t x = cells.x0 & ~7; x <= cells.x1; x += 8) {
            sl_coverage *const *groups =
                sl_tile_coverage(rules->counters, grid, sl_cell_tile_index(grid, x, y));
            uint64_t wanted = sl_patch_within(x, y, cells);
            for (uint32_t group = 0; group < group_count; group++) {
                if (groups[group]) {
                    uint64_t covering = rules->kernels->covering_teams(
                        groups[group]->patches[sl_cell_patch(x, y)], wanted);
                    teams.words[group / GROUPS_PER_WORD] |=
                        covering << group % GROUPS_PER_WORD * SL_COVERAGE_TEAMS;
                }
            }
        }
    }
    return teams;
}

/* Adds the teams that these teams give their vision to. Sharing is not transitive. */
static sl_teams with_allies(const sl_rules *rules, sl_teams teams)
{
    sl_teams givers = sl_teams_and(teams, rules->givers);
    for (uint32_t giver = 0; sl_teams_pop(&givers, &giver);) {
        teams = sl_teams_or(teams, rules->sharing[giver].gives_to);
    }
    return teams;
}

static bool viewer_sees_any(const sl_fov_params *fov, const sl_viewer *viewer, sightline_rect cells)
{
    for (int32_t y = cells.y0; y <= cells.y1; y++) {
        for (int32_t x = cells.x0; x <= cells.x1; x++) {
            if (sl_fov_sees_cell(fov, viewer, x, y)) {
                return true;
            }
        }
    }
    return false;
}

/* A sense with `with_sight` has no footprints until some actor needs it. For such a sense, this
 * casts rays from each viewer of the last frame. */
static sl_teams own_coverage_by_rays(const sl_rules *rules, uint32_t sense, sightline_rect cells)
{
    const sl_actors *actors = rules->footprints->actors;
    const sl_fov_params *fov = &rules->footprints->fov[sense];
    sl_teams teams = {{0}};
    for (uint32_t slot = 0; slot < actors->slots; slot++) {
        const sl_actor_state *state = &actors->now[slot];
        if (sl_has_footprint(state) && state->sense == SIGHTLINE_SENSE_SIGHT &&
            state->team != SIGHTLINE_TEAM_NONE && !sl_teams_has(&teams, state->team)) {
            sl_viewer viewer = sl_viewer_of(actors->now, slot, &rules->grid, fov->coarseness);
            sl_teams_set(&teams, state->team, viewer_sees_any(fov, &viewer, cells));
        }
    }
    return teams;
}

static sl_teams own_coverage_by_sense(const sl_rules *rules, uint32_t sense, sightline_rect cells)
{
    const sl_sense_grid *grid = &rules->counters->senses[sense];
    cells = sl_rect_coarsened(cells, rules->senses[sense].coarseness);
    sl_teams teams = grid->by_team ? own_coverage(rules, grid, cells) : (sl_teams){{0}};
    if ((rules->with_sight & ~rules->footprints->in_use.columns) >> sense & 1) {
        teams = sl_teams_or(teams, own_coverage_by_rays(rules, sense, cells));
    }
    return teams;
}

sl_teams sl_rules_covering(const sl_rules *rules, uint32_t sense, sightline_rect cells)
{
    return with_allies(rules, own_coverage_by_sense(rules, sense, cells));
}

uint32_t sl_rules_senses_finding(const sl_rules *rules, sightline_effect effect, uint32_t kinds)
{
    uint32_t found = 0;
    for (uint32_t senses = rules->footprints->in_use.senses | rules->with_sight; senses != 0;
         senses &= senses - 1) {
        const sightline_sense *sense = &rules->senses[sl_lowest_bit(senses)];
        found |= sense->effect == effect && (sense->finds & kinds) != 0 ? senses & -senses : 0;
    }
    return found;
}

/* Returns the teams for which a sense with that effect finds these kinds in any of these cells. */
static sl_teams teams_finding(const sl_rules *rules, uint32_t kinds, sightline_effect effect,
                              sightline_rect cells)
{
    sl_teams teams = {{0}};
    for (uint32_t senses = sl_rules_senses_finding(rules, effect, kinds); senses != 0;
         senses &= senses - 1) {
        teams = sl_teams_or(teams, own_coverage_by_sense(rules, sl_lowest_bit(senses), cells));
    }
    return with_allies(rules, teams);
}

sl_teams sl_rules_watching(const sl_rules *rules, uint32_t kinds, sightline_rect cells)
{
    return sl_teams_or(rules->spectators, teams_finding(rules, kinds, SIGHTLINE_EFFECT_SEE, cells));
}

static sl_teams teams_seeing(const sl_rules *rules, const sl_actor_state *actor,
                             sightline_rect body)
{
    sl_teams teams = teams_finding(rules, actor->kinds, SIGHTLINE_EFFECT_SEE, body);
    if ((actor->flags & SL_STEALTH) == 0) {
        return teams;
    }
    /* A stealthy actor is seen only if sight and a detector cover the same cell of its body. For an
     * actor of one cell, every candidate passes that test. */
    sl_teams candidates =
        sl_teams_and(teams, teams_finding(rules, actor->kinds, SIGHTLINE_EFFECT_DETECT, body));
    if (!sl_is_large(actor)) {
        return candidates;
    }
    teams = (sl_teams){{0}};
    for (int32_t y = body.y0; y <= body.y1; y++) {
        for (int32_t x = body.x0; x <= body.x1 && !sl_teams_equal(teams, candidates); x++) {
            sightline_rect cell = {x, y, x, y};
            teams = sl_teams_or(
                teams,
                sl_teams_and(teams_finding(rules, actor->kinds, SIGHTLINE_EFFECT_SEE, cell),
                             teams_finding(rules, actor->kinds, SIGHTLINE_EFFECT_DETECT, cell)));
        }
    }
    return teams;
}

/* Returns whether a jammer of the actor's team, or of an ally, covers any of these cells. */
static bool is_jammed(const sl_rules *rules, const sl_actor_state *actor, sightline_rect cells)
{
    sl_teams jamming = teams_finding(rules, actor->kinds, SIGHTLINE_EFFECT_JAM, cells);
    return actor->team != SIGHTLINE_TEAM_NONE && sl_teams_has(&jamming, actor->team);
}

/* Returns the teams that get a contact from a cell of the actor's body that is not jammed. */
static sl_teams teams_sensing(const sl_rules *rules, const sl_actor_state *actor,
                              sightline_rect body)
{
    sl_teams teams = teams_finding(rules, actor->kinds, SIGHTLINE_EFFECT_CONTACT, body);
    if (!sl_teams_any(teams) || !is_jammed(rules, actor, body)) {
        return teams;
    }
    teams = (sl_teams){{0}};
    for (int32_t y = body.y0; y <= body.y1 && sl_is_large(actor); y++) {
        for (int32_t x = body.x0; x <= body.x1; x++) {
            sightline_rect cell = {x, y, x, y};
            if (!is_jammed(rules, actor, cell)) {
                teams = sl_teams_or(
                    teams, teams_finding(rules, actor->kinds, SIGHTLINE_EFFECT_CONTACT, cell));
            }
        }
    }
    return teams;
}

sl_teams sl_rules_always_seen_by(const sl_rules *rules, const sl_actor_state *actor)
{
    if ((actor->flags & (SL_ALWAYS_VISIBLE | SL_PASSENGER)) == SL_ALWAYS_VISIBLE) {
        return rules->all_teams;
    }
    return actor->team == SIGHTLINE_TEAM_NONE ? (sl_teams){{0}}
                                              : rules->sharing[actor->team].gives_to;
}

sl_knowledge sl_rules_evaluate(const sl_rules *rules, const sl_actor_state *actor)
{
    sl_knowledge known = {sl_rules_always_seen_by(rules, actor), {{0}}};
    if (actor->x >= 0 && (actor->flags & SL_PASSENGER) == 0) {
        sightline_rect body = sl_body_rect(actor, &rules->grid);
        known.in_sight = sl_teams_or(sl_teams_or(known.in_sight, rules->spectators),
                                     teams_seeing(rules, actor, body));
        known.sensed = teams_sensing(rules, actor, body);
    }
    return known;
}

bool sl_rules_allow_batches(const sl_rules *rules)
{
    bool allowed = true;
    for (uint32_t senses = rules->footprints->in_use.senses & ~1U; senses != 0;
         senses &= senses - 1) {
        sightline_effect effect = rules->senses[sl_lowest_bit(senses)].effect;
        allowed &= effect != SIGHTLINE_EFFECT_SEE && effect != SIGHTLINE_EFFECT_CONTACT;
    }
    return allowed;
}

static void add_allies_and_spectators(const sl_rules *rules, size_t count, uint32_t words,
                                      uint64_t teams[SL_TEAM_WORDS][SL_ACTOR_BATCH])
{
    for (size_t i = 0; i < count; i++) {
        sl_teams set = {{0}};
        for (uint32_t word = 0; word < words; word++) {
            set.words[word] = teams[word][i];
        }
        set = sl_teams_or(with_allies(rules, set), rules->spectators);
        for (uint32_t word = 0; word < words; word++) {
            teams[word][i] = set.words[word];
        }
    }
}

SL_PREFETCHER prefetch_cell(sl_coverage *const *coverage, sl_cell_address address)
{
    if (coverage[address.coverage]) {
        SL_PREFETCH(coverage[address.coverage]->patches[address.patch]);
    }
}

void sl_rules_evaluate_batch(const sl_rules *rules, const sl_actor_hot *hot, const uint32_t *slots,
                             size_t count, uint64_t teams[SL_TEAM_WORDS][SL_ACTOR_BATCH])
{
    SL_ASSERT(count <= SL_ACTOR_BATCH && sl_rules_allow_batches(rules));
    const sl_sense_grid grid = rules->counters->senses[SIGHTLINE_SENSE_SIGHT];
    const uint32_t groups = rules->counters->team_groups;
    const uint32_t words = (uint32_t)sl_words_for(rules->team_count);
    memset(teams, 0, words > 1 ? words * sizeof *teams : 0);
    sl_cell_address addresses[SL_ACTOR_BATCH];
    for (size_t i = 0; i < count; i++) {
        const sl_actor_hot *actor = &hot[slots[i]];
        uint16_t x = (uint16_t)actor->x;
        uint16_t y = (uint16_t)actor->y;
        addresses[i] =
            (sl_cell_address){sl_cell_tile_index(&grid, x, y) * groups,
                              (uint16_t)sl_cell_patch(x, y), (uint16_t)sl_cell_bit(x, y)};
        prefetch_cell(grid.coverage, addresses[i]);
        /* An actor's own team always sees it. */
        teams[actor->team / 64][i] = (uint64_t)((actor->flags & SL_HOT_NO_TEAM) == 0)
                                     << actor->team % 64;
    }
    for (uint32_t group = 0; group < groups; group++) {
        for (size_t i = 0; group + 1 < groups && i < count; i++) {
            prefetch_cell(&grid.coverage[group + 1], addresses[i]);
        }
        rules->kernels->covering_teams_batch(&grid.coverage[group], addresses, count,
                                             group % GROUPS_PER_WORD * SL_COVERAGE_TEAMS,
                                             teams[group / GROUPS_PER_WORD]);
    }
    if (sl_teams_any(sl_teams_or(rules->givers, rules->spectators))) {
        add_allies_and_spectators(rules, count, words, teams);
    }
}
