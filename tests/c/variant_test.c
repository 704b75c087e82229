/* What variant.h promises for targets and launches that the devices at hand do not offer. */
#include "fixture_host.h"
#include "runtime/device/forced.h"
#include "runtime/variants/variant_set.h"
#include "translate/ir/builder.h"
#include "translate/rewrite/premises.h"
#include "translate/variant.h"

#include <locale.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define assert_contains(text, part) assert_non_null(strstr(text, part))

static const Target GPU = {.has_doubles = true,
                           .has_float_denormals = true,
                           .has_exact_float_division = true,
                           .has_long_atomics = true,
                           .argument_bytes = 1024,
                           .local_bytes = 32768};

typedef struct {
    Failure failure;
    Translation translation;
    IrBuilder builder;
    IrValue *id;
    VariantRequest request;
    Variant *variant;
} Kernel;

static int set_up(void **state)
{
    Kernel *kernel = *state = calloc(1, sizeof *kernel);
    kernel->translation =
        (Translation){.arena = {.failure = &kernel->failure}, .signature = {.class_name = "Test"}};
    IrFunction *function = ir_function_new(&kernel->translation.arena, &kernel->translation.signature);
    kernel->translation.function = function;
    kernel->builder = (IrBuilder){.function = function, .block = ir_block_new(function)};
    kernel->id = ir_leaf(function, IR_GLOBAL_ID, IR_INT, 0);
    kernel->request = (VariantRequest){.target = GPU, .validate = true};
    return 0;
}

static int tear_down(void **state)
{
    Kernel *kernel = *state;
    variant_free(kernel->variant);
    arena_release(&kernel->translation.arena);
    free(kernel);
    return 0;
}

static uint32_t add_memory(Kernel *kernel, char element, const char *name, bool is_read)
{
    Signature *signature = &kernel->translation.signature;
    VECTOR_PUSH(&kernel->translation.arena, &signature->memories,
                (Memory){.element = element, .is_read = is_read, .is_written = true, .name = name});
    return signature->memories.count - 1;
}

static IrValue *add_parameter(Kernel *kernel, char type)
{
    Signature *signature = &kernel->translation.signature;
    VECTOR_PUSH(&kernel->translation.arena, &signature->parameters, (Parameter){.type = type});
    return ir_leaf(kernel->builder.function, IR_PARAMETER, ir_type_of(type), signature->parameters.count - 1);
}

static void end_with(Kernel *kernel, IrOp op, uint32_t memory, IrValue *value)
{
    ir_emit(&kernel->builder, op, op == IR_STORE ? IR_VOID : value->type, memory, 2,
            (IrValue *[]){kernel->id, value});
    ir_emit(&kernel->builder, IR_RETURN, IR_VOID, 0, 0, NULL);
}

/* The source, or else the reason for the refusal. */
static const char *outcome(Kernel *kernel)
{
    variant_free(kernel->variant);
    kernel->variant = variant_new(&kernel->translation, &kernel->request, &kernel->failure);
    if (kernel->variant)
        return kernel->variant->source;
    assert_int_equal(kernel->failure.kind, FAILURE_REFUSED);
    return kernel->failure.reason;
}

static void divide_floats(Kernel *kernel)
{
    IrValue *third = ir_binary(&kernel->builder, IR_DIV, add_parameter(kernel, 'F'),
                               ir_real(kernel->builder.function, IR_FLOAT, 1.7));
    end_with(kernel, IR_STORE, add_memory(kernel, 'F', "out", false), third);
}

static void float_division_is_always_exact(void **state)
{
    Kernel *kernel = *state;
    divide_floats(kernel);
    assert_contains(outcome(kernel), "argument / 1.7f");
    kernel->request.target.has_exact_float_division = false;
    assert_contains(outcome(kernel), "convert_double(argument) / convert_double(1.7f)");
    kernel->request.target.has_doubles = false;
    assert_contains(outcome(kernel), "jcl_exact_quotient(argument, 1.7f)");
    kernel->request.target.has_exact_float_division = true;
    kernel->request.target.has_float_denormals = false;
    assert_contains(outcome(kernel), "jcl_float_quotient(argument, 1.7f)");
}

static void fast_division_runs_anywhere(void **state)
{
    Kernel *kernel = *state;
    kernel->builder.is_fast = true;
    divide_floats(kernel);
    kernel->request.target = (Target){.argument_bytes = 256};
    assert_contains(outcome(kernel), "native_divide(argument, 1.7f)");
    kernel->request.target.is_cpu = true;
    assert_contains(outcome(kernel), "argument / 1.7f");
}

