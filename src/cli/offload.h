/* jcl-translate on a class with @Offload methods. Finding their loops is the work of the rewriter in jcl.jar,
 * so for such a class alone the command needs Java. */
#ifndef JCL_CLI_OFFLOAD_H
#define JCL_CLI_OFFLOAD_H

#include "base/text.h"
#include "cli/class_path.h"

bool offload_has_methods(Bytes class_file);
/* Adds the OpenCL C of each outermost loop to `output`, and reports why a loop has none. Returns whether all
 * have. */
bool offload_translate_loops(ClassPath *path, Bytes class_file, const JclOptions *options,
                             Strings source_folders, Text *output);

#endif
