/* This program, sightline-bench, compares the library with baselines and with its performance
 * targets. Each suite runs in a process of its own. */
#include "cli/bench/subprocess.h"
#include "harness/fatal.h"
#include "harness/options.h"
#include "platform/clock.h"
#include "suites/suites.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct suite {
    const char *name;
    void (*run)(void);
    const char *description; /* The description ends with the names of the cases, in brackets. */
} suite;

static const suite SUITES[] = {
    {"full-match", suite_full_match,
     "the armies with every rule on [fog/2k, fog/20k, fog/100k, threads/EYES, pairs/EYES]"},
    {"armies", suite_armies, "bases and formations: the fog and the matrix [2k, 20k, 100k]"},
    {"targets", suite_targets,
     "nearest enemies against a grid and nanoflann [EYES/2k, EYES/20k, EYES/100k]"},
    {"cliffs", suite_cliffs,
     "costs that must not jump [dawn, aircraft, unseen, allies, response, ghosts, turnover]"},
    {"fog", suite_fog, "100,000 and 8,000 units against libtcod [dense, sparse]"},
    {"small-match", suite_small_match, "200 units on 128 x 128 against clear and redraw"},
    {"slab", suite_slab, "162 units around a slab against a ray for every pair"},
    {"pairs", suite_pairs, "the matrix of 100,000 units against a grid and rays"},
    {"pairs-tiled", suite_pairs_tiled, "the matrix of 900,000 units"},
    {"pairs-all", suite_pairs_all, "the matrix of 5,000 units without a limit of range"},
    {"watchers", suite_watchers, "5,000 watchers among the armies against a grid and rays"},
    {"maps", suite_maps, "every map at four radii against libtcod [MAP/RADIUS]"},
    {"terrain", suite_terrain, "the exact viewshed against a ray sweep [20, 64]"},
    {"open", suite_open, "the open model against whole discs"},
    {"threads", suite_threads, "2 threads against 1 [scattered/TEAMS, battle/TEAMS]"},
    {"oversubscribed", suite_oversubscribed, "32 threads against 2"},
    {"quiet", suite_quiet, "a frame in which nothing changes"},
    {"lull", suite_lull, "frames in which all move, and then frames in which few do"},
    {"tiled", suite_tiled, "900,000 units on the map tiled 3 x 3"},
    {"rules", suite_rules, "alliances, radar, stealth and edits against sight alone"},
    {"packets", suite_packets, "the size and cost of packets [dense, sparse, match]"},
    {"replication", suite_replication,
     "packets, id lists and saves beside the step [match/20k, match/100k, radar, saves]"},
    {"recording", suite_recording,
     "the full match with and without a recording [threads/1, threads/2]"},
    {"worlds", suite_worlds, "many matches on one pool [128, 256]"},
    {"idle", suite_idle, "the processor time of a pool without work"},
    {"sweep", suite_sweep, "cost over radius, moving, teams and units [MODEL/MAP/AXIS]"},
};

static void list_suites(void)
{
    puts("\nSuites:");
    for (size_t i = 0; i < COUNT_OF(SUITES); i++) {
        printf("  %-23s %s\n", SUITES[i].name, SUITES[i].description);
    }
}

static size_t find_suite(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(SUITES); i++) {
        if (strcmp(name, SUITES[i].name) == 0) {
            return i;
        }
    }
    fatal("no suite is called '%s'; --help lists them", name);
}

static int run_in_child(void *index)
{
    SUITES[*(size_t *)index].run();
    return EXIT_SUCCESS;
}

static bool run_suite(size_t index)
{
    const suite *chosen = &SUITES[index];
    printf("== %s: %s\n", chosen->name, chosen->description);
    uint64_t start = sl_now_ns();
    int status = subprocess_run(run_in_child, &index).exit_status;
    if (status != 0) {
        printf("%s FAILED with status %d\n", chosen->name, status);
    }
    printf("(%.1f s)\n\n", (double)(sl_now_ns() - start) / 1e9);
    return status == 0;
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    int first_flag = 1;
    while (first_flag < argc && argv[first_flag][0] != '-') {
        first_flag++;
    }
    if (!options_parse(argc - first_flag + 1, argv + first_flag - 1)) {
        list_suites();
        return EXIT_SUCCESS;
    }
    bool named[COUNT_OF(SUITES)] = {false};
    for (int i = 1; i < first_flag; i++) {
        named[find_suite(argv[i])] = true;
    }
    bool all_passed = true;
    for (size_t i = 0; i < COUNT_OF(SUITES); i++) {
        if (named[i] || first_flag == 1) {
            all_passed &= run_suite(i);
        }
    }
    return all_passed && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
