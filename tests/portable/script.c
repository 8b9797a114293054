/* Each put_ function writes a comma and one member of an object. */
#include "portable/script.h"

#include <inttypes.h>
#include <stdlib.h>

#define PUT_NUMBER(out, from, member) put_number(out, #member, (double)(from)->member)
#define PUT_BOOL(out, from, member) put_bool(out, #member, (from)->member)

static void begin_call(FILE *out, const char *name)
{
    fprintf(out, "{\"call\":\"%s\"", name);
}

static void end_call(FILE *out)
{
    fputs("}\n", out);
}

/* With 17 digits, a reader gets the same double back. */
static void put_number(FILE *out, const char *key, double value)
{
    fprintf(out, ",\"%s\":%.17g", key, value);
}

static void put_bool(FILE *out, const char *key, bool value)
{
    fprintf(out, ",\"%s\":%s", key, value ? "true" : "false");
}

static void put_pair(FILE *out, const char *key, double x, double y)
{
    fprintf(out, ",\"%s\":[%.17g,%.17g]", key, x, y);
}

static void put_rect(FILE *out, sightline_rect rect)
{
    fprintf(out, ",\"rect\":[%d,%d,%d,%d]", rect.x0, rect.y0, rect.x1, rect.y1);
}

/* The items are unsigned, and have 1, 2 or 4 bytes each. */
static void put_array(FILE *out, const char *key, const void *items, size_t count, size_t item_size)
{
    fprintf(out, ",\"%s\":%s", key, items == NULL ? "null" : "[");
    for (size_t i = 0; items != NULL && i < count; i++) {
        uint32_t value = item_size == 1   ? ((const uint8_t *)items)[i]
                         : item_size == 2 ? ((const uint16_t *)items)[i]
                                          : ((const uint32_t *)items)[i];
        fprintf(out, "%u%c", value, i + 1 < count ? ',' : ']');
    }
}

static void write_map(FILE *out, const sightline_map_options *map)
{
    size_t cells = (size_t)map->width * map->height;
    begin_call(out, "map_create");
    fprintf(out, ",\"options\":{\"width\":%u,\"height\":%u", map->width, map->height);
    put_array(out, "walls", map->walls, cells, sizeof *map->walls);
    put_array(out, "heights", map->heights, cells, sizeof *map->heights);
    put_array(out, "wall_tops", map->wall_tops, cells, sizeof *map->wall_tops);
    put_array(out, "brush", map->brush, cells, sizeof *map->brush);
    fputc('}', out);
    end_call(out);
}

static void put_senses(FILE *out, const sightline_sense *senses)
{
    fputs(",\"senses\":[", out);
    for (size_t i = 0; i < SIGHTLINE_MAX_SENSES; i++) {
        const sightline_sense *sense = &senses[i];
        fprintf(out, "%s{\"effect\":%d", i > 0 ? "," : "", (int)sense->effect);
        PUT_NUMBER(out, sense, model);
        PUT_NUMBER(out, sense, finds);
        PUT_NUMBER(out, sense, coarseness);
        PUT_BOOL(out, sense, with_sight);
        PUT_BOOL(out, sense, has_target_height);
        PUT_NUMBER(out, sense, target_height);
        PUT_NUMBER(out, sense, jams);
        fputc('}', out);
    }
    fputc(']', out);
}

static void write_world(FILE *out, const sightline_world_options *world)
{
    begin_call(out, "world_create");
    fprintf(out, ",\"options\":{\"width\":%u,\"height\":%u", world->width, world->height);
    PUT_NUMBER(out, world, teams);
    PUT_NUMBER(out, world, cell_size);
    put_pair(out, "origin", world->origin.x, world->origin.y);
    PUT_NUMBER(out, world, model);
    PUT_NUMBER(out, world, tolerance);
    PUT_NUMBER(out, world, target_height);
    PUT_NUMBER(out, world, handle_tag);
    put_senses(out, world->senses);
    PUT_BOOL(out, world, tracked_contacts);
    PUT_NUMBER(out, world, timeline);
    PUT_NUMBER(out, world, lanes);
    fputc('}', out);
    end_call(out);
}

