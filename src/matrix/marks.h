/* Sets of seats, as bits, that the jobs of a round fill together. */
#ifndef SL_MATRIX_MARKS_H
#define SL_MATRIX_MARKS_H

#include "base/atomic_bitset.h"
#include "base/bit_scan.h"
#include "platform/atomic.h"

/* The seats below `count` that a word stands for. It must stand for one at least. */
static inline uint64_t sl_seats_in_word(size_t word, uint32_t count)
{
    return word == count / 64 ? sl_bit(count) - 1 : UINT64_MAX;
}

static inline uint32_t sl_count_marks(const uint64_t *marks, uint32_t seats)
{
    uint32_t count = 0;
    for (size_t word = 0; word < sl_words_for(seats); word++) {
        count += marks[word] ? sl_count_bits(marks[word]) : 0;
    }
    return count;
}

/* Job `job` of `jobs` gets this share of the marked seats. */
static inline sl_scan sl_scan_marks(const uint64_t *marks, uint32_t seats, uint32_t jobs,
                                    uint32_t job)
{
    return sl_scan_words(marks, sl_split_range(sl_words_for(seats), jobs, job));
}

#endif
