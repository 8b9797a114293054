/* Reports the memory of this process, in units of 10^6 bytes. Each function returns 0 if the system
 * does not report the figure. */
#ifndef CLI_COMMON_PROCESS_MEMORY_H
#define CLI_COMMON_PROCESS_MEMORY_H

double process_resident_mb(void);

/* Returns the most that was resident since this program started. getrusage would also count the
 * memory that the process had before exec, which is that of its parent. */
double process_peak_mb(void);

#endif
