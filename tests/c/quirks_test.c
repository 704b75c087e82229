/* The table of quirks gives each driver its own, by name and version. */
#include "runtime/opencl/quirk_table.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

static const char METHOD[] = "POCL_WORK_GROUP_METHOD";

static DriverDescription describe(const char *platform, const char *version, DeviceType type)
{
    DriverDescription driver = {.facts.type = type};
    (void)snprintf(driver.facts.platform_name, DEVICE_TEXT_BYTES, "%s", platform);
    (void)snprintf(driver.facts.platform_version, DEVICE_TEXT_BYTES, "%s", version);
    quirks_prepare_platform(&driver.facts);
    quirks_look_up(&driver);
    return driver;
}

static DriverDescription pocl(const char *version)
{
    return describe("Portable Computing Language", version, DEVICE_CPU);
}

static void only_versions_with_cbs_get_it(void **state)
{
    (void)state;
    unsetenv(METHOD);
    pocl("OpenCL 3.0 PoCL 3.1+debian  Linux, None+Asserts, RELOC, SPIR, LLVM 15.0.6");
    describe("NVIDIA CUDA", "OpenCL 3.0 CUDA 5.4.131", DEVICE_GPU);
    assert_null(getenv(METHOD));
    assert_true(pocl("OpenCL 3.0 PoCL 5.0  Linux, Release").target.needs_barrier_with_private_arrays);
    assert_string_equal(getenv(METHOD), "cbs");
    assert_false(pocl("OpenCL 3.0 PoCL 3.1+debian  Linux").target.needs_barrier_with_private_arrays);
}

static void version_7_loses_its_faulty_optimisations(void **state)
{
    (void)state;
    static const char RELOADS[] = "POCL_PREGION_VALUE_REMAT";
    unsetenv(RELOADS);
    DriverDescription earlier = pocl("OpenCL 3.0 PoCL 6.0  Linux");
    assert_null(getenv(RELOADS));
    DriverDescription later = pocl("OpenCL 3.0 PoCL 7.1  Linux");
    assert_string_not_equal(earlier.options, later.options);
    assert_string_equal(getenv(RELOADS), "0");
    assert_string_equal(getenv("POCL_FORCE_PARALLEL_OUTER_LOOP"), "0");
}

static void the_users_choice_stays(void **state)
{
    (void)state;
    setenv(METHOD, "loopvec", 1);
    assert_false(pocl("OpenCL 3.0 PoCL 5.0  Linux").target.needs_barrier_with_private_arrays);
    assert_string_equal(getenv(METHOD), "loopvec");
}

static void only_tested_versions_skip_the_self_test(void **state)
{
    (void)state;
    assert_true(pocl("OpenCL 3.0 PoCL 5.0").quirks & QUIRK_IS_TESTED);
    assert_false(pocl("OpenCL 3.0 PoCL 6.0").quirks & QUIRK_IS_TESTED);
    assert_false(pocl("OpenCL 3.0 PoCL 8.0").quirks & QUIRK_IS_TESTED);
    assert_false(describe("Intel(R) OpenCL Graphics", "OpenCL 3.0", DEVICE_GPU).quirks & QUIRK_IS_TESTED);
}

static void quirks_of_a_cpu_stay_off_the_same_drivers_gpu(void **state)
{
    (void)state;
    assert_true(pocl("OpenCL 3.0 PoCL 3.1").quirks & QUIRK_RUNS_IN_PLACE);
    assert_int_equal(describe("Portable Computing Language", "OpenCL 3.0 PoCL 3.1", DEVICE_GPU).quirks, 0);
    assert_false(describe("Intel(R) OpenCL", "OpenCL 3.0 LINUX", DEVICE_CPU).quirks & QUIRK_RUNS_IN_PLACE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_versions_with_cbs_get_it),
        cmocka_unit_test(version_7_loses_its_faulty_optimisations),
        cmocka_unit_test(the_users_choice_stays),
        cmocka_unit_test(only_tested_versions_skip_the_self_test),
        cmocka_unit_test(quirks_of_a_cpu_stay_off_the_same_drivers_gpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
