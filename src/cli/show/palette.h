/* The colours and shapes of the graphical outputs. The HTML page gets them in its data, so
 * that it looks like the PNG picture. */
#ifndef CLI_SHOW_PALETTE_H
#define CLI_SHOW_PALETTE_H

#include <sightline/common.h>

typedef struct colour {
    uint8_t red, green, blue;
} colour;

/* An overlay is a translucent colour that is drawn over the ground. */
typedef struct overlay {
    colour colour;
    uint8_t percent; /* This is the opacity. */
} overlay;

typedef enum centre_dot { DOT_NONE, DOT_DARK, DOT_LIGHT } centre_dot;

/* A team's actors are drawn as a regular polygon or a disc, which may have a dot in its centre. */
typedef struct marker_style {
    colour colour;
    uint8_t sides;        /* A disc has 0 sides. */
    uint16_t rotation;    /* This is the angle in degrees from +x to the middle of a side. */
    uint8_t size_percent; /* This scales the distance from the centre to a side. */
    centre_dot dot;
} marker_style;

extern const colour outline_dark, outline_light;

/* These overlays draw the fog. A picture of all teams only dims unseen ground, and tints visible
 * ground by TINT_PERCENT with the colours of the teams that see it. */
extern const overlay overlay_explored, overlay_unseen, overlay_unseen_by_all;
enum { TINT_PERCENT = 28 };

/* `team` may be SIGHTLINE_TEAM_NONE. */
marker_style team_marker_style(uint32_t team);

/* Blends from `under`, at a weight of 0, to `over`, at 1. The weight is clamped to that range. */
colour mix_colours(colour under, colour over, double weight);
colour apply_overlay(colour under, overlay over);

#endif
