#include "wire/encode_actors.h"

#include "base/key_sort.h"
#include "base/little_endian.h"

/* A ghost has an id gap and an age; 8 bytes for its cell, team and size; and two reals. */
enum { MAX_GHOST_BYTES = 2 * SL_LEB128_MAX_BYTES + 8 + 16 };

/* A sighting is what a team can see of an actor or ghost that needs an id. Those that appear
 * together get their ids in the order of these keys. The order of slots or of spawning would tell
 * the client what happened in the fog. */
typedef struct sl_sighting {
    sightline_actor actor;
    sightline_point position;
    uint64_t reason_or_frame; /* This is the reason that an actor was shown, or a ghost's frame. */
    uint64_t id;              /* This is the game's own id. */
    uint32_t cell_key;        /* The key is the cell's index plus 1, or 0 off the map. */
    uint32_t team_and_size;
} sl_sighting;

SL_INLINE sl_sighting sighting_of_state(const sl_grid *grid, sightline_actor actor,
                                        const sl_actor_state *state, sightline_reason reason)
{
    return (sl_sighting){
        .actor = actor,
        .position = state->position,
        .reason_or_frame = reason,
        .id = state->id,
        .cell_key = state->x < 0 ? 0 : (uint32_t)(state->y * grid->width + state->x + 1),
        .team_and_size = (uint32_t)state->team << 16 | (uint32_t)state->width << 8 | state->height};
}

static sl_sighting sighting_of_actor(const sl_actors *actors, sightline_actor actor,
                                     sightline_reason reason)
{
    sl_actor_state state = sl_actor_at(&actors->now, sl_handle_slot(actor.bits));
    return sighting_of_state(&actors->grid, actor, &state, reason);
}

static sl_sighting sighting_of_ghost(const sl_grid *grid, const sightline_ghost *ghost)
{
    sl_actor_state state = {.id = ghost->id,
                            .team = ghost->team,
                            .width = (uint8_t)ghost->width,
                            .height = (uint8_t)ghost->height};
    sl_state_set_location(&state, ghost->position, ghost->cell);
    sl_sighting sighting = sighting_of_state(grid, ghost->actor, &state, SIGHTLINE_REASON_ENTERED);
    sighting.reason_or_frame = ghost->frame;
    return sighting;
}

/* Orders two sightings in the same cell. */
static bool sighting_precedes(const void *items, uint32_t first, uint32_t second)
{
    const sl_sighting *a = (const sl_sighting *)items + first;
    const sl_sighting *b = (const sl_sighting *)items + second;
    if (sl_real_sort_key(a->position.y) != sl_real_sort_key(b->position.y)) {
        return sl_real_sort_key(a->position.y) < sl_real_sort_key(b->position.y);
    }
    if (sl_real_sort_key(a->position.x) != sl_real_sort_key(b->position.x)) {
        return sl_real_sort_key(a->position.x) < sl_real_sort_key(b->position.x);
    }
    if (a->team_and_size != b->team_and_size) {
        return a->team_and_size < b->team_and_size;
    }
    return a->reason_or_frame != b->reason_or_frame ? a->reason_or_frame < b->reason_or_frame
                                                    : a->id < b->id;
}

void sl_actor_encoder_destroy(sl_actor_encoder *encoder, sl_memory *memory)
{
    sl_id_table_destroy(&encoder->ids, memory);
    sl_contacts_destroy(&encoder->contacts, memory);
    sl_release(memory, encoder->changes);
    sl_release(memory, encoder->words);
    sl_release(memory, encoder->sightings);
}

/* Makes room to sort `sort_count` items, and to assign `new_ids` more ids. */
static sightline_status reserve(sl_actor_encoder *encoder, size_t sort_count, size_t new_ids)
{
    sl_memory *memory = &encoder->world->memory;
    SL_TRY(sl_grow(memory, SL_MEMORY_FRAME, 2 * (sort_count > new_ids ? sort_count : new_ids),
                   sizeof(uint64_t), &encoder->words));
    SL_TRY(sl_grow(memory, SL_MEMORY_FRAME, new_ids, sizeof(sl_sighting), &encoder->sightings));
    return sl_id_table_reserve(&encoder->ids, memory, new_ids);
}

