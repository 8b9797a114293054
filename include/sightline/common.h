/* This header defines the statuses, limits and small value types that all other headers use.
 * The library's only global state is each thread's last error. sightline.h explains the
 * thread-safety tags, such as [any]. */
#ifndef SIGHTLINE_COMMON_H
#define SIGHTLINE_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Only the build of the Windows DLLs defines SIGHTLINE_BUILDING_DLL. A caller defines nothing. The
 * API has functions and no variables, so the same declarations serve a DLL and a static library. */
#if defined(_WIN32) && defined(SIGHTLINE_BUILDING_DLL)
#define SIGHTLINE_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SIGHTLINE_API __attribute__((visibility("default")))
#else
#define SIGHTLINE_API
#endif

/* Define SIGHTLINE_WARN_UNUSED_STATUS to have the compiler warn of a status that is ignored. A cast
 * to void silences the warning. */
#if defined(SIGHTLINE_WARN_UNUSED_STATUS) && defined(__clang__)
#define SIGHTLINE_NODISCARD __attribute__((warn_unused_result))
#elif defined(SIGHTLINE_WARN_UNUSED_STATUS) && \
    (defined(__cplusplus) ? __cplusplus >= 201703L : __GNUC__ >= 11)
#define SIGHTLINE_NODISCARD [[nodiscard]]
#else
#define SIGHTLINE_NODISCARD
#endif

/* With -pedantic, a declaration needs this mark to use [[nodiscard]] before C23, or an anonymous
 * union before C11. */
#if defined(__GNUC__) || defined(__clang__)
#define SIGHTLINE_EXTENSION __extension__
#else
#define SIGHTLINE_EXTENSION
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define SIGHTLINE_VERSION "0.2.0"
/* The version number is 10000 * major + 100 * minor + patch. */
#define SIGHTLINE_VERSION_NUMBER 200

/* A call that would pass one of these limits returns SIGHTLINE_ERROR_LIMIT. */
#define SIGHTLINE_MAX_SIDE 16384 /* A grid has at most this many cells a side. */
#define SIGHTLINE_MAX_TEAMS 256
#define SIGHTLINE_MAX_ACTORS 4194304
#define SIGHTLINE_MAX_SOURCES 4194304
#define SIGHTLINE_MAX_RADIUS 1024        /* This bounds every sense's radius, in cells. */
#define SIGHTLINE_MAX_ACTOR_SIDE 64      /* An actor covers at most this many cells a side. */
#define SIGHTLINE_MAX_DENSE_ACTORS 32768 /* This limit applies with SIGHTLINE_PAIR_RANGE_ALL. */
#define SIGHTLINE_MAX_THREADS 256
#define SIGHTLINE_MAX_LANES 256
#define SIGHTLINE_MAX_SENSES 8
#define SIGHTLINE_MAX_COARSENESS 6 /* A sense's cell is at most 2^6 cells wide. */

/* An actor with this team lifts nobody's fog, but it can be seen and takes part in the matrix. */
#define SIGHTLINE_TEAM_NONE 0xFFFFU

/* Every call that can fail returns a status, and sightline_last_error then tells the cause. The
 * library never prints or aborts. */
SIGHTLINE_EXTENSION typedef enum SIGHTLINE_NODISCARD sightline_status {
    SIGHTLINE_OK = 0,
    SIGHTLINE_ERROR_ARGUMENT = 1,     /* An argument is NULL, not finite or out of range. */
    SIGHTLINE_ERROR_HANDLE = 2,       /* A handle is null, stale or from another world. */
    SIGHTLINE_ERROR_PENDING = 3,      /* The actor is not in a frame yet. Step first. */
    SIGHTLINE_ERROR_LIMIT = 4,        /* A SIGHTLINE_MAX_ limit would be exceeded. */
    SIGHTLINE_ERROR_MEMORY = 5,       /* The allocator returned NULL. */
    SIGHTLINE_ERROR_BUDGET = 6,       /* The world would exceed its memory budget. */
    SIGHTLINE_ERROR_THREAD = 7,       /* A thread could not be started. */
    SIGHTLINE_ERROR_BUSY = 8,         /* A step is running. */
    SIGHTLINE_ERROR_STATE = 9,        /* Something that the call needs is not begun or enabled. */
    SIGHTLINE_ERROR_BUFFER = 10,      /* The caller's buffer is too small. */
    SIGHTLINE_ERROR_UNSUPPORTED = 11, /* This processor lacks the instruction set. */
    SIGHTLINE_ERROR_DAMAGED = 12,     /* Bytes are truncated or corrupt, or a self-check failed. */
    SIGHTLINE_ERROR_VERSION = 13,     /* A save, packet or recording has a newer format. */
    SIGHTLINE_ERROR_SEQUENCE = 14,    /* A packet is missing, repeated or out of order. */
    SIGHTLINE_ERROR_WRITE = 15,       /* A recording's write callback failed. */
    SIGHTLINE_ERROR_DIVERGED = 16     /* A replayed frame does not have the recorded hash. */
} sightline_status;

/* A world is one match; see world.h. */
typedef struct sightline_world sightline_world;

/* This handle names an actor, and all zero is the null handle. A handle is valid only in its own
 * world, and in worlds loaded from that world's saves. It holds a generation, so it becomes stale
 * when its actor is removed, and calls then return SIGHTLINE_ERROR_HANDLE. */
typedef struct sightline_actor {
    uint64_t bits;
} sightline_actor;

/* A point is a position in world units, which are the game's own unit of length. */
typedef struct sightline_point {
    double x, y;
} sightline_point;

/* A cell is a column and a row of the grid. Cell (0, 0) is the first of a map's first row. */
typedef struct sightline_cell {
    int32_t x, y;
} sightline_cell;

/* A rectangle is in cells and includes both corners, so x0 <= x1 and y0 <= y1. */
typedef struct sightline_rect {
    int32_t x0, y0, x1, y1;
} sightline_rect;

/* In a set of teams, team t is bit t % 64 of words[t / 64]. */
typedef struct sightline_team_set {
    uint64_t words[SIGHTLINE_MAX_TEAMS / 64];
} sightline_team_set;

/* An allocator replaces malloc and free, and mmap for large blocks, which are used if it is all
 * zero. Worker threads call both functions, so they must be thread-safe, and they must not call the
 * library. `allocate` returns memory that is aligned as malloc's is, or NULL. `release` receives
 * the size that was allocated. */
typedef struct sightline_allocator {
    void *(*allocate)(void *context, size_t size);
    void (*release)(void *context, void *memory, size_t size);
    void *context;
} sightline_allocator;

/* [any] Returns a short English description of the status. The text is static and never NULL. */
SIGHTLINE_API const char *sightline_status_text(sightline_status status);

/* [any] Returns the cause of this thread's last failure, such as "options[3]: cone is 0, but must
 * be 1 to 360". Call it straight after the failure, and copy the text to keep it: the thread's next
 * call that returns a status may replace it. Success does not clear it, so only a status tells
 * whether a call failed. The text is never NULL. It is English, for a log, and may be reworded. */
SIGHTLINE_API const char *sightline_last_error(void);

/* [any] Returns the SIGHTLINE_VERSION of the library that the program is running with. */
SIGHTLINE_API const char *sightline_version(void);

#ifdef __cplusplus
}
#endif
#endif
