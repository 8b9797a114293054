#include "common.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* FNV-1a. */
static uint32_t hash_of(const uint8_t *bitmap)
{
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < BITMAP_BYTES; i++) {
        hash = (hash ^ bitmap[i]) * 16777619U;
    }
    return hash;
}

void print_summary(const summary *known)
{
    printf("frame %" PRIu64 " team %" PRIu32 " visible %08" PRIx32 " explored %08" PRIx32
           " actors %zu ids %" PRIu64 " ghosts %zu contacts %zu\n",
           known->frame, known->team, hash_of(known->visible), hash_of(known->explored),
           known->actors, known->sum_of_ids, known->ghosts, known->contacts);
    fflush(stdout);
}

void die(const char *message)
{
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

void must(sightline_status status)
{
    if (status != SIGHTLINE_OK) {
        die(sightline_status_text(status));
    }
}

uint32_t number_of(const char *text, uint32_t least, uint32_t most)
{
    char *end = NULL;
    long long value = strtoll(text, &end, 10);
    if (end == text || *end != '\0' || value < least || value > most) {
        fprintf(stderr, "'%s' is not a whole number from %" PRIu32 " to %" PRIu32 "\n", text, least,
                most);
        exit(EXIT_FAILURE);
    }
    return (uint32_t)value;
}
