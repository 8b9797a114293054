#include "cli/read/trace_options.h"

#include "cli/common/array.h"

static const option_spec flag_table[] = {
    {"trace", "FILE", "a CSV file of units in place of a scenario; - is standard input",
     option_parse_text, OPTION_MEMBER(trace_options, path), 0, 0},
    {"column", "MEANING=HEADER", "a column of another name, such as id=tag; may be repeated",
     option_parse_column, OPTION_MEMBER(trace_options, columns), 0, 0},
    {"neutral", "TEAM", "the team that stands for no team", option_parse_text,
     OPTION_MEMBER(trace_options, neutral), 0, 0},
    {"sight", "UNITS", "the radius where a unit's first row has none (default 0)",
     option_parse_distance, OPTION_MEMBER(trace_options, defaults.sight), 0, 0},
    {"eye", "N", "the eye where a unit's first row has none (default 1)", option_parse_integer,
     OPTION_MEMBER(trace_options, defaults.eye), 0, UINT16_MAX},
    {"snapshots", NULL, "each frame lists every living unit", option_parse_bool,
     OPTION_MEMBER(trace_options, snapshots), 0, 0},
    {"flip-y", NULL, "y grows from the map's last row toward its first", option_parse_bool,
     OPTION_MEMBER(trace_options, flip_y), 0, 0},
    {"decimal", "auto|point|comma", "the decimal mark of the trace (default auto)",
     option_parse_choice, OPTION_MEMBER(trace_options, decimal), 0, 0},
    {"remove-event", "WORD", "another event that removes its unit; may be repeated",
     option_parse_event_word, OPTION_MEMBER(trace_options, remove_events), 0, 0},
    {"literal-quotes", NULL, "quotes are text, and never enclose a cell", option_parse_bool,
     OPTION_MEMBER(trace_options, literal_quotes), 0, 0},
    {"literal-na", NULL, "NA, NULL and the like are names of teams", option_parse_bool,
     OPTION_MEMBER(trace_options, literal_na), 0, 0},
    {"hash-comments", NULL, "every row that starts with # is a comment", option_parse_bool,
     OPTION_MEMBER(trace_options, hash_comments), 0, 0},
    {"allow-short-rows", NULL, "a row may end before its id, team, x or y", option_parse_bool,
     OPTION_MEMBER(trace_options, allow_short_rows), 0, 0},
    {"allow-shared-ids", NULL, "an id may change team and position within a frame",
     option_parse_bool, OPTION_MEMBER(trace_options, allow_shared_ids), 0, 0},
    {"allow-misplaced", NULL, "most positions may be off the map or inside walls",
     option_parse_bool, OPTION_MEMBER(trace_options, allow_misplaced), 0, 0},
    {0}};

_Static_assert(COUNT_OF(flag_table) == TRACE_FLAG_COUNT + 1, "each flag has an index");

trace_options trace_defaults(void)
{
    return (trace_options){.defaults = sightline_actor_defaults()};
}

flag_group trace_flags(trace_options *options)
{
    return (flag_group){"Traces", flag_table, options, &options->given, 0};
}
