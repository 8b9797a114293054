#include "record/frame_encoder.h"

#include "record/command_codec.h"
#include "world/actor_options.h"

enum { SLOTS_PER_JOB = 4000 };

void sl_frame_encoder_destroy(sl_frame_encoder *encoder)
{
    sl_release(encoder->memory, encoder->predictors);
    sl_release(encoder->memory, encoder->pages);
}

static bool is_new(const sl_actors *actors, uint32_t slot)
{
    return actors->now.identity[slot].generation != actors->next.identity[slot].generation;
}

static bool lives_on(const sl_actors *actors, uint32_t slot)
{
    return (actors->next.hot[slot].flags & SL_ALIVE) != 0;
}

static bool is_source(const sl_actors *actors, uint32_t slot)
{
    return (actors->next.hot[slot].flags & SL_SOURCE) != 0;
}

/* This quick test rules out most edited slots, such as sources that only followed their actors.
 * Padding can only make it answer true, and the fields are then compared one by one. */
static bool may_have_changed(const sl_actors *actors, uint32_t slot)
{
    const sl_actor_columns *now = &actors->now;
    const sl_actor_columns *next = &actors->next;
    return is_new(actors, slot) ||
           (is_source(actors, slot) && next->identity[slot].parent == SL_NO_SLOT) ||
           memcmp(&now->hot[slot], &next->hot[slot], sizeof *now->hot) != 0 ||
           /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c) */
           memcmp(&now->cold[slot], &next->cold[slot], sizeof *now->cold) != 0;
}

typedef struct compare_context {
    sl_frame_encoder *encoder;
    const sl_actors *actors;
} compare_context;

static sightline_status compare_job(void *context, sl_job job)
{
    const compare_context *work = context;
    const sl_actors *actors = work->actors;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        sl_encoded_page *page = &work->encoder->pages[i];
        uint32_t first = actors->dirty_pages[i] * SL_PAGE_SLOTS;
        uint64_t movers[SL_PAGE_WORDS];
        memcpy(movers, &actors->dirty[first / 64], sizeof movers);
        memset(page->changed, 0, sizeof page->changed);
        sl_scan scan = sl_scan_page(actors->edited, actors->dirty_pages[i]);
        for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
            if (is_new(actors, slot) || !sl_slot_is_actor(&actors->now, slot)) {
                sl_bitset_remove(movers, slot - first);
            }
            sl_bitset_set(page->changed, slot - first, may_have_changed(actors, slot));
        }
        page->size =
            sl_moves_encode(movers, &actors->now.position[first], &actors->next.position[first],
                            &work->encoder->predictors[first], page->moves);
    }
    return SIGHTLINE_OK;
}

sightline_status sl_frame_encoder_compare(sl_frame_encoder *encoder, sightline_world *world)
{
    const sl_actors *actors = &world->actors;
    uint32_t pages = actors->dirty_page_count;
    SL_TRY(sl_grow_exact(encoder->memory, SL_MEMORY_ACTORS, actors->capacity,
                         sizeof *encoder->predictors, &encoder->predictors));
    SL_TRY(sl_grow_exact(encoder->memory, SL_MEMORY_FRAME, pages, sizeof *encoder->pages,
                         &encoder->pages));
    /* The copy keeps this loop out of the step's statistics. */
    sl_dispatcher dispatcher = world->dispatcher;
    return sl_parallel_for(&dispatcher, "record moves", pages,
                           sl_grain_for(&dispatcher, pages, actors->dirty_count, SLOTS_PER_JOB),
                           compare_job, &(compare_context){encoder, actors});
}

/* Returns a command with the options that the slot has in a frame. What a source takes from the
 * actor that it follows keeps its default, since no command gave it. */
static sightline_command command_with_options(const sightline_world *world,
                                              const sl_actor_columns *frame, uint32_t slot,
                                              sightline_command_kind kind)
{
    sightline_command command = sl_command_of_kind(kind);
    sightline_actor handle = sl_actor_handle(&world->actors, frame, slot);
    if (kind == SIGHTLINE_COMMAND_SPAWN || kind == SIGHTLINE_COMMAND_SET) {
        sl_actor_state state = sl_actor_at(frame, slot);
        command.actor = handle;
        command.actor_options = sl_actor_options_from_state(&state, &world->actors.grid);
        return command;
    }
    sightline_source_options options = sl_source_options_of(world, frame, slot);
    if (options.follow.bits != 0) {
        options.position = command.source_options.position;
        options.facing = command.source_options.facing;
        options.flying = command.source_options.flying;
        options.eye = options.own_eye ? options.eye : command.source_options.eye;
    }
    command.source.bits = handle.bits;
    command.source_options = options;
    return command;
}

