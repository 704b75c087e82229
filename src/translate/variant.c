/* Lowers a translation's IR to OpenCL C. The tables below give the order of the passes: a new pass or rewrite
 * is one row, in the table for the form that it leaves. */
#include "translate/variant.h"

#include "translate/emit/emit.h"
#include "translate/ir/dump.h"
#include "translate/ir/validate.h"
#include "translate/lower/graph/passes.h"
#include "translate/lower/tree/passes.h"
#include "translate/lower/tree/print.h"
#include "translate/lower/tree/routine.h"
#include "translate/lower/tree/validate.h"
#include "translate/math/routines.h"
#include "translate/opt/passes.h"
#include "translate/rewrite/premises.h"
#include "translate/rewrite/rewrite.h"

#include <stdlib.h>

/* Larger kernels are not rewritten. */
enum { MAX_REWRITTEN_VALUES = 20000 };

typedef struct {
    const char *name;
    void (*run)(Lowering *lowering);
    bool (*applies)(const Lowering *lowering); /* null if the pass always runs */
} LoweringPass;

static bool is_rewritten(const Lowering *lowering)
{
    return lowering->request->rewrites.lanes != 0;
}

static bool has_lanes(const Lowering *lowering)
{
    return lowering->request->rewrites.lanes > 1;
}

static bool has_lanes_or_rows(const Lowering *lowering)
{
    return lowering->request->rewrites.lanes * lowering->request->rewrites.rows > 1;
}

static bool fixes_bounds(const Lowering *lowering)
{
    return lowering->request->rewrites.has_fixed_bounds;
}

static bool splits_id(const Lowering *lowering)
{
    return is_rewritten(lowering) && lowering->request->rewrites.is_split;
}

/* This follows the request until rewrite_tiles has run, and then says whether any loop got tiles. */
static bool has_tiles(const Lowering *lowering)
{
    return lowering->variant->rewrites.has_tiles;
}

static bool has_bins(const Lowering *lowering)
{
    return lowering->request->rewrites.repeats != 0;
}

static bool has_teams(const Lowering *lowering)
{
    return lowering->request->rewrites.team.size != 0;
}

static bool has_no_teams(const Lowering *lowering)
{
    return !has_teams(lowering);
}

static bool has_product(const Lowering *lowering)
{
    return lowering->request->rewrites.product_depth != 0;
}

static bool has_vector_loops(const Lowering *lowering)
{
    return lowering->request->rewrites.has_vector_loops;
}

static bool swaps_ids(const Lowering *lowering)
{
    return lowering->request->rewrites.lane_dimension != 0;
}

static bool needs_uniformity(const Lowering *lowering)
{
    return is_rewritten(lowering) || lowering->function->signature->has_barriers;
}

/* Deferred checks make items diverge at loops, which would hinder lanes, tiles and barriers. They also load
 * element 0 after a failed check, and a window may lack that element. */
static bool defers_checks(const Lowering *lowering)
{
    const Signature *signature = lowering->function->signature;
    return lowering->request->defers_checks && !has_lanes_or_rows(lowering) && !has_tiles(lowering) &&
           !has_teams(lowering) && !signature->has_barriers && !signature->has_fences &&
           !lowering->request->is_windowed;
}

static bool may_have_parts(const Lowering *lowering)
{
    return lowering->request->part_weights.part != 0;
}

static bool has_parts(const Lowering *lowering)
{
    return lowering->parts != NULL;
}

static bool folds_zeros(const Lowering *lowering)
{
    return lowering->request->target.folds_zeros;
}

static bool lacks_doubles(const Lowering *lowering)
{
    return !lowering->request->target.has_doubles;
}

static bool flushes_denormals(const Lowering *lowering)
{
    return !lowering->request->target.has_float_denormals;
}

static bool feigns_flushing(const Lowering *lowering)
{
    return lowering->request->target.feigns_flushing;
}

static void simplify(Lowering *lowering)
{
    opt_simplify_graph(lowering->function, lowering->arena);
    opt_simplify_phis(lowering->function, lowering->arena);
    opt_remove_dead_code(lowering->function, lowering->arena);
    opt_make_selects(lowering->function, lowering->arena);
    opt_simplify_graph(lowering->function, lowering->arena);
}

static const LoweringPass ON_GRAPH[] = {
    {"drop-marks", lower_drop_marks, NULL},
    {"fix-bounds", rewrite_fix_bounds, fixes_bounds},
    {"swap-ids", rewrite_swap_ids, swaps_ids},
    {"keep-checks-together", rewrite_keep_checks_together, has_teams},
    {"constants-last", lower_constants_last, NULL},
    {"defer-checks", lower_defer_checks, defers_checks},
    {"drop-checks", lower_drop_checks, NULL},
    {"memories", lower_memories, NULL},
    {"narrow-doubles", lower_narrow_doubles, lacks_doubles},
    {"simplify", simplify, NULL},
    {"hide-products", lower_hide_products, NULL},
    {"hide-zeros", lower_hide_zeros, folds_zeros},
    {"assume-guards", rewrite_assume_guards, is_rewritten},
    {"simplify-guards", simplify, is_rewritten},
    {"join-conditions", rewrite_join_conditions, has_lanes},
    {"simplify-conditions", simplify, has_lanes},
    {"join-sums", rewrite_join_sums, has_teams},
    {"split-id", rewrite_split_id, splits_id},
    {"close-loops", lower_close_loops, needs_uniformity},
    {"normal-roots", lower_normal_roots, NULL},
};

