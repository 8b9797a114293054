#include "support/script.h"

#include <string.h>

#include "support/testing.h"

#define BASIC_FIELDS                                                                         \
    (SIGHTLINE_SET_TEAM | SIGHTLINE_SET_POSITION | SIGHTLINE_SET_SIGHT | SIGHTLINE_SET_EYE | \
     SIGHTLINE_SET_FLYING)
#define ALL_FIELDS (2 * SIGHTLINE_SET_PASSENGER - 1)

static command *append(script *it, command_kind kind)
{
    it->commands = room_for_one_more(it->commands, it->command_count, sizeof *it->commands);
    command *added = &it->commands[it->command_count++];
    *added = (command){.kind = kind, .actor = REF_NOBODY, .lane = SCRIPT_NO_LANE};
    return added;
}

/* Often the newest, so that several commands meet on one actor within one frame. */
static script_actor *pick_actor(script *it)
{
    uint32_t count = (uint32_t)it->living_count;
    return &it->living[rng_percent(&it->random, 20) ? count - 1 : rng_below(&it->random, count)];
}

static void write_spawn(script *it)
{
    script_actor actor = {it->actor_count++, script_place(it)};
    it->living = room_for_one_more(it->living, it->living_count, sizeof actor);
    it->living[it->living_count++] = actor;
    command *spawn = append(it, COMMAND_SPAWN);
    spawn->actor = actor.number;
    spawn->options = script_actor_options(it, actor.cell);
    spawn->options.id = SCRIPT_FIRST_ID + actor.number;
}

static void write_remove(script *it)
{
    script_actor *actor = pick_actor(it);
    append(it, COMMAND_REMOVE)->actor = actor->number;
    for (size_t i = 0; i < it->source_count; i++) {
        if (it->sources[i].leader == actor->number) {
            it->sources[i].last_frame = 0;
        }
    }
    *actor = it->living[--it->living_count];
}

static void write_move(script *it, script_actor *actor, uint32_t lane, bool in_cells)
{
    if (it->shape.crowd_side > 0 || rng_percent(&it->random, 12)) {
        actor->cell = script_place(it);
    } else {
        actor->cell.x += it->shape.width > 1 ? rng_between(&it->random, -1, 1) : 0;
        actor->cell.y += it->shape.height > 1 ? rng_between(&it->random, -1, 1) : 0;
    }
    command *move = append(it, COMMAND_MOVE);
    move->actor = actor->number;
    move->lane = lane;
    move->fields = SIGHTLINE_SET_POSITION;
    move->options.in_cells = in_cells;
    move->options.cell = actor->cell;
    move->options.position = script_point_in(it, actor->cell);
}

static void write_moves(script *it, uint32_t percent)
{
    uint32_t lane =
        rng_percent(&it->random, 40) ? rng_below(&it->random, SCRIPT_LANES) : SCRIPT_NO_LANE;
    bool in_cells = rng_percent(&it->random, 30);
    for (size_t i = 0; i < it->living_count; i++) {
        if (rng_percent(&it->random, percent)) {
            write_move(it, &it->living[i], lane, in_cells);
        }
    }
}

static void write_sets(script *it)
{
    uint32_t fields = (uint32_t)rng_next(&it->random);
    if (rng_percent(&it->random, 50)) {
        fields = 1U << rng_below(&it->random, 16);
    }
    fields &= it->shape.all_rules ? ALL_FIELDS : BASIC_FIELDS;
    fields = fields != 0 ? fields : SIGHTLINE_SET_TEAM;
    for (int32_t left = rng_between(&it->random, 1, 3); left > 0; left--) {
        script_actor *actor = pick_actor(it);
        sightline_cell cell = script_place(it);
        actor->cell = fields & SIGHTLINE_SET_POSITION ? cell : actor->cell;
        command *set = append(it, COMMAND_SET);
        set->actor = actor->number;
        set->fields = fields;
        set->options = script_actor_options(it, cell);
    }
}

