#include "record/frame_player.h"

#include "base/little_endian.h"
#include "record/command_codec.h"

void sl_frame_player_destroy(sl_frame_player *player)
{
    void *arrays[] = {player->predictors, player->unused_slots.items, player->moved,
                      player->positions, player->commands.items};
    for (size_t i = 0; i < sizeof arrays / sizeof arrays[0]; i++) {
        sl_release(player->memory, arrays[i]);
    }
}

static sightline_status decode_moves(sl_frame_player *player, const sl_actors *actors,
                                     sl_reader *in)
{
    sl_memory *memory = player->memory;
    SL_TRY(sl_grow(memory, SL_MEMORY_ACTORS, actors->slots, sizeof *player->predictors,
                   &player->predictors));
    uint32_t pages = sl_pages_for(actors->slots);
    for (uint32_t number, last = 0; (number = sl_read_u32(in, pages)) != 0; last = number) {
        size_t count = player->move_count;
        size_t most = count + SL_PAGE_SLOTS;
        sl_reader_require(in, number > last);
        SL_TRY(sl_grow(memory, SL_MEMORY_FRAME, most, sizeof *player->moved, &player->moved));
        SL_TRY(
            sl_grow(memory, SL_MEMORY_FRAME, most, sizeof *player->positions, &player->positions));
        player->move_count += sl_moves_decode(in, actors, number - 1, player->predictors,
                                              &player->moved[count], &player->positions[count]);
    }
    return SIGHTLINE_OK;
}

sightline_status sl_frame_player_decode(sl_frame_player *player, const sightline_world *world,
                                        sl_reader *in)
{
    player->unused_slots.count = player->move_count = player->commands.count = 0;
    player->slots = sl_read_u32(in, 1U << SL_SLOT_BITS);
    /* Each new slot takes at least a byte, so a short input cannot claim many. */
    sl_reader_require(in, player->slots >= world->handles.slots &&
                              player->slots - world->handles.slots <= sl_reader_left(in));
    for (uint32_t number; (number = sl_read_u32(in, player->slots)) != 0;) {
        uint32_t slot = number - 1;
        SL_TRY(sl_list_append(&player->unused_slots, player->memory, &slot, 1, sizeof slot));
    }
    SL_TRY(decode_moves(player, &world->actors, in));
    for (sightline_command command; sl_command_read(in, &command);) {
        SL_TRY(sl_list_append(&player->commands, player->memory, &command, 1, sizeof command));
    }
    return sl_reader_status(in);
}

void sl_keep_records(void *context, sightline_pair_check *checks, size_t count, uint32_t worker)
{
    (void)context;
    (void)checks;
    (void)count;
    (void)worker;
}

/* Spawns an actor or a source with its recorded handle. */
static sightline_status spawn(sightline_world *world, const sightline_command *command)
{
    sightline_actor actor = {0};
    sightline_source source = {0};
    SL_TRY(sl_handles_choose(&world->handles,
                             sl_handle_slot(command->actor.bits | command->source.bits)));
    SL_TRY(command->kind == SIGHTLINE_COMMAND_SPAWN
               ? sightline_actor_spawn(world, &command->actor_options, &actor)
               : sightline_source_add(world, &command->source_options, &source));
    SL_REQUIRE(actor.bits == command->actor.bits && source.bits == command->source.bits,
               "the handle is not the next of its slot");
    return SIGHTLINE_OK;
}

static sightline_status use_up_handle(sightline_world *world, uint32_t slot)
{
    sightline_source_options options = sightline_source_defaults();
    options.team = SIGHTLINE_TEAM_NONE;
    sightline_source source;
    SL_TRY(sl_handles_choose(&world->handles, slot));
    SL_TRY(sightline_source_add(world, &options, &source));
    return sightline_source_remove(world, source);
}

static sightline_status explore(sightline_world *world, const sightline_command *command)
{
    uint8_t rows[sizeof command->cells];
    sl_store_64(rows, command->cells);
    bool whole = command->cells == 0;
    return sightline_team_explore(world, command->team, command->rect, whole ? NULL : rows,
                                  whole ? 0 : sizeof rows, command->on);
}

