/* The natives of SourceProgram. */
#include "arrays.h"
#include "glue.h"

#include "runtime/launch/source_program.h"

#include <stdlib.h>

/* SourceProgram.launch describes each argument by this many longs: its usage, its type's letter, its value.
 */
enum { DESCRIPTION_LENGTH = 3 };

JNIEXPORT jlong JNICALL Java_jcl_internal_runtime_SourceProgram_create(JNIEnv *env, jclass type, jlong device,
                                                                       jbyteArray source)
{
    (void)type;
    Problem problem;
    problem_clear(&problem);
    char *text = copy_text(env, source, &problem);
    SourceProgram *program = text ? source_program_new(pointer_of(device), text, &problem) : NULL;
    free(text);
    throw_problem(env, &problem);
    return handle_of(program);
}

static SourceArgument read_argument(JavaArrays *arrays, jlongArray descriptions, uint32_t index)
{
    JNIEnv *env = arrays->env;
    jlong description[DESCRIPTION_LENGTH];
    (*env)->GetLongArrayRegion(env, descriptions, (jsize)index * DESCRIPTION_LENGTH, DESCRIPTION_LENGTH,
                               description);
    Usage usage = (Usage)description[0];
    char element = (char)description[1];
    arrays->arrays[index].element = element;
    int64_t length = usage == USAGE_VALUE ? 1 : arrays_length(arrays, index);
    return (SourceArgument){usage, length * (int64_t)element_size(element), description[2]};
}

JNIEXPORT void JNICALL Java_jcl_internal_runtime_SourceProgram_launch(JNIEnv *env, jclass type, jlong program,
                                                                      jbyteArray kernel,
                                                                      jlongArray java_block, jint dimensions,
                                                                      jlongArray descriptions,
                                                                      jobjectArray objects)
{
    (void)type;
    Problem problem;
    problem_clear(&problem);
    uint32_t count = (uint32_t)(*env)->GetArrayLength(env, objects);
    char *name = copy_text(env, kernel, &problem);
    SourceArgument *arguments = problem_allocate(count, sizeof *arguments, &problem);
    JavaArrays arrays = {env, objects, problem_allocate(count, sizeof(JavaArray), &problem)};
    if (!problem.is_set && reserve_references(env, count)) {
        for (uint32_t i = 0; i < count; i++)
            arguments[i] = read_argument(&arrays, descriptions, i);
        HostArrays host = arrays_as_host(&arrays);
        RequestBlock block;
        LaunchRequest request = request_read(env, java_block, &block);
        request.host = &host;
        SourceCall call = {name, (uint32_t)dimensions, arguments, count};
        LaunchReport report;
        source_program_launch(pointer_of(program), &call, &request, &report, &problem);
        request_write(env, java_block, &block, &report);
    }
    free(arrays.arrays);
    free(arguments);
    free(name);
    throw_problem(env, &problem);
}
