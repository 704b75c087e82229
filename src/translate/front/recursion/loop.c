/* The loop that runs recursive methods (recursion.h). What it carries from round to round lies on the operand
 * stack of the frame that started it, where the join at its head gives it phis like any other slots. */
#include "translate/front/join.h"
#include "translate/front/recursion/recursion.h"

#include <string.h>

/* The first int of a frame holds its point, and above that the depth of calls, tail calls included. No JVM's
 * stack is that deep. */
enum { POINT_BITS = 8, MAX_POINTS = 1 << POINT_BITS, MAX_CALL_DEPTH = 1 << 22 };
/* A GPU sets this much aside for every item that it can hold. */
enum { STACK_BYTES = 8192, MIN_FRAMES = 32, MAX_FRAMES = 1024 };
/* The carried slots. Each recursive method then has its arguments and its result. */
enum { POINT, HEIGHT, DEPTH, FIXED_COUNT };

typedef struct Recursion {
    Method *root;
    bool is_direct;
    Slots below; /* the starting frame's, with the first arguments, which keeps their objects in place */
    uint32_t kept_count; /* of those, without the arguments */
    Slots blank;         /* the carried slots, holding nothing */
    uint32_t *starts;    /* by the place among the recursive methods: its first carried slot */
    Stack stack;
    VECTOR(IrValue *) height_tests; /* their limit is filled in at the end */
    VECTOR(IrValue *) empty_tests;  /* they are made true if there are only tail calls */
    State *returning, *exits;
} Recursion;

typedef struct Point {
    const Recursion *recursion;
    Method *method;
    uint32_t at;
    const SavedFrame *saved; /* null at the start of the method */
    const Method *callee;
} Point;

static uint32_t argument_slots_of(const Method *method)
{
    return front_parameter_slot_count(method->type) + !(method->member->access & ACCESS_STATIC);
}

static bool return_alike(const Method *one, const Method *other)
{
    return strcmp(one->type.result, other->type.result) == 0;
}

static uint32_t first_slot_of(const Parser *parser, const Recursion *recursion, const Method *method)
{
    uint32_t index = 0;
    while (parser->recursive_methods.items[index] != method)
        index++;
    return recursion->starts[index];
}

/* Methods that return the same type share one, so that a point serves all that its call may run. */
static uint32_t result_slot_of(const Parser *parser, const Recursion *recursion, const Method *method)
{
    uint32_t index = 0;
    while (!return_alike(parser->recursive_methods.items[index], method))
        index++;
    return recursion->starts[index] + argument_slots_of(parser->recursive_methods.items[index]);
}

static void add_blank(Parser *parser, Slots *slots, char letter)
{
    Value blank = front_zero_value(parser, letter == 'V' ? 'I' : letter);
    blank.referents = blank.referents ? &FRONT_NO_REFERENTS : NULL;
    VECTOR_PUSH(parser->scratch, slots, blank);
    if (front_slot_count(letter) == 2)
        VECTOR_PUSH(parser->scratch, slots, (Value){0});
}

static void lay_out_slots(Parser *parser, Recursion *recursion)
{
    recursion->starts = ARENA_ARRAY(parser->scratch, uint32_t, parser->recursive_methods.count);
    for (int i = 0; i < FIXED_COUNT; i++)
        add_blank(parser, &recursion->blank, 'I');
    for (uint32_t m = 0; m < parser->recursive_methods.count; m++) {
        const Method *method = parser->recursive_methods.items[m];
        recursion->starts[m] = recursion->blank.count;
        if (!(method->member->access & ACCESS_STATIC))
            add_blank(parser, &recursion->blank, 'L');
        for (uint32_t i = 0; i < method->type.parameter_count; i++)
            add_blank(parser, &recursion->blank, method->type.parameters[i][0]);
        add_blank(parser, &recursion->blank, method->type.result[0]);
    }
}

static Slots copy_slots(Parser *parser, Slots slots)
{
    return (Slots){arena_copy(parser->scratch, slots.items, slots.count, sizeof(Value)), slots.count,
                   slots.count};
}

