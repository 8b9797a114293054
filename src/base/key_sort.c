#include "base/key_sort.h"

#include <string.h>

/* For fewer words than MIN_RADIX_COUNT, clearing and summing the counts of a radix sort costs
 * more than it saves. */
enum { MIN_RADIX_COUNT = 24, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static void insertion_sort(uint64_t *words, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint64_t word = words[i];
        size_t at = i;
        for (; at > 0 && sl_word_key(words[at - 1]) > sl_word_key(word); at--) {
            words[at] = words[at - 1];
        }
        words[at] = word;
    }
}

static void radix_pass(const uint64_t *from, uint64_t *to, size_t count, uint32_t shift)
{
    uint32_t starts[DIGITS] = {0};
    for (size_t i = 0; i < count; i++) {
        starts[(from[i] >> shift) % DIGITS]++;
    }
    for (uint32_t digit = 0, total = 0; digit < DIGITS; digit++) {
        uint32_t digit_count = starts[digit];
        starts[digit] = total;
        total += digit_count;
    }
    for (size_t i = 0; i < count; i++) {
        to[starts[(from[i] >> shift) % DIGITS]++] = from[i];
    }
}

/* Sorts from the lowest digit up, and skips the high digits in which all keys agree. */
static void radix_sort(uint64_t *words, size_t count)
{
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++) {
        differing |= words[i] ^ words[0];
    }
    for (uint32_t shift = 32; shift < 64 && differing >> shift != 0; shift += DIGIT_BITS) {
        radix_pass(words, words + count, count, shift);
        memcpy(words, words + count, count * sizeof *words);
    }
}

typedef struct tie_breaker {
    sl_precedes *precedes;
    const void *items;
    uint64_t *scratch;
} tie_breaker;

/* Orders a run of words with equal keys. */
static void merge_sort(uint64_t *words, size_t count, const tie_breaker *ties)
{
    if (count < 2) {
        return;
    }
    size_t half = count / 2;
    merge_sort(words, half, ties);
    merge_sort(words + half, count - half, ties);
    uint64_t *first_half = memcpy(ties->scratch, words, half * sizeof *words);
    for (size_t left = 0, right = half; left < half;) {
        size_t to = left + right - half;
        if (right < count && ties->precedes(ties->items, sl_word_index(words[right]),
                                            sl_word_index(first_half[left]))) {
            words[to] = words[right++];
        } else {
            words[to] = first_half[left++];
        }
    }
}

void sl_sort_words(uint64_t *words, size_t count, sl_precedes *precedes, const void *items)
{
    if (count < MIN_RADIX_COUNT) {
        insertion_sort(words, count);
    } else {
        radix_sort(words, count);
    }
    for (size_t begin = 0, end = 1; precedes && begin < count; end++) {
        if (end == count || sl_word_key(words[end]) != sl_word_key(words[begin])) {
            merge_sort(words + begin, end - begin, &(tie_breaker){precedes, items, words + count});
            begin = end;
        }
    }
}
