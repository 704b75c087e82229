/* A loop can be dealt if its rounds touch distinct elements and all that it carries is an accumulator. Of
 * nested loops that can be, the outer one is, unless an inner one runs along memory and the outer one across
 * it. */
#include "translate/rewrite/teams/plan.h"

#include "base/numbers.h"
#include "translate/rewrite/premises.h"
#include "translate/rewrite/sums.h"

enum { LEAST_DEALT_ROUNDS = 8, GUESSED_ROUNDS = 64, LEAST_NESTED_ROUNDS = 16 };
enum { ROUNDS_FOR_EACH_MEMBER = 4, LARGEST_SUBTEAM = 32 };

typedef struct {
    Lowering *lowering;
    Statements all;
    bool is_within_round;
} TeamPlanner;

static uint32_t count_accesses(Statements statements, uint32_t memory, IrOp op)
{
    uint32_t count = 0;
    for (uint32_t s = 0; s < statements.count; s++) {
        const Statement *statement = statements.items[s];
        count += is_access_to(statement, memory) && (!op || statement->value->op == op);
    }
    return count;
}

/* Whether some way through the statements uses the memory before it makes an array there. `bypassed` gathers
 * the scopes that can be left without one. */
static bool may_use_old_array(const Statement *first, uint32_t memory, BitSet bypassed)
{
    for (const Statement *statement = first; statement; statement = statement->next) {
        if (is_access_to(statement, memory))
            return statement->value->op != IR_CLEAR;
        if (statement->kind == STATEMENT_EXIT)
            bitset_add(bypassed, statement->target->id);
        if (may_use_old_array(statement->body, memory, bypassed))
            return true;
        if (statement->kind == STATEMENT_SCOPE && !bitset_has(bypassed, statement->id))
            break;
    }
    return false;
}

/* Whether it is an array that each round makes for itself. */
static bool is_made_in_round(const TeamPlanner *p, const CountedLoop *counted, uint32_t memory)
{
    const Memory *description = &p->lowering->function->signature->memories.items[memory];
    return description->kind == MEMORY_PRIVATE && description->banks == 1 && !p->is_within_round &&
           count_accesses(counted->round, memory, IR_CLEAR) &&
           count_accesses(counted->round, memory, 0) == count_accesses(p->all, memory, 0) &&
           !may_use_old_array(counted->test->next, memory,
                              bitset_new(p->lowering->arena, p->lowering->statement_count));
}

/* Whether the rounds only combine values into the memory, in a way whose order does not matter. */
static bool is_only_combined(const TeamPlanner *p, const CountedLoop *counted, const IrValue *model)
{
    if (!ir_atomic_combiner(model->op) || count_accesses(counted->round, model->index, model->op) !=
                                              count_accesses(counted->round, model->index, 0))
        return false;
    for (uint32_t s = 0; s < counted->round.count; s++) {
        const IrValue *atomic = access_of(counted->round.items[s]);
        if (atomic && atomic->index == model->index &&
            (tree_uses(p->all, atomic) ||
             (atomic->op == IR_ATOMIC_ADD && ir_is_real(atomic->type) && !atomic->is_fast)))
            return false;
    }
    return true;
}

static const IrValue *without_offset(const IrValue *position, int64_t *offset)
{
    bool has_offset = position->op == IR_ADD && position->args[1]->op == IR_CONSTANT &&
                      (int16_t)position->args[1]->bits == position->args[1]->bits;
    *offset = has_offset ? position->args[1]->bits : 0;
    return has_offset ? position->args[0] : position;
}

/* Whether each round has elements of its own in the store's memory. A longer stride than 1 could wrap around
 * to another round's element, but not if some access stays in bounds in every round. */
static bool keeps_rounds_apart(const TeamPlanner *p, DealtLoop *dealt, const IrValue *store)
{
    const CountedLoop *counted = &dealt->counted;
    Stride stride = dealt->strides[store->args[0]->id];
    int64_t width = stride.constant < 0 ? -stride.constant : stride.constant;
    if (stride.is_rough || !width ||
        (stride.factor && (width != 1 || !premise_is_launch_term(stride.factor))))
        return false;
    int64_t offset = 0;
    const IrValue *base = without_offset(store->args[0], &offset);
    Span offsets = {offset, offset + 1};
    bool cannot_wrap = width == 1 && !stride.factor;
    for (uint32_t s = 0; s < counted->round.count; s++) {
        const IrValue *access = access_of(counted->round.items[s]);
        if (!access || access->index != store->index)
            continue;
        if ((access->op != IR_LOAD && access->op != IR_STORE) ||
            without_offset(access->args[0], &offset) != base)
            return false;
        offsets = span_hull(offsets, (Span){offset, offset + 1});
        cannot_wrap |= counted_loop_always_does(counted, access);
    }
    if (stride.factor)
        VECTOR_PUSH(p->lowering->arena, &dealt->nonzero, (IrValue *)stride.factor);
    return cannot_wrap && span_length(offsets) <= width;
}

