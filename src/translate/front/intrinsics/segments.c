/* MemorySegment. Its accessors go through VarHandles, so they are built here. The rest runs from its
 * bytecode. A slice of native memory that the kernel makes is the JDK's object with two more fields, which
 * say where in the host's segment it lies. */
#include "translate/front/intrinsics/intrinsics.h"

#include <string.h>

#define BAD_ARGUMENT "java/lang/IllegalArgumentException"

/* After the class's own fields. */
enum { SLICE_WHOLE, SLICE_START, SLICE_FIELD_COUNT };
enum { IS_WRITE = 1, IS_INDEXED = 2 };

typedef struct {
    const Call *call;
    Value layout, segment; /* each with one referent */
    char letter;           /* a boolean travels as a byte */
    IrValue *offset;       /* in bytes, from the start of the segment */
    IrValue *position;     /* the same from the start of the host's segment or array */
} Access;

static Value field_of(Parser *parser, Value object, const char *name, const char *descriptor)
{
    front_read_field(parser, object,
                     front_field_find(parser, first_referent(object)->type, name, descriptor));
    return front_pop(parser, descriptor[0]);
}

static bool layout_has_flag(Parser *parser, const Access *access, const char *flag)
{
    const Referent *layout = first_referent(access->layout);
    return layout->kind == REFERENT_SINGLE && single_flag(parser, layout, flag);
}

static IrValue *alignment_of(Parser *parser, const Access *access)
{
    if (layout_has_flag(parser, access, LAYOUT_IS_NATURAL))
        return ir_long(&parser->ir, (int64_t)element_size(access->letter));
    return layout_has_flag(parser, access, LAYOUT_IS_UNALIGNED)
               ? ir_long(&parser->ir, 1)
               : field_of(parser, access->layout, "byteAlignment", "J").ir;
}

/* The host gets the JDK's own exception by making the call again. Returns whether the path goes on. */
static bool require(Parser *parser, const Access *access, IrValue *condition, const char *exception_class)
{
    const Method *method = access->call->method;
    State *passing = front_fork_on(parser, ir_unary(&parser->ir, IR_NOT, condition));
    if (parser->is_live) {
        Value arguments[] = {access->layout, access->call->arguments[1],
                             front_zero_value(parser, access->letter)};
        Value exception = front_instance_new(parser, class_named(parser, exception_class));
        bool had_unseen_reads = parser->ir.function->has_unseen_reads;
        front_object_set(parser, first_referent(exception), 0,
                         front_defer_call(parser, class_named(parser, "java/lang/foreign/MemorySegment"),
                                          method->name, method->descriptor, access->segment, arguments));
        /* That call throws before it reads anything. */
        parser->ir.function->has_unseen_reads = had_unseen_reads;
        front_run_throw(parser, exception);
    }
    if (passing)
        state_resume(parser, passing);
    return parser->is_live;
}

static bool require_aligned(Parser *parser, const Access *access, IrValue *address)
{
    IrBuilder *ir = &parser->ir;
    IrValue *mask = ir_binary(ir, IR_SUB, alignment_of(parser, access), ir_long(&parser->ir, 1));
    return require(parser, access,
                   ir_binary(ir, IR_EQ, ir_binary(ir, IR_AND, address, mask), ir_long(&parser->ir, 0)),
                   BAD_ARGUMENT);
}

static IrValue *in_order(Parser *parser, const Access *access, IrValue *value)
{
    static const char ORDER[] = "Ljava/nio/ByteOrder;";
    Value order = field_of(parser, access->layout, "order", ORDER);
    front_read_static(
        parser, front_field_find(parser, class_named(parser, "java/nio/ByteOrder"), "BIG_ENDIAN", ORDER));
    IrValue *is_swapped = front_is_same_object(parser, order, front_pop(parser, 'A'));
    return ir_select(&parser->ir, is_swapped, view_swap_bytes(parser, value, access->letter), value);
}

static void access_place(Parser *parser, const Access *access, Place place)
{
    IrBuilder *ir = &parser->ir;
    const Call *call = access->call;
    if (call->detail & IS_WRITE) {
        view_store(parser, place, access->letter, in_order(parser, access, call->arguments[2].ir));
        return;
    }
    IrValue *value = in_order(parser, access, view_load(parser, place, access->letter));
    front_push_primitive(
        parser, call->method->type.result[0] == 'Z' ? ir_binary(ir, IR_NE, value, ir_int(ir, 0)) : value);
}

