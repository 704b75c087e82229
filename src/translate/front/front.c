/* A parse is optimistic about the whole program in several ways: that a field is never written, that
 * objects of a class are never compared, that an array is not local, that no reference is stored, that a
 * method is not recursive, and that a column holds nothing new. When it finds otherwise it carries on, to
 * learn all it can, and the kernel is parsed again. */
#include "translate/front/journal.h"

#include <string.h>

static const char *const SMALLER = "split it into several kernels, or turn repeated calls into a loop";

void front_spend(Parser *parser, uint64_t steps)
{
    parser->steps += steps;
    if (parser->frame && parser->frame->jdk_steps)
        *parser->frame->jdk_steps += steps;
    bool has_too_many_steps = parser->steps > MAX_PARSE_STEPS;
    bool has_too_many_bytes = parser->scratch->bytes + parser->arena->bytes > MAX_PARSE_BYTES;
    parser->is_too_large = has_too_many_steps || has_too_many_bytes ||
                           (parser->ir.function && parser->ir.function->value_count > MAX_IR_VALUES);
    if (has_too_many_steps)
        front_refuse(parser, SMALLER, "the kernel is too large: following its calls takes more than %d steps",
                     MAX_PARSE_STEPS);
    if (has_too_many_bytes)
        front_refuse(parser, SMALLER, "the kernel is too large: following its calls takes more than %d MiB",
                     MAX_PARSE_BYTES >> 20);
    if (parser->is_too_large)
        front_refuse(parser, SMALLER,
                     "the kernel is too large: with its calls inlined it has more than %d operations",
                     MAX_IR_VALUES);
}

const char *front_keep(Parser *parser, const char *text)
{
    if (!text)
        return NULL;
    size_t length = strlen(text);
    parser->steps += length / 64;
    void **place = table_place(&parser->strings, parser->scratch, text, length);
    if (!*place)
        *place = arena_string(parser->arena, text, length);
    return *place;
}

void **front_interned(Parser *parser, const void *kind, const void *subject, int64_t number)
{
    struct {
        const void *kind, *subject;
        int64_t number;
    } key = {kind, subject, number};
    return table_place(&parser->parse.interned, parser->scratch, &key, sizeof key);
}

void **front_interned_here(Parser *parser, const void *subject, int64_t number)
{
    const void *here = front_interned(parser, parser->frame->path, NULL, parser->frame->at);
    return front_interned(parser, here, subject, number);
}

static Value private_fields_new(Parser *parser, const Referent *kernel)
{
    Class *holder = &parser->private_fields;
    ObjectLayout *layout = ARENA_NEW(parser->scratch, ObjectLayout);
    *layout = (ObjectLayout){.kind = LAYOUT_INSTANCE, holder, holder->fields.count};
    Value *fields = ARENA_ARRAY(parser->scratch, Value, holder->fields.count);
    for (uint32_t i = 0; i < holder->fields.count; i++)
        fields[i] = single_field(parser, kernel, holder->fields.items[i]);
    return front_object_new(parser, layout, fields);
}

static Method *entry_of(Parser *parser, Class *kernel)
{
    const char *name = parser->options->entry ? parser->options->entry : "run";
    Method *entry = method_found(parser, method_select(parser, kernel, kernel, name, "()V"), kernel, name);
    if (!entry->member || !entry->member->code || (entry->member->access & ACCESS_STATIC))
        fail(parser->arena->failure, FAILURE_REFUSED, "%s has no instance method %s() with a body",
             front_java_name(parser, kernel->name), name);
    return entry;
}

typedef struct {
    Parser parser;
    Signature *signature;
} Request;

static void parse_once(void *data)
{
    Request *request = data;
    Parser *parser = &request->parser;
    Signature *signature = request->signature;
    *signature = (Signature){.class_name = front_keep(parser, parser->options->class_name),
                             .may_alias = !parser->host->is_live};
    IrFunction *function = parser->result->function = ir_function_new(parser->arena, signature);
    parser->must_restart = false;
    parser->frame = NULL;
    parser->trial_depth = 0;
    parser->parse = (Parse){.recursive_count = parser->recursive_methods.count};
    parser->ir = (IrBuilder){.function = function};
    parser->parse.null = referent_new(parser, REFERENT_NULL, NULL);
    parser->parse.probes = referent_new(parser, REFERENT_PROBES, class_named(parser, "[Z"));

    /* The first block is left for what must happen before the kernel starts. */
    IrBlock *start = ir_block_new(function);
    IrBlock *body = ir_block_new(function);
    parser->ir.block = start;
    ir_jump(&parser->ir, body);
    state_resume(parser, &(State){.block = body});

    Value kernel = single_kernel(parser);
    Method *entry = entry_of(parser, first_referent(kernel)->type);
    parser->ir.is_fast = class_is_fast(first_referent(kernel)->type);
    parser->parse.private_fields = private_fields_new(parser, first_referent(kernel));
    journal_begin(parser);
    front_push(parser, kernel);
    front_inline_method(parser, entry, 1);
    front_end_unreachable(parser);
    journal_end(parser);
}

static void parse_until_settled(Arena *scratch, void *data)
{
    Request *request = data;
    request->parser.scratch = scratch;
    request->parser.local_singles = bitset_new(scratch, MAX_SINGLES);
    request->parser.view_elements = ARENA_ARRAY(scratch, char, MAX_SINGLES);
    Failure *failure = scratch->failure;
    do {
        if (failure_guard(failure, parse_once, request))
            continue;
        /* What the parse has learnt may be the cure. */
        if (failure->kind != FAILURE_REFUSED || !request->parser.must_restart || request->parser.is_too_large)
            failure_resume(failure);
        *failure = (Failure){.unwind = failure->unwind};
    } while (request->parser.must_restart);
}

Parsed front_parse(Arena *arena, Signature *signature, const Host *host, const TranslateOptions *options)
{
    Parsed result = {0};
    Request request = {{.arena = arena, .host = host, .options = options, .result = &result}, signature};
    request.parser.private_fields = (Class){.name = "", .is_linked = true};
    arena_with_scratch(arena->failure, parse_until_settled, &request);
    return result;
}

void front_check_private_fields(const Parsed *parsed)
{
    const Signature *signature = parsed->function->signature;
    for (uint32_t k = 0; k < parsed->private_fields.count; k++) {
        const PrivateField *field = &parsed->private_fields.items[k];
        for (uint32_t i = 0; i < signature->parameters.count; i++) {
            const Parameter *parameter = &signature->parameters.items[i];
            if (parameter->kind == PARAMETER_FIELD && parameter->single == KERNEL_SINGLE &&
                parameter->field.name == field->name && parameter->field.owner == field->owner)
                fail_at(
                    parsed->function->arena->failure, FAILURE_REFUSED, field->source,
                    "use a local variable, or set the field at the start of run()",
                    "the kernel writes its field '%s', and an item may read what an earlier one left there",
                    field->name);
        }
    }
}
