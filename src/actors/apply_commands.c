/* Applies the queued commands of one page to the actors' `next` states. */
#include "actors/command_queue.h"
#include "actors/sources.h"

#include <sightline/actors.h>

static uint16_t flags_for_fields(uint32_t fields)
{
    return (uint16_t)((fields & SIGHTLINE_SET_TEAM ? SL_TEAM_OF_PARENT : 0) |
                      (fields & SIGHTLINE_SET_FLYING ? SL_FLYING : 0) |
                      (fields & SIGHTLINE_SET_STEALTH ? SL_STEALTH : 0) |
                      (fields & SIGHTLINE_SET_BLOCKS ? SL_BLOCKS : 0) |
                      (fields & SIGHTLINE_SET_GHOST ? SL_GHOST : 0) |
                      (fields & SIGHTLINE_SET_ALWAYS_VISIBLE ? SL_ALWAYS_VISIBLE : 0) |
                      (fields & SIGHTLINE_SET_PASSENGER ? SL_PASSENGER : 0) |
                      (fields & SIGHTLINE_SET_WATCHER ? SL_WATCHER : 0));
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
    state->type = (fields & SIGHTLINE_SET_TYPE ? values : state)->type;
    state->hide_delay = (fields & SIGHTLINE_SET_HIDE_DELAY ? values : state)->hide_delay;
    state->block_top = (fields & SIGHTLINE_SET_BLOCK_TOP ? values : state)->block_top;
    state->own_eye |= (fields & SIGHTLINE_SET_EYE) != 0 && state->parent != SL_NO_SLOT;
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

/* Returns false if the command's actor is gone. An earlier command may have removed it, or a source
 * may have expired in the step during which the command was queued. */
static bool is_current(const sl_actor_columns *next, uint32_t slot, const sl_command *command)
{
    return next->identity[slot].generation == command->generation &&
           (next->hot[slot].flags & SL_ALIVE) != 0;
}

/* Applies consecutive moves, and returns the first command that is not a move, or `end`. It
 * prefetches the memory at `upcoming` meanwhile. */
static const sl_command *apply_moves(const sl_actors *actors, uint32_t page,
                                     const sl_command *command, const sl_command *end,
                                     const void *upcoming)
{
    /* No store can alias these copies, so they stay in registers. */
    const sl_grid grid = actors->grid;
    const uint32_t first = page * SL_PAGE_SLOTS;
    sightline_point *positions = &actors->next.position[first];
    sl_cell16 *cells = &actors->next.cell[first];
    uint64_t *dirty = &actors->dirty[first / 64];
    const uint64_t *living = &actors->living[first / 64];
    const uint64_t *edited = &actors->edited[first / 64];
    for (const char *next = upcoming; command < end && command->type <= SL_COMMAND_MOVE_TO_CELL;
         command++, next += sizeof *command) {
        SL_PREFETCH(next);
        uint32_t index = command->slot;
        /* A slot that lives and is not edited still has the actor for which the move was queued. */
        if (SL_UNLIKELY(((living[index / 64] & ~edited[index / 64]) >> index % 64 & 1) == 0) &&
            !is_current(&actors->next, first + index, command)) {
            continue;
        }
        sl_bitset_add(dirty, index);
        sightline_cell cell;
        if (command->type == SL_COMMAND_MOVE) {
            positions[index] = command->position;
            cell = sl_grid_cell(&grid, command->position);
        } else {
            positions[index] = sl_cell_centre(&grid, command->cell);
            cell = sl_cell_at(&grid, command->cell.x, command->cell.y);
        }
        cells[index] = (sl_cell16){(int16_t)cell.x, (int16_t)cell.y};
    }
    return command;
}

static void apply_non_move(sl_actors *actors, uint32_t page, const sl_command *command,
                           uint64_t frame)
{
    uint32_t slot = page * SL_PAGE_SLOTS + command->slot;
    sl_actor_state state = sl_actor_at(&actors->next, slot);
    if (command->type == SL_COMMAND_SPAWN) {
        spawn(&state, command, &actors->pages[page], frame);
    } else if (!is_current(&actors->next, slot, command)) {
        return;
    } else if (command->type == SL_COMMAND_SET) {
        set_fields(&state, (const sl_actor_state *)(command + 1), command->fields);
    } else {
        SL_ASSERT(command->type == SL_COMMAND_REMOVE);
        state.flags &= (uint16_t)~SL_ALIVE;
    }
    sl_state_derive_flags(&state, &actors->kinds_found);
    sl_actor_store(&actors->next, slot, &state);
    sl_bitset_add(actors->dirty, slot);
    sl_bitset_add(actors->edited, slot);
}

static void apply_chunk(sl_actors *actors, uint32_t page, const sl_command_buffer *buffer,
                        const sl_chunk *chunk, uint64_t frame)
{
    const unsigned char *upcoming = (chunk->next ? chunk->next : chunk)->bytes;
    for (size_t offset = 0; offset < chunk->used;) {
        const sl_command *command = (const sl_command *)(chunk->bytes + offset);
        if (command->type <= SL_COMMAND_MOVE_TO_CELL) {
            const sl_command *end = command + (chunk->used - offset) / sizeof *command;
            const sl_command *rest = apply_moves(actors, page, command, end, upcoming + offset);
            offset += (size_t)(rest - command) * sizeof *command;
        } else if (command->type == SL_COMMAND_BULK_RUN) {
            SL_ASSERT(command->run.first + command->run.count <= buffer->bulk_count);
            const sl_command *run = &buffer->bulk_moves[command->run.first];
            apply_moves(actors, page, run, run + command->run.count, run);
            offset += sizeof *command;
        } else {
            apply_non_move(actors, page, command, frame);
            offset += command->type >= SL_COMMAND_SPAWN ? SL_STATE_COMMAND_BYTES : sizeof *command;
        }
    }
}

void sl_queue_apply_page(const sl_command_queue *queue, sl_actors *actors, uint32_t page,
                         uint64_t frame)
{
    SL_ASSERT(page < sl_pages_for(actors->slots));
    for (uint32_t i = 0; i < queue->lane_count; i++) {
        const sl_command_buffer *buffer = &queue->lanes[i].taken;
        const sl_chunk *chunk = page < buffer->page_capacity ? buffer->lists[page].first : NULL;
        for (; chunk; chunk = chunk->next) {
            apply_chunk(actors, page, buffer, chunk, frame);
        }
    }
}
