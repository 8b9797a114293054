/* The order in which things that a team sees at once get their ids. It rests on what the team sees
 * of them: the order of slots or of spawning would tell of what happened in the fog. */
#ifndef SL_WIRE_SIGHTINGS_H
#define SL_WIRE_SIGHTINGS_H

#include "actors/actor_state.h"

#include <sightline/teams.h>

typedef struct sl_sighting {
    sightline_actor actor;
    sightline_point position;
    uint64_t occasion; /* an actor's reason, or a ghost's frame */
    uint64_t id;       /* the game's */
    uint32_t place;    /* 0 off the map, and rising by rows on it */
    uint32_t shape;    /* its team and size */
} sl_sighting;

static inline sl_sighting sl_sighting_of_actor(const sl_grid *grid, sightline_actor actor,
                                               const sl_actor_state *state, sightline_reason reason)
{
    return (sl_sighting){
        .actor = actor,
        .position = state->position,
        .occasion = reason,
        .id = state->id,
        .place = state->x < 0 ? 0 : (uint32_t)(state->y * grid->width + state->x + 1),
        .shape = (uint32_t)state->team << 16 | (uint32_t)state->width << 8 | state->height};
}

sl_sighting sl_sighting_of_ghost(const sl_grid *grid, const sightline_ghost *ghost);

/* Leaves the indices of the sightings, in order, in `words`: see sl_sort_words. */
void sl_sightings_order(const sl_sighting *sightings, size_t count, uint64_t *words);

#endif
