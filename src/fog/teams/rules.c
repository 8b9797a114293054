/* The rules that turn coverage into knowledge of an actor. docs/rules.md states them for users.
 * rules_batch.c repeats them for the most common actors, so a new rule belongs there too.
 *
 * The functions that take `words`, the length of a set of teams, are inlined for a constant 1,
 * which serves up to 64 teams, and for any length. */
#include "fog/teams/rules.h"

#include "spatial/search.h"

#define NO_TEAMS ((sl_teams){{0}})

static inline bool is_one_cell(sightline_rect cells)
{
    return cells.x0 == cells.x1 && cells.y0 == cells.y1;
}

/* Returns the teams that take vision from a coalition that covers any of `wanted` in one patch. */
SL_INLINE sl_teams covering_patch(const sl_rules *rules, uint32_t words, const sl_sense_grid *grid,
                                  int32_t x, int32_t y, uint64_t wanted)
{
    sl_coverage *const *coverage =
        sl_tile_coverage(rules->counters, grid, sl_cell_tile_index(grid, x, y));
    sl_teams teams = NO_TEAMS;
    for (uint32_t groups = rules->sharing->groups; groups != 0; groups &= groups - 1) {
        uint32_t group = sl_lowest_bit(groups);
        if (coverage[group]) {
            uint8_t members = 0;
            rules->kernels->covering_members(
                &(sl_coverage_probe){coverage[group]->patches[sl_cell_patch(x, y)], wanted}, 1,
                &members);
            teams = sl_teams_or(teams, sl_sharing_receivers(rules->sharing, words, group, members));
        }
    }
    return teams;
}

/* Returns the teams for which stored footprints of a sense cover any of these cells. */
SL_INLINE sl_teams covering_by_footprints(const sl_rules *rules, uint32_t words, uint32_t sense,
                                          sightline_rect cells)
{
    const sl_sense_grid *grid = &rules->counters->senses[sense];
    cells = sl_rect_coarsened(cells, rules->senses[sense].coarseness);
    if (is_one_cell(cells)) {
        return covering_patch(rules, words, grid, cells.x0, cells.y0,
                              sl_bit(sl_cell_bit(cells.x0, cells.y0)));
    }
    sl_teams teams = NO_TEAMS;
    for (int32_t y = cells.y0 & ~7; y <= cells.y1; y += 8) {
        for (int32_t x = cells.x0 & ~7; x <= cells.x1; x += 8) {
            teams = sl_teams_or(
                teams, covering_patch(rules, words, grid, x, y, sl_patch_within(x, y, cells)));
        }
    }
    return teams;
}

/* A sense that goes with sight has no coverage for the viewers of sight. This search of the spatial
 * index finds those that cover some cells with it. */
typedef struct viewer_search {
    const sl_rules *rules;
    const sl_fov_params *fov;
    sightline_rect cells; /* These are cells of the sense's own grid. */
    sl_search search;
    sl_entry_filter filter; /* Its teams are those whose viewers could still add to `covering`. */
    sl_teams covering;
} viewer_search;

static inline void test_viewers(void *context, sl_entry_list *list)
{
    viewer_search *viewers = context;
    const sl_rules *rules = viewers->rules;
    for (uint32_t i = 0; i < list->count && viewers->search.teams != 0; i++) {
        uint32_t team = sl_entry_team(list->traits[i]);
        if (!sl_teams_has(&viewers->filter.teams, team)) {
            continue;
        }
        sl_viewer viewer =
            sl_viewer_of(rules->frame, list->slots[i], &rules->grid, viewers->fov->coarseness);
        if (sl_viewer_sees_any(viewers->fov, &viewer, viewers->cells)) {
            const sl_coalition *found =
                &rules->sharing->by_coalition[rules->sharing->coalition_of[team]];
            viewers->covering = sl_teams_or(viewers->covering, found->gives_to);
            viewers->filter.teams = sl_teams_minus(viewers->filter.teams, found->members);
            viewers->search.teams = sl_teams_folded(viewers->filter.teams);
        }
    }
}

static bool search_bucket(void *context, const sl_bucket *bucket)
{
    viewer_search *viewers = context;
    sl_search_bucket(viewers->rules->index, bucket, &viewers->filter, test_viewers, viewers);
    return viewers->search.teams != 0;
}

/* Returns `covering`, and the teams for which a viewer of sight covers any of these cells with a
 * sense that goes with sight. */
