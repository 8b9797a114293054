/* The public calls that replay a recording. This file reads the chunks from the game's callback,
 * and checks their checksums, their order and each frame's hash. */
#include "base/little_endian.h"
#include "base/options.h"
#include "record/format.h"
#include "record/frame_player.h"

/* The buffer of a chunk grows by at most this much beyond the bytes that have arrived. */
enum { READ_BYTES = 1 << 16 };

typedef enum replay_state {
    REPLAY_OPENED,     /* `frame` is the start, which the caller has not read yet. */
    REPLAY_READY,      /* The world is at `frame`. */
    REPLAY_NEEDS_STEP, /* The commands of `frame` are not applied yet. */
    REPLAY_ENDED,
    REPLAY_FAILED
} replay_state;

struct sightline_replay {
    sl_memory memory;
    sightline_read_callback *read;
    void *context;
    sightline_world *world;
    uint8_t *chunk;
    sl_frame_player player;
    sightline_replay_frame frame;
    replay_state state;
};

/* Returns false if the recording ends before `size` more bytes. */
static bool read_exactly(const sightline_replay *replay, uint8_t *buffer, size_t size)
{
    for (size_t done = 0, count = 0; done < size; done += count) {
        count = replay->read(replay->context, buffer + done, size - done);
        if (count == 0 || count > size - done) {
            return false;
        }
    }
    return true;
}

/* Reads a chunk, and points `payload` at its contents. If the bytes end first, `*event` becomes
 * SIGHTLINE_REPLAY_CUT_OFF. */
static sightline_status read_chunk(sightline_replay *replay, sightline_replay_event *event,
                                   sl_reader *payload)
{
    uint8_t header[SL_CHUNK_HEADER_BYTES];
    *event = SIGHTLINE_REPLAY_CUT_OFF;
    if (!read_exactly(replay, header, sizeof header)) {
        return SIGHTLINE_OK;
    }
    if (sl_load_32(header + 1 + SL_CHUNK_SIZE_BYTES) != sl_chunk_header_checksum(header) ||
        header[0] > SIGHTLINE_REPLAY_END) {
        return SL_FAIL(SIGHTLINE_ERROR_DAMAGED, "a chunk's header is corrupt");
    }
    uint64_t total = (sl_load_64(header) >> 8) + SL_CHUNK_CHECKSUM_BYTES;
    size_t done = 0;
    while (done < total) {
        size_t part = total - done < READ_BYTES ? (size_t)(total - done) : READ_BYTES;
        SL_TRY(sl_grow(&replay->memory, SL_MEMORY_FRAME, done + part, 1, &replay->chunk));
        if (!read_exactly(replay, replay->chunk + done, part)) {
            return SIGHTLINE_OK;
        }
        done += part;
    }
    size_t size = done - SL_CHUNK_CHECKSUM_BYTES;
    if (sl_load_64(replay->chunk + size) != sl_checksum(replay->chunk, size)) {
        return SL_FAIL(SIGHTLINE_ERROR_DAMAGED, "a chunk is corrupt: its checksum is wrong");
    }
    *event = (sightline_replay_event)header[0];
    *payload = (sl_reader){replay->chunk, replay->chunk + size, false};
    return SIGHTLINE_OK;
}

/* Reads what every chunk ends with. */
static sightline_status read_trailer(sl_reader *in, sightline_replay_frame *frame)
{
    frame->number = sl_read_number(in, UINT64_MAX);
    frame->pairs_left_out = sl_read_u32(in, 1) != 0;
    frame->hash = sl_read_word(in, sizeof frame->hash);
    frame->attachment_size = sl_read_count(in, 1);
    frame->attachment = sl_read_bytes(in, frame->attachment_size);
    sl_reader_require(in, sl_reader_left(in) == 0);
    return sl_reader_status(in);
}

