#include "cli/common/flags.h"

#include <stdio.h>
#include <string.h>

enum { HELP_COLUMN = 26 };

static void print_flag(const option_spec *flag)
{
    int width = printf("  --%s%s%s", flag->name, flag->value != NULL ? " " : "",
                       flag->value != NULL ? flag->value : "");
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
        for (int i = 0; group->fields[i].name != NULL; i++) {
            if (!(group->omitted & OPTION_BIT(i))) {
                print_flag(&group->fields[i]);
            }
        }
    }
}

static const flag_group *find_flag(const command_line *line, const char *name, int *index)
{
    for (size_t g = 0; g < line->group_count; g++) {
        const flag_group *group = &line->groups[g];
        *index = option_find(group->fields, name);
        if (*index >= 0 && !(group->omitted & OPTION_BIT(*index))) {
            return group;
        }
    }
    return NULL;
}

/* Takes the flag at argv[*at], and moves `*at` on if its value is the next argument. */
static bool take_flag(const command_line *line, int argc, char **argv, int *at, cli_error *error)
{
    const char *argument = argv[*at];
    int length = (int)strcspn(argument, "=");
    char name[64] = "";
    if (argument[1] == '-') {
        (void)snprintf(name, sizeof name, "%.*s", length - 2, argument + 2);
    }

    int index = 0;
    const flag_group *group = find_flag(line, name, &index);
    if (group == NULL) {
        return error_bad_input(error, "unknown flag %.*s; see 'sightline %s --help'", length,
                               argument, argv[0]);
    }

    const option_spec *flag = &group->fields[index];
    const char *value = "on";
    if (argument[length] == '=') {
        value = argument + length + 1;
    } else if (flag->value != NULL && *at + 1 < argc && strncmp(argv[*at + 1], "--", 2) != 0) {
        value = argv[++*at];
    } else if (flag->value != NULL) {
        return error_bad_input(error, "--%s needs a value: %s", flag->name, flag->value);
    }

    if (group->given != NULL) {
        *group->given |= OPTION_BIT(index);
    }
    return option_set(flag, value, group->target, error) ||
           error_add_context(error, "--%s", flag->name);
}

bool flags_parse(const command_line *line, int argc, char **argv, cli_error *error)
{
    bool flags_ended = false;
    for (int at = 1; at < argc; at++) {
        const char *argument = argv[at];
        if (flags_ended || argument[0] != '-' || argument[1] == '\0') {
            if (line->operand == NULL || *line->operand != NULL) {
                return error_bad_input(error, "unexpected argument '%s'; see 'sightline %s --help'",
                                       argument, argv[0]);
            }
            *line->operand = argument;
        } else if (strcmp(argument, "--") == 0) {
            flags_ended = true;
        } else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            print_help(line);
            return false;
        } else if (!take_flag(line, argc, argv, &at, error)) {
            return false;
        }
    }
    return true;
}
