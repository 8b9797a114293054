#include "cli/bench/result.h"

#include "cli/bench/format.h"

#include <inttypes.h>
#include <jansson.h>

static double mean_ms(const figures *result, uint64_t sum)
{
    return tally_mean(&result->costs, sum) / 1e6;
}

static void print_work(const figures *result)
{
    const tally *costs = &result->costs;
    const frame_cost *sum = &costs->sum;
    printf("mean frame   %.1f moves change %.1f cells and %.1f actors\n",
           tally_mean(costs, sum->moves), tally_mean(costs, sum->cells_changed),
           tally_mean(costs, sum->actors_changed));
    if (sum->moves > 0) {
        printf("cost         %.1f ns for each moved unit\n", tally_ratio(sum->ns, sum->moves));
    }
    if (result->played->has_pairs) {
        printf("matrix       %.4f ms; %.1f checks a frame, at most %" PRIu64 "; %.1f pair deltas\n",
               mean_ms(result, sum->phase_ns[SIGHTLINE_PHASE_WALK]),
               tally_mean(costs, sum->pairs_checked), costs->most_pairs_checked,
               tally_mean(costs, sum->pairs_changed));
    }
}

static void print_projection(const figures *result)
{
    if (!result->has_projection) {
        return;
    }
    printf("projection   ");
    for (size_t i = 0; i < PROJECTIONS; i++) {
        printf("%.4f ms on %u cores, ", result->projected[i].frame_ns / 1e6,
               result->projected[i].cores);
    }
    puts("not measured");
}

void figures_print(figures *result)
{
    tally *costs = &result->costs;
    const sightline_world_options *used = &result->outcome.options;
    printf("scene        %u x %u, ", used->width, used->height);
    words_print_scene(result->played);
    printf("\nrun          %zu frames, %u thread%s, job size %u, %s\n", costs->frames,
           used->threads, used->threads == 1 ? "" : "s", used->job_size, simd_name(used->simd));
    printf("frame        median %.4f ms, mean %.4f ms, p99 %.4f ms\n", tally_median(costs) / 1e6,
           mean_ms(result, costs->sum.ns), tally_p99(costs) / 1e6);
    print_work(result);
    printf("phases       ");
    words_print_phases(costs);
    printf("\nserial       %.2f%% of the step\n", 100 * tally_serial_share(costs));
    print_projection(result);
    printf("memory       peak %.1f MB resident; the world holds %.1f MB\n", result->peak_mb,
           (double)result->outcome.memory.total / 1e6);
    printf("state hash   %016" PRIx64 "\n", result->outcome.hash);
}

void figures_print_heading(void)
{
    puts("  units teams    sight moving layout    threads   job  median ms     p99 ms   ns/move"
         "   ns/cell serial  peak MB  state hash");
}

static void print_cost(uint64_t ns, uint64_t count)
{
    if (count > 0) {
        printf(" %9.1f", tally_ratio(ns, count));
    } else {
        printf(" %9s", "-");
    }
}

void figures_print_row(figures *result)
{
    const scene *played = result->played;
    tally *costs = &result->costs;
    printf("%7u %5u %8s %5g%% %-9s %7u %5u %10.4f %10.4f", played->units, played->world.teams,
           words_sight(played->sight).text, played->moving, words_layout(played->layout),
           result->outcome.options.threads, result->outcome.options.job_size,
           tally_median(costs) / 1e6, tally_p99(costs) / 1e6);
    print_cost(costs->sum.ns, costs->sum.moves);
    print_cost(costs->sum.ns, costs->sum.cells_changed);
    printf(" %5.1f%% %8.1f  %016" PRIx64 "\n", 100 * tally_serial_share(costs), result->peak_mb,
           result->outcome.hash);
}

