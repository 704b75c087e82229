/* Methods that build text or amend an exception. They only add to a description (deferred.c), which the host
 * follows if it ends up in an exception that leaves the kernel. */
#include "translate/front/intrinsics/intrinsics.h"

#include <string.h>

/* The host makes a virtual call, so for a call through `super` it would run the override a second time. */
static void refuse_if_overridden(const Call *call)
{
    const Method *method = call->method;
    const Referents *receivers = call->receiver.referents;
    for (uint32_t i = 0; receivers && i < receivers->count; i++) {
        const Method *selected = method_select(call->parser, receivers->items[i]->type, method->owner,
                                               method->name, method->descriptor);
        if (selected && !selected->intrinsic)
            front_refuse(call->parser, "put the object itself in the message",
                         "super.%s cannot run on the device", method->name);
    }
}

static IrValue *deferred_text(const Call *call)
{
    const Method *method = call->method;
    if (call->receiver.ir && (method->owner->family & FAMILY_STRING) &&
        strcmp(method->name, "toString") == 0) {
        front_push(call->parser, call->receiver);
        return NULL;
    }
    refuse_if_overridden(call);
    front_push(call->parser, front_defer_call(call->parser, method->owner, method->name, method->descriptor,
                                              call->receiver, call->arguments));
    return NULL;
}

static bool is_in_own_constructor(const Parser *parser, const Referent *exception)
{
    for (const Frame *frame = parser->frame; frame; frame = frame->caller)
        if (frame->constructs && first_referent(frame->arguments[0]) == exception)
            return true;
    return false;
}

/* Only of the JDK's commonest exceptions is it known which constructors leave the cause unset. */
static bool lacks_cause(const Class *type, Value recipe)
{
    const ObjectLayout *layout = recipe.referents->count == 1 ? first_referent(recipe)->layout : NULL;
    return layout && type->outline != type->file &&
           (strcmp(layout->recipe.descriptor, "()V") == 0 ||
            strcmp(layout->recipe.descriptor, "(" STRING_TYPE ")V") == 0);
}

/* Leaves it to Java where the call may throw. */
static void check_amendment(const Call *call, Value exception, Value recipe)
{
    Parser *parser = call->parser;
    IrValue *may_throw = front_is_same_object(parser, exception, call->arguments[0]);
    if (strcmp(call->method->name, "initCause") != 0)
        may_throw = ir_binary(call->ir, IR_OR, may_throw, front_is_null(parser, call->arguments[0]));
    else if (!lacks_cause(first_referent(exception)->type, recipe))
        may_throw = ir_bool(call->ir, true);
    front_hand_back_if(
        parser, may_throw, "pass the other exception to the constructor",
        arena_format(parser->scratch, "only Java can tell whether this %s succeeds", call->method->name));
}

static void amend_case(Parser *parser, Value exception, void *data)
{
    const Call *call = data;
    const Method *method = call->method;
    const Referent *referent = first_referent(exception);
    if (referent->kind != REFERENT_MADE || !class_descends_from(parser, referent->type, FAMILY_THROWABLE))
        front_refuse_reference_store(parser, "an exception");
    Value so_far = front_object_fields(parser, referent)[0];
    /* The host runs the constructor again, and with it this call. */
    if (!is_in_own_constructor(parser, referent)) {
        refuse_if_overridden(call);
        check_amendment(call, exception, so_far);
        front_object_set(parser, referent, 0,
                         front_defer_call(parser, method->owner, method->name, method->descriptor, so_far,
                                          call->arguments));
    }
    if (method->type.result[0] != 'V')
        front_push(parser, exception);
}

/* The call becomes one more step of the exception's recipe. */
static IrValue *amend_exception(const Call *call)
{
    front_for_each_case(call->parser, receiver_of(call), NULL, amend_case, (void *)call);
    return NULL;
}

static const Referent *builder_of(const Call *call)
{
    Value builder = receiver_of(call);
    if (builder.referents->count != 1 || first_referent(builder)->kind != REFERENT_MADE ||
        first_referent(builder)->type != call->method->owner)
        front_refuse_strings(call->parser);
    return first_referent(builder);
}

