/* The JDK's collections that keep their elements in one array. They run from their bytecode, but one that the
 * kernel makes gets all its room at once, and the item is handed back where Java would grow it. */
#include "translate/front/intrinsics/intrinsics.h"
#include "translate/front/stored/stored.h"

#include <string.h>

static bool is_named(const Class *type, const char *simple_name)
{
    return strcmp(type->name + strlen("java/util/"), simple_name) == 0;
}

/* A list and a priority queue never look past their size, but for the first element. */
static Value array_for(Parser *parser, const Class *collection, IrValue *wanted)
{
    bool is_deque = is_named(collection, "ArrayDeque");
    return stored_collection_array(parser, class_named(parser, OBJECTS), wanted,
                                   is_deque || is_named(collection, "Vector"), is_deque);
}

Value front_collection_array(Parser *parser, IrValue *wanted)
{
    const Method *method = parser->frame->method;
    bool is_own = (method->owner->family & FAMILY_GROWING) && strcmp(method->name, "<init>") == 0;
    return is_own ? array_for(parser, method->owner, wanted) : (Value){0};
}

/* Its own constructors would start from a shared empty array. */
static void start_list(const Call *call, IrValue *wanted)
{
    Parser *parser = call->parser;
    Value list = receiver_of(call);
    Field *field = front_field_find(parser, call->method->owner, "elementData", OBJECTS);
    if (list.referents->count != 1 || first_referent(list)->kind != REFERENT_MADE ||
        !class_is_subtype(parser, first_referent(list)->type, call->method->owner) ||
        first_referent(list)->layout->kind != LAYOUT_INSTANCE)
        front_refuse_use(parser, "keep it in a local variable",
                         "a list that the kernel makes is in a collection");
    front_object_set(parser, first_referent(list), field->index,
                     array_for(parser, call->method->owner, wanted));
}

static IrValue *list_empty(const Call *call)
{
    IrValue *wanted = call->a ? call->a : ir_int(call->ir, 0);
    if (front_check(call->parser, ir_binary(call->ir, IR_GE, wanted, ir_int(call->ir, 0)), FAULT_CAPACITY,
                    &wanted))
        start_list(call, wanted);
    return NULL;
}

static IrValue *list_copy(const Call *call)
{
    Parser *parser = call->parser;
    start_list(call, ir_int(call->ir, 0));
    front_push(parser, call->receiver);
    front_push(parser, call->arguments[0]);
    front_invoke(parser, HANDLE_INVOKE_SPECIAL, call->method->owner, "addAll", "(Ljava/util/Collection;)Z");
    if (parser->is_live)
        front_pop(parser, 'Z');
    return NULL;
}

/* A priority queue passes the elements that it starts with through this method. */
static IrValue *queue_copy(const Call *call)
{
    Parser *parser = call->parser;
    front_push(parser, call->arguments[0]);
    front_push(parser, array_for(parser, call->method->owner, ir_int(call->ir, 0)));
    front_invoke(parser, HANDLE_INVOKE_STATIC, class_named(parser, SUBSTITUTES "ObjectArrays"), "copyToRoom",
                 "(" OBJECTS OBJECTS ")" OBJECTS);
    return NULL;
}

static IrValue *refuse_growth(const Call *call)
{
    Parser *parser = call->parser;
    if (call->receiver.ir && call->receiver.referents->count &&
        first_referent(call->receiver)->kind != REFERENT_MADE)
        front_refuse_host_collection(parser);
    front_refuse_use(parser, "pass the capacity that it needs to its constructor",
                     "a collection that the kernel makes has no room left");
}

/* The bound changes nothing, but lets the launch size an array by it. */
static void size_case(Parser *parser, Value collection, void *data)
{
    const Call *call = data;
    Class *owner = call->method->owner;
    const Referent *referent = first_referent(collection);
    front_read_field(parser, collection, front_field_find(parser, owner, "size", "I"));
    if (referent->kind != REFERENT_MADE)
        return;
    Field *field = front_field_find(parser, owner, call->detail ? "queue" : "elementData", OBJECTS);
    Value array = front_object_fields(parser, referent)[field->index];
    if (array.referents->count == 1 && first_referent(array)->kind == REFERENT_MADE)
        front_push_primitive(parser, ir_binary(call->ir, IR_MIN, front_pop(parser, 'I').ir,
                                               front_array_length(parser, array)));
}

static IrValue *size_of(const Call *call)
{
    front_for_each_case(call->parser, receiver_of(call), NULL, size_case, (void *)call);
    return NULL;
}

/* Only keys that collide often make a tree of a bin, and its code is ten times that of the rest. */
static IrValue *refuse_tree(const Call *call)
{
    front_refuse_use(call->parser, "give the keys a better hashCode",
                     "a hash map that the kernel makes would turn a full bin into a tree");
}

static IrValue *refuse_capacity(const Call *call)
{
    front_refuse(call->parser, "use size()", "the capacity of a Vector is not known on the device");
}

const Intrinsic FRONT_COLLECTION_INTRINSICS[] = {
    {FAMILY_ARRAY_LIST, "<init>", "()V", NULL, list_empty, 0},
    {FAMILY_ARRAY_LIST, "<init>", "(I)V", NULL, list_empty, 0},
    {FAMILY_ARRAY_LIST, "<init>", "(Ljava/util/Collection;)V", NULL, list_copy, 0},
    {FAMILY_ARRAY_LIST, "size", "()I", NULL, size_of, 0},
    {FAMILY_PRIORITY_QUEUE, "size", "()I", NULL, size_of, 1},
    {FAMILY_PRIORITY_QUEUE, "ensureNonEmpty", "(" OBJECTS ")" OBJECTS, NULL, queue_copy, 0},
    {FAMILY_GROWING, "grow", "*", NULL, refuse_growth, 0},
    {FAMILY_GROWING, "capacity", "()I", NULL, refuse_capacity, 0},
    {FAMILY_UTILITY, "handBackForRoom", "()V", NULL, refuse_growth, 0},
    {FAMILY_HASH_MAP, "treeifyBin", "*", NULL, refuse_tree, 0},
    {0},
};
