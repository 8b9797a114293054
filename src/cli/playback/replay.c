#include "cli/playback/replay.h"

#include "cli/playback/attachment.h"
#include "cli/playback/resume.h"
#include "platform/clock.h"
#include "platform/intrinsics.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct replayed_actor {
    UT_hash_handle hh; /* uthash keeps its links here. */
    uint64_t handle;
    id_entry *entry;
};

static replayed_actor *find_actor(const game_state *game, sightline_actor actor)
{
    replayed_actor *found = NULL;
    HASH_FIND(hh, game->replay->by_handle, &actor.bits, sizeof actor.bits, found);
    return found;
}

label replay_actor_label(const game_state *game, sightline_actor actor)
{
    const replayed_actor *found = find_actor(game, actor);
    return found != NULL ? id_map_label(&game->actors, found->entry->world_id) : (label){0, "?"};
}

/* Returns false if memory runs out, which a NULL entry also means. */
static bool index_actor(game_state *game, id_entry *entry, sightline_actor actor)
{
    replayed_actor *added = entry != NULL ? malloc(sizeof *added) : NULL;
    if (added == NULL) {
        return false;
    }
    entry->actor = actor;
    *added = (replayed_actor){.handle = actor.bits, .entry = entry};
    HASH_ADD(hh, game->replay->by_handle, handle, sizeof added->handle, added);
    if (added->hh.tbl == NULL) {
        free(added);
        return false;
    }
    return true;
}

/* Fills the empty id map with the world's actors, under the game's own ids. */
static bool adopt_world_actors(game_state *game, cli_error *error)
{
    size_t count = 0;
    sightline_actor *actors = list_actors(game, &count, error);
    bool ok = actors != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        id_entry *entry = id_map_adopt(&game->actors, get_actor(game, actors[i]).id);
        ok = index_actor(game, entry, actors[i]) || error_out_of_memory(error);
    }
    free(actors);
    return ok;
}

/* The observers ask a trace's reader for the names of teams and for the next frame's number. So a
 * replayed trace has a reader too, which holds those and reads nothing. */
static bool create_trace_reader(game_state *game)
{
    const trace_resume_state *saved = &game->loaded->trace;
    game->trace = calloc(1, sizeof *game->trace);
    if (game->trace == NULL) {
        return false;
    }
    game->trace->options = saved->options;
    game->trace->decimals = saved->decimals;
    game->trace->teams.count = saved->team_count;
    memcpy(game->trace->teams.names, saved->team_names, sizeof saved->team_names);
    return true;
}

static void read_sharing(game_state *game)
{
    for (uint32_t team = 0; team < game->settings.world.teams; team++) {
        (void)sightline_team_sharing(game->world, team, &game->shares_with[team],
                                     &game->sees_all[team]);
    }
}

/* Another program's senses have no names, so those that are not built in are numbered. */
static void name_remaining_senses(known_names *names)
{
    for (int sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        if (names->senses[sense][0] == '\0') {
            (void)snprintf(names->senses[sense], sizeof names->senses[sense], "sense-%d", sense);
        }
    }
}

/* Sets up the game state for the loaded world. Only the command's own attachment gives names. */
static bool describe_world(game_state *game, const void *attachment, size_t size, cli_error *error)
{
    loaded_save *saved = game->loaded;
    known_names_init(&saved->names);
    game->names = &saved->names;
    game->teams = saved->settings.world.teams;
    game->frame = (int64_t)sightline_world_frame(game->world);
    if (!attachment_is_own(attachment, size)) {
        name_remaining_senses(&saved->names);
    } else if (!attachment_read(game, attachment, size, error)) {
        return false;
    }
    game->settings = saved->settings;
    game->terrain.width = game->settings.grid.width;
    game->terrain.height = game->settings.grid.height;
    game->previous_teams = game->teams;
    /* A replay gets the moves of a walk from the recording, and does not follow sources' ids. */
    game->walk_count = 0;
    id_map_free(&game->sources);
    read_sharing(game);
    if (!id_map_keep_only_names(&game->actors) || (saved->is_trace && !create_trace_reader(game))) {
        return error_out_of_memory(error);
    }
    return adopt_world_actors(game, error);
}

static size_t read_stream(void *stream, void *buffer, size_t capacity)
{
    return fread(buffer, 1, capacity, stream);
}

