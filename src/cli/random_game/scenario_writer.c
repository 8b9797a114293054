/* Writes the settings and commands of a random game as scenario text. */
#include "cli/random_game/scenario_writer.h"

#include "cli/common/array.h"
#include "platform/assert.h"
#include "platform/intrinsics.h"

#include <inttypes.h>
#include <math.h>

/* The last two senses and the last kind are the game's own, and the scenario defines them. */
static const char *const sense_names[SIGHTLINE_MAX_SENSES] = {
    "sight", "detect", "radar", "jammer", "air-sight", "sonar", "tremor", "heat"};
static const char *const kind_names[] = {"ground", "air", "underwater", "burrowed"};
static const char *const model_names[] = {"open", "levels", "terrain", "range", "world"};
static const char *const override_names[] = {"auto", "show", "hide"};
static const char *const who_names[] = {"all", "enemies", "watchers"};
static const char *const effect_names[] = {"see", "detect", "contact", "jam"};

/* Writes '=', and the names whose bits are set. */
static void write_names(const char *const *names, uint32_t bits, FILE *out)
{
    for (char separator = '='; bits != 0; bits &= bits - 1, separator = '+') {
        fprintf(out, "%c%s", separator, names[sl_lowest_bit(bits)]);
    }
}

static void write_kinds(const char *key, uint32_t kinds, FILE *out)
{
    if (kinds == 0 || kinds == SIGHTLINE_KIND_ALL) {
        fprintf(out, " %s=%s", key, kinds == 0 ? "none" : "all");
        return;
    }
    SL_ASSERT(kinds >> COUNT_OF(kind_names) == 0);
    fprintf(out, " %s", key);
    write_names(kind_names, kinds, out);
}

/* `finds` is left out if it is the default, because that can hold kinds that have no name. */
static void write_senses(const sightline_sense *senses, FILE *out)
{
    sightline_world_options defaults = sightline_world_defaults(0, 0);
    fprintf(out, "kind %s\n", kind_names[COUNT_OF(kind_names) - 1]);
    for (uint32_t i = 0; i < SIGHTLINE_MAX_SENSES; i++) {
        const sightline_sense *sense = &senses[i];
        fprintf(out, "sense %s", sense_names[i]);
        if (sense->finds != defaults.senses[i].finds || i > SIGHTLINE_SENSE_SONAR) {
            write_kinds("finds", sense->finds, out);
        }
        if (i != SIGHTLINE_SENSE_SIGHT) {
            fprintf(out, " effect=%s model=%s coarseness=%u with-sight=%d",
                    effect_names[sense->effect], model_names[sense->model], sense->coarseness,
                    sense->with_sight);
        }
        if (sense->has_target_height) {
            fprintf(out, " target-height=%u", sense->target_height);
        }
        fputc('\n', out);
    }
    for (uint32_t i = 0; i < SIGHTLINE_MAX_SENSES; i++) {
        if (senses[i].jams != 0) {
            fprintf(out, "sense %s jams", sense_names[i]);
            write_names(sense_names, senses[i].jams, out);
            fputc('\n', out);
        }
    }
}

static void write_pace(uint32_t response, uint64_t budget, FILE *out)
{
    if (budget > 0) {
        fprintf(out, "pairs budget=%" PRIu64, budget);
    } else {
        fprintf(out, "pairs response=%u", response);
    }
}

static void write_edit(game_command_type type, sightline_rect rect, uint32_t value, FILE *out)
{
    static const char *const names[] = {[GAME_WALL] = "wall",
                                        [GAME_CLEAR] = "clear",
                                        [GAME_HEIGHT] = "height",
                                        [GAME_BRUSH] = "brush"};
    SL_ASSERT(type >= GAME_WALL && type <= GAME_BRUSH);
    fprintf(out, "%s %d %d %d %d", names[type], rect.x0, rect.y0, rect.x1, rect.y1);
    if (type != GAME_CLEAR) {
        fprintf(out, type == GAME_WALL ? " top=%u" : " %u", value);
    }
}

/* Returns the value of the edit of that type which gives the cell its state in the map, or -1 if
 * the cell needs no such edit. */
