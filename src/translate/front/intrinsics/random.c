/* Math.random and ThreadLocalRandom. They promise no sequence, so an item's n-th number is a hash of the
 * launch's seed, the item's ids and n. */
#include "translate/front/intrinsics/intrinsics.h"

static IrValue *fold_down(IrBuilder *ir, IrValue *value, int32_t distance)
{
    return ir_binary(ir, IR_XOR, value, ir_binary(ir, IR_USHR, value, ir_int(ir, distance)));
}

/* Output number `step` of SplitMix64 from that seed. */
static IrValue *split_mix(IrBuilder *ir, IrValue *seed, IrValue *step)
{
    IrValue *value =
        ir_binary(ir, IR_ADD, seed, ir_binary(ir, IR_MUL, step, ir_long(ir, (int64_t)0x9e3779b97f4a7c15)));
    value = ir_binary(ir, IR_MUL, fold_down(ir, value, 30), ir_long(ir, (int64_t)0xbf58476d1ce4e5b9));
    return fold_down(
        ir, ir_binary(ir, IR_MUL, fold_down(ir, value, 27), ir_long(ir, (int64_t)0x94d049bb133111eb)), 31);
}

static IrValue *pair(IrBuilder *ir, IrValue *high, IrValue *low)
{
    return ir_binary(ir, IR_OR, ir_binary(ir, IR_SHL, ir_convert(ir, IR_LONG, high), ir_int(ir, 32)),
                     ir_convert(ir, IR_LONG, low));
}

static IrValue *next_bits(const Call *call)
{
    static const FieldName SEED = {"java/lang/Object", LAUNCH_SEED, "J"};
    Parser *parser = call->parser;
    IrBuilder *ir = call->ir;
    if (!parser->host->is_live)
        front_refuse_shared_generator(parser, front_java_name(parser, call->method->owner->name));
    Memory draws = front_private_memory('J', 1, "draws");
    Place counter = {.memory = front_memory_for(parser, &SEED, draws), ir_int(ir, 0)};
    IrValue *count = ir_binary(ir, IR_ADD, front_load(parser, counter), ir_long(ir, 1));
    front_store(parser, counter, count);

    IrValue *seed = front_parameter_for(
        parser, &SEED, (Parameter){.kind = PARAMETER_FIELD, 'J', NO_SINGLE, .field = SEED, .name = "seed"});
    IrValue *ids[3];
    for (uint32_t d = 0; d < 3; d++)
        ids[d] = ir_leaf(ir->function, IR_GLOBAL_ID, IR_INT, d);
    seed = split_mix(ir, seed, pair(ir, ir_leaf(ir->function, IR_PASS, IR_INT, 0), ids[2]));
    return split_mix(ir, split_mix(ir, seed, pair(ir, ids[1], ids[0])), count);
}

static IrValue *next_double(const Call *call)
{
    IrBuilder *ir = call->ir;
    IrValue *top = ir_binary(ir, IR_USHR, next_bits(call), ir_int(ir, 11));
    return ir_binary(ir, IR_MUL, ir_convert(ir, IR_DOUBLE, top), ir_real(ir->function, IR_DOUBLE, 0x1p-53));
}

static IrValue *current_generator(const Call *call)
{
    const Method *method = call->method;
    front_read_static(call->parser,
                      front_field_find(call->parser, method->owner, "instance", method->type.result));
    return NULL;
}

const Intrinsic FRONT_RANDOM_INTRINSICS[] = {
    {FAMILY_MATH | FAMILY_STRICT_MATH, "random", "()D", NULL, next_double, 0},
    {FAMILY_THREAD_RANDOM, "current", "()L*", NULL, current_generator, 0},
    {FAMILY_THREAD_RANDOM, "nextSeed", "()J", NULL, next_bits, 0},
    {0},
};
