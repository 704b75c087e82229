/* Which drivers and devices are taken, what is said of the others, and what a driver may do to the process.
 */
#include "runtime/device/registry.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static const char MOCK[] = BUILD_DIR "/libmock_driver.so";

static Registry *registry_of(void **state, const char *library, const char *flaw)
{
    unsetenv("OCL_ICD_FILENAMES");
    setenv("OCL_ICD_VENDORS", library, 1);
    setenv("MOCK_DRIVER", flaw, 1);
    *state = registry_new(&(RegistrySettings){0}, &(Problem){0});
    return *state;
}

static int free_registry(void **state)
{
    registry_free(*state, NULL);
    return 0;
}

static void assert_left_out(Registry *registry, const char *words)
{
    Device *devices[MAX_DEVICES];
    assert_int_equal(registry_list(registry, devices), 0);
    assert_null(registry_find(registry, NULL));
    assert_null(registry_find(registry, "gpu"));
    if (!strstr(registry_omissions(registry), words))
        fail_msg("\"%s\" lacks \"%s\"", registry_omissions(registry), words);
}

static void a_driver_never_has_a_signal_handler(void **state)
{
    Device *device = registry_find(registry_of(state, MOCK, "tested"), NULL);
    assert_non_null(device);
    assert_true(device_open(device, &(Problem){0}));
    registry_free(*state, NULL);
    *state = NULL;
    void *mock = dlopen(MOCK, RTLD_LAZY | RTLD_NOLOAD);
    assert_true(*(const int *)dlsym(mock, "mock_attempts") >= 10);
    assert_false(*(const bool *)dlsym(mock, "mock_had_handler"));
    dlclose(mock);

    /* The host's own threads still can. */
    void (*before)(int) = signal(SIGFPE, SIG_IGN);
    assert_true(signal(SIGFPE, before) == SIG_IGN);
}

static void an_unknown_gpu_is_trusted_with_no_more_than_it_claims(void **state)
{
    Registry *registry = registry_of(state, MOCK, "");
    const DriverDescription *driver = &registry_find(registry, "gpu")->driver;
    assert_string_equal(registry_omissions(registry), "");
    assert_int_equal(driver->quirks, 0);
    assert_false(driver->target.has_long_atomics);
    assert_true(driver->target.has_loose_floats);
    assert_true(driver->target.lacks_device_fence);
}

static void a_device_does_not_open_before_its_self_test_has_run(void **state)
{
    Device *device = registry_find(registry_of(state, MOCK, ""), NULL);
    Problem problem = {0};
    assert_false(device_open(device, &problem));
    assert_non_null(strstr(problem.text, "out of resources"));
    assert_int_equal(device_verdict(device).kind, VERDICT_OPEN);
}

static void an_empty_table_is_not_called(void **state)
{
    assert_left_out(registry_of(state, MOCK, "icd2"), "cl_khr_icd 2.0");
}

static void a_device_without_longs_is_left_out(void **state)
{
    assert_left_out(registry_of(state, MOCK, "embedded"), "no 64-bit integers");
}

static void a_driver_that_does_not_load_is_named_with_the_error(void **state)
{
    Registry *registry = registry_of(state, SOURCE_DIR "/README.md", "");
    assert_left_out(registry, "driver " SOURCE_DIR "/README.md cannot be used");
    assert_left_out(registry, "invalid ELF header");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_driver_never_has_a_signal_handler, free_registry),
        cmocka_unit_test_teardown(an_unknown_gpu_is_trusted_with_no_more_than_it_claims, free_registry),
        cmocka_unit_test_teardown(a_device_does_not_open_before_its_self_test_has_run, free_registry),
        cmocka_unit_test_teardown(an_empty_table_is_not_called, free_registry),
        cmocka_unit_test_teardown(a_device_without_longs_is_left_out, free_registry),
        cmocka_unit_test_teardown(a_driver_that_does_not_load_is_named_with_the_error, free_registry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
