#include "cli/stress/author.h"

#include "cli/common/array.h"

#define PICK(self, choices) ((choices)[roll(self, COUNT_OF(choices))])

/* Up to these many actors, a game may have the matrix. */
enum { MOST_DENSE = 1200, MOST_HUDDLED = 1000 };

static const char *const senses[] = {"sight",     "detect", "radar",  "jammer",
                                     "air-sight", "sonar",  "tremor", "heat"};
static const char *const kinds[] = {"ground", "air", "underwater", "ground+air", "burrowed", "all"};

static void write_pace(author *self)
{
    if (chance(self, 25)) {
        fprintf(self->out, "pairs budget=%u", self->shape.actors * (1 + roll(self, 20)));
    } else {
        fprintf(self->out, "pairs response=%u", chance(self, 40) ? 1 : 2 + roll(self, 6));
    }
}

static void write_pairs(author *self)
{
    write_pace(self);
    bool dense = self->shape.actors <= MOST_DENSE && chance(self, 35);
    fprintf(self->out, " range=%s", dense ? "all" : "sight");
    fprintf(self->out, " who=%s", chance(self, 50) ? "enemies" : "all");
    fprintf(self->out, " rules=%s\n", chance(self, 50) ? "game" : "sight");
}

static void write_sense(author *self, const char *name)
{
    static const char *const effects[] = {"see", "detect", "contact", "jam"};
    static const char *const models[] = {"open", "levels", "terrain", "range", "world"};
    fprintf(self->out, "sense %s effect=%s", name, PICK(self, effects));
    fprintf(self->out, " model=%s", PICK(self, models));
    fprintf(self->out, " finds=%s", PICK(self, kinds));
    fprintf(self->out, " coarseness=%u", roll(self, 4));
    fprintf(self->out, " with-sight=%d\n", chance(self, 10));
}

void author_settings(author *self)
{
    static const char *const models[] = {"open", "levels", "levels", "terrain"};
    static const double cell_sizes[] = {1, 1, 0.5, 78.125};
    static const uint32_t usages[] = {0, 0, 3, 10, 40};
    const shape *form = &self->shape;
    self->width = form->side - roll(self, form->side / 4);
    self->height = form->side - roll(self, form->side / 4);
    self->teams = form->least_teams + roll(self, form->most_teams - form->least_teams + 1);
    self->cell_size = PICK(self, cell_sizes);
    self->huddle = (sightline_cell){(int32_t)self->width / 3, (int32_t)self->height / 3};
    /* The quickest paths are for games without any of the rules. */
    bool plain = chance(self, 20);
    for (size_t rule = 0; rule < RULE_COUNT; rule++) {
        self->usage[rule] = plain ? 0 : PICK(self, usages);
    }

    fprintf(self->out, "grid %u %u\nteams %u\ncell-size %.17g\nmodel %s\n", self->width,
            self->height, self->teams, self->cell_size, PICK(self, models));
    fprintf(self->out, "tolerance %u\n", roll(self, 3) * 10);
    fprintf(self->out, "target-height %u\nkind burrowed\n", roll(self, 3) * 4);
    write_sense(self, "tremor");
    write_sense(self, "heat");
    self->pairs = (form->huddle == 0 || form->actors <= MOST_HUDDLED) && chance(self, 65);
    if (self->pairs) {
        write_pairs(self);
    }
}

place author_place(author *self)
{
    uint32_t huddle = self->shape.huddle * QUARTERS;
    int32_t margin = chance(self, 2) ? 3 * QUARTERS : 0;
    place at = {-margin, -margin};
    if (huddle > 0) {
        at = (place){self->huddle.x * QUARTERS, self->huddle.y * QUARTERS};
    }
    at.x += (int32_t)roll(self, huddle ? huddle : self->width * QUARTERS + 2 * (uint32_t)margin);
    at.y += (int32_t)roll(self, huddle ? huddle : self->height * QUARTERS + 2 * (uint32_t)margin);
    return at;
}

static void write_place(author *self, place at)
{
    sightline_point position = place_position(at, self->cell_size);
    fprintf(self->out, " x=%.17g y=%.17g", position.x, position.y);
}

static void write_radius(author *self, const char *key)
{
    fprintf(self->out, " %s=%.17g", key,
            roll(self, self->shape.sight * 2 + 1) * self->cell_size / 2);
}

static void write_team(author *self)
{
    if (chance(self, 3)) {
        fputs(" team=none", self->out);
    } else {
        fprintf(self->out, " team=%u", roll(self, self->teams));
    }
}

static void write_cone(author *self, const char *inner)
{
    fprintf(self->out, " cone=%u", 1 + roll(self, 360));
    if (chance(self, 50)) {
        write_radius(self, inner);
    }
}

