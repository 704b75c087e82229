/* The passes and the planner against the interpreter, on random functions. For a long run, pass the number of
 * functions and the first seed. */
#include "random_ir.h"
#include "translate/analysis/interval.h"
#include "translate/independence.h"
#include "translate/ir/print.h"
#include "translate/ir/validate.h"
#include "translate/opt/passes.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { DEFAULT_FUNCTIONS = 2000, LAUNCHES = 6, MAX_ROUNDS = 20, OPERATIONS_PER_FUNCTION = 100 };

typedef struct {
    uint64_t first_seed, functions;
    uint64_t seed;
    Failure failure;
    uint64_t proven, overwritten, independent, faults;
} Trial;

static const struct {
    const char *name;
    bool (*run)(IrFunction *function, Arena *scratch);
} PASSES[] = {
    {"simplify_graph", opt_simplify_graph},
    {"simplify_phis", opt_simplify_phis},
    {"number_values", opt_number_values},
    {"remove_dead_code", opt_remove_dead_code},
    {"thread_jumps", opt_thread_jumps},
    {"make_selects", opt_make_selects},
    {"remove_implied_checks", opt_remove_implied_checks},
};

static void require(const IrFunction *function, bool holds, const char *claim)
{
    if (holds)
        return;
    (void)fputs(ir_print(function->arena, function), stderr);
    (fail)(function->arena->failure, FAILURE_INTERNAL, "it is not so that %s", claim);
}

static IrFunction *optimized(Arena *arena, const IrFunction *original)
{
    IrFunction *function = ir_function_clone(arena, original);
    bool changed = true;
    for (int round = 0; changed; round++) {
        require(function, round < MAX_ROUNDS, "the passes settle");
        changed = false;
        for (size_t i = 0; i < COUNT_OF(PASSES); i++) {
            changed |= PASSES[i].run(function, arena);
            ir_validate(function, PASSES[i].name);
        }
    }
    return function;
}

static bool includes(Span span, int64_t position)
{
    return span.first <= position && position < span.end;
}

static void check_memories(Trial *trial, const IrFunction *function, const Plan *plan, const World *world,
                           bool all_returned)
{
    for (uint32_t m = 0; m < WORLD_MEMORIES; m++) {
        const MemoryPlan *memory = &plan->memories[m];
        bool is_overwritten = memory->is_overwritten && all_returned;
        trial->overwritten += is_overwritten && memory->written.end - memory->written.first > 1;
        for (int64_t i = 0; i < WORLD_MAX_LENGTH; i++) {
            require(function, !world->was_read[m][i] || includes(memory->read, i), "reads are in their span");
            require(function, !world->was_written[m][i] || includes(memory->written, i),
                    "writes are in their span");
            require(function, !is_overwritten || !includes(memory->written, i) || world->was_written[m][i],
                    "an overwritten span is all written");
        }
    }
}

static void check_independence(Trial *trial, const IrFunction *function, const LaunchFacts *facts,
                               const World *world)
{
    Failure failure = {0};
    if (!independence_prove(&(Translation){.function = function}, facts, NULL, &failure))
        return;
    uint64_t writers = 0;
    for (uint32_t m = 0; m < WORLD_MEMORIES; m++) {
        for (int64_t i = 0; i < WORLD_MAX_LENGTH; i++) {
            uint64_t users = world->was_written[m][i] ? world->users[m][i] : 0;
            require(function, __builtin_popcountll(users) < 2,
                    "independent items share nothing that is written");
            writers |= users;
        }
    }
    trial->independent += __builtin_popcountll(writers) > 1;
}

/* Returns the sum of the items' outcomes, each weighted, or 0 if one ran long. */
static uint64_t launch_and_check(Trial *trial, const IrFunction *function, Planner *planner, World *world)
{
    LaunchFacts facts = world->facts;
    facts.parameters = world->parameters;
    facts.memories = world->memories;
    const Plan *plan = planner_plan(planner, &facts);
    for (uint32_t site = 0; site < function->signature->sites.count; site++)
        trial->proven += bitset_has(plan->proven, site);

    uint64_t outcomes = 1;
    bool all_returned = true;
    bool ran_long = false;
    for (int64_t y = facts.ids[1].first; y < facts.ids[1].end; y++) {
        for (int64_t x = facts.ids[0].first; x < facts.ids[0].end; x++) {
            int outcome = interpret_item(function, world, (int32_t[]){(int32_t)x, (int32_t)y});
            require(function, outcome < 0 || !bitset_has(plan->proven, (uint32_t)outcome),
                    "proven sites never fault");
            trial->faults += outcome >= 0;
            all_returned &= outcome == ITEM_RETURNED;
            ran_long |= outcome == ITEM_RAN_LONG;
            outcomes = outcomes * 1000003 + (uint64_t)outcome;
        }
    }
    check_memories(trial, function, plan, world, all_returned);
    check_independence(trial, function, &facts, world);
    return ran_long ? 0 : outcomes;
}

