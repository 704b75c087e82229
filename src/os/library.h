/* Shared libraries. */
#ifndef JCL_OS_LIBRARY_H
#define JCL_OS_LIBRARY_H

#include <stdbool.h>

/* Returns null on failure, and library_error then says why. A library is never closed, because drivers start
 * threads that outlive their objects. */
void *library_open(const char *name);
const char *library_error(void);
/* Returns null if the library has no such symbol. */
void *library_symbol(void *library, const char *name);
/* Whether this address is in a library whose path has that text in it. */
bool library_holds(const char *part_of_path, const void *address);

#endif
