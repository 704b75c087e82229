/* graph_order on random graphs, against the definitions worked out by brute force. */
#include "base/graph.h"

#include <stdarg.h>

#include <cmocka.h>

enum { NODES = 9, GRAPHS = 20000 };

static Failure failure;
static Arena arena = {.failure = &failure};

/* As a mask: the nodes reached from `from` without leaving `avoided`. */
static unsigned reach(const NodeList *successors, uint32_t from, uint32_t avoided)
{
    unsigned reached = 1U << from;
    for (int round = 0; round < NODES; round++)
        for (uint32_t node = 0; node < NODES; node++)
            for (uint32_t i = 0; node != avoided && (reached >> node & 1) && i < successors[node].count; i++)
                reached |= 1U << successors[node].items[i];
    return reached;
}

static bool dominates(const NodeList *successors, uint32_t above, uint32_t below)
{
    return above == below || !(reach(successors, 0, above) >> below & 1);
}

/* A graph is reducible if it has no cycle once the edges to dominators are gone. */
static bool is_reducible(const NodeList *successors)
{
    NodeList forward[NODES] = {0};
    unsigned reachable = reach(successors, 0, GRAPH_NONE);
    for (uint32_t node = 0; node < NODES; node++)
        for (uint32_t i = 0; (reachable >> node & 1) && i < successors[node].count; i++)
            if (!dominates(successors, successors[node].items[i], node))
                VECTOR_PUSH(&arena, &forward[node], successors[node].items[i]);
    for (uint32_t node = 0; node < NODES; node++)
        for (uint32_t i = 0; i < forward[node].count; i++)
            if (reach(forward, forward[node].items[i], GRAPH_NONE) >> node & 1)
                return false;
    return true;
}

static bool is_in_loop(const NodeList *successors, uint32_t header, uint32_t node)
{
    if (!dominates(successors, header, node))
        return false;
    for (uint32_t i = 0; i < successors[node].count; i++) {
        unsigned ahead = reach(successors, successors[node].items[i], header);
        for (uint32_t latch = 0; latch < NODES; latch++)
            for (uint32_t k = 0; k < successors[latch].count; k++)
                if (successors[latch].items[k] == header && dominates(successors, header, latch) &&
                    (latch == node || ((ahead >> latch & 1) && (latch != header || node == header))))
                    return true;
    }
    return false;
}

static void check_order(const NodeList *successors, const GraphOrder *order)
{
    assert_int_equal(order->count, __builtin_popcount(reach(successors, 0, GRAPH_NONE)));
    for (uint32_t place = 0; place < order->count; place++) {
        uint32_t node = order->nodes[place];
        assert_int_equal(order->places[node], place);
        for (uint32_t i = 0; i < successors[node].count; i++) {
            uint32_t next = successors[node].items[i];
            assert_int_equal(order->places[next] <= place, dominates(successors, next, node));
        }
        for (uint32_t other = place + 1; other < order->count; other++)
            assert_int_equal(other < order->loop_end[node],
                             is_in_loop(successors, node, order->nodes[other]));
    }
}

static void random_graphs_are_ordered_or_found_irreducible(void **unused)
{
    (void)unused;
    uint64_t seed = 1;
    int reducible = 0;
    for (int graph = 0; graph < GRAPHS; graph++) {
        NodeList successors[NODES] = {0};
        for (uint32_t edge = 0; edge < 2 * NODES; edge++) {
            seed = seed * 6364136223846793005U + 1442695040888963407U;
            if (seed >> 62)
                VECTOR_PUSH(&arena, &successors[edge / 2], (uint32_t)(seed >> 32) % NODES);
        }
        GraphOrder order = graph_order(&arena, successors, NODES);
        assert_int_equal(order.is_reducible, is_reducible(successors));
        if (order.is_reducible)
            check_order(successors, &order);
        reducible += order.is_reducible;
        arena_release(&arena);
    }
    assert_in_range(reducible, GRAPHS / 10, GRAPHS - GRAPHS / 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_graphs_are_ordered_or_found_irreducible)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
