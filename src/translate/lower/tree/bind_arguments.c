/* Decides the kernel's arguments, and replaces the leaves for parameters, ids and sizes with those arguments
 * or with values computed from them. Only what the code uses becomes an argument. */
#include "translate/lower/tree/passes.h"

enum {
    ARGUMENT_SLOT_BYTES = 8,
    /* The fault record, the pass, the phase, the step, and a size and two ids for each dimension. */
    MAX_LAUNCH_ARGUMENTS = 13,
    MAX_GROUP_ARGUMENTS = 6,
    FAULT_ITEM_LANES = 8,
};

typedef struct {
    Lowering *lowering;
    Cursor top;
    Statements all;
    BitSet used, touched; /* values, memories */
    IrValue *plain_item;  /* what every fault reports, unless a rewrite gives each its own ids */
} Binder;

static const char *const DIMENSIONS[] = {"", "Y", "Z"};

static IrValue *argument(Binder *binder, ArgumentKind kind, uint32_t index, IrType type, const char *name)
{
    Variant *variant = binder->lowering->variant;
    uint32_t place = 0;
    while (place < variant->arguments.count &&
           (variant->arguments.items[place].kind != kind || variant->arguments.items[place].index != index))
        place++;
    if (place == variant->arguments.count) {
        IrValue *value = expression_new(binder->lowering, IR_ARGUMENT, type, 0, NULL);
        value->index = place;
        value->name = name;
        VECTOR_PUSH(&variant->arena, &variant->arguments, (Argument){kind, index});
        VECTOR_PUSH(binder->lowering->arena, &binder->lowering->arguments, value);
    }
    return binder->lowering->arguments.items[place];
}

static IrValue *dimension_argument(Binder *binder, ArgumentKind kind, uint32_t dimension, const char *name)
{
    return argument(binder, kind, dimension, IR_INT,
                    arena_format(binder->lowering->arena, "%s%s", name, DIMENSIONS[dimension]));
}

/* Returns the leaf, or null if the code does not use it. */
static IrValue *used_leaf(const Binder *binder, IrOp op, IrType type, uint32_t index)
{
    IrValue *leaf = *ir_leaf_place(binder->lowering->function, op, type, index);
    return leaf && bitset_has(binder->used, leaf->id) ? leaf : NULL;
}

static IrValue *used_parameter(const Binder *binder, uint32_t index)
{
    return used_leaf(binder, IR_PARAMETER,
                     ir_type_of(binder->lowering->function->signature->parameters.items[index].type), index);
}

static void find_uses(Binder *binder)
{
    for (uint32_t s = 0; s < binder->all.count; s++) {
        const IrValue *value = binder->all.items[s]->value;
        if (!value)
            continue;
        bitset_add(binder->used, value->id);
        for (uint32_t i = 0; !is_variable(value) && i < value->arg_count; i++)
            bitset_add(binder->used, value->args[i]->id);
        if (ir_is_access(value))
            bitset_add(binder->touched, value->index);
        binder->lowering->variant->can_fault |= value->op == IR_FAULT;
    }
}

static void subtract_windows(Binder *binder, Statement **place, IrValue *const *windows)
{
    for (; *place; place = &(*place)->next) {
        Statement *statement = *place;
        subtract_windows(binder, &statement->body, windows);
        subtract_windows(binder, &statement->other, windows);
        IrValue *access = access_of(statement);
        if (!access || !windows[access->index])
            continue;
        Cursor at = {binder->lowering, place, statement->source};
        IrValue *position = access->args[0];
        IrValue *window =
            add_splat(&at, add_convert(&at, position->type, windows[access->index]), position->lanes);
        access->args[0] = add_binary(&at, IR_SUB, position, window);
        access->args[0]->never_wraps = !position->lanes;
        place = at.place;
    }
}

static void bind_memories(Binder *binder)
{
    Lowering *lowering = binder->lowering;
    const Signature *signature = lowering->function->signature;
    IrValue **windows = ARENA_ARRAY(lowering->arena, IrValue *, signature->memories.count);
    for (uint32_t m = 0; m < signature->memories.count; m++) {
        const Memory *memory = &signature->memories.items[m];
        if (!bitset_has(binder->touched, m) || is_declared_in_kernel(memory))
            continue;
        ArgumentKind kind = memory->kind == MEMORY_LOCAL                                ? ARGUMENT_LOCAL
                            : lowering->variant->extra_phases && m == lowering->scratch ? ARGUMENT_SCRATCH
                                                                                        : ARGUMENT_BUFFER;
        argument(binder, kind, m, IR_VOID, NULL);
        if (kind == ARGUMENT_BUFFER && lowering->request->is_windowed)
            windows[m] =
                argument(binder, ARGUMENT_WINDOW, m, IR_LONG,
                         arena_format(lowering->arena, "%s.window", memory->name ? memory->name : "array"));
    }
    if (lowering->request->is_windowed)
        subtract_windows(binder, binder->top.place, windows);
}

