/* Writes the part of a packet that tells of actors, ghosts and contacts. */
#ifndef SL_WIRE_ENCODE_ACTORS_H
#define SL_WIRE_ENCODE_ACTORS_H

#include "wire/channel.h"

/* Follows the team's deltas, from the revision before: changes its ids and writes its `news`. If
 * it fails, neither has changed. */
sightline_status sl_news_take(sl_channel *channel);

/* For a snapshot. The channel needs room to sort the team's ghosts. */
size_t sl_knowledge_bound(const sl_channel *channel);
uint8_t *sl_write_knowledge(uint8_t *out, const sl_channel *channel);

#endif
