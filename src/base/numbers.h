/* Small helpers for sizes, rounding, powers of two and hashes. */
#ifndef JCL_BASE_NUMBERS_H
#define JCL_BASE_NUMBERS_H

#include <stddef.h>
#include <stdint.h>

enum { KIB = 1 << 10, MIB = 1 << 20 };

static inline int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t divide_up(int64_t count, int64_t unit)
{
    return (count + unit - 1) / unit;
}

static inline int64_t round_up(int64_t count, int64_t unit)
{
    /* A division shows in the time of a tiny launch, and most units are powers of two. */
    return unit & (unit - 1) || count < 0 ? divide_up(count, unit) * unit : (count + unit - 1) & -unit;
}

static inline int64_t power_of_two_from(int64_t least)
{
    int64_t power = 1;
    while (power < least)
        power *= 2;
    return power;
}

/* The exponent of the largest power of two that is no more than the number, from 0 to 62. */
static inline int binary_magnitude(double number)
{
    return number < 1 ? 0 : number >= 0x1p62 ? 62 : 63 - __builtin_clzll((uint64_t)number);
}

/* FNV-1a. */
static inline uint64_t hash_bytes(const void *bytes, size_t size)
{
    uint64_t sum = 0xcbf29ce484222325;
    for (size_t i = 0; i < size; i++)
        sum = (sum ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3;
    return sum;
}

static inline long long mebibytes(int64_t bytes)
{
    return divide_up(bytes, MIB);
}

#endif
