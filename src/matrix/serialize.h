/* The matrix's logical state, for saved games: a stream of whole numbers, most of them small, and
 * of the game's own records. How those become bytes is the caller's affair. The stream depends
 * only on the commands so far. Saves keep it, so a change to it needs a new format version. */
#ifndef SL_MATRIX_SERIALIZE_H
#define SL_MATRIX_SERIALIZE_H

#include "matrix/matrix.h"

typedef struct sl_matrix_sink {
    void (*number)(void *context, uint64_t value);
    void (*bytes)(void *context, const void *bytes, size_t size);
    void *context;
} sl_matrix_sink;

/* Both functions return false if the stream has ended or is malformed. */
typedef struct sl_matrix_source {
    bool (*number)(void *context, uint64_t *value);
    bool (*bytes)(void *context, void *bytes, size_t size);
    void *context;
    uint64_t most; /* no more numbers and bytes than this are left; it bounds allocations */
} sl_matrix_source;

/* Between steps, on one thread at a time: it uses the matrix's scratch. */
void sl_matrix_export(const sl_matrix *matrix, const sl_scene *scene, const sl_matrix_sink *sink);

/* Makes a matrix for the loaded frame, of which it reads only `actors`, `states` and `frame`. The
 * stream is untrusted: SIGHTLINE_ERROR_DAMAGED if it makes no sense. The matrix has no deltas, and
 * takes no step until sightline_pairs_set_callbacks gives it any callbacks that it had. */
sightline_status sl_matrix_import(sl_memory *memory, const sl_scene *scene,
                                  const sl_matrix_source *source, sl_matrix **imported);

#endif