static void a_fast_reciprocal_root_is_one_instruction_on_a_gpu(void **state)
{
    Kernel *kernel = *state;
    IrBuilder *ir = &kernel->builder;
    ir->is_fast = true;
    IrValue *root = ir_unary(ir, IR_SQRT, ir_convert(ir, IR_DOUBLE, add_parameter(kernel, 'F')));
    IrValue *inverse = ir_binary(ir, IR_DIV, ir_real(ir->function, IR_DOUBLE, 1), root);
    end_with(kernel, IR_STORE, add_memory(kernel, 'F', "out", false), ir_convert(ir, IR_FLOAT, inverse));
    assert_contains(outcome(kernel), "rsqrt.approx.ftz.f32");
    kernel->request.target.is_cpu = true;
    assert_contains(outcome(kernel), "= rsqrt(argument);");
}

static void only_a_grid_takes_the_drivers_offset(void **state)
{
    Kernel *kernel = *state;
    kernel->request.target.is_cpu = true;
    end_with(kernel, IR_STORE, add_memory(kernel, 'I', "out", false),
             ir_leaf(kernel->builder.function, IR_GLOBAL_ID, IR_INT, 1));
    outcome(kernel);
    assert_true(kernel->variant->takes_driver_offset);

    Translation *line =
        fixture_translate(&(TranslateOptions){.class_name = "teams/Rows", .entry = "run"}, &kernel->failure);
    Variant *variant = variant_new(line, &kernel->request, &kernel->failure);
    assert_true(variant->can_fault);
    assert_false(variant->takes_driver_offset);
    variant_free(variant);
    translation_free(line);
}

static void a_smaller_gpu_needs_fewer_work_items(void **state)
{
    Kernel *kernel = *state;
    end_with(kernel, IR_STORE, add_memory(kernel, 'I', "out", false), kernel->id);
    Rewrites candidates[MAX_CANDIDATES];
    kernel->request.target.compute_units = 132;
    assert_true(variant_candidates(&kernel->translation, &kernel->request, FORCE_NOTHING, candidates,
                                   &(Failure){0}) > 0);
    assert_in_range(candidates[0].least_work_items, 120000, 1 << 17);
    kernel->request.target.compute_units = 8;
    assert_true(variant_candidates(&kernel->translation, &kernel->request, FORCE_NOTHING, candidates,
                                   &(Failure){0}) > 0);
    assert_int_equal(candidates[0].least_work_items, 8 * 1024);
}

static uint32_t gpu_lanes_with_sines(Kernel *kernel, int count)
{
    IrBuilder *ir = &kernel->builder;
    IrValue *value = ir_convert(ir, IR_DOUBLE, kernel->id);
    for (int k = 0; k < count; k++)
        value = ir_unary(ir, IR_SIN, value);
    end_with(kernel, IR_STORE, add_memory(kernel, 'D', "out", false), value);
    Rewrites candidates[MAX_CANDIDATES] = {0};
    variant_candidates(&kernel->translation, &kernel->request, FORCE_NOTHING, candidates, &(Failure){0});
    return candidates[0].lanes;
}

static void a_gpu_gets_lanes_for_a_few_math_functions(void **state)
{
    assert_int_equal(gpu_lanes_with_sines(*state, 8), 4);
}

static void a_gpu_gets_no_lanes_for_many_math_functions(void **state)
{
    assert_in_range(gpu_lanes_with_sines(*state, 9), 0, 1);
}

static void only_products_that_may_be_constant_are_hidden(void **state)
{
    Kernel *kernel = *state;
    IrBuilder *ir = &kernel->builder;
    IrValue *factor = ir_real(ir->function, IR_FLOAT, 1.7);
    IrValue *of_argument = ir_binary(ir, IR_MUL, add_parameter(kernel, 'F'), factor);
    IrValue *of_integer = ir_binary(ir, IR_MUL, ir_convert(ir, IR_FLOAT, kernel->id), factor);
    end_with(kernel, IR_STORE, add_memory(kernel, 'F', "out", false),
             ir_binary(ir, IR_ADD, of_argument, of_integer));
    assert_null(strstr(outcome(kernel), "fma("));
    kernel->request.target.fuses_constant_products = true;
    assert_contains(outcome(kernel), "argument * 1.7f + fma(");
}

