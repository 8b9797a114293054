/* Tests recordings that cannot be written, and bytes that are cut off or corrupt. */
#include <stdlib.h>
#include <string.h>

#include "base/little_endian.h"
#include "record/format.h"
#include "record/memory_recording.h"
#include "support/allocator.h"
#include "support/testing.h"

enum { FRAMES = 4 };

static sightline_world_options small_options(void)
{
    sightline_world_options options = sightline_world_defaults(16, 16);
    options.threads = 1;
    options.handle_tag = 3;
    return options;
}

static sightline_world *create_world(sightline_allocator allocator)
{
    sightline_world_options options = small_options();
    options.allocator = allocator;
    sightline_world *world = NULL;
    assert_ok(sightline_world_create(&options, &world));
    return world;
}

static void play_frame(sightline_world *world)
{
    sightline_actor_options options = sightline_actor_defaults();
    options.id = sightline_world_frame(world);
    options.sight = 3;
    sightline_actor first;
    size_t count = 0;
    assert_ok(sightline_actor_spawn(world, &options, &first));
    assert_ok(sightline_world_actors(world, &first, 1, &count));
    assert_ok(sightline_actor_move(world, first, (sightline_point){1.7 * (double)count, 5}));
    assert_ok(sightline_world_step(world));
}

/* `ends` receives the size after the first state and after each frame. */
static memory_recording record_small_game(size_t ends[FRAMES + 1])
{
    memory_recording recording = {0};
    sightline_world *world = create_world((sightline_allocator){0});
    start_recording(&recording, world);
    ends[0] = recording.size;
    for (size_t frame = 1; frame <= FRAMES; frame++) {
        play_frame(world);
        note_frame(&recording, world);
        ends[frame] = recording.size;
    }
    assert_ok(sightline_recording_stop(world, NULL, 0));
    sightline_world_destroy(world);
    return recording;
}

static void a_recording_cut_at_any_byte_plays_its_whole_frames(void **state)
{
    (void)state;
    size_t ends[FRAMES + 1];
    memory_recording recording = record_small_game(ends);
    sightline_world_options options = small_options();
    while (--recording.size >= ends[0]) {
        recording.frame_count -= recording.size < ends[recording.frame_count];
        sightline_replay_close(assert_replays(&recording, 1, SIGHTLINE_REPLAY_CUT_OFF));
    }
    do {
        size_t frames = 0;
        assert_status(try_replay(&recording, &options, &frames), SIGHTLINE_ERROR_DAMAGED);
    } while (recording.size-- > 0);
    free_recording(&recording);
}

static void every_flipped_bit_is_detected(void **state)
{
    (void)state;
    size_t ends[FRAMES + 1];
    memory_recording recording = record_small_game(ends);
    sightline_world_options options = small_options();
    for (size_t bit = 0; bit < 8 * recording.size; bit++) {
        size_t byte = bit / 8;
        size_t frames = 0;
        recording.bytes[byte] ^= (uint8_t)(1U << bit % 8);
        bool newer = bit > (size_t)8 * SL_RECORDING_MAGIC_BYTES && byte < SL_RECORDING_HEADER_BYTES;
        assert_status(try_replay(&recording, &options, &frames),
                      newer ? SIGHTLINE_ERROR_VERSION : SIGHTLINE_ERROR_DAMAGED);
        assert_true(frames == FRAMES || byte < ends[frames + 1]);
        recording.bytes[byte] ^= (uint8_t)(1U << bit % 8);
    }
    free_recording(&recording);
}

static void a_missing_frame_is_detected(void **state)
{
    (void)state;
    size_t ends[FRAMES + 1];
    memory_recording recording = record_small_game(ends);
    memmove(recording.bytes + ends[1], recording.bytes + ends[2], recording.size - ends[2]);
    recording.size -= ends[2] - ends[1];
    size_t frames = 0;
    assert_status(try_replay(&recording, NULL, &frames), SIGHTLINE_ERROR_DAMAGED);
    assert_int_equal(frames, 1);
    free_recording(&recording);
}

