/* Atomic operations: on elements of arrays, on AtomicInteger and AtomicLong, and on their arrays. */
#include "translate/front/intrinsics/intrinsics.h"

/* A row's detail is an IrOp and any of these. */
enum {
    OP_MASK = 0xff,
    BY_ONE = 1 << 8,         /* it takes no operand */
    NEGATED = 1 << 9,        /* it subtracts */
    GIVES_NEW = 1 << 10,     /* the sum, not the old value */
    GIVES_SUCCESS = 1 << 11, /* whether it found what it expected */
    PLAIN = 1 << 12,         /* it orders nothing, though its class's other methods do */
};

typedef struct {
    const Call *call;
    const Value *operands;
    IrValue *index; /* of an element */
    bool is_volatile;
} Update;

/* Fills in the arguments after the position, and returns how many there are in all. */
static uint32_t arguments_of(const Update *update, IrType type, IrValue **args)
{
    int detail = update->call->detail;
    IrOp op = (IrOp)(detail & OP_MASK);
    uint32_t count = op == IR_ATOMIC_LOAD ? 1 : op == IR_ATOMIC_COMPARE_EXCHANGE ? 3 : 2;
    args[1] = args[2] = ir_constant(update->call->ir->function, type, 1);
    for (uint32_t i = 1; i < count && !(detail & BY_ONE); i++) {
        args[i] = update->operands[i - 1].ir;
        if (args[i]->type != type)
            front_malformed(update->call->parser, "an atomic operation has the wrong type");
    }

    if (detail & NEGATED)
        args[1] = ir_unary(update->call->ir, IR_NEG, args[1]);
    return count;
}

static void push_result(const Call *call, IrValue *old, IrValue *operand)
{
    IrBuilder *ir = call->ir;
    if (call->detail & GIVES_NEW)
        old = ir_binary(ir, IR_ADD, old, operand);
    if (call->detail & GIVES_SUCCESS) {
        IrValue *found = ir_bits_of(ir, old);
        old = ir_binary(ir, IR_EQ, found, ir_bits_of(ir, operand));
    }
    if (call->method->type.result[0] != 'V')
        front_push_primitive(call->parser, old);
}

static IrValue *updated(IrBuilder *ir, IrOp op, IrValue *old, IrValue *const *args)
{
    if (op == IR_ATOMIC_LOAD)
        return old;
    if (op == IR_ATOMIC_EXCHANGE)
        return args[1];
    if (op != IR_ATOMIC_COMPARE_EXCHANGE)
        return ir_binary(ir, ir_atomic_combiner(op), old, args[1]);
    IrValue *found = ir_bits_of(ir, old);
    return ir_select(ir, ir_binary(ir, IR_EQ, found, ir_bits_of(ir, args[1])), args[2], old);
}

static void update_place(const Update *update, Place place)
{
    const Call *call = update->call;
    const Memory *memory = front_memory_at(call->parser, place.memory);
    IrOp op = (IrOp)(call->detail & OP_MASK);
    IrType type = ir_type_of(memory->element);
    IrValue *args[3] = {place.position};
    uint32_t count = arguments_of(update, type, args);
    if (memory->kind != MEMORY_PRIVATE) {
        front_note_write(call->parser, place);
        IrValue *atomic = ir_emit(call->ir, op, type, place.memory, count, args);
        /* A group's items share a cache, so Aparapi's kernels rely on local atomics as OpenCL has them. */
        bool is_opencl = memory->kind == MEMORY_LOCAL &&
                         !(call->method->owner->family & (FAMILY_ATOMIC | FAMILY_ATOMIC_ARRAY));
        atomic->is_volatile = update->is_volatile && !(call->detail & PLAIN) && !is_opencl;
        if (op == IR_ATOMIC_LOAD && atomic->is_volatile && call->parser->trial_depth)
            call->parser->result->polled = (PolledField){.source = call->ir->source, .is_atomic = true};
        push_result(call, atomic, args[1]);
        return;
    }
    IrValue *old = front_load(call->parser, place);
    front_store(call->parser, place, updated(call->ir, op, old, args));
    push_result(call, old, args[1]);
}

