/* Tests `run --save` and `run --load`. */
#include "base/hash.h"
#include "cli/shell.h"

#include <string.h>

#define SAVES "\"$PROJECT\"/tests/cli/saves/"
#define SCENARIO SAVES "game.scenario"
#define TRACE SAVES "game.csv"
#define TRACE_FLAGS \
    "--grid 40x24 --sight 6 --neutral gaia --snapshots --origin -1,0 --flip-y --response 2"

/* PLAY defines two shell functions. `play NAME FLAGS` runs the command, and writes the events, the
 * stats and the save under that name. `same` checks that the runs named a and b together equal the
 * run named whole. */
#define PLAY                                                                                    \
    "play() { p=$1; shift; sightline run \"$@\" --reasons --events $p.e --stats $p.s "          \
    "--save $p.save; }; "                                                                       \
    "same() { for k in e s; do tail -n +2 b.$k | cat a.$k - | cmp - whole.$k || return; done; " \
    "cmp b.save whole.save; }; "

static void save_small_game(void)
{
    write_text("m.map", "height 2\nwidth 6\nmap\n..@...\n......\n");
    write_text("s", "map m.map\ntolerance 3\nspawn 1 team=0 x=0 y=0 sight=2\nstep\n");
    write_text("more", "move 1 5 1\nstep\n");
    output_of("sightline run s --save g.save");
}

static void a_scenario_resumed_after_any_frame_matches_an_unbroken_run(void **state)
{
    (void)state;
    output_of(PLAY "play whole " SCENARIO " --threads 1");
    const char *cuts =
        output_of(PLAY "for n in $(grep -n -e ^step -e ^refresh " SCENARIO " | cut -d: -f1); do "
                       "head -n $n " SCENARIO " | play a - --threads $((n %% 3 + 1)) && "
                       "tail -n +$((n + 1)) " SCENARIO
                       " | play b - --load a.save --threads $((n %% 7 + 1)) && "
                       "same >&2 || exit; printf .; done");
    assert_string_equal(cuts, "........");
}

static void a_trace_resumed_after_any_frame_matches_an_unbroken_run(void **state)
{
    (void)state;
    output_of(PLAY "play whole --trace " TRACE " " TRACE_FLAGS " --threads 1");
    assert_contains(output_of("cat whole.e"), "7,red,ghost_dropped,tower");
    const char *cuts = output_of(
        PLAY "for f in -3 -2 0 1 5 6 7 9; do "
             "awk -F';' \"NR == 1 || \\$1 <= $f\" " TRACE " | play a --trace - " TRACE_FLAGS " && "
             "awk -F';' \"NR == 1 || \\$1 > $f\" " TRACE " | play b --trace - --load a.save "
             "--threads 7 && same >&2 || exit; printf .; done");
    assert_string_equal(cuts, "........");
}

static void many_actors_save_as_the_same_bytes_at_every_thread_count(void **state)
{
    (void)state;
    output_of("{ seq 900 | awk '{print \"spawn\", $1, \"team=\" $1 %% 2, \"x=\" $1 * 7 %% 150, "
              "\"y=\" $1 * 13 %% 140, \"sight=6 ghost=1\"}'; "
              "printf 'step\\nwalk 1..500 dx=30 dy=9 frames=5\\nstep 3\\n'; } >crowd; "
              "for t in 1 2 7; do sightline run crowd --grid 150x140 --response 4 --job-size $t "
              "--threads $t --save $t.save || exit; done; cmp 1.save 2.save && cmp 1.save 7.save");
}

/* The saves of format 1 keep what their own rules gave: a coarse radar, a reveal that was not
 * shared, stale pairs, and the ghosts of actors whose deaths were watched. Nothing else differs. */
