/* The switch over instructions, and those that need no file of their own. */
#include "translate/front/join.h"
#include "translate/front/stored/stored.h"

#include <string.h>

IrValue *front_truncate_to(Parser *parser, char letter, IrValue *value)
{
    IrBuilder *ir = &parser->ir;
    switch (letter) {
    case 'Z': return ir_binary(ir, IR_AND, value, ir_int(ir, 1));
    case 'B': return ir_unary(ir, IR_TO_BYTE, value);
    case 'C': return ir_unary(ir, IR_TO_CHAR, value);
    case 'S': return ir_unary(ir, IR_TO_SHORT, value);
    default: return value;
    }
}

IrValue *front_divide(Parser *parser, IrOp op, IrValue *dividend, IrValue *divisor)
{
    IrBuilder *ir = &parser->ir;
    if (!ir_is_real(divisor->type))
        front_check(parser, ir_binary(ir, IR_NE, divisor, ir_constant(ir->function, divisor->type, 0)),
                    FAULT_DIVISION, NULL);
    return ir_binary(ir, op, dividend, divisor);
}

IrValue *front_three_way(Parser *parser, IrValue *left, IrValue *right, int unordered)
{
    IrBuilder *ir = &parser->ir;
    int other = unordered < 0 ? -1 : 1;
    IrValue *rest = ir_select(ir, ir_binary(ir, IR_EQ, left, right), ir_int(ir, 0), ir_int(ir, other));
    return ir_select(ir, ir_binary(ir, other < 0 ? IR_GT : IR_LT, left, right), ir_int(ir, -other), rest);
}

Value front_literal(Parser *parser, const char *class_name, const char *text)
{
    Class *type = class_named(parser, class_name);
    const char *kept = front_keep(parser, text);
    Referent **referent = (Referent **)front_interned(parser, kept, type, REFERENT_LITERAL);
    if (!*referent) {
        *referent = referent_new(parser, REFERENT_LITERAL, type);
        (*referent)->name = kept;
    }
    return front_reference_to(parser, *referent);
}

Class *front_class_referred_to(Parser *parser, const char *name)
{
    /* A hidden class calls itself by a name under which it cannot be found. */
    const Method *method = parser->frame->method;
    return strcmp(name, method->member->owner->name) == 0 ? method->owner : class_named(parser, name);
}

Value front_cast(Parser *parser, Value reference, const Class *type)
{
    return front_require_type(parser, reference, type, FAULT_CAST);
}

static Value constant_value(Parser *parser, const Constant *constant)
{
    IrFunction *function = parser->ir.function;
    switch (constant->tag) {
    case CONSTANT_INTEGER: return primitive(ir_constant(function, IR_INT, constant->bits));
    case CONSTANT_LONG: return primitive(ir_constant(function, IR_LONG, constant->bits));
    case CONSTANT_FLOAT: return primitive(ir_constant(function, IR_FLOAT, constant->bits));
    case CONSTANT_DOUBLE: return primitive(ir_constant(function, IR_DOUBLE, constant->bits));
    case CONSTANT_STRING: return front_literal(parser, "java/lang/String", constant->text);
    case CONSTANT_CLASS: return front_literal(parser, "java/lang/Class", constant->text);
    default: break;
    }
    if (constant->tag != CONSTANT_DYNAMIC || strcmp(constant->name, "$jacocoData") != 0)
        front_refuse(parser, "pass the value in a field",
                     "method handles and dynamic constants cannot be used on the device");
    return front_reference_to(parser, parser->parse.probes);
}

void front_name_value(IrValue *value, const char *name)
{
    /* Other leaves are shared by unrelated variables, or have a name already. */
    if (!value->name && (!ir_is_leaf(value) || ir_is_id(value)))
        value->name = name;
}

