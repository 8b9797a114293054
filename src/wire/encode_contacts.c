#include "wire/encode_contacts.h"

#include "base/key_sort.h"

void sl_contacts_destroy(sl_contacts *contacts, sl_memory *memory)
{
    sl_release(memory, contacts->actors);
    sl_release(memory, contacts->cells);
    sl_release(memory, contacts->cells_before);
}

sightline_status sl_contacts_reserve(sl_contacts *contacts, sl_memory *memory, size_t count)
{
    SL_TRY(sl_grow(memory, SL_MEMORY_ACTORS, count, sizeof(sightline_actor), &contacts->actors));
    SL_TRY(sl_grow(memory, SL_MEMORY_FRAME, count, sizeof(uint32_t), &contacts->cells));
    return sl_grow(memory, SL_MEMORY_FRAME, count, sizeof(uint32_t), &contacts->cells_before);
}

void sl_contacts_begin_update(sl_contacts *contacts, const sightline_world *world, uint32_t team)
{
    const sl_actor_visibility *visibility = &world->fog.visibility;
    contacts->count_before = contacts->count;
    contacts->count = 0;
    for (size_t i = 0; i < contacts->count_before; i++) {
        uint32_t slot = 0;
        if (sl_world_find_actor(world, contacts->actors[i], &slot) == SIGHTLINE_OK &&
            sl_bitset_has(&visibility->contact.now[(size_t)slot * visibility->words], team)) {
            sl_contacts_add(contacts, contacts->actors[i]);
        }
    }
}

void sl_contacts_end_update(sl_contacts *contacts, const sightline_world *world, uint64_t *words)
{
    SL_ASSERT(2 * contacts->count * sizeof *words <= sl_allocation_size(words));
    for (size_t i = 0; i < contacts->count; i++) {
        sl_cell16 cell = world->actors.now.cell[sl_handle_slot(contacts->actors[i].bits)];
        words[i] = sl_sort_word((uint32_t)(cell.y * world->actors.grid.width + cell.x), 0);
    }
    sl_sort_words(words, contacts->count, NULL, NULL);
    uint32_t *cells = contacts->cells_before;
    contacts->cells_before = contacts->cells;
    contacts->cells = cells;
    for (size_t i = 0; i < contacts->count; i++) {
        cells[i] = sl_word_key(words[i]);
    }
}

typedef struct cell_list {
    const uint32_t *cells;
    size_t count;
} cell_list;

/* Removes one copy of `cell` from `rest`, and returns whether there was one. It also removes the
 * lower cells, so calls must come in ascending order of `cell`. */
static bool take_match(cell_list *rest, uint32_t cell)
{
    while (rest->count > 0 && rest->cells[0] <= cell) {
        rest->count--;
        if (*rest->cells++ == cell) {
            return true;
        }
    }
    return false;
}

/* Writes the cells of `list` without those of `excluded`. Both lists ascend and may repeat a
 * cell. */
static uint8_t *write_difference(uint8_t *out, cell_list list, cell_list excluded)
{
    size_t count = 0;
    cell_list rest = excluded;
    for (size_t i = 0; i < list.count; i++) {
        count += !take_match(&rest, list.cells[i]);
    }
    out = sl_leb128_write(out, count);
    uint32_t last = 0;
    for (size_t i = 0; count > 0 && i < list.count; i++) {
        if (!take_match(&excluded, list.cells[i])) {
            out = sl_leb128_write(out, list.cells[i] - last);
            last = list.cells[i];
        }
    }
    return out;
}

uint8_t *sl_write_contact_changes(uint8_t *out, const sl_contacts *contacts)
{
    cell_list before = {contacts->cells_before, contacts->count_before};
    cell_list now = {contacts->cells, contacts->count};
    return write_difference(write_difference(out, before, now), now, before);
}

uint8_t *sl_write_contacts(uint8_t *out, const sl_contacts *contacts)
{
    return write_difference(out, (cell_list){contacts->cells, contacts->count}, (cell_list){0});
}
