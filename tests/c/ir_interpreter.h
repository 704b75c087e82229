/* Runs integer IR one item at a time, as the plainest possible reference for the passes and the planner. */
#ifndef JCL_TESTS_IR_INTERPRETER_H
#define JCL_TESTS_IR_INTERPRETER_H

#include "translate/ir/ir.h"
#include "translate/plan.h"

enum { WORLD_MEMORIES = 3, WORLD_PARAMETERS = 6, WORLD_MAX_LENGTH = 96, WORLD_MAX_WIDTH = 16 };

/* The first parameters are the lengths of the memories. */
typedef struct {
    int64_t parameters[WORLD_PARAMETERS];
    MemoryFacts memories[WORLD_MEMORIES];
    LaunchFacts facts; /* its pointers are left null, so that a world can be copied */
    int32_t elements[WORLD_MEMORIES][WORLD_MAX_LENGTH];
    /* What the items have done so far: */
    bool was_written[WORLD_MEMORIES][WORLD_MAX_LENGTH];
    bool was_read[WORLD_MEMORIES][WORLD_MAX_LENGTH];  /* before any item wrote it */
    uint64_t users[WORLD_MEMORIES][WORLD_MAX_LENGTH]; /* a bit for each item that has read or written it */
} World;

enum { ITEM_RETURNED = -1, ITEM_RAN_LONG = -2 };

/* Returns the site at which the item faulted, or one of the above. */
int interpret_item(const IrFunction *function, World *world, const int32_t ids[2]);
/* One integer operation, as Java does it. `from` is the type of `a`. */
int64_t interpret_operation(IrOp op, IrType type, IrType from, int64_t a, int64_t b);

#endif