/* Makes the current slots those of the loop's head, and returns the carried ones. */
static Value *carry(Parser *parser, const Recursion *recursion, IrValue *point, IrValue *height,
                    IrValue *depth)
{
    front_spend(parser, (recursion->below.count + recursion->blank.count) / 4);
    parser->state.slots = copy_slots(parser, recursion->below);
    for (uint32_t i = 0; i < recursion->blank.count; i++)
        VECTOR_PUSH(parser->scratch, &parser->state.slots, recursion->blank.items[i]);
    Value *carried = &parser->state.slots.items[recursion->below.count];
    carried[POINT] = primitive(point);
    carried[HEIGHT] = primitive(height);
    carried[DEPTH] = primitive(depth);
    return carried;
}

static bool are_alike(const Point *one, const Point *other)
{
    return one->method == other->method && one->at == other->at &&
           (!one->saved || !other->saved ||
            (return_alike(one->callee, other->callee) && frames_are_alike(one->saved, other->saved)));
}

static IrValue *number_point(Parser *parser, Point point)
{
    int32_t number = 0;
    front_spend(parser, parser->parse.points.count);
    for (uint32_t i = 0; i < parser->parse.points.count; i++) {
        const Point *known = parser->parse.points.items[i];
        if (known->recursion == point.recursion && are_alike(known, &point))
            return ir_int(&parser->ir, number);
        number += known->recursion == point.recursion;
    }
    if (number == MAX_POINTS)
        front_refuse(parser, "make fewer recursive calls",
                     "a recursion has more than %d places to go on from", MAX_POINTS);
    VECTOR_PUSH(parser->scratch, &parser->parse.points, arena_copy(parser->scratch, &point, 1, sizeof point));
    return ir_int(&parser->ir, number);
}

static void carry_call(Parser *parser, Recursion *recursion, Method *method, IrValue *height, IrValue *depth)
{
    uint32_t count = argument_slots_of(method);
    const Value *arguments = front_stack_top(parser, count);
    Value *carried = carry(parser, recursion, number_point(parser, (Point){.recursion = recursion, method}),
                           height, depth);
    for (uint32_t i = 0; i < count; i++)
        carried[first_slot_of(parser, recursion, method) + i] = arguments[i];
}

static bool is_tail_call(const Frame *frame, const Method *callee)
{
    const Instruction *next = &frame->flow->code->instructions[frame->at + 1];
    if (next->action == ACTION_JUMP)
        next = &frame->flow->code->instructions[next->target];
    return next->action == ACTION_RETURN && return_alike(frame->method, callee);
}

static void refuse_stack_overflow(Parser *parser, void *unused)
{
    (void)unused;
    front_refuse(parser, "write it as a loop, or make the call the last thing that the method does",
                 "the recursion may go deeper than the device's stack of %d bytes", STACK_BYTES);
}

static void check_height(Parser *parser, Recursion *recursion, IrValue *height)
{
    IrValue *fits = ir_emit(&parser->ir, IR_LT, IR_BOOL, 0, 2, (IrValue *[]){height, height});
    VECTOR_PUSH(parser->scratch, &recursion->height_tests, fits);
    State *overflowing = front_fork_on(parser, fits);
    State *fitting = state_suspend(parser);
    state_resume(parser, overflowing);
    front_attempt(parser, refuse_stack_overflow, NULL);
    state_resume(parser, fitting);
}

