#include "cli/show/markers.h"

#include "cli/common/array.h"
#include "cli/show/game_queries.h"
#include "platform/assert.h"

#include <math.h>

static bool append_marker(marker_list *markers, marker item, cli_error *error)
{
    marker *items =
        array_reserve(markers->items, &markers->capacity, markers->count + 1, sizeof *items);
    if (items == NULL) {
        return error_out_of_memory(error);
    }
    markers->items = items;
    items[markers->count++] = item;
    return true;
}

static bool add_ghosts(marker_list *markers, const game_state *game, uint32_t team,
                       cli_error *error)
{
    const sightline_ghost *ghosts = NULL;
    size_t count = 0;
    bool ok = check_status(sightline_team_ghosts(game->world, team, &ghosts, &count),
                           "list the ghosts", error);
    for (size_t i = 0; ok && i < count; i++) {
        const sightline_ghost *ghost = &ghosts[i];
        ok = append_marker(markers,
                           (marker){MARKER_GHOST, ghost->team,
                                    drawing_position(game, ghost->position, ghost->cell),
                                    occupied_cells(game, ghost->cell, ghost->width, ghost->height)},
                           error);
    }
    return ok;
}

static bool add_actor(marker_list *markers, const game_state *game, sightline_actor actor,
                      uint32_t team, cli_error *error)
{
    sightline_actor_options options = get_actor(game, actor);
    sightline_team_set visible = {0};
    sightline_team_set contact = {0};
    (void)sightline_actor_known_to(game->world, actor, &visible, &contact);
    if (options.cell.x < 0 || options.passenger) {
        return true;
    }
    if (team == ALL_TEAMS || team_set_has(&visible, team)) {
        return append_marker(
            markers,
            (marker){MARKER_ACTOR, options.team,
                     drawing_position(game, options.position, options.cell),
                     occupied_cells(game, options.cell, options.width, options.height)},
            error);
    }
    /* A contact has no team, size or exact position. */
    return !team_set_has(&contact, team) ||
           append_marker(markers,
                         (marker){MARKER_CONTACT,
                                  SIGHTLINE_TEAM_NONE,
                                  {options.cell.x + 0.5, options.cell.y + 0.5},
                                  occupied_cells(game, options.cell, 1, 1)},
                         error);
}

bool markers_collect(marker_list *markers, const game_state *game, uint32_t team, cli_error *error)
{
    size_t count = 0;
    sightline_actor *actors = list_actors(game, &count, error);
    bool ok = actors != NULL && (team == ALL_TEAMS || add_ghosts(markers, game, team, error));
    for (size_t i = 0; ok && i < count; i++) {
        ok = add_actor(markers, game, actors[i], team, error);
    }
    free(actors);
    return ok;
}

/* Returns the signed distance in pixels from (x, y) to the edge of a shape centred on the origin.
 * The distance is negative inside the shape. */
static double distance_to_shape(const marker_style *style, double radius, double x, double y)
{
    double farthest = style->sides == 0 ? hypot(x, y) : 0;
    for (int side = 0; side < style->sides; side++) {
        double angle = (style->rotation + 360.0 * side / style->sides) * M_PI / 180;
        farthest = fmax(farthest, x * cos(angle) + y * sin(angle));
    }
    return farthest - radius * style->size_percent / 100;
}

/* Paints a pixel by its signed distance to a shape, which anti-aliases the edge. */
static colour fill(colour under, colour paint, double distance)
{
    return mix_colours(under, paint, 0.5 - distance);
}

/* Returns the pixel's colour with the marker drawn on it. (x, y) is relative to the marker's
 * centre. */
