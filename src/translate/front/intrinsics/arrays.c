/* Copying, comparing and sorting arrays; and clone, of objects too. */
#include "translate/front/intrinsics/intrinsics.h"

enum { MAX_BUBBLE_SORTED = 32 };

/* `count` elements of each of two arrays. */
typedef struct Spans {
    Value from, to;
    IrValue *from_start, *to_start, *count;
    void (*use)(Parser *parser, Place from, Place to, IrValue *count);
} Spans;

static void copy_elements(Parser *parser, Place from, Place to, IrValue *count)
{
    IrBuilder *ir = &parser->ir;
    IrValue *goes_down = ir_bool(ir, false);
    if (from.memory == to.memory)
        goes_down = ir_binary(ir, IR_GT, to.position, from.position);
    IrValue *last = ir_binary(ir, IR_SUB, count, ir_int(ir, 1));
    IrCountedLoop loop = ir_loop_begin(ir, count, "copied");
    IrValue *offset = ir_select(ir, goes_down, ir_binary(ir, IR_SUB, last, loop.index), loop.index);
    IrValue *element = front_load(parser, front_place_after(ir, from, offset));
    front_store(parser, front_place_after(ir, to, offset), element);
    ir_loop_end(ir, loop);
}

static bool check_span(Parser *parser, Value array, IrValue *start, IrValue *count)
{
    if (!parser->is_live)
        return false;
    IrBuilder *ir = &parser->ir;
    IrValue *length = front_array_length(parser, array);
    IrValue *has_signs = ir_binary(ir, IR_GE, ir_binary(ir, IR_MIN, start, count), ir_int(ir, 0));
    IrValue *fits = ir_binary(ir, IR_LE, count, ir_binary(ir, IR_SUB, length, start));
    return front_check(parser, ir_binary(ir, IR_AND, has_signs, fits), FAULT_COPY,
                       (IrValue *[]){count, start, length});
}

static void copy_references(Parser *parser, const Spans *spans, Value to)
{
    Value arguments[] = {spans->from, primitive(spans->from_start), to, primitive(spans->to_start),
                         primitive(spans->count)};
    for (size_t i = 0; i < COUNT_OF(arguments); i++)
        front_push(parser, arguments[i]);
    front_invoke(parser, HANDLE_INVOKE_STATIC, class_named(parser, SUBSTITUTES "ObjectArrays"), "copy",
                 "(" OBJECTS "I" OBJECTS "II)V");
}

static void second_array_case(Parser *parser, Value to, void *data)
{
    const Spans *spans = data;
    const Class *type = first_referent(to)->type;
    const Class *source_type = first_referent(spans->from)->type;
    bool has_references = type->component && source_type->component && spans->use == copy_elements;
    if (!front_check(parser,
                     ir_bool(&parser->ir,
                             has_references || (type->element && !type->component && type == source_type)),
                     FAULT_ARRAY_STORE, NULL) ||
        !check_span(parser, spans->from, spans->from_start, spans->count) ||
        !check_span(parser, to, spans->to_start, spans->count))
        return;
    if (has_references) {
        copy_references(parser, spans, to);
        return;
    }
    Place source = front_element_place(parser, spans->from, spans->from_start);
    spans->use(parser, source, front_element_place(parser, to, spans->to_start), spans->count);
}

static void first_array_case(Parser *parser, Value from, void *data)
{
    Spans spans = *(const Spans *)data;
    spans.from = from;
    front_for_each_case(parser, spans.to, NULL, second_array_case, &spans);
}

static IrValue *use_spans(Parser *parser, Spans spans)
{
    spans.from = front_require_object(parser, spans.from);
    spans.to = front_require_object(parser, spans.to);
    front_for_each_case(parser, spans.from, NULL, first_array_case, &spans);
    return NULL;
}

static IrValue *array_copy(const Call *call)
{
    const Value *given = call->arguments;
    return use_spans(call->parser,
                     (Spans){given[0], given[2], given[1].ir, given[3].ir, given[4].ir, copy_elements});
}

/* By the box's `compare`, as the methods of Arrays promise: NaN equals itself, and -0 is below 0. */
static IrValue *compare_elements(Parser *parser, Place place, IrOp op, IrValue *left, IrValue *right)
{
    char element = front_memory_at(parser, place.memory)->element;
    front_push_primitive(parser, left);
    front_push_primitive(parser, right);
    front_invoke(parser, HANDLE_INVOKE_STATIC, class_box(parser, element), "compare",
                 (char[]){'(', element, element, ')', 'I', 0});
    return ir_binary(&parser->ir, op, front_pop(parser, 'I').ir, ir_int(&parser->ir, 0));
}

static void push_first_difference(Parser *parser, Place one, Place other, IrValue *count)
{
    IrBuilder *ir = &parser->ir;
    IrCountedLoop loop = ir_loop_begin(ir, count, "compared");
    IrValue *left = front_load(parser, front_place_after(ir, one, loop.index));
    IrValue *right = front_load(parser, front_place_after(ir, other, loop.index));
    IrBlock *next = ir_block_new(ir->function);
    ir_branch(ir, compare_elements(parser, one, IR_EQ, left, right), next, loop.after);
    ir->block = next;
    ir_loop_end(ir, loop);
    front_push_primitive(parser,
                         ir_select(ir, ir_binary(ir, IR_LT, loop.index, count), loop.index, ir_int(ir, -1)));
}