static void element_case(Parser *parser, Value array, void *data)
{
    const Update *update = data;
    char element = first_referent(array)->type->element;
    if (element != 'I' && element != 'J' && element != 'F' && element != 'D')
        front_malformed(parser, "an atomic operation has the wrong type");
    if (front_check_index(parser, array, update->index))
        update_place(update, front_element_place(parser, array, update->index));
}

static Field *only_field(Parser *parser, const Referent *referent, unsigned family)
{
    if (!class_descends_from(parser, referent->type, family))
        front_malformed(parser, "an atomic operation has the wrong type");
    return class_link(parser, referent->type)->fields.items[0];
}

static void cell_case(Parser *parser, Value cell, void *data)
{
    const Update *update = data;
    const Referent *referent = first_referent(cell);
    Field *field = only_field(parser, referent, FAMILY_ATOMIC);
    if (referent->kind != REFERENT_MADE) {
        update_place(update, front_field_place(parser, cell, field));
        return;
    }
    IrValue *old = front_object_fields(parser, referent)[0].ir;
    IrValue *args[3] = {0};
    arguments_of(update, old->type, args);
    front_object_set(parser, referent, 0,
                     primitive(updated(&parser->ir, (IrOp)(update->call->detail & OP_MASK), old, args)));
    push_result(update->call, old, args[1]);
}

static IrValue *on_element(const Call *call)
{
    front_for_each_case(call->parser, front_require_object(call->parser, call->arguments[0]), NULL,
                        element_case, &(Update){call, call->arguments + 2, call->b, .is_volatile = false});
    return NULL;
}

static IrValue *on_argument(const Call *call)
{
    front_for_each_case(call->parser, front_require_object(call->parser, call->arguments[0]), NULL, cell_case,
                        &(Update){call, call->arguments + 1, NULL, .is_volatile = true});
    return NULL;
}

static IrValue *on_receiver(const Call *call)
{
    front_for_each_case(call->parser, receiver_of(call), NULL, cell_case,
                        &(Update){call, call->arguments, NULL, .is_volatile = true});
    return NULL;
}

static IrValue *on_receiver_element(const Call *call)
{
    Parser *parser = call->parser;
    front_read_field(parser, receiver_of(call), class_link(parser, call->method->owner)->fields.items[0]);
    if (parser->is_live)
        front_for_each_case(parser, front_require_object(parser, front_pop(parser, 'A')), NULL, element_case,
                            &(Update){call, call->arguments + 1, call->a, .is_volatile = true});
    return NULL;
}

static void adder_case(Parser *parser, Value adder, void *data)
{
    const Call *call = data;
    if (first_referent(adder)->kind == REFERENT_MADE || !call->a)
        front_refuse(parser, "use a local variable, or read the sum after the launch",
                     "a kernel can only add to an adder, and only to one that was made before the launch");
    Field *sum =
        front_computed_field(parser, call->method->owner, ADDER_SUM, call->method->type.parameters[0]);
    update_place(&(Update){call, call->arguments, NULL, .is_volatile = false},
                 front_field_place(parser, adder, sum));
}

static IrValue *on_adder(const Call *call)
{
    front_for_each_case(call->parser, receiver_of(call), NULL, adder_case, (void *)call);
    return NULL;
}

#define CELL "Ljava/util/concurrent/atomic/AtomicInteger;"
/* A method that AtomicInteger and AtomicLong have, and their arrays with an index first. */
#define JDK_METHOD(name, rest, detail)                                          \
    {FAMILY_ATOMIC, name, "(" rest, "IJ", on_receiver, detail},                 \
    {                                                                           \
        FAMILY_ATOMIC_ARRAY, name, "(I" rest, "IJ", on_receiver_element, detail \
    }

