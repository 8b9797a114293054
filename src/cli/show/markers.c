#include "cli/show/markers.h"

#include "cli/common/array.h"
#include "cli/show/game_queries.h"

#include <math.h>

static bool add(marks *self, mark item, cli_error *error)
{
    mark *items = array_reserve(self->items, &self->capacity, self->count + 1, sizeof *items);
    if (items == NULL) {
        return error_out_of_memory(error);
    }
    self->items = items;
    items[self->count++] = item;
    return true;
}

static bool add_ghosts(marks *self, const game_state *game, uint32_t side, cli_error *error)
{
    const sightline_ghost *ghosts = NULL;
    size_t count = 0;
    bool ok = check_status(sightline_team_ghosts(game->world, side, &ghosts, &count),
                           "list the ghosts", error);
    for (size_t i = 0; ok && i < count; i++) {
        const sightline_ghost *ghost = &ghosts[i];
        ok = add(self,
                 (mark){MARK_GHOST, ghost->team, place_in_cell(game, ghost->position, ghost->cell),
                        covered_cells(game, ghost->cell, ghost->width, ghost->height)},
                 error);
    }
    return ok;
}

static bool add_actor(marks *self, const game_state *game, sightline_actor actor, uint32_t side,
                      cli_error *error)
{
    sightline_actor_options now = actor_now(game, actor);
    sightline_team_set visible = {0};
    sightline_team_set contact = {0};
    (void)sightline_actor_known_to(game->world, actor, &visible, &contact);
    if (now.cell.x < 0 || now.passenger) {
        return true;
    }
    if (side == ALL_SIDES || team_set_has(&visible, side)) {
        return add(self,
                   (mark){MARK_ACTOR, now.team, place_in_cell(game, now.position, now.cell),
                          covered_cells(game, now.cell, now.width, now.height)},
                   error);
    }
    /* A contact has no team, size or exact position. */
    return !team_set_has(&contact, side) || add(self,
                                                (mark){MARK_CONTACT,
                                                       SIGHTLINE_TEAM_NONE,
                                                       {now.cell.x + 0.5, now.cell.y + 0.5},
                                                       covered_cells(game, now.cell, 1, 1)},
                                                error);
}

bool marks_collect(marks *self, const game_state *game, uint32_t side, cli_error *error)
{
    size_t count = 0;
    sightline_actor *actors = list_actors(game, &count, error);
    bool ok = actors != NULL && (side == ALL_SIDES || add_ghosts(self, game, side, error));
    for (size_t i = 0; ok && i < count; i++) {
        ok = add_actor(self, game, actors[i], side, error);
    }
    free(actors);
    return ok;
}

/* Shapes are drawn from the distance of each pixel to their edge, which is negative inside. */

static double distance_to_emblem(const emblem *shape, double radius, double x, double y)
{
    double farthest = shape->sides == 0 ? hypot(x, y) : 0;
    for (int side = 0; side < shape->sides; side++) {
        double angle = (shape->turn + 360.0 * side / shape->sides) * M_PI / 180;
        farthest = fmax(farthest, x * cos(angle) + y * sin(angle));
    }
    return farthest - radius * shape->percent / 100;
}

static colour fill(colour under, colour paint, double distance)
{
    return mix_colours(under, paint, 0.5 - distance);
}

static colour paint_mark(colour pixel, const mark *item, double radius, double x, double y)
{
    double line = fmax(1, radius / 5);
    if (item->kind == MARK_CONTACT) {
        double from_centre = hypot(x, y);
        pixel = fill(pixel, ink_dark, from_centre - radius - line);
        pixel = fill(pixel, ink_light, fabs(from_centre - radius + line / 2) - line / 2);
        return fill(pixel, ink_light, from_centre - line);
    }
    emblem shape = team_emblem(item->team);
    double distance = distance_to_emblem(&shape, radius, x, y);
    if (item->kind == MARK_GHOST) {
        return fill(pixel, shape.colour, fabs(distance) - 0.7 * line);
    }
    pixel = fill(fill(pixel, ink_dark, distance - line), shape.colour, distance);
    if (shape.core == CORE_NONE) {
        return pixel;
    }
    return fill(pixel, shape.core == CORE_DARK ? ink_dark : ink_light, hypot(x, y) - 0.4 * radius);
}

/* The part of a rectangle of pixels that lies in the band. It may be empty. */
static sightline_rect cut_to_band(const band *onto, sightline_rect box)
{
    int32_t bottom = onto->top + onto->rows - 1;
    return (sightline_rect){box.x0 > 0 ? box.x0 : 0, box.y0 > onto->top ? box.y0 : onto->top,
                            box.x1 < onto->width ? box.x1 : onto->width - 1,
                            box.y1 < bottom ? box.y1 : bottom};
}

static colour *pixel_at(const band *onto, int32_t x, int32_t y)
{
    return &onto->pixels[(size_t)(y - onto->top) * (size_t)onto->width + (size_t)x];
}

static bool is_large(const mark *item)
{
    return item->covered.x0 != item->covered.x1 || item->covered.y0 != item->covered.y1;
}

static void draw_covered_cells(const mark *item, const band *onto)
{
    int32_t scale = onto->scale;
    sightline_rect box = {item->covered.x0 * scale, item->covered.y0 * scale,
                          (item->covered.x1 + 1) * scale - 1, (item->covered.y1 + 1) * scale - 1};
    sightline_rect part = cut_to_band(onto, box);
    colour paint = team_emblem(item->team).colour;
    bool ghost = item->kind == MARK_GHOST;
    for (int32_t y = part.y0; y <= part.y1; y++) {
        for (int32_t x = part.x0; x <= part.x1; x++) {
            colour *pixel = pixel_at(onto, x, y);
            if (x == box.x0 || x == box.x1 || y == box.y0 || y == box.y1) {
                *pixel = ghost ? paint : ink_dark;
            } else {
                *pixel = mix_colours(*pixel, paint, ghost ? 0.15 : 0.75);
            }
        }
    }
}

static void draw_emblem(const mark *item, const band *onto)
{
    sightline_point place = item->place;
    if (is_large(item)) {
        place = (sightline_point){(item->covered.x0 + item->covered.x1 + 1) / 2.0,
                                  (item->covered.y0 + item->covered.y1 + 1) / 2.0};
    }
    double x = place.x * onto->scale;
    double y = place.y * onto->scale;
    double radius = 2.2 + 0.36 * onto->scale;
    double reach = 2 * radius + 2;
    sightline_rect part =
        cut_to_band(onto, (sightline_rect){(int32_t)(x - reach), (int32_t)(y - reach),
                                           (int32_t)(x + reach), (int32_t)(y + reach)});
    for (int32_t row = part.y0; row <= part.y1; row++) {
        for (int32_t column = part.x0; column <= part.x1; column++) {
            colour *pixel = pixel_at(onto, column, row);
            *pixel = paint_mark(*pixel, item, radius, column + 0.5 - x, row + 0.5 - y);
        }
    }
}

void marks_draw(const marks *self, const band *onto)
{
    for (size_t i = 0; i < self->count; i++) {
        if (is_large(&self->items[i])) {
            draw_covered_cells(&self->items[i], onto);
        }
    }
    for (size_t i = 0; i < self->count; i++) {
        draw_emblem(&self->items[i], onto);
    }
}
