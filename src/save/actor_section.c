/* The slots, the actors and sources in them, and the order in which free slots are reused. */
#include "actors/sources.h"
#include "save/sections.h"

/* Flags go into a save as they are. */
_Static_assert(SL_ALIVE == 1 && SL_SOURCE == 2 && SL_FLYING == 4 && SL_STEALTH == 8 &&
                   SL_BLOCKS == 16 && SL_GHOST == 32 && SL_ALWAYS_VISIBLE == 64 &&
                   SL_PASSENGER == 128 && SL_TEAM_OF_PARENT == 256,
               "the flags of format 1");

enum {
    ACTOR_FLAGS = 255 - SL_SOURCE,
    SOURCE_FLAGS = SL_ALIVE | SL_SOURCE | SL_FLYING | SL_PASSENGER | SL_TEAM_OF_PARENT,
    LEAST_SLOT_SIZE = 2,
    LEAST_STATE_SIZE = 28
};

void sl_save_team(sl_scribe *out, uint16_t team)
{
    sl_put_number(out, (uint16_t)(team + 1));
}

uint16_t sl_load_team(sl_reading *in, const sightline_world *world)
{
    return (uint16_t)(sl_get_u32(in, world->options.teams) - 1);
}

static void put_state(sl_scribe *out, const sl_actor_state *state)
{
    sl_put_number(out, state->flags);
    sl_save_team(out, state->team);
    sl_put_real(out, state->position.x);
    sl_put_real(out, state->position.y);
    const int32_t from_minus_one[] = {state->x, state->y, state->reach, state->inner_reach};
    for (size_t i = 0; i < sizeof from_minus_one / sizeof from_minus_one[0]; i++) {
        sl_put_number(out, (uint32_t)(from_minus_one[i] + 1));
    }
    sl_put_number(out, state->eye);
    sl_put_number(out, state->facing);
    sl_put_number(out, state->cone);
    if (state->flags & SL_SOURCE) {
        sl_put_number(out, state->sense);
        sl_put_number(out, state->last_frame);
        sl_put_number(out, (uint32_t)(state->parent + 1));
    } else {
        sl_put_number(out, state->id);
        sl_put_number(out, state->kinds);
        sl_put_number(out, state->hide_delay);
        sl_put_number(out, state->width);
        sl_put_number(out, state->height);
    }
}

static void get_source(sl_reading *in, const sightline_world *world, sl_actor_state *state)
{
    state->sense = (uint8_t)sl_get_u32(in, SIGHTLINE_MAX_SENSES - 1);
    state->last_frame = sl_get_number(in, world->frame + UINT32_MAX);
    state->parent = sl_get_u32(in, world->actors.slots) - 1;
    sl_get_assured(in, (state->flags & ~SOURCE_FLAGS) == 0 &&
                           (state->last_frame == 0 || state->last_frame >= world->frame));
}

static void get_actor(sl_reading *in, sl_actor_state *state)
{
    state->id = sl_get_number(in, UINT64_MAX);
    state->kinds = sl_get_u32(in, UINT32_MAX);
    state->hide_delay = (uint16_t)sl_get_u32(in, UINT16_MAX);
    state->width = (uint8_t)sl_get_u32(in, SIGHTLINE_MAX_ACTOR_SIDE);
    state->height = (uint8_t)sl_get_u32(in, SIGHTLINE_MAX_ACTOR_SIDE);
    sl_get_assured(in, (state->flags & ~ACTOR_FLAGS) == 0 && state->width > 0 && state->height > 0);
}

static sl_actor_state get_state(sl_reading *in, const sightline_world *world)
{
    sl_actor_state state = {.parent = SL_NO_SLOT, .width = 1, .height = 1};
    state.flags = (uint16_t)sl_get_u32(in, ACTOR_FLAGS | SOURCE_FLAGS);
    state.team = sl_load_team(in, world);
    state.position.x = sl_get_real(in);
    state.position.y = sl_get_real(in);
    state.x = (int16_t)((int32_t)sl_get_u32(in, world->options.width) - 1);
    state.y = (int16_t)((int32_t)sl_get_u32(in, world->options.height) - 1);
    state.reach = (int32_t)sl_get_u32(in, SL_MAX_REACH + 1) - 1;
    state.inner_reach = (int32_t)sl_get_u32(in, SL_MAX_REACH + 1) - 1;
    state.eye = (uint16_t)sl_get_u32(in, UINT16_MAX);
    state.facing = (uint16_t)sl_get_u32(in, SL_FULL_CIRCLE - 1);
    state.cone = (uint16_t)sl_get_u32(in, SL_FULL_CIRCLE);
    sl_get_assured(in, (state.flags & SL_ALIVE) != 0 && (state.x < 0) == (state.y < 0) &&
                           state.cone > 0);
    if (state.flags & SL_SOURCE) {
        get_source(in, world, &state);
    } else {
        get_actor(in, &state);
    }
    return state;
}

