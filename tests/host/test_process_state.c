/* These tests look for what the library leaves behind in the host's process. */
#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "host/hosts.h"
#include "host/tour.h"
#include "support/testing.h"

/* Returns the size of this process's mappings that are advised to use huge pages. */
static size_t advised_kilobytes(void)
{
    FILE *file = fopen("/proc/self/smaps", "r");
    assert_non_null(file);
    size_t total = 0;
    size_t size = 0;
    for (char line[512]; fgets(line, sizeof line, file) != NULL;) {
        if (strncmp(line, "Size:", 5) == 0) {
            size = strtoul(line + 5, NULL, 10);
        } else if (strncmp(line, "VmFlags:", 8) == 0 && strstr(line, " hg") != NULL) {
            total += size;
        }
    }
    fclose(file);
    return total;
}

/* An emulator, or a kernel without huge pages, ignores the advice. */
static bool advice_shows(void)
{
    const size_t size = 4 << 20;
    size_t before = advised_kilobytes();
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    bool shows = madvise(start, size, MADV_HUGEPAGE) == 0 && advised_kilobytes() > before;
    munmap(start, size);
    return shows;
}

static void advice_for_huge_pages_ends_with_the_world(void **state)
{
    (void)state;
    if (!advice_shows()) {
        skip();
    }
    /* malloc now keeps large blocks in its heap, as it does by itself once some have been freed. */
    if (!HOST_IS_SANITIZED) {
#if defined(__GLIBC__)
        mallopt(M_MMAP_MAX, 0);
        mallopt(M_TRIM_THRESHOLD, 1 << 30);
#endif
    }
    size_t before = advised_kilobytes();
    sightline_world_options options = sightline_world_defaults(64, 64);
    options.actor_capacity = 200000;
    sightline_world *world = NULL;
    assert_ok(sightline_world_create(&options, &world));
    assert_true(advised_kilobytes() > before + 10000);
    sightline_world_destroy(world);
    assert_int_equal(advised_kilobytes(), before);
}

static void errno_keeps_its_value(void **state)
{
    (void)state;
    tour_prepare();
    errno = EDOM;
    tour_result result = tour_play((tour_plan){.threads = 2});
    assert_int_equal(errno, EDOM);
    assert_int_equal(result.failed_line, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(advice_for_huge_pages_ends_with_the_world),
        cmocka_unit_test(errno_keeps_its_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
