/* Pools (stored.h). A reference to an object in one is its number plus the pool's tag. Numbers are given out
 * in order, and only all pools together are emptied. */
#include "translate/front/stored/stored.h"

/* The tags lie between those of parts and those of other referents. */
enum { MAX_POOLS = 32, MAX_POOLED = 1 << 20, FIRST_POOL_TAG = -(1 << 26) };
enum { MAX_LOOK_AHEAD = 3 };
/* The columns of a pool of arrays, whose elements lie end to end in one more. */
enum { ARRAY_START, ARRAY_LENGTH, ARRAY_ELEMENTS, ARRAY_COLUMN_COUNT };
/* The elements of its own memory. */
enum { OBJECT_COUNT, ELEMENT_COUNT, COUNTER_COUNT };

typedef struct Pool {
    Class *type;
    int32_t tag;
    Column *columns;
    uint32_t column_count; /* of those with a position for each object */
} Pool;

static Pool *pool_new(Parser *parser, Class *type, Column *columns, uint32_t column_count)
{
    if (parser->pools.count == MAX_POOLS)
        front_refuse_use(
            parser, "keep the values in arrays of primitives",
            "collections and long arrays that the kernel makes hold more than %d kinds of object that "
            "change",
            MAX_POOLS);
    Pool pool = {type, FIRST_POOL_TAG + (int32_t)parser->pools.count * MAX_POOLED, columns, column_count};
    VECTOR_PUSH(parser->scratch, &parser->pools, arena_copy(parser->scratch, &pool, 1, sizeof pool));
    parser->must_restart = true;
    return parser->pools.items[parser->pools.count - 1];
}

void pool_adopt_arrays(Parser *parser, Allocation *allocation, Class *type)
{
    if (allocation->pool)
        return;
    Column columns[] = {{.letter = 'I', "starts", type},
                        {.letter = 'I', "lengths", type},
                        {.letter = type->element, "pooled", type, .may_be_null = true}};
    allocation->pool =
        pool_new(parser, type, arena_copy(parser->scratch, columns, ARRAY_COLUMN_COUNT, sizeof(Column)),
                 ARRAY_ELEMENTS);
}

/* Pooling a class whose objects cannot be stored after all would spoil its other uses. */
static bool can_pool(Parser *parser, const Referent *object, uint32_t depth)
{
    const ObjectLayout *layout = object->layout;
    if (layout->kind != LAYOUT_INSTANCE)
        return layout_has_bank(layout) && layout->kind != LAYOUT_STORED && layout->kind != LAYOUT_MATRIX;
    if (object->type->family & FAMILY_BOX)
        return depth > 0;
    if (layout != object->type->layout || object->type->lambda_site ||
        class_descends_from(parser, object->type,
                            FAMILY_ATOMIC | FAMILY_BUILDER | FAMILY_THROWABLE | FAMILY_STRING))
        return false;
    const Object *known = state_object(&parser->state, object);
    for (uint32_t i = 0; known && depth < MAX_LOOK_AHEAD && i < layout->field_count; i++) {
        const Referents *referents = known->fields[i].referents;
        front_spend(parser, 1);
        for (uint32_t k = 0; referents && k < referents->count; k++)
            if (referents->items[k]->kind == REFERENT_MADE &&
                !can_pool(parser, referents->items[k], depth + 1))
                return false;
    }
    return true;
}

Pool *pool_adopt(Parser *parser, const Referent *object)
{
    Class *type = object->type;
    if (!parser->options->hands_back || !can_pool(parser, object, 0))
        return NULL;
    if (type->element)
        pool_adopt_arrays(parser, object->layout->allocation, type);
    else if (!type->pool)
        type->pool = pool_new(parser, type, columns_for_fields(parser, type, NULL), type->fields.count);
    /* Otherwise it was made in a way that knows nothing of pools. */
    return !parser->must_restart ? NULL : type->element ? object->layout->allocation->pool : type->pool;
}

const Referent *pool_referent(Parser *parser, Pool *pool)
{
    Referent **referent = (Referent **)front_interned(parser, pool, NULL, 0);
    if (!*referent) {
        *referent = referent_new(parser, REFERENT_POOLED, pool->type);
        (*referent)->tag = pool->tag;
        (*referent)->pool = pool;
    }
    return *referent;
}

static IrValue *number_of(Parser *parser, IrValue *reference, const Pool *pool)
{
    return ir_binary(&parser->ir, IR_ADD, reference, ir_int(&parser->ir, -pool->tag));
}

