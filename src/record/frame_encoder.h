/* Encodes what one step does to a world, as moves and commands.
 *
 * The encoder reads no queue of actor commands. It compares the actors' `next` states with `now`,
 * once the step can no longer fail. So batches, lanes, failed steps and discards need no code here,
 * and a position that was submitted again takes no bytes. */
#ifndef SL_RECORD_FRAME_ENCODER_H
#define SL_RECORD_FRAME_ENCODER_H

#include "record/move_codec.h"
#include "save/byte_writer.h"
#include "world/world.h"

/* This is what a job found in one dirty page. */
typedef struct sl_encoded_page {
    /* These slots have a new generation, or may differ in more than an actor's position. */
    alignas(SL_CACHE_LINE) uint64_t changed[SL_PAGE_WORDS];
    size_t size;
    uint8_t moves[SL_MAX_PAGE_MOVE_BYTES];
} sl_encoded_page;

/* The owner zeroes an encoder, sets `memory`, and calls sl_frame_encoder_catch_up. */
typedef struct sl_frame_encoder {
    sl_memory *memory;
    bool has_matrix;       /* The recording already has the world's matrix, or leaves it out. */
    uint64_t pace_changes; /* The recording is up to date with this count of the world's. */
    sl_move_predictor *predictors; /* This array is indexed by slot. */
    sl_encoded_page *pages;        /* This array is parallel to the step's dirty pages. */
} sl_frame_encoder;

void sl_frame_encoder_destroy(sl_frame_encoder *encoder);

/* Compares the dirty pages and encodes their moves, on the pool. Call it once for each step. */
sightline_status sl_frame_encoder_compare(sl_frame_encoder *encoder, sightline_world *world);

/* Writes the step's moves and commands. It changes nothing, so the caller can repeat it with a
 * larger buffer. */
void sl_frame_encoder_write(const sl_frame_encoder *encoder, const sightline_world *world,
                            sl_writer *out);

/* Notes that the recording now has the world's matrix and its pace. */
void sl_frame_encoder_catch_up(sl_frame_encoder *encoder, const sightline_world *world);

#endif
