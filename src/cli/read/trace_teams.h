/* Numbers the teams of a trace. A team that the file gives as a number keeps that number. A team
 * that it gives as a name gets the next number above those in use. */
#ifndef CLI_READ_TRACE_TEAMS_H
#define CLI_READ_TRACE_TEAMS_H

#include "cli/common/error.h"
#include "cli/read/limits.h"

#include <sightline/sightline.h>

/* The caller calls trace_teams_init first and trace_teams_free last. */
typedef struct trace_teams {
    uint32_t count;
    /* A name is spelled as it first appeared, and is empty for a number. */
    char names[SIGHTLINE_MAX_TEAMS][MAX_NAME_BYTES + 1];
    /* The struct owns these folded names, and makes each when it is first needed. */
    char *folded_names[SIGHTLINE_MAX_TEAMS];
    const char *neutral;    /* This is the value of --neutral, or NULL. */
    int64_t neutral_number; /* This is the same value if it is a number, or else -1. */
} trace_teams;

void trace_teams_init(trace_teams *teams, const char *neutral);
void trace_teams_free(trace_teams *teams);

/* Returns whether the name is "none", the value of --neutral, or that of a team, apart from the
 * case of ASCII letters. If so, it sets `*team`. */
bool trace_teams_find(const trace_teams *teams, const char *name, uint32_t *team);

/* Parses a number or a name, and adds the team if it is new. A negative number, "none" and the
 * value of --neutral all give SIGHTLINE_TEAM_NONE. */
bool trace_teams_parse(trace_teams *teams, const char *text, uint32_t *team, cli_error *error);

#endif
