/* What the natives of jcl.internal.runtime share. */
#ifndef JCL_JNI_GLUE_H
#define JCL_JNI_GLUE_H

#include "runtime/launch/launch.h"

#include <jni.h>

/* Makes room for a local reference to each array, and a few more. Each JNI call shows in a tiny launch's
 * time. */
static inline bool reserve_references(JNIEnv *env, uint32_t array_count)
{
    enum { GUARANTEED = 16, SPARE = 8 };
    return array_count + SPARE <= GUARANTEED ||
           (*env)->EnsureLocalCapacity(env, (jint)array_count + SPARE) == 0;
}

static inline void *pointer_of(jlong handle)
{
    return (void *)(intptr_t)handle;
}

static inline jlong handle_of(const void *pointer)
{
    return (jlong)(intptr_t)pointer;
}

/* Throws a DeviceException if there is a problem, unless an exception is pending already. */
void throw_problem(JNIEnv *env, const Problem *problem);
/* From UTF-8 that may be malformed, as a driver's may be. Null with an exception pending. */
jstring new_string(JNIEnv *env, const char *text);
/* The bytes and a final zero, for free(). */
char *copy_text(JNIEnv *env, jbyteArray bytes, Problem *problem);

/* LaunchRequest.block. */
typedef struct {
    jlong device, global_size[3], group_size[3], part_first, part_end, passes, forced, batch, step;
    jlong has_changed, bytes_up, bytes_down, build_nanos, transfer_nanos, run_nanos, slices;
    double work;
    jlong build, is_fusable, wanted_builds, is_only_queued, timing, kernel_nanos, journal_end, fault_step;
    jlong fault_site, fault_pass, fault_id[3], fault_operands[MAX_FAULT_OPERANDS];
    double float_share, double_share;
} RequestBlock;

/* Gives the request without its data. */
LaunchRequest request_read(JNIEnv *env, jlongArray java_block, RequestBlock *block);
/* If an exception is pending, it only releases the report's timing. */
void request_write(JNIEnv *env, jlongArray java_block, RequestBlock *block, const LaunchReport *report);

#endif
