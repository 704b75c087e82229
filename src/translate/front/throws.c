/* Java's checks, and throw and catch. Since every call is inlined, the handlers in reach are known: an
 * exception that one of them takes is a jump, and any other is a fault for the host to report. */
#include "translate/front/parser.h"

#include <string.h>

typedef struct {
    const char *class_name;
    const char *message; /* a template, or null */
} FaultKind;

#define STRING_EXCEPTION "java/lang/StringIndexOutOfBoundsException"

static const FaultKind FAULTS[] = {
    [FAULT_INDEX] = {"java/lang/ArrayIndexOutOfBoundsException", "Index \1 out of bounds for length \1"},
    [FAULT_RANGE_INDEX] = {"java/lang/IndexOutOfBoundsException", "Index \1 out of bounds for length \1"},
    [FAULT_STRING_INDEX] = {STRING_EXCEPTION, "Index \1 out of bounds for length \1"},
    [FAULT_STRING_RANGE] = {STRING_EXCEPTION, "Range [\1, \1) out of bounds for length \1"},
    [FAULT_STRING_SIZE] = {STRING_EXCEPTION, "Range [\1, \1 + \1) out of bounds for length \1"},
    [FAULT_COPY] = {"java/lang/ArrayIndexOutOfBoundsException",
                    "arraycopy: \1 elements from index \1 are out of bounds for length \1"},
    [FAULT_DIVISION] = {"java/lang/ArithmeticException", "/ by zero"},
    [FAULT_NULL] = {"java/lang/NullPointerException", NULL},
    [FAULT_CAST] = {"java/lang/ClassCastException", NULL},
    [FAULT_ARRAY_STORE] = {"java/lang/ArrayStoreException", NULL},
    [FAULT_NEGATIVE_SIZE] = {"java/lang/NegativeArraySizeException", "\1"},
    [FAULT_INT_OVERFLOW] = {"java/lang/ArithmeticException", "integer overflow"},
    [FAULT_LONG_OVERFLOW] = {"java/lang/ArithmeticException", "long overflow"},
    [FAULT_INT_ABS] = {"java/lang/ArithmeticException",
                       "Overflow to represent absolute value of Integer.MIN_VALUE"},
    [FAULT_LONG_ABS] = {"java/lang/ArithmeticException",
                        "Overflow to represent absolute value of Long.MIN_VALUE"},
    [FAULT_STACK_OVERFLOW] = {"java/lang/StackOverflowError", NULL},
    [FAULT_CAPACITY] = {"java/lang/IllegalArgumentException", "Illegal Capacity: \1"},
    [FAULT_READ_ONLY] = {"java/nio/ReadOnlyBufferException", NULL},
};

enum { MAX_MESSAGE_OPERANDS = 4 };

static uint32_t operand_count(const FaultKind *kind, IrValue *const *operands)
{
    uint32_t count = 0;
    for (const char *at = kind->message; operands && at && *at; at++)
        count += *at == 1;
    return count;
}

static const char *constructor_of(const FaultKind *kind)
{
    return kind->message ? "(Ljava/lang/String;)V" : "()V";
}

typedef struct {
    Frame *frame;        /* null if nothing catches it */
    const Frame *callee; /* the frame that `frame` is calling, if any */
    uint32_t target;
} Catch;

/* The handler around a rewritten @Offload method calls a hook and throws again, so a kernel needs none. */
static bool only_unwinds(const Code *code, const Handler *handler)
{
    if (handler->class_name || handler->target + 1 >= code->instruction_count)
        return false;
    const Instruction *second = &code->instructions[handler->target + 1];
    return second->opcode == OP_INVOKEDYNAMIC && strcmp(second->constant->name, "unwind3") == 0 &&
           strcmp(second->constant->bootstrap->handle->owner, "jcl/OffloadLinker") == 0;
}

static Catch find_catch(Parser *parser, Class *thrown)
{
    const Frame *callee = NULL;
    for (Frame *frame = parser->frame; frame; callee = frame, frame = frame->caller) {
        const Code *code = frame->flow->code;
        front_spend(parser, code->handler_count / 8);
        for (const Handler *handler = code->handlers; handler < code->handlers + code->handler_count;
             handler++) {
            if (frame->at < handler->start || frame->at >= handler->end || only_unwinds(code, handler))
                continue;
            if (!handler->class_name ||
                class_is_subtype(parser, thrown, class_named(parser, handler->class_name)))
                return (Catch){frame, callee, handler->target};
        }
    }
    return (Catch){0};
}

static void jump_to_catch(Parser *parser, Catch catcher, Value exception)
{
    if (catcher.callee)
        parser->state.slots = state_copy(parser, &(State){.slots = catcher.callee->caller_slots})->slots;
    parser->state.slots.count = catcher.frame->flow->code->max_locals;
    front_push(parser, exception);
    front_go_to(parser, catcher.frame, catcher.target);
}

static void throw_case(Parser *parser, Value exception, void *unused)
{
    (void)unused;
    Class *type = first_referent(exception)->type;
    if (!class_descends_from(parser, type, FAMILY_THROWABLE))
        front_malformed(parser, "what is thrown is not a Throwable");
    Catch catcher = find_catch(parser, type);
    if (catcher.frame)
        jump_to_catch(parser, catcher, exception);
    else
        front_throw_to_host(parser, exception);
}

