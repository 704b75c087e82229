/* Joining states where paths meet. */
#ifndef JCL_TRANSLATE_FRONT_JOIN_H
#define JCL_TRANSLATE_FRONT_JOIN_H

#include "translate/front/parser.h"

/* Adds the state to a list of those that wait to be joined. */
void wait_at(Parser *parser, State **waiting, State *state);
/* Empties the list and resumes the join of its states. Returns false if it was empty. */
bool join_paths(Parser *parser, State **waiting);

/* Runs a loop from the current state. `body` starts at the loop's head and leaves the states that come round
 * again in `returning`. It may be run several times, and all that the earlier tries did is undone. */
void join_loop(Parser *parser, BitSet assigned, State **returning, void (*body)(Parser *parser, void *data),
               void *data);

#endif
