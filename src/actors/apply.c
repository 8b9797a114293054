/* What each command does to a state. */
#include "actors/queue.h"
#include "actors/sources.h"

#include <sightline/actors.h>

#include <string.h>

enum { AHEAD = 12 * sizeof(sl_command) };

static uint16_t flags_named(uint32_t fields)
{
    return (uint16_t)((fields & SIGHTLINE_SET_FLYING ? SL_FLYING : 0) |
                      (fields & SIGHTLINE_SET_STEALTH ? SL_STEALTH : 0) |
                      (fields & SIGHTLINE_SET_BLOCKS ? SL_BLOCKS : 0) |
                      (fields & SIGHTLINE_SET_GHOST ? SL_GHOST : 0) |
                      (fields & SIGHTLINE_SET_ALWAYS_VISIBLE ? SL_ALWAYS_VISIBLE : 0) |
                      (fields & SIGHTLINE_SET_PASSENGER ? SL_PASSENGER : 0));
}

static void set(sl_state *state, const sl_state *values, uint32_t fields)
{
    if (fields & SIGHTLINE_SET_POSITION) {
        state->position = values->position;
        state->x = values->x;
        state->y = values->y;
    }
    if (fields & SIGHTLINE_SET_SIZE) {
        state->width = values->width;
        state->height = values->height;
    }
    state->team = (fields & SIGHTLINE_SET_TEAM ? values : state)->team;
    state->reach = (fields & SIGHTLINE_SET_SIGHT ? values : state)->reach;
    state->inner_reach = (fields & SIGHTLINE_SET_INNER_SIGHT ? values : state)->inner_reach;
    state->eye = (fields & SIGHTLINE_SET_EYE ? values : state)->eye;
    state->facing = (fields & SIGHTLINE_SET_FACING ? values : state)->facing;
    state->cone = (fields & SIGHTLINE_SET_CONE ? values : state)->cone;
    state->kinds = (fields & SIGHTLINE_SET_KINDS ? values : state)->kinds;
    state->hide_delay = (fields & SIGHTLINE_SET_HIDE_DELAY ? values : state)->hide_delay;
    uint16_t flags = flags_named(fields);
    state->flags = (uint16_t)((state->flags & ~flags) | (values->flags & flags));
}

static void spawn(sl_state *state, const sl_command *command, sl_page *page, uint64_t frame)
{
    *state = *(const sl_state *)(command + 1);
    state->generation = command->generation;
    if ((state->flags & SL_SOURCE) != 0 && state->last_frame != 0) {
        state->last_frame += frame;
        page->soonest = sl_sooner(page->soonest, state->last_frame);
    }
}

static bool is_addressed(const sl_state *state, const sl_command *command)
{
    /* Else it was removed by an earlier lane, or is a source that ended as this was queued. */
    return state->generation == command->generation && (state->flags & SL_ALIVE) != 0;
}

/* Any command but a move to a position. */
static void apply_other(const sl_command *command, sl_actors *actors, uint32_t page, uint64_t frame)
{
    uint32_t slot = page * SL_PAGE_SLOTS + command->slot;
    sl_state *state = &actors->next[slot];
    if (command->verb != SL_VERB_SPAWN && !is_addressed(state, command)) {
        return;
    }
    sl_bitset_add(actors->dirty, slot);
    if (command->verb == SL_VERB_MOVE_TO_CELL) {
        sl_state_place_in_cell(state, &actors->grid, command->cell);
        return;
    }
    actors->briefs[slot].traits = 0;
    if (command->verb == SL_VERB_SPAWN) {
        spawn(state, command, &actors->pages[page], frame);
    } else if (command->verb == SL_VERB_SET) {
        set(state, (const sl_state *)(command + 1), command->fields);
    } else {
        state->flags &= (uint16_t)~SL_ALIVE;
    }
}

static void apply_chunk(const sl_chunk *chunk, sl_actors *actors, uint32_t page, uint64_t frame)
{
    const sl_grid grid = actors->grid;
    const sl_brief *briefs = &actors->briefs[(size_t)page * SL_PAGE_SLOTS];
    const sl_chunk *following = chunk->next ? chunk->next : chunk;
    const size_t used = chunk->used;
    sl_state *states = &actors->next[(size_t)page * SL_PAGE_SLOTS];
    uint64_t *dirty = &actors->dirty[(size_t)page * SL_PAGE_WORDS];
    for (size_t at = 0; at < used;) {
        const sl_command *command = (const sl_command *)(chunk->bytes + at);
        size_t slot = command->slot;
        __builtin_prefetch(&following->bytes[at]);
        __builtin_prefetch(&briefs[slot], 1); /* for the survey */
        if (command->verb != SL_VERB_MOVE) {
            apply_other(command, actors, page, frame);
            at += command->verb >= SL_VERB_SPAWN ? SL_LONG_COMMAND : sizeof *command;
            continue;
        }
        at += sizeof *command;
        /* If a longer command lies between, this reads some other bytes as a slot. */
        uint16_t ahead = 0;
        memcpy(&ahead,
               &chunk->bytes[at + AHEAD < used ? at + AHEAD : 0] + offsetof(sl_command, slot),
               sizeof ahead);
        __builtin_prefetch(&states[ahead % SL_PAGE_SLOTS], 1);
        if (is_addressed(&states[slot], command)) {
            sl_state_place(&states[slot], &grid, command->position);
            sl_bitset_add(dirty, slot);
        }
    }
}

void sl_queue_apply_page(const sl_queue *queue, sl_actors *actors, uint32_t page, uint64_t frame)
{
    for (uint32_t i = 0; i < queue->lane_count; i++) {
        const sl_side *side = &queue->lanes[i].taken;
        const sl_chunk *chunk = page < side->page_capacity ? side->chains[page].first : NULL;
        for (; chunk; chunk = chunk->next) {
            apply_chunk(chunk, actors, page, frame);
        }
    }
}
