/* Reads the constants and the code of a class that has no class file. JVMTI is optional in a JVM, so it is
 * asked for only here, and given back at once. */
#include <jvmti.h>

/* Null if the JVM cannot give a class's code. */
static jvmtiEnv *open_jvmti(JNIEnv *env)
{
    JavaVM *vm;
    jvmtiEnv *jvmti;
    if ((*env)->GetJavaVM(env, &vm) != JNI_OK ||
        (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK)
        return NULL;
    jvmtiCapabilities wanted = {.can_get_bytecodes = 1, .can_get_constant_pool = 1};
    if ((*jvmti)->AddCapabilities(jvmti, &wanted) == JVMTI_ERROR_NONE)
        return jvmti;
    (*jvmti)->DisposeEnvironment(jvmti);
    return NULL;
}

static jbyteArray close_with_bytes(JNIEnv *env, jvmtiEnv *jvmti, jvmtiError error, unsigned char *bytes,
                                   jint size)
{
    jbyteArray array = NULL;
    if (error == JVMTI_ERROR_NONE) {
        array = (*env)->NewByteArray(env, size);
        if (array)
            (*env)->SetByteArrayRegion(env, array, 0, size, (const jbyte *)bytes);
        (*jvmti)->Deallocate(jvmti, bytes);
    }
    (*jvmti)->DisposeEnvironment(jvmti);
    return array;
}

JNIEXPORT jbyteArray JNICALL Java_jcl_internal_host_Natives_constantPool(JNIEnv *env, jclass natives,
                                                                         jclass type)
{
    (void)natives;
    jvmtiEnv *jvmti = open_jvmti(env);
    if (!jvmti)
        return NULL;
    jint count = 0, size = 0;
    unsigned char *bytes = NULL;
    jvmtiError error = (*jvmti)->GetConstantPool(jvmti, type, &count, &size, &bytes);
    return close_with_bytes(env, jvmti, error, bytes, size);
}

JNIEXPORT jbyteArray JNICALL Java_jcl_internal_host_Natives_bytecodes(JNIEnv *env, jclass natives,
                                                                      jobject method)
{
    (void)natives;
    jvmtiEnv *jvmti = open_jvmti(env);
    if (!jvmti)
        return NULL;
    jint size = 0;
    unsigned char *bytes = NULL;
    jvmtiError error = (*jvmti)->GetBytecodes(jvmti, (*env)->FromReflectedMethod(env, method), &size, &bytes);
    return close_with_bytes(env, jvmti, error, bytes, size);
}
