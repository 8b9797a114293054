/* Slopes are fractions whose denominator is at most 2049, rounded down to 32 bits. Two that differ
 * do so by a thousand units or more, and equal ones round alike, so they compare exactly. */
#include "sight/sweep.h"

#include "base/bits.h"
#include "sight/footprint.h"
#include "sight/layers.h"

#include <string.h>

static const int64_t ONE = INT64_C(1) << 32;
static const int64_t STEEPEST = INT64_C(4096) << 32;
/* More than a slope times a row can have lost to rounding, and far less than 1 / 2049. */
static const int64_t LOST = 4096;

typedef struct row {
    const uint32_t *opaque;
    uint32_t *clear;
    size_t stride;
    int32_t y;
    int32_t last; /* the last column in range */
} row;

static int64_t slope(int32_t twice_x, int32_t twice_y)
{
    return (int64_t)(((uint64_t)twice_x << 32) / (uint32_t)twice_y);
}

/* The first column from `first` to `last` whose bit differs from those of `usual`, or last + 1. */
static inline int32_t find(const row *line, int32_t first, int32_t last, uint32_t usual)
{
    const uint32_t *word = line->opaque + (uint32_t)first / 32 * line->stride;
    uint32_t bits = (*word ^ usual) & UINT32_MAX << (first & 31);
    int32_t left = first & ~31;
    while (left + 32 <= last && bits == 0) {
        left += 32;
        word += line->stride;
        bits = *word ^ usual;
    }
    return sl_min_i32(left + (int32_t)sl_lowest_bit(bits | UINT64_C(1) << 32), last + 1);
}

/* Marks the cells up to column `last` whose centres lie in the gap. */
static inline void mark(const row *line, sl_gap gap, int32_t last)
{
    int32_t first = (int32_t)((gap.low * line->y + ONE - 1) >> 32);
    int32_t end = sl_min_i32(last, (int32_t)((gap.high * line->y + LOST) >> 32)) + 1;
    first = sl_min_i32(first, end);
    uint32_t *word = line->clear + (uint32_t)first / 32 * line->stride;
    uint32_t bits = UINT32_MAX << (first & 31);
    for (end -= first & ~31; end > 32; end -= 32) {
        *word |= bits;
        word += line->stride;
        bits = UINT32_MAX;
    }
    *word |= bits & (uint32_t) ~(UINT64_MAX << end);
}

static bool opaque_in_row_before(const row *line, int32_t x)
{
    const uint32_t *before = line->opaque - 1;
    return (before[(uint32_t)x / 32 * line->stride] >> (x & 31) & 1) != 0;
}

/* The last of a run of blockers that a line reaches without meeting another of them: the first, or
 * one that is entered from the row before. */
static int32_t last_exposed(const row *line, int32_t first, int32_t last)
{
    if (last < line->y) {
        return last;
    }
    return sl_max_i32(first, line->y - opaque_in_row_before(line, line->y));
}

/* Takes a gap through one row, and appends what is left of it. */
static inline sl_gap *cross_row(const row *line, sl_gap gap, sl_gap *out)
{
    int32_t near = 2 * line->y - 1;
    int32_t far = 2 * line->y + 1;
    /* From the cell whose corner the gap may only touch, to the last one that it enters. */
    int32_t x = (int32_t)((gap.low * near + ONE - 1) >> 33);
    int32_t last = sl_min_i32((int32_t)((gap.high * far + ONE - 1) >> 33), line->last);
    if (x > line->last) {
        return out;
    }
    while ((x = find(line, x, last, 0)) <= last) {
        int32_t end = find(line, x, last, UINT32_MAX);
        mark(line, gap, last_exposed(line, x, end - 1));
        int64_t before = x > 0 ? slope(2 * x - 1, far) : -1;
        int64_t after = slope(2 * end - 1, near);
        *out = (sl_gap){gap.low, before < gap.high ? before : gap.high};
        out += gap.low <= before;
        if (after > gap.high || (after == gap.high && opaque_in_row_before(line, end))) {
            return out;
        }
        gap.low = after > gap.low ? after : gap.low;
        x = end;
    }
    mark(line, gap, line->last);
    *out = gap;
    return out + 1;
}

/* The row of the viewer, whose own cell stops nothing. */
static sl_gap cross_first_row(const row *line)
{
    int32_t blocker = find(line, 1, line->last, 0);
    for (int32_t left = 0; left <= blocker && left <= line->last; left += 32) {
        line->clear[(uint32_t)left / 32 * line->stride] = sl_columns(left, 0, blocker);
    }
    return (sl_gap){0, blocker <= line->last ? slope(2 * blocker - 1, 1) : STEEPEST};
}

void sl_sweep(sl_quadrant quadrant, sl_gap *gaps, size_t gap_count)
{
    row line = {quadrant.opaque, quadrant.clear, quadrant.stride, 0, quadrant.columns - 1};
    memset(line.clear, 0, sl_footprint_strips((uint32_t)quadrant.columns) * line.stride * 4);
    sl_gap *next = gaps + gap_count / 2;
    gaps[0] = cross_first_row(&line);
    const sl_gap *end = gaps + 1;
    while (++line.y < quadrant.rows && end != gaps) {
        line.opaque++;
        line.clear++;
        line.last = sl_min_i32(line.last, quadrant.half_widths[line.y]);
        sl_gap *out = next;
        for (const sl_gap *gap = gaps; gap != end; gap++) {
            out = cross_row(&line, *gap, out);
        }
        sl_gap *spent = gaps;
        gaps = next;
        next = spent;
        end = out;
    }
}
