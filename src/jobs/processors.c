#include "jobs/processors.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <sightline/pool.h>

#include "base/bits.h"

/* A hierarchy of control groups that may hold CPU quotas, from a line of /proc/self/mountinfo. */
typedef struct hierarchy {
    bool unified;      /* cgroup v2 */
    const char *top;   /* the group that is mounted */
    const char *point; /* and where */
} hierarchy;

uint32_t sl_affinity_processors(void)
{
    cpu_set_t sets[8]; /* one holds 1,024 processors, and the call fails on a machine with more */
    return sched_getaffinity(0, sizeof sets, sets) == 0 ? (uint32_t)CPU_COUNT_S(sizeof sets, sets)
                                                        : 1;
}

uint32_t sl_current_processor(void)
{
    return (uint32_t)sched_getcpu();
}

void sl_leave_processor(uint32_t processor)
{
    cpu_set_t allowed;
    if (sl_current_processor() == processor &&
        sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        cpu_set_t others = allowed;
        CPU_CLR(processor, &others);
        if (sched_setaffinity(0, sizeof others, &others) == 0) {
            (void)sched_setaffinity(0, sizeof allowed, &allowed);
        }
    }
}

static FILE *open_in(const char *folder, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
}

/* The file's first or second number. 0 or less if it is missing, or says "max" or -1. */
static long long number_in(const char *folder, const char *name, bool second)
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
    long long quota = number_in(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", false);
    if (quota <= 0) {
        return UINT32_MAX;
    }
    long long period = number_in(folder, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
    long long processors = period > 0 ? (quota - 1) / period + 1 : UINT32_MAX;
    return processors < UINT32_MAX ? (uint32_t)processors : UINT32_MAX;
}

/* Takes the comma-separated list apart. */
static bool lists_cpu(char *list)
{
    while (list != NULL) {
        if (strcmp(strsep(&list, ","), "cpu") == 0) {
            return true;
        }
    }
    return false;
}

/* "ID PARENT DEVICE TOP POINT OPTIONS... - TYPE SOURCE OPTIONS". The result points into `line`. */
static bool read_hierarchy(char *line, hierarchy *found)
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
    found->top = strsep(&line, " ");
    found->point = strsep(&line, " ");
    const char *type = strsep(&tail, " ");
    strsep(&tail, " ");
    found->unified = strcmp(type, "cgroup2") == 0;
    return found->point != NULL &&
           (found->unified || (strcmp(type, "cgroup") == 0 && lists_cpu(strsep(&tail, "\n"))));
}

/* This process's group, from a line "ID:CONTROLLERS:GROUP", as a path below the mount point. It is
 * "" if the group lies outside what is mounted. The result may point into `line`. */
static const char *own_group(const char *root, const hierarchy *mounted, char line[PATH_MAX])
{
    FILE *file = open_in(root, "proc/self/cgroup");
    if (file == NULL) {
        return "";
    }
    const char *group = NULL;
    while (group == NULL && fgets(line, PATH_MAX, file) != NULL) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        if (rest != NULL && (mounted->unified ? *controllers == '\0' : lists_cpu(controllers))) {
            group = strsep(&rest, "\n");
        }
    }
    fclose(file);
    size_t top = strcmp(mounted->top, "/") == 0 ? 0 : strlen(mounted->top);
    bool below = group != NULL && strncmp(group, mounted->top, top) == 0 && group[top] == '/' &&
                 strncmp(group, "/..", 3) != 0;
    return below ? group + top : "";
}

static uint32_t quota_of_hierarchy(const char *root, const hierarchy *mounted)
{
    char line[PATH_MAX];
    char folder[PATH_MAX];
    const char *group = own_group(root, mounted, line);
    if (snprintf(folder, sizeof folder, "%s%s%s", root, mounted->point, group) >= PATH_MAX) {
        return UINT32_MAX;
    }
    char *below_point = folder + strlen(folder) - strlen(group);
    uint32_t least = quota_of_group(folder, mounted->unified);
    for (char *slash; (slash = strrchr(below_point, '/')) != NULL;) {
        *slash = '\0';
        least = sl_min_u32(least, quota_of_group(folder, mounted->unified));
    }
    return least;
}

uint32_t sl_quota_processors(const char *root)
{
    FILE *mounts = open_in(root, "proc/self/mountinfo");
    if (mounts == NULL) {
        return UINT32_MAX;
    }
    uint32_t least = UINT32_MAX;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, mounts) != NULL) {
        hierarchy mounted;
        if (read_hierarchy(line, &mounted)) {
            least = sl_min_u32(least, quota_of_hierarchy(root, &mounted));
        }
    }
    fclose(mounts);
    return least;
}

uint32_t sl_usable_processors(uint32_t affinity, const char *root)
{
    return sl_min_u32(sl_min_u32(affinity, sl_quota_processors(root)), SIGHTLINE_MAX_THREADS);
}

uint32_t sightline_default_threads(void)
{
    return sl_usable_processors(sl_affinity_processors(), "");
}
