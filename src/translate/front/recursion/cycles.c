/* Decides what to do when a method is called while it is running.
 *
 * It may be entered again with other singles, classes or constants, as by `f.andThen(g)`, by decorators and
 * by a depth that counts down: such a chain tends to be short. If not, the methods on the cycle are
 * recursive. */
#include "translate/front/recursion/recursion.h"

#include <string.h>

/* A cycle that cannot become a loop has no alternative, and is followed further. */
enum { MAX_NESTED_REENTRIES = 8, MAX_REENTRIES = 16, MAX_INDIRECT_REENTRIES = 256 };

/* Lambdas and the stages of streams are made to be composed with others of their class. */
static bool is_told_apart(const Referent *referent)
{
    return referent->kind == REFERENT_SINGLE || referent->type->lambda_site ||
           text_starts_with(referent->type->name, SUBSTITUTES);
}

/* Whether `some` may be an object, or of a class, that `others` cannot. */
static bool has_novelty(Parser *parser, Value some, Value others)
{
    for (uint32_t i = 0; some.referents && others.referents && i < some.referents->count; i++) {
        const Referent *referent = some.referents->items[i];
        bool is_known = referent->kind == REFERENT_NULL;
        bool is_individual = !is_known && is_told_apart(referent);
        front_spend(parser, others.referents->count / 8);
        for (uint32_t k = 0; k < others.referents->count; k++) {
            const Referent *other = others.referents->items[k];
            is_known |= is_individual ? other == referent : other->type == referent->type;
        }
        if (!is_known)
            return true;
    }
    return false;
}

static bool is_number(Value value)
{
    return value.ir && !value.referents && value.ir->op == IR_CONSTANT;
}

static bool has_other_arguments(Parser *parser, const Frame *frame, const Value *arguments)
{
    bool differs = false;
    for (uint32_t i = 0; i < frame->argument_count; i++) {
        Value earlier = frame->arguments[i];
        differs |= has_novelty(parser, arguments[i], earlier) || has_novelty(parser, earlier, arguments[i]) ||
                   (is_number(earlier) && is_number(arguments[i]) && earlier.ir != arguments[i].ir);
    }
    return differs;
}

bool cycles_is_direct(const Parser *parser, const Method *method)
{
    const Frame *frame = parser->frame;
    const Instruction *instruction = frame ? &frame->flow->code->instructions[frame->at] : NULL;
    return instruction && instruction->action == ACTION_INVOKE && strcmp(method->name, "<init>") != 0 &&
           strcmp(instruction->constant->name, method->name) == 0 &&
           strcmp(instruction->constant->descriptor, method->descriptor) == 0;
}

static void make_recursive(Parser *parser, Method *method)
{
    if (method->is_recursive)
        return;
    method->is_recursive = true;
    method->flow = NULL;
    VECTOR_PUSH(parser->scratch, &parser->recursive_methods, method);
}

bool cycles_admit_call(Parser *parser, Method *method, uint32_t argument_slots)
{
    const Value *arguments = front_stack_top(parser, argument_slots);
    Frame *innermost = NULL;
    Frame *outermost = NULL;
    uint32_t nested = 0;
    bool is_direct = cycles_is_direct(parser, method);
    bool has_loop = false;
    bool may_end = true;
    for (Frame *frame = parser->frame; frame; frame = frame->caller) {
        has_loop |= frame->recursion != NULL;
        if (frame->method != method) {
            is_direct &= innermost || frame->is_direct;
            continue;
        }
        may_end &=
            !has_loop && has_other_arguments(parser, frame, arguments) && ++nested < MAX_NESTED_REENTRIES;
        innermost = innermost ? innermost : frame;
        outermost = frame;
    }
    if (!innermost ||
        (may_end && ++outermost->reentries <= (is_direct ? MAX_REENTRIES : MAX_INDIRECT_REENTRIES)))
        return true;
    if (!is_direct)
        front_refuse(parser, "make the call from a plain loop",
                     "%s.%s calls itself by way of a lambda, a constructor or a record's own method",
                     front_java_name(parser, method->owner->name), method->name);
    for (const Frame *frame = parser->frame; frame != innermost->caller; frame = frame->caller)
        make_recursive(parser, frame->method);
    parser->must_restart = true;
    front_end_unreachable(parser);
    return false;
}
