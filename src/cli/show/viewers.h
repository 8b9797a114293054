/* The part of an explanation that goes through the team's actors, one by one. */
#ifndef CLI_SHOW_VIEWERS_H
#define CLI_SHOW_VIEWERS_H

#include "cli/show/explain_facts.h"

/* Who sees the target, who is in range and what stops each, and who is nearest of the rest. */
void print_viewers(const evidence *facts, const witness *all, size_t count);

/* Whether each other sense that could matter is on the target, and its nearest carrier. */
void print_other_senses(const evidence *facts);

#endif
