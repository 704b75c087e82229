/* How much the planner finds out about ordinary kernels. random_ir_test.c tests that it is never wrong. */
#include "fixture_host.h"
#include "translate/plan.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { N = 64, AREA = N * N, GROUP = 256, TILE = 16, MAX_ENTRIES = 16 };

/* Both `in` and `out` have `length` elements, and `shared` has GROUP. An empty slice stands for all ids. */
typedef struct {
    const char *method;
    int32_t width, height, length;
    Span slice;
} Launch;

typedef struct {
    uint32_t checks_left;
    MemoryPlan in, out, scratch;
    double work, float_work;
} Findings;

static int64_t length_of(const Launch *launch, int32_t single)
{
    return single == 's' ? GROUP : launch->length;
}

static Findings summarize(const Signature *signature, const Plan *plan)
{
    Findings findings = {.work = plan->work, .float_work = plan->float_work};
    for (uint32_t i = 0; i < signature->sites.count; i++)
        findings.checks_left += !bitset_has(plan->proven, i);
    for (uint32_t i = 0; i < signature->memories.count; i++) {
        const Memory *memory = &signature->memories.items[i];
        if (memory->kind == MEMORY_PRIVATE)
            findings.scratch = plan->memories[i];
        else if (memory->kind == MEMORY_ARRAY)
            *(memory->single == 'i' ? &findings.in : &findings.out) = plan->memories[i];
    }
    return findings;
}

static Findings plan(Launch launch)
{
    Failure failure = {0};
    Translation *translation = fixture_translate(
        &(TranslateOptions){.class_name = "plan/Shapes", .entry = launch.method, .validate = true}, &failure);
    if (!translation) {
        fail_msg("%s: %s", launch.method, failure.reason);
        return (Findings){0};
    }
    const Signature *signature = &translation->signature;
    int64_t parameters[MAX_ENTRIES];
    MemoryFacts memories[MAX_ENTRIES];
    for (uint32_t i = 0; i < signature->parameters.count; i++) {
        const Parameter *parameter = &signature->parameters.items[i];
        parameters[i] = parameter->kind == PARAMETER_LENGTH ? length_of(&launch, parameter->single) : N;
    }
    for (uint32_t i = 0; i < signature->memories.count; i++)
        memories[i] = (MemoryFacts){.length = length_of(&launch, signature->memories.items[i].single)};
    LaunchFacts facts = {
        parameters,
        memories,
        {launch.width, launch.height, 1},
        {launch.height > 1 ? TILE : GROUP, launch.height > 1 ? TILE : 1, 1},
        {launch.slice.end ? launch.slice : (Span){0, launch.width}, {0, launch.height}, {0, 1}},
        {0, 1}};
    Planner *planner = planner_new(translation);
    Findings findings = summarize(signature, planner_plan(planner, &facts));
    planner_free(planner);
    translation_free(translation);
    return findings;
}

static Launch whole(const char *method, int32_t width, int32_t height, int32_t length)
{
    return (Launch){.method = method, .width = width, .height = height, .length = length};
}

static void assert_span(Span span, int64_t first, int64_t end)
{
    assert_int_equal(span.first, first);
    assert_int_equal(span.end, end);
}

static void proves_every_check_but_not_with_one_element_less(void **state)
{
    (void)state;
    const Launch launches[] = {
        whole("run", AREA, 1, AREA),        whole("guarded", AREA, 1, N),    whole("bothArms", N, 1, N),
        whole("triples", N, 1, 3 * N),      whole("product", AREA, 1, AREA), whole("blur", AREA, 1, AREA),
        whole("interior", AREA, 1, AREA),   whole("weighted", N, N, AREA),   whole("wholeRow", N, 1, AREA),
        whole("strides", N, 1, AREA),       whole("triangles", N, 1, N),     whole("search", N, 1, N),
        whole("reductions", AREA, 1, AREA), whole("tiled", N, N, AREA),
    };
    for (size_t i = 0; i < COUNT_OF(launches); i++) {
        Launch shorter = launches[i];
        shorter.length--;
        if (plan(launches[i]).checks_left != 0 || plan(shorter).checks_left == 0)
            fail_msg("%s: %u checks left, and %u with shorter arrays", shorter.method,
                     plan(launches[i]).checks_left, plan(shorter).checks_left);
    }
}