static void native_case(Parser *parser, Value whole, void *data)
{
    const Access *access = data;
    const Referent *view = first_referent(whole);
    if (view->kind != REFERENT_SINGLE && view->kind != REFERENT_IN_TABLE)
        front_refuse(parser, "make it before the launch", "a segment that the kernel makes must be a slice");
    IrValue *is_multiple = view_is_multiple(parser, access->position, access->letter);
    bool checks_position = view->kind == REFERENT_SINGLE &&
                           layout_has_flag(parser, access, LAYOUT_IS_NATURAL) &&
                           view_is_aligned(parser, view, access->letter);
    if (checks_position
            ? require(parser, access, is_multiple, BAD_ARGUMENT)
            : require_aligned(
                  parser, access,
                  ir_binary(&parser->ir, IR_ADD, field_of(parser, whole, "min", "J").ir, access->position)))
        access_place(parser, access,
                     view_place(parser, whole, access->position, access->letter,
                                checks_position || ir_is_constant(is_multiple, 1)));
}

/* Where Unsafe has the first element of such an array. */
static IrValue *first_element_offset(Parser *parser, char element)
{
    static const char LETTERS[] = "BCSIJFD";
    static const char *const NAMES[] = {"BYTE", "CHAR", "SHORT", "INT", "LONG", "FLOAT", "DOUBLE"};
    Class *unsafe = class_named(parser, "jdk/internal/misc/Unsafe");
    const char *name =
        arena_format(parser->scratch, "ARRAY_%s_BASE_OFFSET", NAMES[strchr(LETTERS, element) - LETTERS]);
    const char *descriptor = class_find_field(class_file(parser, unsafe), name, "J") ? "J" : "I";
    front_read_static(parser, front_field_find(parser, unsafe, name, descriptor));
    return ir_convert(&parser->ir, IR_LONG, front_pop(parser, descriptor[0]).ir);
}

static void heap_case(Parser *parser, Value array, void *data)
{
    const Access *access = data;
    IrBuilder *ir = &parser->ir;
    const Class *type = first_referent(array)->type;
    if (!type || !type->element || !strchr("BCSIJFD", type->element))
        front_malformed(parser, "a segment has no array");
    int64_t size = (int64_t)element_size(type->element);
    if (!require_aligned(parser, access, ir_binary(ir, IR_OR, access->position, ir_long(&parser->ir, size))))
        return;
    IrValue *offset = ir_binary(ir, IR_SUB, access->position, first_element_offset(parser, type->element));
    IrValue *is_part = ir_bool(ir, element_size(access->letter) < element_size(type->element));
    if (!layout_has_flag(parser, access, LAYOUT_IS_NATURAL))
        is_part = ir_binary(ir, IR_OR, is_part,
                            ir_unary(ir, IR_NOT, view_is_multiple(parser, offset, type->element)));
    front_hand_back_if(parser, is_part, "use a native segment, or one of a byte[]",
                       "a segment of an array is accessed in a part of one of the array's elements");
    access_place(parser, access,
                 front_element_place(
                     parser, array, ir_convert(ir, IR_INT, view_in_elements(parser, offset, type->element))));
}

/* Null unless it is a slice of native memory. */
static const Value *slice_fields(Parser *parser, const Referent *segment)
{
    uint32_t count = class_link(parser, segment->type)->fields.count;
    return segment->kind == REFERENT_MADE && segment->layout->field_count == count + SLICE_FIELD_COUNT
               ? front_object_fields(parser, segment) + count
               : NULL;
}

static bool is_allowed(Parser *parser, const Access *access)
{
    IrBuilder *ir = &parser->ir;
    IrValue *size = ir_long(&parser->ir, (int64_t)element_size(access->letter));
    IrValue *is_fit = ir_bool(ir, true);
    if (access->call->detail & IS_INDEXED)
        is_fit = ir_binary(ir, IR_LE, alignment_of(parser, access), size);
    if (access->call->detail & IS_WRITE)
        is_fit = ir_binary(
            ir, IR_AND, is_fit,
            ir_binary(ir, IR_EQ, field_of(parser, access->segment, "readOnly", "Z").ir, ir_int(ir, 0)));
    IrValue *last = ir_binary(ir, IR_SUB, field_of(parser, access->segment, "length", "J").ir, size);
    IrValue *end =
        ir_binary(ir, IR_MAX, ir_binary(ir, IR_ADD, last, ir_long(&parser->ir, 1)), ir_long(&parser->ir, 0));
    IrValue *is_inside = ir_binary(ir, IR_BELOW, access->offset, end);
    return require(parser, access, is_fit, BAD_ARGUMENT) &&
           require(parser, access, is_inside, "java/lang/IndexOutOfBoundsException");
}

