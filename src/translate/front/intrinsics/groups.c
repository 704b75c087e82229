/* An item's ids, and barriers. */
#include "translate/front/intrinsics/intrinsics.h"
#include "translate/front/journal.h"

enum { DIMENSIONS = 3 };

static bool is_other_kernel(Parser *parser, const Referent *referent, const void *unused)
{
    (void)unused;
    return !class_is_subtype(parser, class_named(parser, parser->options->class_name), referent->type);
}

/* In Java any kernel answers for the item that is running. A lambda has none, so there a kernel answers for
 * the item that has started the launch, or throws. */
static void require_launched_kernel(const Call *call)
{
    Parser *parser = call->parser;
    if (!text_starts_with(parser->options->class_name, "jcl/internal/kernels/"))
        return;
    Value kernel = receiver_of(call);
    const Referents *others = referents_where(parser, kernel.referents, is_other_kernel, NULL);
    if (others->count)
        front_hand_back_if(
            parser, front_points_to(parser, kernel, others),
            "pass the ids that it needs in variables, and leave barriers to kernels",
            arena_format(parser->scratch, "a lambda calls %s of a kernel", call->method->name));
}

static IrValue *geometry(const Call *call)
{
    require_launched_kernel(call);
    IrBuilder *ir = call->ir;
    IrOp op = (IrOp)call->detail;
    IrValue *result = ir_leaf(ir->function, op, IR_INT, 0);
    if (!call->a)
        return result;
    IrValue *count = ir_int(ir, DIMENSIONS);
    front_check(call->parser, ir_binary(ir, IR_BELOW, call->a, count), FAULT_INDEX,
                (IrValue *[]){call->a, count});
    for (int32_t dimension = 1; dimension < DIMENSIONS; dimension++)
        result = ir_select(ir, ir_binary(ir, IR_EQ, call->a, ir_int(ir, dimension)),
                           ir_leaf(ir->function, op, IR_INT, (uint32_t)dimension), result);
    return result;
}

static IrValue *barrier(const Call *call)
{
    require_launched_kernel(call);
    journal_note_barrier(call->parser);
    ir_emit(call->ir, IR_BARRIER, IR_VOID, 0, 0, NULL);
    return NULL;
}

const Intrinsic FRONT_GROUP_INTRINSICS[] = {
    {FAMILY_KERNEL, "getGlobalId", "()I", NULL, geometry, IR_GLOBAL_ID},
    {FAMILY_KERNEL, "getGlobalId", "(I)I", NULL, geometry, IR_GLOBAL_ID},
    {FAMILY_KERNEL, "getLocalId", "()I", NULL, geometry, IR_LOCAL_ID},
    {FAMILY_KERNEL, "getLocalId", "(I)I", NULL, geometry, IR_LOCAL_ID},
    {FAMILY_KERNEL, "getGroupId", "()I", NULL, geometry, IR_GROUP_ID},
    {FAMILY_KERNEL, "getGroupId", "(I)I", NULL, geometry, IR_GROUP_ID},
    {FAMILY_KERNEL, "getGlobalSize", "()I", NULL, geometry, IR_GLOBAL_SIZE},
    {FAMILY_KERNEL, "getGlobalSize", "(I)I", NULL, geometry, IR_GLOBAL_SIZE},
    {FAMILY_KERNEL, "getLocalSize", "()I", NULL, geometry, IR_LOCAL_SIZE},
    {FAMILY_KERNEL, "getLocalSize", "(I)I", NULL, geometry, IR_LOCAL_SIZE},
    {FAMILY_KERNEL, "getNumGroups", "()I", NULL, geometry, IR_GROUP_COUNT},
    {FAMILY_KERNEL, "getNumGroups", "(I)I", NULL, geometry, IR_GROUP_COUNT},
    {FAMILY_APARAPI, "getPassId", "()I", NULL, geometry, IR_PASS},
    {FAMILY_JCL_KERNEL, "barrier", "()V", NULL, barrier, 0},
    {FAMILY_APARAPI, "localBarrier", "()V", NULL, barrier, 0},
    {FAMILY_APARAPI, "globalBarrier", "()V", NULL, barrier, 0},
    {FAMILY_APARAPI, "localGlobalBarrier", "()V", NULL, barrier, 0},
    {0},
};
