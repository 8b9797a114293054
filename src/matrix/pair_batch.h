/* A batch gathers pairs for the game's callbacks, and calls them in the game's own floating-point
 * environment. It lives on the stack of one job or query, and owns nothing. */
#ifndef SL_MATRIX_PAIR_BATCH_H
#define SL_MATRIX_PAIR_BATCH_H

#include "matrix/pair_rules.h"

enum { SL_BATCH_PAIRS = 64 };

typedef struct sl_pair_batch {
    const sightline_pair_options *options;
    const sl_scene *scene;
    uint32_t worker;
    /* The pairs that may be visible fill the arrays from the front. Those that only have a record
     * to refresh fill them from the back, because `line_of_sight` does not get them. */
    uint32_t front_count, back_count;
    uint32_t *answers[SL_BATCH_PAIRS];
    void *records[SL_BATCH_PAIRS];
    sightline_pair_check checks[SL_BATCH_PAIRS];
} sl_pair_batch;

static inline bool sl_has_pair_callbacks(const sightline_pair_options *options)
{
    return options->line_of_sight || options->refresh_records;
}

/* Returns the directions in which a pair sees, as far as the library's own rules decide that. */
static inline uint32_t sl_pair_answer_before_callbacks(const sightline_pair_options *options,
                                                       const sl_scene *scene, uint32_t a,
                                                       uint32_t b)
{
    return options->line_of_sight ? sl_pair_unobstructed(options, scene, a, b)
                                  : sl_pair_answer(options, scene, a, b);
}

void sl_pair_batch_start(sl_pair_batch *batch, const sightline_pair_options *options,
                         const sl_scene *scene, uint32_t worker);

/* Adds a pair whose answer before callbacks is in the low two bits of `*answer`. By the end of the
 * next flush, the blocked directions are cleared there, and the record is refreshed if it is not
 * NULL. Without callbacks, the call does nothing. */
void sl_pair_batch_add(sl_pair_batch *batch, uint32_t earlier, uint32_t later, uint32_t *answer,
                       void *record);
void sl_pair_batch_flush(sl_pair_batch *batch);

#endif
