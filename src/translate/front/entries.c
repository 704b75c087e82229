/* Entries in the signature: each parameter and memory is made once for a parse, with a name for readers. */
#include "translate/front/parser.h"

#include <string.h>

/* Only the addresses matter: they keep apart the kinds of thing that are interned here. */
enum { PARAMETERS, MEMORIES, KIND_COUNT };
static const char KINDS[KIND_COUNT] = "";

Memory *front_memory_at(Parser *parser, uint32_t index)
{
    return &parser->ir.function->signature->memories.items[index];
}

uint32_t front_memory_new(Parser *parser, Memory memory)
{
    Signature *signature = parser->ir.function->signature;
    memory.source = parser->ir.source;
    memory.holds_handles = is_reference(memory.element);
    if (memory.holds_handles)
        memory.element = 'I';
    VECTOR_PUSH(parser->arena, &signature->memories, memory);
    return signature->memories.count - 1;
}

Memory front_private_memory(char element, uint32_t capacity, const char *name)
{
    return (Memory){
        .kind = MEMORY_PRIVATE, element, .single = NO_SINGLE, .capacity = capacity, .banks = 1, .name = name};
}

static void clear_at_start(const Parser *parser, uint32_t memory, uint32_t count)
{
    IrBuilder start = ir_builder_before(parser->ir.function, parser->ir.function->blocks.items[0]->last);
    ir_emit(&start, IR_CLEAR, IR_VOID, memory, 2,
            (IrValue *[]){ir_int(&start, 0), ir_int(&start, (int32_t)count)});
}

uint32_t front_memory_for(Parser *parser, const void *subject, Memory memory)
{
    uint32_t **index = (uint32_t **)front_interned(parser, &KINDS[MEMORIES], subject, memory.kind);
    if (!*index) {
        *index = ARENA_NEW(parser->scratch, uint32_t);
        **index = front_memory_new(parser, memory);
        if (memory.kind == MEMORY_PRIVATE)
            clear_at_start(parser, **index, memory.capacity);
    }
    return **index;
}

IrValue *front_parameter_for(Parser *parser, const void *subject, Parameter parameter)
{
    int64_t number = (int64_t)parameter.single * (1 << 16) + (int64_t)parameter.depth * 16 + parameter.kind;
    IrValue **value = (IrValue **)front_interned(parser, &KINDS[PARAMETERS], subject, number);
    if (!*value) {
        Signature *signature = parser->ir.function->signature;
        *value = ir_leaf(parser->ir.function, IR_PARAMETER, ir_type_of(parameter.type),
                         signature->parameters.count);
        parameter.name = front_keep(parser, parameter.name);
        VECTOR_PUSH(parser->arena, &signature->parameters, parameter);
    }
    return *value;
}

const char *front_derived_name(Parser *parser, const char *name, const char *suffix)
{
    const char *slash = strrchr(name, '/');
    const char *dollar = strrchr(slash ? slash : name, '$');
    const char *simple = dollar && dollar[1] > '9' ? dollar + 1 : slash ? slash + 1 : name;
    return front_keep(parser, arena_format(parser->scratch, "%.64s%s", simple, suffix));
}

void front_name_capture(Parser *parser, Value value, const char *name)
{
    const char **current = NULL;
    if (value.ir->op == IR_PARAMETER)
        current = &parser->ir.function->signature->parameters.items[value.ir->index].name;
    else if (value.referents && value.referents->count == 1 && first_referent(value)->kind == REFERENT_SINGLE)
        current = &first_referent(value)->name;
    if (name && current && text_starts_with(*current, "arg$"))
        *current = name;
    else
        front_name_value(value.ir, name);
}
