/* Class files of Java 8 to 25 (and older ones, which libraries still ship) as plain structs in an arena.
 * Whatever these functions return has been checked: indices are in range and lead to constants of the right
 * tag, and descriptors are well formed. Damaged bytes fail with FAILURE_BAD_INPUT.
 * All text is modified UTF-8 as in the file, so it holds no NUL byte. */
#ifndef JCL_CLASSFILE_CLASSFILE_H
#define JCL_CLASSFILE_CLASSFILE_H

#include "base/arena.h"

enum { CLASS_MAX_BYTES = 16 << 20 };

enum {
    ACCESS_PUBLIC = 0x1,
    ACCESS_PRIVATE = 0x2,
    ACCESS_PROTECTED = 0x4,
    ACCESS_STATIC = 0x8,
    ACCESS_FINAL = 0x10,
    ACCESS_SYNCHRONIZED = 0x20,
    ACCESS_VOLATILE = 0x40,
    ACCESS_TRANSIENT = 0x80,
    ACCESS_NATIVE = 0x100,
    ACCESS_INTERFACE = 0x200,
    ACCESS_ABSTRACT = 0x400,
    ACCESS_SYNTHETIC = 0x1000,
    ACCESS_ENUM = 0x4000,
};

typedef enum {
    CONSTANT_UNUSABLE = 0,
    CONSTANT_UTF8 = 1,
    CONSTANT_INTEGER = 3,
    CONSTANT_FLOAT = 4,
    CONSTANT_LONG = 5,
    CONSTANT_DOUBLE = 6,
    CONSTANT_CLASS = 7,
    CONSTANT_STRING = 8,
    CONSTANT_FIELD = 9,
    CONSTANT_METHOD = 10,
    CONSTANT_INTERFACE_METHOD = 11,
    CONSTANT_NAME_AND_TYPE = 12,
    CONSTANT_METHOD_HANDLE = 15,
    CONSTANT_METHOD_TYPE = 16,
    CONSTANT_DYNAMIC = 17,
    CONSTANT_INVOKE_DYNAMIC = 18,
    CONSTANT_MODULE = 19,
    CONSTANT_PACKAGE = 20,
} ConstantTag;

typedef enum {
    HANDLE_GET_FIELD = 1,
    HANDLE_GET_STATIC,
    HANDLE_PUT_FIELD,
    HANDLE_PUT_STATIC,
    HANDLE_INVOKE_VIRTUAL,
    HANDLE_INVOKE_STATIC,
    HANDLE_INVOKE_SPECIAL,
    HANDLE_NEW,
    HANDLE_INVOKE_INTERFACE,
} HandleKind;

typedef struct Constant Constant;

typedef struct {
    const Constant *handle;
    const Constant **arguments; /* a Dynamic constant may lead back to itself */
    uint32_t argument_count;
} Bootstrap;

/* Every index is already followed: a field that a tag does not use is zero. */
struct Constant {
    ConstantTag tag;
    HandleKind handle_kind;
    int64_t bits;               /* Integer (sign-extended), Long; the raw bits of Float, Double */
    const char *text;           /* Utf8, String, Class (a name, or an array's descriptor), Module, Package */
    const char *owner;          /* members and method handles */
    const char *name;           /* those, NameAndType, Dynamic, InvokeDynamic */
    const char *descriptor;     /* those, MethodType */
    const Bootstrap *bootstrap; /* Dynamic, InvokeDynamic */
};

/* Visible or not. */
typedef struct {
    const char *descriptor; /* such as Ljcl/FastMath; */
    const Constant *value;  /* the element named "value", if it is a primitive or a string */
} Annotation;

typedef struct {
    const Annotation *items;
    uint32_t count;
} Annotations;

typedef struct ClassFile ClassFile;

/* A field or a method. */
typedef struct {
    const ClassFile *owner;
    const char *name;
    const char *descriptor;
    uint16_t access;
    Annotations annotations;
    const Constant *constant_value; /* of a field, matching its type, or null */
    const uint8_t *code;            /* the body of a method's Code attribute, or null; see code.h */
    uint32_t code_size;
} Member;

struct ClassFile {
    uint16_t access;
    const char *name;
    const char *super_name; /* null for java/lang/Object and modules */
    const char **interfaces;
    uint32_t interface_count;
    const Constant *constants;
    uint32_t constant_count;
    const Member *fields;
    uint32_t field_count;
    const Member *methods;
    uint32_t method_count;
    Annotations annotations;
    const char *source_file; /* or null */
};

/* Keeps no pointer into `bytes`. */
const ClassFile *class_read(Arena *arena, const uint8_t *bytes, size_t size);

/* Among those that the class itself declares; null if there is none. */
const Member *class_find_field(const ClassFile *file, const char *name, const char *descriptor);
const Member *class_find_method(const ClassFile *file, const char *name, const char *descriptor);
const Annotation *annotations_find(Annotations annotations, const char *descriptor);

/* A method's descriptor, split into field descriptors such as "I" and "[Ljava/lang/String;". */
typedef struct {
    const char **parameters;
    uint32_t parameter_count;
    const char *result; /* "V" for none */
} MethodType;

MethodType method_type_read(Arena *arena, const char *descriptor);

/* A class's name for messages: com.acme.Outer$Inner. */
const char *syntax_dotted_name(Arena *arena, const char *name);

#endif
