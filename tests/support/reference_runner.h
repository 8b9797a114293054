/* Applies the commands of a random game to the reference, as cli/random_game/runner.h applies them
 * to a world. */
#ifndef TESTS_SUPPORT_REFERENCE_RUNNER_H
#define TESTS_SUPPORT_REFERENCE_RUNNER_H

#include "cli/random_game/command.h"
#include "reference/scene.h"

/* Applies the `count` commands of one frame in the order in which a step does. The reference has no
 * stored matrix, so a change of pace is written to `pair_options`. */
void reference_apply(ref_scene *scene, sightline_pair_options *pair_options,
                     const game_command *commands, size_t count);

#endif