static void store_local(Parser *parser, uint32_t slot, Value value)
{
    const char *name = front_local_hint(parser, slot, parser->frame->at + 1);
    if (value.referents && value.referents->count == 1 && first_referent(value)->kind == REFERENT_MADE) {
        Referent *made = first_referent(value);
        made->name = made->name ? made->name : name;
        if (name && layout_has_bank(made->layout) && !front_memory_at(parser, made->layout->memory)->name)
            front_memory_at(parser, made->layout->memory)->name = name;
    }
    front_name_value(value.ir, name);
    parser->state.slots.items[slot] = value;
}

static void run_local(Parser *parser, const Instruction *instruction)
{
    uint32_t slot = (uint32_t)instruction->operand;
    if (instruction->action == ACTION_STORE_LOCAL) {
        store_local(parser, slot, front_pop(parser, instruction->type));
        return;
    }
    Value value = front_expect(parser, parser->state.slots.items[slot], instruction->type);
    if (instruction->action == ACTION_INCREMENT) {
        store_local(
            parser, slot,
            primitive(ir_binary(&parser->ir, IR_ADD, value.ir, ir_int(&parser->ir, instruction->increment))));
        return;
    }
    /* An object that no slot holds is free to move at the next join. */
    if (bitset_has(parser->frame->flow->last_uses, parser->frame->at))
        parser->state.slots.items[slot] = (Value){0};
    front_push(parser, value);
}

static void run_shuffle(Parser *parser, Opcode opcode)
{
    /* From pop on: how many slots it takes, and which of them it leaves, 0 being the deepest. */
    static const struct {
        uint32_t taken;
        const char *left;
    } SHUFFLES[] = {{1, ""},     {2, ""},      {1, "00"},     {2, "101"}, {3, "2012"},
                    {2, "0101"}, {3, "12012"}, {4, "230123"}, {2, "10"}};
    Value taken[4];
    uint32_t count = SHUFFLES[opcode - OP_POP].taken;
    memcpy(taken, front_stack_top(parser, count), count * sizeof *taken);
    parser->state.slots.count -= count;
    for (const char *which = SHUFFLES[opcode - OP_POP].left; *which; which++)
        VECTOR_PUSH(parser->scratch, &parser->state.slots, taken[*which - '0']);
}

static IrOp arithmetic_op(Opcode opcode)
{
    static const IrOp OF_FOUR_TYPES[] = {IR_ADD, IR_SUB, IR_MUL, IR_DIV, IR_REM, IR_NEG};
    static const IrOp OF_TWO_TYPES[] = {IR_SHL, IR_SHR, IR_USHR, IR_AND, IR_OR, IR_XOR};
    return opcode < OP_ISHL ? OF_FOUR_TYPES[(opcode - OP_IADD) / 4] : OF_TWO_TYPES[(opcode - OP_ISHL) / 2];
}

static IrValue *arithmetic(Parser *parser, const Instruction *instruction)
{
    IrOp op = arithmetic_op(instruction->opcode);
    IrValue *right =
        (IR_OPS[op].rule == RULE_SHIFT ? front_pop(parser, 'I') : front_pop(parser, instruction->type)).ir;
    if (op == IR_NEG)
        return ir_unary(&parser->ir, op, right);
    IrValue *left = front_pop(parser, instruction->type).ir;
    return op == IR_DIV || op == IR_REM ? front_divide(parser, op, left, right)
                                        : ir_binary(&parser->ir, op, left, right);
}

static IrValue *conversion(Parser *parser, const Instruction *instruction)
{
    char result = (char)instruction->operand;
    return front_truncate_to(
        parser, result, ir_convert(&parser->ir, ir_type_of(result), front_pop(parser, instruction->type).ir));
}

static IrValue *number(Parser *parser, const Instruction *instruction)
{
    IrType type = ir_type_of(instruction->type);
    return ir_is_real(type) ? ir_real(parser->ir.function, type, instruction->operand)
                            : ir_constant(parser->ir.function, type, instruction->operand);
}

