#include "cli/show/page_pairs.h"

#include "cli/playback/replay.h"

static uint32_t serial_at(const serial_table *serials, actor_span list, size_t index)
{
    return index < list.count ? serial_find(serials, list.actors[index]) : UINT32_MAX;
}

void encode_toggled_actors(const serial_table *serials, actor_span previous, actor_span current,
                           byte_buffer *out)
{
    uint32_t last = 0;
    for (size_t i = 0, j = 0; i < previous.count || j < current.count;) {
        if (i < previous.count && j < current.count &&
            previous.actors[i].bits == current.actors[j].bits) {
            i++;
            j++;
            continue;
        }
        uint32_t lost = serial_at(serials, previous, i);
        uint32_t gained = serial_at(serials, current, j);
        uint32_t toggled = lost < gained ? lost : gained;
        i += lost < gained;
        j += lost >= gained;
        buffer_put_number(out, toggled - last);
        last = toggled;
    }
    buffer_put_number(out, 0);
}

/* Without a matrix the call fails, and every answer is exact. */
static bool is_checked(const game_state *game, sightline_actor a, sightline_actor b)
{
    sightline_pair pair = {0};
    return sightline_pair_get(game->world, a, b, &pair) != SIGHTLINE_OK || pair.checked;
}

sightline_actor first_unchecked_partner(const game_state *game, sightline_actor actor,
                                        actor_span earlier)
{
    if (earlier.count == 0 || is_checked(game, earlier.actors[earlier.count - 1], actor)) {
        return (sightline_actor){0};
    }
    size_t low = 0;
    size_t high = earlier.count - 1;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (is_checked(game, earlier.actors[middle], actor)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return earlier.actors[low];
}

void encode_pair_rules(const game_state *game, byte_buffer *out)
{
    sightline_pair_options options = sightline_pair_defaults();
    sightline_pair_stats stats = {0};
    bool has_matrix = sightline_pairs_get_options(game->world, &options) == SIGHTLINE_OK &&
                      sightline_pairs_stats(game->world, &stats) == SIGHTLINE_OK;
    buffer_put_number(out, game->replay != NULL && game->replay->frame.pairs_left_out);
    buffer_put_number(out, has_matrix);
    if (has_matrix) {
        buffer_put_number(out, stats.response);
        buffer_put_number(out, stats.oldest);
        buffer_put_number(out, options.range);
        buffer_put_number(out, options.who);
        buffer_put_number(out, options.rules);
    }
    buffer_put_number(out, game->teams);
    for (uint32_t team = 0; team < game->teams; team++) {
        for (uint32_t other = 0; other < game->teams; other++) {
            if (!game_is_enemy(game, team, other)) {
                buffer_put_number(out, other + 1);
            }
        }
        buffer_put_number(out, 0);
    }
}