static IrValue *unpack(Binder *binder, const IrValue *parameter)
{
    argument(binder, ARGUMENT_PARAMETERS, 0, IR_VOID, NULL);
    IrValue *bits = add_value(&binder->top, expression_new(binder->lowering, IR_UNPACK, IR_LONG, 0, NULL));
    bits->index = parameter->index;
    if (parameter->type == IR_INT || parameter->type == IR_FLOAT)
        bits = add_convert(&binder->top, IR_INT, bits);
    return ir_is_real(parameter->type) ? add_bitcast(&binder->top, parameter->type, bits) : bits;
}

static void bind_parameters(Binder *binder)
{
    const Signature *signature = binder->lowering->function->signature;
    uint32_t slots = binder->lowering->request->target.argument_bytes / ARGUMENT_SLOT_BYTES;
    uint32_t taken = binder->lowering->arguments.count + MAX_LAUNCH_ARGUMENTS +
                     (binder->lowering->request->has_group_offsets ? MAX_GROUP_ARGUMENTS : 0);
    if (taken >= slots)
        fail_at(binder->lowering->arena->failure, FAILURE_REFUSED, NULL, "join small arrays into larger ones",
                "the kernel uses more arrays than the device takes as arguments");
    for (uint32_t p = 0; p < signature->parameters.count; p++)
        taken += used_parameter(binder, p) != NULL;
    for (uint32_t p = 0; p < signature->parameters.count; p++) {
        IrValue *leaf = used_parameter(binder, p);
        if (!leaf)
            continue;
        leaf->replacement =
            taken > slots ? unpack(binder, leaf) : argument(binder, ARGUMENT_PARAMETER, p, leaf->type, NULL);
        leaf->replacement->name = signature->parameters.items[p].name;
    }
}

static IrValue *add_last_id(Binder *binder, uint32_t dimension, uint32_t span)
{
    IrValue *end = dimension_argument(binder, ARGUMENT_ID_END, dimension, "endId");
    return add_exact(&binder->top, IR_SUB, end, lowering_int(binder->lowering, span));
}

/* A work-item past the end of the range returns. If its group needs it to fetch tiles, it takes the id of the
 * last item instead. */
static IrValue *guard_padding(Binder *binder, IrValue *id, uint32_t dimension, uint32_t span)
{
    Lowering *lowering = binder->lowering;
    Cursor *at = &binder->top;
    IrValue *end = dimension_argument(binder, ARGUMENT_ID_END, dimension, "endId");
    IrValue *is_past = add_unary(at, IR_NOT, add_binary(at, IR_BELOW, id, end));
    if (!lowering->is_padding) {
        add_jump_if(at, is_past, STATEMENT_RETURN, NULL);
        return id;
    }
    add_assign(at, lowering->is_padding, is_past);
    return add_select(at, is_past, add_last_id(binder, dimension, span), id);
}

static void stand_for(const Binder *binder, IrValue *leaf, IrValue *value, const char *name)
{
    leaf->replacement = value;
    value->name = leaf->name ? leaf->name
                             : arena_format(binder->lowering->arena, "%s%s", name, DIMENSIONS[leaf->index]);
}

static bool is_padded_in(const Lowering *lowering, uint32_t dimension)
{
    const Rewrites *rewrites = &lowering->request->rewrites;
    if (!rewrites->lanes)
        return lowering->request->is_padded;
    return dimension < 2 && rewrites->group[dimension] > 1 && !rewrites->repeats &&
           !lowering->variant->needs_whole_groups && !lowering->variant->guards_own_ids;
}

/* Every fault reports all three ids, which says nothing of the range. */
static bool computes_with(const Binder *binder, const IrValue *id)
{
    for (uint32_t s = 0; id && s < binder->all.count; s++) {
        const IrValue *value = binder->all.items[s]->value;
        if (value == id)
            return true;
        if (!value || is_variable(value))
            continue;
        for (uint32_t i = value->op == IR_FAULT ? 3 : 0; i < value->arg_count; i++)
            if (value->args[i] == id)
                return true;
    }
    return false;
}

