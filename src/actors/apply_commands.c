/* Applies the queued commands of one page to the actors' `next` states. */
#include "actors/command_queue.h"
#include "actors/sources.h"

#include <sightline/actors.h>

#include <string.h>

enum { PREFETCH_DISTANCE = 12 };

static uint16_t flags_for_fields(uint32_t fields)
{
    return (uint16_t)((fields & SIGHTLINE_SET_FLYING ? SL_FLYING : 0) |
                      (fields & SIGHTLINE_SET_STEALTH ? SL_STEALTH : 0) |
                      (fields & SIGHTLINE_SET_BLOCKS ? SL_BLOCKS : 0) |
                      (fields & SIGHTLINE_SET_GHOST ? SL_GHOST : 0) |
                      (fields & SIGHTLINE_SET_ALWAYS_VISIBLE ? SL_ALWAYS_VISIBLE : 0) |
                      (fields & SIGHTLINE_SET_PASSENGER ? SL_PASSENGER : 0));
}

static void set_fields(sl_actor_state *state, const sl_actor_state *values, uint32_t fields)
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
    uint16_t flags = flags_for_fields(fields);
    state->flags = (uint16_t)((state->flags & ~flags) | (values->flags & flags));
}

static void spawn(sl_actor_state *state, const sl_command *command, sl_page *page, uint64_t frame)
{
    SL_ASSERT((state->flags & SL_ALIVE) == 0 && command->generation > state->generation);
    *state = *(const sl_actor_state *)(command + 1);
    state->generation = command->generation;
    if ((state->flags & SL_SOURCE) != 0 && state->last_frame != 0) {
        /* The command has a number of frames, which starts to count in this step. */
        state->last_frame += frame;
        page->earliest_expiry = sl_earlier_expiry(page->earliest_expiry, state->last_frame);
    }
}

/* Returns false if the command's actor is gone. An earlier lane may have removed it, or a source
 * may have expired in the step during which the command was queued. */
static bool is_current(const sl_actor_state *state, const sl_command *command)
{
    return state->generation == command->generation && (state->flags & SL_ALIVE) != 0;
}

/* This is one page's part of the actor table. A local copy lets the compiler keep the pointers in
 * registers, because no store to a state can alias it. */
typedef struct page_view {
    sl_grid grid;
    uint32_t sight_finds;
    sl_actor_state *states;
    sl_actor_hot *hot;
    uint64_t *dirty;
} page_view;

SL_INLINE void apply_move(const page_view *view, const sl_command *command)
{
    sl_actor_state *state = &view->states[command->slot];
    SL_PREFETCH_FOR_WRITE(&view->hot[command->slot]); /* sl_summarize_page writes it next. */
    if (!is_current(state, command)) {
        return;
    }
    sl_bitset_add(view->dirty, command->slot);
    if (command->type == SL_COMMAND_MOVE) {
        sl_state_move_to(state, &view->grid, command->position);
    } else {
        sl_state_move_to_cell(state, &view->grid, command->cell);
    }
}

/* Applies consecutive moves, and returns the first command that is not a move, or `end`. It
 * prefetches the memory at `upcoming` meanwhile. */
static const sl_command *apply_moves(const page_view *page, const sl_command *command,
                                     const sl_command *end, const void *upcoming)
{
    const page_view view = *page;
    for (const char *next = upcoming; command < end && command->type <= SL_COMMAND_MOVE_TO_CELL;
         command++, next += sizeof *command) {
        SL_PREFETCH(next);
        /* If a command with a state lies in between, these bytes are not a slot. That only wastes a
         * prefetch. */
        uint16_t slot_ahead = 0;
        memcpy(&slot_ahead,
               (const char *)(end - command > PREFETCH_DISTANCE ? command + PREFETCH_DISTANCE
                                                                : command) +
                   offsetof(sl_command, slot),
               sizeof slot_ahead);
        SL_PREFETCH_FOR_WRITE(&view.states[slot_ahead % SL_PAGE_SLOTS]);
        apply_move(&view, command);
    }
    return command;
}

static void apply_non_move(const page_view *view, const sl_command *command, sl_page *page,
                           uint64_t frame)
{
    sl_actor_state *state = &view->states[command->slot];
    if (command->type == SL_COMMAND_SPAWN) {
        spawn(state, command, page, frame);
    } else if (!is_current(state, command)) {
        return;
    } else if (command->type == SL_COMMAND_SET) {
        set_fields(state, (const sl_actor_state *)(command + 1), command->fields);
    } else {
        SL_ASSERT(command->type == SL_COMMAND_REMOVE);
        state->flags &= (uint16_t)~SL_ALIVE;
    }
    sl_state_update_opacity(state, view->sight_finds);
    sl_bitset_add(view->dirty, command->slot);
    view->hot[command->slot].flags = 0;
}

static void apply_chunk(const page_view *view, const sl_command_buffer *buffer,
                        const sl_chunk *chunk, sl_page *page, uint64_t frame)
{
    const unsigned char *upcoming = (chunk->next ? chunk->next : chunk)->bytes;
    for (size_t offset = 0; offset < chunk->used;) {
        const sl_command *command = (const sl_command *)(chunk->bytes + offset);
        if (command->type <= SL_COMMAND_MOVE_TO_CELL) {
            const sl_command *end = command + (chunk->used - offset) / sizeof *command;
            offset += (size_t)(apply_moves(view, command, end, upcoming + offset) - command) *
                      sizeof *command;
        } else if (command->type == SL_COMMAND_BULK_RUN) {
            SL_ASSERT(command->run.first + command->run.count <= buffer->bulk_count);
            const sl_command *run = &buffer->bulk_moves[command->run.first];
            apply_moves(view, run, run + command->run.count, run);
            offset += sizeof *command;
        } else {
            apply_non_move(view, command, page, frame);
            offset += command->type >= SL_COMMAND_SPAWN ? SL_STATE_COMMAND_BYTES : sizeof *command;
        }
    }
}

void sl_queue_apply_page(const sl_command_queue *queue, sl_actors *actors, uint32_t page,
                         uint64_t frame)
{
    SL_ASSERT(page < sl_pages_for(actors->slots));
    size_t first = (size_t)page * SL_PAGE_SLOTS;
    page_view view = {actors->grid, actors->sight_finds, &actors->next[first], &actors->hot[first],
                      &actors->dirty[first / 64]};
    for (uint32_t i = 0; i < queue->lane_count; i++) {
        const sl_command_buffer *buffer = &queue->lanes[i].taken;
        const sl_chunk *chunk = page < buffer->page_capacity ? buffer->lists[page].first : NULL;
        for (; chunk; chunk = chunk->next) {
            apply_chunk(&view, buffer, chunk, &actors->pages[page], frame);
        }
    }
}
