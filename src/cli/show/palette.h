/* The colours and shapes of pictures. The page is sent these too, so both look alike. */
#ifndef CLI_SHOW_PALETTE_H
#define CLI_SHOW_PALETTE_H

#include <sightline/common.h>

typedef struct colour {
    uint8_t red, green, blue;
} colour;

/* A colour laid over another. */
typedef struct veil {
    colour colour;
    uint8_t percent;
} veil;

typedef enum core { CORE_NONE, CORE_DARK, CORE_LIGHT } core;

/* How a team's actors are drawn: a regular polygon, perhaps with a dot in it. */
typedef struct emblem {
    colour colour;
    uint8_t sides;   /* 0 is a disc */
    uint16_t turn;   /* degrees from +x to the middle of one side */
    uint8_t percent; /* from its centre to a side, of the usual radius */
    core core;
} emblem;

extern const colour ink_dark, ink_light;

/* Over the ground. From all sides at once, unseen ground is only dimmed, and visible ground takes
 * a little of the colours of those who see it. */
extern const veil veil_explored, veil_unseen, veil_unseen_by_all;
enum { TINT_PERCENT = 28 };

/* Also for SIGHTLINE_TEAM_NONE. */
emblem team_emblem(uint32_t team);

/* `share` runs from 0, all `under`, to 1, all `over`; beyond that it is cut. */
colour mix_colours(colour under, colour over, double share);
colour under_veil(colour under, veil over);

#endif
