/* The types, words and operations of OpenCL C. */
#include "translate/emit/dialect.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BOOL = 1 << IR_BOOL,
    INT = 1 << IR_INT,
    FLOAT = 1 << IR_FLOAT,
    DOUBLE = 1 << IR_DOUBLE,
    INTEGER = INT | 1 << IR_LONG,
    REAL = FLOAT | DOUBLE,
    WIDE = 1 << IR_LONG | DOUBLE,
    ANY = 1 << IR_VOID | BOOL | INTEGER | REAL,
};

enum {
    ALWAYS = 0,
    SCALAR = 1 << 0,
    VECTOR = 1 << 1,
    MAY_WRAP = 1 << 2,
    POSITIVE_DIVISOR = 1 << 3, /* a constant one */
    FAST = 1 << 4,
    FAST_ON_GPU = 1 << 5,    /* a CPU's native functions are no faster, and take no vectors whole */
    LOOSE_DIVISION = 1 << 6, /* the target's float division and square root are not exact */
    NARROW = 1 << 7,         /* the memory's elements are smaller than an int */
    ON_CPU = 1 << 8,
    HAS_DOUBLES = 1 << 9,
    VOLATILE = 1 << 10,
    VOLTA_PTX = 1 << 11,
    GLOBAL = 1 << 12,   /* the memory is */
    UNSIGNED = 1 << 13, /* always met; it marks a spelling whose result is unsigned */
    OUTLINED = 1 << 14, /* likewise marks a helper that is not to be inlined */
    LACKS_FMA = 1 << 15,
    FEIGNS_FLUSHING = 1 << 16,
};

typedef struct {
    IrOp op;
    unsigned results, operands, conditions;
    Spelling spelling;
} Row;

