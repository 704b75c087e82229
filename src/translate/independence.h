/* Whether the items of a launch are independent: no element that one writes is read or written by another.
 * Then they give the same result in any order, so they can stand for the iterations of a sequential loop. */
#ifndef JCL_TRANSLATE_INDEPENDENCE_H
#define JCL_TRANSLATE_INDEPENDENCE_H

#include "translate/plan.h"

/* Code that is handed back and references that are stored are left to the caller to judge.
 * `handles` has the elements of each memory that holds handles; if it is null, all handles are taken to
 * differ. Unless it is proven, this gives false and a FAILURE_REFUSED that names the accesses in question. */
bool independence_prove(const Translation *translation, const LaunchFacts *facts,
                        const int32_t *const *handles, Failure *failure);

/* The elements of rows that such a launch may store to, as one list of numbers in the arena. Each store gives
 * the parameter whose handle its path starts from, or -1; its number of hops, or 0 if the path is not
 * understood; and from the first hop to the last, a memory and the lowest index, highest index and stride.
 * In flat rows, the last hop is followed by one for the position among all their elements. */
const int64_t *independence_row_stores(const Translation *translation, const LaunchFacts *facts, Arena *arena,
                                       uint32_t *count);

#endif
