/* What the server remembers of one team's packets. It is made by the team's first call, and is
 * brought up to date by the first call after each step, or else by the start of the next step. */
#ifndef SL_WIRE_CHANNEL_H
#define SL_WIRE_CHANNEL_H

#include "wire/encode_contacts.h"
#include "wire/id_table.h"
#include "wire/sightings.h"

typedef struct sl_channel {
    sl_team_hook hook;
    sightline_world *world;
    uint32_t team;
    bool started;       /* it has been up to date */
    bool sent, follows; /* a packet was written for the hook's revision; and for the one before */
    sl_names names;
    sl_contacts contacts;

    /* How the revision changed actors, ghosts and contacts, as a packet has it. */
    uint8_t *news;
    size_t news_size;

    /* Scratch. */
    uint64_t *words;
    sl_sighting *sightings;
} sl_channel;

/* The team's channel, up to date. */
sightline_status sl_channel_open(sightline_world *world, uint32_t team, sl_channel **channel);

/* The team's channel as it is, or NULL. */
sl_channel *sl_channel_of(const sightline_world *world, uint32_t team);

/* Makes room to sort `sorted` things, and to give ids to `named` more. */
sightline_status sl_channel_reserve(sl_channel *channel, size_t sorted, size_t named);

/* Gives ids to the first `count` sightings, and leaves their order in `words`. */
void sl_channel_name(sl_channel *channel, size_t count, bool ghosts);

#endif