static sl_teams add_covering_viewers(const sl_rules *rules, uint32_t sense, sightline_rect cells,
                                     sl_teams covering)
{
    const sl_sharing *sharing = rules->sharing;
    sl_teams useful = NO_TEAMS;
    sl_teams coalitions = sharing->coalitions;
    for (uint32_t i = 0; sl_teams_pop(&coalitions, &i);) {
        if (sl_teams_any(sl_teams_minus(sharing->by_coalition[i].gives_to, covering))) {
            useful = sl_teams_or(useful, sharing->by_coalition[i].members);
        }
    }
    if (!sl_teams_any(useful)) {
        return covering;
    }
    const sl_fov_params *fov = &rules->footprints->fov[sense];
    sightline_rect near = sl_grid_around(&rules->grid, cells, rules->coarse_slack);
    viewer_search viewers = {
        .rules = rules,
        .fov = fov,
        .cells = sl_rect_coarsened(cells, fov->coarseness),
        .search = {near, 0, rules->footprints->widest, sl_teams_folded(useful)},
        .filter = sl_entry_filter_around(near, SIGHTLINE_REACH_NONE),
        .covering = covering};
    viewers.filter.teams = useful;
    viewers.filter.excluded = SL_ENTRY_NO_TEAM | SL_ENTRY_DEPARTED;
    viewers.filter.mutual = true;
    sl_search_buckets(rules->index, &viewers.search, search_bucket, &viewers);
    return viewers.covering;
}

/* Returns the set of senses with that effect that find these kinds, and may cover some cell. */
SL_INLINE uint32_t senses_finding(const sl_rules *rules, sightline_effect effect, uint32_t kinds)
{
    uint32_t found = 0;
    uint32_t senses = (rules->footprints->senses | rules->with_sight) & rules->with_effect[effect];
    for (; senses != 0; senses &= senses - 1) {
        found |= (rules->senses[sl_lowest_bit(senses)].finds & kinds) != 0 ? senses & -senses : 0;
    }
    return found;
}

/* Returns `teams`, and those for which one of a mask of senses covers any of these cells. */
SL_INLINE sl_teams add_covering(const sl_rules *rules, uint32_t words, uint32_t senses,
                                sightline_rect cells, sl_teams teams)
{
    for (uint32_t rest = senses & rules->footprints->senses; rest != 0; rest &= rest - 1) {
        teams =
            sl_teams_or(teams, covering_by_footprints(rules, words, sl_lowest_bit(rest), cells));
    }
    for (uint32_t rest = senses & rules->with_sight; SL_UNLIKELY(rest != 0); rest &= rest - 1) {
        teams = sl_teams_narrowed(add_covering_viewers(rules, sl_lowest_bit(rest), cells, teams),
                                  words);
    }
    return teams;
}

/* This is add_covering out of line, for the rules that few actors need. */
static sl_teams covering(const sl_rules *rules, uint32_t senses, sightline_rect cells)
{
    return add_covering(rules, rules->sharing->words, senses, cells, NO_TEAMS);
}

sl_teams sl_rules_covering(const sl_rules *rules, uint32_t sense, sightline_rect cells)
{
    return covering(rules, 1U << sense, cells);
}

uint32_t sl_rules_kinds_shown_by_others(const sl_rules *rules)
{
    uint32_t kinds = 0;
    uint32_t senses = senses_finding(rules, SIGHTLINE_EFFECT_SEE, SIGHTLINE_KIND_ALL);
    for (senses &= ~(1U << SIGHTLINE_SENSE_SIGHT); senses != 0; senses &= senses - 1) {
        kinds |= rules->senses[sl_lowest_bit(senses)].finds;
    }
    return kinds;
}

sl_teams sl_rules_watching(const sl_rules *rules, uint32_t kinds, sightline_rect cells)
{
    return sl_teams_or(rules->sharing->spectators,
                       covering(rules, senses_finding(rules, SIGHTLINE_EFFECT_SEE, kinds), cells));
}

static bool is_member(sl_teams teams, uint32_t team)
{
    return sl_teams_has(&teams, team);
}

