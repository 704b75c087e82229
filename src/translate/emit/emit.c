/* Prints the statements of a final tree in C syntax. */
#include "translate/emit/emit.h"

#include "translate/emit/calls.h"
#include "translate/lower/tree/routine.h"

typedef struct {
    Speller speller;
    Text text;
    uint32_t depth;
    const SourcePoint *noted; /* the line that a comment named last */
    const Part *part;         /* null in the kernel's own function */
    uint32_t enclosures;      /* the scopes and loops of this function that are open */
} Emitter;

static void write_sequence(Emitter *e, const Statement *statement, const Statement *end);

static void start_line(Emitter *e)
{
    text_format(&e->text, "%*s", (int)(4 * e->depth), "");
}

static void end_line(Emitter *e, const SourcePoint *source)
{
    if (source && source->file && source->line &&
        (!e->noted || e->noted->line != source->line || e->noted->file != source->file)) {
        text_format(&e->text, " // %s:%d", names_for_comment(e->text.arena, source->file), source->line);
        e->noted = source;
    }
    text_add(&e->text, "\n");
}

static void write_assignment(Emitter *e, const Statement *statement)
{
    const IrValue *variable = statement->variable;
    if ((statement->declares || statement->kind == STATEMENT_DECLARE) &&
        !bitset_has(e->speller.indirect, variable->id))
        calls_write_type(&e->speller, &e->text, variable);
    speller_write(&e->speller, &e->text, variable);
    if (statement->value)
        speller_write_update(&e->speller, &e->text, variable, statement->value);
}

/* A jump that leaves a part returns its kind, and the caller carries it on. */
static void write_jump(Emitter *e, StatementKind kind)
{
    if (e->part && (kind == STATEMENT_RETURN || !e->enclosures))
        text_format(&e->text, "return %d;", (int)kind);
    else
        text_add(&e->text, kind == STATEMENT_EXIT       ? "break;"
                           : kind == STATEMENT_CONTINUE ? "continue;"
                                                        : "return;");
}

/* From the opening brace to the closing one. */
static void write_block(Emitter *e, const Statement *first, const SourcePoint *source)
{
    text_add(&e->text, "{");
    end_line(e, source);
    e->depth++;
    write_sequence(e, first, NULL);
    e->depth--;
    start_line(e);
    text_add(&e->text, "}");
}

static void write_if(Emitter *e, const Statement *branch)
{
    for (;; branch = branch->other) {
        text_add(&e->text, "if (");
        speller_write(&e->speller, &e->text, branch->value);
        text_add(&e->text, ") ");
        write_block(e, branch->body, branch->source);
        if (!branch->other)
            return;
        text_add(&e->text, " else ");
        if (!is_lone_if(branch->other) || part_called_at(e->speller.lowering, e->part, branch->other))
            break;
    }
    write_block(e, branch->other, NULL);
}

static void write_loop(Emitter *e, const Statement *loop)
{
    if (loop->is_vectorised || e->speller.lowering->request->target.reorders_sums) {
        text_format(&e->text, "#pragma clang loop vectorize(%s)\n",
                    loop->is_vectorised ? "enable" : "disable");
        start_line(e);
    }
    if (loop->unroll) {
        text_format(&e->text, "#pragma unroll %u\n", loop->unroll);
        start_line(e);
    }
    text_add(&e->text, loop->other ? "for (" : "while (");
    if (loop->start)
        write_assignment(e, loop->start);
    text_add(&e->text, loop->other ? "; " : "");
    if (loop->value)
        speller_write(&e->speller, &e->text, loop->value);
    else
        text_add(&e->text, "true");
    if (loop->other) {
        text_add(&e->text, "; ");
        write_assignment(e, loop->other);
    }
    text_add(&e->text, ") ");
    write_block(e, loop->body, loop->source);
}

static void write_statement(Emitter *e, const Statement *statement)
{
    if (statement->kind == STATEMENT_DECLARE && bitset_has(e->speller.indirect, statement->variable->id))
        return;
    bool encloses = statement->kind == STATEMENT_LOOP || statement->kind == STATEMENT_SCOPE;
    e->enclosures += encloses;
    start_line(e);
    switch (statement->kind) {
    case STATEMENT_IF: write_if(e, statement); break;
    case STATEMENT_LOOP: write_loop(e, statement); break;
    case STATEMENT_SCOPE:
        text_add(&e->text, "do ");
        write_block(e, statement->body, NULL);
        text_add(&e->text, " while (false);");
        break;
    case STATEMENT_ASSIGN:
    case STATEMENT_DECLARE:
        write_assignment(e, statement);
        text_add(&e->text, ";");
        break;
    case STATEMENT_DO:
        speller_write(&e->speller, &e->text, statement->value);
        text_add(&e->text, ";");
        break;
    case STATEMENT_EXIT:
    case STATEMENT_CONTINUE:
    case STATEMENT_RETURN:
        if (statement->value) {
            speller_write(&e->speller, &e->text, statement->value);
            text_add(&e->text, ";\n");
            start_line(e);
        }
        write_jump(e, statement->kind);
        break;
    }
    e->enclosures -= encloses;
    end_line(e, statement->kind == STATEMENT_DO ? statement->source : NULL);
}