static json_t *scene_json(const figures *result)
{
    const scene *played = result->played;
    const sightline_world_options *used = &result->outcome.options;
    return json_pack("{sI sI ss sI sI sf sf sf ss sI sI sI sI ss}", /* one key to a line */
                     "width", (json_int_t)used->width,              //
                     "height", (json_int_t)used->height,            //
                     "model", model_name(used->model),              //
                     "units", (json_int_t)played->units,            //
                     "teams", (json_int_t)used->teams,              //
                     "sight_least", played->sight.least,            //
                     "sight_most", played->sight.most,              //
                     "moving", played->moving,                      //
                     "layout", words_layout(played->layout),        //
                     "seed", (json_int_t)played->seed,              //
                     "frames", (json_int_t)result->costs.frames,    //
                     "threads", (json_int_t)used->threads,          //
                     "job_size", (json_int_t)used->job_size,        //
                     "simd", simd_name(used->simd));
}

/* These return jansson's 0 or -1. A NULL object or value fails, and nothing leaks. */
static int put_real(json_t *object, const char *key, double value)
{
    return json_object_set_new(object, key, json_real(value));
}

static int put_count(json_t *object, const char *key, uint64_t value)
{
    return json_object_set_new(object, key, json_integer((json_int_t)value));
}

static int put_projection(json_t *object, const figures *result)
{
    if (!result->has_projection) {
        return 0;
    }
    int failed = 0;
    json_t *projected = json_object();
    for (size_t i = 0; i < PROJECTIONS; i++) {
        char cores[16];
        snprintf(cores, sizeof cores, "%u", result->projected[i].cores);
        failed |= put_real(projected, cores, result->projected[i].frame_ns / 1e6);
    }
    return failed | json_object_set_new(object, "projected_frame_ms", projected);
}

static int put_times(json_t *object, figures *result)
{
    tally *costs = &result->costs;
    int failed = put_real(object, "frame_ms_median", tally_median(costs) / 1e6);
    failed |= put_real(object, "frame_ms_mean", mean_ms(result, costs->sum.ns));
    failed |= put_real(object, "frame_ms_p99", tally_p99(costs) / 1e6);
    failed |= put_real(object, "ns_per_moved_unit", tally_ratio(costs->sum.ns, costs->sum.moves));
    failed |= put_real(object, "serial_share", tally_serial_share(costs));

    json_t *phases = json_object();
    failed |= put_real(phases, "hand_in", mean_ms(result, costs->sum.hand_in_ns));
    for (int phase = 0; phase < SIGHTLINE_PHASE_COUNT; phase++) {
        failed |= put_real(phases, words_phase(phase), mean_ms(result, costs->sum.phase_ns[phase]));
    }
    failed |= json_object_set_new(object, "phase_ms_mean", phases);

    return failed | put_projection(object, result);
}

static int put_counts(json_t *object, const figures *result)
{
    const frame_cost *sum = &result->costs.sum;
    int failed = put_count(object, "moves", sum->moves);
    failed |= put_count(object, "cells_changed", sum->cells_changed);
    failed |= put_count(object, "actors_changed", sum->actors_changed);
    if (result->played->has_pairs) {
        failed |= put_count(object, "pairs_changed", sum->pairs_changed);
        failed |= put_real(object, "matrix_ms_mean",
                           mean_ms(result, sum->phase_ns[SIGHTLINE_PHASE_WALK]));
        failed |=
            put_real(object, "pairs_checked_mean", tally_mean(&result->costs, sum->pairs_checked));
        failed |= put_count(object, "pairs_checked_max", result->costs.most_pairs_checked);
    }
    failed |= put_real(object, "peak_rss_mb", result->peak_mb);
    failed |= put_real(object, "world_mb", (double)result->outcome.memory.total / 1e6);
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, result->outcome.hash);
    return failed | json_object_set_new(object, "state_hash", json_string(hash));
}

bool figures_print_json(figures *result, cli_error *error)
{
    json_t *object = scene_json(result);
    bool made = put_times(object, result) == 0 && put_counts(object, result) == 0;
    if (made) {
        json_dumpf(object, stdout, JSON_REAL_PRECISION(8));
        putchar('\n');
    }
    json_decref(object);
    return made || error_out_of_memory(error);
}
