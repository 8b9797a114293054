/* What each command does to a state. */
#include "actors/command_queue.h"
#include "actors/sources.h"

#include <sightline/actors.h>

#include <string.h>

enum { AHEAD = 12 };

static uint16_t flags_named(uint32_t fields)
{
    return (uint16_t)((fields & SIGHTLINE_SET_FLYING ? SL_FLYING : 0) |
                      (fields & SIGHTLINE_SET_STEALTH ? SL_STEALTH : 0) |
                      (fields & SIGHTLINE_SET_BLOCKS ? SL_BLOCKS : 0) |
                      (fields & SIGHTLINE_SET_GHOST ? SL_GHOST : 0) |
                      (fields & SIGHTLINE_SET_ALWAYS_VISIBLE ? SL_ALWAYS_VISIBLE : 0) |
                      (fields & SIGHTLINE_SET_PASSENGER ? SL_PASSENGER : 0));
}

static void set(sl_actor_state *state, const sl_actor_state *values, uint32_t fields)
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

static void spawn(sl_actor_state *state, const sl_command *command, sl_page *page, uint64_t frame)
{
    *state = *(const sl_actor_state *)(command + 1);
    state->generation = command->generation;
    if ((state->flags & SL_SOURCE) != 0 && state->last_frame != 0) {
        state->last_frame += frame;
        page->earliest_expiry = sl_earlier_expiry(page->earliest_expiry, state->last_frame);
    }
}

static bool is_addressed(const sl_actor_state *state, const sl_command *command)
{
    /* Else it was removed by an earlier lane, or is a source that ended as this was queued. */
    return state->generation == command->generation && (state->flags & SL_ALIVE) != 0;
}

/* One page's part of the actors, in locals that a store to a state cannot be taken to change. */
typedef struct folio {
    sl_grid grid;
    sl_actor_state *states;
    sl_actor_hot *briefs;
    uint64_t *dirty;
} folio;

SL_INLINE void apply_move(const folio *in, const sl_command *command)
{
    sl_actor_state *state = &in->states[command->slot];
    SL_PREFETCH_FOR_WRITE(&in->briefs[command->slot]); /* for the survey */
    if (!is_addressed(state, command)) {
        return;
    }
    sl_bitset_add(in->dirty, command->slot);
    if (command->verb == SL_COMMAND_MOVE) {
        sl_state_move_to(state, &in->grid, command->position);
    } else {
        sl_state_move_to_cell(state, &in->grid, command->cell);
    }
}

/* Applies the moves from the first command on, and returns the first that is none. `following` is
 * fetched meanwhile. */
static const sl_command *apply_moves(const folio *given, const sl_command *command,
                                     const sl_command *end, const void *following)
{
    const folio in = *given;
    for (const char *next = following; command < end && command->verb <= SL_COMMAND_MOVE_TO_CELL;
         command++, next += sizeof *command) {
        SL_PREFETCH(next);
        /* If a longer command lies between, this takes some other bytes for a slot. */
        uint16_t ahead = 0;
        memcpy(&ahead,
               (const char *)(end - command > AHEAD ? command + AHEAD : command) +
                   offsetof(sl_command, slot),
               sizeof ahead);
        SL_PREFETCH_FOR_WRITE(&in.states[ahead % SL_PAGE_SLOTS]);
        apply_move(&in, command);
    }
    return command;
}

static void apply_other(const folio *in, const sl_command *command, sl_page *page, uint64_t frame)
{
    sl_actor_state *state = &in->states[command->slot];
    if (command->verb == SL_COMMAND_SPAWN) {
        spawn(state, command, page, frame);
    } else if (!is_addressed(state, command)) {
        return;
    } else if (command->verb == SL_COMMAND_SET) {
        set(state, (const sl_actor_state *)(command + 1), command->fields);
    } else {
        state->flags &= (uint16_t)~SL_ALIVE;
    }
    sl_bitset_add(in->dirty, command->slot);
    in->briefs[command->slot].flags = 0;
}

static void apply_chunk(const folio *in, const sl_command_buffer *side, const sl_chunk *chunk,
                        sl_page *page, uint64_t frame)
{
    const unsigned char *following = (chunk->next ? chunk->next : chunk)->bytes;
    for (size_t at = 0; at < chunk->used;) {
        const sl_command *command = (const sl_command *)(chunk->bytes + at);
        if (command->verb <= SL_COMMAND_MOVE_TO_CELL) {
            const sl_command *end = command + (chunk->used - at) / sizeof *command;
            at +=
                (size_t)(apply_moves(in, command, end, following + at) - command) * sizeof *command;
        } else if (command->verb == SL_COMMAND_BULK_RUN) {
            const sl_command *run = &side->bulk[command->run.first];
            apply_moves(in, run, run + command->run.count, run);
            at += sizeof *command;
        } else {
            apply_other(in, command, page, frame);
            at += command->verb >= SL_COMMAND_SPAWN ? SL_STATE_COMMAND_BYTES : sizeof *command;
        }
    }
}

void sl_queue_apply_page(const sl_command_queue *queue, sl_actors *actors, uint32_t page,
                         uint64_t frame)
{
    size_t first = (size_t)page * SL_PAGE_SLOTS;
    folio in = {actors->grid, &actors->next[first], &actors->hot[first],
                &actors->dirty[first / 64]};
    for (uint32_t i = 0; i < queue->lane_count; i++) {
        const sl_command_buffer *side = &queue->lanes[i].taken;
        const sl_chunk *chunk = page < side->page_capacity ? side->chains[page].first : NULL;
        for (; chunk; chunk = chunk->next) {
            apply_chunk(&in, side, chunk, &actors->pages[page], frame);
        }
    }
}