IrValue *pool_has(Parser *parser, IrValue *reference, const Referent *pooled)
{
    return ir_binary(&parser->ir, IR_BELOW, number_of(parser, reference, pooled->pool),
                     ir_int(&parser->ir, MAX_POOLED));
}

static Place counter_of(Parser *parser, const Pool *pool, int32_t which)
{
    Memory counters = front_private_memory('I', COUNTER_COUNT, "pool_size");
    return (Place){.memory = front_memory_for(parser, pool, counters), ir_int(&parser->ir, which)};
}

static Cell cell_at(Parser *parser, const Pool *pool, uint32_t column, IrValue *position)
{
    return (Cell){&pool->columns[column], counter_of(parser, pool, 0).memory, position};
}

/* The elements of the item's arrays of references, each of which may want an object of its own. */
static IrValue *count_places(Parser *parser)
{
    IrBuilder *ir = &parser->ir;
    IrValue *count = ir_int(ir, 0);
    front_spend(parser, parser->state.objects.count / 8);
    for (uint32_t i = 0; i < parser->state.objects.count; i++) {
        Object object = parser->state.objects.items[i];
        if (object.referent->layout->kind == LAYOUT_STORED && !object.referent->layout->has_usual_length)
            count =
                ir_binary(ir, IR_ADD, count,
                          ir_binary(ir, IR_MIN, object.fields[PRIMITIVES_LENGTH].ir, ir_int(ir, MAX_POOLED)));
    }
    return count;
}

static int32_t most_for(uint32_t bytes)
{
    int32_t most = MAX_STORED_BYTES / (int32_t)(bytes ? bytes : 1);
    return most < MIN_STORED ? MIN_STORED : most;
}

/* `wanted` is a long. */
static IrValue *room_for(Parser *parser, IrValue *wanted, uint32_t bytes)
{
    IrBuilder *ir = &parser->ir;
    IrValue *room = ir_binary(ir, IR_MAX, wanted, ir_long(ir, column_usual_length(bytes)));
    return ir_convert(ir, IR_INT, ir_binary(ir, IR_MIN, room, ir_long(ir, most_for(bytes))));
}

static void hand_back_if_full(Parser *parser, const Pool *pool, IrValue *is_full)
{
    front_hand_back_if(
        parser, is_full, "reuse them, or keep their values in arrays of primitives",
        arena_format(parser->scratch,
                     "an item makes more %s%s than there is room for in its collections, arrays and chains",
                     pool->type->element ? "arrays" : "objects of ",
                     pool->type->element ? "" : front_java_name(parser, pool->type->name)));
}

/* Returns its number. */
static IrValue *add_object(Parser *parser, Pool *pool, IrValue *count)
{
    IrBuilder *ir = &parser->ir;
    uint32_t bytes = 0;
    for (uint32_t i = 0; i < pool->column_count; i++)
        bytes += column_bytes(&pool->columns[i]);
    IrValue *room = room_for(parser, ir_convert(ir, IR_LONG, count), bytes);
    Place counter = counter_of(parser, pool, OBJECT_COUNT);
    for (uint32_t i = 0; i < pool->column_count; i++)
        column_reserve(parser, &pool->columns[i], counter.memory, room);
    IrValue *number = front_load(parser, counter);
    parser->parse.pooled_count++;
    hand_back_if_full(parser, pool, ir_binary(ir, IR_GE, number, room));
    front_store(parser, counter, ir_binary(ir, IR_ADD, number, ir_int(ir, 1)));
    return number;
}

static Value reference_to(Parser *parser, Pool *pool, IrValue *number)
{
    return (Value){ir_binary(&parser->ir, IR_ADD, number, ir_int(&parser->ir, pool->tag)),
                   pool_referent(parser, pool)->alone};
}

Value pool_new_instance(Parser *parser, Pool *pool)
{
    IrValue *number = add_object(parser, pool, count_places(parser));
    for (uint32_t i = 0; i < pool->column_count; i++)
        column_store(parser, cell_at(parser, pool, i, number),
                     front_zero_value(parser, pool->columns[i].letter));
    return reference_to(parser, pool, number);
}

