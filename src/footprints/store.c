#include "footprints/store.h"

/* Two footprints this close share nearly all their blocks, and are compared in one pass. */
enum { NEAR = 8 };

/* The word before a footprint's first holds the bytes of its buffer. */
static size_t buffer_size(const sl_footprint *footprint)
{
    return footprint->words ? footprint->words[-1] : 0;
}

static size_t size_for(uint32_t side)
{
    return (sl_footprint_words(side) + 1) * sizeof(uint32_t);
}

size_t sl_footprint_growth(const sl_footprint *footprint, int32_t radius)
{
    size_t size = size_for(2 * (uint32_t)radius + 1);
    return size > buffer_size(footprint) ? sl_slab_round(size) : 0;
}

static void free_buffer(sl_footprints *store, const sl_footprint *footprint)
{
    if (footprint->words) {
        sl_slab_give(store->slab, footprint->words - 1, buffer_size(footprint));
    }
}

void sl_footprints_forget(sl_footprints *store, uint32_t slot, uint32_t columns)
{
    for (; columns != 0; columns &= columns - 1) {
        sl_footprint *column = store->columns[sl_lowest_bit(columns)];
        if (slot < sl_block_size(column) / sizeof *column) {
            free_buffer(store, &column[slot]);
            column[slot] = (sl_footprint){0};
        }
    }
}

void sl_footprints_destroy(sl_footprints *store)
{
    for (uint32_t slot = 0; slot < store->actors->slots; slot++) {
        sl_footprints_forget(store, slot, store->demand.columns);
    }
    for (uint32_t column = 0; column < SIGHTLINE_MAX_SENSES; column++) {
        sl_release(store->actors->memory, store->columns[column]);
    }
}

sightline_status sl_footprints_reserve(sl_footprints *store)
{
    for (uint32_t columns = store->demand.columns; columns != 0; columns &= columns - 1) {
        SL_TRY(sl_resize(store->actors->memory, SL_ACCOUNT_ACTORS, store->actors->capacity,
                         sizeof(sl_footprint), &store->columns[sl_lowest_bit(columns)]));
    }
    return SIGHTLINE_OK;
}

int32_t sl_footprints_widest(const sl_footprints *store, uint32_t sense)
{
    int32_t reach = store->demand.reach[sense];
    if (store->demand.columns >> sense & 1) {
        reach = sl_max_i32(reach, store->demand.reach[0]);
    }
    return sl_reach_radius(sl_coarse_reach(reach, store->optics[sense].coarseness));
}

void sl_footprints_narrow(sl_footprints *store, int32_t lost)
{
    int32_t *longest = &store->demand.reach[SIGHTLINE_SENSE_SIGHT];
    if (lost == 0 || lost < *longest) {
        return;
    }
    /* Mostly many share the longest, and the search ends at once. */
    *longest = 0;
    for (uint32_t slot = 0; slot < store->actors->slots && *longest < lost; slot++) {
        const sl_state *state = &store->actors->now[slot];
        if (sl_is_looking(state) && state->sense == SIGHTLINE_SENSE_SIGHT) {
            *longest = sl_max_i32(*longest, state->reach);
        }
    }
}

sightline_status sl_footprints_prepare(const sl_footprints *store)
{
    for (uint32_t senses = store->demand.senses; senses != 0; senses &= senses - 1) {
        uint32_t sense = sl_lowest_bit(senses);
        SL_TRY(sl_look_prepare(&store->optics[sense], sl_footprints_widest(store, sense)));
    }
    return SIGHTLINE_OK;
}

/* Unlike sl_resize, it starts again from zero. */
static sightline_status renew_scratch(sl_memory *memory, size_t size, void **scratch)
{
    if (size > sl_block_size(*scratch)) {
        void *old = *scratch;
        SL_TRY(sl_allocate(memory, SL_ACCOUNT_FRAME, 1, size, scratch));
        sl_release(memory, old);
    }
    return SIGHTLINE_OK;
}

