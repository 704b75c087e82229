#include "runtime/opencl/signals.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void signals_ask_drivers_to_abstain(void)
{
    /* setenv can race with another thread's getenv, so it is called only when it changes something. */
    const char *value = getenv("POCL_SIGFPE_HANDLER");
    if (!value || strcmp(value, "0") != 0)
        setenv("POCL_SIGFPE_HANDLER", "0", 1);
}

typedef void (*InterruptSetter)(void (*)(void));

/* A vfork child shares memory with its parent, but has handlers of its own. So LLVM's note that it has
 * installed them stays, and the handlers end with the child. */
static void install_in_child(InterruptSetter set_interrupt_function)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t child = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork): sharing memory is the point
    if (child == 0) {
        set_interrupt_function(NULL); // NOLINT(clang-analyzer-unix.Vfork)
        _exit(0);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
}

void signals_disarm_llvm(const void *driver_function)
{
    Dl_info place;
    void *library = dladdr(driver_function, &place) ? dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!library)
        return;
    /* llvm::sys::SetInterruptFunction, which installs all of LLVM's handlers unless it has done so before. */
    InterruptSetter setter = (InterruptSetter)dlsym(library, "_ZN4llvm3sys20SetInterruptFunctionEPFvvE");
    if (setter)
        install_in_child(setter);
    dlclose(library);
}

void signals_save(SignalGuard *guard)
{
    memset(guard, 0, sizeof *guard);
    for (int number = 1; number <= SIGSYS; number++)
        sigaction(number, NULL, &guard->saved[number]);
}

/* The JVM may install a handler meanwhile, for the program's own sake, and that one must stay. */
static bool is_of_the_jvm(const struct sigaction *action)
{
    Dl_info place;
    return !dladdr((const void *)action->sa_handler, &place) || strstr(place.dli_fname, "libjvm");
}

void signals_restore(const SignalGuard *guard)
{
    for (int number = 1; number <= SIGSYS; number++) {
        struct sigaction current;
        if (sigaction(number, NULL, &current) == 0 && current.sa_handler != guard->saved[number].sa_handler &&
            !is_of_the_jvm(&current))
            sigaction(number, &guard->saved[number], NULL);
    }
}
