#include "glue.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK_LENGTH = sizeof(RequestBlock) / sizeof(jlong) };

jstring new_string(JNIEnv *env, const char *text)
{
    jsize length = (jsize)strlen(text);
    jclass type = (*env)->FindClass(env, "java/lang/String");
    jmethodID constructor = type ? (*env)->GetMethodID(env, type, "<init>", "([BLjava/lang/String;)V") : NULL;
    jstring charset = constructor ? (*env)->NewStringUTF(env, "UTF-8") : NULL;
    jbyteArray bytes = charset ? (*env)->NewByteArray(env, length) : NULL;
    if (!bytes)
        return NULL;
    (*env)->SetByteArrayRegion(env, bytes, 0, length, (const jbyte *)text);
    jstring string = (*env)->NewObject(env, type, constructor, bytes, charset);
    (*env)->DeleteLocalRef(env, bytes);
    (*env)->DeleteLocalRef(env, charset);
    (*env)->DeleteLocalRef(env, type);
    return string;
}

void throw_problem(JNIEnv *env, const Problem *problem)
{
    if (!problem->is_set || (*env)->ExceptionCheck(env))
        return;
    jstring message = new_string(env, problem->text);
    jclass type = message ? (*env)->FindClass(env, "jcl/internal/runtime/DeviceException") : NULL;
    jmethodID constructor = type ? (*env)->GetMethodID(env, type, "<init>", "(Ljava/lang/String;)V") : NULL;
    jthrowable exception = constructor ? (*env)->NewObject(env, type, constructor, message) : NULL;
    if (exception)
        (*env)->Throw(env, exception);
}

char *copy_text(JNIEnv *env, jbyteArray bytes, Problem *problem)
{
    jsize length = (*env)->GetArrayLength(env, bytes);
    char *copy = problem_allocate((size_t)length + 1, 1, problem);
    if (copy)
        (*env)->GetByteArrayRegion(env, bytes, 0, length, (jbyte *)copy);
    return copy;
}

LaunchRequest request_read(JNIEnv *env, jlongArray java_block, RequestBlock *block)
{
    (*env)->GetLongArrayRegion(env, java_block, 0, BLOCK_LENGTH, (jlong *)block);
    LaunchRequest request = {.device = pointer_of(block->device),
                             .part = {block->part_first, block->part_end},
                             .passes = (int32_t)block->passes,
                             .forced = (unsigned)block->forced,
                             .batch = pointer_of(block->batch),
                             .step = (int32_t)block->step};
    for (int d = 0; d < 3; d++) {
        request.global_size[d] = (int32_t)block->global_size[d];
        request.group_size[d] = (int32_t)block->group_size[d];
    }
    return request;
}

void request_write(JNIEnv *env, jlongArray java_block, RequestBlock *block, const LaunchReport *report)
{
    if ((*env)->ExceptionCheck(env)) {
        timing_release(report->timing);
        return;
    }
    block->has_changed = report->has_changed;
    /* Java may have moved resident arrays for this launch already. */
    block->bytes_up += report->bytes[UPLOAD];
    block->bytes_down += report->bytes[DOWNLOAD];
    block->build_nanos += report->build_nanos;
    block->transfer_nanos = report->transfer_nanos;
    block->run_nanos = report->run_nanos;
    block->slices = report->slices;
    block->work = report->work;
    block->float_share = report->float_share;
    block->double_share = report->double_share;
    block->build = report->build;
    block->is_fusable = report->is_fusable;
    block->journal_end = report->journal_end;
    block->wanted_builds += report->wanted_builds;
    block->is_only_queued = report->is_only_queued;
    block->timing = handle_of(report->timing);
    block->kernel_nanos = report->kernel_nanos;

    const FaultRecord *fault = &report->fault;
    block->fault_site = fault->site - 1;
    block->fault_step = fault->step - 1;
    block->fault_pass = fault->pass;
    for (int d = 0; d < 3; d++)
        block->fault_id[d] = fault->global_id[d];
    memcpy(block->fault_operands, fault->operands, sizeof fault->operands);
    (*env)->SetLongArrayRegion(env, java_block, 0, BLOCK_LENGTH, (const jlong *)block);
}