static sightline_status read_file_header(const sightline_replay *replay)
{
    uint8_t header[SL_RECORDING_HEADER_BYTES];
    if (!read_exactly(replay, header, sizeof header) ||
        memcmp(header, SL_RECORDING_MAGIC, SL_RECORDING_MAGIC_BYTES) != 0 ||
        sl_load_32(header + SL_RECORDING_MAGIC_BYTES) == 0) {
        return SL_FAIL(SIGHTLINE_ERROR_DAMAGED, "the bytes are not a recording");
    }
    uint32_t format = (uint32_t)sl_load_32(header + SL_RECORDING_MAGIC_BYTES);
    return format <= SL_RECORDING_FORMAT
               ? SIGHTLINE_OK
               : SL_FAIL(SIGHTLINE_ERROR_VERSION,
                         "the recording has format %u, and this release reads up to %d", format,
                         SL_RECORDING_FORMAT);
}

static sightline_status read_start(sightline_replay *replay, const sightline_world_options *options)
{
    sightline_replay_frame *frame = &replay->frame;
    sl_reader in = {0};
    SL_TRY(read_file_header(replay));
    SL_TRY(read_chunk(replay, &frame->event, &in));
    if (frame->event != SIGHTLINE_REPLAY_START) {
        return SL_FAIL(SIGHTLINE_ERROR_DAMAGED, "the recording lacks its first state, or is cut "
                                                "off within it");
    }
    uint64_t size = sl_read_word(&in, sizeof size);
    sl_reader_require(&in, size <= sl_reader_left(&in));
    const uint8_t *save = sl_read_bytes(&in, (size_t)size);
    SL_TRY(read_trailer(&in, frame));
    SL_TRY_IN(sightline_world_load(save, (size_t)size, options, &replay->world), "the first state");
    sightline_world *world = replay->world;
    world->replays_without_pairs = frame->pairs_left_out;
    if (frame->number != world->frame || frame->hash != world->hash ||
        (world->matrix && sl_matrix_has_line_of_sight(world->matrix))) {
        return SL_FAIL(SIGHTLINE_ERROR_DAMAGED, "the first state is not the recorded one");
    }
    return world->matrix && sl_matrix_options(world->matrix)->record_size > 0
               ? sightline_pairs_set_callbacks(world, NULL, sl_keep_records, NULL)
               : SIGHTLINE_OK;
}

sightline_status sightline_replay_open(sightline_read_callback *read, void *context,
                                       const sightline_world_options *options,
                                       sightline_replay **replay)
{
    SL_REQUIRE_POINTER(replay);
    *replay = NULL;
    SL_REQUIRE_POINTER(read);
    sightline_world_options defaults = sightline_world_defaults(0, 0);
    options = options ? options : &defaults;
    SL_TRY(sl_options_check(options, sizeof *options, "world"));
    sl_memory memory;
    sightline_replay *opened = NULL;
    SL_TRY(sl_memory_init(&memory, options->allocator, options->memory_budget));
    SL_TRY(sl_allocate(&memory, SL_MEMORY_FRAME, 1, sizeof *opened, &opened));
    *opened = (sightline_replay){
        .memory = memory, .read = read, .context = context, .player = {.memory = &opened->memory}};
    sightline_status status = read_start(opened, options);
    if (status != SIGHTLINE_OK) {
        sightline_replay_close(opened);
        return status;
    }
    *replay = opened;
    return SIGHTLINE_OK;
}

sightline_world *sightline_replay_world(const sightline_replay *replay)
{
    return replay ? replay->world : NULL;
}