static colour shade_pixel(colour pixel, const marker *item, double radius, double x, double y)
{
    double line_width = fmax(1, radius / 5);
    if (item->kind == MARKER_CONTACT) {
        double from_centre = hypot(x, y);
        pixel = fill(pixel, outline_dark, from_centre - radius - line_width);
        pixel = fill(pixel, outline_light,
                     fabs(from_centre - radius + line_width / 2) - line_width / 2);
        return fill(pixel, outline_light, from_centre - line_width);
    }
    marker_style style = team_marker_style(item->team);
    double distance = distance_to_shape(&style, radius, x, y);
    if (item->kind == MARKER_GHOST) {
        return fill(pixel, style.colour, fabs(distance) - 0.7 * line_width);
    }
    pixel = fill(fill(pixel, outline_dark, distance - line_width), style.colour, distance);
    if (style.dot == DOT_NONE) {
        return pixel;
    }
    return fill(pixel, style.dot == DOT_DARK ? outline_dark : outline_light,
                hypot(x, y) - 0.4 * radius);
}

/* Returns the part of a rectangle of pixels that lies in the strip, which may be empty. */
static sightline_rect clip_to_strip(const image_strip *strip, sightline_rect box)
{
    int32_t bottom = strip->top + strip->rows - 1;
    return (sightline_rect){box.x0 > 0 ? box.x0 : 0, box.y0 > strip->top ? box.y0 : strip->top,
                            box.x1 < strip->width ? box.x1 : strip->width - 1,
                            box.y1 < bottom ? box.y1 : bottom};
}

static colour *pixel_at(const image_strip *strip, int32_t x, int32_t y)
{
    SL_ASSERT(x >= 0 && x < strip->width && y >= strip->top && y < strip->top + strip->rows);
    return &strip->pixels[(size_t)(y - strip->top) * (size_t)strip->width + (size_t)x];
}

static bool is_large(const marker *item)
{
    return item->occupied.x0 != item->occupied.x1 || item->occupied.y0 != item->occupied.y1;
}

static void draw_occupied_cells(const marker *item, const image_strip *strip)
{
    int32_t scale = strip->scale;
    sightline_rect box = {item->occupied.x0 * scale, item->occupied.y0 * scale,
                          (item->occupied.x1 + 1) * scale - 1, (item->occupied.y1 + 1) * scale - 1};
    sightline_rect clipped = clip_to_strip(strip, box);
    colour paint = team_marker_style(item->team).colour;
    bool ghost = item->kind == MARKER_GHOST;
    for (int32_t y = clipped.y0; y <= clipped.y1; y++) {
        for (int32_t x = clipped.x0; x <= clipped.x1; x++) {
            colour *pixel = pixel_at(strip, x, y);
            if (x == box.x0 || x == box.x1 || y == box.y0 || y == box.y1) {
                *pixel = ghost ? paint : outline_dark;
            } else {
                *pixel = mix_colours(*pixel, paint, ghost ? 0.15 : 0.75);
            }
        }
    }
}

static void draw_shape(const marker *item, const image_strip *strip)
{
    sightline_point position = item->position;
    if (is_large(item)) {
        position = (sightline_point){(item->occupied.x0 + item->occupied.x1 + 1) / 2.0,
                                     (item->occupied.y0 + item->occupied.y1 + 1) / 2.0};
    }
    double x = position.x * strip->scale;
    double y = position.y * strip->scale;
    double radius = 2.2 + 0.36 * strip->scale;
    double margin = 2 * radius + 2;
    sightline_rect clipped =
        clip_to_strip(strip, (sightline_rect){(int32_t)(x - margin), (int32_t)(y - margin),
                                              (int32_t)(x + margin), (int32_t)(y + margin)});
    for (int32_t row = clipped.y0; row <= clipped.y1; row++) {
        for (int32_t column = clipped.x0; column <= clipped.x1; column++) {
            colour *pixel = pixel_at(strip, column, row);
            *pixel = shade_pixel(*pixel, item, radius, column + 0.5 - x, row + 0.5 - y);
        }
    }
}

void markers_draw(const marker_list *markers, const image_strip *strip)
{
    for (size_t i = 0; i < markers->count; i++) {
        if (is_large(&markers->items[i])) {
            draw_occupied_cells(&markers->items[i], strip);
        }
    }
    for (size_t i = 0; i < markers->count; i++) {
        draw_shape(&markers->items[i], strip);
    }
}
