/* Tests the readers of walls and heights by calling them directly. */
#include "cli/png_files.h"
#include "cli/read/terrain_formats.h"
#include "cli/read/terrain_loader.h"
#include "cli/shell.h"

#include <string.h>

enum { WIDTH = 13, HEIGHT = 11 };

/* Loads terrain, and checks that the error contains `expected_error`. An empty text means that
 * loading must succeed, and then the caller frees the result. */
static terrain_data load(world_settings settings, const char *expected_error)
{
    terrain_data terrain = {0};
    cli_error error = {0};
    bool ok = terrain_load(&terrain, &settings, NULL, &error);
    assert_contains(error.text, expected_error);
    if (ok != (*expected_error == '\0')) {
        fail_msg("%s", error.text);
    }
    if (!ok) {
        terrain_free(&terrain);
    }
    return terrain;
}

static uint16_t expected_sample(uint32_t cell, uint32_t depth)
{
    return (uint16_t)((cell * 40503U >> 3) & ((1U << depth) - 1));
}

/* Writes grey.png, in which each colour channel of a cell holds expected_sample and alpha
 * varies. */
static void write_grey_png(struct spng_ihdr header, uint32_t channels)
{
    uint8_t rows[HEIGHT * WIDTH * 8] = {0};
    uint32_t depth = header.bit_depth;
    size_t row_bytes = (WIDTH * channels * depth + 7) / 8;
    for (uint32_t i = 0; i < WIDTH * HEIGHT * channels; i++) {
        bool alpha = channels % 2 == 0 && i % channels == channels - 1;
        uint32_t sample = alpha ? i % 2 : expected_sample(i / channels, depth);
        size_t first = i / (WIDTH * channels) * row_bytes * 8 + i % (WIDTH * channels) * depth;
        for (size_t bit = first; bit < first + depth; bit++) {
            rows[bit / 8] |= (uint8_t)((sample >> (first + depth - 1 - bit) & 1) << (7 - bit % 8));
        }
    }
    write_png("grey.png", header, rows, row_bytes * HEIGHT);
}

static void a_grey_png_gives_its_samples_however_it_is_stored(void **state)
{
    (void)state;
    static const struct {
        uint8_t type, depth, channels;
    } forms[] = {{0, 1, 1}, {0, 2, 1},  {0, 4, 1},  {0, 8, 1}, {0, 16, 1},
                 {2, 8, 3}, {2, 16, 3}, {3, 1, 1},  {3, 2, 1}, {3, 4, 1},
                 {3, 8, 1}, {4, 8, 2},  {4, 16, 2}, {6, 8, 4}, {6, 16, 4}};
    /* Each form is written twice: without interlacing and with it. */
    for (size_t i = 0; i < 2 * COUNT_OF(forms); i++) {
        struct spng_ihdr header = {WIDTH, HEIGHT, forms[i / 2].depth, forms[i / 2].type, 0,
                                   0,     i % 2};
        write_grey_png(header, forms[i / 2].channels);
        terrain_data terrain =
            load((world_settings){.map = "grey.png", .heightmap = "grey.png"}, "");
        assert_int_equal(terrain.width, WIDTH);
        assert_int_equal(terrain.height, HEIGHT);
        for (uint32_t cell = 0; cell < WIDTH * HEIGHT; cell++) {
            uint32_t grey = expected_sample(cell, header.bit_depth);
            grey = header.color_type == SPNG_COLOR_TYPE_INDEXED ? 255 - grey : grey;
            assert_int_equal(terrain.heights[cell], grey);
            assert_int_equal(terrain.walls[cell], grey > 0);
        }
        terrain_free(&terrain);
    }
}

static void a_colour_png_is_refused_and_its_first_coloured_pixel_is_named(void **state)
{
    (void)state;
    write_png("colour.png", (struct spng_ihdr){2, 1, 8, SPNG_COLOR_TYPE_TRUECOLOR, 0, 0, 0},
              (uint8_t[]){9, 9, 9, 1, 1, 2}, 6);
    load((world_settings){.heightmap = "colour.png"},
         "colour.png: the PNG is in colour: pixel (1, 0) is red 1, green 1, blue 2");
}

/* The test flips one bit in each byte in turn, and then truncates the file at each length. */
static void a_damaged_png_is_refused_or_gives_the_right_samples(void **state)
{
    (void)state;
    write_grey_png((struct spng_ihdr){WIDTH, HEIGHT, 8, 0, 0, 0, 0}, 1);
    uint8_t bytes[1024];
    FILE *file = fopen("grey.png", "rb");
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    for (size_t i = 0; i < 2 * size - 2; i++) {
        bool truncated = i >= size;
        uint8_t changed[sizeof bytes];
        memcpy(changed, bytes, size);
        changed[i % size] ^= truncated ? 0 : 0x10;
        terrain_data terrain = {0};
        cli_error error = {0};
        FILE *stream = fmemopen(changed, truncated ? i - size + 1 : size, "rb");
        bool ok = read_png_heights(stream, "x", &terrain, &error);
        assert_int_equal(error.exit_status, ok ? 0 : EXIT_BAD_INPUT);
        assert_false(ok && truncated);
        for (uint32_t cell = 0; ok && cell < WIDTH * HEIGHT; cell++) {
            assert_int_equal(terrain.heights[cell], expected_sample(cell, 8));
        }
        terrain_free(&terrain);
        fclose(stream);
    }
}

