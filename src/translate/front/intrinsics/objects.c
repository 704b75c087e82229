/* Object, enums and boxes; the JDK's checks of arguments; and the idioms of Kotlin and Scala. */
#include "translate/front/intrinsics/intrinsics.h"

#include <string.h>

static IrValue *nothing(const Call *call)
{
    (void)call;
    return NULL;
}

static IrValue *identity_equals(const Call *call)
{
    return front_is_same_object(call->parser, receiver_of(call), call->arguments[0]);
}

static IrValue *get_class(const Call *call)
{
    Parser *parser = call->parser;
    Value object = receiver_of(call);
    Value result = {0};
    for (uint32_t i = 0; i < object.referents->count; i++) {
        const Referent *referent = object.referents->items[i];
        /* Lambdas have no names, but each has a class of its own. */
        const char *name = referent->type->lambda_site
                               ? arena_format(parser->scratch, ";%p", (const void *)referent->type)
                               : referent->type->name;
        Value type = front_literal(parser, "java/lang/Class", name);
        result =
            i ? front_choose(parser, front_points_to(parser, object, referent->alone), type, result) : type;
    }
    front_push(parser, result.ir ? result : front_zero_value(parser, 'L'));
    return NULL;
}

static void superclass_case(Parser *parser, Value type, void *unused)
{
    (void)unused;
    const Referent *literal = first_referent(type);
    if (literal->kind != REFERENT_LITERAL || literal->name[0] == ';' || literal->name[0] == '[')
        front_refuse(parser, "use instanceof", "the superclass of this class is not known on the device");
    const ClassFile *file = class_file(parser, class_named(parser, literal->name));
    front_push(parser, file->super_name && !(file->access & ACCESS_INTERFACE)
                           ? front_literal(parser, "java/lang/Class", file->super_name)
                           : front_zero_value(parser, 'L'));
}

static IrValue *get_superclass(const Call *call)
{
    front_for_each_case(call->parser, receiver_of(call), NULL, superclass_case, NULL);
    return NULL;
}

static IrValue *allocate(const Call *call)
{
    Value type = call->arguments[0];
    if (type.referents->count != 1 || first_referent(type)->kind != REFERENT_LITERAL)
        front_malformed(call->parser, "the class to allocate is not a constant");
    front_push(call->parser,
               front_instance_new(call->parser, class_named(call->parser, first_referent(type)->name)));
    return NULL;
}

static IrValue *identity_hash(const Call *call)
{
    front_push_identity_hash(call->parser, receiver_of(call));
    return NULL;
}

static void nullable_hash_case(Parser *parser, Value object, void *unused)
{
    (void)unused;
    if (first_referent(object)->kind == REFERENT_NULL)
        front_push_primitive(parser, ir_int(&parser->ir, 0));
    else
        front_push_identity_hash(parser, object);
}

static IrValue *identity_hash_of_argument(const Call *call)
{
    front_for_each_case(call->parser, call->arguments[0], NULL, nullable_hash_case, NULL);
    return NULL;
}

/* ConcurrentHashMap reads its table through Unsafe. */
static IrValue *table_element(const Call *call)
{
    front_push_element(call->parser, call->arguments[0], 'A', call->b);
    return NULL;
}

static IrValue *own_field(const Call *call)
{
    front_read_field(call->parser, receiver_of(call),
                     class_link(call->parser, call->method->owner)->fields.items[0]);
    return NULL;
}

/* A constant with a body has a class of its own, below that of its enum. */
static const void *enum_of(Parser *parser, const Referent *constant, void *unused)
{
    (void)unused;
    const Class *super = class_link(parser, constant->type)->super;
    return super && super->super && (super->super->family & FAMILY_ENUM) ? super : constant->type;
}

static void ordinals_case(Parser *parser, Value constant, void *data)
{
    const Call *call = data;
    Field *ordinal = class_link(parser, call->method->owner)->fields.items[0];
    const Class *type = enum_of(parser, first_referent(constant), NULL);
    front_push(parser, constant);
    front_read_field(parser, front_cast(parser, call->arguments[0], type), ordinal);
    IrValue *other = parser->is_live ? front_pop(parser, 'I').ir : NULL;
    if (parser->is_live)
        front_read_field(parser, front_pop(parser, 'A'), ordinal);
    if (parser->is_live)
        front_push_primitive(parser, ir_binary(call->ir, IR_SUB, front_pop(parser, 'I').ir, other));
}

static IrValue *compare_ordinals(const Call *call)
{
    front_for_each_case(call->parser, receiver_of(call), enum_of, ordinals_case, (void *)call);
    return NULL;
}

static IrValue *value_of(const Call *call)
{
    front_push(call->parser, front_box(call->parser, call->method->type.parameters[0][0], call->a));
    return NULL;
}

static IrValue *primitive_value(const Call *call)
{
    front_push_unboxed(call->parser, receiver_of(call), call->method->type.result[0]);
    return NULL;
}

static IrValue *require_non_null(const Call *call)
{
    Value object = front_require_object(call->parser, call->arguments[0]);
    if (call->method->type.result[0] != 'V')
        front_push(call->parser, object);
    return NULL;
}

static IrValue *check_range_index(const Call *call)
{
    IrBuilder *ir = call->ir;
    IrValue *length = ir_binary(ir, IR_MAX, call->b, ir_int(ir, 0));
    front_check(call->parser, ir_binary(ir, IR_BELOW, call->a, length), FAULT_RANGE_INDEX,
                (IrValue *[]){call->a, call->b});
    return call->a;
}

/* The JDK's own checks build their exceptions with a list and a formatter. That of strings is known by its
 * field's name, and gets a plain check. With any other, the method runs from its bytecode. */
