/* Fields and calls that Java's reflection may not reach. NativeReflection.java states the contracts. */
#include <jni.h>
#include <stdint.h>

/* A descriptor letter, its part of JNI's function names, and its member of jvalue. */
#define PRIMITIVES(ROW)  \
    ROW('Z', Boolean, z) \
    ROW('B', Byte, b)    \
    ROW('C', Char, c)    \
    ROW('S', Short, s)   \
    ROW('I', Int, i)     \
    ROW('J', Long, j)    \
    ROW('F', Float, f)   \
    ROW('D', Double, d)

/* A result and 255 parameters. */
enum { MAX_CALL_VALUES = 256 };

static jlong to_bits(jchar type, jvalue value)
{
    switch (type) {
    case 'Z': return value.z;
    case 'B': return value.b;
    case 'C': return value.c;
    case 'S': return value.s;
    case 'I': return value.i;
    case 'F': return (uint32_t)value.i;
    default: return value.j;
    }
}

static jvalue from_bits(jchar type, jlong bits)
{
    switch (type) {
    case 'Z': return (jvalue){.z = bits != 0};
    case 'B': return (jvalue){.b = (jbyte)bits};
    case 'C': return (jvalue){.c = (jchar)bits};
    case 'S': return (jvalue){.s = (jshort)bits};
    case 'I':
    case 'F': return (jvalue){.i = (jint)bits};
    default: return (jvalue){.j = bits};
    }
}

/* The id of a field or a method, or null with an exception pending. */
static void *find_member(JNIEnv *env, jclass owner, jstring name, jstring descriptor, jboolean is_static)
{
    void *id = NULL;
    const char *name_chars = (*env)->GetStringUTFChars(env, name, NULL);
    if (!name_chars)
        return NULL;
    const char *type = (*env)->GetStringUTFChars(env, descriptor, NULL);
    if (type) {
        if (type[0] == '(')
            id = (is_static ? (*env)->GetStaticMethodID : (*env)->GetMethodID)(env, owner, name_chars, type);
        else
            id = (is_static ? (*env)->GetStaticFieldID : (*env)->GetFieldID)(env, owner, name_chars, type);
        (*env)->ReleaseStringUTFChars(env, descriptor, type);
    }
    (*env)->ReleaseStringUTFChars(env, name, name_chars);
    return id;
}

JNIEXPORT jlong JNICALL Java_jcl_internal_reflect_NativeReflection_fieldId(JNIEnv *env, jclass natives,
                                                                           jclass owner, jstring name,
                                                                           jstring descriptor,
                                                                           jboolean is_static)
{
    (void)natives;
    return (intptr_t)find_member(env, owner, name, descriptor, is_static);
}