static void segment_case(Parser *parser, Value segment, void *data)
{
    Access access = *(const Access *)data;
    access.segment = segment;
    if (!is_allowed(parser, &access))
        return;
    if (!first_referent(segment)->type->view_element) {
        access.position =
            ir_binary(&parser->ir, IR_ADD, field_of(parser, segment, "offset", "J").ir, access.offset);
        front_for_each_case(parser, field_of(parser, segment, "base", OBJECT_TYPE), NULL, heap_case, &access);
        return;
    }
    const Value *slice = slice_fields(parser, first_referent(segment));
    access.position =
        slice ? ir_binary(&parser->ir, IR_ADD, slice[SLICE_START].ir, access.offset) : access.offset;
    front_for_each_case(parser, slice ? slice[SLICE_WHOLE] : segment, NULL, native_case, &access);
}

static void layout_case(Parser *parser, Value layout, void *data)
{
    Access access = *(const Access *)data;
    access.layout = layout;
    front_for_each_case(parser, receiver_of(access.call), NULL, segment_case, &access);
}

static IrValue *segment_access(const Call *call)
{
    Parser *parser = call->parser;
    MethodType type = call->method->type;
    if (type.parameter_count != (call->detail & IS_WRITE ? 3 : 2) || type.parameters[1][0] != 'J')
        front_malformed(parser, "a segment's accessor has the wrong parameters");
    char letter = (call->detail & IS_WRITE ? type.parameters[2] : type.result)[0];
    if (!strchr("ZBCSIJFD", letter))
        front_refuse(parser, "store offsets as longs", "an address cannot be followed on the device");
    Access access = {call, .letter = letter == 'Z' ? 'B' : letter, call->b};
    if (call->detail & IS_INDEXED)
        access.offset =
            ir_binary(call->ir, IR_MUL, call->b, ir_long(&parser->ir, (int64_t)element_size(letter)));
    front_for_each_case(parser, front_require_object(parser, call->arguments[0]), NULL, layout_case, &access);
    return NULL;
}

static void set_field(Parser *parser, Value object, const char *name, const char *descriptor, Value value)
{
    const Referent *made = first_referent(object);
    front_object_set(parser, made, front_field_find(parser, made->type, name, descriptor)->index, value);
}

static void slice_case(Parser *parser, Value segment, void *data)
{
    const Call *call = data;
    Class *type = class_link(parser, first_referent(segment)->type);
    uint32_t count = type->fields.count;
    ObjectLayout **layout = (ObjectLayout **)front_interned(parser, FRONT_SEGMENT_INTRINSICS, type, 0);
    if (!*layout) {
        *layout = ARENA_NEW(parser->scratch, ObjectLayout);
        **layout = (ObjectLayout){.kind = LAYOUT_INSTANCE, type, count + SLICE_FIELD_COUNT};
    }
    Value *fields = ARENA_ARRAY(parser->scratch, Value, count + SLICE_FIELD_COUNT);
    for (uint32_t i = 0; i < count; i++)
        fields[i] = field_of(parser, segment, type->fields.items[i]->name.name,
                             type->fields.items[i]->name.descriptor);
    const Value *outer = slice_fields(parser, first_referent(segment));
    fields[count + SLICE_WHOLE] = outer ? outer[SLICE_WHOLE] : segment;
    fields[count + SLICE_START] =
        primitive(outer ? ir_binary(call->ir, IR_ADD, outer[SLICE_START].ir, call->a) : call->a);
    IrValue *address = ir_binary(call->ir, IR_ADD, field_of(parser, segment, "min", "J").ir, call->a);
    Value slice = front_object_new(parser, *layout, fields);
    set_field(parser, slice, "min", "J", primitive(address));
    set_field(parser, slice, "length", "J", call->arguments[1]);
    set_field(parser, slice, "readOnly", "Z", call->arguments[2]);
    set_field(parser, slice, "scope", call->method->type.parameters[3], call->arguments[3]);
    front_push(parser, slice);
}

static IrValue *segment_slice(const Call *call)
{
    front_for_each_case(call->parser, receiver_of(call), NULL, slice_case, (void *)call);
    return NULL;
}

#define LAYOUT "(Ljava/lang/foreign/*"

const Intrinsic FRONT_SEGMENT_INTRINSICS[] = {
    {FAMILY_SEGMENT, "get", LAYOUT, NULL, segment_access, 0},
    {FAMILY_SEGMENT, "set", LAYOUT, NULL, segment_access, IS_WRITE},
    {FAMILY_SEGMENT, "getAtIndex", LAYOUT, NULL, segment_access, IS_INDEXED},
    {FAMILY_SEGMENT, "setAtIndex", LAYOUT, NULL, segment_access, IS_INDEXED | IS_WRITE},
    {FAMILY_NATIVE_SEGMENT, "dup", "(JJZLjdk/internal/foreign/MemorySessionImpl;)L*", NULL, segment_slice, 0},
    {0},
};
