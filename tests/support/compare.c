/* The expectations that all comparisons with the reference use. */
#include "support/compare.h"

#include <inttypes.h>

#include "support/testing.h"

void expect_equal_at(const comparison *ctx, uint64_t actual, uint64_t expected, const char *what,
                     const char *file, int line)
{
    if (actual == expected) {
        return;
    }
    print_error("%s is %#" PRIx64 ", not %#" PRIx64 "\n"
                "  SIGHTLINE_SEED=%" PRIu64 ", frame %" PRIu64 ", %u threads, instruction set %d\n"
                "  last looked at: team %u, actor %zu, cell (%d, %d)\n",
                what, actual, expected, ctx->seed, ctx->reference->now.scene.frame,
                ctx->options->threads, (int)ctx->options->simd, ctx->team, ctx->actor, ctx->cell.x,
                ctx->cell.y);
    _fail(file, line);
}

void expect_list(const comparison *ctx, const sightline_actor *actors, size_t count,
                 const bool *listed)
{
    size_t expected = 0;
    for (size_t actor = 0; actor < ctx->reference->now.scene.actor_count; actor++) {
        if (listed[actor] && expected++ < count) {
            expect_equal(ctx, actors[expected - 1].bits, ctx->runner->actors[actor].bits);
        }
    }
    expect_equal(ctx, count, expected);
}
