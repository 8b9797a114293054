#include "cli/event_checker.h"

#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

static void advance(event_checker *self)
{
    if (fgets(self->line, sizeof self->line, self->events) == NULL) {
        self->line[0] = '\0';
    }
}

void event_checker_open(event_checker *self, const char *path, const ref_world *truth)
{
    *self = (event_checker){.events = fopen(path, "r"),
                     .width = (uint32_t)truth->scene.grid.width,
                     .height = (uint32_t)truth->scene.grid.height,
                     .teams = truth->scene.rules.teams};
    assert_non_null(self->events);
    self->cells = zeroed((size_t)self->teams * self->width * self->height, sizeof(bool));
    self->actors = zeroed((size_t)self->teams * REPLAY_IDS, sizeof(bool));
    advance(self);
    assert_string_equal(self->line, "frame,team,event,actor,other,x,y\n");
    advance(self);
}

static size_t below(const char *text, size_t bound)
{
    size_t value = strtoul(text, NULL, 10);
    assert_true(*text != '\0' && value < bound);
    return value;
}

static void take_event(event_checker *self)
{
    enum { FRAME, TEAM, EVENT, ACTOR, OTHER, X, Y, COLUMNS };
    char *rest = self->line;
    const char *cell[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++) {
        cell[i] = strsep(&rest, ",\n");
        assert_non_null(cell[i]);
    }
    bool *known = NULL;
    if (cell[EVENT][0] == 'p') {
        size_t other = below(cell[OTHER], REPLAY_PAIR_IDS);
        known = &self->pairs[below(cell[ACTOR], other)][other];
    } else if (cell[EVENT][0] == 'a') {
        known = &self->actors[below(cell[TEAM], self->teams) * REPLAY_IDS +
                              below(cell[ACTOR], REPLAY_IDS)];
    } else {
        size_t row = below(cell[TEAM], self->teams) * self->height + below(cell[Y], self->height);
        known = &self->cells[row * self->width + below(cell[X], self->width)];
    }
    assert_string_equal(strchr(cell[EVENT], '_'), *known ? "_hidden" : "_visible");
    *known = !*known;
    self->taken++;
}

void event_checker_advance(event_checker *self, long frame)
{
    while (self->line[0] != '\0' && strtol(self->line, NULL, 10) <= frame) {
        take_event(self);
        advance(self);
    }
}

static void compare_pairs(const event_checker *self, const ref_frame *now,
                          const sightline_pair_options *options)
{
    bool expected[REPLAY_PAIR_IDS][REPLAY_PAIR_IDS] = {0};
    for (size_t a = 0; a < now->scene.actor_count; a++) {
        for (size_t b = 0; b < now->scene.actor_count; b++) {
            uint64_t first = now->scene.actors[a].is.id;
            uint64_t second = now->scene.actors[b].is.id;
            if (first < second && ref_pair_visible(now, options, a, b)) {
                expected[first][second] = true;
            }
        }
    }
    assert_true(memcmp(self->pairs, expected, sizeof expected) == 0);
}

void event_checker_compare(const event_checker *self, const ref_world *truth, const sightline_pair_options *pairs)
{
    const ref_frame *now = &truth->now;
    size_t cells = (size_t)self->width * self->height;
    for (uint32_t team = 0; team < self->teams; team++) {
        assert_true(memcmp(self->cells + team * cells, now->teams[team].visible, cells) == 0);
        bool expected[REPLAY_IDS] = {0};
        for (size_t actor = 0; actor < now->scene.actor_count; actor++) {
            if (ref_alive(now, actor) && ref_knows(now, team, actor).visible) {
                expected[now->scene.actors[actor].is.id] = true;
            }
        }
        assert_true(memcmp(self->actors + (size_t)team * REPLAY_IDS, expected, REPLAY_IDS) == 0);
    }
    if (pairs != NULL) {
        compare_pairs(self, now, pairs);
    }
}

void event_checker_close(event_checker *self)
{
    assert_string_equal(self->line, "");
    assert_true(self->taken > 0);
    fclose(self->events);
    free(self->cells);
    free(self->actors);
}
