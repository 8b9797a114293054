/* This header tells why a team does or does not know an actor. The answers are for debugging: they
 * reveal hidden actors, so do not send them to a player. */
#ifndef SIGHTLINE_EXPLAIN_H
#define SIGHTLINE_EXPLAIN_H

#include <sightline/common.h>
#include <sightline/senses.h>
#include <sightline/terrain.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A rule decides whether a team sees an actor. Of the rules that apply, an explanation names the
 * override first, then the first rule from OWN to SEEN, then the first timer, and then the first
 * rule from PASSENGER on. */
typedef enum sightline_rule {
    /* By these rules the actor is visible. */
    SIGHTLINE_RULE_OVERRIDE_SHOW = 0,
    SIGHTLINE_RULE_OWN = 1,            /* The actor is of the team. */
    SIGHTLINE_RULE_SHARED = 2,         /* The actor's team shares its sight with the team. */
    SIGHTLINE_RULE_ALWAYS_VISIBLE = 3, /* The actor has that option. */
    SIGHTLINE_RULE_SPECTATOR = 4,      /* The whole map is revealed to the team. */
    SIGHTLINE_RULE_SEEN = 5,           /* A viewer sees it, and it is detected if it has stealth. */
    SIGHTLINE_RULE_HIDE_DELAY = 6,     /* The timer of its hide delay is running. */
    SIGHTLINE_RULE_REVEALED = 7,       /* The timer of sightline_actor_reveal is running. */
    /* By these rules it is not visible. */
    SIGHTLINE_RULE_OVERRIDE_HIDE = 8,
    SIGHTLINE_RULE_PASSENGER = 9,
    SIGHTLINE_RULE_OFF_MAP = 10,
    SIGHTLINE_RULE_KIND = 11,    /* No see sense that is in use finds any of its kinds. */
    SIGHTLINE_RULE_STEALTH = 12, /* A viewer sees a cell of it, but no such cell is detected. */
    SIGHTLINE_RULE_BLOCKED = 13, /* Viewers are in range, and an obstacle stops each. */
    SIGHTLINE_RULE_OUT_OF_RANGE = 14, /* The team has viewers, and none is in range. */
    SIGHTLINE_RULE_NO_VIEWER = 15 /* The team has no viewer with a sense that finds the actor. */
} sightline_rule;

/* A viewer is an actor or source on the map that has one sense, for the team or for a team that
 * shares with it. This is its line to an actor. The line ends at the nearest cell of that actor
 * that the viewer senses or, if there is none, at the nearest cell. */
typedef struct sightline_viewer_line {
    /* This is the viewer, or the actor that a source follows. It is null for a source that stands
     * still. */
    sightline_actor actor;
    sightline_source source; /* This is null for an actor's own sight. */
    uint32_t team, sense;
    int32_t reach; /* This is the viewer's squared radius in cells. */
    sightline_cell from, to;
    /* If a coarse sense is stopped, the line's cell is the first of those in its coarse cell. */
    sightline_line line;
    sightline_actor blocker; /* With SIGHTLINE_OBSTACLE_ACTOR, this actor is in the way. */
} sightline_viewer_line;

typedef struct sightline_explanation {
    bool visible, contact; /* These are the world's answers. */
    bool has_viewer;       /* `nearest` is filled in. */
    sightline_rule rule;   /* This rule decides `visible`. */
    /* This rule would decide if there were no overrides and timers. It often equals `rule`. */
    sightline_rule rule_of_sight;
    /* If a timer decides, the timers keep the actor visible for this many more steps. */
    uint32_t frames_left;
    /* Each of these masks has bit s for sense s, and holds only senses that find the actor's kinds.
     * All are 0 for a passenger, and off the map. */
    uint32_t covering; /* The team covers a cell of the actor with these. None is a jam sense. */
    /* These contact senses of `covering` are jammed in each cell of the actor that they cover. */
    uint32_t jammed;
    uint32_t jammers; /* With these jam senses the actor's own team covers a cell of it. */
    /* This is the nearest viewer of a see sense that sees the actor. If there is none, it is the
     * nearest in range, or else the nearest of all. Of equals it is the first in the order of
     * sightline_team_lines, and then the one with the lower sense. It is filled in only if
     * `rule_of_sight` is SEEN, STEALTH, BLOCKED or OUT_OF_RANGE. */
    sightline_viewer_line nearest;
} sightline_explanation;

/* [query] Explains what the team knows of the actor. The call traces the lines of the viewers near
 * the actor. If none is in range, it searches the whole map for the nearest, and may then test
 * every viewer of the team. So it suits a debugger, and not a check of each actor in each frame. */
SIGHTLINE_API sightline_status sightline_team_explain(const sightline_world *world, uint32_t team,
                                                      sightline_actor actor,
                                                      sightline_explanation *explanation);

/* [query] Lists the lines to the actor from all of the team's viewers with one sense, whatever
 * kinds that sense finds: first those of actors, in order of spawning, and then those of sources.
 * The call sets `*count` to the number of lines, and writes the first `capacity` of them. `lines`
 * may be NULL if `capacity` is 0. An actor that is off the map has no lines, and an actor is no
 * viewer of itself. The call tests every actor and source of the world. */
SIGHTLINE_API sightline_status sightline_team_lines(const sightline_world *world, uint32_t team,
                                                    sightline_actor actor, uint32_t sense,
                                                    sightline_viewer_line *lines, size_t capacity,
                                                    size_t *count);

#ifdef __cplusplus
}
#endif
#endif
