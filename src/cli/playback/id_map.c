#include "cli/playback/id_map.h"

#include "cli/common/array.h"
#include "cli/common/random.h"
#include "cli/common/unicode.h"
#include "platform/assert.h"

#include <string.h>

/* uthash doubles its table when a chain gets this long. With its default of 10, a trace of 100,000
 * actors spends much of its time on cache misses in the chains. */
#undef HASH_BKT_CAPACITY_THRESH
#define HASH_BKT_CAPACITY_THRESH 5U

struct given_name {
    UT_hash_handle hh;
    uint64_t world_id;
    char text[];
};

/* The hash is seeded with an address, which differs from run to run, so that no file can put all
 * its ids into one hash chain. uthash's own hash has no seed. No result depends on the hash. */
static unsigned hash_label(label id)
{
    static const char seed = 0;
    uint64_t hash = random_mix((uintptr_t)&seed ^ id.number);
    for (const char *c = id.name; c != NULL && *c != '\0'; c++) {
        hash = random_mix(hash ^ (unsigned char)*c);
    }
    return (unsigned)hash;
}

id_entry *id_map_find(const id_map *map, label id)
{
    unsigned hash = hash_label(id);
    id_entry *entry = NULL;
    if (id.name != NULL) {
        HASH_FIND_BYHASHVALUE(hh, map->by_name, id.name, strlen(id.name), hash, entry);
    } else {
        HASH_FIND_BYHASHVALUE(hh, map->by_number, &id.number, sizeof id.number, hash, entry);
    }
    return entry;
}

static id_entry *find_in_form(const id_map *map, const char *name, unicode_form form)
{
    char *normalized = unicode_normalize(name, form);
    id_entry *entry = normalized != NULL ? id_map_find(map, (label){0, normalized}) : NULL;
    free(normalized);
    return entry;
}

id_entry *id_map_find_in_any_form(const id_map *map, label id)
{
    id_entry *entry = id_map_find(map, id);
    if (entry != NULL || id.name == NULL || is_ascii(id.name)) {
        return entry;
    }
    entry = find_in_form(map, id.name, UNICODE_COMPOSED);
    return entry != NULL ? entry : find_in_form(map, id.name, UNICODE_DECOMPOSED);
}

static void list_push(id_entry **list, id_entry *entry)
{
    entry->next = *list;
    *list = entry;
}

static id_entry *list_pop(id_entry **list)
{
    id_entry *entry = *list;
    *list = entry->next;
    return entry;
}

/* Returns a new entry at the end of the array, or NULL if memory runs out. */
static id_entry *append_entry(id_map *map)
{
    id_entry **entries =
        array_reserve(map->entries, &map->capacity, map->count + 1, sizeof(id_entry *));
    if (entries == NULL) {
        return NULL;
    }
    map->entries = entries;
    id_entry *entry = calloc(1, sizeof *entry);
    if (entry != NULL) {
        entry->index = (uint32_t)map->count;
        entries[map->count++] = entry;
    }
    return entry;
}

/* Returns false if memory runs out. */
static bool copy_name(id_entry *entry, const char *name)
{
    SL_ASSERT(entry->name == NULL);
    entry->name = name != NULL ? strdup(name) : NULL;
    return name == NULL || entry->name != NULL;
}

bool id_map_append_removed(id_map *map, const char *name)
{
    id_entry *entry = append_entry(map);
    return entry != NULL && copy_name(entry, name);
}

static id_entry *add_entry(id_map *map, label id)
{
    id_entry *entry = map->free_list != NULL ? list_pop(&map->free_list) : append_entry(map);
    if (entry == NULL) {
        return NULL;
    }
    SL_ASSERT(!entry->alive && entry->references == 0);
    *entry = (id_entry){.index = entry->index};
    if (!copy_name(entry, id.name)) {
        return NULL;
    }
    unsigned hash = hash_label(id);
    if (id.name != NULL) {
        entry->world_id = NAMED_ID | entry->index;
        HASH_ADD_KEYPTR_BYHASHVALUE(hh, map->by_name, entry->name, (unsigned)strlen(id.name), hash,
                                    entry);
    } else {
        entry->world_id = id.number;
        HASH_ADD_BYHASHVALUE(hh, map->by_number, world_id, sizeof id.number, hash, entry);
    }
    /* uthash clears `tbl` if it ran out of memory. */
    if (entry->hh.tbl == NULL) {
        return NULL;
    }
    entry->alive = true;
    map->alive_count++;
    return entry;
}

id_entry *id_map_add(id_map *map, label id)
{
    SL_ASSERT(!map->ids_are_given && (id.name != NULL || id.number < NAMED_ID));
    SL_ASSERT(id_map_find(map, id) == NULL);
    return add_entry(map, id);
}

