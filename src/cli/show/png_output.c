/* The output of --png: one frame as a picture. The picture is drawn and encoded in strips of rows,
 * so that a large map needs little memory. */
#include "cli/show/game_queries.h"
#include "cli/show/hillshade.h"
#include "cli/show/markers.h"
#include "cli/show/observers.h"
#include "platform/assert.h"

#include <spng.h>
#include <stdlib.h>
#include <string.h>

/* The sides are measured in pixels, and the scale in pixels per cell. */
enum { DEFAULT_SIDE = 1024, MAX_SIDE = 16384, MAX_SCALE = 64, STRIP_CELL_ROWS = 16 };

typedef struct png_output {
    const char *path, *team;
    frame_option frame;
    uint32_t scale;
    output_file *file;
    bool drawn;
} png_output;

typedef struct renderer {
    const game_state *game;
    uint32_t team; /* This is the team whose knowledge is drawn, or ALL_TEAMS. */
    hillshade shading;
    marker_list markers;
    image_strip strip;
} renderer;

static sightline_fog fog_of(const game_state *game, uint32_t team, sightline_cell cell)
{
    sightline_fog fog = SIGHTLINE_FOG_UNSEEN;
    (void)sightline_team_fog(game->world, team, cell, &fog);
    return fog;
}

static overlay team_fog_overlay(const game_state *game, uint32_t team, sightline_cell cell)
{
    switch (fog_of(game, team, cell)) {
    case SIGHTLINE_FOG_VISIBLE: return (overlay){0};
    case SIGHTLINE_FOG_EXPLORED: return overlay_explored;
    default: return overlay_unseen;
    }
}

/* Returns the fog of all teams together. A visible cell is tinted with the mean colour of the teams
 * that see it. */
static overlay combined_fog_overlay(const game_state *game, sightline_cell cell)
{
    colour tint = {0};
    uint32_t seeing_count = 0;
    bool explored = false;
    for (uint32_t team = 0; team < game->teams; team++) {
        sightline_fog fog = fog_of(game, team, cell);
        explored |= fog != SIGHTLINE_FOG_UNSEEN;
        if (fog == SIGHTLINE_FOG_VISIBLE) {
            tint = mix_colours(tint, team_marker_style(team).colour, 1.0 / ++seeing_count);
        }
    }
    if (seeing_count > 0) {
        return (overlay){tint, TINT_PERCENT};
    }
    return explored ? overlay_explored : overlay_unseen_by_all;
}

static void paint_row_of_cells(const renderer *self, int32_t y, colour *pixels)
{
    size_t scale = (size_t)self->strip.scale;
    size_t width = (size_t)self->strip.width;
    for (int32_t x = 0; x <= self->shading.grid.x1; x++) {
        sightline_cell cell = {x, y};
        colour shade =
            apply_overlay(hillshade_colour(&self->shading, x, y),
                          self->team == ALL_TEAMS ? combined_fog_overlay(self->game, cell)
                                                  : team_fog_overlay(self->game, self->team, cell));
        for (size_t i = 0; i < scale; i++) {
            pixels[(size_t)x * scale + i] = shade;
        }
    }
    for (size_t row = 1; row < scale; row++) {
        memcpy(pixels + row * width, pixels, width * sizeof *pixels);
    }
}

/* Draws and encodes the strip that starts at a row of cells. Returns libspng's status, which is
 * SPNG_EOI after the last row of the picture. */
static int write_strip(renderer *self, int32_t first_row, spng_ctx *png)
{
    SL_ASSERT(first_row <= self->shading.grid.y1);
    image_strip *strip = &self->strip;
    size_t width = (size_t)strip->width;
    strip->top = first_row * strip->scale;
    strip->rows = 0;
    for (int32_t y = first_row; y < first_row + STRIP_CELL_ROWS && y <= self->shading.grid.y1;
         y++) {
        paint_row_of_cells(self, y, strip->pixels + (size_t)strip->rows * width);
        strip->rows += strip->scale;
    }
    markers_draw(&self->markers, strip);
    int status = 0;
    for (size_t row = 0; row < (size_t)strip->rows && status == 0; row++) {
        status = spng_encode_row(png, strip->pixels + row * width, width * sizeof(colour));
    }
    return status;
}