static int32_t edit_value_at(const sightline_map_options *map, game_command_type type, size_t cell)
{
    if (type == GAME_WALL) {
        if (map->walls == NULL || map->walls[cell] == 0) {
            return -1;
        }
        return map->wall_tops != NULL ? map->wall_tops[cell] : 0;
    }
    const uint16_t *layer = type == GAME_HEIGHT ? map->heights : map->brush;
    return layer != NULL && layer[cell] > 0 ? layer[cell] : -1;
}

/* Writes one edit for each run of equal cells in a row. */
static void write_layer(const sightline_map_options *map, game_command_type type, FILE *out)
{
    for (int32_t y = 0; y < (int32_t)map->height; y++) {
        size_t row = (size_t)y * map->width;
        for (uint32_t x = 0, end = 0; x < map->width; x = end) {
            int32_t value = edit_value_at(map, type, row + x);
            while (end < map->width && edit_value_at(map, type, row + end) == value) {
                end++;
            }
            if (value >= 0) {
                sightline_rect run = {(int32_t)x, y, (int32_t)end - 1, y};
                write_edit(type, run, (uint32_t)value, out);
                fputc('\n', out);
            }
        }
    }
}

void game_write_settings(const random_game *game, bool has_matrix, FILE *out)
{
    const sightline_world_options *world = &game->world_options;
    fprintf(out, "grid %u %u\nteams %u\ncell-size %.17g\n", world->width, world->height,
            world->teams, world->cell_size);
    fprintf(out, "origin %.17g %.17g\n", world->origin.x, world->origin.y);
    fprintf(out, "model %s\ntolerance %u\ntarget-height %u\n", model_names[world->model],
            world->tolerance, world->target_height);
    write_senses(world->senses, out);
    if (has_matrix) {
        const sightline_pair_options *pairs = &game->pair_options;
        write_pace(pairs->response, pairs->budget, out);
        fprintf(out, " range=%s who=%s rules=%s\n",
                pairs->range == SIGHTLINE_PAIR_RANGE_ALL ? "all" : "sight", who_names[pairs->who],
                pairs->rules == SIGHTLINE_PAIR_RULES_GAME ? "game" : "sight");
    }
    write_layer(&game->map_options, GAME_WALL, out);
    write_layer(&game->map_options, GAME_HEIGHT, out);
    write_layer(&game->map_options, GAME_BRUSH, out);
}

/* A scenario has only world units. These two functions give the position and the radius that the
 * library turns into the same cell and the same reach. */
static sightline_point centre_of(sightline_cell cell, const sightline_world_options *world)
{
    return (sightline_point){world->origin.x + (cell.x + 0.5) * world->cell_size,
                             world->origin.y + (cell.y + 0.5) * world->cell_size};
}

static double radius_of(int32_t reach, double cell_size)
{
    return reach == SIGHTLINE_REACH_NONE ? 0 : sqrt(reach + 0.5) * cell_size;
}

static void write_number_if(bool wanted, const char *key, double value, FILE *out)
{
    if (wanted) {
        fprintf(out, " %s=%.17g", key, value);
    }
}