static bool are_rounds_independent(const TeamPlanner *p, DealtLoop *dealt)
{
    const CountedLoop *counted = &dealt->counted;
    for (uint32_t s = 0; s < counted->round.count; s++) {
        const IrValue *access = access_of(counted->round.items[s]);
        const Memory *memory = access ? memory_of(p->lowering, access) : NULL;
        if (!access || !memory->is_written || is_made_in_round(p, counted, access->index))
            continue;
        dealt->touches_written = true;
        /* Marks are only ever set. */
        if (!ir_has_trait(access, TRAIT_WRITES) || is_marks(memory))
            continue;
        if (memory->kind == MEMORY_PRIVATE && p->is_within_round)
            return false;
        if (access->op == IR_STORE ? !keeps_rounds_apart(p, dealt, access)
                                   : !is_only_combined(p, counted, access))
            return false;
    }
    return true;
}

/* After a fault the leader runs the loop again, and must be sure to meet it. So no branch may depend on
 * memory that could have changed by then. */
static bool are_faults_repeatable(const TeamPlanner *p, const CountedLoop *counted)
{
    BitSet changeable = bitset_new(p->lowering->arena, p->lowering->function->value_count);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t s = 0; s < counted->round.count; s++) {
            const Statement *statement = counted->round.items[s];
            const IrValue *value = statement->value;
            bool depends = value && (bitset_has(changeable, value->id) ||
                                     (access_of(statement) && memory_of(p->lowering, value)->is_written));
            for (uint32_t i = 0; statement->kind == STATEMENT_DO && i < value->arg_count; i++)
                depends |= bitset_has(changeable, value->args[i]->id);
            if (!depends)
                continue;
            if (statement->kind == STATEMENT_IF)
                return false;
            uint32_t made = (statement->variable ? statement->variable : value)->id;
            changed |= !bitset_has(changeable, made);
            bitset_add(changeable, made);
        }
    }
    /* A round that has failed a check loads element 0, which a window may lack. */
    return !p->lowering->request->is_windowed;
}

/* Whether the inner loop counts up by one to an id, or to a counter that is below another int. */
static bool counts_to_less_than_greatest(const CountedLoop *outer, const CountedLoop *inner)
{
    bool is_below_another = inner->bound == outer->counter && outer->step > 0 && !outer->is_inclusive;
    return inner->step == 1 && (is_below_another || inner->bound->op == IR_GLOBAL_ID);
}

/* Members run the rounds after a fault too, which Java never starts. One that did not end would hide the
 * fault. */
static bool do_rounds_end(const TeamPlanner *p, DealtLoop *dealt)
{
    Statements round = dealt->counted.round;
    for (uint32_t s = 0; s < round.count; s++) {
        CountedLoop inner;
        if (round.items[s]->kind != STATEMENT_LOOP)
            continue;
        if (!counted_loop_find_bound(p->lowering, round.items[s], &inner))
            return false;
        if (!counted_loop_may_miss_bound(&inner) || counts_to_less_than_greatest(&dealt->counted, &inner))
            continue;
        if (inner.bound->op == IR_CONSTANT || !premise_is_launch_term(inner.bound))
            return false;
        VECTOR_PUSH(p->lowering->arena, &dealt->inner_bounds, inner.bound);
    }
    return true;
}

static bool has_costly_round(const DealtLoop *dealt)
{
    for (uint32_t s = 0; s < dealt->counted.round.count; s++) {
        const Statement *statement = dealt->counted.round.items[s];
        if (access_of(statement) ||
            (statement->kind == STATEMENT_DO && ir_has_trait(statement->value, TRAIT_INEXACT)))
            return true;
    }
    return dealt->counted.has_inner_loop;
}

static bool can_deal(const TeamPlanner *p, DealtLoop *dealt)
{
    const CountedLoop *counted = &dealt->counted;
    dealt->strides = strides_find(p->lowering, counted->round, counted->counter, counted->step);
    return accumulators_classify(p->lowering, counted, &dealt->accumulators) &&
           are_rounds_independent(p, dealt) &&
           (!counted->may_fault || (are_faults_repeatable(p, counted) && do_rounds_end(p, dealt))) &&
           (!dealt->accumulators.has_ordered || has_costly_round(dealt));
}

