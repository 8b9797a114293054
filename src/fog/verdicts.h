/* Which teams see each actor, and to which it is a contact. A step judges only its suspects: the
 * actors that changed, and those that stand where the lit cells did. */
#ifndef SL_FOG_VERDICTS_H
#define SL_FOG_VERDICTS_H

#include "fog/holds.h"
#include "fog/rules.h"

/* Columns of team sets, by slot. Between steps the two are equal. */
typedef struct sl_verdict_column {
    uint64_t *now, *next;
} sl_verdict_column;

typedef struct sl_verdicts {
    const sl_actors *actors;
    const sl_rules *rules;
    uint32_t words; /* of one team set */
    sl_verdict_column seen;
    sl_verdict_column contact; /* NULL in a world with no sense that gives contacts */
    sl_holds holds;

    /* Of the frame being made. */
    uint64_t *suspects; /* bits by slot */
    uint64_t *changed;  /* bits by rank: the actors with anything to publish */
    uint32_t changed_count;
    uint32_t *by_sector; /* scratch; NULL in a world of few teams */
} sl_verdicts;

static inline sl_teams sl_verdict_of(const sl_verdicts *verdicts, const uint64_t *column,
                                     uint32_t slot)
{
    return column ? sl_teams_load(column, verdicts->words, slot) : (sl_teams){{0}};
}

void sl_verdicts_destroy(sl_verdicts *verdicts);

/* Grows the columns, with those for contacts and for holds if they exist or are asked for. Nobody
 * may be reading them. */
sightline_status sl_verdicts_reserve(sl_verdicts *verdicts, bool contacts, bool holds);

/* Every slot: a free one, or a source's, is judged to be known to nobody, as it was. */
void sl_verdicts_suspect_all(sl_verdicts *verdicts);

/* Adds the actors whose hold ends to the suspects, fills in `next` and `changed`, and clears the
 * suspects. About `expected` of them are marked. */
sightline_status sl_verdicts_judge(sl_verdicts *verdicts, sl_dispatcher *dispatcher,
                                   sl_moment moment, uint64_t expected);

void sl_verdicts_abandon(sl_verdicts *verdicts);

#endif
