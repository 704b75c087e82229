/* A method's bytecode, decoded. Positions are instruction indices, not byte offsets. Targets and handlers
 * lead to instructions, locals lie below max_locals, and control cannot run off the end. Types and stack
 * depths are not checked here. */
#ifndef JCL_CLASSFILE_CODE_H
#define JCL_CLASSFILE_CODE_H

#include "classfile/classfile.h"

typedef enum {
#define OPCODE(name, format, action, type, implied) OP_##name,
#include "classfile/opcodes.def"
#undef OPCODE
    OPCODE_COUNT
} Opcode;

/* What a family of opcodes does. */
typedef enum {
    ACTION_NOTHING,
    ACTION_NULL,
    ACTION_NUMBER,
    ACTION_CONSTANT,
    ACTION_LOAD_LOCAL,
    ACTION_STORE_LOCAL,
    ACTION_INCREMENT,
    ACTION_LOAD_ELEMENT,
    ACTION_STORE_ELEMENT,
    ACTION_SHUFFLE,
    ACTION_ARITHMETIC,
    ACTION_CONVERT,
    ACTION_COMPARE,
    ACTION_BRANCH,
    ACTION_JUMP,
    ACTION_SWITCH,
    ACTION_SUBROUTINE,
    ACTION_RETURN,
    ACTION_THROW,
    ACTION_GET_FIELD,
    ACTION_PUT_FIELD,
    ACTION_INVOKE,
    ACTION_INVOKE_DYNAMIC,
    ACTION_NEW,
    ACTION_NEW_ARRAY,
    ACTION_LENGTH,
    ACTION_CAST,
    ACTION_INSTANCE_OF,
    ACTION_MONITOR,
} Action;

typedef struct {
    int32_t key;
    uint32_t target;
} SwitchCase;

/* `wide` is folded into the instruction that it widens. */
typedef struct {
    Opcode opcode;
    Action action;
    char type;       /* from opcodes.def; for newarray, the element's descriptor letter */
    uint16_t line;   /* 0 if unknown */
    int32_t operand; /* the implied operand, the number pushed, the local, or multianewarray's dimensions */
    int32_t increment;
    uint32_t target; /* of a branch or jump, or a switch's default */
    uint32_t case_count;
    const SwitchCase *cases; /* by ascending key */
    const Constant *constant;
} Instruction;

static inline bool instruction_falls_through(const Instruction *instruction)
{
    Action action = instruction->action;
    return action != ACTION_JUMP && action != ACTION_SWITCH && action != ACTION_RETURN &&
           action != ACTION_THROW && instruction->opcode != OP_RET;
}

typedef struct {
    uint32_t start, end; /* end is excluded */
    uint32_t target;
    const char *class_name; /* null catches everything */
} Handler;

typedef struct {
    uint32_t start, end;
    uint32_t slot;
    const char *name;
} LocalName;

typedef struct {
    uint32_t max_stack, max_locals;
    const Instruction *instructions;
    uint32_t instruction_count;
    const Handler *handlers;
    uint32_t handler_count;
    const LocalName *local_names; /* hints from -g; entries that make no sense are dropped */
    uint32_t local_name_count;
} Code;

/* The method must have code. */
const Code *code_read(Arena *arena, const Member *method);

#endif