/* Sorts the first `count` of `words`. A tie-breaker, if there is one, is given the sightings. */
static void sort_scratch(const sl_actor_encoder *encoder, size_t count, sl_precedes *precedes)
{
    SL_ASSERT(2 * count * sizeof(uint64_t) <= sl_allocation_size(encoder->words));
    sl_sort_words(encoder->words, count, precedes, encoder->sightings);
}

/* Gives ids to the first `count` sightings, and lists their indices in `words` by id. */
static void assign_ids(sl_actor_encoder *encoder, size_t count, bool ghosts)
{
    for (size_t i = 0; i < count; i++) {
        encoder->words[i] = sl_sort_word(encoder->sightings[i].cell_key, i);
    }
    sort_scratch(encoder, count, sighting_precedes);
    for (size_t i = 0; i < count; i++) {
        sl_id_table_add(&encoder->ids, encoder->sightings[sl_word_index(encoder->words[i])].actor,
                        ghosts);
    }
}

/* Tests the team's bit in an actor's mask. `team_masks` is NULL if the world keeps none. */
static bool has_team_bit(const sl_actor_encoder *encoder, const uint64_t *team_masks, uint32_t slot)
{
    return team_masks &&
           sl_bitset_has(&team_masks[(size_t)slot * encoder->world->fog.visibility.words],
                         encoder->team);
}

static void assign_ghost_ids(sl_actor_encoder *encoder)
{
    const sl_team_ghosts *team_ghosts = &encoder->world->fog.ghosts.by_team[encoder->team];
    const sightline_ghost *ghosts = team_ghosts->ghosts.items;
    for (size_t i = 0; i < team_ghosts->count; i++) {
        encoder->sightings[i] = sighting_of_ghost(&encoder->world->actors.grid, &ghosts[i]);
    }
    assign_ids(encoder, team_ghosts->count, true);
}

/* Gives ids to the actors that the team sees, and collects its contacts in the same pass. */
static void assign_actor_ids(sl_actor_encoder *encoder)
{
    const sl_actors *actors = &encoder->world->actors;
    const sl_actor_visibility *visibility = &encoder->world->fog.visibility;
    size_t count = 0;
    for (uint32_t slot = 0; slot < actors->slots; slot++) {
        if (has_team_bit(encoder, visibility->contact.now, slot)) {
            sl_contacts_add(&encoder->contacts, sl_actor_handle(actors, &actors->now, slot));
        } else if (has_team_bit(encoder, visibility->seen.now, slot)) {
            encoder->sightings[count++] = sighting_of_actor(
                actors, sl_actor_handle(actors, &actors->now, slot), SIGHTLINE_REASON_ENTERED);
        }
    }
    assign_ids(encoder, count, false);
}

sightline_status sl_actor_encoder_start(sl_actor_encoder *encoder)
{
    sightline_world *world = encoder->world;
    SL_ASSERT(encoder->ids.last_id == 0 && encoder->contacts.count == 0);
    size_t known = world->fog.ghosts.by_team[encoder->team].count;
    size_t contacts = 0;
    for (uint32_t slot = 0; slot < world->actors.slots; slot++) {
        known += has_team_bit(encoder, world->fog.visibility.seen.now, slot);
        contacts += has_team_bit(encoder, world->fog.visibility.contact.now, slot);
    }
    SL_TRY(reserve(encoder, contacts, known));
    SL_TRY(sl_contacts_reserve(&encoder->contacts, &world->memory, contacts));
    assign_ghost_ids(encoder);
    assign_actor_ids(encoder);
    sl_contacts_end_update(&encoder->contacts, world, encoder->words);
    return SIGHTLINE_OK;
}

/* These two functions return the most bytes that a list of `count` items can take. */
static size_t ids_bound(size_t count)
{
    return (count + 1) * SL_LEB128_MAX_BYTES;
}

static size_t ghosts_bound(size_t count)
{
    return SL_LEB128_MAX_BYTES + count * MAX_GHOST_BYTES;
}

/* Returns how many ids lie between `*previous_id` and the entry's, and advances
 * `*previous_id`. */
