/* Where a function writes each memory, to tell whether an element can change between two accesses. */
#ifndef JCL_TRANSLATE_OPT_WRITES_H
#define JCL_TRANSLATE_OPT_WRITES_H

#include "translate/ir/cfg.h"

typedef struct Writes Writes;

/* It stays right while no access moves and none is added. */
const Writes *writes_find(Arena *arena, const IrFunction *function, const IrCfg *cfg);
/* `earlier` dominates `later`, and is an access to the same memory. */
bool writes_may_intervene(const Writes *writes, const IrValue *earlier, const IrValue *later);

#endif
