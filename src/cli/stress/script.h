/* One world's game, made up in advance. It is a scenario, so `run` plays the very same; only the
 * moves are kept apart as numbers, to be handed in by batch and by lane. */
#ifndef CLI_STRESS_SCRIPT_H
#define CLI_STRESS_SCRIPT_H

#include "cli/common/error.h"
#include "cli/stress/author.h"

typedef struct move {
    uint32_t actor;
    place to;
} move;

/* The commands up to one step or refresh. Its moves come after the others. */
typedef struct turn {
    size_t last_line, end; /* in the text: where its step or refresh starts, and ends */
    move *moves;
    size_t move_count;
    bool by_cells; /* every move is to the middle of a cell */
    bool paced;    /* it changes the pace of the matrix, so it cannot be queued during a step */
} turn;

typedef struct script {
    shape shape; /* ids are below shape.actors, and are used again */
    double cell_size;
    char *text;
    size_t text_size;
    turn *turns; /* shape.turns of them */
} script;

/* The worlds of one game have the same settings. Always end with script_free. */
bool script_make(script *self, uint64_t seed, uint32_t world, cli_error *error);
void script_free(script *self);

/* The first `turns` as a scenario. */
void script_print(const script *self, uint32_t turns, FILE *out);

#endif
