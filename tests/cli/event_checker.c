#include "cli/event_checker.h"

#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

static void read_line(event_checker *checker)
{
    if (fgets(checker->line, sizeof checker->line, checker->events) == NULL) {
        checker->line[0] = '\0';
    }
}

void event_checker_open(event_checker *checker, const char *path, const ref_world *reference)
{
    *checker = (event_checker){.events = fopen(path, "r"),
                               .width = (uint32_t)reference->scene.grid.width,
                               .height = (uint32_t)reference->scene.grid.height,
                               .teams = reference->scene.rules.teams};
    assert_non_null(checker->events);
    checker->cells =
        zeroed((size_t)checker->teams * checker->width * checker->height, sizeof(bool));
    checker->actors = zeroed((size_t)checker->teams * MAX_CHECKED_IDS, sizeof(bool));
    read_line(checker);
    assert_string_equal(checker->line, "frame,team,event,actor,other,x,y\n");
    read_line(checker);
}

static size_t parse_below(const char *text, size_t bound)
{
    size_t value = strtoul(text, NULL, 10);
    assert_true(*text != '\0' && value < bound);
    return value;
}

static void apply_event(event_checker *checker)
{
    enum { FRAME, TEAM, EVENT, ACTOR, OTHER, X, Y, COLUMNS };
    char *rest = checker->line;
    const char *fields[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++) {
        fields[i] = strsep(&rest, ",\n");
        assert_non_null(fields[i]);
    }
    /* The first letter of the event tells a pair, an actor and a cell apart. */
    bool *known = NULL;
    if (fields[EVENT][0] == 'p') {
        size_t other = parse_below(fields[OTHER], MAX_CHECKED_PAIR_IDS);
        known = &checker->pairs[parse_below(fields[ACTOR], other)][other];
    } else if (fields[EVENT][0] == 'a') {
        known = &checker->actors[parse_below(fields[TEAM], checker->teams) * MAX_CHECKED_IDS +
                                 parse_below(fields[ACTOR], MAX_CHECKED_IDS)];
    } else {
        size_t row = parse_below(fields[TEAM], checker->teams) * checker->height +
                     parse_below(fields[Y], checker->height);
        known = &checker->cells[row * checker->width + parse_below(fields[X], checker->width)];
    }
    assert_string_equal(strchr(fields[EVENT], '_'), *known ? "_hidden" : "_visible");
    *known = !*known;
    checker->event_count++;
}

void event_checker_advance(event_checker *checker, long frame)
{
    while (checker->line[0] != '\0' && strtol(checker->line, NULL, 10) <= frame) {
        apply_event(checker);
        read_line(checker);
    }
}

static void compare_pairs(const event_checker *checker, const ref_frame *frame,
                          const sightline_pair_options *options)
{
    bool expected[MAX_CHECKED_PAIR_IDS][MAX_CHECKED_PAIR_IDS] = {0};
    for (size_t a = 0; a < frame->scene.actor_count; a++) {
        for (size_t b = 0; b < frame->scene.actor_count; b++) {
            uint64_t first = frame->scene.actors[a].options.id;
            uint64_t second = frame->scene.actors[b].options.id;
            if (first < second && ref_pair_visible(frame, options, a, b)) {
                expected[first][second] = true;
            }
        }
    }
    assert_true(memcmp(checker->pairs, expected, sizeof expected) == 0);
}

void event_checker_compare(const event_checker *checker, const ref_world *reference,
                           const sightline_pair_options *pairs)
{
    const ref_frame *frame = &reference->now;
    size_t cells = (size_t)checker->width * checker->height;
    for (uint32_t team = 0; team < checker->teams; team++) {
        assert_true(memcmp(checker->cells + team * cells, frame->teams[team].visible, cells) == 0);
        bool expected[MAX_CHECKED_IDS] = {0};
        for (size_t actor = 0; actor < frame->scene.actor_count; actor++) {
            if (ref_alive(frame, actor) && ref_knows(frame, team, actor).visible) {
                expected[frame->scene.actors[actor].options.id] = true;
            }
        }
        assert_true(memcmp(checker->actors + (size_t)team * MAX_CHECKED_IDS, expected,
                           MAX_CHECKED_IDS) == 0);
    }
    if (pairs != NULL) {
        compare_pairs(checker, frame, pairs);
    }
}

void event_checker_close(event_checker *checker)
{
    assert_string_equal(checker->line, "");
    assert_true(checker->event_count > 0);
    fclose(checker->events);
    free(checker->cells);
    free(checker->actors);
}
