#include "platform/cpu_quota.h"

#if defined(__linux__)

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A mounted hierarchy of control groups that may hold CPU quotas. */
typedef struct cgroup_mount {
    bool unified;           /* The hierarchy is cgroup v2. */
    const char *root_group; /* This group is mounted at `path`. */
    const char *path;
} cgroup_mount;

static uint32_t lesser(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static FILE *open_in(const char *folder, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
}

/* Returns the file's first or second number, or at most 0 if it is missing or says "max" or -1. */
static long long read_number(const char *folder, const char *name, bool second)
{
    FILE *file = open_in(folder, name);
    if (file == NULL) {
        return 0;
    }
    char line[64];
    char *rest = fgets(line, sizeof line, file);
    fclose(file);
    long long first = rest != NULL ? strtoll(rest, &rest, 10) : 0;
    return second && first > 0 ? strtoll(rest, NULL, 10) : first;
}

static uint32_t quota_of_group(const char *folder, bool unified)
{
    long long quota = read_number(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", false);
    if (quota <= 0) {
        return UINT32_MAX;
    }
    long long period = read_number(folder, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
    long long processors = period > 0 ? (quota - 1) / period + 1 : UINT32_MAX;
    return processors < UINT32_MAX ? (uint32_t)processors : UINT32_MAX;
}

/* Returns whether a comma-separated list of controllers has "cpu". The list is overwritten. */
static bool lists_cpu(char *list)
{
    while (list != NULL) {
        if (strcmp(strsep(&list, ","), "cpu") == 0) {
            return true;
        }
    }
    return false;
}

/* Decodes a path of mountinfo in place. The kernel writes a backslash or white space as a backslash
 * and three octal digits. `path` may be NULL. */
static char *unescape(char *path)
{
    for (char *at = path; at != NULL && (at = strchr(at, '\\')) != NULL; at++) {
        if (strspn(at + 1, "01234567") >= 3) {
            *at = (char)((at[1] - '0') * 64 + (at[2] - '0') * 8 + (at[3] - '0'));
            memmove(at + 1, at + 4, strlen(at + 4) + 1);
        }
    }
    return path;
}

/* Parses a line of /proc/self/mountinfo: "ID PARENT DEVICE ROOT PATH OPTIONS... - TYPE SOURCE
 * OPTIONS". Returns false for a mount that can hold no CPU quota. The result points into `line`. */
static bool parse_mount(char *line, cgroup_mount *found)
{
    char *tail = strstr(line, " - ");
    if (tail == NULL) {
        return false;
    }
    *tail = '\0';
    tail += 3;
    for (int i = 0; i < 3; i++) {
        strsep(&line, " ");
    }
    found->root_group = unescape(strsep(&line, " "));
    found->path = unescape(strsep(&line, " "));
    const char *type = strsep(&tail, " ");
    strsep(&tail, " ");
    found->unified = strcmp(type, "cgroup2") == 0;
    return found->path != NULL &&
           (found->unified || (strcmp(type, "cgroup") == 0 && lists_cpu(strsep(&tail, "\n"))));
}

/* Returns this process's group, from a line "ID:CONTROLLERS:GROUP", as a path below the mount. It
 * is "" if the group lies outside what is mounted. The result may point into `*line`, which
 * the caller frees. */
static const char *find_own_group(const char *root, const cgroup_mount *mounted, char **line)
{
    FILE *file = open_in(root, "proc/self/cgroup");
    if (file == NULL) {
        return "";
    }
    const char *group = NULL;
    size_t capacity = 0;
    while (group == NULL && getline(line, &capacity, file) > 0) {
        char *rest = *line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        if (rest != NULL && (mounted->unified ? *controllers == '\0' : lists_cpu(controllers))) {
            group = strsep(&rest, "\n");
        }
    }
    fclose(file);
    size_t prefix = strcmp(mounted->root_group, "/") == 0 ? 0 : strlen(mounted->root_group);
    bool below = group != NULL && strncmp(group, mounted->root_group, prefix) == 0 &&
                 group[prefix] == '/' && strncmp(group, "/..", 3) != 0;
    return below ? group + prefix : "";
}

static uint32_t quota_of_mount(const char *root, const cgroup_mount *mounted)
{
    char *line = NULL;
    char folder[PATH_MAX];
    const char *group = find_own_group(root, mounted, &line);
    size_t group_length = strlen(group);
    int length = snprintf(folder, sizeof folder, "%s%s%s", root, mounted->path, group);
    free(line);
    if (length >= PATH_MAX) {
        return UINT32_MAX;
    }
    char *group_start = folder + length - group_length;
    uint32_t least = quota_of_group(folder, mounted->unified);
    for (char *slash; (slash = strrchr(group_start, '/')) != NULL;) {
        *slash = '\0';
        least = lesser(least, quota_of_group(folder, mounted->unified));
    }
    return least;
}

uint32_t sl_cpu_quota(const char *root)
{
    FILE *mounts = open_in(root, "proc/self/mountinfo");
    if (mounts == NULL) {
        return UINT32_MAX;
    }
    uint32_t least = UINT32_MAX;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, mounts) > 0) {
        cgroup_mount mounted;
        if (parse_mount(line, &mounted)) {
            least = lesser(least, quota_of_mount(root, &mounted));
        }
    }
    free(line);
    fclose(mounts);
    return least;
}

#else

uint32_t sl_cpu_quota(const char *root)
{
    (void)root;
    return UINT32_MAX;
}

#endif
