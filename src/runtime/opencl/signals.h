/* Keeps the host's signal handlers from drivers. PoCL and the LLVM inside it install their own, after which a
 * JVM's 7 / 0 gives 7 and its null checks can kill it. */
#ifndef JCL_RUNTIME_OPENCL_SIGNALS_H
#define JCL_RUNTIME_OPENCL_SIGNALS_H

#include <signal.h>

/* Call before a driver is loaded. */
void signals_ask_drivers_to_abstain(void);

/* Call with any function of a loaded driver, before it is asked for devices. If it uses LLVM, that comes to
 * believe that its handlers are in place, and no handler changes even for a moment. */
void signals_disarm_llvm(const void *driver_function);

/* For drivers that those two do not stop: brackets a call, and undoes what it did to the handlers. */
typedef struct {
    struct sigaction saved[SIGSYS + 1];
} SignalGuard;

void signals_save(SignalGuard *guard);
void signals_restore(const SignalGuard *guard);

#endif
