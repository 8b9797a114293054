/* Angles, such as a viewer's facing and the width of its cone, are whole degrees. */
#ifndef SL_BASE_ANGLE_H
#define SL_BASE_ANGLE_H

enum { SL_FULL_CIRCLE = 360 };

#endif