static void write_actor_options(sightline_actor_options options, uint32_t fields,
                                const sightline_world_options *world, FILE *out)
{
    if (options.in_cells) {
        options.position = centre_of(options.cell, world);
        options.sight = radius_of(options.reach, world->cell_size);
        options.inner_sight = radius_of(options.inner_reach, world->cell_size);
    }
    if ((fields & SIGHTLINE_SET_TEAM) && options.team == SIGHTLINE_TEAM_NONE) {
        fputs(" team=none", out);
    } else {
        write_number_if(fields & SIGHTLINE_SET_TEAM, "team", options.team, out);
    }
    write_number_if(fields & SIGHTLINE_SET_POSITION, "x", options.position.x, out);
    write_number_if(fields & SIGHTLINE_SET_POSITION, "y", options.position.y, out);
    write_number_if(fields & SIGHTLINE_SET_SIGHT, "sight", options.sight, out);
    write_number_if(fields & SIGHTLINE_SET_INNER_SIGHT, "inner-sight", options.inner_sight, out);
    write_number_if(fields & SIGHTLINE_SET_EYE, "eye", options.eye, out);
    write_number_if(fields & SIGHTLINE_SET_FACING, "facing", options.facing, out);
    write_number_if(fields & SIGHTLINE_SET_CONE, "cone", options.cone, out);
    write_number_if(fields & SIGHTLINE_SET_HIDE_DELAY, "hide-delay", options.hide_delay, out);
    write_number_if(fields & SIGHTLINE_SET_FLYING, "flying", options.flying, out);
    write_number_if(fields & SIGHTLINE_SET_STEALTH, "stealth", options.stealth, out);
    write_number_if(fields & SIGHTLINE_SET_BLOCKS, "blocks", options.blocks, out);
    write_number_if(fields & SIGHTLINE_SET_GHOST, "ghost", options.ghost, out);
    write_number_if(fields & SIGHTLINE_SET_ALWAYS_VISIBLE, "always-visible", options.always_visible,
                    out);
    write_number_if(fields & SIGHTLINE_SET_PASSENGER, "passenger", options.passenger, out);
    write_number_if(fields & SIGHTLINE_SET_BLOCK_TOP, "block-top", options.block_top, out);
    write_number_if(fields & SIGHTLINE_SET_WATCHER, "watcher", options.watcher, out);
    if (fields & SIGHTLINE_SET_SIZE) {
        fprintf(out, " size=%ux%u", options.width, options.height);
    }
    if (fields & SIGHTLINE_SET_KINDS) {
        write_kinds("kinds", options.kinds, out);
    }
}

static void write_move(const game_command *command, const sightline_world_options *world, FILE *out)
{
    SL_ASSERT(command->move.lane == GAME_NO_LANE);
    sightline_point to =
        command->move.in_cells ? centre_of(command->move.cell, world) : command->move.position;
    fprintf(out, "move %" PRIu64 " %.17g %.17g", command->actor_id, to.x, to.y);
}

static sightline_source_options in_world_units(sightline_source_options options,
                                               const sightline_world_options *world)
{
    if (options.in_cells) {
        options.position = centre_of(options.cell, world);
        options.radius = radius_of(options.reach, world->cell_size);
        options.inner_radius = radius_of(options.inner_reach, world->cell_size);
    }
    return options;
}

static void write_source_change(const game_command *command, const sightline_world_options *world,
                                FILE *out)
{
    sightline_source_options options = in_world_units(command->set_source.options, world);
    uint32_t fields = command->set_source.fields;
    fprintf(out, "set-source %u", command->set_source.index);
    write_number_if(fields & SIGHTLINE_SET_TEAM, "team", options.team, out);
    write_number_if(fields & SIGHTLINE_SET_POSITION, "x", options.position.x, out);
    write_number_if(fields & SIGHTLINE_SET_POSITION, "y", options.position.y, out);
    write_number_if(fields & SIGHTLINE_SET_SIGHT, "radius", options.radius, out);
    write_number_if(fields & SIGHTLINE_SET_INNER_SIGHT, "inner-radius", options.inner_radius, out);
    write_number_if(fields & SIGHTLINE_SET_EYE, "eye", options.eye, out);
    write_number_if(fields & SIGHTLINE_SET_FACING, "facing", options.facing, out);
    write_number_if(fields & SIGHTLINE_SET_CONE, "cone", options.cone, out);
}

/* A scenario has no bitmaps, so such a command becomes one line for each cell. */
static void write_explore(const game_command *command, FILE *out)
{
    sightline_rect rect = command->area.rect;
    if (command->area.pattern == 0) {
        fprintf(out, "explore %u %d %d %d %d %d", command->area.team, rect.x0, rect.y0, rect.x1,
                rect.y1, command->area.on);
        return;
    }
    for (int32_t y = rect.y0; y <= rect.y1; y++) {
        for (int32_t x = rect.x0; x <= rect.x1; x++) {
            if (game_area_has(command, x, y)) {
                fprintf(out, "explore %u %d %d %d %d %d\n", command->area.team, x, y, x, y,
                        command->area.on);
            }
        }
    }
}