/* The longest of the inner loops in which dealing the outer one would spread neighbours further apart. */
static int64_t rounds_along_memory(const Lowering *lowering, const DealtLoop *outer, const TeamPlan *inner)
{
    int64_t longest = 0;
    for (uint32_t i = 0; i < inner->loops.count; i++) {
        const DealtLoop *dealt = inner->loops.items[i];
        int gain = 0;
        for (uint32_t s = 0; s < dealt->counted.round.count; s++) {
            const IrValue *access = access_of(dealt->counted.round.items[s]);
            if (access && memory_of(lowering, access)->kind != MEMORY_PRIVATE)
                gain += stride_is_far(lowering, outer->strides, access) -
                        stride_is_far(lowering, dealt->strides, access);
        }
        longest = gain > 0 ? larger(longest, dealt->rounds) : longest;
    }
    return longest;
}

static bool runs_in_step(const DealtLoop *outer, const TeamPlan *inner)
{
    uint32_t branches = 0;
    for (uint32_t s = 0; s < outer->counted.round.count; s++)
        branches += outer->counted.round.items[s]->kind == STATEMENT_IF;
    for (uint32_t i = 0; i < inner->loops.count; i++)
        branches -= inner->loops.items[i]->distance != NULL;
    return branches == 0;
}

static void plan_sequence(const TeamPlanner *p, Statement *first, TeamPlan *plan);

/* Whether neighbouring items are a row apart. */
static bool is_in_own_row(const Lowering *lowering, const DealtLoop *dealt, IrValue *position)
{
    const IrValue *id = ir_leaf(lowering->function, IR_GLOBAL_ID, IR_INT, 0);
    Sum sum = {0};
    sum_add(&sum, 1, position);
    for (const Summand *summand = sum.summands; summand < sum.summands + sum.count; summand++)
        if ((summand->left == id || summand->right == id) &&
            (summand->right || summand->times >= dealt->rounds))
            return true;
    return false;
}

static void find_streamed(const TeamPlanner *p, DealtLoop *dealt)
{
    Lowering *lowering = p->lowering;
    for (uint32_t d = 1; d < 3; d++)
        if (tree_uses(p->all, ir_leaf(lowering->function, IR_GLOBAL_ID, IR_INT, d)))
            return;
    for (uint32_t s = 0; s < dealt->counted.round.count && !p->is_within_round; s++) {
        const Statement *statement = dealt->counted.round.items[s];
        IrValue *load = statement->value;
        if (statement->kind == STATEMENT_DO && load->op == IR_LOAD && load->args[0]->type == IR_INT &&
            count_accesses(p->all, load->index, 0) == 1 && is_in_own_row(lowering, dealt, load->args[0]))
            VECTOR_PUSH(lowering->arena, &dealt->streamed, load);
    }
}

static void plan_loop(const TeamPlanner *p, Statement *loop, TeamPlan *plan)
{
    Lowering *lowering = p->lowering;
    DealtLoop *dealt = ARENA_NEW(lowering->arena, DealtLoop);
    bool is_counted = counted_loop_match(lowering, loop, &dealt->counted);
    TeamPlan inner = {0};
    plan_sequence(p, is_counted ? dealt->counted.test->next : loop->body, &inner);
    dealt->distance = is_counted ? counted_loop_distance(lowering, p->all, &dealt->counted) : NULL;
    int64_t rounds = counted_loop_sample_rounds(lowering, &dealt->counted, dealt->distance);
    dealt->rounds = rounds < 0 ? GUESSED_ROUNDS : rounds;
    bool is_short = dealt->rounds < LEAST_DEALT_ROUNDS;
    /* A short loop that stands alone may be long in a later launch. */
    bool may_pay = !is_short || lowering->request->rewrites.is_forced ||
                   (!dealt->counted.has_inner_loop && dealt->counted.bound->op != IR_CONSTANT);
    bool is_dealt = is_counted && may_pay && can_deal(p, dealt);
    int64_t inner_rounds = is_dealt ? rounds_along_memory(lowering, dealt, &inner) : 0;
    if (is_dealt && (inner_rounds <= larger(dealt->rounds, LARGEST_SUBTEAM * ROUNDS_FOR_EACH_MEMBER) ||
                     inner.has_serial_loop)) {
        dealt->subteam = inner_rounds < LEAST_NESTED_ROUNDS || inner.has_serial_loop
                             ? 1
                             : (uint32_t)smaller(power_of_two_from(inner_rounds) / ROUNDS_FOR_EACH_MEMBER,
                                                 LARGEST_SUBTEAM);
        dealt->start = counted_loop_start(p->all, dealt->counted.counter)->value;
        dealt->runs_in_step = runs_in_step(dealt, &inner);
        find_streamed(p, dealt);
        VECTOR_PUSH(lowering->arena, &plan->loops, dealt);
    } else {
        for (uint32_t i = 0; i < inner.loops.count; i++) {
            inner.loops.items[i]->is_repeated = true;
            VECTOR_PUSH(lowering->arena, &plan->loops, inner.loops.items[i]);
        }
        plan->has_serial_loop |= inner.has_serial_loop || (!inner.loops.count && !is_short);
    }
    if (is_counted)
        plan_sequence(p, dealt->counted.test->body, plan);
}