static bool check_replay(const game_state *game, sightline_status status, cli_error *error)
{
    if (ferror(game->stream)) {
        return error_failure(error, "cannot read: %s", strerror(errno));
    }
    if (status == SIGHTLINE_ERROR_DAMAGED || status == SIGHTLINE_ERROR_ARGUMENT) {
        return error_bad_input(error, "damaged, or not a recording: %s", sightline_last_error());
    }
    if (status == SIGHTLINE_ERROR_VERSION) {
        return error_bad_input(error, "%s: it needs a newer sightline", sightline_last_error());
    }
    if (status == SIGHTLINE_ERROR_DIVERGED) {
        return error_failure(error, "%s; did another release record it?", sightline_last_error());
    }
    return check_status(status, "replay", error);
}

static bool open_recording(game_state *game, const playback_options *options, cli_error *error)
{
    replay_state *self = game->replay;
    sightline_status status =
        sightline_replay_open(read_stream, game->stream, &options->settings.world, &self->reader);
    game->world = sightline_replay_world(self->reader);
    if (!check_replay(game, status, error) ||
        !check_replay(game, sightline_replay_read(self->reader, &self->frame), error)) {
        return false;
    }
    /* The game state points into the attachment, so it needs a copy that outlives the frame. */
    size_t size = self->frame.attachment_size;
    loaded_save *saved = game->loaded = calloc(1, sizeof *saved);
    if (saved == NULL || (saved->bytes = malloc(size + 1)) == NULL) {
        return error_out_of_memory(error);
    }
    memcpy(saved->bytes, self->frame.attachment, size);
    saved->name = game->name;
    saved->size = size;
    saved->settings = resume_settings_of(game->world);
    if (!describe_world(game, saved->bytes, size, error)) {
        return false;
    }
    self->start_is_pending = self->frame.number > 0 || game->actors.alive_count > 0;
    return true;
}

static bool open_save(game_state *game, const playback_options *options, cli_error *error)
{
    const void *attachment = NULL;
    size_t size = 0;
    if (!resume_load_world(game, options, error)) {
        return false;
    }
    game->name = game->loaded->name;
    game->replay->start_is_pending = true;
    game->replay->frame.event = SIGHTLINE_REPLAY_END;
    (void)sightline_save_attachment(game->loaded->bytes, game->loaded->size, &attachment, &size);
    return describe_world(game, attachment, size, error) ||
           error_add_location(error, game->name, 0);
}

bool replay_open(game_state *game, const playback_options *options, cli_error *error)
{
    uint64_t rules = options->settings.given & ~SETTINGS_OF_RUNNING;
    if (rules != 0) {
        return error_bad_input(error, "--%s does not apply to a %s, which has its own rules",
                               settings_table[sl_lowest_bit(rules)].name,
                               options->replay != NULL ? "recording" : "save");
    }
    game->replay = calloc(1, sizeof *game->replay);
    if (game->replay == NULL) {
        return error_out_of_memory(error);
    }
    game->replay->needs_pairs = options->needs_pairs;
    game->replay->allows_divergence = options->allows_divergence;
    game->any_sight = game->any_ghost = true;
    return options->replay == NULL
               ? open_save(game, options, error)
               : open_recording(game, options, error) || error_add_location(error, game->name, 0);
}

/* Updates the game state for a command that the world has accepted. Returns false if memory runs
 * out. */
static bool follow_command(game_state *game, const sightline_command *command)
{
    switch (command->kind) {
    case SIGHTLINE_COMMAND_SPAWN:
        return index_actor(game, id_map_adopt(&game->actors, command->actor_options.id),
                           command->actor);
    case SIGHTLINE_COMMAND_SET:
        return (command->fields & SIGHTLINE_SET_TEAM) == 0 ||
               actor_list_add(&game->given_team, command->actor);
    case SIGHTLINE_COMMAND_REMOVE: {
        const replayed_actor *removed = find_actor(game, command->actor);
        SL_ASSERT(removed != NULL);
        id_map_remove(&game->actors, removed->entry);
        return true;
    }
    case SIGHTLINE_COMMAND_WALL:
    case SIGHTLINE_COMMAND_CLEAR:
    case SIGHTLINE_COMMAND_HEIGHT:
    case SIGHTLINE_COMMAND_BRUSH: game_note_edit(game, command->rect); return true;
    case SIGHTLINE_COMMAND_ENABLE_PAIRS:
    case SIGHTLINE_COMMAND_SET_PACE:
        game->settings.given |= OPTION_BIT(SETTING_PAIR_RANGE);
        (void)sightline_pairs_get_options(game->world, &game->settings.pairs);
        return true;
    default: return true;
    }
}

