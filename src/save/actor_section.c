/* This section of a save holds the slots, the actors and sources in them, and the order in which
 * free slots are reused. So handles stay valid after a load, and later spawns get the same
 * handles. */
#include "actors/sources.h"
#include "save/sections.h"

/* A save stores the flags as they are in memory, so their values must not change. */
_Static_assert(SL_ALIVE == 1 && SL_SOURCE == 2 && SL_FLYING == 4 && SL_STEALTH == 8 &&
                   SL_BLOCKS == 16 && SL_GHOST == 32 && SL_ALWAYS_VISIBLE == 64 &&
                   SL_PASSENGER == 128 && SL_TEAM_OF_PARENT == 256 && SL_WATCHER == 1024,
               "the flags of a save");

enum {
    ACTOR_FLAGS = 255 - SL_SOURCE + SL_WATCHER,
    SOURCE_FLAGS = SL_ALIVE | SL_SOURCE | SL_FLYING | SL_PASSENGER | SL_TEAM_OF_PARENT,
    MIN_SLOT_BYTES = 2,
    MIN_STATE_BYTES = 28,
    MAX_SLOT_BYTES = 8, /* A slot has a generation, and may be in the list of free slots. */
    MAX_STATE_BYTES = 76
};

void sl_save_team(sl_writer *out, uint16_t team)
{
    sl_put_number(out, (uint16_t)(team + 1));
}

uint16_t sl_load_team(sl_reader *in, const sightline_world *world)
{
    return (uint16_t)(sl_read_u32(in, world->options.teams) - 1);
}

static void write_slot(sl_writer *out, const sl_actors *actors, uint32_t slot)
{
    sl_actor_state stored = sl_actor_at(&actors->now, slot);
    const sl_actor_state *state = &stored;
    sl_put_number(out, slot);
    sl_put_number(out, state->flags & (ACTOR_FLAGS | SOURCE_FLAGS));
    sl_save_team(out, state->team);
    sl_put_real(out, state->position.x);
    sl_put_real(out, state->position.y);
    const int32_t at_least_minus_one[] = {state->x, state->y, state->reach, state->inner_reach};
    for (size_t i = 0; i < sizeof at_least_minus_one / sizeof at_least_minus_one[0]; i++) {
        sl_put_number(out, (uint32_t)(at_least_minus_one[i] + 1));
    }
    sl_put_number(out, state->eye);
    sl_put_number(out, state->facing);
    sl_put_number(out, state->cone);
    if (state->flags & SL_SOURCE) {
        sl_put_number(out, state->sense);
        sl_put_number(out, state->last_frame);
        sl_put_number(out, (uint32_t)(state->parent + 1));
        sl_put_number(out, state->own_eye);
    } else {
        sl_put_number(out, state->id);
        sl_put_number(out, state->kinds);
        sl_put_number(out, state->hide_delay);
        sl_put_number(out, state->width);
        sl_put_number(out, state->height);
        sl_put_number(out, state->type);
        sl_put_number(out, state->block_top);
    }
}

static void read_source(sl_reader *in, uint32_t format, const sightline_world *world,
                        sl_actor_state *state)
{
    state->sense = (uint8_t)sl_read_u32(in, SIGHTLINE_MAX_SENSES - 1);
    state->last_frame = sl_read_number(in, world->frame + UINT32_MAX);
    state->parent = sl_read_u32(in, world->actors.slots) - 1;
    state->own_eye = format > 1 && sl_read_u32(in, 1) != 0;
    sl_reader_require(in, (state->flags & ~SOURCE_FLAGS) == 0 &&
                              (state->last_frame == 0 || state->last_frame >= world->frame));
}

static void read_actor(sl_reader *in, uint32_t format, sl_actor_state *state)
{
    state->id = sl_read_number(in, UINT64_MAX);
    state->kinds = sl_read_u32(in, UINT32_MAX);
    state->hide_delay = (uint16_t)sl_read_u32(in, UINT16_MAX);
    state->width = (uint8_t)sl_read_u32(in, SIGHTLINE_MAX_ACTOR_SIDE);
    state->height = (uint8_t)sl_read_u32(in, SIGHTLINE_MAX_ACTOR_SIDE);
    state->type = format > 1 ? sl_read_u32(in, UINT32_MAX) : 0;
    state->block_top = (uint16_t)(format > 1 ? sl_read_u32(in, UINT16_MAX) : 0);
    sl_reader_require(in,
                      (state->flags & ~ACTOR_FLAGS) == 0 && state->width > 0 && state->height > 0);
}