/* A CPU's driver makes a fifth faster code of a grid's rows if it supplies their ids itself. It compiles once
 * more for an offset other than 0, but launches are cut along their last dimension. */
static bool takes_driver_offset(Binder *binder)
{
    const VariantRequest *request = binder->lowering->request;
    return request->target.is_cpu && !request->rewrites.lanes && !request->is_padded &&
           !request->has_group_offsets && computes_with(binder, used_leaf(binder, IR_GLOBAL_ID, IR_INT, 1));
}

static void bind_id(Binder *binder, uint32_t dimension)
{
    Lowering *lowering = binder->lowering;
    const Rewrites *rewrites = &lowering->request->rewrites;
    uint32_t span = !rewrites->lanes || dimension == 2 ? 1 : dimension ? rewrites->rows : rewrites->lanes;
    bool is_padded = is_padded_in(lowering, dimension);
    IrValue *leaf = used_leaf(binder, IR_GLOBAL_ID, IR_INT, dimension);
    if (!leaf && !is_padded)
        return;
    IrValue *offset = ir_leaf(lowering->function, IR_WORK_ITEM, IR_INT, dimension);
    if (dimension == 0 && takes_driver_offset(binder)) {
        lowering->variant->takes_driver_offset = true;
        stand_for(binder, leaf, add_like(&binder->top, offset, NULL), "globalId");
        return;
    }
    if (span > 1)
        offset = add_binary(&binder->top, IR_MUL, offset, lowering_int(lowering, span));
    IrValue *first = dimension_argument(binder, ARGUMENT_ID_FIRST, dimension, "firstId");
    IrValue *id = add_binary(&binder->top, IR_ADD, first, offset);
    id->never_wraps = !is_padded && !rewrites->repeats;
    if (is_padded)
        id = guard_padding(binder, id, dimension, span);
    if (dimension < 2 && lowering->variant->overlaps[dimension])
        id = add_binary(&binder->top, IR_MIN, id, add_last_id(binder, dimension, span));
    if (leaf)
        stand_for(binder, leaf, id, "globalId");
}

static IrValue *add_group_fact(Binder *binder, IrValue *leaf)
{
    bool has_offsets = binder->lowering->request->has_group_offsets;
    if (has_offsets && leaf->op == IR_GROUP_COUNT)
        return dimension_argument(binder, ARGUMENT_GROUP_COUNT, leaf->index, "numGroups");
    IrValue *own = add_like(&binder->top, leaf, NULL);
    if (!has_offsets || leaf->op != IR_GROUP_ID)
        return own;
    IrValue *first = dimension_argument(binder, ARGUMENT_GROUP_FIRST, leaf->index, "firstGroup");
    return add_exact(&binder->top, IR_ADD, first, own);
}

static void bind_place_in_group(Binder *binder, uint32_t dimension)
{
    Lowering *lowering = binder->lowering;
    const Rewrites *rewrites = &lowering->request->rewrites;
    IrValue *leaf = used_leaf(binder, IR_ID_IN_GROUP, IR_INT, dimension);
    if (!leaf)
        return;
    IrValue *local =
        add_like(&binder->top, ir_leaf(lowering->function, IR_LOCAL_ID, IR_INT, dimension), NULL);
    stand_for(binder, leaf,
              add_exact(&binder->top, IR_MUL, local,
                        lowering_int(lowering, dimension ? rewrites->rows : rewrites->lanes)),
              "idInGroup");
}

static void bind_launch_leaves(Binder *binder, uint32_t dimension)
{
    static const struct {
        IrOp op;
        ArgumentKind kind;
        const char *name;
    } LEAVES[] = {{IR_GLOBAL_SIZE, ARGUMENT_GLOBAL_SIZE, "globalSize"},
                  {IR_ID_FIRST, ARGUMENT_ID_FIRST, "firstId"},
                  {IR_ID_END, ARGUMENT_ID_END, "endId"},
                  {IR_PASS, ARGUMENT_PASS, "pass"},
                  {IR_PHASE, ARGUMENT_PHASE, "phase"}};
    for (size_t i = 0; i < COUNT_OF(LEAVES); i++) {
        IrValue *leaf = used_leaf(binder, LEAVES[i].op, IR_INT, dimension);
        if (leaf)
            leaf->replacement = dimension_argument(binder, LEAVES[i].kind, dimension, LEAVES[i].name);
    }
}