/* Arrays.equals, mismatch and compare run from their bytecode down to this method of the JDK's own, which
 * would go on to read raw memory. */
static IrValue *mismatch(const Call *call)
{
    const Value *given = call->arguments;
    return use_spans(call->parser, (Spans){given[0], given[2], given[1].ir, given[3].ir, given[4].ir,
                                           push_first_difference});
}

static IrValue *mismatch_from_start(const Call *call)
{
    const Value *given = call->arguments;
    IrValue *zero = ir_int(call->ir, 0);
    return use_spans(call->parser,
                     (Spans){given[0], given[1], zero, zero, given[2].ir, push_first_difference});
}

static void clone_array(Parser *parser, Value array)
{
    const Referent *referent = first_referent(array);
    if (referent->kind == REFERENT_MADE && referent->layout->kind == LAYOUT_REFERENCES) {
        front_push(parser, front_object_new(parser, referent->layout, front_object_fields(parser, referent)));
        return;
    }
    IrValue *length = front_array_length(parser, array);
    IrValue *zero = ir_int(&parser->ir, 0);
    Value twin = front_array_new(parser, first_referent(array)->type, length);
    if (!parser->is_live)
        return;
    if (referent->type->component) {
        front_push(parser, array);
        front_push(parser, twin);
        front_invoke(parser, HANDLE_INVOKE_STATIC, class_named(parser, SUBSTITUTES "ObjectArrays"), "copyAll",
                     "(" OBJECTS OBJECTS ")" OBJECTS);
        return;
    }
    Place source = front_element_place(parser, array, zero);
    copy_elements(parser, source, front_element_place(parser, twin, zero), length);
    front_push(parser, twin);
}

static void clone_case(Parser *parser, Value object, void *unused)
{
    (void)unused;
    const Referent *referent = first_referent(object);
    if (referent->type->element) {
        clone_array(parser, object);
        return;
    }
    if (referent->kind == REFERENT_POOLED)
        front_refuse(
            parser, "copy it with a constructor",
            "clone does not run on the device for a class whose objects the kernel changes in collections");
    if (referent->kind != REFERENT_MADE ||
        !class_is_subtype(parser, referent->type, class_named(parser, "java/lang/Cloneable")))
        front_refuse(parser, "copy it with a constructor",
                     "clone runs on the device only for a Cloneable object that the kernel makes");
    front_push(parser, front_object_new(parser, referent->layout, front_object_fields(parser, referent)));
}

static IrValue *clone_of(const Call *call)
{
    front_for_each_case(call->parser, receiver_of(call), NULL, clone_case, NULL);
    return NULL;
}

static const char *class_literal(const Call *call, Value type)
{
    if (type.referents->count != 1 || first_referent(type)->kind != REFERENT_LITERAL ||
        first_referent(type)->name[0] == ';')
        front_refuse(call->parser, "make the array with new",
                     "the type of a new array is not known on the device");
    return first_referent(type)->name;
}

/* Arrays.copyOf and toArray make their results with these two. */
static IrValue *component_type(const Call *call)
{
    const Class *component = class_named(call->parser, class_literal(call, receiver_of(call)))->component;
    if (!component)
        front_refuse(call->parser, "make the array with new",
                     "this class is not that of an array of objects");
    front_push(call->parser, front_literal(call->parser, "java/lang/Class", component->name));
    return NULL;
}

static IrValue *new_instance(const Call *call)
{
    Class *type = class_array_of(call->parser, class_literal(call, call->arguments[0]));
    front_push(call->parser, front_array_new(call->parser, type, call->b));
    return NULL;
}

static void order_pair(Parser *parser, Place low, Place high)
{
    IrBuilder *ir = &parser->ir;
    IrValue *left = front_load(parser, low);
    IrValue *right = front_load(parser, high);
    IrValue *is_reversed = compare_elements(parser, low, IR_GT, left, right);
    front_store(parser, low, ir_select(ir, is_reversed, right, left));
    front_store(parser, high, ir_select(ir, is_reversed, left, right));
}

typedef struct {
    IrValue *start, *end; /* a null end is the array's */
} Range;

/* For a short array the driver can unroll this into registers. */
static void bubble_sort(Parser *parser, Place start, IrValue *count)
{
    IrBuilder *ir = &parser->ir;
    IrValue *last = ir_binary(ir, IR_SUB, count, ir_int(ir, 1));
    IrCountedLoop rounds = ir_loop_begin(ir, last, "sorted");
    IrCountedLoop pairs = ir_loop_begin(ir, ir_binary(ir, IR_SUB, last, rounds.index), "pair");
    Place low = front_place_after(ir, start, pairs.index);
    order_pair(parser, low, front_place_after(ir, low, ir_int(ir, 1)));
    ir_loop_end(ir, pairs);
    ir_loop_end(ir, rounds);
}

