/* This header is the client's side of the network. A view holds what one team knows, and is built
 * from the packets of wire.h. The caller owns the view, and the view owns the arrays that it
 * returns. These calls are also in libsightline-view, which needs only libc. sightline.h explains
 * the tags [any] and [view]. */
#ifndef SIGHTLINE_VIEW_H
#define SIGHTLINE_VIEW_H

#include <sightline/common.h>
#include <sightline/teams.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sightline_view sightline_view;

typedef struct sightline_view_options {
    uint32_t struct_size;   /* The defaults function sets this member. Leave it unchanged. */
    uint32_t width, height; /* The size in cells must be that of the server's world. */
    uint32_t team;          /* The view accepts only this team's packets. */
    sightline_allocator allocator;
} sightline_view_options;

/* [any] Fills `*options` with the defaults, for languages that cannot call the inline
 * sightline_view_defaults. `struct_size` must be sizeof *options; any other size gives options that
 * every call refuses. */
SIGHTLINE_API void sightline_view_options_init(sightline_view_options *options, size_t struct_size);

/* [any] Returns the options of one team's view of a grid of that many cells. */
static inline sightline_view_options sightline_view_defaults(uint32_t width, uint32_t height,
                                                             uint32_t team)
{
    sightline_view_options options;
    sightline_view_options_init(&options, sizeof options);
    options.width = width;
    options.height = height;
    options.team = team;
    return options;
}

/* [any] Creates an empty view, whose first packet must be a snapshot. The caller must destroy it
 * with sightline_view_destroy. */
SIGHTLINE_API sightline_status sightline_view_create(const sightline_view_options *options,
                                                     sightline_view **view);

/* [view] Frees the view. `view` may be NULL. */
SIGHTLINE_API void sightline_view_destroy(sightline_view *view);

/* [view] Applies one whole packet of `size` bytes. Untrusted bytes are safe, and after an error the
 * view is unchanged. The errors are:
 *
 *   SIGHTLINE_ERROR_SEQUENCE  The packet's changes do not follow the view's last packet, are of
 *                             another timeline, or come before any snapshot; or it is a snapshot
 *                             of the view's timeline that is no newer than the view.
 *   SIGHTLINE_ERROR_DAMAGED   The packet is truncated or corrupt, or contradicts the view.
 *   SIGHTLINE_ERROR_VERSION   The packet has a newer format.
 *   SIGHTLINE_ERROR_ARGUMENT  The packet is for another team or another size of grid.
 *   SIGHTLINE_ERROR_MEMORY    The allocator returned NULL. The same packet can be tried again.
 *
 * If the right packet will not arrive, ask the server for a snapshot. A server that loads a save
 * starts a new timeline with a snapshot, which the view takes even if it is of an earlier frame. */
SIGHTLINE_API sightline_status sightline_view_apply(sightline_view *view, const void *packet,
                                                    size_t size);

/* A view knows only an actor's wire id and type. The game sends its other state under that id. */
typedef struct sightline_view_actor {
    uint64_t id; /* This is the wire id; see wire.h. */
    /* The reason says why the actor was shown or hidden. A snapshot gives only ENTERED and LEFT. */
    sightline_reason reason;
    uint32_t type;
} sightline_view_actor;

/* A ghost records where and when the team last saw an actor, under the wire id that the actor
 * had. */
typedef struct sightline_view_ghost {
    uint64_t id;
    uint64_t frame;
    sightline_point position;
    sightline_cell cell;
    uint16_t team, width, height;
    uint32_t type;
} sightline_view_ghost;

/* A tracked contact keeps its wire id while it lasts. */
typedef struct sightline_view_contact {
    uint64_t id;
    sightline_cell cell;
} sightline_view_contact;

/* Actors, ghosts and tracked contacts are ordered by id. An anonymous contact is only the cell of
 * its actor. Those are ordered row by row, and a cell is listed once for each contact in it. The
 * elements may contain padding, so compare them member by member and not with memcmp. */
typedef struct sightline_view_lists {
    const sightline_view_actor *actors;
    const sightline_view_ghost *ghosts;
    const sightline_cell *contacts;
    size_t actor_count, ghost_count, contact_count;
    /* A server with `tracked_contacts` fills this list in place of `contacts`. */
    const sightline_view_contact *tracked;
    size_t tracked_count;
} sightline_view_lists;

/* The arrays of the state are valid until the next packet is applied. */
typedef struct sightline_view_state {
    uint64_t frame;
    uint64_t revision; /* This counts the team's packets. */

    /* In these bitmaps, cell (x, y) is bit x % 8 of byte y * stride + x / 8. */
    const uint8_t *visible, *explored;
    size_t stride;
    sightline_view_lists known; /* These lists hold all that the team knows of actors. */

    /* These lists hold what the last packet changed. Handle `lost` before `gained`. After a
     * snapshot they are its differences from what the view held, so the same code handles a
     * reconnection or a restore. A contact that moves, an actor that changes its type and a ghost
     * that is renewed are both lost and gained. A lost item has the values that the view held. */
    sightline_view_lists gained, lost;
    /* These rectangles hold every cell that changed, and do not overlap. Each is a row of patches
     * of 8 x 8 cells, or the whole grid after a snapshot or a reset of the explored cells. */
    const sightline_rect *patches;
    size_t patch_count;
    /* This rectangle contains all of those, or is (0, 0, -1, -1) if there are none. */
    sightline_rect changed;
} sightline_view_state;

/* [view] Gets what the team knows, and what the last packet changed. */
SIGHTLINE_API sightline_status sightline_view_get(const sightline_view *view,
                                                  sightline_view_state *state);

/* [view] Writes the cells of `rect` into a texture of the whole grid, at one byte a cell. Cell (x,
 * y) is texture[y * pitch + x], and becomes shades[0] if unseen, shades[1] if explored, and
 * shades[2] if visible. The rectangle is clipped to the grid and may be empty, so the state's
 * `patches` and `changed` can be passed as they are.
 *
 * `pitch` must be at least the grid's width. `size` is the size of the texture in bytes. If it is
 * less than (height - 1) * pitch + width, the call returns SIGHTLINE_ERROR_BUFFER. */
SIGHTLINE_API sightline_status sightline_view_texture(const sightline_view *view,
                                                      sightline_rect rect, const uint8_t shades[3],
                                                      uint8_t *texture, size_t pitch, size_t size);

#ifdef __cplusplus
}
#endif
#endif
