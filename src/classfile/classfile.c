/* The outline of a class file (JVMS 4.1): its header, members and attributes. Versions newer than those known
 * are read too: they fail only if they use a constant or an opcode that is new. */
#include "classfile/classfile.h"

#include "classfile/annotations.h"
#include "classfile/constant_pool.h"

#include <string.h>

enum { OLDEST_VERSION = 45, SMALLEST_MEMBER = 8 };

static uint32_t tag_of_field_value(const char *descriptor)
{
    switch (descriptor[0]) {
    case 'J': return TAG(LONG);
    case 'F': return TAG(FLOAT);
    case 'D': return TAG(DOUBLE);
    case 'L':
    case '[': return strcmp(descriptor, "Ljava/lang/String;") == 0 ? TAG(STRING) : 0;
    default: return TAG(INTEGER);
    }
}

static void read_member_attribute(const ConstantPool *pool, Attribute *attribute, Member *member)
{
    bool is_method = member->descriptor[0] == '(';
    if (is_method && attribute_is(attribute, "Code")) {
        require_sound(pool->arena, !member->code, "a method has two bodies");
        member->code = arena_copy(pool->arena, attribute->body.next, attribute->body.left, 1);
        member->code_size = (uint32_t)attribute->body.left;
    } else if (!is_method && attribute_is(attribute, "ConstantValue")) {
        member->constant_value = constant_pool_at(pool->arena, pool->file, cursor_u2(&attribute->body),
                                                  tag_of_field_value(member->descriptor));
    } else {
        annotations_read(pool, attribute, &member->annotations);
    }
}

static Member read_member(const ConstantPool *pool, Cursor *cursor, uint8_t descriptor_form)
{
    Member member = {.owner = pool->file, .access = cursor_u2(cursor)};
    member.name = constant_pool_text(pool, cursor_u2(cursor), FORM_MEMBER_NAME);
    member.descriptor = constant_pool_text(pool, cursor_u2(cursor), descriptor_form);
    for (uint32_t left = cursor_u2(cursor); left > 0; left--) {
        Attribute attribute = attribute_read(cursor, pool->file);
        read_member_attribute(pool, &attribute, &member);
    }
    bool needs_code =
        descriptor_form == FORM_METHOD_DESCRIPTOR && !(member.access & (ACCESS_ABSTRACT | ACCESS_NATIVE));
    require_sound(pool->arena, needs_code == (member.code != NULL),
                  "a method's body contradicts its modifiers");
    return member;
}

static const Member *read_members(const ConstantPool *pool, Cursor *cursor, uint8_t descriptor_form,
                                  uint32_t *count)
{
    *count = cursor_count(cursor, SMALLEST_MEMBER);
    Member *members = ARENA_ARRAY(pool->arena, Member, *count);
    for (uint32_t i = 0; i < *count; i++)
        members[i] = read_member(pool, cursor, descriptor_form);
    return members;
}

static void read_ancestry(Cursor *cursor, ClassFile *file)
{
    Arena *arena = cursor->arena;
    file->name = constant_pool_class_name(arena, file, cursor_u2(cursor));
    uint32_t super_index = cursor_u2(cursor);
    bool is_root = strcmp(file->name, "java/lang/Object") == 0 || strcmp(file->name, "module-info") == 0;
    require_sound(arena, is_root == (super_index == 0), "its superclass is missing or out of place");
    file->super_name = is_root ? NULL : constant_pool_class_name(arena, file, super_index);
    file->interface_count = cursor_count(cursor, 2);
    file->interfaces = ARENA_ARRAY(arena, const char *, file->interface_count);
    for (uint32_t i = 0; i < file->interface_count; i++)
        file->interfaces[i] = constant_pool_class_name(arena, file, cursor_u2(cursor));
}

static void read_class_attributes(const ConstantPool *pool, Cursor *cursor, ClassFile *file)
{
    Cursor bootstraps = {0};
    for (uint32_t left = cursor_u2(cursor); left > 0; left--) {
        Attribute attribute = attribute_read(cursor, file);
        if (attribute_is(&attribute, "SourceFile"))
            file->source_file =
                constant_pool_at(pool->arena, file, cursor_u2(&attribute.body), TAG(UTF8))->text;
        else if (attribute_is(&attribute, "BootstrapMethods"))
            bootstraps = attribute.body;
        else
            annotations_read(pool, &attribute, &file->annotations);
    }
    constant_pool_read_bootstraps(pool, bootstraps.arena ? &bootstraps : NULL);
}

const ClassFile *class_read(Arena *arena, const uint8_t *bytes, size_t size)
{
    static const uint8_t magic[] = {0xca, 0xfe, 0xba, 0xbe};
    if (size == 0)
        fail(arena->failure, FAILURE_BAD_INPUT, "not a class file: it is empty");
    if (memcmp(bytes, magic, size < sizeof magic ? size : sizeof magic) != 0)
        fail(arena->failure, FAILURE_BAD_INPUT, "not a class file: it does not start with CAFEBABE");
    if (size > CLASS_MAX_BYTES)
        fail(arena->failure, FAILURE_REFUSED, "the class file is larger than %d MiB", CLASS_MAX_BYTES >> 20);

    Cursor cursor = {arena, bytes, size};
    ClassFile *file = ARENA_NEW(arena, ClassFile);
    cursor_take(&cursor, sizeof magic + sizeof(uint16_t)); /* and the minor version */
    require_sound(arena, cursor_u2(&cursor) >= OLDEST_VERSION, "its version is older than Java");
    ConstantPool pool = constant_pool_read(&cursor, file);
    file->access = cursor_u2(&cursor);
    read_ancestry(&cursor, file);
    file->fields = read_members(&pool, &cursor, FORM_FIELD_DESCRIPTOR, &file->field_count);
    file->methods = read_members(&pool, &cursor, FORM_METHOD_DESCRIPTOR, &file->method_count);
    read_class_attributes(&pool, &cursor, file);
    require_sound(arena, cursor.left == 0, "bytes follow its end");
    return file;
}

static const Member *find_member(const Member *members, uint32_t count, const char *name,
                                 const char *descriptor)
{
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(members[i].name, name) == 0 && strcmp(members[i].descriptor, descriptor) == 0)
            return &members[i];
    return NULL;
}

const Member *class_find_field(const ClassFile *file, const char *name, const char *descriptor)
{
    return find_member(file->fields, file->field_count, name, descriptor);
}

const Member *class_find_method(const ClassFile *file, const char *name, const char *descriptor)
{
    return find_member(file->methods, file->method_count, name, descriptor);
}
