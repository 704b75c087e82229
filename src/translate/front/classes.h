/* Classes, fields and methods, linked by the JVM's rules. Nothing is loaded before it is needed, and the few
 * JDK classes that every kernel meets are known in outline, so that a host needs no JDK for them. */
#ifndef JCL_TRANSLATE_FRONT_CLASSES_H
#define JCL_TRANSLATE_FRONT_CLASSES_H

#include "base/text.h"
#include "classfile/classfile.h"
#include "translate/host.h"

typedef struct Parser Parser;
typedef struct Class Class;

/* Groups of classes that have intrinsics. */
enum {
    FAMILY_OBJECT = 1 << 0,
    FAMILY_JCL_KERNEL = 1 << 1,
    FAMILY_APARAPI = 1 << 2,
    FAMILY_MATH = 1 << 3,
    FAMILY_STRICT_MATH = 1 << 4,
    FAMILY_BOX = 1 << 5,
    FAMILY_ENUM = 1 << 6,
    FAMILY_STRING = 1 << 7,
    FAMILY_BUILDER = 1 << 8,
    FAMILY_THROWABLE = 1 << 9,
    FAMILY_ATOMIC = 1 << 10,
    FAMILY_ATOMIC_ARRAY = 1 << 11,
    FAMILY_BUFFER = 1 << 12,
    FAMILY_UTILITY = 1 << 13, /* static methods whose names do not clash */
    FAMILY_ATOMICS = 1 << 14,
    FAMILY_ARRAY = 1 << 15,
    FAMILY_CLASS = 1 << 16,
    FAMILY_PRECONDITIONS = 1 << 17,
    FAMILY_THREAD_RANDOM = 1 << 18,
    FAMILY_ADDER = 1 << 19,
    FAMILY_SEGMENT = 1 << 20,
    FAMILY_NATIVE_SEGMENT = 1 << 21,
    FAMILY_GROWING = 1 << 22, /* a collection in one array */
    FAMILY_ARRAY_LIST = 1 << 23,
    FAMILY_PRIORITY_QUEUE = 1 << 24,
    FAMILY_BYTE_HANDLE = 1 << 25, /* the VarHandles that view a byte[] as wider values */
    FAMILY_HASH_MAP = 1 << 26,
    FAMILY_HASH_NODE = 1 << 27,
    FAMILY_KERNEL = FAMILY_JCL_KERNEL | FAMILY_APARAPI,
};

/* The flags are learnt by one parse for the next. */
typedef struct {
    FieldName name;
    Class *owner;
    const Member *member;
    uint32_t index; /* among the instance fields, inherited ones first */
    bool is_written, was_taken_as_unwritten, is_private_to_item;
    bool is_loaded;                      /* it holds references, and the host's objects are asked for it */
    bool is_reassigned;                  /* in a made object, after its construction */
    bool is_mutated, was_taken_as_fixed; /* likewise, and also by the constructor of another object */
} Field;

typedef struct Method {
    Class *owner;
    const char *name, *descriptor;
    MethodType type;
    const Member *member;              /* null for an intrinsic, and for the method of a kernel's lambda */
    const struct Intrinsic *intrinsic; /* or null */
    const struct Flow *flow;           /* made on first use */
    struct Method *substitute;         /* found on first use */
    bool is_recursive;                 /* see recursion/recursion.h */
    bool is_fast, knows_if_fast;       /* see method_is_fast */
} Method;

struct Class {
    const char *name;
    char element;     /* of an array: the first letter of its element's descriptor */
    Class *component; /* of an array of references */
    unsigned family;
    char view_element;             /* of a view (host.h): the letter of its elements, B for a segment */
    bool is_swapped, is_read_only; /* of a direct buffer */
    const ClassFile *outline;      /* its supertypes and instance fields */
    const ClassFile *file;
    bool is_linked, is_initialized;
    Class *super;
    VECTOR(Field *) fields; /* the instance fields, inherited ones first */
    const struct ObjectLayout *layout;
    const Constant *lambda_site; /* the invokedynamic, if it is the class of a lambda that the kernel makes */
    Class *lambda_maker;
    bool is_compared, was_copied; /* see shapes.c */
    bool is_shown, host_copied;   /* see front_show_identity */
    bool is_published, is_loaded; /* see journal.h; the latter of the elements of the host's arrays */
    bool is_stored;               /* some column copies its objects */
    struct Pool *pool;            /* or null; see stored/stored.h */
    bool constructor_writes;      /* to memory that the host sees */
    uint32_t visit;
};

typedef VECTOR(Class *) ClassList;

/* classes.c */
Class *class_named(Parser *parser, const char *name);
/* Null for a primitive. */
Class *class_of_descriptor(Parser *parser, const char *descriptor);
Class *class_array_of(Parser *parser, const char *name);
Class *class_box(Parser *parser, char letter);
/* Fills in `outline`, `super` and `fields`. */
Class *class_link(Parser *parser, Class *type);
const ClassFile *class_file(Parser *parser, Class *type);
void class_initialize(Parser *parser, Class *type);
bool class_is_subtype(Parser *parser, Class *type, const Class *wanted);
/* Adds the direct supertypes that the parser's current class_visit has not met. */
void class_add_supertypes(Parser *parser, ClassList *list, Class *type);
/* Whether it or a superclass is in one of the families. */
bool class_descends_from(Parser *parser, Class *type, unsigned families);
bool class_is_jdk(const char *name);
/* With dots, for messages. */
const char *front_java_name(Parser *parser, const char *name);

/* Refuses if neither the class nor a supertype has it. */
Field *front_field_find(Parser *parser, Class *type, const char *name, const char *descriptor);
/* One that the host computes; see host.h. */
Field *front_computed_field(Parser *parser, Class *owner, const char *name, const char *descriptor);

/* methods.c */
/* What a reference to the method means, without dispatch. */
Method *method_resolve(Parser *parser, Class *type, const char *name, const char *descriptor);
/* What a virtual call, written against `declared`, runs for a receiver of exactly `receiver`; or null. */
Method *method_select(Parser *parser, Class *receiver, Class *declared, const char *name,
                      const char *descriptor);
/* Refuses a null method. */
Method *method_found(Parser *parser, Method *method, const Class *type, const char *name);
/* The type's own intrinsic, or null. */
Method *method_intrinsic(Parser *parser, Class *type, const char *name, const char *descriptor);

#define SUBSTITUTES "jcl/internal/substitutes/"
/* substitutes.c: what to translate in its place, which is mostly the method itself. */
Method *method_substitute(Parser *parser, Method *method);

/* known_classes.c: sets the family and, if it is known, the outline. */
void class_recognize(Arena *arena, Class *type);

static inline bool is_reference(char letter)
{
    return letter == 'L' || letter == '[';
}

#endif
