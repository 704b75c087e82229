/* The IR: one function in SSA form, over primitives and flat memories. No reference and no call is left in
 * it, and its graph is reducible. A pass keeps its facts in arrays indexed by the dense ids of values and
 * blocks. */
#ifndef JCL_TRANSLATE_IR_IR_H
#define JCL_TRANSLATE_IR_IR_H

#include "base/table.h"
#include "translate/signature.h"

typedef enum { IR_VOID, IR_BOOL, IR_INT, IR_LONG, IR_FLOAT, IR_DOUBLE } IrType;

typedef enum {
#define IR_OP(name, rule, traits) IR_##name,
#include "translate/ir/ops.def"
#undef IR_OP
    IR_OP_COUNT
} IrOp;

typedef enum {
    RULE_LEAF,
    RULE_NUMBER1,
    RULE_NUMBER2,
    RULE_INTEGER1,
    RULE_INTEGER2,
    RULE_REAL1,
    RULE_REAL2,
    RULE_REAL3,
    RULE_BITS2,
    RULE_SHIFT,
    RULE_COMPARE,
    RULE_COUNT,
    RULE_SCALE,
    RULE_OTHER,
} IrRule;

enum {
    TRAIT_PURE = 0,
    TRAIT_COMMUTES = 1,
    TRAIT_INEXACT = 2,
    TRAIT_DIVIDES = 4,
    TRAIT_READS = 8,
    TRAIT_EFFECT = 16, /* stays even if its value is unused */
    TRAIT_WRITES = 32 | TRAIT_EFFECT,
    TRAIT_ATOMIC = 64 | TRAIT_READS | TRAIT_WRITES,
    TRAIT_ENDS = 128 | TRAIT_EFFECT,
};

typedef struct {
    const char *name;
    IrRule rule;
    unsigned traits;
} IrOpInfo;

extern const IrOpInfo IR_OPS[IR_OP_COUNT];

typedef struct IrBlock IrBlock;

typedef struct IrValue {
    IrOp op;
    IrType type;
    uint32_t id;
    uint32_t index; /* see ops.def */
    int64_t bits;   /* of a constant, in the form of a parameter; a bool is 0 or 1 */
    /* lower/tree/link_parts.c must compare every flag that the emitter reads. */
    bool is_fast;     /* under @FastMath */
    bool is_volatile; /* an atomic that orders other accesses, as in Java; see opt/order_atomics.c */
    bool is_guarded;  /* only in a variant: it must allow for a device that flushes denormal floats */
    bool never_wraps; /* an ADD, SUB or MUL whose true result fits its type */
    uint8_t lanes;    /* only in a variant: the width of a vector, or 0 for a scalar */
    uint32_t arg_count;
    struct IrValue **args;
    IrBlock *block; /* null for a leaf, and once removed */
    struct IrValue *previous, *next;
    struct IrValue *replacement; /* see ir_replace */
    const char *name;            /* a hint from the Java source, or null; any text */
    const SourcePoint *source;   /* may be null */
} IrValue;

struct IrBlock {
    uint32_t id; /* its place in the function's list */
    VECTOR(IrBlock *) predecessors;
    IrBlock *successors[2];
    uint32_t successor_count;
    IrValue *first, *last; /* phis, then instructions, then the terminator */
};

typedef struct IrFunction {
    Arena *arena;
    Signature *signature;
    VECTOR(IrBlock *) blocks; /* the first is the entry, and has no predecessor */
    uint32_t value_count;     /* every id is below it */
    Table leaves;
    bool has_full_precision; /* inexact functions of doubles are not narrowed, but under @FastMath */
    bool has_unseen_reads;   /* Java would build text from objects, and so read what no load here shows */
    bool reads_volatile;     /* Java may find another value there than that at the launch */
} IrFunction;

