#include "wire/encode_cells.h"

#include "base/key_sort.h"

/* A patch has a gap, a byte that marks its rows, and up to 8 rows. */
enum { MAX_PATCH_BYTES = SL_INDEX_MAX_BYTES + 1 + 8 };

/* A shorter log is compacted only for a packet. */
enum { MIN_COMPACTED_COUNT = 256 };

void sl_cell_encoder_destroy(sl_cell_encoder *encoder)
{
    sl_release(&encoder->world->memory, encoder->log);
    sl_release(&encoder->world->memory, encoder->spare);
    sl_release(&encoder->world->memory, encoder->words);
}

static uint32_t index_of(const sightline_cell_delta *delta, uint32_t patches_per_row)
{
    return ((uint32_t)delta->y * patches_per_row + (uint32_t)delta->x) / 8;
}

/* Makes `net` the change of a patch that goes through `net` and then through `later`. */
static void add_change(sightline_cell_delta *net, const sightline_cell_delta *later)
{
    uint64_t shown = (net->shown & ~later->hidden) | (later->shown & ~net->hidden);
    net->hidden = (net->hidden & ~later->shown) | (later->hidden & ~net->shown);
    net->shown = shown;
    net->explored ^= later->explored;
}

static sightline_status compact(sl_cell_encoder *encoder)
{
    sl_memory *memory = &encoder->world->memory;
    size_t count = encoder->count;
    if (count == encoder->compact_count) {
        return SIGHTLINE_OK;
    }
    SL_TRY(sl_grow(memory, SL_MEMORY_FRAME, 2 * count, sizeof(uint64_t), &encoder->words));
    SL_TRY(sl_grow(memory, SL_MEMORY_FRAME, count, sizeof *encoder->spare, &encoder->spare));
    uint32_t patches_per_row = sl_patches_across(encoder->world->options.width);
    sightline_cell_delta *log = encoder->log;
    uint64_t *words = encoder->words;
    for (size_t i = 0; i < count; i++) {
        words[i] = sl_sort_word(index_of(&log[i], patches_per_row), i);
    }
    /* The sort is stable, so each patch's changes stay in order of time. */
    sl_sort_words(words, count, NULL, NULL);
    size_t kept = 0;
    for (size_t i = 0; i < count;) {
        sightline_cell_delta net = log[sl_word_index(words[i++])];
        for (; i < count && sl_word_key(words[i]) == sl_word_key(words[i - 1]); i++) {
            add_change(&net, &log[sl_word_index(words[i])]);
        }
        encoder->spare[kept] = net;
        kept += (net.shown | net.hidden | net.explored) != 0;
    }
    encoder->log = encoder->spare;
    encoder->spare = log;
    encoder->count = encoder->compact_count = kept;
    return SIGHTLINE_OK;
}

sightline_status sl_cell_encoder_reserve(sl_cell_encoder *encoder)
{
    if (encoder->count > 3 * encoder->compact_count + MIN_COMPACTED_COUNT) {
        SL_TRY(compact(encoder));
    }
    const sightline_deltas *deltas = &encoder->world->fog.deltas[encoder->team];
    return sl_grow(&encoder->world->memory, SL_MEMORY_FRAME,
                   encoder->count + deltas->cell_count + deltas->explored_count,
                   sizeof *encoder->log, &encoder->log);
}

void sl_cell_encoder_update(sl_cell_encoder *encoder)
{
    const sightline_deltas *deltas = &encoder->world->fog.deltas[encoder->team];
    if (deltas->cell_count > 0) {
        memcpy(&encoder->log[encoder->count], deltas->cells,
               deltas->cell_count * sizeof *encoder->log);
        encoder->compact_count = encoder->count == 0 ? deltas->cell_count : encoder->compact_count;
        encoder->count += deltas->cell_count;
    }
    for (size_t i = 0; i < deltas->explored_count; i++) {
        const sightline_explored_delta *delta = &deltas->explored[i];
        encoder->log[encoder->count++] =
            (sightline_cell_delta){delta->x, delta->y, 0, 0, delta->explored | delta->forgotten};
    }
    encoder->reset |= deltas->explored_all || deltas->explored_forgotten;
}

