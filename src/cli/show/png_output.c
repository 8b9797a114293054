/* --png: one frame as a picture. It is drawn and written in bands, so a large map needs little
 * memory. */
#include "cli/show/game_queries.h"
#include "cli/show/hillshade.h"
#include "cli/show/markers.h"
#include "cli/show/observers.h"

#include <spng.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_SIDE = 1024, MAX_SIDE = 16384, MAX_SCALE = 64, BAND_CELLS = 16 };

typedef struct picture {
    const char *path, *team;
    chosen_frame frame;
    uint32_t scale;
    output_file *file;
    bool drawn;
} picture;

typedef struct painter {
    const game_state *game;
    uint32_t side;
    relief ground;
    marks marks;
    band band;
} painter;

static sightline_fog fog_of(const game_state *game, uint32_t team, sightline_cell cell)
{
    sightline_fog fog = SIGHTLINE_FOG_UNSEEN;
    (void)sightline_team_fog(game->world, team, cell, &fog);
    return fog;
}

static veil veil_of_team(const game_state *game, uint32_t team, sightline_cell cell)
{
    switch (fog_of(game, team, cell)) {
    case SIGHTLINE_FOG_VISIBLE: return (veil){0};
    case SIGHTLINE_FOG_EXPLORED: return veil_explored;
    default: return veil_unseen;
    }
}

static veil veil_of_all(const game_state *game, sightline_cell cell)
{
    colour tint = {0};
    uint32_t seeing = 0;
    bool explored = false;
    for (uint32_t team = 0; team < game->teams; team++) {
        sightline_fog fog = fog_of(game, team, cell);
        explored |= fog != SIGHTLINE_FOG_UNSEEN;
        if (fog == SIGHTLINE_FOG_VISIBLE) {
            tint = mix_colours(tint, team_emblem(team).colour, 1.0 / ++seeing);
        }
    }
    if (seeing > 0) {
        return (veil){tint, TINT_PERCENT};
    }
    return explored ? veil_explored : veil_unseen_by_all;
}

static void paint_row_of_cells(const painter *self, int32_t y, colour *pixels)
{
    size_t scale = (size_t)self->band.scale;
    size_t width = (size_t)self->band.width;
    for (int32_t x = 0; x <= self->ground.grid.x1; x++) {
        sightline_cell cell = {x, y};
        colour shade =
            under_veil(relief_colour(&self->ground, x, y),
                       self->side == ALL_SIDES ? veil_of_all(self->game, cell)
                                               : veil_of_team(self->game, self->side, cell));
        for (size_t i = 0; i < scale; i++) {
            pixels[(size_t)x * scale + i] = shade;
        }
    }
    for (size_t row = 1; row < scale; row++) {
        memcpy(pixels + row * width, pixels, width * sizeof *pixels);
    }
}

/* Gives libspng's status, which is SPNG_EOI after the last row. */
static int write_band(painter *self, int32_t first_cell, spng_ctx *png)
{
    band *part = &self->band;
    size_t width = (size_t)part->width;
    part->top = first_cell * part->scale;
    part->rows = 0;
    for (int32_t y = first_cell; y < first_cell + BAND_CELLS && y <= self->ground.grid.y1; y++) {
        paint_row_of_cells(self, y, part->pixels + (size_t)part->rows * width);
        part->rows += part->scale;
    }
    marks_draw(&self->marks, part);
    int status = 0;
    for (size_t row = 0; row < (size_t)part->rows && status == 0; row++) {
        status = spng_encode_row(png, part->pixels + row * width, width * sizeof(colour));
    }
    return status;
}

static bool encode(painter *self, spng_ctx *png, const output_file *file, cli_error *error)
{
    _Static_assert(sizeof(colour) == 3, "a row of colours is a row of the PNG");
    struct spng_ihdr header = {.width = (uint32_t)self->band.width,
                               .height = self->game->terrain.height * (uint32_t)self->band.scale,
                               .bit_depth = 8,
                               .color_type = SPNG_COLOR_TYPE_TRUECOLOR};
    (void)spng_set_png_file(png, file->stream);
    (void)spng_set_ihdr(png, &header);
    int status = spng_encode_image(png, NULL, 0, SPNG_FMT_PNG,
                                   SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE);
    for (int32_t y = 0; status == 0; y += BAND_CELLS) {
        status = write_band(self, y, png);
    }
    return output_check(file, error) &&
           (status == SPNG_EOI ||
            error_failure(error, "cannot write %s: %s", file->name, spng_strerror(status)));
}

static bool draw(picture *self, const game_state *game, cli_error *error)
{
    painter artist = {.game = game, .side = ALL_SIDES};
    if (!check_frame(game, self->frame, error) ||
        (self->team != NULL && !find_team(game, self->team, &artist.side, error))) {
        return error_add_context(error, "--png");
    }
    self->drawn = true;
    size_t width = (size_t)game->terrain.width * self->scale;
    artist.ground = relief_survey(game);
    artist.band = (band){.pixels = calloc(width * self->scale * BAND_CELLS, sizeof(colour)),
                         .width = (int32_t)width,
                         .scale = (int32_t)self->scale};
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    bool ok = artist.band.pixels != NULL && png != NULL
                  ? marks_collect(&artist.marks, game, artist.side, error) &&
                        encode(&artist, png, self->file, error)
                  : error_out_of_memory(error);
    spng_ctx_free(png);
    free(artist.band.pixels);
    free(artist.marks.items);
    return ok;
}

static bool open_picture(void *state, const game_state *game, output_set *outputs, cli_error *error)
{
    picture *self = state;
    if (self->path == NULL) {
        return error_bad_input(error, "--png-frame, --png-team and --png-scale need --png FILE");
    }
    uint32_t side =
        game->terrain.width > game->terrain.height ? game->terrain.width : game->terrain.height;
    if (self->scale == 0) {
        self->scale = side < USUAL_SIDE ? USUAL_SIDE / side : 1;
        self->scale = self->scale < MAX_SCALE ? self->scale : MAX_SCALE;
    }
    if (side * self->scale > MAX_SIDE) {
        return error_bad_input(error,
                               "--png-scale: a picture is at most %d pixels a side, so the "
                               "most for this map is %u",
                               MAX_SIDE, MAX_SIDE / side);
    }
    self->file = output_set_open(outputs, "png", self->path, error);
    return self->file != NULL;
}

static bool draw_if_chosen(void *state, const game_state *game, cli_error *error)
{
    picture *self = state;
    return self->drawn || !frame_reached(game, self->frame) || draw(self, game, error);
}

static bool draw_last(void *state, const game_state *game, cli_error *error)
{
    picture *self = state;
    return self->drawn || draw(self, game, error);
}

static const option_spec flags[] = {
    {"png", "FILE", "a picture of one frame", option_parse_text, OPTION_MEMBER(picture, path), 0,
     0},
    {"png-frame", "N", "the frame to draw (default: the last)", field_frame,
     OPTION_MEMBER(picture, frame), 0, 0},
    {"png-team", "TEAM", "draw only what this team knows (default: all sides)", option_parse_text,
     OPTION_MEMBER(picture, team), 0, 0},
    {"png-scale", "N", "pixels to a cell (default: as many as fit 1024)", option_parse_integer,
     OPTION_MEMBER(picture, scale), 1, MAX_SCALE},
    {0}};

const observer png_observer = {.flags = flags,
                               .state_size = sizeof(picture),
                               .begin = open_picture,
                               .frame = draw_if_chosen,
                               .end = draw_last};
