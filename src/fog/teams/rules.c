#include "fog/teams/rules.h"

#include <string.h>

enum { GROUPS_IN_WORD = 64 / SL_COVERAGE_TEAMS };

static bool has_others(sl_teams teams, uint32_t team)
{
    sl_teams_set(&teams, team, false);
    return sl_teams_any(teams);
}

void sl_rules_share(sl_rules *rules, uint32_t from, uint32_t to, bool on)
{
    sl_teams_set(&rules->sharing[from].gives_to, to, on);
    sl_teams_set(&rules->sharing[to].takes, from, on);
    sl_teams_set(&rules->givers, from, has_others(rules->sharing[from].gives_to, from));
    sl_teams_set(&rules->takers, to, has_others(rules->sharing[to].takes, to));
}

/* The teams whose own sources have lit any of these cells of the field. */
static sl_teams lighting(const sl_rules *rules, const sl_sense_grid *field, sightline_rect cells)
{
    const uint32_t group_count = rules->counters->groups;
    sl_teams teams = {{0}};
    for (int32_t y = cells.y0 & ~7; y <= cells.y1; y += 8) {
        for (int32_t x = cells.x0 & ~7; x <= cells.x1; x += 8) {
            sl_coverage *const *groups =
                &field->coverage[(size_t)sl_cell_tile_index(field, x, y) * group_count];
            uint64_t wanted = sl_patch_within(x, y, cells);
            for (uint32_t group = 0; group < group_count; group++) {
                if (groups[group]) {
                    uint64_t who =
                        rules->kernels.who(groups[group]->patches[sl_cell_patch(x, y)], wanted);
                    teams.words[group / GROUPS_IN_WORD] |=
                        who << group % GROUPS_IN_WORD * SL_COVERAGE_TEAMS;
                }
            }
        }
    }
    return teams;
}

static sl_teams with_allies(const sl_rules *rules, sl_teams teams)
{
    sl_teams givers = sl_teams_and(teams, rules->givers);
    for (uint32_t giver = 0; sl_teams_pop(&givers, &giver);) {
        teams = sl_teams_or(teams, rules->sharing[giver].gives_to);
    }
    return teams;
}

static sl_teams lighting_by(const sl_rules *rules, uint32_t sense, sightline_rect cells)
{
    const sl_sense_grid *field = &rules->counters->senses[sense];
    return field->by_team
               ? lighting(rules, field, sl_rect_coarsened(cells, rules->senses[sense].coarseness))
               : (sl_teams){{0}};
}

sl_teams sl_rules_covering(const sl_rules *rules, uint32_t sense, sightline_rect cells)
{
    return with_allies(rules, lighting_by(rules, sense, cells));
}

/* The teams for which any sense with that effect finds the actor in any of these cells. */
static sl_teams finding(const sl_rules *rules, const sl_actor_state *actor, sightline_effect effect,
                        sightline_rect cells)
{
    sl_teams teams = {{0}};
    for (uint32_t senses = rules->demand->senses; senses != 0; senses &= senses - 1) {
        uint32_t sense = sl_lowest_bit(senses);
        if (rules->senses[sense].effect == effect &&
            (rules->senses[sense].finds & actor->kinds) != 0) {
            teams = sl_teams_or(teams, lighting_by(rules, sense, cells));
        }
    }
    return with_allies(rules, teams);
}

static sl_teams seeing(const sl_rules *rules, const sl_actor_state *actor, sightline_rect body)
{
    sl_teams teams = finding(rules, actor, SIGHTLINE_EFFECT_SEE, body);
    if ((actor->flags & SL_STEALTH) == 0) {
        return teams;
    }
    /* Sight and detector must meet in one cell; these are the teams for which they might. */
    sl_teams unsure = sl_teams_and(teams, finding(rules, actor, SIGHTLINE_EFFECT_DETECT, body));
    if (!sl_is_large(actor)) {
        return unsure;
    }
    teams = (sl_teams){{0}};
    for (int32_t y = body.y0; y <= body.y1; y++) {
        for (int32_t x = body.x0; x <= body.x1 && !sl_teams_equal(teams, unsure); x++) {
            sightline_rect cell = {x, y, x, y};
            teams = sl_teams_or(teams,
                                sl_teams_and(finding(rules, actor, SIGHTLINE_EFFECT_SEE, cell),
                                             finding(rules, actor, SIGHTLINE_EFFECT_DETECT, cell)));
        }
    }
    return teams;
}

static bool is_jammed(const sl_rules *rules, const sl_actor_state *actor, sightline_rect cells)
{
    sl_teams jamming = finding(rules, actor, SIGHTLINE_EFFECT_JAM, cells);
    return actor->team != SIGHTLINE_TEAM_NONE && sl_teams_has(&jamming, actor->team);
}

