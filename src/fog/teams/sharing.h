/* Records which teams give their vision to which, and which are spectators, and groups the teams
 * into coalitions. The teams of a coalition give their vision to the same teams, so they can have
 * one set of counters. A group of the coverage is SL_GROUP_MEMBERS consecutive coalitions.
 *
 * The fog owns two of these. A step that changes the sharing fills the one that the last frame does
 * not use, so the host can read the other meanwhile, and a failed step has nothing to undo. */
#ifndef SL_FOG_TEAMS_SHARING_H
#define SL_FOG_TEAMS_SHARING_H

#include "base/team_set.h"
#include "fog/coverage/counters.h"

/* Both sets of teams include the team itself. Sharing is not transitive. */
typedef struct sl_shared_vision {
    sl_teams gives_to, takes_from;
    sl_teams coalitions; /* The team takes vision from these coalitions. */
    bool sees_alone;     /* The team sees exactly what its own coalition covers. */
} sl_shared_vision;

typedef struct sl_coalition {
    sl_teams members, gives_to;
} sl_coalition;

/* A set of four coalitions has this many subsets. */
enum { SL_SUBSETS_OF_FOUR = 16 };

typedef struct sl_sharing {
    uint32_t team_count;
    uint32_t words; /* One set of teams takes this many words in an array. */
    sl_teams all_teams;
    sl_teams spectators; /* These teams see the whole map. */
    sl_shared_vision *by_team;

    /* sl_sharing_regroup derives the members below, and all of `by_team` but `gives_to`. */
    uint8_t coalition_of[SIGHTLINE_MAX_TEAMS];
    sl_teams coalitions; /* These numbers of coalitions are in use. */
    uint32_t coalition_count;
    uint32_t groups; /* Bit g is set if a coalition of the coverage's group g is in use. */
    sl_coalition *by_coalition;
    /* For each four consecutive coalitions, and each subset of them, this array of sets has the
     * teams that the subset gives its vision to. */
    uint64_t *receivers;
} sl_sharing;

/* Starts with no sharing. `sharing` must be zero, and can be destroyed whatever the result. */
sightline_status sl_sharing_create(sl_sharing *sharing, sl_memory *memory, uint32_t team_count);
void sl_sharing_destroy(sl_sharing *sharing, sl_memory *memory);

/* These two copy and compare the spectators and each team's `gives_to`. */
void sl_sharing_copy(sl_sharing *to, const sl_sharing *from);
bool sl_sharing_equal(const sl_sharing *a, const sl_sharing *b);

/* Forms the coalitions. A team whose coalition has another number than in `before` must have its
 * footprints counted again, so the function keeps what numbers it can. Returns those teams. */
sl_teams sl_sharing_regroup(sl_sharing *sharing, const sl_sharing *before);

/* Returns the teams that take vision from the `members` of one group of the coverage. `words` is
 * that of the sharing, as a constant if the caller has one. */
SL_INLINE sl_teams sl_sharing_receivers(const sl_sharing *sharing, uint32_t words, uint32_t group,
                                        uint32_t members)
{
    size_t first = (size_t)group * 2 * SL_SUBSETS_OF_FOUR;
    return sl_teams_or(
        sl_teams_load(sharing->receivers, words, first + members % SL_SUBSETS_OF_FOUR),
        sl_teams_load(sharing->receivers, words,
                      first + SL_SUBSETS_OF_FOUR + members / SL_SUBSETS_OF_FOUR));
}

/* Two teams are allies while each shares with the other. A team's enemies are the other teams that
 * are not its allies. SIGHTLINE_TEAM_NONE has no enemies, and is nobody's. */
static inline sl_teams sl_enemies_of(const sl_sharing *sharing, uint32_t team)
{
    if (team == SIGHTLINE_TEAM_NONE) {
        return (sl_teams){{0}};
    }
    const sl_shared_vision *own = &sharing->by_team[team];
    return sl_teams_minus(sharing->all_teams, sl_teams_and(own->gives_to, own->takes_from));
}

static inline bool sl_are_enemies(const sl_sharing *sharing, uint32_t team, uint32_t other)
{
    return team != SIGHTLINE_TEAM_NONE && other != SIGHTLINE_TEAM_NONE &&
           !(sl_teams_has(&sharing->by_team[team].gives_to, other) &&
             sl_teams_has(&sharing->by_team[team].takes_from, other));
}

#endif