const Intrinsic FRONT_ATOMIC_INTRINSICS[] = {
    {FAMILY_ATOMICS, "add", "([TIT)T", "IJFD", on_element, IR_ATOMIC_ADD},
    {FAMILY_ATOMICS, "min", "([TIT)T", "IJFD", on_element, IR_ATOMIC_MIN},
    {FAMILY_ATOMICS, "max", "([TIT)T", "IJFD", on_element, IR_ATOMIC_MAX},
    {FAMILY_ATOMICS, "compareAndSet", "([TITT)Z", "IJFD", on_element,
     IR_ATOMIC_COMPARE_EXCHANGE | GIVES_SUCCESS},

    {FAMILY_APARAPI, "atomicAdd", "([III)I", NULL, on_element, IR_ATOMIC_ADD},
    {FAMILY_APARAPI, "atomicGet", "(" CELL ")I", NULL, on_argument, IR_ATOMIC_LOAD},
    {FAMILY_APARAPI, "atomicSet", "(" CELL "I)V", NULL, on_argument, IR_ATOMIC_EXCHANGE},
    {FAMILY_APARAPI, "atomicInc", "(" CELL ")I", NULL, on_argument, IR_ATOMIC_ADD | BY_ONE},
    {FAMILY_APARAPI, "atomicDec", "(" CELL ")I", NULL, on_argument, IR_ATOMIC_ADD | BY_ONE | NEGATED},
    {FAMILY_APARAPI, "atomicAdd", "(" CELL "I)I", NULL, on_argument, IR_ATOMIC_ADD},
    {FAMILY_APARAPI, "atomicSub", "(" CELL "I)I", NULL, on_argument, IR_ATOMIC_ADD | NEGATED},
    {FAMILY_APARAPI, "atomicXchg", "(" CELL "I)I", NULL, on_argument, IR_ATOMIC_EXCHANGE},
    {FAMILY_APARAPI, "atomicMin", "(" CELL "I)I", NULL, on_argument, IR_ATOMIC_MIN},
    {FAMILY_APARAPI, "atomicMax", "(" CELL "I)I", NULL, on_argument, IR_ATOMIC_MAX},
    {FAMILY_APARAPI, "atomicAnd", "(" CELL "I)I", NULL, on_argument, IR_ATOMIC_AND},
    {FAMILY_APARAPI, "atomicOr", "(" CELL "I)I", NULL, on_argument, IR_ATOMIC_OR},
    {FAMILY_APARAPI, "atomicXor", "(" CELL "I)I", NULL, on_argument, IR_ATOMIC_XOR},
    {FAMILY_APARAPI, "atomicCmpXchg", "(" CELL "II)I", NULL, on_argument, IR_ATOMIC_COMPARE_EXCHANGE},

    {FAMILY_ADDER, "add", "(T)V", "JD", on_adder, IR_ATOMIC_ADD},
    {FAMILY_ADDER, "sum", "*", NULL, on_adder, 0},

    {FAMILY_ATOMIC, "<init>", "(T)V", "IJ", on_receiver, IR_ATOMIC_EXCHANGE},
    {FAMILY_ATOMIC, "<init>", "()V", NULL, on_receiver, IR_ATOMIC_LOAD},
    JDK_METHOD("get", ")T", IR_ATOMIC_LOAD),
    JDK_METHOD("getPlain", ")T", IR_ATOMIC_LOAD | PLAIN),
    JDK_METHOD("set", "T)V", IR_ATOMIC_EXCHANGE),
    JDK_METHOD("lazySet", "T)V", IR_ATOMIC_EXCHANGE),
    JDK_METHOD("getAndSet", "T)T", IR_ATOMIC_EXCHANGE),
    JDK_METHOD("getAndAdd", "T)T", IR_ATOMIC_ADD),
    JDK_METHOD("addAndGet", "T)T", IR_ATOMIC_ADD | GIVES_NEW),
    JDK_METHOD("getAndIncrement", ")T", IR_ATOMIC_ADD | BY_ONE),
    JDK_METHOD("incrementAndGet", ")T", IR_ATOMIC_ADD | BY_ONE | GIVES_NEW),
    JDK_METHOD("getAndDecrement", ")T", IR_ATOMIC_ADD | BY_ONE | NEGATED),
    JDK_METHOD("decrementAndGet", ")T", IR_ATOMIC_ADD | BY_ONE | NEGATED | GIVES_NEW),
    JDK_METHOD("compareAndSet", "TT)Z", IR_ATOMIC_COMPARE_EXCHANGE | GIVES_SUCCESS),
    JDK_METHOD("weakCompareAndSetVolatile", "TT)Z", IR_ATOMIC_COMPARE_EXCHANGE | GIVES_SUCCESS),
    JDK_METHOD("compareAndExchange", "TT)T", IR_ATOMIC_COMPARE_EXCHANGE),
    {0},
};
