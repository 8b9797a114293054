#include "wire/sightings.h"

#include "wire/key_sort.h"

sl_sighting sl_sighting_of_ghost(const sl_grid *grid, const sightline_ghost *ghost)
{
    sl_actor_state state = {.id = ghost->id,
                            .team = ghost->team,
                            .width = (uint8_t)ghost->width,
                            .height = (uint8_t)ghost->height};
    sl_state_set_location(&state, ghost->position, ghost->cell);
    sl_sighting sighting =
        sl_sighting_of_actor(grid, ghost->actor, &state, SIGHTLINE_REASON_ENTERED);
    sighting.occasion = ghost->frame;
    return sighting;
}

static bool precedes(const void *items, uint32_t first, uint32_t second)
{
    const sl_sighting *a = (const sl_sighting *)items + first;
    const sl_sighting *b = (const sl_sighting *)items + second;
    if (a->position.y != b->position.y) {
        return a->position.y < b->position.y;
    }
    if (a->position.x != b->position.x) {
        return a->position.x < b->position.x;
    }
    if (a->shape != b->shape) {
        return a->shape < b->shape;
    }
    return a->occasion != b->occasion ? a->occasion < b->occasion : a->id < b->id;
}

void sl_sightings_order(const sl_sighting *sightings, size_t count, uint64_t *words)
{
    for (size_t i = 0; i < count; i++) {
        words[i] = sl_sort_word(sightings[i].place, i);
    }
    sl_sort_words(words, count, precedes, sightings);
}
