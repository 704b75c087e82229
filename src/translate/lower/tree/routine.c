/* Starts routines, and keeps the kernel's list of them. */
#include "translate/lower/tree/routine.h"

/* The most statements, times their lanes, that inlining one routine may add. */
enum { MAX_COPIED_STATEMENTS = 5000 };

Lowering *routine_find(const Lowering *kernel, const IrValue *call)
{
    for (uint32_t r = 0; r < kernel->routines.count; r++) {
        const IrValue *other = kernel->routines.items[r]->call;
        if (other->op == call->op && other->type == call->type && other->lanes == call->lanes)
            return kernel->routines.items[r];
    }
    return NULL;
}

Lowering *routine_new(const Lowering *kernel, const IrValue *call)
{
    Arena *arena = kernel->arena;
    Lowering *routine = ARENA_NEW(arena, Lowering);
    *routine = (Lowering){.arena = arena,
                          .function = ir_function_new(arena, ARENA_NEW(arena, Signature)),
                          .request = kernel->request,
                          .variant = kernel->variant,
                          .can_spell = kernel->can_spell,
                          .validates = kernel->validates,
                          .call = call};
    for (uint32_t i = 0; i < call->arg_count; i++) {
        IrValue *argument = ir_leaf(routine->function, IR_ARGUMENT, call->type, i);
        argument->lanes = call->lanes;
        argument->name = i ? "b" : "a";
        VECTOR_PUSH(arena, &routine->arguments, argument);
    }
    return routine;
}

bool routine_is_inlined(const Lowering *routine)
{
    IrOp op = routine->call->op;
    uint64_t size = (uint64_t)routine->statement_count * (routine->call->lanes ? routine->call->lanes : 1);
    return op != IR_SIN_OF_HUGE && op != IR_COS_OF_HUGE && op != IR_TAN_OF_HUGE &&
           (routine->call_count - 1) * size <= MAX_COPIED_STATEMENTS;
}
