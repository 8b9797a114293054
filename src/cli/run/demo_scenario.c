#include "cli/run/demo_scenario.h"

static const char setup_lines[] =
    "grid 96 96\n"
    "pairs response=4 who=enemies\n"
    /* Each team has a hill with a ramp. */
    "height 4 62 27 91 2\n  height 8 58 23 61 2\n  height 28 68 31 87 2\n  height 32 74 35 80 1\n"
    "height 68 4 91 33 2\n  height 72 34 87 37 2\n height 64 8 67 27 2\n   height 60 15 63 21 1\n"
    /* A ruined town lies between the hills, and has a gate in its east wall. */
    "wall 36 36 59 59\n     clear 37 37 58 58\n    clear 45 36 50 36\n     clear 45 59 50 59\n"
    "clear 36 45 36 50\n    clear 59 46 59 49\n    wall 40 40 42 42\n      wall 53 40 55 42\n"
    "wall 40 53 42 55\n     wall 53 53 55 55\n"
    /* Rocks block sight, woods are low enough to see over from the hills, and brush hides units. */
    "wall 20 30 23 33\n     wall 30 14 32 20\n     wall 72 62 75 65\n      wall 63 75 65 81\n"
    "wall 10 46 20 48 top=2\n wall 75 47 85 49 top=2\n"
    "brush 44 66 54 71 1\n  brush 41 24 51 29 2\n"
    /* These actors are two bases, a scout, a tower, an aircraft, the gate and three neutral
     * mines. */
    "spawn 1 team=0 x=14 y=78 sight=16 size=4x4 ghost=1\n"
    "spawn 2 team=1 x=82 y=18 sight=16 size=4x4 ghost=1 radar=40\n"
    "spawn 3 team=0 x=14 y=60 sight=10 stealth=1\n"
    "spawn 4 team=1 x=80 y=36 sight=20 eye=3 detect=12 ghost=1\n"
    "spawn 5 team=0 x=20 y=84 sight=12 flying=1 kinds=air\n"
    "spawn 6 team=1 x=59 y=48 size=1x4 blocks=1 ghost=1\n"
    "spawn 7 team=none x=48 y=48 size=2x2 ghost=1\n"
    "spawn 8 team=none x=12 y=14 size=2x2 ghost=1\n"
    "spawn 9 team=none x=84 y=82 size=2x2 ghost=1\n";

static const char battle_lines[] =
    "step\n"
    "walk 100..111 dx=22 frames=40\n  walk 200..211 dx=-22 frames=40\n"
    "walk 120..131 dy=-16 frames=40\n walk 220..231 dy=16 frames=40\n"
    "walk 3 dx=-2 dy=-8 frames=20\n   walk 5 dx=58 dy=-2 frames=70\n"
    "step 40\n"
    "walk 100..111 dy=-23 frames=50\n walk 200..211 dy=23 frames=50\n"
    "walk 120..131 dx=6 dy=-4 frames=40\n walk 220..231 dx=-3 dy=5 frames=40\n"
    "walk 3 dx=-8 dy=-2 frames=15\n"
    "step 30\n"
    "walk 5 dx=4 dy=-52 frames=70\n   walk 3 dy=-32 frames=60\n"
    "step 20\n"
    /* The armies meet in the town, and the gate opens for the second wave. */
    "remove 100\n remove 201\n remove 209\n set 6 blocks=0\n"
    "walk 120..131 dx=11 frames=30\n   walk 220..231 dx=-6 frames=30\n"
    "step 20\n"
    "remove 102\n remove 210\n remove 208\n"
    "reveal team=1 x=16 y=76 radius=10 frames=40\n"
    "walk 200..211 dy=-12 frames=30\n walk 100..111 dy=-6 frames=30\n"
    "step 30\n";

/* Spawns twelve soldiers in three rows of four. */
static void write_squad(FILE *out, int first_id, int team, int x, int y)
{
    for (int i = 0; i < 12; i++) {
        (void)fprintf(out, "spawn %d team=%d x=%d y=%d sight=11\n", first_id + i, team, x + i % 4,
                      y + i / 4 + 1);
    }
}

bool demo_scenario_open(playback_options *options, cli_error *error)
{
    enum { BUFFER_BYTES = 16384 };
    FILE *text = fmemopen(NULL, BUFFER_BYTES, "w+");
    if (text == NULL) {
        return error_out_of_memory(error);
    }
    (void)fputs(setup_lines, text);
    write_squad(text, 100, 0, 24, 75);
    write_squad(text, 120, 0, 22, 66);
    write_squad(text, 200, 1, 68, 16);
    write_squad(text, 220, 1, 70, 25);
    (void)fputs(battle_lines, text);
    rewind(text);
    options->scenario = "demo";
    options->stream = text;
    return true;
}