static void write_edit(script *it)
{
    command *edit = append(it, COMMAND_EDIT);
    edit->edit = (ref_edit)rng_below(&it->random, it->shape.all_rules ? 4 : REF_BRUSH);
    edit->rect = script_rect(it);
    if (edit->edit == REF_BRUSH) {
        edit->value = rng_below(&it->random, 3);
    } else if (edit->edit == REF_HEIGHT || (it->shape.all_rules && rng_percent(&it->random, 50))) {
        edit->value = script_height(it);
    }
}

static void write_reveal(script *it)
{
    command *reveal = append(it, COMMAND_REVEAL);
    reveal->actor = pick_actor(it)->number;
    reveal->team = script_team(it);
    reveal->value = 1 + rng_below(&it->random, 5);
}

static void write_source(script *it, uint64_t frame)
{
    command *add = append(it, COMMAND_ADD_SOURCE);
    add->source = it->source_count++;
    add->source_options = script_source_options(it);
    if (rng_percent(&it->random, 65)) {
        add->actor = pick_actor(it)->number;
        if (rng_percent(&it->random, 75)) {
            add->source_options.team = SIGHTLINE_TEAM_OF_ACTOR;
        }
    }
    uint32_t frames = add->source_options.frames;
    it->sources = room_for_one_more(it->sources, add->source, sizeof *it->sources);
    it->sources[add->source] =
        (script_source){add->actor, frames > 0 ? frame + frames : REF_FOREVER};
}

/* Spares a source whose last frame may be running. */
static void write_source_removal(script *it, uint64_t frame)
{
    size_t source = rng_below(&it->random, (uint32_t)it->source_count);
    if (source < it->source_count && it->sources[source].last_frame > frame + 1) {
        it->sources[source].last_frame = 0;
        append(it, COMMAND_REMOVE_SOURCE)->source = source;
    }
}

static void write_switch(script *it)
{
    static const command_kind kinds[] = {COMMAND_SHARE,      COMMAND_SHARE,       COMMAND_SHARE,
                                         COMMAND_REVEAL_ALL, COMMAND_EXPLORE_ALL, COMMAND_FORGET};
    command *change = append(it, kinds[rng_below(&it->random, COUNT_OF(kinds))]);
    change->team = script_team(it);
    change->other_team = script_team(it);
    change->value = rng_percent(&it->random, change->kind == COMMAND_SHARE ? 40 : 25);
}

static void write_any(script *it, uint64_t frame)
{
    switch (it->living_count == 0 ? 0 : rng_below(&it->random, it->shape.all_rules ? 13 : 6)) {
    case 0: write_spawn(it); break;
    case 1: write_remove(it); break;
    case 2: write_moves(it, 10); break;
    case 3: write_edit(it); break;
    case 4:
    case 5:
    case 6: write_sets(it); break;
    case 7: write_reveal(it); break;
    case 8:
    case 9: write_source(it, frame); break;
    case 10: write_source_removal(it, frame); break;
    default: write_switch(it); break;
    }
}

static void write_births_and_deaths(script *it)
{
    if (rng_percent(&it->random, 6)) {
        size_t survivors = rng_below(&it->random, (uint32_t)it->living_count);
        while (it->living_count > survivors) {
            write_remove(it);
        }
    }
    if (it->actor_count == 0 || rng_percent(&it->random, 40)) {
        while (it->living_count < it->shape.actors) {
            write_spawn(it);
        }
    }
}

void script_write(script *it, uint64_t frame)
{
    static const uint32_t moving_percents[] = {0, 5, 30, 100};
    bool quiet = it->actor_count > 0 && !it->shape.tidal && rng_percent(&it->random, 25);
    if (quiet) {
        if (rng_percent(&it->random, 70)) {
            write_any(it, frame);
        }
        return;
    }
    write_births_and_deaths(it);
    uint32_t tide = frame % 3 == 2 ? 10 : 100;
    write_moves(it, it->shape.tidal ? tide : moving_percents[rng_below(&it->random, 4)]);
    for (uint32_t left = rng_below(&it->random, 14 + it->shape.actors / 64); left > 0; left--) {
        write_any(it, frame);
    }
}

void script_drop(script *it, size_t count)
{
    it->command_count -= count;
    if (it->command_count > 0) {
        memmove(it->commands, it->commands + count, it->command_count * sizeof *it->commands);
    }
}