static sl_actor_state read_state(sl_reader *in, uint32_t format, const sightline_world *world)
{
    sl_actor_state state = {.parent = SL_NO_SLOT, .width = 1, .height = 1};
    state.flags = (uint16_t)sl_read_u32(in, ACTOR_FLAGS | SOURCE_FLAGS);
    state.team = sl_load_team(in, world);
    state.position.x = sl_read_real(in);
    state.position.y = sl_read_real(in);
    state.x = (int16_t)((int32_t)sl_read_u32(in, world->options.width) - 1);
    state.y = (int16_t)((int32_t)sl_read_u32(in, world->options.height) - 1);
    state.reach = (int32_t)sl_read_u32(in, SL_MAX_REACH + 1) - 1;
    state.inner_reach = (int32_t)sl_read_u32(in, SL_MAX_REACH + 1) - 1;
    state.eye = (uint16_t)sl_read_u32(in, UINT16_MAX);
    state.facing = (uint16_t)sl_read_u32(in, SL_FULL_CIRCLE - 1);
    state.cone = (uint16_t)sl_read_u32(in, SL_FULL_CIRCLE);
    sl_reader_require(in, (state.flags & SL_ALIVE) != 0 && (state.x < 0) == (state.y < 0) &&
                              state.cone > 0);
    if (state.flags & SL_SOURCE) {
        read_source(in, format, world, &state);
    } else {
        read_actor(in, format, &state);
    }
    return state;
}

uint64_t sl_actors_bound(const sightline_world *world)
{
    const sl_actors *actors = &world->actors;
    return (actors->slots + UINT64_C(2)) * MAX_SLOT_BYTES +
           ((uint64_t)actors->actor_count + actors->source_count) * MAX_STATE_BYTES;
}

static bool is_alive(const sl_actors *actors, uint32_t slot)
{
    return (actors->now.hot[slot].flags & SL_ALIVE) != 0;
}

/* A slot that a waiting spawn has taken was still free in the last frame. */
static bool is_taken_by_spawn(const sightline_world *world, uint32_t slot)
{
    return world->handles.entries[slot] >> SL_SLOT_KIND_BITS !=
           world->actors.now.identity[slot].generation;
}

static void write_free_slots(sl_writer *out, const sightline_world *world, uint32_t slots)
{
    uint32_t taken = 0;
    for (uint32_t slot = 0; slot < slots; slot++) {
        taken += is_taken_by_spawn(world, slot);
    }
    sl_put_number(out, world->handles.free_count + taken);
    for (uint32_t i = 0; i < world->handles.free_count; i++) {
        sl_put_number(out, world->handles.free_slots[i]);
    }
    for (uint32_t slot = 0; taken > 0 && slot < slots; slot++) {
        if (is_taken_by_spawn(world, slot)) {
            sl_put_number(out, slot);
        }
    }
}

/* A snapshot may be written after a failed step, so this leaves out the slots and spawn indices
 * that only such a step has used. */
void sl_save_actors(sl_writer *out, const sightline_world *world)
{
    const sl_actors *actors = &world->actors;
    uint32_t slots = actors->slots;
    while (slots > 0 && actors->now.identity[slots - 1].generation == 0) {
        slots--;
    }
    sl_put_number(out, slots);
    for (uint32_t slot = 0; slot < slots; slot++) {
        sl_put_number(out, actors->now.identity[slot].generation);
    }
    sl_put_number(out, (uint64_t)actors->actor_count + actors->source_count);
    /* Actors are written in spawn order, and before the sources that may be attached to them. */
    for (uint32_t spawn_index = 0; spawn_index < actors->spawn_index_count; spawn_index++) {
        uint32_t slot = actors->by_spawn_index[spawn_index];
        if (slot != SL_NO_SLOT && is_alive(actors, slot)) {
            write_slot(out, actors, slot);
        }
    }
    for (uint32_t slot = 0; slot < slots; slot++) {
        if (is_alive(actors, slot) && !sl_slot_is_actor(&actors->now, slot)) {
            write_slot(out, actors, slot);
        }
    }
    write_free_slots(out, world, slots);
}