static void a_wrong_hash_is_reported_and_the_replay_goes_on(void **state)
{
    (void)state;
    size_t ends[FRAMES + 1];
    memory_recording recording = record_small_game(ends);
    uint8_t *payload = recording.bytes + ends[1] + SL_CHUNK_HEADER_BYTES;
    uint8_t *checksum = recording.bytes + ends[2] - SL_CHUNK_CHECKSUM_BYTES;
    checksum[-2] ^= 1; /* The hash comes just before the size of the empty attachment. */
    sl_store_64(checksum, sl_checksum(payload, (size_t)(checksum - payload)));
    sightline_replay *replay = open_replay(&recording, 1);
    for (size_t number = 1; number <= FRAMES; number++) {
        sightline_replay_frame frame;
        assert_ok(sightline_replay_read(replay, &frame));
        assert_status(sightline_replay_step(replay),
                      number == 2 ? SIGHTLINE_ERROR_DIVERGED : SIGHTLINE_OK);
    }
    sightline_replay_close(replay);
    free_recording(&recording);
}

static void a_failed_write_stops_the_recording_and_not_the_game(void **state)
{
    (void)state;
    size_t ends[FRAMES + 1];
    memory_recording whole = record_small_game(ends);
    sightline_world *world = create_world((sightline_allocator){0});
    memory_recording recording = {.size_limit = 20};
    sightline_recording_options options = sightline_recording_defaults(write_to_memory, &recording);
    assert_status(sightline_recording_start(world, &options), SIGHTLINE_ERROR_WRITE);
    assert_status(sightline_recording_status(world), SIGHTLINE_ERROR_STATE);
    recording.size = 0;
    recording.size_limit = ends[2];
    assert_ok(sightline_recording_start(world, &options));
    assert_status(sightline_recording_start(world, &options), SIGHTLINE_ERROR_STATE);
    for (size_t frame = 1; frame <= FRAMES; frame++) {
        play_frame(world);
        assert_int_equal(frame_digest(world), whole.digests[frame - 1]);
        assert_status(sightline_recording_status(world),
                      frame <= 2 ? SIGHTLINE_OK : SIGHTLINE_ERROR_WRITE);
        recording.size_limit = frame <= 2 ? ends[2] : 0;
    }
    assert_status(sightline_recording_stop(world, NULL, 0), SIGHTLINE_ERROR_WRITE);
    assert_non_null(strstr(sightline_last_error(), "after frame 2"));
    assert_int_equal(recording.size, ends[2]);
    assert_status(sightline_recording_stop(world, NULL, 0), SIGHTLINE_ERROR_STATE);
    sightline_world_destroy(world);
    free_recording(&recording);
    free_recording(&whole);
}

static void the_recorder_has_a_budget_of_its_own(void **state)
{
    (void)state;
    counting_allocator counter = {0};
    sightline_world *worlds[3];
    memory_recording recordings[2] = {0};
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        worlds[i] = create_world(counting_allocator_use(&counter));
    }
    start_recording(&recordings[0], worlds[0]);
    sightline_recording_options small =
        sightline_recording_defaults(write_to_memory, recordings + 1);
    small.memory_budget = 4000;
    assert_ok(sightline_recording_start(worlds[1], &small));
    sightline_memory memory[3];
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        play_frame(worlds[i]);
        assert_ok(sightline_world_memory(worlds[i], &memory[i]));
        assert_int_equal(memory[i].total, memory[0].total);
    }
    assert_ok(sightline_recording_status(worlds[0]));
    assert_status(sightline_recording_status(worlds[1]), SIGHTLINE_ERROR_BUDGET);

    /* Destroying a world ends its step, but must not call a callback. */
    size_t size = recordings[0].size;
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        assert_ok(sightline_world_begin(worlds[i]));
        assert_status(sightline_recording_stop(worlds[i], NULL, 0), SIGHTLINE_ERROR_BUSY);
        sightline_world_destroy(worlds[i]);
    }
    assert_int_equal(recordings[0].size, size);
    assert_all_released(&counter);
    free_recording(&recordings[0]);
    free_recording(&recordings[1]);
}

