/* These functions track one team's contacts, and write them into packets. A packet holds only
 * the sorted cells of the contacts, so a client cannot tell one contact from another, or learn
 * which actor it is. An sl_contacts starts zeroed, and owns its arrays. */
#ifndef SL_WIRE_ENCODE_CONTACTS_H
#define SL_WIRE_ENCODE_CONTACTS_H

#include "base/leb128.h"
#include "view/packet_format.h"
#include "world/world.h"

typedef struct sl_contacts {
    sightline_actor *actors;
    /* These are cell indices in ascending order, after and before the last update. Their order
     * is unrelated to that of `actors`. */
    uint32_t *cells, *cells_before;
    size_t count, count_before;
} sl_contacts;

/* Returns the most bytes that a list of `count` contacts can take. */
static inline size_t sl_contacts_bound(size_t count)
{
    return SL_LEB128_MAX_BYTES + count * SL_INDEX_MAX_BYTES;
}

void sl_contacts_destroy(sl_contacts *contacts, sl_memory *memory);

/* Makes room for `count` contacts in all. */
sightline_status sl_contacts_reserve(sl_contacts *contacts, sl_memory *memory, size_t count);

/* Removes the actors that have stopped being contacts of the team. The caller then adds the new
 * contacts, and ends the update. */
void sl_contacts_begin_update(sl_contacts *contacts, const sightline_world *world, uint32_t team);

static inline void sl_contacts_add(sl_contacts *contacts, sightline_actor actor)
{
    SL_ASSERT((contacts->count + 1) * sizeof actor <= sl_allocation_size(contacts->actors));
    contacts->actors[contacts->count++] = actor;
}

/* Finds and sorts the cells of the contacts. `words` is scratch with room for twice their
 * count. */
void sl_contacts_end_update(sl_contacts *contacts, const sightline_world *world, uint64_t *words);

/* Writes the cells that lost a contact in the last update, and then those that gained one.
 * Returns the address after the two lists. */
uint8_t *sl_write_contact_changes(uint8_t *out, const sl_contacts *contacts);

/* Writes the cells of all contacts, for a snapshot, and returns the address after them. */
uint8_t *sl_write_contacts(uint8_t *out, const sl_contacts *contacts);

#endif
