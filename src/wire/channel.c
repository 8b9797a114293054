/* Takes a channel through its stages, and puts a packet together from its header, cells, actors
 * and checksum. docs/network.md defines the bytes. */
#include "wire/channel.h"

#include "base/leb128.h"
#include "base/little_endian.h"
#include "view/packet_format.h"
#include "wire/encode_actors.h"

/* The envelope is the header, a snapshot's width and height, and the checksum. */
enum {
    ENVELOPE_BYTES = 3 + 3 * SL_LEB128_MAX_BYTES + 2 * SL_INDEX_MAX_BYTES + SL_PACKET_CHECKSUM_BYTES
};

/* A snapshot does not say who spawned or died, and costs all that the team knows. So it replaces
 * the changes only after a gap of more than this many frames. */
enum { LONG_GAP_FRAMES = 64 };

static void destroy(sl_team_hook *hook, sl_memory *memory)
{
    sl_channel *channel = (sl_channel *)hook;
    sl_team_ids_destroy(&channel->ids);
    sl_id_lists_release_known(&channel->lists, memory);
    sl_id_lists_release_changes(&channel->lists, memory);
    sl_cell_encoder_destroy(&channel->cells);
    sl_release(memory, channel->changes.bytes);
    sl_release(memory, channel->snapshot.bytes);
    sl_release(memory, channel);
}

sl_channel *sl_channel_of(const sightline_world *world, uint32_t team)
{
    sl_team_hook **team_hooks = sl_lazy_load(&world->team_hooks);
    return team_hooks ? (sl_channel *)team_hooks[team] : NULL;
}

/* Snapshots are rare, and they and their scratch memory are far larger than the changes. */
static void release_snapshot(sl_channel *channel, sl_memory *memory)
{
    sl_release(memory, channel->snapshot.bytes);
    channel->snapshot = (sl_packet){0};
    sl_team_ids_release_scratch(&channel->ids);
    if (channel->lists.sent) {
        sl_id_lists_release_changes(&channel->lists, memory);
    }
}

static sightline_status update(sl_team_hook *hook)
{
    sl_channel *channel = (sl_channel *)hook;
    sightline_world *world = channel->ids.world;
    if (!channel->started || hook->revision == world->revision) {
        return SIGHTLINE_OK;
    }
    SL_ASSERT(world->revision == hook->revision + 1);
    SL_TRY(sl_cell_encoder_reserve(&channel->cells));
    SL_TRY(sl_team_ids_update(&channel->ids));
    sl_cell_encoder_update(&channel->cells);
    hook->revision = world->revision;
    if (channel->counted) {
        channel->can_send_changes = channel->sent_to_all;
    }
    channel->listed = channel->counted = channel->sent_to_all = false;
    channel->chosen = NULL;
    channel->changes.size = 0;
    if (channel->snapshot.bytes) {
        release_snapshot(channel, &world->memory);
    }
    return SIGHTLINE_OK;
}

static sightline_status create(sightline_world *world, uint32_t team, sl_channel **channel)
{
    void *team_hooks = NULL;
    SL_TRY(sl_lazy_get(&world->memory, SL_MEMORY_FRAME,
                       world->options.teams * sizeof(sl_team_hook *), &world->team_hooks,
                       &team_hooks));
    SL_TRY(sl_allocate(&world->memory, SL_MEMORY_FRAME, 1, sizeof **channel, channel));
    **channel = (sl_channel){.hook = {0, update, destroy},
                             .ids = {.world = world, .team = team},
                             .cells = {.world = world, .team = team}};
    ((sl_team_hook **)team_hooks)[team] = &(*channel)->hook;
    return SIGHTLINE_OK;
}

static sightline_status start(sl_channel *channel)
{
    SL_TRY(sl_team_ids_start(&channel->ids));
    channel->started = true;
    channel->hook.revision = channel->ids.world->revision;
    return SIGHTLINE_OK;
}

sightline_status sl_channel_open(sightline_world *world, uint32_t team, sl_channel **channel)
{
    SL_TRY(sl_world_require_team(world, team));
    *channel = sl_channel_of(world, team);
    if (*channel == NULL) {
        SL_TRY(create(world, team, channel));
    }
    return (*channel)->started ? update(&(*channel)->hook) : start(*channel);
}

sightline_status sl_channel_list(sl_channel *channel)
{
    if (!channel->listed) {
        SL_TRY(sl_team_ids_assign(&channel->ids));
        SL_TRY(sl_id_lists_update(&channel->lists, &channel->ids));
        channel->listed = true;
    }
    return SIGHTLINE_OK;
}

