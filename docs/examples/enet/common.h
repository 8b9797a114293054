/* This header holds what the example server and client share: the constants of the game, error
 * handling and the reading of text input. */
#ifndef EXAMPLE_COMMON_H
#define EXAMPLE_COMMON_H

#include <sightline/common.h>

enum {
    MAP_SIZE = 64,
    PLAYER_COUNT = 4, /* Each player has one team. Teams 0 and 1 are allies, as are 2 and 3. */
    SPECTATOR_TEAM = PLAYER_COUNT,
    TEAM_COUNT = PLAYER_COUNT + 1,
    UNIT_COUNT = 48,
    DEFAULT_PORT = 7480,
    POLL_MS = 5 /* A program waits this long for the network before it does its other work. */
};

#define LOOPBACK "127.0.0.1"

/* A unit's type is also its actor's `type`, so Sightline's packets carry it. */
typedef enum unit_type { TYPE_SCOUT, TYPE_TANK, TYPE_FACTORY, TYPE_RADAR, TYPE_COUNT } unit_type;

/* Prints the message and ends the program. */
_Noreturn void die(const char *message);

/* Ends the program unless the status is SIGHTLINE_OK. */
void check(sightline_status status);

/* Returns the result of an allocation, and ends the program if it is NULL. */
void *allocated(void *memory);

/* Returns the whole number in a flag's `text`, and ends the program unless it is from `min` to
 * `max`. */
uint32_t parse_number(const char *text, uint32_t min, uint32_t max);

/* Returns the next line of standard input without its newline, or NULL if no whole line is ready.
 * The line is valid until the next call. The end of the input reads as "quit". */
const char *read_console(void);

/* Returns whether the line is the word `name` and then `count` whole numbers, and stores those. */
bool parse_command(const char *line, const char *name, uint64_t *numbers, size_t count);

#endif