static void no_quotient_is_left_for_the_driver_to_turn_into_a_product(void **state)
{
    Kernel *kernel = *state;
    IrBuilder *ir = &kernel->builder;
    IrValue *quotient = add_parameter(kernel, 'F');
    quotient = ir_binary(ir, IR_DIV, quotient, ir_real(ir->function, IR_FLOAT, -4));
    quotient = ir_binary(ir, IR_DIV, quotient, ir_real(ir->function, IR_FLOAT, 3));
    quotient = ir_binary(ir, IR_DIV, quotient, ir_convert(ir, IR_FLOAT, kernel->id));
    end_with(kernel, IR_STORE, add_memory(kernel, 'F', "out", false), quotient);
    kernel->request.target.fuses_constant_products = true;
    assert_contains(outcome(kernel), "argument * -0.25f / 3.0f / as_float(");
}

static void a_scalb_of_what_may_be_constant_is_hidden(void **state)
{
    Kernel *kernel = *state;
    IrBuilder *ir = &kernel->builder;
    IrValue *of_argument = ir_binary(ir, IR_SCALB, add_parameter(kernel, 'F'), kernel->id);
    IrValue *of_literal = ir_binary(ir, IR_SCALB, ir_real(ir->function, IR_FLOAT, 3), kernel->id);
    end_with(kernel, IR_STORE, add_memory(kernel, 'F', "out", false),
             ir_binary(ir, IR_ADD, of_argument, of_literal));
    kernel->request.target.fuses_constant_products = true;
    assert_contains(outcome(kernel), "jcl_scalb_float(argument, globalId) + jcl_scalb_float(as_float(");
}

static void a_double_can_travel_as_a_long(void **state)
{
    Kernel *kernel = *state;
    end_with(kernel, IR_STORE, add_memory(kernel, 'D', "out", false), add_parameter(kernel, 'D'));
    kernel->request.target.has_doubles = false;
    assert_contains(outcome(kernel), "long argument");
    assert_null(strstr(outcome(kernel), "double"));
}

static void so_can_a_double_in_an_exception(void **state)
{
    Kernel *kernel = *state;
    IrFunction *function = kernel->builder.function;
    VECTOR_PUSH(function->arena, &function->signature->sites, (FaultSite){0});
    ir_emit(&kernel->builder, IR_FAULT, IR_VOID, 0, 1, (IrValue *[]){ir_real(function, IR_DOUBLE, 0.1)});
    kernel->request.target.has_doubles = false;
    assert_contains(outcome(kernel), "0x3fb999999999999a");
}

static void exact_floats_need_javas_rounding(void **state)
{
    Kernel *kernel = *state;
    IrValue *root = ir_unary(&kernel->builder, IR_SQRT, add_parameter(kernel, 'F'));
    end_with(kernel, IR_STORE, add_memory(kernel, 'F', "out", false), root);
    kernel->request.target.has_loose_floats = true;
    assert_contains(outcome(kernel), "does not round floats");
}

static void volatile_atomics_need_a_fence(void **state)
{
    Kernel *kernel = *state;
    end_with(kernel, IR_ATOMIC_ADD, add_memory(kernel, 'I', "out", true), kernel->id);
    kernel->translation.function->blocks.items[0]->last->previous->is_volatile = true;
    assert_contains(outcome(kernel), "membar.gl");
    kernel->request.target.lacks_device_fence = true;
    assert_contains(outcome(kernel), "cannot keep that in order");
}

static void long_atomics_need_support(void **state)
{
    Kernel *kernel = *state;
    end_with(kernel, IR_ATOMIC_MAX, add_memory(kernel, 'J', "out", true), add_parameter(kernel, 'J'));
    assert_contains(outcome(kernel), "cl_khr_int64_extended_atomics");
    kernel->request.target.has_long_atomics = false;
    assert_contains(outcome(kernel), "atomics on long");
}

