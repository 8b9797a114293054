/* Decodes one recorded frame, and queues its commands in a world. The commands go through the
 * public calls, so those check every value. */
#ifndef SL_RECORD_FRAME_PLAYER_H
#define SL_RECORD_FRAME_PLAYER_H

#include "record/move_codec.h"
#include "world/world.h"

/* The owner zeroes a player, and sets `memory`. The player owns its arrays. */
typedef struct sl_frame_player {
    sl_memory *memory;
    sl_move_predictor *predictors; /* This array is indexed by slot. */
    /* The other members hold the frame that was last decoded. */
    uint32_t slots;       /* The world has this many slots after the frame. */
    sl_list unused_slots; /* A spawn that is in no frame took each of these uint32_t slots. */
    sightline_actor *moved;
    sightline_point *positions;
    size_t move_count;
    sl_list commands; /* The items are of type sightline_command. */
} sl_frame_player;

void sl_frame_player_destroy(sl_frame_player *player);

/* Decodes untrusted bytes. The world must be at the frame before them. */
sightline_status sl_frame_player_decode(sl_frame_player *player, const sightline_world *world,
                                        sl_reader *in);

/* Queues the decoded frame. A refusal of the library has the status of the call that refused. */
sightline_status sl_frame_player_queue(const sl_frame_player *player, sightline_world *world);

/* This stands in for the game's `refresh_records`, which decides no pair. With it, the replay's
 * matrix has a store and a schedule like the game's. */
sightline_pair_callback sl_keep_records;

#endif