sightline_status sl_plan_cells(sl_cell_encoder *encoder, bool snapshot, size_t *bound)
{
    SL_TRY(compact(encoder));
    const sl_cell_visibility *cells = &encoder->world->fog.cells;
    size_t patches = encoder->count;
    for (uint32_t i = 0; (snapshot || encoder->reset) && i < cells->sight->tile_count; i++) {
        patches += sl_cells_find_tile(cells, encoder->team, i) ? SL_TILE_PATCHES : 0;
    }
    *bound = 2 * (SL_INDEX_MAX_BYTES + patches * MAX_PATCH_BYTES);
    return SIGHTLINE_OK;
}

uint32_t sl_explored_flags(const sl_cell_encoder *encoder, bool snapshot)
{
    if (encoder->world->fog.cells.by_team[encoder->team].all_explored) {
        return snapshot || encoder->reset ? SL_PACKET_EXPLORED_ALL : 0;
    }
    return encoder->reset && !snapshot ? SL_PACKET_FORGOTTEN : 0;
}

/* A list's patches are written before its count is known, and are then moved up to that. */
typedef struct patch_list {
    uint8_t *start, *end;
    uint32_t count, next_index;
} patch_list;

static patch_list start_list(uint8_t *out)
{
    return (patch_list){out, out + SL_INDEX_MAX_BYTES, 0, 0};
}

SL_INLINE void add_patch(patch_list *list, uint32_t index, uint64_t cells)
{
    if (cells != 0) {
        SL_ASSERT(index >= list->next_index);
        list->end = sl_write_patch(list->end, index - list->next_index, cells);
        list->next_index = index + 1;
        list->count++;
    }
}

static uint8_t *finish_list(patch_list list)
{
    const uint8_t *patches = list.start + SL_INDEX_MAX_BYTES;
    uint8_t *out = sl_leb128_write(list.start, list.count);
    memmove(out, patches, (size_t)(list.end - patches));
    return out + (list.end - patches);
}

/* Writes the logged cells whose visibility flips, or those that are not shown and turn
 * between explored and unexplored. */
SL_INLINE uint8_t *write_logged(uint8_t *out, const sl_cell_encoder *encoder, bool explored)
{
    uint32_t patches_per_row = sl_patches_across(encoder->world->options.width);
    patch_list list = start_list(out);
    const sightline_cell_delta *log = encoder->log;
    for (size_t i = 0, count = encoder->count; i < count; i++) {
        const sightline_cell_delta *net = &log[i];
        add_patch(&list, index_of(net, patches_per_row),
                  explored ? net->explored & ~net->shown : net->shown | net->hidden);
    }
    return finish_list(list);
}

/* Writes all the team's cells that are visible, or that are explored and not visible. */
static uint8_t *write_present(uint8_t *out, const sl_cell_encoder *encoder, bool explored)
{
    const sightline_world *world = encoder->world;
    uint32_t columns = world->fog.cells.sight->columns;
    uint32_t patches_per_row = sl_patches_across(world->options.width);
    patch_list list = start_list(out);
    /* The list goes by rows of patches over the whole grid. A tile has 8 x 8 patches, so each
     * tile is visited once for each of its rows. */
    for (uint32_t row = 0; row < sl_patches_across(world->options.height); row++) {
        for (uint32_t column = 0; column < columns; column++) {
            const sl_fog_tile *tile =
                sl_cells_find_tile(&world->fog.cells, encoder->team, row / 8 * columns + column);
            for (uint32_t i = 0; tile && i < 8; i++) {
                sl_fog_patch patch = tile->patches[row % 8 * 8 + i];
                add_patch(&list, row * patches_per_row + column * 8 + i,
                          explored ? patch.explored & ~patch.visible : patch.visible);
            }
        }
    }
    return finish_list(list);
}

uint8_t *sl_write_cells(uint8_t *out, const sl_cell_encoder *encoder, bool snapshot)
{
    SL_ASSERT(encoder->count == encoder->compact_count);
    out = snapshot ? write_present(out, encoder, false) : write_logged(out, encoder, false);
    return snapshot || encoder->reset ? write_present(out, encoder, true)
                                      : write_logged(out, encoder, true);
}
