/* Translates a fixture whose fields are distinct arrays with names that start with different letters.
 * An array of arrays is flat if its name starts with g, as in grid, and else holds only nulls. */
#ifndef JCL_TESTS_FIXTURE_HOST_H
#define JCL_TESTS_FIXTURE_HOST_H

#include "translate/translation.h"

/* It never calls malloc itself, which a test may be making fail. */
Translation *fixture_translate(const TranslateOptions *options, Failure *failure);

#endif
