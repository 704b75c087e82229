/* The classes that the front end knows by name. */
#include "translate/front/classes.h"

#include <string.h>

#define LANG "java/lang/"
#define ATOMIC "java/util/concurrent/atomic/"
#define OBJECT LANG "Object"
#define RUNTIME LANG "RuntimeException"

typedef struct {
    const char *name;
    unsigned family;
    const char *super; /* null if it has no outline */
    const char *field, *descriptor;
    uint16_t access;
    bool is_comparable;
} Known;

static const Known KNOWN[] = {
    {.name = OBJECT, FAMILY_OBJECT, OBJECT},
    {.name = "jcl/Kernel", FAMILY_JCL_KERNEL, OBJECT},
    {.name = "com/aparapi/Kernel", FAMILY_APARAPI, OBJECT},
    {.name = "com/amd/aparapi/Kernel", FAMILY_APARAPI, OBJECT},
    {.name = "jcl/Atomics", FAMILY_ATOMICS},
    {.name = "jcl/Half", FAMILY_UTILITY},
    {.name = LANG "Math", FAMILY_MATH},
    {.name = LANG "StrictMath", FAMILY_STRICT_MATH},
    {.name = LANG "System", FAMILY_UTILITY},
    {.name = "java/util/Objects", FAMILY_UTILITY},
    {.name = "java/util/Arrays", FAMILY_UTILITY},
    {.name = "kotlin/jvm/internal/Intrinsics", FAMILY_UTILITY},
    {.name = "scala/runtime/Statics", FAMILY_UTILITY},

    {.name = LANG "Record", FAMILY_OBJECT, OBJECT},
    {.name = LANG "Number", FAMILY_OBJECT, OBJECT},
    {LANG "Enum", FAMILY_ENUM, OBJECT, "ordinal", "I", ACCESS_FINAL, true},
    {LANG "Boolean", FAMILY_BOX, OBJECT, "value", "Z", ACCESS_FINAL, true},
    {LANG "Character", FAMILY_BOX, OBJECT, "value", "C", ACCESS_FINAL, true},
    {LANG "Byte", FAMILY_BOX, LANG "Number", "value", "B", ACCESS_FINAL, true},
    {LANG "Short", FAMILY_BOX, LANG "Number", "value", "S", ACCESS_FINAL, true},
    {LANG "Integer", FAMILY_BOX, LANG "Number", "value", "I", ACCESS_FINAL, true},
    {LANG "Long", FAMILY_BOX, LANG "Number", "value", "J", ACCESS_FINAL, true},
    {LANG "Float", FAMILY_BOX, LANG "Number", "value", "F", ACCESS_FINAL, true},
    {LANG "Double", FAMILY_BOX, LANG "Number", "value", "D", ACCESS_FINAL, true},
    {ATOMIC "AtomicInteger", FAMILY_ATOMIC, LANG "Number", "value", "I", ACCESS_VOLATILE, false},
    {ATOMIC "AtomicLong", FAMILY_ATOMIC, LANG "Number", "value", "J", ACCESS_VOLATILE, false},
    {ATOMIC "AtomicIntegerArray", FAMILY_ATOMIC_ARRAY, OBJECT, "array", "[I", ACCESS_FINAL, false},
    {ATOMIC "AtomicLongArray", FAMILY_ATOMIC_ARRAY, OBJECT, "array", "[J", ACCESS_FINAL, false},

    {.name = "java/nio/Buffer", FAMILY_BUFFER},
    {.name = "java/nio/ByteBuffer", FAMILY_BUFFER},
    {.name = "java/nio/CharBuffer", FAMILY_BUFFER},
    {.name = "java/nio/ShortBuffer", FAMILY_BUFFER},
    {.name = "java/nio/IntBuffer", FAMILY_BUFFER},
    {.name = "java/nio/LongBuffer", FAMILY_BUFFER},
    {.name = "java/nio/FloatBuffer", FAMILY_BUFFER},
    {.name = "java/nio/DoubleBuffer", FAMILY_BUFFER},

    /* The one field of a builder or a throwable is ours: it says how the host would make the object. */
    {.name = LANG "String", FAMILY_STRING},
    {LANG "StringBuilder", FAMILY_BUILDER, OBJECT, "<text>", "L" OBJECT ";", 0, true},
    {LANG "Throwable", FAMILY_THROWABLE, OBJECT, "<recipe>", "L" OBJECT ";", 0, false},
    {.name = LANG "Exception", .super = LANG "Throwable"},
    {.name = LANG "Error", .super = LANG "Throwable"},
    {.name = LANG "AssertionError", .super = LANG "Error"},
    {.name = RUNTIME, .super = LANG "Exception"},
    {.name = LANG "ArithmeticException", .super = RUNTIME},
    {.name = LANG "ArrayStoreException", .super = RUNTIME},
    {.name = LANG "ClassCastException", .super = RUNTIME},
    {.name = LANG "IllegalArgumentException", .super = RUNTIME},
    {.name = LANG "IllegalStateException", .super = RUNTIME},
    {.name = LANG "IndexOutOfBoundsException", .super = RUNTIME},
    {.name = LANG "ArrayIndexOutOfBoundsException", .super = LANG "IndexOutOfBoundsException"},
    {.name = LANG "MatchException", .super = RUNTIME},
    {.name = LANG "NegativeArraySizeException", .super = RUNTIME},
    {.name = LANG "NullPointerException", .super = RUNTIME},
    {.name = LANG "UnsupportedOperationException", .super = RUNTIME},
    {.name = LANG "LinkageError", .super = LANG "Error"},
    {.name = LANG "IncompatibleClassChangeError", .super = LANG "LinkageError"},

    {.name = "java/io/Serializable", .super = OBJECT},
    {.name = LANG "Cloneable", .super = OBJECT},
    {.name = LANG "Comparable", .super = OBJECT},
};

static const ClassFile *outline_of(Arena *arena, const Known *known)
{
    ClassFile *outline = ARENA_NEW(arena, ClassFile);
    outline->name = known->name;
    outline->super_name = strcmp(known->name, OBJECT) == 0 ? NULL : known->super;
    outline->interfaces = ARENA_ARRAY(arena, const char *, 2);
    if (known->field) {
        Member field = {.owner = outline, known->field, known->descriptor, known->access};
        outline->fields = arena_copy(arena, &field, 1, sizeof field);
        outline->field_count = 1;
        outline->interfaces[outline->interface_count++] = "java/io/Serializable";
    }
    if (known->is_comparable)
        outline->interfaces[outline->interface_count++] = LANG "Comparable";
    return outline;
}

void class_recognize(Arena *arena, Class *type)
{
    for (const Known *known = KNOWN; known < KNOWN + COUNT_OF(KNOWN); known++) {
        if (strcmp(known->name, type->name) == 0) {
            type->family = known->family;
            type->outline = known->super ? outline_of(arena, known) : NULL;
        }
    }
}