static void write_set(const sightline_world *world, uint32_t slot, sl_writer *out)
{
    const sl_actors *actors = &world->actors;
    bool source = is_source(actors, slot);
    /* The last values of a removed actor decide who watches it die, so they are recorded too. */
    if (is_new(actors, slot) || (source && !lives_on(actors, slot))) {
        return;
    }
    sightline_command_kind kind = source ? SIGHTLINE_COMMAND_SET_SOURCE : SIGHTLINE_COMMAND_SET;
    sightline_command before = command_with_options(world, &actors->now, slot, kind);
    sightline_command after = command_with_options(world, &actors->next, slot, kind);
    after.fields =
        sl_commands_differing_fields(&before, &after) & ~(source ? 0 : SIGHTLINE_SET_POSITION);
    if (after.fields != 0) {
        sl_command_write(out, &after);
    }
}

/* A source that expires, or goes with its actor, needs no command. */
static void write_removal(const sightline_world *world, uint32_t slot, sl_writer *out)
{
    const sl_actors *actors = &world->actors;
    uint32_t parent = actors->next.identity[slot].parent;
    if (is_new(actors, slot) || lives_on(actors, slot) ||
        (actors->next.hot[slot].flags & SL_EXPIRED) != 0 ||
        (parent != SL_NO_SLOT && !lives_on(actors, parent))) {
        return;
    }
    sightline_command command = sl_command_of_kind(
        is_source(actors, slot) ? SIGHTLINE_COMMAND_REMOVE_SOURCE : SIGHTLINE_COMMAND_REMOVE);
    command.actor = sl_actor_handle(actors, &actors->now, slot);
    command.source.bits = command.actor.bits;
    sl_command_write(out, &command);
}

static void write_spawn(const sightline_world *world, uint32_t slot, sightline_command_kind kind,
                        sl_writer *out)
{
    sightline_command defaults = sl_command_of_kind(kind);
    sightline_command command = command_with_options(world, &world->actors.next, slot, kind);
    command.fields = sl_commands_differing_fields(&defaults, &command);
    sl_command_write(out, &command);
}

static void write_new_source(const sightline_world *world, uint32_t slot, sl_writer *out)
{
    const sl_actors *actors = &world->actors;
    if (is_new(actors, slot) && lives_on(actors, slot) && is_source(actors, slot)) {
        write_spawn(world, slot, SIGHTLINE_COMMAND_ADD_SOURCE, out);
    }
}

/* A spawn that was discarded, or removed before its first frame, only used up a handle. */
static void write_unused_handle(const sightline_world *world, uint32_t slot, sl_writer *out)
{
    if (is_new(&world->actors, slot) && !lives_on(&world->actors, slot)) {
        sl_put_number(out, slot + 1);
    }
}

static void write_changed_slots(const sl_frame_encoder *encoder, const sightline_world *world,
                                void (*write)(const sightline_world *, uint32_t, sl_writer *),
                                sl_writer *out)
{
    for (uint32_t i = 0; i < world->actors.dirty_page_count; i++) {
        sl_scan scan = sl_scan_all(encoder->pages[i].changed, SL_PAGE_SLOTS);
        for (uint32_t index = 0; sl_scan_next(&scan, &index);) {
            write(world, world->actors.dirty_pages[i] * SL_PAGE_SLOTS + index, out);
        }
    }
}

/* The new actors are the last in the order of spawning, which the replay must keep. */
static void write_new_actors(const sightline_world *world, sl_writer *out)
{
    const sl_actors *actors = &world->actors;
    const uint32_t *slots = actors->by_spawn_index;
    uint32_t index = actors->spawn_index_count;
    while (index > 0 && slots[index - 1] != SL_NO_SLOT && is_new(actors, slots[index - 1])) {
        index--;
    }
    for (; index < actors->spawn_index_count; index++) {
        if (lives_on(actors, slots[index])) {
            write_spawn(world, slots[index], SIGHTLINE_COMMAND_SPAWN, out);
        }
    }
}

static void write_edits(const sightline_world *world, sl_writer *out)
{
    static const sightline_command_kind kinds[] = {[SL_EDIT_WALL] = SIGHTLINE_COMMAND_WALL,
                                                   [SL_EDIT_CLEAR] = SIGHTLINE_COMMAND_CLEAR,
                                                   [SL_EDIT_HEIGHT] = SIGHTLINE_COMMAND_HEIGHT,
                                                   [SL_EDIT_BRUSH] = SIGHTLINE_COMMAND_BRUSH};
    const sl_edit *edits = world->taken.edits.items;
    for (size_t i = 0; i < world->taken.edits.count; i++) {
        SL_ASSERT(edits[i].kind <= SL_EDIT_BRUSH);
        sightline_command command = {
            .kind = kinds[edits[i].kind], .rect = edits[i].rect, .value = edits[i].value};
        sl_command_write(out, &command);
    }
}

