#include "cli/diff/first_difference.h"

#include "cli/diff/frame_text.h"
#include "cli/playback/replay.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct line {
    const char *text;
    bool matched; /* The other recording has an equal line. */
} line;

typedef struct line_list {
    char *text;
    line *lines;
    line **sorted;
    size_t count;
} line_list;

static int compare_lines(const void *first, const void *second)
{
    const line *a = *(const line *const *)first;
    const line *b = *(const line *const *)second;
    int order = strcmp(a->text, b->text);
    return order != 0 ? order : (a > b) - (a < b);
}

/* Lists the lines of `earlier`, which may be NULL, and then those of the current frame. */
static bool list_lines(const game_state *game, const char *earlier, frame_describer *describe,
                       line_list *list)
{
    size_t size = 0;
    FILE *memory = open_memstream(&list->text, &size);
    if (memory == NULL) {
        return false;
    }
    (void)fputs(earlier != NULL ? earlier : "", memory);
    bool written = describe(game, memory) && !ferror(memory);
    if (fclose(memory) != 0 || !written) {
        return false;
    }
    for (size_t i = 0; i < size; i++) {
        list->count += list->text[i] == '\n';
    }
    list->lines = calloc(list->count + 1, sizeof(line));
    list->sorted = (line **)calloc(list->count + 1, sizeof(line *));
    if (list->lines == NULL || list->sorted == NULL) {
        return false;
    }
    char *rest = list->text;
    for (size_t i = 0; i < list->count; i++) {
        list->lines[i].text = strsep(&rest, "\n");
        list->sorted[i] = &list->lines[i];
    }
    qsort((void *)list->sorted, list->count, sizeof(line *), compare_lines);
    return true;
}

static void free_lists(line_list lists[2])
{
    for (size_t i = 0; i < 2; i++) {
        free(lists[i].text);
        free(lists[i].lines);
        free((void *)lists[i].sorted);
    }
}

/* Peers with different handles record the same commands in different orders, so equal lines are
 * matched wherever they are. */
static void match_lines(const line_list lists[2])
{
    for (size_t a = 0, b = 0; a < lists[0].count && b < lists[1].count;) {
        int order = strcmp(lists[0].sorted[a]->text, lists[1].sorted[b]->text);
        if (order == 0) {
            lists[0].sorted[a]->matched = lists[1].sorted[b]->matched = true;
        }
        a += order <= 0;
        b += order >= 0;
    }
}

/* Returns the first unmatched line that has the subject of `like`, which may be "" for any. */
static const char *first_unmatched(const line_list *list, const char *like)
{
    size_t length = *like != '\0' ? strcspn(like, ":") + 1 : 0;
    for (size_t i = 0; i < list->count; i++) {
        if (!list->lines[i].matched && strncmp(list->lines[i].text, like, length) == 0) {
            return list->lines[i].text;
        }
    }
    return NULL;
}

static void print_side(const game_state *game, const char *text, FILE *out)
{
    size_t length = strlen(text);
    length -= length > 0 && text[length - 1] == ':';
    (void)fprintf(out, "  %s: %.*s\n", label_printable((label){0, game->name}).text, (int)length,
                  text);
}

/* Prints the first line that only one game has, beside the other game's line on that subject. */
static bool print_first_line(const game_state games[2], const char *const earlier[2],
                             frame_describer *describe, const char *what, bool *found, FILE *out)
{
    line_list lists[2] = {0};
    bool ok = list_lines(&games[0], earlier[0], describe, &lists[0]) &&
              list_lines(&games[1], earlier[1], describe, &lists[1]);
    *found = false;
    if (ok) {
        match_lines(lists);
        const char *a = first_unmatched(&lists[0], "");
        const char *b = first_unmatched(&lists[1], a != NULL ? a : "");
        *found = a != NULL || b != NULL;
        if (*found) {
            (void)fprintf(out, "the first %s that differs:\n", what);
            print_side(&games[0], a != NULL ? a : "(none)", out);
            print_side(&games[1], b != NULL ? b : "(none)", out);
        }
    }
    free_lists(lists);
    return ok;
}

/* Prints the first two commands that are out of order, for frames that have the same commands. */
static bool print_first_reordered(const game_state games[2], bool *found, FILE *out)
{
    line_list lists[2] = {0};
    bool ok = list_lines(&games[0], NULL, describe_ordered_commands, &lists[0]) &&
              list_lines(&games[1], NULL, describe_ordered_commands, &lists[1]);
    *found = false;
    for (size_t i = 0; ok && !*found && i < lists[0].count && i < lists[1].count; i++) {
        *found = strcmp(lists[0].lines[i].text, lists[1].lines[i].text) != 0;
        if (*found) {
            (void)fputs("both have the same commands, but their order differs from here:\n", out);
            print_side(&games[0], lists[0].lines[i].text, out);
            print_side(&games[1], lists[1].lines[i].text, out);
        }
    }
    free_lists(lists);
    return ok;
}

static bool print_first_command(const game_state games[2], const char *const refreshes[2],
                                FILE *out)
{
    bool found = false;
    if (!print_first_line(games, refreshes, describe_commands, "command", &found, out)) {
        return false;
    }
    /* A refresh moves its commands ahead of the step's, so then the orders cannot be compared. */
    bool refreshed = (refreshes[0] != NULL && *refreshes[0] != '\0') ||
                     (refreshes[1] != NULL && *refreshes[1] != '\0');
    if (!found && !refreshed && !print_first_reordered(games, &found, out)) {
        return false;
    }
    if (!found) {
        (void)fputs("both have the same commands in this frame\n", out);
    }
    return true;
}

bool print_first_differences(const game_state games[2], const char *const refreshes[2], FILE *out)
{
    const char *const none[2] = {NULL, NULL};
    bool both_have_commands = true;
    for (size_t i = 0; i < 2; i++) {
        const sightline_replay_frame *frame = &games[i].replay->frame;
        char text[64];
        (void)snprintf(text, sizeof text, "state hash %016" PRIx64 "%s", frame->hash,
                       frame->event == SIGHTLINE_REPLAY_START     ? ", as the recording starts"
                       : frame->event == SIGHTLINE_REPLAY_REFRESH ? ", after a refresh"
                                                                  : "");
        print_side(&games[i], text, out);
        both_have_commands &= frame->event != SIGHTLINE_REPLAY_START;
    }
    if (both_have_commands && !print_first_command(games, refreshes, out)) {
        return false;
    }
    bool found = false;
    if (!print_first_line(games, none, describe_actors, "actor", &found, out) ||
        (!found &&
         !print_first_line(games, none, describe_teams, "part of the fog", &found, out))) {
        return false;
    }
    if (!found) {
        (void)fputs("the actors and the fog are the same; the hash also covers the pairs, the "
                    "overrides, the actors' ids in the world and the count of steps\n",
                    out);
    }
    return true;
}
