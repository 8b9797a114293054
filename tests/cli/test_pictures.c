/* Tests --png, and the errors of --html. tests/viewer tests the page itself in a browser. */
#include "cli/shell.h"
#include "cli/show/palette.h"

#include <spng.h>

/* Actor 1 walks east, away from a building and toward a unit on its radar. */
#define WALK_SCENARIO                                           \
    "grid 40 20\nwall 30 0 30 19\n"                             \
    "spawn 1 team=0 x=4 y=4 sight=4 radar=9\n"                  \
    "spawn 2 team=1 x=2 y=4 ghost=1\nspawn 3 team=1 x=22 y=4\n" \
    "step\nmove 1 14 4\nstep\n"

enum { SCALE = 9 };

typedef struct image {
    struct spng_ihdr header;
    colour pixels[40 * SCALE * 20 * SCALE];
} image;

static image drawn;

/* Runs the scenario with --png, and decodes the picture into `drawn`. */
static void draw(const char *scenario, const char *flags)
{
    write_text("s", scenario);
    output_of("sightline run s --png p.png --png-scale %d %s", SCALE, flags);
    FILE *file = fopen("p.png", "rb");
    spng_ctx *png = spng_ctx_new(0);
    assert_int_equal(spng_set_png_file(png, file), 0);
    assert_int_equal(spng_get_ihdr(png, &drawn.header), 0);
    assert_int_equal(spng_decode_image(png, drawn.pixels, sizeof drawn.pixels, SPNG_FMT_RGB8, 0),
                     0);
    spng_ctx_free(png);
    fclose(file);
}

static int rgb_value(colour shade)
{
    return shade.red << 16 | shade.green << 8 | shade.blue;
}

static colour cell_colour(size_t x, size_t y)
{
    return drawn.pixels[(y * SCALE + SCALE / 2) * drawn.header.width + x * SCALE + SCALE / 2];
}

static int brightness(size_t x, size_t y)
{
    colour shade = cell_colour(x, y);
    return shade.red + shade.green + shade.blue;
}

static void assert_team_at(size_t x, size_t y, uint32_t team)
{
    assert_int_equal(rgb_value(cell_colour(x, y)), rgb_value(team_marker_style(team).colour));
}

static void a_team_picture_has_visible_explored_and_unseen_ground(void **state)
{
    (void)state;
    draw(WALK_SCENARIO, "--png-team 0");
    assert_int_equal(drawn.header.width, 40 * SCALE);
    assert_int_equal(drawn.header.height, 20 * SCALE);
    assert_true(brightness(14, 7) > brightness(4, 7) + 150);
    assert_true(brightness(4, 7) > brightness(4, 12) + 100);
    assert_int_equal(rgb_value(cell_colour(30, 12)), rgb_value(cell_colour(4, 12)));
    assert_team_at(14, 4, 0);
}

static void a_ghost_is_an_outline_and_a_contact_has_no_team(void **state)
{
    (void)state;
    draw(WALK_SCENARIO, "--png-team 0");
    assert_int_equal(rgb_value(cell_colour(22, 4)), rgb_value(outline_light));
    assert_int_equal(rgb_value(cell_colour(2, 4)), rgb_value(cell_colour(4, 7)));
    size_t outline = 0;
    for (size_t i = 0; i < COUNT_OF(drawn.pixels); i++) {
        bool orange = drawn.pixels[i].red > drawn.pixels[i].blue + 100;
        assert_true(!orange || i % drawn.header.width < 4 * SCALE);
        outline += orange;
    }
    assert_true(outline > 20);
}

static void the_picture_of_all_teams_shows_every_actor_and_dims_unseen_ground(void **state)
{
    (void)state;
    draw(WALK_SCENARIO, "");
    assert_team_at(14, 4, 0);
    assert_team_at(2, 4, 1);
    assert_team_at(22, 4, 1);
    assert_true(brightness(30, 12) < brightness(28, 12));
}

static void what_a_team_does_not_know_changes_no_byte(void **state)
{
    (void)state;
    write_text("a", WALK_SCENARIO "step\n");
    write_text("b", WALK_SCENARIO
               "spawn 4 team=1 x=36 y=15 sight=3\nspawn 5 team=1 x=15 y=5 passenger=1\n"
               "spawn 6 team=1 x=13 y=3 kinds=underwater\nremove 2\n"
               "set 3 team=none x=22.7\nwall 5 15 9 16\nstep\n");
    output_of("for s in a b; do sightline run $s --png $s.png --png-team 0 && "
              "sightline run $s --png $s.all.png || exit; done; "
              "cmp a.png b.png && ! cmp -s a.all.png b.all.png");
}

