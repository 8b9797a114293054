/* A small match that uses every part of a save, and helpers to save it and play on. */
#ifndef TESTS_SAVE_GOLDEN_WORLD_H
#define TESTS_SAVE_GOLDEN_WORLD_H

#include <sightline/sightline.h>

#define KEEPSAKE_ATTACHMENT "the game's own"

typedef struct bytes {
    uint8_t *data; /* for `free` */
    size_t size;
} bytes;

/* At frame 4. Always the same: the stored saves were made from it, so it must never change. */
sightline_world *keepsake_create(void);

/* Gives one frame's commands, and steps. */
void keepsake_play(sightline_world *world);

sightline_actor keepsake_actor(const sightline_world *world, uint64_t id);

bytes save_of(sightline_world *world);

/* Makes the checksum right again. */
void reseal(bytes save);

#endif
