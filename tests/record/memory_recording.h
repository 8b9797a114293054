/* A recording in memory, with a digest of each frame of the world that wrote it. */
#ifndef TESTS_RECORD_MEMORY_RECORDING_H
#define TESTS_RECORD_MEMORY_RECORDING_H

#include <sightline/sightline.h>

/* The struct starts as all zero. */
typedef struct memory_recording {
    uint8_t *bytes;
    size_t size, read_offset;
    size_t size_limit; /* If this is not 0, a write that would pass it fails. */
    uint64_t *digests;
    size_t frame_count;
} memory_recording;

/* These callbacks take a memory_recording. The reader gives a few bytes at a time. */
sightline_write_callback write_to_memory;
sightline_read_callback read_from_memory;

void start_recording(memory_recording *recording, sightline_world *world);

/* Hashes the world's state hash and deltas, and each actor's handle and exact options. */
uint64_t frame_digest(const sightline_world *world);

/* Keeps the digest of the frame that the world has just made. */
void note_frame(memory_recording *recording, const sightline_world *world);

sightline_replay *open_replay(memory_recording *recording, uint32_t threads);

/* Replays the recording, and asserts that it has exactly the noted frames and then ends in that
 * way. The caller closes the replay. */
sightline_replay *assert_replays(memory_recording *recording, uint32_t threads,
                                 sightline_replay_event end);

/* Plays as far as it can, and returns the first failure. `*frames` counts the steps and refreshes
 * that succeeded. */
sightline_status try_replay(memory_recording *recording, const sightline_world_options *options,
                            size_t *frames);

void free_recording(memory_recording *recording);

#endif
