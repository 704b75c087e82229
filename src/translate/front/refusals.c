/* Saying what cannot run on a device, at the user's line and with what to write instead. */
#include "translate/front/parser.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *prefix; /* of a class's name */
    const char *reason, *advice;
    bool yields; /* to a refusal with firm advice, since much of it does run */
} Topic;

#define INPUT_OUTPUT "a device has no I/O", "write the values to an array, and do the I/O after the launch"
#define TEXT_TOOL "it parses or formats text", "do that before or after the launch"
#define NESTED_LAUNCH "within an item only Parallel.forEach and sumLong run, as loops", "write it as a loop"
#define REFLECTION "a device has no reflection", "do that before the launch, and pass the result in a field"

/* These only word a refusal, where the instruction that failed deep in the JDK would mean nothing. */
static const Topic TOPICS[] = {
    {.prefix = "jdk/incubator/vector/",
     "the Vector API cannot be translated",
     "write a plain loop over the elements"},
    {.prefix = "java/lang/foreign/",
     "a device can only slice a segment, and get and set its primitives",
     "use get and set with a ValueLayout, in a loop if need be",
     .yields = true},
    {.prefix = "java/io/", INPUT_OUTPUT},
    {.prefix = "java/net/", INPUT_OUTPUT},
    {.prefix = "java/nio/channels/", INPUT_OUTPUT},
    {.prefix = "java/nio/file/", INPUT_OUTPUT},
    {.prefix = "java/util/logging/", INPUT_OUTPUT},
    {.prefix = "java/lang/System", INPUT_OUTPUT},
    {.prefix = "java/nio/charset/", TEXT_TOOL},
    {.prefix = "java/nio/",
     "a device has only the absolute accessors of the host's buffers",
     "use get(index) and put(index, value)",
     .yields = true},
    {.prefix = "java/math/",
     "a device has no numbers of unbounded size",
     "use long, with Math.multiplyHigh if need be, or double"},
    {.prefix = "java/lang/String", TEXT_TOOL, .yields = true},
    {.prefix = "java/time/format/", TEXT_TOOL},
    {.prefix = "java/text/", TEXT_TOOL},
    {.prefix = "java/util/regex/", TEXT_TOOL},
    {.prefix = "java/util/stream/", "this stream cannot be translated", "write it as a loop", .yields = true},
    {.prefix = "java/util/concurrent/locks/",
     "a device has no locks",
     "give each item its own elements, or use atomic operations"},
    {.prefix = "java/lang/Thread", "a device has no threads", "keep what each item needs in local variables"},
    {.prefix = "java/lang/Class", REFLECTION},
    {.prefix = "java/lang/invoke/VarHandle",
     "a device has only get and set of the handles that view a byte[]",
     "use the field or the element itself, a segment's get and set, or Atomics"},
    {.prefix = "java/lang/invoke/", REFLECTION},
    {.prefix = "java/lang/reflect/", REFLECTION},
    {.prefix = "jcl/Parallel", NESTED_LAUNCH, .yields = true},
    {.prefix = "jcl/Device", NESTED_LAUNCH},
    {.prefix = "jcl/Batch", NESTED_LAUNCH},
    {.prefix = "jcl/Kernel", NESTED_LAUNCH},
};

static const Topic *topic_of(const char *class_name)
{
    for (const Topic *topic = TOPICS; topic < TOPICS + COUNT_OF(TOPICS); topic++)
        if (text_starts_with(class_name, topic->prefix))
            return topic;
    return NULL;
}

/* The length of up to two parts of the package, such as com/acme/. */
static size_t domain_length(const char *class_name)
{
    const char *first = strchr(class_name, '/');
    const char *second = first ? strchr(first + 1, '/') : NULL;
    return second ? (size_t)(second + 1 - class_name) : first ? (size_t)(first + 1 - class_name) : 0;
}

/* The innermost line in the same domain as the kernel or its lambda; null if there is none. */
static const SourcePoint *users_line(const SourcePoint *innermost)
{
    const char *root = NULL;
    for (const SourcePoint *point = innermost; point; point = point->caller)
        if (!class_is_jdk(point->class_name) && !text_starts_with(point->class_name, "jcl/internal/"))
            root = point->class_name;
    size_t length = root ? domain_length(root) : 0;
    for (const SourcePoint *point = innermost; root && point; point = point->caller)
        if (length ? strncmp(point->class_name, root, length) == 0 : !strchr(point->class_name, '/'))
            return point;
    return NULL;
}

/* The method that the line calls, as the source names it; null if it is at another kind of instruction. */
static const Constant *called_at(const Parser *parser, const SourcePoint *line)
{
    for (const Frame *frame = parser->frame; frame; frame = frame->caller) {
        const Code *code = frame->flow->code;
        if (frame->source == line && frame->at < code->instruction_count &&
            code->instructions[frame->at].action == ACTION_INVOKE)
            return code->instructions[frame->at].constant;
    }
    return NULL;
}

