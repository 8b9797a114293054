#include "wire/packets.h"

#include <stdlib.h>
#include <string.h>

#include "base/bitset.h"
#include "base/hash.h"
#include "base/little_endian.h"
#include "support/testing.h"
#include "view/packet_format.h"

packet packet_of(sightline_world *world, uint32_t team)
{
    size_t bound = 0;
    assert_ok(sightline_wire_bound(world, team, &bound));
    packet result = {zeroed(bound, 1), 0};
    assert_ok(sightline_wire_encode(world, team, result.bytes, bound, &result.size));
    assert_in_range(result.size, 1, bound);
    return result;
}

packet snapshot_of(sightline_world *world, uint32_t team)
{
    size_t bound = 0;
    assert_ok(sightline_wire_snapshot_bound(world, team, &bound));
    packet result = {zeroed(bound, 1), 0};
    assert_ok(sightline_wire_snapshot(world, team, result.bytes, bound, &result.size));
    assert_in_range(result.size, 1, bound);
    return result;
}

bool packet_is_snapshot(packet input)
{
    return (input.bytes[1] & SL_PACKET_SNAPSHOT) != 0;
}

packet packet_sealed(const uint8_t *body, size_t size)
{
    packet result = {zeroed(size + SL_PACKET_CHECKSUM_BYTES, 1), size + SL_PACKET_CHECKSUM_BYTES};
    memcpy(result.bytes, body, size);
    sl_write_little_endian(result.bytes + size, sl_checksum(body, size), SL_PACKET_CHECKSUM_BYTES);
    return result;
}

void assert_same_packets(packet one, packet other)
{
    assert_int_equal(one.size, other.size);
    assert_memory_equal(one.bytes, other.bytes, one.size);
    free(one.bytes);
    free(other.bytes);
}

void deliver(sightline_view *view, packet input)
{
    assert_ok(sightline_view_apply(view, input.bytes, input.size));
    free(input.bytes);
}

static sightline_world_options options_of(const sightline_world *world)
{
    sightline_world_options options = sightline_world_defaults(0, 0);
    assert_ok(sightline_world_get_options(world, &options));
    return options;
}

sightline_view *view_for(const sightline_world *world, uint32_t team)
{
    sightline_world_options grid = options_of(world);
    sightline_view_options options = sightline_view_defaults(grid.width, grid.height, team);
    sightline_view *view = NULL;
    assert_ok(sightline_view_create(&options, &view));
    return view;
}

sightline_view_state state_of(const sightline_view *view)
{
    sightline_view_state state;
    assert_ok(sightline_view_get(view, &state));
    return state;
}

sightline_wire_state ids_of(sightline_world *world, uint32_t team)
{
    sightline_wire_state ids;
    assert_ok(sightline_wire_get(world, team, &ids));
    return ids;
}

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    return sl_mix(hash, sl_checksum(bytes, size));
}

static uint64_t hash_lists(uint64_t hash, sightline_view_lists lists)
{
    hash = hash_bytes(hash, lists.actors, lists.actor_count * sizeof *lists.actors);
    for (size_t i = 0; i < lists.ghost_count; i++) {
        hash = hash_bytes(sl_mix(hash, lists.ghosts[i].type), &lists.ghosts[i],
                          offsetof(sightline_view_ghost, height) + sizeof(uint16_t));
    }
    hash = hash_bytes(hash, lists.tracked, lists.tracked_count * sizeof *lists.tracked);
    return hash_bytes(hash, lists.contacts, lists.contact_count * sizeof *lists.contacts);
}

uint64_t view_hash(const sightline_view *view, uint32_t height)
{
    sightline_view_state state = state_of(view);
    uint64_t hash = sl_mix(state.frame, state.revision);
    hash = hash_bytes(hash, state.visible, state.stride * height);
    hash = hash_bytes(hash, state.explored, state.stride * height);
    hash = hash_bytes(hash, state.patches, state.patch_count * sizeof *state.patches);
    hash = hash_bytes(hash, &state.changed, sizeof state.changed);
    return hash_lists(hash_lists(hash_lists(hash, state.known), state.gained), state.lost);
}

static void assert_cells(const sightline_view_state *state, sightline_world *world, uint32_t team)
{
    size_t size = state->stride * options_of(world).height;
    uint8_t *bits = zeroed(size, 1);
    assert_ok(sightline_team_visible_cells(world, team, bits, size));
    assert_memory_equal(state->visible, bits, size);
    assert_ok(sightline_team_explored_cells(world, team, bits, size));
    assert_memory_equal(state->explored, bits, size);
    free(bits);
}

static sightline_actor_options options_of_actor(const sightline_world *world, sightline_actor actor)
{
    sightline_actor_options options = sightline_actor_defaults();
    assert_ok(sightline_actor_get(world, actor, &options));
    return options;
}

static void assert_same_ids(sightline_view_lists client, sightline_wire_lists server)
{
    assert_int_equal(client.actor_count, server.actor_count);
    assert_int_equal(client.ghost_count, server.ghost_count);
    assert_int_equal(client.tracked_count, server.tracked_count);
    for (size_t i = 0; i < client.actor_count; i++) {
        assert_int_equal(client.actors[i].id, server.actors[i].wire_id);
        assert_int_equal(client.actors[i].type, server.actors[i].type);
    }
    for (size_t i = 0; i < client.ghost_count; i++) {
        assert_int_equal(client.ghosts[i].id, server.ghosts[i].wire_id);
        assert_int_equal(client.ghosts[i].type, server.ghosts[i].type);
    }
    for (size_t i = 0; i < client.tracked_count; i++) {
        assert_int_equal(client.tracked[i].id, server.tracked[i].wire_id);
        assert_int_equal(server.tracked[i].type, 0);
    }
}

