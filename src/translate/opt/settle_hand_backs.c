/* Turns hand-backs into plain code (hand_backs.h). For each write that may have to be undone, three variables
 * say whether it has run, where, and what to put back or take off. They are in SSA form, so on a straight
 * path they fold away, and the usual way through the kernel pays next to nothing. */
#include "translate/ir/blocks.h"
#include "translate/ir/items.h"
#include "translate/opt/hand_backs.h"
#include "translate/opt/passes.h"

/* Each costs registers in loops. Any further one spoils. */
enum { MAX_UNDONE = 32 };
enum { HAS_RUN, POSITION, AMOUNT, VARIABLES_PER_WRITE };

typedef struct {
    IrFunction *function;
    Arena *scratch;
    IrCfg cfg;
    Rerun *reruns;
    IrValue *writes[MAX_UNDONE]; /* in the order of blocks */
    uint32_t write_count;
    bool *is_spoilt;      /* by block, at its end */
    bool *leads_back;     /* by block: to a hand-back */
    IrValue ***variables; /* by block, at its end; shared until one changes */
    IrValue ***phis;      /* by loop header */
    uint32_t marks;
} Settler;

static bool uses_group(const IrFunction *function, const IrValue *value)
{
    return value->op == IR_BARRIER ||
           (ir_is_access(value) && function->signature->memories.items[value->index].kind == MEMORY_LOCAL);
}

/* Returns whether there is any hand-back. */
static bool find_ways_back(Settler *settler)
{
    const IrFunction *function = settler->function;
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t b = function->blocks.count; b-- > 0;) {
            const IrBlock *block = function->blocks.items[b];
            bool leads_back = hand_back_of(function, block);
            for (uint32_t k = 0; k < block->successor_count; k++)
                leads_back |= settler->leads_back[block->successors[k]->id];
            grew |= leads_back != settler->leads_back[b];
            settler->leads_back[b] = leads_back;
        }
    }
    return settler->leads_back[0];
}

/* Sets the flag of every block that follows one whose flag is set. */
static void spread_forward(const IrFunction *function, bool *flags)
{
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t b = 0; b < function->blocks.count; b++) {
            const IrBlock *block = function->blocks.items[b];
            for (uint32_t k = 0; flags[b] && k < block->successor_count; k++) {
                grew |= !flags[block->successors[k]->id];
                flags[block->successors[k]->id] = true;
            }
        }
    }
}

/* A second run would draw other numbers. An outcome that leads to a hand-back would then be too rare. */
static void refuse_after_draws(const Settler *settler)
{
    const IrFunction *function = settler->function;
    bool *has_drawn = ARENA_ARRAY(settler->scratch, bool, function->blocks.count);
    for (uint32_t b = 0; b < function->blocks.count; b++)
        IR_EACH_VALUE (value, function->blocks.items[b])
            for (uint32_t i = 0; i < value->arg_count; i++)
                has_drawn[b] |= is_launch_seed(function, value->args[i]);
    spread_forward(function, has_drawn);
    for (uint32_t b = 0; b < function->blocks.count; b++)
        if (has_drawn[b] && hand_back_of(function, function->blocks.items[b]))
            hand_back_refuse(function, hand_back_of(function, function->blocks.items[b]));
}

/* An item that works with its group cannot run by itself. */
static void sort_writes(Settler *settler)
{
    const IrFunction *function = settler->function;
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        IR_EACH_VALUE (value, function->blocks.items[b]) {
            Rerun rerun = settler->reruns[value->id];
            settler->is_spoilt[0] |= uses_group(function, value);
            if (rerun == RERUN_REPEATS)
                continue;
            function->signature->memories.items[value->index].needs_backup = true;
            if (rerun == RERUN_SPOILS || settler->write_count == MAX_UNDONE)
                settler->is_spoilt[b] = true;
            else if (settler->leads_back[b])
                settler->writes[settler->write_count++] = value;
        }
    }
}

static uint32_t variable_count(const Settler *settler)
{
    return settler->write_count * VARIABLES_PER_WRITE;
}

static IrValue **copy_variables(const Settler *settler, IrValue *const *variables)
{
    return arena_copy(settler->scratch, variables, variable_count(settler), sizeof(IrValue *));
}

