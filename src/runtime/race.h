/* Chooses between the usual way of doing a short launch and a shortcut that is sometimes slower, by timing
 * launches that run anyway. The faster way is kept. The other's time is slowly forgotten, so that it gets
 * another try once that costs under a hundredth of the time spent since. */
#ifndef JCL_RUNTIME_RACE_H
#define JCL_RUNTIME_RACE_H

#include <stdbool.h>
#include <stdint.h>

/* Zeroed is the start. */
typedef struct {
    bool takes_shortcut;
    int launches;     /* since the way last changed */
    int64_t nanos[2]; /* of a launch, by `takes_shortcut` */
} Race;

void race_record(Race *race, bool took_shortcut, int64_t nanos);

#endif
