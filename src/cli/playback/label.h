/* Sorts and prints labels. A label is the id of an actor or a team as the input file spells it:
 * either a number or a name. */
#ifndef CLI_PLAYBACK_LABEL_H
#define CLI_PLAYBACK_LABEL_H

#include "cli/read/input_command.h"

/* This struct lets a function return a label's text by value. */
typedef struct label_text {
    char text[MAX_NAME_BYTES + 1];
} label_text;

/* Compares like strcmp. Numbers sort before names, and names sort by their bytes. */
int label_compare(label a, label b);

label_text label_format(label id);

/* Formats the label for a terminal, with '?' in place of each control character. */
label_text label_printable(label id);

#endif
