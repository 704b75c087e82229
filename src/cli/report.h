/* What jcl-translate tells its user, other than OpenCL C. */
#ifndef JCL_CLI_REPORT_H
#define JCL_CLI_REPORT_H

#include "base/text.h"
#include "jcl/jcl.h"

/* One line on the standard error stream. */
void report_problem(const char *message);

/* Why something cannot be translated. No text is null. */
typedef struct {
    const char *file;
    int line;
    const char *reason, *calls, *advice;
} Diagnostic;

/* Its texts live as long as the error. */
Diagnostic report_diagnostic_of(const JclError *error);
/* Where, why and what to do, quoting the Java line if one of the folders has its file. */
void report_diagnostic(Arena *arena, Diagnostic diagnostic, Strings source_folders);

#endif
