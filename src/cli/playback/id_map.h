/* Maps the ids of an input file, which are numbers or names, to the world's handles.
 *
 * The world stores a 64-bit id with each actor, here called the world id. For a number it is that
 * number. For a name it is NAMED_ID plus the index of the entry. Deltas and ghosts carry world ids
 * after their actor is removed, so a removed entry keeps its name while it has references. Then the
 * entry is reused, so memory grows with the living ids and not with all the ids of a long trace.
 *
 * In a replay the world ids are given. They may be any numbers, and may repeat. An id then has a
 * name only if the recording gave it one.
 *
 * The map owns its entries and their names. An entry never moves. */
#ifndef CLI_PLAYBACK_ID_MAP_H
#define CLI_PLAYBACK_ID_MAP_H

#include "cli/playback/label.h"

/* With this setting uthash reports a failed allocation instead of ending the process. */
#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#define NAMED_ID (UINT64_C(1) << 63)

/* These are the sources that keys such as detect= and radar= attach to an actor, by sense. */
typedef struct attached_sources {
    sightline_source handles[SIGHTLINE_MAX_SENSES];
    double radii[SIGHTLINE_MAX_SENSES]; /* A radius of 0 means that the sense has no source. */
} attached_sources;

typedef struct id_entry {
    UT_hash_handle hh; /* uthash keeps its links here. */
    uint64_t world_id;
    char *name; /* The name is NULL if the id is a number. */
    union {
        sightline_actor actor;
        sightline_source source; /* A map of sources uses this handle instead. */
    };
    sightline_point position;
    attached_sources *attached; /* The entry owns this, and most actors have NULL. */
    uint64_t listed_step;  /* This is the last step, from 1, in which a trace had a row for it. */
    struct id_entry *next; /* This links the map's `removed` list or its `free_list`. */
    uint32_t index;        /* This is the entry's index in `entries`. */
    uint32_t scripted_move_number; /* This is 1 + the index of its `walk` command, or 0. */
    uint32_t references; /* Each ghost is one reference, and the `removed` list is another. */
    /* If `team_is_listed` is set, a row for the step `listed_step` gave this team. */
    uint32_t listed_team;
    bool team_is_listed;
    bool alive;
} id_entry;

typedef struct given_name given_name;

/* An all-zero map is empty. */
typedef struct id_map {
    id_entry **entries; /* The array also has the entries that are not alive. */
    size_t count, capacity, alive_count;
    id_entry *by_number, *by_name; /* These uthash tables index the living entries. */
    id_entry *removed;             /* These entries were removed since the last sweep. */
    id_entry *free_list;           /* These entries are ready for reuse. */
    bool ids_are_given;            /* The map is a replay's. */
    given_name *given_names;       /* This uthash table then has the names, by world id. */
} id_map;

/* Returns the living entry with that id, or NULL. */
id_entry *id_map_find(const id_map *map, label id);

/* Works like id_map_find, but also tries a name with its accents composed and decomposed. */
id_entry *id_map_find_in_any_form(const id_map *map, label id);

/* Changes the name of an entry. Two living entries must not get the same name. Returns false if
 * memory runs out. */
bool id_map_rename(id_map *map, id_entry *entry, const char *name);

/* Adds an id that is not alive, and copies its name. Returns NULL if memory runs out. */
id_entry *id_map_add(id_map *map, label id);

/* The next three functions serve a replay, and fail only if memory runs out. The first empties the
 * map, but keeps the name of each world id. The second names a world id from now on, and the third
 * adds a living actor that has it. */
bool id_map_keep_only_names(id_map *map);
bool id_map_give_name(id_map *map, uint64_t world_id, const char *name);
id_entry *id_map_adopt(id_map *map, uint64_t world_id);

/* Appends an entry that is not alive and is on no list, while a map is loaded from a save. `name`
 * may be NULL. Returns false if memory runs out. */
bool id_map_append_removed(id_map *map, const char *name);

/* Removes an entry. Its id may be added again at once, but id_map_label still knows its name until
 * the next sweep, and after that for as long as the entry has references. */
void id_map_remove(id_map *map, id_entry *entry);

/* Recycles the removed entries that have no references. Call it once the frame's deltas are read.
 */
void id_map_sweep(id_map *map);

/* These add and drop a reference to the name behind a world id. They ignore a number. */
void id_map_retain(id_map *map, uint64_t world_id);
void id_map_release(id_map *map, uint64_t world_id);

/* Returns the file's label for a world id. The label borrows its name from the map. */
label id_map_label(const id_map *map, uint64_t world_id);

void id_map_free(id_map *map);

#endif
