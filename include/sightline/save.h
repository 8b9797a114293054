/* This header saves a world to bytes, and loads it again. The caller owns the bytes. A save loads
 * on any machine, with any thread count, and in every later release. After a load, handles stay
 * valid, and the same commands give the same deltas and hashes as in the original world. */
#ifndef SIGHTLINE_SAVE_H
#define SIGHTLINE_SAVE_H

#include <sightline/common.h>
#include <sightline/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* [owner] Writes the last frame and its map to `buffer`, and sets `*size` to the length of the
 * save. If that is more than `capacity`, the call returns SIGHTLINE_ERROR_BUFFER. So to learn the
 * length, call it first with a NULL buffer and a capacity of 0.
 *
 * `attachment` is any bytes of the game's own, which are stored under the same checksum, or NULL
 * with a size of 0. The call returns SIGHTLINE_ERROR_STATE while commands are queued, so step or
 * refresh first. */
SIGHTLINE_API sightline_status sightline_world_save(sightline_world *world, const void *attachment,
                                                    size_t attachment_size, void *buffer,
                                                    size_t capacity, size_t *size);

typedef struct sightline_save_options {
    uint32_t struct_size; /* The defaults function sets this member. Leave it unchanged. */
    /* If this is set, the save names the world's map by a checksum, and does not hold it. A load
     * then needs that map, unless it is blank. The world's edits are saved in either case. */
    bool omit_map;
    const void *attachment; /* These two members are the arguments of sightline_world_save. */
    size_t attachment_size;
} sightline_save_options;

/* [any] Returns the options of a save that has its map and no attachment. */
static inline sightline_save_options sightline_save_defaults(void)
{
    sightline_save_options options = {sizeof options, false, NULL, 0};
    return options;
}

/* [owner] Sets `*bound` to a capacity that is enough for a save of the last frame with these
 * options. It is much faster than asking for the exact length, and may be a few times as much. */
SIGHTLINE_API sightline_status sightline_world_save_bound(sightline_world *world,
                                                          const sightline_save_options *options,
                                                          size_t *bound);

/* [owner] Does what sightline_world_save does, with these options. */
SIGHTLINE_API sightline_status sightline_world_save_with(sightline_world *world,
                                                         const sightline_save_options *options,
                                                         void *buffer, size_t capacity,
                                                         size_t *size);

/* [any] Creates a world from a save. The caller must destroy the world, which has no deltas until
 * its next step or refresh.
 *
 * Untrusted bytes are safe, and the load stays within the memory budget of `options`. A truncated
 * or corrupt save returns SIGHTLINE_ERROR_DAMAGED, and one of a newer format returns
 * SIGHTLINE_ERROR_VERSION. No world is created then.
 *
 * The rules come from the save. How the world runs, such as its threads, lanes, allocator and
 * budget, comes from `options`, which may be NULL for the defaults. If `options->map` is set, the
 * world shares that map instead of creating its own. It must equal the saved map, or the call
 * returns SIGHTLINE_ERROR_ARGUMENT, as it does if the save omits its map and none is given. Pair
 * callbacks are not saved, so set them again with sightline_pairs_set_callbacks.
 *
 * Each team's next packet is a snapshot. Unless `options` give a timeline, the world starts a new
 * one, so every view takes that snapshot. */
SIGHTLINE_API sightline_status sightline_world_load(const void *save, size_t size,
                                                    const sightline_world_options *options,
                                                    sightline_world **world);

/* [any] Checks the format and checksum of a save, and points `*attachment` at the game's own bytes
 * inside it, without copying them. Untrusted bytes are safe. */
SIGHTLINE_API sightline_status sightline_save_attachment(const void *save, size_t size,
                                                         const void **attachment,
                                                         size_t *attachment_size);

#ifdef __cplusplus
}
#endif
#endif
