/* These helpers run an example program, type on its console, and wait for what it prints. */
#ifndef TESTS_ENET_PROCESS_H
#define TESTS_ENET_PROCESS_H

#include <stdio.h>
#include <sys/types.h>

/* A wait gives up after this long, which only keeps a broken program from hanging the test. */
enum { TIMEOUT_MS = 60000 };

typedef struct process {
    pid_t id;
    int console;
    FILE *output;
    char *log;
    size_t cursor; /* await_text has passed this much of the log. */
} process;

/* Starts a program that is built in the same folder as the command. */
void start_process(process *child, char *const arguments[]);

/* Frees a process. If a failed test has left it running, this kills it and shows its last output.
 */
void destroy_process(process *child);

/* Waits for the next whole line that holds the text, and returns what follows the text. */
const char *await_text(process *child, const char *text);

/* Waits for the process to end, and fails the test unless it has the expected status. */
void await_exit(process *child, int expected);

/* Stops the process until it gets SIGCONT. */
void pause_process(const process *child);

/* Types one line on the process's console. */
void tell(const process *child, const char *command);

#endif
