#include "tool_interface.h"

#include <stdatomic.h>

static _Atomic(jvmtiEnv *) reader;

jvmtiEnv *tool_open(JNIEnv *env, jvmtiCapabilities wanted)
{
    JavaVM *vm;
    jvmtiEnv *jvmti;
    if ((*env)->GetJavaVM(env, &vm) != JNI_OK ||
        (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK)
        return NULL;
    if ((*jvmti)->AddCapabilities(jvmti, &wanted) == JVMTI_ERROR_NONE)
        return jvmti;
    (*jvmti)->DisposeEnvironment(jvmti);
    return NULL;
}

jvmtiEnv *tool_for_reading(JNIEnv *env)
{
    jvmtiEnv *known = reader;
    if (known)
        return known;
    jvmtiEnv *own = tool_open(
        env,
        (jvmtiCapabilities){.can_get_constant_pool = 1, .can_get_bytecodes = 1, .can_get_line_numbers = 1});
    if (own && !atomic_compare_exchange_strong(&reader, &known, own))
        (*own)->DisposeEnvironment(own);
    return reader;
}

void tool_close(void)
{
    jvmtiEnv *jvmti = atomic_exchange(&reader, NULL);
    if (jvmti)
        (*jvmti)->DisposeEnvironment(jvmti);
}

jbyteArray tool_take_bytes(JNIEnv *env, jvmtiEnv *jvmti, unsigned char *bytes, jint size)
{
    jbyteArray array = bytes ? (*env)->NewByteArray(env, size) : NULL;
    if (array)
        (*env)->SetByteArrayRegion(env, array, 0, size, (const jbyte *)bytes);
    (*jvmti)->Deallocate(jvmti, bytes);
    return array;
}
