/* Sets of referents, and the tests on references that they allow. */
#include "translate/front/stored/stored.h"

const Referents FRONT_NO_REFERENTS = {0};

static Referents *referents_new(Parser *parser, uint32_t capacity)
{
    front_spend(parser, 1 + capacity / 4);
    return arena_alloc(parser->scratch, 1, sizeof(Referents) + capacity * sizeof(Referent *));
}

Referent *referent_new(Parser *parser, ReferentKind kind, Class *type)
{
    Referent *referent = ARENA_NEW(parser->scratch, Referent);
    Referents *alone = referents_new(parser, 1);
    alone->items[alone->count++] = referent;
    uint32_t id = parser->parse.referent_count++;
    *referent = (Referent){.kind = kind, id, -(int32_t)id, type, alone};
    return referent;
}

bool referents_have(const Referents *referents, const Referent *referent)
{
    for (uint32_t i = 0; i < referents->count; i++)
        if (referents->items[i] == referent)
            return true;
    return false;
}

const Referents *referents_union(Parser *parser, const Referents *left, const Referents *right)
{
    if (left == right || right->count == 0)
        return left;
    Referents *both = referents_new(parser, left->count + right->count);
    for (uint32_t l = 0, r = 0; l < left->count || r < right->count;) {
        bool is_left = r == right->count || (l < left->count && left->items[l]->id <= right->items[r]->id);
        Referent *next = is_left ? left->items[l++] : right->items[r++];
        if (both->count == 0 || both->items[both->count - 1] != next)
            both->items[both->count++] = next;
    }
    return both->count == left->count ? left : both;
}

const Referents *referents_where(Parser *parser, const Referents *referents, ReferentTest test,
                                 const void *data)
{
    if (referents->count == 1)
        return test(parser, referents->items[0], data) ? referents : &FRONT_NO_REFERENTS;
    Referents *some = referents_new(parser, referents->count);
    for (uint32_t i = 0; i < referents->count; i++)
        if (test(parser, referents->items[i], data))
            some->items[some->count++] = referents->items[i];
    return some->count == referents->count ? referents : some;
}

static bool is_outside(Parser *parser, const Referent *referent, const void *referents)
{
    front_spend(parser, ((const Referents *)referents)->count / 16);
    return !referents_have(referents, referent);
}

const Referents *referents_without(Parser *parser, const Referents *referents, const Referents *unwanted)
{
    return referents_where(parser, referents, is_outside, unwanted);
}

Value front_reference_to(Parser *parser, const Referent *referent)
{
    return (Value){ir_int(&parser->ir, referent->tag), referent->alone};
}

/* No handle is this large. */
IrValue *front_copy_code(Parser *parser, uint32_t number)
{
    return ir_int(&parser->ir, INT32_MAX - (int32_t)number);
}

Value front_zero_value(Parser *parser, char letter)
{
    if (is_reference(letter))
        return front_reference_to(parser, parser->parse.null);
    return primitive(ir_constant(parser->ir.function, ir_type_of(letter), 0));
}

Value front_choose(Parser *parser, IrValue *condition, Value if_true, Value if_false)
{
    if (condition->op == IR_CONSTANT)
        return condition->bits ? if_true : if_false;
    if (if_true.ir->type != if_false.ir->type || !if_true.referents != !if_false.referents)
        front_malformed(parser, "one place holds values of two types");
    return (Value){ir_select(&parser->ir, condition, if_true.ir, if_false.ir),
                   if_true.referents ? referents_union(parser, if_true.referents, if_false.referents) : NULL};
}

static bool is_in_table(Parser *parser, const Referent *referent, const void *unused)
{
    (void)parser, (void)unused;
    return referent->kind == REFERENT_IN_TABLE;
}

static IrValue *points_to_one(Parser *parser, Value reference, const Referent *referent)
{
    IrBuilder *ir = &parser->ir;
    if (referent->kind == REFERENT_PART)
        return front_points_to_part(parser, reference.ir, referent);
    if (referent->kind == REFERENT_POOLED)
        return pool_has(parser, reference.ir, referent);
    if (referent->kind != REFERENT_IN_TABLE)
        return ir_binary(ir, IR_EQ, reference.ir, ir_int(ir, referent->tag));
    if (referents_where(parser, reference.referents, is_in_table, NULL)->count == 1)
        return ir_binary(ir, IR_GT, reference.ir, ir_int(ir, 0));
    return ir_binary(ir, IR_BELOW, object_table_position(parser, reference.ir, referent->type),
                     object_table_count(parser, referent->type));
}

IrValue *front_points_to(Parser *parser, Value reference, const Referents *some)
{
    IrBuilder *ir = &parser->ir;
    if (some->count == 0 || some->count == reference.referents->count)
        return ir_bool(ir, some->count > 0);
    const Referents *others = referents_without(parser, reference.referents, some);
    bool tests_others =
        others->count < some->count || (others->count == 1 && others->items[0]->kind == REFERENT_NULL);
    const Referents *tested = tests_others ? others : some;
    IrValue *any = ir_bool(ir, false);
    for (uint32_t i = 0; i < tested->count; i++)
        any = ir_binary(ir, IR_OR, any, points_to_one(parser, reference, tested->items[i]));
    return tests_others ? ir_unary(ir, IR_NOT, any) : any;
}

static bool has_type(Parser *parser, const Referent *referent, const void *type)
{
    return referent->kind != REFERENT_NULL && class_is_subtype(parser, referent->type, type);
}

const Referents *front_instances_among(Parser *parser, const Referents *referents, const Class *type)
{
    return referents_where(parser, referents, has_type, type);
}

IrValue *front_is_instance(Parser *parser, Value reference, const Class *type)
{
    return front_points_to(parser, reference, front_instances_among(parser, reference.referents, type));
}
