/* The public calls that record a world. The recorder is the world's step hook: it encodes each step
 * into a chunk, and hands that to the game's callback once the step is published. */
#include "base/little_endian.h"
#include "base/options.h"
#include "record/format.h"
#include "record/frame_encoder.h"
#include "save/snapshot.h"

/* Outside these cell sizes, a radius or the centre of a cell may overflow or lose its precision in
 * world units, and so would not replay. */
#define MIN_CELL_SIZE 1e-280
#define MAX_CELL_SIZE 1e280

typedef struct recorder {
    sl_step_hook hook;
    sl_memory memory; /* This budget is apart from the world's, so that no step can fail for it. */
    sightline_recording_options options;
    sl_frame_encoder encoder;
    sl_writer chunk; /* The recorder owns this writer's bytes. */
    /* The running step sets the first status, and the host's thread copies it to the second. */
    sightline_status step_status, status;
    uint64_t last_written_frame;
} recorder;

static recorder *recorder_of(const sightline_world *world)
{
    return (recorder *)world->step_hook;
}

static void destroy(sl_step_hook *hook)
{
    recorder *self = (recorder *)hook;
    sl_frame_encoder_destroy(&self->encoder);
    sl_release(&self->memory, self->chunk.bytes);
    sl_release(&self->memory, self);
}

static sightline_status reserve_chunk(recorder *self, uint64_t size)
{
    SL_TRY(sl_grow(&self->memory, SL_MEMORY_FRAME, size, 1, &self->chunk.bytes));
    self->chunk.capacity = sl_allocation_size(self->chunk.bytes);
    return SIGHTLINE_OK;
}

typedef void body_writer(const recorder *self, const sightline_world *world, sl_writer *out);

/* Starts a chunk, and leaves room for its header. A writer that is full goes on counting, so a body
 * that does not fit is written again into a buffer of its size. */
static sightline_status begin_chunk(recorder *self, const sightline_world *world,
                                    body_writer *write_body)
{
    for (;;) {
        self->chunk.size = SL_CHUNK_HEADER_BYTES;
        if (write_body) {
            write_body(self, world, &self->chunk);
        }
        if (self->chunk.size <= self->chunk.capacity) {
            return SIGHTLINE_OK;
        }
        SL_TRY(reserve_chunk(self, self->chunk.size));
    }
}

static bool leaves_pairs_out(const sightline_world *world)
{
    return world->matrix && sl_matrix_has_line_of_sight(world->matrix);
}

/* Adds what every chunk ends with, and then its header and checksum. */
static sightline_status end_chunk(recorder *self, const sightline_world *world,
                                  sightline_replay_event event, const void *attachment,
                                  size_t attachment_size)
{
    enum { MAX_TRAILER_BYTES = 4 * SL_LEB128_MAX_BYTES + SL_CHUNK_CHECKSUM_BYTES };
    sl_writer *out = &self->chunk;
    uint64_t size = 0;
    if (sl_add_overflows(out->size + MAX_TRAILER_BYTES, attachment_size, &size)) {
        return sl_memory_refuse(&self->memory, "the attachment");
    }
    SL_TRY(reserve_chunk(self, size));
    sl_put_number(out, world->frame);
    sl_put_number(out, leaves_pairs_out(world) || world->replays_without_pairs);
    sl_put_word(out, leaves_pairs_out(world) ? sl_world_hash_without_pairs(world) : world->hash,
                sizeof(uint64_t));
    sl_put_number(out, attachment_size);
    sl_put_bytes(out, attachment, attachment_size);

    size_t payload_size = out->size - SL_CHUNK_HEADER_BYTES;
    sl_writer header = {out->bytes, SL_CHUNK_HEADER_BYTES, 0};
    sl_put_word(&header, event, 1);
    sl_put_word(&header, payload_size, SL_CHUNK_SIZE_BYTES);
    sl_put_word(&header, sl_chunk_header_checksum(out->bytes), sizeof(uint32_t));
    sl_put_word(out, sl_checksum(out->bytes + SL_CHUNK_HEADER_BYTES, payload_size),
                SL_CHUNK_CHECKSUM_BYTES);
    SL_ASSERT(out->size <= out->capacity);
    return SIGHTLINE_OK;
}

static sightline_status call_write(const recorder *self, const sl_writer *out,
                                   const sl_float_env *host_env)
{
    sl_float_env own_env = sl_float_env_swap(host_env);
    bool written = self->options.write(self->options.context, out->bytes, out->size);
    sl_float_env_swap(&own_env);
    return written ? SIGHTLINE_OK : SL_FAIL(SIGHTLINE_ERROR_WRITE, "the write callback failed");
}

static void write_frame_body(const recorder *self, const sightline_world *world, sl_writer *out)
{
    sl_frame_encoder_write(&self->encoder, world, out);
}

static sightline_status encode_frame(recorder *self, sightline_world *world)
{
    SL_TRY(sl_frame_encoder_compare(&self->encoder, world));
    SL_TRY(begin_chunk(self, world, write_frame_body));
    sl_frame_encoder_catch_up(&self->encoder, world);
    return SIGHTLINE_OK;
}

static void before_publish(sl_step_hook *hook, sightline_world *world)
{
    recorder *self = (recorder *)hook;
    self->step_status = self->status == SIGHTLINE_OK ? encode_frame(self, world) : self->status;
}

