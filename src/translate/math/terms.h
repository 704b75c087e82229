/* The notation in which the Math functions are written. Each macro adds one exact operation to a routine and
 * gives its result, so one text serves floats and doubles, with lanes or without. An operand may be a plain
 * number of C, which takes the type of the operand beside it. */
#ifndef JCL_TRANSLATE_MATH_TERMS_H
#define JCL_TRANSLATE_MATH_TERMS_H

#include "translate/lower/tree/tree.h"
#include "translate/math/constants.h"

/* A routine that is being written. */
typedef struct {
    Cursor at;
    IrType type; /* float or double */
    uint32_t lanes;
    int digits;   /* of the significand, with its leading 1 */
    int bias;     /* of the exponent */
    bool flushes; /* arithmetic and comparisons may take a denormal for zero */
    const Constants *constants;
} Formula;

typedef struct {
    Formula *formula; /* null for a plain number */
    IrValue *value;
    double number;
} Term;

static inline Term term_itself(Term term)
{
    return term;
}

static inline Term term_plain(double number)
{
    return (Term){.number = number};
}

#define TERM(x) _Generic((x), Term : term_itself, default : term_plain)(x)

Term term_real(Formula *formula, double number);
Term term_integer(Formula *formula, IrType type, int64_t number);
/* At least one of the operands, and of the two that a SELECT chooses from, is not a plain number. */
Term term_apply(IrOp op, uint32_t count, const Term *operands);
/* A CONVERT or a BITCAST. */
Term term_cast(IrOp op, IrType type, Term term);
/* Gives `op` of x where `is_rare` holds, and `usual` elsewhere. With no rare lane it costs one test. */
Term term_unless_rare(Term usual, Term is_rare, IrOp op, Term x);
Term term_polynomial(const Polynomial *polynomial, Term x);

#define APPLY1(op, a) term_apply(op, 1, (Term[]){a})
#define APPLY2(op, a, b) term_apply(op, 2, (Term[]){TERM(a), TERM(b)})
#define APPLY3(op, a, b, c) term_apply(op, 3, (Term[]){TERM(a), TERM(b), TERM(c)})

#define ADD(a, b) APPLY2(IR_ADD, a, b)
#define SUB(a, b) APPLY2(IR_SUB, a, b)
#define MUL(a, b) APPLY2(IR_MUL, a, b)
#define DIV(a, b) APPLY2(IR_DIV, a, b)
#define FMA(a, b, c) APPLY3(IR_FMA, a, b, c)
#define NEG(a) APPLY1(IR_NEG, a)
#define ABS(a) APPLY1(IR_ABS, a)
#define SQRT(a) APPLY1(IR_SQRT, a)

#define AND(a, b) APPLY2(IR_AND, a, b)
#define OR(a, b) APPLY2(IR_OR, a, b)
#define XOR(a, b) APPLY2(IR_XOR, a, b)
#define NOT(a) APPLY1(IR_NOT, a)
#define SHL(a, b) APPLY2(IR_SHL, a, b)
#define SHR(a, b) APPLY2(IR_SHR, a, b)
#define USHR(a, b) APPLY2(IR_USHR, a, b)
/* These two are for integers. */
#define LEAST(a, b) APPLY2(IR_MIN, a, b)
#define GREATEST(a, b) APPLY2(IR_MAX, a, b)

#define EQUAL(a, b) APPLY2(IR_EQ, a, b)
#define UNEQUAL(a, b) APPLY2(IR_NE, a, b)
#define LESS(a, b) APPLY2(IR_LT, a, b)
#define GREATER(a, b) APPLY2(IR_GT, a, b)
#define SELECT(condition, a, b) APPLY3(IR_SELECT, condition, a, b)
#define CONVERT(type, a) term_cast(IR_CONVERT, type, a)

#endif
