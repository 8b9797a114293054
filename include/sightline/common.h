/* Statuses, limits and the small values that every other header uses. */
#ifndef SIGHTLINE_COMMON_H
#define SIGHTLINE_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define SIGHTLINE_API __attribute__((visibility("default")))
#else
#define SIGHTLINE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define SIGHTLINE_VERSION "0.2.0"
#define SIGHTLINE_VERSION_NUMBER 200 /* 10000 * major + 100 * minor + patch */

#define SIGHTLINE_MAX_SIDE 16384 /* cells */
#define SIGHTLINE_MAX_TEAMS 256
#define SIGHTLINE_MAX_ACTORS 4194304
#define SIGHTLINE_MAX_SOURCES 4194304
#define SIGHTLINE_MAX_RADIUS 1024        /* cells */
#define SIGHTLINE_MAX_ACTOR_SIDE 64      /* cells */
#define SIGHTLINE_MAX_DENSE_ACTORS 32768 /* with SIGHTLINE_PAIR_RANGE_ALL */
#define SIGHTLINE_MAX_THREADS 256
#define SIGHTLINE_MAX_LANES 256
#define SIGHTLINE_MAX_SENSES 8
#define SIGHTLINE_MAX_COARSENESS 6 /* a sense's cell is at most 2^6 cells wide */

#define SIGHTLINE_TEAM_NONE 0xFFFFU

typedef enum sightline_status {
    SIGHTLINE_OK = 0,
    SIGHTLINE_ERROR_ARGUMENT = 1,     /* NULL, not finite, or outside its range */
    SIGHTLINE_ERROR_HANDLE = 2,       /* null, removed, or of another world */
    SIGHTLINE_ERROR_PENDING = 3,      /* the actor is in no frame yet: step first */
    SIGHTLINE_ERROR_LIMIT = 4,        /* past one of the SIGHTLINE_MAX_ limits */
    SIGHTLINE_ERROR_MEMORY = 5,       /* the allocator refused */
    SIGHTLINE_ERROR_BUDGET = 6,       /* the world would pass its memory budget */
    SIGHTLINE_ERROR_THREAD = 7,       /* a thread could not be started */
    SIGHTLINE_ERROR_BUSY = 8,         /* a step is running */
    SIGHTLINE_ERROR_STATE = 9,        /* what the call needs was not begun or turned on */
    SIGHTLINE_ERROR_BUFFER = 10,      /* the caller's buffer is too small */
    SIGHTLINE_ERROR_UNSUPPORTED = 11, /* this processor lacks the instruction set */
    SIGHTLINE_ERROR_DAMAGED = 12,     /* bytes are cut or changed, or a self-check failed */
    SIGHTLINE_ERROR_VERSION = 13,     /* bytes of a newer release */
    SIGHTLINE_ERROR_SEQUENCE = 14     /* a packet is missing, repeated or out of order */
} sightline_status;

typedef struct sightline_world sightline_world;

/* A handle. All zero is null. It means something only to its world, and to that world's saves. */
typedef struct sightline_actor {
    uint64_t bits;
} sightline_actor;

/* In world units. */
typedef struct sightline_point {
    double x, y;
} sightline_point;

typedef struct sightline_cell {
    int32_t x, y;
} sightline_cell;

/* In cells, both corners included: x0 <= x1 and y0 <= y1. */
typedef struct sightline_rect {
    int32_t x0, y0, x1, y1;
} sightline_rect;

/* Team t is bit t % 64 of words[t / 64]. */
typedef struct sightline_team_set {
    uint64_t words[SIGHTLINE_MAX_TEAMS / 64];
} sightline_team_set;

/* All zero means malloc and free. Workers call both functions, so they must be thread-safe, and
 * must not call the library. `allocate` returns memory aligned as malloc's is, or NULL.
 * `release` is given the size that was asked for. */
typedef struct sightline_allocator {
    void *(*allocate)(void *context, size_t size);
    void (*release)(void *context, void *memory, size_t size);
    void *context;
} sightline_allocator;

/* [any] A short English phrase, never NULL. */
SIGHTLINE_API const char *sightline_status_text(sightline_status status);

/* [any] The SIGHTLINE_VERSION of the library in use. */
SIGHTLINE_API const char *sightline_version(void);

#ifdef __cplusplus
}
#endif
#endif