static sightline_status write_frame(recorder *self, const sightline_world *world)
{
    const void *attachment = NULL;
    size_t size = 0;
    if (self->options.attach) {
        sl_float_env own_env = sl_float_env_swap(&world->step.host_env);
        self->options.attach(self->options.context, &attachment, &size);
        sl_float_env_swap(&own_env);
    }
    bool advanced = world->step.frames.frame != world->step.frames.last;
    SL_TRY(end_chunk(self, world, advanced ? SIGHTLINE_REPLAY_STEP : SIGHTLINE_REPLAY_REFRESH,
                     attachment, attachment ? size : 0));
    SL_TRY(call_write(self, &self->chunk, &world->step.host_env));
    self->last_written_frame = world->frame;
    return SIGHTLINE_OK;
}

static void after_publish(sl_step_hook *hook, sightline_world *world)
{
    recorder *self = (recorder *)hook;
    self->status = self->step_status == SIGHTLINE_OK ? write_frame(self, world) : self->step_status;
}

/* The state is a save, after its size. */
static void write_state_body(const recorder *self, const sightline_world *world, sl_writer *out)
{
    (void)self;
    size_t start = out->size + sizeof(uint64_t);
    sl_writer save = {0};
    if (start < out->capacity) {
        save = (sl_writer){out->bytes + start, out->capacity - start, 0};
    }
    sl_save_snapshot(&save, world, !leaves_pairs_out(world));
    sl_put_word(out, save.size, sizeof(uint64_t));
    out->size += save.size;
}

static sightline_status write_start(recorder *self, sightline_world *world,
                                    const sl_float_env *host_env)
{
    SL_TRY(begin_chunk(self, world, write_state_body));
    SL_TRY(end_chunk(self, world, SIGHTLINE_REPLAY_START, self->options.attachment,
                     self->options.attachment_size));
    uint8_t bytes[SL_RECORDING_HEADER_BYTES];
    sl_writer header = {bytes, sizeof bytes, 0};
    sl_put_bytes(&header, SL_RECORDING_MAGIC, SL_RECORDING_MAGIC_BYTES);
    sl_put_word(&header, SL_RECORDING_FORMAT, sizeof(uint32_t));
    SL_TRY(call_write(self, &header, host_env));
    SL_TRY(call_write(self, &self->chunk, host_env));
    /* The state is usually much larger than a frame. */
    sl_release(&self->memory, self->chunk.bytes);
    self->chunk = (sl_writer){0};
    return SIGHTLINE_OK;
}

static sightline_status check_start(const sightline_world *world,
                                    const sightline_recording_options *options)
{
    SL_TRY(sl_world_require_idle(world));
    SL_TRY(sl_options_check(options, sizeof *options, "recording"));
    SL_REQUIRE(options->write != NULL, "write is NULL");
    SL_REQUIRE(options->attachment != NULL || options->attachment_size == 0,
               "attachment is NULL, but attachment_size is not 0");
    if (world->options.cell_size < MIN_CELL_SIZE || world->options.cell_size > MAX_CELL_SIZE) {
        return SL_FAIL(SIGHTLINE_ERROR_LIMIT, "a recording needs a cell size from %g to %g",
                       MIN_CELL_SIZE, MAX_CELL_SIZE);
    }
    return world->step_hook ? SL_FAIL(SIGHTLINE_ERROR_STATE, "the world has a recording already: "
                                                             "call sightline_recording_stop first")
                            : SIGHTLINE_OK;
}

sightline_status sightline_recording_start(sightline_world *world,
                                           const sightline_recording_options *options)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    SL_TRY(check_start(world, options));
    sl_memory memory;
    recorder *self = NULL;
    uint64_t budget = options->memory_budget != 0
                          ? options->memory_budget
                          : sightline_recording_defaults(NULL, NULL).memory_budget;
    SL_TRY(sl_memory_init(&memory, world->options.allocator, budget));
    SL_TRY_IN(sl_allocate(&memory, SL_MEMORY_FRAME, 1, sizeof *self, &self), "the recorder");
    *self = (recorder){.hook = {before_publish, after_publish, destroy},
                       .memory = memory,
                       .options = *options,
                       .encoder = {.memory = &self->memory},
                       .last_written_frame = world->frame};
    sl_frame_encoder_catch_up(&self->encoder, world);
    sightline_status status = write_start(self, world, &host_env);
    if (status != SIGHTLINE_OK) {
        destroy(&self->hook);
        sl_prefix_error("the recorder");
        return status;
    }
    world->step_hook = &self->hook;
    return SIGHTLINE_OK;
}

sightline_status sightline_recording_status(const sightline_world *world)
{
    SL_REQUIRE_POINTER(world);
    const recorder *self = recorder_of(world);
    if (self == NULL) {
        return SL_FAIL(SIGHTLINE_ERROR_STATE, "the world has no recording");
    }
    if (self->status == SIGHTLINE_OK) {
        return SIGHTLINE_OK;
    }
    return SL_FAIL(
        self->status, "the recording stopped after frame %" PRIu64 ": %s", self->last_written_frame,
        self->status == SIGHTLINE_ERROR_BUDGET ? "the recorder would pass its own memory_budget"
                                               : sightline_status_text(self->status));
}

static sightline_status write_end(sightline_world *world, const void *attachment, size_t size,
                                  const sl_float_env *host_env)
{
    recorder *self = recorder_of(world);
    SL_TRY(sightline_recording_status(world));
    SL_TRY(begin_chunk(self, world, NULL));
    SL_TRY(end_chunk(self, world, SIGHTLINE_REPLAY_END, attachment, size));
    return call_write(self, &self->chunk, host_env);
}

sightline_status sightline_recording_stop(sightline_world *world, const void *attachment,
                                          size_t attachment_size)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    SL_TRY(sl_world_require_idle(world));
    SL_REQUIRE_ARRAY(attachment, attachment_size);
    sightline_status status = write_end(world, attachment, attachment_size, &host_env);
    if (world->step_hook) {
        destroy(world->step_hook);
        world->step_hook = NULL;
    }
    return status;
}