static bool encode(renderer *self, spng_ctx *png, const output_file *file, cli_error *error)
{
    _Static_assert(sizeof(colour) == 3, "a row of colours is a row of the PNG");
    struct spng_ihdr header = {.width = (uint32_t)self->strip.width,
                               .height = self->game->terrain.height * (uint32_t)self->strip.scale,
                               .bit_depth = 8,
                               .color_type = SPNG_COLOR_TYPE_TRUECOLOR};
    (void)spng_set_png_file(png, file->stream);
    (void)spng_set_ihdr(png, &header);
    int status = spng_encode_image(png, NULL, 0, SPNG_FMT_PNG,
                                   SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE);
    for (int32_t y = 0; status == 0; y += STRIP_CELL_ROWS) {
        status = write_strip(self, y, png);
    }
    return output_check(file, error) &&
           (status == SPNG_EOI ||
            error_failure(error, "cannot write %s: %s", file->name, spng_strerror(status)));
}

static bool draw(png_output *self, const game_state *game, cli_error *error)
{
    renderer render = {.game = game, .team = ALL_TEAMS};
    if (!check_frame(game, self->frame, error) ||
        (self->team != NULL && !find_team(game, self->team, &render.team, error))) {
        return error_add_context(error, "--png");
    }
    self->drawn = true;
    size_t width = (size_t)game->terrain.width * self->scale;
    render.shading = hillshade_measure(game);
    render.strip =
        (image_strip){.pixels = calloc(width * self->scale * STRIP_CELL_ROWS, sizeof(colour)),
                      .width = (int32_t)width,
                      .scale = (int32_t)self->scale};
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    bool ok = render.strip.pixels != NULL && png != NULL
                  ? markers_collect(&render.markers, game, render.team, error) &&
                        encode(&render, png, self->file, error)
                  : error_out_of_memory(error);
    spng_ctx_free(png);
    free(render.strip.pixels);
    free(render.markers.items);
    return ok;
}

static bool open_picture(void *state, const game_state *game, output_set *outputs, cli_error *error)
{
    png_output *self = state;
    if (self->path == NULL) {
        return error_bad_input(error, "--png-frame, --png-team and --png-scale need --png FILE");
    }
    uint32_t longer_side =
        game->terrain.width > game->terrain.height ? game->terrain.width : game->terrain.height;
    if (self->scale == 0) {
        self->scale = longer_side < DEFAULT_SIDE ? DEFAULT_SIDE / longer_side : 1;
        self->scale = self->scale < MAX_SCALE ? self->scale : MAX_SCALE;
    }
    if (longer_side * self->scale > MAX_SIDE) {
        return error_bad_input(error,
                               "--png-scale: a picture is at most %d pixels a side, so the "
                               "most for this map is %u",
                               MAX_SIDE, MAX_SIDE / longer_side);
    }
    self->file = output_set_open(outputs, "png", self->path, error);
    return self->file != NULL;
}

static bool draw_if_chosen(void *state, const game_state *game, cli_error *error)
{
    png_output *self = state;
    return self->drawn || !frame_reached(game, self->frame) || draw(self, game, error);
}

static bool draw_last(void *state, const game_state *game, cli_error *error)
{
    png_output *self = state;
    return self->drawn || draw(self, game, error);
}

static const option_spec flags[] = {
    {"png", "FILE", "a picture of one frame", option_parse_text, OPTION_MEMBER(png_output, path), 0,
     0},
    {"png-frame", "N", "the frame to draw (default: the last)", option_parse_frame,
     OPTION_MEMBER(png_output, frame), 0, 0},
    {"png-team", "TEAM", "draw only what this team knows (default: all teams)", option_parse_text,
     OPTION_MEMBER(png_output, team), 0, 0},
    {"png-scale", "N", "pixels to a cell (default: as many as fit 1024)", option_parse_integer,
     OPTION_MEMBER(png_output, scale), 1, MAX_SCALE},
    {0}};

const observer png_observer = {.flags = flags,
                               .state_size = sizeof(png_output),
                               .begin = open_picture,
                               .frame = draw_if_chosen,
                               .end = draw_last};
