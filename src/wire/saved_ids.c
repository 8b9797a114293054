/* For each team with ids: one more than its number; its ids, ascending, as gaps; the gap to its
 * next id; and which of those ids each actor that it sees has, in order of spawning, and then each
 * of its ghosts. A 0 ends the teams. The world says how many ids there are. */
#include "wire/saved_ids.h"

#include "view/packet_format.h"
#include "wire/channel.h"

/* A walk over what has an id. `at` runs through the ranks, and then through the ghosts. */
typedef struct tour {
    const sl_channel *channel;
    size_t at;
    sightline_actor actor;
    bool ghost;
} tour;

static bool tour_next(tour *walk)
{
    const sightline_world *world = walk->channel->world;
    const sl_actors *actors = &world->actors;
    const sl_actor_visibility *visibility = &world->fog.visibility;
    uint32_t team = walk->channel->team;
    while (walk->at < actors->spawn_index_count) {
        uint32_t slot = actors->by_spawn_index[walk->at++];
        if (slot != SL_NO_SLOT &&
            sl_bitset_has(&visibility->seen.now[(size_t)slot * visibility->words], team)) {
            walk->actor = sl_actor_handle(actors, actors->now, slot);
            return true;
        }
    }
    const sl_team_ghosts *team_ghosts = &world->fog.ghosts.by_team[team];
    if (walk->at - actors->spawn_index_count == team_ghosts->count) {
        return false;
    }
    walk->actor =
        ((const sightline_ghost *)team_ghosts->ghosts.items)[walk->at++ - actors->spawn_index_count]
            .actor;
    walk->ghost = true;
    return true;
}

static void export_team(sl_channel *channel, const sl_matrix_sink *sink)
{
    sl_names *names = &channel->names;
    sl_names_sweep(names);
    sink->number(sink->context, channel->team + 1U);
    uint64_t last = 0;
    for (uint32_t i = 1; i <= names->count; i++) {
        sink->number(sink->context, sl_name_id(&names->entries[i]) - last - 1);
        last = sl_name_id(&names->entries[i]);
    }
    sink->number(sink->context, names->last_id - last);
    for (tour walk = {.channel = channel}; tour_next(&walk);) {
        sink->number(sink->context, sl_names_find(names, walk.actor));
    }
}

sightline_status sl_wire_export(const sightline_world *world, const sl_matrix_sink *sink)
{
    for (uint32_t team = 0; team < world->options.teams; team++) {
        sl_channel *channel = sl_channel_of(world, team);
        if (channel && channel->started) {
            SL_TRY(sl_channel_open(channel->world, team, &channel));
            export_team(channel, sink);
        }
    }
    sink->number(sink->context, 0);
    return SIGHTLINE_OK;
}

static sightline_status take(const sl_matrix_source *source, uint64_t least, uint64_t most,
                             uint64_t *value)
{
    return source->number(source->context, value) && *value >= least && *value <= most
               ? SIGHTLINE_OK
               : SIGHTLINE_ERROR_DAMAGED;
}

/* Moves `*id` up by a gap from the stream. Half of the ids stay free, which no game can use up. */
static sightline_status skip_ids(const sl_matrix_source *source, uint64_t *id)
{
    uint64_t gap = 0;
    SL_TRY(take(source, 0, SL_ID_LIMIT / 2, &gap));
    *id += gap;
    return *id <= SL_ID_LIMIT / 2 ? SIGHTLINE_OK : SIGHTLINE_ERROR_DAMAGED;
}

/* The channel has just given fresh ids to the right things, and these are now replaced. */
static sightline_status import_team(sl_channel *channel, const sl_matrix_source *source)
{
    sl_names *names = &channel->names;
    uint32_t count = names->count;
    names->count = 0;
    sl_names_sweep(names);
    names->last_id = 0;
    while (names->count < count) {
        SL_TRY(skip_ids(source, &names->last_id));
        names->entries[++names->count] = (sl_name){++names->last_id << 1, {0}};
    }
    SL_TRY(skip_ids(source, &names->last_id));
    for (tour walk = {.channel = channel}; tour_next(&walk);) {
        uint64_t index = 0;
        SL_TRY(take(source, 1, count, &index));
        sl_name *name = &names->entries[index];
        if (name->actor.bits != 0 || walk.actor.bits == 0 ||
            sl_names_find(names, walk.actor) != 0) {
            return SIGHTLINE_ERROR_DAMAGED;
        }
        name->actor = walk.actor;
        if (walk.ghost) {
            sl_name_make_ghost(name);
        }
        sl_names_index(names, (uint32_t)index);
    }
    return SIGHTLINE_OK;
}

sightline_status sl_wire_import(sightline_world *world, const sl_matrix_source *source)
{
    for (uint64_t last = 0;;) {
        uint64_t mark = 0;
        SL_TRY(take(source, 0, world->options.teams, &mark));
        if (mark <= last) {
            return mark == 0 ? SIGHTLINE_OK : SIGHTLINE_ERROR_DAMAGED;
        }
        sl_channel *channel = NULL;
        SL_TRY(sl_channel_open(world, (uint32_t)mark - 1, &channel));
        SL_TRY(import_team(channel, source));
        channel->sent = true; /* clients that had the saved frame can go on from it */
        last = mark;
    }
}
