/* Undoing a try at a loop, or an instruction that was refused. It can have left only four traces that
 * matter: blocks, fault sites, points of a recursion, and states that wait at places outside it. */
#include "translate/front/join.h"

enum { MAX_LOOP_DEPTH = 64 };

void front_wait_at(Parser *parser, State **waiting, State *state)
{
    state->next = *waiting;
    *waiting = state;
    VECTOR_PUSH(parser->scratch, &parser->parse.arrivals, (Arrival){waiting, state->next});
}

Checkpoint checkpoint_take(const Parser *parser)
{
    const IrFunction *function = parser->ir.function;
    return (Checkpoint){function->blocks.count, function->signature->sites.count,
                        parser->parse.arrivals.count, parser->parse.points.count};
}

void checkpoint_restore(Parser *parser, Checkpoint checkpoint)
{
    IrFunction *function = parser->ir.function;
    function->blocks.count = checkpoint.block_count;
    function->signature->sites.count = checkpoint.site_count;
    parser->parse.points.count = checkpoint.point_count;
    while (parser->parse.arrivals.count > checkpoint.arrival_count) {
        Arrival last = parser->parse.arrivals.items[--parser->parse.arrivals.count];
        *last.waiting = last.before;
    }
}

Trial trial_begin(Parser *parser)
{
    if (++parser->trial_depth > MAX_LOOP_DEPTH)
        front_refuse(parser, "nest fewer loops", "loops are nested more than %d deep", MAX_LOOP_DEPTH);
    return (Trial){state_suspend(parser), parser->frame->at, checkpoint_take(parser)};
}

State *trial_start(Parser *parser, const Trial *trial)
{
    checkpoint_restore(parser, trial->checkpoint);
    front_move_to(parser, trial->at);
    State *start = state_copy(parser, trial->entry);
    start->block = ir_block_new(parser->ir.function);
    return start;
}

void trial_keep(Parser *parser, const Trial *trial)
{
    parser->trial_depth--;
    state_resume(parser, trial->entry);
    ir_jump(&parser->ir, parser->ir.function->blocks.items[trial->checkpoint.block_count]);
    state_suspend(parser);
}