/* rewrite_survey looks at the tree as these leave it. */
static const LoweringPass TO_RAW_TREE[] = {
    {"structure", lower_structure, NULL},       {"prune", lower_prune, NULL},
    {"check-target", lower_check_target, NULL}, {"normalise-loops", rewrite_normalise_loops, is_rewritten},
    {"prune-loops", lower_prune, is_rewritten},
};

static const LoweringPass ON_RAW_TREE[] = {
    {"tiles", rewrite_tiles, has_tiles},
    {"prune-tiles", lower_prune, has_tiles},
    {"product", rewrite_product, has_product},
    {"prune-product", lower_prune, has_product},
    {"teams", rewrite_teams, has_teams},
    {"prune-teams", lower_prune, has_teams},
    {"vector-loops", rewrite_vector_loops, has_vector_loops},
    {"barriers", lower_barriers, has_no_teams},
    {"bins", rewrite_bins, has_bins},
    {"lanes", rewrite_lanes, has_lanes_or_rows},
    {"prune-lanes", lower_prune, has_lanes_or_rows},
    {"bind-arguments", lower_bind_arguments, NULL},
    {"prune-arguments", lower_prune, NULL},
    {"guard-floats", lower_guard_floats, flushes_denormals},
    {"feign-flushing", lower_feign_flushing, feigns_flushing},
};

static const LoweringPass TO_NESTED_TREE[] = {
    {"nest", lower_nest, NULL},           {"coalesce", lower_coalesce, NULL},
    {"tidy", lower_tidy, NULL},           {"suspend-at-barriers", lower_suspend_at_barriers, NULL},
    {"far-jumps", lower_far_jumps, NULL}, {"loop-headers", lower_loop_headers, NULL},
};

static const LoweringPass TO_FINAL_TREE[] = {
    {"declare", lower_declare, NULL},
};

static const LoweringPass TO_PARTS[] = {
    {"cut-parts", lower_cut_parts, may_have_parts},
    {"link-parts", lower_link_parts, has_parts},
};

/* A routine starts as a raw tree, and after these it goes the kernel's way. */
static const LoweringPass ON_ROUTINE[] = {
    {"write-routine", math_write_routine, NULL},
    {"prune-routine", lower_prune, NULL},
    {"feign-flushing-in-routine", lower_feign_flushing, feigns_flushing},
};

/* The state of the kernel after one pass. */
typedef struct {
    const Lowering *lowering;
    const char *pass;
    TreeForm form;
} Checkpoint;

/* The dump comes first, so that it shows what the validator rejects. */
static void dump_and_validate(Arena *scratch, void *data)
{
    const Checkpoint *at = data;
    const Lowering *lowering = at->lowering;
    const IrDump *dump = &lowering->request->dump;
    if (at->form == TREE_NONE)
        ir_dump(scratch, dump, at->pass, lowering->function);
    else if (ir_dump_wants(dump, at->pass))
        dump->write(dump->data, at->pass, tree_print(scratch, lowering, at->form));
    if (lowering->validates && at->form == TREE_NONE)
        ir_validate(lowering->function, at->pass);
    else if (lowering->validates)
        tree_validate(scratch, lowering, at->form, at->pass);
}

static void run_passes(Lowering *lowering, const LoweringPass *passes, size_t count, TreeForm form)
{
    for (const LoweringPass *pass = passes; pass < passes + count; pass++) {
        if (pass->applies && !pass->applies(lowering))
            continue;
        pass->run(lowering);
        if (lowering->validates || lowering->request->dump.pass)
            arena_with_scratch(lowering->arena->failure, dump_and_validate,
                               &(Checkpoint){lowering, pass->name, form});
    }
}

/* Takes the raw tree of the kernel or of a routine to its final form, and those of the routines that it
 * calls. */
static void finish_tree(Lowering *kernel, Lowering *lowering)
{
    Statements all = tree_list(lowering, lowering->body);
    for (uint32_t s = 0; s < all.count; s++) {
        const IrValue *value = all.items[s]->value;
        if (!performs_value(all.items[s]) || !is_routine_call(value))
            continue;
        Lowering *routine = routine_find(kernel, value);
        if (!routine) {
            routine = routine_new(kernel, value);
            run_passes(routine, ON_ROUTINE, COUNT_OF(ON_ROUTINE), TREE_RAW);
            finish_tree(kernel, routine);
            VECTOR_PUSH(kernel->arena, &kernel->routines, routine);
        }
        routine->call_count++;
    }
    run_passes(lowering, TO_NESTED_TREE, COUNT_OF(TO_NESTED_TREE), TREE_NESTED);
    run_passes(lowering, TO_FINAL_TREE, COUNT_OF(TO_FINAL_TREE), TREE_FINAL);
}

