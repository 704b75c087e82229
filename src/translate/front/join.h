/* Joining states where paths meet, and undoing tries at loops. */
#ifndef JCL_TRANSLATE_FRONT_JOIN_H
#define JCL_TRANSLATE_FRONT_JOIN_H

#include "translate/front/parser.h"

/* How much had been built at some point, so that the rest can be undone. */
typedef struct {
    uint32_t block_count, site_count, arrival_count, point_count;
} Checkpoint;

/* trial.c */
/* Adds the state to a list of those that wait to be joined. */
void front_wait_at(Parser *parser, State **waiting, State *state);
Checkpoint checkpoint_take(const Parser *parser);
void checkpoint_restore(Parser *parser, Checkpoint checkpoint);

/* A point to come back to, since a loop may need several tries. */
typedef struct {
    State *entry;
    uint32_t at;
    Checkpoint checkpoint;
} Trial;

/* Takes the current state as the entry. */
Trial trial_begin(Parser *parser);
/* Undoes any earlier try, and returns the state from which to make the next. */
State *trial_start(Parser *parser, const Trial *trial);
/* Accepts the last try, all of whose paths have ended. */
void trial_keep(Parser *parser, const Trial *trial);

/* join.c */
/* Empties the list and resumes the join of its states. Returns false if it was empty. */
bool join_paths(Parser *parser, State **waiting);
/* Tries a loop until what comes round fits its head. `body` starts at the head, and leaves the states that
 * come round in `returning`. */
void join_loop(Parser *parser, const Trial *trial, BitSet assigned, State **returning,
               void (*body)(Parser *parser, void *data), void *data);

#endif
