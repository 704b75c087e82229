/* Keeps a driver from fusing a product that Java rounds.
 *
 * NVIDIA's assembler honours FP_CONTRACT OFF except where it finds both factors of a product to be constants,
 * often only after unrolling: it then folds the product into a following sum without rounding it (seen with
 * driver 580). So there such a product becomes fma(a, b, -0), which has the same bits, with a zero that no
 * compiler can see. The products inside a routine are hidden by putting such a zero into its operands.
 *
 * Its compiler also turns a division by a power of two into a product, and forgets FP_CONTRACT for that one.
 * So a literal divisor is inverted here, and any other that might be constant gets the zero too. */
#include "translate/ir/builder.h"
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

IrValue *lower_hidden_zero(IrFunction *function, IrType type)
{
    IrBlock *entry = function->blocks.items[0];
    IrBuilder ir = {.function = function, .block = entry, .before = entry->first};
    IrValue *zero = ir_binary(&ir, IR_MIN, ir_leaf(function, IR_GLOBAL_SIZE, IR_INT, 0), ir_int(&ir, 0));
    zero = ir_convert(&ir, type, zero);
    if (!ir_is_real(type))
        return zero;
    IrValue *negative = ir_unary(&ir, IR_NEG, zero);
    negative->name = "minusZero";
    return negative;
}

/* `zeros` is by type. */
static void hide(IrFunction *function, IrValue *product, IrValue **zeros)
{
    if (!zeros[product->type])
        zeros[product->type] = lower_hidden_zero(function, product->type);
    IrValue *args[] = {product->args[0], product->args[1], zeros[product->type]};
    product->op = IR_FMA;
    product->arg_count = COUNT_OF(args);
    product->args = arena_copy(function->arena, args, COUNT_OF(args), sizeof *args);
}

/* A literal stays, since it is folded rightly before the assembler sees it. */
static void hide_operands(IrFunction *function, const uint8_t *known, IrValue *call, uint32_t first,
                          IrValue **zeros)
{
    IrType bits = call->type == IR_FLOAT ? IR_INT : IR_LONG;
    for (uint32_t i = first; i < call->arg_count; i++) {
        if (call->args[i]->op == IR_CONSTANT || constancy_of(known, call->args[i]) != ANY_CONSTANT)
            continue;
        if (!zeros[bits])
            zeros[bits] = lower_hidden_zero(function, bits);
        IrBuilder ir = ir_builder_before(function, call);
        IrValue *hidden = ir_binary(&ir, IR_XOR, ir_bits_of(&ir, call->args[i]), zeros[bits]);
        call->args[i] = ir_build(&ir, IR_BITCAST, call->type, 1, &hidden);
    }
}

/* A compiler inverts only a power of two that is normal, and whose inverse is. */
static void hide_divisor(IrFunction *function, const uint8_t *known, IrValue *quotient, IrValue **zeros)
{
    hide_operands(function, known, quotient, 1, zeros);
    if (quotient->args[1]->op != IR_CONSTANT)
        return;
    int exponent;
    double divisor = ir_real_value(quotient->args[1]);
    if (fabs(frexp(divisor, &exponent)) == 0.5 &&
        abs(exponent - 1) < (quotient->type == IR_FLOAT ? 127 : 1023)) {
        quotient->op = IR_MUL;
        quotient->args[1] = ir_real(function, quotient->type, 1 / divisor);
    }
}

static void hide_in(Lowering *lowering, const uint8_t *known, IrValue *value, IrValue **zeros)
{
    IrFunction *function = lowering->function;
    bool is_exact = (value->op == IR_MUL || value->op == IR_DIV) &&
                    is_real_in_hardware(lowering, value->type) && !value->is_fast;
    if (is_exact && value->op == IR_DIV)
        hide_divisor(function, known, value, zeros);
    if (is_exact && value->op == IR_MUL && constancy_of(known, value->args[0]) == ANY_CONSTANT &&
        constancy_of(known, value->args[1]) == ANY_CONSTANT)
        hide(function, value, zeros);
    else if (is_routine_call(value))
        hide_operands(function, known, value, 0, zeros);
}

void lower_hide_products(Lowering *lowering)
{
    IrFunction *function = lowering->function;
    if (!lowering->request->target.fuses_constant_products)
        return;
    uint8_t *known = ARENA_ARRAY(lowering->arena, uint8_t, function->value_count);
    while (propagate(function, known)) {
    }
    IrValue *zeros[IR_DOUBLE + 1] = {0};
    for (uint32_t b = 0; b < function->blocks.count; b++)
        for (IrValue *value = function->blocks.items[b]->first; value; value = value->next)
            hide_in(lowering, known, value, zeros);
}