static void saves_of_every_format_can_be_resumed(void **state)
{
    (void)state;
    assert_string_equal(
        output_of("sightline run " SCENARIO " --events - | awk -F, 'NR == 1 || $1 > 4' >whole && "
                  "sed -n '/^pairs budget/,$p' " SCENARIO " | sightline run - --events - "
                  "--load " SAVES "format-1-scenario.save | diff - whole | grep '^[<>]'"),
        "> 5,,pair_hidden,2,3,,\n< 5,2,contact_gained,5,,,\n< 5,,pair_visible,1,4,,\n< "
        "6,2,contact_lost,5,,,\n> 7,2,actor_hidden,5,,,\n");
    assert_string_equal(
        output_of("sightline run --trace " TRACE " " TRACE_FLAGS " --events - | "
                  "awk -F, 'NR == 1 || $1 > 1' >whole && awk -F';' 'NR == 1 || $1 > 1' " TRACE " | "
                  "sightline run --trace - --events - --load " SAVES
                  "format-1-trace.save | diff - whole | grep '^[<>]' | cut -d, -f1-4"),
        "< 7,red,ghost_dropped,mine\n< 9,blue,ghost_dropped,tower\n");
}

static void a_resumed_game_gives_the_same_picture(void **state)
{
    (void)state;
    output_of("sightline run " SCENARIO " --png whole.png && "
              "sed -n '/^pairs budget/,$p' " SCENARIO
              " | sightline run - --png b.png --html b.html "
              "--load " SAVES "format-1-scenario.save && cmp b.png whole.png");
}

static void a_save_may_replace_the_one_loaded_or_go_through_a_pipe(void **state)
{
    (void)state;
    save_small_game();
    output_of("cat s more more | sightline run - --save whole.save && "
              "sightline run s --save - | sightline run more --load - --save piped.save && "
              "sightline run more --load g.save --save g.save && cmp g.save piped.save && "
              "sightline run more --load g.save --save ./g.save && cmp g.save whole.save");
    assert_fails("sightline run more --load g.save --events g.save", 2, "overwrite the save");
    assert_fails("sightline run more --load g.save --save more", 2, "overwrite an input");
    assert_fails("sightline run - --load -", 2, "cannot both be standard input");
}

static void settings_may_be_repeated_but_not_contradicted(void **state)
{
    (void)state;
    save_small_game();
    output_of("{ head -n 2 s; echo kind new; cat more; } | sightline run - --load g.save "
              "--grid 6x2 --teams 2 --model levels");
#define RESUME(lines) "printf '" lines "\\n' | sightline run - --load g.save "
    assert_fails(RESUME("") "--model open", 2,
                 "--model open contradicts the save g.save, which has levels");
    assert_fails(RESUME("tolerance 4"), 2,
                 "input: tolerance 4 contradicts the save g.save, which has 3");
    assert_fails(RESUME("grid 2 6"), 2, "grid 2x6 contradicts the save g.save, which has 6x2");
    assert_fails(RESUME("cell-size 0.1"), 2,
                 "cell-size 0.1 contradicts the save g.save, which has 1");
    assert_fails(RESUME("sense radar coarseness=1"), 2, "which defines it otherwise");
    assert_fails(RESUME("sense smell"), 2, "which has no such sense");
    assert_fails(RESUME("pairs"), 2, "was played without it");
    assert_fails(RESUME("") "--matrix", 2, "was played without it");
    assert_fails("tr @ . <m.map >n.map; " RESUME("map n.map"), 2, "began on other terrain");
    assert_fails(RESUME("spawn 1 team=0 x=0 y=0"), 2, "id 1 is already alive");
    assert_fails("sightline run --trace " TRACE " --load g.save", 2, "saved from a scenario");
}

static void a_resumed_trace_needs_later_frames_and_the_same_flags(void **state)
{
    (void)state;
#define ROW(frame)                                                                              \
    "printf 'frame,id,team,x,y\\n" frame ",1,0,0,0\\n' | sightline run --trace - --load " SAVES \
    "format-1-trace.save "
    output_of(ROW("2") TRACE_FLAGS);
    assert_fails(ROW("1"), 2, ":2: the save has played frame 1");
    assert_fails(ROW("2") "--origin 0,0", 2, "which has -1,0");
    assert_fails(ROW("2") "--neutral 4", 2, "which has gaia");
    assert_fails(ROW("2") "--pair-who enemies", 2, "which has all");
    assert_fails("sightline run - --load " SAVES "format-1-trace.save", 2, "saved from a trace");
}

static void commands_without_a_step_are_not_dropped_from_a_save(void **state)
{
    (void)state;
    save_small_game();
    assert_fails("echo remove 1 | cat s - | sightline run - --save none.save", 2,
                 ":5: no step follows");
    output_of("test ! -e none.save");
}

