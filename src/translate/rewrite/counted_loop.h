/* Recognises loops whose number of rounds is known when they start. */
#ifndef JCL_TRANSLATE_REWRITE_COUNTED_LOOP_H
#define JCL_TRANSLATE_REWRITE_COUNTED_LOOP_H

#include "translate/lower/tree/tree.h"

typedef struct {
    IrValue *variable, *next;
} Carried;

/* A loop in a raw tree whose loops are closed. The statements before its test are its *header*, and those
 * after it its *body*. The test's arm holds what follows the loop. */
typedef struct {
    Statement *loop, *test;
    Statements round; /* the header and the body, with all that is inside them */
    BitSet made;      /* by id, the values that a round computes or assigns */
    BitSet written;   /* the memories that a round writes */
    bool may_fault, has_effects, has_inner_loop;

    /* counted_loop_match fills in the rest. */
    IrValue *counter, *bound;
    int64_t step;
    bool is_inclusive;       /* the bound itself gets a round */
    VECTOR(Carried) carried; /* the variables besides the counter that one round hands to the next */
    Statement *back_edge;
} CountedLoop;

/* Finds the parts of any loop whose first branch, checks aside, is the only way out of it. */
bool counted_loop_find_parts(const Lowering *lowering, Statement *loop, CountedLoop *parts);
/* Also demands an int counter with a constant step, a bound from outside the loop, and a header with no
 * effect. */
bool counted_loop_match(const Lowering *lowering, Statement *loop, CountedLoop *counted);
/* Finds such a counter in the first branch, whatever other ways out the loop has. */
bool counted_loop_find_bound(const Lowering *lowering, Statement *loop, CountedLoop *counted);
/* Whether the counter would wrap past a bound that is near the end of the ints, so that the test never ends
 * the loop. `j <= Integer.MAX_VALUE` always holds. */
bool counted_loop_may_miss_bound(const CountedLoop *counted);
/* Adds the premise that a bound, which must be a launch term, is not near either end of the ints. */
void counted_loop_assume_reachable(Lowering *lowering, const IrValue *bound);

/* A value that is made later than the match counts as made outside. */
static inline bool counted_loop_makes(const CountedLoop *counted, const IrValue *value)
{
    return bitset_has(counted->made, value->id);
}

/* Whether every round that ends well carries out the operation. */
bool counted_loop_always_does(const CountedLoop *counted, const IrValue *operation);
/* Computes a value of the round again, from the twins of the values that have one. It must need no other
 * variable of the round. */
IrValue *counted_loop_add_again(Cursor *at, const CountedLoop *counted, IrValue **twins, IrValue *value);

/* The assignment among `all` that gives one of the loop's variables its first value. */
Statement *counted_loop_start(Statements all, const IrValue *variable);
/* How far the counter has to go, as a launch term; null if that is not the same for all items. It holds only
 * modulo 2^32, so it can be positive for a loop with no round. */
IrValue *counted_loop_distance(Lowering *lowering, Statements all, const CountedLoop *counted);
/* The rounds that a distance makes in the request's sample launch; -1 if that is not known. */
int64_t counted_loop_sample_rounds(const Lowering *lowering, const CountedLoop *counted,
                                   const IrValue *distance);
/* Adds the premise that the distance makes that many rounds at least. This only guides choices. */
void counted_loop_assume_rounds(Lowering *lowering, const CountedLoop *counted, const IrValue *distance,
                                uint32_t rounds);
/* Adds the premise that there is a round. The counter's start and the bound must be launch terms. */
void counted_loop_assume_a_round(Lowering *lowering, const CountedLoop *counted, IrValue *start);
/* Adds whether there is a round, if the counter starts there. */
IrValue *counted_loop_add_has_rounds(Cursor *at, const CountedLoop *counted, IrValue *start);
/* Adds the number of rounds that are left, as an unsigned int, and any premise that this needs. */
IrValue *counted_loop_add_rounds(Cursor *at, const CountedLoop *counted);

#endif
