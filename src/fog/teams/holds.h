/* A hold is a timer that keeps an actor visible to some teams while it is out of their sight. A
 * hide delay or a reveal starts one. An override is kept as a hold that never ends, and one that
 * hides keeps the actor from its teams instead.
 *
 * Each page of slots has a list of its holds, in the order of slots. A step that changes one of
 * them writes a new list beside the old one, so jobs that have different pages share nothing, and a
 * failed step has nothing to undo. sl_actor_visibility owns the holds. */
#ifndef SL_FOG_TEAMS_HOLDS_H
#define SL_FOG_TEAMS_HOLDS_H

#include "actors/actor_table.h"
#include "base/list.h"
#include "base/team_set.h"

#include <sightline/actors.h>

/* A save stores these values. */
typedef enum sl_hold_kind {
    SL_HOLD_REVEAL,
    SL_HOLD_HIDE_DELAY,
    SL_HOLD_SHOW,
    SL_HOLD_HIDE,
    SL_HOLD_KINDS
} sl_hold_kind;

/* A team is in at most one of an actor's holds of each kind. */
typedef struct sl_hold {
    uint64_t end; /* This is the first frame in which the timer is over. */
    uint32_t slot;
    sl_hold_kind kind;
    /* Two sets follow: the teams that the hold serves, and those with the actor in sight. */
    uint64_t sets[];
} sl_hold;

typedef struct sl_hold_page {
    sl_list now, next;
    uint64_t earliest_end; /* No hold of `now` ends before this frame. */
    uint64_t hash;         /* This sums the overrides of `now`. */
    /* The members below describe the step in progress. */
    sl_list requests; /* sl_holds_request has added these. */
    uint64_t next_earliest_end, next_hash;
    bool rewritten; /* Publishing replaces `now` by `next`. */
} sl_hold_page;

typedef struct sl_holds {
    sl_memory *memory;
    uint32_t words;      /* One set of teams takes this many words. */
    sl_hold_page *pages; /* This array is NULL until the world needs a hold. */
    uint32_t page_count;
    /* These three describe the last frame. `earliest_end` is valid if `count` is not 0. */
    size_t count;
    uint64_t earliest_end;
    uint64_t hash; /* This sums the hashes of the pages. */
} sl_holds;

/* Numbers the last finished frame, and the one that the step makes. A refresh has them equal. */
typedef struct sl_frame_ids {
    uint64_t last, frame;
} sl_frame_ids;

void sl_holds_destroy(sl_holds *holds);

/* Frees the lists that only a running step uses. */
void sl_holds_trim(sl_holds *holds);

/* Allocates the pages, or grows them to the actors' capacity. */
sightline_status sl_holds_reserve(sl_holds *holds, const sl_actors *actors);

/* Has the next evaluation keep the actor visible to these teams at least until just before frame
 * `end`. The caller must mark the actor. */
sightline_status sl_holds_request(sl_holds *holds, uint32_t slot, sl_teams teams, sl_hold_kind kind,
                                  uint64_t end);

/* Has the next evaluation apply an override, in its order among the requests. The caller must mark
 * the actor. */
sightline_status sl_holds_request_override(sl_holds *holds, uint32_t slot, uint32_t team,
                                           sightline_override override);

/* Returns a hold of the last frame, or NULL if the index is past the page's last one. */
const sl_hold *sl_holds_at(const sl_holds *holds, uint32_t page, size_t index);

/* Returns the first frame in which no hold of that kind serves the team, or 0 if none does now. */
uint64_t sl_holds_end(const sl_holds *holds, uint32_t slot, uint32_t team, sl_hold_kind kind);

/* A cursor rewrites the holds of one page, for actors that come in the order of their slots. */
typedef struct sl_hold_cursor {
    const sl_holds *holds;
    const sl_actors *actors;
    sl_frame_ids frames;
    sl_hold_page *page;
    size_t read; /* The holds of `now` before this index are dealt with. */
    /* If the page has requests, each slot has the index plus one of its first, or 0. */
    uint32_t first_request[SL_PAGE_SLOTS];
} sl_hold_cursor;

/* Starts on a page, and adds the actors with a hold that ends now to the bitset `marked`. The
 * caller has set the cursor's first three members. */
void sl_holds_open_page(sl_hold_cursor *cursor, uint32_t page, uint64_t *marked);

/* Starts the actor's hide delay for the teams that lose sight of it, and ends the timers that have
 * run out. `seen` holds the teams that saw it in the last frame. On entry `*visible` holds those
 * that have it in sight, and the teams with a running timer are added. For a removed actor, those
 * are the teams that would hold it if it had lived. `*hidden` becomes the teams that an override
 * hides the actor from, which are taken out of `*visible`. */
sightline_status sl_holds_update(sl_hold_cursor *cursor, uint32_t slot, sl_teams seen,
                                 sl_teams *visible, sl_teams *hidden);

sightline_status sl_holds_close_page(sl_hold_cursor *cursor);

/* Ends a step. If it succeeded, the new lists replace the old ones. */
void sl_holds_finish(sl_holds *holds, bool succeeded);

#endif