static uint8_t *write_header(uint8_t *out, const sl_channel *channel, bool snapshot)
{
    const sightline_world *world = channel->ids.world;
    *out++ = SL_PACKET_VERSION;
    *out++ = (uint8_t)(sl_explored_flags(&channel->cells, snapshot) |
                       (snapshot ? SL_PACKET_SNAPSHOT : 0) |
                       (world->options.tracked_contacts ? SL_PACKET_TRACKED_CONTACTS : 0));
    *out++ = (uint8_t)channel->ids.team;
    out = sl_leb128_write(out, world->timeline);
    out = sl_leb128_write(out, channel->packet_count + !channel->counted);
    out = sl_leb128_write(out, world->frame);
    if (snapshot) {
        out = sl_leb128_write(sl_leb128_write(out, world->options.width), world->options.height);
    }
    return out;
}

static sightline_status write_packet(sl_channel *channel, bool snapshot, sl_packet *packet)
{
    size_t cell_bytes = 0;
    size_t actor_bytes = 0;
    SL_TRY(sl_plan_cells(&channel->cells, snapshot, &cell_bytes));
    SL_TRY(sl_plan_actors(&channel->ids, &channel->lists, snapshot, &actor_bytes));
    size_t bound = ENVELOPE_BYTES + cell_bytes + actor_bytes;
    SL_TRY((snapshot ? sl_grow_exact : sl_grow)(&channel->ids.world->memory, SL_MEMORY_FRAME, bound,
                                                1, &packet->bytes));
    uint8_t *end = write_header(packet->bytes, channel, snapshot);
    end = sl_write_cells(end, &channel->cells, snapshot);
    end = sl_write_actors(end, &channel->ids, &channel->lists, snapshot);
    end = sl_write_little_endian(end, sl_checksum(packet->bytes, (size_t)(end - packet->bytes)),
                                 SL_PACKET_CHECKSUM_BYTES);
    packet->size = (size_t)(end - packet->bytes);
    SL_ASSERT(packet->size <= bound);
    return SIGHTLINE_OK;
}

static sightline_status prepare_snapshot(sl_channel *channel)
{
    if (channel->snapshot.size > 0) {
        return SIGHTLINE_OK;
    }
    bool keeps_known = channel->lists.has_known;
    sightline_status status = sl_id_lists_build_known(&channel->lists, &channel->ids);
    if (status == SIGHTLINE_OK) {
        status = write_packet(channel, true, &channel->snapshot);
    }
    if (!keeps_known) {
        sl_id_lists_release_known(&channel->lists, &channel->ids.world->memory);
    }
    return status;
}

static sightline_status choose_packet(sl_channel *channel)
{
    if (!channel->can_send_changes) {
        SL_TRY(prepare_snapshot(channel));
        channel->chosen = &channel->snapshot;
        return SIGHTLINE_OK;
    }
    SL_TRY(write_packet(channel, false, &channel->changes));
    /* If there is no memory for a snapshot, the changes will do. */
    bool long_gap = channel->ids.world->frame - channel->frame_of_last_packet > LONG_GAP_FRAMES;
    bool snapshot_is_smaller = long_gap && prepare_snapshot(channel) == SIGHTLINE_OK &&
                               channel->snapshot.size < channel->changes.size;
    channel->chosen = snapshot_is_smaller ? &channel->snapshot : &channel->changes;
    return SIGHTLINE_OK;
}

sightline_status sl_channel_prepare(sl_channel *channel, bool snapshot, const sl_packet **packet)
{
    SL_TRY(sl_channel_list(channel));
    /* Sending a snapshot forgets the changes, which the other clients may still need. */
    if (channel->chosen == NULL) {
        SL_TRY(choose_packet(channel));
    }
    if (snapshot) {
        SL_TRY(prepare_snapshot(channel));
    }
    *packet = snapshot ? &channel->snapshot : channel->chosen;
    return SIGHTLINE_OK;
}

void sl_channel_send(sl_channel *channel, bool snapshot)
{
    SL_ASSERT(channel->chosen != NULL);
    channel->sent_to_all |= !snapshot;
    if (!channel->counted) {
        channel->counted = channel->lists.sent = true;
        channel->packet_count++;
        channel->frame_of_last_packet = channel->ids.world->frame;
        channel->ids.new_ghosts = 0;
        sl_id_table_mark_sent(&channel->ids.table);
        sl_cell_encoder_mark_sent(&channel->cells);
    }
}
