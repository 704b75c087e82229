/* Checks that Java and this library agree on the enumerations and offsets that cross JNI as plain numbers.
 * They disagree after a change to one side only, or when jcl.library names the library of another version. */
#include "shared_constants.h"
#include "glue.h"

#include "runtime/device/forced.h"
#include "runtime/launch/source_program.h"
#include "translate/translation.h"

#include <stddef.h>
#include <stdio.h>

enum { MAX_CONSTANTS = 32, MAX_TEXT_BYTES = 256 };

typedef struct {
    const char *name;
    jint value;
} Constant;

/* A class under jcl/internal/, with its enum constants or its static int fields. */
typedef struct {
    const char *name;
    Constant constants[MAX_CONSTANTS];
    enum { ORDINALS, BITS, INT_FIELDS } form;
} SharedClass;

/* clang-format off */
#define ORDINAL(prefix, name) {#name, prefix##name}
#define BIT(name) {#name, FORCED_##name}
/* Java has no constant for FAILURE_NONE. */
#define FAILURE(name) {#name, FAILURE_##name - 1}
#define OFFSET(name, member) {#name, offsetof(RequestBlock, member) / sizeof(jlong)}
/* clang-format on */

static const SharedClass shared_classes[] = {
    {"base/Refusal$Kind",
     {FAILURE(REFUSED), FAILURE(DATA_RACE), FAILURE(MISSING_CLASS), FAILURE(BAD_INPUT), FAILURE(NO_MEMORY),
      FAILURE(INTERNAL)},
     ORDINALS},
    {"guard/OwnFields", {ORDINAL(OWN_FIELDS_, RACE), ORDINAL(OWN_FIELDS_, PRIVATE)}, ORDINALS},
    {"translation/Memory$Kind",
     {ORDINAL(MEMORY_, ARRAY), ORDINAL(MEMORY_, STATIC), ORDINAL(MEMORY_, COLUMN), ORDINAL(MEMORY_, ROWS),
      ORDINAL(MEMORY_, ROW_STARTS), ORDINAL(MEMORY_, ROW_LENGTHS), ORDINAL(MEMORY_, ROW_MARKS),
      ORDINAL(MEMORY_, FLAT_ROWS), ORDINAL(MEMORY_, FLAT_MARKS), ORDINAL(MEMORY_, LOCAL),
      ORDINAL(MEMORY_, PRIVATE), ORDINAL(MEMORY_, HANDED_BACK), ORDINAL(MEMORY_, JOURNAL)},
     ORDINALS},
    {"translation/Signature$ParameterKind",
     {ORDINAL(PARAMETER_, FIELD), ORDINAL(PARAMETER_, LENGTH), ORDINAL(PARAMETER_, HANDLE),
      ORDINAL(PARAMETER_, CLASS_FIRST), ORDINAL(PARAMETER_, CLASS_COUNT), ORDINAL(PARAMETER_, COLUMN_FIRST),
      ORDINAL(PARAMETER_, FIRST_ELEMENT), ORDINAL(PARAMETER_, JOURNAL_STRIDE),
      ORDINAL(PARAMETER_, VIEW_START)},
     ORDINALS},
    {"translation/JournalEntry$Kind",
     {ORDINAL(ENTRY_, ELEMENT), ORDINAL(ENTRY_, FIELD), ORDINAL(ENTRY_, OBJECT), ORDINAL(ENTRY_, BOX),
      ORDINAL(ENTRY_, ARRAY), ORDINAL(ENTRY_, MATRIX)},
     ORDINALS},
    {"translation/FaultSite$Kind",
     {ORDINAL(RECIPE_, NULL), ORDINAL(RECIPE_, STRING), ORDINAL(RECIPE_, OPERAND), ORDINAL(RECIPE_, SINGLE),
      ORDINAL(RECIPE_, HANDLE), ORDINAL(RECIPE_, CONCAT), ORDINAL(RECIPE_, ARRAY), ORDINAL(RECIPE_, CALL),
      ORDINAL(RECIPE_, OBJECT), ORDINAL(RECIPE_, FIELD)},
     ORDINALS},
    {"runtime/ComputeDevice$Type",
     {ORDINAL(DEVICE_, GPU), ORDINAL(DEVICE_, ACCELERATOR), ORDINAL(DEVICE_, CPU)},
     ORDINALS},
    {"runtime/ComputeDevice$TextFact",
     {ORDINAL(TEXT_, NAME), ORDINAL(TEXT_, PLATFORM_NAME), ORDINAL(TEXT_, PLATFORM_VENDOR),
      ORDINAL(TEXT_, PLATFORM_VERSION), ORDINAL(TEXT_, DRIVER_VERSION), ORDINAL(TEXT_, LIBRARY)},
     ORDINALS},
    {"runtime/ComputeDevice$NumberFact",
     {ORDINAL(NUMBER_, TYPE), ORDINAL(NUMBER_, PLATFORM), ORDINAL(NUMBER_, COMPUTE_UNITS),
      ORDINAL(NUMBER_, GLOBAL_BYTES), ORDINAL(NUMBER_, LARGEST_BUFFER_BYTES), ORDINAL(NUMBER_, LOCAL_BYTES),
      ORDINAL(NUMBER_, MAX_GROUP_SIZE), ORDINAL(NUMBER_, MAX_GROUP_WIDTH), ORDINAL(NUMBER_, MAX_GROUP_HEIGHT),
      ORDINAL(NUMBER_, MAX_GROUP_DEPTH), ORDINAL(NUMBER_, USUAL_BUILD_NANOS), ORDINAL(NUMBER_, HAS_DOUBLES),
      ORDINAL(NUMBER_, HAS_FLOAT_DENORMALS)},
     ORDINALS},
    {"runtime/Handle$Kind",
     {ORDINAL(HANDLE_, PROGRAM), ORDINAL(HANDLE_, SOURCE_PROGRAM), ORDINAL(HANDLE_, RESIDENT),
      ORDINAL(HANDLE_, BATCH), ORDINAL(HANDLE_, TIMING)},
     ORDINALS},
    {"runtime/Program$Mode",
     {ORDINAL(LAUNCH_, RUN), ORDINAL(LAUNCH_, BUILD), ORDINAL(LAUNCH_, ESTIMATE), ORDINAL(LAUNCH_, EXAMINE)},
     ORDINALS},
    {"runtime/SourceProgram$Usage",
     {ORDINAL(USAGE_, VALUE), ORDINAL(USAGE_, READ), ORDINAL(USAGE_, WRITTEN), ORDINAL(USAGE_, LOCAL)},
     ORDINALS},
    {"runtime/Forced",
     {BIT(COPIES), BIT(AUDIT), BIT(LANES), BIT(TILES), BIT(SLICES), BIT(PLAIN), BIT(SHORTCUT), BIT(TEAMS),
      BIT(PRODUCTS), BIT(WEAK), BIT(UNTESTED), BIT(MISCOMPUTE), BIT(FUNCTIONS), BIT(PIECES)},
     BITS},
    {"runtime/LaunchRequest",
     {OFFSET(DEVICE, device),
      OFFSET(GLOBAL_SIZE, global_size),
      OFFSET(GROUP_SIZE, group_size),
      OFFSET(PART_FIRST, part_first),
      OFFSET(PART_END, part_end),
      OFFSET(PASSES, passes),
      OFFSET(FORCED, forced),
      OFFSET(BATCH, batch),
      OFFSET(STEP, step),
      OFFSET(HAS_CHANGED, has_changed),
      OFFSET(BYTES_UP, bytes_up),
      OFFSET(BYTES_DOWN, bytes_down),
      OFFSET(BUILD_NANOS, build_nanos),
      OFFSET(TRANSFER_NANOS, transfer_nanos),
      OFFSET(RUN_NANOS, run_nanos),
      OFFSET(SLICES, slices),
      OFFSET(WORK, work),
      OFFSET(BUILD, build),
      OFFSET(IS_FUSABLE, is_fusable),
      OFFSET(WANTED_BUILDS, wanted_builds),
      OFFSET(IS_ONLY_QUEUED, is_only_queued),
      OFFSET(TIMING, timing),
      OFFSET(KERNEL_NANOS, kernel_nanos),
      OFFSET(JOURNAL_END, journal_end),
      OFFSET(FAULT_STEP, fault_step),
      OFFSET(FAULT, fault_site),
      OFFSET(FAULT_PASS, fault_pass),
      OFFSET(FAULT_ID, fault_id),
      OFFSET(FAULT_OPERANDS, fault_operands),
      OFFSET(FLOAT_SHARE, float_share),
      OFFSET(DOUBLE_SHARE, double_share),
      {"LENGTH", sizeof(RequestBlock) / sizeof(jlong)}},
     INT_FIELDS},
    {"binding/Independence",
     {ORDINAL(FINDING_, CAN_FAULT), ORDINAL(FINDING_, WORK), ORDINAL(FINDING_, PROVEN),
      ORDINAL(FINDING_, SPANS)},
     INT_FIELDS},
};