static IrValue *precondition(const Call *call)
{
    IrBuilder *ir = call->ir;
    uint32_t count = call->method->type.parameter_count;
    Value formatter = call->arguments[count - 1];
    const char *name = formatter.referents->count == 1 ? first_referent(formatter)->name : NULL;
    if (!name || strcmp(name, "SIOOBE_FORMATTER") != 0) {
        Class *owner = call->method->owner;
        Method body = *call->method;
        body.intrinsic = NULL;
        body.member = class_find_method(class_file(call->parser, owner), body.name, body.descriptor);
        for (uint32_t i = 0; i < count; i++)
            front_push(call->parser, call->arguments[i]);
        front_inline_method(call->parser, arena_copy(call->parser->scratch, &body, 1, sizeof body), count);
        return NULL;
    }
    IrValue *zero = ir_int(ir, 0);
    IrValue *length = call->arguments[count - 2].ir;
    if (call->detail == FAULT_STRING_INDEX) {
        front_check(call->parser, ir_binary(ir, IR_BELOW, call->a, ir_binary(ir, IR_MAX, length, zero)),
                    FAULT_STRING_INDEX, (IrValue *[]){call->a, length});
        return call->a;
    }
    bool is_range = call->detail == FAULT_STRING_RANGE;
    IrValue *size = is_range ? ir_binary(ir, IR_SUB, call->b, call->a) : call->b;
    IrValue *least =
        ir_binary(ir, IR_MIN, ir_binary(ir, IR_MIN, call->a, call->b), ir_binary(ir, IR_MIN, size, length));
    IrValue *fits = ir_binary(ir, IR_LE, size, ir_binary(ir, IR_SUB, length, call->a));
    front_check(call->parser, ir_binary(ir, IR_AND, ir_binary(ir, IR_GE, least, zero), fits),
                (Fault)call->detail,
                is_range ? (IrValue *[]){call->a, call->b, length}
                         : (IrValue *[]){call->a, call->a, call->b, length});
    return call->a;
}

#define FORMATTER "Ljava/util/function/BiFunction;"

const Intrinsic FRONT_OBJECT_INTRINSICS[] = {
    {FAMILY_OBJECT, "<init>", "()V", NULL, nothing, 0},
    {FAMILY_OBJECT | FAMILY_ENUM, "equals", "(" OBJECT_TYPE ")Z", NULL, identity_equals, 0},
    {FAMILY_OBJECT | FAMILY_STRING | FAMILY_ENUM | FAMILY_BOX, "getClass", "()Ljava/lang/Class;", NULL,
     get_class, 0},
    {FAMILY_OBJECT | FAMILY_ENUM, "hashCode", "()I", NULL, identity_hash, 0},
    {FAMILY_UTILITY, "identityHashCode", "(" OBJECT_TYPE ")I", NULL, identity_hash_of_argument, 0},
    {FAMILY_UTILITY, "allocate", "(Ljava/lang/Class;)" OBJECT_TYPE, NULL, allocate, 0},
    {FAMILY_CLASS, "getSuperclass", "()Ljava/lang/Class;", NULL, get_superclass, 0},
    {FAMILY_UTILITY, "tabAt", "([Ljava/util/concurrent/ConcurrentHashMap$Node;I)L*", NULL, table_element, 0},
    {FAMILY_ENUM, "ordinal", "()I", NULL, own_field, 0},
    {FAMILY_ENUM, "compareTo", "(Ljava/lang/Enum;)I", NULL, compare_ordinals, 0},

    {FAMILY_BOX, "valueOf", "(T)L*", "ZBCSIJFD", value_of, 0},
    {FAMILY_BOX, "booleanValue", "()Z", NULL, primitive_value, 0},
    {FAMILY_BOX, "byteValue", "()B", NULL, primitive_value, 0},
    {FAMILY_BOX, "charValue", "()C", NULL, primitive_value, 0},
    {FAMILY_BOX, "shortValue", "()S", NULL, primitive_value, 0},
    {FAMILY_BOX, "intValue", "()I", NULL, primitive_value, 0},
    {FAMILY_BOX, "longValue", "()J", NULL, primitive_value, 0},
    {FAMILY_BOX, "floatValue", "()F", NULL, primitive_value, 0},
    {FAMILY_BOX, "doubleValue", "()D", NULL, primitive_value, 0},

    {FAMILY_UTILITY, "requireNonNull", "(" OBJECT_TYPE ")" OBJECT_TYPE, NULL, require_non_null, 0},
    {FAMILY_UTILITY, "checkIndex", "(II)I", NULL, check_range_index, 0},
    {FAMILY_PRECONDITIONS, "checkIndex", "(II" FORMATTER ")I", NULL, precondition, FAULT_STRING_INDEX},
    {FAMILY_PRECONDITIONS, "checkFromToIndex", "(III" FORMATTER ")I", NULL, precondition, FAULT_STRING_RANGE},
    {FAMILY_PRECONDITIONS, "checkFromIndexSize", "(III" FORMATTER ")I", NULL, precondition,
     FAULT_STRING_SIZE},
    {FAMILY_UTILITY, "checkNotNull", "(" OBJECT_TYPE "*", NULL, require_non_null, 0},
    {FAMILY_UTILITY, "checkNotNullParameter", "(" OBJECT_TYPE "*", NULL, require_non_null, 0},
    {FAMILY_UTILITY, "checkNotNullExpressionValue", "(" OBJECT_TYPE "*", NULL, require_non_null, 0},
    {FAMILY_UTILITY, "releaseFence", "()V", NULL, nothing, 0},
    {0},
};
