/* Decides which loops of an item have their rounds dealt among its team. */
#ifndef JCL_TRANSLATE_REWRITE_TEAMS_PLAN_H
#define JCL_TRANSLATE_REWRITE_TEAMS_PLAN_H

#include "translate/rewrite/strides.h"
#include "translate/rewrite/teams/accumulators.h"

typedef struct {
    CountedLoop counted;
    Accumulators accumulators;
    IrValue *start;        /* of the counter */
    IrValue *distance;     /* see counted_loop_distance */
    int64_t rounds;        /* in the sample launch, or a guess */
    const Stride *strides; /* from one round to the next */
    Values nonzero;        /* launch terms that keep the rounds' stores apart, unless they are 0 */
    Values streamed;       /* its loads of elements that nothing else in the launch reads */
    Values inner_bounds;  /* launch terms that end its inner loops, unless they are near an end of the ints */
    uint32_t subteam;     /* members that share each round, and deal its inner loops among themselves */
    bool runs_in_step;    /* its only branches are those of inner loops that are equally long in each round */
    bool is_repeated;     /* it is inside another loop */
    bool touches_written; /* it uses memory that the kernel writes, which other members may have a part in */
} DealtLoop;

typedef struct {
    VECTOR(DealtLoop *) loops; /* in the order of the text; none is inside another */
    bool has_serial_loop;      /* every member would have to run all of some long loop */
    BitSet shared_private;     /* the private memories that must become the team's */
} TeamPlan;

/* Plans for the statements from `first` on. Within a dealt round, private memory cannot be shared. */
TeamPlan team_plan(Lowering *lowering, Statement *first, bool is_within_round);

bool team_can_vectorise(const DealtLoop *dealt);
/* The plan must have a loop. */
const DealtLoop *team_plan_longest(const TeamPlan *plan);

/* The statements from `first` on, less the rounds of the plan's loops. Every member runs them. */
Statements team_plan_straight_code(const Lowering *lowering, const TeamPlan *plan, Statement *first);
/* By value id, what all members must agree on. The rest serves only the leader's stores. */
BitSet team_plan_shared_values(const Lowering *lowering, const TeamPlan *plan, Statement *first);

/* Whether it is an access that only the leader may make in straight code, and that members must take turns
 * at. */
static inline bool team_access_is_shared(const Lowering *lowering, const Statement *statement)
{
    const Memory *memory = access_of(statement) ? memory_of(lowering, statement->value) : NULL;
    return memory && memory->is_written && memory->kind != MEMORY_PRIVATE;
}

#endif
