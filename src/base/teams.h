/* Sets of teams. */
#ifndef SL_BASE_TEAMS_H
#define SL_BASE_TEAMS_H

#include "base/bits.h"

#include <sightline/common.h>

typedef sightline_team_set sl_teams;

enum { SL_TEAM_WORDS = SIGHTLINE_MAX_TEAMS / 64 };

static inline bool sl_teams_has(const sl_teams *teams, uint32_t team)
{
    return sl_bitset_has(teams->words, team);
}

static inline void sl_teams_add(sl_teams *teams, uint32_t team)
{
    sl_bitset_add(teams->words, team);
}

static inline void sl_teams_put(sl_teams *teams, uint32_t team, bool member)
{
    sl_bitset_drop(teams->words, team);
    if (member) {
        sl_teams_add(teams, team);
    }
}

static inline sl_teams sl_teams_or(sl_teams a, sl_teams b)
{
    for (size_t i = 0; i < SL_TEAM_WORDS; i++) {
        a.words[i] |= b.words[i];
    }
    return a;
}

static inline sl_teams sl_teams_and(sl_teams a, sl_teams b)
{
    for (size_t i = 0; i < SL_TEAM_WORDS; i++) {
        a.words[i] &= b.words[i];
    }
    return a;
}

static inline sl_teams sl_teams_less(sl_teams a, sl_teams b)
{
    for (size_t i = 0; i < SL_TEAM_WORDS; i++) {
        a.words[i] &= ~b.words[i];
    }
    return a;
}

static inline bool sl_teams_any(sl_teams teams)
{
    return (teams.words[0] | teams.words[1] | teams.words[2] | teams.words[3]) != 0;
}

static inline bool sl_teams_equal(sl_teams a, sl_teams b)
{
    return !sl_teams_any(sl_teams_or(sl_teams_less(a, b), sl_teams_less(b, a)));
}

/* Takes out the lowest team; false once there is none. */
static inline bool sl_teams_take(sl_teams *teams, uint32_t *team)
{
    for (uint32_t i = 0; i < SL_TEAM_WORDS; i++) {
        if (teams->words[i] != 0) {
            *team = i * 64 + sl_lowest_bit(teams->words[i]);
            teams->words[i] &= teams->words[i] - 1;
            return true;
        }
    }
    return false;
}

/* A column of sets keeps only the `words` words that the world's teams need. */
static inline sl_teams sl_teams_load(const uint64_t *column, uint32_t words, size_t index)
{
    sl_teams teams = {{0}};
    for (uint32_t i = 0; i < SL_TEAM_WORDS && i < words; i++) {
        teams.words[i] = column[index * words + i];
    }
    return teams;
}

static inline void sl_teams_store(uint64_t *column, uint32_t words, size_t index, sl_teams teams)
{
    for (uint32_t i = 0; i < SL_TEAM_WORDS && i < words; i++) {
        column[index * words + i] = teams.words[i];
    }
}

#endif
