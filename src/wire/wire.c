/* This file implements <sightline/wire.h>. It checks the arguments of each call, and leaves the
 * work to the team's channel. */
#include <sightline/wire.h>

#include "wire/channel.h"

static sightline_status find_bound(sightline_world *world, uint32_t team, bool snapshot,
                                   size_t *bound)
{
    sl_channel *channel = NULL;
    const sl_packet *prepared = NULL;
    SL_REQUIRE_POINTER(bound);
    *bound = 0;
    SL_TRY(sl_channel_open(world, team, &channel));
    SL_TRY(sl_channel_prepare(channel, snapshot, &prepared));
    *bound = prepared->size;
    return SIGHTLINE_OK;
}

static sightline_status copy_packet(sightline_world *world, uint32_t team, bool snapshot,
                                    void *packet, size_t capacity, size_t *size)
{
    sl_channel *channel = NULL;
    const sl_packet *prepared = NULL;
    SL_REQUIRE_POINTER(size);
    SL_REQUIRE_ARRAY(packet, capacity);
    *size = 0;
    SL_TRY(sl_channel_open(world, team, &channel));
    SL_TRY(sl_channel_prepare(channel, snapshot, &prepared));
    *size = prepared->size;
    if (packet == NULL || capacity < *size) {
        return SL_FAIL(SIGHTLINE_ERROR_BUFFER, "capacity is %zu, and the packet needs %zu",
                       capacity, *size);
    }
    memcpy(packet, prepared->bytes, *size);
    sl_channel_send(channel, snapshot);
    return SIGHTLINE_OK;
}

sightline_status sightline_wire_bound(sightline_world *world, uint32_t team, size_t *bound)
{
    return find_bound(world, team, false, bound);
}

sightline_status sightline_wire_encode(sightline_world *world, uint32_t team, void *packet,
                                       size_t capacity, size_t *size)
{
    return copy_packet(world, team, false, packet, capacity, size);
}

sightline_status sightline_wire_snapshot_bound(sightline_world *world, uint32_t team, size_t *bound)
{
    return find_bound(world, team, true, bound);
}

sightline_status sightline_wire_snapshot(sightline_world *world, uint32_t team, void *packet,
                                         size_t capacity, size_t *size)
{
    return copy_packet(world, team, true, packet, capacity, size);
}

static sightline_wire_lists public_lists(const sl_id_list by_role[SL_ROLE_COUNT])
{
    const sl_id_list *actors = &by_role[SL_ROLE_VISIBLE];
    const sl_id_list *ghosts = &by_role[SL_ROLE_GHOST];
    const sl_id_list *contacts = &by_role[SL_ROLE_CONTACT];
    return (sightline_wire_lists){actors->entries, ghosts->entries, contacts->entries,
                                  actors->count,   ghosts->count,   contacts->count};
}

sightline_status sightline_wire_get(sightline_world *world, uint32_t team,
                                    sightline_wire_state *state)
{
    sl_channel *channel = NULL;
    SL_REQUIRE_POINTER(state);
    *state = (sightline_wire_state){0};
    SL_TRY(sl_channel_open(world, team, &channel));
    SL_TRY(sl_channel_list(channel));
    const sl_id_lists *lists = &channel->lists;
    SL_TRY(sl_id_lists_build_known(&channel->lists, &channel->ids));
    *state = (sightline_wire_state){public_lists(lists->known), public_lists(lists->gained),
                                    public_lists(lists->lost)};
    return SIGHTLINE_OK;
}

sightline_status sightline_wire_id(sightline_world *world, uint32_t team, sightline_actor actor,
                                   uint64_t *id)
{
    sl_channel *channel = NULL;
    SL_REQUIRE_POINTER(id);
    *id = 0;
    SL_TRY(sl_channel_open(world, team, &channel));
    uint32_t index = sl_id_table_find(&channel->ids.table, actor, SL_ROLE_VISIBLE);
    if (index == 0) {
        return SL_FAIL(SIGHTLINE_ERROR_HANDLE, "the team does not see the actor");
    }
    if (channel->ids.table.records[index].wire_id == 0) {
        SL_TRY(sl_team_ids_assign(&channel->ids));
    }
    *id = channel->ids.table.records[index].wire_id;
    return SIGHTLINE_OK;
}

sightline_status sightline_wire_actor(sightline_world *world, uint32_t team, uint64_t id,
                                      sightline_actor *actor, bool *ghost)
{
    sl_channel *channel = NULL;
    SL_REQUIRE_POINTER(actor);
    *actor = (sightline_actor){0};
    SL_TRY(sl_channel_open(world, team, &channel));
    const sl_id_table *table = &channel->ids.table;
    const sl_id_record *record = &table->records[sl_id_table_find_id(table, id)];
    if (record->role == SL_ROLE_NONE || (ghost == NULL && record->role == SL_ROLE_GHOST)) {
        return SL_FAIL(SIGHTLINE_ERROR_HANDLE, "the wire id names nothing that the team sees");
    }
    *actor = record->actor;
    if (ghost) {
        *ghost = record->role == SL_ROLE_GHOST;
    }
    return SIGHTLINE_OK;
}
