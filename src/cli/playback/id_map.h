/* Who is who: the ids and names of a file, and the handles that the world gave them. Its memory
 * follows the members that are alive, not those that have ever been. */
#ifndef CLI_PLAYBACK_ID_MAP_H
#define CLI_PLAYBACK_ID_MAP_H

#include "cli/read/order.h"

/* The id that the world has for a named member: this bit, and its index in the roster. */
#define NAMED_ID (UINT64_C(1) << 63)

/* What few members have. */
typedef struct belongings {
    sightline_source sources[SIGHTLINE_MAX_SENSES]; /* from detect= and its like */
    double ranges[SIGHTLINE_MAX_SENSES];
} belongings;

typedef struct member {
    uint64_t id; /* as the world has it */
    char *name;  /* NULL for a number */
    uint64_t hash;
    union {
        sightline_actor actor;
        sightline_source source; /* in a roster of sources */
    };
    sightline_point position;
    belongings *extra; /* or NULL */
    uint64_t listed;   /* the last step for which a trace had a row of it, from 1 */
    uint32_t walk;     /* 1 + its index among the walks, or 0 */
    uint32_t holds;    /* ghosts that need its name after it has gone */
    uint32_t next; /* 1 + the index of the next in its bucket, or in its list once it has gone */
    bool alive;
} member;

/* Start from all zero. */
typedef struct roster {
    member *members; /* `alive` tells which count; adding one moves them */
    size_t count, capacity, alive;
    uint32_t *buckets;
    size_t bucket_count;
    uint32_t leaving, vacant; /* lists: gone since the last sweep, and free to be used again */
} roster;

/* The living member with that id, or NULL. */
member *id_map_find(const roster *self, label id);

/* NULL if memory runs out. The id must not be alive. */
member *roster_add(roster *self, label id);

/* For a roster that is being loaded: a place whose member has gone, with its name or NULL. It is
 * on no list. False if memory runs out. */
bool roster_append_gone(roster *self, const char *name);

/* Its id is free at once. Its name lasts until the next sweep, and then for as long as it is held.
 */
void roster_remove(roster *self, member *gone);
void id_map_sweep(roster *self);
void roster_hold(roster *self, uint64_t id);
void roster_release(roster *self, uint64_t id);

/* The label of an id in the world's deltas or answers. */
label id_map_label(const roster *self, uint64_t id);

void roster_free(roster *self);

/* Numbers ascend and come before names, which go by their bytes. */
int label_compare(label a, label b);

typedef struct label_text {
    char text[MAX_NAME_BYTES + 1];
} label_text;

label_text label_format(label id);

/* For a terminal: control characters become '?'. */
label_text label_printable(label id);

#endif
