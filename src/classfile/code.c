/* The Code attribute (JVMS 4.7.3): decodes the instructions, then turns every byte offset into an index. */
#include "classfile/code.h"

#include "classfile/constant_pool.h"
#include "classfile/instruction.h"

enum { CODE_MAX_BYTES = 65535, HANDLER_BYTES = 8 };

typedef struct {
    uint16_t number; /* 1 + the index of the instruction that starts at this offset, or 0 */
    uint16_t line;   /* the line that starts here, or 0 */
} Position;

typedef struct {
    Arena *arena;
    const ClassFile *file;
    Code *code;
    uint32_t size;       /* of the bytecode */
    Position *positions; /* by offset */
    VECTOR(Instruction) instructions;
    VECTOR(LocalName) local_names;
} Decoder;

static bool starts_instruction(const Decoder *decoder, uint32_t offset)
{
    return offset < decoder->size && decoder->positions[offset].number;
}

static uint32_t index_at(const Decoder *decoder, uint32_t offset)
{
    require_sound(decoder->arena, starts_instruction(decoder, offset),
                  "a jump or handler leads to no instruction");
    return decoder->positions[offset].number - 1U;
}

/* For the excluded end of a range, which may be the end of the code. */
static uint32_t end_index_at(const Decoder *decoder, uint32_t offset)
{
    return offset == decoder->size ? decoder->instructions.count : index_at(decoder, offset);
}

static uint32_t locals_needed(const Instruction *instruction)
{
    bool uses_local = instruction->action == ACTION_LOAD_LOCAL || instruction->action == ACTION_STORE_LOCAL ||
                      instruction->action == ACTION_INCREMENT || instruction->opcode == OP_RET;
    bool is_wide = instruction->type == 'J' || instruction->type == 'D';
    return uses_local ? (uint32_t)instruction->operand + 1 + is_wide : 0;
}

static void read_instructions(Decoder *decoder, Cursor bytecode)
{
    bool runs_on = true;
    while (bytecode.left) {
        uint32_t offset = decoder->size - (uint32_t)bytecode.left;
        Instruction instruction = instruction_read(&bytecode, decoder->file, offset);
        require_sound(decoder->arena, locals_needed(&instruction) <= decoder->code->max_locals,
                      "a local's number is out of range");
        VECTOR_PUSH(decoder->arena, &decoder->instructions, instruction);
        decoder->positions[offset].number = (uint16_t)decoder->instructions.count;
        runs_on = instruction_falls_through(&instruction);
    }
    require_sound(decoder->arena, !runs_on, "control runs off the end of a method");
}

static void resolve_targets(const Decoder *decoder, Instruction *instruction)
{
    Action action = instruction->action;
    if (action == ACTION_BRANCH || action == ACTION_JUMP || action == ACTION_SWITCH ||
        (action == ACTION_SUBROUTINE && instruction->opcode != OP_RET))
        instruction->target = index_at(decoder, instruction->target);
    SwitchCase *cases = (SwitchCase *)instruction->cases; /* still ours */
    for (uint32_t i = 0; i < instruction->case_count; i++)
        cases[i].target = index_at(decoder, cases[i].target);
}

static void read_handlers(const Decoder *decoder, Cursor *cursor)
{
    uint32_t count = cursor_count(cursor, HANDLER_BYTES);
    Handler *handlers = ARENA_ARRAY(decoder->arena, Handler, count);
    for (Handler *handler = handlers; handler < handlers + count; handler++) {
        handler->start = index_at(decoder, cursor_u2(cursor));
        handler->end = end_index_at(decoder, cursor_u2(cursor));
        handler->target = index_at(decoder, cursor_u2(cursor));
        require_sound(decoder->arena, handler->start < handler->end, "a handler covers no instruction");
        uint32_t class_index = cursor_u2(cursor);
        handler->class_name =
            class_index ? constant_pool_class_name(decoder->arena, decoder->file, class_index) : NULL;
    }
    decoder->code->handlers = handlers;
    decoder->code->handler_count = count;
}

static void read_lines(const Decoder *decoder, Cursor *cursor)
{
    for (uint32_t left = cursor_u2(cursor); left > 0; left--) {
        uint32_t offset = cursor_u2(cursor);
        uint16_t line = cursor_u2(cursor);
        if (offset < decoder->size && !decoder->positions[offset].line)
            decoder->positions[offset].line = line;
    }
}

static void spread_lines(const Decoder *decoder)
{
    uint16_t line = 0;
    for (uint32_t offset = 0; offset < decoder->size; offset++) {
        Position position = decoder->positions[offset];
        if (position.line)
            line = position.line;
        if (position.number)
            decoder->instructions.items[position.number - 1].line = line;
    }
}

static void read_local_names(Decoder *decoder, Cursor *cursor)
{
    for (uint32_t left = cursor_u2(cursor); left > 0; left--) {
        uint32_t start = cursor_u2(cursor);
        uint32_t end = start + cursor_u2(cursor);
        const char *name =
            constant_pool_at(decoder->arena, decoder->file, cursor_u2(cursor), TAG(UTF8))->text;
        cursor_take(cursor, 2); /* its descriptor */
        uint32_t slot = cursor_u2(cursor);
        if (slot < decoder->code->max_locals && starts_instruction(decoder, start) &&
            (end == decoder->size || starts_instruction(decoder, end)))
            VECTOR_PUSH(decoder->arena, &decoder->local_names,
                        (LocalName){index_at(decoder, start), end_index_at(decoder, end), slot, name});
    }
}

static void read_debug_tables(Decoder *decoder, Cursor *cursor)
{
    for (uint32_t left = cursor_u2(cursor); left > 0; left--) {
        Attribute attribute = attribute_read(cursor, decoder->file);
        if (attribute_is(&attribute, "LineNumberTable"))
            read_lines(decoder, &attribute.body);
        else if (attribute_is(&attribute, "LocalVariableTable"))
            read_local_names(decoder, &attribute.body);
    }
    spread_lines(decoder);
}

const Code *code_read(Arena *arena, const Member *method)
{
    Cursor cursor = {arena, method->code, method->code_size};
    Code *code = ARENA_NEW(arena, Code);
    code->max_stack = cursor_u2(&cursor);
    code->max_locals = cursor_u2(&cursor);
    require_sound(arena,
                  syntax_parameter_slots(method->descriptor) + !(method->access & ACCESS_STATIC) <=
                      code->max_locals,
                  "a method has fewer locals than parameters");
    Decoder decoder = {.arena = arena, .file = method->owner, .code = code, .size = cursor_u4(&cursor)};
    require_sound(arena, decoder.size <= CODE_MAX_BYTES, "a method is longer than Java allows");
    Cursor bytecode = cursor_part(&cursor, decoder.size);
    decoder.positions = ARENA_ARRAY(arena, Position, decoder.size);

    read_instructions(&decoder, bytecode);
    for (uint32_t i = 0; i < decoder.instructions.count; i++)
        resolve_targets(&decoder, &decoder.instructions.items[i]);
    read_handlers(&decoder, &cursor);
    read_debug_tables(&decoder, &cursor);

    code->instructions = decoder.instructions.items;
    code->instruction_count = decoder.instructions.count;
    code->local_names = decoder.local_names.items;
    code->local_name_count = decoder.local_names.count;
    return code;
}
