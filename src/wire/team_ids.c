/* Applies a team's deltas to its id table. assign_ids.c gives out the ids. */
#include "wire/team_ids.h"

void sl_team_ids_release_scratch(sl_team_ids *ids)
{
    sl_release(&ids->world->memory, ids->words);
    sl_release(&ids->world->memory, ids->sightings);
    ids->words = NULL;
    ids->sightings = NULL;
}

void sl_team_ids_destroy(sl_team_ids *ids)
{
    sl_id_table_destroy(&ids->table, &ids->world->memory);
    sl_team_ids_release_scratch(ids);
}

/* Tests the team's bit in a slot's set. `column` is NULL if the world keeps none. */
static bool has_team_bit(const sl_team_ids *ids, const uint64_t *column, uint32_t slot)
{
    return column &&
           sl_bitset_has(&column[(size_t)slot * ids->world->fog.visibility.words], ids->team);
}

sl_role sl_role_of_slot(const sl_team_ids *ids, uint32_t slot)
{
    const sl_actor_visibility *visibility = &ids->world->fog.visibility;
    return has_team_bit(ids, visibility->seen.now, slot)      ? SL_ROLE_VISIBLE
           : has_team_bit(ids, visibility->contact.now, slot) ? SL_ROLE_CONTACT
                                                              : SL_ROLE_NONE;
}

/* Returns the value that a record has for a visible actor or a contact. */
static uint32_t value_of(const sl_team_ids *ids, sightline_actor actor, sl_role role)
{
    const sl_actors *actors = &ids->world->actors;
    uint32_t slot = sl_handle_slot(actor.bits);
    if (role == SL_ROLE_VISIBLE) {
        return actors->now.cold[slot].type;
    }
    return (uint32_t)(actors->now.cell[slot].y * actors->grid.width + actors->now.cell[slot].x);
}

/* Gives a role to the record at `index`, or to a new one if that is 0. */
static void gain(sl_team_ids *ids, uint32_t index, sightline_actor_delta delta, sl_role role,
                 uint32_t value)
{
    if (index == 0) {
        index = sl_id_table_add(&ids->table, delta.actor, delta.id);
        ids->needs_ids |= sl_role_has_ids(ids, role);
    }
    sl_id_table_set(&ids->table, index, role, value, delta.reason);
}

/* Drops the record in which the actor has the role, unless it has taken another role. */
static void lose(sl_team_ids *ids, sightline_actor actor, sl_role role, sightline_reason reason)
{
    uint32_t index = sl_id_table_find(&ids->table, actor, role);
    if (index != 0) {
        sl_id_table_set(&ids->table, index, SL_ROLE_NONE, 0, reason);
    }
}

/* A ghost takes over the record of its actor, if that was visible. It gets none if the actor has a
 * ghost already, which only a forged save can bring about. */
static void gain_ghosts(sl_team_ids *ids, const sightline_ghost *ghosts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sightline_actor_delta delta = {ghosts[i].actor, ghosts[i].id, SIGHTLINE_REASON_LEFT};
        if (sl_id_table_find(&ids->table, delta.actor, SL_ROLE_GHOST) == 0) {
            gain(ids, sl_id_table_find(&ids->table, delta.actor, SL_ROLE_VISIBLE), delta,
                 SL_ROLE_GHOST, ghosts[i].type);
        }
    }
    ids->new_ghosts = sl_min_size(ids->new_ghosts + count, sl_ghosts_of(ids)->count);
}

sightline_status sl_team_ids_start(sl_team_ids *ids)
{
    const sl_actors *actors = &ids->world->actors;
    const sl_team_ghosts *ghosts = sl_ghosts_of(ids);
    SL_ASSERT(ids->table.used == 0);
    size_t known = ghosts->count;
    for (uint32_t slot = 0; slot < actors->slots; slot++) {
        known += sl_role_of_slot(ids, slot) != SL_ROLE_NONE;
    }
    ids->table.salt = sl_world_draw_number(ids->world);
    SL_TRY(sl_id_table_reserve(&ids->table, &ids->world->memory, known));
    gain_ghosts(ids, ghosts->ghosts.items, ghosts->count);
    for (uint32_t slot = 0; slot < actors->slots; slot++) {
        sl_role role = sl_role_of_slot(ids, slot);
        if (role != SL_ROLE_NONE) {
            sightline_actor_delta delta = {sl_actor_handle(actors, &actors->now, slot),
                                           actors->now.identity[slot].id, SIGHTLINE_REASON_ENTERED};
            gain(ids, 0, delta, role, value_of(ids, delta.actor, role));
        }
    }
    return SIGHTLINE_OK;
}

/* The prefetches have a loop of their own, so that the cache misses overlap. */
SL_PREFETCHER prefetch_deltas(const sl_team_ids *ids, const sightline_actor_delta *deltas,
                              size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sl_id_table_prefetch(&ids->table, deltas[i].actor);
    }
}

/* A shown actor's type is needed at once, and the rest when it gets its id. */
SL_PREFETCHER prefetch_states(const sl_actors *actors, const sightline_actor_delta *shown,
                              size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = sl_handle_slot(shown[i].actor.bits);
        SL_PREFETCH(&actors->now.cold[slot]);
        SL_PREFETCH(&actors->now.position[slot]);
        SL_PREFETCH(&actors->now.hot[slot]);
        SL_PREFETCH(&actors->spawn_index[slot]);
    }
}

