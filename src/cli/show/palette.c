#include "cli/show/palette.h"

#include "cli/common/array.h"

#include <math.h>

const colour ink_dark = {14, 17, 24};
const colour ink_light = {255, 255, 255};

const veil veil_explored = {{22, 28, 46}, 60};
const veil veil_unseen = {{14, 17, 24}, 100};
const veil veil_unseen_by_all = {{14, 18, 30}, 82};

/* Okabe and Ito's colours for colour-blind readers, without black. */
static const colour team_colours[] = {
    {86, 180, 233}, {230, 159, 0}, {204, 121, 167}, {0, 158, 115},
    {240, 228, 66}, {0, 114, 178}, {213, 94, 0},
};

/* Seven colours and five shapes share no factor, so teams with neighbouring numbers differ in both,
 * and a combination comes back only after 35. */
static const emblem shapes[] = {
    {.sides = 0, .percent = 100},
    {.sides = 4, .turn = 45, .percent = 88},
    {.sides = 3, .turn = 90, .percent = 70},
    {.sides = 4, .turn = 0, .percent = 88},
    {.sides = 3, .turn = 270, .percent = 70},
};

emblem team_emblem(uint32_t team)
{
    if (team == SIGHTLINE_TEAM_NONE) {
        return (emblem){.colour = {226, 229, 234}, .sides = 6, .turn = 90, .percent = 72};
    }
    emblem result = shapes[team % COUNT_OF(shapes)];
    result.colour = team_colours[team % COUNT_OF(team_colours)];
    result.core = (core)(team / (COUNT_OF(shapes) * COUNT_OF(team_colours)) % 3);
    return result;
}

static uint8_t mix(uint8_t under, uint8_t over, double share)
{
    return (uint8_t)lround(under + (over - under) * share);
}

colour mix_colours(colour under, colour over, double share)
{
    share = fmin(fmax(share, 0), 1);
    return (colour){mix(under.red, over.red, share), mix(under.green, over.green, share),
                    mix(under.blue, over.blue, share)};
}

colour under_veil(colour under, veil over)
{
    return mix_colours(under, over.colour, over.percent / 100.0);
}