static void write_source(const game_command *command, const sightline_world_options *world,
                         FILE *out)
{
    sightline_source_options options = in_world_units(command->add_source.options, world);
    fprintf(out, "source %u %s radius=%.17g inner-radius=%.17g cone=%u", command->add_source.index,
            sense_names[options.sense], options.radius, options.inner_radius, options.cone);
    write_number_if(options.team != SIGHTLINE_TEAM_OF_ACTOR, "team", options.team, out);
    write_number_if(options.frames > 0, "frames", options.frames, out);
    if (command->actor != GAME_NO_ACTOR) {
        fprintf(out, " follow=%" PRIu64, command->actor_id);
        write_number_if(options.own_eye, "eye", options.eye, out);
    } else {
        fprintf(out, " x=%.17g y=%.17g eye=%u facing=%u flying=%d", options.position.x,
                options.position.y, options.eye, options.facing, options.flying);
    }
}

static void write_command(const game_command *command, const sightline_world_options *world,
                          FILE *out)
{
    uint64_t id = command->actor_id;
    switch (command->type) {
    case GAME_SPAWN:
    case GAME_SET:
        fprintf(out, "%s %" PRIu64, command->type == GAME_SPAWN ? "spawn" : "set", id);
        write_actor_options(command->set.options, command->set.fields, world, out);
        break;
    case GAME_MOVE: write_move(command, world, out); break;
    case GAME_REMOVE: fprintf(out, "remove %" PRIu64, id); break;
    case GAME_REVEAL_ACTOR:
        fprintf(out, "reveal team=%u actor=%" PRIu64 " frames=%u", command->reveal.team, id,
                command->reveal.frames);
        break;
    case GAME_ADD_SOURCE: write_source(command, world, out); break;
    case GAME_SET_SOURCE: write_source_change(command, world, out); break;
    case GAME_OVERRIDE:
        fprintf(out, "override team=%u actor=%" PRIu64 " %s", command->override.team, id,
                override_names[command->override.value]);
        break;
    case GAME_GIVE_MAP:
        fprintf(out, "give-map %u %u", command->team.index, command->team.receiver);
        break;
    case GAME_EXPLORE: write_explore(command, out); break;
    case GAME_DROP_GHOSTS:
        fprintf(out, "drop-ghosts %u %d %d %d %d", command->area.team, command->area.rect.x0,
                command->area.rect.y0, command->area.rect.x1, command->area.rect.y1);
        break;
    case GAME_REMOVE_SOURCE: fprintf(out, "remove-source %u", command->remove_source.index); break;
    case GAME_WALL:
    case GAME_CLEAR:
    case GAME_HEIGHT:
    case GAME_BRUSH: write_edit(command->type, command->edit.rect, command->edit.value, out); break;
    case GAME_SHARE:
        fprintf(out, "share %u %u %d", command->team.index, command->team.receiver,
                command->team.on);
        break;
    case GAME_ALLY:
        fprintf(out, "ally %u %u %u %d", command->ally.teams[0], command->ally.teams[1],
                command->ally.teams[2], command->ally.on);
        break;
    case GAME_REVEAL_ALL:
        fprintf(out, "reveal-all %u %d", command->team.index, command->team.on);
        break;
    case GAME_EXPLORE_ALL: fprintf(out, "explore-all %u", command->team.index); break;
    case GAME_FORGET: fprintf(out, "forget %u", command->team.index); break;
    case GAME_SET_PACE: write_pace(command->pace.response, command->pace.budget, out); break;
    }
    fputc('\n', out);
}

void game_write_commands(const random_game *game, FILE *out)
{
    for (size_t i = 0; i < game->commands.count; i++) {
        const game_command *command = &game->commands.items[i];
        /* Only packets show a type, so a scenario has no key for it. */
        if (command->type != GAME_SET || command->set.fields != SIGHTLINE_SET_TYPE) {
            write_command(command, &game->world_options, out);
        }
    }
}
