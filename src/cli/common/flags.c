/* Command-line parsing with getopt_long, and the layout of --help. */
#include "cli/common/flags.h"

#include "platform/assert.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

/* The description of each flag starts in this column of the help. */
enum { HELP_COLUMN = 26 };

/* getopt_long returns these codes. The code of a flag is CODE_FIRST_FLAG + MAX_TABLE_OPTIONS * its
 * group + its index in the group's table. */
enum { CODE_OPERAND = 1, CODE_MISSING_VALUE = ':', CODE_HELP = 'h', CODE_FIRST_FLAG = 256 };

static void print_flag(const option_spec *flag)
{
    int width = printf("  --%s%s%s", flag->name, flag->value_syntax != NULL ? " " : "",
                       flag->value_syntax != NULL ? flag->value_syntax : "");
    if (width > HELP_COLUMN - 2) {
        putchar('\n');
        width = 0;
    }
    printf("%*s%s\n", HELP_COLUMN - width, "", flag->help);
}

static void print_help(const command_line *line)
{
    printf("%s", line->usage);
    for (size_t g = 0; g < line->group_count; g++) {
        const flag_group *group = &line->groups[g];
        if (group->title != NULL) {
            printf("\n%s:\n", group->title);
        }
        for (int i = 0; group->table[i].name != NULL; i++) {
            if (!(group->omitted & OPTION_BIT(i))) {
                print_flag(&group->table[i]);
            }
        }
    }
}

/* Fills in the table for getopt_long. `out` must be all zero, which ends the table. */
static void list_long_options(const command_line *line, struct option *out)
{
    *out++ = (struct option){"help", no_argument, NULL, CODE_HELP};
    for (size_t g = 0; g < line->group_count; g++) {
        const flag_group *group = &line->groups[g];
        for (int i = 0; group->table[i].name != NULL; i++) {
            SL_ASSERT(i < MAX_TABLE_OPTIONS);
            const option_spec *flag = &group->table[i];
            int has_value = flag->value_syntax != NULL ? required_argument : optional_argument;
            int code = CODE_FIRST_FLAG + MAX_TABLE_OPTIONS * (int)g + i;
            if (!(group->omitted & OPTION_BIT(i))) {
                *out++ = (struct option){flag->name, has_value, NULL, code};
            }
        }
    }
}

static bool starts_with_two_dashes(const char *argument)
{
    return strncmp(argument, "--", 2) == 0;
}

/* Folds the name of each flag in place, so that --Cell_Size means --cell-size. */
static void fold_flag_names(int argc, char **argv)
{
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        if (starts_with_two_dashes(argv[i])) {
            for (char *c = argv[i]; *c != '\0' && *c != '='; c++) {
                *c = fold_name_char(*c);
            }
        }
    }
}

static bool report_unknown_flag(const char *argument, const char *subcommand, cli_error *error)
{
    return error_bad_input(error, "unknown flag %.*s; see 'sightline %s --help'",
                           (int)strcspn(argument, "="), argument, subcommand);
}

static bool set_operand(const command_line *line, size_t count, const char *argument,
                        const char *subcommand, cli_error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (line->operand[i] == NULL) {
            line->operand[i] = argument;
            return true;
        }
    }
    return error_bad_input(error, "unexpected argument '%s'; see 'sightline %s --help'", argument,
                           subcommand);
}

/* Stores the flag that getopt_long found in `argument`. `value` is NULL if none was given. */
static bool set_flag(const command_line *line, int code, const char *argument, const char *value,
                     const char *subcommand, cli_error *error)
{
    const flag_group *group = &line->groups[(code - CODE_FIRST_FLAG) / MAX_TABLE_OPTIONS];
    int index = (code - CODE_FIRST_FLAG) % MAX_TABLE_OPTIONS;
    const option_spec *flag = &group->table[index];

    /* getopt_long accepts abbreviations. They are refused, since a new flag can change their
     * meaning. */
    if (strcspn(argument, "=") != strlen("--") + strlen(flag->name)) {
        return report_unknown_flag(argument, subcommand, error);
    }
    /* getopt_long takes the next argument as the value even if that argument is a flag. */
    bool has_value =
        value != NULL && (strchr(argument, '=') != NULL || !starts_with_two_dashes(value));
    if (flag->value_syntax != NULL && !has_value) {
        return error_bad_input(error, "--%s needs a value: %s", flag->name, flag->value_syntax);
    }
    if (group->given != NULL) {
        *group->given |= OPTION_BIT(index);
    }
    return option_set(flag, has_value ? value : "on", group->target, error) ||
           error_add_context(error, "--%s", flag->name);
}

bool flags_parse(const command_line *line, int argc, char **argv, cli_error *error)
{
    return flags_parse_operands(line, line->operand != NULL, argc, argv, error);
}

bool flags_parse_operands(const command_line *line, size_t count, int argc, char **argv,
                          cli_error *error)
{
    SL_ASSERT(line->group_count <= MAX_FLAG_GROUPS);
    struct option long_options[MAX_FLAG_GROUPS * MAX_TABLE_OPTIONS + 2] = {0};
    list_long_options(line, long_options);
    fold_flag_names(argc, argv);

    /* An optind of 0 resets getopt_long. In the option string, '-' makes it return the operands in
     * order, and ':' stops its own error messages. */
    optind = 0;
    bool ok = true;
    int code = 0;
    for (int next = 1; ok && (code = getopt_long(argc, argv, "-:h", long_options, NULL)) != -1;
         next = optind) {
        const char *argument = argv[next];
        if (code == CODE_OPERAND) {
            ok = set_operand(line, count, argument, argv[0], error);
        } else if (code == CODE_MISSING_VALUE) {
            ok = set_flag(line, optopt, argument, NULL, argv[0], error);
        } else if (code >= CODE_FIRST_FLAG) {
            ok = set_flag(line, code, argument, optarg, argv[0], error);
        } else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            print_help(line);
            ok = false;
        } else {
            ok = report_unknown_flag(argument, argv[0], error);
        }
    }
    /* Every argument after "--" is an operand. */
    for (int i = optind; ok && i < argc; i++) {
        ok = set_operand(line, count, argv[i], argv[0], error);
    }
    return ok;
}