/* The arguments and the result of making one variant, in one piece for failure_guard. */
typedef struct {
    const Translation *translation;
    const VariantRequest *request;
    Failure *failure;
    Survey *survey; /* if not null, the passes stop at the raw tree, and this gets its survey */
    Variant *variant;
} VariantCall;

static void lower(Arena *scratch, void *data)
{
    const VariantCall *call = data;
    Lowering lowering = {.arena = scratch,
                         .function = ir_function_clone(scratch, call->translation->function),
                         .request = call->request,
                         .variant = call->variant,
                         .can_spell = emit_can_spell,
                         .validates = call->request->validate || call->translation->validates};
    for (uint32_t d = 0; d < 3; d++)
        lowering.item[d] = ir_leaf(lowering.function, IR_GLOBAL_ID, IR_INT, d);
    lowering.dropped = bitset_new(scratch, 64 * call->request->dropped.word_count);
    bitset_add_all(lowering.dropped, call->request->dropped);
    run_passes(&lowering, ON_GRAPH, COUNT_OF(ON_GRAPH), TREE_NONE);
    run_passes(&lowering, TO_RAW_TREE, COUNT_OF(TO_RAW_TREE), TREE_RAW);
    if (call->survey) {
        if (has_teams(&lowering))
            call->survey->team = rewrite_survey_teams(&lowering);
        else
            *call->survey = rewrite_survey(&lowering);
        return;
    }
    run_passes(&lowering, ON_RAW_TREE, COUNT_OF(ON_RAW_TREE), TREE_RAW);
    finish_tree(&lowering, &lowering);
    run_passes(&lowering, TO_PARTS, COUNT_OF(TO_PARTS), TREE_FINAL);
    emit_program(&lowering);
    call->variant->description = rewrite_describe(&call->variant->arena, &call->variant->rewrites);
}

static void make_variant(void *data)
{
    VariantCall *call = data;
    call->variant = calloc(1, sizeof *call->variant);
    if (!call->variant)
        fail(call->failure, FAILURE_NO_MEMORY, "out of memory");
    *call->variant = (Variant){.arena = {.failure = call->failure}, .rewrites = call->request->rewrites};
    call->variant->premises = ARENA_NEW(&call->variant->arena, Premises);
    arena_with_scratch(call->failure, lower, call);
}

Variant *variant_new(const Translation *translation, const VariantRequest *request, Failure *failure)
{
    VariantCall call = {.translation = translation, .request = request, .failure = failure};
    if (failure_guard(failure, make_variant, &call))
        return call.variant;
    variant_free(call.variant);
    return NULL;
}

void variant_free(Variant *variant)
{
    if (variant)
        arena_release(&variant->arena);
    free(variant);
}

/* Lowers the kernel on trial. A kernel that is refused gets an empty survey. */
static bool survey_with(const Translation *translation, VariantRequest trial, Rewrites rewrites,
                        Survey *survey, Failure *failure)
{
    trial.rewrites = rewrites;
    VariantCall call = {.translation = translation, .request = &trial, .failure = failure, .survey = survey};
    bool is_surveyed = failure_guard(failure, make_variant, &call);
    variant_free(call.variant);
    return is_surveyed || failure->kind != FAILURE_INTERNAL;
}

int variant_candidates(const Translation *translation, const VariantRequest *request, ForcedRewrites forced,
                       Rewrites candidates[MAX_CANDIDATES], Failure *failure)
{
    const Signature *signature = &translation->signature;
    if (signature->sees_group || signature->may_alias || signature->has_fences ||
        translation->function->value_count > MAX_REWRITTEN_VALUES)
        return 0;
    Rewrites single = {.lanes = 1,
                       .rows = 1,
                       .group = {1, 1},
                       .has_fixed_bounds = request->may_fix_bounds,
                       .is_forced = forced != FORCE_NOTHING};
    Rewrites block = single;
    block.lanes = block.rows = 2;
    block.is_split = true;
    Survey survey = {0};
    if (!survey_with(translation, *request, block, &survey, failure))
        return -1;
    block.lane_dimension = survey.lane_dimension;
    block.is_split = false;
    if (block.lane_dimension && !survey_with(translation, *request, block, &survey, failure))
        return -1;
    survey.lane_dimension = single.lane_dimension = block.lane_dimension;
    single.team.size = 1;
    if (survey.loop_count && survey.loop_count <= MAX_STUDIED_LOOPS &&
        !survey_with(translation, *request, single, &survey, failure))
        return -1;
    return (int)rewrite_choose(&survey, &request->target, forced, candidates);
}
