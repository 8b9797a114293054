#include "cli/bench/format.h"

#include "platform/assert.h"

#include <inttypes.h>
#include <stdio.h>

short_text format_sight(sight_range sight)
{
    short_text result;
    if (sight.least == sight.most) {
        snprintf(result.text, sizeof result.text, "%g", sight.most);
    } else {
        snprintf(result.text, sizeof result.text, "%g-%g", sight.least, sight.most);
    }
    return result;
}

const char *workload_name(workload_kind workload)
{
    static const char *const names[] = {"wander", "armies", "match"};
    return names[workload];
}

const char *targets_name(target_eyes targets)
{
    static const char *const names[] = {"none", "own", "team"};
    return names[targets];
}

const char *arrangement_name(const bench_scene *scene)
{
    if (scene->workload != WORKLOAD_WANDER) {
        return workload_name(scene->workload);
    }
    return scene->layout == LAYOUT_BATTLE ? "battle" : "scattered";
}

const char *phase_name(int phase)
{
    static const char *const names[SIGHTLINE_PHASE_COUNT] = {"apply", "look", "merge", "walk",
                                                             "publish"};
    SL_ASSERT(phase >= 0 && phase < SIGHTLINE_PHASE_COUNT);
    return names[phase];
}

void print_scene(const bench_scene *scene)
{
    printf("%s, %u units in %u teams, %s, sight %s", model_name(scene->world.model), scene->units,
           scene->world.teams, arrangement_name(scene), format_sight(scene->sight).text);
    if (scene->workload == WORKLOAD_WANDER) {
        printf(", %g%% moving", scene->moving);
    }
    if (scene->targets != TARGETS_NONE) {
        printf(", targets by %s eyes", targets_name(scene->targets));
    }
    if (scene->within > 0) {
        printf(" within %g", scene->within);
    }
    if (!scene->has_pairs) {
        return;
    }
    if (scene->pairs.budget) {
        printf(", %" PRIu64 " pairs a frame", scene->pairs.budget);
    } else {
        printf(", response %u", scene->pairs.response);
    }
    if (scene->pairs.range == SIGHTLINE_PAIR_RANGE_ALL) {
        printf(" at any range");
    }
}

void print_phases(const frame_stats *stats)
{
    printf("submit %.4f", frame_stats_mean(stats, stats->sum.submit_ns) / 1e6);
    for (int phase = 0; phase < SIGHTLINE_PHASE_COUNT; phase++) {
        printf(", %s %.4f", phase_name(phase),
               frame_stats_mean(stats, stats->sum.phase_ns[phase]) / 1e6);
    }
    if (stats->sum.targets_ns > 0) {
        printf(", targets %.4f", frame_stats_mean(stats, stats->sum.targets_ns) / 1e6);
    }
    printf(" ms");
}
