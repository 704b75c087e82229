/* The kernels that jcl.rewriter.Preview makes of @Offload loops. One stands for its loop only if the
 * iterations are independent. */
#ifndef JCL_API_LOOP_PREVIEW_H
#define JCL_API_LOOP_PREVIEW_H

#include "api/hierarchy.h"

/* Fails if the kernel is such a loop and its iterations may depend on each other. */
void loop_preview_check(Arena *arena, const Outline *kernel, const Translation *translation);

#endif
