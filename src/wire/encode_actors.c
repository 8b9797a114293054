#include "wire/encode_actors.h"

#include "wire/key_sort.h"

/* An id and an age; a cell, a team and a size; a position. */
enum { GHOST_BYTES = 2 * SL_LEB128_MAX_BYTES + 8 + 16 };

static size_t ids_bound(size_t count)
{
    return (count + 1) * SL_LEB128_MAX_BYTES;
}

static size_t ghosts_bound(size_t count)
{
    return SL_LEB128_MAX_BYTES + count * GHOST_BYTES;
}

/* The ids that lie between `*last` and the name's, to which it also moves `*last`. */
static uint64_t gap_to(const sl_name *name, uint64_t *last)
{
    uint64_t gap = sl_name_id(name) - *last - 1;
    *last = sl_name_id(name);
    return gap;
}

static uint8_t *write_coordinate(uint8_t *out, double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return sl_write_little_endian(out, bits, sizeof bits);
}

static uint8_t *write_ghost(uint8_t *out, const sightline_ghost *ghost, uint64_t frame)
{
    out = sl_leb128_write(out, frame - ghost->frame);
    out = sl_leb128_write(out, (uint64_t)ghost->cell.x);
    out = sl_leb128_write(out, (uint64_t)ghost->cell.y);
    out = sl_leb128_write(out, ghost->team == SIGHTLINE_TEAM_NONE ? 0 : ghost->team + 1U);
    out = sl_leb128_write(out, ghost->width - 1U);
    out = sl_leb128_write(out, ghost->height - 1U);
    return write_coordinate(write_coordinate(out, ghost->position.x), ghost->position.y);
}

/* In order of id. Those that are `dropped` are only named, and lose their ids. */
static uint8_t *write_ghosts(uint8_t *out, const sl_channel *channel, const sightline_ghost *ghosts,
                             size_t count, bool dropped)
{
    uint64_t *words = channel->words;
    for (size_t i = 0; i < count; i++) {
        words[i] = sl_sort_word(sl_names_find(&channel->names, ghosts[i].actor), i);
    }
    sl_sort_words(words, count, NULL, NULL);
    out = sl_leb128_write(out, count);
    uint64_t last = 0;
    for (size_t i = 0; i < count; i++) {
        sl_name *name = &channel->names.entries[sl_word_key(words[i])];
        out = sl_leb128_write(out, gap_to(name, &last));
        if (dropped) {
            sl_name_drop(name);
        } else {
            out = write_ghost(out, &ghosts[sl_word_index(words[i])], channel->world->frame);
            sl_name_make_ghost(name);
        }
    }
    return out;
}

/* After the ghosts that they leave, which take over their ids. */
static uint8_t *write_hidden(uint8_t *out, const sl_channel *channel,
                             const sightline_actor_delta *hidden, size_t count)
{
    const sl_names *names = &channel->names;
    uint64_t *words = channel->words;
    /* A loop of its own, so that the cache misses overlap. */
    for (size_t i = 0; i < count; i++) {
        SL_PREFETCH(&names->entries[*sl_names_bucket(names, hidden[i].actor)]);
    }
    for (size_t i = 0; i < count; i++) {
        words[i] = sl_sort_word(sl_names_find(names, hidden[i].actor),
                                hidden[i].reason == SIGHTLINE_REASON_REMOVED);
    }
    sl_sort_words(words, count, NULL, NULL);
    out = sl_leb128_write(out, count);
    uint64_t last = 0;
    for (size_t i = 0; i < count; i++) {
        sl_name *name = &names->entries[sl_word_key(words[i])];
        out = sl_leb128_write(out, gap_to(name, &last) << 1 | sl_word_index(words[i]));
        if (!sl_name_is_ghost(name)) {
            sl_name_drop(name);
        }
    }
    return out;
}

