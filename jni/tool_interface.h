/* JVMTI is optional in a JVM, so it is asked for only where nothing else will do, and given back at once. */
#ifndef JCL_JNI_TOOL_INTERFACE_H
#define JCL_JNI_TOOL_INTERFACE_H

#include <jvmti.h>

/* Null if the JVM cannot do what is wanted. The caller disposes of it. */
static inline jvmtiEnv *open_jvmti(JNIEnv *env, jvmtiCapabilities wanted)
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

/* Null with an exception pending if memory runs out. */
static inline jbyteArray new_bytes(JNIEnv *env, const unsigned char *bytes, jint size)
{
    jbyteArray array = (*env)->NewByteArray(env, size);
    if (array)
        (*env)->SetByteArrayRegion(env, array, 0, size, (const jbyte *)bytes);
    return array;
}

#endif
