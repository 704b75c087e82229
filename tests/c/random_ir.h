/* Small random functions and launches, leaning towards the index arithmetic that kernels really have. */
#ifndef JCL_TESTS_RANDOM_IR_H
#define JCL_TESTS_RANDOM_IR_H

#include "ir_interpreter.h"

typedef struct {
    uint64_t state;
} Random;

/* From 0 up to but excluding `bound`. */
uint32_t random_below(Random *random, uint32_t bound);
/* Mostly small, and sometimes at the edge of the type. */
int64_t random_number(Random *random, IrType type);

IrFunction *random_function(Arena *arena, Random *random);
World random_world(Random *random);

#endif
