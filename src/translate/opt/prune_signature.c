/* Drops the parameters, memories and fault sites that no instruction uses, renumbers the rest in their old
 * order, and notes in the signature what the instructions do. */
#include "translate/opt/passes.h"

#include <string.h>

/* For each entry of a list: first whether it is used, then its new index. */
typedef struct {
    uint32_t *parameters, *memories, *sites;
} Numbers;

static uint32_t *numbers_for(const Numbers *numbers, const IrValue *value)
{
    if (value->op == IR_PARAMETER)
        return numbers->parameters;
    if (value->op == IR_CHECK || value->op == IR_FAULT)
        return numbers->sites;
    return value->op == IR_CAPACITY || ir_is_access(value) ? numbers->memories : NULL;
}

static void note_use(Signature *signature, const Numbers *numbers, const IrValue *value)
{
    uint32_t *used = numbers_for(numbers, value);
    if (used)
        used[value->index] = true;
    if (ir_is_access(value)) {
        Memory *memory = &signature->memories.items[value->index];
        memory->is_read |= ir_has_trait(value, TRAIT_READS);
        memory->is_written |= ir_has_trait(value, TRAIT_WRITES) && value->op != IR_ATOMIC_LOAD;
        signature->sees_group |= memory->kind == MEMORY_LOCAL;
    }
    signature->has_barriers |= value->op == IR_BARRIER;
    signature->sees_group |= value->op == IR_BARRIER || value->op == IR_LOCAL_ID ||
                             value->op == IR_GROUP_ID || value->op == IR_LOCAL_SIZE ||
                             value->op == IR_GROUP_COUNT;
}

static void note_uses(const IrFunction *function, const Numbers *numbers)
{
    Signature *signature = function->signature;
    signature->has_barriers = signature->sees_group = false;
    for (uint32_t i = 0; i < signature->memories.count; i++)
        signature->memories.items[i].is_read = signature->memories.items[i].is_written = false;
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        IR_EACH_VALUE (value, function->blocks.items[b]) {
            note_use(signature, numbers, value);
            for (uint32_t i = 0; i < value->arg_count; i++)
                if (ir_is_leaf(value->args[i]))
                    note_use(signature, numbers, value->args[i]);
        }
    }
}

/* Returns whether it dropped any. */
static bool compact(void *items, uint32_t *count, size_t size, uint32_t *numbers)
{
    uint32_t old_count = *count;
    *count = 0;
    for (uint32_t i = 0; i < old_count; i++) {
        if (!numbers[i])
            continue;
        numbers[i] = (*count)++;
        memmove((char *)items + numbers[i] * size, (char *)items + i * size, size);
    }
    return *count < old_count;
}

/* A leaf is looked up by its index, so it is exchanged for another and not changed. */
static void renumber(IrFunction *function, const Numbers *numbers, IrValue *value)
{
    const uint32_t *own = numbers_for(numbers, value);
    if (own)
        value->index = own[value->index];
    for (uint32_t i = 0; i < value->arg_count; i++) {
        const IrValue *arg = value->args[i];
        const uint32_t *indices = ir_is_leaf(arg) ? numbers_for(numbers, arg) : NULL;
        if (indices)
            value->args[i] = ir_leaf(function, arg->op, arg->type, indices[arg->index]);
    }
}

bool opt_prune_signature(IrFunction *function, Arena *scratch)
{
    Signature *signature = function->signature;
    Numbers numbers = {ARENA_ARRAY(scratch, uint32_t, signature->parameters.count),
                       ARENA_ARRAY(scratch, uint32_t, signature->memories.count),
                       ARENA_ARRAY(scratch, uint32_t, signature->sites.count)};
    note_uses(function, &numbers);
    bool changed = compact(signature->parameters.items, &signature->parameters.count, sizeof(Parameter),
                           numbers.parameters);
    changed |=
        compact(signature->memories.items, &signature->memories.count, sizeof(Memory), numbers.memories);
    changed |= compact(signature->sites.items, &signature->sites.count, sizeof(FaultSite), numbers.sites);
    for (uint32_t b = 0; b < function->blocks.count; b++)
        IR_EACH_VALUE (value, function->blocks.items[b])
            renumber(function, &numbers, value);
    return changed;
}
