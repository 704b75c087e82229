/* JVMTI is optional in a JVM, so it is used only where nothing else will do. */
#ifndef JCL_JNI_TOOL_INTERFACE_H
#define JCL_JNI_TOOL_INTERFACE_H

#include <jvmti.h>

/* Null if the JVM cannot do what is wanted. The caller disposes of it. */
jvmtiEnv *tool_open(JNIEnv *env, jvmtiCapabilities wanted);

/* One for all threads, which reads constants, code and lines; or null. It is kept, since the JVM frees those
 * that are disposed of only when it collects garbage, and until then each slows down the next. */
jvmtiEnv *tool_for_reading(JNIEnv *env);

/* When the library is unloaded. */
void tool_close(void);

/* Moves what JVMTI allocated into a Java array. Null if `bytes` is, or with an exception pending. */
jbyteArray tool_take_bytes(JNIEnv *env, jvmtiEnv *jvmti, unsigned char *bytes, jint size);

#endif
