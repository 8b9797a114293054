/* Writes and reads the matrix's logical state, for saved games.
 *
 * The state is a stream of integers, most of them small, and of the game's own records. The caller
 * owns the stream and encodes it as bytes. The stream depends only on the commands so far. Saves
 * store it, so a change to it needs a new format version. */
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
    uint64_t most;   /* At most this many numbers and bytes are left, which bounds allocations. */
    uint32_t format; /* This is the format of the save. */
} sl_matrix_source;

/* Returns at least as many bytes as the stream takes, if its numbers are LEB128. */
uint64_t sl_matrix_export_bound(const sl_matrix *matrix);

/* Writes the state. It uses the matrix's scratch memory, so only one thread may call it at a time,
 * and only between steps. */
void sl_matrix_export(const sl_matrix *matrix, const sl_scene *scene, const sl_matrix_sink *sink);

/* Creates a matrix for a loaded frame, from the scene of that frame.
 * The stream is untrusted, and an invalid one gives SIGHTLINE_ERROR_DAMAGED. The new matrix has no
 * deltas. If it had callbacks, steps fail until sightline_pairs_set_callbacks sets them again. */
sightline_status sl_matrix_import(sl_memory *memory, sl_dispatcher *dispatcher,
                                  const sl_scene *scene, const sl_matrix_source *source,
                                  sl_matrix **imported);

#endif
