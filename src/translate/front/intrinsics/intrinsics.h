/* Methods that the front end builds itself, without their bytecode. Each is one row in a table. */
#ifndef JCL_TRANSLATE_FRONT_INTRINSICS_INTRINSICS_H
#define JCL_TRANSLATE_FRONT_INTRINSICS_INTRINSICS_H

#include "translate/front/parser.h"

/* A call whose arguments have been taken off the stack. */
typedef struct {
    Parser *parser;
    IrBuilder *ir;
    const Method *method;
    int detail;     /* from the row; often an IrOp */
    Value receiver; /* not null; no value for a static method */
    const Value *arguments;
    IrValue *a, *b; /* the first two arguments, if there are so many */
} Call;

typedef struct Intrinsic {
    unsigned families; /* the classes that declare it */
    const char *name;
    /* Its descriptor, in which each T stands for the same one of `types`, and * for any rest. */
    const char *pattern;
    const char *types;
    /* Returns a primitive result; or pushes the result, if there is one, and returns null. */
    IrValue *(*build)(const Call *call);
    int detail;
} Intrinsic;

/* Each ends with an empty row. */
extern const Intrinsic FRONT_NUMBER_INTRINSICS[], FRONT_GROUP_INTRINSICS[], FRONT_ATOMIC_INTRINSICS[],
    FRONT_OBJECT_INTRINSICS[], FRONT_STRING_INTRINSICS[], FRONT_ARRAY_INTRINSICS[], FRONT_BUFFER_INTRINSICS[],
    FRONT_RANDOM_INTRINSICS[], FRONT_SEGMENT_INTRINSICS[], FRONT_COLLECTION_INTRINSICS[];

const Intrinsic *intrinsic_find(Parser *parser, const Class *type, const char *name, const char *descriptor);
void intrinsic_run(Parser *parser, const Method *method, bool has_receiver);

static inline Value receiver_of(const Call *call)
{
    return front_expect(call->parser, call->receiver, 'A');
}

#define OBJECT_TYPE "Ljava/lang/Object;"
#define OBJECTS "[" OBJECT_TYPE
#define STRING_TYPE "Ljava/lang/String;"

#endif
