#include "cli/bench/result.h"

#include "cli/bench/format.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>

static double mean_ms(const bench_result *result, uint64_t sum)
{
    return frame_stats_mean(&result->stats, sum) / 1e6;
}

/* Only wandering units have a percentage that is set. For the others, this measures it. */
static double percent_moving(const bench_result *result)
{
    const bench_scene *scene = result->scene;
    const frame_stats *stats = &result->stats;
    return scene->workload == WORKLOAD_WANDER
               ? scene->moving
               : round(1000 * frame_stats_mean(stats, stats->sum.moves) / scene->units) / 10;
}

static void print_work(const bench_result *result)
{
    const frame_stats *stats = &result->stats;
    const frame_cost *sum = &stats->sum;
    printf("mean frame   %.1f moves change %.1f cells and %.1f actors\n",
           frame_stats_mean(stats, sum->moves), frame_stats_mean(stats, sum->cells_changed),
           frame_stats_mean(stats, sum->actors_changed));
    if (sum->moves > 0) {
        printf("cost         %.1f ns for each moved unit\n", ratio_or_zero(sum->ns, sum->moves));
    }
    if (result->scene->has_pairs) {
        printf("matrix       %.4f ms; %.1f checks a frame, at most %" PRIu64 "; %.1f pair deltas\n",
               mean_ms(result, sum->phase_ns[SIGHTLINE_PHASE_WALK]),
               frame_stats_mean(stats, sum->pairs_checked), stats->most_pairs_checked,
               frame_stats_mean(stats, sum->pairs_changed));
    }
}

static void print_targets(bench_result *result)
{
    frame_stats *stats = &result->stats;
    if (result->scene->targets != TARGETS_NONE) {
        printf("targets      median %.4f ms of the frame; %.1f units find one\n",
               frame_stats_targets_median(stats) / 1e6,
               frame_stats_mean(stats, stats->sum.targets_found));
    }
}

static void print_projection(const bench_result *result)
{
    if (!result->has_projection) {
        return;
    }
    const frame_profile *finest = &result->projected[PROJECTIONS - 1];
    printf(
        "parallelism  %.1f: %.4f ms of work, of which %.4f serial and %.4f in the longest jobs\n",
        profile_parallelism(finest), (finest->serial_ns + finest->jobs_ns) / 1e6,
        finest->serial_ns / 1e6, finest->longest_jobs_ns / 1e6);
    printf("projection   ");
    for (size_t i = 0; i < PROJECTIONS; i++) {
        printf("%.4f ms on %u cores, ", profile_projected_ns(&result->projected[i]) / 1e6,
               result->projected[i].cores);
    }
    puts("not measured");
}

void result_print(bench_result *result)
{
    frame_stats *stats = &result->stats;
    const sightline_world_options *used = &result->outcome.options;
    printf("scene        %u x %u, ", used->width, used->height);
    print_scene(result->scene);
    printf("\nrun          %zu frames, %u thread%s, job size %u, %s\n", stats->frames,
           used->threads, used->threads == 1 ? "" : "s", used->job_size, simd_name(used->simd));
    printf("frame        median %.4f ms, mean %.4f ms, p99 %.4f ms\n",
           frame_stats_median(stats) / 1e6, mean_ms(result, stats->sum.ns),
           frame_stats_p99(stats) / 1e6);
    print_work(result);
    print_targets(result);
    printf("phases       ");
    print_phases(stats);
    printf("\nserial       %.2f%% of the step\n", 100 * frame_stats_serial_fraction(stats));
    print_projection(result);
    printf("memory       peak %.1f MB resident; the world holds %.1f MB\n", result->peak_mb,
           (double)result->outcome.memory.total / 1e6);
    printf("state hash   %016" PRIx64 "\n", result->outcome.hash);
}

void result_print_heading(void)
{
    puts("  units teams    sight moving layout    threads   job  median ms     p99 ms   ns/move"
         "   ns/cell serial  peak MB  state hash");
}

static void print_cost(uint64_t ns, uint64_t count)
{
    if (count > 0) {
        printf(" %9.1f", ratio_or_zero(ns, count));
    } else {
        printf(" %9s", "-");
    }
}

void result_print_row(bench_result *result)
{
    const bench_scene *scene = result->scene;
    frame_stats *stats = &result->stats;
    printf("%7u %5u %8s %5g%% %-9s %7u %5u %10.4f %10.4f", scene->units, scene->world.teams,
           format_sight(scene->sight).text, percent_moving(result), arrangement_name(scene),
           result->outcome.options.threads, result->outcome.options.job_size,
           frame_stats_median(stats) / 1e6, frame_stats_p99(stats) / 1e6);
    print_cost(stats->sum.ns, stats->sum.moves);
    print_cost(stats->sum.ns, stats->sum.cells_changed);
    printf(" %5.1f%% %8.1f  %016" PRIx64 "\n", 100 * frame_stats_serial_fraction(stats),
           result->peak_mb, result->outcome.hash);
}

