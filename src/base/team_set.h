/* Operations on a set of teams, which is a bitset of fixed size that is passed by value. */
#ifndef SL_BASE_TEAM_SET_H
#define SL_BASE_TEAM_SET_H

#include "base/bitset.h"

#include <sightline/common.h>

typedef sightline_team_set sl_teams;

enum { SL_TEAM_WORDS = SIGHTLINE_MAX_TEAMS / 64 };

static inline bool sl_teams_has(const sl_teams *teams, uint32_t team)
{
    SL_ASSERT(team < SIGHTLINE_MAX_TEAMS);
    return sl_bitset_has(teams->words, team);
}

static inline void sl_teams_add(sl_teams *teams, uint32_t team)
{
    SL_ASSERT(team < SIGHTLINE_MAX_TEAMS);
    sl_bitset_add(teams->words, team);
}

static inline void sl_teams_set(sl_teams *teams, uint32_t team, bool member)
{
    sl_bitset_remove(teams->words, team);
    if (member) {
        sl_teams_add(teams, team);
    }
}

/* The operations name each word, and have no loops. The compiler can then keep the words in
 * registers, and drop those that it knows to be 0. */
_Static_assert(SL_TEAM_WORDS == 4, "a set has four words");

SL_INLINE sl_teams sl_teams_or(sl_teams a, sl_teams b)
{
    return (sl_teams){{a.words[0] | b.words[0], a.words[1] | b.words[1], a.words[2] | b.words[2],
                       a.words[3] | b.words[3]}};
}

SL_INLINE sl_teams sl_teams_and(sl_teams a, sl_teams b)
{
    return (sl_teams){{a.words[0] & b.words[0], a.words[1] & b.words[1], a.words[2] & b.words[2],
                       a.words[3] & b.words[3]}};
}

SL_INLINE sl_teams sl_teams_minus(sl_teams a, sl_teams b)
{
    return (sl_teams){{a.words[0] & ~b.words[0], a.words[1] & ~b.words[1], a.words[2] & ~b.words[2],
                       a.words[3] & ~b.words[3]}};
}

static inline bool sl_teams_any(sl_teams teams)
{
    return (teams.words[0] | teams.words[1] | teams.words[2] | teams.words[3]) != 0;
}

static inline bool sl_teams_equal(sl_teams a, sl_teams b)
{
    return !sl_teams_any(sl_teams_or(sl_teams_minus(a, b), sl_teams_minus(b, a)));
}

/* Removes the lowest team from the set and stores it, or returns false if the set is empty. */
static inline bool sl_teams_pop(sl_teams *teams, uint32_t *team)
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

/* These two read and write one entry of an array of sets. To save memory, each entry has only the
 * `words` words that the world's number of teams needs. */
SL_INLINE sl_teams sl_teams_load(const uint64_t *sets, uint32_t words, size_t index)
{
    const uint64_t *set = &sets[index * words];
    return (sl_teams){
        {set[0], words > 1 ? set[1] : 0, words > 2 ? set[2] : 0, words > 3 ? set[3] : 0}};
}

SL_INLINE void sl_teams_store(uint64_t *sets, uint32_t words, size_t index, sl_teams teams)
{
    SL_UNROLL(4)
    for (uint32_t i = 0; i < SL_TEAM_WORDS; i++) {
        if (i < words) {
            sets[index * words + i] = teams.words[i];
        }
    }
}

/* Returns the set's first `words` words, for a caller that knows the others to be 0. */
SL_INLINE sl_teams sl_teams_narrowed(sl_teams teams, uint32_t words)
{
    return (sl_teams){{teams.words[0], words > 1 ? teams.words[1] : 0,
                       words > 2 ? teams.words[2] : 0, words > 3 ? teams.words[3] : 0}};
}

#endif
