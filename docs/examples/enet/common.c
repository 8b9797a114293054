#include "common.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Returns the FNV-1a hash of a team's bitmap. */
static uint32_t hash_bitmap(const uint8_t *bitmap)
{
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < BITMAP_BYTES; i++) {
        hash = (hash ^ bitmap[i]) * 16777619U;
    }
    return hash;
}

void print_summary(const frame_summary *known)
{
    printf("frame %" PRIu64 " team %" PRIu32 " visible %08" PRIx32 " explored %08" PRIx32
           " actors %zu ids %" PRIu64 " ghosts %zu contacts %zu\n",
           known->frame, known->team, hash_bitmap(known->visible), hash_bitmap(known->explored),
           known->actor_count, known->wire_id_sum, known->ghost_count, known->contact_count);
    fflush(stdout);
}

void die(const char *message)
{
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

void check(sightline_status status)
{
    if (status != SIGHTLINE_OK) {
        die(sightline_last_error());
    }
}

uint32_t parse_number(const char *text, uint32_t min, uint32_t max)
{
    char *end = NULL;
    long long value = strtoll(text, &end, 10);
    if (end == text || *end != '\0' || value < min || value > max) {
        fprintf(stderr, "'%s' is not a whole number from %" PRIu32 " to %" PRIu32 "\n", text, min,
                max);
        exit(EXIT_FAILURE);
    }
    return (uint32_t)value;
}
