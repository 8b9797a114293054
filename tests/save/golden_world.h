/* The golden world is a small match that uses every section of a save. The stored saves were
 * made from it, so it must never change. */
#ifndef TESTS_SAVE_GOLDEN_WORLD_H
#define TESTS_SAVE_GOLDEN_WORLD_H

#include <sightline/sightline.h>

#define GOLDEN_ATTACHMENT "the game's own"

typedef struct save_bytes {
    uint8_t *data; /* The caller frees the data. */
    size_t size;
} save_bytes;

/* Creates the golden world at frame 4. */
sightline_world *golden_world_create(void);

/* Gives one more frame's commands, and steps the world. */
void golden_world_play(sightline_world *world);

/* Returns the actor with this id of the game's, or a null handle. */
sightline_actor golden_world_actor(const sightline_world *world, uint64_t id);

/* Saves any world, with GOLDEN_ATTACHMENT. */
save_bytes save_of(sightline_world *world);

/* Reads a stored save. */
save_bytes read_save(const char *path);

/* Makes the checksum of an altered save correct. */
void recompute_checksum(save_bytes save);

/* Writes the sample save of a format that is not released yet, if SIGHTLINE_STORE_SAVE is set. */
void store_save_if_asked(save_bytes save, const char *path);

#endif