id_entry *id_map_adopt(id_map *map, uint64_t world_id)
{
    SL_ASSERT(map->ids_are_given);
    id_entry *entry = add_entry(map, id_map_label(map, world_id));
    if (entry != NULL) {
        entry->world_id = world_id;
    }
    return entry;
}

static given_name *find_given_name(const id_map *map, uint64_t world_id)
{
    unsigned hash = hash_label((label){world_id, NULL});
    given_name *found = NULL;
    HASH_FIND_BYHASHVALUE(hh, map->given_names, &world_id, sizeof world_id, hash, found);
    return found;
}

bool id_map_give_name(id_map *map, uint64_t world_id, const char *name)
{
    given_name *old = find_given_name(map, world_id);
    if (old != NULL) {
        HASH_DELETE(hh, map->given_names, old);
        free(old);
    }
    given_name *added = malloc(sizeof *added + strlen(name) + 1);
    if (added == NULL) {
        return false;
    }
    added->world_id = world_id;
    memcpy(added->text, name, strlen(name) + 1);
    unsigned hash = hash_label((label){world_id, NULL});
    HASH_ADD_BYHASHVALUE(hh, map->given_names, world_id, sizeof world_id, hash, added);
    if (added->hh.tbl == NULL) {
        free(added);
        return false;
    }
    return true;
}

bool id_map_keep_only_names(id_map *map)
{
    id_map names = {.ids_are_given = true};
    bool ok = true;
    for (size_t i = 0; ok && i < map->count; i++) {
        const char *name = map->entries[i]->name;
        ok = name == NULL || id_map_give_name(&names, NAMED_ID | i, name);
    }
    id_map_free(map);
    *map = names;
    return ok;
}

bool id_map_rename(id_map *map, id_entry *entry, const char *name)
{
    label id = {0, name};
    SL_ASSERT(entry->name != NULL && (!entry->alive || id_map_find(map, id) == NULL));
    if (entry->alive) {
        HASH_DELETE(hh, map->by_name, entry);
    }
    free(entry->name);
    entry->name = NULL;
    if (!copy_name(entry, name)) {
        return false;
    }
    if (entry->alive) {
        HASH_ADD_KEYPTR_BYHASHVALUE(hh, map->by_name, entry->name, (unsigned)strlen(name),
                                    hash_label(id), entry);
    }
    return !entry->alive || entry->hh.tbl != NULL;
}

void id_map_remove(id_map *map, id_entry *entry)
{
    SL_ASSERT(entry->alive && map->entries[entry->index] == entry);
    id_entry **table = entry->name != NULL ? &map->by_name : &map->by_number;
    HASH_DELETE(hh, *table, entry);
    free(entry->attached);
    entry->attached = NULL;
    entry->alive = false;
    map->alive_count--;
    /* The list's own reference keeps the name until the sweep, even if the last ghost is dropped.
     */
    entry->references++;
    list_push(&map->removed, entry);
}

static void drop_reference(id_map *map, id_entry *entry)
{
    SL_ASSERT(entry->references > 0);
    if (--entry->references > 0 || entry->alive) {
        return;
    }
    free(entry->name);
    entry->name = NULL;
    list_push(&map->free_list, entry);
}

void id_map_sweep(id_map *map)
{
    while (map->removed != NULL) {
        drop_reference(map, list_pop(&map->removed));
    }
}

static id_entry *named_entry(const id_map *map, uint64_t world_id)
{
    uint64_t index = world_id & ~NAMED_ID;
    SL_ASSERT(index < map->count && map->entries[index]->name != NULL);
    return map->entries[index];
}

void id_map_retain(id_map *map, uint64_t world_id)
{
    if (world_id & NAMED_ID) {
        named_entry(map, world_id)->references++;
    }
}

void id_map_release(id_map *map, uint64_t world_id)
{
    if (world_id & NAMED_ID) {
        drop_reference(map, named_entry(map, world_id));
    }
}

label id_map_label(const id_map *map, uint64_t world_id)
{
    if (map->ids_are_given) {
        const given_name *name = world_id & NAMED_ID ? find_given_name(map, world_id) : NULL;
        return name != NULL ? (label){0, name->text} : (label){world_id, NULL};
    }
    return world_id & NAMED_ID ? (label){0, named_entry(map, world_id)->name}
                               : (label){world_id, NULL};
}

void id_map_free(id_map *map)
{
    given_name *name = map->given_names;
    HASH_CLEAR(hh, map->given_names);
    while (name != NULL) {
        given_name *next = name->hh.next;
        free(name);
        name = next;
    }
    HASH_CLEAR(hh, map->by_number);
    HASH_CLEAR(hh, map->by_name);
    for (size_t i = 0; i < map->count; i++) {
        free(map->entries[i]->name);
        free(map->entries[i]->attached);
        free(map->entries[i]);
    }
    free(map->entries);
    *map = (id_map){0};
}