static IrValue *builder_start(const Call *call)
{
    if (call->a && !call->detail)
        front_check(call->parser, ir_binary(call->ir, IR_GE, call->a, ir_int(call->ir, 0)),
                    FAULT_NEGATIVE_SIZE, &call->a);
    Value text = call->detail ? front_require_object(call->parser, call->arguments[0])
                              : front_literal(call->parser, "java/lang/String", "");
    if (call->parser->is_live)
        front_object_set(call->parser, builder_of(call), 0, text);
    return NULL;
}

static IrValue *builder_append(const Call *call)
{
    Parser *parser = call->parser;
    const Referent *builder = builder_of(call);
    if (call->method->type.parameter_count != 1 || call->method->type.parameters[0][0] == '[')
        front_refuse_strings(parser);
    Value parts[] = {front_object_fields(parser, builder)[0], call->arguments[0]};
    front_object_set(
        parser, builder, 0,
        front_defer_concat(parser, "\1\1", (char[]){'L', call->method->type.parameters[0][0], 0}, parts));
    front_push(parser, call->receiver);
    return NULL;
}

/* It is never the string that the builder began with. */
static IrValue *builder_text(const Call *call)
{
    Value text = front_object_fields(call->parser, builder_of(call))[0];
    const ObjectLayout *layout = text.referents->count == 1 ? first_referent(text)->layout : NULL;
    bool is_deferred = layout && layout->kind == LAYOUT_DEFERRED;
    front_push(call->parser, is_deferred ? text : front_defer_concat(call->parser, "\1", "L", &text));
    return NULL;
}

static IrValue *refuse_call(const Call *call)
{
    const char *name = call->method->name;
    if (strcmp(name, "printStackTrace") == 0)
        front_refuse(call->parser, "let the exception leave the kernel", "I/O cannot be done on the device");
    front_refuse_strings(call->parser);
}

enum { HAS_TEXT = FAMILY_OBJECT | FAMILY_BOX | FAMILY_ENUM | FAMILY_STRING | FAMILY_THROWABLE };

const Intrinsic FRONT_STRING_INTRINSICS[] = {
    {HAS_TEXT, "toString", "()" STRING_TYPE, NULL, deferred_text, 0},
    {FAMILY_BOX, "toString", "(T)" STRING_TYPE, "ZBCSIJFD", deferred_text, 0},
    {FAMILY_BOX, "toHexString", "(T)" STRING_TYPE, "IJFD", deferred_text, 0},
    {FAMILY_ENUM, "name", "()" STRING_TYPE, NULL, deferred_text, 0},
    {FAMILY_THROWABLE, "getMessage", "()" STRING_TYPE, NULL, deferred_text, 0},
    {FAMILY_THROWABLE, "addSuppressed", "(Ljava/lang/Throwable;)V", NULL, amend_exception, 0},
    {FAMILY_THROWABLE, "initCause", "(Ljava/lang/Throwable;)L*", NULL, amend_exception, 0},
    {FAMILY_STRING, "valueOf", "(T)" STRING_TYPE, "ZCIJFD", deferred_text, 0},
    {FAMILY_STRING, "valueOf", "(" OBJECT_TYPE ")" STRING_TYPE, NULL, deferred_text, 0},
    {FAMILY_STRING, "format", "(" STRING_TYPE "[" OBJECT_TYPE ")" STRING_TYPE, NULL, deferred_text, 0},
    {FAMILY_STRING, "formatted", "([" OBJECT_TYPE ")" STRING_TYPE, NULL, deferred_text, 0},
    {FAMILY_BUILDER, "<init>", "()V", NULL, builder_start, 0},
    {FAMILY_BUILDER, "<init>", "(I)V", NULL, builder_start, 0},
    {FAMILY_BUILDER, "<init>", "(" STRING_TYPE ")V", NULL, builder_start, 1},
    {FAMILY_BUILDER, "append", "*", NULL, builder_append, 0},
    {FAMILY_BUILDER, "toString", "()" STRING_TYPE, NULL, builder_text, 0},

    {FAMILY_THROWABLE, "printStackTrace", "*", NULL, refuse_call, 0},
    {FAMILY_BOX, "toString", "*", NULL, refuse_call, 0},
    {0},
};
