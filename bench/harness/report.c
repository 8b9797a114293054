#include "harness/report.h"

#include "cli/bench/format.h"
#include "harness/fatal.h"
#include "harness/options.h"

#include <inttypes.h>
#include <stdio.h>

void report_scene(const char *map_name, const bench_scene *scene)
{
    printf("\n%s (%u x %u), ", map_name, scene->terrain->width, scene->terrain->height);
    print_scene(scene);
    putchar('\n');
}

void report_time(const char *name, double frame_ns, double move_ns, uint64_t hash)
{
    printf("  %-30s %11.4f ms a frame %10.1f ns a move   hash %016" PRIx64 "\n", name,
           frame_ns / 1e6, move_ns, hash);
}

void play_and_report(variant *const *all, size_t count, uint32_t frames)
{
    variants_play_interleaved(all, count, frames);
    for (size_t i = 0; i < count; i++) {
        report_time(all[i]->name, variant_frame_ns(all[i]), variant_move_ns(all[i]),
                    variant_hash(all[i]));
        if (options.phases && !all[i]->method && !all[i]->finder) {
            fputs("      ", stdout);
            print_phases(&all[i]->stats);
            putchar('\n');
        }
    }
}

static void print_figure(const char *what, double value)
{
    printf("  %-58s %10.*f", what, value >= 1000 ? 0 : 2, value);
}

void report_figure(const char *what, double value)
{
    print_figure(what, value);
    putchar('\n');
}

void report_at_least(const char *what, double value, double target)
{
    print_figure(what, value);
    printf("   at least %-6g %s\n", target, value >= target ? "met" : "MISSED");
}

void report_at_most(const char *what, double value, double target)
{
    print_figure(what, value);
    printf("   at most  %-6g %s\n", target, value <= target ? "met" : "MISSED");
}

void report_same(const char *what, uint64_t hash, uint64_t other_hash)
{
    if (hash != other_hash) {
        fatal("%s differ: %016" PRIx64 " and %016" PRIx64, what, hash, other_hash);
    }
    printf("  %s agree\n", what);
}