static void name_group_leaves(Binder *binder, uint32_t dimension)
{
    static const struct {
        IrOp op;
        const char *name;
    } LEAVES[] = {{IR_LOCAL_ID, "localId"},
                  {IR_GROUP_ID, "groupId"},
                  {IR_LOCAL_SIZE, "localSize"},
                  {IR_GROUP_COUNT, "numGroups"}};
    for (size_t i = 0; i < COUNT_OF(LEAVES); i++) {
        IrValue *leaf = used_leaf(binder, LEAVES[i].op, IR_INT, dimension);
        if (leaf)
            stand_for(binder, leaf, add_group_fact(binder, leaf), LEAVES[i].name);
    }
}

/* Makes the kernel return at once if an earlier step faulted. A fault in the present step does not count, so
 * that the whole group decides alike. */
static void stop_after_fault(Binder *binder)
{
    Cursor *at = &binder->top;
    IrValue *faulted = add_value(at, expression_new(binder->lowering, IR_FAULT_STEP, IR_INT, 0, NULL));
    IrValue *step = argument(binder, ARGUMENT_STEP, 0, IR_INT, "launchStep");
    faulted->name = "faultStep";
    IrValue *has_fault = add_binary(at, IR_NE, faulted, lowering_int(binder->lowering, 0));
    add_jump_if(at, add_binary(at, IR_AND, has_fault, add_binary(at, IR_LT, faulted, step)), STATEMENT_RETURN,
                NULL);
}

static IrValue *add_item(Binder *binder, Cursor *at, IrValue *const *ids)
{
    IrValue *item = expression_new(binder->lowering, IR_VECTOR, IR_INT, FAULT_ITEM_LANES, NULL);
    for (uint32_t i = 0; i < FAULT_ITEM_LANES; i++)
        item->args[i] = i < 3 ? ids[i] : lowering_int(binder->lowering, 0);
    item->args[3] = argument(binder, ARGUMENT_PASS, 0, IR_INT, "pass");
    if (binder->lowering->request->skips_after_fault)
        item->args[4] = argument(binder, ARGUMENT_STEP, 0, IR_INT, "launchStep");
    item->lanes = FAULT_ITEM_LANES;
    item->name = "item";
    return add_value(at, item);
}

/* Replaces the three ids at the start of a fault's operands with one vector of the ids, the pass and the
 * step. Floating-point operands become their bits. */
static void describe_fault(Binder *binder, Cursor *at, IrValue *fault)
{
    fault->args[2] = binder->plain_item ? binder->plain_item : add_item(binder, at, fault->args);
    fault->args += 2;
    fault->arg_count -= 2;
    for (uint32_t i = 1; i < fault->arg_count; i++)
        fault->args[i] = add_bits_of(at, fault->args[i]);
}

static void describe_faults(Binder *binder, Statement **place)
{
    for (; *place; place = &(*place)->next) {
        describe_faults(binder, &(*place)->body);
        describe_faults(binder, &(*place)->other);
        Cursor at = {binder->lowering, place, (*place)->source};
        if ((*place)->value && (*place)->value->op == IR_FAULT)
            describe_fault(binder, &at, (*place)->value);
        place = at.place;
    }
}

void lower_bind_arguments(Lowering *lowering)
{
    Binder binder = {.lowering = lowering,
                     .top = {lowering, &lowering->body, NULL},
                     .all = tree_list(lowering, lowering->body)};
    binder.used = bitset_new(lowering->arena, lowering->function->value_count);
    binder.touched = bitset_new(lowering->arena, lowering->function->signature->memories.count);
    find_uses(&binder);
    bind_memories(&binder);
    bind_parameters(&binder);
    if (lowering->request->skips_after_fault)
        stop_after_fault(&binder);
    for (uint32_t d = 0; d < 3; d++) {
        bind_id(&binder, d);
        name_group_leaves(&binder, d);
        bind_place_in_group(&binder, d);
        bind_launch_leaves(&binder, d);
    }
    if (lowering->variant->can_fault && !lowering->request->rewrites.lanes)
        binder.plain_item = add_item(&binder, &binder.top, lowering->item);
    describe_faults(&binder, binder.top.place);
    if (lowering->variant->can_fault || lowering->request->skips_after_fault)
        argument(&binder, ARGUMENT_FAULT_RECORD, 0, IR_VOID, NULL);
    tree_apply_replacements(lowering);
}
