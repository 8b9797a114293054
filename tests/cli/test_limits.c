/* Tests each limit on files and flags, at the limit and one past it, and tests that damaged input
 * is refused in bounded memory. */
#include "cli/png_files.h"
#include "cli/read/limits.h"
#include "cli/shell.h"

#include <stdlib.h>
#include <string.h>

/* Runs `line` twice. With $N set to the limit it must succeed, and with one more it must fail with
 * `message`. The line may use the shell functions that are defined here. */
static void assert_limit(long limit, const char *line, const char *message)
{
    static const char helpers[] = "repeat() { yes \"$2\" | head -n $1; }; "
                                  "chars() { repeat $1 \"$2\" | tr -d '\\n'; }; "
                                  "scenario() { sightline run - --events /dev/null \"$@\"; }; "
                                  "trace() { sightline run --trace - --grid 9x9 "
                                  "--events /dev/null; }";
    output_of("N=%ld; %s; %s", limit, helpers, line);
    outcome past_limit = shell("N=%ld; %s; %s", limit + 1, helpers, line);
    assert_contains(past_limit.err, message);
    assert_int_equal(past_limit.status, 2);
}

static void the_settings_of_a_world_have_limits(void **state)
{
    (void)state;
    assert_limit(16384, "echo grid $N 1 | scenario", "out of range (1 to 16384)");
    assert_limit(16384, "scenario --grid 1x$N", "out of range (1 to 16384)");
    assert_limit(256, "echo teams $N | scenario --grid 1x1", "out of range (1 to 256)");
    assert_limit(256, "scenario --grid 1x1 --threads $N", "out of range (1 to 256)");
    assert_limit(65535, "echo tolerance $N | scenario --grid 1x1", "out of range (0 to 65535)");
    assert_limit(2, "seq $N | sed 's/^/sense s/' | scenario --grid 1x1", "the limit is 8");
    assert_limit(29, "seq $N | sed 's/^/kind k/' | scenario --grid 1x1", "the limit is 32");
}

static void the_values_of_an_actor_have_limits(void **state)
{
    (void)state;
#define SPAWN(keys) "echo spawn 1 team=0 x=0 y=0 " keys " | scenario --grid 9x9"
    assert_limit(1024, SPAWN("sight=$N"), "sight: 1025 is 1025 cells, past the limit of 1024");
    assert_limit(2048, SPAWN("detect=$N") " --cell-size 2", "past the limit of 1024");
    assert_limit(64, SPAWN("size=${N}x$N"), "out of range (1 to 64)");
    assert_limit(65535, SPAWN("eye=$N"), "out of range (0 to 65535)");
    assert_limit(807, "echo spawn 9223372036854775$N team=0 x=0 y=0 | scenario --grid 1x1",
                 "out of range (0 to 9223372036854775807)");
}

static void the_number_of_actors_has_limits(void **state)
{
    (void)state;
#define SPAWN_N_ACTORS "seq $N | sed 's/.*/spawn & team=0 x=0 y=0/'"
    assert_limit(32768, SPAWN_N_ACTORS " | scenario --grid 1x1 --pair-range all",
                 ":32769: past the limit of 32768 actors with range=all");
    assert_limit(256, "{ " SPAWN_N_ACTORS "; echo step; } | sightline run - --grid 1x1 --matrix",
                 "--matrix prints at most 256 actors");
}

static void text_has_limits(void **state)
{
    (void)state;
    assert_limit(MAX_LINE_BYTES, "chars $N '#' | scenario --grid 1x1",
                 ":1: the line is longer than the limit");
    assert_limit(MAX_NAME_BYTES, "echo kind $(chars $N k) | scenario --grid 1x1",
                 "past the limit of 255 bytes");
    assert_limit(MAX_STEPS_PER_LINE,
                 "printf 'spawn 1 team=0 x=0 y=0\\nwalk 1 frames=%s' $N | scenario --grid 1x1",
                 "out of range (1 to 1000000000)");
}

static void edits_among_the_settings_have_a_limit(void **state)
{
    (void)state;
    assert_limit(MAX_EARLY_EDITS, "{ repeat $N 'wall 0 0 0 0'; echo step; } | scenario --grid 1x1",
                 ":262145: past the limit of 262144 edits");
}

static void traces_have_limits(void **state)
{
    (void)state;
#define HEADER "echo frame,id,team,x,y"
    assert_limit(255, "{ " HEADER "; echo 1,1,$N,0,0; } | trace", "past the limit of 256 teams");
    assert_limit(256, "{ " HEADER "; seq $N | sed 's/.*/1,&,t&,0,0/'; } | trace",
                 ":258: team: 't257' is past the limit of 256 teams");
    assert_limit(MAX_NAME_BYTES, "{ " HEADER "; echo 1,$(chars $N n),0,0,0; } | trace",
                 "id: the name is past the limit");
    assert_limit(MAX_NAME_BYTES, "{ " HEADER "; echo 1,1,$(chars $N n),0,0; } | trace",
                 "team: the name is past the limit");
    assert_limit(MAX_TRACE_COLUMNS - 5, HEADER "$(chars $N ,c) | trace", "limit of 1024 columns");
    assert_limit(MAX_TITLE_LINES, "{ repeat $N title; " HEADER "; } | trace", "no header");
    assert_limit(MAX_LINE_BYTES - 12,
                 "{ " HEADER ",note; printf '1,1,0,0,0,\"'; repeat $N ''; echo '\"'; } | trace",
                 ":2: a quote is not closed within the limit");
}

