/* Java's == on references. Mostly it compares their ints; the rest of this file is the cases where those
 * mislead. */
#include "translate/front/parser.h"

#include <string.h>

enum { CACHE_LOW = -128, CACHE_HIGH = 127 };

static bool is_cached_box(const Referent *referent)
{
    return referent->layout && referent->layout->is_cached_box;
}

/* Objects.equals and the collections give the same answer whether or not two equal boxes are one object. */
static bool only_saves_time(const Parser *parser)
{
    const char *owner = parser->frame ? parser->frame->method->owner->name : "";
    return text_starts_with(owner, "java/util/") && !text_starts_with(owner, "java/util/IdentityHashMap") &&
           !text_starts_with(owner, "java/util/concurrent/atomic/");
}

/* Objects of one class are told apart here, so from now on no join may copy one. */
static void note_comparison(Parser *parser, const Referent *left, const Referent *right)
{
    Class *type = left->type;
    if ((type->family & FAMILY_BOX) && only_saves_time(parser))
        return;
    if (type->is_stored && (type->family & FAMILY_BOX) && left->kind == REFERENT_MADE)
        front_refuse(parser, "compare them with equals, or unbox them",
                     "boxed numbers that the kernel keeps in a collection are compared with == or !=");
    if (is_cached_box(left) && right->kind != REFERENT_MADE)
        front_refuse(parser, "compare them with equals, or unbox them",
                     "a boxed number is compared with one of the host's by == or !=");
    if (left->layout && left->layout->kind == LAYOUT_DEFERRED)
        front_refuse_strings(parser);
    if (left->layout && left->layout->kind == LAYOUT_MATRIX_ROW && left->layout == right->layout)
        front_refuse(parser, "compare their indices",
                     "two rows that the kernel made are compared with == or !=");
    if (left->is_constant_array && right->is_constant_array)
        front_refuse(parser, "compare their elements", "two results of values() are compared with == or !=");
    parser->must_restart |= type->was_copied && !type->is_compared;
    type->is_compared = true;
}

