/* Fails each driver call and each allocation in turn, from translating the fixture to freeing the devices.
 * A launch must then give the right answer, or a message and the truth about whether anything has changed,
 * and nothing may leak. */
#include "driver_hooks.h"
#include "failing_calls.h"
#include "tally.h"

#include "runtime/device/registry.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { LAUNCHES = 3 };

static int posting_trials;

/* Says whether every launch succeeded. */
typedef bool Launches(Program *program, Tally *tally, LaunchRequest *request, Problem *problem);

typedef struct {
    Launches *launches;
    int32_t length;
    unsigned forced;
    int64_t memory_cap;
    bool cannot_fault, is_kept;
} Scenario;

static bool launch_singly(Program *program, Tally *tally, LaunchRequest *request, Problem *problem)
{
    int runs = 0;
    for (int i = 0; i < LAUNCHES; i++) {
        problem_clear(problem);
        LaunchReport report;
        bool is_done = launch_run(program, request, &report, problem);
        assert_true(is_done ? !report.fault.site : problem->text[0] != '\0');
        if (!is_done && report.has_changed)
            return false;
        runs += is_done;
        assert_true(tally_shows(tally, runs));
    }
    return runs == LAUNCHES;
}

static bool queue(Program *program, const LaunchRequest *request, Problem *problem)
{
    LaunchReport report;
    bool is_done = launch_run(program, request, &report, problem);
    timing_release(report.timing);
    return is_done;
}

static bool ends_with(const Tally *tally, int runs, Problem *problem)
{
    if (!tally_pull_all(tally, problem))
        return false;
    assert_true(tally_shows(tally, runs));
    return true;
}

static bool launch_steps(Program *program, Tally *tally, LaunchRequest *request, Problem *problem)
{
    for (request->step = 0; request->step < LAUNCHES; request->step++)
        if (!queue(program, request, problem))
            return false;
    return ends_with(tally, LAUNCHES, problem);
}

static bool launch_kept(Program *program, Tally *tally, LaunchRequest *request, Problem *problem)
{
    for (int i = 0; i < LAUNCHES; i++)
        if (!queue(program, request, problem))
            return false;
    return ends_with(tally, LAUNCHES, problem);
}

/* Only launches that are known to be short go to the submitter, so a busy machine may need several tries. */
static bool launch_posted(Program *program, Tally *tally, LaunchRequest *request, Problem *problem)
{
    int runs = 0;
    for (int try = 0; try < LAUNCHES && !request->batch->stream->submitter; try++, runs += 2)
        if (!queue(program, request, problem) || !batch_wait(request->batch, problem) ||
            !queue(program, request, problem))
            return false;
    posting_trials += request->batch->stream->submitter != NULL;
    return queue(program, request, problem) && ends_with(tally, runs + 1, problem);
}

/* Pulls the middle of each array, and has it uploaded again. */
static bool launch_on_ranges(Program *program, Tally *tally, LaunchRequest *request, Problem *problem)
{
    Span middle = {tally->length, 2L * tally->length};
    SpanSet set = span_set_of(&middle);
    if (!queue(program, request, problem))
        return false;
    for (uint32_t i = 0; i < TOY_ARRAYS; i++)
        if (!tally_pull(tally, tally->residents[i], i, middle, problem) ||
            !resident_mark_stale(tally->residents[i], &set, problem))
            return false;
    return queue(program, request, problem) && ends_with(tally, 2, problem);
}

/* Saves what one launch wrote on the device, and takes that back after another. */
static bool launch_and_undo(Program *program, Tally *tally, LaunchRequest *request, Problem *problem)
{
    Span all = {0, tally->residents[0]->bytes};
    Resident *spares[TOY_ARRAYS] = {0};
    bool is_done = queue(program, request, problem);
    for (int i = 0; is_done && i < TOY_ARRAYS; i++) {
        spares[i] = resident_new(request->device, all.end, false, problem);
        is_done = spares[i] && resident_save(tally->residents[i], spares[i], all, request->batch, problem);
    }
    is_done = is_done && queue(program, request, problem);
    for (uint32_t i = 0; i < TOY_ARRAYS && spares[i]; i++) {
        is_done = is_done && tally_pull(tally, spares[i], i, all, problem);
        resident_free(spares[i]);
    }
    assert_true(!is_done || tally_shows(tally, 1));
    return is_done;
}

