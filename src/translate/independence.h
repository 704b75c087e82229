/* Whether the items of a launch are independent: no element that one writes is read or written by another.
 * Then they give the same result in any order, so they can stand for the iterations of a sequential loop. */
#ifndef JCL_TRANSLATE_INDEPENDENCE_H
#define JCL_TRANSLATE_INDEPENDENCE_H

#include "translate/plan.h"

/* `handles` has the elements of each memory that holds handles; if it is null, all handles are taken to
 * differ. Unless it is proven, this gives false and a FAILURE_REFUSED that names the accesses in question. */
bool independence_prove(const Translation *translation, const LaunchFacts *facts,
                        const int32_t *const *handles, Failure *failure);

#endif
