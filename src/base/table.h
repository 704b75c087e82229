/* A hash table in an arena, from bytes to a pointer. It cannot be walked, so its order never shows. */
#ifndef JCL_BASE_TABLE_H
#define JCL_BASE_TABLE_H

#include "base/arena.h"

/* Zeroed means empty. */
typedef struct {
    struct TableEntry *entries;
} Table;

/* Null if the key is absent. A struct used as a key must have no padding. */
void *table_find(const Table *table, const void *key, size_t size);
/* The place of the key's pointer, which starts as null and never moves. The key is copied. */
void **table_place(Table *table, Arena *arena, const void *key, size_t size);

#endif
