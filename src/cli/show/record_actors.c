#include "cli/show/record_actors.h"

#include "cli/common/array.h"
#include "cli/show/game_queries.h"
#include "platform/intrinsics.h"

#include <inttypes.h>

enum { MAX_PAGE_ACTORS = 65536 };

typedef enum part {
    PART_NAME,
    PART_TRAITS,
    PART_PLACE,
    PART_KNOWN,
    PART_WINDOW,
    PART_FOOTPRINT,
    PART_SEES,
    PART_COUNT
} part;

struct recorded_actor {
    sightline_actor handle;
    uint64_t serial;
    sightline_actor_options now;
    bool is_new, looks_anew;
    unsigned changed; /* a bit for each part */
    tape parts[PART_COUNT];
};

struct serial_of_handle {
    uint64_t handle, serial;
};

static void forget(recorded_actor *actor)
{
    for (size_t i = 0; i < PART_COUNT; i++) {
        free(actor->parts[i].bytes);
    }
}

/* Both lists are in order of spawning, so the living are the survivors and then the new. */
static void record_removals(recorded_actors *self, const sightline_actor *living, size_t count,
                            tape *entry)
{
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        recorded_actor *actor = &self->actors[i];
        if (kept < count && living[kept].bits == actor->handle.bits) {
            self->actors[kept++] = *actor;
            continue;
        }
        self->obstacles_changed |= actor->now.blocks;
        tape_number(entry, actor->serial);
        forget(actor);
    }
    tape_number(entry, 0);
    self->count = kept;
}

static int compare_handles(const void *a, const void *b)
{
    uint64_t first = ((const serial_of_handle *)a)->handle;
    uint64_t second = ((const serial_of_handle *)b)->handle;
    return (first > second) - (first < second);
}

static bool index_handles(recorded_actors *self)
{
    free(self->index);
    free(self->seen);
    self->index = calloc(self->count + 1, sizeof *self->index);
    self->seen = calloc(self->count + 1, sizeof *self->seen);
    if (self->index == NULL || self->seen == NULL) {
        return false;
    }
    for (size_t i = 0; i < self->count; i++) {
        self->index[i] = (serial_of_handle){self->actors[i].handle.bits, self->actors[i].serial};
    }
    qsort(self->index, self->count, sizeof *self->index, compare_handles);
    return true;
}

static bool take_roll(recorded_actors *self, const game_state *game, const sightline_actor *living,
                      size_t count, tape *entry)
{
    recorded_actor *actors = array_reserve(self->actors, &self->capacity, count, sizeof *actors);
    if (actors == NULL) {
        return false;
    }
    self->actors = actors;
    size_t before = self->count;
    record_removals(self, living, count, entry);
    bool same = self->count == before && count == before;
    for (; self->count < count; self->count++) {
        actors[self->count] = (recorded_actor){
            .handle = living[self->count], .serial = ++self->serials, .is_new = true};
    }
    return same || !settings_want_pairs(&game->settings) || index_handles(self);
}

static bool same_outlook(const sightline_actor_options *a, const sightline_actor_options *b)
{
    return a->cell.x == b->cell.x && a->cell.y == b->cell.y && a->reach == b->reach &&
           a->inner_reach == b->inner_reach && a->eye == b->eye && a->facing == b->facing &&
           a->cone == b->cone && a->width == b->width && a->height == b->height &&
           a->flying == b->flying && a->blocks == b->blocks && a->passenger == b->passenger;
}

static void read_options(recorded_actors *self, const game_state *game, recorded_actor *actor)
{
    sightline_actor_options now = actor_now(game, actor->handle);
    actor->looks_anew = actor->is_new || !same_outlook(&now, &actor->now);
    self->obstacles_changed |= actor->looks_anew && (now.blocks || actor->now.blocks);
    actor->now = now;
    if (now.team != SIGHTLINE_TEAM_NONE) {
        self->teams_used[now.team] = true;
    }
}

/* Takes the scratch tape as the part's description. */
static void keep(recorded_actors *self, recorded_actor *actor, part which)
{
    actor->changed |= (unsigned)tape_update(&actor->parts[which], &self->scratch) << which;
}

static void describe_traits(const sightline_actor_options *now, tape *to)
{
    const bool flags[] = {now->flying, now->stealth,        now->blocks,
                          now->ghost,  now->always_visible, now->passenger};
    uint64_t bits = 0;
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        bits |= (uint64_t)flags[i] << i;
    }
    tape_number(to, now->team);
    tape_number(to, bits);
    tape_number(to, now->reach > 0 ? (uint64_t)now->reach : 0);
    tape_number(to, now->eye);
    tape_number(to, now->cone);
    tape_number(to, now->facing);
}

static void describe_teams(const sightline_team_set *set, tape *to)
{
    for (size_t word = 0; word < COUNT_OF(set->words); word++) {
        for (uint64_t rest = set->words[word]; rest != 0; rest &= rest - 1) {
            tape_number(to, 64 * word + sl_lowest_bit(rest) + 1);
        }
    }
    tape_number(to, 0);
}

