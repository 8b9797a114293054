#include "cli/stress/script.h"

#include <stdlib.h>

typedef struct role {
    place at;
    bool alive;
} role;

static void spawn(author *pen, role *cast, uint32_t actor)
{
    cast[actor] = (role){author_place(pen), true};
    author_spawn(pen, actor, cast[actor].at);
}

/* An id may die and be born in one turn, in either order. */
static void write_births_and_deaths(author *pen, role *cast)
{
    uint32_t births = chance(pen, 30) ? pen->shape.churn : roll(pen, pen->shape.churn + 1);
    uint32_t deaths = chance(pen, 20) ? pen->shape.churn : roll(pen, pen->shape.churn / 2 + 1);
    for (uint32_t actor = 0; actor < pen->shape.actors; actor++) {
        if (!cast[actor].alive && chance(pen, births)) {
            spawn(pen, cast, actor);
        }
        if (cast[actor].alive && chance(pen, deaths)) {
            fprintf(pen->out, "remove %u\n", actor);
            cast[actor].alive = false;
            if (chance(pen, 25)) {
                spawn(pen, cast, actor);
            }
        }
    }
}

static void write_commands(author *pen, role *cast)
{
    write_births_and_deaths(pen, cast);
    uint32_t edits = pen->shape.edits > 0 ? 1 + roll(pen, pen->shape.edits) : chance(pen, 20);
    for (; edits > 0; edits--) {
        author_edit(pen);
    }
    uint32_t others = roll(pen, 4 + pen->teams / 4);
    for (uint32_t left = others + roll(pen, pen->shape.actors / 20 + 2); left > 0; left--) {
        uint32_t actor = roll(pen, pen->shape.actors);
        if (cast[actor].alive) {
            (left <= others ? author_other : author_set)(pen, actor);
        }
    }
}

static place next_place(author *pen, place at, bool by_cells)
{
    if (pen->shape.huddle == 1 || chance(pen, pen->shape.leaps)) {
        at = author_place(pen);
    } else {
        at.x += (int32_t)roll(pen, 4 * QUARTERS + 1) - 2 * QUARTERS;
        at.y += (int32_t)roll(pen, 4 * QUARTERS + 1) - 2 * QUARTERS;
    }
    if (by_cells) {
        at = (place){(at.x & -QUARTERS) + QUARTERS / 2, (at.y & -QUARTERS) + QUARTERS / 2};
    }
    return at;
}

/* A few actors are moved again at the end, which is in another lane. */
static bool make_moves(author *pen, role *cast, turn *next)
{
    enum { AGAIN = 8 };
    uint32_t actors = pen->shape.actors;
    next->moves = calloc(actors + AGAIN, sizeof *next->moves);
    next->by_cells = chance(pen, 30);
    pen->huddle.x += (int32_t)roll(pen, 5) - 2;
    pen->huddle.y += (int32_t)roll(pen, 5) - 2;
    /* Two busy turns in a row are drawn; the others must reach the counters often enough. */
    uint32_t moving = chance(pen, 45) ? 100 : roll(pen, 45);
    for (uint32_t i = 0; next->moves != NULL && i < actors + AGAIN; i++) {
        uint32_t actor = i < actors ? i : roll(pen, actors);
        if (cast[actor].alive && chance(pen, moving)) {
            cast[actor].at = next_place(pen, cast[actor].at, next->by_cells);
            next->moves[next->move_count++] = (move){actor, cast[actor].at};
        }
    }
    return next->moves != NULL;
}

static bool write_turns(script *self, author *pen, role *cast)
{
    for (uint32_t edits = roll(pen, pen->width * pen->height / 150); edits > 0; edits--) {
        author_edit(pen);
    }
    for (uint32_t actor = 0; actor < pen->shape.actors; actor++) {
        spawn(pen, cast, actor);
    }
    for (turn *next = self->turns; next < self->turns + self->shape.turns; next++) {
        pen->paced = false;
        if (chance(pen, 85)) {
            write_commands(pen, cast);
        }
        next->paced = pen->paced;
        if (!make_moves(pen, cast, next)) {
            return false;
        }
        next->last_line = (size_t)ftell(pen->out);
        fputs(chance(pen, 10) ? "refresh\n" : "step\n", pen->out);
        next->end = (size_t)ftell(pen->out);
    }
    return !ferror(pen->out);
}

bool script_make(script *self, uint64_t seed, uint32_t world, cli_error *error)
{
    *self = (script){.shape = shape_of(seed)};
    self->turns = calloc(self->shape.turns, sizeof *self->turns);
    role *cast = calloc(self->shape.actors, sizeof *cast);
    author pen = {.out = open_memstream(&self->text, &self->text_size),
                  .dice = random_mix(seed),
                  .shape = self->shape};
    bool ok = self->turns != NULL && cast != NULL && pen.out != NULL;
    if (ok) {
        author_settings(&pen);
        self->cell_size = pen.cell_size;
        pen.dice = random_mix(pen.dice + world);
        ok = write_turns(self, &pen, cast);
    }
    free(cast);
    return (pen.out != NULL && fclose(pen.out) == 0 && ok) || error_out_of_memory(error);
}

void script_free(script *self)
{
    for (uint32_t i = 0; self->turns != NULL && i < self->shape.turns; i++) {
        free(self->turns[i].moves);
    }
    free(self->turns);
    free(self->text);
    *self = (script){0};
}

void script_print(const script *self, uint32_t turns, FILE *out)
{
    size_t written = 0;
    for (const turn *each = self->turns; each < self->turns + turns; each++) {
        fwrite(self->text + written, 1, each->last_line - written, out);
        for (const move *one = each->moves; one < each->moves + each->move_count; one++) {
            sightline_point to = place_position(one->to, self->cell_size);
            fprintf(out, "move %u %.17g %.17g\n", one->actor, to.x, to.y);
        }
        fwrite(self->text + each->last_line, 1, each->end - each->last_line, out);
        written = each->end;
    }
}
