/* The outputs of `run` and `demo` that are made to be looked at. */
#ifndef CLI_SHOW_OBSERVERS_H
#define CLI_SHOW_OBSERVERS_H

#include "cli/playback/observer.h"

extern const observer png_observer, html_observer;

#endif
