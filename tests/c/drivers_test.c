/* Which drivers and devices are taken, what is said of the others, and what a driver may do to the process.
 */
#include "files.h"

#include "runtime/device/registry.h"
#include "runtime/opencl/calls.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

static const char MOCK[] = BUILD_DIR "/libmock_driver.so";
static const char NVIDIA_MOCK[] = BUILD_DIR "/libnvidia_mock.so";
static const char NO_LIBRARY[] = SOURCE_DIR "/README.md";

static Registry *registry_of(void **state, const char *library, const char *flaw)
{
    setenv("OCL_ICD_VENDORS", library, 1);
    setenv("MOCK_DRIVER", flaw, 1);
    *state = registry_new(&(RegistrySettings){0}, &(Problem){0});
    return *state;
}

/* Of a folder with an .icd file for each library. The list ends with null. */
static Registry *registry_of_all(void **state, const char *const *libraries, const char *flaw)
{
    char folder[] = BUILD_DIR "/vendors-XXXXXX";
    char paths[4][MAX_PATH_BYTES];
    assert_non_null(mkdtemp(folder));
    size_t count = 0;
    for (; libraries[count]; count++) {
        (void)snprintf(paths[count], sizeof paths[count], "%s/%zu.icd", folder, count);
        file_write(paths[count], libraries[count], strlen(libraries[count]));
    }
    Registry *registry = registry_of(state, folder, flaw);
    registry_list(registry, (Device *[MAX_DEVICES]){0});
    while (count > 0)
        unlink(paths[--count]);
    rmdir(folder);
    return registry;
}

static bool flag_of(const char *library, const char *name)
{
    void *mock = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    bool flag = *(const bool *)dlsym(mock, name);
    dlclose(mock);
    return flag;
}

static Device *open_device(Registry *registry, const char *wish, bool is_through_loader)
{
    Device *device = registry_find(registry, wish);
    assert_non_null(device);
    assert_true(device_open(device, &(Problem){0}));
    assert_int_equal(calls_of(device->context) != own_calls_of(device->context), is_through_loader);
    assert_int_equal(strcmp(device->driver.facts.library, "libOpenCL.so.1") == 0, is_through_loader);
    return device;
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

static void assert_never_has_a_handler(void **state)
{
    registry_free(*state, NULL);
    *state = NULL;
    void *mock = dlopen(MOCK, RTLD_LAZY | RTLD_NOLOAD);
    assert_true(*(const int *)dlsym(mock, "mock_attempts") >= 10);
    dlclose(mock);
    assert_false(flag_of(MOCK, "mock_had_handler"));

    /* The host's own threads still can. */
    void (*before)(int) = signal(SIGFPE, SIG_IGN);
    assert_true(signal(SIGFPE, before) == SIG_IGN);
}

static void a_driver_behind_the_loader_never_has_a_signal_handler(void **state)
{
    open_device(registry_of(state, MOCK, "tested"), NULL, true);
    assert_never_has_a_handler(state);
}

static void nor_has_one_that_the_loader_passes_over(void **state)
{
    open_device(registry_of(state, MOCK, "tested, unknown to loaders"), NULL, false);
    assert_never_has_a_handler(state);
}

static void nvidia_keeps_its_privileges_beside_a_guarded_driver(void **state)
{
    bool has_privileges = prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) == 0;
    Registry *registry = registry_of_all(state, (const char *[]){MOCK, NVIDIA_MOCK, NULL}, "tested");
    assert_false(open_device(registry, "NVIDIA", true)->driver.facts.has_watchdog);
    Device *devices[MAX_DEVICES];
    assert_int_equal(registry_list(registry, devices), 2);
    assert_true(device_open(devices[0], &(Problem){0}) && device_open(devices[1], &(Problem){0}));
    assert_int_equal(flag_of(NVIDIA_MOCK, "mock_started_privileged"), has_privileges);
    assert_int_equal(flag_of(NVIDIA_MOCK, "mock_opened_privileged"), has_privileges);
    assert_false(flag_of(MOCK, "mock_started_privileged") || flag_of(MOCK, "mock_opened_privileged"));
    assert_never_has_a_handler(state);
}

