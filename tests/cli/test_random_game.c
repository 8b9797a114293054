/* Counts what the random game generator produces, so that no command or option silently drops out
 * of the tests or out of `sightline stress`. */
#include "cli/random_game/random_game.h"
#include "cli/stress/script.h"
#include "cli/stress/shapes.h"
#include "support/testing.h"

enum { MAX_FEATURES = 256 };

/* A feature is a condition on a game or a command. It is named by its source text. */
typedef struct feature_count {
    const char *condition;
    uint32_t value; /* This tells apart the features that one loop counts. */
    uint64_t count;
} feature_count;

typedef struct feature_table {
    feature_count features[MAX_FEATURES];
    size_t size;
} feature_table;

static void count_feature(feature_table *table, const char *condition, uint32_t value, bool holds)
{
    size_t i = 0;
    while (i < table->size &&
           (table->features[i].condition != condition || table->features[i].value != value)) {
        i++;
    }
    if (i == table->size) {
        assert_true(table->size < MAX_FEATURES);
        table->features[table->size++] = (feature_count){condition, value, 0};
    }
    table->features[i].count += holds;
}

#define COUNT(table, condition) count_feature(table, #condition, 0, condition)

/* Counts each of the values from 0 to count - 1 as a feature. */
#define COUNT_VALUES(table, expression, count) \
    count_values(table, #expression, (uint32_t)(expression), count)

static void count_values(feature_table *table, const char *name, uint32_t actual, uint32_t count)
{
    for (uint32_t value = 0; value < count; value++) {
        count_feature(table, name, value, actual == value);
    }
}

static void count_setup(feature_table *table, const random_game *game)
{
    const sightline_world_options *world = &game->world_options;
    COUNT_VALUES(table, world->model, SIGHTLINE_MODEL_TERRAIN + 1);
    COUNT(table, world->cell_size != 1);
    COUNT(table, world->tolerance > 0);
    COUNT(table, world->target_height > 0);
    COUNT(table, (world->senses[SIGHTLINE_SENSE_SIGHT].finds & SIGHTLINE_KIND_GROUND) == 0);
    COUNT(table, world->senses[SIGHTLINE_SENSE_RADAR].model != SIGHTLINE_MODEL_RANGE);
    for (uint32_t i = SIGHTLINE_SENSE_SONAR + 1; i < SIGHTLINE_MAX_SENSES; i++) {
        const sightline_sense *sense = &world->senses[i];
        COUNT_VALUES(table, sense->effect, SIGHTLINE_EFFECT_JAM + 1);
        COUNT_VALUES(table, sense->model, SIGHTLINE_MODEL_OF_WORLD + 1);
        COUNT_VALUES(table, sense->coarseness, SIGHTLINE_MAX_COARSENESS + 1);
        COUNT_VALUES(table, sense->with_sight, 2);
        COUNT(table, sense->finds == SIGHTLINE_KIND_ALL);
    }
    COUNT_VALUES(table, game->map_options.walls != NULL, 2);
    COUNT_VALUES(table, game->map_options.heights != NULL, 2);
    COUNT_VALUES(table, game->map_options.wall_tops != NULL, 2);
    COUNT_VALUES(table, game->map_options.brush != NULL, 2);
    COUNT_VALUES(table, game->pair_options.range, 2);
    COUNT_VALUES(table, game->pair_options.who, 3);
    COUNT_VALUES(table, game->pair_options.rules, 2);
    COUNT(table, game->pair_options.response > 1);
    COUNT(table, game->pair_options.budget > 0);
}

static void count_spawn(feature_table *table, const sightline_actor_options *actor)
{
    COUNT(table, actor->team == SIGHTLINE_TEAM_NONE);
    COUNT(table, actor->in_cells && actor->reach == SIGHTLINE_REACH_NONE);
    COUNT(table, actor->in_cells && actor->cell.x == -1);
    COUNT(table, actor->in_cells && actor->cell.x < -1000000);
    COUNT(table, !actor->in_cells && actor->sight == 0);
    COUNT(table, actor->cone < 360 && actor->facing > 0 && actor->inner_sight > 0);
    COUNT(table, actor->eye > 1);
    COUNT(table, actor->width > 32);
    COUNT(table, actor->height > 1);
    COUNT(table, actor->kinds == SIGHTLINE_KIND_AIR);
    COUNT(table, actor->kinds == SIGHTLINE_KIND_ALL);
    COUNT(table, actor->hide_delay > 0);
    COUNT(table, actor->flying);
    COUNT(table, actor->stealth);
    COUNT(table, actor->blocks);
    COUNT(table, actor->ghost);
    COUNT(table, actor->always_visible);
    COUNT(table, actor->passenger);
}

static void count_source(feature_table *table, const game_command *command)
{
    const sightline_source_options *source = &command->add_source.options;
    bool is_attached = command->actor != GAME_NO_ACTOR;
    COUNT_VALUES(table, source->sense, SIGHTLINE_MAX_SENSES);
    COUNT_VALUES(table, source->in_cells, 2);
    COUNT_VALUES(table, source->frames > 0, 2);
    COUNT(table, is_attached && source->team == SIGHTLINE_TEAM_OF_ACTOR);
    COUNT(table, is_attached && source->team != SIGHTLINE_TEAM_OF_ACTOR);
    COUNT(table, !is_attached && source->flying && source->sense == SIGHTLINE_SENSE_SIGHT);
    COUNT(table, source->cone < 360 && source->inner_radius > 0);
    COUNT(table, command->add_source.discards_handle);
}

static void count_command(feature_table *table, const game_command *command)
{
    game_command_type type = command->type;
    COUNT_VALUES(table, type, GAME_COMMAND_TYPES);
    if (type == GAME_SPAWN) {
        count_spawn(table, &command->set.options);
    } else if (type == GAME_ADD_SOURCE) {
        count_source(table, command);
    } else if (type == GAME_MOVE) {
        COUNT_VALUES(table, 2 * command->move.lane + command->move.in_cells, 2 * (GAME_LANES + 1));
    } else if (type == GAME_SET) {
        uint32_t fields = command->set.fields;
        for (uint32_t field = 1; field <= SIGHTLINE_SET_WATCHER; field *= 2) {
            count_feature(table, "sets only this field", field, fields == field);
        }
        COUNT(table, (fields & (fields - 1)) != 0);
    }
    COUNT(table, type == GAME_REMOVE_SOURCE && command->remove_source.may_be_gone);
    COUNT(table, type == GAME_REMOVE_SOURCE && !command->remove_source.may_be_gone);
    COUNT(table, type == GAME_WALL && command->edit.value > 0);
    COUNT(table, type == GAME_HEIGHT && command->edit.value > INT16_MAX);
    COUNT(table, type == GAME_SHARE && !command->team.on);
    COUNT(table, type == GAME_REVEAL_ALL && command->team.on);
    COUNT(table, type == GAME_SET_PACE && command->pace.budget > 0);
}

static void count_frame(feature_table *table, const game_command_list *commands)
{
    COUNT(table, commands->count == 0);
    for (size_t i = 0; i < commands->count; i++) {
        const game_command *command = &commands->items[i];
        count_command(table, command);
        bool respawns_id = i > 0 && command->type == GAME_SPAWN &&
                           command[-1].type == GAME_REMOVE &&
                           command[-1].actor_id == command->actor_id;
        COUNT(table, respawns_id);
    }
}

static void assert_every_feature_occurs(const feature_table *table)
{
    size_t missing = 0;
    for (const feature_count *it = table->features; it < table->features + table->size; it++) {
        if (it->count == 0) {
            print_error("never generated: %s (%u)\n", it->condition, it->value);
            missing++;
        }
    }
    print_message("%zu features\n", table->size);
    assert_int_equal(missing, 0);
}

static void games_of_all_rules_use_every_command_and_option(void **state)
{
    (void)state;
    feature_table table = {0};
    game_shape shape = {45, 38, .teams = 5, .actors = 24, .radius = 8, .rules = GAME_RULES_ALL};
    for (uint64_t seed = 0; seed < 100; seed++) {
        random_game game;
        assert_true(random_game_init(&game, seed, shape));
        count_setup(&table, &game);
        for (uint64_t frame = 0; frame < 12; frame++) {
            assert_true(random_game_generate_frame(&game, frame));
            assert_true(random_game_generate_pace(&game));
            count_frame(&table, &game.commands);
            game_commands_drop(&game.commands, game.commands.count);
        }
        random_game_free(&game);
    }
    assert_every_feature_occurs(&table);
}

/* Only the small size of each shape is generated. It recurs every 30 seeds. */
static void stress_games_use_every_command_and_option(void **state)
{
    (void)state;
    feature_table table = {0};
    for (uint64_t i = 0; i < 100; i++) {
        uint64_t seed = i / STRESS_SHAPE_COUNT * 30 + i % STRESS_SHAPE_COUNT;
        cli_error error = {0};
        stress_script script;
        assert_true(stress_script_init(&script, seed, 0, &error));
        count_setup(&table, &script.generator);
        while (script.turn_count < 8) {
            assert_true(stress_script_next_turn(&script, &error));
            count_frame(&table, &script.generator.commands);
        }
        stress_script_free(&script);
    }
    assert_every_feature_occurs(&table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(games_of_all_rules_use_every_command_and_option),
        cmocka_unit_test(stress_games_use_every_command_and_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