/* A language that cannot call sightline_recording_defaults fills in its options like this. */
static void zeroed_options_have_the_default_budget(void **state)
{
    (void)state;
    sightline_world *world = create_world((sightline_allocator){0});
    memory_recording recording = {0};
    sightline_recording_options options = {
        .struct_size = sizeof options, .write = write_to_memory, .context = &recording};
    assert_ok(sightline_recording_start(world, &options));
    play_frame(world);
    note_frame(&recording, world);
    assert_ok(sightline_recording_stop(world, NULL, 0));
    sightline_replay_close(assert_replays(&recording, 1, SIGHTLINE_REPLAY_END));
    sightline_world_destroy(world);
    free_recording(&recording);
}

static void each_refused_allocation_of_a_replay_is_reported(void **state)
{
    (void)state;
    size_t ends[FRAMES + 1];
    memory_recording recording = record_small_game(ends);
    sightline_world_options options = small_options();
    size_t frames = 0;
    for (uint64_t granted = 0; frames < FRAMES; granted++) {
        counting_allocator counter = {0};
        options.allocator = counting_allocator_use(&counter);
        counting_allocator_refuse(&counter, granted, UINT32_MAX);
        sightline_status status = try_replay(&recording, &options, &frames);
        assert_int_equal(status, frames < FRAMES ? SIGHTLINE_ERROR_MEMORY : SIGHTLINE_OK);
        assert_all_released(&counter);
    }
    options = small_options();
    options.memory_budget = 2000;
    assert_status(try_replay(&recording, &options, &frames), SIGHTLINE_ERROR_BUDGET);
    free_recording(&recording);
}

static void wrong_arguments_are_refused(void **state)
{
    (void)state;
    const sightline_status argument = SIGHTLINE_ERROR_ARGUMENT;
    sightline_world *world = create_world((sightline_allocator){0});
    sightline_recording_options options = sightline_recording_defaults(NULL, NULL);
    sightline_replay *replay = NULL;
    assert_status(sightline_recording_start(world, &options), argument);
    options.write = write_to_memory;
    assert_status(sightline_recording_start(NULL, &options), argument);
    assert_status(sightline_recording_start(world, NULL), argument);
    options.attachment_size = 1;
    assert_status(sightline_recording_start(world, &options), argument);
    assert_status(sightline_recording_status(NULL), argument);
    assert_status(sightline_recording_stop(world, NULL, 1), argument);
    assert_status(sightline_replay_open(NULL, NULL, NULL, &replay), argument);
    assert_status(sightline_replay_open(read_from_memory, NULL, NULL, NULL), argument);
    assert_status(sightline_replay_read(NULL, &(sightline_replay_frame){0}), argument);
    assert_status(sightline_replay_step(NULL), argument);
    assert_status(sightline_team_sharing(world, 2, NULL, NULL), argument);
    assert_null(sightline_replay_world(NULL));
    sightline_replay_close(NULL);
    sightline_world_destroy(world);

    sightline_world_options tiny_cells = small_options();
    tiny_cells.cell_size = 1e-320;
    assert_ok(sightline_world_create(&tiny_cells, &world));
    options.attachment_size = 0;
    assert_status(sightline_recording_start(world, &options), SIGHTLINE_ERROR_LIMIT);
    sightline_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recording_cut_at_any_byte_plays_its_whole_frames),
        cmocka_unit_test(every_flipped_bit_is_detected),
        cmocka_unit_test(a_missing_frame_is_detected),
        cmocka_unit_test(a_wrong_hash_is_reported_and_the_replay_goes_on),
        cmocka_unit_test(a_failed_write_stops_the_recording_and_not_the_game),
        cmocka_unit_test(the_recorder_has_a_budget_of_its_own),
        cmocka_unit_test(zeroed_options_have_the_default_budget),
        cmocka_unit_test(each_refused_allocation_of_a_replay_is_reported),
        cmocka_unit_test(wrong_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
