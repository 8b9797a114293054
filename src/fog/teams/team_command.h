/* A team command changes what a whole team knows, or what it knows of one actor. The host queues
 * these plain values, and a step applies them in order. */
#ifndef SL_FOG_TEAMS_TEAM_COMMAND_H
#define SL_FOG_TEAMS_TEAM_COMMAND_H

#include "base/team_set.h"

#include <sightline/actors.h>

typedef enum sl_team_command_kind {
    SL_TEAM_COMMAND_SHARE,       /* `giver` starts or stops giving its vision to the team. */
    SL_TEAM_COMMAND_REVEAL_ALL,  /* The team starts or stops seeing the whole map. */
    SL_TEAM_COMMAND_EXPLORE_ALL, /* The whole map becomes explored. */
    SL_TEAM_COMMAND_FORGET,      /* Only the visible cells stay explored. */
    /* In each patch, those of `cells` that lie in `rect` become explored or unexplored. */
    SL_TEAM_COMMAND_EXPLORE,
    SL_TEAM_COMMAND_DROP_GHOSTS, /* The team drops its ghosts in `rect`. */
    SL_TEAM_COMMAND_GIVE_MAP,    /* The team gains the explored cells and the ghosts of `giver`. */
    /* The team and those that it shares with see `actor` for `frames` frames. */
    SL_TEAM_COMMAND_REVEAL_ACTOR,
    SL_TEAM_COMMAND_OVERRIDE /* `override` decides what the team knows of `actor`. */
} sl_team_command_kind;

typedef struct sl_team_command {
    sl_team_command_kind kind;
    uint32_t team;
    uint32_t giver;
    bool on; /* Sharing or spectating starts, or cells become explored. */
    union {
        struct {
            sightline_actor actor;
            uint32_t frames;
            sightline_override override;
        };
        struct {
            sightline_rect rect;
            uint64_t cells;
        };
    };
} sl_team_command;

/* These are the commands of one step. */
typedef struct sl_team_commands {
    const sl_team_command *items;
    size_t count;
} sl_team_commands;

/* Returns the teams that have a command of one of the two kinds. */
static inline sl_teams sl_teams_with_commands(sl_team_commands commands, sl_team_command_kind kind,
                                              sl_team_command_kind other_kind)
{
    sl_teams teams = {{0}};
    for (size_t i = 0; i < commands.count; i++) {
        if (commands.items[i].kind == kind || commands.items[i].kind == other_kind) {
            sl_teams_add(&teams, commands.items[i].team);
        }
    }
    return teams;
}

#endif
