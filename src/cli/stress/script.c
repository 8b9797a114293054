/* Drives the random game generator for one world of a stress game. */
#include "cli/stress/script.h"

#include "cli/common/random.h"
#include "cli/random_game/scenario_writer.h"
#include "cli/stress/shapes.h"
#include "platform/assert.h"

/* A larger crowd gets no matrix, because nearly all of its pairs are in range. */
enum { MAX_CROWD_WITH_MATRIX = 1000 };

static game_shape choose_game_shape(const stress_shape *limits, uint64_t *random)
{
    game_shape shape = {.actors = limits->actors,
                        .radius = limits->radius,
                        .crowd_side = limits->crowd_side,
                        .teleport_percent = limits->teleport_percent,
                        .churn_percent = limits->churn_percent,
                        .edits = limits->edits};
    shape.width = limits->max_side - random_below(random, limits->max_side / 4);
    shape.height = limits->max_side - random_below(random, limits->max_side / 4);
    shape.teams =
        limits->min_teams + random_below(random, limits->max_teams - limits->min_teams + 1);
    shape.rules = random_below(random, 5) == 0 ? GAME_RULES_ALL : GAME_RULES_SOME;
    return shape;
}

bool stress_script_init(stress_script *script, uint64_t seed, uint32_t world, cli_error *error)
{
    stress_shape limits = stress_shape_of(seed);
    SL_ASSERT(world < limits.worlds);
    uint64_t random = random_mix(seed);
    game_shape shape = choose_game_shape(&limits, &random);
    bool allows_matrix = shape.crowd_side == 0 || shape.actors <= MAX_CROWD_WITH_MATRIX;
    *script = (stress_script){.has_matrix = allows_matrix && random_below(&random, 100) < 65};
    script->has_records = script->has_matrix && shape.width % 2 == 0;
    if (!random_game_init(&script->generator, random, shape)) {
        return error_out_of_memory(error);
    }
    /* From here on, each world draws its own random numbers. */
    script->generator.random = random_mix(script->generator.random + world);
    return true;
}

void stress_script_free(stress_script *script)
{
    random_game_free(&script->generator);
}

bool stress_script_next_turn(stress_script *script, cli_error *error)
{
    random_game *generator = &script->generator;
    game_commands_drop(&generator->commands, generator->commands.count);
    if (!random_game_generate_frame(generator, script->frame)) {
        return error_out_of_memory(error);
    }
    size_t count_before_pace = generator->commands.count;
    if (script->has_matrix && !random_game_generate_pace(generator)) {
        return error_out_of_memory(error);
    }
    script->changes_pace = generator->commands.count > count_before_pace;
    script->refreshes = random_below(&generator->random, 10) == 0;
    script->frame += !script->refreshes;
    script->turn_count++;
    return true;
}

bool stress_script_flatten_lanes(stress_script *script, cli_error *error)
{
    random_game *generator = &script->generator;
    return game_commands_flatten_lanes(&generator->commands, generator->spawn_count) ||
           error_out_of_memory(error);
}

bool stress_write_scenario(uint64_t seed, uint32_t world, uint32_t turns, FILE *out,
                           cli_error *error)
{
    stress_script script;
    bool ok = stress_script_init(&script, seed, world, error);
    if (ok) {
        fputs(script.has_records ? "# The game's matrix kept records, which a scenario cannot. Its "
                                   "pairs may differ.\n"
                                 : "",
              out);
        game_write_settings(&script.generator, script.has_matrix, out);
    }
    while (ok && script.turn_count < turns) {
        ok = stress_script_next_turn(&script, error) && stress_script_flatten_lanes(&script, error);
        if (ok) {
            game_write_commands(&script.generator, out);
            fputs(script.refreshes ? "refresh\n" : "step\n", out);
        }
    }
    stress_script_free(&script);
    return ok;
}