static void push_frame(Parser *parser, const Method *callee, uint32_t argument_slots)
{
    IrBuilder *ir = &parser->ir;
    const Frame *frame = parser->frame;
    Recursion *recursion = frame->recursion;
    check_height(parser, recursion, frame->height);
    Slots values = copy_slots(parser, parser->state.slots);
    values.count -= argument_slots;
    BitSet live = frame->flow->blocks[frame->flow->block_at[frame->at + 1]].live;
    for (uint32_t i = 0; i < frame->flow->code->max_locals; i++)
        if (!bitset_has(live, i))
            values.items[i] = (Value){0};
    Slots arguments = {values.items + values.count, argument_slots, argument_slots};
    const SavedFrame *saved = frame_save(parser, &recursion->stack, frame->height, values, arguments);
    IrValue *point = number_point(parser, (Point){recursion, frame->method, frame->at + 1, saved, callee});
    front_store(parser, (Place){.memory = stack_memory(parser, &recursion->stack, IR_INT, 0), frame->height},
                ir_binary(ir, IR_OR, ir_binary(ir, IR_SHL, frame->depth, ir_int(ir, POINT_BITS)), point));
}

static void call_within(Parser *parser, Method *method, uint32_t argument_slots)
{
    IrBuilder *ir = &parser->ir;
    const Frame *frame = parser->frame;
    const Code *code = frame->flow->code;
    for (const Handler *handler = code->handlers; handler < code->handlers + code->handler_count; handler++)
        if (handler->start <= frame->at && frame->at < handler->end)
            front_refuse(parser, "move the try out of the recursion",
                         "a recursive call is inside a try block");
    IrValue *height = frame->height;
    if (!is_tail_call(frame, method)) {
        push_frame(parser, method, argument_slots);
        height = ir_binary(ir, IR_ADD, height, ir_int(ir, 1));
    } else if (!front_check(parser, ir_binary(ir, IR_LT, frame->depth, ir_int(ir, MAX_CALL_DEPTH)),
                            FAULT_STACK_OVERFLOW, NULL)) {
        return;
    }
    carry_call(parser, frame->recursion, method, height, ir_binary(ir, IR_ADD, frame->depth, ir_int(ir, 1)));
    front_wait_at(parser, &frame->recursion->returning, state_suspend(parser));
}

/* Leaves the loop if the stack is empty, and else goes on with the frame on top. */
static void return_from(Parser *parser, Recursion *recursion, const Method *method, IrValue *height)
{
    IrBuilder *ir = &parser->ir;
    char letter = method->type.result[0];
    Value result = letter == 'V' ? (Value){0} : front_pop(parser, letter);
    if (return_alike(method, recursion->root)) {
        IrValue *is_empty = ir_emit(ir, IR_EQ, IR_BOOL, 0, 2, (IrValue *[]){height, ir_int(ir, 0)});
        VECTOR_PUSH(parser->scratch, &recursion->empty_tests, is_empty);
        State *inner = front_fork_on(parser, is_empty);
        parser->state.slots = copy_slots(parser, recursion->below);
        parser->state.slots.count = recursion->kept_count;
        if (result.ir)
            front_push(parser, result);
        front_wait_at(parser, &recursion->exits, state_suspend(parser));
        state_resume(parser, inner);
    }
    IrValue *top = ir_binary(ir, IR_SUB, height, ir_int(ir, 1));
    IrValue *word =
        front_load(parser, (Place){.memory = stack_memory(parser, &recursion->stack, IR_INT, 0), top});
    Value *carried = carry(parser, recursion, ir_binary(ir, IR_AND, word, ir_int(ir, MAX_POINTS - 1)), top,
                           ir_binary(ir, IR_USHR, word, ir_int(ir, POINT_BITS)));
    if (result.ir)
        carried[result_slot_of(parser, recursion, method)] = result;
    front_wait_at(parser, &recursion->returning, state_suspend(parser));
}

static void run_from(Parser *parser, Recursion *recursion, const Point *point, const Value *carried)
{
    uint32_t argument_slots = point->saved ? 0 : argument_slots_of(point->method);
    parser->state.slots = copy_slots(parser, recursion->below);
    for (uint32_t i = 0; i < argument_slots; i++)
        VECTOR_PUSH(parser->scratch, &parser->state.slots,
                    carried[first_slot_of(parser, recursion, point->method) + i]);
    Frame *frame = front_enter_method(parser, point->method, argument_slots);
    frame->recursion = recursion;
    frame->is_direct = recursion->is_direct;
    frame->height = carried[HEIGHT].ir;
    frame->depth = carried[DEPTH].ir;
    if (point->saved) {
        front_move_to(parser, point->at);
        parser->state.slots = frame_restore(parser, point->saved, frame->height);
        if (point->callee->type.result[0] != 'V')
            front_push(parser, carried[result_slot_of(parser, recursion, point->callee)]);
    }
    front_walk_from(parser, point->at);
    front_leave_method(parser);
    if (parser->is_live)
        return_from(parser, recursion, point->method, frame->height);
}

