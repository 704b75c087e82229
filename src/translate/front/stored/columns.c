/* Loads and stores the values of columns (stored.h). */
#include "translate/front/stored/stored.h"

enum { MAX_COPY_DEPTH = 4 };

/* The objects of one class that a column copies. */
typedef struct Copy {
    Class *type;
    bool is_cached_box;
    Column *fields;
} Copy;

Column *columns_for_fields(Parser *parser, Class *type, const Column *outer)
{
    Column *columns = ARENA_ARRAY(parser->scratch, Column, class_link(parser, type)->fields.count);
    for (uint32_t i = 0; i < type->fields.count; i++) {
        FieldName name = type->fields.items[i]->name;
        columns[i] = (Column){.letter = name.descriptor[0], name.name, type, outer};
    }
    return columns;
}

/* None for a class that has moved to a pool since. */
static uint32_t field_count_of(const Copy *copy)
{
    return copy->type->pool ? 0 : copy->type->fields.count;
}

uint32_t column_bytes(const Column *column)
{
    uint32_t bytes = (uint32_t)element_size(column->letter);
    for (uint32_t k = 0; k < column->copies.count; k++)
        for (uint32_t i = 0; i < field_count_of(column->copies.items[k]); i++)
            bytes += column_bytes(&column->copies.items[k]->fields[i]);
    return bytes;
}

int32_t column_usual_length(uint32_t bytes)
{
    uint32_t length = USUAL_STORED_BYTES / (bytes ? bytes : 1);
    return length < MIN_STORED ? MIN_STORED : (int32_t)length;
}

uint32_t column_memory(Parser *parser, const Column *column, uint32_t base)
{
    if (!column->holder)
        return base;
    uint32_t **index = (uint32_t **)front_interned(parser, column, NULL, base);
    if (!*index) {
        Memory memory =
            front_private_memory(is_reference(column->letter) ? 'I' : column->letter, 0, column->name);
        *index = ARENA_NEW(parser->scratch, uint32_t);
        **index = front_memory_new(parser, memory);
    }
    return **index;
}

void column_reserve(Parser *parser, const Column *column, uint32_t base, IrValue *count)
{
    uint32_t memory = column_memory(parser, column, base);
    const Column *root = column;
    while (root->outer)
        root = root->outer;
    if (!root->holder) {
        front_memory_at(parser, memory)->capacity = front_memory_at(parser, base)->capacity;
        front_memory_at(parser, memory)->banks = front_memory_at(parser, base)->banks;
    }
    front_spend(parser, 1);
    if (!front_memory_at(parser, memory)->capacity)
        ir_emit(&parser->ir, IR_RESERVE, IR_VOID, memory, 2, (IrValue *[]){ir_int(&parser->ir, 0), count});
    for (uint32_t k = 0; k < column->copies.count; k++)
        for (uint32_t i = 0; i < field_count_of(column->copies.items[k]); i++)
            column_reserve(parser, &column->copies.items[k]->fields[i], base, count);
}

Place column_place(Parser *parser, Cell cell)
{
    return (Place){.memory = column_memory(parser, cell.column, cell.base), cell.position};
}

static Value load_copy(Parser *parser, Cell cell, const Copy *copy)
{
    Value *fields = ARENA_ARRAY(parser->scratch, Value, copy->type->fields.count);
    for (uint32_t i = 0; i < copy->type->fields.count; i++)
        fields[i] = column_load(parser, (Cell){&copy->fields[i], cell.base, cell.position});
    if (copy->is_cached_box)
        return front_box(parser, copy->fields[0].letter, fields[0].ir);
    return front_object_new(parser, front_instance_layout(parser, copy->type), fields);
}

Value column_load(Parser *parser, Cell cell)
{
    const Column *column = cell.column;
    IrValue *word = front_load(parser, column_place(parser, cell));
    front_spend(parser, 1);
    if (!is_reference(column->letter))
        return primitive(word);
    Value value = {word, column->may_be_null ? parser->parse.null->alone : &FRONT_NO_REFERENTS};
    for (uint32_t i = 0; i < column->in_table.count; i++)
        value.referents = referents_union(parser, value.referents,
                                          object_table_objects(parser, column->in_table.items[i])->alone);
    for (uint32_t i = 0; i < column->pools.count; i++)
        value.referents =
            referents_union(parser, value.referents, pool_referent(parser, column->pools.items[i])->alone);
    for (uint32_t k = 0; k < column->copies.count; k++)
        if (!column->copies.items[k]->type->pool)
            value = front_choose(parser, ir_binary(&parser->ir, IR_EQ, word, front_copy_code(parser, k)),
                                 load_copy(parser, cell, column->copies.items[k]), value);
    return value;
}

static void allow_table_objects(Parser *parser, Column *column, Class *type)
{
    for (uint32_t i = 0; i < column->in_table.count; i++)
        if (column->in_table.items[i] == type)
            return;
    VECTOR_PUSH(parser->scratch, &column->in_table, type);
    parser->must_restart = true;
}