static sightline_command public_team_command(const sl_team_command *command, const sl_grid *grid)
{
    sightline_command result = {.from = command->giver, .team = command->team, .on = command->on};
    switch (command->kind) {
    case SL_TEAM_COMMAND_SHARE: result.kind = SIGHTLINE_COMMAND_SHARE; break;
    case SL_TEAM_COMMAND_REVEAL_ALL: result.kind = SIGHTLINE_COMMAND_REVEAL_ALL; break;
    case SL_TEAM_COMMAND_EXPLORE_ALL: result.kind = SIGHTLINE_COMMAND_EXPLORE_ALL; break;
    case SL_TEAM_COMMAND_FORGET: result.kind = SIGHTLINE_COMMAND_FORGET; break;
    case SL_TEAM_COMMAND_GIVE_MAP: result.kind = SIGHTLINE_COMMAND_GIVE_MAP; break;
    case SL_TEAM_COMMAND_EXPLORE:
        result.kind = SIGHTLINE_COMMAND_EXPLORE;
        /* The patch of a bitmap may reach past the grid's edge. */
        result.rect = sl_grid_around(grid, command->rect, 0);
        result.cells = command->cells == UINT64_MAX ? 0 : command->cells;
        break;
    case SL_TEAM_COMMAND_DROP_GHOSTS:
        result.kind = SIGHTLINE_COMMAND_DROP_GHOSTS;
        result.rect = command->rect;
        break;
    case SL_TEAM_COMMAND_REVEAL_ACTOR:
        result.kind = SIGHTLINE_COMMAND_REVEAL;
        result.actor = command->actor;
        result.value = command->frames;
        break;
    case SL_TEAM_COMMAND_OVERRIDE:
        result.kind = SIGHTLINE_COMMAND_OVERRIDE;
        result.actor = command->actor;
        result.value = command->override;
        break;
    }
    return result;
}

/* Writes either the team commands that name a new actor, or all the others. */
static void write_team_commands(const sightline_world *world, bool of_new_actors, sl_writer *out)
{
    const sl_actors *actors = &world->actors;
    const sl_team_command *commands = world->taken.team_commands.items;
    for (size_t i = 0; i < world->taken.team_commands.count; i++) {
        sightline_command command = public_team_command(&commands[i], &actors->grid);
        uint32_t slot = sl_handle_slot(command.actor.bits);
        bool names_new = command.actor.bits != 0 && is_new(actors, slot);
        if (of_new_actors ? names_new && lives_on(actors, slot) : !names_new) {
            sl_command_write(out, &command);
        }
    }
}

static void write_matrix_changes(const sl_frame_encoder *encoder, const sightline_world *world,
                                 sl_writer *out)
{
    if (world->matrix == NULL || sl_matrix_has_line_of_sight(world->matrix) ||
        (encoder->has_matrix && encoder->pace_changes == world->pace_changes)) {
        return;
    }
    sightline_command command = {.kind = encoder->has_matrix ? SIGHTLINE_COMMAND_SET_PACE
                                                             : SIGHTLINE_COMMAND_ENABLE_PAIRS,
                                 .pair_options = *sl_matrix_options(world->matrix)};
    sl_command_write(out, &command);
}

void sl_frame_encoder_write(const sl_frame_encoder *encoder, const sightline_world *world,
                            sl_writer *out)
{
    const sl_actors *actors = &world->actors;
    sl_put_number(out, actors->slots);
    write_changed_slots(encoder, world, write_unused_handle, out);
    sl_put_number(out, 0);
    for (uint32_t i = 0; i < actors->dirty_page_count; i++) {
        if (encoder->pages[i].size > 0) {
            sl_put_number(out, actors->dirty_pages[i] + 1);
            sl_put_bytes(out, encoder->pages[i].moves, encoder->pages[i].size);
        }
    }
    sl_put_number(out, 0);
    /* In this order, each command finds its actor alive, and the removals make room for the spawns
     * under the limit of actors. */
    write_edits(world, out);
    write_changed_slots(encoder, world, write_set, out);
    write_team_commands(world, false, out);
    write_changed_slots(encoder, world, write_removal, out);
    write_matrix_changes(encoder, world, out);
    write_new_actors(world, out);
    write_changed_slots(encoder, world, write_new_source, out);
    write_team_commands(world, true, out);
    sl_put_number(out, 0);
}

void sl_frame_encoder_catch_up(sl_frame_encoder *encoder, const sightline_world *world)
{
    encoder->has_matrix = world->matrix != NULL;
    encoder->pace_changes = world->pace_changes;
}