Value pool_new_array(Parser *parser, Pool *pool, IrValue *length, IrValue *count)
{
    IrBuilder *ir = &parser->ir;
    count = count ? count : count_places(parser);
    IrValue *number = add_object(parser, pool, count);
    const Column *elements = &pool->columns[ARRAY_ELEMENTS];
    Place counter = counter_of(parser, pool, ELEMENT_COUNT);
    IrValue *wanted = ir_binary(ir, IR_MUL, ir_convert(ir, IR_LONG, count), ir_convert(ir, IR_LONG, length));
    column_reserve(parser, elements, counter.memory, room_for(parser, wanted, column_bytes(elements)));
    /* Earlier arrays may have been longer, so the room that counts is what all have asked for. */
    uint32_t memory = column_memory(parser, elements, counter.memory);
    IrValue *start = front_load(parser, counter);
    IrValue *left = ir_binary(ir, IR_SUB, ir_leaf(ir->function, IR_CAPACITY, IR_INT, memory), start);
    hand_back_if_full(parser, pool, ir_binary(ir, IR_GT, length, left));
    IrCountedLoop loop = ir_loop_begin(ir, length, "cleared");
    column_store(parser, cell_at(parser, pool, ARRAY_ELEMENTS, ir_binary(ir, IR_ADD, start, loop.index)),
                 front_zero_value(parser, elements->letter));
    ir_loop_end(ir, loop);
    front_store(parser, counter, ir_binary(ir, IR_ADD, start, length));
    column_store(parser, cell_at(parser, pool, ARRAY_START, number), primitive(start));
    column_store(parser, cell_at(parser, pool, ARRAY_LENGTH, number), primitive(length));
    return reference_to(parser, pool, number);
}

static bool leads_to_pool(Parser *parser, const Value *values, uint32_t count)
{
    front_spend(parser, 1 + count / 8);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; values[i].referents && k < values[i].referents->count; k++) {
            Referent *referent = values[i].referents->items[k];
            if (is_stored_array(referent))
                return true;
            if (referent->kind != REFERENT_MADE || referent->visit == parser->referent_visit)
                continue;
            referent->visit = parser->referent_visit;
            if (leads_to_pool(parser, front_object_fields(parser, referent), referent->layout->field_count))
                return true;
        }
    }
    return false;
}

static bool is_any_in_use(Parser *parser)
{
    parser->referent_visit++;
    bool is_used = leads_to_pool(parser, &parser->parse.private_fields, 1) ||
                   leads_to_pool(parser, &parser->parse.journal, 1) ||
                   leads_to_pool(parser, parser->state.slots.items, parser->state.slots.count);
    for (const Frame *frame = parser->frame; frame && !is_used; frame = frame->caller)
        is_used =
            frame->recursion || leads_to_pool(parser, frame->caller_slots.items, frame->caller_slots.count);
    return is_used;
}

/* So a loop may make a list in each round, as a reduction's does for each term. */
void pools_run_round(Parser *parser, void (*body)(Parser *parser, void *data), void *data)
{
    if (!parser->pools.count || is_any_in_use(parser)) {
        body(parser, data);
        return;
    }
    IrBlock *head = parser->ir.block;
    IrBlock *rest = ir_block_new(parser->ir.function);
    ir_jump(&parser->ir, rest);
    parser->ir.block = rest;
    uint32_t earlier = parser->parse.pooled_count;
    body(parser, data);
    IrBuilder start = ir_builder_before(parser->ir.function, head->last);
    for (uint32_t i = 0; i < parser->pools.count && parser->parse.pooled_count > earlier; i++) {
        for (int32_t which = 0; which < COUNTER_COUNT; which++) {
            Place counter = counter_of(parser, parser->pools.items[i], which);
            ir_emit(&start, IR_STORE, IR_VOID, counter.memory, 2,
                    (IrValue *[]){counter.position, ir_int(&start, 0)});
        }
    }
}

static Cell cell_of(Parser *parser, Value object, uint32_t column)
{
    const Pool *pool = first_referent(object)->pool;
    return cell_at(parser, pool, column, number_of(parser, object.ir, pool));
}

Cell pool_field(Parser *parser, Value object, const Field *field)
{
    return cell_of(parser, object, field->index);
}

/* The bound changes nothing, since a launch at most doubles the room. It lets the launch size an array that
 * is made with this length. */
IrValue *pool_array_length(Parser *parser, Value array)
{
    uint32_t bytes = column_bytes(&first_referent(array)->pool->columns[ARRAY_ELEMENTS]);
    int32_t most = 2 * most_for(bytes);
    return ir_binary(&parser->ir, IR_MIN, column_load(parser, cell_of(parser, array, ARRAY_LENGTH)).ir,
                     ir_int(&parser->ir, most));
}

Cell pool_element(Parser *parser, Value array, IrValue *index)
{
    IrValue *start = column_load(parser, cell_of(parser, array, ARRAY_START)).ir;
    return cell_at(parser, first_referent(array)->pool, ARRAY_ELEMENTS,
                   ir_binary(&parser->ir, IR_ADD, start, index));
}
