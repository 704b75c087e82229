/* Members in one warp use shuffles, where the target has them. All others go through local memory. */
#include "translate/rewrite/teams/team.h"

/* In one step through local memory, each member merges the values of this many. */
enum { MAX_RADIX = 16 };

Team team_new(Cursor *at, uint32_t size, bool is_across)
{
    Lowering *lowering = at->lowering;
    uint32_t count = lowering->request->rewrites.group[0] / size;
    uint32_t warp = lowering->request->target.warp_size;
    IrValue *local = ir_leaf(lowering->function, IR_LOCAL_ID, IR_INT, 0);
    IrValue *divisor = lowering_int(lowering, is_across ? count : size);
    IrValue *low = add_binary(at, IR_UNSIGNED_REM, local, divisor);
    IrValue *high = add_binary(at, IR_UNSIGNED_DIV, local, divisor);
    Team team = {
        lowering, size, count, is_across, .member = is_across ? high : low, .index = is_across ? low : high};
    team.term_arrays = ARENA_NEW(lowering->arena, LocalArrays);
    team.member->name = "member";
    team.index->name = "team";
    if (count == 1)
        team.index = lowering_int(lowering, 0);
    team.is_leader = add_binary(at, IR_EQ, team.member, lowering_int(lowering, 0));
    team.is_leader->name = "isLeader";
    if (warp && !is_across && size < warp) {
        IrValue *first_lane = add_binary(at, IR_AND, local, lowering_int(lowering, warp - size));
        team.warp_mask = add_binary(at, IR_SHL, lowering_int(lowering, ((int64_t)1 << size) - 1), first_lane);
        team.warp_mask->name = "teamLanes";
    } else if (warp && !is_across) {
        team.warp_mask = lowering_int(lowering, -1);
    }
    return team;
}

static bool is_in_one_warp(const Team *team)
{
    return team->warp_mask && team->size <= team->lowering->request->target.warp_size;
}

void team_sync(const Team *team, Cursor *at)
{
    if (team->size == 1)
        return;
    if (is_in_one_warp(team))
        add_value(at, expression_new(team->lowering, IR_WARP_BARRIER, IR_VOID, 1, &team->warp_mask));
    else
        add_barrier(at)->index = team->count > 1 ? BARRIER_OF_TEAM : BARRIER_OF_GROUP;
}

IrValue *team_add_bits(Cursor *at, IrValue *value)
{
    return value->type == IR_BOOL ? add_convert(at, IR_INT, value) : add_bits_of(at, value);
}

IrValue *team_add_from_bits(Cursor *at, IrType type, IrValue *bits)
{
    bits = add_convert(at, type == IR_LONG || type == IR_DOUBLE ? IR_LONG : IR_INT, bits);
    if (type == IR_BOOL)
        return add_binary(at, IR_NE, bits, lowering_int(at->lowering, 0));
    return ir_is_real(type) ? add_bitcast(at, type, bits) : bits;
}

static IrValue *add_shuffle(const Team *team, Cursor *at, IrValue *value, IrValue *distance)
{
    IrValue *bits = team_add_bits(at, value);
    IrValue *shuffled = expression_new(team->lowering, IR_SHUFFLE, bits->type, 3,
                                       (IrValue *[]){bits, distance, team->warp_mask});
    return team_add_from_bits(at, value->type, add_value(at, shuffled));
}

uint32_t team_add_array(const Team *team, IrType type, uint32_t places, const char *name)
{
    return tree_add_local_memory(team->lowering, element_of_type(type), places * team->count, name);
}

IrValue *team_add_position(const Team *team, Cursor *at, uint32_t places, IrValue *place)
{
    return add_exact(at, IR_ADD, add_exact(at, IR_MUL, team->index, lowering_int(team->lowering, places)),
                     place);
}

/* Neighbouring work-items get neighbouring positions, so that they use different banks. */
static IrValue *add_exchange_position(const Team *team, Cursor *at, uint32_t places, IrValue *place)
{
    if (team->count == 1)
        return place;
    if (!team->is_across)
        return team_add_position(team, at, places, place);
    return add_exact(at, IR_ADD, add_exact(at, IR_MUL, place, lowering_int(team->lowering, team->count)),
                     team->index);
}

void team_add_store(Cursor *at, uint32_t memory, IrValue *position, IrValue *value)
{
    add_store(at, memory, position, value->type == IR_BOOL ? team_add_bits(at, value) : value);
}