static sightline_status load_slots(sl_reader *in, sightline_world *world)
{
    size_t slots = sl_read_count(in, MIN_SLOT_BYTES);
    sl_reader_require(in, slots <= (size_t)1 << SL_SLOT_BITS);
    SL_TRY(sl_reader_status(in));
    SL_TRY(sl_handles_reserve(&world->handles, slots));
    SL_TRY(sl_world_reserve(world, (uint32_t)slots));
    world->handles.slots = (uint32_t)slots;
    world->actors.slots = (uint32_t)slots;
    for (uint32_t slot = 0; slot < slots && !in->failed; slot++) {
        uint32_t generation = sl_read_u32(in, SL_LAST_GENERATION);
        sl_reader_require(in, generation > 0);
        world->handles.entries[slot] = generation << SL_SLOT_KIND_BITS;
        world->actors.now.identity[slot].generation = generation;
        world->actors.next.identity[slot].generation = generation;
    }
    return sl_reader_status(in);
}

/* Reads a slot's index, and fails the reader if the save has already used that slot. */
static bool read_empty_slot(sl_reader *in, const sl_actors *actors, uint32_t *slot)
{
    *slot = sl_read_u32(in, UINT32_MAX);
    return sl_reader_require(in, *slot < actors->slots && actors->next.hot[*slot].flags == 0);
}

/* Puts a loaded actor or source into its slot, as a spawn that the next refresh completes. */
static sightline_status insert_state(sightline_world *world, uint32_t slot, sl_actor_state state)
{
    sl_actors *actors = &world->actors;
    SL_ASSERT(slot < actors->slots && actors->next.hot[slot].flags == 0);
    bool source = (state.flags & SL_SOURCE) != 0;
    SL_TRY(sl_actors_reserve_spawns(actors, !source, state.parent != SL_NO_SLOT));
    state.generation = actors->now.identity[slot].generation;
    sl_state_derive_flags(&state, &actors->kinds_found);
    if (sl_world_has_format_1_rules(world) && (state.flags & SL_BLOCKS) != 0) {
        state.flags |= SL_OPAQUE;
    }
    actors->dirty_count++;
    sl_actors_edit(actors, slot, &state);
    sl_handles_set_kind(&world->handles, slot, source ? SL_SLOT_SOURCE : SL_SLOT_ACTOR);
    sl_world_request_columns_for(world, &state);
    if (!source) {
        sl_actors_assign_spawn_index(actors, slot);
        return SIGHTLINE_OK;
    }
    sl_page *page = &actors->pages[slot >> SL_PAGE_SHIFT];
    page->earliest_expiry = sl_earlier_expiry(page->earliest_expiry, state.last_frame);
    if (state.parent != SL_NO_SLOT) {
        sl_bitset_add(world->handles.followers, slot);
        sl_sources_attach(actors, slot, state.parent);
    }
    return SIGHTLINE_OK;
}

static sightline_status load_free_slots(sl_reader *in, sightline_world *world)
{
    sl_handle_pool *handles = &world->handles;
    const sl_actor_columns *next = &world->actors.next;
    uint32_t slot = 0;
    for (size_t count = sl_read_count(in, 1);
         count > 0 && read_empty_slot(in, &world->actors, &slot); count--) {
        sl_reader_require(in, next->identity[slot].generation < SL_LAST_GENERATION);
        /* Any flag but SL_ALIVE marks the slot as used, so that it cannot be listed twice. */
        next->hot[slot].flags = SL_SOURCE;
        handles->free_slots[handles->free_count++] = slot;
    }
    return sl_reader_status(in);
}

sightline_status sl_load_actors(sl_reader *in, uint32_t format, sightline_world *world)
{
    SL_TRY(load_slots(in, world));
    uint32_t slot = 0;
    size_t count = sl_read_count(in, MIN_STATE_BYTES);
    for (; count > 0 && read_empty_slot(in, &world->actors, &slot); count--) {
        sl_actor_state state = read_state(in, format, world);
        sl_reader_require(in, state.parent == SL_NO_SLOT ||
                                  sl_slot_is_actor(&world->actors.next, state.parent));
        SL_TRY(sl_reader_status(in));
        SL_TRY(insert_state(world, slot, state));
    }
    sl_reader_require(in, world->handles.actors <= SIGHTLINE_MAX_ACTORS &&
                              world->handles.sources <= SIGHTLINE_MAX_SOURCES);
    world->columns_need_growth = true;
    return load_free_slots(in, world);
}
