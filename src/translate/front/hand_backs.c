/* Turns a refusal into a hand-back, as a JIT turns code that it will not compile into an uncommon trap. What
 * was built for the refused instruction is undone, and its path ends in a fault whose site names the refusal.
 * opt/hand_backs.h says what becomes of those. */
#include "translate/front/join.h"

typedef struct {
    Parser *parser;
    void (*body)(Parser *parser, void *data);
    void *data;
} Attempt;

static void run_attempt(void *data)
{
    const Attempt *attempt = data;
    attempt->body(attempt->parser, attempt->data);
}

/* A limit on the whole kernel is not the fault of the path that happens to pass it. Code that seems
 * malformed has passed the JVM's verifier, and so only breaks a rule of ours. */
static bool can_hand_back(const Parser *parser, const Failure *failure)
{
    return !parser->is_too_large && (failure->kind == FAILURE_REFUSED || failure->kind == FAILURE_BAD_INPUT ||
                                     failure->kind == FAILURE_MISSING_CLASS);
}

static const Refusal *keep_refusal(Parser *parser, const Failure *failure)
{
    Refusal refusal = {failure->kind,
                       failure->line,
                       front_keep(parser, failure->reason),
                       front_keep(parser, failure->advice),
                       front_keep(parser, failure->file),
                       front_keep(parser, failure->chain)};
    void **kept = front_interned(parser, refusal.reason, refusal.chain, 0);
    if (!*kept)
        *kept = arena_copy(parser->arena, &refusal, 1, sizeof refusal);
    return *kept;
}

static void reopen(IrBlock *block, const IrValue *last)
{
    while (block->last != last)
        ir_remove(block->last);
    block->successor_count = 0;
}

void front_attempt(Parser *parser, void (*body)(Parser *parser, void *data), void *data)
{
    if (!parser->options->hands_back) {
        body(parser, data);
        return;
    }
    Failure *failure = parser->arena->failure;
    IrBuilder ir = parser->ir;
    const IrValue *last = ir.block->last;
    Frame *frame = parser->frame;
    uint32_t at = frame->at;
    uint32_t trial_depth = parser->trial_depth;
    Checkpoint checkpoint = checkpoint_take(parser);
    if (failure_guard(failure, run_attempt, &(Attempt){parser, body, data}))
        return;
    if (!can_hand_back(parser, failure))
        failure_resume(failure);

    checkpoint_restore(parser, checkpoint);
    reopen(ir.block, last);
    parser->ir = ir;
    parser->frame = frame;
    parser->trial_depth = trial_depth;
    frame->at = at;
    uint32_t site = front_site_new(parser, NULL, ir.source);
    ir.function->signature->sites.items[site].refusal = keep_refusal(parser, failure);
    *failure = (Failure){.unwind = failure->unwind};
    ir_emit(&parser->ir, IR_FAULT, IR_VOID, site, 0, NULL);
    state_suspend(parser);
}

typedef struct {
    const char *advice, *reason;
} Wording;

static void refuse_with(Parser *parser, void *data)
{
    const Wording *wording = data;
    front_refuse_use(parser, wording->advice, "%s", wording->reason);
}

void front_hand_back_if(Parser *parser, IrValue *condition, const char *advice, const char *reason)
{
    Wording wording = {advice, reason};
    if (ir_is_constant(condition, 0))
        return;
    if (ir_is_constant(condition, 1))
        refuse_with(parser, &wording);
    State *rest = front_fork_on(parser, condition);
    front_attempt(parser, refuse_with, &wording);
    state_resume(parser, rest);
}
