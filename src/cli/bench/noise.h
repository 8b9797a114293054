/* These functions give the noise from which maps are generated. They use only integer arithmetic,
 * so a map is the same on every machine. */
#ifndef CLI_BENCH_NOISE_H
#define CLI_BENCH_NOISE_H

#include "cli/common/random.h"

/* Returns a hash of the cell, from 0 to 255. */
static inline uint32_t white_noise(uint32_t x, uint32_t y, uint32_t salt)
{
    return (uint32_t)(random_mix((uint64_t)salt << 40 | (uint64_t)y << 20 | x) >> 56);
}

/* Returns smooth noise from 0 to 65535. It interpolates between samples of white noise that are
 * `spacing` cells apart. */
static inline uint32_t value_noise(uint32_t x, uint32_t y, uint32_t spacing)
{
    uint32_t column = x / spacing;
    uint32_t row = y / spacing;
    uint32_t across = x % spacing;
    uint32_t down = y % spacing;
    uint32_t upper = white_noise(column, row, spacing) * (spacing - across) +
                     white_noise(column + 1, row, spacing) * across;
    uint32_t lower = white_noise(column, row + 1, spacing) * (spacing - across) +
                     white_noise(column + 1, row + 1, spacing) * across;
    return (upper * (spacing - down) + lower * down) * 257 / (spacing * spacing);
}

#endif
