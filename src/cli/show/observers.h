/* The observers that write the graphical outputs. png_output.c and html_output.c define them. */
#ifndef CLI_SHOW_OBSERVERS_H
#define CLI_SHOW_OBSERVERS_H

#include "cli/playback/observer.h"

extern const observer png_observer, html_observer;

#endif
