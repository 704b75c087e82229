/* Where @FastMath applies: an annotated class or method, and the lambdas written inside it. Callees inherit
 * it from the frame. Its opposite, which parallel streams ask for, holds for a whole kernel. */
#include "translate/front/parser.h"

#include <string.h>

enum { MAX_LAMBDA_NESTING = 8 };

static bool is_annotated(Annotations annotations)
{
    return annotations_find(annotations, "Ljcl/FastMath;") != NULL;
}

bool class_is_fast(const Class *type)
{
    return type->file && is_annotated(type->file->annotations);
}

bool class_needs_full_precision(const Class *type)
{
    return type->file &&
           annotations_find(type->file->annotations, "Ljcl/internal/offload/streams/FullPrecision;") != NULL;
}

/* Whether `body` is that of a lambda written, however deep, in `method`. */
static bool encloses(Parser *parser, const Member *method, const Member *body, int depth)
{
    if (!method->code || depth == MAX_LAMBDA_NESTING ||
        !memchr(method->code, OP_INVOKEDYNAMIC, method->code_size))
        return false;
    const Code *code = code_read(parser->scratch, method);
    front_spend(parser, code->instruction_count);
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        if (code->instructions[i].action != ACTION_INVOKE_DYNAMIC)
            continue;
        const Bootstrap *bootstrap = code->instructions[i].constant->bootstrap;
        const Constant *handle = bootstrap->argument_count > 1 ? bootstrap->arguments[1] : NULL;
        if (!handle || handle->tag != CONSTANT_METHOD_HANDLE ||
            strcmp(handle->owner, method->owner->name) != 0)
            continue;
        front_spend(parser, method->owner->method_count / 16);
        const Member *inner = class_find_method(method->owner, handle->name, handle->descriptor);
        if (inner && (inner->access & ACCESS_SYNTHETIC) &&
            (inner == body || encloses(parser, inner, body, depth + 1)))
            return true;
    }
    return false;
}

/* Whether the lambda is written in a method with the annotation, or else in one without it. */
static bool is_written_in(Parser *parser, const Member *body, bool has_annotation)
{
    const ClassFile *file = body->owner;
    for (uint32_t i = 0; i < file->method_count; i++) {
        const Member *method = &file->methods[i];
        if (is_annotated(method->annotations) == has_annotation &&
            (has_annotation || !(method->access & ACCESS_SYNTHETIC)) && encloses(parser, method, body, 0))
            return true;
    }
    return false;
}

/* Without debug information, javac gives equal lambdas one body. That is exact if any of them must be. */
static bool member_is_fast(Parser *parser, const Member *member)
{
    if (is_annotated(member->annotations) || is_annotated(member->owner->annotations))
        return true;
    return (member->access & ACCESS_SYNTHETIC) && is_written_in(parser, member, true) &&
           !is_written_in(parser, member, false);
}

bool method_is_fast(Parser *parser, Method *method)
{
    if (!method->knows_if_fast)
        method->is_fast = member_is_fast(parser, method->member);
    method->knows_if_fast = true;
    return method->is_fast;
}
