#include "harness/options.h"

#include "harness/fatal.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { QUICK_DIVISOR = 10, MIN_FRAMES = 3 };

bench_options options;

static const char usage[] =
    "Usage: sightline-bench [SUITE]... [FLAGS]\n\n"
    "Runs the suites named, or all of them. A missed target is printed as MISSED; the exit\n"
    "status is 1 only if a suite fails, or if two answers that must agree do not.\n";

static const option_spec fields[] = {
    {"quick", NULL, "a tenth of the frames, and a sweep without its largest scenes",
     option_parse_bool, OPTION_MEMBER(bench_options, quick), 0, 0},
    {"frames", "N", "this many in every case", option_parse_integer,
     OPTION_MEMBER(bench_options, frames), 1, 1000000},
    {"only", "TEXT", "just the cases with this in their names, shown in brackets below",
     option_parse_text, OPTION_MEMBER(bench_options, only), 0, 0},
    {"phases", NULL, "print the engine's time in each phase too", option_parse_bool,
     OPTION_MEMBER(bench_options, phases), 0, 0},
    {"data", "FOLDER", "with maps/ and heightmaps/; what is not there is generated",
     option_parse_text, OPTION_MEMBER(bench_options, data), 0, 0},
    {"chart", "FILE", "draw the sweep as SVG", option_parse_text,
     OPTION_MEMBER(bench_options, chart), 0, 0},
    {0}};

bool options_parse(int argc, char **argv)
{
    options.data = getenv("SIGHTLINE_DATA") ? getenv("SIGHTLINE_DATA") : "../shared/data";
    options.given = settings_defaults();
    flag_group groups[] = {{"Flags", fields, &options, NULL, 0}, settings_flags(&options.given)};
    groups[1].title = NULL;
    groups[1].omitted = ~(OPTION_BIT(SETTING_MAP) | OPTION_BIT(SETTING_HEIGHTMAP) |
                          OPTION_BIT(SETTING_SIMD) | OPTION_BIT(SETTING_JOB_SIZE));
    cli_error error = {0};
    bool should_run =
        flags_parse(&(command_line){usage, groups, COUNT_OF(groups), NULL}, argc, argv, &error);
    if (error.exit_status != 0) {
        /* The text after the semicolon refers to the help of `sightline`, so it is cut off. */
        fatal("%.*s; suites come before flags, and --help lists both",
              (int)strcspn(error.text, ";"), error.text);
    }
    return should_run;
}

uint32_t options_frames(uint32_t usual)
{
    if (options.frames) {
        return options.frames;
    }
    if (!options.quick) {
        return usual;
    }
    return usual / QUICK_DIVISOR > MIN_FRAMES ? usual / QUICK_DIVISOR : MIN_FRAMES;
}

bool options_want(const char *name_format, ...)
{
    char name[128];
    va_list arguments;
    va_start(arguments, name_format);
    vsnprintf(name, sizeof name, name_format, arguments);
    va_end(arguments);
    return !options.only || strstr(name, options.only);
}
