/* Plays each scenario of docs/recipes.md, and checks what the comments on its steps claim. */
#include "cli/playback/playback.h"
#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

static bool has_ghost(const game_state *game, uint32_t team, uint64_t id)
{
    const sightline_ghost *ghosts = NULL;
    size_t count = 0;
    assert_ok(sightline_team_ghosts(game->world, team, &ghosts, &count));
    return count == 1 && ghosts[0].id == id;
}

static bool is_explored(const game_state *game, uint32_t team, const char *cell)
{
    char *y = NULL;
    int32_t x = (int32_t)strtol(cell, &y, 10);
    sightline_fog fog = SIGHTLINE_FOG_UNSEEN;
    assert_ok(sightline_team_fog(game->world, team,
                                 (sightline_cell){x, (int32_t)strtol(y, NULL, 10)}, &fog));
    return fog != SIGHTLINE_FOG_UNSEEN;
}

/* Returns the text after `word`, or NULL if the text starts otherwise. */
static const char *after(const char *text, const char *word)
{
    return strncmp(text, word, strlen(word)) == 0 ? text + strlen(word) : NULL;
}

static bool claim_holds(const game_state *game, const char *claim)
{
    char *verb = NULL;
    assert_non_null(after(claim, " team "));
    uint32_t team = (uint32_t)strtoul(after(claim, " team "), &verb, 10);
    if (after(verb, " has explored ")) {
        return is_explored(game, team, after(verb, " has explored "));
    }
    if (after(verb, " has not explored ")) {
        return !is_explored(game, team, after(verb, " has not explored "));
    }
    uint64_t id = strtoull(strrchr(verb, ' '), NULL, 10);
    const id_entry *entry = id_map_find(&game->actors, (label){id, NULL});
    assert_non_null(entry);
    sightline_explanation why;
    assert_ok(sightline_team_explain(game->world, team, entry->actor, &why));
    return (after(verb, " sees ") && why.visible) || (after(verb, " senses ") && why.contact) ||
           (after(verb, " misses ") && !why.visible && !why.contact) ||
           (after(verb, " remembers ") && has_ghost(game, team, id));
}

/* Plays the first `size` bytes of a scenario, and checks claims that semicolons separate. */
static void check_claims(char *scenario, size_t size, char *claims)
{
    playback_options options = playback_defaults();
    options.scenario = "recipe";
    options.stream = fmemopen(scenario, size, "r");
    game_state game;
    cli_error error = {0};
    assert_true(playback_open(&game, &options, &error));
    read_result result = READ_OK;
    while (result == READ_OK) {
        result = playback_next(&game, &error);
    }
    assert_int_equal(result, READ_END);
    for (char *claim = NULL; (claim = strsep(&claims, ";")) != NULL;) {
        if (!claim_holds(&game, claim)) {
            fail_msg("it is false that%s after:\n%.*s", claim, (int)size, scenario);
        }
    }
    playback_close(&game);
    fclose(options.stream);
}

static void every_recipe_does_what_it_claims(void **state)
{
    (void)state;
    FILE *page = fopen("docs/recipes.md", "r");
    assert_non_null(page);
    char scenario[4096];
    char line[256];
    size_t size = 0;
    bool inside = false;
    bool checked = false;
    int recipes = 0;
    while (fgets(line, sizeof line, page) != NULL) {
        if (after(line, "```")) {
            recipes += inside && checked;
            inside = after(line, "```scenario") != NULL;
            checked = false;
            size = 0;
        } else if (inside) {
            size += (size_t)snprintf(scenario + size, sizeof scenario - size, "%s", line);
            line[strcspn(line, "\n")] = '\0';
            if (strchr(line, '#') != NULL) {
                check_claims(scenario, size, strchr(line, '#') + 1);
                checked = true;
            }
        }
    }
    fclose(page);
    assert_int_equal(recipes, 11);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_recipe_does_what_it_claims)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
