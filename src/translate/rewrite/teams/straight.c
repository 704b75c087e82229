/* Fits an item's *straight code*, which is all outside its dealt loops, to a team. Every member runs it on
 * the same values, so all take the same branches. Memory that can change would break that, so only the leader
 * touches it. */
#include "translate/rewrite/teams/deal.h"

static void clear_together(const Team *team, Cursor *at, const IrValue *clear)
{
    Lowering *lowering = team->lowering;
    IrValue *first = clear->args[0];
    IrValue *offset = tree_variable_new(lowering, IR_INT, 0, "cleared");
    team_sync(team, at);
    Cursor body;
    Statement *loop = add_counted_loop(at, &body, offset, team->member, clear->args[1]);
    add_store(&body, clear->index, add_binary(&body, IR_ADD, first, add_convert(&body, first->type, offset)),
              ir_constant(lowering->function, ir_type_of(memory_of(lowering, clear)->element), 0));
    add_counted_loop_end(&body, loop, offset, team->size);
    team_sync(team, at);
}

static void lead(const Team *team, Statement **place, bool is_heard)
{
    Lowering *lowering = team->lowering;
    Statement *statement = *place;
    IrValue *access = statement->value;
    Cursor at = {lowering, place, statement->source};
    if (access->type == IR_VOID)
        *place = statement->next;
    if (access->op == IR_CLEAR) {
        clear_together(team, &at, access);
        return;
    }
    IrValue *result =
        access->type == IR_VOID ? NULL : tree_variable_new(lowering, access->type, 0, access->name);
    if (result)
        add_assign(&at, result, ir_constant(lowering->function, access->type, 0));
    Cursor arm = cursor_in(&at, &add_if(&at, team->is_leader)->body);
    IrValue *led = add_like(&arm, access, access->args);
    if (!result)
        return;
    add_assign(&arm, result, led);
    if (is_heard)
        team_broadcast(team, &at, (Values){&result, 1, 1});
    expression_become_copy(access, result);
}

void team_lead_straight_code(const Team *team, Statement **first, const TeamPlan *plan, const BitSet *shared)
{
    Statements straight = team_plan_straight_code(team->lowering, plan, *first);
    for (uint32_t s = 0; s < straight.count; s++) {
        const IrValue *value = straight.items[s]->value;
        if (team_access_is_shared(team->lowering, straight.items[s]))
            lead(team, tree_place_of(first, straight.items[s]), !shared || bitset_has(*shared, value->id));
    }
}

void team_share_private_memory(const Team *team, Statement **first, uint32_t memory)
{
    Lowering *lowering = team->lowering;
    Memory *description = &lowering->function->signature->memories.items[memory];
    int64_t length = (int64_t)description->capacity * description->banks;
    size_t bytes = (size_t)length * element_size(description->element);
    description->kind = MEMORY_LOCAL;
    description->banks *= team->count;
    lowering->variant->private_bytes -= bytes;
    lowering->variant->local_bytes += bytes * team->count;
    Statements all = tree_list(lowering, *first);
    for (uint32_t s = 0; team->count > 1 && s < all.count; s++) {
        IrValue *access = all.items[s]->value;
        if (!is_access_to(all.items[s], memory))
            continue;
        Cursor at = {lowering, tree_place_of(first, all.items[s]), NULL};
        IrValue *start = add_exact(&at, IR_MUL, team->index, lowering_int(lowering, length));
        access->args[0] =
            add_exact(&at, IR_ADD, access->args[0], add_convert(&at, access->args[0]->type, start));
    }
}