/* A pipe cannot be rewound, so its PNG is decoded once, without the validation pass. */
static void a_png_is_read_and_checked_from_a_pipe(void **state)
{
    (void)state;
    write_grey_png((struct spng_ihdr){WIDTH, HEIGHT, 8, 0, 0, 0, 0}, 1);
    write_text("s", "model terrain\nspawn 1 team=0 x=6 y=5 sight=9 eye=99\nstep\n");
    output_of("sightline run s --heightmap grey.png --events expected && "
              "cat grey.png | sightline run s --heightmap /dev/stdin --events - | cmp - expected");
    assert_fails("head -c -12 grey.png | sightline run s --heightmap /dev/stdin", 2, "cut short");
}

static void raw_heights_are_square_unless_the_grid_is_given(void **state)
{
    (void)state;
    write_text("four.r16", "\x89P\x01\x02\x03\x04\xFF\xFE");
    terrain_data terrain = load((world_settings){.heightmap = "four.r16"}, "");
    assert_int_equal(terrain.width, 2);
    assert_memory_equal(terrain.heights, ((uint16_t[]){0x5089, 0x0201, 0x0403, 0xFEFF}), 8);
    terrain_free(&terrain);

    terrain = load(
        (world_settings){.heightmap = "four.r16", .grid = {4, 1}, .raw_byte_order = BYTE_ORDER_BIG},
        "");
    assert_int_equal(terrain.width, 4);
    assert_memory_equal(terrain.heights, ((uint16_t[]){0x8950, 0x0102, 0x0304, 0xFFFE}), 8);
    terrain_free(&terrain);

    write_text("three.RAW", "aabbcc");
    load((world_settings){.heightmap = "three.RAW"}, "6 bytes are no square of 16-bit heights");
    load((world_settings){.heightmap = "three.RAW", .grid = {2, 2}},
         "2 x 2 heights of 16 bits take 8");
    load((world_settings){.heightmap = "four.r16", .grid = {3, 3}}, "unequal sizes");
    write_text("four.bin", "aabbccdd");
    load((world_settings){.heightmap = "four.bin"}, "four.bin: not a PNG, nor named .raw");
}

static void a_map_reads_the_same_in_each_text_format(void **state)
{
    (void)state;
    static const char *const forms[] = {
        "type octile\nheight 2\nwidth 4\nmap\n@OT.\nGSW@\n",
        "\xEF\xBB\xBFtype octile\r\nheight 2\r\nwidth 4\r\nmap\r\n@OT.\r\nGSW@",
        "\n# mine\nWidth\t4.0 \nHEIGHT  2\n\nMap\n@OT. \n\n GSW@\n\n\n"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        write_text("a.map", forms[i]);
        terrain_data terrain = load((world_settings){.map = "a.map"}, "");
        assert_int_equal(terrain.width, 4);
        assert_memory_equal(terrain.walls, "\1\1\1\0\0\0\0\1", 8);
        terrain_free(&terrain);
    }
}

static void an_error_in_a_map_names_its_line(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"height 2\nwidth 2\nmap\n..\n.\n", "a.map:5: the row has 1 cells, but the width is 2"},
        {"height 2\nwidth 2\nmap\n..\n.#\n", "a.map:5: column 2 is neither a wall"},
        {"height 2\nwidth 2\nmap\n..\n", "a.map:4: the file ends after 1 of its 2 rows"},
        {"height 1\nwidth 2\nmap\n..\n..\n", "a.map:5: more rows than the height of 1"},
        {"height 2\nmap\n", "a.map:2: the header gives no width"},
        {"..@\n", "a.map:1: not a PNG or a Moving AI map"},
        {"", "a.map: the file ends before the line 'map'"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text("a.map", cases[i][0]);
        load((world_settings){.map = "a.map"}, cases[i][1]);
    }
    load((world_settings){.map = "."}, "cannot read .: Is a directory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grey_png_gives_its_samples_however_it_is_stored),
        cmocka_unit_test(a_colour_png_is_refused_and_its_first_coloured_pixel_is_named),
        cmocka_unit_test(a_damaged_png_is_refused_or_gives_the_right_samples),
        cmocka_unit_test(a_png_is_read_and_checked_from_a_pipe),
        cmocka_unit_test(raw_heights_are_square_unless_the_grid_is_given),
        cmocka_unit_test(a_map_reads_the_same_in_each_text_format),
        cmocka_unit_test(an_error_in_a_map_names_its_line),
    };
    return RUN_IN_SCRATCH(tests);
}
