/* Fuzzes the replay of a recording, through the command's playback, which also reads the names in
 * its attachments. The input gets valid checksums, so that a mutation reaches the decoders, and a
 * wrong state hash does not stop the replay. */
#include "fuzz/harness.h"

#include "base/little_endian.h"
#include "cli/diff/frame_text.h"
#include "cli/playback/replay.h"
#include "record/format.h"

#include <stdlib.h>

enum { MAX_FRAMES = 40, SAVE_SIZE_BYTES = 8 };

static void seal(uint8_t *bytes, size_t size)
{
    sl_store_64(bytes + size, sl_checksum(bytes, size));
}

static void correct_checksums(uint8_t *bytes, size_t size)
{
    const size_t framing = SL_CHUNK_HEADER_BYTES + SL_CHUNK_CHECKSUM_BYTES;
    for (size_t at = SL_RECORDING_HEADER_BYTES; at + framing <= size;) {
        uint8_t *header = bytes + at;
        uint8_t *payload = header + SL_CHUNK_HEADER_BYTES;
        uint64_t length = sl_load_64(header) >> 8;
        sl_write_little_endian(header + 1 + SL_CHUNK_SIZE_BYTES, sl_chunk_header_checksum(header),
                               sizeof(uint32_t));
        if (length > size - at - framing) {
            return;
        }
        uint64_t save_size = sl_load_64(payload);
        if (header[0] == SIGHTLINE_REPLAY_START && length >= SAVE_SIZE_BYTES &&
            save_size >= SL_CHUNK_CHECKSUM_BYTES && save_size <= length - SAVE_SIZE_BYTES) {
            seal(payload + SAVE_SIZE_BYTES, save_size - SL_CHUNK_CHECKSUM_BYTES);
        }
        seal(payload, length);
        at += length + framing;
    }
}

static void require_description(const game_state *game)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    require(out != NULL && describe_commands(game, out) && describe_actors(game, out) &&
                fclose(out) == 0,
            "diff can describe the frame");
    free(text);
    size_t count = 0;
    require(sightline_world_actors(game->world, NULL, 0, &count) == SIGHTLINE_OK &&
                count == game->actors.alive_count,
            "the ids are those of the world's actors");
}

/* A load checks the slots, the generations and the free list that the recording has chosen. */
static void require_loadable(sightline_world *world)
{
    size_t size = 0;
    require(sightline_world_save(world, NULL, 0, NULL, 0, &size) == SIGHTLINE_ERROR_BUFFER,
            "a replayed world reports the size of its save");
    void *save = malloc(size);
    sightline_world_options options = sightline_world_defaults(0, 0);
    options.threads = 1;
    sightline_world *copy = NULL;
    require(sightline_world_save(world, NULL, 0, save, size, &size) == SIGHTLINE_OK &&
                sightline_world_load(save, size, &options, &copy) == SIGHTLINE_OK &&
                sightline_world_hash(copy) == sightline_world_hash(world),
            "a replayed world saves and loads");
    sightline_world_destroy(copy);
    free(save);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *recording = copy_of(data, size);
    correct_checksums(recording, size);
    playback_options options = limited_options();
    options.replay = "fuzzed.recording";
    options.stream = stream_of(recording, size);
    options.allows_divergence = true;
    game_state game;
    cli_error error = {0};
    read_result result = playback_open(&game, &options, &error) ? READ_OK : READ_FAILED;
    for (int frames = 0; result == READ_OK && frames < MAX_FRAMES &&
                         (result = playback_next(&game, &error)) == READ_OK;
         frames++) {
        require_description(&game);
    }
    if (result == READ_FAILED) {
        require_message(&error);
    } else {
        require_consistent(game.world);
        require_loadable(game.world);
    }
    playback_close(&game);
    (void)fclose(options.stream);
    free(recording);
    return 0;
}
