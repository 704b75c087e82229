/* What the system gives this process, and its environment. */
#ifndef JCL_OS_PROCESS_H
#define JCL_OS_PROCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The cores that it may run on, or 1 if that is not known. */
int64_t process_core_count(void);
int64_t process_page_bytes(void);
/* The stack that a thread gets if its maker asks for no size. */
int64_t process_thread_stack_bytes(void);
/* False if the environment variable is unset or empty, or does not fit. */
bool process_variable(const char *name, char *value, size_t room);
void process_set_variable(const char *name, const char *value);
/* Sets an environment variable, unless it has a value. */
void process_default_variable(const char *name, const char *value);
/* Whether this is Linux inside Windows, where GPUs have other drivers. */
bool process_is_in_wsl(void);
/* Whether this is a Windows program on another system, whose drivers signals_guard cannot hold back. */
bool process_is_in_wine(void);

#endif