static bool has_int_field(JNIEnv *env, jclass type, const Constant *constant)
{
    jfieldID field = (*env)->GetStaticFieldID(env, type, constant->name, "I");
    return field && (*env)->GetStaticIntField(env, type, field) == constant->value;
}

static bool has_enum_constant(JNIEnv *env, jclass type, const SharedClass *shared, const Constant *constant)
{
    char descriptor[MAX_TEXT_BYTES];
    snprintf(descriptor, sizeof descriptor, "Ljcl/internal/%s;", shared->name);
    jfieldID field = (*env)->GetStaticFieldID(env, type, constant->name, descriptor);
    jmethodID ordinal = field ? (*env)->GetMethodID(env, type, "ordinal", "()I") : NULL;
    if (!ordinal)
        return false;
    jobject object = (*env)->GetStaticObjectField(env, type, field);
    jint number = (*env)->CallIntMethod(env, object, ordinal);
    (*env)->DeleteLocalRef(env, object);
    return !(*env)->ExceptionCheck(env) && (shared->form == BITS ? 1 << number : number) == constant->value;
}

static jsize count_enum_constants(JNIEnv *env, jclass type, const SharedClass *shared)
{
    char descriptor[MAX_TEXT_BYTES];
    snprintf(descriptor, sizeof descriptor, "()[Ljcl/internal/%s;", shared->name);
    jmethodID values = (*env)->GetStaticMethodID(env, type, "values", descriptor);
    jobjectArray all = values ? (*env)->CallStaticObjectMethod(env, type, values) : NULL;
    return (*env)->ExceptionCheck(env) ? -1 : (*env)->GetArrayLength(env, all);
}

