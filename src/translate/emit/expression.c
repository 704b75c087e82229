/* Prints expressions from the dialect's templates, with only the brackets that they need. */
#include "translate/emit/expression.h"

#include "translate/lower/tree/routine.h"

#include <string.h>

static const Spelling ROUTINE_CALL = {.helper = "", .binding = BINDS_PRIMARY};

static void write_operand(Speller *speller, Text *text, const IrValue *value, Binding least,
                          bool as_unsigned);

Speller speller_new(const Lowering *lowering)
{
    Arena *arena = lowering->arena;
    const Signature *signature = lowering->function->signature;
    Speller speller = {.lowering = lowering, .names = {.arena = arena}, .helpers = {.arena = arena}};
    speller.variable_names = ARENA_ARRAY(arena, const char *, lowering->function->value_count);
    speller.indirect = bitset_new(arena, lowering->function->value_count);
    speller.argument_names = ARENA_ARRAY(arena, const char *, lowering->arguments.count);
    speller.memory_names = ARENA_ARRAY(arena, const char *, signature->memories.count);
    for (uint32_t m = 0; m < signature->memories.count; m++)
        speller.memory_names[m] = names_make(&speller.names, signature->memories.items[m].name, "array");
    for (uint32_t i = 0; i < lowering->arguments.count; i++)
        if (lowering->arguments.items[i]->type != IR_VOID)
            speller.argument_names[i] =
                names_make(&speller.names, lowering->arguments.items[i]->name, "argument");
    return speller;
}

static void write_operands(Speller *speller, Text *text, const IrValue *value)
{
    for (uint32_t i = 0; i < value->arg_count; i++) {
        text_add(text, i ? ", " : "");
        write_operand(speller, text, value->args[i], BINDS_CHOICE, false);
    }
}

/* How tightly the operand at `start`..`end` of a template must bind. Bit operations, and && within ||, always
 * get brackets, since few readers know their order. */
static Binding least_binding(const Spelling *spelling, const char *start, const char *end)
{
    bool is_first = start == spelling->text;
    const char *before = is_first ? "" : start[-1] == ' ' ? start - 2 : start - 1;
    if (*before && strchr("([,", *before) && *end && strchr(")],", *end))
        return BINDS_CHOICE;
    switch (spelling->binding) {
    case BINDS_ASSIGNMENT: return BINDS_CHOICE;
    case BINDS_CHOICE: return *end ? BINDS_EITHER : BINDS_CHOICE;
    case BINDS_EITHER:
    case BINDS_BOTH: return BINDS_COMPARISON;
    case BINDS_COMPARISON: return BINDS_SUM;
    case BINDS_SUM:
    case BINDS_PRODUCT: return spelling->binding + !is_first;
    case BINDS_UNARY: return *before == '-' ? BINDS_PRIMARY : BINDS_UNARY;
    default: return BINDS_UNARY;
    }
}

static void write_template(Speller *speller, Text *text, const IrValue *value, const Spelling *spelling)
{
    const char *at = spelling->text;
    for (const char *mark; (mark = strchr(at, '$'));) {
        text_add_bytes(text, at, mark - at);
        bool as_unsigned = mark[1] == 'u';
        char letter = mark[1 + as_unsigned];
        at = mark + 2 + as_unsigned;
        if (letter >= '0' && letter <= '2') {
            const IrValue *operand = value->args[letter - '0'];
            bool continues_chain = operand->op == value->op &&
                                   (spelling->binding == BINDS_EITHER || spelling->binding == BINDS_BOTH);
            write_operand(speller, text, operand,
                          continues_chain ? spelling->binding : least_binding(spelling, mark, at),
                          as_unsigned);
        } else if (letter == '*') {
            write_operands(speller, text, value);
        } else {
            text_add(text, letter == 'M' ? speller->memory_names[value->index]
                                         : dialect_placeholder(speller->lowering, value, letter));
        }
    }
    text_add(text, at);
}

