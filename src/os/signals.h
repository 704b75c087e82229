/* Keeps the host's signal handlers from drivers. PoCL, Intel's CPU runtime and the LLVM inside each install
 * their own, after which a JVM's 7 / 0 gives 7 and its null checks can kill it. */
#ifndef JCL_OS_SIGNALS_H
#define JCL_OS_SIGNALS_H

#include <stdbool.h>

/* A driver's compiler needs more than musl, macOS and Windows give a thread. */
enum { GUARDED_STACK_BYTES = 8 << 20 };

/* Runs `call` and waits for it. Neither it nor a thread that it starts can change a handler, even for a
 * moment. Where the system cannot see to that, or the call may start a setuid program, the handlers are put
 * back afterwards. It costs a thread, so it is for calls in which a driver may set itself up or compile. */
void signals_guard(bool needs_privileges, void (*call)(void *data), void *data);

#endif