/* Copies g.save to x.save with one byte changed and a matching checksum. The byte is `offset` bytes
 * after the first occurrence of `pattern`. */
static void write_patched_save(const char *pattern, size_t offset, uint8_t value)
{
    uint8_t save[1024];
    FILE *file = fopen("g.save", "rb");
    size_t size = fread(save, 1, sizeof save, file) - 8;
    fclose(file);
    uint8_t *found = memmem(save, size, pattern, strlen(pattern));
    assert_non_null(found);
    found[strlen(pattern) + offset] = value;
    uint64_t checksum = sl_checksum(save, size);
    for (size_t i = 0; i < 8; i++) {
        save[size++] = (uint8_t)(checksum >> 8 * i);
    }
    file = create_file("x.save");
    fwrite(save, 1, size, file);
    fclose(file);
}

static void a_truncated_damaged_newer_or_foreign_save_is_refused(void **state)
{
    (void)state;
    save_small_game();
#define LOAD "sightline run more --load x.save"
    assert_fails("head -c -1 g.save >x.save; " LOAD, 2, "x.save: the save is cut short or damaged");
    assert_fails(": >x.save; " LOAD, 2, "cut short or damaged");
    assert_fails("tr g G <g.save >x.save; " LOAD, 2, "cut short or damaged");
    assert_fails("cp s x.save; " LOAD, 2, "x.save: not a save");
    assert_fails("confined run more --load /dev/zero", 2, "not a save");
    assert_fails("rm x.save; " LOAD, 2, "x.save");
    assert_fails("cp \"$PROJECT\"/tests/save/format-1.save x.save; " LOAD, 2, "another program");
    write_patched_save("SLSAVE\r\n", 0, 3);
    assert_fails(LOAD, 2, "newer format");
    write_patched_save("sightline run", 1, 2);
    assert_fails(LOAD, 2, "newer format");
    /* The pattern starts an id map with one numbered entry, so the patched byte is that actor's
     * id. */
    write_patched_save("\1\2", 0, 1);
    output_of(LOAD);
    write_patched_save("\1\2", 0, 9);
    assert_fails(LOAD, 2, "its ids do not fit its world");
}

static void a_full_disk_or_an_interrupt_leaves_the_old_save(void **state)
{
    (void)state;
    save_small_game();
    output_of("mkdir kept && cp g.save kept && { seq 2 300 | sed 's/.*/spawn & team=0 x=1 y=1/'; "
              "echo step; } >large && mkfifo slow");
#define OVERWRITE_SAVE " --load kept/g.save --save kept/g.save"
    assert_fails("ulimit -f 2; sightline run large" OVERWRITE_SAVE, 1,
                 "cannot write kept/g.save: File too large");
    assert_fails("sightline run large --load g.save --save /dev/full", 1, "No space left");
    assert_fails("sightline run large --events /dev/full" OVERWRITE_SAVE, 1, "No space left");
    assert_fails(
        "\"$COMMAND\" run slow" OVERWRITE_SAVE " & exec 3>slow; cat large >&3; "
        "for i in $(seq 3000); do ls -A kept | grep -q sightline && break; sleep 0.01; done; "
        "kill $!; wait $!",
        143, "interrupted");
    assert_string_equal(output_of("cmp g.save kept/g.save && ls -A kept"), "g.save\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scenario_resumed_after_any_frame_matches_an_unbroken_run),
        cmocka_unit_test(a_trace_resumed_after_any_frame_matches_an_unbroken_run),
        cmocka_unit_test(many_actors_save_as_the_same_bytes_at_every_thread_count),
        cmocka_unit_test(saves_of_every_format_can_be_resumed),
        cmocka_unit_test(a_resumed_game_gives_the_same_picture),
        cmocka_unit_test(a_save_may_replace_the_one_loaded_or_go_through_a_pipe),
        cmocka_unit_test(settings_may_be_repeated_but_not_contradicted),
        cmocka_unit_test(a_resumed_trace_needs_later_frames_and_the_same_flags),
        cmocka_unit_test(commands_without_a_step_are_not_dropped_from_a_save),
        cmocka_unit_test(a_truncated_damaged_newer_or_foreign_save_is_refused),
        cmocka_unit_test(a_full_disk_or_an_interrupt_leaves_the_old_save),
    };
    return RUN_IN_SCRATCH(tests);
}
