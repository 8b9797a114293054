#include "cli/show/hillshade.h"

#include "cli/show/game_queries.h"

#include <math.h>
#include <stdlib.h>

static const colour lowland = {112, 120, 118};
static const colour highland = {230, 226, 212};
static const colour sunlight = {255, 252, 238};
static const colour shadow = {44, 50, 60};
static const colour full_wall = {50, 52, 62};
static const colour low_wall = {38, 82, 58};
static const overlay brush_overlay = {{84, 150, 70}, 60};

sightline_ground hillshade_ground(const hillshade *self, int32_t x, int32_t y)
{
    sightline_ground ground = {0};
    (void)sightline_terrain_get(self->world, nearest_cell(self->grid, (sightline_cell){x, y}),
                                &ground);
    return ground;
}

/* Finds the range of heights and the typical slope. The slope is a geometric mean, so that a few
 * high cliffs do not dominate it. */
static void measure_heights(hillshade *self)
{
    double rise_count = 0;
    double log_sum = 0;
    for (int32_t y = 0; y <= self->grid.y1; y++) {
        for (int32_t x = 0; x <= self->grid.x1; x++) {
            uint16_t height = hillshade_ground(self, x, y).height;
            self->low = height < self->low ? height : self->low;
            self->high = height > self->high ? height : self->high;
            int rise = abs(height - hillshade_ground(self, x - 1, y - 1).height);
            if (rise > 0) {
                rise_count++;
                log_sum += log(rise);
            }
        }
    }
    self->slope = rise_count > 0 ? 1.5 * exp(log_sum / rise_count) : 1;
}

static size_t height_bin(const hillshade *self, uint16_t height)
{
    if (height <= self->low) {
        return 0;
    }
    int bin = (height - self->low) * HEIGHT_BINS / (self->high - self->low + 1);
    return height > self->high ? HEIGHT_BINS - 1 : (size_t)bin;
}

static void equalise_brightness(hillshade *self)
{
    double cells[HEIGHT_BINS] = {0};
    for (int32_t y = 0; y <= self->grid.y1; y++) {
        for (int32_t x = 0; x <= self->grid.x1; x++) {
            cells[height_bin(self, hillshade_ground(self, x, y).height)]++;
        }
    }
    double cell_count = (self->grid.x1 + 1.0) * (self->grid.y1 + 1.0);
    double lower = 0;
    for (size_t bin = 0; bin < HEIGHT_BINS; bin++) {
        self->brightness[bin] = (lower + cells[bin] / 2) / cell_count;
        lower += cells[bin];
    }
}

hillshade hillshade_measure(const game_state *game)
{
    hillshade self = {.world = game->world, .grid = whole_grid(game), .low = UINT16_MAX};
    measure_heights(&self);
    equalise_brightness(&self);
    return self;
}

static colour wall_colour(const hillshade *self, int32_t x, int32_t y, uint16_t top)
{
    bool faces_light =
        !hillshade_ground(self, x - 1, y).wall || !hillshade_ground(self, x, y - 1).wall;
    return mix_colours(top > 0 ? low_wall : full_wall, sunlight, faces_light ? 0.08 : 0);
}

colour hillshade_colour(const hillshade *self, int32_t x, int32_t y)
{
    sightline_ground ground = hillshade_ground(self, x, y);
    if (ground.wall) {
        return wall_colour(self, x, y, ground.wall_top);
    }
    colour base = mix_colours(lowland, highland, self->brightness[height_bin(self, ground.height)]);
    if (ground.brush != 0) {
        base = apply_overlay(base, (x + y) % 2 == 0 ? brush_overlay
                                                    : (overlay){brush_overlay.colour, 42});
    }

    /* The light is not exactly diagonal, so that a diagonal cliff is shaded too. */
    int rise_x = hillshade_ground(self, x + 1, y).height - hillshade_ground(self, x - 1, y).height;
    int rise_y = hillshade_ground(self, x, y + 1).height - hillshade_ground(self, x, y - 1).height;
    double light = tanh((0.7 * rise_x + 1.2 * rise_y) / self->slope);
    return light > 0 ? mix_colours(base, sunlight, 0.4 * light)
                     : mix_colours(base, shadow, -0.55 * light);
}