static IrValue **first_variables(const Settler *settler)
{
    IrValue **variables = ARENA_ARRAY(settler->scratch, IrValue *, variable_count(settler));
    for (uint32_t w = 0; w < settler->write_count; w++) {
        IrValue **own = &variables[w * VARIABLES_PER_WRITE];
        own[HAS_RUN] = ir_constant(settler->function, IR_BOOL, 0);
        own[POSITION] = ir_constant(settler->function, settler->writes[w]->args[0]->type, 0);
        own[AMOUNT] = ir_constant(settler->function, settler->writes[w]->args[1]->type, 0);
    }
    return variables;
}

static bool differs_on_entry(const Settler *settler, const IrBlock *block, uint32_t variable,
                             const IrValue *sample)
{
    if (ir_is_loop_header(&settler->cfg, block) &&
        ir_loop_contains(settler->cfg.loops[block->id],
                         settler->writes[variable / VARIABLES_PER_WRITE]->block))
        return true;
    for (uint32_t p = 0; p < block->predecessors.count; p++) {
        uint32_t from = block->predecessors.items[p]->id;
        if (from < block->id && settler->variables[from][variable] != sample)
            return true;
    }
    return false;
}

/* The arguments of its phis are still due. */
static IrValue **variables_on_entry(const Settler *settler, IrBlock *block)
{
    if (block->id == 0)
        return first_variables(settler);
    uint32_t entrance = 0;
    while (block->predecessors.items[entrance]->id >= block->id)
        entrance++;
    IrValue **variables = settler->variables[block->predecessors.items[entrance]->id];
    if (block->predecessors.count == 1)
        return variables;
    variables = copy_variables(settler, variables);
    IrValue **phis = settler->phis[block->id] =
        ARENA_ARRAY(settler->scratch, IrValue *, variable_count(settler));
    for (uint32_t v = 0; v < variable_count(settler); v++)
        if (differs_on_entry(settler, block, v, variables[v]))
            variables[v] = phis[v] =
                ir_phi_new(settler->function, block, variables[v]->type, block->predecessors.count);
    return variables;
}

static void fill_phis(const Settler *settler, const IrBlock *block)
{
    IrValue *const *phis = settler->phis[block->id];
    for (uint32_t v = 0; phis && v < variable_count(settler); v++)
        for (uint32_t p = 0; phis[v] && p < block->predecessors.count; p++)
            phis[v]->args[p] = settler->variables[block->predecessors.items[p]->id][v];
}

/* In a loop, this store or another may have changed the element already, in any order. */
static IrValue *original_value(const Settler *settler, IrBuilder *ir, IrValue *const *variables,
                               const IrValue *store)
{
    const IrLoop *loop = ir_outermost_loop(&settler->cfg, store->block);
    IrValue *value = ir_emit(ir, IR_LOAD, store->args[1]->type, store->index, 1, store->args);
    for (uint32_t w = 0; loop && w < settler->write_count; w++) {
        const IrValue *other = settler->writes[w];
        IrValue *const *its = &variables[w * VARIABLES_PER_WRITE];
        if (other->index != store->index || other->op != IR_STORE || !ir_loop_contains(loop, other->block))
            continue;
        IrValue *is_same = other->args[0] == store->args[0]
                               ? ir_bool(ir, true)
                               : ir_binary(ir, IR_EQ, ir_convert(ir, IR_LONG, its[POSITION]),
                                           ir_convert(ir, IR_LONG, store->args[0]));
        value = ir_select(ir, ir_binary(ir, IR_AND, its[HAS_RUN], is_same), its[AMOUNT], value);
    }
    return value;
}

static void track_writes(const Settler *settler, IrBlock *block)
{
    IrValue **variables = variables_on_entry(settler, block);
    for (uint32_t w = 0; w < settler->write_count; w++) {
        IrValue *write = settler->writes[w];
        if (write->block != block)
            continue;
        IrBuilder ir = ir_builder_before(settler->function, write);
        variables = copy_variables(settler, variables);
        IrValue **own = &variables[w * VARIABLES_PER_WRITE];
        own[AMOUNT] = write->op == IR_STORE ? original_value(settler, &ir, variables, write)
                                            : ir_binary(&ir, IR_SUB, own[AMOUNT], write->args[1]);
        own[POSITION] = write->args[0];
        own[HAS_RUN] = ir_bool(&ir, true);
    }
    settler->variables[block->id] = variables;
}

