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
    if (!method->code || depth == MAX_LAMBDA_NESTING)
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

bool method_is_fast(Parser *parser, const Method *method)
{
    const Member *member = method->member;
    const ClassFile *file = member->owner;
    if (is_annotated(member->annotations) || is_annotated(file->annotations))
        return true;
    for (uint32_t i = 0; (member->access & ACCESS_SYNTHETIC) && i < file->method_count; i++)
        if (is_annotated(file->methods[i].annotations) && encloses(parser, &file->methods[i], member, 0))
            return true;
    return false;
}