IrValue *team_add_load(Cursor *at, uint32_t memory, IrType type, IrValue *position)
{
    return type == IR_BOOL ? team_add_from_bits(at, type, add_load(at, memory, IR_INT, position))
                           : add_load(at, memory, type, position);
}

/* Gives the arrays that then hold the variables. The first sync keeps them from members that are still
 * reading. */
static uint32_t *add_exchange(const Team *team, Cursor *at, Values variables, uint32_t places,
                              IrValue *writes, IrValue *place)
{
    uint32_t *arrays = ARENA_ARRAY(team->lowering->arena, uint32_t, variables.count);
    team_sync(team, at);
    Cursor arm = cursor_in(at, &add_if(at, writes)->body);
    IrValue *position = add_exchange_position(team, &arm, places, place);
    for (uint32_t i = 0; i < variables.count; i++) {
        arrays[i] = team_add_array(team, variables.items[i]->type, places, "exchange");
        team_add_store(&arm, arrays[i], position, variables.items[i]);
    }
    team_sync(team, at);
    return arrays;
}

void team_broadcast(const Team *team, Cursor *at, Values variables)
{
    if (team->size == 1 || !variables.count)
        return;
    if (is_in_one_warp(team)) {
        for (uint32_t i = 0; i < variables.count; i++)
            add_assign(at, variables.items[i], add_shuffle(team, at, variables.items[i], team->member));
        return;
    }
    IrValue *zero = lowering_int(team->lowering, 0);
    const uint32_t *arrays =
        add_exchange(team, at, variables, 1, add_binary(at, IR_EQ, team->member, zero), zero);
    for (uint32_t i = 0; i < variables.count; i++)
        add_assign(at, variables.items[i],
                   team_add_load(at, arrays[i], variables.items[i]->type, team->index));
}

/* Each run of `alike * radix` members merges its values. All go through them in the same order. */
static void combine_in_memory(const Team *team, Cursor *at, const Merge *merge, uint32_t alike,
                              uint32_t radix)
{
    Lowering *lowering = team->lowering;
    Values variables = merge->variables;
    uint32_t places = team->size / alike;
    IrValue *place = add_binary(at, IR_UNSIGNED_DIV, team->member, lowering_int(lowering, alike));
    IrValue *rest = add_binary(at, IR_UNSIGNED_REM, team->member, lowering_int(lowering, alike));
    const uint32_t *arrays = add_exchange(team, at, variables, places,
                                          add_binary(at, IR_EQ, rest, lowering_int(lowering, 0)), place);
    IrValue *first = add_binary(at, IR_AND, place, lowering_int(lowering, -(int64_t)radix));
    IrValue *position = add_exchange_position(team, at, places, first);
    for (uint32_t i = 0; i < variables.count; i++)
        add_assign(at, variables.items[i], team_add_load(at, arrays[i], variables.items[i]->type, position));
    IrValue *peer = tree_variable_new(lowering, IR_INT, 0, "peer");
    Cursor body;
    Statement *loop =
        add_counted_loop(at, &body, peer, lowering_int(lowering, 1), lowering_int(lowering, radix));
    position = add_exchange_position(team, &body, places, add_exact(&body, IR_ADD, first, peer));
    IrValue **others = ARENA_ARRAY(lowering->arena, IrValue *, variables.count);
    for (uint32_t i = 0; i < variables.count; i++)
        others[i] = team_add_load(&body, arrays[i], variables.items[i]->type, position);
    merge->add(&body, merge->data, others);
    add_counted_loop_end(&body, loop, peer, 1);
}

void team_combine(const Team *team, Cursor *at, const Merge *merge, uint32_t alike)
{
    Lowering *lowering = team->lowering;
    Values variables = merge->variables;
    IrValue **others = ARENA_ARRAY(lowering->arena, IrValue *, variables.count);
    while (variables.count && alike < team->size) {
        uint32_t radix = 2;
        if (team->warp_mask && alike < lowering->request->target.warp_size) {
            for (uint32_t i = 0; i < variables.count; i++)
                others[i] = add_shuffle(team, at, variables.items[i], lowering_int(lowering, alike));
            merge->add(at, merge->data, others);
        } else {
            radix = (uint32_t)smaller(team->size / alike, MAX_RADIX);
            combine_in_memory(team, at, merge, alike, radix);
        }
        alike *= radix;
    }
}
