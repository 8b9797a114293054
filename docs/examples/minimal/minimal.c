/* A scout of team 0 walks east until it sees a guard of team 1. */
#include <stdio.h>

#include <sightline/sightline.h>

int main(void)
{
    sightline_world_options options = sightline_world_defaults(64, 64);
    sightline_actor_options units[2] = {sightline_actor_defaults(), sightline_actor_defaults()};
    units[0].sight = 8;
    units[1].team = 1;
    units[1].position = (sightline_point){20, 0};

    sightline_world *world = NULL;
    sightline_actor actors[2];
    sightline_status status = sightline_world_create(&options, &world);
    status = status ? status : sightline_actors_spawn(world, units, 2, actors);
    bool seen = false;
    for (int x = 0; status == SIGHTLINE_OK && !seen && x < 64; x++) {
        status = sightline_actor_move(world, actors[0], (sightline_point){x, 0});
        status = status ? status : sightline_world_step(world);
        status = status ? status : sightline_team_sees_actor(world, 0, actors[1], &seen);
        printf("x = %d: the guard is %s\n", x, seen ? "visible" : "hidden");
    }
    if (status != SIGHTLINE_OK) {
        fprintf(stderr, "%s\n", sightline_status_text(status));
    }
    sightline_world_destroy(world);
    return status != SIGHTLINE_OK;
}
