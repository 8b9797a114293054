#include "wire/id_table.h"

#include <string.h>

enum { LEAST_CAPACITY = 16, MOST_NAMES = 1 << 29 };

void sl_names_destroy(sl_names *names, sl_memory *memory)
{
    sl_release(memory, names->entries);
    sl_release(memory, names->table);
}

static uint32_t *next_bucket(const sl_names *names, const uint32_t *bucket)
{
    return &names->table[(size_t)(bucket - names->table + 1) & ((1U << names->table_bits) - 1)];
}

void sl_names_index(sl_names *names, uint32_t index)
{
    uint32_t *bucket = sl_names_bucket(names, names->entries[index].actor);
    while (*bucket != 0) {
        bucket = next_bucket(names, bucket);
    }
    *bucket = index;
}

void sl_names_sweep(sl_names *names)
{
    uint32_t kept = 0;
    for (uint32_t i = 1; i <= names->count; i++) {
        names->entries[kept + 1] = names->entries[i];
        kept += names->entries[i].actor.bits != 0;
    }
    names->count = kept;
    memset(names->table, 0, sizeof *names->table << names->table_bits);
    for (uint32_t i = 1; i <= kept; i++) {
        sl_names_index(names, i);
    }
}

static sightline_status grow(sl_names *names, sl_memory *memory, uint32_t capacity)
{
    uint32_t bits = 1;
    while (1U << bits < capacity * 2) {
        bits++;
    }
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_ACTORS, capacity + 1, sizeof(sl_name), &names->entries));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_ACTORS, 1U << bits, sizeof(uint32_t), &names->table));
    names->capacity = capacity;
    names->table_bits = bits;
    return SIGHTLINE_OK;
}

sightline_status sl_names_reserve(sl_names *names, sl_memory *memory, size_t more)
{
    if (more < names->capacity - names->count) {
        return SIGHTLINE_OK;
    }
    size_t needed = more;
    for (uint32_t i = 1; i <= names->count; i++) {
        needed += names->entries[i].actor.bits != 0;
    }
    if (needed > MOST_NAMES) {
        return SIGHTLINE_ERROR_LIMIT;
    }
    /* A sweep leaves a good share free, so that its cost is spread over many additions. */
    if (needed + needed / 4 >= names->capacity) {
        SL_TRY(grow(names, memory, (uint32_t)(needed * 2 + LEAST_CAPACITY)));
    }
    sl_names_sweep(names);
    return SIGHTLINE_OK;
}

void sl_names_add(sl_names *names, sightline_actor actor, bool ghost)
{
    names->entries[++names->count] = (sl_name){++names->last_id << 1 | ghost, actor};
    sl_names_index(names, names->count);
}

uint32_t sl_names_find(const sl_names *names, sightline_actor actor)
{
    if (actor.bits == 0) {
        return 0;
    }
    const uint32_t *bucket = sl_names_bucket(names, actor);
    while (*bucket != 0 && names->entries[*bucket].actor.bits != actor.bits) {
        bucket = next_bucket(names, bucket);
    }
    return *bucket;
}

uint32_t sl_names_find_id(const sl_names *names, uint64_t id)
{
    uint32_t low = 0; /* the last entry with no greater id lies from here to `high` */
    uint32_t high = names->count;
    while (low < high) {
        uint32_t middle = high - (high - low) / 2;
        if (sl_name_id(&names->entries[middle]) <= id) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    const sl_name *name = &names->entries[low];
    return sl_name_id(name) == id && name->actor.bits != 0 ? low : 0;
}
