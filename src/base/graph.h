/* Orders a flow graph so that each node follows its predecessors, back edges aside, and the nodes of each
 * loop are consecutive. Nodes are numbers, and node 0 is the entry. */
#ifndef JCL_BASE_GRAPH_H
#define JCL_BASE_GRAPH_H

#include "base/arena.h"

#define GRAPH_NONE UINT32_MAX

typedef VECTOR(uint32_t) NodeList;

typedef struct {
    bool is_reducible;  /* if not, the rest means nothing */
    uint32_t count;     /* of the nodes that can be reached */
    uint32_t *nodes;    /* by place */
    uint32_t *places;   /* by node; GRAPH_NONE if it cannot be reached */
    uint32_t *loop_end; /* by node: the place after the loop that it heads, or 0 */
} GraphOrder;

/* Where it has a choice, a node's earlier successors come first. */
GraphOrder graph_order(Arena *arena, const NodeList *successors, uint32_t node_count);

#endif