void sl_save_actors(sl_scribe *out, const sightline_world *world)
{
    const sl_actors *actors = &world->actors;
    sl_put_number(out, actors->slots);
    for (uint32_t slot = 0; slot < actors->slots; slot++) {
        sl_put_number(out, actors->now[slot].generation);
    }
    sl_put_number(out, (uint64_t)actors->actor_count + actors->source_count);
    for (uint32_t rank = 0; rank < actors->spawn_index_count; rank++) {
        if (actors->by_spawn_index[rank] != SL_NO_SLOT) {
            sl_put_number(out, actors->by_spawn_index[rank]);
            put_state(out, &actors->now[actors->by_spawn_index[rank]]);
        }
    }
    for (uint32_t slot = 0; slot < actors->slots; slot++) {
        if ((actors->now[slot].flags & SL_ALIVE) != 0 && !sl_is_actor(&actors->now[slot])) {
            sl_put_number(out, slot);
            put_state(out, &actors->now[slot]);
        }
    }
    sl_put_number(out, world->handles.free_count);
    for (uint32_t i = 0; i < world->handles.free_count; i++) {
        sl_put_number(out, world->handles.free_slots[i]);
    }
}

static sightline_status load_slots(sl_reading *in, sightline_world *world)
{
    size_t slots = sl_get_count(in, LEAST_SLOT_SIZE);
    sl_get_assured(in, slots <= (size_t)1 << SL_SLOT_BITS);
    SL_TRY(sl_get_status(in));
    SL_TRY(sl_handles_reserve(&world->handles, slots));
    SL_TRY(sl_world_reserve(world, (uint32_t)slots));
    world->handles.slots = (uint32_t)slots;
    world->actors.slots = (uint32_t)slots;
    for (uint32_t slot = 0; slot < slots && !in->damaged; slot++) {
        uint32_t generation = sl_get_u32(in, SL_LAST_GENERATION);
        sl_get_assured(in, generation > 0);
        world->handles.entries[slot] = generation << SL_SLOT_KIND_BITS;
        world->actors.now[slot].generation = generation;
        world->actors.next[slot].generation = generation;
    }
    return sl_get_status(in);
}

/* A slot in which nothing has been put yet. */
static bool get_empty_slot(sl_reading *in, const sl_actors *actors, uint32_t *slot)
{
    *slot = sl_get_u32(in, UINT32_MAX);
    return sl_get_assured(in, *slot < actors->slots && actors->next[*slot].flags == 0);
}

static sightline_status settle_in(sightline_world *world, uint32_t slot, sl_actor_state state)
{
    sl_actors *actors = &world->actors;
    bool source = (state.flags & SL_SOURCE) != 0;
    SL_TRY(sl_actors_reserve_spawns(actors, !source, state.parent != SL_NO_SLOT));
    state.generation = actors->now[slot].generation;
    actors->next[slot] = state;
    actors->dirty_count++;
    sl_actors_mark_dirty(actors, slot);
    sl_handles_set_kind(&world->handles, slot, source ? SL_SLOT_SOURCE : SL_SLOT_ACTOR);
    sl_world_request_columns_for(world, &state);
    if (!source) {
        sl_actors_assign_spawn_index(actors, slot);
        return SIGHTLINE_OK;
    }
    sl_page *page = &actors->pages[slot >> SL_PAGE_SHIFT];
    page->earliest_expiry = sl_earlier_expiry(page->earliest_expiry, state.last_frame);
    if (state.parent != SL_NO_SLOT) {
        sl_sources_attach(actors, slot, state.parent);
    }
    return SIGHTLINE_OK;
}

static sightline_status load_vacant(sl_reading *in, sightline_world *world)
{
    sl_handle_pool *handles = &world->handles;
    sl_actor_state *states = world->actors.next;
    uint32_t slot = 0;
    for (size_t count = sl_get_count(in, 1); count > 0 && get_empty_slot(in, &world->actors, &slot);
         count--) {
        sl_get_assured(in, states[slot].generation < SL_LAST_GENERATION);
        states[slot].flags = SL_SOURCE; /* any flag but SL_ALIVE, so that it is not listed twice */
        handles->free_slots[handles->free_count++] = slot;
    }
    return sl_get_status(in);
}

sightline_status sl_load_actors(sl_reading *in, sightline_world *world)
{
    SL_TRY(load_slots(in, world));
    uint32_t slot = 0;
    size_t count = sl_get_count(in, LEAST_STATE_SIZE);
    for (; count > 0 && get_empty_slot(in, &world->actors, &slot); count--) {
        sl_actor_state state = get_state(in, world);
        sl_get_assured(in, state.parent == SL_NO_SLOT ||
                               sl_is_actor(&world->actors.next[state.parent]));
        SL_TRY(sl_get_status(in));
        SL_TRY(settle_in(world, slot, state));
    }
    sl_get_assured(in, world->handles.actors <= SIGHTLINE_MAX_ACTORS &&
                           world->handles.sources <= SIGHTLINE_MAX_SOURCES);
    world->columns_need_growth = true;
    return load_vacant(in, world);
}