static void write_call(Emitter *e, const Part *part)
{
    for (uint32_t i = 0; i < part->declared.count; i++)
        write_statement(e, &(Statement){.kind = STATEMENT_DECLARE, .variable = part->declared.items[i]});
    start_line(e);
    if (part->jumps)
        text_format(&e->text, "int jcl_jump%u = ", part->number);
    calls_write_call(&e->speller, &e->text, part);
    text_add(&e->text, ";");
    end_line(e, part->first->source);
    for (int kind = STATEMENT_EXIT; kind <= STATEMENT_RETURN; kind++)
        if (part->jumps >> kind & 1) {
            start_line(e);
            text_format(&e->text, "if (jcl_jump%u == %d) ", part->number, kind);
            write_jump(e, (StatementKind)kind);
            end_line(e, NULL);
        }
}

static void write_sequence(Emitter *e, const Statement *statement, const Statement *end)
{
    while (statement != end) {
        const Part *called = part_called_at(e->speller.lowering, e->part, statement);
        if (called)
            write_call(e, called);
        else
            write_statement(e, statement);
        statement = called ? called->end : statement->next;
    }
}

static void write_part(Emitter *e, const Part *part)
{
    e->part = part;
    calls_write_head(&e->speller, &e->text, part);
    calls_set_inside(&e->speller, part, true);
    write_sequence(e, part->first, part->end);
    calls_set_inside(&e->speller, part, false);
    text_add(&e->text, part->jumps ? "    return 0;\n}\n\n" : "}\n\n");
    e->part = NULL;
    e->noted = NULL;
}

/* Adds it to the kernel's helpers, after those that it uses itself. */
static void write_routine(Speller *kernel, const Lowering *routine)
{
    Emitter e = {.speller = speller_new(routine), .text = {.arena = routine->arena}, .depth = 1};
    e.speller.defined_helpers = kernel->defined_helpers;
    speller_write_routine_head(&e.speller, &e.text, routine_is_inlined(routine) && !kernel->lowering->parts);
    write_sequence(&e, routine->body, NULL);
    kernel->defined_helpers = e.speller.defined_helpers;
    text_format(&kernel->helpers, "%s\n%s}\n", text_string(&e.speller.helpers), text_string(&e.text));
}

void emit_program(const Lowering *lowering)
{
    Variant *variant = lowering->variant;
    variant->kernel_name = names_of_kernel(&variant->arena, lowering->function->signature->class_name);
    Emitter e = {.speller = speller_new(lowering), .text = {.arena = lowering->arena}, .depth = 1};
    for (uint32_t r = 0; r < lowering->routines.count; r++)
        write_routine(&e.speller, lowering->routines.items[r]);
    for (uint32_t i = 0; lowering->parts && i < lowering->parts->all.count; i++)
        if (lowering->parts->all.items[i]->model == lowering->parts->all.items[i])
            write_part(&e, lowering->parts->all.items[i]);
    dialect_write_kernel_head(&e.text, lowering, e.speller.argument_names, e.speller.memory_names);
    write_sequence(&e, lowering->body, NULL);
    Text preamble = {.arena = lowering->arena};
    dialect_write_preamble(&preamble, lowering);
    variant->source = arena_format(&variant->arena, "%s%s\n%s}\n", text_string(&preamble),
                                   text_string(&e.speller.helpers), text_string(&e.text));
}

bool emit_can_spell(const Lowering *lowering, const IrValue *operation)
{
    if (!is_routine_call(operation))
        return dialect_spelling(lowering, operation) != NULL;
    /* A routine is made of exact operations, and these two are the first that a device may lack. */
    IrValue *args[] = {operation->args[0], operation->args[0], operation->args[0]};
    IrValue fused = {
        .op = IR_FMA, .type = operation->type, .lanes = operation->lanes, .arg_count = 3, .args = args};
    IrValue quotient = fused;
    quotient.op = IR_DIV;
    quotient.arg_count = 2;
    return dialect_spelling(lowering, &fused) && dialect_spelling(lowering, &quotient);
}
