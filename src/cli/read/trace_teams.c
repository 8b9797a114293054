#include "cli/read/trace_teams.h"

#include "cli/common/numbers.h"
#include "cli/common/unicode.h"
#include "cli/read/text_decoder.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void trace_teams_init(trace_teams *teams, const char *neutral)
{
    memset(teams, 0, sizeof *teams);
    teams->neutral = neutral;
    cli_error ignored;
    if (neutral == NULL ||
        !parse_integer(neutral, 0, INT64_MAX, &teams->neutral_number, &ignored)) {
        teams->neutral_number = -1;
    }
}

void trace_teams_free(trace_teams *teams)
{
    for (uint32_t team = 0; team < teams->count; team++) {
        free(teams->folded_names[team]);
    }
}

bool trace_teams_find(const trace_teams *teams, const char *name, uint32_t *team)
{
    *team = SIGHTLINE_TEAM_NONE;
    if (strcasecmp(name, "none") == 0 ||
        (teams->neutral != NULL && strcasecmp(name, teams->neutral) == 0)) {
        return true;
    }
    for (uint32_t i = 0; i < teams->count; i++) {
        if (strcasecmp(teams->names[i], name) == 0) {
            *team = i;
            return true;
        }
    }
    return false;
}

/* Returns the first team whose name folds to that text, or the count of teams. A name from a save
 * that is not UTF-8 has no folded form. */
static uint32_t find_folded(trace_teams *teams, const char *folded)
{
    uint32_t team = 0;
    for (; team < teams->count; team++) {
        char **known = &teams->folded_names[team];
        if (*known == NULL) {
            *known = unicode_normalize(teams->names[team], UNICODE_FOLDED);
        }
        if (*known != NULL && strcmp(*known, folded) == 0) {
            break;
        }
    }
    return team;
}

/* A name that is spelled alike wins, since a save may hold two teams whose names fold to one. */
static bool find_or_add(trace_teams *teams, const char *name, uint32_t *team, cli_error *error)
{
    if (trace_teams_find(teams, name, team) ||
        (teams->neutral != NULL && unicode_equal_folded(name, teams->neutral))) {
        return true;
    }
    if (!check_name(name, error)) {
        return false;
    }
    char *folded = unicode_normalize(name, UNICODE_FOLDED);
    if (folded == NULL) {
        return error_out_of_memory(error);
    }
    *team = find_folded(teams, folded);
    free(folded);
    if (*team == SIGHTLINE_MAX_TEAMS) {
        return error_bad_input(error, "'%.60s' is past the limit of %d teams", name,
                               SIGHTLINE_MAX_TEAMS);
    }
    if (*team == teams->count) {
        memcpy(teams->names[teams->count++], name, strlen(name) + 1);
    }
    return true;
}

bool trace_teams_parse(trace_teams *teams, const char *text, uint32_t *team, cli_error *error)
{
    if (!looks_like_number(text)) {
        return find_or_add(teams, text, team, error);
    }
    *team = SIGHTLINE_TEAM_NONE;
    int64_t number = 0;
    if (!parse_integer(text, INT64_MIN, INT64_MAX, &number, error)) {
        return false;
    }
    if (number < 0 || number == teams->neutral_number) {
        return true;
    }
    if (number >= SIGHTLINE_MAX_TEAMS) {
        return error_bad_input(error, "%" PRId64 " is past the limit of %d teams, numbered from 0",
                               number, SIGHTLINE_MAX_TEAMS);
    }
    if (teams->names[number][0] != '\0') {
        /* A named team already has this number, so the number is treated as a name. */
        char name[24];
        (void)snprintf(name, sizeof name, "%" PRId64, number);
        return find_or_add(teams, name, team, error);
    }
    *team = (uint32_t)number;
    if (*team >= teams->count) {
        teams->count = *team + 1;
    }
    return true;
}