static json_t *scene_json(const bench_result *result)
{
    const bench_scene *scene = result->scene;
    const sightline_world_options *used = &result->outcome.options;
    /* The empty comments keep one key on each line. */
    return json_pack("{sI sI ss sI sI sf sf sf ss ss ss sf sI sI sI sI ss}", "width",
                     (json_int_t)used->width,                    //
                     "height", (json_int_t)used->height,         //
                     "model", model_name(used->model),           //
                     "units", (json_int_t)scene->units,          //
                     "teams", (json_int_t)used->teams,           //
                     "sight_least", scene->sight.least,          //
                     "sight_most", scene->sight.most,            //
                     "moving", percent_moving(result),           //
                     "layout", arrangement_name(scene),          //
                     "workload", workload_name(scene->workload), //
                     "targets", targets_name(scene->targets),    //
                     "within", scene->within,                    //
                     "seed", (json_int_t)scene->seed,            //
                     "frames", (json_int_t)result->stats.frames, //
                     "threads", (json_int_t)used->threads,       //
                     "job_size", (json_int_t)used->job_size,     //
                     "simd", simd_name(used->simd));
}

/* The put functions return 0, or -1 on failure, as jansson does. A NULL object or value is a
 * failure, and leaks nothing. */
static int put_real(json_t *object, const char *key, double value)
{
    return json_object_set_new(object, key, json_real(value));
}

static int put_count(json_t *object, const char *key, uint64_t value)
{
    return json_object_set_new(object, key, json_integer((json_int_t)value));
}

static int put_projection(json_t *object, const bench_result *result)
{
    if (!result->has_projection) {
        return 0;
    }
    int failed = 0;
    json_t *projected = json_object();
    for (size_t i = 0; i < PROJECTIONS; i++) {
        char cores[16];
        snprintf(cores, sizeof cores, "%u", result->projected[i].cores);
        failed |= put_real(projected, cores, profile_projected_ns(&result->projected[i]) / 1e6);
    }
    failed |=
        put_real(object, "parallelism", profile_parallelism(&result->projected[PROJECTIONS - 1]));
    return failed | json_object_set_new(object, "projected_frame_ms", projected);
}

static int put_times(json_t *object, bench_result *result)
{
    frame_stats *stats = &result->stats;
    int failed = put_real(object, "frame_ms_median", frame_stats_median(stats) / 1e6);
    failed |= put_real(object, "frame_ms_mean", mean_ms(result, stats->sum.ns));
    failed |= put_real(object, "frame_ms_p99", frame_stats_p99(stats) / 1e6);
    failed |= put_real(object, "ns_per_moved_unit", ratio_or_zero(stats->sum.ns, stats->sum.moves));
    failed |= put_real(object, "serial_share", frame_stats_serial_fraction(stats));
    if (result->scene->targets != TARGETS_NONE) {
        failed |= put_real(object, "targets_ms_median", frame_stats_targets_median(stats) / 1e6);
        failed |= put_real(object, "targets_ms_mean", mean_ms(result, stats->sum.targets_ns));
    }

    json_t *phases = json_object();
    failed |= put_real(phases, "hand_in", mean_ms(result, stats->sum.submit_ns));
    for (int phase = 0; phase < SIGHTLINE_PHASE_COUNT; phase++) {
        failed |= put_real(phases, phase_name(phase), mean_ms(result, stats->sum.phase_ns[phase]));
    }
    failed |= json_object_set_new(object, "phase_ms_mean", phases);

    return failed | put_projection(object, result);
}

static int put_counts(json_t *object, const bench_result *result)
{
    const frame_cost *sum = &result->stats.sum;
    int failed = put_count(object, "moves", sum->moves);
    failed |= put_count(object, "cells_changed", sum->cells_changed);
    failed |= put_count(object, "actors_changed", sum->actors_changed);
    if (result->scene->targets != TARGETS_NONE) {
        failed |= put_count(object, "targets_found", sum->targets_found);
    }
    if (result->scene->has_pairs) {
        failed |= put_count(object, "pairs_changed", sum->pairs_changed);
        failed |= put_real(object, "matrix_ms_mean",
                           mean_ms(result, sum->phase_ns[SIGHTLINE_PHASE_WALK]));
        failed |= put_real(object, "pairs_checked_mean",
                           frame_stats_mean(&result->stats, sum->pairs_checked));
        failed |= put_count(object, "pairs_checked_max", result->stats.most_pairs_checked);
    }
    failed |= put_real(object, "peak_rss_mb", result->peak_mb);
    failed |= put_real(object, "world_mb", (double)result->outcome.memory.total / 1e6);
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, result->outcome.hash);
    return failed | json_object_set_new(object, "state_hash", json_string(hash));
}

bool result_print_json(bench_result *result, cli_error *error)
{
    json_t *object = scene_json(result);
    bool ok = put_times(object, result) == 0 && put_counts(object, result) == 0;
    if (ok) {
        json_dumpf(object, stdout, JSON_REAL_PRECISION(8));
        putchar('\n');
    }
    json_decref(object);
    return ok || error_out_of_memory(error);
}
