/* This file implements <sightline/wire.h>. It puts a packet together from its header, cells,
 * actors and checksum, and looks up wire ids. docs/network.md defines the bytes. */
#include <sightline/wire.h>

#include "base/hash.h"
#include "base/little_endian.h"
#include "view/packet_format.h"
#include "wire/channel.h"
#include "wire/encode_cells.h"

/* The envelope is the header, a snapshot's width and height, and the checksum. */
enum {
    ENVELOPE_BYTES = 3 + 2 * SL_LEB128_MAX_BYTES + 2 * SL_INDEX_MAX_BYTES + SL_PACKET_CHECKSUM_BYTES
};

/* A plan gives the kind of a team's next packet, and the most bytes that it can take. */
typedef struct packet_plan {
    sl_channel *channel;
    bool snapshot;
    size_t bound;
} packet_plan;

/* Plans the packet and allocates all that it needs, so that writing it cannot fail. */
static sightline_status plan_packet(sightline_world *world, uint32_t team, bool snapshot,
                                    packet_plan *plan)
{
    sl_channel *channel = NULL;
    SL_TRY(sl_channel_open(world, team, &channel));
    *plan = (packet_plan){channel, snapshot || !channel->sent_previous, ENVELOPE_BYTES};
    if (!plan->snapshot) {
        plan->bound +=
            sl_patches_bound(world->fog.deltas[team].cell_count) + channel->encoder.changes_size;
        return SIGHTLINE_OK;
    }
    plan->bound += sl_patches_bound(sl_count_patches(world, team, SL_CELLS_VISIBLE)) +
                   sl_patches_bound(sl_count_patches(world, team, SL_CELLS_EXPLORED_ONLY)) +
                   sl_actor_snapshot_bound(&channel->encoder);
    return sl_actor_encoder_reserve_snapshot(&channel->encoder);
}

static uint8_t *write_header(uint8_t *out, const sl_actor_encoder *encoder, uint8_t flags)
{
    const sightline_world *world = encoder->world;
    *out++ = SL_PACKET_VERSION;
    *out++ = flags;
    *out++ = (uint8_t)encoder->team;
    return sl_leb128_write(sl_leb128_write(out, world->revision), world->revision - world->frame);
}

static uint8_t *write_changes(uint8_t *out, const sl_actor_encoder *encoder)
{
    const sightline_deltas *deltas = &encoder->world->fog.deltas[encoder->team];
    out = write_header(out, encoder,
                       deltas->explored_all         ? SL_PACKET_EXPLORED_ALL
                       : deltas->explored_forgotten ? SL_PACKET_FORGOTTEN
                                                    : 0);
    out = sl_write_changed_patches(out, deltas, encoder->world->options.width);
    memcpy(out, encoder->changes, encoder->changes_size);
    return out + encoder->changes_size;
}

static uint8_t *write_snapshot(uint8_t *out, const sl_actor_encoder *encoder)
{
    const sightline_world *world = encoder->world;
    bool all_explored = world->fog.cells.by_team[encoder->team].all_explored;
    out = write_header(out, encoder,
                       SL_PACKET_SNAPSHOT | (all_explored ? SL_PACKET_EXPLORED_ALL : 0));
    out = sl_leb128_write(sl_leb128_write(out, world->options.width), world->options.height);
    out = sl_write_patches(out, world, encoder->team, SL_CELLS_VISIBLE);
    if (!all_explored) {
        out = sl_write_patches(out, world, encoder->team, SL_CELLS_EXPLORED_ONLY);
    }
    return sl_write_actor_snapshot(out, encoder);
}

static sightline_status find_bound(sightline_world *world, uint32_t team, bool snapshot,
                                   size_t *bound)
{
    packet_plan plan;
    SL_REQUIRE_POINTER(bound);
    *bound = 0;
    SL_TRY(plan_packet(world, team, snapshot, &plan));
    *bound = plan.bound;
    return SIGHTLINE_OK;
}

static sightline_status write_packet(sightline_world *world, uint32_t team, bool snapshot,
                                     uint8_t *packet, size_t capacity, size_t *size)
{
    packet_plan plan;
    SL_REQUIRE_POINTER(size);
    SL_REQUIRE_ARRAY(packet, capacity);
    *size = 0;
    SL_TRY(plan_packet(world, team, snapshot, &plan));
    if (packet == NULL || capacity < plan.bound) {
        *size = plan.bound;
        return SL_FAIL(SIGHTLINE_ERROR_BUFFER, "capacity is %zu, and the packet may need %zu",
                       capacity, plan.bound);
    }
    uint8_t *end = plan.snapshot ? write_snapshot(packet, &plan.channel->encoder)
                                 : write_changes(packet, &plan.channel->encoder);
    end = sl_write_little_endian(end, sl_checksum(packet, (size_t)(end - packet)),
                                 SL_PACKET_CHECKSUM_BYTES);
    *size = (size_t)(end - packet);
    SL_ASSERT(*size <= plan.bound);
    plan.channel->sent = true;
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
    SL_REQUIRE_POINTER(id);
    *id = 0;
    SL_TRY(sl_channel_open(world, team, &channel));
    const sl_id_entry *entry =
        &channel->encoder.ids.entries[sl_id_table_find(&channel->encoder.ids, actor)];
    if (!sl_id_entry_is_visible(entry)) {
        return SL_FAIL(SIGHTLINE_ERROR_HANDLE, "the team does not see the actor");
    }
    *id = sl_id_entry_id(entry);
    return SIGHTLINE_OK;
}

sightline_status sightline_wire_actor(sightline_world *world, uint32_t team, uint64_t id,
                                      sightline_actor *actor, bool *ghost)
{
    sl_channel *channel = NULL;
    SL_REQUIRE_POINTER(actor);
    *actor = (sightline_actor){0};
    SL_TRY(sl_channel_open(world, team, &channel));
    uint32_t index = sl_id_table_find_id(&channel->encoder.ids, id);
    const sl_id_entry *entry = &channel->encoder.ids.entries[index];
    if (index == 0 || (ghost == NULL && sl_id_entry_is_ghost(entry))) {
        return SL_FAIL(SIGHTLINE_ERROR_HANDLE, "the wire id names nothing that the team sees");
    }
    *actor = entry->actor;
    if (ghost) {
        *ghost = sl_id_entry_is_ghost(entry);
    }
    return SIGHTLINE_OK;
}
