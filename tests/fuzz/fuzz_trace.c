/* Fuzzes the trace reader by playing each input on a small grid. The input's length chooses the
 * flags, so a seed can be an ordinary CSV file. */
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    playback_options options = limited_options();
    options.settings.grid = (extent){40, 24};
    options.settings.world.teams = 4;
    options.settings.given |=
        OPTION_BIT(SETTING_GRID) | (size % 16 != 0 ? OPTION_BIT(SETTING_TEAMS) : 0);
    options.needs_pairs = size % 11 == 0;
    options.trace.path = "fuzzed.csv";
    options.trace.defaults.sight = 5;
    options.trace.snapshots = size % 3 == 0;
    options.trace.flip_y = size % 5 == 0;
    options.trace.neutral = size % 2 == 0 ? "gaia" : "3";
    options.trace.decimal = size % 7 <= DECIMAL_COMMA ? (decimal_mark)(size % 7) : DECIMAL_AUTO;
    options.trace.literal_quotes = size % 13 == 0;
    options.trace.allow_short_rows = size % 4 != 0;
    options.trace.allow_misplaced = size % 17 != 0;
    options.settings.encoding = size % 19 == 0 ? "UTF-8" : NULL;
    options.stream = stream_of(data, size);
    play_first_frames(&options);
    (void)fclose(options.stream);
    return 0;
}
