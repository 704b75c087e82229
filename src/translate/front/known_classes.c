/* The classes that the front end knows by name. */
#include "translate/front/classes.h"

#include <string.h>

#define LANG "java/lang/"
#define ATOMIC "java/util/concurrent/atomic/"
#define FOREIGN "jdk/internal/foreign/"
#define BYTE_HANDLE(type) LANG "invoke/VarHandleByteArrayAs" type "$ArrayHandle"
#define OBJECT LANG "Object"
#define SERIALIZABLE "java/io/Serializable"
#define CONSTABLE LANG "constant/Constable"
#define RUNTIME LANG "RuntimeException"

static const char *const CLONEABLE[] = {LANG "Cloneable", NULL};
static const char *const SERIAL[] = {SERIALIZABLE, NULL};
static const char *const ORDERED[] = {SERIALIZABLE, LANG "Comparable", CONSTABLE, NULL};
static const char *const LOADABLE[] = {SERIALIZABLE, LANG "Comparable", CONSTABLE,
                                       LANG "constant/ConstantDesc", NULL};
static const char *const TEXT[] = {SERIALIZABLE, LANG "Comparable", LANG "CharSequence", LANG "Appendable",
                                   NULL};

typedef struct {
    const char *name;
    unsigned family;
    const char *super; /* null if it has no outline */
    const char *field, *descriptor;
    uint16_t access;
    const char *const *interfaces; /* ends with null */
} Known;

static const Known KNOWN[] = {
    {.name = OBJECT, FAMILY_OBJECT, OBJECT},
    {.name = "jcl/Kernel", FAMILY_JCL_KERNEL, OBJECT, .interfaces = CLONEABLE},
    {.name = "com/aparapi/Kernel", FAMILY_APARAPI, OBJECT, .interfaces = CLONEABLE},
    {.name = "com/amd/aparapi/Kernel", FAMILY_APARAPI, OBJECT, .interfaces = CLONEABLE},
    {.name = "jcl/Atomics", FAMILY_ATOMICS},
    {.name = "jcl/Half", FAMILY_UTILITY},
    {.name = LANG "Math", FAMILY_MATH},
    {.name = LANG "StrictMath", FAMILY_STRICT_MATH},
    {.name = LANG "System", FAMILY_UTILITY},
    {.name = "java/util/Objects", FAMILY_UTILITY},
    {.name = "java/util/Arrays", FAMILY_UTILITY},
    {.name = "jdk/internal/util/ArraysSupport", FAMILY_UTILITY},
    {.name = "jdk/internal/util/Preconditions", FAMILY_PRECONDITIONS},
    {.name = "java/util/concurrent/ConcurrentHashMap", FAMILY_UTILITY},
    {.name = "java/util/ArrayList", FAMILY_GROWING | FAMILY_ARRAY_LIST},
    {.name = "java/util/PriorityQueue", FAMILY_GROWING | FAMILY_PRIORITY_QUEUE},
    {.name = "java/util/ArrayDeque", FAMILY_GROWING},
    {.name = "java/util/HashMap", FAMILY_HASH_MAP},
    {.name = "java/util/HashMap$Node", FAMILY_HASH_NODE},
    {.name = "java/util/Vector", FAMILY_GROWING},
    {.name = LANG "reflect/Array", FAMILY_UTILITY},
    {.name = LANG "Class", FAMILY_CLASS},
    {.name = SUBSTITUTES "Translated", FAMILY_UTILITY},
    {.name = "java/util/concurrent/ThreadLocalRandom", FAMILY_THREAD_RANDOM},
    {.name = ATOMIC "LongAdder", FAMILY_ADDER},
    {.name = ATOMIC "DoubleAdder", FAMILY_ADDER},
    {.name = "kotlin/jvm/internal/Intrinsics", FAMILY_UTILITY},
    {.name = "scala/runtime/Statics", FAMILY_UTILITY},

    {.name = LANG "Record", FAMILY_OBJECT, OBJECT},
    {.name = LANG "Number", FAMILY_OBJECT, OBJECT, .interfaces = SERIAL},
    {LANG "Enum", FAMILY_ENUM, OBJECT, "ordinal", "I", ACCESS_FINAL, ORDERED},
    {LANG "Boolean", FAMILY_BOX, OBJECT, "value", "Z", ACCESS_FINAL, ORDERED},
    {LANG "Character", FAMILY_BOX, OBJECT, "value", "C", ACCESS_FINAL, ORDERED},
    {LANG "Byte", FAMILY_BOX, LANG "Number", "value", "B", ACCESS_FINAL, ORDERED},
    {LANG "Short", FAMILY_BOX, LANG "Number", "value", "S", ACCESS_FINAL, ORDERED},
    {LANG "Integer", FAMILY_BOX, LANG "Number", "value", "I", ACCESS_FINAL, LOADABLE},
    {LANG "Long", FAMILY_BOX, LANG "Number", "value", "J", ACCESS_FINAL, LOADABLE},
    {LANG "Float", FAMILY_BOX, LANG "Number", "value", "F", ACCESS_FINAL, LOADABLE},
    {LANG "Double", FAMILY_BOX, LANG "Number", "value", "D", ACCESS_FINAL, LOADABLE},
    {ATOMIC "AtomicInteger", FAMILY_ATOMIC, LANG "Number", "value", "I", ACCESS_VOLATILE, SERIAL},
    {ATOMIC "AtomicLong", FAMILY_ATOMIC, LANG "Number", "value", "J", ACCESS_VOLATILE, SERIAL},
    {ATOMIC "AtomicIntegerArray", FAMILY_ATOMIC_ARRAY, OBJECT, "array", "[I", ACCESS_FINAL, SERIAL},
    {ATOMIC "AtomicLongArray", FAMILY_ATOMIC_ARRAY, OBJECT, "array", "[J", ACCESS_FINAL, SERIAL},

    {.name = "java/nio/Buffer", FAMILY_BUFFER},
    {.name = "java/nio/ByteBuffer", FAMILY_BUFFER},
    {.name = "java/nio/CharBuffer", FAMILY_BUFFER},
    {.name = "java/nio/ShortBuffer", FAMILY_BUFFER},
    {.name = "java/nio/IntBuffer", FAMILY_BUFFER},
    {.name = "java/nio/LongBuffer", FAMILY_BUFFER},
    {.name = "java/nio/FloatBuffer", FAMILY_BUFFER},
    {.name = "java/nio/DoubleBuffer", FAMILY_BUFFER},

    {.name = BYTE_HANDLE("Chars"), FAMILY_BYTE_HANDLE},
    {.name = BYTE_HANDLE("Shorts"), FAMILY_BYTE_HANDLE},
    {.name = BYTE_HANDLE("Ints"), FAMILY_BYTE_HANDLE},
    {.name = BYTE_HANDLE("Longs"), FAMILY_BYTE_HANDLE},
    {.name = BYTE_HANDLE("Floats"), FAMILY_BYTE_HANDLE},
    {.name = BYTE_HANDLE("Doubles"), FAMILY_BYTE_HANDLE},
    {.name = FOREIGN "AbstractMemorySegmentImpl", FAMILY_SEGMENT},
    {.name = FOREIGN "NativeMemorySegmentImpl", FAMILY_NATIVE_SEGMENT},
    {.name = FOREIGN "MappedMemorySegmentImpl", FAMILY_NATIVE_SEGMENT},

    /* The one field of a builder or a throwable is ours: it says how the host would make the object. */
    {.name = LANG "String", FAMILY_STRING},
    {LANG "StringBuilder", FAMILY_BUILDER, OBJECT, "<text>", "L" OBJECT ";", 0, TEXT},
    {LANG "Throwable", FAMILY_THROWABLE, OBJECT, "<recipe>", "L" OBJECT ";", 0, SERIAL},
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
    {.name = LANG "VirtualMachineError", .super = LANG "Error"},
    {.name = LANG "StackOverflowError", .super = LANG "VirtualMachineError"},
    {.name = LANG "LinkageError", .super = LANG "Error"},
    {.name = LANG "IncompatibleClassChangeError", .super = LANG "LinkageError"},

    {.name = SERIALIZABLE, .super = OBJECT},
    {.name = CONSTABLE, .super = OBJECT},
    {.name = LANG "constant/ConstantDesc", .super = OBJECT},
    {.name = LANG "Cloneable", .super = OBJECT},
    {.name = LANG "Comparable", .super = OBJECT},
};

