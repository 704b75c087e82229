/* Sets of targets, and the tests on references that they allow. */
#include "translate/front/parser.h"

enum { MAX_LOCAL_PARTS = 1024 };

const Targets NO_TARGETS = {0};

static Targets *targets_new(Parser *parser, uint32_t capacity)
{
    spend(parser, 1 + capacity / 4);
    return arena_alloc(parser->scratch, 1, sizeof(Targets) + capacity * sizeof(Target *));
}

Target *target_new(Parser *parser, TargetKind kind, Class *type)
{
    Target *target = ARENA_NEW(parser->scratch, Target);
    Targets *alone = targets_new(parser, 1);
    alone->items[alone->count++] = target;
    uint32_t id = parser->round.target_count++;
    *target = (Target){.kind = kind, id, -(int32_t)id, type, alone};
    if (kind == TARGET_LOCAL_PART) {
        if (parser->round.local_part_count == MAX_LOCAL_PARTS)
            refuse(parser, "use fewer of them", "it has more than %d nested local arrays", MAX_LOCAL_PARTS);
        target->tag = INT32_MIN + (int32_t)parser->round.local_part_count++ * LOCAL_PART_SPAN;
    }
    return target;
}

bool targets_have(const Targets *targets, const Target *target)
{
    for (uint32_t i = 0; i < targets->count; i++)
        if (targets->items[i] == target)
            return true;
    return false;
}

const Targets *targets_union(Parser *parser, const Targets *left, const Targets *right)
{
    if (left == right || right->count == 0)
        return left;
    Targets *both = targets_new(parser, left->count + right->count);
    for (uint32_t l = 0, r = 0; l < left->count || r < right->count;) {
        bool is_left = r == right->count || (l < left->count && left->items[l]->id <= right->items[r]->id);
        Target *next = is_left ? left->items[l++] : right->items[r++];
        if (both->count == 0 || both->items[both->count - 1] != next)
            both->items[both->count++] = next;
    }
    return both->count == left->count ? left : both;
}

const Targets *targets_where(Parser *parser, const Targets *targets, TargetTest test, const void *data)
{
    if (targets->count == 1)
        return test(parser, targets->items[0], data) ? targets : &NO_TARGETS;
    Targets *some = targets_new(parser, targets->count);
    for (uint32_t i = 0; i < targets->count; i++)
        if (test(parser, targets->items[i], data))
            some->items[some->count++] = targets->items[i];
    return some->count == targets->count ? targets : some;
}

static bool is_outside(Parser *parser, const Target *target, const void *targets)
{
    spend(parser, ((const Targets *)targets)->count / 16);
    return !targets_have(targets, target);
}

const Targets *targets_without(Parser *parser, const Targets *targets, const Targets *unwanted)
{
    return targets_where(parser, targets, is_outside, unwanted);
}

Value reference_to(Parser *parser, const Target *target)
{
    return (Value){ir_int(&parser->ir, target->tag), target->alone};
}

Value zero_value(Parser *parser, char letter)
{
    if (is_reference(letter))
        return reference_to(parser, parser->round.null);
    return primitive(ir_constant(parser->ir.function, ir_type_of(letter), 0));
}

Value choose(Parser *parser, IrValue *condition, Value if_true, Value if_false)
{
    if (condition->op == IR_CONSTANT)
        return condition->bits ? if_true : if_false;
    if (if_true.ir->type != if_false.ir->type || !if_true.targets != !if_false.targets)
        malformed(parser, "one place holds values of two types");
    return (Value){ir_select(&parser->ir, condition, if_true.ir, if_false.ir),
                   if_true.targets ? targets_union(parser, if_true.targets, if_false.targets) : NULL};
}

static bool is_pool(Parser *parser, const Target *target, const void *unused)
{
    (void)parser, (void)unused;
    return target->kind == TARGET_POOL;
}

static IrValue *points_to_one(Parser *parser, Value reference, const Target *target)
{
    IrBuilder *ir = &parser->ir;
    if (target->kind == TARGET_LOCAL_PART)
        return ir_binary(ir, IR_BELOW, local_part_offset(parser, reference.ir, target),
                         ir_int(ir, LOCAL_PART_SPAN));
    if (target->kind != TARGET_POOL)
        return ir_binary(ir, IR_EQ, reference.ir, ir_int(ir, target->tag));
    if (targets_where(parser, reference.targets, is_pool, NULL)->count == 1)
        return ir_binary(ir, IR_GT, reference.ir, ir_int(ir, 0));
    return ir_binary(ir, IR_BELOW, pool_position(parser, reference.ir, target->type),
                     pool_count(parser, target->type));
}

IrValue *points_to(Parser *parser, Value reference, const Targets *some)
{
    IrBuilder *ir = &parser->ir;
    if (some->count == 0 || some->count == reference.targets->count)
        return ir_bool(ir, some->count > 0);
    const Targets *others = targets_without(parser, reference.targets, some);
    bool tests_others =
        others->count < some->count || (others->count == 1 && others->items[0]->kind == TARGET_NULL);
    const Targets *tested = tests_others ? others : some;
    IrValue *any = ir_bool(ir, false);
    for (uint32_t i = 0; i < tested->count; i++)
        any = ir_binary(ir, IR_OR, any, points_to_one(parser, reference, tested->items[i]));
    return tests_others ? ir_unary(ir, IR_NOT, any) : any;
}

static bool has_type(Parser *parser, const Target *target, const void *type)
{
    return target->kind != TARGET_NULL && class_is_subtype(parser, target->type, type);
}

const Targets *instances_among(Parser *parser, const Targets *targets, const Class *type)
{
    return targets_where(parser, targets, has_type, type);
}

IrValue *is_instance(Parser *parser, Value reference, const Class *type)
{
    return points_to(parser, reference, instances_among(parser, reference.targets, type));
}
