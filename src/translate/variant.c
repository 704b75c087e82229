/* The order of the passes from a translation's IR to OpenCL C. */
#include "translate/variant.h"

#include "translate/emit/emit.h"
#include "translate/ir/validate.h"
#include "translate/lower/passes.h"
#include "translate/opt/passes.h"

#include <stdlib.h>

typedef struct {
    const Translation *translation;
    const VariantRequest *request;
    Failure *failure;
    Variant *variant;
} Job;

static void lower_graph(Tree *tree)
{
    lower_drop_checks(tree);
    lower_memories(tree);
    opt_simplify_graph(tree->function, tree->arena);
    opt_simplify_phis(tree->function, tree->arena);
    opt_remove_dead_code(tree->function, tree->arena);
    opt_make_selects(tree->function, tree->arena);
    opt_simplify_graph(tree->function, tree->arena);
    if (tree->request->validate)
        ir_validate(tree->function, "drop-checks");
}

static void lower_raw_tree(Tree *tree)
{
    lower_prune(tree);
    lower_check_target(tree);
    lower_judge_barriers(tree);
    lower_bind_arguments(tree);
    lower_prune(tree);
}

static void lower_nested_tree(Tree *tree)
{
    lower_coalesce(tree);
    lower_tidy(tree);
    lower_suspend_at_barriers(tree);
    lower_far_jumps(tree);
    lower_loop_headers(tree);
    lower_declare(tree);
}

static void build(Arena *scratch, void *data)
{
    const Job *job = data;
    Tree tree = {.arena = scratch, .request = job->request, .variant = job->variant};
    tree.function = ir_function_clone(scratch, job->translation->function);
    for (uint32_t d = 0; d < 3; d++)
        tree.item[d] = ir_leaf(tree.function, IR_GLOBAL_ID, IR_INT, d);
    lower_graph(&tree);
    lower_structure(&tree);
    lower_raw_tree(&tree);
    lower_nest(&tree);
    lower_nested_tree(&tree);
    emit_program(&tree);
}

static void build_with_scratch(void *data)
{
    Job *job = data;
    job->variant = calloc(1, sizeof *job->variant);
    if (!job->variant)
        fail(job->failure, FAILURE_NO_MEMORY, "out of memory");
    *job->variant = (Variant){.arena = {.failure = job->failure}, .rewrites = job->request->rewrites};
    arena_with_scratch(job->failure, build, job);
}

Variant *variant_new(const Translation *translation, const VariantRequest *request, Failure *failure)
{
    Job job = {translation, request, failure, NULL};
    if (failure_guard(failure, build_with_scratch, &job))
        return job.variant;
    variant_free(job.variant);
    return NULL;
}

void variant_free(Variant *variant)
{
    if (variant)
        arena_release(&variant->arena);
    free(variant);
}