static void assert_actors(sightline_view_lists known, sightline_world *world, uint32_t team)
{
    const sightline_wire_entry *entries = ids_of(world, team).known.actors;
    size_t count = 0;
    assert_ok(sightline_team_actors(world, team, NULL, 0, &count));
    assert_int_equal(known.actor_count, count);
    for (size_t i = 0; i < count; i++) {
        sightline_actor actor;
        bool seen = false;
        uint64_t id = 0;
        assert_true(i == 0 || known.actors[i - 1].id < known.actors[i].id);
        assert_ok(sightline_wire_actor(world, team, known.actors[i].id, &actor, NULL));
        assert_ok(sightline_team_sees_actor(world, team, actor, &seen));
        assert_true(seen);
        assert_ok(sightline_wire_id(world, team, actor, &id));
        assert_int_equal(id, known.actors[i].id);
        assert_int_equal(entries[i].actor.bits, actor.bits);
        assert_int_equal(entries[i].game_id, options_of_actor(world, actor).id);
        assert_int_equal(entries[i].type, options_of_actor(world, actor).type);
    }
}

static void assert_ghosts(sightline_view_lists known, sightline_world *world, uint32_t team)
{
    const sightline_wire_entry *entries = ids_of(world, team).known.ghosts;
    const sightline_ghost *ghosts = NULL;
    size_t count = 0;
    assert_ok(sightline_team_ghosts(world, team, &ghosts, &count));
    assert_int_equal(known.ghost_count, count);
    for (size_t i = 0; i < count; i++) {
        sightline_actor actor;
        bool ghost = false;
        uint64_t id = known.ghosts[i].id;
        assert_true(i == 0 || known.ghosts[i - 1].id < id);
        assert_ok(sightline_wire_actor(world, team, id, &actor, &ghost));
        assert_true(ghost);
        size_t at = 0;
        while (ghosts[at].actor.bits != actor.bits) {
            assert_true(++at < count);
        }
        const sightline_ghost *real = &ghosts[at];
        sightline_view_ghost expected = {id,         real->frame, real->position, real->cell,
                                         real->team, real->width, real->height,   real->type};
        assert_int_equal(entries[i].actor.bits, actor.bits);
        assert_int_equal(entries[i].game_id, real->id);
        assert_ghost_equal(sightline_view_ghost, &known.ghosts[i], &expected);
    }
}

static int compare_cells(const void *first, const void *second)
{
    const sightline_cell *a = first;
    const sightline_cell *b = second;
    return a->y != b->y ? a->y - b->y : a->x - b->x;
}

static void assert_contacts(sightline_view_lists known, sightline_world *world, uint32_t team)
{
    size_t count = 0;
    sightline_actor *actors = zeroed(known.contact_count + 1, sizeof *actors);
    sightline_cell *cells = zeroed(known.contact_count + 1, sizeof *cells);
    assert_ok(sightline_team_contacts(world, team, actors, known.contact_count, &count));
    assert_int_equal(known.contact_count, count);
    for (size_t i = 0; i < count; i++) {
        sightline_actor_options options = sightline_actor_defaults();
        uint64_t id = 0;
        assert_ok(sightline_actor_get(world, actors[i], &options));
        assert_status(sightline_wire_id(world, team, actors[i], &id), SIGHTLINE_ERROR_HANDLE);
        cells[i] = options.cell;
    }
    qsort(cells, count, sizeof *cells, compare_cells);
    assert_memory_equal(known.contacts, cells, count * sizeof *cells);
    free(actors);
    free(cells);
}

static void assert_tracked(sightline_view_lists known, sightline_world *world, uint32_t team)
{
    const sightline_wire_entry *entries = ids_of(world, team).known.tracked;
    size_t count = 0;
    assert_ok(sightline_team_contacts(world, team, NULL, 0, &count));
    assert_int_equal(known.tracked_count, count);
    assert_int_equal(known.contact_count, 0);
    for (size_t i = 0; i < count; i++) {
        sightline_actor actor;
        sightline_team_set sensing;
        assert_ok(sightline_wire_actor(world, team, known.tracked[i].id, &actor, NULL));
        assert_ok(sightline_actor_known_to(world, actor, NULL, &sensing));
        assert_true(sl_bitset_has(sensing.words, team));
        sightline_actor_options options = options_of_actor(world, actor);
        assert_memory_equal(&known.tracked[i].cell, &options.cell, sizeof options.cell);
        assert_int_equal(entries[i].actor.bits, actor.bits);
        assert_int_equal(entries[i].game_id, options.id);
    }
}

void assert_view_is_the_servers(const sightline_view *view, sightline_world *world, uint32_t team)
{
    sightline_view_state state = state_of(view);
    assert_int_equal(state.frame, sightline_world_frame(world));
    assert_cells(&state, world, team);
    assert_same_ids(state.known, ids_of(world, team).known);
    assert_actors(state.known, world, team);
    assert_ghosts(state.known, world, team);
    (options_of(world).tracked_contacts ? assert_tracked : assert_contacts)(state.known, world,
                                                                            team);
}

void assert_changes_are_the_servers(const sightline_view *view, sightline_world *world,
                                    uint32_t team)
{
    sightline_view_state state = state_of(view);
    sightline_wire_state ids = ids_of(world, team);
    assert_same_ids(state.gained, ids.gained);
    assert_same_ids(state.lost, ids.lost);
    for (size_t i = 0; i < state.gained.actor_count; i++) {
        assert_int_equal(state.gained.actors[i].reason, ids.gained.actors[i].reason);
    }
    for (size_t i = 0; i < state.lost.actor_count; i++) {
        assert_int_equal(state.lost.actors[i].reason, ids.lost.actors[i].reason);
    }
}