/* The body may remove or move the current value. */
#define IR_EACH_VALUE(value, block)                                                          \
    for (IrValue *value = (block)->first, *value##_next = value ? value->next : NULL; value; \
         value = value##_next, value##_next = value ? value->next : NULL)
#define IR_EACH_PHI(phi, block)                                                                         \
    for (IrValue *phi = (block)->first, *phi##_next = phi ? phi->next : NULL; phi && phi->op == IR_PHI; \
         phi = phi##_next, phi##_next = phi ? phi->next : NULL)

static inline bool ir_has_trait(const IrValue *value, unsigned trait)
{
    return (IR_OPS[value->op].traits & trait) == trait;
}

static inline bool ir_is_leaf(const IrValue *value)
{
    return IR_OPS[value->op].rule == RULE_LEAF;
}

static inline bool ir_is_access(const IrValue *value)
{
    return ir_has_trait(value, TRAIT_READS) || ir_has_trait(value, TRAIT_WRITES);
}

static inline bool ir_is_constant(const IrValue *value, int64_t bits)
{
    return value->op == IR_CONSTANT && value->bits == bits;
}

/* Whether it is one of the item's global, local or group ids. */
static inline bool ir_is_id(const IrValue *value)
{
    return value->op == IR_GLOBAL_ID || value->op == IR_LOCAL_ID || value->op == IR_GROUP_ID;
}

/* Whether it is an int that has been converted to another type. */
static inline bool ir_is_widened_int(const IrValue *value)
{
    return value->op == IR_CONVERT && value->args[0]->type == IR_INT;
}

static inline bool ir_is_real(IrType type)
{
    return type == IR_FLOAT || type == IR_DOUBLE;
}

/* Whether it could run anywhere that its arguments are known, with no effect and no risk. */
bool ir_can_speculate(const IrValue *value);
/* Whether its result or an argument has that type. */
bool ir_involves(const IrValue *value, IrType type);
/* Whether it treats floating point as mere bits, which it carries from place to place. */
bool ir_only_moves_bits(const IrValue *value);
/* The operation that an atomic applies, or 0 if it has none. */
IrOp ir_atomic_combiner(IrOp atomic);
/* The comparison that holds exactly where this one does not, or 0 if there is none. */
IrOp ir_opposite(const IrValue *comparison);
/* The type that holds a primitive with this descriptor letter. */
IrType ir_type_of(char letter);

IrFunction *ir_function_new(Arena *arena, Signature *signature);
/* A copy that a variant can change, with a copy of the signature's lists. Ids are kept. */
IrFunction *ir_function_clone(Arena *arena, const IrFunction *function);
IrBlock *ir_block_new(IrFunction *function);

IrValue *ir_constant(IrFunction *function, IrType type, int64_t bits);
IrValue *ir_real(IrFunction *function, IrType type, double number);
double ir_real_value(const IrValue *constant);
IrValue *ir_leaf(IrFunction *function, IrOp op, IrType type, uint32_t index);
/* Where the one leaf of this kind is kept; `which` is its index, or a constant's bits. */
IrValue **ir_leaf_place(IrFunction *function, IrOp op, IrType type, int64_t which);
/* In no block yet. `args` is copied; null leaves them to be filled in. */
IrValue *ir_value_new(IrFunction *function, IrOp op, IrType type, uint32_t arg_count, IrValue *const *args);
/* A null `before` appends. */
void ir_insert(IrBlock *block, IrValue *before, IrValue *value);
void ir_remove(IrValue *value);
/* A phi after the block's other phis, with its arguments still null. */
IrValue *ir_phi_new(IrFunction *function, IrBlock *block, IrType type, uint32_t arg_count);

/* Removes `value` and notes what stands for it. There are no use lists: a pass reads arguments through
 * ir_resolve, and calls ir_apply_replacements before it returns. */
void ir_replace(IrValue *value, IrValue *replacement);
IrValue *ir_resolve(IrValue *value);
void ir_apply_replacements(IrFunction *function);

/* Adds the next successor of `from`. The caller sees to the terminator and to the phis of `to`. */
void ir_add_edge(IrFunction *function, IrBlock *from, IrBlock *to);
/* Also drops the edge's phi arguments. The caller sees to the terminator. */
void ir_remove_edge(IrBlock *from, IrBlock *to);
uint32_t ir_predecessor_index(const IrBlock *block, const IrBlock *predecessor);
/* Puts a new block that only jumps on the edge, and returns it. */
IrBlock *ir_split_edge(IrFunction *function, IrBlock *from, IrBlock *to);

/* Like `fail`, but names a line of Java. `source` and `advice` may be null. */
_Noreturn void fail_at(Failure *failure, FailureKind kind, const SourcePoint *source, const char *advice,
                       const char *format, ...) PRINTF_LIKE(5, 6);

#endif
