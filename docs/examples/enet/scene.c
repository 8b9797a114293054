#include "scene.h"

#include <inttypes.h>
#include <stdio.h>

#include "summary.h"

void scene_create(client_scene *scene, uint32_t team)
{
    *scene = (client_scene){.team = team};
    sightline_view_options options = sightline_view_defaults(MAP_SIZE, MAP_SIZE, team);
    check(sightline_view_create(&options, &scene->view));
}

void scene_destroy(client_scene *scene)
{
    sightline_view_destroy(scene->view);
}

/* Returns the entity, or NULL. A game with many units would use a hash table. */
static scene_entity *find(client_scene *scene, entity_kind kind, uint64_t wire_id)
{
    for (size_t i = 0; i < scene->entity_count; i++) {
        if (scene->entities[i].kind == kind && scene->entities[i].state.wire_id == wire_id) {
            return &scene->entities[i];
        }
    }
    return NULL;
}

static void remove_entity(client_scene *scene, entity_kind kind, uint64_t wire_id)
{
    scene_entity *entity = find(scene, kind, wire_id);
    if (entity) {
        *entity = scene->entities[--scene->entity_count];
    }
}

/* The view has checked that cells are on the map, but it does not know the game's limits. */
static void add_entity(client_scene *scene, entity_kind kind, uint32_t type, unit_state state)
{
    if (scene->entity_count == ENTITY_KINDS * UNIT_COUNT || type >= TYPE_COUNT) {
        die("the server sent too many units, or one of an unknown type");
    }
    scene->entities[scene->entity_count++] = (scene_entity){kind, type, state};
}

static unit_state state_in_cell(uint64_t wire_id, sightline_cell cell)
{
    return (unit_state){.wire_id = wire_id,
                        .x = (uint16_t)(cell.x * POSITION_SCALE),
                        .y = (uint16_t)(cell.y * POSITION_SCALE)};
}

static sightline_cell cell_of(const unit_state *state)
{
    return (sightline_cell){state->x / POSITION_SCALE, state->y / POSITION_SCALE};
}

static void remove_lost(client_scene *scene, const sightline_view_lists *lost)
{
    for (size_t i = 0; i < lost->actor_count; i++) {
        remove_entity(scene, ENTITY_UNIT, lost->actors[i].id);
    }
    for (size_t i = 0; i < lost->ghost_count; i++) {
        remove_entity(scene, ENTITY_GHOST, lost->ghosts[i].id);
    }
    for (size_t i = 0; i < lost->tracked_count; i++) {
        remove_entity(scene, ENTITY_CONTACT, lost->tracked[i].id);
    }
}

static void add_gained(client_scene *scene, const sightline_view_lists *gained)
{
    for (size_t i = 0; i < gained->actor_count; i++) {
        const sightline_view_actor *actor = &gained->actors[i];
        add_entity(scene, ENTITY_UNIT, actor->type, (unit_state){.wire_id = actor->id});
    }
    for (size_t i = 0; i < gained->ghost_count; i++) {
        const sightline_view_ghost *ghost = &gained->ghosts[i];
        unit_state state = state_in_cell(ghost->id, ghost->cell);
        state.team = (uint8_t)ghost->team;
        add_entity(scene, ENTITY_GHOST, ghost->type, state);
    }
    for (size_t i = 0; i < gained->tracked_count; i++) {
        const sightline_view_contact *contact = &gained->tracked[i];
        add_entity(scene, ENTITY_CONTACT, 0, state_in_cell(contact->id, contact->cell));
    }
}

/* Gives each unit its state. A unit that died has already left the table, through `lost`. */
static void apply_states(client_scene *scene, const update_message *update)
{
    for (size_t i = 0; i < update->state_count; i++) {
        const unit_state *state = &update->states[i];
        scene_entity *unit = find(scene, ENTITY_UNIT, state->wire_id);
        if (state->health == 0) {
            /* A real client draws an explosion at the state's position. */
            printf("team %" PRIu32 " saw %" PRIu64 " die\n", scene->team, state->wire_id);
        } else if (unit) {
            unit->state = *state;
        }
    }
}

static void print_summary(const client_scene *scene, uint64_t frame)
{
    frame_summary summary = {frame, scene->team, .fog = scene->fog};
    for (size_t i = 0; i < scene->entity_count; i++) {
        const scene_entity *entity = &scene->entities[i];
        const unit_state *state = &entity->state;
        if (entity->kind == ENTITY_UNIT) {
            summary_add_unit(&summary, state, entity->type);
        } else if (entity->kind == ENTITY_GHOST) {
            summary_add_ghost(&summary, state->wire_id, cell_of(state), state->team, entity->type);
        } else {
            summary_add_contact(&summary, state->wire_id, cell_of(state));
        }
    }
    summary_print(&summary);
}

sightline_status scene_apply(client_scene *scene, const update_message *update)
{
    static const uint8_t shades[3] = {SIGHTLINE_FOG_UNSEEN, SIGHTLINE_FOG_EXPLORED,
                                      SIGHTLINE_FOG_VISIBLE};
    sightline_status status =
        sightline_view_apply(scene->view, update->packet, update->packet_size);
    if (status != SIGHTLINE_OK) {
        return status;
    }
    sightline_view_state view;
    check(sightline_view_get(scene->view, &view));
    /* One id can be in both lists, as that of a contact that moved is, so `lost` comes first. */
    remove_lost(scene, &view.lost);
    add_gained(scene, &view.gained);
    apply_states(scene, update);
    for (size_t i = 0; i < view.patch_count; i++) {
        /* A real client also uploads this rectangle to the GPU. */
        check(sightline_view_texture(scene->view, view.patches[i], shades, scene->fog, MAP_SIZE,
                                     sizeof scene->fog));
    }
    print_summary(scene, view.frame);
    return SIGHTLINE_OK;
}

/* A unit is the initial of its type, a ghost is that letter in lower case, and a contact is '?'. */
static char symbol_of(const scene_entity *entity)
{
    static const char symbols[ENTITY_KINDS][TYPE_COUNT + 1] = {"????", "stfr", "STFR"};
    return symbols[entity->kind][entity->type];
}

void scene_draw(const client_scene *scene)
{
    char rows[MAP_SIZE][MAP_SIZE];
    for (size_t i = 0; i < sizeof scene->fog; i++) {
        rows[i / MAP_SIZE][i % MAP_SIZE] = "#. "[scene->fog[i]];
    }
    for (entity_kind kind = 0; kind < ENTITY_KINDS; kind++) {
        for (size_t i = 0; i < scene->entity_count; i++) {
            if (scene->entities[i].kind == kind) {
                sightline_cell cell = cell_of(&scene->entities[i].state);
                rows[cell.y][cell.x] = symbol_of(&scene->entities[i]);
            }
        }
    }
    for (size_t y = 0; y < MAP_SIZE; y++) {
        printf("|%.*s|\n", MAP_SIZE, rows[y]);
    }
    for (size_t i = 0; i < scene->entity_count; i++) {
        const scene_entity *entity = &scene->entities[i];
        sightline_cell cell = cell_of(&entity->state);
        printf("%c id %" PRIu64 " x %d y %d", symbol_of(entity), entity->state.wire_id, cell.x,
               cell.y);
        if (entity->kind == ENTITY_UNIT) {
            printf(" owner %d health %d", entity->state.team, entity->state.health);
        }
        putchar('\n');
    }
    printf("%zu entities\n", scene->entity_count);
}