static void a_refusal_is_remembered(void **state)
{
    Kernel *kernel = *state;
    end_with(kernel, IR_ATOMIC_MAX, add_memory(kernel, 'J', "out", true), add_parameter(kernel, 'J'));
    static Device device;
    device.driver.target = GPU;
    VariantKey key = {.device = &device, .plan = &(Plan){.work = 1}, .forced = FORCED_WEAK};
    VariantSet *sets = NULL;
    for (int launch = 0; launch < 2; launch++) {
        Problem problem = {0};
        assert_null(variant_set_for(&sets, &kernel->translation, &key, 1, &problem));
        assert_contains(problem.text, "atomics on long");
        /* Lowering it again would now succeed. */
        kernel->translation.function->blocks.items[0]->last->previous->op = IR_ATOMIC_ADD;
    }
    assert_null(sets->next);
    variant_set_free(sets);
}

static void too_many_arrays_are_refused(void **state)
{
    Kernel *kernel = *state;
    for (int i = 0; i < 128; i++)
        ir_emit(&kernel->builder, IR_STORE, IR_VOID, add_memory(kernel, 'I', NULL, false), 2,
                (IrValue *[]){kernel->id, kernel->id});
    end_with(kernel, IR_STORE, 0, kernel->id);
    assert_contains(outcome(kernel), "more arrays");
}

static void text_from_class_files_stays_text(void **state)
{
    Kernel *kernel = *state;
    kernel->translation.signature.class_name = "a/b(){}";
    kernel->builder.source = &(SourcePoint){.class_name = "A", .file = "*/\n#error ?\?/\\", .line = 7};
    end_with(kernel, IR_STORE, add_memory(kernel, 'I', "x;\n#error %s", false), kernel->id);
    assert_contains(outcome(kernel), "kernel void b_run(");
    assert_contains(outcome(kernel), "    xErrorS[globalId] = globalId; // ____error_____:7\n");
}

static void fault_before_barrier_is_voted_on_gpu_only(void **state)
{
    Kernel *kernel = *state;
    Signature *signature = &kernel->translation.signature;
    signature->has_barriers = signature->sees_group = true;
    VECTOR_PUSH(&kernel->translation.arena, &signature->sites, (FaultSite){0});
    IrValue *is_inside = ir_binary(&kernel->builder, IR_BELOW, kernel->id, add_parameter(kernel, 'I'));
    ir_emit(&kernel->builder, IR_CHECK, IR_VOID, 0, 1, &is_inside);
    ir_emit(&kernel->builder, IR_BARRIER, IR_VOID, 0, 0, NULL);
    end_with(kernel, IR_STORE, add_memory(kernel, 'I', "out", false), kernel->id);
    assert_contains(outcome(kernel), "FENCE);\n    if (failed[vote] != 0) {\n        return;");
    kernel->request.target.is_cpu = kernel->request.target.runs_groups_as_loops = true;
    assert_contains(outcome(kernel), "volatile int resume");
}

/* out[id] = id / n */
static void split_rows(Kernel *kernel, bool is_read)
{
    end_with(kernel, IR_STORE, add_memory(kernel, 'I', "out", is_read),
             ir_binary(&kernel->builder, IR_DIV, kernel->id, add_parameter(kernel, 'I')));
    kernel->request.rewrites = (Rewrites){.lanes = 4, .rows = 2, .group = {2, 2}, .is_split = true};
    outcome(kernel);
}

static bool covers(const Kernel *kernel, int64_t row_length, Span ids, Geometry *geometry)
{
    LaunchFacts facts = {
        .parameters = &row_length, .global_size = {(int32_t)ids.end, 1, 1}, .ids = {ids, {0, 1}, {0, 1}}};
    return variant_geometry(kernel->variant, &facts, geometry);
}

static void cover_is_whole_blocks_if_items_cannot_repeat(void **state)
{
    Kernel *kernel = *state;
    split_rows(kernel, true);
    Geometry geometry;
    assert_true(covers(kernel, 24, (Span){5, 24 * 10 + 7}, &geometry));
    assert_true(geometry.ids[0].first == 24 && geometry.ids[0].end == 24 * 9);
    assert_true(geometry.global[0] == 6 && geometry.global[1] == 4 && geometry.step[0] == 48);
    assert_false(covers(kernel, 25, (Span){0, 250}, &geometry));
    assert_false(covers(kernel, 24, (Span){0, 47}, &geometry));
    assert_false(covers(kernel, 0, (Span){0, 240}, &geometry));
    assert_false(covers(kernel, -24, (Span){0, 240}, &geometry));
}

