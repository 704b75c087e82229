/* Java's == on references. Mostly it compares their ints; the rest of this file is the cases where those
 * mislead. */
#include "translate/front/parser.h"

#include <string.h>

enum { CACHE_LOW = -128, CACHE_HIGH = 127 };

static bool is_cached_box(const Target *target)
{
    return target->layout && target->layout->is_cached_box;
}

/* Objects.equals gives the same answer whether or not two equal boxes are one object. */
static bool only_saves_time(const Parser *parser)
{
    return parser->frame && strcmp(parser->frame->method->owner->name, "java/util/Objects") == 0;
}

/* Objects of one class are told apart here, so from now on no join may copy one. */
static void note_comparison(Parser *parser, const Target *left, const Target *right)
{
    Class *type = left->type;
    bool is_made = left->kind == TARGET_MADE || right->kind == TARGET_MADE;
    if (is_cached_box(left) && right->kind != TARGET_MADE && !only_saves_time(parser))
        refuse(parser, "compare them with equals, or unbox them",
               "a boxed number is compared with one of the host's by == or !=");
    if ((type->family & FAMILY_STRING) && (is_made || left->kind != right->kind))
        refuse_strings(parser);
    if (left->kind == TARGET_LITERAL && right->kind != TARGET_LITERAL)
        refuse(parser, "use instanceof, or compare numbers or enums",
               "a class is compared with a Class object of the host's");
    if (left->is_table && right->is_table)
        refuse(parser, "compare their elements", "two results of values() are compared with == or !=");
    parser->must_restart |= type->was_copied && !type->is_compared;
    type->is_compared = true;
}

static int64_t cache_high(Parser *parser, const Class *type)
{
    static const FieldName HIGH = {"java/lang/Integer$IntegerCache", "high", "I"};
    int64_t high = CACHE_HIGH;
    if (strcmp(type->name, "java/lang/Integer") != 0 ||
        !parser->host->constant(parser->host->data, &HIGH, &high))
        return CACHE_HIGH;
    return high;
}

/* valueOf gives one object for each small value. */
static IrValue *are_one_cached_box(Parser *parser, const Target *left, const Target *right)
{
    IrBuilder *ir = &parser->ir;
    IrValue *value = object_fields(parser, left)[0].ir;
    IrValue *low = ir_binary(ir, IR_GE, value, ir_constant(ir->function, value->type, CACHE_LOW));
    IrValue *high =
        ir_binary(ir, IR_LE, value, ir_constant(ir->function, value->type, cache_high(parser, left->type)));
    IrValue *is_small = ir_binary(ir, IR_AND, low, high);
    return ir_binary(ir, IR_AND, is_small, ir_binary(ir, IR_EQ, value, object_fields(parser, right)[0].ir));
}

static IrValue *share_cached_box(Parser *parser, Value left, Value right)
{
    IrBuilder *ir = &parser->ir;
    IrValue *any = ir_bool(ir, false);
    for (uint32_t l = 0; l < left.targets->count; l++) {
        const Target *one = left.targets->items[l];
        for (uint32_t r = 0; is_cached_box(one) && r < right.targets->count; r++) {
            const Target *other = right.targets->items[r];
            if (other->layout != one->layout)
                continue;
            IrValue *is_one = points_to(parser, left, one->alone);
            IrValue *are_both = ir_binary(ir, IR_AND, is_one, points_to(parser, right, other->alone));
            any = ir_binary(ir, IR_OR, any,
                            ir_binary(ir, IR_AND, are_both, are_one_cached_box(parser, one, other)));
        }
    }
    return any;
}

static bool has_pool_of(const Targets *targets, const Class *type)
{
    for (uint32_t i = 0; i < targets->count; i++)
        if (targets->items[i]->kind == TARGET_POOL && targets->items[i]->type == type)
            return true;
    return false;
}

/* The reference's int, in a form that can be compared with the other's. If either may be a pooled object,
 * both give the singles of that class by their handles. */
static IrValue *comparable(Parser *parser, Value reference, Value other)
{
    IrValue *result = reference.ir;
    for (uint32_t i = 0; i < reference.targets->count; i++) {
        const Target *target = reference.targets->items[i];
        bool may_be_pooled = false;
        spend(parser, other.targets->count / 4);
        for (uint32_t k = 0; target->type && k < other.targets->count; k++) {
            const Target *rival = other.targets->items[k];
            if (rival->type != target->type)
                continue;
            note_comparison(parser, target, rival);
            may_be_pooled |= rival->kind == TARGET_POOL ||
                             (rival->kind == TARGET_SINGLE &&
                              (!parser->host->is_live || has_pool_of(reference.targets, target->type)));
        }
        /* The host has said of an array of primitives that it is not a row. */
        bool is_apart =
            parser->host->is_live && target->type && target->type->element && !target->type->component;
        if (target->kind == TARGET_SINGLE && may_be_pooled && !is_apart)
            result = ir_select(&parser->ir, points_to(parser, reference, target->alone),
                               single_in_pool(parser, target).ir, result);
    }
    return result;
}

IrValue *is_null(Parser *parser, Value reference)
{
    const Target *null = parser->round.null;
    /* Only the host can tell whether an exception has a message. */
    for (uint32_t i = 0; i < reference.targets->count; i++) {
        const Layout *layout = reference.targets->items[i]->layout;
        if (layout && layout->kind == LAYOUT_DEFERRED && strcmp(layout->recipe.text, "getMessage") == 0)
            refuse_strings(parser);
    }
    return points_to(parser, reference, targets_have(reference.targets, null) ? null->alone : &NO_TARGETS);
}

IrValue *is_same_object(Parser *parser, Value left, Value right)
{
    const Target *null = parser->round.null;
    if (right.targets->count == 1 && first_target(right) == null)
        return is_null(parser, left);
    if (left.targets->count == 1 && first_target(left) == null)
        return is_null(parser, right);
    IrValue *left_int = comparable(parser, left, right);
    IrValue *is_same = ir_binary(&parser->ir, IR_EQ, left_int, comparable(parser, right, left));
    return ir_binary(&parser->ir, IR_OR, is_same, share_cached_box(parser, left, right));
}
