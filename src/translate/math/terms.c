/* Adds the operations of a formula to its routine's raw tree. */
#include "translate/math/terms.h"

enum { MAX_OPERANDS = 3 };

static Term constant(Formula *formula, IrValue *scalar)
{
    return (Term){.formula = formula, .value = add_splat(&formula->at, scalar, formula->lanes)};
}

Term term_real(Formula *formula, double number)
{
    return constant(formula, ir_real(formula->at.lowering->function, formula->type, number));
}

Term term_integer(Formula *formula, IrType type, int64_t number)
{
    return constant(formula, ir_constant(formula->at.lowering->function, type, number));
}

static IrValue *value_of(Formula *formula, IrType type, Term term)
{
    if (term.formula)
        return term.value;
    if (ir_is_real(type))
        return term_real(formula, term.number).value;
    return term_integer(formula, type, (int64_t)term.number).value;
}

static Term add_operation(Formula *formula, IrOp op, IrType type, uint32_t count, IrValue *const *args)
{
    IrValue *value = expression_new(formula->at.lowering, op, type, count, args);
    value->lanes = formula->lanes;
    return (Term){.formula = formula, .value = add_value(&formula->at, value)};
}

Term term_apply(IrOp op, uint32_t count, const Term *operands)
{
    const Term *typed = &operands[op == IR_SELECT];
    while (!typed->formula)
        typed++;
    IrType type = typed->value->type;
    IrRule rule = IR_OPS[op].rule;
    IrValue *args[MAX_OPERANDS];
    for (uint32_t i = 0; i < count; i++) {
        args[i] = value_of(typed->formula, rule == RULE_SHIFT && i ? IR_INT : type, operands[i]);
        /* A name keeps a value out of the arm of a `?:`, for which a driver might branch. */
        if (op == IR_SELECT && i && args[i]->arg_count && args[i]->op != IR_VECTOR)
            args[i]->name = "choice";
    }
    return add_operation(typed->formula, op, rule == RULE_COMPARE ? IR_BOOL : type, count, args);
}

Term term_cast(IrOp op, IrType type, Term term)
{
    return term.value->type == type ? term : add_operation(term.formula, op, type, 1, &term.value);
}

Term term_unless_rare(Term usual, Term is_rare, IrOp op, Term x)
{
    Formula *formula = x.formula;
    Cursor *at = &formula->at;
    IrValue *result = tree_variable_new(at->lowering, formula->type, formula->lanes, "result");
    add_assign(at, result, usual.value);
    Statement *branch = add_if(at, formula->lanes ? add_unary(at, IR_ANY, is_rare.value) : is_rare.value);
    Cursor arm = cursor_in(at, &branch->body);
    IrValue *rare = add_unary(&arm, op, x.value);
    add_assign(&arm, result, formula->lanes ? add_select(&arm, is_rare.value, rare, result) : rare);
    return (Term){.formula = formula, .value = result};
}

Term term_polynomial(const Polynomial *polynomial, Term x)
{
    Term sum = TERM(polynomial->coefficients[polynomial->count - 1]);
    for (int k = polynomial->count - 2; k >= 0; k--)
        sum = FMA(sum, x, polynomial->coefficients[k]);
    return sum;
}
