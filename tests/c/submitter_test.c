/* The thread that hands launches to the driver, here with made-up jobs. */
#include "os/clock.h"
#include "os/threads.h"
#include "runtime/device/submitter.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef struct {
    int ran, in_order, after_failure;
} Counts;

typedef struct {
    Counts *counts;
    int number;
    bool fails;
} Job;

static void count_job(const void *data, Problem *problem)
{
    const Job *job = data;
    job->counts->in_order += job->number == job->counts->ran++;
    job->counts->after_failure += problem->is_set;
    if (job->fails)
        problem_note(problem, "job %d failed", job->number);
}

static void post(Submitter *submitter, Job job)
{
    *(Job *)submitter_reserve(submitter) = job;
    submitter_post(submitter, count_job);
}

static void jobs_run_in_order_also_after_the_thread_has_slept(void **state)
{
    (void)state;
    Submitter *submitter = submitter_new();
    Counts counts = {0};
    Problem problem = {0};
    for (int number = 0; number < 3000;) {
        post(submitter, (Job){&counts, number++, false});
        if (number % 1000)
            continue;
        assert_true(submitter_catch_up(submitter, &problem));
        assert_int_equal(counts.in_order, number);
        thread_sleep(5L * MILLISECOND);
    }
    post(submitter, (Job){&counts, 3000, false});
    submitter_free(submitter);
    assert_int_equal(counts.in_order, 3001);
}

static void a_failure_reaches_the_later_jobs_and_every_wait(void **state)
{
    (void)state;
    Submitter *submitter = submitter_new();
    Counts counts = {0};
    for (int number = 0; number < 10; number++)
        post(submitter, (Job){&counts, number, number == 6});
    for (int wait = 0; wait < 2; wait++) {
        Problem problem = {0};
        assert_false(submitter_catch_up(submitter, &problem));
        assert_string_equal(problem.text, "job 6 failed");
    }
    assert_int_equal(counts.after_failure, 3);
    submitter_free(submitter);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_run_in_order_also_after_the_thread_has_slept),
        cmocka_unit_test(a_failure_reaches_the_later_jobs_and_every_wait),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
