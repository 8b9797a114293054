/* Where a team's contacts are. A packet holds only their cells, sorted, so it cannot tell one
 * contact from another, or say which actor one is. */
#ifndef SL_WIRE_ENCODE_CONTACTS_H
#define SL_WIRE_ENCODE_CONTACTS_H

#include "wire/writer.h"
#include "world/world.h"

typedef struct sl_contacts {
    sightline_actor *actors;
    uint32_t *cells, *cells_before; /* indices, ascending */
    size_t count, count_before;
} sl_contacts;

static inline size_t sl_contacts_bound(size_t count)
{
    return SL_LEB128_MAX_BYTES + count * SL_PLACE_BYTES;
}

void sl_contacts_destroy(sl_contacts *contacts, sl_memory *memory);

sightline_status sl_contacts_reserve(sl_contacts *contacts, sl_memory *memory, size_t count);

/* Starts a frame: forgets the actors that are contacts of the team no longer. */
void sl_contacts_prune(sl_contacts *contacts, const sightline_world *world, uint32_t team);

static inline void sl_contacts_add(sl_contacts *contacts, sightline_actor actor)
{
    contacts->actors[contacts->count++] = actor;
}

/* Ends it: finds their cells. `words` is scratch for sl_sort_words. */
void sl_contacts_locate(sl_contacts *contacts, const sightline_world *world, uint64_t *words);

/* Two lists: the cells that lost a contact, and those that gained one. */
uint8_t *sl_write_contact_changes(uint8_t *out, const sl_contacts *contacts);

uint8_t *sl_write_contacts(uint8_t *out, const sl_contacts *contacts);

#endif
