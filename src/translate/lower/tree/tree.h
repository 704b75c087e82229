/* The statement tree: a kernel as structured statements over the IR's values. A phi stands for a variable
 * here, and its arguments are ignored. */
#ifndef JCL_TRANSLATE_LOWER_TREE_TREE_H
#define JCL_TRANSLATE_LOWER_TREE_TREE_H

#include "translate/lower/lowering.h"

/* Well inside the 256 levels of brackets that clang accepts, with room for expressions. */
enum { MAX_TREE_DEPTH = 150 };

/* The forms that the tree goes through, in order. validate.c checks each. */
typedef enum {
    TREE_NONE, /* The kernel is still a graph. */
    /* Every operation is a statement of its own, and an operand refers to its result. A loop has no header,
     * and an exit leaves a scope. lower_structure also gives each `if` one arm and ends every scope and loop
     * with a jump; the uniformity analysis relies on that, so it cannot follow lanes or votes. */
    TREE_RAW,
    /* An operand is a leaf, a variable, or an expression that belongs to that one use. */
    TREE_NESTED,
    /* Besides, every variable is declared, and every jump belongs to the innermost scope or loop, as in C. */
    TREE_FINAL,
} TreeForm;

typedef enum {
    STATEMENT_DO,       /* the operation `value` */
    STATEMENT_ASSIGN,   /* `variable` = `value` */
    STATEMENT_DECLARE,  /* `variable` */
    STATEMENT_IF,       /* if (`value`) `body` else `other` */
    STATEMENT_SCOPE,    /* `body`, which an exit can leave */
    STATEMENT_LOOP,     /* for (`start`; `value`; `other`) `body`; all but the body come last, if at all */
    STATEMENT_EXIT,     /* to the end of `target` */
    STATEMENT_CONTINUE, /* to the start of the loop `target` */
    STATEMENT_RETURN,   /* after recording the fault `value`, if there is one */
} StatementKind;

typedef struct Statement {
    StatementKind kind;
    uint32_t id;
    uint32_t unroll;    /* a hint for a loop, or 0 */
    bool is_vectorised; /* a loop whose rounds the driver may run as vectors, in any order */
    bool declares;      /* an assignment that also declares its variable */
    IrValue *value, *variable;
    struct Statement *next, *start, *body, *other;
    /* Where a jump goes. A raw assignment has the scope or loop whose phi it sets, or null if it carries a
     * value out of a loop; the uniformity analysis needs that. */
    struct Statement *target;
    const SourcePoint *source;
} Statement;

typedef VECTOR(Statement *) Statements;

/* A place between statements. What is added goes before the place. */
typedef struct {
    Lowering *lowering;
    Statement **place;
    const SourcePoint *source;
} Cursor;

static inline bool is_jump(const Statement *statement)
{
    return statement->kind >= STATEMENT_EXIT;
}

/* Whether its `value` is an operation that it carries out, rather than an operand. */
static inline bool performs_value(const Statement *statement)
{
    return statement->value && (statement->kind == STATEMENT_DO || statement->kind == STATEMENT_RETURN);
}

/* The load, store or atomic that a raw statement carries out, or null. */
static inline IrValue *access_of(const Statement *statement)
{
    return statement->kind == STATEMENT_DO && ir_is_access(statement->value) ? statement->value : NULL;
}

static inline bool is_access_to(const Statement *statement, uint32_t memory)
{
    return access_of(statement) && statement->value->index == memory;
}

/* The operation that it carries out, or the variable that it sets; null for control flow. */
static inline IrValue *result_of(const Statement *statement)
{
    return statement->kind == STATEMENT_DO ? statement->value : statement->variable;
}

static inline bool is_barrier(const Statement *statement)
{
    return statement->kind == STATEMENT_DO && statement->value->op == IR_BARRIER;
}

static inline bool is_lone_if(const Statement *first)
{
    return first && first->kind == STATEMENT_IF && !first->next;
}

static inline bool is_variable(const IrValue *value)
{
    return value->op == IR_PHI;
}

/* The operands that a raw statement reads. */
static inline IrValue **tree_operands(Statement *statement, uint32_t *count)
{
    bool is_operation = performs_value(statement);
    *count = is_operation ? statement->value->arg_count : statement->value != NULL;
    return is_operation ? statement->value->args : &statement->value;
}

/* The statements from `first` on and all inside them, in the order of the text. */
Statements tree_list(const Lowering *lowering, Statement *first);
/* Returns the last statement, or null for an empty sequence. */
Statement *tree_last(Statement *first);
/* The link after the last statement. */
Statement **tree_end(Statement **first);
/* The link to a statement that is among those from `*first` on, or inside them. */
Statement **tree_place_of(Statement **first, const Statement *statement);
void tree_remove_if(Statement **first, bool (*is_removed)(const Statement *statement, const void *data),
                    const void *data);
