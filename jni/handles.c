/* The natives of Handle, DeviceCopy and Batch. */
#include "arrays.h"
#include "glue.h"

#include "runtime/source_program.h"

typedef enum { HANDLE_PROGRAM, HANDLE_SOURCE_PROGRAM, HANDLE_RESIDENT, HANDLE_BATCH } HandleKind;

JNIEXPORT void JNICALL Java_jcl_internal_runtime_Handle_free(JNIEnv *env, jclass type, jint kind,
                                                             jlong handle)
{
    (void)env, (void)type;
    switch ((HandleKind)kind) {
    case HANDLE_PROGRAM: program_free(pointer_of(handle)); break;
    case HANDLE_SOURCE_PROGRAM: source_program_free(pointer_of(handle)); break;
    case HANDLE_RESIDENT: resident_free(pointer_of(handle)); break;
    case HANDLE_BATCH: batch_release(pointer_of(handle)); break;
    }
}

JNIEXPORT jlong JNICALL Java_jcl_internal_runtime_DeviceCopy_create(JNIEnv *env, jclass type, jlong device,
                                                                    jchar element, jlong length,
                                                                    jboolean is_scratch)
{
    (void)type;
    Problem problem;
    problem_clear(&problem);
    Resident *resident =
        resident_new(pointer_of(device), length * (jlong)element_size((char)element), is_scratch, &problem);
    throw_problem(env, &problem);
    return handle_of(resident);
}

JNIEXPORT void JNICALL Java_jcl_internal_runtime_DeviceCopy_invalidate(JNIEnv *env, jclass type,
                                                                       jlong resident)
{
    (void)env, (void)type;
    resident_invalidate(pointer_of(resident));
}

JNIEXPORT jboolean JNICALL Java_jcl_internal_runtime_DeviceCopy_isDirty(JNIEnv *env, jclass type,
                                                                        jlong resident)
{
    (void)env, (void)type;
    return span_length(((const Resident *)pointer_of(resident))->dirty) > 0;
}

JNIEXPORT jlong JNICALL Java_jcl_internal_runtime_DeviceCopy_move(JNIEnv *env, jclass type, jlong resident,
                                                                  jobject data, jboolean is_rows,
                                                                  jchar element, jlong first, jlong end,
                                                                  jboolean is_upload, jint forced)
{
    (void)type;
    Problem problem;
    problem_clear(&problem);
    JavaArray array = {.element = (char)element, .is_rows = is_rows};
    JavaArrays arrays = {env, (*env)->NewObjectArray(env, 1, (*env)->GetObjectClass(env, data), data),
                         &array};
    if (!arrays.objects)
        return 0;
    HostArrays host = arrays_as_host(&arrays);
    Span bytes = span_scaled((Span){first, end}, (int64_t)element_size(array.element));
    int64_t moved = resident_move(pointer_of(resident), &host, is_upload ? UPLOAD : DOWNLOAD, bytes,
                                  (unsigned)forced, &problem);
    throw_problem(env, &problem);
    return moved;
}

JNIEXPORT jlong JNICALL Java_jcl_internal_runtime_Batch_create(JNIEnv *env, jclass type, jlong device)
{
    (void)type;
    Problem problem;
    problem_clear(&problem);
    Batch *batch = batch_new(pointer_of(device), &problem);
    throw_problem(env, &problem);
    return handle_of(batch);
}

JNIEXPORT void JNICALL Java_jcl_internal_runtime_Batch_await(JNIEnv *env, jclass type, jlongArray job)
{
    (void)type;
    Problem problem;
    problem_clear(&problem);
    JobBlock block;
    Batch *batch = job_read(env, job, &block).batch;
    int64_t start = now_nanos();
    if (batch_wait(batch, &problem))
        job_write(env, job, &block,
                  &(Report){.run_nanos = now_nanos() - start, .fault = *batch->stream->fault});
    throw_problem(env, &problem);
}