static void a_driver_without_an_icd_file_is_found(void **state)
{
    setenv("OCL_ICD_FILENAMES", NVIDIA_MOCK, 1);
    Registry *registry = registry_of_all(state, (const char *[]){NULL}, "display");
    assert_int_equal(registry_list(registry, (Device *[MAX_DEVICES]){0}), 1);
    assert_true(device_open(registry_find(registry, NULL), &(Problem){0}));
    assert_true(registry_find(registry, NULL)->driver.facts.has_watchdog);
    assert_string_equal(registry_omissions(registry), "");
}

static void drivers_behind_and_past_the_loader_work_together(void **state)
{
    setenv("OCL_ICD_FILENAMES", MOCK, 1);
    Registry *registry = registry_of(state, "pocl.icd", "tested, unknown to loaders");
    open_device(registry, "gpu", false);
    open_device(registry, "cpu", true);
}

static void child_processes_get_the_whole_list_of_drivers(void **state)
{
    static const char DRIVERS[] = "libabsent.so:libmissing.so";
    setenv("OCL_ICD_FILENAMES", DRIVERS, 1);
    open_device(registry_of(state, MOCK, "tested, splits the list"), NULL, true);
    assert_string_equal(getenv("OCL_ICD_FILENAMES"), DRIVERS);
}

static void broken_drivers_do_not_harm_a_good_one(void **state)
{
    Registry *registry = registry_of_all(
        state, (const char *[]){NO_LIBRARY, "libabsent.so", "libc.so.6", MOCK, NULL}, "tested");
    open_device(registry, NULL, true);
    assert_non_null(strstr(registry_omissions(registry), "invalid ELF header"));
    assert_non_null(strstr(registry_omissions(registry), "libabsent.so cannot be used"));
    assert_non_null(strstr(registry_omissions(registry), "libc.so.6 cannot be used: it is no OpenCL driver"));
}

static void a_driver_that_reports_errors_gives_no_device(void **state)
{
    assert_left_out(registry_of(state, MOCK, "failing"), "");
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
    assert_true(driver->facts.has_watchdog);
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
    Registry *registry = registry_of(state, NO_LIBRARY, "");
    assert_left_out(registry, "driver " SOURCE_DIR "/README.md cannot be used");
    assert_left_out(registry, "invalid ELF header");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_driver_behind_the_loader_never_has_a_signal_handler, free_registry),
        cmocka_unit_test_teardown(nor_has_one_that_the_loader_passes_over, free_registry),
        cmocka_unit_test_teardown(nvidia_keeps_its_privileges_beside_a_guarded_driver, free_registry),
        cmocka_unit_test_teardown(a_driver_without_an_icd_file_is_found, free_registry),
        cmocka_unit_test_teardown(drivers_behind_and_past_the_loader_work_together, free_registry),
        cmocka_unit_test_teardown(child_processes_get_the_whole_list_of_drivers, free_registry),
        cmocka_unit_test_teardown(broken_drivers_do_not_harm_a_good_one, free_registry),
        cmocka_unit_test_teardown(a_driver_that_reports_errors_gives_no_device, free_registry),
        cmocka_unit_test_teardown(an_unknown_gpu_is_trusted_with_no_more_than_it_claims, free_registry),
        cmocka_unit_test_teardown(a_device_does_not_open_before_its_self_test_has_run, free_registry),
        cmocka_unit_test_teardown(an_empty_table_is_not_called, free_registry),
        cmocka_unit_test_teardown(a_device_without_longs_is_left_out, free_registry),
        cmocka_unit_test_teardown(a_driver_that_does_not_load_is_named_with_the_error, free_registry),
    };
    unsetenv("OCL_ICD_FILENAMES");
    /* A loader looks for drivers only once, so each test has a process of its own. */
    int failures = 0;
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        const struct CMUnitTest one[] = {tests[i]};
        int status = 1;
        if (fork() == 0)
            return cmocka_run_group_tests(one, NULL, NULL);
        failures += wait(&status) < 0 || status != 0;
    }
    return failures;
}
