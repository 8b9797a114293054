/* Lists of a random game's commands. */
#include "cli/random_game/command.h"

#include "cli/common/array.h"
#include "platform/assert.h"

#include <string.h>

bool game_commands_append(game_command_list *list, const game_command *command)
{
    game_command *items =
        array_reserve(list->items, &list->capacity, list->count + 1, sizeof *items);
    if (items == NULL) {
        return false;
    }
    list->items = items;
    items[list->count++] = *command;
    return true;
}

void game_commands_drop(game_command_list *list, size_t count)
{
    SL_ASSERT(count <= list->count);
    list->count -= count;
    if (list->count > 0) {
        memmove(list->items, list->items + count, list->count * sizeof *list->items);
    }
}

/* A step applies the lanes in order after all other commands, and drops the move of an actor that
 * was removed meanwhile. */
bool game_commands_flatten_lanes(game_command_list *list, uint32_t spawn_count)
{
    game_command_list flat = {calloc(list->count + 1, sizeof *flat.items), 0, list->count + 1};
    bool *removed = calloc((size_t)spawn_count + 1, sizeof *removed);
    if (flat.items == NULL || removed == NULL) {
        free(flat.items);
        free(removed);
        return false;
    }
    for (size_t i = 0; i < list->count; i++) {
        const game_command *command = &list->items[i];
        SL_ASSERT(command->actor < spawn_count || command->actor == GAME_NO_ACTOR);
        if (command->type == GAME_REMOVE) {
            removed[command->actor] = true;
        }
        if (!game_command_uses_lane(command)) {
            flat.items[flat.count++] = *command;
        }
    }
    for (uint32_t lane = 0; lane < GAME_LANES; lane++) {
        for (size_t i = 0; i < list->count; i++) {
            const game_command *command = &list->items[i];
            if (command->type == GAME_MOVE && command->move.lane == lane &&
                !removed[command->actor]) {
                flat.items[flat.count] = *command;
                flat.items[flat.count++].move.lane = GAME_NO_LANE;
            }
        }
    }
    free(removed);
    free(list->items);
    *list = flat;
    return true;
}

uint8_t *game_area_bitmap(const game_command *command, size_t *size)
{
    sightline_rect rect = command->area.rect;
    size_t stride = (size_t)(rect.x1 - rect.x0) / 8 + 1;
    *size = command->area.pattern != 0 ? stride * (size_t)(rect.y1 - rect.y0 + 1) : 0;
    uint8_t *bits = *size > 0 ? calloc(*size, 1) : NULL;
    for (int32_t y = rect.y0; bits != NULL && y <= rect.y1; y++) {
        for (int32_t x = rect.x0; x <= rect.x1; x++) {
            size_t column = (size_t)(x - rect.x0);
            bits[(size_t)(y - rect.y0) * stride + column / 8] |=
                (uint8_t)(game_area_has(command, x, y) << column % 8);
        }
    }
    return bits;
}
