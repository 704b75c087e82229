/* All that is particular to OpenCL C: its types, reserved words, the frame of a kernel, and opencl.def. */
#ifndef JCL_TRANSLATE_EMIT_DIALECT_H
#define JCL_TRANSLATE_EMIT_DIALECT_H

#include "base/text.h"
#include "translate/lower/tree/tree.h"

/* How tightly an expression holds together, from the loosest. */
typedef enum {
    BINDS_ASSIGNMENT,
    BINDS_CHOICE,
    BINDS_EITHER,
    BINDS_BOTH,
    BINDS_BITS,
    BINDS_COMPARISON,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_UNARY,
    BINDS_PRIMARY,
} Binding;

typedef struct {
    const char *text;   /* with the placeholders that opencl.def lists */
    const char *helper; /* or the body of a function to call */
    Binding binding;
    bool is_unsigned;
    bool is_software; /* it stands in for what the device lacks, and may call the dialect's functions */
    bool is_outlined; /* the helper is too long to inline */
} Spelling;

typedef struct {
    const char *name, *head, *body;
} DialectFunction;

/* Null if there is none, as for some operations on vectors. */
const Spelling *dialect_spelling(const Lowering *lowering, const IrValue *value);
/* The text for a placeholder that is not an operand or a name. */
const char *dialect_placeholder(const Lowering *lowering, const IrValue *value, char letter);
/* The first function that the text calls, or null. Moves the text past its name. */
const DialectFunction *dialect_next_function(const char **text);
const char *dialect_type(const Lowering *lowering, IrType type, uint32_t lanes);
const char *dialect_element(const Lowering *lowering, const Memory *memory);
const char *dialect_space(const Memory *memory);
/* For a word of letters and digits that starts in lower case. */
bool dialect_reserves(const char *word);
void dialect_write_constant(Text *text, const Lowering *lowering, const IrValue *constant);
/* What goes before an integer to change its signedness. Returns whether that is a call, not a cast. */
bool dialect_write_sign_change(Text *text, const Lowering *lowering, const IrValue *value, bool to_unsigned);

void dialect_write_preamble(Text *text, const Lowering *lowering);
/* A function that takes the record, the site, and the operands of a bound IR_FAULT. */
void dialect_write_fault_helper(Text *text, const char *name, uint32_t operand_count);
/* Declares the kernel's argument at that place. */
void dialect_write_argument(Text *text, const Lowering *lowering, uint32_t place, const char *name,
                            const char *const *memory_names);
/* From the attributes to the opening brace, with the arrays that the kernel declares. */
void dialect_write_kernel_head(Text *text, const Lowering *lowering, const char *const *argument_names,
                               const char *const *memory_names);

/* What the kernel calls its fault record, and the buffer of its parameters. */
#define FAULT_RECORD_NAME "fault"
#define PARAMETERS_NAME "parameters"
/* What goes before the head of a function that must stay one, and of one that must not. */
#define NEVER_INLINED "__attribute__((noinline)) "
#define ALWAYS_INLINED "__attribute__((always_inline)) static "

#endif
