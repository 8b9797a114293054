/* Computes and caches the summaries of enemies, for buckets, tiles and rows of tiles. */
#include "query/enemy_cache.h"

#include "platform/atomic.h"

static bool is_valid(const sl_scene *scene, sl_enemy_cache *cache)
{
    bool valid = ck_pr_load_64(&cache->revision) == scene->index->revision;
    /* This fence pairs with the one in fill_cache, and makes the summaries visible. */
    sl_fence_acquire(cache);
    return valid;
}

static void store(sl_enemy_summary *cached, sl_enemy_summary summary)
{
    ck_pr_store_32(&cached->present, summary.present);
    ck_pr_store_32(&cached->seen, summary.seen);
    ck_pr_store_32(&cached->sensed, summary.sensed);
}

static sl_enemy_summary load(const sl_enemy_summary *cached)
{
    return (sl_enemy_summary){ck_pr_load_32(&cached->present), ck_pr_load_32(&cached->seen),
                              ck_pr_load_32(&cached->sensed)};
}

static void fill_cache(const sl_scene *scene, sl_enemy_cache *cache, sl_enemy_summary summary)
{
    store(&cache->summary, summary);
    sl_fence_release(cache);
    ck_pr_store_64(&cache->revision, scene->index->revision);
}

static sl_enemy_summary joined(sl_enemy_summary a, sl_enemy_summary b)
{
    return (sl_enemy_summary){a.present | b.present, a.seen | b.seen, a.sensed | b.sensed};
}

static uint32_t folded_to_32(sl_teams teams)
{
    return (uint32_t)(sl_teams_folded(teams) | sl_teams_folded(teams) >> 32);
}

static sl_enemy_summary summarize_bucket(const sl_scene *scene, const sl_bucket *bucket)
{
    sl_enemy_summary summary = {0};
    const sl_entries entries = bucket->count > 0 ? sl_bucket_entries(bucket) : (sl_entries){0};
    for (uint32_t i = 0; i < entries.count; i++) {
        if (entries.traits[i] & (SL_ENTRY_SOURCE | SL_ENTRY_PASSENGER)) {
            continue;
        }
        sl_teams enemies = sl_enemies_of(scene->rules->sharing, sl_entry_team(entries.traits[i]));
        sl_teams seen = sl_teams_load(scene->seen, scene->team_words, entries.slots[i]);
        summary.present |= folded_to_32(enemies);
        summary.seen |= folded_to_32(sl_teams_and(enemies, seen));
        if (scene->contact) {
            sl_teams sensed = sl_teams_load(scene->contact, scene->team_words, entries.slots[i]);
            summary.sensed |= folded_to_32(sl_teams_and(enemies, sensed));
        }
    }
    return summary;
}

static sl_enemy_summary summarize_tile(const sl_scene *scene, sl_tile_contents *tile)
{
    if (!is_valid(scene, &tile->enemies)) {
        sl_enemy_summary all = {0};
        for (size_t i = 0; i < SL_TILE_BUCKETS; i++) {
            sl_enemy_summary summary = summarize_bucket(scene, &tile->buckets[i]);
            store(&tile->enemies_by_bucket[i], summary);
            all = joined(all, summary);
        }
        fill_cache(scene, &tile->enemies, all);
    }
    return load(&tile->enemies.summary);
}

static bool allows_target(const sl_query *query, uint32_t team, sl_enemy_summary summary)
{
    uint32_t teams = query->filter.unseen_too
                         ? summary.present
                         : summary.seen | (query->filter.contacts ? summary.sensed : 0);
    return (teams >> team % 32 & 1) != 0;
}

bool sl_row_may_have_target(const sl_query *query, uint32_t team, uint32_t row)
{
    const sl_spatial_index *index = query->scene.index;
    sl_enemy_cache *cache = &index->enemies_by_row[row];
    if (!is_valid(&query->scene, cache)) {
        sl_enemy_summary all = {0};
        for (uint32_t i = row * index->columns; i < (row + 1) * index->columns; i++) {
            if (index->tiles[i].contents) {
                all = joined(all, summarize_tile(&query->scene, index->tiles[i].contents));
            }
        }
        fill_cache(&query->scene, cache, all);
    }
    return allows_target(query, team, load(&cache->summary));
}

uint32_t sl_buckets_that_may_have_target(const sl_query *query, uint32_t team,
                                         const sl_spatial_tile *tile)
{
    uint32_t buckets = 0;
    if (allows_target(query, team, summarize_tile(&query->scene, tile->contents))) {
        for (uint32_t i = 0; i < SL_TILE_BUCKETS; i++) {
            sl_enemy_summary summary = load(&tile->contents->enemies_by_bucket[i]);
            buckets |= (uint32_t)allows_target(query, team, summary) << i;
        }
    }
    return buckets;
}
