/* This section of a save holds the teams' wire ids, so that clients can go on after a load. It
 * stores no handle and no count: the loaded world already says which actors and ghosts have ids,
 * and id_iterator lists them in the same order when saving and when loading. */
#include "save/sections.h"
#include "view/packet_format.h"
#include "wire/channel.h"

/* This iterator lists the actors that a team sees, in spawn order, and then its ghosts. */
typedef struct id_iterator {
    const sightline_world *world;
    uint32_t team;
    size_t at; /* The position runs through the spawn indices, and then through the ghosts. */
    sightline_actor actor;
    bool ghost;
} id_iterator;

static bool id_iterator_next(id_iterator *iterator)
{
    const sightline_world *world = iterator->world;
    const sl_actors *actors = &world->actors;
    const sl_actor_visibility *visibility = &world->fog.visibility;
    uint32_t team = iterator->team;
    while (iterator->at < actors->spawn_index_count) {
        uint32_t slot = actors->by_spawn_index[iterator->at++];
        if (slot != SL_NO_SLOT &&
            sl_bitset_has(&visibility->seen.now[(size_t)slot * visibility->words], team)) {
            iterator->actor = sl_actor_handle(actors, &actors->now, slot);
            return true;
        }
    }
    const sl_team_ghosts *team_ghosts = &world->fog.ghosts.by_team[team];
    if (iterator->at - actors->spawn_index_count == team_ghosts->count) {
        return false;
    }
    const sightline_ghost *ghosts = team_ghosts->ghosts.items;
    iterator->actor = ghosts[iterator->at++ - actors->spawn_index_count].actor;
    iterator->ghost = true;
    return true;
}

static void write_team_ids(sl_writer *out, sl_actor_encoder *encoder)
{
    sl_id_table *ids = &encoder->ids;
    sl_id_table_compact(ids);
    sl_put_number(out, encoder->team + 1U);
    uint64_t previous = 0;
    for (uint32_t i = 1; i <= ids->count; i++) {
        sl_put_number(out, sl_id_entry_id(&ids->entries[i]) - previous - 1);
        previous = sl_id_entry_id(&ids->entries[i]);
    }
    sl_put_number(out, ids->last_id - previous);
    for (id_iterator iterator = {.world = encoder->world, .team = encoder->team};
         id_iterator_next(&iterator);) {
        sl_put_number(out, sl_id_table_find(ids, iterator.actor));
    }
}

sightline_status sl_save_wire_ids(sl_writer *out, sightline_world *world)
{
    for (uint32_t team = 0; team < world->options.teams; team++) {
        sl_channel *channel = sl_channel_of(world, team);
        if (channel && channel->started) {
            SL_TRY(sl_channel_open(world, team, &channel));
            write_team_ids(out, &channel->encoder);
        }
    }
    sl_put_number(out, 0);
    return SIGHTLINE_OK;
}

/* Advances `*id` by a gap that it reads. Half of all ids must stay free, which is more than any
 * game can use up. */
static sightline_status skip_ids(sl_reader *in, uint64_t *id)
{
    SL_ASSERT(*id <= SL_ID_LIMIT / 2 + 1);
    *id += sl_read_number(in, SL_ID_LIMIT / 2);
    sl_reader_require(in, *id <= SL_ID_LIMIT / 2);
    return sl_reader_status(in);
}

/* Replaces the ids of an encoder that has just started, and so has the right number of entries.
 * The save gives the ids in ascending order, and then the entry of each actor and ghost. */
static sightline_status read_team_ids(sl_reader *in, sl_actor_encoder *encoder)
{
    sl_id_table *ids = &encoder->ids;
    uint32_t count = ids->count;
    ids->count = 0;
    sl_id_table_compact(ids);
    ids->last_id = 0;
    while (ids->count < count) {
        SL_TRY(skip_ids(in, &ids->last_id));
        ids->entries[++ids->count] = (sl_id_entry){++ids->last_id << 1, {0}};
    }
    SL_TRY(skip_ids(in, &ids->last_id));
    for (id_iterator iterator = {.world = encoder->world, .team = encoder->team};
         id_iterator_next(&iterator);) {
        uint32_t index = sl_read_u32(in, count);
        sl_id_entry *entry = &ids->entries[index];
        sl_reader_require(in, index != 0 && entry->actor.bits == 0 && iterator.actor.bits != 0 &&
                                  sl_id_table_find(ids, iterator.actor) == 0);
        SL_TRY(sl_reader_status(in));
        entry->actor = iterator.actor;
        if (iterator.ghost) {
            sl_id_entry_make_ghost(entry);
        }
        sl_id_table_link(ids, index);
    }
    return SIGHTLINE_OK;
}

sightline_status sl_load_wire_ids(sl_reader *in, sightline_world *world)
{
    for (uint32_t previous = 0;;) {
        uint32_t team_plus_one = sl_read_u32(in, world->options.teams);
        if (team_plus_one <= previous) {
            sl_reader_require(in, team_plus_one == 0);
            return sl_reader_status(in);
        }
        sl_channel *channel = NULL;
        SL_TRY(sl_channel_open(world, team_plus_one - 1, &channel));
        SL_TRY(read_team_ids(in, &channel->encoder));
        channel->sent = true; /* A client that has the saved frame can go on without a snapshot. */
        previous = team_plus_one;
    }
}
