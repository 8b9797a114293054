#include "cli/common/process_memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Reads a line such as "VmRSS:  1234 kB" of the kernel's status file. */
static double read_status_mb(const char *key)
{
    FILE *file = fopen("/proc/self/status", "r");
    if (file == NULL) {
        return 0;
    }
    double kibibytes = 0;
    char line[256];
    while (fgets(line, sizeof line, file) != NULL) {
        if (strncmp(line, key, strlen(key)) == 0) {
            kibibytes = strtod(line + strlen(key), NULL);
        }
    }
    (void)fclose(file);
    return kibibytes * 1024 / 1e6;
}

double process_resident_mb(void)
{
    return read_status_mb("VmRSS:");
}

double process_peak_mb(void)
{
    return read_status_mb("VmHWM:");
}