static void write_rule(author *self, uint32_t rule, bool on)
{
    static const char *const switches[] = {"flying", "stealth",        "blocks",
                                           "ghost",  "always-visible", "passenger"};
    if (rule < COUNT_OF(switches)) {
        fprintf(self->out, " %s=%d", switches[rule], on);
        return;
    }
    switch (rule - COUNT_OF(switches)) {
    case 0: fprintf(self->out, " eye=%u", roll(self, 40)); break;
    case 1: fprintf(self->out, " facing=%u", roll(self, 360)); break;
    case 2: write_cone(self, "inner-sight"); break;
    case 3:
        fprintf(self->out, " size=%u", 1 + roll(self, chance(self, 1) ? 64 : 3));
        fprintf(self->out, "x%u", 1 + roll(self, 3));
        break;
    case 4: fprintf(self->out, " kinds=%s", PICK(self, kinds)); break;
    case 5: fprintf(self->out, " hide-delay=%u", roll(self, 5)); break;
    case 6: write_radius(self, "detect"); break;
    case 7: write_radius(self, "radar"); break;
    default: write_radius(self, senses[3 + roll(self, COUNT_OF(senses) - 3)]); break;
    }
}

void author_spawn(author *self, uint32_t actor, place at)
{
    fprintf(self->out, "spawn %u", actor);
    write_team(self);
    write_place(self, at);
    write_radius(self, "sight");
    for (uint32_t rule = 0; rule < RULE_COUNT; rule++) {
        if (chance(self, self->usage[rule])) {
            write_rule(self, rule, true);
        }
    }
    fputc('\n', self->out);
}

void author_set(author *self, uint32_t actor)
{
    fprintf(self->out, "set %u", actor);
    uint32_t rule = roll(self, RULE_COUNT);
    if (self->usage[rule] > 0) {
        write_rule(self, rule, chance(self, 50));
    } else if (chance(self, 50)) {
        write_team(self);
    } else {
        write_radius(self, "sight");
    }
    fputc('\n', self->out);
}

static uint32_t far_edge(author *self, uint32_t near, uint32_t side)
{
    uint32_t far = near + roll(self, chance(self, 50) ? 2 : 16);
    return far < side ? far : side - 1;
}

void author_edit(author *self)
{
    enum { WALL, CLEAR, HEIGHT, BRUSH };
    static const char *const verbs[] = {"wall", "clear", "height", "brush"};
    static const uint32_t edits[] = {WALL, WALL, WALL, CLEAR, CLEAR, HEIGHT, HEIGHT, BRUSH};
    uint32_t edit = PICK(self, edits);
    uint32_t x0 = roll(self, self->width);
    uint32_t y0 = roll(self, self->height);
    uint32_t x1 = far_edge(self, x0, self->width);
    uint32_t y1 = far_edge(self, y0, self->height);
    fprintf(self->out, "%s %u %u %u %u", verbs[edit], x0, y0, x1, y1);
    if (edit == WALL && chance(self, 25)) {
        fprintf(self->out, " top=%u", 1 + roll(self, 30));
    } else if (edit == HEIGHT) {
        fprintf(self->out, " %u", roll(self, chance(self, 3) ? 65536 : 40));
    } else if (edit == BRUSH) {
        fprintf(self->out, " %u", roll(self, 4));
    }
    fputc('\n', self->out);
}

static void write_source(author *self, uint32_t actor)
{
    uint32_t id = roll(self, SOURCE_IDS);
    if (self->sources[id] && chance(self, 50)) {
        self->sources[id] = false;
        fprintf(self->out, "remove-source %u", id);
        return;
    }
    self->sources[id] = true;
    fprintf(self->out, "source %u %s", id, PICK(self, senses));
    write_radius(self, "radius");
    bool has_parent = chance(self, 50);
    if (has_parent) {
        fprintf(self->out, " follow=%u", actor);
    } else {
        write_place(self, author_place(self));
        fprintf(self->out, " eye=%u", roll(self, 40));
        fprintf(self->out, " facing=%u", roll(self, 360));
    }
    if (!has_parent || chance(self, 50)) {
        fprintf(self->out, " team=%u", roll(self, self->teams));
    }
    if (chance(self, 30)) {
        write_cone(self, "inner-radius");
    }
    if (chance(self, 40)) {
        fprintf(self->out, " frames=%u", 1 + roll(self, 5));
    }
}

static void write_reveal(author *self, uint32_t team, uint32_t actor)
{
    fprintf(self->out, "reveal team=%u frames=%u", team, 1 + roll(self, 5));
    if (chance(self, 50)) {
        fprintf(self->out, " actor=%u", actor);
    } else {
        write_place(self, author_place(self));
        write_radius(self, "radius");
    }
}

void author_other(author *self, uint32_t actor)
{
    uint32_t team = roll(self, self->teams);
    uint32_t other = roll(self, self->teams);
    uint32_t kind = roll(self, 20);
    if (kind < 4) {
        fprintf(self->out, "share %u %u %d", team, other, chance(self, 50));
    } else if (kind < 6) {
        fprintf(self->out, "reveal-all %u %d", team, chance(self, 30));
    } else if (kind < 8) {
        fprintf(self->out, "%s %u", chance(self, 30) ? "explore-all" : "forget", team);
    } else if (kind < 12) {
        write_reveal(self, team, actor);
    } else if (kind < 13 && self->pairs) {
        self->paced = true;
        write_pace(self);
    } else {
        write_source(self, actor);
    }
    fputc('\n', self->out);
}