static void forget_removed_actors(game_state *game)
{
    replay_state *self = game->replay;
    for (const id_entry *entry = game->actors.removed; entry != NULL; entry = entry->next) {
        replayed_actor *removed = find_actor(game, entry->actor);
        SL_ASSERT(removed != NULL && self->by_handle != NULL);
        HASH_DELETE(hh, self->by_handle, removed);
        free(removed);
    }
    id_map_sweep(&game->actors);
}

static bool play_frame(game_state *game, cli_error *error)
{
    replay_state *self = game->replay;
    const sightline_replay_frame *frame = &self->frame;
    game->refreshed = frame->event == SIGHTLINE_REPLAY_REFRESH;
    game->steps += !game->refreshed;
    if (game->trace == NULL) {
        game->frame = (int64_t)frame->number;
    } else if (!frame_attachment_read(game, frame->attachment, frame->attachment_size, error)) {
        return false;
    }
    uint64_t start = sl_now_ns();
    sightline_status status = sightline_replay_step(self->reader);
    game->step_ns = sl_now_ns() - start;
    if (status == SIGHTLINE_ERROR_DIVERGED && self->allows_divergence) {
        self->diverged = true;
    } else if (!check_replay(game, status, error)) {
        return false;
    }
    for (size_t i = 0; i < frame->command_count; i++) {
        if (!follow_command(game, &frame->commands[i])) {
            return error_out_of_memory(error);
        }
    }
    read_sharing(game);
    return true;
}

/* A matrix would change the recorded hashes, so one that the game lacked is added only after its
 * last frame. */
static bool add_matrix_if_needed(game_state *game, cli_error *error)
{
    if (!game->replay->needs_pairs || settings_want_pairs(&game->settings)) {
        return true;
    }
    if (game->replay->frame.pairs_left_out) {
        return error_bad_input(error, "the matrix is asked for, but the game's own raycast decided "
                                      "its pairs, and they are left out");
    }
    game->settings.given |= OPTION_BIT(SETTING_PAIR_RANGE);
    return check_status(sightline_pairs_enable(game->world, &game->settings.pairs),
                        "turn the matrix on", error) &&
           check_status(sightline_world_refresh(game->world), "compute the matrix", error);
}

/* The entries' positions are not kept up frame by frame, because only a save needs them. */
static void update_positions(const game_state *game)
{
    for (const replayed_actor *actor = game->replay->by_handle; actor; actor = actor->hh.next) {
        sightline_actor_options options = sightline_actor_defaults();
        (void)sightline_actor_get(game->world, actor->entry->actor, &options);
        actor->entry->position = options.position;
    }
}

static read_result next_frame(game_state *game, cli_error *error)
{
    replay_state *self = game->replay;
    if (self->start_is_pending) {
        self->start_is_pending = false;
        game->refreshed = true;
        return READ_OK;
    }
    forget_removed_actors(game);
    if (self->reader != NULL &&
        !check_replay(game, sightline_replay_read(self->reader, &self->frame), error)) {
        return READ_FAILED;
    }
    if (self->frame.event < SIGHTLINE_REPLAY_END) {
        return play_frame(game, error) ? READ_OK : READ_FAILED;
    }
    if (game->trace != NULL) {
        game->trace->row_pending = false;
    }
    update_positions(game);
    return add_matrix_if_needed(game, error) ? READ_END : READ_FAILED;
}

read_result replay_next(game_state *game, cli_error *error)
{
    read_result result = next_frame(game, error);
    if (result == READ_FAILED) {
        error_add_location(error, game->name, 0);
    }
    return result;
}

void replay_print_warnings(const game_state *game)
{
    if (game->replay == NULL) {
        return;
    }
    if (game->replay->frame.event == SIGHTLINE_REPLAY_CUT_OFF) {
        print_warning("%s is cut off, and its last whole frame is %" PRId64, game->name,
                      game->frame);
    }
    if (game->replay->frame.pairs_left_out) {
        print_warning("%s: the pairs are left out, because the game's own raycast decided them",
                      game->name);
    }
    if (game->replay->diverged) {
        print_warning("%s does not replay to its recorded hashes; did another release record it?",
                      game->name);
    }
}

void replay_close(game_state *game)
{
    replay_state *self = game->replay;
    if (self == NULL) {
        return;
    }
    replayed_actor *actor = self->by_handle;
    HASH_CLEAR(hh, self->by_handle);
    while (actor != NULL) {
        replayed_actor *next = actor->hh.next;
        free(actor);
        actor = next;
    }
    game->world = self->reader != NULL ? NULL : game->world;
    sightline_replay_close(self->reader);
    free(self);
}
