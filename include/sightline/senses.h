/* Senses, and the sources that stamp them: detectors, radar, jammers, trackers and reveals. */
#ifndef SIGHTLINE_SENSES_H
#define SIGHTLINE_SENSES_H

#include <sightline/common.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sightline_model {
    SIGHTLINE_MODEL_OPEN = 0,    /* no shadows; higher ground is hidden */
    SIGHTLINE_MODEL_LEVELS = 1,  /* walls and higher ground cast shadows */
    SIGHTLINE_MODEL_TERRAIN = 2, /* walls cast shadows, and lines must clear the ground */
    SIGHTLINE_MODEL_RANGE = 3,   /* every cell in range */
    SIGHTLINE_MODEL_OF_WORLD = 4 /* for a sense: the world's model */
} sightline_model;

/* What a sense tells a team about the actors that it finds. */
typedef enum sightline_effect {
    SIGHTLINE_EFFECT_SEE = 0,     /* they are visible, unless stealthy */
    SIGHTLINE_EFFECT_DETECT = 1,  /* stealth does not hide them where they are also seen */
    SIGHTLINE_EFFECT_CONTACT = 2, /* they are contacts */
    SIGHTLINE_EFFECT_JAM = 3      /* the team's own actors are nobody's contacts */
} sightline_effect;

/* An actor's kinds. The other 29 bits are the game's own. */
#define SIGHTLINE_KIND_GROUND 1U
#define SIGHTLINE_KIND_AIR 2U
#define SIGHTLINE_KIND_UNDERWATER 4U
#define SIGHTLINE_KIND_ALL 0xFFFFFFFFU

/* The senses of a default world; senses 6 and 7 see nothing until the game defines them.
 *
 *            effect   model     coarseness  finds                with_sight
 *   SIGHT    see      of world  0           all but underwater
 *   DETECT   detect   of world  0           all
 *   RADAR    contact  range     2           ground, air
 *   JAMMER   jam      range     2           ground, air
 *   AIR      see      range     0           air                  yes
 *   SONAR    contact  range     2           underwater
 *
 * Sense 0 lifts the fog and serves the matrix; only its `finds` can be changed. */
#define SIGHTLINE_SENSE_SIGHT 0U
#define SIGHTLINE_SENSE_DETECT 1U
#define SIGHTLINE_SENSE_RADAR 2U
#define SIGHTLINE_SENSE_JAMMER 3U
#define SIGHTLINE_SENSE_AIR 4U
#define SIGHTLINE_SENSE_SONAR 5U

/* A sense costs nothing until a source stamps it or, if `with_sight`, until it finds an actor. */
typedef struct sightline_sense {
    sightline_effect effect;
    sightline_model model;
    uint32_t finds;      /* actors that have any of these kinds */
    uint32_t coarseness; /* its cells are 2^coarseness cells wide */
    bool with_sight;     /* whatever stamps sense 0 stamps this too, with that reach and cone */
} sightline_sense;

/* A handle. All zero is null. */
typedef struct sightline_source {
    uint64_t bits;
} sightline_source;

/* For a source that follows an actor: whichever team the actor is on. */
#define SIGHTLINE_TEAM_OF_ACTOR 0xFFFEU

/* A reach that holds no cell. A reach of 0 holds the viewer's own. */
#define SIGHTLINE_REACH_NONE (-1)

typedef struct sightline_source_options {
    uint32_t struct_size;
    uint32_t sense;
    /* Null stands still. Otherwise the source takes that actor's place, eye, flying and facing,
     * rests while the actor is a passenger, and goes when the actor does. */
    sightline_actor follow;
    sightline_point position;
    double radius;       /* world units; 0 stamps nothing */
    double inner_radius; /* world units; sensed all round, whatever the cone */
    sightline_cell cell; /* with `in_cells`, these three replace the three above */
    int32_t reach, inner_reach;
    uint32_t team;
    uint32_t frames; /* it goes after this many steps; 0 stays until it is removed */
    uint32_t eye;    /* 0 to 65535 */
    uint32_t facing; /* degrees, 0 to 359; 0 is +x and 90 is +y */
    uint32_t cone;   /* degrees from edge to edge, 1 to 360 */
    bool in_cells;
    bool flying; /* a flying source of sense 0 is a reveal */
} sightline_source_options;

/* [any] Use sightline_source_defaults; this is for languages that cannot call inline C. */
SIGHTLINE_API void sightline_source_options_init(sightline_source_options *options,
                                                 size_t struct_size);

/* [any] Sense 0 for SIGHTLINE_TEAM_OF_ACTOR, eye 1, all round, with no radius. */
static inline sightline_source_options sightline_source_defaults(void)
{
    sightline_source_options options;
    sightline_source_options_init(&options, sizeof options);
    return options;
}

/* [command] `source` may be NULL. */
SIGHTLINE_API sightline_status sightline_source_add(sightline_world *world,
                                                    const sightline_source_options *options,
                                                    sightline_source *source);

/* [command] SIGHTLINE_ERROR_HANDLE if it has already gone, with its actor or its last frame. */
SIGHTLINE_API sightline_status sightline_source_remove(sightline_world *world,
                                                       sightline_source source);

/* [query] Whether a source of that team, or of one that shares with it, stamps the cell.
 * SIGHTLINE_ERROR_STATE for a sense `with_sight`, which is stamped only once it is needed. */
SIGHTLINE_API sightline_status sightline_sense_covers(const sightline_world *world, uint32_t sense,
                                                      uint32_t team, sightline_cell cell,
                                                      bool *covered);

#ifdef __cplusplus
}
#endif
#endif
