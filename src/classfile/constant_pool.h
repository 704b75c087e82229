/* The constant pool: reading it, and following the indices that lead into it. */
#ifndef JCL_CLASSFILE_CONSTANT_POOL_H
#define JCL_CLASSFILE_CONSTANT_POOL_H

#include "classfile/classfile.h"
#include "classfile/cursor.h"
#include "classfile/syntax.h"

/* A set of tags. */
#define TAG(name) (1U << CONSTANT_##name)
#define PRIMITIVE_TAGS (TAG(INTEGER) | TAG(FLOAT) | TAG(LONG) | TAG(DOUBLE))
#define LOADABLE_TAGS \
    (PRIMITIVE_TAGS | TAG(CLASS) | TAG(STRING) | TAG(METHOD_HANDLE) | TAG(METHOD_TYPE) | TAG(DYNAMIC))

/* What is known of the pool while its class is being read. */
typedef struct {
    Arena *arena;
    const ClassFile *file;
    Constant *constants;
    struct PoolEntry *entries;
} ConstantPool;

/* Fills in the file's constants, all but their bootstraps. */
ConstantPool constant_pool_read(Cursor *cursor, ClassFile *file);
/* Links the dynamic constants, given the BootstrapMethods attribute, or null if the class has none. */
void constant_pool_read_bootstraps(const ConstantPool *pool, Cursor *attribute);
/* A Utf8 constant that has one of the `forms` of syntax.h. */
const char *constant_pool_text(const ConstantPool *pool, uint32_t index, uint8_t forms);

/* A constant that has one of the `tags`. */
const Constant *constant_pool_at(const Arena *arena, const ClassFile *file, uint32_t index, uint32_t tags);
/* The name in a Class constant that is not an array. */
const char *constant_pool_class_name(const Arena *arena, const ClassFile *file, uint32_t index);

typedef struct {
    const char *name;
    Cursor body;
} Attribute;

Attribute attribute_read(Cursor *cursor, const ClassFile *file);
bool attribute_is(const Attribute *attribute, const char *name);

#endif
