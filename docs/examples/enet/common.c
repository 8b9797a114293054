#include "common.h"

#include <ctype.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void die(const char *message)
{
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

void check(sightline_status status)
{
    if (status != SIGHTLINE_OK) {
        die(sightline_last_error());
    }
}

void *allocated(void *memory)
{
    if (memory == NULL) {
        die("out of memory");
    }
    return memory;
}

uint32_t parse_number(const char *text, uint32_t min, uint32_t max)
{
    char *end = NULL;
    long long value = strtoll(text, &end, 10);
    if (end == text || *end != '\0' || value < min || value > max) {
        fprintf(stderr, "'%s' is not a whole number from %" PRIu32 " to %" PRIu32 "\n", text, min,
                max);
        exit(EXIT_FAILURE);
    }
    return (uint32_t)value;
}

const char *read_console(void)
{
    static char line[128];
    static size_t length;
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    while (poll(&input, 1, 0) > 0) {
        char next = 0;
        if (read(STDIN_FILENO, &next, 1) != 1) {
            return "quit";
        }
        if (next == '\n') {
            line[length] = '\0';
            length = 0;
            return line;
        }
        if (length < sizeof line - 1) {
            line[length++] = next;
        }
    }
    return NULL;
}

bool parse_command(const char *line, const char *name, uint64_t *numbers, size_t count)
{
    if (strncmp(line, name, strlen(name)) != 0) {
        return false;
    }
    line += strlen(name);
    for (size_t i = 0; i < count; i++) {
        if (line[0] != ' ' || !isdigit((unsigned char)line[1])) {
            return false;
        }
        char *end = NULL;
        numbers[i] = strtoull(line, &end, 10);
        line = end;
    }
    return *line == '\0';
}