/* A stealthy actor is seen only if a see sense and a detector cover the same cell of its body. */
static sl_teams seeing_through_stealth(const sl_rules *rules, uint32_t kinds, sightline_rect body)
{
    uint32_t detectors = senses_finding(rules, SIGHTLINE_EFFECT_DETECT, kinds);
    uint32_t seers = senses_finding(rules, SIGHTLINE_EFFECT_SEE, kinds);
    sl_teams candidates = covering(rules, detectors, body);
    if (sl_teams_any(candidates)) {
        candidates = sl_teams_and(candidates, covering(rules, seers, body));
    }
    sl_teams teams = is_one_cell(body) ? candidates : NO_TEAMS;
    for (int32_t y = body.y0; y <= body.y1; y++) {
        for (int32_t x = body.x0; x <= body.x1 && !sl_teams_equal(teams, candidates); x++) {
            sightline_rect cell = {x, y, x, y};
            teams = sl_teams_or(teams, sl_teams_and(covering(rules, seers, cell),
                                                    covering(rules, detectors, cell)));
        }
    }
    return teams;
}

/* Returns the teams that sense a cell of the body with a sense that no jammer on its team's side
 * stops there. */
static sl_teams sensing_past_jammers(const sl_rules *rules, uint32_t team, uint32_t sensors,
                                     uint32_t jammers, sightline_rect body)
{
    sl_teams teams = NO_TEAMS;
    for (int32_t y = body.y0; y <= body.y1; y++) {
        for (int32_t x = body.x0; x <= body.x1; x++) {
            sightline_rect cell = {x, y, x, y};
            uint32_t working = sensors;
            for (uint32_t rest = jammers; rest != 0; rest &= rest - 1) {
                if (is_member(covering(rules, rest & -rest, cell), team)) {
                    working &= ~sl_senses_jammed_by(&rules->senses[sl_lowest_bit(rest)]);
                }
            }
            teams = sl_teams_or(teams, covering(rules, working, cell));
        }
    }
    return teams;
}

/* Returns the teams, of those not in `in_sight`, that get a contact from the actor. */
SL_INLINE sl_teams sensing(const sl_rules *rules, uint32_t words, const sl_hot_fields *actor,
                           sightline_rect body, sl_teams in_sight)
{
    uint32_t sensors = senses_finding(rules, SIGHTLINE_EFFECT_CONTACT, actor->kinds);
    if (sensors == 0 ||
        sl_teams_equal(in_sight, sl_teams_narrowed(rules->sharing->all_teams, words))) {
        return NO_TEAMS;
    }
    sl_teams teams = sl_teams_minus(add_covering(rules, words, sensors, body, in_sight), in_sight);
    if (!sl_teams_any(teams) || actor->team == SIGHTLINE_TEAM_NONE) {
        return teams;
    }
    uint32_t jammers = senses_finding(rules, SIGHTLINE_EFFECT_JAM, actor->kinds);
    sl_teams jamming = add_covering(rules, words, jammers, body, NO_TEAMS);
    if (SL_LIKELY(!sl_teams_any(jamming)) || !is_member(jamming, actor->team)) {
        return teams;
    }
    return is_one_cell(body) && !rules->jams_selectively
               ? NO_TEAMS
               : sl_teams_and(teams,
                              sensing_past_jammers(rules, actor->team, sensors, jammers, body));
}

SL_INLINE sl_knowledge evaluate(const sl_rules *rules, uint32_t words, const sl_hot_fields *actor,
                                sl_cell16 cell)
{
    sl_teams in_sight = sl_teams_narrowed(sl_rules_always_seen_by(rules, actor), words);
    if (SL_UNLIKELY(cell.x < 0 || (actor->flags & SL_PASSENGER) != 0)) {
        return (sl_knowledge){in_sight, NO_TEAMS};
    }
    in_sight = sl_teams_or(in_sight, sl_teams_narrowed(rules->sharing->spectators, words));
    sightline_rect body = {cell.x, cell.y, cell.x, cell.y};
    if ((actor->width | actor->height) > 1) {
        body = sl_body_at(&rules->grid, cell.x, cell.y, actor->width, actor->height);
    }
    if (SL_UNLIKELY(actor->flags & SL_STEALTH)) {
        sl_teams seeing = seeing_through_stealth(rules, actor->kinds, body);
        in_sight = sl_teams_or(in_sight, sl_teams_narrowed(seeing, words));
    } else {
        in_sight =
            add_covering(rules, words, senses_finding(rules, SIGHTLINE_EFFECT_SEE, actor->kinds),
                         body, in_sight);
    }
    return (sl_knowledge){in_sight, sensing(rules, words, actor, body, in_sight)};
}

sl_knowledge sl_rules_evaluate(const sl_rules *rules, const sl_hot_fields *actor, sl_cell16 cell)
{
    uint32_t words = rules->sharing->words;
    return words == 1 ? evaluate(rules, 1, actor, cell) : evaluate(rules, words, actor, cell);
}
