/* What jni.h leaves to each platform. A JDK has only its own platform's, and on macOS that one's jlong is not
 * int64_t. This suits every 64-bit system. */
#ifndef JCL_JNI_JNI_MD_H
#define JCL_JNI_JNI_MD_H

#include <stdint.h>

#ifdef _WIN32
#define JNIEXPORT __declspec(dllexport)
#else
#define JNIEXPORT __attribute__((visibility("default")))
#endif
#define JNIIMPORT
#define JNICALL

/* NOLINTBEGIN(readability-identifier-naming): JNI sets these names. */
typedef int8_t jbyte;
typedef int32_t jint;
typedef int64_t jlong;
/* NOLINTEND(readability-identifier-naming) */

#endif
