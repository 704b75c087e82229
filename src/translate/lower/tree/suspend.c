/* Makes barriers safe that items may skip. OpenCL demands that a whole group reaches each barrier. Java does
 * not: an item may fault, return early, or wait at another barrier than its neighbours. Where barriers.c
 * finds no cheaper way, the kernel runs in rounds around one barrier that every item reaches:
 *
 *     for (round = 1;; round++) {
 *         each item runs from where it was suspended to its next barrier, or to its end
 *         barrier
 *         all leave if an item faulted, or if none is waiting
 *     }
 *
 * That is what the Java fallback does too, and no item ever reads what a faulted one failed to write.
 *
 * Items report that they wait or have faulted through *notes*, which are ints in local memory. If the
 * kernel's own arrays fill local memory, the group borrows an element of one of them between rounds, at the
 * price of more barriers. */
#include "translate/lower/tree/passes.h"

/* `resume` is RUNNING, or the number of the barrier to go on from, or FINISHED. */
enum { RUNNING = 0, FINISHED = INT32_MAX };
/* Each note holds the last round in which it was true. Rounds alternate between two sets of notes, so that a
 * quick item cannot overwrite what a slow one has yet to read. */
enum { NOTE_WAITING = 0, NOTE_FAULTED = 2, NOTE_COUNT = 4, NOTE_IN_TEAM = 4, NOTE_COUNT_WITH_TEAMS = 6 };

typedef struct {
    Lowering *lowering;
    IrValue *resume, *round;
    Statement *turn;      /* the scope that an item leaves when it is suspended */
    uint32_t notes;       /* the local memory that holds them, or that lends an element */
    IrValue *has_faulted; /* null unless an element is borrowed */
    IrValue *must_wait;   /* null without teams; else whether an item was at a team's barrier last round */
    uint32_t barrier_count;
    uint32_t piece;      /* counts the stretches of code that hold no barrier */
    uint32_t *pieces;    /* by value id, the one that mentions it, or UINT32_MAX for several */
    Cursor *before_loop; /* where variables that outlive a round are set up */
} Suspender;

static IrValue *compare_resume(const Suspender *s, IrOp op, int64_t number)
{
    return expression_binary(s->lowering, op, s->resume, lowering_int(s->lowering, number));
}

static IrValue *note_position(const Suspender *s, int note)
{
    IrValue *parity = expression_binary(s->lowering, IR_AND, s->round, lowering_int(s->lowering, 1));
    return note ? expression_binary(s->lowering, IR_OR, parity, lowering_int(s->lowering, note)) : parity;
}

static IrValue *compare_note(const Suspender *s, IrOp op, int note)
{
    IrValue *load = expression_unary(s->lowering, IR_LOAD, note_position(s, note));
    load->index = s->notes;
    return expression_binary(s->lowering, op, load, s->round);
}

/* If local memory is full, picks the local array that lends its first element, and returns true. An array
 * that is an argument always has an element. */
static bool find_lender(Suspender *s)
{
    const Variant *variant = s->lowering->variant;
    for (uint32_t i = 0; s->lowering->request->is_local_memory_full && i < variant->arguments.count; i++)
        if (variant->arguments.items[i].kind == ARGUMENT_LOCAL) {
            s->notes = variant->arguments.items[i].index;
            s->lowering->function->signature->memories.items[s->notes].is_written = true;
            return true;
        }
    return false;
}

/* The items that meet the condition store the value in the borrowed element, and all wait for that. */
static void add_ballot(const Suspender *s, Cursor *at, IrValue *condition, IrValue *value)
{
    Cursor arm = cursor_in(at, &add_if(at, condition)->body);
    add_store(&arm, s->notes, lowering_int(s->lowering, 0), value);
    add_barrier(at);
}

/* Adds a poll of the group through the borrowed element, which is restored afterwards. Returns the condition
 * that an item has faulted or none is waiting. */