static void try_function(Arena *arena, void *data)
{
    Trial *trial = data;
    Random random = {trial->seed * 0x9e3779b97f4a7c15U};
    const IrFunction *before = random_function(arena, &random);
    ir_validate(before, "the generator");
    const IrFunction *after = optimized(arena, before);
    Planner *planners[] = {planner_new(&(Translation){.function = before}),
                           planner_new(&(Translation){.function = after})};
    for (int i = 0; i < LAUNCHES; i++) {
        World expected = random_world(&random);
        World actual = expected;
        uint64_t expected_outcomes = launch_and_check(trial, before, planners[0], &expected);
        uint64_t outcomes = launch_and_check(trial, after, planners[1], &actual);
        bool agree = outcomes == expected_outcomes &&
                     !memcmp(actual.elements, expected.elements, sizeof actual.elements);
        require(before, agree || !outcomes || !expected_outcomes, "the passes keep results and faults");
    }
    planner_free(planners[0]);
    planner_free(planners[1]);
}

static void try_seed(void *data)
{
    Trial *trial = data;
    arena_with_scratch(&trial->failure, try_function, trial);
}

static void passes_and_plans_agree_with_the_interpreter(void **state)
{
    Trial *trial = *state;
    for (uint64_t i = 0; i < trial->functions; i++) {
        trial->seed = trial->first_seed + i;
        if (!failure_guard(&trial->failure, try_seed, trial))
            fail_msg("seed %ju: %s", (uintmax_t)trial->seed, trial->failure.reason);
    }
    print_message("%ju sites proven, %ju spans overwritten, %ju launches independent, %ju faults\n",
                  (uintmax_t)trial->proven, (uintmax_t)trial->overwritten, (uintmax_t)trial->independent,
                  (uintmax_t)trial->faults);
    assert_true(trial->proven > trial->functions && trial->overwritten > trial->functions / 2);
    assert_true(trial->independent > trial->functions / 10 && trial->faults > trial->functions);
}

/* An interval, and one of its members. */
static Interval random_interval(Random *random, IrType type, int64_t *member)
{
    *member = random_number(random, type);
    Interval interval = interval_of(*member);
    for (uint32_t count = random_below(random, 3); count > 0; count--)
        interval = interval_join(interval, interval_of(random_number(random, type)));
    return interval;
}

static void intervals_hold_every_result(void **state)
{
    static const IrOp OPS[] = {IR_ADD,       IR_SUB,       IR_MUL,          IR_DIV,          IR_REM,
                               IR_FLOOR_DIV, IR_FLOOR_MOD, IR_UNSIGNED_DIV, IR_UNSIGNED_REM, IR_NEG,
                               IR_ABS,       IR_MIN,       IR_MAX,          IR_AND,          IR_OR,
                               IR_XOR,       IR_SHL,       IR_SHR,          IR_USHR,         IR_BIT_COUNT,
                               IR_EQ,        IR_NE,        IR_LT,           IR_LE,           IR_GT,
                               IR_GE,        IR_BELOW,     IR_TO_BYTE,      IR_TO_CHAR};
    const Trial *trial = *state;
    Random random = {trial->first_seed};
    for (uint64_t i = 0; i < trial->functions * OPERATIONS_PER_FUNCTION; i++) {
        IrOp op = OPS[random_below(&random, COUNT_OF(OPS))];
        IrType from = random_below(&random, 2) ? IR_INT : IR_LONG;
        IrType type = IR_OPS[op].rule == RULE_COMPARE ? IR_BOOL : from;
        int64_t x = 0;
        int64_t y = 0;
        Interval a = random_interval(&random, from, &x);
        Interval b = random_interval(&random, IR_OPS[op].rule == RULE_SHIFT ? IR_INT : from, &y);
        if (y == 0 && (IR_OPS[op].traits & TRAIT_DIVIDES))
            continue;
        bool wraps = false;
        Interval result = interval_apply(op, type, a, b, &wraps);
        if (!interval_contains(result, interval_of(interpret_operation(op, type, from, x, y))) ||
            !interval_contains(interval_all(type), result))
            fail_msg("%s of %jd in [%jd, %jd] and %jd in [%jd, %jd]", IR_OPS[op].name, (intmax_t)x,
                     (intmax_t)a.low, (intmax_t)a.high, (intmax_t)y, (intmax_t)b.low, (intmax_t)b.high);
    }
}

int main(int argc, char **argv)
{
    Trial trial = {.functions = argc > 1 ? strtoull(argv[1], NULL, 10) : DEFAULT_FUNCTIONS,
                   .first_seed = argc > 2 ? strtoull(argv[2], NULL, 10) : 1};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(intervals_hold_every_result, &trial),
        cmocka_unit_test_prestate(passes_and_plans_agree_with_the_interpreter, &trial),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
