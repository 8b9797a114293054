/* The entry point of the sightline command. It runs the subcommand that the first argument names,
 * prints its error if it fails, and returns the exit status. */
#include "cli/common/output.h"
#include "cli/subcommands.h"

#include <string.h>

typedef struct subcommand {
    const char *name, *summary;
    void (*run)(int argc, char **argv, cli_error *error);
} subcommand;

static const subcommand subcommands[] = {
    {"demo", "play a built-in battle", subcommand_demo},
    {"run", "play a scenario, a trace of units or a recording", subcommand_run},
    {"explain", "say why a team does or does not see an actor", subcommand_explain},
    {"diff", "find the first frame in which two recordings differ", subcommand_diff},
    {"bench", "time generated units on a map", subcommand_bench},
    {"tune", "find the best thread count and job size for a game", subcommand_tune},
    {"stress", "check random games of worst-case shapes at several thread counts",
     subcommand_stress},
    {NULL, NULL, NULL},
};

static void print_help(FILE *stream)
{
    (void)fputs("Usage: sightline COMMAND [FLAGS]\n\n"
                "Fog of war and a visibility matrix, on your own maps and matches.\n\n"
                "Commands:\n",
                stream);
    for (const subcommand *entry = subcommands; entry->name != NULL; entry++) {
        (void)fprintf(stream, "  %-9s %s\n", entry->name, entry->summary);
    }
    (void)fputs("\n'sightline COMMAND --help' lists a command's flags, and\n"
                "'sightline --version' prints the version.\n",
                stream);
}

static void run_subcommand(int argc, char **argv, cli_error *error)
{
    const char *name = argv[0];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_help(stdout);
        return;
    }
    if (strcmp(name, "--version") == 0) {
        printf("sightline %s\n", sightline_version());
        return;
    }
    for (const subcommand *entry = subcommands; entry->name != NULL; entry++) {
        if (strcmp(name, entry->name) == 0) {
            entry->run(argc, argv, error);
            return;
        }
    }
    error_bad_input(error, "unknown command '%s'; see 'sightline --help'", name);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return EXIT_BAD_INPUT;
    }
    cli_error error = {0};
    output_handle_signals();
    if (output_reserve_standard_descriptors(&error)) {
        run_subcommand(argc - 1, argv + 1, &error);
    }
    /* A failed write to standard output, such as on a full disk, must fail the command. */
    if (error.exit_status == 0) {
        output_flush_stdout(&error);
    }
    if (error.exit_status != 0 && error.text[0] != '\0') {
        error_print(&error);
    }
    return error.exit_status;
}
