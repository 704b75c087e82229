/* Runs the probes of probes.def as one kernel, and compares each item's answers with the right ones. */
#include "runtime/driver.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum { ANY, LONG_ATOMICS, FLOATS, ZEROS, EXACT_DIVISION, FMA, DENORMALS, DOUBLES } Claim;

typedef struct {
    const char *what;
    Claim claim;
    uint64_t operands[3], answer;
    const char *code;
} Probe;

static const Probe PROBES[] = {
#define PROBE(what, claim, a, b, c, answer, code) {what, claim, {a, b, c}, answer, code},
#include "runtime/opencl/probes.def"
};

enum { ITEMS = 64, SOURCE_BYTES = 32 << 10 };

/* For each probe and item: the operands, of which the first is replaced by the answer. */
typedef uint64_t Slots[COUNT_OF(PROBES)][ITEMS][3];

static bool applies(const Probe *probe, const Target *target)
{
    switch (probe->claim) {
    case LONG_ATOMICS: return target->has_long_atomics;
    case FLOATS: return !target->has_loose_floats;
    case ZEROS: return !target->has_loose_floats && !target->folds_zeros;
    case EXACT_DIVISION: return !target->has_loose_floats && target->has_exact_float_division;
    case FMA: return !target->has_loose_floats && !target->lacks_fma;
    case DENORMALS: return !target->has_loose_floats && target->has_float_denormals;
    case DOUBLES: return target->has_doubles;
    default: return true;
    }
}

#define APPEND(text, room, ...) (void)snprintf((text) + strlen(text), (room)-strlen(text), __VA_ARGS__)

char *driver_self_test_source(const DriverDescription *driver, bool miscomputes, Problem *problem)
{
    char *source = problem_allocate(SOURCE_BYTES, 1, problem);
    if (!source)
        return NULL;
    APPEND(source, SOURCE_BYTES, "#pragma OPENCL FP_CONTRACT OFF\n%s",
           driver->target.has_long_atomics
               ? "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
                 "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n"
               : "");
    for (size_t p = 0; p < COUNT_OF(PROBES); p++)
        APPEND(source, SOURCE_BYTES,
               "long probe%zu(global long *own, local int *shared)\n{\n"
               "long a = own[0], b = own[1], c = own[2];\n"
               "float x = as_float((int)a), y = as_float((int)b), z = as_float((int)c);\n%s\n}\n",
               p, applies(&PROBES[p], &driver->target) ? PROBES[p].code : "return 0;");
    APPEND(source, SOURCE_BYTES,
           "kernel void self_test(global long *slots)\n{\n"
           "local int shared[%d];\nglobal long *own = slots + 3 * get_global_id(0);\n%s",
           ITEMS, miscomputes ? "own[1]--;\n" : "");
    for (size_t p = 0; p < COUNT_OF(PROBES); p++)
        APPEND(source, SOURCE_BYTES, "*own = probe%zu(own, shared), own += %d;\n", p, 3 * ITEMS);
    APPEND(source, SOURCE_BYTES, "}\n");
    return source;
}

static bool run(const DriverDescription *driver, DriverContext *context, const char *source, Slots *slots,
                Problem *problem)
{
    KernelFacts facts;
    DriverOptions options = driver_options(driver, &driver->target);
    DriverQueue *queue = driver_queue(context, driver->id, problem);
    DriverBuffer *buffer = queue ? driver_buffer(context, sizeof *slots, problem) : NULL;
    DriverProgram *program =
        buffer ? driver_build(context, driver->id, source, NULL, 0, options.text, problem) : NULL;
    DriverKernel *kernel = program ? driver_kernel(program, driver->id, "self_test", &facts, problem) : NULL;
    bool is_queued = kernel && driver_set_buffer(kernel, 0, buffer, problem) &&
                     driver_copy(queue, UPLOAD, buffer, 0, sizeof *slots, slots, problem) &&
                     driver_run(queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, NULL, problem) &&
                     driver_copy(queue, DOWNLOAD, buffer, 0, sizeof *slots, slots, problem);
    /* Whatever was queued must be over before the slots are freed. */
    bool is_done = kernel && driver_finish(queue, problem) && is_queued;
    driver_release_kernel(kernel);
    driver_release_program(program);
    driver_release_buffer(buffer);
    driver_release_queue(queue);
    return is_done;
}

static void list_errors(const Target *target, Slots *slots, char errors[DEVICE_TEXT_BYTES])
{
    for (size_t p = 0; p < COUNT_OF(PROBES); p++) {
        size_t item = 0;
        while (item < ITEMS && (*slots)[p][item][0] == PROBES[p].answer)
            item++;
        if (item < ITEMS && applies(&PROBES[p], target))
            APPEND(errors, DEVICE_TEXT_BYTES, "%s%s (%#" PRIx64 " for %#" PRIx64 ")", *errors ? ", " : "",
                   PROBES[p].what, (*slots)[p][item][0], PROBES[p].answer);
    }
}

bool driver_self_test(const DriverDescription *driver, DriverContext *context, const char *source,
                      char errors[DEVICE_TEXT_BYTES], Problem *problem)
{
    Slots *slots = problem_allocate(1, sizeof *slots, problem);
    if (!slots)
        return false;
    for (size_t p = 0; p < COUNT_OF(PROBES); p++)
        for (size_t item = 0; item < ITEMS; item++)
            memcpy((*slots)[p][item], PROBES[p].operands, sizeof PROBES[p].operands);
    *errors = '\0';
    bool has_run = run(driver, context, source, slots, problem);
    if (has_run)
        list_errors(&driver->target, slots, errors);
    else if (problem->is_lasting)
        APPEND(errors, DEVICE_TEXT_BYTES, "compiling (%.*s)", (int)strcspn(problem->text, "\n"),
               problem->text);
    free(slots);
    return has_run || problem->is_lasting;
}
