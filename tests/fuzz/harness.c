/* Plays a fuzzed input, and checks the invariants that must be true for any input. */
#include "fuzz/harness.h"

#include "base/hash.h"
#include "base/little_endian.h"
#include "cli/run/save.h"

#include <sanitizer/common_interface_defs.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FRAMES = 24, CHECKSUM_BYTES = 8 };

void require(bool condition, const char *what)
{
    if (!condition) {
        __sanitizer_report_error_summary(what); /* Standard error is closed while fuzzing. */
        abort();
    }
}

void require_message(const cli_error *error)
{
    require(error->exit_status != 0 && error->text[0] != '\0', "a refusal has a message");
}

void require_consistent(sightline_world *world)
{
    const char *fault = "the world can be checked";
    sightline_status status = sightline_world_check(world, &fault);
    require(status != SIGHTLINE_ERROR_DAMAGED, fault);
}

uint8_t *copy_of(const uint8_t *data, size_t size)
{
    uint8_t *copy = malloc(size);
    require(copy != NULL, "there is memory for the input");
    return memcpy(copy, data, size);
}

uint8_t *copy_with_checksum(const uint8_t *data, size_t size)
{
    uint8_t *save = copy_of(data, size);
    if (size >= CHECKSUM_BYTES) {
        uint64_t checksum = sl_checksum(save, size - CHECKSUM_BYTES);
        sl_write_little_endian(save + size - CHECKSUM_BYTES, checksum, CHECKSUM_BYTES);
    }
    return save;
}

FILE *stream_of(const void *data, size_t size)
{
    FILE *stream = fmemopen((void *)(uintptr_t)data, size, "rb");
    require(stream != NULL, "the input opens");
    return stream;
}

playback_options limited_options(void)
{
    playback_options options = playback_defaults();
    options.settings.world.threads = 1;
    options.settings.world.memory_budget = FUZZ_BUDGET;
    options.settings.given = OPTION_BIT(SETTING_THREADS) | OPTION_BIT(SETTING_MEMORY_BUDGET);
    return options;
}

static void require_label(const game_state *game, uint64_t id)
{
    label found = id_map_label(&game->actors, id);
    require(!(id & NAMED_ID) || (found.name != NULL && strlen(found.name) <= MAX_NAME_BYTES),
            "an id in the deltas has its name");
}

static void require_delta_labels(const game_state *game, uint32_t team)
{
    sightline_deltas deltas;
    require(sightline_team_deltas(game->world, team, &deltas) == SIGHTLINE_OK, "a team has deltas");
    (void)label_format(game_team_label(game, team));
    for (size_t i = 0; i < deltas.shown_count; i++) {
        require_label(game, deltas.shown[i].id);
    }
    for (size_t i = 0; i < deltas.hidden_count; i++) {
        require_label(game, deltas.hidden[i].id);
    }
    for (size_t i = 0; i < deltas.ghosts_added_count; i++) {
        require_label(game, deltas.ghosts_added[i].id);
    }
    for (size_t i = 0; i < deltas.ghosts_dropped_count; i++) {
        require_label(game, deltas.ghosts_dropped[i].id);
    }
}

static void require_save_round_trip(const game_state *game)
{
    char *save = NULL;
    size_t size = 0;
    cli_error error = {0};
    FILE *out = open_memstream(&save, &size);
    require(out != NULL && save_game(game, out, &error) && fclose(out) == 0, error.text);

    playback_options options = limited_options();
    options.settings.world.memory_budget = UINT32_MAX;
    *(game->trace != NULL ? &options.trace.path : &options.scenario) = "rest";
    const char *rest = game->trace != NULL ? "frame,id,team,x,y\n" : "\n";
    options.stream = stream_of(rest, strlen(rest));
    options.load = "fuzzed.save";
    options.load_stream = stream_of(save, size);
    game_state loaded;
    require(playback_open(&loaded, &options, &error), error.text);
    require(sightline_world_hash(loaded.world) == sightline_world_hash(game->world) &&
                loaded.frame == game->frame,
            "a game loads as it was saved");
    playback_close(&loaded);
    (void)fclose(options.stream);
    (void)fclose(options.load_stream);
    free(save);
}

void play_first_frames(const playback_options *options)
{
    game_state game;
    cli_error error = {0};
    read_result result = playback_open(&game, options, &error) ? READ_OK : READ_FAILED;
    int frames = 0;
    while (result == READ_OK && frames < MAX_FRAMES &&
           (result = playback_next(&game, &error)) == READ_OK) {
        frames++;
        for (uint32_t team = 0; team < game.teams; team++) {
            require_delta_labels(&game, team);
        }
    }
    if (result == READ_FAILED) {
        require_message(&error);
    }
    if (frames > 0) {
        require_consistent(game.world);
    }
    if (result == READ_END && game.unplayed_line == 0) {
        require_save_round_trip(&game);
    }
    playback_close(&game);
}
