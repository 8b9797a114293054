/* What one job does with its stale footprints: looks, remembers, and counts or mails the changes.
 */
#ifndef SL_FOG_LABOURER_H
#define SL_FOG_LABOURER_H

#include "fog/stamp.h"

typedef struct sl_labourer {
    const sl_stamper *stamper;
    sl_eyepiece *eyepiece;
    sl_mailbox *mailbox;      /* NULL if it works alone */
    uint32_t first_bin, bins; /* whose tiles are its own */
} sl_labourer;

/* Takes a span of the sorted footprints, and reads ahead as far as `end`. Some changes may be left
 * in the eyepiece. */
sightline_status sl_labourer_stamp(const sl_labourer *self, sl_span span, uint32_t end);

/* Counts or mails all that the eyepiece holds. */
sightline_status sl_labourer_flush(const sl_labourer *self);

#endif