static void plan_sequence(const TeamPlanner *p, Statement *first, TeamPlan *plan)
{
    for (Statement *statement = first; statement; statement = statement->next)
        if (statement->kind == STATEMENT_LOOP)
            plan_loop(p, statement, plan);
        else
            plan_sequence(p, statement->body, plan);
}

TeamPlan team_plan(Lowering *lowering, Statement *first, bool is_within_round)
{
    TeamPlanner p = {lowering, tree_list(lowering, first), is_within_round};
    const Signature *signature = lowering->function->signature;
    TeamPlan plan = {.shared_private = bitset_new(lowering->arena, signature->memories.count)};
    plan_sequence(&p, first, &plan);
    for (uint32_t i = 0; i < plan.loops.count; i++) {
        const CountedLoop *counted = &plan.loops.items[i]->counted;
        for (uint32_t m = 0; m < signature->memories.count; m++)
            if (signature->memories.items[m].kind == MEMORY_PRIVATE && bitset_has(counted->written, m) &&
                !is_made_in_round(&p, counted, m))
                bitset_add(plan.shared_private, m);
    }
    return plan;
}

const DealtLoop *team_plan_longest(const TeamPlan *plan)
{
    const DealtLoop *longest = plan->loops.items[0];
    for (uint32_t i = 1; i < plan->loops.count; i++)
        longest = plan->loops.items[i]->rounds > longest->rounds ? plan->loops.items[i] : longest;
    return longest;
}

static BitSet find_dealt_statements(const Lowering *lowering, const TeamPlan *plan)
{
    BitSet dealt = bitset_new(lowering->arena, lowering->statement_count);
    for (uint32_t i = 0; i < plan->loops.count; i++) {
        Statements round = plan->loops.items[i]->counted.round;
        for (uint32_t s = 0; s < round.count; s++)
            bitset_add(dealt, round.items[s]->id);
    }
    return dealt;
}

Statements team_plan_straight_code(const Lowering *lowering, const TeamPlan *plan, Statement *first)
{
    BitSet dealt = find_dealt_statements(lowering, plan);
    Statements all = tree_list(lowering, first);
    Statements straight = {0};
    for (uint32_t s = 0; s < all.count; s++)
        if (!bitset_has(dealt, all.items[s]->id))
            VECTOR_PUSH(lowering->arena, &straight, all.items[s]);
    return straight;
}

/* Whether every member needs the statement's operands to be right. */
static bool needs_operands(const Lowering *lowering, const Statement *statement, BitSet shared)
{
    if (statement->kind == STATEMENT_ASSIGN)
        return bitset_has(shared, statement->variable->id);
    if (statement->kind != STATEMENT_DO)
        return statement->value != NULL;
    return !team_access_is_shared(lowering, statement) &&
           (bitset_has(shared, statement->value->id) || !ir_can_speculate(statement->value));
}

BitSet team_plan_shared_values(const Lowering *lowering, const TeamPlan *plan, Statement *first)
{
    BitSet dealt = find_dealt_statements(lowering, plan);
    BitSet shared = bitset_new(lowering->arena, lowering->function->value_count);
    Statements all = tree_list(lowering, first);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t s = all.count; s-- > 0;) {
            Statement *statement = all.items[s];
            bool is_clear = statement->kind == STATEMENT_DO && statement->value->op == IR_CLEAR;
            if (!statement->value || !(bitset_has(dealt, statement->id) || is_clear ||
                                       needs_operands(lowering, statement, shared)))
                continue;
            uint32_t count = 0;
            IrValue **operands = tree_operands(statement, &count);
            for (uint32_t i = 0; i < count; i++) {
                changed |= !bitset_has(shared, operands[i]->id);
                bitset_add(shared, operands[i]->id);
            }
        }
    }
    return shared;
}
