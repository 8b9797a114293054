/* Tests terrain files as other tools export them, through the command. */
#include "cli/png_files.h"
#include "cli/shell.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = 32 };

static void write_raw(const char *path, const int *heights, size_t count, bool big_endian)
{
    FILE *raw = create_file(path);
    for (size_t i = 0; i < count; i++) {
        uint8_t bytes[] = {(uint8_t)heights[i], (uint8_t)((unsigned)heights[i] >> 8)};
        fputc(bytes[big_endian], raw);
        fputc(bytes[!big_endian], raw);
    }
    fclose(raw);
}

/* Writes ground that rises by `rise` every `run` columns. */
static void write_slope(const char *path, int run, int rise, bool big_endian)
{
    int heights[SIDE * SIDE];
    for (int cell = 0; cell < SIDE * SIDE; cell++) {
        heights[cell] = cell % SIDE / run * rise;
    }
    write_raw(path, heights, COUNT_OF(heights), big_endian);
}

/* A save holds every wall and height, so two equal saves have the same terrain. */
static void assert_same_terrain(const char *flags, const char *expected_flags)
{
    output_of("echo step | sightline run - --save a.save %s && "
              "echo step | sightline run - --save b.save %s && cmp a.save b.save",
              flags, expected_flags);
}

static void a_smooth_heightmap_needs_a_model_or_a_tolerance(void **state)
{
    (void)state;
    write_slope("slope.raw", 1, 5, false);
    write_text("t.csv", "frame,id,team,x,y,sight\n1,1,0,8,16,12\n");
#define RUN "sightline run --trace t.csv --heightmap slope.raw "
    assert_fails(RUN, 2, "Give --model terrain with --eye 20, or --tolerance 40");
    assert_fails("sightline explain --trace t.csv --heightmap slope.raw --team 0 --actor 1", 2,
                 "slope.raw is smooth");
    write_text("s", "heightmap slope.raw\nspawn 1 team=0 x=8 y=16 sight=12\nstep\n");
    assert_fails("sightline run s", 2, "--model terrain with eye=20");
    assert_string_equal(shell(RUN "--model terrain && " RUN "--model levels && " RUN
                                  "--tolerance 0 && sightline run s --tolerance 40")
                            .err,
                        "");
    write_slope("slope.raw", 8, 5, false);
    output_of(RUN);
}

static void a_raw_heightmap_in_the_other_byte_order_is_refused(void **state)
{
    (void)state;
    write_slope("big.raw", 1, 5, true);
    write_slope("little.raw", 1, 5, false);
    assert_fails("sightline run - --heightmap big.raw", 2, "Give --byte-order big");
    assert_same_terrain("--heightmap big.raw --byte-order big", "--heightmap little.raw");
    output_of("sightline run - --heightmap big.raw --byte-order little");
}

static void heights_at_the_corners_give_each_cell_their_mean(void **state)
{
    (void)state;
    write_text("m.map", "height 2\nwidth 3\nmap\n.@.\n...\n");
    write_raw("cells.raw", (int[]){3, 10, 25, 2, 2, 50}, 6, false);
    static const int corners[] = {0, 4, 28, 64, 4, 4, 4, 4, 0, 0, 1, 192};
    write_raw("corners.raw", corners, COUNT_OF(corners), false);
    uint8_t samples[COUNT_OF(corners)];
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        samples[i] = (uint8_t)corners[i];
    }
    write_png("corners.png", (struct spng_ihdr){4, 3, 8, 0, 0, 0, 0}, samples, sizeof samples);
    assert_same_terrain("--map m.map --heightmap corners.png", "--map m.map --heightmap cells.raw");
    assert_same_terrain("--grid 3x2 --heightmap corners.raw", "--grid 3x2 --heightmap cells.raw");
    assert_fails("sightline run - --grid 3x3 --heightmap corners.png", 2, "unequal sizes");
    assert_fails("sightline run - --grid 3x2 --map corners.png", 2, "unequal sizes");
}

