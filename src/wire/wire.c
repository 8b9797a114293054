/* The public calls of the server's side: whole packets, and the team's ids. */
#include <sightline/wire.h>

#include "base/hash.h"
#include "view/packet_format.h"
#include "wire/encode_actors.h"
#include "wire/encode_cells.h"

/* The header, a snapshot's two sides, and the checksum. */
enum {
    ENVELOPE_BYTES = 3 + 2 * SL_LEB128_MAX_BYTES + 2 * SL_PLACE_BYTES + SL_PACKET_CHECKSUM_BYTES
};

/* A packet that is about to be written. */
typedef struct plan {
    sl_channel *channel;
    bool snapshot;
    size_t bound;
} plan;

static sightline_status make_plan(sightline_world *world, uint32_t team, bool snapshot, plan *made)
{
    sl_channel *channel = NULL;
    SL_TRY(sl_channel_open(world, team, &channel));
    *made = (plan){channel, snapshot || !channel->follows, ENVELOPE_BYTES};
    if (!made->snapshot) {
        made->bound += sl_patches_bound(world->fog.deltas[team].cell_count) + channel->news_size;
        return SIGHTLINE_OK;
    }
    made->bound += sl_patches_bound(sl_count_layer(world, team, SL_FOG_VISIBLE)) +
                   sl_patches_bound(sl_count_layer(world, team, SL_FOG_REMEMBERED)) +
                   sl_knowledge_bound(channel);
    return sl_channel_reserve(channel, world->fog.ghosts.by_team[team].count, 0);
}

static uint8_t *write_header(uint8_t *out, const sl_channel *channel, uint8_t flags)
{
    const sightline_world *world = channel->world;
    *out++ = SL_PACKET_VERSION;
    *out++ = flags;
    *out++ = (uint8_t)channel->team;
    return sl_leb128_write(sl_leb128_write(out, world->revision), world->revision - world->frame);
}

static uint8_t *write_changes(uint8_t *out, const sl_channel *channel)
{
    const sightline_deltas *deltas = &channel->world->fog.deltas[channel->team];
    out = write_header(out, channel,
                       deltas->explored_all         ? SL_PACKET_EXPLORED_ALL
                       : deltas->explored_forgotten ? SL_PACKET_FORGOTTEN
                                                    : 0);
    out = sl_write_changed_patches(out, deltas, channel->world->options.width);
    memcpy(out, channel->news, channel->news_size);
    return out + channel->news_size;
}

static uint8_t *write_snapshot(uint8_t *out, const sl_channel *channel)
{
    const sightline_world *world = channel->world;
    bool all_explored = world->fog.cells.by_team[channel->team].all_explored;
    out = write_header(out, channel,
                       SL_PACKET_SNAPSHOT | (all_explored ? SL_PACKET_EXPLORED_ALL : 0));
    out = sl_leb128_write(sl_leb128_write(out, world->options.width), world->options.height);
    out = sl_write_layer(out, world, channel->team, SL_FOG_VISIBLE);
    if (!all_explored) {
        out = sl_write_layer(out, world, channel->team, SL_FOG_REMEMBERED);
    }
    return sl_write_knowledge(out, channel);
}

static sightline_status find_bound(sightline_world *world, uint32_t team, bool snapshot,
                                   size_t *bound)
{
    plan next;
    SL_TRY(sl_require(bound != NULL));
    *bound = 0;
    SL_TRY(make_plan(world, team, snapshot, &next));
    *bound = next.bound;
    return SIGHTLINE_OK;
}

static sightline_status write_packet(sightline_world *world, uint32_t team, bool snapshot,
                                     uint8_t *packet, size_t capacity, size_t *size)
{
    plan next;
    SL_TRY(sl_require(size != NULL && (packet != NULL || capacity == 0)));
    *size = 0;
    SL_TRY(make_plan(world, team, snapshot, &next));
    if (packet == NULL || capacity < next.bound) {
        *size = next.bound;
        return SIGHTLINE_ERROR_BUFFER;
    }
    uint8_t *end =
        next.snapshot ? write_snapshot(packet, next.channel) : write_changes(packet, next.channel);
    end = sl_write_little_endian(end, sl_checksum(packet, (size_t)(end - packet)),
                                 SL_PACKET_CHECKSUM_BYTES);
    *size = (size_t)(end - packet);
    next.channel->sent = true;
    return SIGHTLINE_OK;
}

sightline_status sightline_wire_bound(sightline_world *world, uint32_t team, size_t *bound)
{
    return find_bound(world, team, false, bound);
}

sightline_status sightline_wire_encode(sightline_world *world, uint32_t team, void *packet,
                                       size_t capacity, size_t *size)
{
    return write_packet(world, team, false, packet, capacity, size);
}

sightline_status sightline_wire_snapshot_bound(sightline_world *world, uint32_t team, size_t *bound)
{
    return find_bound(world, team, true, bound);
}

sightline_status sightline_wire_snapshot(sightline_world *world, uint32_t team, void *packet,
                                         size_t capacity, size_t *size)
{
    return write_packet(world, team, true, packet, capacity, size);
}

sightline_status sightline_wire_id(sightline_world *world, uint32_t team, sightline_actor actor,
                                   uint64_t *id)
{
    sl_channel *channel = NULL;
    SL_TRY(sl_require(id != NULL));
    *id = 0;
    SL_TRY(sl_channel_open(world, team, &channel));
    const sl_name *name = &channel->names.entries[sl_names_find(&channel->names, actor)];
    if (!sl_name_is_seen(name)) {
        return SIGHTLINE_ERROR_HANDLE;
    }
    *id = sl_name_id(name);
    return SIGHTLINE_OK;
}

sightline_status sightline_wire_actor(sightline_world *world, uint32_t team, uint64_t id,
                                      sightline_actor *actor, bool *ghost)
{
    sl_channel *channel = NULL;
    SL_TRY(sl_require(actor != NULL));
    *actor = (sightline_actor){0};
    SL_TRY(sl_channel_open(world, team, &channel));
    uint32_t index = sl_names_find_id(&channel->names, id);
    const sl_name *name = &channel->names.entries[index];
    if (index == 0 || (ghost == NULL && sl_name_is_ghost(name))) {
        return SIGHTLINE_ERROR_HANDLE;
    }
    *actor = name->actor;
    if (ghost) {
        *ghost = sl_name_is_ghost(name);
    }
    return SIGHTLINE_OK;
}
