/* GPUs that share the host's memory, and GPUs with a watchdog. PoCL poses as each, and runs a fixture. */
#include "driver_hooks.h"
#include "tally.h"

#include "runtime/device/registry.h"

#include <stdarg.h>
#include <unistd.h>

#include <cmocka.h>

enum { LENGTH = 256 * KIB, SLOW_MICROS_PER_ITEM = 1 };

static Problem problem;
static Translation *translation;
static Registry *registry;
static Device *device;
static Program *program;
static Tally tally;
static size_t direct_bytes, kernel_count, most_items;

static void count_direct_bytes(const void *host, size_t bytes)
{
    if ((uintptr_t)host - (uintptr_t)tally.numbers < TOY_ARRAYS * LENGTH * sizeof(int32_t))
        direct_bytes += bytes;
}

static void count_kernel(size_t items)
{
    kernel_count++;
    most_items = items > most_items ? items : most_items;
}

static void count_slow_kernel(size_t items)
{
    count_kernel(items);
    usleep(items * SLOW_MICROS_PER_ITEM);
}

static void open_as(int pose)
{
    driver_hooks.pose = pose;
    driver_hooks.note_copy = count_direct_bytes;
    driver_hooks.note_kernel = count_kernel;
    registry = registry_new(&(RegistrySettings){.cache_folder = BUILD_DIR "/kernel-cache"}, &problem);
    device = registry_find(registry, "Portable");
    assert_true(device && device_open(device, &problem));
    program = program_new(translation, &problem);
    tally_init(&tally, translation, LENGTH);
}

static int close_device(void **state)
{
    (void)state;
    program_free(program);
    registry_free(registry, &tally.host);
    tally_destroy(&tally);
    return 0;
}

static void launch(int passes)
{
    direct_bytes = kernel_count = most_items = 0;
    LaunchRequest request = tally_request(&tally, device, FORCED_PLAIN);
    request.passes = passes;
    assert_true(launch_run(program, &request, &(LaunchReport){0}, &problem));
}

static void an_integrated_gpu_copies_straight_from_the_arrays(void **state)
{
    (void)state;
    open_as(POSE_INTEGRATED_GPU);
    launch(1);
    /* Two arrays go up, and two come down. */
    assert_int_equal(direct_bytes, 4 * LENGTH * sizeof(int32_t));
    assert_true(tally_shows(&tally, 1));
}

static void a_discrete_gpu_is_staged(void **state)
{
    (void)state;
    open_as(POSE_DISCRETE_GPU);
    launch(1);
    assert_int_equal(direct_bytes, 0);
    assert_int_equal(kernel_count, 1);
    assert_true(tally_shows(&tally, 1));
}

static void a_long_kernel_runs_in_pieces_on_a_gpu(void **state)
{
    (void)state;
    open_as(POSE_DISCRETE_GPU);
    driver_hooks.note_kernel = count_slow_kernel;
    launch(2);
    launch(2);
    assert_true(kernel_count >= 8);
    assert_true(most_items <= LENGTH / 4);
    assert_true(tally_shows(&tally, 4));
}

static void a_long_kernel_stays_whole_on_a_cpu(void **state)
{
    (void)state;
    open_as(POSE_NONE);
    driver_hooks.note_kernel = count_slow_kernel;
    launch(1);
    launch(1);
    assert_int_equal(kernel_count, 1);
    assert_true(tally_shows(&tally, 2));
}

static void a_rewrite_that_does_not_compile_gives_way_when_no_tuner_is_left(void **state)
{
    (void)state;
    open_as(POSE_NONE);
    launch(1);
    VariantSet *set = program->variants.sets;
    assert_true(variant_set_seek_rewrites(set, &program->idle_workspaces->footprints.facts, &problem));
    for (int i = 0; i < set->rewrite_count; i++)
        set->rewritten[i]->variant->source = "no program";
    set->tuners.count = MAX_TUNERS;
    LaunchRequest request = tally_request(&tally, device, 0);
    assert_true(launch_run(program, &request, &(LaunchReport){0}, &problem));
    assert_int_not_equal(set->rejected, 0);
    assert_true(tally_shows(&tally, 2));
}

int main(void)
{
    driver_hooks_install();
    translation = tally_translate(&(Failure){0});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(an_integrated_gpu_copies_straight_from_the_arrays, close_device),
        cmocka_unit_test_teardown(a_discrete_gpu_is_staged, close_device),
        cmocka_unit_test_teardown(a_long_kernel_runs_in_pieces_on_a_gpu, close_device),
        cmocka_unit_test_teardown(a_long_kernel_stays_whole_on_a_cpu, close_device),
        cmocka_unit_test_teardown(a_rewrite_that_does_not_compile_gives_way_when_no_tuner_is_left,
                                  close_device),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    translation_free(translation);
    return failures;
}