/* Returns where it stopped: at the end, or after a `$]`. */
static const char *write_helper_body(Speller *speller, const IrValue *value, const char *at, uint32_t lane)
{
    Text *text = &speller->helpers;
    while (*at && strncmp(at, "$]", 2) != 0) {
        const char *next = at + (*at == '$' ? 2 : 1);
        if (*at != '$')
            text_add_bytes(text, *at == '\n' ? "\n    " : at, *at == '\n' ? 5 : 1);
        else if (at[1] == 'L')
            text_format(text, "%x", lane);
        else if (at[1] != '[')
            text_add(text, dialect_placeholder(speller->lowering, value, at[1]));
        else
            for (uint32_t each = 0; each < value->args[0]->lanes; each++)
                next = write_helper_body(speller, value, at + 2, each);
        at = next;
    }
    return *at ? at + 2 : at;
}

static void write_head(const Lowering *lowering, Text *text, const IrValue *value, const char *name)
{
    text_format(text, "%s %s(", dialect_type(lowering, value->type, value->lanes), name);
    if (ir_is_access(value))
        text_format(text, "%s %s%s *memory, ", dialect_space(memory_of(lowering, value)),
                    ir_has_trait(value, TRAIT_ATOMIC)   ? "volatile "
                    : ir_has_trait(value, TRAIT_WRITES) ? ""
                                                        : "const ",
                    dialect_element(lowering, memory_of(lowering, value)));
    for (uint32_t i = 0; i < value->arg_count; i++)
        text_format(text, "%s%s %c", i ? ", " : "",
                    dialect_type(lowering, value->args[i]->type, value->args[i]->lanes), 'a' + i);
    text_add(text, ")\n{\n");
}

static void define_helper(Speller *speller, const IrValue *value, const char *name, const char *body)
{
    write_head(speller->lowering, &speller->helpers, value, name);
    text_add(&speller->helpers, "    ");
    write_helper_body(speller, value, body, 0);
    text_add(&speller->helpers, "\n}\n");
}

/* Such as jcl_floor_mod_int: the operation, and all the types that its helper depends on. */
static const char *helper_name(const Lowering *lowering, const IrValue *value, const Spelling *spelling)
{
    Text name = {.arena = lowering->arena};
    text_add(&name, is_routine_call(value) ? "jcl_math_" : spelling->is_software ? "jcl_soft_" : "jcl_");
    for (const char *c = IR_OPS[value->op].name; *c; c++)
        text_format(&name, "%c", *c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c);
    if (ir_is_access(value))
        text_format(&name, "_%s_%s%s_at", dialect_space(memory_of(lowering, value)),
                    dialect_element(lowering, memory_of(lowering, value)),
                    dialect_placeholder(lowering, value, 'N'));
    text_format(&name, "_%s", dialect_placeholder(lowering, value, 'A'));
    if (value->op == IR_CONVERT)
        text_format(&name, "_to_%s", dialect_placeholder(lowering, value, 'T'));
    return text_string(&name);
}

void speller_write_routine_head(const Speller *speller, Text *text, bool is_inlined)
{
    const Lowering *routine = speller->lowering;
    text_add(text, is_inlined ? ALWAYS_INLINED : NEVER_INLINED);
    write_head(routine, text, routine->call, helper_name(routine, routine->call, &ROUTINE_CALL));
}

static bool is_new_helper(Speller *speller, const char *name)
{
    void **place = table_place(&speller->defined_helpers, speller->lowering->arena, name, strlen(name));
    if (*place)
        return false;
    *place = speller;
    text_add(&speller->helpers, "\n");
    return true;
}

/* Defines the dialect's functions that the code calls, each after those that it calls itself. */
static void define_functions(Speller *speller, const IrValue *value, const char *code)
{
    for (const DialectFunction *function; (function = dialect_next_function(&code));) {
        if (*table_place(&speller->defined_helpers, speller->lowering->arena, function->name,
                         strlen(function->name)))
            continue;
        define_functions(speller, value, function->body);
        is_new_helper(speller, function->name);
        text_format(&speller->helpers, "%s\n{\n    ", function->head);
        write_helper_body(speller, value, function->body, 0);
        text_add(&speller->helpers, "\n}\n");
    }
}

static void write_call(Speller *speller, Text *text, const IrValue *value, const Spelling *spelling)
{
    const char *name = helper_name(speller->lowering, value, spelling);
    if (spelling != &ROUTINE_CALL && is_new_helper(speller, name)) {
        text_add(&speller->helpers, spelling->is_outlined ? NEVER_INLINED : "");
        define_helper(speller, value, name, spelling->helper);
    }
    text_format(text, "%s(", name);
    if (ir_is_access(value))
        text_format(text, "%s, ", speller->memory_names[value->index]);
    write_operands(speller, text, value);
    text_add(text, ")");
}

