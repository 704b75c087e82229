/* Sets of small numbers, of a size fixed when they are made. */
#ifndef JCL_BASE_BITSET_H
#define JCL_BASE_BITSET_H

#include "base/arena.h"

typedef struct {
    uint64_t *words;
    uint32_t word_count;
} BitSet;

static inline BitSet bitset_new(Arena *arena, uint32_t size)
{
    uint32_t word_count = (size + 63) / 64;
    return (BitSet){ARENA_ARRAY(arena, uint64_t, word_count), word_count};
}

/* False for a number past the size, so a zeroed BitSet is the empty set. */
static inline bool bitset_has(BitSet set, uint32_t number)
{
    return number / 64 < set.word_count && (set.words[number / 64] >> (number % 64) & 1);
}

static inline void bitset_add(BitSet set, uint32_t number)
{
    set.words[number / 64] |= (uint64_t)1 << (number % 64);
}

static inline void bitset_remove(BitSet set, uint32_t number)
{
    set.words[number / 64] &= ~((uint64_t)1 << (number % 64));
}

/* Returns whether `set` grew. */
static inline bool bitset_add_all(BitSet set, BitSet other)
{
    uint64_t added = 0;
    for (uint32_t i = 0; i < other.word_count; i++) {
        added |= other.words[i] & ~set.words[i];
        set.words[i] |= other.words[i];
    }
    return added != 0;
}

static inline bool bitset_has_all(BitSet set, BitSet other)
{
    for (uint32_t i = 0; i < other.word_count; i++)
        if (other.words[i] & ~(i < set.word_count ? set.words[i] : 0))
            return false;
    return true;
}

#endif
