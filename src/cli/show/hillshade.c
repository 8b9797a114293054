#include "cli/show/hillshade.h"

#include "cli/show/game_queries.h"

#include <math.h>
#include <stdlib.h>

static const colour lowland = {112, 120, 118};
static const colour highland = {230, 226, 212};
static const colour sunlight = {255, 252, 238};
static const colour shadow = {44, 50, 60};
static const colour rock = {50, 52, 62};
static const colour woods = {38, 82, 58};
static const veil reeds = {{84, 150, 70}, 60};

sightline_ground relief_ground(const relief *self, int32_t x, int32_t y)
{
    sightline_ground ground = {0};
    (void)sightline_terrain_get(self->world, nearest_cell(self->grid, (sightline_cell){x, y}),
                                &ground);
    return ground;
}

/* The slope is a geometric mean, which a few great cliffs do not sway. */
static void measure_heights(relief *self)
{
    double rises = 0;
    double logarithms = 0;
    for (int32_t y = 0; y <= self->grid.y1; y++) {
        for (int32_t x = 0; x <= self->grid.x1; x++) {
            uint16_t height = relief_ground(self, x, y).height;
            self->low = height < self->low ? height : self->low;
            self->high = height > self->high ? height : self->high;
            int rise = abs(height - relief_ground(self, x - 1, y - 1).height);
            if (rise > 0) {
                rises++;
                logarithms += log(rise);
            }
        }
    }
    self->slope = rises > 0 ? 1.5 * exp(logarithms / rises) : 1;
}

static size_t band_of(const relief *self, uint16_t height)
{
    if (height <= self->low) {
        return 0;
    }
    int band = (height - self->low) * RELIEF_BANDS / (self->high - self->low + 1);
    return height > self->high ? RELIEF_BANDS - 1 : (size_t)band;
}

static void rank_heights(relief *self)
{
    double cells[RELIEF_BANDS] = {0};
    for (int32_t y = 0; y <= self->grid.y1; y++) {
        for (int32_t x = 0; x <= self->grid.x1; x++) {
            cells[band_of(self, relief_ground(self, x, y).height)]++;
        }
    }
    double all = (self->grid.x1 + 1.0) * (self->grid.y1 + 1.0);
    double lower = 0;
    for (size_t band = 0; band < RELIEF_BANDS; band++) {
        self->paleness[band] = (lower + cells[band] / 2) / all;
        lower += cells[band];
    }
}

relief relief_survey(const game_state *game)
{
    relief self = {.world = game->world, .grid = whole_grid(game), .low = UINT16_MAX};
    measure_heights(&self);
    rank_heights(&self);
    return self;
}

static colour wall_colour(const relief *self, int32_t x, int32_t y, uint16_t top)
{
    bool lit_edge = !relief_ground(self, x - 1, y).wall || !relief_ground(self, x, y - 1).wall;
    return mix_colours(top > 0 ? woods : rock, sunlight, lit_edge ? 0.08 : 0);
}

colour relief_colour(const relief *self, int32_t x, int32_t y)
{
    sightline_ground ground = relief_ground(self, x, y);
    if (ground.wall) {
        return wall_colour(self, x, y, ground.wall_top);
    }
    colour base = mix_colours(lowland, highland, self->paleness[band_of(self, ground.height)]);
    if (ground.brush != 0) {
        base = under_veil(base, (x + y) % 2 == 0 ? reeds : (veil){reeds.colour, 42});
    }

    /* The light is not quite diagonal, so that no straight cliff goes unshaded. */
    int across = relief_ground(self, x + 1, y).height - relief_ground(self, x - 1, y).height;
    int down = relief_ground(self, x, y + 1).height - relief_ground(self, x, y - 1).height;
    double light = tanh((0.7 * across + 1.2 * down) / self->slope);
    return light > 0 ? mix_colours(base, sunlight, 0.4 * light)
                     : mix_colours(base, shadow, -0.55 * light);
}
