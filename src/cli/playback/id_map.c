#include "cli/playback/id_map.h"

#include "cli/common/array.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static uint64_t mix(uint64_t bits)
{
    bits = (bits ^ bits >> 32) * UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 29) * UINT64_C(0xBF58476D1CE4E5B9);
    return bits ^ bits >> 32;
}

/* Seeded by an address, which differs from run to run, so that no file can aim all of its ids at
 * one bucket. No result depends on the buckets. */
static uint64_t hash_of(label id)
{
    static const char anchor = 0;
    uint64_t hash = mix((uintptr_t)&anchor ^ id.number);
    for (const char *c = id.name; c != NULL && *c != '\0'; c++) {
        hash = mix(hash ^ (unsigned char)*c);
    }
    return hash;
}

static uint32_t *bucket_of(const roster *self, uint64_t hash)
{
    return &self->buckets[hash & (self->bucket_count - 1)];
}

static void push(roster *self, uint32_t *list, member *item)
{
    item->next = *list;
    *list = (uint32_t)(item - self->members) + 1;
}

static member *pop(roster *self, uint32_t *list)
{
    member *item = &self->members[*list - 1];
    *list = item->next;
    return item;
}

member *id_map_find(const roster *self, label id)
{
    if (self->alive == 0) {
        return NULL;
    }
    uint64_t hash = hash_of(id);
    for (uint32_t at = *bucket_of(self, hash); at != 0; at = self->members[at - 1].next) {
        member *each = &self->members[at - 1];
        if (each->hash == hash && label_compare((label){each->id, each->name}, id) == 0) {
            return each;
        }
    }
    return NULL;
}

static bool grow_buckets(roster *self)
{
    size_t count = self->bucket_count == 0 ? 64 : 2 * self->bucket_count;
    uint32_t *buckets = calloc(count, sizeof *buckets);
    if (buckets == NULL) {
        return false;
    }
    free(self->buckets);
    self->buckets = buckets;
    self->bucket_count = count;
    for (size_t i = 0; i < self->count; i++) {
        if (self->members[i].alive) {
            push(self, bucket_of(self, self->members[i].hash), &self->members[i]);
        }
    }
    return true;
}

/* Makes room for one more member, and copies its name if it has one. */
static bool prepare(roster *self, const char *name, char **copy)
{
    member *members =
        array_reserve(self->members, &self->capacity, self->count + 1, sizeof *members);
    if (members == NULL) {
        return false;
    }
    self->members = members;
    *copy = name != NULL ? strdup(name) : NULL;
    return name == NULL || *copy != NULL;
}

bool roster_append_gone(roster *self, const char *name)
{
    char *copy = NULL;
    if (!prepare(self, name, &copy)) {
        return false;
    }
    self->members[self->count++] = (member){.name = copy};
    return true;
}

member *roster_add(roster *self, label id)
{
    char *name = NULL;
    if ((self->alive == self->bucket_count / 2 && !grow_buckets(self)) ||
        !prepare(self, id.name, &name)) {
        return NULL;
    }
    member *members = self->members;
    member *added = self->vacant != 0 ? pop(self, &self->vacant) : &members[self->count++];
    *added = (member){.id = name != NULL ? NAMED_ID | (uint64_t)(added - members) : id.number,
                      .name = name,
                      .hash = hash_of(id),
                      .alive = true};
    push(self, bucket_of(self, added->hash), added);
    self->alive++;
    return added;
}

void roster_remove(roster *self, member *gone)
{
    uint32_t *link = bucket_of(self, gone->hash);
    while (&self->members[*link - 1] != gone) {
        link = &self->members[*link - 1].next;
    }
    pop(self, link);
    free(gone->extra);
    gone->extra = NULL;
    gone->alive = false;
    self->alive--;
    gone->holds++; /* the sweep's own, which keeps a release from freeing it sooner */
    push(self, &self->leaving, gone);
}

static void let_go(roster *self, member *held)
{
    if (--held->holds > 0 || held->alive) {
        return;
    }
    free(held->name);
    held->name = NULL;
    push(self, &self->vacant, held);
}

void id_map_sweep(roster *self)
{
    while (self->leaving != 0) {
        let_go(self, pop(self, &self->leaving));
    }
}

void roster_hold(roster *self, uint64_t id)
{
    if (id & NAMED_ID) {
        self->members[id & ~NAMED_ID].holds++;
    }
}

void roster_release(roster *self, uint64_t id)
{
    if (id & NAMED_ID) {
        let_go(self, &self->members[id & ~NAMED_ID]);
    }
}

label id_map_label(const roster *self, uint64_t id)
{
    return id & NAMED_ID ? (label){0, self->members[id & ~NAMED_ID].name} : (label){id, NULL};
}

void roster_free(roster *self)
{
    for (size_t i = 0; i < self->count; i++) {
        free(self->members[i].name);
        free(self->members[i].extra);
    }
    free(self->members);
    free(self->buckets);
    *self = (roster){0};
}

int label_compare(label a, label b)
{
    if (a.name != NULL && b.name != NULL) {
        return strcmp(a.name, b.name);
    }
    if (a.name != NULL || b.name != NULL) {
        return a.name != NULL ? 1 : -1;
    }
    return (a.number > b.number) - (a.number < b.number);
}

label_text label_format(label id)
{
    label_text result;
    if (id.name != NULL) {
        (void)snprintf(result.text, sizeof result.text, "%s", id.name);
    } else {
        (void)snprintf(result.text, sizeof result.text, "%" PRIu64, id.number);
    }
    return result;
}

label_text label_printable(label id)
{
    label_text result = label_format(id);
    disarm_controls(result.text);
    return result;
}