void script_write_setup(FILE *out, const random_game *game)
{
    const sightline_pair_options *pairs = &game->pair_options;
    write_map(out, &game->map_options);
    write_world(out, &game->world_options);
    begin_call(out, "pairs_enable");
    fprintf(out, ",\"options\":{\"response\":%u", pairs->response);
    PUT_NUMBER(out, pairs, budget);
    PUT_NUMBER(out, pairs, range);
    PUT_NUMBER(out, pairs, who);
    PUT_NUMBER(out, pairs, rules);
    fputc('}', out);
    end_call(out);
}

static void put_actor_options(FILE *out, const sightline_actor_options *actor)
{
    fprintf(out, ",\"options\":{\"id\":\"%" PRIu64 "\"", actor->id);
    PUT_NUMBER(out, actor, team);
    PUT_NUMBER(out, actor, type);
    put_pair(out, "position", actor->position.x, actor->position.y);
    PUT_NUMBER(out, actor, sight);
    PUT_NUMBER(out, actor, inner_sight);
    put_pair(out, "cell", actor->cell.x, actor->cell.y);
    PUT_NUMBER(out, actor, reach);
    PUT_NUMBER(out, actor, inner_reach);
    PUT_NUMBER(out, actor, eye);
    PUT_NUMBER(out, actor, facing);
    PUT_NUMBER(out, actor, cone);
    PUT_NUMBER(out, actor, width);
    PUT_NUMBER(out, actor, height);
    PUT_NUMBER(out, actor, kinds);
    PUT_NUMBER(out, actor, hide_delay);
    PUT_NUMBER(out, actor, block_top);
    PUT_BOOL(out, actor, in_cells);
    PUT_BOOL(out, actor, flying);
    PUT_BOOL(out, actor, stealth);
    PUT_BOOL(out, actor, blocks);
    PUT_BOOL(out, actor, ghost);
    PUT_BOOL(out, actor, always_visible);
    PUT_BOOL(out, actor, passenger);
    PUT_BOOL(out, actor, watcher);
    PUT_BOOL(out, actor, has_both_units);
    fputc('}', out);
}

static void put_source_options(FILE *out, const sightline_source_options *source)
{
    fprintf(out, ",\"options\":{\"sense\":%u", source->sense);
    put_pair(out, "position", source->position.x, source->position.y);
    PUT_NUMBER(out, source, radius);
    PUT_NUMBER(out, source, inner_radius);
    put_pair(out, "cell", source->cell.x, source->cell.y);
    PUT_NUMBER(out, source, reach);
    PUT_NUMBER(out, source, inner_reach);
    PUT_NUMBER(out, source, team);
    PUT_NUMBER(out, source, frames);
    PUT_NUMBER(out, source, eye);
    PUT_NUMBER(out, source, facing);
    PUT_NUMBER(out, source, cone);
    PUT_BOOL(out, source, in_cells);
    PUT_BOOL(out, source, flying);
    PUT_BOOL(out, source, own_eye);
    fputc('}', out);
}

static void begin_actor_call(FILE *out, const char *name, const game_command *command)
{
    begin_call(out, name);
    PUT_NUMBER(out, command, actor);
}

static void begin_team_call(FILE *out, const char *name, uint32_t team)
{
    begin_call(out, name);
    put_number(out, "team", team);
}

static void begin_two_team_call(FILE *out, const char *name, const game_command *command)
{
    begin_call(out, name);
    put_number(out, "from", command->team.index);
    put_number(out, "to", command->team.receiver);
}

static void begin_move(FILE *out, const game_command *command)
{
    bool in_cells = command->move.in_cells;
    if (game_command_uses_lane(command)) {
        begin_actor_call(out, in_cells ? "lane_move_to_cells" : "lane_move", command);
        PUT_NUMBER(out, &command->move, lane);
    } else {
        begin_actor_call(out, in_cells ? "actors_move_to_cells" : "actor_move", command);
    }
    if (in_cells) {
        put_pair(out, "cell", command->move.cell.x, command->move.cell.y);
    } else {
        put_pair(out, "position", command->move.position.x, command->move.position.y);
    }
}

/* `key` names the edit's value, and is NULL if it has none. */
static void begin_edit(FILE *out, const char *name, const char *key, const game_command *command)
{
    begin_call(out, name);
    put_rect(out, command->edit.rect);
    if (key != NULL) {
        put_number(out, key, command->edit.value);
    }
}

static void begin_explore(FILE *out, const game_command *command)
{
    size_t size = 0;
    uint8_t *bits = game_area_bitmap(command, &size);
    begin_team_call(out, "team_explore", command->area.team);
    put_rect(out, command->area.rect);
    put_array(out, "bits", bits, size, 1);
    PUT_BOOL(out, &command->area, on);
    free(bits);
}