void front_return(Parser *parser, Value result)
{
    char letter = parser->frame->method->type.result[0];
    parser->state.slots.count = 0;
    if (result.ir)
        front_push(parser, (Value){front_truncate_to(parser, letter, result.ir), result.referents});
    front_wait_at(parser, &parser->frame->returns, state_suspend(parser));
}

static void run_return(Parser *parser, const Instruction *instruction)
{
    char letter = parser->frame->method->type.result[0];
    if ((letter == 'V') != (instruction->type == 'V'))
        front_malformed(parser, "a return does not match its method");
    front_return(parser, letter == 'V' ? (Value){0} : front_pop(parser, letter));
}

void front_lock(Parser *parser, Value object)
{
    for (uint32_t i = 0; i < object.referents->count; i++) {
        const Referent *referent = object.referents->items[i];
        if (referent->kind != REFERENT_POOLED &&
            (referent->kind != REFERENT_MADE || referent->type->was_copied ||
             (referent->type->family & (FAMILY_BOX | FAMILY_STRING))))
            front_refuse_locks(parser);
    }
}

static void run_on_class(Parser *parser, const Instruction *instruction)
{
    Class *type = front_class_referred_to(parser, instruction->constant->text);
    if (instruction->action != ACTION_NEW)
        front_push(parser, front_cast(parser, front_pop(parser, 'A'), type));
    else
        front_push(parser,
                   type->pool ? pool_new_instance(parser, type->pool) : front_instance_new(parser, type));
}

void front_run_instruction(Parser *parser, const Instruction *instruction)
{
    switch (instruction->action) {
    case ACTION_NOTHING: break;
    case ACTION_NULL: front_push(parser, front_reference_to(parser, parser->parse.null)); break;
    case ACTION_NUMBER: front_push_primitive(parser, number(parser, instruction)); break;
    case ACTION_CONSTANT: front_push(parser, constant_value(parser, instruction->constant)); break;
    case ACTION_LOAD_LOCAL:
    case ACTION_STORE_LOCAL:
    case ACTION_INCREMENT: run_local(parser, instruction); break;
    case ACTION_LOAD_ELEMENT:
    case ACTION_STORE_ELEMENT: front_run_array_access(parser, instruction); break;
    case ACTION_SHUFFLE: run_shuffle(parser, instruction->opcode); break;
    case ACTION_ARITHMETIC: front_push_primitive(parser, arithmetic(parser, instruction)); break;
    case ACTION_CONVERT: front_push_primitive(parser, conversion(parser, instruction)); break;
    case ACTION_COMPARE: front_run_compare(parser, instruction); break;
    case ACTION_BRANCH: front_run_branch(parser, instruction); break;
    case ACTION_JUMP: front_go_to(parser, parser->frame, instruction->target); break;
    case ACTION_SWITCH: front_run_switch(parser, instruction); break;
    case ACTION_RETURN: run_return(parser, instruction); break;
    case ACTION_THROW: front_run_throw(parser, front_pop(parser, 'A')); break;
    case ACTION_GET_FIELD:
    case ACTION_PUT_FIELD: front_run_field_access(parser, instruction); break;
    case ACTION_INVOKE: front_run_invoke(parser, instruction); break;
    case ACTION_INVOKE_DYNAMIC: front_run_invoke_dynamic(parser, instruction); break;
    case ACTION_NEW:
    case ACTION_CAST: run_on_class(parser, instruction); break;
    case ACTION_INSTANCE_OF: front_run_instance_of(parser, instruction); break;
    case ACTION_NEW_ARRAY: front_run_new_array(parser, instruction); break;
    case ACTION_LENGTH: front_push_length(parser, front_pop(parser, 'A')); break;
    case ACTION_MONITOR: front_lock(parser, front_require_object(parser, front_pop(parser, 'A'))); break;
    case ACTION_SUBROUTINE:
        front_refuse(parser, "compile the class for Java 7 or later", "jsr and ret cannot be translated");
    }
}
