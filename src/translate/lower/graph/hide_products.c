/* Keeps a driver from fusing a product that Java rounds.
 *
 * NVIDIA's assembler honours FP_CONTRACT OFF except where it finds both factors of a product to be constants,
 * often only after unrolling: it then folds the product into a following sum without rounding it (seen with
 * driver 580). So there such a product becomes fma(a, b, -0), which has the same bits, with a zero that no
 * compiler can see. The products inside a routine or a scalb are hidden by putting such a zero into its
 * operands.
 *
 * Its compiler also turns a division by a power of two into a product, and forgets FP_CONTRACT for that one.
 * So a literal divisor is inverted here, and any other that might be constant gets the zero too. It makes no
 * product of x + x or of an fma. */
#include "translate/lower/graph/hidden_zero.h"
#include "translate/lower/graph/passes.h"

#include <math.h>
#include <stdlib.h>

/* What a compiler might find a value to be, on some path. A product with zero needs no rounding. */
typedef enum { NEVER_CONSTANT, AT_MOST_ZERO, ANY_CONSTANT } Constancy;

static Constancy constancy_of(const uint8_t *known, const IrValue *value)
{
    if (value->op == IR_CONSTANT)
        return value->bits ? ANY_CONSTANT : AT_MOST_ZERO;
    /* A compiler has too many ways to find an integer constant, so any integer but a parameter may be one. */
    if (!ir_is_real(value->type) && value->op != IR_PARAMETER)
        return ANY_CONSTANT;
    return (Constancy)known[value->id];
}

static Constancy derive(const Signature *signature, const uint8_t *known, const IrValue *value)
{
    if (ir_is_access(value))
        return signature->memories.items[value->index].is_written ? ANY_CONSTANT : NEVER_CONSTANT;
    Constancy most = NEVER_CONSTANT;
    bool has_variable = false;
    for (uint32_t i = value->op == IR_SELECT; i < value->arg_count; i++) {
        Constancy argument = constancy_of(known, value->args[i]);
        most = argument > most ? argument : most;
        has_variable |= argument == NEVER_CONSTANT;
    }
    if (value->op == IR_PHI || value->op == IR_SELECT)
        return most;
    return has_variable ? NEVER_CONSTANT : ANY_CONSTANT;
}

static bool widen(uint8_t *known, const IrValue *value, Constancy constancy)
{
    if (constancy <= known[value->id])
        return false;
    known[value->id] = (uint8_t)constancy;
    return true;
}

static bool propagate(const IrFunction *function, uint8_t *known)
{
    bool changed = false;
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        for (const IrValue *value = function->blocks.items[b]->first; value; value = value->next) {
            /* Where `x == 7` holds, x is 7. */
            for (uint32_t i = 0; i < 2 && (value->op == IR_EQ || value->op == IR_NE); i++)
                changed |= widen(known, value->args[i], constancy_of(known, value->args[1 - i]));
            if (ir_is_real(value->type))
                changed |= widen(known, value, derive(function->signature, known, value));
        }
    }
    return changed;
}

typedef struct {
    const Lowering *lowering;
    const uint8_t *known;          /* a Constancy, by value id */
    IrValue *zeros[IR_DOUBLE + 1]; /* by type; null until one is needed */
} Hider;

static bool may_be_constant(const Hider *hider, const IrValue *value)
{
    return constancy_of(hider->known, value) == ANY_CONSTANT;
}

static bool may_both_be_constant(const Hider *hider, const IrValue *value)
{
    return may_be_constant(hider, value->args[0]) && may_be_constant(hider, value->args[1]);
}

static IrValue *zero_of(Hider *hider, IrType type)
{
    if (!hider->zeros[type])
        hider->zeros[type] = hidden_zero_new(hider->lowering->function, type);
    return hider->zeros[type];
}

static void hide_product(Hider *hider, IrValue *product)
{
    IrValue *args[] = {product->args[0], product->args[1], zero_of(hider, product->type)};
    product->op = IR_FMA;
    product->arg_count = COUNT_OF(args);
    product->args = arena_copy(hider->lowering->function->arena, args, COUNT_OF(args), sizeof *args);
}

static void hide_operand(Hider *hider, IrValue *user, uint32_t index)
{
    IrValue *zero = zero_of(hider, user->type == IR_FLOAT ? IR_INT : IR_LONG);
    IrBuilder ir = ir_builder_before(hider->lowering->function, user);
    user->args[index] = hidden_zero_mix(&ir, user->args[index], zero);
}

/* A literal stays, since it is folded rightly before the assembler sees it. */
static void hide_if_late_constant(Hider *hider, IrValue *user, uint32_t index)
{
    if (user->args[index]->op != IR_CONSTANT && may_be_constant(hider, user->args[index]))
        hide_operand(hider, user, index);
}

/* A compiler inverts only a power of two that is normal, and whose inverse is. */
static void hide_divisor(Hider *hider, IrValue *quotient)
{
    hide_if_late_constant(hider, quotient, 1);
    if (quotient->args[1]->op != IR_CONSTANT)
        return;
    int exponent;
    double divisor = ir_real_value(quotient->args[1]);
    if (fabs(frexp(divisor, &exponent)) == 0.5 &&
        abs(exponent - 1) < (quotient->type == IR_FLOAT ? 127 : 1023)) {
        quotient->op = IR_MUL;
        quotient->args[1] = ir_real(hider->lowering->function, quotient->type, 1 / divisor);
    }
}

static void hide(Hider *hider, IrValue *value)
{
    for (uint32_t i = 0; is_routine_call(value) && i < value->arg_count; i++)
        hide_if_late_constant(hider, value, i);
    if (!is_real_in_hardware(hider->lowering, value->type) || value->is_fast)
        return;
    /* This comes first, since it may leave a product. */
    if (value->op == IR_DIV)
        hide_divisor(hider, value);
    if (value->op == IR_MUL && may_both_be_constant(hider, value))
        hide_product(hider, value);
    else if (value->op == IR_SCALB && may_both_be_constant(hider, value))
        hide_operand(hider, value, 0);
}

void lower_hide_products(Lowering *lowering)
{
    IrFunction *function = lowering->function;
    if (!lowering->request->target.fuses_constant_products)
        return;
    uint8_t *known = ARENA_ARRAY(lowering->arena, uint8_t, function->value_count);
    while (propagate(function, known)) {
    }
    Hider hider = {.lowering = lowering, .known = known};
    for (uint32_t b = 0; b < function->blocks.count; b++)
        for (IrValue *value = function->blocks.items[b]->first; value; value = value->next)
            hide(&hider, value);
}
