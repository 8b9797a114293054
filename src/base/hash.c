#include "base/hash.h"

#include "base/little_endian.h"
#include "platform/compiler.h"

#define PRIME_1 UINT64_C(0x9E3779B185EBCA87)
#define PRIME_2 UINT64_C(0xC2B2AE3D27D4EB4F)
#define PRIME_3 UINT64_C(0x165667B19E3779F9)
#define PRIME_4 UINT64_C(0x85EBCA77C2B2AE63)
#define PRIME_5 UINT64_C(0x27D4EB2F165667C5)

enum { LANES = 4, STRIPE = LANES * 8 };

static uint64_t rotated(uint64_t value, uint32_t left)
{
    return value << left | value >> (64 - left);
}

static uint64_t absorb(uint64_t lane, uint64_t word)
{
    return rotated(lane + word * PRIME_2, 31) * PRIME_1;
}

static uint64_t hash_stripes(const uint8_t *bytes, size_t stripes)
{
    uint64_t lanes[LANES] = {PRIME_1 + PRIME_2, PRIME_2, 0, 0 - PRIME_1};
    for (; stripes > 0; stripes--, bytes += STRIPE) {
        SL_UNROLL(4)
        for (size_t i = 0; i < LANES; i++) {
            lanes[i] = absorb(lanes[i], sl_load_64(bytes + 8 * i));
        }
    }
    uint64_t hash =
        rotated(lanes[0], 1) + rotated(lanes[1], 7) + rotated(lanes[2], 12) + rotated(lanes[3], 18);
    for (size_t i = 0; i < LANES; i++) {
        hash = (hash ^ absorb(0, lanes[i])) * PRIME_1 + PRIME_4;
    }
    return hash;
}

uint64_t sl_checksum(const uint8_t *bytes, size_t size)
{
    uint64_t hash = (size >= STRIPE ? hash_stripes(bytes, size / STRIPE) : PRIME_5) + size;
    size_t at = size - size % STRIPE;
    for (; size - at >= 8; at += 8) {
        hash = rotated(hash ^ absorb(0, sl_load_64(bytes + at)), 27) * PRIME_1 + PRIME_4;
    }
    for (; size - at >= 4; at += 4) {
        hash = rotated(hash ^ sl_load_32(bytes + at) * PRIME_1, 23) * PRIME_2 + PRIME_3;
    }
    for (; at < size; at++) {
        hash = rotated(hash ^ bytes[at] * PRIME_5, 11) * PRIME_1;
    }
    hash = (hash ^ hash >> 33) * PRIME_2;
    hash = (hash ^ hash >> 29) * PRIME_3;
    return hash ^ hash >> 32;
}
