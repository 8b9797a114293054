/* Saved games. A save loads on any machine, with any thread count, in every later release, and the
 * same commands then give the same deltas. Handles stay valid. */
#ifndef SIGHTLINE_SAVE_H
#define SIGHTLINE_SAVE_H

#include <sightline/common.h>
#include <sightline/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* [owner] Saves the last frame and its map, and beside them `attachment`: any bytes of the game's
 * own, or NULL and 0. Sets `*size` to the length of the save. If that is more than `capacity`, the
 * result is SIGHTLINE_ERROR_BUFFER; to ask for the length, pass NULL and 0.
 * SIGHTLINE_ERROR_STATE while commands are queued: step or refresh first. */
SIGHTLINE_API sightline_status sightline_world_save(sightline_world *world, const void *attachment,
                                                    size_t attachment_size, void *buffer,
                                                    size_t capacity, size_t *size);

/* [any] Makes a new world, with no deltas, from bytes that need not be trusted: a save that is cut
 * or changed is SIGHTLINE_ERROR_DAMAGED, and one of a newer format is SIGHTLINE_ERROR_VERSION.
 *
 * The rules come from the save, and how the world runs from `options`, which may be NULL. With
 * `options->map` the world shares that map in place of making its own; it must hold what the saved
 * world's map did, or the result is SIGHTLINE_ERROR_ARGUMENT. Pair callbacks are not saved: give
 * them again with sightline_pairs_set_callbacks. */
SIGHTLINE_API sightline_status sightline_world_load(const void *save, size_t size,
                                                    const sightline_world_options *options,
                                                    sightline_world **world);

/* [any] Checks a save as loading first does, and points into it at its attachment. */
SIGHTLINE_API sightline_status sightline_save_attachment(const void *save, size_t size,
                                                         const void **attachment,
                                                         size_t *attachment_size);

#ifdef __cplusplus
}
#endif
#endif
