/* The client's side of the network: what one team knows, built from the packets of wire.h. These
 * calls are also in libsightline-view, which needs only libc.
 *
 * A call that is [view] runs on one thread at a time for each view; those that take a const view
 * may overlap each other. */
#ifndef SIGHTLINE_VIEW_H
#define SIGHTLINE_VIEW_H

#include <sightline/common.h>
#include <sightline/teams.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sightline_view sightline_view;

typedef struct sightline_view_options {
    uint32_t struct_size;
    uint32_t width, height; /* cells, as in the server's world */
    uint32_t team;
    sightline_allocator allocator;
} sightline_view_options;

/* [any] Use sightline_view_defaults; this is for languages that cannot call inline C. */
SIGHTLINE_API void sightline_view_options_init(sightline_view_options *options, size_t struct_size);

/* [any] */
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

/* [any] The view knows nothing, and waits for a snapshot. */
SIGHTLINE_API sightline_status sightline_view_create(const sightline_view_options *options,
                                                     sightline_view **view);

/* [view] NULL is allowed. */
SIGHTLINE_API void sightline_view_destroy(sightline_view *view);

/* [view] Applies one whole packet. Any bytes are safe, and after an error nothing has changed:
 *
 *   SIGHTLINE_ERROR_SEQUENCE  changes that do not follow the view's revision, or a snapshot that
 *                             is no newer than it
 *   SIGHTLINE_ERROR_DAMAGED   cut, changed, or at odds with what the view holds
 *   SIGHTLINE_ERROR_VERSION   of a newer format
 *   SIGHTLINE_ERROR_ARGUMENT  for another team or size of grid
 *   SIGHTLINE_ERROR_MEMORY    the same packet can be tried again
 *
 * If the right packet will not come, ask the server for a snapshot. To follow a server that has
 * gone back to an earlier save, make a new view. */
SIGHTLINE_API sightline_status sightline_view_apply(sightline_view *view, const void *packet,
                                                    size_t size);

typedef struct sightline_view_actor {
    uint64_t id;             /* the team's own: see wire.h */
    sightline_reason reason; /* why it was shown or hidden; a snapshot knows ENTERED and LEFT */
} sightline_view_actor;

/* As sightline_ghost, under the id that the actor had. */
typedef struct sightline_view_ghost {
    uint64_t id;
    uint64_t frame;
    sightline_point position;
    sightline_cell cell;
    uint16_t team, width, height;
} sightline_view_ghost;

/* Actors and ghosts are in order of id. A contact is only its actor's cell: they are in order of
 * rows, and a cell is listed once for each. */
typedef struct sightline_view_lists {
    const sightline_view_actor *actors;
    const sightline_view_ghost *ghosts;
    const sightline_cell *contacts;
    size_t actor_count, ghost_count, contact_count;
} sightline_view_lists;

/* The arrays are the view's, and last until the next packet that is applied. */
typedef struct sightline_view_state {
    uint64_t frame;
    uint64_t revision; /* the server's steps and refreshes */

    /* Laid out as by sightline_team_visible_cells, with `stride` bytes in a row. */
    const uint8_t *visible, *explored;
    size_t stride;
    sightline_view_lists known;

    /* What the last packet changed, be it a snapshot. A contact that moves is lost and gained. */
    sightline_view_lists gained, lost;
    sightline_rect changed; /* holds every cell that changed; (0, 0, -1, -1) if none did */
} sightline_view_state;

/* [view] */
SIGHTLINE_API sightline_status sightline_view_get(const sightline_view *view,
                                                  sightline_view_state *state);

/* [view] Paints the cells of `rect` into a texture of the whole grid, at one byte a cell: cell
 * (x, y) is texture[y * pitch + x], and becomes shades[its sightline_fog]. The rectangle is cut to
 * the grid, and may be empty. `size` is the texture's room in bytes. */
SIGHTLINE_API sightline_status sightline_view_texture(const sightline_view *view,
                                                      sightline_rect rect, const uint8_t shades[3],
                                                      uint8_t *texture, size_t pitch, size_t size);

#ifdef __cplusplus
}
#endif
#endif
