/* These lists hold one team's records, by role and in the order of their ids. sightline_wire_get
 * returns them, and packets are written from them. The team's channel owns one sl_id_lists, which
 * starts zeroed and owns its arrays. */
#ifndef SL_WIRE_ID_LISTS_H
#define SL_WIRE_ID_LISTS_H

#include "wire/team_ids.h"

typedef struct sl_id_list {
    sightline_wire_entry *entries;
    size_t count;
} sl_id_list;

/* Each array has a list for each role. Those of roles without ids are empty. */
typedef struct sl_id_lists {
    sl_id_list known[SL_ROLE_COUNT], gained[SL_ROLE_COUNT], lost[SL_ROLE_COUNT];
    bool has_known; /* The lists of `known` are in use, and follow `gained` and `lost`. */
    bool sent;      /* A packet has reported `gained` and `lost`. */
} sl_id_lists;

/* Lists the changes since the last packet, and applies them to `known` if it is in use. Every
 * record must have its id. On failure nothing has changed. */
sightline_status sl_id_lists_update(sl_id_lists *lists, sl_team_ids *ids);

/* Builds `known` if it is not in use yet. `gained` and `lost` must be up to date. */
sightline_status sl_id_lists_build_known(sl_id_lists *lists, sl_team_ids *ids);

/* Frees `known`, so that it costs nothing until it is built again. */
void sl_id_lists_release_known(sl_id_lists *lists, sl_memory *memory);

/* Frees `gained` and `lost`. Unless they have been sent, `known` must be freed too. */
void sl_id_lists_release_changes(sl_id_lists *lists, sl_memory *memory);

#endif
