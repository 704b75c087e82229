/* The choices that the runtime makes by timing launches, here with made-up times. */
#include "base/numbers.h"
#include "os/clock.h"
#include "runtime/variants/low_latency.h"
#include "runtime/variants/tuner.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Launches three options, the first launch of each slowed by compiling, and counts how often each ran. */
static void tune_with_copies(const int64_t milliseconds[3], int64_t copy_milliseconds, int launches,
                             int runs[3])
{
    Tuner tuner = {0};
    for (int i = 0; i < launches; i++) {
        TunerPick pick = tuner_pick(&tuner, (TunerOffer){7, 7, 1e6, 200 * MILLISECOND});
        int64_t nanos = (milliseconds[pick.option] + (runs[pick.option]++ ? 0 : 50)) * MILLISECOND;
        tuner_record(
            &tuner, pick,
            (TunerSample){1e6, nanos + copy_milliseconds * MILLISECOND, nanos, copy_milliseconds > 0});
    }
}

static void tune(const int64_t milliseconds[3], int launches, int runs[3])
{
    tune_with_copies(milliseconds, 0, launches, runs);
}

static void the_fastest_option_wins(void **state)
{
    (void)state;
    for (int fastest = 0; fastest < 3; fastest++) {
        int64_t milliseconds[3] = {10, 10, 10};
        int runs[3] = {0};
        milliseconds[fastest] = 9;
        tune(milliseconds, 1000, runs);
        assert_in_range(runs[fastest], 930, 1000);
    }
}

static void a_winner_leaves_the_launches_that_it_cannot_do_their_own_best(void **state)
{
    (void)state;
    static const int64_t MILLISECONDS[3] = {5, 10, 100};
    Tuners tuners = {0};
    int latest[2] = {0};
    for (int i = 0; i < 2000; i++) {
        uint32_t usable = i % 2 ? 6 : 7;
        Tuner *tuner = tuner_for(&tuners, usable, 0);
        TunerPick pick = tuner_pick(tuner, (TunerOffer){usable, 7, 1e6, 200 * MILLISECOND});
        int64_t nanos = MILLISECONDS[pick.option] * MILLISECOND;
        tuner_record(tuner, pick, (TunerSample){1e6, nanos, nanos, false});
        latest[i % 2] = pick.option;
    }
    assert_int_equal(latest[0], 0);
    assert_int_equal(latest[1], 1);
}

static void a_short_life_is_not_spent_on_trials(void **state)
{
    (void)state;
    int runs[3] = {0};
    tune((int64_t[]){1, 1, 1}, 100, runs);
    assert_int_equal(runs[0], 100);
}

static void the_winner_runs_until_its_next_duel(void **state)
{
    (void)state;
    int runs[3] = {0};
    tune((int64_t[]){3, 3, 1}, 1000, runs);
    assert_in_range(runs[1], 1, 3);
}

static void copies_earn_no_trials(void **state)
{
    (void)state;
    int runs[3] = {0};
    tune_with_copies((int64_t[]){2, 2, 1}, 50, 80, runs);
    assert_int_equal(runs[0], 80);
    tune_with_copies((int64_t[]){2, 2, 1}, 50, 1000, runs);
    assert_in_range(runs[2], 800, 1000);
}

static void a_far_slower_option_runs_once(void **state)
{
    (void)state;
    int runs[3] = {0};
    tune((int64_t[]){500, 500, 9000}, 100, runs);
    assert_int_equal(runs[2], 1);
}

static void no_launch_waits_for_a_challenger(void **state)
{
    (void)state;
    Tuner tuner = {0};
    TunerOffer offer = {.usable = 3, .built = 1, .work = 1e6, .price_nanos = 200 * MILLISECOND};
    TunerPick pick;
    for (int i = 0; i < 1000; i++) {
        pick = tuner_pick(&tuner, offer);
        assert_int_equal(pick.option, 0);
        tuner_record(&tuner, pick, (TunerSample){1e6, MILLISECOND, MILLISECOND, false});
    }
    assert_int_equal(pick.awaited, 2);
    offer.built = 3;
    assert_int_equal(tuner_pick(&tuner, offer).option, 1);
}

/* Counts the launches that took the shortcut. The first after each change of way is slow. */
static int race_for(LowLatencyChoice *choice, int launches, int64_t usual_micros, int64_t shortcut_micros)
{
    int shortcuts = 0;
    for (int i = 0; i < launches; i++) {
        bool is_low_latency = choice->is_low_latency;
        int64_t micros = (is_low_latency ? shortcut_micros : usual_micros) + (choice->launches ? 0 : 100);
        low_latency_record(choice, is_low_latency, micros * MICROSECOND);
        shortcuts += is_low_latency;
    }
    return shortcuts;
}

static void the_faster_way_is_kept(void **state)
{
    (void)state;
    assert_in_range(race_for(&(LowLatencyChoice){0}, 10000, 30, 18), 9800, 10000);
    assert_in_range(race_for(&(LowLatencyChoice){0}, 10000, 18, 30), 1, 200);
    assert_in_range(race_for(&(LowLatencyChoice){0}, 10000, 30, 3000), 1, 2);
}

static void a_way_that_becomes_slow_is_left(void **state)
{
    (void)state;
    LowLatencyChoice choice = {0};
    race_for(&choice, 1000, 30, 18);
    assert_in_range(race_for(&choice, 1000, 30, 300), 0, 20);
    assert_in_range(race_for(&choice, 10000, 30, 18), 5000, 10000);
}

static void a_long_launch_takes_no_shortcut(void **state)
{
    (void)state;
    assert_int_equal(race_for(&(LowLatencyChoice){0}, 1000, 1000, 900), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fastest_option_wins),
        cmocka_unit_test(a_winner_leaves_the_launches_that_it_cannot_do_their_own_best),
        cmocka_unit_test(a_short_life_is_not_spent_on_trials),
        cmocka_unit_test(the_winner_runs_until_its_next_duel),
        cmocka_unit_test(copies_earn_no_trials),
        cmocka_unit_test(a_far_slower_option_runs_once),
        cmocka_unit_test(no_launch_waits_for_a_challenger),
        cmocka_unit_test(the_faster_way_is_kept),
        cmocka_unit_test(a_way_that_becomes_slow_is_left),
        cmocka_unit_test(a_long_launch_takes_no_shortcut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
