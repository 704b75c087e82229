/* Threads share one program of the fixture, one device and its locks. tests/runtime/races runs this under
 * ThreadSanitizer. */
#include "tally.h"

#include "runtime/device/registry.h"

#include <stdarg.h>

#include <cmocka.h>

enum { THREADS = 6, LAUNCHES = 30, RUN_LENGTH = 200, MAX_ROUNDS = 1000 };

typedef struct {
    Translation *translation;
    Registry *registry;
    Device *device;
    Program *program;
} Shared;

typedef struct {
    pthread_t thread;
    Program *program;
    Tally tally;
    LaunchRequest request;
    int runs;
    bool has_posted;
    Problem problem;
} Launcher;

static Launcher launchers[THREADS];
/* These are relaxed, so that they hide no race by ordering the threads. */
static atomic_int challengers_built;
static atomic_bool is_over;

static Shared share(Translation *translation)
{
    Problem problem = {0};
    assert_non_null(translation);
    Registry *registry =
        registry_new(&(RegistrySettings){.cache_folder = BUILD_DIR "/kernel-cache"}, &problem);
    Device *device = registry_find(registry, "cpu");
    assert_non_null(device);
    return (Shared){translation, registry, device, program_new(translation, &problem)};
}

static void start(int index, const Shared *shared, int32_t length, unsigned forced, void *(*run)(void *))
{
    Launcher *launcher = &launchers[index];
    *launcher = (Launcher){.program = shared->program};
    tally_init(&launcher->tally, shared->translation, length);
    launcher->request = tally_request(&launcher->tally, shared->device, forced);
    assert_int_equal(pthread_create(&launcher->thread, NULL, run, launcher), 0);
}

static void join_launchers(void)
{
    for (int i = 0; i < THREADS; i++)
        pthread_join(launchers[i].thread, NULL);
}

/* The program goes first, while the submitters may still hold launches of it. */
static void finish(Shared *shared)
{
    program_free(shared->program);
    for (Launcher *launcher = launchers; launcher < launchers + THREADS; launcher++) {
        assert_string_equal(launcher->problem.text, "");
        assert_true(!launcher->request.batch || tally_pull_all(&launcher->tally, &launcher->problem));
        tally_let_go(&launcher->tally, &launcher->request);
    }
    registry_free(shared->registry, &launchers[0].tally.host);
    for (Launcher *launcher = launchers; launcher < launchers + THREADS; launcher++) {
        assert_true(launcher->runs >= LAUNCHES && tally_shows(&launcher->tally, launcher->runs));
        tally_destroy(&launcher->tally);
    }
    translation_free(shared->translation);
}

static bool launch(Launcher *launcher, int count)
{
    for (int i = 0; i < count; i++, launcher->runs++) {
        LaunchReport report;
        if (!device_open(launcher->request.device, &launcher->problem) ||
            !launch_run(launcher->program, &launcher->request, &report, &launcher->problem))
            return false;
        program_build(launcher->program, report.build);
        timing_release(report.timing);
    }
    return true;
}

static void *launch_repeatedly(void *data)
{
    launch(data, LAUNCHES);
    return NULL;
}

static void threads_share_a_program(void **state)
{
    (void)state;
    static const unsigned FORCED[] = {0, FORCED_COPIES, FORCED_COPIES | FORCED_SLICES};
    Shared shared = share(tally_translate(&(Failure){0}));
    for (int i = 0; i < THREADS; i++)
        start(i, &shared, i < THREADS / 2 ? 1024 : 640 * KIB, FORCED[i % COUNT_OF(FORCED)],
              launch_repeatedly);
    join_launchers();
    finish(&shared);
}

/* A launch is posted once one like it has been timed and found short, which a busy machine may prevent for a
 * while. Asking for more times has the caller enqueue between the submitter's launches. */
static void *queue_launches(void *data)
{
    Launcher *launcher = data;
    Problem *problem = &launcher->problem;
    if (!device_open(launcher->request.device, problem) ||
        !tally_keep(&launcher->tally, &launcher->request, problem))
        return NULL;
    Batch *batch = launcher->request.batch;
    bool is_forced = launcher->request.forced & FORCED_COPIES;
    for (int round = 0; round < 2 || (is_forced && !launcher->has_posted && round < MAX_ROUNDS); round++) {
        if (!launch(launcher, 2) || !tally_pull_all(&launcher->tally, problem))
            return NULL;
        launcher->has_posted = batch->stream->submitter != NULL;
    }
    if (launch(launcher, RUN_LENGTH)) {
        batch->timed_until = batch->queued + 2;
        launch(launcher, RUN_LENGTH);
    }
    return NULL;
}

static void submitters_and_callers_queue_one_kernel(void **state)
{
    (void)state;
    Shared shared = share(tally_translate_safe(&(Failure){0}));
    for (int i = 0; i < THREADS; i++)
        start(i, &shared, 64, i % 3 ? FORCED_COPIES : 0, queue_launches);
    join_launchers();
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(launchers[i].has_posted, i % 3 != 0);
    finish(&shared);
}

/* It does what Java's threads do: it builds challengers, and saves kernels in the disk cache. It also makes
 * builds look free, so that the tuner asks for them soon. */
static void *build_in_background(void *data)
{
    VariantCache *cache = data;
    while (!atomic_load_explicit(&is_over, memory_order_relaxed)) {
        mutex_lock(&cache->mutex);
        for (VariantSet *set = cache->sets; set; set = set->next)
            set->build_nanos = 0;
        int32_t count = cache->build_count;
        mutex_unlock(&cache->mutex);
        if (variant_cache_build_challenger(cache))
            atomic_fetch_add_explicit(&challengers_built, 1, memory_order_relaxed);
        for (int32_t number = 1; number <= count; number++)
            build_save((Build *)variant_cache_find(cache, number));
        thread_sleep(MILLISECOND);
    }
    return NULL;
}

static void *launch_until_challenged(void *data)
{
    Launcher *launcher = data;
    if ((launcher - launchers) % 2 && !(device_open(launcher->request.device, &launcher->problem) &&
                                        tally_keep(&launcher->tally, &launcher->request, &launcher->problem)))
        return NULL;
    for (int round = 0;
         round < MAX_ROUNDS && !atomic_load_explicit(&challengers_built, memory_order_relaxed) &&
         launch(launcher, 1);
         round++)
        thread_sleep(20L * MILLISECOND);
    launch(launcher, LAUNCHES);
    return NULL;
}

static void challengers_are_built_during_launches(void **state)
{
    (void)state;
    Shared shared = share(tally_translate(&(Failure){0}));
    pthread_t builders[2];
    for (size_t i = 0; i < COUNT_OF(builders); i++)
        assert_int_equal(pthread_create(&builders[i], NULL, build_in_background, &shared.program->variants),
                         0);
    for (int i = 0; i < THREADS; i++)
        start(i, &shared, 256 * KIB, 0, launch_until_challenged);
    join_launchers();
    is_over = true;
    for (size_t i = 0; i < COUNT_OF(builders); i++)
        pthread_join(builders[i], NULL);
    finish(&shared);
    assert_true(challengers_built > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_share_a_program),
        cmocka_unit_test(submitters_and_callers_queue_one_kernel),
        cmocka_unit_test(challengers_are_built_during_launches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