static void cover_overlaps_if_items_can_repeat(void **state)
{
    Kernel *kernel = *state;
    split_rows(kernel, false);
    Geometry geometry;
    assert_true(covers(kernel, 25, (Span){0, 25 * 11}, &geometry));
    assert_true(geometry.ids[0].first == 0 && geometry.ids[0].end == 25 * 11);
    assert_true(geometry.global[0] == 8 && geometry.global[1] == 6);
    assert_false(covers(kernel, 3, (Span){0, 300}, &geometry));
}

/* Of a product over 4,096 by 4,096 items, of which these rows are one device's share. */
static Geometry fit_triangle(uint32_t low_dimension, int gap, Span rows)
{
    Premise diagonal = {PREMISE_DIAGONAL, low_dimension, &(IrValue){.op = IR_CONSTANT, .bits = gap}};
    Variant variant = {.rewrites = {.lanes = 4, .rows = 4, .group = {16, 16}},
                       .guards_own_ids = true,
                       .premises = &(Premises){{&diagonal, 1, 1}}};
    LaunchFacts facts = {.global_size = {4096, 4096, 1}, .ids = {{0, 4096}, rows, {0, 1}}};
    Geometry geometry;
    assert_true(variant_geometry(&variant, &facts, &geometry));
    assert_memory_equal(geometry.ids, facts.ids, sizeof facts.ids);
    return geometry;
}

static void grid_of_a_triangle_has_only_ids_that_its_share_uses(void **state)
{
    (void)state;
    for (int gap = 0; gap < 2; gap++) {
        Geometry lower = fit_triangle(0, gap, (Span){0, 1000});
        assert_true(lower.grid[0].first == 0 && lower.grid[0].end == 1000 - gap);
        assert_true(lower.grid[1].first == gap && lower.grid[1].end == 1000);
        Geometry upper = fit_triangle(1, gap, (Span){3000, 4096});
        assert_true(upper.grid[0].first == 3000 + gap && upper.grid[0].end == 4096);
        assert_true(upper.grid[1].first == 3000 && upper.grid[1].end == 4096 - gap);
    }
}

static void teams_can_do_a_slice_that_is_too_small_to_choose_them_for(void **state)
{
    (void)state;
    Variant variant = {.rewrites = {.group = {128, 1}, .team = {.size = 32, .least_items = 1000}},
                       .premises = &(Premises){{NULL, 0, 0}}};
    LaunchFacts facts = {.global_size = {4096, 1, 1}, .ids = {{0, 4096}, {0, 1}, {0, 1}}};
    Geometry geometry;
    assert_true(variant_geometry(&variant, &facts, &geometry) && !geometry.is_wasteful);
    facts.ids[0] = (Span){512, 1024};
    assert_true(variant_geometry(&variant, &facts, &geometry) && geometry.is_wasteful);
    assert_memory_equal(geometry.ids, facts.ids, sizeof facts.ids);
    assert_int_equal(geometry.global[0], 512 * 32);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    /* A JVM does this too, and literals must not follow it. */
    (void)setlocale(LC_ALL, "");
    const struct CMUnitTest tests[] = {
        TEST(float_division_is_always_exact),
        TEST(fast_division_runs_anywhere),
        TEST(a_fast_reciprocal_root_is_one_instruction_on_a_gpu),
        TEST(only_a_grid_takes_the_drivers_offset),
        TEST(a_smaller_gpu_needs_fewer_work_items),
        TEST(a_gpu_gets_lanes_for_a_few_math_functions),
        TEST(a_gpu_gets_no_lanes_for_many_math_functions),
        TEST(only_products_that_may_be_constant_are_hidden),
        TEST(no_quotient_is_left_for_the_driver_to_turn_into_a_product),
        TEST(a_scalb_of_what_may_be_constant_is_hidden),
        TEST(a_double_can_travel_as_a_long),
        TEST(so_can_a_double_in_an_exception),
        TEST(exact_floats_need_javas_rounding),
        TEST(volatile_atomics_need_a_fence),
        TEST(long_atomics_need_support),
        TEST(a_refusal_is_remembered),
        TEST(too_many_arrays_are_refused),
        TEST(text_from_class_files_stays_text),
        TEST(fault_before_barrier_is_voted_on_gpu_only),
        TEST(cover_is_whole_blocks_if_items_cannot_repeat),
        TEST(cover_overlaps_if_items_can_repeat),
        TEST(teams_can_do_a_slice_that_is_too_small_to_choose_them_for),
        TEST(grid_of_a_triangle_has_only_ids_that_its_share_uses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
