#include "wire/channel.h"

#include "wire/news.h"
#include "wire/sort.h"

static void destroy(sl_annex *annex, sl_memory *memory)
{
    sl_channel *channel = (sl_channel *)annex;
    sl_names_destroy(&channel->names, memory);
    sl_contacts_destroy(&channel->contacts, memory);
    sl_release(memory, channel->news);
    sl_release(memory, channel->words);
    sl_release(memory, channel->sightings);
    sl_release(memory, channel);
}

sl_channel *sl_channel_of(const sightline_world *world, uint32_t team)
{
    sl_annex **annexes = sl_shared_get(&world->annexes);
    return annexes ? (sl_channel *)annexes[team] : NULL;
}

static sightline_status create(sightline_world *world, uint32_t team, sl_channel **channel)
{
    void *annexes = NULL;
    SL_TRY(sl_shared_need(&world->memory, SL_ACCOUNT_FRAME,
                          world->options.teams * sizeof(sl_annex *), &world->annexes, &annexes));
    SL_TRY(sl_allocate(&world->memory, SL_ACCOUNT_FRAME, 1, sizeof **channel, channel));
    **channel = (sl_channel){.annex = {destroy}, .world = world, .team = team};
    ((sl_annex **)annexes)[team] = &(*channel)->annex;
    return SIGHTLINE_OK;
}

sightline_status sl_channel_reserve(sl_channel *channel, size_t sorted, size_t named)
{
    sl_memory *memory = &channel->world->memory;
    SL_TRY(sl_reserve(memory, SL_ACCOUNT_FRAME, 2 * (sorted > named ? sorted : named),
                      sizeof(uint64_t), &channel->words));
    SL_TRY(sl_reserve(memory, SL_ACCOUNT_FRAME, named, sizeof(sl_sighting), &channel->sightings));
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
    return column &&
           sl_bitset_has(&column[(size_t)slot * channel->world->fog.verdicts.words], channel->team);
}

/* Marks as ghosts the names of the team's ghosts, and drops the rest of what it does not see. */
static void review_names(sl_channel *channel)
{
    const sightline_world *world = channel->world;
    const sl_haunt *haunt = &world->fog.ghosts.haunts[channel->team];
    const sightline_ghost *ghosts = haunt->ghosts.items;
    sl_names *names = &channel->names;
    uint64_t *haunting = memset(channel->words, 0, sl_words_for(names->count + 1) * 8);
    for (size_t i = 0; i < haunt->count; i++) {
        sl_bitset_add(haunting, sl_names_find(names, ghosts[i].actor));
    }
    for (uint32_t i = 1; i <= names->count; i++) {
        sl_name *name = &names->entries[i];
        uint32_t slot = 0;
        if (sl_bitset_has(haunting, i)) {
            sl_name_make_ghost(name);
        } else if (sl_name_is_ghost(name) ||
                   sl_world_find(world, name->actor, &slot) != SIGHTLINE_OK ||
                   !has_verdict(channel, world->fog.verdicts.seen.now, slot)) {
            sl_name_drop(name);
        }
    }
}

static void name_new_ghosts(sl_channel *channel)
{
    const sl_haunt *haunt = &channel->world->fog.ghosts.haunts[channel->team];
    const sightline_ghost *ghosts = haunt->ghosts.items;
    size_t count = 0;
    for (size_t i = 0; i < haunt->count; i++) {
        if (sl_names_find(&channel->names, ghosts[i].actor) == 0) {
            channel->sightings[count++] =
                sl_sighting_of_ghost(&channel->world->actors.grid, &ghosts[i]);
        }
    }
    sl_channel_name(channel, count, true);
}

/* Also collects the contacts. */
static void name_new_actors(sl_channel *channel)
{
    const sl_actors *actors = &channel->world->actors;
    const sl_verdicts *verdicts = &channel->world->fog.verdicts;
    size_t count = 0;
    channel->contacts.count = 0;
    for (uint32_t slot = 0; slot < actors->slots; slot++) {
        if (has_verdict(channel, verdicts->contact.now, slot)) {
            sl_contacts_add(&channel->contacts, sl_actor_handle(actors, actors->now, slot));
        } else if (has_verdict(channel, verdicts->seen.now, slot)) {
            sightline_actor actor = sl_actor_handle(actors, actors->now, slot);
            if (sl_names_find(&channel->names, actor) == 0) {
                channel->sightings[count++] = sl_sighting_of_actor(
                    &actors->grid, actor, &actors->now[slot], SIGHTLINE_REASON_ENTERED);
            }
        }
    }
    sl_channel_name(channel, count, false);
}

/* Without the deltas in between: whatever has an id and is still known keeps it. */
static sightline_status catch_up(sl_channel *channel)
{
    sightline_world *world = channel->world;
    size_t known = world->fog.ghosts.haunts[channel->team].count;
    size_t contacts = 0;
    for (uint32_t slot = 0; slot < world->actors.slots; slot++) {
        known += has_verdict(channel, world->fog.verdicts.seen.now, slot);
        contacts += has_verdict(channel, world->fog.verdicts.contact.now, slot);
    }
    SL_TRY(sl_channel_reserve(channel, contacts + sl_words_for(channel->names.count + 1), known));
    SL_TRY(sl_contacts_reserve(&channel->contacts, &world->memory, contacts));
    review_names(channel);
    name_new_ghosts(channel);
    name_new_actors(channel);
    sl_contacts_locate(&channel->contacts, world, channel->words);
    channel->news_size = 0;
    return SIGHTLINE_OK;
}

sightline_status sl_channel_open(sightline_world *world, uint32_t team, sl_channel **channel)
{
    SL_TRY(sl_world_require_team(world, team));
    *channel = sl_channel_of(world, team);
    if (*channel == NULL) {
        SL_TRY(create(world, team, channel));
    }
    sl_channel *own = *channel;
    if (!own->started || own->revision != world->revision) {
        bool follows = own->started && own->revision + 1 == world->revision;
        SL_TRY(follows ? sl_news_take(own) : catch_up(own));
        own->started = true;
        own->revision = world->revision;
    }
    return SIGHTLINE_OK;
}
