/* Which actors have changed, since the last step, in a way that can alter a pair. */
#ifndef SL_MATRIX_WATCH_H
#define SL_MATRIX_WATCH_H

#include "matrix/matrix.h"
#include "matrix/roster.h"

/* All of an actor that the built-in answers depend on. It has no padding, and is all zero for one
 * that neither sees nor can be seen. */
typedef struct sl_stance {
    int16_t x, y;
    int32_t reach, inner_reach;
    uint16_t team, flags, eye, facing, cone;
    uint8_t width, height;
} sl_stance;

typedef struct sl_page_news {
    uint64_t changed[SL_PAGE_WORDS], removed[SL_PAGE_WORDS];
    uint32_t changes, removals;
} sl_page_news;

typedef struct sl_watch {
    sl_stance *stances; /* by slot */
    sl_page_news *pages;
    uint64_t *stealthy; /* by slot; only under the game's rules, as is the next */
    uint64_t *seen;     /* scene->seen, as it last was for each stealthy actor */
    bool current;       /* false at first and after a failed step: every slot must be read */

    /* Of this step. */
    uint64_t *changed; /* by seat */
    uint32_t changed_count;
    bool many; /* too many changed to mark them */
} sl_watch;

static inline sl_stance sl_stance_of(const sl_actor_state *state)
{
    if (!sl_is_actor_on_map(state) || (state->flags & SL_PASSENGER)) {
        return (sl_stance){0};
    }
    return (sl_stance){
        .x = state->x,
        .y = state->y,
        .reach = state->reach,
        .inner_reach = state->inner_reach,
        .team = state->team,
        .flags = state->flags & (SL_ALIVE | SL_FLYING | SL_STEALTH | SL_OPAQUE),
        .eye = state->eye,
        .facing = state->cone < 360 ? state->facing : 0,
        .cone = state->cone,
        .width = state->width,
        .height = state->height,
    };
}

void sl_watch_destroy(sl_watch *watch, sl_memory *memory);

/* Brings the stances up to the scene, marks the changed actors unless they are more than `most`,
 * and dismisses the removed ones from the roster. With `stealth`, who sees a stealthy actor is a
 * change too. */
sightline_status sl_watch_update(sl_watch *watch, sl_memory *memory, sl_dispatcher *dispatcher,
                                 const sl_scene *scene, sl_roster *roster, bool stealth,
                                 uint32_t most);

#endif
