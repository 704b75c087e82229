/* Conditional jumps and switches. Both become two-way branches, whose true side is the earlier code. */
#include "translate/front/parser.h"

enum { MAX_CHAINED_CASES = 16 };

/* When an ifeq, ifne, iflt, ifge, ifgt or ifle falls through. */
static IrOp staying_op(Opcode opcode)
{
    static const IrOp OPS[] = {IR_NE, IR_EQ, IR_GE, IR_LT, IR_LE, IR_GT};
    return OPS[(opcode - OP_IFEQ) % COUNT_OF(OPS)];
}

static void branch_unless(Parser *parser, IrValue *stays, uint32_t next, uint32_t target)
{
    State *leaving = front_fork_on(parser, stays);
    front_go_to(parser, parser->frame, next);
    if (leaving) {
        state_resume(parser, leaving);
        front_go_to(parser, parser->frame, target);
    }
}

/* Each side learns which of its referents the reference has there. */
static void branch_on_referents(Parser *parser, Value reference, const Referents *some, IrValue *is_among,
                                uint32_t if_among, uint32_t otherwise)
{
    State *rest = front_fork_on(parser, is_among);
    front_narrow(parser, reference, some);
    front_go_to(parser, parser->frame, if_among);
    if (rest) {
        state_resume(parser, rest);
        front_narrow(parser, reference, referents_without(parser, reference.referents, some));
        front_go_to(parser, parser->frame, otherwise);
    }
}

static void branch_on_null(Parser *parser, const Instruction *instruction)
{
    Value reference = front_pop(parser, 'A');
    const Referents *objects = referents_without(parser, reference.referents, parser->parse.null->alone);
    uint32_t next = parser->frame->at + 1;
    bool jumps_if_null = instruction->opcode == OP_IFNULL;
    branch_on_referents(
        parser, reference, objects, ir_unary(&parser->ir, IR_NOT, front_is_null(parser, reference)),
        jumps_if_null ? next : instruction->target, jumps_if_null ? instruction->target : next);
}

/* Whether the next instruction is one of ifeq to `last`, and is reached only from this one. */
static bool feeds_branch(const Parser *parser, const Instruction *instruction, Opcode last)
{
    const uint32_t *block_at = &parser->frame->flow->block_at[parser->frame->at];
    return instruction[1].opcode >= OP_IFEQ && instruction[1].opcode <= last && block_at[0] == block_at[1];
}

void front_run_instance_of(Parser *parser, const Instruction *instruction)
{
    Value reference = front_pop(parser, 'A');
    front_require_known_nullness(parser, reference);
    const Referents *instances = front_instances_among(
        parser, reference.referents, front_class_referred_to(parser, instruction->constant->text));
    IrValue *is_one = front_points_to(parser, reference, instances);
    if (!feeds_branch(parser, instruction, OP_IFNE)) {
        front_push_primitive(parser, is_one);
        return;
    }
    const Instruction *branch = instruction + 1;
    uint32_t next = parser->frame->at + 2;
    bool jumps_if_one = branch->opcode == OP_IFNE;
    branch_on_referents(parser, reference, instances, is_one, jumps_if_one ? branch->target : next,
                        jumps_if_one ? next : branch->target);
}

void front_run_branch(Parser *parser, const Instruction *instruction)
{
    if (instruction->type == 'A' && instruction->operand == 1) {
        branch_on_null(parser, instruction);
        return;
    }
    IrBuilder *ir = &parser->ir;
    Value right = instruction->operand == 2 ? front_pop(parser, instruction->type) : primitive(ir_int(ir, 0));
    Value left = front_pop(parser, instruction->type);
    IrValue *stays = instruction->type == 'A'
                         ? front_is_same_object(parser, left, right)
                         : ir_binary(ir, staying_op(instruction->opcode), left.ir, right.ir);
    if (instruction->opcode == OP_IF_ACMPEQ)
        stays = ir_unary(ir, IR_NOT, stays);
    branch_unless(parser, stays, parser->frame->at + 1, instruction->target);
}

/* `op` tests the comparison's -1, 0 or 1 against 0. A NaN must give what `unordered` would. */
static IrValue *fused_test(IrBuilder *ir, IrOp op, IrValue *left, IrValue *right, int unordered)
{
    if (unordered < 0 && (op == IR_LT || op == IR_LE))
        return ir_unary(ir, IR_NOT, ir_binary(ir, op == IR_LT ? IR_GE : IR_GT, left, right));
    if (unordered > 0 && (op == IR_GT || op == IR_GE))
        return ir_unary(ir, IR_NOT, ir_binary(ir, op == IR_GT ? IR_LE : IR_LT, left, right));
    return ir_binary(ir, op, left, right);
}

void front_run_compare(Parser *parser, const Instruction *instruction)
{
    IrValue *right = front_pop(parser, instruction->type).ir;
    IrValue *left = front_pop(parser, instruction->type).ir;
    const Instruction *next = instruction + 1;
    if (!feeds_branch(parser, instruction, OP_IFLE)) {
        front_push_primitive(parser, front_three_way(parser, left, right, instruction->operand));
        return;
    }
    IrValue *stays = fused_test(&parser->ir, staying_op(next->opcode), left, right, instruction->operand);
    branch_unless(parser, stays, parser->frame->at + 2, next->target);
}

/* One test for each target, so that `case 1, 2:` reads as one condition. */
static void chain_cases(Parser *parser, IrValue *key, const SwitchCase *cases, uint32_t count,
                        uint32_t otherwise)
{
    IrBuilder *ir = &parser->ir;
    bool is_done[MAX_CHAINED_CASES] = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (is_done[i] || cases[i].target == otherwise)
            continue;
        IrValue *matches = ir_bool(ir, false);
        for (uint32_t k = i; k < count; k++) {
            if (cases[k].target == cases[i].target) {
                matches = ir_binary(ir, IR_OR, matches, ir_binary(ir, IR_EQ, key, ir_int(ir, cases[k].key)));
                is_done[k] = true;
            }
        }
        State *rest = front_fork_on(parser, matches);
        front_go_to(parser, parser->frame, cases[i].target);
        if (!rest)
            return;
        state_resume(parser, rest);
    }
    front_go_to(parser, parser->frame, otherwise);
}

static void search_cases(Parser *parser, IrValue *key, const SwitchCase *cases, uint32_t count,
                         uint32_t otherwise)
{
    if (!parser->is_live)
        return;
    if (count <= MAX_CHAINED_CASES) {
        chain_cases(parser, key, cases, count, otherwise);
        return;
    }
    uint32_t half = count / 2;
    State *upper =
        front_fork_on(parser, ir_binary(&parser->ir, IR_LT, key, ir_int(&parser->ir, cases[half].key)));
    search_cases(parser, key, cases, half, otherwise);
    if (upper) {
        state_resume(parser, upper);
        search_cases(parser, key, cases + half, count - half, otherwise);
    }
}

void front_run_switch(Parser *parser, const Instruction *instruction)
{
    search_cases(parser, front_pop(parser, 'I').ir, instruction->cases, instruction->case_count,
                 instruction->target);
}
