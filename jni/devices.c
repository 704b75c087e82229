/* The natives of NativeLibrary and of ComputeDevice, which calls those that use the registry one at a time.
 */
#include "arrays.h"
#include "glue.h"
#include "shared_constants.h"
#include "tool_interface.h"

#include "runtime/device/inventory.h"
#include "runtime/device/registry.h"

#include <stdlib.h>

/* Each class loader has its own copy of this library, and so its own registry. */
static Registry *registry;

JNIEXPORT void JNICALL JNI_OnUnload(JavaVM *vm, void *reserved)
{
    (void)reserved;
    JavaArrays none = {0};
    if ((*vm)->GetEnv(vm, (void **)&none.env, JNI_VERSION_1_8) != JNI_OK)
        return;
    HostArrays host = arrays_as_host(&none);
    registry_free(registry, &host);
    registry = NULL;
    tool_close();
}

JNIEXPORT void JNICALL Java_jcl_internal_runtime_NativeLibrary_studyJvm(JNIEnv *env, jclass type)
{
    (void)type;
    arrays_set_up(env);
}

JNIEXPORT jobjectArray JNICALL Java_jcl_internal_runtime_PageLocks_jvmArguments(JNIEnv *env, jclass type)
{
    (void)type;
    jclass vm = (*env)->FindClass(env, "jdk/internal/misc/VM");
    jmethodID method =
        vm ? (*env)->GetStaticMethodID(env, vm, "getRuntimeArguments", "()[Ljava/lang/String;") : NULL;
    jobjectArray arguments = method ? (*env)->CallStaticObjectMethod(env, vm, method) : NULL;
    (*env)->ExceptionClear(env);
    return arguments;
}

JNIEXPORT void JNICALL Java_jcl_internal_runtime_PageLocks_allow(JNIEnv *env, jclass type,
                                                                 jlong smallest_array, jlong smallest_buffer)
{
    (void)env, (void)type;
    arrays_allow_locks(smallest_array, smallest_buffer);
}

JNIEXPORT void JNICALL Java_jcl_internal_runtime_ComputeDevice_setUp(JNIEnv *env, jclass type,
                                                                     jbyteArray cache_folder,
                                                                     jlong memory_cap, jint copy, jint forced)
{
    (void)type;
    Problem problem;
    problem_clear(&problem);
    char *folder = cache_folder ? copy_text(env, cache_folder, &problem) : NULL;
    if (!problem.is_set)
        registry = registry_new(&(RegistrySettings){folder, memory_cap, copy, (unsigned)forced}, &problem);
    free(folder);
    throw_problem(env, &problem);
}

static jlongArray new_longs(JNIEnv *env, const jlong *values, size_t count)
{
    jlongArray array = (*env)->NewLongArray(env, (jsize)count);
    if (array)
        (*env)->SetLongArrayRegion(env, array, 0, (jsize)count, values);
    return array;
}

JNIEXPORT jlongArray JNICALL Java_jcl_internal_runtime_ComputeDevice_list(JNIEnv *env, jclass type)
{
    (void)type;
    Device *devices[MAX_DEVICES];
    jlong handles[MAX_DEVICES] = {0};
    size_t count = registry ? registry_list(registry, devices) : 0;
    for (size_t i = 0; i < count; i++)
        handles[i] = handle_of(devices[i]);
    return new_longs(env, handles, count);
}

JNIEXPORT jlong JNICALL Java_jcl_internal_runtime_ComputeDevice_best(JNIEnv *env, jclass type, jstring wish)
{
    (void)type;
    const char *text = wish ? (*env)->GetStringUTFChars(env, wish, NULL) : NULL;
    if (wish && !text)
        return 0;
    Device *device = registry ? registry_find(registry, text) : NULL;
    if (text)
        (*env)->ReleaseStringUTFChars(env, wish, text);
    return handle_of(device);
}

JNIEXPORT jstring JNICALL Java_jcl_internal_runtime_ComputeDevice_installationAdvice(JNIEnv *env, jclass type)
{
    (void)type;
    return new_string(env, inventory_advice());
}

JNIEXPORT jstring JNICALL Java_jcl_internal_runtime_ComputeDevice_describeOmissions(JNIEnv *env, jclass type)
{
    (void)type;
    return new_string(env, registry ? registry_omissions(registry) : "");
}

JNIEXPORT void JNICALL Java_jcl_internal_runtime_ComputeDevice_open(JNIEnv *env, jclass type, jlong device)
{
    (void)type;
    Problem problem;
    problem_clear(&problem);
    device_open(pointer_of(device), &problem);
    throw_problem(env, &problem);
}

JNIEXPORT jstring JNICALL Java_jcl_internal_runtime_ComputeDevice_verdict(JNIEnv *env, jclass type,
                                                                          jlong device)
{
    (void)type;
    Verdict verdict = device_verdict(pointer_of(device));
    return new_string(env, verdict.text);
}

JNIEXPORT jstring JNICALL Java_jcl_internal_runtime_ComputeDevice_text(JNIEnv *env, jclass type, jlong device,
                                                                       jint index)
{
    (void)type;
    const DeviceFacts *facts = &((const Device *)pointer_of(device))->driver.facts;
    const char *texts[] = {
        [TEXT_NAME] = facts->name,
        [TEXT_PLATFORM_NAME] = facts->platform_name,
        [TEXT_PLATFORM_VENDOR] = facts->platform_vendor,
        [TEXT_PLATFORM_VERSION] = facts->platform_version,
        [TEXT_DRIVER_VERSION] = facts->driver_version,
        [TEXT_LIBRARY] = facts->library,
    };
    return new_string(env, texts[index]);
}

JNIEXPORT jlongArray JNICALL Java_jcl_internal_runtime_ComputeDevice_numbers(JNIEnv *env, jclass type,
                                                                             jlong device)
{
    (void)type;
    const DriverDescription *driver = &((const Device *)pointer_of(device))->driver;
    const DeviceFacts *facts = &driver->facts;
    const jlong numbers[] = {
        [NUMBER_TYPE] = facts->type,
        [NUMBER_PLATFORM] = handle_of(driver->platform),
        [NUMBER_COMPUTE_UNITS] = facts->compute_units,
        [NUMBER_GLOBAL_BYTES] = (jlong)facts->global_bytes,
        [NUMBER_LARGEST_BUFFER_BYTES] = (jlong)facts->largest_buffer_bytes,
        [NUMBER_LOCAL_BYTES] = (jlong)facts->local_bytes,
        [NUMBER_MAX_GROUP_SIZE] = (jlong)facts->max_group_size,
        [NUMBER_MAX_GROUP_WIDTH] = (jlong)facts->max_group_shape[0],
        [NUMBER_MAX_GROUP_HEIGHT] = (jlong)facts->max_group_shape[1],
        [NUMBER_MAX_GROUP_DEPTH] = (jlong)facts->max_group_shape[2],
        [NUMBER_USUAL_BUILD_NANOS] = device_usual_build_nanos(pointer_of(device)),
        [NUMBER_HAS_DOUBLES] = driver->target.has_doubles,
        [NUMBER_HAS_FLOAT_DENORMALS] = driver->target.has_float_denormals,
    };
    return new_longs(env, numbers, COUNT_OF(numbers));
}

JNIEXPORT jlong JNICALL Java_jcl_internal_runtime_ComputeDevice_allocatedBytes(JNIEnv *env, jclass type,
                                                                               jlong device)
{
    (void)env, (void)type;
    return buffer_pool_allocated_bytes(&((Device *)pointer_of(device))->pool);
}