/* The JVM makes a lambda that captures nothing only once, so the host may have it too. */
static bool may_be_one_lambda(const Referent *made, const Referent *rival)
{
    if (!made->type->lambda_site || made->layout->field_count || rival == made || !rival->type)
        return false;
    return rival->type == made->type || strstr(rival->type->name, "$$Lambda");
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
static IrValue *are_one_cached_box(Parser *parser, const Referent *left, const Referent *right)
{
    IrBuilder *ir = &parser->ir;
    IrValue *value = front_object_fields(parser, left)[0].ir;
    IrValue *low = ir_binary(ir, IR_GE, value, ir_constant(ir->function, value->type, CACHE_LOW));
    IrValue *high =
        ir_binary(ir, IR_LE, value, ir_constant(ir->function, value->type, cache_high(parser, left->type)));
    IrValue *is_small = ir_binary(ir, IR_AND, low, high);
    return ir_binary(ir, IR_AND, is_small,
                     ir_binary(ir, IR_EQ, value, front_object_fields(parser, right)[0].ir));
}

/* A priority queue finds out by == whether it has moved an element, and an equal box serves as well. */
static bool compares_by_value(const Parser *parser)
{
    return parser->frame && (parser->frame->method->owner->family & FAMILY_PRIORITY_QUEUE);
}

static IrValue *have_same_bits(Parser *parser, const Referent *left, const Referent *right)
{
    IrValue *one = ir_bits_of(&parser->ir, front_object_fields(parser, left)[0].ir);
    IrValue *other = ir_bits_of(&parser->ir, front_object_fields(parser, right)[0].ir);
    return ir_binary(&parser->ir, IR_EQ, one, other);
}

static IrValue *share_cached_box(Parser *parser, Value left, Value right)
{
    IrBuilder *ir = &parser->ir;
    IrValue *any = ir_bool(ir, false);
    for (uint32_t l = 0; l < left.referents->count; l++) {
        const Referent *one = left.referents->items[l];
        bool is_by_value = one->layout && (one->type->family & FAMILY_BOX) && compares_by_value(parser);
        for (uint32_t r = 0; (is_by_value || is_cached_box(one)) && r < right.referents->count; r++) {
            const Referent *other = right.referents->items[r];
            if (is_by_value ? !other->layout || other->type != one->type : other->layout != one->layout)
                continue;
            IrValue *is_one = front_points_to(parser, left, one->alone);
            IrValue *are_both = ir_binary(ir, IR_AND, is_one, front_points_to(parser, right, other->alone));
            any =
                ir_binary(ir, IR_OR, any,
                          ir_binary(ir, IR_AND, are_both,
                                    (is_by_value ? have_same_bits : are_one_cached_box)(parser, one, other)));
        }
    }
    return any;
}

static bool has_table_objects_of(const Referents *referents, const Class *type)
{
    for (uint32_t i = 0; i < referents->count; i++)
        if (referents->items[i]->kind == REFERENT_IN_TABLE && referents->items[i]->type == type)
            return true;
    return false;
}

/* The reference's int, in a form that can be compared with the other's. If either may be in the object table,
 * both give the singles of that class by their handles. */
static IrValue *comparable(Parser *parser, Value reference, Value other)
{
    IrValue *result = reference.ir;
    for (uint32_t i = 0; i < reference.referents->count; i++) {
        const Referent *referent = reference.referents->items[i];
        bool may_be_in_table = false;
        front_spend(parser, other.referents->count / 4);
        for (uint32_t k = 0; referent->type && k < other.referents->count; k++) {
            const Referent *rival = other.referents->items[k];
            if (may_be_one_lambda(referent, rival))
                front_refuse(parser, "make the lambda before the launch",
                             "a lambda that the kernel makes is compared with one that may be the same");
            if (rival->type != referent->type)
                continue;
            note_comparison(parser, referent, rival);
            may_be_in_table |=
                rival->kind == REFERENT_IN_TABLE ||
                (rival->kind == REFERENT_SINGLE &&
                 (!parser->host->is_live || has_table_objects_of(reference.referents, referent->type)));
        }
        /* The host has said of an array of primitives that it is not a row. */
        bool is_apart =
            parser->host->is_live && referent->type && referent->type->element && !referent->type->component;
        if (referent->kind == REFERENT_SINGLE && may_be_in_table && !is_apart)
            result = ir_select(&parser->ir, front_points_to(parser, reference, referent->alone),
                               object_table_add(parser, referent).ir, result);
    }
    return result;
}

void front_require_known_nullness(Parser *parser, Value reference)
{
    for (uint32_t i = 0; i < reference.referents->count; i++) {
        const ObjectLayout *layout = reference.referents->items[i]->layout;
        if (layout && layout->kind == LAYOUT_DEFERRED && strcmp(layout->recipe.text, "getMessage") == 0)
            front_refuse_strings(parser);
    }
}

IrValue *front_is_null(Parser *parser, Value reference)
{
    const Referent *null = parser->parse.null;
    front_require_known_nullness(parser, reference);
    return front_points_to(parser, reference,
                           referents_have(reference.referents, null) ? null->alone : &FRONT_NO_REFERENTS);
}

/* Whether a literal among the first referents may be one of the host's objects among the second. */
static bool may_meet_host(Parser *parser, const Referents *ours, const Referents *theirs)
{
    for (uint32_t i = 0; i < ours->count; i++) {
        front_spend(parser, theirs->count / 16);
        for (uint32_t k = 0; ours->items[i]->kind == REFERENT_LITERAL && k < theirs->count; k++)
            if (theirs->items[k]->type == ours->items[i]->type && theirs->items[k]->kind != REFERENT_LITERAL)
                return true;
    }
    return false;
}

IrValue *front_is_same_object(Parser *parser, Value left, Value right)
{
    const Referent *null = parser->parse.null;
    if (right.referents->count == 1 && first_referent(right) == null)
        return front_is_null(parser, left);
    if (left.referents->count == 1 && first_referent(left) == null)
        return front_is_null(parser, right);
    front_require_known_nullness(parser, left);
    front_require_known_nullness(parser, right);
    if (may_meet_host(parser, left.referents, right.referents) ||
        may_meet_host(parser, right.referents, left.referents)) {
        left = single_for_literals(parser, left);
        right = single_for_literals(parser, right);
    }
    IrValue *left_int = comparable(parser, left, right);
    IrValue *is_same = ir_binary(&parser->ir, IR_EQ, left_int, comparable(parser, right, left));
    return ir_binary(&parser->ir, IR_OR, is_same, share_cached_box(parser, left, right));
}

bool front_take_as_value(Parser *parser, const Referent *object)
{
    Class *type = object->type;
    if (object->layout->kind != LAYOUT_INSTANCE || type->is_compared ||
        class_descends_from(parser, type, FAMILY_ATOMIC | FAMILY_BUILDER | FAMILY_THROWABLE))
        return false;
    type->was_copied = true;
    for (uint32_t i = 0; i < type->fields.count; i++) {
        if (type->fields.items[i]->is_mutated)
            return false;
        type->fields.items[i]->was_taken_as_fixed = true;
    }
    return true;
}

void front_show_identity(Parser *parser, Class *type)
{
    parser->must_restart |= type->host_copied && !type->is_shown;
    type->is_shown = true;
}

bool front_is_being_constructed(const Parser *parser, const Class *type)
{
    for (const Frame *frame = parser->frame; frame; frame = frame->caller)
        if (frame->constructs == type)
            return true;
    return false;
}
