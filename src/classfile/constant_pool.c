/* Constants may refer to later ones, so they are first read as they stand and then linked, layer by layer:
 * those that refer to text, then members, then method handles. */
#include "classfile/constant_pool.h"

#include <string.h>

struct PoolEntry {
    uint16_t first, second; /* the indices that the constant holds */
    uint8_t forms;          /* of a text; found once, since many constants may share it */
};

static bool has_tag(const Constant *constant, uint32_t tags)
{
    return (1U << constant->tag & tags) != 0;
}

const Constant *constant_pool_at(const Arena *arena, const ClassFile *file, uint32_t index, uint32_t tags)
{
    require_sound(arena, index < file->constant_count, "a constant's index is out of range");
    const Constant *constant = &file->constants[index];
    require_sound(arena, has_tag(constant, tags), "an index leads to the wrong kind of constant");
    return constant;
}

const char *constant_pool_class_name(const Arena *arena, const ClassFile *file, uint32_t index)
{
    const char *name = constant_pool_at(arena, file, index, TAG(CLASS))->text;
    require_sound(arena, name[0] != '[', "an array type stands where a class must");
    return name;
}

Attribute attribute_read(Cursor *cursor, const ClassFile *file)
{
    const char *name = constant_pool_at(cursor->arena, file, cursor_u2(cursor), TAG(UTF8))->text;
    return (Attribute){name, cursor_part(cursor, cursor_u4(cursor))};
}

bool attribute_is(const Attribute *attribute, const char *name)
{
    return strcmp(attribute->name, name) == 0;
}

static const Constant *follow(const ConstantPool *pool, uint32_t index, uint32_t tags)
{
    return constant_pool_at(pool->arena, pool->file, index, tags);
}

const char *constant_pool_text(const ConstantPool *pool, uint32_t index, uint8_t forms)
{
    const char *text = follow(pool, index, TAG(UTF8))->text;
    require_sound(pool->arena, (pool->entries[index].forms & forms) != 0,
                  "a name or descriptor is malformed");
    return text;
}

static const char *read_text(Cursor *cursor)
{
    size_t length = cursor_u2(cursor);
    const uint8_t *bytes = cursor_take(cursor, length);
    require_sound(cursor->arena, syntax_is_modified_utf8(bytes, length), "a text is not in modified UTF-8");
    return arena_string(cursor->arena, (const char *)bytes, length);
}

/* Returns how many indices the constant takes. */
static uint32_t read_constant(Cursor *cursor, Constant *constant, struct PoolEntry *entry)
{
    constant->tag = cursor_u1(cursor);
    switch (constant->tag) {
    case CONSTANT_UTF8:
        constant->text = read_text(cursor);
        entry->forms = syntax_text_forms(constant->text);
        return 1;
    case CONSTANT_INTEGER: constant->bits = (int32_t)cursor_u4(cursor); return 1;
    case CONSTANT_FLOAT: constant->bits = cursor_u4(cursor); return 1;
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE: {
        uint64_t high = cursor_u4(cursor);
        constant->bits = (int64_t)(high << 32 | cursor_u4(cursor));
        return 2;
    }
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE:
    case CONSTANT_MODULE:
    case CONSTANT_PACKAGE: entry->first = cursor_u2(cursor); return 1;
    case CONSTANT_METHOD_HANDLE:
        constant->handle_kind = cursor_u1(cursor);
        entry->first = cursor_u2(cursor);
        return 1;
    case CONSTANT_FIELD:
    case CONSTANT_METHOD:
    case CONSTANT_INTERFACE_METHOD:
    case CONSTANT_NAME_AND_TYPE:
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        entry->first = cursor_u2(cursor);
        entry->second = cursor_u2(cursor);
        return 1;
    default:
        fail(cursor->arena->failure, FAILURE_BAD_INPUT, "damaged class file: %d is not the tag of a constant",
             constant->tag);
    }
}

static void link_to_text(const ConstantPool *pool, Constant *constant, struct PoolEntry *entry)
{
    switch (constant->tag) {
    case CONSTANT_CLASS:
        constant->text = constant_pool_text(pool, entry->first, FORM_CLASS_NAME | FORM_ARRAY_DESCRIPTOR);
        break;
    case CONSTANT_STRING:
    case CONSTANT_MODULE:
    case CONSTANT_PACKAGE: constant->text = follow(pool, entry->first, TAG(UTF8))->text; break;
    case CONSTANT_METHOD_TYPE:
        constant->descriptor = constant_pool_text(pool, entry->first, FORM_METHOD_DESCRIPTOR);
        break;
    case CONSTANT_NAME_AND_TYPE:
        constant->name = constant_pool_text(pool, entry->first, FORM_MEMBER_NAME);
        constant->descriptor =
            constant_pool_text(pool, entry->second, FORM_FIELD_DESCRIPTOR | FORM_METHOD_DESCRIPTOR);
        break;
    default: break;
    }
}

