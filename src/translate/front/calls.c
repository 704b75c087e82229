/* Calls. The receiver's referents say which methods can run, and each of those is inlined, unless it is
 * recursive. */
#include "translate/front/intrinsics/intrinsics.h"
#include "translate/front/join.h"
#include "translate/front/recursion/recursion.h"

#include <string.h>

typedef struct {
    Class *owner;
    const char *name, *descriptor;
    uint32_t slots; /* of the arguments, the receiver included */
} VirtualCall;

static void check_depth(Parser *parser)
{
    uint32_t depth = 0;
    for (const Frame *frame = parser->frame; frame; frame = frame->caller)
        depth++;
    if (depth == MAX_INLINE_DEPTH)
        front_refuse(parser, "flatten some of the calls", "calls are nested more than %d deep",
                     MAX_INLINE_DEPTH);
    front_spend(parser, 2 + depth / 8);
}

/* An instruction has one count for all its inlinings and all parses, since they share the limits. */
static uint64_t *jdk_steps_for(Parser *parser)
{
    const Frame *caller = parser->frame;
    if (!caller || caller->jdk_steps)
        return caller ? caller->jdk_steps : NULL;
    uintptr_t key[] = {(uintptr_t)caller->method, caller->at};
    void **count = table_place(&parser->jdk_calls, parser->scratch, key, sizeof key);
    if (!*count)
        *count = ARENA_NEW(parser->scratch, uint64_t);
    return *count;
}

static Frame *frame_new(Parser *parser, Method *method, uint32_t argument_slots)
{
    const Value *arguments =
        arena_copy(parser->scratch, front_stack_top(parser, argument_slots), argument_slots, sizeof(Value));
    check_depth(parser);
    /* An intrinsic may ask for bytecode that a class of the JDK's name does not have. */
    if (!method->member)
        front_refuse_method(parser, method->owner, method->name);
    if ((method->member->access & ACCESS_SYNCHRONIZED) && (method->member->access & ACCESS_STATIC))
        front_refuse_locks(parser);
    if ((method->member->access & ACCESS_SYNCHRONIZED) && argument_slots)
        front_lock(parser, front_expect(parser, arguments[0], 'A'));
    if (!method->member->code)
        front_refuse_bodiless(parser, method);
    Frame *frame = ARENA_NEW(parser->scratch, Frame);
    *frame = (Frame){.caller = parser->frame,
                     .method = method,
                     .flow = flow_of(parser, method),
                     .path = parser->frame ? (const void *)front_interned_here(parser, method, 0) : method,
                     .caller_slots = parser->state.slots,
                     .arguments = arguments,
                     .argument_count = argument_slots,
                     .call = parser->ir.source,
                     .is_fast = parser->ir.is_fast || method_is_fast(parser, method),
                     .caller_is_fast = parser->ir.is_fast,
                     .is_direct = cycles_is_direct(parser, method)};
    frame->caller_slots.count -= argument_slots;
    if (class_is_jdk(method->owner->name))
        frame->jdk_steps = jdk_steps_for(parser);
    frame->waiting = ARENA_ARRAY(parser->scratch, State *, frame->flow->block_count);
    if (strcmp(method->name, "<init>") == 0 && argument_slots && arguments[0].referents &&
        arguments[0].referents->count)
        frame->constructs = first_referent(arguments[0])->type;
    return frame;
}

Frame *front_enter_method(Parser *parser, Method *method, uint32_t argument_slots)
{
    Frame *frame = frame_new(parser, method, argument_slots);
    const Code *code = frame->flow->code;
    if (frame->argument_count > code->max_locals)
        front_malformed(parser, "a method has fewer locals than parameters");
    uint32_t capacity = code->max_locals + (code->max_stack < 16 ? code->max_stack : 16);
    front_spend(parser, (capacity + frame->flow->block_count) / 4);
    parser->state.slots = (Slots){ARENA_ARRAY(parser->scratch, Value, capacity), code->max_locals, capacity};
    parser->frame = frame;
    parser->ir.is_fast = frame->is_fast;
    parser->ir.function->has_full_precision |= class_needs_full_precision(frame->method->owner);
    for (uint32_t i = 0; i < frame->argument_count; i++) {
        Value argument = parser->state.slots.items[i] = frame->arguments[i];
        if (argument.ir && !class_is_jdk(frame->method->owner->name))
            front_name_capture(parser, argument, front_local_hint(parser, i, 0));
    }
    return frame;
}

void front_leave_method(Parser *parser)
{
    Frame *frame = parser->frame;
    const Method *method = frame->method;
    if (frame->source && frame->source->line)
        parser->parse.latest_return = frame->source;
    frame->at = UINT32_MAX;
    parser->ir.source = frame->call;
    bool returns = join_paths(parser, &frame->returns);
    parser->frame = frame->caller;
    parser->ir.is_fast = frame->caller_is_fast;
    if (!returns)
        return;
    Value result = parser->state.slots.count ? parser->state.slots.items[0] : (Value){0};
    parser->state.slots = frame->caller_slots;
    if (method->type.result[0] != 'V')
        front_push(parser, front_expect(parser, result, method->type.result[0]));
}

void front_inline_method(Parser *parser, Method *method, uint32_t argument_slots)
{
    front_enter_method(parser, method, argument_slots);
    front_walk_from(parser, 0);
    front_leave_method(parser);
}

