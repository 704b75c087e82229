/* Feeds bytes to the class reader, and holds what it accepts to the promises in classfile.h and code.h. */
#include "classfile/code.h"

#include <assert.h>
#include <string.h>

typedef struct {
    Failure failure;
    const uint8_t *bytes;
    size_t size;
} Input;

static void check_code(const Code *code)
{
    uint32_t count = code->instruction_count;
    assert(count > 0);
    for (const Instruction *instruction = code->instructions; instruction < code->instructions + count;
         instruction++) {
        assert(instruction->target < count && instruction->opcode != OP_WIDE);
        if (instruction->action == ACTION_LOAD_LOCAL || instruction->action == ACTION_STORE_LOCAL)
            assert((uint32_t)instruction->operand < code->max_locals);
        for (uint32_t i = 0; i < instruction->case_count; i++)
            assert(instruction->cases[i].target < count);
    }
    for (uint32_t i = 0; i < code->handler_count; i++)
        assert(code->handlers[i].end <= count && code->handlers[i].target < count);
    for (uint32_t i = 0; i < code->local_name_count; i++)
        assert(code->local_names[i].end <= count && code->local_names[i].slot < code->max_locals);
}

static void read_class(Arena *arena, void *data)
{
    const Input *input = data;
    const ClassFile *file = class_read(arena, input->bytes, input->size);
    for (const Constant *constant = file->constants; constant < file->constants + file->constant_count;
         constant++)
        if (constant->tag == CONSTANT_DYNAMIC || constant->tag == CONSTANT_INVOKE_DYNAMIC)
            assert(strlen(constant->bootstrap->handle->owner) > 0);
    for (const Member *method = file->methods; method < file->methods + file->method_count; method++) {
        assert(strlen(method_type_read(arena, method->descriptor).result) > 0);
        if (method->code)
            check_code(code_read(arena, method));
    }
}

static void read_in_scratch(void *data)
{
    arena_with_scratch(&((Input *)data)->failure, read_class, data);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Input input = {.bytes = bytes, .size = size};
    if (!failure_guard(&input.failure, read_in_scratch, &input))
        assert(input.failure.kind == FAILURE_BAD_INPUT || input.failure.kind == FAILURE_REFUSED);
    return 0;
}
