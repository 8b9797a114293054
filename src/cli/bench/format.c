#include "cli/bench/format.h"

#include <inttypes.h>

short_text words_sight(sight_range sight)
{
    short_text words;
    if (sight.least == sight.most) {
        snprintf(words.text, sizeof words.text, "%g", sight.most);
    } else {
        snprintf(words.text, sizeof words.text, "%g-%g", sight.least, sight.most);
    }
    return words;
}

const char *words_layout(layout placing)
{
    return placing == LAYOUT_BATTLE ? "battle" : "scattered";
}

const char *words_phase(int phase)
{
    static const char *const names[SIGHTLINE_PHASE_COUNT] = {"apply", "look", "merge", "walk",
                                                             "publish"};
    return names[phase];
}

void words_print_scene(const scene *played)
{
    printf("%s, %u units in %u teams, %s, sight %s, %g%% moving", model_name(played->world.model),
           played->units, played->world.teams, words_layout(played->layout),
           words_sight(played->sight).text, played->moving);
    if (!played->has_pairs) {
        return;
    }
    if (played->pairs.budget) {
        printf(", %" PRIu64 " pairs a frame", played->pairs.budget);
    } else {
        printf(", response %u", played->pairs.response);
    }
    if (played->pairs.range == SIGHTLINE_PAIR_RANGE_ALL) {
        printf(" at any range");
    }
}

void words_print_phases(const tally *costs)
{
    printf("hand in %.4f", tally_mean(costs, costs->sum.hand_in_ns) / 1e6);
    for (int phase = 0; phase < SIGHTLINE_PHASE_COUNT; phase++) {
        printf(", %s %.4f", words_phase(phase),
               tally_mean(costs, costs->sum.phase_ns[phase]) / 1e6);
    }
    printf(" ms");
}