static void an_srtm_tile_has_its_voids_filled_and_its_lowest_ground_at_0(void **state)
{
    (void)state;
    enum { VOID = -32768 };
    write_raw("N45E006.hgt", (int[]){VOID, 7, -3, VOID, 20, VOID, 0, 1, 90}, 9, true);
    write_raw("expected.raw", (int[]){10, 10, 0, 10, 23, 23, 3, 4, 93}, 9, false);
    assert_same_terrain("--heightmap N45E006.hgt", "--heightmap expected.raw");
}

static void the_letter_e_in_a_map_is_ground(void **state)
{
    (void)state;
    write_text("e.map", "type octile\nheight 1\nwidth 3\nmap\nE@S\n");
    write_text("plain.map", "type octile\nheight 1\nwidth 3\nmap\n.@.\n");
    assert_same_terrain("--map e.map", "--map plain.map");
}

static void the_metadata_of_a_png_loads_or_is_named_as_the_cause(void **state)
{
    (void)state;
    write_png("plain.png", (struct spng_ihdr){2, 1, 8, 0, 0, 0, 0}, (uint8_t[]){0, 9}, 2);
    output_of("cp plain.png exif.png && cp plain.png text.png");
    insert_png_chunks("exif.png", "eXIf", "", 0, 1);
    assert_same_terrain("--heightmap exif.png", "--heightmap plain.png");
    insert_png_chunks("text.png", "tEXt", "k\0v", 3, 1001);
    assert_fails("sightline run - --heightmap text.png", 2, "more than 1000 chunks of text");
}

static void a_file_of_another_kind_is_named_with_the_way_to_export_it(void **state)
{
    (void)state;
    static const char *const cases[][4] = {
        {"a.map", "type octile-corner\nheight 1\nwidth 1\nmap\n0 0 0 0\n", "octile-corner",
         "--map"},
        {"a.tmx", "<?xml version=\"1.0\"?>\n<map/>\n", "a Tiled map", "--map"},
        {"a.ldtk", "{\"__header__\": {}}\n", "an LDtk project", "--map"},
        {"a.TIF", "II*", "a TIFF image", "--map"},
        {"a.tiff", "MM", "a TIFF image", "--heightmap"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text(cases[i][0], cases[i][1]);
        outcome result = shell("sightline run - %s %s", cases[i][3], cases[i][0]);
        assert_int_equal(result.status, 2);
        assert_contains(result.err, cases[i][2]);
        assert_contains(result.err, "grey");
    }
}

static void walls_that_are_drawn_only_in_alpha_are_refused(void **state)
{
    (void)state;
    struct spng_ihdr header = {2, 1, 8, SPNG_COLOR_TYPE_GRAYSCALE_ALPHA, 0, 0, 0};
    write_png("a.png", header, (uint8_t[]){0, 255, 0, 0}, 4);
    assert_fails("sightline run - --map a.png", 2, "none is a wall. Export white walls on black");
    assert_same_terrain("--map a.png --ignore-alpha", "--grid 2x1");
    write_png("a.png", header, (uint8_t[]){255, 255, 0, 0}, 4);
    output_of("sightline run - --map a.png");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_smooth_heightmap_needs_a_model_or_a_tolerance),
        cmocka_unit_test(a_raw_heightmap_in_the_other_byte_order_is_refused),
        cmocka_unit_test(heights_at_the_corners_give_each_cell_their_mean),
        cmocka_unit_test(an_srtm_tile_has_its_voids_filled_and_its_lowest_ground_at_0),
        cmocka_unit_test(the_letter_e_in_a_map_is_ground),
        cmocka_unit_test(the_metadata_of_a_png_loads_or_is_named_as_the_cause),
        cmocka_unit_test(a_file_of_another_kind_is_named_with_the_way_to_export_it),
        cmocka_unit_test(walls_that_are_drawn_only_in_alpha_are_refused),
    };
    return RUN_IN_SCRATCH(tests);
}