static uint64_t take_id_gap(const sl_id_entry *entry, uint64_t *previous_id)
{
    uint64_t gap = sl_id_entry_id(entry) - *previous_id - 1;
    *previous_id = sl_id_entry_id(entry);
    return gap;
}

static uint8_t *write_ghost(uint8_t *out, const sightline_ghost *ghost, uint64_t frame)
{
    out = sl_leb128_write(out, frame - ghost->frame);
    out = sl_leb128_write(out, (uint64_t)ghost->cell.x);
    out = sl_leb128_write(out, (uint64_t)ghost->cell.y);
    out = sl_leb128_write(out, ghost->team == SIGHTLINE_TEAM_NONE ? 0 : ghost->team + 1U);
    out = sl_leb128_write(out, ghost->width - 1U);
    out = sl_leb128_write(out, ghost->height - 1U);
    return sl_write_real(sl_write_real(out, ghost->position.x), ghost->position.y);
}

/* Writes a list of ghosts in order of id. A `dropped` ghost is written as its id alone, and
 * loses that id. Any other ghost takes over the id that its actor had. */
static uint8_t *write_ghosts(uint8_t *out, const sl_actor_encoder *encoder,
                             const sightline_ghost *ghosts, size_t count, bool dropped)
{
    uint64_t *words = encoder->words;
    for (size_t i = 0; i < count; i++) {
        words[i] = sl_sort_word(sl_id_table_find(&encoder->ids, ghosts[i].actor), i);
    }
    sort_scratch(encoder, count, NULL);
    out = sl_leb128_write(out, count);
    uint64_t previous_id = 0;
    for (size_t i = 0; i < count; i++) {
        sl_id_entry *entry = &encoder->ids.entries[sl_word_key(words[i])];
        out = sl_leb128_write(out, take_id_gap(entry, &previous_id));
        if (dropped) {
            sl_id_entry_drop(entry);
        } else {
            out = write_ghost(out, &ghosts[sl_word_index(words[i])], encoder->world->frame);
            sl_id_entry_make_ghost(entry);
        }
    }
    return out;
}

/* Writes the hidden actors in order of id, and drops their ids. The added ghosts must be written
 * first, since an id that has passed to a ghost is kept. */
static uint8_t *write_hidden(uint8_t *out, const sl_actor_encoder *encoder,
                             const sightline_actor_delta *hidden, size_t count)
{
    const sl_id_table *ids = &encoder->ids;
    uint64_t *words = encoder->words;
    /* The prefetches have their own loop, so that the cache misses overlap. */
    for (size_t i = 0; i < count; i++) {
        SL_PREFETCH(&ids->entries[*sl_id_table_first_probe(ids, hidden[i].actor)]);
    }
    for (size_t i = 0; i < count; i++) {
        words[i] = sl_sort_word(sl_id_table_find(ids, hidden[i].actor),
                                hidden[i].reason == SIGHTLINE_REASON_REMOVED);
    }
    sort_scratch(encoder, count, NULL);
    out = sl_leb128_write(out, count);
    uint64_t previous_id = 0;
    for (size_t i = 0; i < count; i++) {
        sl_id_entry *entry = &ids->entries[sl_word_key(words[i])];
        out = sl_leb128_write(out, take_id_gap(entry, &previous_id) << 1 | sl_word_index(words[i]));
        if (!sl_id_entry_is_ghost(entry)) {
            sl_id_entry_drop(entry);
        }
    }
    return out;
}

/* Gives ids to the shown actors. The client can work out those ids, so the packet has only the
 * count, and a bit for each actor that says whether it spawned. */
static uint8_t *write_shown(uint8_t *out, sl_actor_encoder *encoder,
                            const sightline_actor_delta *shown, size_t count)
{
    const sl_actors *actors = &encoder->world->actors;
    for (size_t i = 0; i < count; i++) {
        SL_PREFETCH(sl_id_table_first_probe(&encoder->ids, shown[i].actor));
        encoder->sightings[i] = sighting_of_actor(actors, shown[i].actor, shown[i].reason);
    }
    assign_ids(encoder, count, false);
    out = sl_leb128_write(out, count);
    memset(out, 0, (count + 7) / 8);
    for (size_t i = 0; i < count; i++) {
        bool spawned = shown[sl_word_index(encoder->words[i])].reason == SIGHTLINE_REASON_SPAWNED;
        out[i / 8] |= (uint8_t)(spawned << i % 8);
    }
    return out + (count + 7) / 8;
}