void script_write_command(FILE *out, const game_command *command)
{
    switch (command->type) {
    case GAME_SPAWN:
        begin_call(out, "actor_spawn");
        put_actor_options(out, &command->set.options);
        break;
    case GAME_MOVE: begin_move(out, command); break;
    case GAME_SET:
        begin_actor_call(out, "actor_set", command);
        put_actor_options(out, &command->set.options);
        PUT_NUMBER(out, &command->set, fields);
        break;
    case GAME_REMOVE: begin_actor_call(out, "actor_remove", command); break;
    case GAME_REVEAL_ACTOR:
        begin_actor_call(out, "actor_reveal", command);
        PUT_NUMBER(out, &command->reveal, team);
        PUT_NUMBER(out, &command->reveal, frames);
        break;
    case GAME_OVERRIDE:
        begin_actor_call(out, "actor_override", command);
        PUT_NUMBER(out, &command->override, team);
        PUT_NUMBER(out, &command->override, value);
        break;
    case GAME_ADD_SOURCE:
        begin_call(out, "source_add");
        put_source_options(out, &command->add_source.options);
        if (command->actor == GAME_NO_ACTOR) {
            fputs(",\"follow\":null", out);
        } else {
            put_number(out, "follow", command->actor);
        }
        break;
    case GAME_SET_SOURCE:
        begin_call(out, "source_set");
        put_number(out, "source", command->set_source.index);
        put_source_options(out, &command->set_source.options);
        PUT_NUMBER(out, &command->set_source, fields);
        break;
    case GAME_REMOVE_SOURCE:
        begin_call(out, "source_remove");
        put_number(out, "source", command->remove_source.index);
        PUT_BOOL(out, &command->remove_source, may_be_gone);
        break;
    case GAME_WALL: begin_edit(out, "terrain_wall", "top", command); break;
    case GAME_CLEAR: begin_edit(out, "terrain_clear", NULL, command); break;
    case GAME_HEIGHT: begin_edit(out, "terrain_height", "height", command); break;
    case GAME_BRUSH: begin_edit(out, "terrain_brush", "region", command); break;
    case GAME_SHARE:
        begin_two_team_call(out, "team_share", command);
        PUT_BOOL(out, &command->team, on);
        break;
    case GAME_ALLY:
        begin_call(out, "teams_ally");
        put_array(out, "teams", command->ally.teams, GAME_ALLIANCE_TEAMS, sizeof(uint32_t));
        PUT_BOOL(out, &command->ally, on);
        break;
    case GAME_REVEAL_ALL:
        begin_team_call(out, "team_reveal_all", command->team.index);
        PUT_BOOL(out, &command->team, on);
        break;
    case GAME_EXPLORE_ALL: begin_team_call(out, "team_explore_all", command->team.index); break;
    case GAME_FORGET: begin_team_call(out, "team_forget", command->team.index); break;
    case GAME_GIVE_MAP: begin_two_team_call(out, "team_give_map", command); break;
    case GAME_EXPLORE: begin_explore(out, command); break;
    case GAME_DROP_GHOSTS:
        begin_team_call(out, "team_drop_ghosts", command->area.team);
        put_rect(out, command->area.rect);
        break;
    case GAME_SET_PACE:
        begin_call(out, "pairs_set_pace");
        PUT_NUMBER(out, &command->pace, response);
        PUT_NUMBER(out, &command->pace, budget);
        break;
    }
    end_call(out);
}

void script_write_step(FILE *out, const char *digests, const byte_array *packets, uint32_t teams)
{
    begin_call(out, "world_step");
    fprintf(out, ",\"digests\":\"%s\",\"packets\":[", digests);
    for (uint32_t team = 0; team < teams; team++) {
        fputc('"', out);
        for (size_t i = 0; i < packets[team].size; i++) {
            fprintf(out, "%02x", packets[team].bytes[i]);
        }
        fputs(team + 1 < teams ? "\"," : "\"]", out);
    }
    end_call(out);
}

void script_write_load(FILE *out, const sightline_world_options *options)
{
    begin_call(out, "world_load");
    fprintf(out, ",\"options\":{\"lanes\":%u,\"timeline\":%u}", options->lanes, options->timeline);
    end_call(out);
}
