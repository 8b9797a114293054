#include "record/memory_recording.h"

#include <stdlib.h>
#include <string.h>

#include "cli/stress/digest.h"
#include "support/testing.h"

bool write_to_memory(void *context, const void *bytes, size_t size)
{
    memory_recording *recording = context;
    if (recording->size_limit != 0 && recording->size + size > recording->size_limit) {
        return false;
    }
    uint8_t *grown = realloc(recording->bytes, recording->size + size);
    if (grown == NULL) {
        abort();
    }
    memcpy(grown + recording->size, bytes, size);
    recording->bytes = grown;
    recording->size += size;
    return true;
}

size_t read_from_memory(void *context, void *buffer, size_t capacity)
{
    memory_recording *recording = context;
    size_t size = 1 + recording->read_offset % 997;
    size_t left = recording->size - recording->read_offset;
    size = size < capacity ? size : capacity;
    size = size < left ? size : left;
    memcpy(buffer, recording->bytes + recording->read_offset, size);
    recording->read_offset += size;
    return size;
}

void start_recording(memory_recording *recording, sightline_world *world)
{
    sightline_recording_options options = sightline_recording_defaults(write_to_memory, recording);
    assert_ok(sightline_recording_start(world, &options));
}

uint64_t frame_digest(const sightline_world *world)
{
    sightline_world_options rules = sightline_world_defaults(0, 0);
    assert_ok(sightline_world_get_options(world, &rules));
    uint64_t digest = digest_deltas(world, rules.teams);
    digest_add(&digest, sightline_world_hash(world));
    size_t count = 0;
    assert_ok(sightline_world_actors(world, NULL, 0, &count));
    sightline_actor *actors = zeroed(count + 1, sizeof *actors);
    assert_ok(sightline_world_actors(world, actors, count, &count));
    for (size_t i = 0; i < count; i++) {
        sightline_actor_options options = sightline_actor_defaults();
        assert_ok(sightline_actor_get(world, actors[i], &options));
        digest_add(&digest, actors[i].bits);
        digest_add(&digest, options.type);
        digest_bytes(&digest, &options.position,
                     offsetof(sightline_actor_options, has_both_units) -
                         offsetof(sightline_actor_options, position));
    }
    free(actors);
    return digest;
}

void note_frame(memory_recording *recording, const sightline_world *world)
{
    recording->digests =
        room_for_one_more(recording->digests, recording->frame_count, sizeof(uint64_t));
    recording->digests[recording->frame_count++] = frame_digest(world);
}

sightline_replay *open_replay(memory_recording *recording, uint32_t threads)
{
    sightline_world_options options = sightline_world_defaults(0, 0);
    options.threads = threads;
    sightline_replay *replay = NULL;
    sightline_replay_frame frame;
    recording->read_offset = 0;
    assert_ok(sightline_replay_open(read_from_memory, recording, &options, &replay));
    assert_ok(sightline_replay_read(replay, &frame));
    assert_int_equal(frame.event, SIGHTLINE_REPLAY_START);
    return replay;
}

sightline_replay *assert_replays(memory_recording *recording, uint32_t threads,
                                 sightline_replay_event end)
{
    sightline_replay *replay = open_replay(recording, threads);
    sightline_replay_frame frame;
    for (size_t i = 0; i < recording->frame_count; i++) {
        assert_ok(sightline_replay_read(replay, &frame));
        if (sightline_replay_step(replay) != SIGHTLINE_OK) {
            fail_msg("%s", sightline_last_error());
        }
        assert_int_equal(frame_digest(sightline_replay_world(replay)), recording->digests[i]);
    }
    assert_ok(sightline_replay_read(replay, &frame));
    assert_int_equal(frame.event, end);
    assert_ok(sightline_world_check(sightline_replay_world(replay), NULL));
    return replay;
}

sightline_status try_replay(memory_recording *recording, const sightline_world_options *options,
                            size_t *frames)
{
    sightline_replay *replay = NULL;
    sightline_replay_frame frame = {.event = SIGHTLINE_REPLAY_START};
    recording->read_offset = 0;
    *frames = 0;
    sightline_status status = sightline_replay_open(read_from_memory, recording, options, &replay);
    while (status == SIGHTLINE_OK && frame.event < SIGHTLINE_REPLAY_END) {
        status = sightline_replay_read(replay, &frame);
        if (status == SIGHTLINE_OK &&
            (frame.event == SIGHTLINE_REPLAY_STEP || frame.event == SIGHTLINE_REPLAY_REFRESH)) {
            status = sightline_replay_step(replay);
            *frames += status == SIGHTLINE_OK;
        }
    }
    sightline_replay_close(replay);
    return status;
}

void free_recording(memory_recording *recording)
{
    free(recording->bytes);
    free(recording->digests);
    *recording = (memory_recording){0};
}
