#include "summary.h"

#include <inttypes.h>
#include <stdio.h>

/* These are the constants of the 32-bit FNV-1a hash. */
#define FNV_BASIS 2166136261U
#define FNV_PRIME 16777619U

enum { ITEM_FIELDS = 6 };

static void add_item(set_digest *digest, const uint64_t fields[ITEM_FIELDS])
{
    uint32_t hash = FNV_BASIS;
    for (size_t i = 0; i < ITEM_FIELDS * 8; i++) {
        hash = (hash ^ (uint8_t)(fields[i / 8] >> (i % 8 * 8))) * FNV_PRIME;
    }
    digest->count++;
    digest->hash += hash ^ (hash >> 16);
}

void summary_add_unit(frame_summary *summary, const unit_state *state, uint32_t type)
{
    uint64_t fields[] = {state->wire_id, state->x, state->y, state->team, type, state->health};
    add_item(&summary->units, fields);
}

void summary_add_ghost(frame_summary *summary, uint64_t wire_id, sightline_cell cell, uint32_t team,
                       uint32_t type)
{
    uint64_t fields[ITEM_FIELDS] = {wire_id, (uint64_t)cell.x, (uint64_t)cell.y, team, type};
    add_item(&summary->ghosts, fields);
}

void summary_add_contact(frame_summary *summary, uint64_t wire_id, sightline_cell cell)
{
    uint64_t fields[ITEM_FIELDS] = {wire_id, (uint64_t)cell.x, (uint64_t)cell.y};
    add_item(&summary->contacts, fields);
}

void summary_print(const frame_summary *summary)
{
    uint32_t fog = FNV_BASIS;
    for (size_t i = 0; i < MAP_SIZE * MAP_SIZE; i++) {
        fog = (fog ^ summary->fog[i]) * FNV_PRIME;
    }
    printf("team %" PRIu32 " frame %" PRIu64 " fog %08" PRIx32 " units %" PRIu32 " %08" PRIx32
           " ghosts %" PRIu32 " %08" PRIx32 " contacts %" PRIu32 " %08" PRIx32 "\n",
           summary->team, summary->frame, fog, summary->units.count, summary->units.hash,
           summary->ghosts.count, summary->ghosts.hash, summary->contacts.count,
           summary->contacts.hash);
}
