#include "support/pair_record.h"

#include "support/testing.h"

/* For a < b. */
static size_t entry_index(size_t a, size_t b)
{
    return b * (b - 1) / 2 + a;
}

static void take_deltas(pair_record *record, const comparison *at,
                        const sightline_pair_delta *deltas, size_t count, bool shown)
{
    for (size_t i = 0; i < count; i++) {
        size_t a = deltas[i].a_id - SCRIPT_FIRST_ID;
        size_t b = deltas[i].b_id - SCRIPT_FIRST_ID;
        expect_equal(at, a < b && b < at->reference->now.scene.actor_count, true);
        pair_entry *entry = &record->entries[entry_index(a, b)];
        expect_equal(at, entry->was_visible, !shown);
        expect_equal(at, entry->visible, !shown);
        entry->visible = shown;
    }
}

void pair_record_update(pair_record *record, comparison at)
{
    const ref_frame *now = &at.reference->now;
    const sightline_pair_options *options = &record->options;
    for (size_t b = 1; b < now->scene.actor_count; b++) {
        for (size_t a = 0; a < b; a++) {
            if (entry_index(a, b) == record->count) {
                record->entries =
                    room_for_one_more(record->entries, record->count, sizeof(pair_entry));
                record->entries[record->count++] =
                    (pair_entry){.due = {at.reference->before.scene.frame + options->response}};
            }
            pair_entry *entry = &record->entries[entry_index(a, b)];
            int truth = ref_pair_sees(now, options, a, b) + 2 * ref_pair_sees(now, options, b, a);
            entry->due[truth] = now->scene.frame + options->response;
            entry->was_visible = entry->visible;
        }
    }
    sightline_pair_deltas deltas;
    expect_ok(&at, sightline_pairs_deltas(at.seat->world, &deltas));
    take_deltas(record, &at, deltas.hidden, deltas.hidden_count, false);
    take_deltas(record, &at, deltas.shown, deltas.shown_count, true);
}

static void compare_pair(const pair_entry *entry, const comparison *at, size_t a, size_t b)
{
    const ref_frame *now = &at->reference->now;
    if (!ref_alive(now, a) || !ref_alive(now, b)) {
        expect_equal(at, entry->visible, false);
        return;
    }
    const sightline_actor *actors = at->seat->actors;
    bool forth = false;
    bool back = false;
    bool visible = false;
    expect_ok(at, sightline_pair_sees(at->seat->world, actors[a], actors[b], &forth));
    expect_ok(at, sightline_pair_sees(at->seat->world, actors[b], actors[a], &back));
    expect_ok(at, sightline_pair_visible(at->seat->world, actors[b], actors[a], &visible));
    expect_equal(at, now->scene.frame < entry->due[forth + 2 * back], true);
    expect_equal(at, visible, forth || back);
    expect_equal(at, visible, entry->visible);
}

static void compare_order(const comparison *at, const sightline_pair_delta *deltas,
                          const sightline_pair_delta *expected, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const sightline_pair_delta *delta = &deltas[i];
        expect_equal(at, delta->a_id, expected[i].a_id);
        expect_equal(at, delta->b_id, expected[i].b_id);
        expect_equal(at, delta->a.bits, at->seat->actors[delta->a_id - SCRIPT_FIRST_ID].bits);
        expect_equal(at, delta->b.bits, at->seat->actors[delta->b_id - SCRIPT_FIRST_ID].bits);
    }
}

void compare_pairs(const pair_record *record, comparison at, const seat *first)
{
    for (at.actor = 1; at.actor < at.reference->now.scene.actor_count; at.actor++) {
        for (size_t a = 0; a < at.actor; a++) {
            compare_pair(&record->entries[entry_index(a, at.actor)], &at, a, at.actor);
        }
    }
    sightline_pair_deltas deltas;
    sightline_pair_deltas expected;
    expect_ok(&at, sightline_pairs_deltas(at.seat->world, &deltas));
    expect_ok(&at, sightline_pairs_deltas(first->world, &expected));
    expect_equal(&at, deltas.shown_count, expected.shown_count);
    expect_equal(&at, deltas.hidden_count, expected.hidden_count);
    compare_order(&at, deltas.shown, expected.shown, deltas.shown_count);
    compare_order(&at, deltas.hidden, expected.hidden, deltas.hidden_count);
}
