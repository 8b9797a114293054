#include "cli/playback/team_counts.h"

#include "platform/assert.h"
#include "platform/intrinsics.h"

#include <stdlib.h>

bool count_actors(const game_state *game, uint32_t team, team_actor_counts *count, cli_error *error)
{
    SL_ASSERT(team < game->teams);
    *count = (team_actor_counts){0};
    size_t capacity = game->actors.count;
    sightline_actor *actors = reallocarray(NULL, capacity + 1, sizeof *actors);
    if (actors == NULL) {
        return error_out_of_memory(error);
    }
    size_t seen = 0;
    sightline_status status = sightline_team_actors(game->world, team, actors, capacity, &seen);
    sightline_actor_options options = sightline_actor_defaults();
    for (size_t i = 0; i < seen && i < capacity && status == SIGHTLINE_OK; i++) {
        status = sightline_actor_get(game->world, actors[i], &options);
        count->own += options.team == team;
        count->enemies_seen += game_is_enemy(game, team, options.team);
    }
    free(actors);
    return check_status(status, "list a team's actors", error);
}

size_t bitmap_row_bytes(const game_state *game)
{
    return (game->terrain.width + 7) / 8;
}

size_t bitmap_bytes(const game_state *game)
{
    return bitmap_row_bytes(game) * game->terrain.height;
}

static uint64_t count_bits(const uint8_t *bits, size_t size)
{
    uint64_t count = 0;
    for (size_t i = 0; i < size; i++) {
        if (bits[i] != 0) {
            count += sl_count_bits(bits[i]);
        }
    }
    return count;
}

uint64_t count_visible(const game_state *game, uint32_t team, uint8_t *bits)
{
    (void)sightline_team_visible_cells(game->world, team, bits, bitmap_bytes(game));
    return count_bits(bits, bitmap_bytes(game));
}

uint64_t count_explored(const game_state *game, uint32_t team, uint8_t *bits)
{
    (void)sightline_team_explored_cells(game->world, team, bits, bitmap_bytes(game));
    return count_bits(bits, bitmap_bytes(game));
}
