/* The enumerations that only jni/ and Java know. shared_constants.c checks them, and all others that cross
 * JNI as numbers, when the library is loaded. */
#ifndef JCL_JNI_SHARED_CONSTANTS_H
#define JCL_JNI_SHARED_CONSTANTS_H

typedef enum {
    HANDLE_PROGRAM,
    HANDLE_SOURCE_PROGRAM,
    HANDLE_RESIDENT,
    HANDLE_BATCH,
    HANDLE_TIMING
} HandleKind;

/* What ComputeDevice asks about a device. */
typedef enum {
    TEXT_NAME,
    TEXT_PLATFORM_NAME,
    TEXT_PLATFORM_VENDOR,
    TEXT_PLATFORM_VERSION,
    TEXT_DRIVER_VERSION,
    TEXT_LIBRARY
} TextFact;
typedef enum {
    NUMBER_TYPE,
    NUMBER_PLATFORM,
    NUMBER_COMPUTE_UNITS,
    NUMBER_GLOBAL_BYTES,
    NUMBER_LARGEST_BUFFER_BYTES,
    NUMBER_LOCAL_BYTES,
    NUMBER_MAX_GROUP_SIZE,
    NUMBER_MAX_GROUP_WIDTH,
    NUMBER_MAX_GROUP_HEIGHT,
    NUMBER_MAX_GROUP_DEPTH,
    NUMBER_USUAL_BUILD_NANOS,
    NUMBER_HAS_DOUBLES,
    NUMBER_HAS_FLOAT_DENORMALS,
} NumberFact;

/* The parts of Independence.findings. From FINDING_SPANS on, each memory has the two ends of its written
 * span, and whether that is filled. Then each parameter has whether an index or a branch depends on it. */
enum { FINDING_CAN_FAULT, FINDING_WORK, FINDING_PROVEN, FINDING_SPANS };

#endif