#define INLINE(op, results, operands, conditions, binding, text) \
    {IR_##op,                                                    \
     results,                                                    \
     operands,                                                   \
     conditions,                                                 \
     {text, NULL, BINDS_##binding, ((conditions)&UNSIGNED) != 0, IS_SOFTWARE, false}},
#define HELPER(op, results, operands, conditions, body) \
    {IR_##op,                                           \
     results,                                           \
     operands,                                          \
     conditions,                                        \
     {NULL, body, BINDS_PRIMARY, false, IS_SOFTWARE, ((conditions)&OUTLINED) != 0}},

static const Row ROWS[] = {
#define IS_SOFTWARE false
#include "translate/emit/opencl/opencl.def"
#undef IS_SOFTWARE
#define IS_SOFTWARE true
#include "translate/emit/opencl/software.def"
};

static const DialectFunction FUNCTIONS[] = {
#define FUNCTION(name, head, body) {"jcl_" #name, head, body},
#include "translate/emit/opencl/arithmetic.def"
};

static IrType operand_type(const IrValue *value)
{
    return value->arg_count ? value->args[0]->type : IR_VOID;
}

static bool is_positive_constant(const IrValue *value)
{
    if (value->op == IR_VECTOR && value->arg_count == 1)
        value = value->args[0];
    return value->op == IR_CONSTANT && value->bits > 0;
}

static unsigned conditions_met(const Lowering *lowering, const IrValue *value)
{
    const Target *target = &lowering->request->target;
    return UNSIGNED | OUTLINED | (target->lacks_fma ? LACKS_FMA : 0) | (value->lanes ? VECTOR : SCALAR) |
           (value->never_wraps ? 0 : MAY_WRAP) |
           (value->arg_count == 2 && is_positive_constant(value->args[1]) ? POSITIVE_DIVISOR : 0) |
           (value->is_fast ? FAST : 0) | (value->is_fast && !target->is_cpu ? FAST_ON_GPU : 0) |
           (target->has_exact_float_division ? 0 : LOOSE_DIVISION) | (target->is_cpu ? ON_CPU : 0) |
           (target->has_doubles ? HAS_DOUBLES : 0) | (value->is_volatile ? VOLATILE : 0) |
           (target->has_volta_ptx ? VOLTA_PTX : 0) | (target->feigns_flushing ? FEIGNS_FLUSHING : 0) |
           (ir_is_access(value) && strcmp(dialect_space(memory_of(lowering, value)), "global") == 0 ? GLOBAL
                                                                                                    : 0) |
           (ir_is_access(value) && element_size(memory_of(lowering, value)->element) < 4 ? NARROW : 0);
}

static bool needs_software(const Target *target, const IrValue *value)
{
    if (ir_has_trait(value, TRAIT_ATOMIC) && value->type == IR_LONG)
        return !target->has_long_atomics;
    if (ir_involves(value, IR_DOUBLE) && !target->has_doubles)
        return !ir_only_moves_bits(value) && !ir_is_leaf(value);
    if (value->is_guarded || value->is_fast || value->type != IR_FLOAT)
        return value->is_guarded;
    if (value->op == IR_DIV || value->op == IR_SQRT)
        return !target->has_exact_float_division && !target->has_doubles;
    return value->op == IR_FMA && target->lacks_fma;
}

const Spelling *dialect_spelling(const Lowering *lowering, const IrValue *value)
{
    unsigned met = conditions_met(lowering, value);
    bool is_software = needs_software(&lowering->request->target, value);
    for (const Row *row = ROWS; row < ROWS + COUNT_OF(ROWS); row++)
        if (row->op == value->op && row->spelling.is_software == is_software &&
            (row->results >> value->type & 1) && (row->operands >> operand_type(value) & 1) &&
            !(row->conditions & ~met))
            return &row->spelling;
    return NULL;
}

const DialectFunction *dialect_next_function(const char **text)
{
    for (const char *call; (call = strstr(*text, "jcl_"));) {
        size_t length = strcspn(call, "(");
        *text = call + length;
        for (const DialectFunction *function = FUNCTIONS; function < FUNCTIONS + COUNT_OF(FUNCTIONS);
             function++)
            if (strlen(function->name) == length && memcmp(function->name, call, length) == 0)
                return function;
    }
    return NULL;
}

const char *dialect_type(const Lowering *lowering, IrType type, uint32_t lanes)
{
    static const char *const NAMES[] = {"void", "bool", "int", "long", "float", "double"};
    if (type == IR_DOUBLE && !lowering->request->target.has_doubles)
        type = IR_LONG;
    if (!lanes || type == IR_VOID)
        return NAMES[type];
    return arena_format(lowering->arena, "%s%u", NAMES[type == IR_BOOL ? IR_INT : type], lanes);
}

static IrType integer_like(IrType type)
{
    return type == IR_LONG || type == IR_DOUBLE ? IR_LONG : IR_INT;
}

const char *dialect_placeholder(const Lowering *lowering, const IrValue *value, char letter)
{
    Arena *arena = lowering->arena;
    IrType operand = operand_type(value);
    uint32_t lanes = value->arg_count ? value->args[0]->lanes : 0;
    switch (letter) {
    case 'T': return dialect_type(lowering, value->type, value->lanes);
    case 'R': return dialect_type(lowering, integer_like(value->type), value->lanes);
    case 'A': return dialect_type(lowering, operand, lanes);
    case 'S': return dialect_type(lowering, integer_like(operand), lanes);
    case 'U': return arena_format(arena, "u%s", dialect_type(lowering, integer_like(operand), lanes));
    case 'W': return integer_like(operand) == IR_LONG ? "64" : "32";
    case 'F': return operand == IR_DOUBLE ? "0x7ff0000000000000L" : "0x7f800000";
    case 'G': return operand == IR_DOUBLE ? "LONG_MAX" : "INT_MAX";
    case 'D': return operand == IR_DOUBLE ? "52" : "23";
    case 'N': return value->lanes ? arena_format(arena, "%u", value->lanes) : "";
    case 'E': return dialect_element(lowering, memory_of(lowering, value));
    case 'Q': return dialect_space(memory_of(lowering, value));
    case 'I': return arena_format(arena, "%u", value->index);
    case 'X': return arena_format(arena, "%x", value->index);
    case 'P': return integer_like(value->type) == IR_LONG ? "atom" : "atomic";
    default: fail(arena->failure, FAILURE_INTERNAL, "the dialect has no placeholder $%c", letter);
    }
}

static bool is_listed(const char *list, const char *word, size_t length)
{
    for (size_t size; *list; list += size + 1)
        if ((size = strcspn(list, " ")) == length && memcmp(list, word, length) == 0)
            return true;
    return false;
}

bool dialect_reserves(const char *word)
{
    static const char TYPES[] =
        "bool char uchar short ushort int uint long ulong half float double quad ulonglong ";
    static const char WORDS[] =
        "asm auto break case complex const constant continue default defined do else enum extern false "
        "for generic global goto if imaginary inline kernel local pipe private register restrict return "
        "signed sizeof static struct switch true typedef typeof uniform union unsigned void volatile "
        "while "
        /* Macros of the drivers' compilers. */
        "i386 linux unix "
        /* What opencl.def and the kernel's frame call by name. */
        "acos asin atan atan2 barrier cbrt ceil clamp clz copysign cos cosh exp exp10 exp2 expm1 fabs "
        "floor fma fmax fmin fmod hypot log log10 log1p log2 mad max min nextafter parameters popcount "
        "pow remainder rint rsqrt sin sinh sqrt tan tanh " FAULT_RECORD_NAME " ";
    size_t stem = strcspn(word, "0123456789");
    return is_listed(TYPES, word, stem) || is_listed("vload vstore ", word, stem) ||
           is_listed(WORDS, word, strlen(word));
}

/* The fewest digits that read back as the same number, with a point whatever the locale prints. */
static void write_finite(Text *text, double number, bool is_float)
{
    char digits[48];
    int precision = fabs(number) >= 1 && fabs(number) < 1e7 ? 7 : 1;
    do
        (void)snprintf(digits, sizeof digits, "%.*g", precision++, number);
    while (is_float ? strtof(digits, NULL) != (float)number : strtod(digits, NULL) != number);
    size_t whole = strspn(digits, "-0123456789");
    const char *rest = digits + whole + strcspn(digits + whole, "0123456789e");
    text_format(text, "%.*s.%s%s%s", (int)whole, digits, *rest && *rest != 'e' ? "" : "0", rest,
                is_float ? "f" : "");
}

void dialect_write_constant(Text *text, const Lowering *lowering, const IrValue *constant)
{
    long long bits = constant->bits;
    bool is_int = constant->type == IR_INT;
    if (constant->type == IR_BOOL)
        text_add(text, bits ? "true" : "false");
    else if (constant->type == IR_DOUBLE && !lowering->request->target.has_doubles)
        text_format(text, "as_long(0x%llxUL)", bits);
    else if (ir_is_real(constant->type) && isfinite(ir_real_value(constant)))
        write_finite(text, ir_real_value(constant), constant->type == IR_FLOAT);
    else if (ir_is_real(constant->type))
        text_format(text, constant->type == IR_FLOAT ? "as_float(0x%llxu)" : "as_double(0x%llxUL)", bits);
    else if (bits == (is_int ? INT32_MIN : INT64_MIN))
        text_add(text, is_int ? "(-2147483647 - 1)" : "(-9223372036854775807L - 1)");
    else
        text_format(text, "%lld%s", bits, is_int ? "" : "L");
}

bool dialect_write_sign_change(Text *text, const Lowering *lowering, const IrValue *value, bool to_unsigned)
{
    bool is_call = value->lanes || !to_unsigned;
    text_format(text, is_call ? "as_%s%s" : "(%s%s)", to_unsigned ? "u" : "",
                dialect_type(lowering, value->type, value->lanes));
    return is_call;
}
