/* This header defines senses and sources. A sense is a way of perceiving actors, such as sight,
 * detection or radar, and a world has SIGHTLINE_MAX_SENSES of them. A source covers an area with
 * one sense for one team: it is a detector, radar, jammer, tracker or reveal. Every actor is
 * already a source of sight. The world owns its sources, and the game keeps their handles. */
#ifndef SIGHTLINE_SENSES_H
#define SIGHTLINE_SENSES_H

#include <sightline/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A model decides which cells in range a viewer sees. */
typedef enum sightline_model {
    SIGHTLINE_MODEL_OPEN = 0,    /* Higher ground is hidden, and nothing casts a shadow. */
    SIGHTLINE_MODEL_LEVELS = 1,  /* Walls and higher ground cast shadows. */
    SIGHTLINE_MODEL_TERRAIN = 2, /* Walls cast shadows, and lines must clear the ground. */
    SIGHTLINE_MODEL_RANGE = 3,   /* Every cell in range is seen. */
    SIGHTLINE_MODEL_OF_WORLD = 4 /* A sense with this value uses the world's model. */
} sightline_model;

/* An effect says what a sense does to the actors that it finds in the cells that it covers. */
typedef enum sightline_effect {
    SIGHTLINE_EFFECT_SEE = 0,     /* The actors are visible, unless they have stealth. */
    SIGHTLINE_EFFECT_DETECT = 1,  /* Stealth does not hide the actors where they are also seen. */
    SIGHTLINE_EFFECT_CONTACT = 2, /* The actors are contacts: sensed, but not identified. */
    SIGHTLINE_EFFECT_JAM = 3      /* The team's own actors are not contacts for anyone. */
} sightline_effect;

/* An actor's kinds are a set of these bits. The game may give the other 29 bits its own
 * meanings. */
#define SIGHTLINE_KIND_GROUND 1U
#define SIGHTLINE_KIND_AIR 2U
#define SIGHTLINE_KIND_UNDERWATER 4U
#define SIGHTLINE_KIND_ALL 0xFFFFFFFFU

/* A default world has these senses. Senses 6 and 7 find nothing until the game defines them.
 *
 *              effect   model     coarseness  finds               with_sight
 *     SIGHT    see      of world  0           all but underwater
 *     DETECT   detect   range     0           all
 *     RADAR    contact  range     0           ground, air
 *     JAMMER   jam      range     0           ground, air
 *     AIR      see      range     0           air                 yes
 *     SONAR    contact  range     0           underwater
 *
 * Sense 0 lifts the fog and serves the matrix. The game may change only its `finds`. */
#define SIGHTLINE_SENSE_SIGHT 0U
#define SIGHTLINE_SENSE_DETECT 1U
#define SIGHTLINE_SENSE_RADAR 2U
#define SIGHTLINE_SENSE_JAMMER 3U
#define SIGHTLINE_SENSE_AIR 4U
#define SIGHTLINE_SENSE_SONAR 5U

/* This defines one entry of sightline_world_options.senses. A sense costs nothing until it has a
 * source or, if it is `with_sight`, until there is an actor that it can find. */
typedef struct sightline_sense {
    sightline_effect effect;
    sightline_model model;
    uint32_t finds;      /* The sense finds actors that have any of these kinds. */
    uint32_t coarseness; /* The sense's cells are 2^coarseness grid cells wide. */
    /* If this is set, every source of sense 0 is also a source of this sense, with the same reach
     * and cone. */
    bool with_sight;
    /* If this is set, the sense aims at `target_height`, from 0 to 65535, in place of the world's.
     * A low wall whose top is less than that is then no wall to it. Sense 0 cannot have this. */
    bool has_target_height;
    uint32_t target_height;
    /* A jam sense stops the contact senses whose bits are set here, such as 1 <<
     * SIGHTLINE_SENSE_RADAR. With 0, the default, it stops them all. */
    uint32_t jams;
} sightline_sense;

/* This handle names a source, and all zero is the null handle. */
typedef struct sightline_source {
    uint64_t bits;
} sightline_source;

/* A source with this team follows an actor, and serves whichever team the actor is on. */
#define SIGHTLINE_TEAM_OF_ACTOR 0xFFFEU