JNIEXPORT jlong JNICALL Java_jcl_internal_reflect_NativeReflection_getBits(JNIEnv *env, jclass natives,
                                                                           jobject holder, jlong field,
                                                                           jchar type, jboolean is_static)
{
    (void)natives;
    jfieldID id = (jfieldID)(intptr_t)field;
    jvalue value = {.j = 0};
    switch (type) {
#define GET(letter, Name, member)                                                                     \
    case letter:                                                                                      \
        value.member =                                                                                \
            (is_static ? (*env)->GetStatic##Name##Field : (*env)->Get##Name##Field)(env, holder, id); \
        break;
        PRIMITIVES(GET)
    }
    return to_bits(type, value);
}

JNIEXPORT void JNICALL Java_jcl_internal_reflect_NativeReflection_setBits(JNIEnv *env, jclass natives,
                                                                          jobject holder, jlong field,
                                                                          jchar type, jboolean is_static,
                                                                          jlong bits)
{
    (void)natives;
    jfieldID id = (jfieldID)(intptr_t)field;
    jvalue value = from_bits(type, bits);
    switch (type) {
#define SET(letter, Name, member)                                                                \
    case letter:                                                                                 \
        (is_static ? (*env)->SetStatic##Name##Field : (*env)->Set##Name##Field)(env, holder, id, \
                                                                                value.member);   \
        break;
        PRIMITIVES(SET)
    }
}

JNIEXPORT jobject JNICALL Java_jcl_internal_reflect_NativeReflection_getReference(JNIEnv *env, jclass natives,
                                                                                  jobject holder, jlong field,
                                                                                  jboolean is_static)
{
    (void)natives;
    jfieldID id = (jfieldID)(intptr_t)field;
    return (is_static ? (*env)->GetStaticObjectField : (*env)->GetObjectField)(env, holder, id);
}

JNIEXPORT void JNICALL Java_jcl_internal_reflect_NativeReflection_setReference(JNIEnv *env, jclass natives,
                                                                               jobject holder, jlong field,
                                                                               jobject value)
{
    (void)natives;
    (*env)->SetObjectField(env, holder, (jfieldID)(intptr_t)field, value);
}

JNIEXPORT jobject JNICALL Java_jcl_internal_reflect_NativeReflection_allocate(JNIEnv *env, jclass natives,
                                                                              jclass type)
{
    (void)natives;
    return (*env)->AllocObject(env, type);
}

static jvalue call_method(JNIEnv *env, jclass owner, jobject receiver, jmethodID method, jchar result_type,
                          const jvalue *arguments)
{
    jobject target = receiver ? receiver : owner;
    jvalue result = {.j = 0};
#define INVOKE(Name)                                                                                  \
    (receiver ? (*env)->Call##Name##MethodA : (*env)->CallStatic##Name##MethodA)(env, target, method, \
                                                                                 arguments)
#define CALL(letter, Name, member) \
    case letter: result.member = INVOKE(Name); break;
    switch (result_type) {
        PRIMITIVES(CALL)
    case 'V': INVOKE(Void); break;
    default: result.l = INVOKE(Object); break;
    }
    return result;
}

JNIEXPORT jobject JNICALL Java_jcl_internal_reflect_NativeReflection_call(
    JNIEnv *env, jclass natives, jclass owner, jstring name, jstring descriptor, jobject receiver,
    jcharArray type_array, jlongArray bit_array, jobjectArray references)
{
    (void)natives;
    jchar types[MAX_CALL_VALUES];
    jlong bits[MAX_CALL_VALUES];
    jvalue values[MAX_CALL_VALUES];
    jsize count = (*env)->GetArrayLength(env, type_array);
    if ((*env)->EnsureLocalCapacity(env, MAX_CALL_VALUES) != JNI_OK)
        return NULL;
    (*env)->GetCharArrayRegion(env, type_array, 0, count, types);
    (*env)->GetLongArrayRegion(env, bit_array, 0, count, bits);
    for (jsize i = 1; i < count; i++)
        values[i] = types[i] == 'L' ? (jvalue){.l = (*env)->GetObjectArrayElement(env, references, i)}
                                    : from_bits(types[i], bits[i]);
    jboolean is_constructor = types[0] == 'N';
    jmethodID method = find_member(env, owner, name, descriptor, !receiver && !is_constructor);
    if (!method)
        return NULL;
    if (is_constructor)
        return (*env)->NewObjectA(env, owner, method, &values[1]);
    jvalue result = call_method(env, owner, receiver, method, types[0], &values[1]);
    if ((*env)->ExceptionCheck(env))
        return NULL;
    if (types[0] == 'L')
        return result.l;
    (*env)->SetLongArrayRegion(env, bit_array, 0, 1, &(jlong){to_bits(types[0], result)});
    return NULL;
}

JNIEXPORT jlong JNICALL Java_jcl_internal_reflect_OffHeap_bufferAddress(JNIEnv *env, jclass natives,
                                                                        jobject buffer)
{
    (void)natives;
    return (intptr_t)(*env)->GetDirectBufferAddress(env, buffer);
}

JNIEXPORT jobject JNICALL Java_jcl_internal_reflect_OffHeap_window(JNIEnv *env, jclass natives, jlong address,
                                                                   jint bytes)
{
    (void)natives;
    return (*env)->NewDirectByteBuffer(env, (void *)(intptr_t)address, bytes);
}