static sightline_status reserve_update(sl_actor_encoder *encoder, const sightline_deltas *deltas)
{
    sl_memory *memory = &encoder->world->memory;
    size_t contacts = encoder->contacts.count + deltas->contacts_gained_count;
    size_t bound = ids_bound(deltas->ghosts_dropped_count) +
                   ghosts_bound(deltas->ghosts_added_count) + ids_bound(deltas->hidden_count) +
                   ids_bound(deltas->shown_count / 8 + 1) + 2 * sl_contacts_bound(contacts);
    SL_TRY(sl_grow(memory, SL_MEMORY_FRAME, bound, 1, &encoder->changes));
    SL_TRY(sl_contacts_reserve(&encoder->contacts, memory, contacts));
    return reserve(encoder, deltas->ghosts_dropped_count + deltas->hidden_count + contacts,
                   deltas->shown_count);
}

sightline_status sl_actor_encoder_update(sl_actor_encoder *encoder)
{
    const sightline_world *world = encoder->world;
    const sightline_deltas *deltas = &world->fog.deltas[encoder->team];
    SL_TRY(reserve_update(encoder, deltas));
    uint8_t *out = encoder->changes;
    out = write_ghosts(out, encoder, deltas->ghosts_dropped, deltas->ghosts_dropped_count, true);
    out = write_ghosts(out, encoder, deltas->ghosts_added, deltas->ghosts_added_count, false);
    out = write_hidden(out, encoder, deltas->hidden, deltas->hidden_count);
    out = write_shown(out, encoder, deltas->shown, deltas->shown_count);

    sl_contacts_begin_update(&encoder->contacts, world, encoder->team);
    for (size_t i = 0; i < deltas->contacts_gained_count; i++) {
        sl_contacts_add(&encoder->contacts, deltas->contacts_gained[i].actor);
    }
    sl_contacts_end_update(&encoder->contacts, world, encoder->words);
    out = sl_write_contact_changes(out, &encoder->contacts);
    encoder->changes_size = (size_t)(out - encoder->changes);
    SL_ASSERT(encoder->changes_size <= sl_allocation_size(encoder->changes));
    return SIGHTLINE_OK;
}

static size_t count_visible(const sl_id_table *ids)
{
    size_t count = 0;
    for (uint32_t i = 1; i <= ids->count; i++) {
        count += sl_id_entry_is_visible(&ids->entries[i]);
    }
    return count;
}

sightline_status sl_actor_encoder_reserve_snapshot(sl_actor_encoder *encoder)
{
    return reserve(encoder, encoder->world->fog.ghosts.by_team[encoder->team].count, 0);
}

size_t sl_actor_snapshot_bound(const sl_actor_encoder *encoder)
{
    return SL_LEB128_MAX_BYTES + ids_bound(count_visible(&encoder->ids)) +
           ghosts_bound(encoder->world->fog.ghosts.by_team[encoder->team].count) +
           sl_contacts_bound(encoder->contacts.count);
}

uint8_t *sl_write_actor_snapshot(uint8_t *out, const sl_actor_encoder *encoder)
{
    const sl_id_table *ids = &encoder->ids;
    const sl_team_ghosts *team_ghosts = &encoder->world->fog.ghosts.by_team[encoder->team];
    out = sl_leb128_write(out, ids->last_id);
    out = sl_leb128_write(out, count_visible(ids));
    uint64_t previous_id = 0;
    for (uint32_t i = 1; i <= ids->count; i++) {
        if (sl_id_entry_is_visible(&ids->entries[i])) {
            out = sl_leb128_write(out, take_id_gap(&ids->entries[i], &previous_id));
        }
    }
    out = write_ghosts(out, encoder, team_ghosts->ghosts.items, team_ghosts->count, false);
    return sl_write_contacts(out, &encoder->contacts);
}
