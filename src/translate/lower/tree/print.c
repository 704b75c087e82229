/* Prints the statement tree in the notation of ir/print.c. `=` names the result of an operation, `:=` assigns
 * a variable, and a nested operand stands in brackets. */
#include "translate/lower/tree/print.h"

#include "translate/ir/print.h"

typedef struct {
    Text text;
    TreeForm form;
    int depth;
} Printer;

static void print_operand(Printer *p, const IrValue *value);

static void print_operation(Printer *p, const IrValue *value)
{
    ir_print_operator(&p->text, value);
    for (uint32_t i = 0; i < value->arg_count; i++) {
        text_add(&p->text, i ? ", " : " ");
        print_operand(p, value->args[i]);
    }
}

static void print_operand(Printer *p, const IrValue *value)
{
    if (!value || p->form == TREE_RAW || is_variable(value) || ir_is_leaf(value)) {
        ir_print_operand(&p->text, value);
        return;
    }
    text_add(&p->text, "(");
    print_operation(p, value);
    text_add(&p->text, ")");
}

static void print_assignment(Printer *p, const Statement *statement)
{
    if (statement->declares || statement->kind == STATEMENT_DECLARE)
        ir_print_definition(&p->text, statement->variable);
    else
        ir_print_operand(&p->text, statement->variable);
    if (statement->kind == STATEMENT_DECLARE)
        return;
    text_add(&p->text, " := ");
    print_operand(p, statement->value);
}

static void print_loop_header(Printer *p, const Statement *loop)
{
    text_format(&p->text, "s%u: loop", loop->id);
    if (loop->unroll)
        text_format(&p->text, " unroll %u", loop->unroll);
    if (loop->start) {
        text_add(&p->text, " from ");
        print_assignment(p, loop->start);
    }
    if (loop->value) {
        text_add(&p->text, " while ");
        print_operand(p, loop->value);
    }
    if (loop->other) {
        text_add(&p->text, " step ");
        print_assignment(p, loop->other);
    }
}

/* Prints the statement without the statements inside it. */
static void print_head(Printer *p, const Statement *statement)
{
    const IrValue *value = statement->value;
    switch (statement->kind) {
    case STATEMENT_DO:
        if (value->type != IR_VOID) {
            ir_print_definition(&p->text, value);
            text_add(&p->text, " = ");
        }
        print_operation(p, value);
        break;
    case STATEMENT_ASSIGN:
    case STATEMENT_DECLARE: print_assignment(p, statement); break;
    case STATEMENT_IF:
        text_add(&p->text, "if ");
        print_operand(p, value);
        break;
    case STATEMENT_SCOPE: text_format(&p->text, "s%u: scope", statement->id); break;
    case STATEMENT_LOOP: print_loop_header(p, statement); break;
    case STATEMENT_EXIT: text_add(&p->text, "exit"); break;
    case STATEMENT_CONTINUE: text_add(&p->text, "continue"); break;
    case STATEMENT_RETURN:
        text_add(&p->text, value ? "return after " : "return");
        if (value)
            print_operation(p, value);
        break;
    }
    if (is_jump(statement) && statement->target)
        text_format(&p->text, " s%u", statement->target->id);
}

static void print_sequence(Printer *p, const Statement *first)
{
    p->depth++;
    for (const Statement *statement = first; statement; statement = statement->next) {
        text_format(&p->text, "%*s", 4 * p->depth, "");
        print_head(p, statement);
        const IrValue *made = result_of(statement);
        ir_print_line_end(&p->text, made ? made->name : NULL, statement->source);
        print_sequence(p, statement->body);
        if (statement->kind == STATEMENT_IF && statement->other) {
            text_format(&p->text, "%*selse\n", 4 * p->depth, "");
            print_sequence(p, statement->other);
        }
    }
    p->depth--;
}

const char *tree_print(Arena *arena, const Lowering *lowering, TreeForm form)
{
    Printer p = {.text = {.arena = arena}, .form = form};
    ir_print_signature(&p.text, lowering->function->signature);
    text_add(&p.text, "kernel:\n");
    print_sequence(&p, lowering->body);
    return text_string(&p.text);
}
