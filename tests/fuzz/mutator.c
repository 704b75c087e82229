/* Most of a class file is names, and nearly any change of length is rejected at once. So most mutations here
 * stay within the body of one method and keep its length. */
#include "classfile/classfile.h"

#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t max_size);

/* A Code attribute starts with max_stack, max_locals and the length of the bytecode. */
enum { CODE_HEADER_BYTES = 8 };

typedef struct {
    Failure failure;
    uint8_t *bytes;
    size_t size;
    unsigned choice;
} Mutation;

static void mutate_a_body(Arena *arena, void *data)
{
    Mutation *mutation = data;
    const ClassFile *file = class_read(arena, mutation->bytes, mutation->size);
    const Member *method = file->method_count ? &file->methods[mutation->choice % file->method_count] : NULL;
    if (!method || method->code_size <= CODE_HEADER_BYTES)
        fail(arena->failure, FAILURE_BAD_INPUT, "there is no body to change");
    size_t length = (size_t)method->code[CODE_HEADER_BYTES - 2] << 8 | method->code[CODE_HEADER_BYTES - 1];
    if (length == 0 || length > method->code_size - CODE_HEADER_BYTES)
        fail(arena->failure, FAILURE_BAD_INPUT, "the body is damaged already");
    uint8_t *body = memmem(mutation->bytes, mutation->size, method->code, method->code_size);
    LLVMFuzzerMutate(body + CODE_HEADER_BYTES, length, length);
}

static void mutate_in_scratch(void *data)
{
    arena_with_scratch(&((Mutation *)data)->failure, mutate_a_body, data);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed)
{
    Mutation mutation = {.bytes = bytes, .size = size, .choice = seed / 4};
    if (seed % 4 != 0 && failure_guard(&mutation.failure, mutate_in_scratch, &mutation))
        return size;
    return LLVMFuzzerMutate(bytes, size, max_size);
}