static IrValue *poll_in_borrowed_element(const Suspender *s, Cursor *at)
{
    Lowering *lowering = s->lowering;
    IrType type = ir_type_of(lowering->function->signature->memories.items[s->notes].element);
    IrValue *zero = ir_constant(lowering->function, type, 0);
    IrValue *one = expression_unary(lowering, IR_CONVERT, lowering_int(lowering, 1));
    one->type = type;
    IrValue *element = expression_new(lowering, IR_LOAD, type, 1, (IrValue *[]){lowering_int(lowering, 0)});
    element->index = s->notes;
    IrValue *saved = tree_variable_new(lowering, type, 0, "borrowed");
    IrValue *verdict = tree_variable_new(lowering, type, 0, "goesOn");
    add_assign(at, saved, element);
    add_barrier(at);
    add_store(at, s->notes, lowering_int(lowering, 0), zero);
    add_barrier(at);
    add_ballot(s, at, compare_resume(s, IR_NE, FINISHED), type == IR_INT ? lowering_int(lowering, 1) : one);
    add_ballot(s, at, expression_binary(lowering, IR_NE, s->has_faulted, lowering_int(lowering, 0)), zero);
    add_assign(at, verdict, expression_like(lowering, element, element->args));
    add_barrier(at);
    add_store(at, s->notes, lowering_int(lowering, 0), saved);
    add_barrier(at);
    return expression_binary(lowering, IR_EQ, verdict, zero);
}

static IrValue *poll_in_notes(const Suspender *s)
{
    return expression_binary(s->lowering, IR_OR, compare_note(s, IR_NE, NOTE_WAITING),
                             compare_note(s, IR_EQ, NOTE_FAULTED));
}

static void mention(Suspender *s, IrValue *value)
{
    if (!value)
        return;
    if (!is_variable(value)) {
        for (uint32_t i = 0; i < value->arg_count; i++)
            mention(s, value->args[i]);
        return;
    }
    uint32_t *piece = &s->pieces[value->id];
    if (*piece && *piece != s->piece && *piece != UINT32_MAX)
        add_assign(s->before_loop, value, ir_constant(s->lowering->function, value->type, 0));
    *piece = *piece && *piece != s->piece ? UINT32_MAX : s->piece;
}

static void end_turn_instead_of_returning(Suspender *s, Statement *statement)
{
    if (statement->value) {
        Cursor at = tree_exit_after_fault(s->lowering, statement, s->turn);
        if (s->has_faulted)
            add_assign(&at, s->has_faulted, lowering_int(s->lowering, 1));
        else
            add_store(&at, s->notes, note_position(s, NOTE_FAULTED), s->round);
        return;
    }
    add_jump(&(Cursor){s->lowering, &statement->next, NULL}, STATEMENT_EXIT, s->turn);
    statement->kind = STATEMENT_ASSIGN;
    statement->variable = s->resume;
    statement->value = lowering_int(s->lowering, FINISHED);
}

/* Moves the statements up to the next one that holds a barrier, and returns that one. */
static Statement *add_piece(Suspender *s, Cursor *at, Statement *first)
{
    Statement **end = &first;
    while (*end && !tree_count_barriers(*end))
        end = &(*end)->next;
    Statement *rest = *end;
    *end = NULL;
    s->piece++;
    Statements all = tree_list(s->lowering, first);
    for (uint32_t i = 0; i < all.count; i++) {
        mention(s, all.items[i]->variable);
        mention(s, all.items[i]->value);
        if (all.items[i]->kind == STATEMENT_RETURN)
            end_turn_instead_of_returning(s, all.items[i]);
    }
    /* The code after the last barrier of a sequence needs no guard, because only a running item gets
     * there. */
    if (first && rest)
        add_if(at, compare_resume(s, IR_EQ, RUNNING))->body = first;
    else
        *at->place = first;
    return rest;
}

static void add_suspension(Suspender *s, Cursor *at, bool is_of_team)
{
    IrValue *waits = compare_resume(s, IR_EQ, RUNNING);
    if (s->must_wait && !is_of_team)
        waits = expression_binary(s->lowering, IR_OR, waits, s->must_wait);
    Cursor arm = cursor_in(at, &add_if(at, waits)->body);
    if (is_of_team)
        add_store(&arm, s->notes, note_position(s, NOTE_IN_TEAM), s->round);
    add_assign(&arm, s->resume, lowering_int(s->lowering, ++s->barrier_count));
    if (!s->has_faulted)
        add_store(&arm, s->notes, note_position(s, NOTE_WAITING), s->round);
    add_jump(&arm, STATEMENT_EXIT, s->turn);
    add_assign(at, s->resume, lowering_int(s->lowering, RUNNING));
}

