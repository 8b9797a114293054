/* The observers that write the text outputs and the save. Each is defined in the file of this
 * folder that has its name. show/observers.h declares the graphical outputs. */
#ifndef CLI_RUN_OBSERVERS_H
#define CLI_RUN_OBSERVERS_H

#include "cli/playback/observer.h"

extern const observer events_observer, stats_observer, matrix_table_observer, summary_observer,
    warnings_observer, progress_observer, record_observer, save_observer, profile_observer;

#endif