static bool run_scenario(const void *data)
{
    const Scenario *scenario = data;
    Failure failure = {0};
    Translation *translation =
        scenario->cannot_fault ? tally_translate_safe(&failure) : tally_translate(&failure);
    if (!translation) {
        assert_int_equal(failure.kind, FAILURE_NO_MEMORY);
        return false;
    }
    Tally tally;
    tally_init(&tally, translation, scenario->length);
    Problem problem;
    problem_clear(&problem);
    Registry *registry = registry_new(
        &(RegistrySettings){.cache_folder = BUILD_DIR "/kernel-cache", .memory_cap = scenario->memory_cap},
        &problem);
    Device *device = registry ? registry_find(registry, "cpu") : NULL;
    Program *program = device && device_open(device, &problem) ? program_new(translation, &problem) : NULL;
    LaunchRequest request = tally_request(&tally, device, scenario->forced | FORCED_PLAIN);
    bool is_done = program && (!scenario->is_kept || tally_keep(&tally, &request, &problem)) &&
                   scenario->launches(program, &tally, &request, &problem);
    assert_true(is_done || !program || !scenario->is_kept || problem.text[0] != '\0');
    tally_let_go(&tally, &request);
    if (program)
        program_free(program);
    if (device)
        assert_int_equal(device->pool.used_bytes, 0);
    registry_free(registry, &tally.host);
    tally_destroy(&tally);
    translation_free(translation);
    assert_int_equal(driver_hooks.live_objects, 0);
    return is_done;
}

static void sweep(void **state)
{
    sweep_run((Sweep){.trial = run_scenario, .data = *state});
}

static void sweep_submitter(void **state)
{
    sweep(state);
    assert_true(posting_trials > 0);
}

/* A mishap is no wrong answer, so it must not get the device left out. */
static bool run_self_test(const void *unused)
{
    (void)unused;
    Problem problem;
    problem_clear(&problem);
    Registry *registry = registry_new(&(RegistrySettings){.forced = FORCED_UNTESTED}, &problem);
    Device *device = registry ? registry_find(registry, "cpu") : NULL;
    bool has_passed = device && device->verdict.kind == VERDICT_TRUSTED;
    assert_true(!registry || !strstr(registry_omissions(registry), "failed jcl's self-test"));
    registry_free(registry, NULL);
    assert_int_equal(driver_hooks.live_objects, 0);
    return has_passed;
}

static void sweep_self_test(void **state)
{
    (void)state;
    sweep_run((Sweep){.trial = run_self_test});
}

int main(void)
{
    driver_hooks_install();
    driver_hooks.should_fail = should_fail;
    const struct CMUnitTest tests[] = {
        {"in place", sweep, NULL, NULL, &(Scenario){launch_singly, .length = 1024}},
        {"staged", sweep, NULL, NULL, &(Scenario){launch_singly, 1024, .forced = FORCED_COPIES}},
        {"shared", sweep, NULL, NULL,
         &(Scenario){launch_singly, 1024, .forced = FORCED_COPIES | FORCED_SHORTCUT}},
        {"locked and sliced", sweep, NULL, NULL,
         &(Scenario){launch_singly, 80 * KIB, .forced = FORCED_COPIES | FORCED_SLICES}},
        {"windowed", sweep, NULL, NULL, &(Scenario){launch_singly, 80 * KIB, .memory_cap = 800 * KIB}},
        {"in pieces", sweep, NULL, NULL,
         &(Scenario){launch_singly, 768, .forced = FORCED_COPIES | FORCED_PIECES}},
        {"batch", sweep, NULL, NULL, &(Scenario){launch_steps, 1024, .is_kept = true}},
        {"kept", sweep, NULL, NULL, &(Scenario){launch_kept, 1024, .is_kept = true}},
        {"posted", sweep_submitter, NULL, NULL,
         &(Scenario){launch_posted, 1024, FORCED_COPIES, .cannot_fault = true, .is_kept = true}},
        {"ranges", sweep, NULL, NULL,
         &(Scenario){launch_on_ranges, 1024, .cannot_fault = true, .is_kept = true}},
        {"undone", sweep, NULL, NULL,
         &(Scenario){launch_and_undo, 1024, .cannot_fault = true, .is_kept = true}},
        cmocka_unit_test(sweep_self_test),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