/* A reach is a squared radius in cells. This reach holds no cell, while 0 holds the viewer's
 * own. */
#define SIGHTLINE_REACH_NONE (-1)

typedef struct sightline_source_options {
    uint32_t struct_size; /* The defaults function sets this member. Leave it unchanged. */
    uint32_t sense;       /* This is an index into sightline_world_options.senses. */
    /* With a null handle, the source stands still. Otherwise it takes this actor's position, eye,
     * flying and facing, is inactive while the actor is a passenger, and is removed with the
     * actor. */
    sightline_actor follow;
    sightline_point position;
    double radius;       /* The radius is in world units. With 0, the source covers nothing. */
    double inner_radius; /* Within this radius, the source also senses outside its cone. */
    /* With `in_cells`, these three members replace `position`, `radius` and `inner_radius`. */
    sightline_cell cell;
    int32_t reach, inner_reach;
    uint32_t team;   /* A source that stands still must name its team. */
    uint32_t frames; /* The source lasts this many steps. With 0, it lasts until it is removed. */
    uint32_t eye;    /* The eye is 0 to 65535 above the ground. */
    uint32_t facing; /* The facing is 0 to 359 degrees, where 0 is +x and 90 is +y. */
    uint32_t cone;   /* The cone is 1 to 360 degrees wide. */
    bool in_cells;   /* The library reads `cell`, `reach` and `inner_reach`. */
    bool flying;     /* A flying source senses over everything. With sense 0, it is a reveal. */
    bool own_eye;    /* A source that follows an actor has `eye` in place of the actor's. */
} sightline_source_options;

/* [any] Fills `*options` with the defaults, for languages that cannot call the inline
 * sightline_source_defaults. `struct_size` must be sizeof *options; any other size gives options
 * that every call refuses. */
SIGHTLINE_API void sightline_source_options_init(sightline_source_options *options,
                                                 size_t struct_size);

/* [any] Returns the options of a source of sense 0 for SIGHTLINE_TEAM_OF_ACTOR, with an eye of 1, a
 * cone of 360 degrees and a radius of 0. */
static inline sightline_source_options sightline_source_defaults(void)
{
    sightline_source_options options;
    sightline_source_options_init(&options, sizeof options);
    return options;
}

/* [command] Adds a source, and sets `*source` to its handle. `source` may be NULL. */
SIGHTLINE_API sightline_status sightline_source_add(sightline_world *world,
                                                    const sightline_source_options *options,
                                                    sightline_source *source);

/* [command] Changes the options that `fields` names, with these bits of actors.h:
 * SIGHTLINE_SET_SIGHT for the radius, INNER_SIGHT for the inner radius, CONE, EYE and TEAM, and for
 * a source that stands still also POSITION and FACING. A follower then has that eye or team in
 * place of its actor's. The call refuses a handle as sightline_source_remove does. */
SIGHTLINE_API sightline_status sightline_source_set(sightline_world *world, sightline_source source,
                                                    const sightline_source_options *options,
                                                    uint32_t fields);

/* [command] Removes a source. It returns SIGHTLINE_ERROR_HANDLE if the source has already expired,
 * or was removed with its actor. */
SIGHTLINE_API sightline_status sightline_source_remove(sightline_world *world,
                                                       sightline_source source);

/* [frame] Gets the source's options as of the last frame, both in world units and in cells, as
 * sightline_actor_get does. `frames` counts the further steps that it lasts, and is 0 also in its
 * last frame. A follower's `position` is the centre of its cell. `*options` must come from
 * sightline_source_defaults. */
SIGHTLINE_API sightline_status sightline_source_get(const sightline_world *world,
                                                    sightline_source source,
                                                    sightline_source_options *options);

/* [query] Tells whether the sense covers the cell for the team, through its own sources or those of
 * a team that shares with it. For a sense that is `with_sight`, the call tests the viewers near
 * the cell. */
SIGHTLINE_API sightline_status sightline_sense_covers(const sightline_world *world, uint32_t sense,
                                                      uint32_t team, sightline_cell cell,
                                                      bool *covered);

#ifdef __cplusplus
}
#endif
#endif
