/* Every input is read to its end. One with a small grid, and no file but the seeds of the map
 * target, is also played. */
#include "fuzz/harness.h"

#include <string.h>

#define FOLDER "tests/fuzz/seeds/map/"

static const char NAME[] = FOLDER "fuzzed.scenario";

static bool stays_in_folder(const char *path)
{
    size_t length = strlen(FOLDER);
    return path == NULL || (strncmp(path, FOLDER, length) == 0 && path[length] != '.' &&
                            strchr(path + length, '/') == NULL);
}

/* Returns whether it may be played. */
static bool read_through(FILE *stream, const world_settings *flags)
{
    static scenario_reader text;
    cli_error error = {0};
    bool started = scenario_start(&text, stream, NAME, flags, &error);
    const world_settings *given = &text.parser.settings;
    bool playable = started && stays_in_folder(given->map) && stays_in_folder(given->heightmap) &&
                    given->grid.width * given->grid.height <= FUZZ_CELLS;

    read_result result = started ? READ_OK : READ_FAILED;
    while (result == READ_OK) {
        input_command next;
        result = scenario_next(&text, &next, &error);
    }
    if (result == READ_FAILED) {
        require_message(&error);
    }
    scenario_free(&text);
    return playable;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    playback_options options = frugal_options();
    options.scenario = NAME;
    options.stream = stream_of(data, size);
    if (read_through(options.stream, &options.settings)) {
        rewind(options.stream);
        play_briefly(&options);
    }
    (void)fclose(options.stream);
    return 0;
}
