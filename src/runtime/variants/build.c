/* Compiles one variant, through the disk cache. */
#include "runtime/variants/build.h"

#include <stdlib.h>
#include <string.h>

Build *build_new(Device *device, const Translation *translation, const VariantRequest *request,
                 Problem *problem)
{
    Failure failure = {0};
    Variant *variant = variant_new(translation, request, &failure);
    if (!variant) {
        problem_note(problem, "%s%s%s", failure.reason, *failure.advice ? "; " : "", failure.advice);
        problem->is_lasting = failure.kind == FAILURE_REFUSED;
        problem->is_internal = failure.kind == FAILURE_INTERNAL;
        return NULL;
    }
    Build *build = problem_allocate(1, sizeof *build, problem);
    int64_t *arguments = problem_allocate(variant->arguments.count, sizeof *arguments, problem);
    if (!build || !arguments) {
        free(arguments);
        free(build);
        variant_free(variant);
        return NULL;
    }
    build->device = device;
    build->target = request->target;
    build->variant = variant;
    build->arguments = arguments;
    mutex_init(&build->compiling);
    build->lock = device_kernel_lock(device, variant->source);
    return build;
}

void build_free(Build *build)
{
    if (!build)
        return;
    while (build->submitted_runs != build->posted_runs)
        thread_yield();
    driver_release_kernel(build->kernel);
    driver_release_program(build->program);
    variant_free(build->variant);
    mutex_destroy(&build->compiling);
    free(build->rejection);
    free(build->arguments);
    free(build);
}

static DriverOptions options_of(const Build *build)
{
    return driver_options(&build->device->driver, &build->target);
}

static char *cache_key(const Build *build)
{
    DriverOptions options = options_of(build);
    return device_cache_key(build->device, options.text, build->variant->source);
}

static bool make_kernel(Build *build, const uint8_t *binary, size_t binary_size, Problem *problem)
{
    const DriverDescription *driver = &build->device->driver;
    DriverOptions options = options_of(build);
    DriverProgram *program = driver_build(build->device->context, driver->id, build->variant->source, binary,
                                          binary_size, options.text, problem);
    build->kernel =
        program ? driver_kernel(program, driver->id, build->variant->kernel_name, &build->facts, problem)
                : NULL;
    if (!build->kernel) {
        driver_release_program(program);
        return false;
    }
    build->program = program;
    build->is_unsaved = !binary;
    build->is_compiled = true;
    return true;
}

/* For free(), or null. */
static uint8_t *read_saved(const Build *build, size_t *size)
{
    char *key = cache_key(build);
    uint8_t *binary = key ? disk_cache_read(&build->device->services->cache, key, size) : NULL;
    free(key);
    return binary;
}

bool build_is_saved(const Build *build)
{
    size_t size;
    uint8_t *binary = read_saved(build, &size);
    bool is_saved = binary != NULL;
    free(binary);
    return is_saved;
}

static bool load(Build *build)
{
    size_t size;
    uint8_t *binary = read_saved(build, &size);
    Problem ignored;
    problem_clear(&ignored);
    bool is_loaded = binary && make_kernel(build, binary, size, &ignored);
    free(binary);
    return is_loaded;
}

bool build_compile(Build *build, Problem *problem)
{
    if (build->is_compiled)
        return true;
    mutex_lock(&build->compiling);
    if (build->rejection)
        problem_note(problem, "%s", build->rejection);
    else if (!build->is_compiled && !load(build) && !make_kernel(build, NULL, 0, problem) &&
             problem->is_lasting)
        build->rejection = strdup(problem->text);
    mutex_unlock(&build->compiling);
    return build->is_compiled;
}

/* To PoCL, making the binary is like a launch, so it too must wait for its turn. */
static uint8_t *fetch_binary(Build *build, size_t *size)
{
    Problem ignored;
    problem_clear(&ignored);
    mutex_lock(&build->lock->mutex);
    bool has_turn = !build->lock->latest || driver_wait(build->lock->latest, &ignored);
    uint8_t *binary = has_turn ? driver_binary(build->program, size) : NULL;
    mutex_unlock(&build->lock->mutex);
    return binary;
}

void build_save(Build *build)
{
    if (!build || !build->is_unsaved || !atomic_exchange(&build->is_unsaved, false))
        return;
    char *key = cache_key(build);
    size_t size;
    uint8_t *binary = key ? fetch_binary(build, &size) : NULL;
    if (binary)
        disk_cache_write(&build->device->services->cache, key, binary, size);
    free(binary);
    free(key);
}