static sightline_status enable_pairs(sightline_world *world, sightline_pair_options options)
{
    options.refresh_records = options.record_size > 0 ? sl_keep_records : NULL;
    return sightline_pairs_enable(world, &options);
}

/* A change of pace restarts the schedule's remainder, even if the game changed it back before the
 * step. So the replay passes through another pace. */
static sightline_status change_pace(sightline_world *world, const sightline_pair_options *options)
{
    SL_TRY(sightline_pairs_set_pace(world, 1, options->budget ^ 1));
    return sightline_pairs_set_pace(world, options->response, options->budget);
}

static sightline_status queue_command(sightline_world *world, const sightline_command *command)
{
    uint32_t team = command->team;
    uint32_t value = command->value;
    switch (command->kind) {
    case SIGHTLINE_COMMAND_SPAWN:
    case SIGHTLINE_COMMAND_ADD_SOURCE: return spawn(world, command);
    case SIGHTLINE_COMMAND_SET:
        return sightline_actor_set(world, command->actor, &command->actor_options, command->fields);
    case SIGHTLINE_COMMAND_REMOVE: return sightline_actor_remove(world, command->actor);
    case SIGHTLINE_COMMAND_REVEAL:
        return sightline_actor_reveal(world, command->actor, team, value);
    case SIGHTLINE_COMMAND_OVERRIDE:
        return sightline_actor_override(world, command->actor, team, (sightline_override)value);
    case SIGHTLINE_COMMAND_SET_SOURCE:
        return sightline_source_set(world, command->source, &command->source_options,
                                    command->fields);
    case SIGHTLINE_COMMAND_REMOVE_SOURCE: return sightline_source_remove(world, command->source);
    case SIGHTLINE_COMMAND_WALL: return sightline_terrain_wall(world, command->rect, value);
    case SIGHTLINE_COMMAND_CLEAR: return sightline_terrain_clear(world, command->rect);
    case SIGHTLINE_COMMAND_HEIGHT: return sightline_terrain_height(world, command->rect, value);
    case SIGHTLINE_COMMAND_BRUSH: return sightline_terrain_brush(world, command->rect, value);
    case SIGHTLINE_COMMAND_SHARE:
        return sightline_team_share(world, command->from, team, command->on);
    case SIGHTLINE_COMMAND_REVEAL_ALL: return sightline_team_reveal_all(world, team, command->on);
    case SIGHTLINE_COMMAND_EXPLORE_ALL: return sightline_team_explore_all(world, team);
    case SIGHTLINE_COMMAND_FORGET: return sightline_team_forget(world, team);
    case SIGHTLINE_COMMAND_EXPLORE: return explore(world, command);
    case SIGHTLINE_COMMAND_DROP_GHOSTS:
        return sightline_team_drop_ghosts(world, team, command->rect);
    case SIGHTLINE_COMMAND_GIVE_MAP: return sightline_team_give_map(world, command->from, team);
    case SIGHTLINE_COMMAND_ENABLE_PAIRS: return enable_pairs(world, command->pair_options);
    case SIGHTLINE_COMMAND_SET_PACE: return change_pace(world, &command->pair_options);
    }
    return SL_FAIL(SIGHTLINE_ERROR_ARGUMENT, "the command is of no known kind");
}

sightline_status sl_frame_player_queue(const sl_frame_player *player, sightline_world *world)
{
    uint32_t first_new_slot = world->handles.slots;
    SL_TRY(sl_handles_extend(&world->handles, player->slots));
    const uint32_t *unused_slots = player->unused_slots.items;
    for (size_t i = 0; i < player->unused_slots.count; i++) {
        SL_TRY(use_up_handle(world, unused_slots[i]));
    }
    SL_TRY(sightline_actors_move(world, player->moved, player->positions, player->move_count));
    const sightline_command *commands = player->commands.items;
    for (size_t i = 0; i < player->commands.count; i++) {
        SL_TRY_IN(queue_command(world, &commands[i]), "command %zu", i);
    }
    return sl_handles_end_choosing(&world->handles, first_new_slot);
}
