/* Finding the method that a call runs (JVMS 5.4.3.3 to 5.4.6). An intrinsic stands in for its class's own. */
#include "translate/front/intrinsics/intrinsics.h"

#include <string.h>

typedef Method *(*Search)(Parser *parser, Class *type, Class *declared, const char *name,
                          const char *descriptor);

static Method *method_new(Parser *parser, Class *owner, const char *name, const char *descriptor)
{
    Method *method = ARENA_NEW(parser->scratch, Method);
    *method = (Method){.owner = owner,
                       front_keep(parser, name),
                       front_keep(parser, descriptor),
                       method_type_read(parser->scratch, descriptor)};
    return method;
}

/* Remembers the search's answer, even a null one. */
static Method *cached(Parser *parser, Search search, Class *type, Class *declared, const char *name,
                      const char *descriptor)
{
    struct {
        Search search;
        const Class *type, *declared;
        const void *name, *descriptor;
    } key = {search, type, declared, front_keep(parser, name), front_keep(parser, descriptor)};
    Method ***answer = (Method ***)table_place(&parser->methods, parser->scratch, &key, sizeof key);
    if (!*answer) {
        Method *method = search(parser, type, declared, name, descriptor);
        *answer = arena_copy(parser->scratch, &method, 1, sizeof(Method *));
    }
    return **answer;
}

static Method *search_intrinsic(Parser *parser, Class *type, Class *unused, const char *name,
                                const char *descriptor)
{
    (void)unused;
    const Intrinsic *intrinsic = intrinsic_find(parser, type, name, descriptor);
    if (!intrinsic)
        return NULL;
    Method *method = method_new(parser, type, name, descriptor);
    method->intrinsic = intrinsic;
    return method;
}

Method *method_intrinsic(Parser *parser, Class *type, const char *name, const char *descriptor)
{
    return cached(parser, search_intrinsic, type, NULL, name, descriptor);
}

static Method *search_declared(Parser *parser, Class *type, Class *unused, const char *name,
                               const char *descriptor)
{
    (void)unused;
    Method *method = method_intrinsic(parser, type, name, descriptor);
    if (method)
        return method;
    if (type->lambda_site)
        return lambda_implements(type, name, descriptor) ? method_new(parser, type, name, descriptor) : NULL;
    /* The rest of what these declare is of no use on a device. */
    if (type->element || (type->family & (FAMILY_KERNEL | FAMILY_OBJECT)) ||
        (type->outline && !type->file && !type->family))
        return NULL;
    const ClassFile *file = class_file(parser, type);
    front_spend(parser, file->method_count / 16);
    const Member *member = class_find_method(file, name, descriptor);
    if (member) {
        method = method_new(parser, type, name, descriptor);
        method->member = member;
    }
    return method;
}

static Method *declared_in(Parser *parser, Class *type, const char *name, const char *descriptor)
{
    return cached(parser, search_declared, type, NULL, name, descriptor);
}

static unsigned access_of(const Method *method)
{
    return method->member ? method->member->access : ACCESS_PUBLIC;
}

/* The most specific one, and a default rather than an abstract one. */
static Method *from_interfaces(Parser *parser, Class *type, const char *name, const char *descriptor)
{
    ClassList list = {0};
    parser->class_visit++;
    class_add_supertypes(parser, &list, type);
    for (uint32_t i = 0; i < list.count; i++)
        class_add_supertypes(parser, &list, list.items[i]);
    Method *best = NULL;
    for (uint32_t i = 0; i < list.count; i++) {
        if (!(list.items[i]->outline->access & ACCESS_INTERFACE))
            continue;
        Method *method = declared_in(parser, list.items[i], name, descriptor);
        if (!method || (access_of(method) & (ACCESS_STATIC | ACCESS_PRIVATE)))
            continue;
        if (!best || class_is_subtype(parser, method->owner, best->owner) ||
            ((access_of(best) & ACCESS_ABSTRACT) && !class_is_subtype(parser, best->owner, method->owner)))
            best = method;
    }
    return best;
}

static Method *search_resolved(Parser *parser, Class *type, Class *unused, const char *name,
                               const char *descriptor)
{
    (void)unused;
    for (Class *above = type; above; above = class_link(parser, above)->super) {
        Method *method = declared_in(parser, above, name, descriptor);
        if (method)
            return method;
    }
    return from_interfaces(parser, type, name, descriptor);
}

static bool share_package(const Class *left, const Class *right)
{
    const char *left_end = strrchr(left->name, '/');
    const char *right_end = strrchr(right->name, '/');
    if (!left_end || !right_end)
        return left_end == right_end;
    return left_end - left->name == right_end - right->name &&
           memcmp(left->name, right->name, (size_t)(left_end - left->name)) == 0;
}

/* From the top down, since a public override lets other packages override a package-private method. */
static Method *override_of_package_private(Parser *parser, Class *type, Method *resolved)
{
    if (!type || type == resolved->owner)
        return resolved;
    Method *inherited = override_of_package_private(parser, class_link(parser, type)->super, resolved);
    Method *own = declared_in(parser, type, resolved->name, resolved->descriptor);
    bool can_override =
        (access_of(inherited) & (ACCESS_PUBLIC | ACCESS_PROTECTED)) || share_package(type, inherited->owner);
    return own && can_override && !(access_of(own) & (ACCESS_STATIC | ACCESS_PRIVATE)) ? own : inherited;
}

static Method *search_selected(Parser *parser, Class *receiver, Class *declared, const char *name,
                               const char *descriptor)
{
    Method *resolved = declared ? cached(parser, search_resolved, declared, NULL, name, descriptor) : NULL;
    if (resolved && (access_of(resolved) & ACCESS_PRIVATE))
        return resolved;
    if (resolved && !(access_of(resolved) & (ACCESS_PUBLIC | ACCESS_PROTECTED)))
        return override_of_package_private(parser, receiver, resolved);
    for (Class *above = receiver; above; above = class_link(parser, above)->super) {
        Method *method = declared_in(parser, above, name, descriptor);
        if (method && !(access_of(method) & (ACCESS_STATIC | ACCESS_PRIVATE)))
            return method;
    }
    return from_interfaces(parser, receiver, name, descriptor);
}

Method *method_found(Parser *parser, Method *method, const Class *type, const char *name)
{
    if (!method)
        front_refuse_method(parser, type, name);
    return method;
}

Method *method_resolve(Parser *parser, Class *type, const char *name, const char *descriptor)
{
    return method_found(parser, cached(parser, search_resolved, type, NULL, name, descriptor), type, name);
}

Method *method_select(Parser *parser, Class *receiver, Class *declared, const char *name,
                      const char *descriptor)
{
    /* Code outside the JDK can only name its public methods, which saves loading them. */
    bool is_public = class_is_jdk(declared->name) && !declared->file &&
                     !(parser->frame && class_is_jdk(parser->frame->method->owner->name));
    return cached(parser, search_selected, receiver, is_public ? NULL : declared, name, descriptor);
}