static void link_member(const ConstantPool *pool, Constant *constant, struct PoolEntry *entry)
{
    const uint32_t members = TAG(FIELD) | TAG(METHOD) | TAG(INTERFACE_METHOD);
    if (!has_tag(constant, members | TAG(DYNAMIC) | TAG(INVOKE_DYNAMIC)))
        return;
    const Constant *name_and_type = follow(pool, entry->second, TAG(NAME_AND_TYPE));
    constant->name = name_and_type->name;
    constant->descriptor = name_and_type->descriptor;
    bool is_value = has_tag(constant, TAG(FIELD) | TAG(DYNAMIC));
    require_sound(pool->arena, is_value != (constant->descriptor[0] == '('),
                  "a field has a method's descriptor, or the reverse");
    if (has_tag(constant, members))
        constant->owner = follow(pool, entry->first, TAG(CLASS))->text;
}

static void link_handle(const ConstantPool *pool, Constant *constant, struct PoolEntry *entry)
{
    if (constant->tag != CONSTANT_METHOD_HANDLE)
        return;
    HandleKind kind = constant->handle_kind;
    require_sound(pool->arena, kind >= HANDLE_GET_FIELD && kind <= HANDLE_INVOKE_INTERFACE,
                  "a method handle is of no known kind");
    bool is_field = kind <= HANDLE_PUT_STATIC;
    const Constant *member =
        follow(pool, entry->first, is_field ? TAG(FIELD) : TAG(METHOD) | TAG(INTERFACE_METHOD));
    require_sound(pool->arena, is_field || (kind == HANDLE_NEW) == (strcmp(member->name, "<init>") == 0),
                  "a method handle misuses a constructor");
    constant->owner = member->owner;
    constant->name = member->name;
    constant->descriptor = member->descriptor;
}

static void link_each(const ConstantPool *pool,
                      void (*link)(const ConstantPool *, Constant *, struct PoolEntry *))
{
    for (uint32_t i = 1; i < pool->file->constant_count; i++)
        link(pool, &pool->constants[i], &pool->entries[i]);
}

ConstantPool constant_pool_read(Cursor *cursor, ClassFile *file)
{
    Arena *arena = cursor->arena;
    uint32_t count = cursor_count(cursor, 1);
    ConstantPool pool = {arena, file, ARENA_ARRAY(arena, Constant, count),
                         ARENA_ARRAY(arena, struct PoolEntry, count)};
    file->constants = pool.constants;
    file->constant_count = count;
    uint32_t index = 1;
    while (index < count)
        index += read_constant(cursor, &pool.constants[index], &pool.entries[index]);
    require_sound(arena, index == count, "the constant pool has the wrong length");
    link_each(&pool, link_to_text);
    link_each(&pool, link_member);
    link_each(&pool, link_handle);
    return pool;
}

static Bootstrap read_bootstrap(const ConstantPool *pool, Cursor *cursor)
{
    Bootstrap bootstrap = {.handle = follow(pool, cursor_u2(cursor), TAG(METHOD_HANDLE))};
    bootstrap.argument_count = cursor_count(cursor, 2);
    bootstrap.arguments = ARENA_ARRAY(pool->arena, const Constant *, bootstrap.argument_count);
    for (uint32_t i = 0; i < bootstrap.argument_count; i++)
        bootstrap.arguments[i] = follow(pool, cursor_u2(cursor), LOADABLE_TAGS);
    return bootstrap;
}

void constant_pool_read_bootstraps(const ConstantPool *pool, Cursor *attribute)
{
    uint32_t count = attribute ? cursor_count(attribute, 4) : 0;
    Bootstrap *bootstraps = ARENA_ARRAY(pool->arena, Bootstrap, count);
    for (uint32_t i = 0; i < count; i++)
        bootstraps[i] = read_bootstrap(pool, attribute);
    for (uint32_t i = 1; i < pool->file->constant_count; i++) {
        if (!has_tag(&pool->constants[i], TAG(DYNAMIC) | TAG(INVOKE_DYNAMIC)))
            continue;
        require_sound(pool->arena, pool->entries[i].first < count, "a bootstrap method is missing");
        pool->constants[i].bootstrap = &bootstraps[pool->entries[i].first];
    }
}
