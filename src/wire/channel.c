#include "wire/channel.h"

#include "wire/encode_actors.h"
#include "wire/key_sort.h"

static void destroy(sl_team_hook *hook, sl_memory *memory)
{
    sl_channel *channel = (sl_channel *)hook;
    sl_names_destroy(&channel->names, memory);
    sl_contacts_destroy(&channel->contacts, memory);
    sl_release(memory, channel->news);
    sl_release(memory, channel->words);
    sl_release(memory, channel->sightings);
    sl_release(memory, channel);
}

sl_channel *sl_channel_of(const sightline_world *world, uint32_t team)
{
    sl_team_hook **team_hooks = sl_lazy_load(&world->team_hooks);
    return team_hooks ? (sl_channel *)team_hooks[team] : NULL;
}

/* Ids must follow every frame, asked for or not. Across a gap, an id that stayed would tell that
 * its actor had not been replaced in the fog meanwhile. */
static sightline_status before_step(sl_team_hook *hook)
{
    sl_channel *channel = (sl_channel *)hook;
    if (channel->started && channel->hook.revision != channel->world->revision) {
        SL_TRY(sl_news_take(channel));
        channel->hook.revision = channel->world->revision;
        channel->follows = channel->sent;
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
    **channel = (sl_channel){.hook = {0, before_step, destroy}, .world = world, .team = team};
    ((sl_team_hook **)team_hooks)[team] = &(*channel)->hook;
    return SIGHTLINE_OK;
}

sightline_status sl_channel_reserve(sl_channel *channel, size_t sorted, size_t named)
{
    sl_memory *memory = &channel->world->memory;
    SL_TRY(sl_grow(memory, SL_MEMORY_FRAME, 2 * (sorted > named ? sorted : named), sizeof(uint64_t),
                   &channel->words));
    SL_TRY(sl_grow(memory, SL_MEMORY_FRAME, named, sizeof(sl_sighting), &channel->sightings));
    return sl_names_reserve(&channel->names, memory, named);
}

void sl_channel_name(sl_channel *channel, size_t count, bool ghosts)
{
    sl_sightings_order(channel->sightings, count, channel->words);
    for (size_t i = 0; i < count; i++) {
        sl_names_add(&channel->names, channel->sightings[sl_word_index(channel->words[i])].actor,
                     ghosts);
    }
}

static bool has_verdict(const sl_channel *channel, const uint64_t *column, uint32_t slot)
{
    return column && sl_bitset_has(&column[(size_t)slot * channel->world->fog.visibility.words],
                                   channel->team);
}

static void name_ghosts(sl_channel *channel)
{
    const sl_team_ghosts *team_ghosts = &channel->world->fog.ghosts.by_team[channel->team];
    const sightline_ghost *ghosts = team_ghosts->ghosts.items;
    for (size_t i = 0; i < team_ghosts->count; i++) {
        channel->sightings[i] = sl_sighting_of_ghost(&channel->world->actors.grid, &ghosts[i]);
    }
    sl_channel_name(channel, team_ghosts->count, true);
}

/* Also collects the contacts. */
static void name_actors(sl_channel *channel)
{
    const sl_actors *actors = &channel->world->actors;
    const sl_actor_visibility *visibility = &channel->world->fog.visibility;
    size_t count = 0;
    for (uint32_t slot = 0; slot < actors->slots; slot++) {
        if (has_verdict(channel, visibility->contact.now, slot)) {
            sl_contacts_add(&channel->contacts, sl_actor_handle(actors, actors->now, slot));
        } else if (has_verdict(channel, visibility->seen.now, slot)) {
            channel->sightings[count++] =
                sl_sighting_of_actor(&actors->grid, sl_actor_handle(actors, actors->now, slot),
                                     &actors->now[slot], SIGHTLINE_REASON_ENTERED);
        }
    }
    sl_channel_name(channel, count, false);
}

/* From what the team knows now, whatever came before. */
static sightline_status start(sl_channel *channel)
{
    sightline_world *world = channel->world;
    size_t known = world->fog.ghosts.by_team[channel->team].count;
    size_t contacts = 0;
    for (uint32_t slot = 0; slot < world->actors.slots; slot++) {
        known += has_verdict(channel, world->fog.visibility.seen.now, slot);
        contacts += has_verdict(channel, world->fog.visibility.contact.now, slot);
    }
    SL_TRY(sl_channel_reserve(channel, contacts, known));
    SL_TRY(sl_contacts_reserve(&channel->contacts, &world->memory, contacts));
    name_ghosts(channel);
    name_actors(channel);
    sl_contacts_locate(&channel->contacts, world, channel->words);
    channel->started = true;
    channel->hook.revision = world->revision;
    return SIGHTLINE_OK;
}

sightline_status sl_channel_open(sightline_world *world, uint32_t team, sl_channel **channel)
{
    SL_TRY(sl_world_require_team(world, team));
    *channel = sl_channel_of(world, team);
    if (*channel == NULL) {
        SL_TRY(create(world, team, channel));
    }
    return (*channel)->started ? before_step(&(*channel)->hook) : start(*channel);
}
