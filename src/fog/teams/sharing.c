/* Groups the teams into coalitions, and builds the tables that lead from coalitions to teams. */
#include "fog/teams/sharing.h"

#include <string.h>

static uint32_t group_count_for(uint32_t coalitions)
{
    return sl_divide_up(coalitions, SL_GROUP_MEMBERS);
}

sightline_status sl_sharing_create(sl_sharing *sharing, sl_memory *memory, uint32_t team_count)
{
    sharing->team_count = team_count;
    sharing->words = (uint32_t)sl_words_for(team_count);
    size_t groups = group_count_for(team_count);
    SL_TRY(sl_allocate(memory, SL_MEMORY_GRIDS, team_count, sizeof(sl_shared_vision),
                       &sharing->by_team));
    SL_TRY(sl_allocate(memory, SL_MEMORY_GRIDS, groups * SL_GROUP_MEMBERS, sizeof(sl_coalition),
                       &sharing->by_coalition));
    SL_TRY(sl_allocate(memory, SL_MEMORY_GRIDS, groups * 2 * SL_SUBSETS_OF_FOUR,
                       sharing->words * sizeof(uint64_t), &sharing->receivers));
    for (uint32_t team = 0; team < team_count; team++) {
        sl_teams_add(&sharing->all_teams, team);
        sl_teams_add(&sharing->by_team[team].gives_to, team);
    }
    sl_sharing_regroup(sharing, &(sl_sharing){0});
    return SIGHTLINE_OK;
}

void sl_sharing_destroy(sl_sharing *sharing, sl_memory *memory)
{
    sl_release(memory, sharing->by_team);
    sl_release(memory, sharing->by_coalition);
    sl_release(memory, sharing->receivers);
}

void sl_sharing_copy(sl_sharing *to, const sl_sharing *from)
{
    to->spectators = from->spectators;
    for (uint32_t team = 0; team < from->team_count; team++) {
        to->by_team[team].gives_to = from->by_team[team].gives_to;
    }
}

bool sl_sharing_equal(const sl_sharing *a, const sl_sharing *b)
{
    bool equal = sl_teams_equal(a->spectators, b->spectators);
    for (uint32_t team = 0; equal && team < a->team_count; team++) {
        equal = sl_teams_equal(a->by_team[team].gives_to, b->by_team[team].gives_to);
    }
    return equal;
}

/* Numbers the coalitions from 0, in the order of their first teams, which go to `first_teams`. */
static uint32_t number_in_order(sl_sharing *sharing, uint8_t *first_teams)
{
    uint32_t count = 0;
    for (uint32_t team = 0; team < sharing->team_count; team++) {
        uint32_t coalition = 0;
        while (coalition < count &&
               !sl_teams_equal(sharing->by_team[first_teams[coalition]].gives_to,
                               sharing->by_team[team].gives_to)) {
            coalition++;
        }
        if (coalition == count) {
            first_teams[count++] = (uint8_t)team;
        }
        sharing->coalition_of[team] = (uint8_t)coalition;
    }
    return count;
}

/* Gives each coalition the number that its first team had, where that is free. It leaves the
 * numbers as they are if that would spread the coalitions over more groups of the coverage. */
static void restore_numbers(sl_sharing *sharing, const sl_sharing *before,
                            const uint8_t *first_teams)
{
    uint8_t numbers[SL_MAX_COALITIONS];
    sl_teams free_numbers = sharing->all_teams;
    sl_teams unnumbered = {{0}};
    for (uint32_t i = 0; i < sharing->coalition_count; i++) {
        numbers[i] = before->coalition_of[first_teams[i]];
        sl_teams_set(&unnumbered, i, !sl_teams_has(&free_numbers, numbers[i]));
        sl_teams_set(&free_numbers, numbers[i], false);
    }
    uint32_t groups = 0;
    for (uint32_t i = 0, number = 0; i < sharing->coalition_count; i++) {
        if (sl_teams_has(&unnumbered, i) && sl_teams_pop(&free_numbers, &number)) {
            numbers[i] = (uint8_t)number;
        }
        groups |= 1U << numbers[i] / SL_GROUP_MEMBERS;
    }
    bool as_compact = sl_count_bits(groups) == group_count_for(sharing->coalition_count);
    for (uint32_t team = 0; as_compact && team < sharing->team_count; team++) {
        sharing->coalition_of[team] = numbers[sharing->coalition_of[team]];
    }
}

/* Derives `by_coalition`, `coalitions`, `groups` and `receivers` from `coalition_of`. */
static void fill_coalitions(sl_sharing *sharing)
{
    memset(sharing->by_coalition, 0, sl_allocation_size(sharing->by_coalition));
    sharing->coalitions = (sl_teams){{0}};
    sharing->groups = 0;
    for (uint32_t team = 0; team < sharing->team_count; team++) {
        uint32_t coalition = sharing->coalition_of[team];
        sl_teams_add(&sharing->by_coalition[coalition].members, team);
        sharing->by_coalition[coalition].gives_to = sharing->by_team[team].gives_to;
        sl_teams_add(&sharing->coalitions, coalition);
        sharing->groups |= 1U << coalition / SL_GROUP_MEMBERS;
    }
    uint32_t entries = group_count_for(sharing->team_count) * 2 * SL_SUBSETS_OF_FOUR;
    for (uint32_t entry = 0; entry < entries; entry++) {
        sl_teams teams = {{0}};
        for (uint32_t rest = entry % SL_SUBSETS_OF_FOUR; rest != 0; rest &= rest - 1) {
            uint32_t coalition = entry / SL_SUBSETS_OF_FOUR * 4 + sl_lowest_bit(rest);
            teams = sl_teams_or(teams, sharing->by_coalition[coalition].gives_to);
        }
        sl_teams_store(sharing->receivers, sharing->words, entry, teams);
    }
}

/* Derives a team's `takes_from`, `coalitions` and `sees_alone`. */
static void fill_takes_from(sl_sharing *sharing, uint32_t team)
{
    sl_shared_vision *own = &sharing->by_team[team];
    own->takes_from = own->coalitions = (sl_teams){{0}};
    own->sees_alone = !sl_teams_has(&sharing->spectators, team);
    sl_teams coalitions = sharing->coalitions;
    for (uint32_t i = 0; sl_teams_pop(&coalitions, &i);) {
        if (sl_teams_has(&sharing->by_coalition[i].gives_to, team)) {
            own->takes_from = sl_teams_or(own->takes_from, sharing->by_coalition[i].members);
            sl_teams_add(&own->coalitions, i);
            own->sees_alone &= i == sharing->coalition_of[team];
        }
    }
}

sl_teams sl_sharing_regroup(sl_sharing *sharing, const sl_sharing *before)
{
    uint8_t first_teams[SL_MAX_COALITIONS];
    sharing->coalition_count = number_in_order(sharing, first_teams);
    restore_numbers(sharing, before, first_teams);
    fill_coalitions(sharing);
    sl_teams renumbered = {{0}};
    for (uint32_t team = 0; team < sharing->team_count; team++) {
        fill_takes_from(sharing, team);
        sl_teams_set(&renumbered, team, sharing->coalition_of[team] != before->coalition_of[team]);
    }
    return renumbered;
}