static void make_resumable(Suspender *s, Statement **sequence);

static void make_construct_resumable(Suspender *s, Statement *construct)
{
    mention(s, construct->value);
    make_resumable(s, &construct->body);
    if (construct->kind == STATEMENT_IF) {
        IrValue *args[] = {compare_resume(s, IR_EQ, RUNNING), construct->value,
                           compare_resume(s, IR_LE, s->barrier_count)};
        construct->value = expression_new(s->lowering, IR_SELECT, IR_BOOL, 3, args);
    }
    make_resumable(s, &construct->other);
}

static void make_resumable(Suspender *s, Statement **sequence)
{
    Statement *rest = *sequence;
    *sequence = NULL;
    Cursor at = {s->lowering, sequence, NULL};
    for (Statement *holder; (holder = add_piece(s, &at, rest));) {
        rest = holder->next;
        holder->next = NULL;
        at.source = holder->source;
        Statement *guard =
            add_if(&at, compare_resume(s, IR_LE, s->barrier_count + tree_count_barriers(holder)));
        Cursor inside = cursor_in(&at, &guard->body);
        s->piece++;
        if (is_barrier(holder))
            add_suspension(s, &inside, holder->value->index == BARRIER_OF_TEAM);
        else
            make_construct_resumable(s, add_statement(&inside, holder));
    }
}

static void add_rounds(Suspender *s, Cursor *at, Statement *kernel)
{
    Lowering *lowering = s->lowering;
    Statement *loop = add_new(at, STATEMENT_LOOP);
    Cursor body = cursor_in(at, &loop->body);
    Cursor turn = cursor_in(at, &add_if(&body, compare_resume(s, IR_NE, FINISHED))->body);
    add_statement(&turn, s->turn)->body = kernel;
    add_barrier(&body);
    IrValue *is_over = s->has_faulted ? poll_in_borrowed_element(s, &body) : poll_in_notes(s);
    add_jump_if(&body, is_over, STATEMENT_EXIT, loop);
    if (s->must_wait)
        add_assign(&body, s->must_wait, compare_note(s, IR_EQ, NOTE_IN_TEAM));
    add_assign(&body, s->round, expression_binary(lowering, IR_ADD, s->round, lowering_int(lowering, 1)));
}

void lower_suspend_at_barriers(Lowering *lowering)
{
    if (!lowering->must_suspend)
        return;
    Statement *kernel = lowering->body;
    Cursor at = {lowering, tree_end(&kernel), NULL};
    add_new(&at, STATEMENT_RETURN);
    lowering->body = NULL;
    at.place = &lowering->body;
    Suspender s = {
        .lowering = lowering, .turn = tree_statement_new(lowering, STATEMENT_SCOPE), .before_loop = &at};
    s.resume = tree_variable_new(lowering, IR_INT, 0, "resume");
    /* `resume` is made volatile, because PoCL aborts on some of the graphs that it gets by threading jumps
     * through the tests of that variable. */
    lowering->opaque = lowering->request->target.runs_groups_as_loops ? s.resume : NULL;
    s.round = tree_variable_new(lowering, IR_INT, 0, "turn");
    if (find_lender(&s)) {
        s.has_faulted = tree_variable_new(lowering, IR_INT, 0, "hasFaulted");
        add_assign(&at, s.has_faulted, lowering_int(lowering, 0));
    } else {
        if (lowering->request->rewrites.team.size) {
            s.must_wait = tree_variable_new(lowering, IR_BOOL, 0, "mustWait");
            add_assign(&at, s.must_wait, ir_constant(lowering->function, IR_BOOL, false));
        }
        int count = s.must_wait ? NOTE_COUNT_WITH_TEAMS : NOTE_COUNT;
        s.notes = tree_add_local_memory(lowering, 'I', count, "notes");
        for (int note = 0; note < count; note++)
            add_store(&at, s.notes, lowering_int(lowering, note), lowering_int(lowering, 0));
    }
    s.pieces = ARENA_ARRAY(lowering->arena, uint32_t, lowering->function->value_count);
    add_barrier(&at);
    make_resumable(&s, &kernel);
    add_assign(&at, s.resume, lowering_int(lowering, RUNNING));
    add_assign(&at, s.round, lowering_int(lowering, 1));
    add_rounds(&s, &at, kernel);
}