static uint8_t *write_shown(uint8_t *out, sl_channel *channel, const sightline_actor_delta *shown,
                            size_t count)
{
    const sl_actors *actors = &channel->world->actors;
    for (size_t i = 0; i < count; i++) {
        SL_PREFETCH(sl_names_bucket(&channel->names, shown[i].actor));
        channel->sightings[i] = sl_sighting_of_actor(
            &actors->grid, shown[i].actor, &actors->now[sl_handle_slot(shown[i].actor.bits)],
            shown[i].reason);
    }
    sl_channel_name(channel, count, false);
    out = sl_leb128_write(out, count);
    memset(out, 0, (count + 7) / 8);
    for (size_t i = 0; i < count; i++) {
        bool spawned = shown[sl_word_index(channel->words[i])].reason == SIGHTLINE_REASON_SPAWNED;
        out[i / 8] |= (uint8_t)(spawned << i % 8);
    }
    return out + (count + 7) / 8;
}

static sightline_status make_room(sl_channel *channel, const sightline_deltas *deltas)
{
    sl_memory *memory = &channel->world->memory;
    size_t contacts = channel->contacts.count + deltas->contacts_gained_count;
    size_t bound = ids_bound(deltas->ghosts_dropped_count) +
                   ghosts_bound(deltas->ghosts_added_count) + ids_bound(deltas->hidden_count) +
                   ids_bound(deltas->shown_count / 8 + 1) + 2 * sl_contacts_bound(contacts);
    SL_TRY(sl_grow(memory, SL_MEMORY_FRAME, bound, 1, &channel->news));
    SL_TRY(sl_contacts_reserve(&channel->contacts, memory, contacts));
    return sl_channel_reserve(channel,
                              deltas->ghosts_dropped_count + deltas->hidden_count + contacts,
                              deltas->shown_count);
}

sightline_status sl_news_take(sl_channel *channel)
{
    const sightline_world *world = channel->world;
    const sightline_deltas *deltas = &world->fog.deltas[channel->team];
    SL_TRY(make_room(channel, deltas));
    uint8_t *out = channel->news;
    out = write_ghosts(out, channel, deltas->ghosts_dropped, deltas->ghosts_dropped_count, true);
    out = write_ghosts(out, channel, deltas->ghosts_added, deltas->ghosts_added_count, false);
    out = write_hidden(out, channel, deltas->hidden, deltas->hidden_count);
    out = write_shown(out, channel, deltas->shown, deltas->shown_count);

    sl_contacts_prune(&channel->contacts, world, channel->team);
    for (size_t i = 0; i < deltas->contacts_gained_count; i++) {
        sl_contacts_add(&channel->contacts, deltas->contacts_gained[i].actor);
    }
    sl_contacts_locate(&channel->contacts, world, channel->words);
    out = sl_write_contact_changes(out, &channel->contacts);
    channel->news_size = (size_t)(out - channel->news);
    return SIGHTLINE_OK;
}

static size_t count_seen(const sl_names *names)
{
    size_t count = 0;
    for (uint32_t i = 1; i <= names->count; i++) {
        count += sl_name_is_seen(&names->entries[i]);
    }
    return count;
}

size_t sl_knowledge_bound(const sl_channel *channel)
{
    return SL_LEB128_MAX_BYTES + ids_bound(count_seen(&channel->names)) +
           ghosts_bound(channel->world->fog.ghosts.by_team[channel->team].count) +
           sl_contacts_bound(channel->contacts.count);
}

uint8_t *sl_write_knowledge(uint8_t *out, const sl_channel *channel)
{
    const sl_names *names = &channel->names;
    const sl_team_ghosts *team_ghosts = &channel->world->fog.ghosts.by_team[channel->team];
    out = sl_leb128_write(out, names->last_id);
    out = sl_leb128_write(out, count_seen(names));
    uint64_t last = 0;
    for (uint32_t i = 1; i <= names->count; i++) {
        if (sl_name_is_seen(&names->entries[i])) {
            out = sl_leb128_write(out, gap_to(&names->entries[i], &last));
        }
    }
    out = write_ghosts(out, channel, team_ghosts->ghosts.items, team_ghosts->count, false);
    return sl_write_contacts(out, &channel->contacts);
}
