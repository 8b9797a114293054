/* Gives out a team's new wire ids (team_ids.h), in an order that tells its clients nothing that
 * they do not see. The order of slots or of spawning would tell them what happened in the fog. */
#include "base/key_sort.h"
#include "view/packet_format.h"
#include "wire/team_ids.h"

enum { TIE_KEYS = 6 };

/* A sighting is what a team can see of something that needs an id. Sightings get their ids in the
 * order of their cells, and within a cell in the order of their keys. */
typedef struct sl_sighting {
    int64_t keys[TIE_KEYS];
    uint32_t cell; /* This is the cell's index plus 1, or 0 off the map. */
    uint32_t record;
} sl_sighting;

/* `detail` is the reason that an actor was shown, or a ghost's frame. `age` decides only between
 * actors to which the game gave the same id. */
static sl_sighting make_sighting(const sl_team_ids *ids, uint32_t index, const sl_actor_state *seen,
                                 uint64_t detail, uint32_t age)
{
    const sl_id_record *record = &ids->table.records[index];
    int64_t appearance =
        (int64_t)record->role << 32 | (int64_t)seen->team << 16 | seen->width << 8 | seen->height;
    return (sl_sighting){
        .keys = {sl_real_sort_key(seen->position.y), sl_real_sort_key(seen->position.x), appearance,
                 (int64_t)sl_mix(record->value, detail), (int64_t)sl_mix(record->game_id, 0), age},
        .cell = seen->x < 0 ? 0 : (uint32_t)(seen->y * ids->world->actors.grid.width + seen->x + 1),
        .record = index};
}

static sl_sighting sighting_of(const sl_team_ids *ids, uint32_t index)
{
    const sl_id_record *record = &ids->table.records[index];
    if (record->role == SL_ROLE_GHOST) {
        const sightline_ghost *ghost =
            (const sightline_ghost *)sl_ghosts_of(ids)->ghosts.items + record->ghost_index;
        sl_actor_state seen = {
            .team = ghost->team, .width = (uint8_t)ghost->width, .height = (uint8_t)ghost->height};
        sl_state_set_location(&seen, ghost->position, ghost->cell);
        return make_sighting(ids, index, &seen, ghost->frame, record->ghost_index);
    }
    const sl_actors *actors = &ids->world->actors;
    uint32_t slot = sl_handle_slot(record->actor.bits);
    sl_actor_state seen = sl_actor_at(&actors->now, slot);
    if (record->role == SL_ROLE_CONTACT) {
        /* The team knows only a contact's cell. */
        sl_actor_state contact = {.x = seen.x, .y = seen.y};
        return make_sighting(ids, index, &contact, 0, actors->spawn_index[slot]);
    }
    return make_sighting(ids, index, &seen, record->reason, actors->spawn_index[slot]);
}

static bool sighting_precedes(const void *items, uint32_t first, uint32_t second)
{
    const int64_t *a = ((const sl_sighting *)items)[first].keys;
    const int64_t *b = ((const sl_sighting *)items)[second].keys;
    size_t key = 0;
    while (key < TIE_KEYS - 1 && a[key] == b[key]) {
        key++;
    }
    return a[key] < b[key];
}

/* Ids wrap around at 2^53. A new timeline goes on from an id that its number decides, which is
 * almost surely far from the ids of every other timeline. */
static uint64_t next_id(sl_team_ids *ids)
{
    if (ids->timeline != ids->world->timeline) {
        ids->timeline = ids->world->timeline;
        ids->last_id = sl_mix(ids->timeline, ids->last_id);
    }
    do {
        ids->last_id = ids->last_id % SL_MAX_WIRE_ID + 1;
    } while (sl_id_table_find_id(&ids->table, ids->last_id) != 0);
    return ids->last_id;
}

static bool needs_id(const sl_team_ids *ids, uint32_t index)
{
    const sl_id_record *record = &ids->table.records[index];
    return record->wire_id == 0 && sl_role_has_ids(ids, (sl_role)record->role);
}

sightline_status sl_team_ids_assign(sl_team_ids *ids)
{
    if (!ids->needs_ids) {
        return SIGHTLINE_OK;
    }
    size_t count = 0;
    sl_scan scan = sl_id_table_scan_unsent(&ids->table);
    for (uint32_t index = 0; sl_scan_next(&scan, &index);) {
        count += needs_id(ids, index);
    }
    SL_TRY(sl_reserve_words(ids, count));
    SL_TRY(
        sl_grow(&ids->world->memory, SL_MEMORY_FRAME, count, sizeof(sl_sighting), &ids->sightings));
    sl_locate_ghosts(ids, ids->new_ghosts);
    scan = sl_id_table_scan_unsent(&ids->table);
    for (uint32_t index = 0, i = 0; sl_scan_next(&scan, &index);) {
        if (needs_id(ids, index)) {
            ids->sightings[i] = sighting_of(ids, index);
            ids->words[i] = sl_sort_word(ids->sightings[i].cell, i);
            i++;
        }
    }
    sl_sort_words(ids->words, count, sighting_precedes, ids->sightings);
    for (size_t i = 0; i < count; i++) {
        uint32_t index = ids->sightings[sl_word_index(ids->words[i])].record;
        sl_id_table_give_id(&ids->table, index, next_id(ids));
    }
    ids->needs_ids = false;
    return SIGHTLINE_OK;
}