static void a_gather_keeps_only_its_own_check(void **state)
{
    (void)state;
    Findings findings = plan(whole("gather", N, 1, AREA));
    assert_int_equal(findings.checks_left, 1);
    assert_span(findings.in.read, 0, AREA);
    assert_span(findings.out.written, 0, N);
}

static void finds_dense_overwrites(void **state)
{
    (void)state;
    const Launch dense[] = {
        whole("run", N, 1, AREA),      whole("guarded", AREA, 1, AREA), whole("bothArms", N, 1, N),
        whole("triples", N, 1, 3 * N), whole("product", AREA, 1, AREA), whole("weighted", N, N, AREA),
        whole("wholeRow", N, 1, AREA), whole("tiled", N, N, AREA),
    };
    for (size_t i = 0; i < COUNT_OF(dense); i++)
        if (!plan(dense[i]).out.is_overwritten)
            fail_msg("%s is not seen to overwrite", dense[i].method);
    const Launch sparse[] = {whole("oneArm", N, 1, N), whole("twoOfThree", N, 1, 3 * N),
                             whole("interior", AREA, 1, AREA), whole("weighted", N - TILE, N, AREA)};
    for (size_t i = 0; i < COUNT_OF(sparse); i++)
        if (plan(sparse[i]).out.is_overwritten)
            fail_msg("%s is taken to overwrite", sparse[i].method);
}

static void a_slice_touches_its_rows_and_their_halo(void **state)
{
    (void)state;
    const int64_t row = N;
    Span rows = {8 * row, 16 * row};
    Findings blur = plan((Launch){"blur", AREA, 1, AREA, rows});
    assert_span(blur.in.read, 6 * row, 18 * row);
    assert_span(blur.out.written, rows.first, rows.end);
    assert_true(blur.out.is_overwritten);
    assert_span(plan((Launch){"blur", AREA, 1, AREA, {0, row}}).in.read, 0, 3 * row);
    assert_span(plan((Launch){"interior", AREA, 1, AREA, rows}).in.read, 7 * row, 17 * row);
    assert_span(plan((Launch){"product", AREA, 1, AREA, {5, 200}}).out.written, 5, 200);
}

static void bounds_private_arrays(void **state)
{
    (void)state;
    assert_int_equal(plan(whole("scratch", N, 1, N)).scratch.capacity, N + 2);
    assert_int_equal(plan(whole("unboundedScratch", N, 1, N)).scratch.capacity, UINT32_MAX);
}

static void work_follows_the_rounds_of_loops(void **state)
{
    (void)state;
    assert_in_range(plan(whole("run", N, 1, N)).work, 3, 10);
    assert_in_range(plan(whole("product", AREA, 1, AREA)).work, 8 * N, 20 * N);
    assert_in_range(plan(whole("rowSum", N, 1, AREA)).work, 2 * N, 10 * N);
}

/* The planner gives up on running this loop round by round, and must forget what it had counted. */
static void float_work_is_a_part_of_all_work(void **state)
{
    (void)state;
    Findings findings = plan(whole("untilSmall", 1, 1, AREA));
    assert_in_range(findings.float_work, findings.work / 2, findings.work);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(proves_every_check_but_not_with_one_element_less),
        cmocka_unit_test(a_gather_keeps_only_its_own_check),
        cmocka_unit_test(finds_dense_overwrites),
        cmocka_unit_test(a_slice_touches_its_rows_and_their_halo),
        cmocka_unit_test(bounds_private_arrays),
        cmocka_unit_test(work_follows_the_rounds_of_loops),
        cmocka_unit_test(float_work_is_a_part_of_all_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
