/* The natives of Handle, DeviceCopy, DeviceQueue and QueuedLaunch. */
#include "arrays.h"
#include "glue.h"
#include "shared_constants.h"

#include "runtime/launch/source_program.h"

JNIEXPORT void JNICALL Java_jcl_internal_runtime_Handle_free(JNIEnv *env, jclass type, jint kind,
                                                             jlong handle)
{
    (void)env, (void)type;
    switch ((HandleKind)kind) {
    case HANDLE_PROGRAM: program_free(pointer_of(handle)); break;
    case HANDLE_SOURCE_PROGRAM: source_program_free(pointer_of(handle)); break;
    case HANDLE_RESIDENT: resident_free(pointer_of(handle)); break;
    case HANDLE_BATCH: batch_release(pointer_of(handle)); break;
    case HANDLE_TIMING: timing_release(pointer_of(handle)); break;
    }
}

JNIEXPORT jlong JNICALL Java_jcl_internal_runtime_DeviceCopy_create(JNIEnv *env, jclass type, jlong device,
                                                                    jlong bytes, jboolean is_scratch)
{
    (void)type;
    Problem problem;
    problem_clear(&problem);
    Resident *resident = resident_new(pointer_of(device), bytes, is_scratch, &problem);
    throw_problem(env, &problem);
    return handle_of(resident);
}

JNIEXPORT jboolean JNICALL Java_jcl_internal_runtime_DeviceCopy_isDirty(JNIEnv *env, jclass type,
                                                                        jlong resident)
{
    (void)env, (void)type;
    return ((const Resident *)pointer_of(resident))->dirty.count > 0;
}

/* From the first and the end of each span, in turn. Whatever it gives, the set must be freed. */
static bool read_spans(JNIEnv *env, jlongArray edges, SpanSet *set, Problem *problem)
{
    jsize count = (*env)->GetArrayLength(env, edges) / 2;
    *set = (SpanSet){.spans = problem_allocate((size_t)count + 1, sizeof(Span), problem)};
    if (!set->spans)
        return false;
    set->count = (size_t)count;
    set->room = set->count + 1;
    (*env)->GetLongArrayRegion(env, edges, 0, 2 * count, (jlong *)set->spans);
    return true;
}

JNIEXPORT void JNICALL Java_jcl_internal_runtime_DeviceCopy_markStale(JNIEnv *env, jclass type,
                                                                      jlong resident, jlongArray edges)
{
    (void)type;
    Problem problem;
    problem_clear(&problem);
    SpanSet bytes;
    if (read_spans(env, edges, &bytes, &problem))
        resident_mark_stale(pointer_of(resident), &bytes, &problem);
    span_set_free(&bytes);
    throw_problem(env, &problem);
}

JNIEXPORT void JNICALL Java_jcl_internal_runtime_DeviceCopy_save(JNIEnv *env, jclass type, jlong resident,
                                                                 jlong spare, jlong first, jlong end,
                                                                 jlong batch)
{
    (void)type;
    Problem problem;
    problem_clear(&problem);
    resident_save(pointer_of(resident), pointer_of(spare), (Span){first, end}, pointer_of(batch), &problem);
    throw_problem(env, &problem);
}

/* Pulls those bytes, or with null pushes. */
JNIEXPORT jlong JNICALL Java_jcl_internal_runtime_DeviceCopy_move(JNIEnv *env, jclass type, jlong resident,
                                                                  jobject data, jboolean is_off_heap,
                                                                  jboolean is_rows, jboolean has_equal_rows,
                                                                  jchar element, jlongArray edges,
                                                                  jint forced)
{
    (void)type;
    Problem problem;
    problem_clear(&problem);
    JavaArray array = {.element = (char)element,
                       .is_off_heap = is_off_heap,
                       .is_rows = is_rows,
                       .has_equal_rows = has_equal_rows};
    JavaArrays arrays = {env, (*env)->NewObjectArray(env, 1, (*env)->GetObjectClass(env, data), data),
                         &array};
    if (!arrays.objects)
        return 0;
    HostArrays host = arrays_as_host(&arrays);
    HostArray original = {&host, 0, (unsigned)forced};
    SpanSet bytes = {0};
    int64_t moved = 0;
    if (!edges)
        moved = resident_push(pointer_of(resident), original, &problem);
    else if (read_spans(env, edges, &bytes, &problem))
        moved = resident_pull(pointer_of(resident), original, &bytes, &problem);
    span_set_free(&bytes);
    throw_problem(env, &problem);
    return moved;
}

JNIEXPORT jlong JNICALL Java_jcl_internal_runtime_DeviceQueue_create(JNIEnv *env, jclass type, jlong device)
{
    (void)type;
    Problem problem;
    problem_clear(&problem);
    Batch *batch = batch_new(pointer_of(device), &problem);
    throw_problem(env, &problem);
    return handle_of(batch);
}

JNIEXPORT void JNICALL Java_jcl_internal_runtime_DeviceQueue_await(JNIEnv *env, jclass type, jlong batch,
                                                                   jboolean is_for_time)
{
    (void)type;
    Problem problem;
    problem_clear(&problem);
    if (is_for_time)
        batch_time_more(pointer_of(batch));
    batch_wait(pointer_of(batch), &problem);
    throw_problem(env, &problem);
}

JNIEXPORT void JNICALL Java_jcl_internal_runtime_DeviceQueue_endSteps(JNIEnv *env, jclass type,
                                                                      jlongArray java_block)
{
    (void)type;
    Problem problem;
    problem_clear(&problem);
    RequestBlock block;
    Batch *batch = request_read(env, java_block, &block).batch;
    LaunchReport report = {0};
    if (batch_end_steps(batch, &report.fault, &problem))
        request_write(env, java_block, &block, &report);
    throw_problem(env, &problem);
}

JNIEXPORT jlong JNICALL Java_jcl_internal_runtime_QueuedLaunch_nanosOf(JNIEnv *env, jclass type, jlong timing)
{
    (void)env, (void)type;
    return ((const Timing *)pointer_of(timing))->nanos;
}
