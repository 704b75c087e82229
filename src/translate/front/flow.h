/* A method's basic blocks, in an order that keeps loops together, and which locals are live where. */
#ifndef JCL_TRANSLATE_FRONT_FLOW_H
#define JCL_TRANSLATE_FRONT_FLOW_H

#include "base/bitset.h"
#include "classfile/code.h"
#include "translate/front/classes.h"

typedef struct {
    uint32_t start, end; /* instructions */
    uint32_t loop_end;   /* the block after the loop that it heads, or 0 */
    BitSet live;         /* locals, on entry */
    BitSet assigned;     /* locals, anywhere in the loop that it heads */
} FlowBlock;

typedef struct Flow {
    const Code *code;
    FlowBlock *blocks;
    uint32_t block_count;
    uint32_t *block_at; /* by the instruction that starts it */
    BitSet last_uses;   /* the instructions that load a reference from a local that is dead afterwards */
} Flow;

const Flow *flow_of(Parser *parser, Method *method);

/* From -g, or null. */
const char *flow_local_name(const Flow *flow, uint32_t slot, uint32_t at);

#endif
