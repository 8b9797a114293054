/* These tests find the default thread count from made-up /proc and /sys trees. */
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "platform/processors.h"
#include "support/testing.h"

#define OTHER_MOUNTS "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n23 22 0:5 / /proc rw - proc proc rw\n"
#define V2_MOUNT "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"

static int make_root(void **state)
{
    *state = strdup(P_tmpdir "/sightline-cgroup-XXXXXX");
    return *state == NULL || mkdtemp(*state) == NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static int remove_root(void **state)
{
    int failed = nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return failed;
}

static void put(const char *root, const char *name, const char *text)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static void a_v2_quota_of_two_cpus_gives_two_threads(void **state)
{
    put(*state, "proc/self/mountinfo", OTHER_MOUNTS V2_MOUNT);
    put(*state, "proc/self/cgroup", "0::/\n");
    put(*state, "sys/fs/cgroup/cpu.max", "200000 100000\n");
    assert_int_equal(sl_usable_processors(64, *state), 2);
    assert_int_equal(sl_usable_processors(1, *state), 1);
}

static void a_v1_quota_of_two_cpus_gives_two_threads(void **state)
{
    put(*state, "proc/self/mountinfo",
        OTHER_MOUNTS
        "31 22 0:27 /docker/ab /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n"
        "32 22 0:28 /docker/ab /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n"
        "33 22 0:29 / /sys/fs/cgroup/unified ro - cgroup2 cgroup2 rw\n");
    put(*state, "proc/self/cgroup", "5:cpuset:/docker/ab/x\n4:cpu,cpuacct:/docker/ab\n0::/\n");
    put(*state, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "100000\n");
    put(*state, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "50000\n");
    put(*state, "sys/fs/cgroup/cpu,cpuacct/x/cpu.cfs_quota_us", "50000\n");
    put(*state, "sys/fs/cgroup/cpu,cpuacct/x/cpu.cfs_period_us", "50000\n");
    assert_int_equal(sl_usable_processors(64, *state), 2);

    put(*state, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(sl_usable_processors(64, *state), 64);
    put(*state, "proc/self/cgroup", "4:cpu,cpuacct:/docker/ab/x\n");
    assert_int_equal(sl_usable_processors(64, *state), 1);
}

static void the_tightest_of_a_group_and_its_parents_counts(void **state)
{
    put(*state, "proc/self/mountinfo", V2_MOUNT);
    put(*state, "proc/self/cgroup", "0::/games.slice/match:7/main\n");
    put(*state, "sys/fs/cgroup/games.slice/cpu.max", "600000 100000\n");
    put(*state, "sys/fs/cgroup/games.slice/match:7/cpu.max", "800000 100000\n");
    put(*state, "sys/fs/cgroup/games.slice/match:7/main/cpu.max", "max 100000\n");
    put(*state, "sys/fs/cgroup/other.slice/cpu.max", "100000 100000\n");
    assert_int_equal(sl_usable_processors(64, *state), 6);
    put(*state, "sys/fs/cgroup/games.slice/match:7/cpu.max", "300000 100000\n");
    assert_int_equal(sl_usable_processors(64, *state), 3);
}

/* systemd writes a hyphen in a name as \x2d. mountinfo escapes that backslash, and cgroup does not.
 */
static void octal_escapes_in_mountinfo_are_decoded(void **state)
{
    put(*state, "proc/self/mountinfo",
        "30 22 0:26 /my\\134x2dgame.slice /control\\040groups\\9 rw - cgroup2 cgroup2 rw\n");
    put(*state, "proc/self/cgroup", "0::/my\\x2dgame.slice/match\\x2d7\n");
    put(*state, "control groups\\9/cpu.max", "500000 100000\n");
    put(*state, "control groups\\9/match\\x2d7/cpu.max", "300000 100000\n");
    assert_int_equal(sl_usable_processors(64, *state), 3);
}

static void a_line_of_mountinfo_may_be_longer_than_a_path(void **state)
{
    char line[2 * PATH_MAX];
    snprintf(line, sizeof line, "30 22 0:26 / /sys/fs/cgroup rw,%0*d - cgroup2 cgroup2 rw\n",
             PATH_MAX, 0);
    put(*state, "proc/self/mountinfo", line);
    put(*state, "sys/fs/cgroup/cpu.max", "200000 100000\n");
    assert_int_equal(sl_usable_processors(64, *state), 2);
}

static void a_part_of_a_cpu_rounds_up(void **state)
{
    put(*state, "proc/self/mountinfo", V2_MOUNT);
    put(*state, "sys/fs/cgroup/cpu.max", "250000 100000\n");
    assert_int_equal(sl_usable_processors(64, *state), 3);
    put(*state, "sys/fs/cgroup/cpu.max", "1000 100000\n");
    assert_int_equal(sl_usable_processors(64, *state), 1);
}

static void missing_or_strange_files_mean_no_quota(void **state)
{
    assert_int_equal(sl_usable_processors(64, *state), 64);
    assert_int_equal(sl_usable_processors(1000, *state), SIGHTLINE_MAX_THREADS);
    put(*state, "proc/self/mountinfo", "\n - \n1 - cgroup2\n1 2 3 / /x - cgroup\n" V2_MOUNT);
    put(*state, "proc/self/cgroup", "\n0\n0:\n0::/../outside\n");
    put(*state, "sys/fs/outside/cpu.max", "100000 100000\n");
    static const char *const texts[] = {"", "max", "5", "5 0", "0 5", "99999999999999999999 1"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        put(*state, "sys/fs/cgroup/cpu.max", texts[i]);
        assert_int_equal(sl_usable_processors(64, *state), 64);
    }
}

#define test_in_a_tree(test) cmocka_unit_test_setup_teardown(test, make_root, remove_root)

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_a_tree(a_v2_quota_of_two_cpus_gives_two_threads),
        test_in_a_tree(a_v1_quota_of_two_cpus_gives_two_threads),
        test_in_a_tree(the_tightest_of_a_group_and_its_parents_counts),
        test_in_a_tree(octal_escapes_in_mountinfo_are_decoded),
        test_in_a_tree(a_line_of_mountinfo_may_be_longer_than_a_path),
        test_in_a_tree(a_part_of_a_cpu_rounds_up),
        test_in_a_tree(missing_or_strange_files_mean_no_quota),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
