/* This section of a save holds the teams' wire ids, so that they name the same actors after a load.
 * It stores no handle and no count: the loaded world already says which actors and ghosts have ids,
 * and record_iterator lists them in the same order when saving and when loading. */
#include "save/sections.h"
#include "view/packet_format.h"
#include "wire/channel.h"

/* This iterator lists the records of the actors that a team sees or tracks, in spawn order, and
 * then those of its ghosts. */
typedef struct record_iterator {
    const sl_team_ids *ids;
    size_t at; /* The position runs through the spawn indices, and then through the ghosts. */
} record_iterator;

static bool next_record(record_iterator *iterator, uint32_t *index)
{
    const sl_team_ids *ids = iterator->ids;
    const sl_actors *actors = &ids->world->actors;
    while (iterator->at < actors->spawn_index_count) {
        uint32_t slot = actors->by_spawn_index[iterator->at++];
        sl_role role = slot == SL_NO_SLOT ? SL_ROLE_NONE : sl_role_of_slot(ids, slot);
        if (sl_role_has_ids(ids, role)) {
            *index =
                sl_id_table_find(&ids->table, sl_actor_handle(actors, &actors->now, slot), role);
            return true;
        }
    }
    size_t ghost = iterator->at++ - actors->spawn_index_count;
    if (ghost == sl_ghosts_of(ids)->count) {
        return false;
    }
    const sightline_ghost *ghosts = sl_ghosts_of(ids)->ghosts.items;
    *index = sl_id_table_find(&ids->table, ghosts[ghost].actor, SL_ROLE_GHOST);
    return true;
}

static bool has_ids(const sightline_world *world, uint32_t team)
{
    const sl_channel *channel = sl_channel_of(world, team);
    return channel && channel->started;
}

uint64_t sl_wire_ids_bound(const sightline_world *world)
{
    uint64_t numbers = 1;
    for (uint32_t team = 0; team < world->options.teams; team++) {
        if (has_ids(world, team)) {
            /* The table may not have had the last deltas yet. */
            const sightline_deltas *deltas = &world->fog.deltas[team];
            numbers += 4 + sl_channel_of(world, team)->ids.table.used + deltas->shown_count +
                       deltas->contacts_gained_count + world->fog.ghosts.by_team[team].count;
        }
    }
    return numbers * SL_LEB128_MAX_BYTES;
}

static void write_team_ids(sl_writer *out, const sl_channel *channel)
{
    const sl_team_ids *ids = &channel->ids;
    sl_put_number(out, ids->team + 1U);
    sl_put_number(out, channel->packet_count);
    sl_put_number(out, ids->timeline);
    sl_put_number(out, ids->last_id);
    record_iterator records = {ids, 0};
    for (uint32_t index = 0; next_record(&records, &index);) {
        sl_put_number(out, ids->table.records[index].wire_id);
    }
}

sightline_status sl_save_wire_ids(sl_writer *out, sightline_world *world)
{
    for (uint32_t team = 0; team < world->options.teams; team++) {
        if (has_ids(world, team)) {
            sl_channel *channel = NULL;
            SL_TRY(sl_channel_open(world, team, &channel));
            write_team_ids(out, channel);
        }
    }
    sl_put_number(out, 0);
    return SIGHTLINE_OK;
}

/* Gives a saved id to a record. An id of 0 was not given yet. */
static void restore_id(sl_reader *in, sl_id_table *table, uint32_t index, uint64_t id)
{
    if (id != 0 && sl_reader_require(in, index != 0 && table->records[index].wire_id == 0 &&
                                             sl_id_table_find_id(table, id) == 0)) {
        sl_id_table_give_id(table, index, id);
    }
}

static sightline_status read_team_ids(sl_reader *in, sl_channel *channel)
{
    sl_team_ids *ids = &channel->ids;
    channel->packet_count = sl_read_number(in, SL_LAST_FRAME);
    ids->timeline = sl_read_u32(in, UINT32_MAX);
    ids->last_id = sl_read_number(in, SL_MAX_WIRE_ID);
    record_iterator records = {ids, 0};
    for (uint32_t index = 0; next_record(&records, &index);) {
        restore_id(in, &ids->table, index, sl_read_number(in, SL_MAX_WIRE_ID));
    }
    return sl_reader_status(in);
}

/* Format 1 gives the ids in ascending order, and then the position of each record's id. */
static sightline_status read_team_ids_of_format_1(sl_reader *in, sl_team_ids *ids)
{
    const uint32_t *counts = ids->table.count_by_role;
    uint32_t count = counts[SL_ROLE_VISIBLE] + counts[SL_ROLE_GHOST];
    SL_TRY(sl_reserve_words(ids, count + 1));
    for (uint32_t i = 1; i <= count && sl_reader_require(in, ids->last_id < SL_MAX_WIRE_ID); i++) {
        ids->last_id += sl_read_number(in, SL_MAX_WIRE_ID - 1 - ids->last_id) + 1;
        ids->words[i] = ids->last_id;
    }
    ids->last_id += sl_read_number(in, SL_MAX_WIRE_ID - ids->last_id);
    record_iterator records = {ids, 0};
    for (uint32_t index = 0; next_record(&records, &index);) {
        uint32_t position = sl_read_u32(in, count);
        if (sl_reader_require(in, position != 0)) {
            restore_id(in, &ids->table, index, ids->words[position]);
        }
    }
    return sl_reader_status(in);
}

sightline_status sl_load_wire_ids(sl_reader *in, uint32_t format, sightline_world *world)
{
    for (uint32_t previous = 0;;) {
        uint32_t team_plus_one = sl_read_u32(in, world->options.teams);
        if (team_plus_one <= previous) {
            sl_reader_require(in, team_plus_one == 0);
            return sl_reader_status(in);
        }
        sl_channel *channel = NULL;
        SL_TRY(sl_channel_open(world, team_plus_one - 1, &channel));
        SL_TRY(format > 1 ? read_team_ids(in, channel)
                          : read_team_ids_of_format_1(in, &channel->ids));
        previous = team_plus_one;
    }
}
