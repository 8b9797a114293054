/* What the fuzz targets share. */
#ifndef TESTS_FUZZ_HARNESS_H
#define TESTS_FUZZ_HARNESS_H

#include "cli/playback/playback.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The most that one input may make a world take, and the most cells that are played on. */
enum { FUZZ_BUDGET = 32 << 20, FUZZ_CELLS = 160 * 160 };

/* Ends the process as a finding unless it holds. */
void require(bool holds, const char *what);

/* A refusal must have a status and a message. */
void require_message(const cli_error *error);

void require_sound(sightline_world *world);

/* For `free`. It is exactly that long, so that the sanitizer sees a read past its end. */
uint8_t *copy_of(const uint8_t *data, size_t size);

/* As copy_of, with the checksum that a save needs. */
uint8_t *sealed_copy_of(const uint8_t *data, size_t size);

/* For `fclose`. */
FILE *stream_of(const void *data, size_t size);

/* One thread, within the budget. */
playback_options frugal_options(void);

/* Plays the first frames, names every actor in their deltas, and checks the world. A game
 * that comes to its end must save, and load again. */
void play_briefly(const playback_options *options);

#endif
