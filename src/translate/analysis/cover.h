/* Which elements a launch is certain to write, provided that it ends and no item faults. */
#ifndef JCL_TRANSLATE_ANALYSIS_COVER_H
#define JCL_TRANSLATE_ANALYSIS_COVER_H

#include "translate/analysis/walk.h"

typedef struct Cover Cover;

Cover *cover_new(Arena *arena, const IrFunction *function);
/* Call these before a walk, at each store that it reports, and after it. */
void cover_start(Cover *cover);
void cover_note_store(Cover *cover, const Walk *walk, const IrValue *store);
void cover_finish(Cover *cover, const Walk *walk);

bool cover_includes(const Cover *cover, uint32_t memory, Span span);

#endif
