/* What jcl-translate tells its user, other than OpenCL C. */
#ifndef JCL_CLI_REPORT_H
#define JCL_CLI_REPORT_H

#include "cli/arguments.h"
#include "jcl/jcl.h"

/* One line on the standard error stream. */
void report_problem(const char *message);
/* Where, why and what to do, quoting the Java line if one of the folders has its file. */
void report_refusal(Arena *arena, const JclError *error, Strings source_folders);
/* Returns whether there is any. */
bool report_devices(void);

#endif