/* The window and its bits are separate parts: a step over open ground changes only the first. */
static void keep_footprint(recorded_actors *self, const game_state *game, recorded_actor *actor)
{
    sightline_rect window = {0, 0, -1, -1};
    (void)sightline_actor_footprint(game->world, actor->handle, &window, NULL, 0);
    size_t count = (size_t)(window.x1 - window.x0 + 1) * (size_t)(window.y1 - window.y0 + 1);
    uint8_t *cells = array_reserve(self->cells, &self->cells_capacity, count, 1);
    if (cells == NULL) {
        self->scratch.fault = TAPE_NO_MEMORY;
    } else {
        self->cells = cells;
        (void)sightline_actor_footprint(game->world, actor->handle, &window, cells, count);
        /* Packed in place: byte i / 8 has been read by the time that it is written. */
        for (size_t i = 0; i < count; i++) {
            cells[i / 8] = (uint8_t)((i % 8 == 0 ? 0 : cells[i / 8]) | cells[i] << i % 8);
        }
    }
    tape_rect(&self->scratch, window);
    keep(self, actor, PART_WINDOW);
    tape_number(&self->scratch, (count + 7) / 8);
    tape_bytes(&self->scratch, cells, (count + 7) / 8);
    keep(self, actor, PART_FOOTPRINT);
}

/* The matrix's stored answers, as the steps between ascending serials. */
static void describe_sees(recorded_actors *self, const game_state *game,
                          const recorded_actor *actor)
{
    sightline_filter filter = sightline_filter_defaults();
    filter.unseen_too = true;
    size_t count = 0;
    (void)sightline_actor_sees(game->world, actor->handle, &filter, self->seen, self->count,
                               &count);
    uint64_t last = 0;
    for (size_t i = 0; i < count; i++) {
        serial_of_handle key = {self->seen[i].bits, 0};
        const serial_of_handle *found =
            bsearch(&key, self->index, self->count, sizeof key, compare_handles);
        tape_number(&self->scratch, found->serial - last);
        last = found->serial;
    }
    tape_number(&self->scratch, 0);
}

static void describe(recorded_actors *self, const game_state *game, recorded_actor *actor)
{
    const sightline_actor_options *now = &actor->now;
    tape *to = &self->scratch;
    if (actor->is_new) {
        tape_text(to, label_format(id_map_label(&game->actors, now->id)).text);
        keep(self, actor, PART_NAME);
    }
    describe_traits(now, to);
    keep(self, actor, PART_TRAITS);

    tape_number(to, now->cell.x >= 0);
    if (now->cell.x >= 0) {
        tape_place(to, game, now->position, now->cell, (extent){now->width, now->height});
    }
    keep(self, actor, PART_PLACE);

    sightline_team_set visible = {0};
    sightline_team_set contact = {0};
    (void)sightline_actor_known_to(game->world, actor->handle, &visible, &contact);
    describe_teams(&visible, to);
    describe_teams(&contact, to);
    keep(self, actor, PART_KNOWN);

    if (actor->looks_anew || self->obstacles_changed) {
        keep_footprint(self, game, actor);
    }
    if (settings_want_pairs(&game->settings)) {
        describe_sees(self, game, actor);
        keep(self, actor, PART_SEES);
    }
}

static void record_changes(recorded_actor *actor, tape *entry)
{
    if (actor->changed != 0) {
        tape_number(entry, actor->serial);
        tape_number(entry, actor->changed);
    }
    for (unsigned rest = actor->changed; rest != 0; rest &= rest - 1) {
        tape_append(entry, &actor->parts[sl_lowest_bit(rest)]);
    }
    actor->changed = 0;
    actor->is_new = false;
}

bool record_actors(recorded_actors *self, const game_state *game, tape *entry, cli_error *error)
{
    size_t count = 0;
    sightline_actor *living = list_actors(game, &count, error);
    if (living == NULL) {
        return false;
    }
    self->obstacles_changed = self->edits != game->edit_count;
    self->edits = game->edit_count;
    bool ok = count <= MAX_PAGE_ACTORS
                  ? take_roll(self, game, living, count, entry) || error_out_of_memory(error)
                  : error_bad_input(error,
                                    "--html: frame %" PRId64 " has %zu actors, and a page holds at "
                                    "most %d at once; --png can draw it",
                                    game->frame, count, MAX_PAGE_ACTORS);
    free(living);

    for (size_t i = 0; ok && i < self->count; i++) {
        read_options(self, game, &self->actors[i]);
    }
    for (size_t i = 0; ok && i < self->count && entry->fault == TAPE_GOOD; i++) {
        describe(self, game, &self->actors[i]);
        record_changes(&self->actors[i], entry);
    }
    tape_number(entry, 0);
    return ok;
}

void recorded_actors_free(recorded_actors *self)
{
    for (size_t i = 0; i < self->count; i++) {
        forget(&self->actors[i]);
    }
    free(self->actors);
    free(self->index);
    free(self->cells);
    free(self->seen);
    free(self->scratch.bytes);
}