static void allow_pool(Parser *parser, Column *column, struct Pool *pool)
{
    for (uint32_t i = 0; i < column->pools.count; i++)
        if (column->pools.items[i] == pool)
            return;
    VECTOR_PUSH(parser->scratch, &column->pools, pool);
    parser->must_restart = true;
}

static uint32_t allow_copies(Parser *parser, Column *column, const ObjectLayout *layout)
{
    for (uint32_t k = 0; k < column->copies.count; k++)
        if (column->copies.items[k]->type == layout->type &&
            column->copies.items[k]->is_cached_box == layout->is_cached_box)
            return k;
    layout->type->is_stored = true;
    Copy copy = {layout->type, layout->is_cached_box, columns_for_fields(parser, layout->type, column)};
    VECTOR_PUSH(parser->scratch, &column->copies, arena_copy(parser->scratch, &copy, 1, sizeof copy));
    parser->must_restart = true;
    return column->copies.count - 1;
}

/* Copies within copies must come to an end. */
static bool can_copy_into(Parser *parser, const Column *column, const Referent *object)
{
    Class *type = object->type;
    if (type->family & FAMILY_BOX) {
        type->was_copied = true;
        return true;
    }
    for (uint32_t depth = 0; column->outer; column = column->outer)
        if (column->holder == type || ++depth == MAX_COPY_DEPTH)
            return false;
    return !type->pool && object->layout == type->layout && !type->lambda_site &&
           !front_is_being_constructed(parser, type) && front_take_as_value(parser, object);
}

static _Noreturn void refuse_to_store(Parser *parser, const Referent *object)
{
    if (object->layout && object->layout->kind == LAYOUT_DEFERRED)
        front_refuse_strings(parser);
    front_refuse_use(parser, "keep it in a local variable, or store an index in its place",
                     "a collection or a long array that the kernel makes cannot hold this %s",
                     object->type->lambda_site ? "lambda"
                     : object->type->element   ? "array"
                                               : front_java_name(parser, object->type->name));
}

/* Returns the int that stands for the object in the column, or null if that is its own. */
static IrValue *admit_host_object(Parser *parser, Column *column, const Referent *object)
{
    front_unflatten(parser, object);
    if (object->kind != REFERENT_IN_TABLE &&
        (object->kind != REFERENT_SINGLE || object->space != SPACE_GLOBAL || object->is_constant_array))
        refuse_to_store(parser, object);
    allow_table_objects(parser, column, object->type);
    return object->kind == REFERENT_SINGLE ? object_table_add(parser, object).ir : NULL;
}

/* What one store copies, by the column's copies. */
typedef VECTOR(Value *) Fillings;

static IrValue *admit_made(Parser *parser, Column *column, const Referent *object, IrValue *is_it,
                           Fillings *fillings)
{
    if (!can_copy_into(parser, column, object)) {
        struct Pool *pool = pool_adopt(parser, object);
        if (!pool)
            refuse_to_store(parser, object);
        allow_pool(parser, column, pool);
        return NULL;
    }
    uint32_t number = allow_copies(parser, column, object->layout);
    while (fillings->count <= number)
        VECTOR_PUSH(parser->scratch, fillings, NULL);
    const Value *earlier = fillings->items[number];
    Value *fields = arena_copy(parser->scratch, front_object_fields(parser, object),
                               layout_own_fields(object->layout), sizeof(Value));
    for (uint32_t i = 0; earlier && i < layout_own_fields(object->layout); i++)
        fields[i] = front_choose(parser, is_it, fields[i], earlier[i]);
    fillings->items[number] = fields;
    return front_copy_code(parser, number);
}

void column_store(Parser *parser, Cell cell, Value value)
{
    Column *column = cell.column;
    front_expect(parser, value, column->letter);
    value = value.referents ? single_for_literals(parser, value) : value;
    IrValue *word = value.ir;
    Fillings fillings = {0};
    for (uint32_t i = 0; value.referents && i < value.referents->count; i++) {
        const Referent *referent = value.referents->items[i];
        IrValue *is_it = front_points_to(parser, value, referent->alone);
        IrValue *other = NULL;
        if (referent->kind == REFERENT_NULL) {
            parser->must_restart |= !column->may_be_null;
            column->may_be_null = true;
        } else if (referent->kind == REFERENT_POOLED) {
            allow_pool(parser, column, referent->pool);
        } else if (referent->kind == REFERENT_MADE) {
            other = admit_made(parser, column, referent, is_it, &fillings);
        } else {
            other = admit_host_object(parser, column, referent);
        }
        word = other ? ir_select(&parser->ir, is_it, other, word) : word;
    }
    front_spend(parser, 1);
    front_store(parser, column_place(parser, cell), word);
    for (uint32_t k = 0; k < fillings.count; k++) {
        const Copy *copy = column->copies.items[k];
        for (uint32_t i = 0; fillings.items[k] && i < copy->type->fields.count; i++)
            column_store(parser, (Cell){&copy->fields[i], cell.base, cell.position}, fillings.items[k][i]);
    }
}