static void undo_write(IrBuilder *ir, const IrValue *write, IrValue *const *variables)
{
    if (ir_is_constant(variables[HAS_RUN], 0))
        return;
    IrBlock *undo = ir_block_new(ir->function);
    IrBlock *after = ir_block_new(ir->function);
    ir_branch(ir, variables[HAS_RUN], undo, after);
    ir->block = undo;
    ir_emit(ir, write->op, write->type, write->index, 2, &variables[POSITION]);
    ir_jump(ir, after);
    ir->block = after;
}

static uint32_t number_of(IrFunction *function, const Refusal *refusal)
{
    Signature *signature = function->signature;
    uint32_t index = 0;
    while (index < signature->refusals.count && signature->refusals.items[index] != refusal)
        index++;
    if (index == signature->refusals.count)
        VECTOR_PUSH(function->arena, &signature->refusals, refusal);
    return index;
}

static void hand_back_item(const Settler *settler, IrBlock *block, uint32_t refusal)
{
    IrBuilder ir = {settler->function, block, .source = block->last->source};
    ir_remove(block->last);
    for (uint32_t w = settler->write_count; w-- > 0;)
        undo_write(&ir, settler->writes[w], &settler->variables[block->id][w * VARIABLES_PER_WRITE]);
    IrValue *item = ir_item_number(&ir, IR_LONG);
    IrValue *word = ir_binary(&ir, IR_ADD, ir_binary(&ir, IR_USHR, item, ir_int(&ir, 5)),
                              ir_constant(ir.function, IR_LONG, 1));
    IrValue *bit = ir_binary(&ir, IR_SHL, ir_int(&ir, 1), ir_convert(&ir, IR_INT, item));
    ir_emit(&ir, IR_ATOMIC_OR, IR_INT, settler->marks, 2, (IrValue *[]){word, bit});
    ir_emit(&ir, IR_STORE, IR_VOID, settler->marks, 2,
            (IrValue *[]){ir_int(&ir, 0), ir_int(&ir, (int32_t)refusal + 1)});
    ir_emit(&ir, IR_RETURN, IR_VOID, 0, 0, NULL);
}

bool opt_settle_hand_backs(IrFunction *function, Arena *scratch)
{
    uint32_t count = function->blocks.count;
    Signature *signature = function->signature;
    Settler settler = {function, scratch, .leads_back = ARENA_ARRAY(scratch, bool, count)};
    if (!find_ways_back(&settler))
        return false;
    settler.cfg = ir_cfg(scratch, function);
    settler.reruns = reruns_find(scratch, function, &settler.cfg);
    settler.is_spoilt = ARENA_ARRAY(scratch, bool, count);
    settler.variables = ARENA_ARRAY(scratch, IrValue **, count);
    settler.phis = ARENA_ARRAY(scratch, IrValue **, count);
    settler.marks = signature->memories.count;
    Memory marks = {.kind = MEMORY_HANDED_BACK, .element = 'I', .single = NO_SINGLE, .name = "handed_back"};
    VECTOR_PUSH(function->arena, &signature->memories, marks);
    signature->marked_dimensions = ir_count_dimensions(function);
    sort_writes(&settler);
    spread_forward(function, settler.is_spoilt);
    refuse_after_draws(&settler);
    for (uint32_t b = 0; b < count; b++)
        if (settler.leads_back[b])
            track_writes(&settler, function->blocks.items[b]);
    for (uint32_t b = 0; b < count; b++)
        fill_phis(&settler, function->blocks.items[b]);
    for (uint32_t b = 0; b < count; b++) {
        IrBlock *block = function->blocks.items[b];
        const Refusal *refusal = hand_back_of(function, block);
        uint32_t number = refusal ? number_of(function, refusal) : 0;
        if (refusal && !settler.is_spoilt[b])
            hand_back_item(&settler, block, number);
    }
    ir_order_blocks(function);
    return true;
}