static void write_fault(Speller *speller, Text *text, const IrValue *fault)
{
    const char *name = arena_format(text->arena, "jcl_throw%u", fault->arg_count - 1);
    const Parts *parts = speller->lowering->parts;
    if (is_new_helper(speller, name)) {
        text_add(&speller->helpers, parts ? NEVER_INLINED : "");
        dialect_write_fault_helper(&speller->helpers, name, fault->arg_count - 1);
    }
    text_format(text, "%s(" FAULT_RECORD_NAME ", ", name);
    if (parts && parts->sites[fault->id])
        text_format(text, "%s, ", speller_name_of(speller, parts->sites[fault->id]));
    else
        text_format(text, "%u, ", fault->index + 1);
    write_operands(speller, text, fault);
    text_add(text, ")");
}

const char *speller_name_of(Speller *speller, const IrValue *value)
{
    if (value->op == IR_ARGUMENT)
        return speller->argument_names[value->index];
    if (!speller->variable_names[value->id])
        speller->variable_names[value->id] = names_make(&speller->names, value->name, "t");
    return speller->variable_names[value->id];
}

/* Null for what is not an operation. */
static const Spelling *spelling_of(const Speller *speller, const IrValue *value)
{
    if (is_variable(value) || value->op == IR_ARGUMENT || value->op == IR_PARAMETER ||
        value->op == IR_CONSTANT)
        return NULL;
    if (is_routine_call(value))
        return &ROUTINE_CALL;
    const Spelling *spelling = dialect_spelling(speller->lowering, value);
    if (!spelling)
        fail_at(speller->lowering->arena->failure, FAILURE_INTERNAL, value->source, NULL,
                "the dialect cannot spell %s", IR_OPS[value->op].name);
    return spelling;
}

static void write_bare(Speller *speller, Text *text, const IrValue *value, const Spelling *spelling)
{
    if (spelling && spelling->is_software)
        define_functions(speller, value, spelling->helper ? spelling->helper : spelling->text);
    if (value->op == IR_CONSTANT)
        dialect_write_constant(text, speller->lowering, value);
    else if (!spelling)
        text_format(text, bitset_has(speller->indirect, value->id) ? "(*%s)" : "%s",
                    speller_name_of(speller, value));
    else if (spelling->helper)
        write_call(speller, text, value, spelling);
    else
        write_template(speller, text, value, spelling);
}

static void write_operand(Speller *speller, Text *text, const IrValue *value, Binding least, bool as_unsigned)
{
    const Spelling *spelling = spelling_of(speller, value);
    Binding binding = spelling ? spelling->binding : value->op == IR_CONSTANT ? BINDS_UNARY : BINDS_PRIMARY;
    bool needs_brackets = binding < least;
    if (as_unsigned && value->op == IR_CONSTANT && value->type == IR_INT && value->bits >= 0) {
        text_format(text, "%du", (int)value->bits);
        return;
    }
    if (as_unsigned != (spelling && spelling->is_unsigned))
        needs_brackets =
            dialect_write_sign_change(text, speller->lowering, value, as_unsigned) || binding < BINDS_UNARY;
    text_add(text, needs_brackets ? "(" : "");
    write_bare(speller, text, value, spelling);
    text_add(text, needs_brackets ? ")" : "");
}

void speller_write(Speller *speller, Text *text, const IrValue *value)
{
    if (value->op == IR_FAULT)
        write_fault(speller, text, value);
    else
        write_operand(speller, text, value, BINDS_ASSIGNMENT, false);
}

void speller_write_update(Speller *speller, Text *text, const IrValue *variable, const IrValue *value)
{
    const Spelling *spelling = spelling_of(speller, value);
    bool is_compound = spelling && !spelling->is_unsigned &&
                       (spelling->binding == BINDS_SUM || spelling->binding == BINDS_PRODUCT) &&
                       value->args[0] == variable;
    if (is_compound && value->op == IR_ADD && !ir_is_real(value->type) && ir_is_constant(value->args[1], 1)) {
        text_add(text, "++");
        return;
    }
    text_format(text, " %.*s= ", is_compound, is_compound ? spelling->text + strlen("$0 ") : "");
    speller_write(speller, text, is_compound ? value->args[1] : value);
}
