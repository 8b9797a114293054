#include "wire/channel.h"

static void destroy(sl_team_hook *hook, sl_memory *memory)
{
    sl_channel *channel = (sl_channel *)hook;
    sl_actor_encoder_destroy(&channel->encoder, memory);
    sl_release(memory, channel);
}

sl_channel *sl_channel_of(const sightline_world *world, uint32_t team)
{
    sl_team_hook **team_hooks = sl_lazy_load(&world->team_hooks);
    return team_hooks ? (sl_channel *)team_hooks[team] : NULL;
}

/* Applies the deltas of the world's revision, unless that has been done. The ids must follow
 * every revision, even one for which no packet is written. Otherwise an id that survived the gap
 * would tell the client that its actor had not been replaced in the fog. */
static sightline_status update(sl_team_hook *hook)
{
    sl_channel *channel = (sl_channel *)hook;
    uint64_t revision = channel->encoder.world->revision;
    if (channel->started && channel->hook.revision != revision) {
        SL_ASSERT(revision == channel->hook.revision + 1);
        SL_TRY(sl_actor_encoder_update(&channel->encoder));
        channel->hook.revision = revision;
        channel->sent_previous = channel->sent;
        channel->sent = false;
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
    **channel =
        (sl_channel){.hook = {0, update, destroy}, .encoder = {.world = world, .team = team}};
    ((sl_team_hook **)team_hooks)[team] = &(*channel)->hook;
    return SIGHTLINE_OK;
}

static sightline_status start(sl_channel *channel)
{
    SL_ASSERT(!channel->started);
    SL_TRY(sl_actor_encoder_start(&channel->encoder));
    channel->started = true;
    channel->hook.revision = channel->encoder.world->revision;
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
