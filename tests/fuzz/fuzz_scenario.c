/* Fuzzes the scenario reader. Each input is read to its end. It is also played if its grid is small
 * and it names no file outside the map target's seeds. */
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

/* Reads the whole scenario, and returns whether it is safe to play. */
static bool read_to_end(FILE *stream, const world_settings *flags)
{
    static scenario_reader reader;
    cli_error error = {0};
    bool started = scenario_start(&reader, stream, NAME, flags, &error);
    const world_settings *settings = &reader.parser.settings;
    bool playable = started && stays_in_folder(settings->map) &&
                    stays_in_folder(settings->heightmap) &&
                    settings->grid.width * settings->grid.height <= FUZZ_CELLS;

    read_result result = started ? READ_OK : READ_FAILED;
    while (result == READ_OK) {
        input_command command;
        result = scenario_next(&reader, &command, &error);
    }
    if (result == READ_FAILED) {
        require_message(&error);
    }
    scenario_free(&reader);
    return playable;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    playback_options options = limited_options();
    options.scenario = NAME;
    options.stream = stream_of(data, size);
    if (read_to_end(options.stream, &options.settings)) {
        rewind(options.stream);
        play_first_frames(&options);
    }
    (void)fclose(options.stream);
    return 0;
}