void front_run_throw(Parser *parser, Value exception)
{
    front_for_each_case(parser, front_require_object(parser, exception), NULL, throw_case, NULL);
}

/* As an object, for a handler to hold or throw again. */
static Value exception_new(Parser *parser, const FaultKind *kind, IrValue *const *operands)
{
    Value parts[MAX_MESSAGE_OPERANDS] = {0};
    char letters[MAX_MESSAGE_OPERANDS + 1] = "";
    for (uint32_t i = 0; i < operand_count(kind, operands); i++) {
        parts[i] = primitive(operands[i]);
        letters[i] = 'I';
    }
    Class *type = class_named(parser, kind->class_name);
    Value message = kind->message ? front_defer_concat(parser, kind->message, letters, parts) : (Value){0};
    Value exception = front_instance_new(parser, type);
    front_object_set(parser, first_referent(exception), 0,
                     front_defer_call(parser, type, "<init>", constructor_of(kind), (Value){0}, &message));
    return exception;
}

static const Recipe *recipe_of(Parser *parser, const FaultKind *kind)
{
    Recipe **recipe = (Recipe **)front_interned(parser, kind->class_name, kind->message, 0);
    if (*recipe)
        return *recipe;
    const Recipe *operands[MAX_MESSAGE_OPERANDS];
    for (int32_t i = 0; i < MAX_MESSAGE_OPERANDS; i++)
        operands[i] = recipe_new(parser, (Recipe){.kind = RECIPE_OPERAND, .type = 'I', .index = i}, 0);
    Recipe call = {
        .kind = RECIPE_CALL, .text = "<init>", .owner = kind->class_name, .descriptor = constructor_of(kind)};
    *recipe = recipe_new(parser, call, kind->message != NULL);
    if (kind->message)
        (*recipe)->parts[0] = recipe_of_template(parser, kind->message, operands);
    return *recipe;
}

static void check_for_host(Parser *parser, IrValue *condition, const FaultKind *kind,
                           IrValue *const *operands)
{
    IrValue *args[1 + MAX_MESSAGE_OPERANDS] = {condition};
    uint32_t count = operand_count(kind, operands);
    for (uint32_t i = 0; i < count; i++)
        args[1 + i] = operands[i];
    uint32_t site = front_site_new(parser, recipe_of(parser, kind), parser->ir.source);
    if (condition->op != IR_CONSTANT) {
        ir_emit(&parser->ir, IR_CHECK, IR_VOID, site, 1 + count, args);
        return;
    }
    ir_emit(&parser->ir, IR_FAULT, IR_VOID, site, count, args + 1);
    state_suspend(parser);
}

static bool check_kind(Parser *parser, IrValue *condition, const FaultKind *kind, IrValue *const *operands)
{
    if (!parser->is_live || ir_is_constant(condition, 1))
        return parser->is_live;
    Catch catcher = find_catch(parser, class_named(parser, kind->class_name));
    if (!catcher.frame) {
        check_for_host(parser, condition, kind, operands);
        return parser->is_live;
    }
    State *passing = front_fork_on(parser, ir_unary(&parser->ir, IR_NOT, condition));
    if (parser->is_live)
        jump_to_catch(parser, catcher, exception_new(parser, kind, operands));
    if (passing)
        state_resume(parser, passing);
    return parser->is_live;
}

bool front_check(Parser *parser, IrValue *condition, Fault fault, IrValue *const *operands)
{
    return check_kind(parser, condition, &FAULTS[fault], operands);
}

/* The JVM's words, less what it says of modules. One check stands for all the classes that would fail it. */
static const char *mismatch_message(Parser *parser, const Referents *unfit, const Class *type, Fault fault)
{
    Text names = {.arena = parser->scratch};
    parser->class_visit++;
    for (uint32_t i = 0; i < unfit->count; i++) {
        Class *found = unfit->items[i]->type;
        if (found->visit != parser->class_visit)
            text_format(&names, "%s%s", i ? " or " : "", front_java_name(parser, found->name));
        found->visit = parser->class_visit;
    }
    const char *message = fault == FAULT_CAST
                              ? arena_format(parser->scratch, "class %s cannot be cast to class %s",
                                             text_string(&names), front_java_name(parser, type->name))
                              : text_string(&names);
    /* A name must not act as a template. */
    return front_keep(parser, text_replace(parser->scratch, message, '\1', '?'));
}

Value front_require_type(Parser *parser, Value reference, const Class *type, Fault fault)
{
    const Referents *fitting = front_instances_among(parser, reference.referents, type);
    if (referents_have(reference.referents, parser->parse.null))
        fitting = referents_union(parser, fitting, parser->parse.null->alone);
    if (fitting->count == reference.referents->count && fitting->count > 0)
        return reference;
    FaultKind kind = {
        FAULTS[fault].class_name,
        mismatch_message(parser, referents_without(parser, reference.referents, fitting), type, fault)};
    check_kind(parser, front_points_to(parser, reference, fitting), &kind, NULL);
    return front_narrow(parser, reference, fitting);
}

Value front_require_object(Parser *parser, Value reference)
{
    if (reference.referents->count == 0 && parser->is_live)
        front_end_unreachable(parser);
    front_require_known_nullness(parser, reference);
    const Referents *objects = referents_without(parser, reference.referents, parser->parse.null->alone);
    front_check(parser, front_points_to(parser, reference, objects), FAULT_NULL, NULL);
    return front_narrow(parser, reference, objects);
}