static void higher_ground_is_brighter_and_a_cliff_is_shaded(void **state)
{
    (void)state;
    draw("grid 20 9\nheight 0 0 9 8 40\nstep\n", "");
    assert_true(brightness(3, 4) > brightness(16, 4));
    assert_true(brightness(10, 4) < brightness(16, 4));
}

static void a_marker_is_whole_across_two_strips(void **state)
{
    (void)state;
    draw("grid 40 20\nspawn 1 team=1 x=5 y=5 size=3x3\nspawn 2 team=1 x=5 y=15 size=3x3\nstep\n",
         "");
    size_t row = drawn.header.width;
    assert_memory_equal(&drawn.pixels[row * 2 * SCALE], &drawn.pixels[row * 12 * SCALE],
                        row * 7 * SCALE * sizeof(colour));
}

static void a_frame_that_a_trace_skips_is_the_one_before(void **state)
{
    (void)state;
    write_text("t", "frame,id,team,x,y\n10,1,red,1,1\n20,1,red,5,1\n30,1,red,8,1\n");
    output_of("for n in 19 10 20 30; do sightline run --trace t --grid 9x3 --sight 2 "
              "--png $n.png --png-frame $n --png-team red || exit; done; "
              "cmp 10.png 19.png && ! cmp -s 19.png 20.png && "
              "sightline run --trace t --grid 9x3 --sight 2 --png - --png-team red | cmp - 30.png");
    assert_fails("sightline run --trace t --grid 9x3 --png x --png-frame 9", 2,
                 "no frame 9: the first of t is 10");
    assert_fails("sightline run --trace t --grid 9x3 --png x --png-frame 31", 2,
                 "no frame 31: the last of t is 30");
    assert_fails("sightline run --trace t --grid 9x3 --png x --png-team blue", 2,
                 "the teams are red");
    output_of("test ! -e x");
}

static void the_first_105_teams_all_look_different(void **state)
{
    (void)state;
    for (uint32_t a = 0; a < 105; a++) {
        for (uint32_t b = 0; b < a; b++) {
            marker_style one = team_marker_style(a);
            marker_style other = team_marker_style(b);
            bool same_colour = rgb_value(one.colour) == rgb_value(other.colour);
            bool same_shape = one.sides == other.sides && one.rotation == other.rotation;
            assert_false(same_colour && same_shape && one.dot == other.dot);
            assert_false(a - b < 5 && (same_colour || same_shape));
        }
    }
}

static void neither_output_changes_the_events(void **state)
{
    (void)state;
    write_text("s", WALK_SCENARIO);
    output_of(
        "sightline run s --events a && sightline run s --events b --png p --html h && cmp a b");
}

static void wrong_usage_and_limits_are_reported(void **state)
{
    (void)state;
    write_text("s", WALK_SCENARIO);
    assert_fails("sightline run s --png-team 0", 2, "need --png FILE");
    assert_fails("sightline run s --html-every 2", 2, "need --html FILE");
    assert_fails("sightline run s --png s", 2, "would overwrite an input");
    assert_fails("sightline run s --png x --html x", 2, "both name x");
    assert_fails("sightline run s --png /dev/full", 1, "No space left");
    assert_fails("sightline run s --html /dev/full", 1, "No space left");
    assert_fails("sightline run s --html x --html-from 3", 2, "no frame 3: the last of s is 2");
    assert_fails("sightline run s --html x --html-to 0", 2, "no frame 0: the first of s is 1");
    assert_fails("sightline run s --html x --html-from 2 --html-to 1", 2, "is after --html-to");
    assert_fails("sightline run s --grid 1000x20 --png x --png-scale 17", 2, "this map is 16");
    assert_fails("sightline run s --grid 2049x2048 --html x", 2, "at most 4194304 cells");
    assert_fails("(echo id,team,x,y; seq 65537 | sed 's/$/,0,1,1/') | "
                 "sightline run --trace - --grid 4x4 --html x",
                 2, "has 65537 actors");
    output_of("test ! -e x");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_team_picture_has_visible_explored_and_unseen_ground),
        cmocka_unit_test(a_ghost_is_an_outline_and_a_contact_has_no_team),
        cmocka_unit_test(the_picture_of_all_teams_shows_every_actor_and_dims_unseen_ground),
        cmocka_unit_test(what_a_team_does_not_know_changes_no_byte),
        cmocka_unit_test(higher_ground_is_brighter_and_a_cliff_is_shaded),
        cmocka_unit_test(a_marker_is_whole_across_two_strips),
        cmocka_unit_test(a_frame_that_a_trace_skips_is_the_one_before),
        cmocka_unit_test(the_first_105_teams_all_look_different),
        cmocka_unit_test(neither_output_changes_the_events),
        cmocka_unit_test(wrong_usage_and_limits_are_reported),
    };
    return RUN_IN_SCRATCH(tests);
}
