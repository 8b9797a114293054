#include "cli/read/scenario.h"

#include "cli/common/array.h"
#include "cli/read/grammar.h"

struct early_edit {
    order_kind kind;
    uint64_t line;
    edit_order edit;
};

static read_result next_command(scenario *self, words *line, char **rest, problem *why)
{
    read_result result;
    while ((result = lines_next(&self->input, why)) == READ_OK) {
        *rest = words_start(line, self->input.text);
        if (line->command != NULL) {
            break;
        }
    }
    return result;
}

static bool parse_order(scenario *self, words *line, char *rest, order *parsed, problem *why)
{
    parsed->line = self->input.number;
    return words_split(line, rest, why) && grammar_parse(line, &self->head.names, parsed, why);
}

static bool is_edit(order_kind kind)
{
    return kind == ORDER_WALL || kind == ORDER_CLEAR || kind == ORDER_HEIGHT || kind == ORDER_BRUSH;
}

static bool keep_edit(scenario *self, const order *edit, problem *why)
{
    if (self->edit_count == MAX_EARLY_EDITS) {
        return problem_input(why, "past the limit of %d edits among the settings; use a map file",
                             MAX_EARLY_EDITS);
    }
    early_edit *edits =
        array_reserve(self->edits, &self->edit_capacity, self->edit_count + 1, sizeof *edits);
    if (edits == NULL) {
        return problem_memory(why);
    }
    self->edits = edits;
    edits[self->edit_count++] = (early_edit){edit->kind, edit->line, edit->edit};
    return true;
}

static bool take_early_line(scenario *self, words *line, char *rest, problem *why)
{
    if (is_terrain_setting(line->command) && self->edit_count > 0) {
        return problem_input(why, "%s must come before the edit of terrain in line %llu",
                             line->command, (unsigned long long)self->edits[0].line);
    }
    if (is_setting(line->command)) {
        return preamble_take(&self->head, line, rest, self->input.number, why);
    }
    if (!parse_order(self, line, rest, &self->first, why)) {
        return false;
    }
    if (((self->head.settings.given | self->flags_given) & SETTINGS_OF_TERRAIN) == 0) {
        return problem_input(why, "%s needs a grid, a map or a heightmap before it", line->command);
    }
    if (is_edit(self->first.kind)) {
        return keep_edit(self, &self->first, why);
    }
    self->has_first = true;
    return true;
}

bool scenario_start(scenario *self, FILE *stream, const char *name, const settings *flags,
                    problem *why)
{
    preamble blank;
    preamble_start(&blank, name);
    return scenario_resume(self, stream, name, flags, &blank.settings, &blank.names, why);
}

bool scenario_resume(scenario *self, FILE *stream, const char *name, const settings *flags,
                     const settings *earlier, const vocabulary *names, problem *why)
{
    *self = (scenario){.head = {.settings = *earlier, .names = *names, .file = name},
                       .flags_given = flags->given};
    lines_start(&self->input, stream);

    while (!self->has_first) {
        words line;
        char *rest = NULL;
        read_result result = next_command(self, &line, &rest, why);
        if (result == READ_END) {
            break;
        }
        if (result == READ_FAILED || !take_early_line(self, &line, rest, why)) {
            return problem_at(why, name, self->input.number);
        }
    }
    settings_override(&self->head.settings, flags);
    return true;
}

static bool take_late_line(scenario *self, words *line, char *rest, order *next, problem *why)
{
    if (same_name(line->command, "pairs") && settings_want_pairs(&self->head.settings)) {
        next->line = self->input.number;
        return words_split(line, rest, why) && parse_pace(line, next, why);
    }
    if (is_setting(line->command)) {
        return problem_input(why, "%s is a setting, and must come before play begins in line %llu",
                             line->command, (unsigned long long)self->first.line);
    }
    return parse_order(self, line, rest, next, why);
}

static read_result read_order(scenario *self, order *next, problem *why)
{
    words line;
    char *rest = NULL;
    read_result result = next_command(self, &line, &rest, why);
    if (result == READ_OK && !take_late_line(self, &line, rest, next, why)) {
        result = READ_FAILED;
    }
    if (result == READ_FAILED) {
        problem_at(why, self->head.file, self->input.number);
    }
    return result;
}

read_result scenario_next(scenario *self, order *next, problem *why)
{
    if (self->edits_taken < self->edit_count) {
        const early_edit *edit = &self->edits[self->edits_taken++];
        *next = (order){.kind = edit->kind, .line = edit->line, .edit = edit->edit};
        return READ_OK;
    }
    if (self->has_first) {
        self->has_first = false;
        *next = self->first;
        return READ_OK;
    }
    /* A flag overrides the file's pace all the way through. */
    read_result result;
    do {
        result = read_order(self, next, why);
    } while (result == READ_OK && next->kind == ORDER_PACE &&
             (self->flags_given & SETTINGS_OF_PACE));
    return result;
}

void scenario_free(scenario *self)
{
    preamble_free(&self->head);
    free(self->edits);
}