/* If the cause lies in a library, it is the user's call that is blamed. Only firm advice can be followed
 * then. */
static _Noreturn void refuse(Parser *parser, const char *advice, bool is_firm, const char *text)
{
    const SourcePoint *source = parser->ir.source;
    const SourcePoint *line = users_line(source);
    if (!line || line == source || parser->is_too_large)
        fail_at(parser->arena->failure, FAILURE_REFUSED, line ? line : source, advice, "%s", text);
    const SourcePoint *callee = source;
    while (callee->caller != line)
        callee = callee->caller;
    const Constant *call = called_at(parser, line);
    const char *owner = call ? call->owner : callee->class_name;
    const Topic *topic = topic_of(owner);
    if (topic && is_firm && topic->yields)
        topic = NULL;
    fail_at(parser->arena->failure, FAILURE_REFUSED, line,
            topic     ? topic->advice
            : is_firm ? advice
                      : "do without that method in the kernel",
            "%s.%s cannot run on the device: %s", front_java_name(parser, owner),
            call ? call->name : callee->method_name, topic ? topic->reason : text);
}

_Noreturn void front_refuse(Parser *parser, const char *advice, const char *format, ...)
{
    char text[FAILURE_TEXT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    refuse(parser, advice, false, text);
}

_Noreturn void front_refuse_use(Parser *parser, const char *advice, const char *format, ...)
{
    char text[FAILURE_TEXT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    refuse(parser, advice, true, text);
}

_Noreturn void front_refuse_method(Parser *parser, const Class *type, const char *name)
{
    front_refuse(parser, "call it before or after the launch", "%s.%s cannot run on the device",
                 front_java_name(parser, type->name), name);
}

_Noreturn void front_refuse_bodiless(Parser *parser, const Method *method)
{
    const char *owner = method->owner->name;
    const char *name = arena_format(parser->scratch, "%s.%s", front_java_name(parser, owner), method->name);
    const Topic *topic = strcmp(owner, "java/lang/System") == 0 ? NULL : topic_of(owner);
    if (topic && users_line(parser->ir.source) == parser->ir.source)
        front_refuse(parser, topic->advice, "%s cannot run on the device: %s", name, topic->reason);
    if (method->member->access & ACCESS_NATIVE)
        front_refuse(parser,
                     class_is_jdk(owner) ? "call it before or after the launch"
                                         : "write it in Java, or call it before the launch",
                     "%s is native, so it has no bytecode to translate", name);
    front_refuse(parser, "do without that method in the kernel", "%s cannot run on the device", name);
}

_Noreturn void front_refuse_missing(Parser *parser, const char *class_name)
{
    const Topic *topic = topic_of(class_name);
    if (topic)
        front_refuse(parser, topic->advice, "%s cannot be used: %s", front_java_name(parser, class_name),
                     topic->reason);
    fail_at(parser->arena->failure, FAILURE_MISSING_CLASS, parser->ir.source, NULL,
            "the class file of %s was not found", front_java_name(parser, class_name));
}

_Noreturn void front_refuse_strings(Parser *parser)
{
    front_refuse_use(parser, "build the text before the launch, or in a char[]",
                     "a string that the kernel builds can only be an exception's message");
}

_Noreturn void front_refuse_locks(Parser *parser)
{
    front_refuse(parser, "give each item its own elements, or use atomic operations",
                 "locks and synchronized code cannot run on the device");
}

_Noreturn void front_refuse_reference_store(Parser *parser, const char *place)
{
    if (text_starts_with(parser->frame->method->owner->name, "java/util/"))
        front_refuse_host_collection(parser);
    front_refuse(
        parser,
        "make the objects before the launch and write their primitive fields, or use arrays of primitives",
        "a reference is stored into %s, which belongs to the host", place);
}

_Noreturn void front_refuse_host_collection(Parser *parser)
{
    front_refuse_use(parser, "have each item write its own element of an array, or use Parallel.map",
                     "a kernel can only read the host's collections, and set the elements of a list");
}

_Noreturn void front_refuse_shared_generator(Parser *parser, const char *name)
{
    front_refuse(parser, "make a generator in the kernel, seeded from the item's id",
                 "%s shares its state, and cannot be used on the device", name);
}

_Noreturn void front_refuse_unanswered(Parser *parser, const char *what)
{
    front_refuse(parser, "pass the data in an array of primitives", "the contents of %s cannot be determined",
                 what);
}

_Noreturn void front_malformed(Parser *parser, const char *reason)
{
    fail_at(parser->arena->failure, FAILURE_BAD_INPUT, parser->ir.source, NULL, "invalid bytecode: %s",
            reason);
}