sightline_status sl_eyepiece_prepare(sl_eyepiece *eyepiece, const sl_footprints *store)
{
    sl_memory *memory = store->actors->memory;
    size_t scratch = 0;
    uint32_t side = 1;
    for (uint32_t senses = store->demand.senses; senses != 0; senses &= senses - 1) {
        uint32_t sense = sl_lowest_bit(senses);
        int32_t radius = sl_footprints_widest(store, sense);
        size_t size = sl_look_scratch_size(&store->optics[sense], radius);
        scratch = size > scratch ? size : scratch;
        side = sl_max_u32(side, 2 * (uint32_t)radius + 1);
    }
    eyepiece->change_count = 0;
    SL_TRY(renew_scratch(memory, scratch, &eyepiece->scratch));
    SL_TRY(sl_resize(memory, SL_ACCOUNT_FRAME, sl_footprint_words(side) + SL_LOOK_SLACK,
                     sizeof(uint32_t), &eyepiece->words));
    return sl_resize(memory, SL_ACCOUNT_FRAME, SL_CHANGE_BATCH + 2 * sl_changes_bound(side + NEAR),
                     sizeof(sl_change), &eyepiece->changes);
}

void sl_eyepiece_destroy(sl_eyepiece *eyepiece, sl_memory *memory)
{
    sl_release(memory, eyepiece->scratch);
    sl_release(memory, eyepiece->words);
    sl_release(memory, eyepiece->changes);
}

static bool is_counted(const sl_footprint *footprint)
{
    return footprint->side != 0 && sl_layer_team(footprint->layer) != SL_LAYER_NO_TEAM;
}

static void diff(const sl_footprints *store, const sl_footprint *before, const sl_footprint *after,
                 sl_eyepiece *eyepiece)
{
    eyepiece->change_count +=
        store->diff(before, after, &eyepiece->changes[eyepiece->change_count]);
}

static sl_footprint emptied(const sl_footprint *footprint)
{
    sl_footprint empty = *footprint;
    empty.side = 0;
    return empty;
}

void sl_footprints_replay(const sl_footprints *store, const sl_footprint *footprint,
                          sl_eyepiece *eyepiece)
{
    if (is_counted(footprint)) {
        sl_footprint empty = emptied(footprint);
        diff(store, &empty, footprint, eyepiece);
    }
}

void sl_footprints_compare(const sl_footprints *store, const sl_footprint *before,
                           const sl_footprint *after, sl_eyepiece *eyepiece)
{
    bool near = (uint32_t)(before->x - after->x + NEAR) <= 2 * NEAR &&
                (uint32_t)(before->y - after->y + NEAR) <= 2 * NEAR;
    if (near && before->layer == after->layer && is_counted(before) && after->side != 0) {
        diff(store, before, after, eyepiece);
        return;
    }
    if (is_counted(before)) {
        sl_footprint empty = emptied(before);
        diff(store, before, &empty, eyepiece);
    }
    sl_footprints_replay(store, after, eyepiece);
}

static sightline_status enlarge(sl_footprints *store, sl_footprint *kept, uint32_t side)
{
    size_t size = sl_slab_round(size_for(side));
    uint32_t *buffer = NULL;
    SL_TRY(sl_slab_take(store->slab, size, &buffer));
    free_buffer(store, kept);
    buffer[0] = (uint32_t)size;
    kept->words = buffer + 1;
    return SIGHTLINE_OK;
}

sightline_status sl_footprints_keep(sl_footprints *store, sl_footprint *kept,
                                    const sl_footprint *fresh)
{
    if (fresh->side > kept->side && size_for(fresh->side) > buffer_size(kept)) {
        SL_TRY(enlarge(store, kept, fresh->side));
    }
    if (fresh->side != 0) {
        __builtin_memcpy(kept->words, fresh->words,
                         sl_footprint_words(fresh->side) * sizeof(uint32_t));
    }
    *kept = (sl_footprint){kept->words, fresh->x, fresh->y, fresh->side, fresh->layer};
    return SIGHTLINE_OK;
}
