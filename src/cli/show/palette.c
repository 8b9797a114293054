#include "cli/show/palette.h"

#include "cli/common/array.h"

#include <math.h>

const colour outline_dark = {14, 17, 24};
const colour outline_light = {255, 255, 255};

const overlay overlay_explored = {{22, 28, 46}, 60};
const overlay overlay_unseen = {{14, 17, 24}, 100};
const overlay overlay_unseen_by_all = {{14, 18, 30}, 82};

/* These are Okabe and Ito's colours for colour-blind readers, without black. */
static const colour team_colours[] = {
    {86, 180, 233}, {230, 159, 0}, {204, 121, 167}, {0, 158, 115},
    {240, 228, 66}, {0, 114, 178}, {213, 94, 0},
};

/* The numbers of colours and shapes, 7 and 5, have no common factor. So neighbouring teams differ
 * in both, and a combination repeats only after 35 teams. */
static const marker_style shapes[] = {
    {.sides = 0, .size_percent = 100},
    {.sides = 4, .rotation = 45, .size_percent = 88},
    {.sides = 3, .rotation = 90, .size_percent = 70},
    {.sides = 4, .rotation = 0, .size_percent = 88},
    {.sides = 3, .rotation = 270, .size_percent = 70},
};

marker_style team_marker_style(uint32_t team)
{
    if (team == SIGHTLINE_TEAM_NONE) {
        return (marker_style){
            .colour = {226, 229, 234}, .sides = 6, .rotation = 90, .size_percent = 72};
    }
    marker_style result = shapes[team % COUNT_OF(shapes)];
    result.colour = team_colours[team % COUNT_OF(team_colours)];
    result.dot = (centre_dot)(team / (COUNT_OF(shapes) * COUNT_OF(team_colours)) % 3);
    return result;
}

static uint8_t mix(uint8_t under, uint8_t over, double weight)
{
    return (uint8_t)lround(under + (over - under) * weight);
}

colour mix_colours(colour under, colour over, double weight)
{
    weight = fmin(fmax(weight, 0), 1);
    return (colour){mix(under.red, over.red, weight), mix(under.green, over.green, weight),
                    mix(under.blue, over.blue, weight)};
}

colour apply_overlay(colour under, overlay over)
{
    return mix_colours(under, over.colour, over.percent / 100.0);
}
