/* Preloaded into Wine, to keep its signal handlers and their stacks from the host's PoCL and LLVM. jcl's own
 * guard is on the Windows side there, and cannot reach them. */
#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>

static bool is_in_driver(const void *address)
{
    Dl_info place;
    return dladdr(address, &place) &&
           (strstr(place.dli_fname, "libLLVM") || strstr(place.dli_fname, "libpocl"));
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved. */
int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    int (*real)(int, const struct sigaction *, struct sigaction *) = dlsym(RTLD_NEXT, "sigaction");
    return real(number, is_in_driver(__builtin_return_address(0)) ? NULL : action, old);
}

int sigaltstack(const stack_t *stack, stack_t *old)
{
    int (*real)(const stack_t *, stack_t *) = dlsym(RTLD_NEXT, "sigaltstack");
    return real(is_in_driver(__builtin_return_address(0)) ? NULL : stack, old);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
