/* A channel is what the server remembers between one team's packets. The team's first call of
 * <sightline/wire.h> creates it, and the world owns it from then on, as that team's hook.
 *
 * The first call after each step or refresh brings the channel up to date. If there is no such
 * call, the next step does so through the hook, before it replaces the deltas. */
#ifndef SL_WIRE_CHANNEL_H
#define SL_WIRE_CHANNEL_H

#include "wire/encode_actors.h"

typedef struct sl_channel {
    sl_team_hook hook; /* The hook comes first, so that its address is the channel's. */
    sl_actor_encoder encoder;
    bool started;       /* The encoder has been started, and is at the hook's revision. */
    bool sent;          /* A packet was written for the hook's revision. */
    bool sent_previous; /* A packet was written for the revision before it. */
} sl_channel;

/* Gets the team's channel, which it creates if there is none, and brings it up to date. */
sightline_status sl_channel_open(sightline_world *world, uint32_t team, sl_channel **channel);

/* Returns the team's channel, which may be out of date, or NULL if the team has none. */
sl_channel *sl_channel_of(const sightline_world *world, uint32_t team);

#endif
