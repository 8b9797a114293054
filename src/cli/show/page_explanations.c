#include "cli/show/page_explanations.h"

#include "base/leb128.h"
#include "platform/assert.h"

#include <string.h>

/* These flags say which optional values follow. An explanation leaves out what the page can take
 * from the two actors, so that it stays the same while they move. */
enum {
    HAS_VIEWER = 1,
    HAS_SOURCE = 2, /* The viewer is a source, so its team, reach and cell follow. */
    HAS_END = 4,    /* The line ends at another cell than the actor's own. */
    HAS_STOP = 8,   /* The line is stopped before its end. */
    HAS_BLOCKER = 16,
    HAS_TIMER = 32,
    HAS_JAMMERS = 64
};

/* An explanation has at most 18 numbers. All but the timer's end are below 2^35. */
enum { MAX_EXPLANATION_BYTES = 17 * 5 + SL_LEB128_MAX_BYTES };

static bool cells_differ(sightline_cell a, sightline_cell b)
{
    return a.x != b.x || a.y != b.y;
}

static uint8_t *write_cell(uint8_t *at, sightline_cell cell)
{
    return sl_leb128_write(sl_leb128_write(at, (uint32_t)cell.x), (uint32_t)cell.y);
}

static unsigned flags_of_line(const sightline_viewer_line *line, sightline_cell actor_cell)
{
    return HAS_VIEWER | (line->source.bits != 0 ? HAS_SOURCE : 0) |
           (cells_differ(line->to, actor_cell) ? HAS_END : 0) |
           (cells_differ(line->line.cell, line->to) ? HAS_STOP : 0) |
           (line->blocker.bits != 0 ? HAS_BLOCKER : 0);
}

static uint8_t *write_line(uint8_t *at, const sightline_viewer_line *line, unsigned flags,
                           const serial_table *serials)
{
    at = sl_leb128_write(at, line->line.obstacle * SIGHTLINE_MAX_SENSES + line->sense);
    at = sl_leb128_write(at, serial_find(serials, line->actor));
    if (flags & HAS_SOURCE) {
        at = sl_leb128_write(at, line->team);
        at = sl_leb128_write(at, (uint32_t)line->reach);
        at = write_cell(at, line->from);
    }
    if (flags & HAS_END) {
        at = write_cell(at, line->to);
    }
    if (flags & HAS_STOP) {
        at = write_cell(at, line->line.cell);
    }
    return flags & HAS_BLOCKER ? sl_leb128_write(at, serial_find(serials, line->blocker)) : at;
}

static uint8_t *write_explanation(uint8_t *at, const game_state *game, const serial_table *serials,
                                  uint32_t team, explained_actor actor)
{
    sightline_explanation why = {0};
    (void)sightline_team_explain(game->world, team, actor.handle, &why);
    bool timer = why.rule == SIGHTLINE_RULE_HIDE_DELAY || why.rule == SIGHTLINE_RULE_REVEALED;
    unsigned flags = (why.has_viewer ? flags_of_line(&why.nearest, actor.cell) : 0) |
                     (timer ? HAS_TIMER : 0) | (why.jammed != 0 ? HAS_JAMMERS : 0);
    at = sl_leb128_write(at, flags);
    at = sl_leb128_write(at, why.rule);
    at = sl_leb128_write(at, why.rule_of_sight);
    at = sl_leb128_write(at, why.covering);
    if (flags & HAS_JAMMERS) {
        at = sl_leb128_write(sl_leb128_write(at, why.jammed), why.jammers);
    }
    if (flags & HAS_TIMER) {
        at = sl_leb128_write(at, sightline_world_frame(game->world) + why.frames_left);
    }
    return flags & HAS_VIEWER ? write_line(at, &why.nearest, flags, serials) : at;
}

void encode_explanations(const game_state *game, const serial_table *serials, explained_actor actor,
                         byte_buffer *all)
{
    for (uint32_t team = 0; team < game->teams; team++) {
        uint8_t bytes[1 + MAX_EXPLANATION_BYTES];
        size_t size = (size_t)(write_explanation(bytes + 1, game, serials, team, actor) - bytes);
        SL_ASSERT(size <= sizeof bytes);
        bytes[0] = (uint8_t)(size - 1);
        buffer_put_bytes(all, bytes, size);
    }
}

void encode_changed_explanations(const byte_buffer *previous, const byte_buffer *current,
                                 byte_buffer *out)
{
    size_t old_at = 0;
    for (size_t at = 0, team = 0; at < current->size; team++) {
        size_t size = current->bytes[at] + 1U;
        /* A trace may gain teams, and those have no previous explanation. */
        size_t old_size = old_at < previous->size ? previous->bytes[old_at] + 1U : 0;
        if (size != old_size || memcmp(previous->bytes + old_at, current->bytes + at, size) != 0) {
            buffer_put_number(out, team + 1);
            buffer_put_bytes(out, current->bytes + at, size);
        }
        at += size;
        old_at += old_size;
    }
    buffer_put_number(out, 0);
}
