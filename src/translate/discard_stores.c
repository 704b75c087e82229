/* Copies a translation without its stores to some memories. Fused steps of a batch pass values through
 * scratch arrays, and once each load has taken its value from the store before it, nothing needs them. */
#include "translate/ir/ir.h"
#include "translate/opt/passes.h"
#include "translate/translation.h"

#include <stdlib.h>

typedef struct {
    const Translation *original;
    uint64_t memories;
    Translation *copy;
} Discarding;

static void discard(void *data)
{
    const Discarding *job = data;
    Translation *copy = job->copy;
    IrFunction *function = ir_function_clone(&copy->arena, job->original->function);
    copy->signature = *function->signature;
    copy->function = function;
    function->signature = &copy->signature;
    Memory *memories = copy->signature.memories.items;
    for (uint64_t rest = job->memories; rest; rest &= rest - 1) {
        memories[__builtin_ctzll(rest)].is_discarded = true;
        memories[__builtin_ctzll(rest)].is_written = false;
    }
    for (uint32_t b = 0; b < function->blocks.count; b++)
        IR_EACH_VALUE (value, function->blocks.items[b])
            if (value->op == IR_STORE && memories[value->index].is_discarded)
                ir_remove(value);
    opt_remove_dead_code(function, &copy->arena);
}

Translation *translation_without_stores(const Translation *original, uint64_t memories, Failure *failure)
{
    Translation *copy = malloc(sizeof *copy);
    if (!copy)
        return NULL;
    *copy = (Translation){.arena.failure = failure, .validates = original->validates};
    bool is_made = failure_guard(failure, discard, &(Discarding){original, memories, copy});
    copy->arena.failure = NULL;
    if (is_made)
        return copy;
    translation_free(copy);
    return NULL;
}
