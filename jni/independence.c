/* The native method of jcl.internal.binding.Independence. */
#include "translate/independence.h"
#include "base/numbers.h"
#include "host_message.h"
#include "shared_constants.h"

typedef struct {
    JNIEnv *env;
    const Translation *translation;
    jintArray sizes;
    jlongArray parameters, lengths, findings;
    jobjectArray memories, row_stores;
    Failure failure;
} Request;

static int64_t *copy_longs(JNIEnv *env, Arena *arena, jlongArray array, uint32_t count)
{
    jlong *items = ARENA_ARRAY(arena, jlong, count);
    (*env)->GetLongArrayRegion(env, array, 0, (jsize)count, items);
    return items;
}

static const int32_t *copy_table(const Request *request, Arena *arena, uint32_t memory, int64_t length)
{
    JNIEnv *env = request->env;
    jint *items = ARENA_ARRAY(arena, jint, (size_t)length);
    jintArray array = (*env)->GetObjectArrayElement(env, request->memories, (jsize)memory);
    (*env)->GetIntArrayRegion(env, array, 0, (jsize)length, items);
    (*env)->DeleteLocalRef(env, array);
    return items;
}

static Span span_of(const int32_t *numbers, int64_t count)
{
    Span span = {INT32_MAX, 0};
    for (int64_t i = 0; i < count; i++) {
        span.first = numbers[i] < span.first ? numbers[i] : span.first;
        span.end = numbers[i] >= span.end ? (int64_t)numbers[i] + 1 : span.end;
    }
    return span;
}

static void report_plan(Request *request, Arena *arena, const LaunchFacts *facts)
{
    const Signature *signature = &request->translation->signature;
    uint32_t first_parameter = FINDING_SPANS + 3 * signature->memories.count;
    uint32_t count = first_parameter + signature->parameters.count;
    jlong *findings = ARENA_ARRAY(arena, jlong, count);
    bool *is_filled = ARENA_ARRAY(arena, bool, signature->memories.count);
    int64_t *varied = copy_longs(request->env, arena, request->parameters, signature->parameters.count);
    Planner *planner = planner_new(request->translation);
    if (!planner)
        fail(&request->failure, FAILURE_NO_MEMORY, "out of memory");
    const Plan *plan = planner_plan(planner, facts);
    for (uint32_t site = 0; site < signature->sites.count; site++)
        findings[FINDING_CAN_FAULT] |= !bitset_has(plan->proven, site);
    findings[FINDING_WORK] = plan->work < INT32_MAX ? (jlong)plan->work : INT32_MAX;
    findings[FINDING_PROVEN] =
        (jlong)hash_bytes(plan->proven.words, plan->proven.word_count * sizeof(uint64_t));
    planner_find_filled(planner, facts, is_filled);
    for (uint32_t i = 0; i < signature->memories.count; i++) {
        if (is_marks(&signature->memories.items[i]))
            continue;
        findings[FINDING_SPANS + 3 * i] = plan->memories[i].written.first;
        findings[FINDING_SPANS + 3 * i + 1] = plan->memories[i].written.end;
        findings[FINDING_SPANS + 3 * i + 2] = is_filled[i];
    }
    for (uint32_t i = 0; i < signature->parameters.count; i++) {
        varied[i] ^= 1;
        findings[first_parameter + i] = signature->parameters.items[i].kind != PARAMETER_FIELD ||
                                        !planner_sees_alike(planner, facts->parameters, varied);
        varied[i] ^= 1;
    }
    planner_free(planner);
    (*request->env)->SetLongArrayRegion(request->env, request->findings, 0, (jsize)count, findings);
}

static void report_row_stores(Request *request, Arena *arena, const LaunchFacts *facts)
{
    JNIEnv *env = request->env;
    uint32_t count;
    const int64_t *numbers = independence_row_stores(request->translation, facts, arena, &count);
    jlongArray array = (*env)->NewLongArray(env, (jsize)count);
    if (!array) {
        (*env)->ExceptionClear(env);
        fail(&request->failure, FAILURE_NO_MEMORY, "out of memory");
    }
    (*env)->SetLongArrayRegion(env, array, 0, (jsize)count, numbers);
    (*env)->SetObjectArrayElement(env, request->row_stores, 0, array);
}

static void examine(Arena *arena, void *data)
{
    Request *request = data;
    JNIEnv *env = request->env;
    const Signature *signature = &request->translation->signature;
    uint32_t count = signature->memories.count;
    const int64_t *lengths = copy_longs(env, arena, request->lengths, count);
    MemoryFacts *memories = ARENA_ARRAY(arena, MemoryFacts, count);
    const int32_t **handles = ARENA_ARRAY(arena, const int32_t *, count);
    for (uint32_t i = 0; i < count; i++) {
        memories[i].length = lengths[i];
        if (signature->memories.items[i].holds_handles)
            handles[i] = copy_table(request, arena, i, lengths[i]);
        if (signature->memories.items[i].kind == MEMORY_ROW_LENGTHS)
            memories[i].row_length = span_of(copy_table(request, arena, i, lengths[i]), lengths[i]);
    }
    LaunchFacts facts = {.parameters =
                             copy_longs(env, arena, request->parameters, signature->parameters.count),
                         .memories = memories,
                         .passes = {0, 1}};
    (*env)->GetIntArrayRegion(env, request->sizes, 0, 3, facts.global_size);
    (*env)->GetIntArrayRegion(env, request->sizes, 3, 3, facts.local_size);
    for (int i = 0; i < 3; i++)
        facts.ids[i].end = facts.global_size[i];
    report_plan(request, arena, &facts);
    if (request->row_stores)
        report_row_stores(request, arena, &facts);
    if (!independence_prove(request->translation, &facts, handles, &request->failure))
        failure_resume(&request->failure);
}

static void examine_with_scratch(void *data)
{
    arena_with_scratch(&((Request *)data)->failure, examine, data);
}

JNIEXPORT jbyteArray JNICALL Java_jcl_internal_binding_Independence_prove(
    JNIEnv *env, jclass type, jlong translation, jintArray sizes, jlongArray parameters,
    jobjectArray memories, jlongArray lengths, jlongArray findings, jobjectArray row_stores)
{
    (void)type;
    Request request = {.env = env,
                       .translation = (const Translation *)(intptr_t)translation,
                       .sizes = sizes,
                       .parameters = parameters,
                       .lengths = lengths,
                       .findings = findings,
                       .memories = memories,
                       .row_stores = row_stores};
    bool is_proven = failure_guard(&request.failure, examine_with_scratch, &request);
    return is_proven ? NULL : host_failure_message(env, &request.failure);
}
