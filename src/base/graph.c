/* Reverse postorder, then natural loops from the innermost outward, collapsing each as Havlak does. */
#include "base/graph.h"

#include <string.h>

typedef struct {
    NodeList predecessors;
    uint32_t rank;      /* in reverse postorder */
    uint32_t header;    /* of the innermost loop around it, its own aside */
    uint32_t collapsed; /* a header further out that stands for it */
    uint32_t size;      /* of the loop that it heads, or 1 */
    uint32_t cursor;    /* the next free place in that loop */
    uint32_t tried;     /* successors */
    bool is_seen, is_header;
} Node;

static uint32_t postorder(Arena *arena, const NodeList *successors, Node *nodes, uint32_t *finished)
{
    uint32_t count = 0;
    NodeList path = {0};
    VECTOR_PUSH(arena, &path, 0);
    nodes[0].is_seen = true;
    while (path.count) {
        uint32_t top = path.items[path.count - 1];
        if (nodes[top].tried == successors[top].count) {
            finished[count++] = top;
            path.count--;
            continue;
        }
        uint32_t next = successors[top].items[successors[top].count - ++nodes[top].tried];
        VECTOR_PUSH(arena, &nodes[next].predecessors, top);
        if (!nodes[next].is_seen) {
            nodes[next].is_seen = true;
            VECTOR_PUSH(arena, &path, next);
        }
    }
    return count;
}

static uint32_t outermost(Node *nodes, uint32_t node)
{
    uint32_t root = node;
    while (nodes[root].collapsed != root)
        root = nodes[root].collapsed;
    while (node != root) {
        uint32_t next = nodes[node].collapsed;
        nodes[node].collapsed = root;
        node = next;
    }
    return root;
}

/* Returns false if the loop has a second entry. */
static bool collect_loop(Arena *arena, Node *nodes, uint32_t header, NodeList *work)
{
    Node *head = &nodes[header];
    for (uint32_t i = 0; i < head->predecessors.count; i++)
        if (nodes[head->predecessors.items[i]].rank >= head->rank)
            VECTOR_PUSH(arena, work, head->predecessors.items[i]);
    head->is_header = work->count > 0;
    while (work->count) {
        Node *member = &nodes[outermost(nodes, work->items[--work->count])];
        if (member == head)
            continue;
        if (member->rank < head->rank)
            return false;
        member->header = member->collapsed = header;
        head->size += member->size;
        for (uint32_t i = 0; i < member->predecessors.count; i++)
            VECTOR_PUSH(arena, work, member->predecessors.items[i]);
    }
    return true;
}

GraphOrder graph_order(Arena *arena, const NodeList *successors, uint32_t node_count)
{
    Node *nodes = ARENA_ARRAY(arena, Node, node_count);
    uint32_t *finished = ARENA_ARRAY(arena, uint32_t, node_count);
    GraphOrder order = {.count = postorder(arena, successors, nodes, finished),
                        .nodes = ARENA_ARRAY(arena, uint32_t, node_count),
                        .places = ARENA_ARRAY(arena, uint32_t, node_count),
                        .loop_end = ARENA_ARRAY(arena, uint32_t, node_count)};
    for (uint32_t i = 0; i < order.count; i++) {
        Node *node = &nodes[finished[i]];
        node->rank = order.count - 1 - i;
        node->header = GRAPH_NONE;
        node->collapsed = finished[i];
        node->size = 1;
    }
    NodeList work = {0};
    for (uint32_t i = 0; i < order.count; i++)
        if (!collect_loop(arena, nodes, finished[i], &work))
            return order;

    memset(order.places, 0xff, node_count * sizeof *order.places);
    uint32_t outer_cursor = 0;
    for (uint32_t i = order.count; i-- > 0;) {
        Node *node = &nodes[finished[i]];
        uint32_t *cursor = node->header == GRAPH_NONE ? &outer_cursor : &nodes[node->header].cursor;
        order.nodes[*cursor] = finished[i];
        order.places[finished[i]] = *cursor;
        node->cursor = *cursor + 1;
        *cursor += node->size;
        order.loop_end[finished[i]] = node->is_header ? *cursor : 0;
    }
    order.is_reducible = true;
    return order;
}
