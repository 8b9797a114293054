/* The answer for one pair, by the built-in rules or by the game's callbacks. */
#ifndef SL_MATRIX_JUDGE_H
#define SL_MATRIX_JUDGE_H

#include "matrix/matrix.h"

/* An answer has a bit for each direction. */
enum { SL_ELDER_SEES = 1, SL_OWNER_SEES = 2, SL_BOTH_SEE = 3 };

static inline bool sl_pair_is_kept(const sightline_pair_options *options, const sl_actor_state *a,
                                   const sl_actor_state *b)
{
    return options->who == SIGHTLINE_PAIR_WHO_ALL || sl_are_enemies(a->team, b->team);
}

static inline bool sl_has_callbacks(const sightline_pair_options *options)
{
    return options->line_of_sight || options->refresh_records;
}

/* The directions in which a pair is in range. `a` is the elder. */
uint32_t sl_judge_states(const sightline_pair_options *options, const sl_scene *scene,
                         const sl_actor_state *a, const sl_actor_state *b);

static inline uint32_t sl_judge_range(const sightline_pair_options *options, const sl_scene *scene,
                                      uint32_t elder, uint32_t owner)
{
    return sl_judge_states(options, scene, &scene->states[elder], &scene->states[owner]);
}

/* Those of `in_range` that nothing hides. Where the game has its own line of sight, that is still
 * to be asked, through a batch. */
uint32_t sl_judge_sight(const sightline_pair_options *options, const sl_scene *scene,
                        uint32_t elder, uint32_t owner, uint32_t in_range);

enum { SL_BATCH_PAIRS = 64 };

/* Pairs on their way to the callbacks. */
typedef struct sl_batch {
    const sightline_pair_options *options;
    const sl_scene *scene;
    uint32_t worker;
    uint32_t count;
    uint32_t unseen; /* from the far end: pairs that need no line of sight */
    uint32_t *answers[SL_BATCH_PAIRS];
    void *records[SL_BATCH_PAIRS];
    sightline_pair_check checks[SL_BATCH_PAIRS];
} sl_batch;

void sl_batch_start(sl_batch *batch, const sightline_pair_options *options, const sl_scene *scene,
                    uint32_t worker);

/* By the next flush, the directions that are blocked are cleared in the low bits of `*answer`, and
 * `record`, which may be NULL, is refreshed. */
void sl_batch_add(sl_batch *batch, uint32_t elder, uint32_t owner, uint32_t *answer, void *record);
void sl_batch_flush(sl_batch *batch);

#endif