/* Null if the two sides agree. An exception may be pending otherwise. */
static const char *find_difference(JNIEnv *env, const SharedClass *shared)
{
    char name[MAX_TEXT_BYTES];
    snprintf(name, sizeof name, "jcl/internal/%s", shared->name);
    jclass type = (*env)->FindClass(env, name);
    if (!type)
        return "the class";
    jsize count = 0;
    for (; count < MAX_CONSTANTS && shared->constants[count].name; count++) {
        const Constant *constant = &shared->constants[count];
        if (shared->form == INT_FIELDS ? !has_int_field(env, type, constant)
                                       : !has_enum_constant(env, type, shared, constant))
            return constant->name;
    }
    bool is_complete = shared->form == INT_FIELDS || count_enum_constants(env, type, shared) == count;
    return is_complete ? NULL : "the number of constants";
}

JNIEXPORT jstring JNICALL Java_jcl_internal_runtime_NativeLibrary_findMismatch(JNIEnv *env, jclass type)
{
    (void)type;
    if ((*env)->EnsureLocalCapacity(env, 4 * (jint)COUNT_OF(shared_classes)) != 0)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(shared_classes); i++) {
        const char *difference = find_difference(env, &shared_classes[i]);
        if (difference) {
            (*env)->ExceptionClear(env);
            char text[MAX_TEXT_BYTES];
            snprintf(text, sizeof text, "%s in %s", difference, shared_classes[i].name);
            return new_string(env, text);
        }
    }
    return NULL;
}