/* Batcher's merge exchange, with the names of Knuth's Algorithm 5.2.2M. */
static void merge_exchange(Parser *parser, Place start, IrValue *count)
{
    IrBuilder *ir = &parser->ir;
    IrValue *zero = ir_int(ir, 0);
    IrValue *one = ir_int(ir, 1);
    IrValue *last = ir_binary(ir, IR_MAX, ir_binary(ir, IR_SUB, count, one), zero);
    IrValue *t = ir_binary(ir, IR_SUB, ir_int(ir, 32), ir_unary(ir, IR_LEADING_ZEROS, last));
    IrValue *top = ir_binary(ir, IR_SHL, one, t);
    IrCountedLoop phases = ir_loop_begin(ir, t, "phase");
    IrValue *round_count = ir_binary(ir, IR_ADD, phases.index, one);
    IrValue *p = ir_binary(ir, IR_USHR, top, round_count);
    IrCountedLoop rounds = ir_loop_begin(ir, round_count, "round");
    IrValue *is_first = ir_binary(ir, IR_EQ, rounds.index, zero);
    IrValue *d =
        ir_select(ir, is_first, p, ir_binary(ir, IR_SUB, ir_binary(ir, IR_USHR, top, rounds.index), p));
    IrCountedLoop pairs = ir_loop_begin(ir, ir_binary(ir, IR_SUB, count, d), "pair");
    IrBlock *ordering = ir_block_new(ir->function);
    IrBlock *next = ir_block_new(ir->function);
    ir_branch(ir,
              ir_binary(ir, IR_EQ, ir_binary(ir, IR_AND, pairs.index, p), ir_select(ir, is_first, zero, p)),
              ordering, next);
    ir->block = ordering;
    Place low = front_place_after(ir, start, pairs.index);
    order_pair(parser, low, front_place_after(ir, low, d));
    ir_jump(ir, next);
    ir->block = next;
    ir_loop_end(ir, pairs);
    ir_loop_end(ir, rounds);
    ir_loop_end(ir, phases);
}

/* Both sorts take the same steps whatever the values, so the items of a group stay together. */
static void sort_case(Parser *parser, Value array, void *data)
{
    const Range *range = data;
    IrBuilder *ir = &parser->ir;
    if (first_referent(array)->type->component)
        front_malformed(parser, "an array has the wrong type of element");
    IrValue *length = front_array_length(parser, array);
    Place start = front_element_place(parser, array, range->start);
    IrValue *count = ir_binary(ir, IR_SUB, range->end ? range->end : length, range->start);
    if (length->op == IR_CONSTANT && length->bits <= MAX_BUBBLE_SORTED)
        bubble_sort(parser, start, count);
    else
        merge_exchange(parser, start, count);
}

static IrValue *array_sort(const Call *call)
{
    front_for_each_case(call->parser, front_require_object(call->parser, call->arguments[0]), NULL, sort_case,
                        &(Range){ir_int(call->ir, 0), NULL});
    return NULL;
}

/* The JDK's own check gives its exceptions. The array waits on the stack, where a join can find it. */
static IrValue *range_sort(const Call *call)
{
    Parser *parser = call->parser;
    Range range = {call->b, call->arguments[2].ir};
    front_push(parser, call->arguments[0]);
    front_push_length(parser, call->arguments[0]);
    if (!parser->is_live)
        return NULL;
    front_push_primitive(parser, range.start);
    front_push_primitive(parser, range.end);
    front_invoke(parser, HANDLE_INVOKE_STATIC, class_named(parser, "java/util/Arrays"), "rangeCheck",
                 "(III)V");
    if (parser->is_live)
        front_for_each_case(parser, front_require_object(parser, front_pop(parser, 'A')), NULL, sort_case,
                            &range);
    return NULL;
}

const Intrinsic FRONT_ARRAY_INTRINSICS[] = {
    {FAMILY_UTILITY, "arraycopy", "(" OBJECT_TYPE "I" OBJECT_TYPE "II)V", NULL, array_copy, 0},
    {FAMILY_ARRAY | FAMILY_OBJECT, "clone", "()" OBJECT_TYPE, NULL, clone_of, 0},
    {FAMILY_CLASS, "getComponentType", "()Ljava/lang/Class;", NULL, component_type, 0},
    {FAMILY_UTILITY, "newInstance", "(Ljava/lang/Class;I)" OBJECT_TYPE, NULL, new_instance, 0},
    {FAMILY_UTILITY, "sort", "([T)V", "BCSIJFD", array_sort, 0},
    {FAMILY_UTILITY, "sort", "([TII)V", "BCSIJFD", range_sort, 0},
    {FAMILY_UTILITY, "mismatch", "([TI[TII)I", "ZBCSIJFD", mismatch, 0},
    {FAMILY_UTILITY, "mismatch", "([T[TI)I", "ZBCSIJFD", mismatch_from_start, 0},
    {0},
};