static sl_teams sensing(const sl_rules *rules, const sl_actor_state *actor, sightline_rect body)
{
    sl_teams teams = finding(rules, actor, SIGHTLINE_EFFECT_CONTACT, body);
    if (!sl_teams_any(teams) || !is_jammed(rules, actor, body)) {
        return teams;
    }
    teams = (sl_teams){{0}};
    for (int32_t y = body.y0; y <= body.y1 && sl_is_large(actor); y++) {
        for (int32_t x = body.x0; x <= body.x1; x++) {
            sightline_rect cell = {x, y, x, y};
            if (!is_jammed(rules, actor, cell)) {
                teams = sl_teams_or(teams, finding(rules, actor, SIGHTLINE_EFFECT_CONTACT, cell));
            }
        }
    }
    return teams;
}

sl_teams sl_rules_insiders(const sl_rules *rules, const sl_actor_state *actor)
{
    if ((actor->flags & (SL_ALWAYS_VISIBLE | SL_PASSENGER)) == SL_ALWAYS_VISIBLE) {
        return rules->everyone;
    }
    return actor->team == SIGHTLINE_TEAM_NONE ? (sl_teams){{0}}
                                              : rules->sharing[actor->team].gives_to;
}

sl_knowledge sl_rules_know(const sl_rules *rules, const sl_actor_state *actor)
{
    sl_knowledge known = {sl_rules_insiders(rules, actor), {{0}}};
    if (actor->x >= 0 && (actor->flags & SL_PASSENGER) == 0) {
        sightline_rect body = sl_body_rect(actor, &rules->grid);
        known.in_sight =
            sl_teams_or(sl_teams_or(known.in_sight, rules->spectators), seeing(rules, actor, body));
        known.sensed = sensing(rules, actor, body);
    }
    return known;
}

bool sl_rules_are_plain(const sl_rules *rules)
{
    bool plain = true;
    for (uint32_t senses = rules->demand->senses & ~1U; senses != 0; senses &= senses - 1) {
        sightline_effect effect = rules->senses[sl_lowest_bit(senses)].effect;
        plain &= effect != SIGHTLINE_EFFECT_SEE && effect != SIGHTLINE_EFFECT_CONTACT;
    }
    return plain;
}

static void add_onlookers(const sl_rules *rules, size_t count, uint32_t words,
                          uint64_t teams[SL_TEAM_WORDS][SL_ACTOR_BATCH])
{
    for (size_t i = 0; i < count; i++) {
        sl_teams seeing = {{0}};
        for (uint32_t word = 0; word < words; word++) {
            seeing.words[word] = teams[word][i];
        }
        seeing = sl_teams_or(with_allies(rules, seeing), rules->spectators);
        for (uint32_t word = 0; word < words; word++) {
            teams[word][i] = seeing.words[word];
        }
    }
}

SL_PREFETCHER prefetch_spot(sl_coverage *const *lit, sl_spot spot)
{
    if (lit[spot.lit]) {
        SL_PREFETCH(lit[spot.lit]->patches[spot.patch]);
    }
}

void sl_rules_know_plainly(const sl_rules *rules, const sl_actor_hot *briefs, const uint32_t *slots,
                           size_t count, uint64_t teams[SL_TEAM_WORDS][SL_ACTOR_BATCH])
{
    const sl_sense_grid field = rules->counters->senses[SIGHTLINE_SENSE_SIGHT];
    const uint32_t groups = rules->counters->groups;
    const uint32_t words = (uint32_t)sl_words_for(rules->counters->teams);
    memset(teams, 0, words > 1 ? words * sizeof *teams : 0);
    sl_spot spots[SL_ACTOR_BATCH];
    for (size_t i = 0; i < count; i++) {
        const sl_actor_hot *actor = &briefs[slots[i]];
        uint16_t x = (uint16_t)actor->x;
        uint16_t y = (uint16_t)actor->y;
        spots[i] = (sl_spot){sl_cell_tile_index(&field, x, y) * groups,
                             (uint16_t)sl_cell_patch(x, y), (uint16_t)sl_cell_bit(x, y)};
        prefetch_spot(field.coverage, spots[i]);
        teams[actor->team / 64][i] = (uint64_t)((actor->flags & SL_HOT_NO_TEAM) == 0)
                                     << actor->team % 64;
    }
    for (uint32_t group = 0; group < groups; group++) {
        for (size_t i = 0; group + 1 < groups && i < count; i++) {
            prefetch_spot(&field.coverage[group + 1], spots[i]);
        }
        rules->kernels.who_each(&field.coverage[group], spots, count,
                                group % GROUPS_IN_WORD * SL_COVERAGE_TEAMS,
                                teams[group / GROUPS_IN_WORD]);
    }
    if (sl_teams_any(sl_teams_or(rules->givers, rules->spectators))) {
        add_onlookers(rules, count, words, teams);
    }
}