/* Running from one point may bring up more. */
static void run_round(Parser *parser, void *data)
{
    Recursion *recursion = data;
    IrBuilder *ir = &parser->ir;
    const Value *carried = copy_slots(parser, parser->state.slots).items + recursion->below.count;
    int32_t number = 0;
    for (uint32_t i = 0; i < parser->parse.points.count; i++) {
        const Point *point = parser->parse.points.items[i];
        if (point->recursion != recursion)
            continue;
        State *rest = front_fork_on(parser, ir_binary(ir, IR_EQ, carried[POINT].ir, ir_int(ir, number++)));
        run_from(parser, recursion, point, carried);
        state_resume(parser, rest);
    }
    front_end_unreachable(parser);
}

static void size_stack(Parser *parser, const Recursion *recursion)
{
    const Stack *stack = &recursion->stack;
    uint32_t bytes = 4 * (stack->memories[IR_INT].count + stack->memories[IR_FLOAT].count) +
                     8 * (stack->memories[IR_LONG].count + stack->memories[IR_DOUBLE].count);
    uint32_t frames = STACK_BYTES / (bytes ? bytes : 1);
    frames = frames < MIN_FRAMES ? MIN_FRAMES : frames > MAX_FRAMES ? MAX_FRAMES : frames;
    for (size_t type = 0; type < COUNT_OF(stack->memories); type++)
        for (uint32_t i = 0; i < stack->memories[type].count; i++)
            front_memory_at(parser, stack->memories[type].items[i])->capacity = frames;
    for (uint32_t i = 0; i < recursion->height_tests.count; i++)
        recursion->height_tests.items[i]->args[1] = ir_int(&parser->ir, (int32_t)frames);
    for (uint32_t i = 0; !recursion->height_tests.count && i < recursion->empty_tests.count; i++)
        recursion->empty_tests.items[i]->args[0] = ir_int(&parser->ir, 0);
}

static void start_loop(Parser *parser, Method *method, uint32_t argument_slots)
{
    Recursion *recursion = ARENA_NEW(parser->scratch, Recursion);
    *recursion =
        (Recursion){method, cycles_is_direct(parser, method), copy_slots(parser, parser->state.slots),
                    parser->state.slots.count - argument_slots,
                    .stack = {.first_referent = parser->parse.referent_count}};
    lay_out_slots(parser, recursion);
    carry_call(parser, recursion, method, ir_int(&parser->ir, 0), ir_int(&parser->ir, 0));
    BitSet assigned = bitset_new(parser->scratch, parser->state.slots.count);
    for (uint32_t i = recursion->below.count; i < parser->state.slots.count; i++)
        bitset_add(assigned, i);
    Trial trial = trial_begin(parser);
    join_loop(parser, &trial, assigned, &recursion->returning, run_round, recursion);
    trial_keep(parser, &trial);
    size_stack(parser, recursion);
    join_paths(parser, &recursion->exits);
}

void recursion_call(Parser *parser, Method *method, uint32_t argument_slots)
{
    /* Until the next parse, the loop's slots and the methods' blocks may not suit the new ones. */
    if (parser->recursive_methods.count > parser->parse.recursive_count)
        front_end_unreachable(parser);
    else if (parser->frame->recursion && cycles_is_direct(parser, method))
        call_within(parser, method, argument_slots);
    else if (cycles_admit_call(parser, method, argument_slots))
        start_loop(parser, method, argument_slots);
}
