/* Checks and helpers that the fuzz targets share. */
#ifndef TESTS_FUZZ_HARNESS_H
#define TESTS_FUZZ_HARNESS_H

#include "cli/playback/playback.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* These limits keep each input cheap: the memory budget of its world in bytes, and the cells of the
 * largest grid that is played. */
enum { FUZZ_BUDGET = 32 << 20, FUZZ_CELLS = 160 * 160 };

/* Aborts unless the condition is true, so that libFuzzer reports the input. */
void require(bool condition, const char *what);

/* Requires that a failed call has set an exit status and a message. */
void require_message(const cli_error *error);

/* Requires that the world passes the library's self-check. */
void require_consistent(sightline_world *world);

/* Returns a copy that the caller frees. It has no spare bytes, so the sanitizer detects a read past
 * its end. */
uint8_t *copy_of(const uint8_t *data, size_t size);

/* Works like copy_of, and writes the checksum of a save into the last bytes of the copy. */
uint8_t *copy_with_checksum(const uint8_t *data, size_t size);

/* Opens the bytes as a stream, which the caller closes. */
FILE *stream_of(const void *data, size_t size);

/* Returns playback options with one thread and a memory budget of FUZZ_BUDGET. */
playback_options limited_options(void);

/* Plays the first frames, looks up the label of each actor in their deltas, and checks the world.
 * If the input ends within those frames, the game must also save and load again. */
void play_first_frames(const playback_options *options);

#endif
