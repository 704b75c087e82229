/* Library methods whose own code cannot be followed, and for which jcl.internal.substitutes has plainer Java.
 * A substitute is static, and has the method's name and type, with the receiver first if there is one. */
#include "translate/front/parser.h"

#include <string.h>

static const struct {
    const char *owner, *substitutes;
    const char *receiver; /* the type by which they take an instance, if the owner is not public */
} CLASSES[] = {
    {"java/lang/StrictMath", SUBSTITUTES "StrictFunctions", NULL},
    {"java/nio/DirectByteBuffer", SUBSTITUTES "TypedBytes", "java/nio/ByteBuffer"},
    {"java/nio/HeapByteBuffer", SUBSTITUTES "TypedBytes", "java/nio/ByteBuffer"},
    {"java/util/Arrays", SUBSTITUTES "Streams", NULL},
    {"java/util/Arrays", SUBSTITUTES "ObjectArrays", NULL},
    {"java/util/Collection", SUBSTITUTES "Streams", NULL},
    {"java/util/stream/DoubleStream", SUBSTITUTES "Streams", NULL},
    {"java/util/stream/IntStream", SUBSTITUTES "Streams", NULL},
    {"java/util/stream/LongStream", SUBSTITUTES "Streams", NULL},
    {"jcl/Parallel", SUBSTITUTES "NestedLoops", NULL},
};

/* A host without a JVM may lack jcl's own classes. */
static bool is_at_hand(Parser *parser, const Class *type)
{
    const uint8_t *bytes = NULL;
    size_t size = 0;
    return type->file || parser->host->class_bytes(parser->host->data, type->name, &bytes, &size);
}

static Method *find_substitute(Parser *parser, Method *method)
{
    for (size_t i = 0; i < COUNT_OF(CLASSES); i++) {
        Class *type = strcmp(CLASSES[i].owner, method->owner->name) == 0
                          ? class_named(parser, CLASSES[i].substitutes)
                          : NULL;
        if (!type || !is_at_hand(parser, type))
            continue;
        const char *descriptor =
            method->member->access & ACCESS_STATIC
                ? method->descriptor
                : arena_format(parser->scratch, "(L%s;%s",
                               CLASSES[i].receiver ? CLASSES[i].receiver : CLASSES[i].owner,
                               method->descriptor + 1);
        if (class_find_method(class_file(parser, type), method->name, descriptor))
            return method_resolve(parser, type, method->name, descriptor);
    }
    return method;
}

Method *method_substitute(Parser *parser, Method *method)
{
    if (!method->substitute)
        method->substitute = method->member ? find_substitute(parser, method) : method;
    return method->substitute;
}