/* Whether the value is an operand of one of the raw statements. */
bool tree_uses(Statements statements, const IrValue *value);
void tree_reverse(Statement **sequence);
/* Whether the sequence does nothing but work out a fault and report it. */
bool tree_only_faults(const Statement *first);
/* Whether every way through the sequence hands the item back. */
bool tree_only_hands_back(const Lowering *lowering, const Statement *first);
/* Counts the barriers in the statement and inside it. */
uint32_t tree_count_barriers(const Statement *statement);
/* Whether a jump from the statements before `end`, or from inside them, leaves them. Adds their ids to
 * `inner`. */
bool tree_jumps_out(const Statement *first, const Statement *end, bool counts_faults, BitSet inner);
/* Makes a return with a fault record it and then exit `scope`. Gives the place between the two. */
Cursor tree_exit_after_fault(Lowering *lowering, Statement *statement, Statement *scope);
/* Makes every return in the scope exit it instead, after recording its fault if it has one. */
void tree_exit_instead_of_returning(Lowering *lowering, Statement *scope);
/* Copies a raw sequence. The copy has its own operations, scopes and loops, and its own variables for those
 * scopes and loops. */
Statement *tree_copy(Lowering *lowering, Statement *first);
/* Points each operand at its replacement. The tree must be raw. */
void tree_apply_replacements(Lowering *lowering);

Statement *tree_statement_new(Lowering *lowering, StatementKind kind);
IrValue *tree_variable_new(Lowering *lowering, IrType type, uint32_t lanes, const char *name);
/* Makes an operation that is not yet in any statement. */
IrValue *expression_new(Lowering *lowering, IrOp op, IrType type, uint32_t arg_count, IrValue *const *args);
/* Makes an operation like `model`, with other operands. */
IrValue *expression_like(Lowering *lowering, const IrValue *model, IrValue *const *args);
/* These take the result's type and lanes from the operands. */
IrValue *expression_unary(Lowering *lowering, IrOp op, IrValue *value);
IrValue *expression_binary(Lowering *lowering, IrOp op, IrValue *left, IrValue *right);
/* Returns the negation of a nested condition. It may change the condition in place. */
IrValue *expression_negate(Lowering *lowering, IrValue *condition);
/* Its users then get the other value, as it is at the operation's place. */
void expression_become_copy(IrValue *operation, IrValue *other);
/* A local array that the kernel declares itself. Returns its index among the memories. */
uint32_t tree_add_local_memory(Lowering *lowering, char element, uint32_t capacity, const char *name);

Cursor cursor_in(const Cursor *outer, Statement **place);
Statement *add_statement(Cursor *at, Statement *statement);
Statement *add_new(Cursor *at, StatementKind kind);
Statement *add_if(Cursor *at, IrValue *condition);
Statement *add_assign(Cursor *at, IrValue *variable, IrValue *value);
void add_jump(Cursor *at, StatementKind kind, Statement *target);
/* Adds `if (condition)` with a jump as its arm. */
void add_jump_if(Cursor *at, IrValue *condition, StatementKind kind, Statement *target);
/* These add an operation as a statement, and return it. */
IrValue *add_value(Cursor *at, IrValue *value);
IrValue *add_unary(Cursor *at, IrOp op, IrValue *value);
IrValue *add_binary(Cursor *at, IrOp op, IrValue *left, IrValue *right);
IrValue *add_select(Cursor *at, IrValue *condition, IrValue *if_true, IrValue *if_false);
IrValue *add_convert(Cursor *at, IrType type, IrValue *value);
IrValue *add_bitcast(Cursor *at, IrType type, IrValue *value);
/* The bits of a float as an int, or of a double as a long. Any other value stays as it is. */
IrValue *add_bits_of(Cursor *at, IrValue *value);
IrValue *add_like(Cursor *at, const IrValue *model, IrValue *const *args);
/* Adds a vector with the scalar in every lane. If `lanes` is 0, it returns the scalar. */
IrValue *add_splat(Cursor *at, IrValue *scalar, uint32_t lanes);
IrValue *add_lane(Cursor *at, IrValue *vector, uint32_t lane);
IrValue *add_load(Cursor *at, uint32_t memory, IrType type, IrValue *position);
void add_store(Cursor *at, uint32_t memory, IrValue *position, IrValue *value);
/* The `index` of a barrier. Some teams may pass a BARRIER_OF_TEAM more often than others. */
enum { BARRIER_OF_GROUP, BARRIER_OF_TEAM };
IrValue *add_barrier(Cursor *at);
/* An ADD, SUB or MUL that cannot wrap, or the left operand if the right one changes nothing. */
IrValue *add_exact(Cursor *at, IrOp op, IrValue *left, IrValue *right);
/* Adds the operation again, on the twins of those operands that have one, and notes it as its twin. */
IrValue *add_twin(Cursor *at, IrValue **twins, const IrValue *operation);
/* Together these add `for (counter = start; counter < end; counter += step)`. The first sets `body` to the
 * place for the loop's statements, and the second follows the last of them. The counter must not wrap. */
Statement *add_counted_loop(Cursor *at, Cursor *body, IrValue *counter, IrValue *start, IrValue *end);
void add_counted_loop_end(Cursor *body, Statement *loop, IrValue *counter, int64_t step);

#endif