static const ClassFile *outline_of(Arena *arena, const Known *known)
{
    ClassFile *outline = ARENA_NEW(arena, ClassFile);
    outline->name = known->name;
    outline->super_name = strcmp(known->name, OBJECT) == 0 ? NULL : known->super;
    outline->interfaces = (const char **)known->interfaces;
    while (known->interfaces && known->interfaces[outline->interface_count])
        outline->interface_count++;
    if (known->field) {
        Member field = {.owner = outline, known->field, known->descriptor, known->access};
        outline->fields = arena_copy(arena, &field, 1, sizeof field);
        outline->field_count = 1;
    }
    return outline;
}

static const char *after(const char *text, const char *prefix)
{
    return text && text_starts_with(text, prefix) ? text + strlen(prefix) : NULL;
}

/* The names are like DirectIntBufferRS: read-only, and swapped. A host that is not live gives the abstract
 * class for a direct buffer. */
static void recognize_buffer(Class *type)
{
    static const char *const NAMES[] = {"ByteBuffer", "CharBuffer",  "ShortBuffer", "IntBuffer",
                                        "LongBuffer", "FloatBuffer", "DoubleBuffer"};
    const char *name = after(type->name, type->family & FAMILY_BUFFER ? "java/nio/" : "java/nio/Direct");
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        const char *traits = after(name, NAMES[i]);
        if (traits && !traits[strspn(traits, "RSU")]) {
            type->view_element = "BCSIJFD"[i];
            type->is_swapped = strchr(traits, 'S');
            type->is_read_only = strchr(traits, 'R');
        }
    }
}

void class_recognize(Arena *arena, Class *type)
{
    for (const Known *known = KNOWN; known < KNOWN + COUNT_OF(KNOWN); known++) {
        if (strcmp(known->name, type->name) == 0) {
            type->family = known->family;
            type->outline = known->super ? outline_of(arena, known) : NULL;
        }
    }
    if (type->family & FAMILY_NATIVE_SEGMENT)
        type->view_element = 'B';
    recognize_buffer(type);
}
