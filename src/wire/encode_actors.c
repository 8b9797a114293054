#include "wire/encode_actors.h"

#include "base/key_sort.h"
#include "base/leb128.h"
#include "base/little_endian.h"
#include "view/packet_format.h"

enum {
    MAX_GAP_BYTES = 8,
    MAX_VALUE_BYTES = 5,
    /* A ghost also has an age; 8 bytes for its cell, team and size; and two reals. */
    GHOST_DETAIL_BYTES = SL_LEB128_MAX_BYTES + 8 + 16
};

/* In the words of anonymous contacts, the index says which list the cell is for. */
enum { CELL_LOST, CELL_GAINED };

/* Returns the most cells that the lists of anonymous contacts can have. */
static size_t most_contact_cells(const sl_team_ids *ids, bool snapshot)
{
    if (sl_role_has_ids(ids, SL_ROLE_CONTACT)) {
        return 0;
    }
    return snapshot ? ids->table.count_by_role[SL_ROLE_CONTACT]
                    : 2 * (size_t)ids->table.unsent_count;
}

sightline_status sl_plan_actors(sl_team_ids *ids, const sl_id_lists *lists, bool snapshot,
                                size_t *bound)
{
    const sl_id_list *gained = snapshot ? lists->known : lists->gained;
    size_t cells = most_contact_cells(ids, snapshot);
    *bound = cells * SL_INDEX_MAX_BYTES + gained[SL_ROLE_GHOST].count * GHOST_DETAIL_BYTES;
    for (size_t role = SL_ROLE_GHOST; role < SL_ROLE_COUNT; role++) {
        *bound += 2 * (size_t)SL_LEB128_MAX_BYTES + lists->lost[role].count * MAX_GAP_BYTES +
                  gained[role].count * (MAX_GAP_BYTES + MAX_VALUE_BYTES);
    }
    return sl_reserve_words(ids, cells);
}

static uint8_t *write_ghost(uint8_t *out, const sightline_ghost *ghost, uint64_t frame)
{
    out = sl_leb128_write(out, frame - ghost->frame);
    out = sl_leb128_write(out, (uint64_t)ghost->cell.x);
    out = sl_leb128_write(out, (uint64_t)ghost->cell.y);
    out = sl_leb128_write(out, ghost->team == SIGHTLINE_TEAM_NONE ? 0 : ghost->team + 1U);
    out = sl_leb128_write(out, ghost->width - 1U);
    out = sl_leb128_write(out, ghost->height - 1U);
    out = sl_write_real(sl_write_real(out, ghost->position.x), ghost->position.y);
    return sl_leb128_write(out, ghost->type);
}

/* Writes what follows the id of a gained entry. */
static uint8_t *write_details(uint8_t *out, const sl_team_ids *ids,
                              const sightline_wire_entry *entry, sl_role role)
{
    if (role == SL_ROLE_VISIBLE) {
        return sl_leb128_write(out, entry->type);
    }
    const sl_id_record *record =
        &ids->table.records[sl_id_table_find_id(&ids->table, entry->wire_id)];
    if (role == SL_ROLE_CONTACT) {
        return sl_leb128_write(out, record->value);
    }
    const sightline_ghost *ghosts = sl_ghosts_of(ids)->ghosts.items;
    return write_ghost(out, &ghosts[record->ghost_index], ids->world->frame);
}

static uint8_t *write_list(uint8_t *out, const sl_team_ids *ids, const sl_id_list *list,
                           sl_role role, bool gained)
{
    out = sl_leb128_write(out, list->count);
    uint64_t previous_id = 0;
    for (size_t i = 0; i < list->count; i++) {
        const sightline_wire_entry *entry = &list->entries[i];
        uint64_t gap = entry->wire_id - previous_id - 1;
        bool witnessed =
            entry->reason == SIGHTLINE_REASON_SPAWNED || entry->reason == SIGHTLINE_REASON_REMOVED;
        out = sl_leb128_write(out, role == SL_ROLE_VISIBLE ? gap << 1 | witnessed : gap);
        out = gained ? write_details(out, ids, entry, role) : out;
        previous_id = entry->wire_id;
    }
    return out;
}

/* Puts the cells that lose or gain a contact into `words`, and returns how many there are. */
static size_t gather_contact_cells(const sl_team_ids *ids, bool snapshot)
{
    const sl_id_table *table = &ids->table;
    size_t count = 0;
    if (snapshot) {
        for (uint32_t index = 1; index < table->end; index++) {
            if (table->records[index].role == SL_ROLE_CONTACT) {
                ids->words[count++] = sl_sort_word(table->records[index].value, CELL_GAINED);
            }
        }
        return count;
    }
    sl_scan scan = sl_id_table_scan_unsent(table);
    for (uint32_t index = 0; sl_scan_next(&scan, &index);) {
        const sl_id_record *record = &table->records[index];
        if (record->sent_role == SL_ROLE_CONTACT) {
            ids->words[count++] = sl_sort_word(record->sent_value, CELL_LOST);
        }
        if (record->role == SL_ROLE_CONTACT) {
            ids->words[count++] = sl_sort_word(record->value, CELL_GAINED);
        }
    }
    return count;
}

/* Cancels each loss against a gain in the same cell, which would tell the clients that one contact
 * had replaced another. The words are sorted. Returns how many are left. */
static size_t cancel_contact_cells(uint64_t *words, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && (words[kept - 1] ^ words[i]) == (CELL_LOST ^ CELL_GAINED)) {
            kept--;
        } else {
            words[kept++] = words[i];
        }
    }
    return kept;
}

static uint8_t *write_contact_cells(uint8_t *out, const uint64_t *words, size_t count,
                                    uint32_t which)
{
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        listed += sl_word_index(words[i]) == which;
    }
    out = sl_leb128_write(out, listed);
    uint32_t previous_cell = 0;
    for (size_t i = 0; i < count; i++) {
        if (sl_word_index(words[i]) == which) {
            out = sl_leb128_write(out, sl_word_key(words[i]) - previous_cell);
            previous_cell = sl_word_key(words[i]);
        }
    }
    return out;
}

/* Anonymous contacts are only sorted cells, so a client cannot tell one from another. */
static uint8_t *write_anonymous_contacts(uint8_t *out, const sl_team_ids *ids, bool snapshot)
{
    size_t count = gather_contact_cells(ids, snapshot);
    sl_sort_words(ids->words, count, NULL, NULL);
    count = cancel_contact_cells(ids->words, count);
    out = snapshot ? out : write_contact_cells(out, ids->words, count, CELL_LOST);
    return write_contact_cells(out, ids->words, count, CELL_GAINED);
}

uint8_t *sl_write_actors(uint8_t *out, sl_team_ids *ids, const sl_id_lists *lists, bool snapshot)
{
    sl_locate_ghosts(ids, snapshot ? SIZE_MAX : ids->new_ghosts);
    for (sl_role role = SL_ROLE_GHOST; role <= SL_ROLE_CONTACT; role++) {
        if (!sl_role_has_ids(ids, role)) {
            out = write_anonymous_contacts(out, ids, snapshot);
        } else if (snapshot) {
            out = write_list(out, ids, &lists->known[role], role, true);
        } else {
            out = write_list(out, ids, &lists->lost[role], role, false);
            out = write_list(out, ids, &lists->gained[role], role, true);
        }
    }
    return out;
}
