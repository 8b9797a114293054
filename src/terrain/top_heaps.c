/* Each heap is a binary trie in heap order, as in a radix priority search tree. A node's top is
 * higher than all the tops below it. The bits of a top, from the highest down, choose the path on
 * which it lies, so the tree needs no balancing. */
#include "terrain/top_heaps.h"

enum { TOP_BITS = 16 };

typedef struct counted_top {
    uint32_t count;
    uint16_t top;
} counted_top;

typedef struct sl_top_node {
    counted_top item;
    uint32_t children[2]; /* In a free node, the first child is the next free node. */
} sl_top_node;

void sl_top_heaps_destroy(sl_top_heaps *heaps, sl_memory *memory)
{
    sl_release(memory, heaps->roots.entries);
    sl_release(memory, heaps->nodes);
}

sightline_status sl_top_heaps_reserve(sl_top_heaps *heaps, size_t more, sl_memory *memory)
{
    if (more == 0) {
        return SIGHTLINE_OK;
    }
    size_t last_node = heaps->live_count + more;
    if (last_node >= UINT32_MAX) {
        return SL_FAIL(SIGHTLINE_ERROR_MEMORY, "too many cells of blocking actors overlap");
    }
    SL_TRY(sl_cell_table_reserve(&heaps->roots, more, memory));
    return sl_grow(memory, SL_MEMORY_TERRAIN, last_node + 1, sizeof(sl_top_node), &heaps->nodes);
}

static uint32_t create_leaf(sl_top_heaps *heaps, counted_top item)
{
    /* While no node is free, the live nodes are those from 1 to `live_count`. */
    uint32_t leaf = ++heaps->live_count;
    if (heaps->first_free != 0) {
        leaf = heaps->first_free;
        heaps->first_free = heaps->nodes[leaf].children[0];
    }
    SL_ASSERT(leaf < sl_allocation_size(heaps->nodes) / sizeof(sl_top_node));
    heaps->nodes[leaf] = (sl_top_node){.item = item};
    return leaf;
}

static void free_leaf(sl_top_heaps *heaps, uint32_t leaf)
{
    heaps->nodes[leaf].children[0] = heaps->first_free;
    heaps->first_free = leaf;
    heaps->live_count--;
}

/* Returns the link that leads from a node at that depth toward a top. */
static uint32_t *link_toward(sl_top_node *node, uint32_t depth, uint16_t top)
{
    SL_ASSERT(depth < TOP_BITS);
    return &node->children[top >> (TOP_BITS - 1 - depth) & 1];
}

void sl_top_heaps_add(sl_top_heaps *heaps, uint32_t cell, uint16_t top)
{
    SL_ASSERT(top > 0);
    uint32_t root = sl_cell_table_get(&heaps->roots, cell);
    uint32_t *link = &root;
    counted_top sinking = {1, top};
    for (uint32_t depth = 0; *link != 0; depth++) {
        sl_top_node *node = &heaps->nodes[*link];
        if (node->item.top == sinking.top) {
            node->item.count += sinking.count;
            return;
        }
        if (node->item.top < sinking.top) {
            counted_top lower = node->item;
            node->item = sinking;
            sinking = lower;
        }
        link = link_toward(node, depth, sinking.top);
    }
    *link = create_leaf(heaps, sinking);
    sl_cell_table_set(&heaps->roots, cell, root);
}

void sl_top_heaps_remove(sl_top_heaps *heaps, uint32_t cell, uint16_t top)
{
    uint32_t root = sl_cell_table_get(&heaps->roots, cell);
    uint32_t *link = &root;
    SL_ASSERT(root != 0);
    for (uint32_t depth = 0; heaps->nodes[*link].item.top != top; depth++) {
        link = link_toward(&heaps->nodes[*link], depth, top);
        SL_ASSERT(*link != 0);
    }
    sl_top_node *node = &heaps->nodes[*link];
    if (--node->item.count > 0) {
        return;
    }
    /* The higher child moves up until a leaf is left over. Child 1 is the higher if it exists. */
    while ((node->children[0] | node->children[1]) != 0) {
        link = &node->children[node->children[1] != 0];
        node->item = heaps->nodes[*link].item;
        node = &heaps->nodes[*link];
    }
    free_leaf(heaps, *link);
    *link = 0;
    sl_cell_table_set(&heaps->roots, cell, root);
}

uint16_t sl_top_heaps_highest(const sl_top_heaps *heaps, uint32_t cell)
{
    uint32_t root = sl_cell_table_get(&heaps->roots, cell);
    return root != 0 ? heaps->nodes[root].item.top : 0;
}