static bool is_left_out(const Member *member)
{
    return annotations_find(member->annotations, "Lcom/aparapi/Kernel$NoCL;") ||
           annotations_find(member->annotations, "Lcom/amd/aparapi/Kernel$NoCL;");
}

/* The lazily filled tables that compilers generate, which the host fills for us. */
static bool is_table_accessor(const Method *method)
{
    if (!(method->member->access & ACCESS_STATIC) || method->type.parameter_count ||
        method->type.result[0] != '[')
        return false;
    return text_starts_with(method->name, "$SWITCH_TABLE$") ||
           ((method->member->owner->access & ACCESS_ENUM) && strcmp(method->name, "values") == 0);
}

static void call(Parser *parser, Method *method, uint32_t slots)
{
    method = method_substitute(parser, method);
    if (method->intrinsic) {
        intrinsic_run(parser, method, slots > front_parameter_slot_count(method->type));
    } else if (!method->member) {
        lambda_invoke(parser, method);
    } else if (method->owner->family & FAMILY_BUILDER) {
        front_refuse_strings(parser);
    } else if (is_left_out(method->member)) {
        if (method->type.result[0] != 'V')
            front_refuse(parser, "make it void, or remove @NoCL",
                         "%s is @NoCL, but the kernel needs its result", method->name);
        front_stack_top(parser, slots);
        parser->state.slots.count -= slots;
    } else if (strcmp(method->name, "$jacocoInit") == 0 && slots == 0) {
        front_push(parser, front_reference_to(parser, parser->parse.probes));
    } else if (is_table_accessor(method)) {
        front_push(parser, single_constant_array(parser, method));
    } else if (method->is_recursive) {
        recursion_call(parser, method, slots);
    } else if (cycles_admit_call(parser, method, slots)) {
        front_inline_method(parser, method, slots);
    }
}

static bool is_generator(Parser *parser, Class *type)
{
    if (type->family & FAMILY_THREAD_RANDOM)
        return false;
    for (; type; type = class_link(parser, type)->super)
        if (strcmp(type->name, "java/util/Random") == 0 ||
            strcmp(type->name, "java/util/SplittableRandom") == 0)
            return true;
    return false;
}

static const void *method_for(Parser *parser, const Referent *receiver, void *data)
{
    const VirtualCall *virtual = data;
    Method *intrinsic = method_intrinsic(parser, receiver->type, virtual->name, virtual->descriptor);
    if (intrinsic)
        return intrinsic;
    return method_select(parser, receiver->type, virtual->owner, virtual->name, virtual->descriptor);
}

static void call_case(Parser *parser, Value receiver, void *data)
{
    const VirtualCall *virtual = data;
    *front_stack_top(parser, virtual->slots) = receiver;
    for (uint32_t i = 0; i < receiver.referents->count; i++) {
        const Referent *referent = receiver.referents->items[i];
        if (referent->kind != REFERENT_MADE && referent->kind != REFERENT_POOLED &&
            is_generator(parser, referent->type))
            front_refuse_shared_generator(parser, front_java_name(parser, referent->type->name));
    }
    Method *method = (Method *)method_for(parser, first_referent(receiver), data);
    call(parser, method_found(parser, method, virtual->owner, virtual->name), virtual->slots);
}

/* The method that runs whatever the receiver's class, or null if that class decides. */
static Method *direct_method(Parser *parser, HandleKind kind, Class *owner, const char *name,
                             const char *descriptor)
{
    /* These classes' intrinsics cannot be overridden, or see to their receiver themselves. */
    unsigned sealed = FAMILY_STRING | FAMILY_BUILDER | FAMILY_BUFFER | FAMILY_UTILITY;
    Method *method = owner->family & sealed ? method_intrinsic(parser, owner, name, descriptor) : NULL;
    if (method)
        return method;
    bool is_virtual = kind == HANDLE_INVOKE_VIRTUAL || kind == HANDLE_INVOKE_INTERFACE;
    return is_virtual ? NULL : method_resolve(parser, owner, name, descriptor);
}

void front_invoke(Parser *parser, HandleKind kind, Class *owner, const char *name, const char *descriptor)
{
    if (strcmp(name, "<init>") == 0 && front_throwable_construct(parser, owner, descriptor))
        return;
    Method *method = direct_method(parser, kind, owner, name, descriptor);
    uint32_t slots =
        front_parameter_slot_count(method ? method->type : method_type_read(parser->scratch, descriptor));
    if (method && kind == HANDLE_INVOKE_STATIC) {
        class_initialize(parser, method->owner);
        call(parser, method, slots);
        return;
    }
    Value receiver =
        front_require_object(parser, front_expect(parser, *front_stack_top(parser, ++slots), 'A'));
    if (!parser->is_live)
        return;
    *front_stack_top(parser, slots) = receiver;
    if (method)
        call(parser, method, slots);
    else
        front_for_each_case(parser, receiver, method_for, call_case,
                            &(VirtualCall){owner, name, descriptor, slots});
}

void front_run_invoke(Parser *parser, const Instruction *instruction)
{
    const Constant *reference = instruction->constant;
    HandleKind kind = instruction->opcode == OP_INVOKESTATIC    ? HANDLE_INVOKE_STATIC
                      : instruction->opcode == OP_INVOKESPECIAL ? HANDLE_INVOKE_SPECIAL
                                                                : HANDLE_INVOKE_VIRTUAL;
    front_invoke(parser, kind, front_class_referred_to(parser, reference->owner), reference->name,
                 reference->descriptor);
}