static void the_sides_of_a_terrain_file_have_a_limit(void **state)
{
    (void)state;
    assert_limit(16384,
                 "{ printf 'height 1\\nwidth %s\\nmap\\n' $N; chars $N .; } >m; scenario --map m",
                 "m:2: width: 16385 is out of range");
    uint8_t *row = zeroed(16385, 1);
    write_png("16384.png", (struct spng_ihdr){1, 16384, 8, 0, 0, 0, 0}, row, 16384);
    write_png("16385.png", (struct spng_ihdr){1, 16385, 8, 0, 0, 0, 0}, row, 16385);
    free(row);
    assert_limit(16384, "scenario --map $N.png", "1 x 16385 cells: the limit is 1 to 16384");
    assert_fails("truncate -s $((16385 * 16385 * 2)) big.raw; confined run - --heightmap big.raw",
                 2, "16385 x 16385 cells: the limit is");
}

static void a_small_file_that_claims_a_huge_size_is_refused(void **state)
{
    (void)state;
    write_text("m", "height 16384\nwidth 16384\nmap\n");
    assert_fails("confined run - --map m", 2, "the file ends after 0 of its 16384 rows");
    write_png("p.png", (struct spng_ihdr){1, 1, 16, 0, 0, 0, 0}, (uint8_t[]){0, 0}, 2);
    overwrite_png_size("p.png", 16384, 16384);
    assert_fails("confined run - --heightmap p.png", 2, "cannot hold 16384 x 16384 pixels");
    overwrite_png_size("p.png", 2000000000, 2000000000);
    assert_fails("confined run - --heightmap p.png", 2, "the limit is 1 to 16384 a side");
}

/* The heights of this PNG would take 512 MB, which `confined` does not have. The file ends with the
 * checksums of the zlib stream and of the image chunk, 4 bytes each, and an end chunk of 12
 * bytes. */
static void a_huge_damaged_png_is_refused_before_its_layer_is_allocated(void **state)
{
    (void)state;
    enum { SIDE = 16384, ROW_BYTES = SIDE / 8 };
    uint8_t *rows = zeroed(SIDE, ROW_BYTES);
    write_png("p.png", (struct spng_ihdr){SIDE, SIDE, 1, 0, 0, 0, 0}, rows,
              (size_t)SIDE * ROW_BYTES);
    free(rows);
    assert_fails("head -c -20 p.png >q.png; confined run - --heightmap q.png", 2, "cut short");
    assert_fails("head -c -12 p.png >q.png; confined run - --heightmap q.png", 2, "cut short");
    assert_fails("{ head -c -20 p.png; printf oops; tail -c 16 p.png; } >q.png; "
                 "confined run - --heightmap q.png",
                 2, "the PNG is damaged");
    assert_fails("{ head -c -16 p.png; printf oops; tail -c 12 p.png; } >q.png; "
                 "confined run - --heightmap q.png",
                 2, "damaged: invalid chunk checksum");
}

static void the_metadata_of_a_png_has_a_limit(void **state)
{
    (void)state;
    write_png_with_text("16777216.png", MAX_PNG_CHUNK_BYTES);
    write_png_with_text("16777217.png", MAX_PNG_CHUNK_BYTES + 1);
    assert_limit(MAX_PNG_CHUNK_BYTES, "confined run - --heightmap $N.png",
                 "metadata is past the limit of 16777216 bytes");
}

static void endless_or_oversized_input_is_refused(void **state)
{
    (void)state;
    enum { SIDE = 3000 };
    uint8_t *rows = zeroed(SIDE, SIDE);
    write_png("p.png", (struct spng_ihdr){SIDE, SIDE, 8, 0, 0, 0, 0}, rows, (size_t)SIDE * SIDE);
    free(rows);
    overwrite_png_size("p.png", 1, 1);
    assert_fails("confined run - --heightmap p.png", 2, "far more data than 1 x 1 pixels need");
    assert_fails("confined run /dev/zero", 2, "a zero byte");
    assert_fails("tr '\\0' x </dev/zero | confined run --trace - --grid 1x1", 2, "line is longer");
    assert_fails("ln -s /dev/zero z.raw; confined run - --grid 9x9 --heightmap z.raw", 2,
                 "more than the 100 heights");
}

static void a_world_stays_within_its_memory_budget(void **state)
{
    (void)state;
    assert_fails("{ seq 3000 | sed 's/.*/spawn & team=0 x=0 y=0 sight=1/'; echo step; } | "
                 "sightline run - --grid 1x1 --response 1 --memory-budget 8 --threads 1",
                 2, "memory budget");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_settings_of_a_world_have_limits),
        cmocka_unit_test(the_values_of_an_actor_have_limits),
        cmocka_unit_test(the_number_of_actors_has_limits),
        cmocka_unit_test(text_has_limits),
        cmocka_unit_test(edits_among_the_settings_have_a_limit),
        cmocka_unit_test(traces_have_limits),
        cmocka_unit_test(the_sides_of_a_terrain_file_have_a_limit),
        cmocka_unit_test(a_small_file_that_claims_a_huge_size_is_refused),
        cmocka_unit_test(a_huge_damaged_png_is_refused_before_its_layer_is_allocated),
        cmocka_unit_test(the_metadata_of_a_png_has_a_limit),
        cmocka_unit_test(endless_or_oversized_input_is_refused),
        cmocka_unit_test(a_world_stays_within_its_memory_budget),
    };
    return RUN_IN_SCRATCH(tests);
}
