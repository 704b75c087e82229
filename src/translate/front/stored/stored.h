/* References in private memory, for what a value for each field cannot hold: long arrays of objects, and the
 * collections and linked objects that an item makes.
 *
 * A *column* is a place for one value at each position, such as the elements of an array. A reference there
 * is an int. The host's objects go by their handles. A made object that never changes and is never compared
 * is copied, with a further column for each field. Any other lives in a *pool* from the start: all objects of
 * a class, or all arrays from one instruction, get numbers, and their fields are columns too.
 *
 * What a column may hold, and what lives in pools, is learnt by one parse for the next. */
#ifndef JCL_TRANSLATE_FRONT_STORED_STORED_H
#define JCL_TRANSLATE_FRONT_STORED_STORED_H

#include "translate/front/parser.h"

enum {
    /* For a column or a pool whose size the launch does not know. A GPU sets this much aside for every item
     * that it can hold. */
    USUAL_STORED_BYTES = 8192,
    MIN_STORED = 128,
    MAX_STORED_BYTES = 128 << 10,
};

typedef struct Column {
    char letter;
    const char *name;
    const Class *holder;        /* the class whose field it is; null for the elements of an array */
    const struct Column *outer; /* the column that copies those objects, if one does */
    bool may_be_null;
    VECTOR(Class *) in_table;
    VECTOR(struct Pool *) pools;
    VECTOR(struct Copy *) copies;
} Column;

/* One instruction that makes arrays of one type, on one chain of calls. */
typedef struct Allocation {
    Column elements;
    struct Pool *pool; /* or null */
} Allocation;

/* One position of a column. `base` is the memory of the array's elements, or of the pool's counters. */
typedef struct {
    Column *column;
    uint32_t base;
    IrValue *position;
} Cell;

/* columns.c */
Column *columns_for_fields(Parser *parser, Class *type, const Column *outer);
/* At one position, with those of its copies. */
uint32_t column_bytes(const Column *column);
/* How many positions of so many bytes fit in USUAL_STORED_BYTES. */
int32_t column_usual_length(uint32_t bytes);
uint32_t column_memory(Parser *parser, const Column *column, uint32_t base);
/* Gives its memories the banks and any fixed capacity of the base. Others get room for so many values. */
void column_reserve(Parser *parser, const Column *column, uint32_t base, IrValue *count);
Place column_place(Parser *parser, Cell cell);
Value column_load(Parser *parser, Cell cell);
void column_store(Parser *parser, Cell cell, Value value);

/* pools.c */
/* Has objects like this made one live in a pool from the next parse on. Returns that pool, or null if they
 * cannot. */
struct Pool *pool_adopt(Parser *parser, const Referent *object);
void pool_adopt_arrays(Parser *parser, Allocation *allocation, Class *type);
const Referent *pool_referent(Parser *parser, struct Pool *pool);
IrValue *pool_has(Parser *parser, IrValue *reference, const Referent *pooled);
/* These hand the item back if the pool is full. `count` is how many such arrays are due, or null. */
Value pool_new_instance(Parser *parser, struct Pool *pool);
Value pool_new_array(Parser *parser, struct Pool *pool, IrValue *length, IrValue *count);
/* Runs the body of a loop. Each round starts with empty pools if nothing in them can be reached then. */
void pools_run_round(Parser *parser, void (*body)(Parser *parser, void *data), void *data);
/* These take a reference with one referent. */
Cell pool_field(Parser *parser, Value object, const Field *field);
IrValue *pool_array_length(Parser *parser, Value array);
Cell pool_element(Parser *parser, Value array, IrValue *index);

/* arrays.c */
Allocation *front_allocation_here(Parser *parser, const Class *type);
/* Hands the item back past the usual length. One that the launch cannot bound would refuse the whole launch,
 * even on a path that no item takes. */
IrValue *stored_bounded_length(Parser *parser, IrValue *length, uint32_t element_bytes);
/* An array of references of any length. */
Value stored_array_new(Parser *parser, Class *type, IrValue *length);
/* The array behind a collection, which is never grown. Its elements are null if `is_cleared`, and else only
 * the first. `spare` of them are not for use. */
Value stored_collection_array(Parser *parser, Class *type, IrValue *wanted, bool is_cleared, int32_t spare);
/* For an array that is stored or in a pool. */
Cell stored_element(Parser *parser, Value array, IrValue *index);

static inline bool is_stored_array(const Referent *array)
{
    return array->kind == REFERENT_POOLED || (array->layout && array->layout->kind == LAYOUT_STORED);
}

#endif