static sightline_status read_frame(sightline_replay *replay)
{
    sightline_replay_frame *frame = &replay->frame;
    *frame = (sightline_replay_frame){
        .pairs_left_out = frame->pairs_left_out, .number = frame->number, .hash = frame->hash};
    sl_reader in = {0};
    SL_TRY(read_chunk(replay, &frame->event, &in));
    if (frame->event == SIGHTLINE_REPLAY_CUT_OFF) {
        return SIGHTLINE_OK;
    }
    if (frame->event == SIGHTLINE_REPLAY_STEP || frame->event == SIGHTLINE_REPLAY_REFRESH) {
        sl_frame_player *player = &replay->player;
        SL_TRY(sl_frame_player_decode(player, replay->world, &in));
        frame->moved = player->moved;
        frame->positions = player->positions;
        frame->move_count = player->move_count;
        frame->commands = player->commands.items;
        frame->command_count = player->commands.count;
    }
    SL_TRY(read_trailer(&in, frame));
    replay->world->replays_without_pairs = frame->pairs_left_out;
    bool follows = frame->event != SIGHTLINE_REPLAY_START &&
                   frame->number == replay->world->frame + (frame->event == SIGHTLINE_REPLAY_STEP);
    return follows ? SIGHTLINE_OK
                   : SL_FAIL(SIGHTLINE_ERROR_DAMAGED, "a chunk is missing or out of order");
}

static sightline_status require_usable(const sightline_replay *replay)
{
    SL_REQUIRE_POINTER(replay);
    SL_TRY(sl_world_require_idle(replay->world));
    return replay->state == REPLAY_FAILED
               ? SL_FAIL(SIGHTLINE_ERROR_STATE, "the replay has failed, and can only be closed")
               : SIGHTLINE_OK;
}

sightline_status sightline_replay_read(sightline_replay *replay, sightline_replay_frame *frame)
{
    SL_TRY(require_usable(replay));
    SL_REQUIRE_POINTER(frame);
    if (replay->state == REPLAY_NEEDS_STEP) {
        return SL_FAIL(SIGHTLINE_ERROR_STATE,
                       "the last frame was not played: call sightline_replay_step first");
    }
    if (replay->state == REPLAY_READY) {
        replay->state = REPLAY_FAILED;
        SL_TRY_IN(read_frame(replay), "after frame %" PRIu64, replay->world->frame);
        replay->state =
            replay->frame.event >= SIGHTLINE_REPLAY_END ? REPLAY_ENDED : REPLAY_NEEDS_STEP;
    } else if (replay->state == REPLAY_OPENED) {
        replay->state = REPLAY_READY;
    }
    *frame = replay->frame;
    return SIGHTLINE_OK;
}

/* The recorded world accepted every command, so only a lack of memory can excuse a refusal. */
static sightline_status play_frame(sightline_replay *replay)
{
    sightline_status status = sl_frame_player_queue(&replay->player, replay->world);
    if (status != SIGHTLINE_OK) {
        bool lacks_memory = status == SIGHTLINE_ERROR_MEMORY || status == SIGHTLINE_ERROR_BUDGET;
        return lacks_memory ? status : SIGHTLINE_ERROR_DAMAGED;
    }
    return replay->frame.event == SIGHTLINE_REPLAY_STEP ? sightline_world_step(replay->world)
                                                        : sightline_world_refresh(replay->world);
}

sightline_status sightline_replay_step(sightline_replay *replay)
{
    SL_TRY(require_usable(replay));
    if (replay->state != REPLAY_NEEDS_STEP) {
        return SL_FAIL(SIGHTLINE_ERROR_STATE, "no step or refresh has been read");
    }
    const sightline_replay_frame *frame = &replay->frame;
    replay->state = REPLAY_FAILED;
    SL_TRY_IN(play_frame(replay), "frame %" PRIu64, frame->number);
    replay->state = REPLAY_READY;
    return replay->world->hash == frame->hash
               ? SIGHTLINE_OK
               : SL_FAIL(SIGHTLINE_ERROR_DIVERGED,
                         "frame %" PRIu64 " replays to the hash %016" PRIx64
                         ", but was recorded with %016" PRIx64,
                         frame->number, replay->world->hash, frame->hash);
}

void sightline_replay_close(sightline_replay *replay)
{
    if (replay) {
        sightline_world_destroy(replay->world);
        sl_frame_player_destroy(&replay->player);
        sl_release(&replay->memory, replay->chunk);
        sl_release(&replay->memory, replay);
    }
}
