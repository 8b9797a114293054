/* The actor encoder writes the part of one team's packets that lists actors, ghosts and contacts.
 * It also gives out the team's wire ids, since a packet refers to actors only by those.
 *
 * The team's sl_channel owns the encoder. The encoder owns its arrays and borrows the world. Each
 * team has its own, so different teams can be encoded on different threads. */
#ifndef SL_WIRE_ENCODE_ACTORS_H
#define SL_WIRE_ENCODE_ACTORS_H

#include "wire/encode_contacts.h"
#include "wire/id_table.h"

/* The owner sets `world` and `team`, and leaves the rest zero. */
typedef struct sl_actor_encoder {
    sightline_world *world;
    uint32_t team;
    sl_id_table ids;
    sl_contacts contacts;

    /* The last update's changes are kept here, ready to be copied into a packet. */
    uint8_t *changes;
    size_t changes_size;

    /* These arrays are scratch memory for sorting. */
    uint64_t *words;
    struct sl_sighting *sightings;
} sl_actor_encoder;

void sl_actor_encoder_destroy(sl_actor_encoder *encoder, sl_memory *memory);

/* Gives ids to all the ghosts and visible actors that the team has, and collects its contacts. It
 * must succeed once before any call below. After a failure it can be called again. */
sightline_status sl_actor_encoder_start(sl_actor_encoder *encoder);

/* Applies the team's deltas to its ids and contacts, and encodes them into `changes`. It must be
 * called once for each revision of the world after the start. On failure nothing has changed. */
sightline_status sl_actor_encoder_update(sl_actor_encoder *encoder);

/* Makes room for the scratch memory that sl_write_actor_snapshot needs. */
sightline_status sl_actor_encoder_reserve_snapshot(sl_actor_encoder *encoder);

/* Returns the most bytes that sl_write_actor_snapshot can write. */
size_t sl_actor_snapshot_bound(const sl_actor_encoder *encoder);

/* Writes all the team's visible actors, ghosts and contacts, and returns the address after them. */
uint8_t *sl_write_actor_snapshot(uint8_t *out, const sl_actor_encoder *encoder);

#endif