/* A shown actor takes back the record of its ghost, or else that of its tracked contact. */
static void gain_shown(sl_team_ids *ids, const sightline_actor_delta *shown, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t index = sl_id_table_find(&ids->table, shown[i].actor, SL_ROLE_GHOST);
        if (index == 0 && sl_role_has_ids(ids, SL_ROLE_CONTACT)) {
            index = sl_id_table_find(&ids->table, shown[i].actor, SL_ROLE_CONTACT);
        }
        gain(ids, index, shown[i], SL_ROLE_VISIBLE, value_of(ids, shown[i].actor, SL_ROLE_VISIBLE));
    }
}

/* A tracked contact takes over the record of its actor, unless a ghost has. */
static void gain_contacts(sl_team_ids *ids, const sightline_actor_delta *gained, size_t count)
{
    bool tracked = sl_role_has_ids(ids, SL_ROLE_CONTACT);
    for (size_t i = 0; i < count; i++) {
        sightline_actor actor = gained[i].actor;
        gain(ids, tracked ? sl_id_table_find(&ids->table, actor, SL_ROLE_VISIBLE) : 0, gained[i],
             SL_ROLE_CONTACT, value_of(ids, actor, SL_ROLE_CONTACT));
    }
}

/* Updates the values of the records of these slots, which have the role. */
static void update_values(sl_team_ids *ids, const uint32_t *slots, uint32_t count, sl_role role)
{
    const sl_actors *actors = &ids->world->actors;
    for (uint32_t i = 0; i < count; i++) {
        sl_id_table_prefetch(&ids->table, sl_actor_handle(actors, &actors->now, slots[i]));
    }
    for (uint32_t i = 0; i < count; i++) {
        sightline_actor actor = sl_actor_handle(actors, &actors->now, slots[i]);
        uint32_t index = sl_id_table_find(&ids->table, actor, role);
        const sl_id_record *record = &ids->table.records[index];
        uint32_t value = value_of(ids, actor, role);
        if (index != 0 && record->value != value) {
            sl_id_table_set(&ids->table, index, role, value, (sightline_reason)record->reason);
        }
    }
}

/* No delta reports a contact that moves, or a visible actor that changes its type. So this goes
 * through the slots that the step changed, in batches whose cache misses overlap. */
static void update_changed_slots(sl_team_ids *ids, sl_role role)
{
    const sightline_world *world = ids->world;
    const sl_actor_visibility *visibility = &world->fog.visibility;
    const uint64_t *column =
        role == SL_ROLE_VISIBLE ? visibility->seen.now : visibility->contact.now;
    uint32_t pages = ids->table.count_by_role[role] > 0 ? sl_pages_for(world->actors.slots) : 0;
    uint32_t slots[SL_ACTOR_BATCH] = {0};
    uint32_t count = 0;
    for (uint32_t page = 0; page < pages; page++) {
        const sl_page_history *history = &world->page_history[page];
        for (uint32_t word = 0; history->revision == world->revision && word < SL_PAGE_WORDS;
             word++) {
            uint64_t changed = history->changes.general[word] |
                               (role == SL_ROLE_CONTACT ? history->changes.moved[word] : 0);
            for (; changed != 0; changed &= changed - 1) {
                slots[count] = page * SL_PAGE_SLOTS + word * 64 + sl_lowest_bit(changed);
                count += has_team_bit(ids, column, slots[count]);
            }
            if (count > SL_ACTOR_BATCH - 64) {
                update_values(ids, slots, count, role);
                count = 0;
            }
        }
    }
    update_values(ids, slots, count, role);
}

sightline_status sl_team_ids_update(sl_team_ids *ids)
{
    const sightline_deltas *deltas = &ids->world->fog.deltas[ids->team];
    SL_TRY(sl_id_table_reserve(&ids->table, &ids->world->memory,
                               deltas->shown_count + deltas->ghosts_added_count +
                                   deltas->contacts_gained_count));
    prefetch_deltas(ids, deltas->shown, deltas->shown_count);
    prefetch_deltas(ids, deltas->hidden, deltas->hidden_count);
    prefetch_states(&ids->world->actors, deltas->shown, deltas->shown_count);
    /* Each gain comes before the loss whose record it may take over. */
    gain_shown(ids, deltas->shown, deltas->shown_count);
    for (size_t i = 0; i < deltas->ghosts_dropped_count; i++) {
        lose(ids, deltas->ghosts_dropped[i].actor, SL_ROLE_GHOST, SIGHTLINE_REASON_LEFT);
    }
    gain_ghosts(ids, deltas->ghosts_added, deltas->ghosts_added_count);
    gain_contacts(ids, deltas->contacts_gained, deltas->contacts_gained_count);
    for (size_t i = 0; i < deltas->hidden_count; i++) {
        lose(ids, deltas->hidden[i].actor, SL_ROLE_VISIBLE, deltas->hidden[i].reason);
    }
    for (size_t i = 0; i < deltas->contacts_lost_count; i++) {
        lose(ids, deltas->contacts_lost[i].actor, SL_ROLE_CONTACT, SIGHTLINE_REASON_LEFT);
    }
    update_changed_slots(ids, SL_ROLE_VISIBLE);
    update_changed_slots(ids, SL_ROLE_CONTACT);
    return SIGHTLINE_OK;
}

void sl_locate_ghosts(sl_team_ids *ids, size_t count)
{
    const sl_team_ghosts *all = sl_ghosts_of(ids);
    const sightline_ghost *ghosts = all->ghosts.items;
    for (size_t i = all->count - sl_min_size(count, all->count); i < all->count; i++) {
        uint32_t index = sl_id_table_find(&ids->table, ghosts[i].actor, SL_ROLE_GHOST);
        ids->table.records[index].ghost_index = (uint32_t)i;
    }
}
